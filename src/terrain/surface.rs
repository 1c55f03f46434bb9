//! Covers the ground that is open to the sky with soil, by height, slope and any other field.

use fearless_simd::{Level, dispatch};

use super::coords::TILE_WIDTH;
use super::layout::sample_offset;
use super::mask::{Mask, Plane, bits_below, column_index};
use super::skyline::highest_in_row;
use super::tile::Tile;
use crate::density::{Evaluator, Interval};
use crate::lanes::{LANES, Lanes};
use crate::recipe::SurfaceRule;

/// Rows of the tile in one batch.
const ROWS: usize = LANES / TILE_WIDTH;

/// What each column of a batch is covered with.
#[derive(Default)]
struct Soil {
    top: Lanes<u32>,
    under: Lanes<u32>,
    depth: Lanes<i32>,
}

/// Sets the tile's materials. `limits` holds the program that gives the limits of each rule.
pub(super) fn cover(level: Level, rules: &[SurfaceRule], limits: &mut Evaluator, tile: &mut Tile) {
    let ids = rules.iter().fold(0, |bits, rule| bits | rule.top.0 | rule.under.0);
    tile.materials.resize_with((u8::BITS - ids.leading_zeros()) as usize, Mask::default);
    tile.materials.iter_mut().for_each(|mask| mask.clear(tile.height));
    if tile.materials.is_empty() {
        return;
    }
    let (origin, stride) = (tile.key.origin(), tile.key.stride());
    let position = |axis: usize, column: usize| (origin[axis] + sample_offset(column as isize, stride)) as f64;
    let z = Lanes::from_fn(|lane| position(1, lane % TILE_WIDTH));
    for first_row in (0..TILE_WIDTH).step_by(ROWS) {
        limits.set_columns(&Lanes::from_fn(|lane| position(0, first_row + lane / TILE_WIDTH)), &z);
        let _ = limits.bound(Interval::new(0.0, 0.0), &[]);
        limits.run(&[0.0], &[]);
        dispatch!(level, _simd => {
            let layers = top_layers(tile, first_row as isize);
            let soil = choose(rules, limits, tile, first_row as isize, &layers);
            paint(tile, first_row as isize, &layers, &soil);
        });
    }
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
#[inline(always)]
fn slopes(tile: &Tile, first_row: isize) -> Lanes<f32> {
    let (here, mut sum) = (gather(&tile.tops, first_row, 0), Lanes::splat(0.0));
    for (x, z) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
        let there = gather(&tile.tops, first_row + x, z);
        for lane in 0..LANES {
            sum[lane] += (there[lane] - here[lane]) * (there[lane] - here[lane]);
        }
    }
    let run = tile.key.stride() as f32;
    Lanes::from_fn(|lane| (sum[lane] * 0.5f32).sqrt() / run)
}

#[inline(always)]
fn choose(rules: &[SurfaceRule], limits: &Evaluator, tile: &Tile, first_row: isize, layers: &Lanes<i32>) -> Soil {
    let (slopes, stride) = (slopes(tile, first_row), tile.key.stride() as i32);
    let mut soil = Soil::default();
    // Backwards, so that the first rule that fits is written last.
    for (index, rule) in rules.iter().enumerate().rev() {
        let limit = |which: usize| limits.output(SurfaceRule::LIMITS * index + which, 0);
        let (above, below, steeper_than, flatter_than, when) = (limit(0), limit(1), limit(2), limit(3), limit(4));
        // Close up, a slope shows only its top blocks. The tall sides of wide columns must match that.
        let (under, depth) = if stride == 1 { (rule.under, rule.depth as i32) } else { (rule.top, 2 * stride) };
        for lane in 0..LANES {
            let (y, slope) = ((tile.min_y + layers[lane]) as f32, slopes[lane]);
            let fits = (above[lane] < y)
                & (y < below[lane])
                & (steeper_than[lane] < slope)
                & (slope < flatter_than[lane])
                & (when[lane] > 0.0);
            let so_far = (soil.top[lane], soil.under[lane], soil.depth[lane]);
            (soil.top[lane], soil.under[lane], soil.depth[lane]) =
                if fits { (rule.top.0.into(), under.0.into(), depth) } else { so_far };
        }
    }
    soil
}

#[inline(always)]
fn paint(tile: &mut Tile, first_row: isize, layers: &Lanes<i32>, soil: &Soil) {
    let (mut lowest, mut highest) = (i32::MAX, 0);
    for lane in 0..LANES {
        (lowest, highest) = (lowest.min(layers[lane] - soil.depth[lane]), highest.max(layers[lane]));
    }
    for plane in lowest.max(0) as usize / 32..=highest as usize / 32 {
        let (mut top, mut under) = (Lanes::splat(0), Lanes::splat(0));
        for lane in 0..LANES {
            let beneath = bits_below(layers[lane], plane);
            top[lane] = bits_below(layers[lane] + 1, plane) & !beneath;
            under[lane] = beneath & !bits_below(layers[lane] - soil.depth[lane], plane);
        }
        for (bit, mask) in tile.materials.iter_mut().enumerate() {
            let if_set = |id: u32, bits: u32| (id >> bit & 1).wrapping_neg() & bits;
            let words =
                Lanes::from_fn(|lane| if_set(soil.top[lane], top[lane]) | if_set(soil.under[lane], under[lane]));
            for (row, words) in words.chunks_exact(TILE_WIDTH).enumerate() {
                mask.planes_mut()[plane][column_index(first_row + row as isize, 0)..][..TILE_WIDTH]
                    .copy_from_slice(words);
            }
        }
    }
}
