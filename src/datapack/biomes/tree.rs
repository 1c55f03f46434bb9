//! An R-tree over the entries of a parameter list, arranged as the game arranges its own.

use std::ops::Range;

use super::biome::BiomeId;
use super::climate::{AXES, Climate, ClimateBox, Entry};

#[derive(Debug)]
pub(super) struct Tree {
    /// In the order of the game's leaves.
    pub entries: Vec<Entry>,
    /// The root comes first, and each node before its children.
    nodes: Vec<TreeNode>,
}

#[derive(Debug)]
struct TreeNode {
    hull: ClimateBox,
    /// Its own entries, if it has no children.
    entries: Range<usize>,
    /// The index of the first node that is not beneath it.
    end: usize,
}

/// The entries that are nearest to a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    pub(super) distance_squared: i64,
    /// The index of the first of them.
    pub entry: usize,
    pub biome: BiomeId,
    /// Whether they have different biomes.
    pub is_mixed: bool,
}

impl Tree {
    /// `entries` must not be empty. No node has more than `branching` children.
    pub fn new(mut entries: Vec<Entry>, branching: usize) -> Self {
        let mut nodes = Vec::new();
        arrange(&mut entries, 0, branching, &mut nodes);
        Self { entries, nodes }
    }

    /// The search is quicker if the entry at `guess` is near.
    #[inline]
    pub fn nearest(&self, point: &Climate, guess: usize) -> Nearest {
        let Entry { bounds, biome } = self.entries[guess.min(self.entries.len() - 1)];
        // Just beyond the guess, so that it and all its equals are found.
        let mut best =
            Nearest { distance_squared: bounds.distance_squared(point) + 1, entry: 0, biome, is_mixed: false };
        let mut limit = best.distance_squared - 1;
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if node.hull.distance_squared(point) > limit {
                index = node.end;
                continue;
            }
            for entry in node.entries.clone() {
                let Entry { bounds, biome } = &self.entries[entry];
                let distance_squared = bounds.distance_squared(point);
                if distance_squared > limit {
                    continue;
                }
                if distance_squared < best.distance_squared {
                    best = Nearest { distance_squared, entry, biome: *biome, is_mixed: false };
                    limit = distance_squared;
                } else {
                    best.is_mixed |= *biome != best.biome;
                }
            }
            index += 1;
        }
        best
    }
}

fn hull_of(entries: &[Entry]) -> ClimateBox {
    entries.iter().fold(entries[0].bounds, |hull, entry| hull.hull(entry.bounds))
}

/// Puts `entries`, which start at `first` in the whole list, in tree order, and adds their nodes.
fn arrange(entries: &mut [Entry], first: usize, branching: usize, nodes: &mut Vec<TreeNode>) {
    let index = nodes.len();
    nodes.push(TreeNode { hull: hull_of(entries), entries: 0..0, end: 0 });
    if entries.len() <= branching {
        entries.sort_by_key(|entry| entry.bounds.centre(0).map(|along| i64::from(along.abs())).iter().sum::<i64>());
        nodes[index].entries = first..first + entries.len();
    } else {
        let run_length = branching.pow((entries.len() - 1).ilog(branching));
        let sorted = |axis: usize| {
            let mut sorted = entries.to_vec();
            sorted.sort_by_cached_key(|entry| entry.bounds.centre(axis));
            (axis, sorted)
        };
        let girth =
            |(_, sorted): &(usize, Vec<Entry>)| sorted.chunks(run_length).map(|run| hull_of(run).girth()).sum::<i64>();
        let (axis, sorted) = (0..AXES).map(sorted).min_by_key(girth).unwrap_or_default();
        let mut runs: Vec<_> = sorted.chunks(run_length).collect();
        runs.sort_by_cached_key(|run| hull_of(run).centre(axis).map(i32::abs));
        let mut start = 0;
        for run in runs {
            let place = &mut entries[start..start + run.len()];
            place.copy_from_slice(run);
            arrange(place, first + start, branching, nodes);
            start += run.len();
        }
    }
    nodes[index].end = nodes.len();
}
