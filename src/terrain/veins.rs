//! Lays the game's ore veins into a tile.
//!
//! Their outline is shaped like any density, which leaves under one block in a hundred to draw lots for.

use fearless_simd::Level;

use super::coords::TILE_WIDTH;
use super::mask::{column_index, set_bits};
use super::sampler::{Sampler, SamplerPlan, Spot};
use super::shaper::{Shape, Shaper};
use super::tile::Tile;
use crate::density::Frame;
use crate::lanes::LANES;
use crate::minecraft::vein::{HEIGHTS, Veins};
use crate::recipe::{BlockId, Recipe};

pub(super) struct VeinPlan {
    veins: Veins,
    blocks: Vec<BlockId>,
    outline: Shape,
    toggle_and_gap: SamplerPlan,
}

impl VeinPlan {
    pub fn new(recipe: &Recipe) -> Option<Self> {
        let (veins, blocks) = recipe.rules.as_ref()?.veins.clone()?;
        let outputs = [veins.toggle, veins.gap].map(|node| (node, Frame::Block));
        let (graph, outputs) = recipe.graph.in_frames(&outputs, recipe.cell.width);
        let outline = Shape::new(&recipe.graph, veins.outline, recipe.cell, 1);
        Some(Self { veins, blocks, outline, toggle_and_gap: SamplerPlan::new(&graph, &outputs, recipe.cell) })
    }
}

pub(super) struct VeinLayer {
    shaper: Shaper,
    sampler: Sampler,
    outline: Tile,
    spots: Vec<Spot>,
}

impl VeinLayer {
    pub fn new(level: Level) -> Self {
        Self { shaper: Shaper::new(level), sampler: Sampler::new(level), outline: Tile::empty(), spots: Vec::new() }
    }

    /// Changes only bare rock, so the soil must be there first.
    pub fn lay(&mut self, plan: &VeinPlan, tile: &mut Tile) {
        let heights = HEIGHTS.start.max(tile.min_y)..HEIGHTS.end.min(tile.min_y + tile.height as i32);
        if heights.is_empty() {
            return;
        }
        let Self { shaper, sampler, outline, spots } = self;
        outline.reset(tile.key, heights.start, heights.len());
        shaper.shape(&plan.outline, outline, None);
        let floor = (heights.start - tile.min_y) as usize;
        spots.clear();
        for (index, plane) in outline.solid.planes().iter().enumerate() {
            for start in (0..TILE_WIDTH as isize).map(|x| column_index(x, 0)) {
                for column in (start..start + TILE_WIDTH).filter(|&column| plane[column] != 0) {
                    let rock = plane[column] & tile.solid.bits_from(column, floor + 32 * index);
                    spots.extend(set_bits(rock).map(|bit| Spot { column, layer: 32 * index + bit }));
                }
            }
        }
        sampler.start(&plan.toggle_and_gap, outline.height);
        for spots in spots.chunks(LANES) {
            let [toggle, gap] = sampler.sample(&plan.toggle_and_gap, outline, spots.iter().copied());
            for (lane, spot) in spots.iter().enumerate() {
                if let Some(block) = plan.veins.block(spot.position(outline), toggle[lane], gap[lane]) {
                    tile.replace_stone(spot.column, floor + spot.layer, plan.blocks[block]);
                }
            }
        }
    }
}
