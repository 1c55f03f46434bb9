//! `[[surface]]`: the soil of the ground that is open to the sky.

use super::biomes::BiomeSet;
use super::fields::Field;
use super::functions::Functions;
use super::{Biome, BlockId, Palette};
use crate::density::NodeId;

/// The keys that a biome shares with a rule.
pub(super) const SOIL_KEYS: [&str; 7] = ["top", "under", "depth", "above", "below", "steeper_than", "flatter_than"];

/// Soil for the ground that is open to the sky.
#[derive(Clone, Debug)]
pub struct SurfaceRule {
    /// The topmost block.
    pub top: BlockId,
    /// The blocks beneath it.
    pub under: BlockId,
    /// How many blocks of `under` there are.
    pub depth: u32,
    /// The rule fits where the top block's y lies strictly between these two fields.
    pub heights: [NodeId; 2],
    /// The rule fits where the slope, as rise over run, lies strictly between these two fields.
    pub slopes: [NodeId; 2],
    /// The rule fits where this field is above 0.
    pub when: NodeId,
    /// The rule fits only in these.
    pub biomes: BiomeSet,
    /// Whether trees grow on it.
    pub is_fertile: bool,
}

impl SurfaceRule {
    /// How many fields a rule has.
    pub(crate) const LIMITS: usize = 5;

    pub(crate) fn limits(&self) -> [NodeId; Self::LIMITS] {
        [self.heights[0], self.heights[1], self.slopes[0], self.slopes[1], self.when]
    }
}

pub(super) fn read_surface(
    root: &Field,
    biomes: &[Biome],
    palette: &mut Palette,
    functions: &mut Functions,
) -> Vec<SurfaceRule> {
    let rule = |field: &Field| {
        field.allow_only(&[&SOIL_KEYS[..], &["when", "biomes", "trees"]].concat()).then_some(())?;
        let when = field.get("when").and_then(|field| functions.lower(&field));
        let trees = field.get("trees").and_then(|field| field.boolean());
        let soil = read_soil(field, palette, functions)?;
        Some(SurfaceRule {
            when: when.unwrap_or(soil.when),
            biomes: BiomeSet::read(field, biomes),
            is_fertile: trees.unwrap_or(soil.is_fertile),
            ..soil
        })
    };
    root.get("surface").and_then(|field| field.items()).unwrap_or_default().iter().filter_map(rule).collect()
}

/// A rule from the [`SOIL_KEYS`] of a table.
pub(super) fn read_soil(field: &Field, palette: &mut Palette, functions: &mut Functions) -> Option<SurfaceRule> {
    let [top, under] = [field.require("top"), field.get("under")].map(|field| solid_block(&field?, palette));
    let depth = field.get("depth").and_then(|field| field.integer(0..=super::MAX_HEIGHT.into())).unwrap_or(3) as u32;
    let mut limits = |lower, upper| {
        [(lower, f64::MIN), (upper, f64::MAX)].map(|(name, open)| {
            field.get(name).and_then(|field| functions.lower(&field)).unwrap_or_else(|| functions.graph.constant(open))
        })
    };
    let (heights, slopes) = (limits("above", "below"), limits("steeper_than", "flatter_than"));
    let (top, under) = (top?, under.or(top)?);
    let (when, is_fertile) = (functions.graph.constant(1.0), top == BlockId::GRASS || under == BlockId::DIRT);
    Some(SurfaceRule { top, under, depth, heights, slopes, when, biomes: BiomeSet::ALL, is_fertile })
}

pub(super) fn solid_block(field: &Field, palette: &mut Palette) -> Option<BlockId> {
    match palette.named(field.text()?) {
        Ok(BlockId::AIR | BlockId::WATER | BlockId::LAVA) => field.fail("this must be a solid block"),
        Ok(id) => Some(id),
        Err(message) => field.fail(message),
    }
}
