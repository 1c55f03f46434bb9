//! Surface painting: covers the ground that is open to the sky with the soil of each column's rule.

use fearless_simd::dispatch;

use crate::recipe::{MAX_HEIGHT, Recipe};
use crate::terrain::pass::{Context, Data, Pass, PassInfo, Workspace};
use crate::terrain::soil::{BiomeMap, RuleNumber};
use crate::terrain::voxel::{TILE_WIDTH, Tile, bits_below, column_index};

pub(crate) const PASS: PassInfo = PassInfo { name: "surface", reads: &[Data::Biomes], writes: &[Data::Soil], compile };

struct Surface;

fn compile(recipe: &Recipe, _level: u8) -> Option<Box<dyn Pass>> {
    if recipe.surface.is_empty() { None } else { Some(Box::new(Surface)) }
}

impl Pass for Surface {
    fn run(&self, context: Context, work: &mut Workspace) {
        dispatch!(work.simd, _simd => {
            for x in 0..TILE_WIDTH as isize {
                paint_row(context.world.recipe(), &work.biomes, &mut work.tile, column_index(x, 0));
            }
        });
    }
}

/// The soil of a row of columns.
struct RowSoil {
    top_slots: [u32; TILE_WIDTH],
    under_slots: [u32; TILE_WIDTH],
    /// How many blocks of `under_slots` there are.
    depths: [i32; TILE_WIDTH],
}

impl RowSoil {
    /// Adds the blocks of `rules` to the tile's palette.
    #[inline(always)]
    fn new(recipe: &Recipe, rules: &[RuleNumber], tile: &mut Tile) -> Self {
        let stride = tile.key.stride();
        let mut soil = Self { top_slots: [0; _], under_slots: [0; _], depths: [0; _] };
        let mut start = 0;
        for run in rules.chunk_by(PartialEq::eq) {
            let columns = start..start + run.len();
            start = columns.end;
            let Some(rule) = run[0].rule(recipe) else { continue };
            // At full detail a slope shows only top blocks. To match, the tall sides of wide columns use them too.
            let under = if stride == 1 { rule.under } else { rule.top };
            let depth = if stride == 1 { rule.depth } else { (2 * stride).min(MAX_HEIGHT) };
            soil.top_slots[columns.clone()].fill(tile.materials.intern(rule.top).into());
            soil.under_slots[columns.clone()].fill(tile.materials.intern(under).into());
            soil.depths[columns].fill(depth as i32);
        }
        soil
    }
}

/// Paints the row that starts at column `first`, which must be bare stone.
#[inline(always)]
fn paint_row(recipe: &Recipe, map: &BiomeMap, tile: &mut Tile, first: usize) {
    let soil = RowSoil::new(recipe, &map.rules[first..][..TILE_WIDTH], tile);
    let layers = &map.top_layers[first..][..TILE_WIDTH];
    let mut lowest = i32::MAX;
    let mut highest = 0;
    for (&layer, depth) in layers.iter().zip(soil.depths) {
        lowest = lowest.min(layer - depth);
        highest = highest.max(layer);
    }
    for plane in lowest.max(0) as usize / 32..=highest as usize / 32 {
        let mut top = [0; TILE_WIDTH];
        let mut under = [0; TILE_WIDTH];
        for z in 0..TILE_WIDTH {
            let beneath = bits_below(layers[z], plane);
            top[z] = bits_below(layers[z] + 1, plane) & !beneath;
            under[z] = beneath & !bits_below(layers[z] - soil.depths[z], plane);
        }
        for (bit, mask) in tile.materials.masks_mut().iter_mut().enumerate() {
            let if_set = |slot: u32, bits: u32| (slot >> bit & 1).wrapping_neg() & bits;
            let words = &mut mask.planes_mut()[plane][first..][..TILE_WIDTH];
            for z in 0..TILE_WIDTH {
                words[z] = if_set(soil.top_slots[z], top[z]) | if_set(soil.under_slots[z], under[z]);
            }
        }
    }
}
