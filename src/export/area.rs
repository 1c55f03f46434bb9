//! A rectangle of columns.

use std::ops::Range;

use super::ExportError;
use crate::terrain::{PlacedObject, TILE_WIDTH, TileKey, WORLD_RADIUS};

/// A rectangle of columns, never empty. Each pair is x, then z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    origin: [i64; 2],
    size: [u32; 2],
}

impl Area {
    /// The area with this lowest corner and this width and depth, in blocks.
    pub fn new(origin: [i64; 2], size: [i64; 2]) -> Result<Self, ExportError> {
        if size.iter().any(|&side| side < 1) {
            return Err(ExportError::EmptyArea);
        }
        if (0..2).any(|axis| origin[axis] < -WORLD_RADIUS || origin[axis].saturating_add(size[axis]) > WORLD_RADIUS) {
            return Err(ExportError::OutsideWorld);
        }
        Ok(Self::spanning([0, 1].map(|axis| origin[axis]..origin[axis] + size[axis])))
    }

    /// Within the crate an area may also count pixels, or the wide columns of a coarse level.
    pub(crate) fn spanning(ranges: [Range<i64>; 2]) -> Self {
        let side = |range: &Range<i64>| u32::try_from(range.end - range.start).expect("the world's width fits 32 bits");
        Self { origin: ranges.each_ref().map(|range| range.start), size: ranges.each_ref().map(side) }
    }

    /// Its lowest corner.
    pub fn origin(self) -> [i64; 2] {
        self.origin
    }

    /// Its width and depth.
    pub fn size(self) -> [u32; 2] {
        self.size
    }

    /// The number of columns along x.
    pub(super) fn width(self) -> usize {
        self.size[0] as usize
    }

    /// The number of columns in all.
    pub(crate) fn count(self) -> usize {
        self.width() * self.size[1] as usize
    }

    /// The coordinates that it covers along x and along z.
    pub(super) fn ranges(self) -> [Range<i64>; 2] {
        [0, 1].map(|axis| self.origin[axis]..self.origin[axis] + i64::from(self.size[axis]))
    }

    /// Whether `object` is centred on one of its columns.
    pub(crate) fn holds(self, object: &PlacedObject) -> bool {
        let [xs, zs] = self.ranges();
        xs.contains(&object.x) && zs.contains(&object.z)
    }

    /// The index of a column in row-major order, with rows along x.
    #[inline(always)]
    pub(super) fn index(self, [x, z]: [i64; 2]) -> usize {
        (z - self.origin[1]) as usize * self.width() + (x - self.origin[0]) as usize
    }

    /// The x and z of each column, in the order of [`Self::index`].
    pub(super) fn columns(self) -> impl Iterator<Item = [i64; 2]> {
        let [xs, zs] = self.ranges();
        zs.flat_map(move |z| xs.clone().map(move |x| [x, z]))
    }

    /// Cuts the area at every multiple of `cell`. The pieces come row by row.
    pub(crate) fn pieces(self, cell: [usize; 2]) -> Vec<Self> {
        let cut = |axis: usize| {
            let Range { start, end } = self.ranges()[axis].clone();
            let length = cell[axis] as i64;
            let edges = (start - start.rem_euclid(length)..end).step_by(cell[axis]);
            edges.map(move |edge| edge.max(start)..(edge + length).min(end))
        };
        cut(1).flat_map(|z| cut(0).map(move |x| Self::spanning([x, z.clone()]))).collect()
    }

    /// Each tile that it touches, with its part of the area, where the area counts columns of `level`.
    pub(crate) fn tiles(self, level: u8) -> Vec<(TileKey, Self)> {
        let key = |part: Self| TileKey::containing(part.origin.map(|columns| columns << level), level);
        self.pieces([TILE_WIDTH; 2]).into_iter().map(|part| (key(part), part)).collect()
    }
}

/// The place of a column within its tile, along one axis.
#[inline(always)]
pub(super) fn within_tile(column: i64) -> usize {
    column.rem_euclid(TILE_WIDTH as i64) as usize
}
