//! A parameter list, and the search for its nearest entry.
//!
//! Usually only the depth varies within a column, and the entries have few ranges of depth. So the entries with each
//! range are searched once for a column, along the other axes. Those searches are mostly answered from a table, since
//! the faces of the boxes cut climate space into few regions.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::biome::BiomeId;
use super::climate::{Climate, DEPTH, Entry, gap_squared};
use super::tree::{Nearest, Tree};

/// A list with more ranges of depth than this is searched anew for each cell.
const MAX_LAYERS: usize = 8;
/// The axes along which climate varies, other than the depth.
const FLAT_AXES: [usize; 5] = [0, 1, 2, 3, 5];
/// A table is not worth it for fewer entries than this.
const FEWEST_FOR_TABLE: usize = 8;
const MAX_REGIONS: usize = 1 << 20;
/// In a table: a region that has not come up yet, and one that must be searched. Others hold their biome.
const UNKNOWN: u32 = u32::MAX;
const SEARCHED: u32 = u32::MAX - 1;

#[derive(Debug)]
pub(crate) struct ParameterList {
    pub(super) tree: Tree,
    /// Each range of depth, with the index in `flat_lists` of its entries. It is empty if there are too many.
    layers: Vec<([i32; 2], usize)>,
    flat_lists: Vec<FlatList>,
}

/// Entries whose depth has been set to 0.
#[derive(Debug)]
struct FlatList {
    tree: Tree,
    /// For each of [`FLAT_AXES`], where the faces of the boxes lie.
    faces: [Vec<i32>; FLAT_AXES.len()],
    /// For each region between the faces. It is empty if there are too many.
    regions: Vec<AtomicU32>,
}

/// How near the nearest of some entries is, and its biome. That is `None` if equally near ones differ.
#[derive(Clone, Copy, Default)]
struct Candidate {
    distance_squared: i64,
    biome: Option<BiomeId>,
}

/// What is known of one column. It can be used again for the next, and speeds that up if it is nearby.
#[derive(Default)]
pub(crate) struct Column {
    climate: Climate,
    candidates: [Candidate; MAX_LAYERS],
    guesses: [usize; MAX_LAYERS],
}

impl ParameterList {
    /// `entries` must not be empty.
    pub(super) fn new(entries: Vec<Entry>, branching: usize) -> Self {
        let mut by_depth = BTreeMap::<_, Vec<_>>::new();
        for &(mut entry) in &entries {
            let range = [&mut entry.bounds.min[DEPTH], &mut entry.bounds.max[DEPTH]].map(std::mem::take);
            by_depth.entry(range).or_default().push(entry);
        }
        let mut layers = Vec::new();
        let mut distinct = Vec::new();
        if by_depth.len() <= MAX_LAYERS {
            for (range, flat) in by_depth {
                let index = distinct.iter().position(|other| *other == flat).unwrap_or(distinct.len());
                layers.push((range, index));
                distinct.extend((index == distinct.len()).then_some(flat));
            }
        }
        let flat_lists = distinct.into_iter().map(|flat| FlatList::new(flat, branching)).collect();
        Self { tree: Tree::new(entries, branching), layers, flat_lists }
    }

    /// The entries that are nearest to `climate`, in the order of the game's tree.
    pub fn nearest(&self, climate: &Climate) -> Nearest {
        self.tree.nearest(climate, 0)
    }

    /// The same, found sooner if the entry at `guess` is near.
    pub fn nearest_near(&self, climate: &Climate, guess: usize) -> Nearest {
        self.tree.nearest(climate, guess)
    }

    /// The entry that the game's search gives after one that gave `previous`, which wins a tie.
    pub fn nearest_after(&self, climate: &Climate, previous: usize) -> usize {
        let nearest = self.tree.nearest(climate, previous);
        let is_as_near = self.tree.entries[previous].bounds.distance_squared(climate) == nearest.distance_squared;
        if is_as_near { previous } else { nearest.entry }
    }

    pub fn biome_of_entry(&self, entry: usize) -> BiomeId {
        self.tree.entries[entry].biome
    }

    /// Makes `column` that of `climate`, whose depth does not matter.
    #[inline]
    pub fn start_column(&self, mut climate: Climate, column: &mut Column) {
        climate[DEPTH] = 0;
        column.climate = climate;
        for (index, list) in self.flat_lists.iter().enumerate() {
            column.candidates[index] = list.nearest(&climate, &mut column.guesses[index]);
        }
    }

    /// The biome at this depth of `column`. `None` if there is a tie between biomes.
    #[inline]
    pub fn at_depth(&self, column: &mut Column, depth: i32) -> Option<BiomeId> {
        if self.layers.is_empty() {
            column.climate[DEPTH] = depth;
            let nearest = self.tree.nearest(&column.climate, column.guesses[0]);
            column.guesses[0] = nearest.entry;
            return (!nearest.is_mixed).then_some(nearest.biome);
        }
        let mut best = Candidate { distance_squared: i64::MAX, biome: None };
        for &([min, max], list) in &self.layers {
            let Candidate { distance_squared, biome } = column.candidates[list];
            let distance_squared = distance_squared + gap_squared(depth, min, max);
            if distance_squared < best.distance_squared {
                best = Candidate { distance_squared, biome };
            } else if distance_squared == best.distance_squared && biome != best.biome {
                best.biome = None;
            }
        }
        best.biome
    }
}

impl FlatList {
    fn new(entries: Vec<Entry>, branching: usize) -> Self {
        let faces = FLAT_AXES.map(|axis| {
            let mut faces: Vec<_> =
                entries.iter().flat_map(|entry| [entry.bounds.min[axis], entry.bounds.max[axis]]).collect();
            faces.sort_unstable();
            faces.dedup();
            faces
        });
        let count = faces.iter().fold(1, |count: usize, faces| count.saturating_mul(faces.len() + 1));
        let count = if entries.len() < FEWEST_FOR_TABLE || count > MAX_REGIONS { 0 } else { count };
        Self { tree: Tree::new(entries, branching), faces, regions: (0..count).map(|_| UNKNOWN.into()).collect() }
    }

    #[inline]
    fn nearest(&self, climate: &Climate, guess: &mut usize) -> Candidate {
        let region = self.region(climate);
        // A biome's id fits 16 bits, and the two marks do not.
        if let Some(Ok(biome)) = region.map(|region| region.load(Relaxed).try_into()) {
            return Candidate { distance_squared: 0, biome: Some(BiomeId(biome)) };
        }
        let Nearest { distance_squared, entry, biome, is_mixed, .. } = self.tree.nearest(climate, *guess);
        *guess = entry;
        // The boxes that hold a point hold all of its region.
        if let Some(region) = region.filter(|region| region.load(Relaxed) == UNKNOWN) {
            region.store(if distance_squared == 0 && !is_mixed { biome.0.into() } else { SEARCHED }, Relaxed);
        }
        Candidate { distance_squared, biome: (!is_mixed).then_some(biome) }
    }

    /// `None` for a point on a face.
    #[inline]
    fn region(&self, climate: &Climate) -> Option<&AtomicU32> {
        if self.regions.is_empty() {
            return None;
        }
        let mut index = 0;
        for (faces, axis) in self.faces.iter().zip(FLAT_AXES) {
            let before = faces.partition_point(|&face| face < climate[axis]);
            if faces.get(before) == Some(&climate[axis]) {
                return None;
            }
            index = index * (faces.len() + 1) + before;
        }
        self.regions.get(index)
    }
}
