//! Generates a tile, step by step: its shape, its fluids, its soil and its features.

use fearless_simd::{Level, dispatch};

use super::aquifers::Flooder;
use super::coords::TileKey;
use super::far_aquifers::FarFlooder;
use super::features::Decorator;
use super::mask::{Mask, Plane, bits_below};
use super::shaper::Shaper;
use super::surface::Growth;
use super::tile::Tile;
use super::veins::VeinLayer;
use super::world::World;
use super::{bands, exterior, surface};
use crate::density::Evaluator;
use crate::minecraft::aquifer::{Fluid, Status};
use crate::recipe::{BlockId, Recipe};

/// How far generation goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Stage {
    /// Bare rock, fluids and ore veins.
    Terrain,
    /// Rock, fluids and soil, with no features.
    #[value(skip)]
    Soil,
    /// Everything.
    #[default]
    Full,
    /// Everything that decides which blocks are solid, but no ores.
    #[value(skip)]
    Solids,
    /// The same solid blocks, of no particular material.
    #[value(skip)]
    Outline,
    /// What shows from outside: no ores, and no caves well below the open ground nearby.
    Exterior,
}

/// The buffers that one thread needs to generate tiles, of any world.
pub struct Generator {
    level: Level,
    shaper: Shaper,
    flooder: Flooder,
    far_flooder: FarFlooder,
    veins: VeinLayer,
    surface: Evaluator,
    growth: Box<Plane<Growth>>,
    decorator: Decorator,
    tile: Tile,
}

impl Default for Generator {
    fn default() -> Self {
        Self::with_simd(Level::new())
    }
}

impl Generator {
    pub(crate) fn with_simd(level: Level) -> Self {
        Self {
            level,
            shaper: Shaper::new(level),
            flooder: Flooder::new(level),
            far_flooder: FarFlooder::new(level),
            veins: VeinLayer::new(level),
            surface: Evaluator::new(level),
            growth: Box::new([Growth::default(); _]),
            decorator: Decorator::new(level),
            tile: Tile::empty(),
        }
    }

    /// The blocks of one tile. They last until the next call.
    ///
    /// # Panics
    ///
    /// If the key's level is above [`MAX_LEVEL`](super::MAX_LEVEL).
    pub fn generate(&mut self, world: &World, key: TileKey, stage: Stage) -> &Tile {
        let (recipe, plan, tile) = (world.recipe(), world.plan(key.level), &mut self.tile);
        tile.reset(key, recipe.min_y, recipe.height as usize);
        tile.world_kinds = recipe.palette.blocks().len();
        let corners = plan.aquifers.as_ref().map(|aquifers| self.flooder.start(aquifers, tile));
        self.shaper.shape(&plan.shape, tile, corners);
        let fills_caves = stage == Stage::Exterior && !world.is_roofed();
        dispatch!(self.level, _simd => {
            if let Some(ties) = &plan.ties {
                ties.settle(tile);
            }
            if fills_caves {
                exterior::fill_caves(tile);
            }
            flood(tile, plan.sea, recipe.rules.is_some() || plan.sea.fluid == Fluid::Lava, plan.aquifers.is_some());
        });
        if let Some(aquifers) = &plan.aquifers {
            self.flooder.flood(aquifers, plan.sea, tile);
        }
        if let Some(aquifers) = &plan.far_aquifers {
            self.far_flooder.flood(aquifers, plan.sea, world.is_roofed(), tile);
        }
        sort_fluids(tile, recipe);

        let features = world.features().filter(|_| !matches!(stage, Stage::Terrain | Stage::Soil));
        self.surface.load(&plan.surface);
        if stage == Stage::Outline && key.level == 0 {
            // Soil matters only where a tree may stand on it.
            tile.materials.stop_recording();
            let roots = features.map_or_else(Vec::new, |features| features.possible_roots(tile));
            surface::find_growth(self.level, recipe, &mut self.surface, tile, &roots, &mut self.growth);
        } else if features.is_some() || (stage != Stage::Terrain && !recipe.surface.is_empty()) {
            surface::cover(self.level, recipe, &mut self.surface, &self.shaper.lent, tile, &mut self.growth);
            bands::paint(self.level, &recipe.bands, bands::Over::Soil, tile);
        }
        if let Some(veins) = plan.veins.as_ref().filter(|_| matches!(stage, Stage::Terrain | Stage::Full)) {
            self.veins.lay(veins, tile);
        }
        if let Some(features) = features {
            self.decorator.decorate(world, features, stage, &self.growth, tile);
        }
        if !matches!(stage, Stage::Terrain | Stage::Outline) {
            bands::paint(self.level, &recipe.bands, bands::Over::Stone, tile);
        }
        tile
    }
}

/// Fills open space with the game's floor of lava, if it has one, and with the sea above that.
#[inline(always)]
fn flood(tile: &mut Tile, sea: Status, has_lava: bool, has_aquifers: bool) {
    let layer = |y: i32| y.saturating_sub(tile.min_y).clamp(0, tile.height as i32);
    let lava = if has_lava { layer(sea.lava_level()) } else { 0 };
    let water = if matches!(sea.fluid, Fluid::Water | Fluid::Other) { layer(sea.level) } else { 0 };
    for (mask, bottom, top) in [(&mut tile.lava, 0, lava), (&mut tile.water, lava, water)] {
        mask.clear(if has_aquifers { tile.height } else { top as usize });
        let planes = mask.planes_mut().iter_mut().zip(tile.solid.planes()).enumerate();
        for (index, (fluid, solid)) in planes.take((top as usize).div_ceil(32)) {
            let layers = bits_below(top, index) & !bits_below(bottom, index);
            fluid.iter_mut().zip(solid).for_each(|(fluid, solid)| *fluid = layers & !solid);
        }
    }
}

/// Until now `water` has held the sea, whatever it is made of. One that is not water counts as opaque.
fn sort_fluids(tile: &mut Tile, recipe: &Recipe) {
    tile.opaque_sea = (BlockId::LAVA, Mask::default());
    let Some(rules) = &recipe.rules else { return };
    if recipe.sea_fluid() == Fluid::Other {
        tile.lava.add(&tile.water);
        tile.opaque_sea = (rules.sea_block, std::mem::take(&mut tile.water));
    }
    tile.water.trim();
    tile.lava.trim();
}
