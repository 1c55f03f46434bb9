//! How much of an area each biome takes, and how that differs between two worlds.

use super::slice::Slice;
use crate::export::map::{Biomes, Layer, Rgb, View};
use crate::export::{Area, ExportError, Job};
use crate::terrain::{WORLD_RADIUS, World};

/// A square area gets at least this many samples along a side, and fewer than twice as many.
const SAMPLES: f64 = 256.0;
/// The most samples along the side of a long, thin area.
const MAX_SAMPLES: f64 = 4096.0;

/// One biome's part of an area.
#[derive(Clone, Debug, PartialEq)]
pub struct BiomeShare {
    /// Its name in the recipe, or its id.
    pub name: String,
    /// Its colour on maps.
    pub colour: Rgb,
    /// From 0 to 1.
    pub share: f64,
}

/// One biome's part of the same area in two worlds.
#[derive(Clone, Debug, PartialEq)]
pub struct ShareChange {
    /// The biome, with its share in B. That is 0 if B lacks it.
    pub biome: BiomeShare,
    /// Its share in A.
    pub share_in_a: f64,
}

impl BiomeShare {
    /// The side of the square in which two worlds are compared, in blocks.
    pub const USUAL_SIDE: u32 = 8192;

    /// A square within the world that is about centred on this x and z. It moves in steps of an eighth of its side.
    pub fn area_around(place: [f64; 2], side: u32) -> Area {
        let side = i64::from(side).clamp(1, WORLD_RADIUS);
        let step = side as f64 / 8.0;
        Area::spanning(place.map(|blocks| {
            let centre = ((blocks / step).round() * step) as i64;
            let start = centre.saturating_sub(side / 2).clamp(-WORLD_RADIUS, WORLD_RADIUS - side);
            start..start + side
        }))
    }

    /// Every biome of `world`, the commonest first. They are sampled on a grid, at the surface or at `y`.
    pub fn measure(world: &World, area: Area, y: Option<i32>, job: Job) -> Result<Vec<Self>, ExportError> {
        let recipe = world.recipe();
        let layer = Layer::Biome(Biomes::at(recipe, y).map_err(ExportError::MissingLayer)?);
        let [width, depth] = area.size().map(f64::from);
        let spacing =
            ((width * depth).sqrt() / SAMPLES).min(width.min(depth)).max(2.0 * width.max(depth) / MAX_SAMPLES);
        let view = View::of(area, spacing.max(1.0).log2().floor().exp2())?;
        let seen = Slice::draw(world, &layer, view, job)?.statistics.kinds(recipe);
        let share = |name: &str| seen.iter().find(|kind| kind.name == name).map_or(0.0, |kind| kind.share);
        let biomes = recipe.all_biomes().iter();
        let mut shares: Vec<_> = biomes
            .map(|biome| Self { name: biome.name.clone(), colour: biome.colour, share: share(&biome.name) })
            .collect();
        shares.sort_by(|a, b| b.share.total_cmp(&a.share).then_with(|| a.name.cmp(&b.name)));
        Ok(shares)
    }
}

impl ShareChange {
    /// The biomes of either world, matched by name, the greatest change first.
    pub fn between(a: &[BiomeShare], b: &[BiomeShare]) -> Vec<Self> {
        let share_in = |shares: &[BiomeShare], name: &str| Some(shares.iter().find(|other| other.name == name)?.share);
        let only_in_a = a.iter().filter(|biome| share_in(b, &biome.name).is_none());
        let biomes = b.iter().cloned().chain(only_in_a.map(|biome| BiomeShare { share: 0.0, ..biome.clone() }));
        let mut changes: Vec<_> =
            biomes.map(|biome| Self { share_in_a: share_in(a, &biome.name).unwrap_or(0.0), biome }).collect();
        changes.sort_by(|a, b| b.gain().abs().total_cmp(&a.gain().abs()));
        changes
    }

    /// B's share less A's.
    pub fn gain(&self) -> f64 {
        self.biome.share - self.share_in_a
    }
}
