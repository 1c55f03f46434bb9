//! The objects of `[scatter]`: first those that are placed, then those that are scattered, entry by entry.
//!
//! Objects fill only open space, so the ground, trees and earlier objects all stay.

use glam::{I64Vec2, I64Vec3};

use super::canopy::{Canopy, raised_share};
use super::placement::{BrushOp, Footprint};
use super::progressive_grid::ProgressiveGrid;
use super::rasterizer::Rasterizer;
use super::roots::{Candidate, Surroundings, may_be_shared};
use super::tree_shapes::REACH as TREE_REACH;
use crate::noise::CellRng;
use crate::recipe::{Recipe, Scatter, ScatterModel};
use crate::terrain::soil::Vegetation;
use crate::terrain::voxel::{CHUNK_WIDTH, TILE_WIDTH, Tile};

/// An entry with more objects than this in a far tile is drawn as a canopy.
const MOST_IN_FAR_TILE: f64 = 2000.0;

/// One object, before its ground is known.
#[derive(Clone, Copy)]
struct Instance<'a> {
    /// Its entry's position in the recipe.
    entry: usize,
    model: &'a ScatterModel,
    quarter_turns: u8,
}

impl<'a> Instance<'a> {
    /// The object that an entry has at `column`. `None` if it would not show in `tile`.
    #[inline(always)]
    fn candidate(entry: usize, scatter: &'a Scatter, column: I64Vec2, tile: &Tile) -> Option<Candidate<Self>> {
        let mut rng = CellRng::at(scatter.seed, column.into());
        let model = pick_model(scatter, &mut rng);
        let quarter_turns = scatter.quarter_turns.unwrap_or(rng.below(4) as u8);
        Candidate::new(tile, column, model.shape.reach, Self { entry, model, quarter_turns })
            .filter(|_| model.shape.shows_at(tile.key.level))
    }

    #[inline(always)]
    fn draw(self, ground: I64Vec3, surroundings: &mut Surroundings, rasterizer: &mut Rasterizer) {
        let scatter = &surroundings.world.recipe().scatters[self.entry];
        let Some(stamp) = self.model.shape.stamp(rasterizer.tile.key.level, self.quarter_turns) else { return };
        surroundings.objects.record(&scatter.name, ground, self.quarter_turns.into());
        let floor = ground + I64Vec3::Y * i64::from(1 - scatter.sink_layers);
        rasterizer.stamp(stamp, floor, |colour| BrushOp::FillOpen(self.model.blocks[usize::from(colour)]));
    }
}

#[inline(always)]
fn pick_model<'a>(scatter: &'a Scatter, rng: &mut CellRng) -> &'a ScatterModel {
    &scatter.models[rng.below(scatter.models.len() as i64) as usize]
}

/// The share of columns that have one of its objects, where all are within its limits.
fn density(scatter: &Scatter) -> f64 {
    scatter.per_chunk / CHUNK_WIDTH.pow(2) as f64
}

/// Whether its scattered objects are drawn one by one at this level, and not as a canopy.
fn is_drawn_singly(scatter: &Scatter, level: u8) -> bool {
    let tile_blocks = ((TILE_WIDTH as u64) << level) as f64;
    let in_tile = density(scatter) * tile_blocks * tile_blocks;
    level == 0 || (in_tile <= MOST_IN_FAR_TILE && scatter.models.iter().any(|model| model.shape.shows_at(level)))
}

/// The plots of the placed objects that touch `area`, with room for the crown of a tree.
pub(crate) fn clearings_of_places(recipe: &Recipe, area: Footprint, level: u8) -> impl Iterator<Item = Footprint> {
    let shown =
        recipe.scatters.iter().filter(move |scatter| scatter.models.iter().any(|model| model.shape.shows_at(level)));
    let plots = shown.flat_map(|scatter| {
        let radius = scatter.reach() + TREE_REACH;
        scatter.places.iter().map(move |&place| Footprint::around(place.into(), radius))
    });
    plots.filter(move |plot| plot.overlaps(area))
}

#[inline(always)]
pub(crate) fn draw_scatters(surroundings: &mut Surroundings, rasterizer: &mut Rasterizer) {
    let scatters = &surroundings.world.recipe().scatters;
    let tile = &*rasterizer.tile;
    let level = tile.key.level;
    // Much of a world is sea, or has other biomes.
    let in_tile = surroundings.biomes.scatters.iter().fold(0, |any, bits| any | bits);
    let is_in_tile = |entry: usize| in_tile >> entry & 1 == 1;
    let mut placed = Vec::new();
    let mut scattered = Vec::new();
    for (entry, scatter) in scatters.iter().enumerate() {
        for &place in &scatter.places {
            placed.extend(Instance::candidate(entry, scatter, place.into(), tile));
        }
        if is_drawn_singly(scatter, level)
            && (is_in_tile(entry) || may_be_shared(scatter.reach(), level))
            && let Some(grid) = ProgressiveGrid::new(scatter.seed, density(scatter))
        {
            for column in grid.points(Rasterizer::area(tile).grown(scatter.reach())) {
                scattered.extend(Instance::candidate(entry, scatter, column, tile));
            }
        }
    }

    // All the ground is found first, since an object may fill a hole that another must not stand in.
    let grounds = surroundings.grounds(rasterizer, &placed);
    let grows = |instance: &Instance, vegetation: Vegetation| vegetation.suits_scatter(instance.entry);
    let rooted = surroundings.take_root(rasterizer, scattered, grows);
    let placed = placed.iter().map(|candidate| candidate.object).zip(grounds);
    for (instance, ground) in placed.chain(rooted.iter().map(|rooted| (rooted.object, rooted.ground))) {
        instance.draw(ground, surroundings, rasterizer);
    }

    for (entry, scatter) in scatters.iter().enumerate() {
        if is_in_tile(entry) && !is_drawn_singly(scatter, level) {
            raise_canopy(entry, scatter, surroundings, rasterizer);
        }
    }
}

#[inline(always)]
fn raise_canopy(entry: usize, scatter: &Scatter, surroundings: &Surroundings, rasterizer: &mut Rasterizer) {
    let cover = density(scatter) * scatter.mean(|model| model.top_view.columns as f64);
    let share = raised_share(cover, rasterizer.tile.key.level);
    if cover == 0.0 || share <= 0.0 {
        return;
    }
    rasterizer.raise_canopy(
        surroundings.placements,
        #[inline(always)]
        |column, place| {
            if !surroundings.biomes.vegetation(column).suits_scatter(entry) {
                return None;
            }
            let mut rng = CellRng::at(scatter.seed, place.into());
            let model = rng.chance(share).then(|| pick_model(scatter, &mut rng))?;
            let top = model.shape.top_view;
            Some(Canopy { height: top.height - scatter.sink_layers, block: model.blocks[usize::from(top.colour)] })
        },
    );
}
