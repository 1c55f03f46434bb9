//! A decoded model, with a stamp for each turn and level of detail that has been drawn.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::stamp::{Stamp, Voxel};

/// The most voxels along any side of a model.
pub(super) const MAX_SIDE: i64 = 256;
/// The levels of detail whose columns are no wider than [`MAX_SIDE`].
const LEVELS: usize = MAX_SIDE.ilog2() as usize + 1;

/// A shape of coloured voxels. Its *root* is the column in the middle of its lowest layer.
#[derive(Debug)]
pub(crate) struct VoxelModel {
    /// In sRGB.
    pub colours: Vec<[u8; 3]>,
    /// In order, and at most one in each place.
    voxels: Vec<Voxel>,
    /// No voxel is farther than this from the root, along x or z.
    pub reach: i64,
    /// In layers.
    pub height: i32,
    largest_side: i32,
    pub top_view: TopView,
    /// By level, then by quarter turns.
    stamps: [[OnceLock<Stamp>; 4]; LEVELS],
}

/// How a model looks from far above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TopView {
    /// How many columns it covers.
    pub columns: usize,
    /// The mean height of those columns, in layers.
    pub height: i32,
    /// The commonest colour of their tops.
    pub colour: u8,
}

impl VoxelModel {
    /// `voxels` must not be empty. Of several in one place, the last stays.
    pub(super) fn new(mut voxels: Vec<Voxel>, colours: Vec<[u8; 3]>) -> Self {
        let place = |voxel: &Voxel| (voxel.x, voxel.z, voxel.y);
        voxels.reverse();
        voxels.sort_by_key(place);
        voxels.dedup_by_key(|voxel| place(voxel));

        let floor = || voxels.iter().filter(|voxel| voxel.y == 0);
        let middle = |[low, high]: [i16; 2]| (low + high).div_euclid(2);
        let root_x = middle(bounds(floor().map(|voxel| voxel.x)));
        let root_z = middle(bounds(floor().map(|voxel| voxel.z)));
        for voxel in &mut voxels {
            voxel.x -= root_x;
            voxel.z -= root_z;
        }

        let [west, east] = bounds(voxels.iter().map(|voxel| voxel.x));
        let [north, south] = bounds(voxels.iter().map(|voxel| voxel.z));
        let [_, top] = bounds(voxels.iter().map(|voxel| voxel.y.into()));
        Self {
            colours,
            reach: east.max(south).max(-west).max(-north).into(),
            height: i32::from(top) + 1,
            largest_side: i32::from(top.max(east - west).max(south - north)) + 1,
            top_view: TopView::of(&voxels),
            voxels,
            stamps: Default::default(),
        }
    }

    pub fn voxel_count(&self) -> usize {
        self.voxels.len()
    }

    /// Whether the columns of this level are no wider than its largest side.
    pub fn shows_at(&self, level: u8) -> bool {
        u32::from(level) <= self.largest_side.ilog2()
    }

    /// Turned clockwise as seen from above. `None` if it does not show at this level.
    #[inline]
    pub fn stamp(&self, level: u8, quarter_turns: u8) -> Option<&Stamp> {
        let build = || {
            let turn = |voxel: Voxel, _| Voxel { x: -voxel.z, z: voxel.x, ..voxel };
            let turned = Vec::from_iter(self.voxels.iter().map(|&voxel| (0..quarter_turns).fold(voxel, turn)));
            Stamp::new(&if level == 0 { turned } else { downsample(&turned, level) }, 2 * self.largest_side)
        };
        self.shows_at(level).then(|| self.stamps[usize::from(level)][usize::from(quarter_turns)].get_or_init(build))
    }
}

impl TopView {
    fn of(ordered: &[Voxel]) -> Self {
        let columns = ordered.chunk_by(|a, b| (a.x, a.z) == (b.x, b.z));
        let tops = Vec::from_iter(columns.filter_map(<[_]>::last));
        let total_height: usize = tops.iter().map(|top| usize::from(top.y) + 1).sum();
        let colour = commonest(tops.iter().map(|top| top.colour));
        Self { columns: tops.len(), height: total_height.div_ceil(tops.len()) as i32, colour }
    }
}

/// Merges columns into those of a coarser level, one of which is centred on the root. Layers stay one block thick.
///
/// A wide column stays if it is at least half as full as the fullest. So a solid shape keeps its area, and a thin one
/// does not vanish. The root's always stays, as it may hold up the rest.
fn downsample(voxels: &[Voxel], level: u8) -> Vec<Voxel> {
    let stride = 1 << level;
    let mut wide_columns: BTreeMap<_, Vec<Voxel>> = BTreeMap::new();
    for &voxel in voxels {
        let column = [voxel.x, voxel.z].map(|blocks| (blocks + stride / 2) >> level);
        wide_columns.entry(column).or_default().push(voxel);
    }
    // The voxels of each narrow column are still together.
    let covered = |voxels: &[Voxel]| voxels.chunk_by(|a, b| (a.x, a.z) == (b.x, b.z)).count();
    let fullest = wide_columns.values().map(|voxels| covered(voxels)).max().unwrap_or(0);
    let mut merged = Vec::new();
    for ([x, z], mut voxels) in wide_columns {
        if [x, z] != [0, 0] && 2 * covered(&voxels) < fullest {
            continue;
        }
        voxels.sort_by_key(|voxel| voxel.y);
        for layer in voxels.chunk_by(|a, b| a.y == b.y) {
            merged.push(Voxel { x, z, y: layer[0].y, colour: commonest(layer.iter().map(|voxel| voxel.colour)) });
        }
    }
    merged
}

fn commonest(colours: impl Iterator<Item = u8>) -> u8 {
    let mut colours = Vec::from_iter(colours);
    colours.sort_unstable();
    colours.chunk_by(u8::eq).max_by_key(|same| same.len()).map_or(0, |same| same[0])
}

/// The least and the greatest.
fn bounds(values: impl Iterator<Item = i16>) -> [i16; 2] {
    values.fold([i16::MAX, i16::MIN], |[low, high], value| [low.min(value), high.max(value)])
}
