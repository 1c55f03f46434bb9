//! Assigns the samples of a grid to columns, and groups them by tile, so that only tiles with samples are generated.

use std::ops::Range;

use super::grid::SampleGrid;
use crate::export::area::within_tile;
use crate::export::limits::MAX_SAMPLED_TILES;
use crate::export::{Area, ExportError};
use crate::terrain::{TILE_WIDTH, TileKey};

/// A few tiles make a task, so that handing it over costs little beside generating it. They lie along z,
/// so that a row of tasks is deep and most features are planned in one row only.
const PIECE_TILES: [usize; 2] = [1, 4];
/// Bounds the memory of a row of pieces, where many samples share a column.
const MAX_PIECE_SIDE: usize = 4 * TILE_WIDTH;

/// Which column a sample belongs to.
#[derive(Clone, Copy)]
pub enum Anchor {
    /// The one whose blocks hold it.
    Containing,
    /// The one that is decided nearest to it. A column is decided at its lowest corner.
    Nearest,
}

/// A sample's place along one axis.
#[derive(Clone, Copy)]
pub struct ColumnSample {
    pub column: i64,
    /// In blocks, from the column's lowest corner.
    pub offset: f32,
}

/// The samples of a [`SampleGrid`] along x and along z.
pub struct ColumnGrid {
    axes: [Vec<ColumnSample>; 2],
    /// Whether every offset is zero.
    pub is_whole: bool,
}

/// The samples of a piece that lie in one tile, and the place for their values.
pub struct TileSamples<'a, T> {
    pub key: TileKey,
    axes: [&'a [ColumnSample]; 2],
    /// Starts at the first of these samples.
    values: &'a mut [T],
    row_length: usize,
}

impl ColumnGrid {
    pub fn new(grid: SampleGrid, anchor: Anchor) -> Self {
        let sample = |position: f64| {
            let column = match anchor {
                Anchor::Containing => position.floor(),
                Anchor::Nearest => (position + 0.5).floor(),
            };
            ColumnSample { column: column as i64, offset: (position - column) as f32 }
        };
        let axes = [0, 1].map(|axis| Vec::from_iter(grid.positions(axis, 0..grid.size[axis].into()).map(sample)));
        Self { is_whole: axes.iter().flatten().all(|sample| sample.offset == 0.0), axes }
    }

    /// The samples of `piece` along x and along z.
    pub fn axes(&self, piece: Area) -> [&[ColumnSample]; 2] {
        let ranges = piece.ranges();
        [0, 1].map(|axis| &self.axes[axis][ranges[axis].start as usize..ranges[axis].end as usize])
    }

    /// Cuts the samples into pieces at the borders of tiles, row by row. Fails if they lie in too many tiles.
    pub fn pieces(&self) -> Result<Vec<Area>, ExportError> {
        let tiles = self.axes.iter().map(|samples| runs(samples, 1).count()).product();
        if tiles > MAX_SAMPLED_TILES {
            return Err(ExportError::TooManyTiles { tiles });
        }
        let [xs, zs] = [0, 1].map(|axis| {
            let cut = |run: Range<usize>| {
                run.clone().step_by(MAX_PIECE_SIDE).map(move |at| at as i64..run.end.min(at + MAX_PIECE_SIDE) as i64)
            };
            Vec::from_iter(runs(&self.axes[axis], PIECE_TILES[axis]).flat_map(cut))
        });
        Ok(zs.iter().flat_map(|z| xs.iter().map(|x| Area::spanning([x.clone(), z.clone()]))).collect())
    }

    /// The values of `piece`, row by row. `read` is called for each of its tiles, and fills in that tile's part.
    pub fn sample_tiles<T: Clone + Default>(&self, piece: Area, mut read: impl FnMut(TileSamples<T>)) -> Vec<T> {
        let [xs, zs] = self.axes(piece);
        let mut values = vec![T::default(); piece.count()];
        for z in runs(zs, 1) {
            for x in runs(xs, 1) {
                read(TileSamples {
                    key: TileKey::containing([xs[x.start].column, zs[z.start].column], 0),
                    values: &mut values[z.start * xs.len() + x.start..],
                    axes: [&xs[x], &zs[z.clone()]],
                    row_length: xs.len(),
                });
            }
        }
        values
    }
}

impl<T> TileSamples<'_, T> {
    /// `value` is given the x and z of each sample's column within the tile, and the sample's offsets.
    #[inline(always)]
    pub fn fill(self, value: impl Fn([usize; 2], [f32; 2]) -> T) {
        let [xs, zs] = self.axes;
        for (row, z) in self.values.chunks_mut(self.row_length).zip(zs) {
            for (place, x) in row.iter_mut().zip(xs) {
                *place = value([within_tile(x.column), within_tile(z.column)], [x.offset, z.offset]);
            }
        }
    }
}

/// The indices of each run of samples that lie in one stretch of this many tiles.
fn runs(samples: &[ColumnSample], tiles: usize) -> impl Iterator<Item = Range<usize>> {
    let stretch = move |sample: &ColumnSample| sample.column.div_euclid((tiles * TILE_WIDTH) as i64);
    let mut end = 0;
    samples.chunk_by(move |a, b| stretch(a) == stretch(b)).map(move |run| {
        end += run.len();
        end - run.len()..end
    })
}
