//! Surface rules: which biome a column is in and which soil covers it, by its height, its slope and any other field.

use super::fields::FieldEvaluator;
use super::voxel::Plane;
use crate::lanes::{LANES, Lanes};
use crate::recipe::{Recipe, SurfaceRule};

/// The neighbours from which a tile takes a column's slope.
pub(crate) const TILE_STENCIL: &[[isize; 2]] = &[[-1, 0], [1, 0], [0, -1], [0, 1]];

/// The neighbours from which a site is given its slope when there is no tile: half as many columns to search.
///
/// The two stencils agree on a plane, but not on a crest or a step. Using [`TILE_STENCIL`] for sites too would move
/// trees and buildings in stored worlds, so both stay.
pub(crate) const SITE_STENCIL: &[[isize; 2]] = &[[1, 0], [0, 1]];

/// What grows in a column.
#[derive(Clone, Copy, Default)]
pub(crate) struct Vegetation {
    pub biome: u8,
    /// From 0 where no tree can stand to 1 in full forest.
    pub forest: f32,
    /// A bit for each entry of `[scatter]` whose objects may stand here.
    scatters: u64,
}

impl Vegetation {
    /// Whether the objects of the entry of `[scatter]` with this index may stand here.
    #[inline(always)]
    pub fn suits_scatter(self, entry: usize) -> bool {
        self.scatters >> entry & 1 == 1
    }
}

/// A surface rule's position in its recipe, counted from 1. The default, 0, is bare rock.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct RuleNumber(u16);

impl RuleNumber {
    #[inline(always)]
    pub fn rule(self, recipe: &Recipe) -> Option<&SurfaceRule> {
        recipe.surface.get(usize::from(self.0).checked_sub(1)?)
    }
}

/// What has been chosen for the columns of a tile. The apron is not set.
pub(crate) struct BiomeMap {
    /// The highest solid layer, or −1.
    pub top_layers: Plane<i32>,
    pub rules: Plane<RuleNumber>,
    /// These three are the fields of [`Vegetation`]. They are set only if the world has trees or scattered models.
    pub biomes: Plane<u8>,
    pub forest: Plane<f32>,
    pub scatters: Plane<u64>,
}

impl Default for BiomeMap {
    fn default() -> Self {
        Self { top_layers: [0; _], rules: [RuleNumber(0); _], biomes: [0; _], forest: [0.0; _], scatters: [0; _] }
    }
}

impl BiomeMap {
    #[inline(always)]
    pub fn vegetation(&self, column: usize) -> Vegetation {
        Vegetation { biome: self.biomes[column], forest: self.forest[column], scatters: self.scatters[column] }
    }
}

/// The [`Vegetation`] of a batch of columns.
pub(crate) struct Climate {
    pub biomes: Lanes<u8>,
    pub forest: Lanes<f32>,
    pub scatters: Lanes<u64>,
}

impl Climate {
    /// `fields` has just been run on the columns. Nothing depends on the soil or on the ground yet.
    #[inline(always)]
    pub fn read(recipe: &Recipe, fields: &FieldEvaluator) -> Self {
        let values = fields.biome();
        let biomes = Lanes::from_fn(|lane| recipe.biome_index(values[lane]));
        let mut scatters = Lanes::splat(0);
        for (entry, scatter) in recipe.scatters.iter().enumerate() {
            let always = Lanes::splat(1.0);
            let when = fields.flat_when(recipe.surface.len() + entry).unwrap_or(&always);
            for lane in 0..LANES {
                let is_in_biome = scatter.biomes.0.wrapping_shr(biomes[lane].into()) & 1;
                scatters[lane] |= (is_in_biome & u64::from(when[lane] > 0.0)) << entry;
            }
        }
        let forest = fields.forest();
        Self { biomes, forest: Lanes::from_fn(|lane| forest[lane].clamp(0.0, 1.0)), scatters }
    }

    #[inline(always)]
    pub fn vegetation(&self, lane: usize) -> Vegetation {
        Vegetation { biome: self.biomes[lane], forest: self.forest[lane], scatters: self.scatters[lane] }
    }
}

