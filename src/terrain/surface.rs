//! Covers the ground that is open to the sky with soil, by height, slope and any other field.

use fearless_simd::{Level, dispatch};

use super::coords::TILE_WIDTH;
use super::layout::sample_offset;
use super::mask::{Plane, bits_below, column_index};
use super::skyline::{highest_in_row, highest_layers};
use super::tile::Tile;
use crate::density::Evaluator;
use crate::lanes::{LANES, Lanes};
use crate::recipe::{BlockId, MAX_HEIGHT, Recipe, SurfaceRule};

/// Rows of the tile in one batch.
const ROWS: usize = LANES / TILE_WIDTH;

/// What grows in a column.
#[derive(Clone, Copy, Default)]
pub(super) struct Growth {
    pub biome: u8,
    /// From 0 where no tree can stand to 1 in full forest.
    pub forest: f32,
}

/// What each column of a batch is covered with.
pub(super) struct Soil {
    /// The number of the rule that fits, counted from 1, or 0 for bare rock; and the bit [`FERTILE`].
    packed: Lanes<u32>,
    biomes: Lanes<u8>,
    forest: Lanes<f32>,
}

const FERTILE: u32 = 1 << 16;

impl Soil {
    #[inline(always)]
    pub fn top(&self, recipe: &Recipe, lane: usize) -> BlockId {
        self.rule(recipe, lane).map_or(BlockId::STONE, |rule| rule.top)
    }

    #[inline(always)]
    fn rule<'a>(&self, recipe: &'a Recipe, lane: usize) -> Option<&'a SurfaceRule> {
        recipe.surface.get(((self.packed[lane] & !FERTILE) as usize).wrapping_sub(1))
    }

    #[inline(always)]
    pub fn growth(&self, lane: usize) -> Growth {
        Growth { biome: self.biomes[lane], forest: self.forest[lane] }
    }
}

/// Sets the materials of a bare tile, and finds what grows on it. `fields` holds the plan's surface program,
/// and `lent` the noises that it borrows.
pub(super) fn cover(
    level: Level,
    recipe: &Recipe,
    fields: &mut Evaluator,
    lent: &[Plane<f32>],
    tile: &mut Tile,
    growth: &mut Plane<Growth>,
) {
    let (origin, stride) = (tile.key.origin(), tile.key.stride());
    let position = |axis: usize, column: usize| (origin[axis] + sample_offset(column as isize, stride)) as f64;
    let z = Lanes::from_fn(|lane| position(1, lane % TILE_WIDTH));
    for first_row in (0..TILE_WIDTH).step_by(ROWS) {
        fields.loans.iter_mut().zip(lent).for_each(|(loan, plane)| *loan = gather(plane, first_row as isize, 0));
        fields.run_flat(&Lanes::from_fn(|lane| position(0, first_row + lane / TILE_WIDTH)), &z);
        dispatch!(level, _simd => {
            let layers = top_layers(tile, first_row as isize);
            let heights = Lanes::from_fn(|lane| (tile.min_y + layers[lane]) as f32);
            let slopes = slopes(stride, #[inline(always)] |x, z| gather(&tile.tops, first_row as isize + x, z));
            let soil = choose(recipe, fields, &heights, &slopes);
            paint(recipe, tile, first_row as isize, &layers, &soil);
            for row in (0..ROWS).filter(|_| !recipe.features.groves.is_empty()) {
                let columns = &mut growth[column_index((first_row + row) as isize, 0)..][..TILE_WIDTH];
                columns.iter_mut().zip(row * TILE_WIDTH..).for_each(|(growth, lane)| *growth = soil.growth(lane));
            }
        });
    }
}

/// Finds what [`cover`] would for just some `columns` of a tile at full detail, and paints nothing.
pub(super) fn find_growth(
    level: Level,
    recipe: &Recipe,
    fields: &mut Evaluator,
    tile: &Tile,
    columns: &[[isize; 2]],
    growth: &mut Plane<Growth>,
) {
    if columns.is_empty() {
        return;
    }
    let (origin, layers) = (tile.key.origin(), highest_layers(&tile.solid));
    for batch in columns.chunks(LANES) {
        let [x, z] = [0, 1].map(|axis| Lanes::from_fn(|lane| batch[lane.min(batch.len() - 1)][axis]));
        let position = |axis: usize, at: &Lanes<isize>| Lanes::from_fn(|lane| (origin[axis] + at[lane] as i64) as f64);
        fields.run_flat(&position(0, &x), &position(1, &z));
        let heights =
            Lanes::from_fn(|lane| (tile.min_y + i32::from(layers[x[lane] as usize][z[lane] as usize])) as f32);
        let slopes =
            slopes(1, |east, south| Lanes::from_fn(|lane| tile.tops[column_index(x[lane] + east, z[lane] + south)]));
        let soil = dispatch!(level, _simd => choose(recipe, fields, &heights, &slopes));
        batch.iter().enumerate().for_each(|(lane, &[x, z])| growth[column_index(x, z)] = soil.growth(lane));
    }
}

/// The biome of each column that was evaluated, and how much of a forest it is in.
#[inline(always)]
pub(super) fn climate(recipe: &Recipe, fields: &Evaluator) -> (Lanes<u8>, Lanes<f32>) {
    let first = SurfaceRule::LIMITS * recipe.surface.len();
    let (biomes, forest) = (fields.output(first, 0), fields.output(first + 1, 0));
    (Lanes::from_fn(|lane| recipe.biome_index(biomes[lane])), Lanes::from_fn(|lane| forest[lane].clamp(0.0, 1.0)))
}

/// The batch's entries of a plane, moved by `z` columns.
#[inline(always)]
fn gather<T: Copy + Default>(plane: &Plane<T>, first_row: isize, z: isize) -> Lanes<T> {
    let mut lanes = Lanes::default();
    for (row, lanes) in lanes.chunks_exact_mut(TILE_WIDTH).enumerate() {
        lanes.copy_from_slice(&plane[column_index(first_row + row as isize, z)..][..TILE_WIDTH]);
    }
    lanes
}

/// The highest solid layer of each column, or −1.
#[inline(always)]
fn top_layers(tile: &Tile, first_row: isize) -> Lanes<i32> {
    let mut layers = [[0; TILE_WIDTH]; ROWS];
    for (x, layers) in (first_row..).zip(&mut layers) {
        highest_in_row(&tile.solid, x, layers);
    }
    Lanes::from_fn(|lane| layers.as_flattened()[lane].into())
}

/// Rise over run. Differences to each side, not across, keep a crest steep at a wide stride.
/// `tops` gives those of the columns that are some steps along x and z from the batch's.
#[inline(always)]
fn slopes(stride: u32, tops: impl Fn(isize, isize) -> Lanes<f32>) -> Lanes<f32> {
    let (here, mut sum) = (tops(0, 0), Lanes::splat(0.0));
    for (x, z) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
        let there = tops(x, z);
        for lane in 0..LANES {
            sum[lane] += (there[lane] - here[lane]) * (there[lane] - here[lane]);
        }
    }
    let run = stride as f32;
    Lanes::from_fn(|lane| (sum[lane] * 0.5f32).sqrt() / run)
}

