//! Ties between biomes. The game gives a tie to the winner of its previous search, so the order of a chunk's cells shows.

use std::collections::BTreeMap;
use std::iter::successors;

use foldhash::HashMap;

use super::sampler::{BiomeSampler, ClimatePrograms};
use crate::datapack::biomes::{BiomeId, ParameterList};

/// How many cells before a tie are looked at first for one that has none.
const FIRST_LOOK_BACK: usize = 4;

impl BiomeSampler {
    /// The stored biome of each of `cells`.
    pub(super) fn break_ties(
        &mut self,
        programs: &ClimatePrograms,
        list: &ParameterList,
        cells: &[[i32; 3]],
    ) -> Vec<BiomeId> {
        // Each run of ties is followed back to a cell with none, or to the start of its chunk.
        let mut known = BTreeMap::new();
        let mut unsettled = cells.to_vec();
        let mut look_back = FIRST_LOOK_BACK;
        while !unsettled.is_empty() {
            let history =
                |cell| successors(Some(cell), |&cell| previous(cell, programs.rows.start)).take(look_back + 1);
            let mut new =
                Vec::from_iter(unsettled.drain(..).flat_map(history).filter(|&cell| !known.contains_key(&order(cell))));
            new.sort_unstable_by_key(|&cell| order(cell));
            new.dedup();
            let climates = self.climates(programs, &new);
            known.extend(new.iter().zip(&climates).map(|(&cell, &climate)| (order(cell), (cell, climate))));
            for (cell, climate) in new.into_iter().zip(climates) {
                let is_oldest =
                    previous(cell, programs.rows.start).is_some_and(|before| !known.contains_key(&order(before)));
                unsettled.extend((is_oldest && list.nearest(&climate).is_mixed).then_some(cell));
            }
            look_back *= 2;
        }

        // In the game's order, each cell follows the one before it, as far as that is known.
        let mut winners = HashMap::default();
        let mut last = 0;
        for (cell, climate) in known.into_values() {
            last = match previous(cell, programs.rows.start).and_then(|before| winners.get(&before)) {
                Some(&winner) => list.nearest_after(&climate, winner),
                None => list.nearest_near(&climate, last).entry,
            };
            winners.insert(cell, last);
        }
        cells.iter().map(|cell| list.biome_of_entry(winners[cell])).collect()
    }
}

/// By chunk, then by section, and within that by x, y and z.
fn order([x, y, z]: [i32; 3]) -> [i32; 6] {
    [x >> 2, z >> 2, y >> 2, x & 3, y & 3, z & 3]
}

/// The cell that the game searches for just before this one, unless this is the first of its chunk.
fn previous([x, y, z]: [i32; 3], lowest_y: i32) -> Option<[i32; 3]> {
    match [x & 3, y & 3, z & 3] {
        [0, 0, 0] => (y > lowest_y).then_some([x + 3, y - 1, z + 3]),
        [_, 0, 0] => Some([x - 1, y + 3, z + 3]),
        [_, _, 0] => Some([x, y - 1, z + 3]),
        _ => Some([x, y, z - 1]),
    }
}
