//! Trees, caves, lakes, ores and buildings.
//!
//! The [`Planner`] sketches the features that touch a tile, and a [`Canvas`] paints them into it.

mod canvas;
mod crowns;
mod lakes;
mod landmarks;
mod mines;
mod nearest;
mod ores;
mod planner;
mod sketch;
mod survey;
#[cfg(test)]
mod tests;
mod trees;
mod tunnels;
mod villages;

use fearless_simd::{Level, dispatch};
pub use planner::Visit;

use self::canvas::{Canvas, Masks};
use self::planner::{Planner, SCATTERS};
use self::sketch::{Paint, Sketch};
use self::survey::Surveyor;
use self::trees::Woods;
use self::tunnels::Walks;
use super::mask::Plane;
use super::surface::Growth;
use super::{Stage, Tile, World};
use crate::noise::{Noise, NoiseKind, NoiseSettings, Seed};
use crate::recipe::{Feature, FeatureKind, Recipe};

/// What the features of one world share.
pub(super) struct FeaturePlan {
    /// For each kind.
    seeds: [Seed; FeatureKind::ALL.len()],
    /// For each ore.
    ore_seeds: Vec<Seed>,
    /// Buildings stand near its peaks. It is sampled in cells of their grid.
    gathering: Noise,
    woods: Option<Woods>,
}

impl FeaturePlan {
    /// `None` if the world has no features.
    pub fn new(recipe: &Recipe) -> Option<Self> {
        recipe.features.all.iter().any(Feature::is_on).then_some(())?;
        let seeds = FeatureKind::ALL.map(|kind| recipe.seed.derive(kind.about().name));
        let (seed, trees) = (recipe.seed.derive("gathering"), recipe.features.on(FeatureKind::Trees));
        let gathering = NoiseSettings {
            kind: NoiseKind::Gradient,
            seed,
            wavelength: 0.61,
            octaves: 1,
            persistence: 0.5,
            lacunarity: 2.0,
        };
        Some(Self {
            seeds,
            ore_seeds: recipe
                .features
                .ores
                .iter()
                .map(|ore| seeds[FeatureKind::Ores as usize].derive(&ore.name))
                .collect(),
            gathering: Noise::new(&gathering),
            woods: trees.map(|trees| Woods::new(recipe, trees, seeds[FeatureKind::Trees as usize])),
        })
    }

    /// The only columns of a tile at full detail whose growth a [`Decorator`] reads.
    pub fn possible_roots(&self, tile: &Tile) -> Vec<[isize; 2]> {
        self.woods.as_ref().map_or_else(Vec::new, |woods| woods.possible_roots(tile))
    }
}

/// The buffers that one thread needs to add features to tiles.
pub(super) struct Decorator {
    level: Level,
    surveyor: Surveyor,
    walks: Walks,
    masks: Masks,
}

impl Decorator {
    pub fn new(level: Level) -> Self {
        Self { level, surveyor: Surveyor::new(level), walks: Walks::default(), masks: Masks::default() }
    }

    /// The tile must have its soil, unless only its outline is wanted.
    pub fn decorate(
        &mut self,
        world: &World,
        plan: &FeaturePlan,
        stage: Stage,
        growth: &Plane<Growth>,
        tile: &mut Tile,
    ) {
        let (recipe, is_exterior) = (world.recipe(), stage == Stage::Exterior || tile.key.level > 0);
        // Trees that lean in from outside must know what is at their roots.
        let sketch = Sketch::new(Canvas::area(tile).grown(2 * crowns::REACH));
        let mut planner = Planner {
            world,
            plan,
            surveyor: &mut self.surveyor,
            walks: &mut self.walks,
            sketch,
            is_exterior,
            visits: Vec::new(),
        };
        for scatter in SCATTERS.iter().filter(|scatter| !is_exterior || Some(tile.key.level) <= scatter.seen_to_level) {
            recipe.features.on(scatter.kind).inspect(|feature| planner.sketch_all(scatter, feature));
        }
        let lava_layer = (planner.lava_level() + 1 - i64::from(recipe.min_y)) as i32;
        let mut canvas = Canvas { tile, masks: &mut self.masks, lava_layer, is_exterior };
        dispatch!(self.level, _simd => {
            if planner.sketch.strokes.iter().any(|stroke| matches!(stroke.paint, Paint::Dig | Paint::Tunnel)) {
                canvas.find_banks();
            }
            for stroke in &planner.sketch.strokes {
                canvas.paint(stroke);
            }
            if stage == Stage::Full && !is_exterior && !recipe.features.ores.is_empty() {
                canvas.find_stone();
                for (ore, &seed) in recipe.features.ores.iter().zip(&plan.ore_seeds) {
                    ores::lay(ore, seed, &mut canvas);
                }
            }
            if let Some(woods) = &plan.woods {
                woods.plant(&mut planner, growth, &mut canvas);
            }
        });
    }
}
