//! The game's snow and ice, on the top of each column that is cold enough.
//!
//! The game lays a thin layer of snow on the top block. A tile has only whole blocks, so here snow takes its place.

use crate::datapack::biomes::GameBiome;
use crate::recipe::{BlockId, Frost, Recipe};
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::voxel::{SPAN, Tile, bits_below};

pub(crate) const PASS: PassInfo = PassInfo {
    name: "snow",
    reads: &[Data::Solid, Data::Heights, Data::Fluids, Data::Biomes, Data::Cover],
    writes: &[Data::Cover, Data::Solid, Data::Fluids],
    compile,
};

struct Snow {
    frost: Frost,
    /// For each block, what snow does on it.
    beds: Vec<Bed>,
}

#[derive(Clone, Copy, PartialEq)]
enum Bed {
    Ground,
    /// Snow takes every other one, so that a crown keeps some of its colour.
    Leaves,
    /// Snow does not lie on it, or would make no difference.
    Bare,
}

fn compile(recipe: &Recipe, _level: u8) -> Option<Box<dyn Pass>> {
    let cover = recipe.game_cover.as_ref()?;
    let frost = cover.frost?;
    let mut beds = vec![Bed::Ground; recipe.palette.blocks().len()];
    for [_, leaves] in &cover.tree_blocks {
        beds[usize::from(leaves.0)] = Bed::Leaves;
    }
    let bare = ["ice", "packed_ice", "snow_block", "powder_snow"].map(|name| format!("minecraft:{name}"));
    for block in bare.iter().filter_map(|id| recipe.palette.find(id)) {
        beds[usize::from(block.0)] = Bed::Bare;
    }
    Some(Box::new(Snow { frost, beds }))
}

impl Pass for Snow {
    fn run(&self, context: Context, work: &mut Workspace) {
        let Some(cover) = &context.world.recipe().game_cover else { return };
        let Workspace { tile, game_biomes, .. } = work;
        let source = &cover.source;
        let is_filled = |plane: &usize| {
            [&tile.solid, &tile.water].iter().any(|mask| mask.plane(*plane).iter().any(|&word| word != 0))
        };
        let highest =
            tile.min_y + 32 * (0..tile.height.div_ceil(32)).rfind(is_filled).map_or(0, |plane| plane as i32 + 1);
        let may_freeze =
            |(biome, &freezes): (&GameBiome, &bool)| freezes && biome.may_freeze(highest, cover.temperature_sea_level);
        let is_cold = Vec::from_iter(source.biomes.iter().zip(&source.features.freezes).map(may_freeze));
        if !game_biomes.has_any(&is_cold) {
            return;
        }
        // Ice is not part of the bare ground.
        let has_ice = context.wants(Data::Features);
        for column in 0..SPAN * SPAN {
            let Some(layer) = tile.top_layer(column) else { continue };
            let [x, z] = tile.column_position(column);
            let is_water = !tile.solid.contains(column, layer);
            let position = [x, tile.min_y + layer as i32 + i32::from(!is_water), z];
            let biome = game_biomes.at(column, position).index();
            if is_cold[biome]
                && (has_ice || !is_water)
                && source.biomes[biome].freezes_at(position, cover.temperature_sea_level)
            {
                self.freeze(tile, column, layer);
            }
        }
    }
}

impl Snow {
    fn freeze(&self, tile: &mut Tile, column: usize, layer: usize) {
        let stride = tile.key.stride().min(tile.height as u32) as i32;
        let is_far = tile.key.level > 0;
        let top = layer as i32 + 1;
        let block = tile.block_at(column, layer);
        if block == BlockId::WATER {
            // Far off the ice reaches the bed, which keeps the tile a height field.
            let bottom = if is_far { (tile.tops[column] as i32).min(top - 1) } else { top - 1 };
            for plane in bottom as usize / 32..=layer / 32 {
                let water = tile.water.plane(plane)[column] & !bits_below(bottom, plane);
                tile.water.planes_mut()[plane][column] &= !water;
                tile.solidify(plane, column, water, self.frost.ice);
            }
            return;
        }
        let depth = match self.beds[usize::from(block.0)] {
            _ if !tile.solid.contains(column, layer) => return,
            // The tall side of a wide column stands for a slope, which shows only top blocks.
            Bed::Ground if is_far => 2 * stride + 1,
            Bed::Ground => 1,
            Bed::Leaves if (column / SPAN + column % SPAN).is_multiple_of(2) => 1,
            Bed::Leaves | Bed::Bare => return,
        };
        for plane in (top - depth).max(0) as usize / 32..=layer / 32 {
            let bits = bits_below(top, plane) & !bits_below(top - depth, plane);
            tile.materials.set_bits(plane, column, bits, self.frost.snow);
        }
    }
}
