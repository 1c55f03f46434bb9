//! Opens the marked blocks, and covers the dirt that this lays bare beneath grass.

use foldhash::HashMap;

use super::marks::{Marks, Span};
use crate::datapack::aquifer::{Fluid, Sea};
use crate::datapack::carvers::Carvers;
use crate::recipe::{BlockId, Recipe};
use crate::terrain::game_biomes::TileBiomes;
use crate::terrain::game_surface::{STEEP_FALL, SurfacePainter, TopBlock};
use crate::terrain::voxel::{CHUNK_WIDTH, Mask, SPAN, TILE_WIDTH, Tile, TileBlock, bits_below, column_index};

/// How the carvers of one world treat its blocks.
pub(crate) struct Cutting {
    /// For each carver.
    rules: Vec<CutRule>,
    grasses: [Option<BlockId>; 2],
    dirt: Option<BlockId>,
    /// From 26.3, all marks are cut together, after the last carver has run.
    cuts_at_end: bool,
}

struct CutRule {
    /// For each block.
    is_replaceable: Vec<bool>,
    /// What is cut below this layer becomes lava.
    lava_layer: i32,
    is_dry: bool,
}

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct Cutter {
    /// The solid blocks that have been opened, and whose fluid is for the aquifers to decide.
    pub cavities: Mask,
    /// The spans that held grass or dirt, each with the bits of it that were solid.
    soil: Vec<(Span, u32)>,
}

impl Cutting {
    pub fn new(recipe: &Recipe, carvers: &Carvers, cuts_at_end: bool) -> Self {
        let heights = recipe.world_heights();
        let rules = carvers.all.iter().map(|carver| {
            let listed = recipe.palette.flags_of(&carver.cut.blocks);
            CutRule {
                is_replaceable: listed.into_iter().map(|is_listed| is_listed != carver.cut.is_exclusion).collect(),
                lava_layer: carver.cut.lava_level.map_or(0, |level| level.y(&heights) + 1 - recipe.min_y),
                is_dry: carver.cut.is_dry,
            }
        });
        Self {
            rules: rules.collect(),
            grasses: ["minecraft:grass_block", "minecraft:mycelium"].map(|id| recipe.palette.find(id)),
            dirt: recipe.palette.find("minecraft:dirt"),
            cuts_at_end,
        }
    }
}

impl Cutter {
    /// Opens the blocks that may be replaced, and fills them with lava or with `sea`. A sea that is neither water nor
    /// lava goes in the water mask. The materials of the blocks stay.
    pub fn cut(&mut self, cutting: &Cutting, marks: &Marks, sea: Sea, tile: &mut Tile) {
        self.cavities.clear(tile.height);
        self.soil.clear();
        tile.water.grow(tile.height);
        tile.lava.grow(tile.height);
        let has_water = matches!(sea.status.fluid, Fluid::Water | Fluid::Other);
        let sea_layer = if has_water { sea.status.level - tile.min_y } else { 0 };
        for &span in &marks.spans {
            let (column, plane) = (usize::from(span.column), usize::from(span.plane));
            let rule = &cutting.rules[span.carver as usize];
            let solid = tile.solid.plane(plane)[column] & span.bits;
            let by_carver = if rule.is_dry { u32::MAX } else { bits_below(rule.lava_layer, plane) };
            let mut cut = 0;
            let mut has_soil = false;
            // The aquifers would give a block that is open what it already holds.
            let mut unread = solid | span.bits & by_carver;
            while unread != 0 {
                let bit = unread.trailing_zeros();
                let block = tile.block_at(column, 32 * plane + bit as usize);
                let alike =
                    if solid >> bit & 1 == 1 { solid & tile.materials.bits_of(plane, column, block) } else { 1 << bit };
                unread &= !alike;
                cut |= if rule.is_replaceable[usize::from(block.0)] { alike } else { 0 };
                has_soil |= cutting.grasses.contains(&Some(block)) | (cutting.dirt == Some(block));
            }
            if has_soil && !rule.is_dry {
                self.soil.push((span, solid));
            }
            if rule.is_dry {
                tile.cave_air.grow(tile.height);
                tile.cave_air.planes_mut()[plane][column] |= cut;
            }
            let cavities = cut & !by_carver;
            let lava =
                cut & bits_below(rule.lava_layer, plane) | cavities & bits_below(sea.lava_level() - tile.min_y, plane);
            self.cavities.planes_mut()[plane][column] |= cavities;
            let water = cavities & !lava & bits_below(sea_layer, plane);
            for (mask, bits) in [(&mut tile.solid, 0), (&mut tile.lava, lava), (&mut tile.water, water)] {
                let word = &mut mask.planes_mut()[plane][column];
                *word = *word & !cut | bits;
            }
        }
    }