/// The soil of a batch of columns.
pub(crate) struct Soil {
    pub rules: Lanes<RuleNumber>,
    /// It has no forest where the soil is barren or under water or lava.
    pub climate: Climate,
}

/// Rise over run, from the root mean square of the rises to the `neighbours` of a stencil. One-sided differences keep a
/// crest steep where a central difference would call it flat. `rises` gives them for one neighbour.
#[inline(always)]
pub(crate) fn slopes(neighbours: usize, stride: u32, rises: impl Fn(usize) -> Lanes<f32>) -> Lanes<f32> {
    let mut squares = Lanes::splat(0.0f32);
    for neighbour in 0..neighbours {
        let rises = rises(neighbour);
        for lane in 0..LANES {
            squares[lane] += rises[lane] * rises[lane];
        }
    }
    // The mean along x plus the mean along z.
    let weight = 2.0 / neighbours as f32;
    let run = stride as f32;
    Lanes::from_fn(|lane| (squares[lane] * weight).sqrt() / run)
}

/// Whether one column of a batch is within the limits of a surface rule or of an entry of `[scatter]`.
#[inline(always)]
fn is_within(
    limits: [&Lanes<f32>; SurfaceRule::LIMITS],
    lane: usize,
    heights: &Lanes<f32>,
    slopes: &Lanes<f32>,
) -> bool {
    let [above, below, steeper_than, flatter_than, when] = limits;
    let y = heights[lane];
    let slope = slopes[lane];
    // `&` rather than `&&`, so that the caller's loop has no branches and vectorises.
    (above[lane] < y)
        & (y < below[lane])
        & (steeper_than[lane] < slope)
        & (slope < flatter_than[lane])
        & (when[lane] > 0.0)
}

/// Finds the first rule that fits each column, given the y of its top block and its slope. `fields` has just been run on
/// the columns, at their tops too.
#[inline(always)]
pub(crate) fn choose(recipe: &Recipe, fields: &FieldEvaluator, heights: &Lanes<f32>, slopes: &Lanes<f32>) -> Soil {
    /// Is set in a rule's number if trees grow on it, so that one select writes both.
    const FERTILE: u32 = 1 << u16::BITS;

    let mut climate = Climate::read(recipe, fields);
    let biome_bits = Lanes::from_fn(|lane| 1u64.wrapping_shl(climate.biomes[lane].into()));
    let present_biomes = biome_bits.iter().fold(0, |all, bit| all | bit);
    // A world with no soil at all has its trees on the stone.
    let mut chosen = Lanes::splat(if recipe.surface.is_empty() { FERTILE } else { 0 });
    // Backwards, so that the first rule that fits is written last.
    for (index, rule) in recipe.surface.iter().enumerate().rev() {
        if rule.biomes.0 & present_biomes == 0 {
            continue;
        }
        let limits = fields.limits(index);
        let number = (index as u32 + 1) | if rule.is_fertile { FERTILE } else { 0 };
        for lane in 0..LANES {
            let so_far = chosen[lane];
            let fits = is_within(limits, lane, heights, slopes) & (biome_bits[lane] & rule.biomes.0 != 0);
            chosen[lane] = if fits { number } else { so_far };
        }
    }
    let waterline = fields.waterline();
    for lane in 0..LANES {
        let trees_grow = (chosen[lane] & FERTILE != 0) & (heights[lane] >= waterline[lane]);
        climate.forest[lane] = if trees_grow { climate.forest[lane] } else { 0.0 };
    }
    for (entry, scatter) in recipe.scatters.iter().enumerate() {
        let limits = fields.limits(recipe.surface.len() + entry);
        for lane in 0..LANES {
            let has_ground = heights[lane] >= recipe.min_y as f32;
            let can_stand = (heights[lane] >= waterline[lane]) | (scatter.is_underwater_allowed & has_ground);
            climate.scatters[lane] &= !(u64::from(!(can_stand & is_within(limits, lane, heights, slopes))) << entry);
        }
    }
    // The cast drops `FERTILE`. A recipe has at most 1,024 rules, and one more for each biome.
    Soil { rules: Lanes::from_fn(|lane| RuleNumber(chosen[lane] as u16)), climate }
}
