//! An x-ray filter: leaves only some blocks of a tile, or only its caves, as solid shapes.

use std::collections::BTreeSet;
use std::mem;

use serde::{Deserialize, Serialize};

use crate::recipe::{BlockId, Palette};
use crate::terrain::{OpaqueSea, SPAN, TILE_WIDTH, Tile, bits_below};

/// What an x-ray shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Xray {
    /// The air and the fluids that have ground above them.
    Caves,
    /// The blocks with these names. Unlike ids, names mean the same in two worlds that are compared.
    Blocks(BTreeSet<String>),
}

impl Xray {
    /// Makes what is shown solid, whatever it was, and all else air. Names that `palette` lacks match nothing.
    pub fn apply(&self, palette: &Palette, tile: &mut Tile) {
        let water = mem::take(&mut tile.water);
        let lava = mem::take(&mut tile.lava);
        let OpaqueSea { block: sea, mask: sea_blocks } = tile.opaque_sea.clone();
        let chosen: Vec<_> = match self {
            Self::Caves => Vec::new(),
            Self::Blocks(names) => names.iter().filter_map(|name| palette.find(name)).collect(),
        };
        for plane in 0..tile.solid.planes().len() {
            for column in 0..SPAN * SPAN {
                let solid = mem::take(&mut tile.solid.planes_mut()[plane][column]);
                let [water, lava, in_sea] = [&water, &lava, &sea_blocks].map(|mask| mask.plane(plane)[column]);
                let fluids = [(BlockId::WATER, water), (BlockId::LAVA, lava & !in_sea), (sea, lava & in_sea)];
                if *self == Self::Caves {
                    let hollow = !solid & bits_below(tile.tops[column] as i32, plane);
                    for (id, bits) in [(BlockId::AIR, u32::MAX)].into_iter().chain(fluids) {
                        if bits & hollow != 0 {
                            tile.solidify(plane, column, bits & hollow, id);
                        }
                    }
                } else if solid | water | lava != 0 && !is_apron(column) {
                    let matching = chosen.iter().fold(0, |bits, &id| bits | tile.materials.bits_of(plane, column, id));
                    tile.solid.planes_mut()[plane][column] = solid & matching;
                    for (id, bits) in fluids.into_iter().filter(|(id, bits)| *bits != 0 && chosen.contains(id)) {
                        tile.solidify(plane, column, bits & !solid, id);
                    }
                }
            }
        }
    }
}

/// The apron's materials are not known, so the x-ray leaves it empty. The tile then has its own faces on every side.
fn is_apron(column: usize) -> bool {
    let inside = 1..=TILE_WIDTH;
    !(inside.contains(&(column / SPAN)) && inside.contains(&(column % SPAN)))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::mesh::filters::cut::tests::{cavernous, random_block};
    use crate::terrain::{Generator, Stage, TileKey, column_index};

    #[test]
    fn only_the_chosen_blocks_or_the_hollows_are_left() {
        let world = cavernous();
        let mut random = Rng::with_seed(4);
        let palette = &world.recipe().palette;
        let mut shown = BTreeSet::new();
        for round in 0..30 {
            let key = TileKey { level: 0, x: random.i32(-3..3), z: random.i32(-3..3) };
            let whole = Generator::default().generate(&world, key, Stage::Full).clone();
            let names = ["stone", "water", "grass", "dirt", "lava", "unheard_of"].map(String::from);
            let names: BTreeSet<_> = names.into_iter().filter(|_| random.bool()).collect();
            let xray = if round % 3 == 0 { Xray::Caves } else { Xray::Blocks(names.clone()) };
            let mut tile = whole.clone();
            xray.apply(palette, &mut tile);
            for block in (0..3000).map(|_| random_block(&mut random, key)) {
                let id = whole.block(block).unwrap();
                let place = [block.x, block.z];
                let is_covered = block.y as f32 + 1.0 <= whole.ground_y(place).unwrap();
                let is_shown = match xray {
                    Xray::Caves => is_covered && [BlockId::AIR, BlockId::WATER].contains(&id),
                    Xray::Blocks(_) => names.contains(&palette[id].name),
                };
                let column = column_index((block.x & 63) as isize, (block.z & 63) as isize);
                assert_eq!(tile.solid.contains(column, (block.y + 16) as usize), is_shown, "{xray:?} {block:?}");
                assert_eq!(tile.block(block), Some(if is_shown { id } else { BlockId::AIR }));
                shown.extend(is_shown.then_some(id));
            }
        }
        assert_eq!(shown.len(), 5);
    }
}