    /// Once the aquifers have had their say, gives the dirt that has been laid bare what the surface rules choose.
    pub fn cover_dirt(
        &mut self,
        cutting: &Cutting,
        recipe: &Recipe,
        biomes: &TileBiomes,
        painter: &mut SurfacePainter,
        tile: &mut Tile,
    ) {
        let bare = self.bare_dirt(cutting, tile);
        let top = |block: &TileBlock| {
            let position = block.position(tile);
            TopBlock {
                position,
                biome: biomes.at(block.column, position),
                fluid_surface: is_fluid(tile, block.column, block.layer + 1).then_some(position[1] + 1),
                solid_beneath: 0,
                is_steep: is_steep(tile, block.column),
            }
        };
        let covers = painter.decide(recipe, &Vec::from_iter(bare.iter().map(top)));
        for (TileBlock { column, layer }, cover) in bare.into_iter().zip(covers) {
            if let Some(cover) = cover.filter(|cover| ![BlockId::AIR, BlockId::WATER, BlockId::LAVA].contains(cover)) {
                tile.materials.set_bits(layer / 32, column, 1 << (layer % 32), cover);
            }
        }
    }

    /// Replays the cuts through soil. Dirt is laid bare where a cut goes down from grass, and if it is dry there, it
    /// counts as grass for later cuts.
    fn bare_dirt(&mut self, cutting: &Cutting, tile: &Tile) -> Vec<TileBlock> {
        let mut blocks = Vec::new();
        for &(Span { column, plane, is_continued, .. }, solid) in &self.soil {
            let layers = (0..32).rev().filter(|bit| solid >> bit & 1 == 1).map(|bit| 32 * usize::from(plane) + bit);
            blocks.extend(
                layers.enumerate().map(|(index, layer)| (usize::from(column), layer, is_continued || index > 0)),
            );
        }
        if cutting.cuts_at_end {
            blocks.sort_by_key(|&(column, layer, _)| (column, std::cmp::Reverse(layer)));
        }
        // For each block that has been laid bare, whether it is dry.
        let mut bared = HashMap::default();
        let mut is_below_grass = false;
        let mut last = None;
        for (column, layer, is_continued) in blocks {
            is_below_grass &= if cutting.cuts_at_end { last == Some((column, layer + 1)) } else { is_continued };
            last = Some((column, layer));
            is_below_grass |= cutting.grasses.contains(&Some(tile.material(column, layer)))
                || bared.get(&(column, layer)) == Some(&true);
            let is_cut = !tile.solid.contains(column, layer);
            if is_below_grass && is_cut && cutting.dirt == Some(tile.material(column, layer - 1)) {
                bared.insert((column, layer - 1), !is_fluid(tile, column, layer));
            }
        }
        let is_inside =
            |column: usize| [column / SPAN, column % SPAN].iter().all(|index| (1..=TILE_WIDTH).contains(index));
        let left = bared.into_keys().filter(|&(column, layer)| is_inside(column) && tile.solid.contains(column, layer));
        let mut left = Vec::from_iter(left.map(|(column, layer)| TileBlock { column, layer }));
        left.sort_by_key(|block| (block.column, block.layer));
        left
    }
}

fn is_fluid(tile: &Tile, column: usize, layer: usize) -> bool {
    tile.water.contains(column, layer) || tile.lava.contains(column, layer)
}

/// The surface rules' `steep`, which looks only within the column's chunk.
fn is_steep(tile: &Tile, column: usize) -> bool {
    let [x, z] = [column / SPAN, column % SPAN].map(|index| index as isize - 1);
    let last = CHUNK_WIDTH as isize - 1;
    let step = |index: isize, by: isize| (index + by).clamp(index & !last, index | last);
    let top =
        |dx: isize, dz: isize| tile.top_layer(column_index(step(x, dx), step(z, dz))).map_or(-1, |layer| layer as i32);
    top(0, 1) - top(0, -1) >= STEEP_FALL || top(-1, 0) - top(1, 0) >= STEEP_FALL
}
