//! The bare ground between columns: bilinear interpolation of their tops, and its slope by central differences.
//!
//! Both need only the 3×3 columns around the one nearest to a sample, which a tile's apron always has.

use super::columns::{ColumnGrid, ColumnSample, TileSamples};
use crate::export::Area;
use crate::lanes::lerp;
use crate::terrain::{Generator, Plane, SPAN, TILE_WIDTH, Tile, World, column_index, ground_y};

/// What is measured of the ground.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Y,
    Slope,
}

impl Measure {
    /// At a sample that is at most half a block from a column of `tile`.
    #[inline(always)]
    pub fn in_tile(self, tile: &Tile, column: usize, offset: [f32; 2]) -> f32 {
        let top = |x: isize, z: isize| tile.tops[column.wrapping_add_signed(x * SPAN as isize + z)];
        self.at(tile.min_y, top, offset)
    }

    /// At all the samples in `tile`. `is_whole` says that they lie exactly on columns.
    #[inline(always)]
    pub fn fill(self, tile: &Tile, samples: TileSamples<f32>, is_whole: bool) {
        let index = |[x, z]: [usize; 2]| column_index(x as isize, z as isize);
        if !is_whole {
            return samples.fill(|column, offset| self.in_tile(tile, index(column), offset));
        }
        // In the tile's own order the loop is vectorised.
        let mut values: Plane<f32> = [0.0; _];
        let columns = index([0; 2])..index([TILE_WIDTH - 1; 2]) + 1;
        for (column, value) in columns.clone().zip(&mut values[columns]) {
            *value = self.in_tile(tile, column, [0.0; 2]);
        }
        samples.fill(|column, _| values[index(column)]);
    }

    /// At the samples of `piece`, row by row, with no tile.
    pub fn sample_columns(self, generator: &mut Generator, world: &World, grid: &ColumnGrid, piece: Area) -> Vec<f32> {
        let [xs, zs] = grid.axes(piece);
        let samples = || zs.iter().flat_map(|z| xs.iter().map(move |x| [x, z]));
        let reach = isize::from(self == Self::Slope || !grid.is_whole);
        let steps = Vec::from_iter((-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| [x as i64, z as i64])));
        let columns = samples().flat_map(|[x, z]| steps.iter().map(|step| [x.column + step[0], z.column + step[1]]));
        let tops = generator.tops(world, &Vec::from_iter(columns));
        let min_y = world.recipe().min_y;
        let measure = |([x, z], tops): ([&ColumnSample; 2], &[f32])| {
            let top = |x: isize, z: isize| tops[(tops.len() / 2).wrapping_add_signed(reach * (3 * x + z))];
            self.at(min_y, top, [x.offset, z.offset])
        };
        samples().zip(tops.chunks(steps.len())).map(measure).collect()
    }

    /// `top` gives the top of the column that is some steps along x and z from the nearest. The result is NaN if the
    /// nearest has no ground. Any other without ground counts as level with it.
    #[inline(always)]
    fn at(self, min_y: i32, top: impl Fn(isize, isize) -> f32, [offset_x, offset_z]: [f32; 2]) -> f32 {
        let nearest = ground_y(min_y, top(0, 0)).unwrap_or(f32::NAN);
        let y = |x, z| ground_y(min_y, top(x, z)).unwrap_or(nearest);
        let [side_x, side_z] = [offset_x, offset_z].map(|offset| if offset < 0.0 { -1 } else { 1 });
        let at_sample_z = |x| lerp(offset_z.abs(), y(x, 0), y(x, side_z));
        let at_sample_x = |z| lerp(offset_x.abs(), y(0, z), y(side_x, z));
        match self {
            Self::Y => lerp(offset_x.abs(), at_sample_z(0), at_sample_z(side_x)),
            Self::Slope => {
                let rise_x = rise([at_sample_z(-1), at_sample_z(0), at_sample_z(1)], offset_x);
                let rise_z = rise([at_sample_x(-1), at_sample_x(0), at_sample_x(1)], offset_z);
                (rise_x * rise_x + rise_z * rise_z).sqrt()
            }
        }
    }
}

/// The rise from half a block before a sample to half a block after it.
#[inline(always)]
fn rise([before, nearest, after]: [f32; 3], offset: f32) -> f32 {
    lerp(0.5 + offset, nearest - before, after - nearest)
}