/// The soil of the columns that were evaluated, given the y of their top blocks.
#[inline(always)]
pub(super) fn choose(recipe: &Recipe, fields: &Evaluator, heights: &Lanes<f32>, slopes: &Lanes<f32>) -> Soil {
    let (biomes, mut forest) = climate(recipe, fields);
    let members = Lanes::from_fn(|lane| 1u64.wrapping_shl(biomes[lane].into()));
    let present = members.iter().fold(0, |all, member| all | member);
    // A world with no soil at all has its trees on the stone.
    let mut packed = Lanes::splat(if recipe.surface.is_empty() { FERTILE } else { 0 });
    // Backwards, so that the first rule that fits is written last.
    for (index, rule) in recipe.surface.iter().enumerate().rev() {
        if rule.biomes.0 & present == 0 {
            continue;
        }
        let limit = |which: usize| fields.output(SurfaceRule::LIMITS * index + which, 0);
        let (above, below, steeper_than, flatter_than, when) = (limit(0), limit(1), limit(2), limit(3), limit(4));
        let soil = (index as u32 + 1) | (u32::from(rule.is_fertile) * FERTILE);
        for lane in 0..LANES {
            let (y, slope, so_far) = (heights[lane], slopes[lane], packed[lane]);
            let fits = (above[lane] < y)
                & (y < below[lane])
                & (steeper_than[lane] < slope)
                & (slope < flatter_than[lane])
                & (when[lane] > 0.0)
                & (members[lane] & rule.biomes.0 != 0);
            packed[lane] = if fits { soil } else { so_far };
        }
    }
    let lowest_dry = recipe.sea_level.max(recipe.min_y) as f32;
    for lane in 0..LANES {
        forest[lane] = if (packed[lane] & FERTILE != 0) & (heights[lane] >= lowest_dry) { forest[lane] } else { 0.0 };
    }
    Soil { packed, biomes, forest }
}

#[inline(always)]
fn paint(recipe: &Recipe, tile: &mut Tile, first_row: isize, layers: &Lanes<i32>, soil: &Soil) {
    let stride = tile.key.stride();
    let (mut top_slots, mut under_slots, mut depths) = (Lanes::splat(0), Lanes::splat(0), Lanes::splat(0));
    for lane in 0..LANES {
        let Some(rule) = soil.rule(recipe, lane) else { continue };
        // Close up, a slope shows only its top blocks. The tall sides of wide columns must match that.
        let (under, depth) =
            if stride == 1 { (rule.under, rule.depth) } else { (rule.top, (2 * stride).min(MAX_HEIGHT)) };
        top_slots[lane] = u32::from(tile.materials.intern(rule.top));
        under_slots[lane] = u32::from(tile.materials.intern(under));
        depths[lane] = depth as i32;
    }
    let (mut lowest, mut highest) = (i32::MAX, 0);
    for lane in 0..LANES {
        (lowest, highest) = (lowest.min(layers[lane] - depths[lane]), highest.max(layers[lane]));
    }
    for plane in lowest.max(0) as usize / 32..=highest as usize / 32 {
        let (mut top, mut under) = (Lanes::splat(0), Lanes::splat(0));
        for lane in 0..LANES {
            let beneath = bits_below(layers[lane], plane);
            top[lane] = bits_below(layers[lane] + 1, plane) & !beneath;
            under[lane] = beneath & !bits_below(layers[lane] - depths[lane], plane);
        }
        for (bit, mask) in tile.materials.masks_mut().iter_mut().enumerate() {
            let if_set = |id: u32, bits: u32| (id >> bit & 1).wrapping_neg() & bits;
            let words =
                Lanes::from_fn(|lane| if_set(top_slots[lane], top[lane]) | if_set(under_slots[lane], under[lane]));
            for (row, words) in words.chunks_exact(TILE_WIDTH).enumerate() {
                mask.planes_mut()[plane][column_index(first_row + row as isize, 0)..][..TILE_WIDTH]
                    .copy_from_slice(words);
            }
        }
    }
}
