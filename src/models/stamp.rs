//! A voxel shape as rows of column words, laid out like a tile's masks, so that 16 columns are drawn at a time.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Columns along z in one row.
const ROW_COLUMNS: usize = 16;

/// One cube of a shape. x and z count columns from its root, and y counts layers from its floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Voxel {
    pub x: i16,
    pub z: i16,
    pub y: u8,
    /// An index into the shape's own colours.
    pub colour: u8,
}

/// The voxels of one colour in 16 columns and 32 layers.
#[derive(Debug)]
pub(crate) struct StampRow {
    pub x: i16,
    /// Of its first column.
    pub z: i16,
    /// Of bit 0.
    pub y: u8,
    pub colour: u8,
    /// A bit for each layer of each column.
    pub words: [u32; ROW_COLUMNS],
    /// The union of `words`.
    pub layers: u32,
}

/// A shape at one turn and one level of detail.
#[derive(Debug)]
pub(crate) struct Stamp {
    /// Ordered by x, then by colour.
    rows: Vec<StampRow>,
    /// The most layers by which the columns of its floor are extended down to the ground.
    pub deepest_footing: i32,
}

impl Stamp {
    /// Where voxels of several colours share a place, the lowest colour is drawn first.
    pub fn new(voxels: &[Voxel], deepest_footing: i32) -> Self {
        let north = voxels.iter().map(|voxel| voxel.z).min().unwrap_or(0);
        let mut rows = BTreeMap::new();
        for &Voxel { x, z, y, colour } in voxels {
            let lane = (z - north) % ROW_COLUMNS as i16;
            let bit = y % 32;
            let words: &mut [u32; ROW_COLUMNS] = rows.entry((x, colour, z - lane, y - bit)).or_default();
            words[lane as usize] |= 1 << bit;
        }
        let rows = rows.into_iter().map(|((x, colour, z, y), words)| {
            let layers = words.iter().fold(0, |all, word| all | word);
            StampRow { x, z, y, colour, words, layers }
        });
        Self { rows: rows.collect(), deepest_footing }
    }

    /// The rows whose x is in `range`, in the order in which they are drawn.
    #[inline]
    pub fn rows_within(&self, range: RangeInclusive<i64>) -> &[StampRow] {
        let start = self.rows.partition_point(|row| i64::from(row.x) < *range.start());
        let end = self.rows.partition_point(|row| i64::from(row.x) <= *range.end());
        &self.rows[start..end]
    }
}
