//! Proves that a biome can never occur, by branch and bound over the climates that a world can have.
//!
//! The winner of the game's previous search wins a tie, so an entry wins somewhere only if there is a climate at which
//! it is the first of the nearest.

use std::array::from_fn;
use std::collections::HashSet;

use super::climate::{AXES, Climate, ClimateBox, gap_squared, quantised};
use super::source::{BiomeSource, Layout};
use super::tree::Tree;
use crate::datapack::ids::FileKind;
use crate::datapack::read::{Choice, Stack};
use crate::density::Limits;

/// The most regions of climate space that are tried for one biome, and for all. What is still open then may occur.
const MAX_REGIONS_FOR_BIOME: usize = 30_000;
const MAX_REGIONS: usize = 400_000;
/// The index of `erosion` among the climate's functions.
const EROSION: usize = 3;

impl BiomeSource {
    /// For each biome, false if it is proved to be nowhere while the six functions of the climate stay within `limits`.
    pub fn may_occur(&self, limits: [Limits; 6]) -> Vec<bool> {
        let mut may_occur = vec![false; self.biomes.len()];
        match &self.layout {
            Layout::Checkerboard { .. } => may_occur.fill(true),
            Layout::End => {
                let Limits { low, high } = limits[EROSION];
                may_occur[Layout::end_biome([0; 2], 0.0).index()] = true;
                // One value within each biome's range.
                for erosion in [-1.0_f64, -0.1, 0.0, 1.0] {
                    may_occur[Layout::end_biome([i32::MAX; 2], erosion.max(low).min(high)).index()] = true;
                }
            }
            Layout::MultiNoise(list) => mark_winners(&list.tree, climates_within(limits), &mut may_occur),
        }
        may_occur
    }
}

impl Stack {
    /// The ids of the packs' own biomes that are in neither `source` nor that of any dimension.
    pub(crate) fn unlisted_biomes(&self, source: &BiomeSource) -> impl Iterator<Item = &str> {
        let of_dimension = |id: &String| self.biome_source(&self.settings(Choice::Dimension(id)).ok()?).ok();
        let others: Vec<_> = self.dimension_ids().iter().filter_map(of_dimension).collect();
        let biomes = others.iter().flat_map(|other| &other.biomes).chain(&source.biomes);
        let listed: HashSet<_> = biomes.map(|biome| biome.id.clone()).collect();
        let unlisted =
            self.all(FileKind::Biome).filter(move |(id, file)| !listed.contains(*id) && !self.home_of(file).is_game);
        unlisted.map(|(id, _)| id)
    }
}

fn climates_within(limits: [Limits; 6]) -> ClimateBox {
    // The evaluator rounds otherwise than the bounds do.
    let range = |Limits { low, high }| {
        let slack = i32::from(low < high);
        [quantised(low as f32) - slack, quantised(high as f32) + slack]
    };
    ClimateBox::of_ranges(from_fn(|axis| limits.get(axis).map_or([0; 2], |&limits| range(limits))))
}

fn mark_winners(tree: &Tree, climates: ClimateBox, may_occur: &mut [bool]) {
    let mut regions_tried = vec![0; may_occur.len()];
    let mut regions_in_all = 0;
    for (index, entry) in tree.entries.iter().enumerate() {
        let biome = entry.biome.index();
        let mut waiting = vec![climates];
        while let Some(region) = waiting.pop().filter(|_| !may_occur[biome]) {
            regions_tried[biome] += 1;
            regions_in_all += 1;
            let centre = entry.bounds.centre(0);
            let likeliest: Climate = from_fn(|axis| centre[axis].clamp(region.min[axis], region.max[axis]));
            let winner = tree.nearest(&likeliest, index);
            may_occur[winner.biome.index()] = true;
            may_occur[biome] |= regions_tried[biome] > MAX_REGIONS_FOR_BIOME || regions_in_all > MAX_REGIONS;

            let rival = tree.entries[winner.entry].bounds;
            let leads: [_; AXES] = from_fn(|axis| lead(entry.bounds, rival, region, axis));
            let best_lead: i64 = leads.iter().map(|[_, most]| most).sum();
            let is_beaten = best_lead < 0 || (best_lead == 0 && winner.entry <= index);
            if let Some(axis) = (0..AXES).max_by_key(|&axis| leads[axis][1] - leads[axis][0]).filter(|_| !is_beaten) {
                waiting.extend(halves(region, rival, axis));
            }
        }
    }
}

/// The least and the most by which `own` is nearer than `rival` along one axis of `region`, in squared distance.
fn lead(own: ClimateBox, rival: ClimateBox, region: ClimateBox, axis: usize) -> [i64; 2] {
    let gap = |bounds: ClimateBox, at| gap_squared(at, bounds.min[axis], bounds.max[axis]);
    // The difference is monotonic between the faces of the three boxes.
    let faces = [own, rival, region].into_iter().flat_map(|bounds| [bounds.min[axis], bounds.max[axis]]);
    let leads =
        faces.map(|face| face.clamp(region.min[axis], region.max[axis])).map(|at| gap(rival, at) - gap(own, at));
    leads.fold([i64::MAX, i64::MIN], |[least, most], lead| [least.min(lead), most.max(lead)])
}

/// Splits at a face of `rival` if one is within `region`, and otherwise in the middle.
fn halves(region: ClimateBox, rival: ClimateBox, axis: usize) -> [ClimateBox; 2] {
    let inside = region.min[axis]..region.max[axis];
    let face = [rival.min[axis] - 1, rival.max[axis]].into_iter().find(|last| inside.contains(last));
    let last_of_lower = face.unwrap_or(inside.start + (inside.end - inside.start) / 2);
    let [mut lower, mut upper] = [region; 2];
    lower.max[axis] = last_of_lower;
    upper.min[axis] = last_of_lower + 1;
    [lower, upper]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::datapack::biomes::BiomeId;
    use crate::datapack::biomes::climate::Entry;

    #[test]
    fn the_proof_agrees_with_a_search_of_every_climate() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut absent = 0;
        for _ in 0..200 {
            let mut random_box = |reach: i32| {
                ClimateBox::of_ranges(from_fn(|axis| {
                    let low = random.i32(-reach..=reach);
                    if axis < 2 { [low, low + random.i32(0..=reach)] } else { [0; 2] }
                }))
            };
            let climates = random_box(12);
            let tree =
                Tree::new((0..12).map(|biome| Entry { bounds: random_box(8), biome: BiomeId(biome) }).collect(), 6);
            let mut expected = [false; 12];
            for a in climates.min[0]..=climates.max[0] {
                for b in climates.min[1]..=climates.max[1] {
                    expected[tree.nearest(&[a, b, 0, 0, 0, 0, 0], 0).biome.index()] = true;
                }
            }
            let mut found = [false; 12];
            mark_winners(&tree, climates, &mut found);
            assert_eq!(found, expected);
            absent += found.iter().filter(|may_occur| !**may_occur).count();
        }
        assert!((200..2200).contains(&absent), "{absent}");
    }
}
