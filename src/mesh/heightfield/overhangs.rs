//! Splits a far tile into the ground that a height field can show, and the blocks that hang or float above it.

use crate::lanes::whole;
use crate::terrain::{Mask, Plane, SPAN, TILE_WIDTH, Tile, bits_below, column_index};

/// Open space counts as an overhang if it is within this many blocks of the open sky, or [`REACH_COLUMNS`] if that is
/// farther. The rest is caves.
const REACH_BLOCKS: usize = 32;
const REACH_COLUMNS: usize = 4;
/// What stands no higher than this on the bare ground is a tree or a building, and the space beneath it does not count.
const TALLEST_FEATURE_LAYERS: i32 = 24;
/// Columns that rise higher than that are towers, which keep their walls and colours as blocks. More of them than this
/// are a forest of tall models.
const MOST_TOWER_COLUMNS: usize = 512;
/// The least open space that shows, in layers. It is also at least as high as a column is wide.
const LEAST_GAP_LAYERS: u32 = 4;
/// Open space that is this high is kept at every level.
const MOST_GAP_LAYERS: u32 = 32;

/// Lowers `heights`, which are those of the tile's solid blocks, to the ground beneath each overhang, floating island
/// and tower. Returns the blocks that are left above that, if there are any.
#[inline(always)]
pub(super) fn separate(tile: &Tile, heights: &mut Plane<i32>) -> Option<Mask> {
    let least_gap = LEAST_GAP_LAYERS.max(tile.key.stride().min(MOST_GAP_LAYERS));
    let mut ceilings: Plane<i32> = [0; _];
    for ((ceiling, &height), &top) in ceilings.iter_mut().zip(heights.iter()).zip(tile.tops.iter()) {
        let bare = whole(top.ceil());
        *ceiling = if height > bare + TALLEST_FEATURE_LAYERS { height } else { height.min(bare) };
    }
    let mut gaps = tile.solid.clone();
    for (index, plane) in gaps.planes_mut().iter_mut().enumerate() {
        for (word, &ceiling) in plane.iter_mut().zip(&ceilings) {
            *word = !*word & bits_below(ceiling, index);
        }
    }
    let towers = towers(tile, heights);
    if towers.is_empty() && gaps.counts().iter().all(|&count| count < least_gap) {
        return None;
    }
    remove_caves(&mut gaps, tile, heights);

    let counts = gaps.counts();
    let mut overhangs = Mask::default();
    let mut lowered = Vec::new();
    for column in interior().filter(|&column| counts[column] >= least_gap) {
        let mut layer = gaps.lowest(column).unwrap_or(0);
        while layer > 0 && !tile.solid.contains(column, layer - 1) {
            layer -= 1;
        }
        heights[column] = layer as i32;
        lowered.push(column);
    }
    for column in towers.into_iter().filter(|&column| counts[column] < least_gap) {
        heights[column] = whole(tile.tops[column].ceil());
        lowered.push(column);
    }
    overhangs.clear(tile.height);
    for (index, (plane, solid)) in overhangs.planes_mut().iter_mut().zip(tile.solid.planes()).enumerate() {
        for &column in &lowered {
            let above = solid[column] & !bits_below(heights[column], index);
            // The height field slopes away from a cliff, so an overhang takes the rock that it hangs from with it.
            for beside in [column - SPAN, column - 1, column, column + 1, column + SPAN] {
                plane[beside] |= above & solid[beside];
            }
        }
        // With an empty apron the blocks are closed on every side, whatever the next tile makes of its own.
        clear_apron(plane);
    }
    (!lowered.is_empty()).then_some(overhangs)
}

/// The columns that rise far above the bare ground, unless there are many.
#[inline(always)]
fn towers(tile: &Tile, heights: &Plane<i32>) -> Vec<usize> {
    let is_tower = |column: usize| heights[column] > whole(tile.tops[column].ceil()) + TALLEST_FEATURE_LAYERS;
    // Counting is vectorised, and most tiles have none.
    match (0..SPAN * SPAN).map(|column| usize::from(is_tower(column))).sum() {
        1..=MOST_TOWER_COLUMNS => interior().filter(|&column| is_tower(column)).collect(),
        _ => Vec::new(),
    }
}

/// A flood fill: keeps the gaps that the open air reaches sideways, and those beneath floating land.
#[inline(always)]
fn remove_caves(gaps: &mut Mask, tile: &Tile, heights: &Plane<i32>) {
    let open_layer = tile.first_open_layer();
    let rows = column_index(0, -1)..column_index(TILE_WIDTH as isize, -1);
    for (index, gaps) in gaps.planes_mut().iter_mut().enumerate() {
        clear_apron(gaps);
        if gaps.iter().fold(0, |any, word| any | word) == 0 {
            continue;
        }
        let mut open: Plane = [0; _];
        for column in 0..open.len() {
            open[column] = !bits_below(heights[column], index) | gaps[column] & !bits_below(open_layer, index);
        }
        for _ in 0..REACH_COLUMNS.max(REACH_BLOCKS >> tile.key.level) {
            let before = open;
            for column in rows.clone() {
                let beside = before[column - SPAN] | before[column - 1] | before[column + 1] | before[column + SPAN];
                open[column] |= beside & gaps[column];
            }
        }
        for (gaps, open) in gaps.iter_mut().zip(open) {
            *gaps &= open;
        }
    }
}

fn interior() -> impl Iterator<Item = usize> {
    (0..TILE_WIDTH as isize).flat_map(|x| column_index(x, 0)..column_index(x, TILE_WIDTH as isize))
}

fn clear_apron(plane: &mut Plane) {
    const FAR_SIDE: isize = TILE_WIDTH as isize;
    for along in -1..=FAR_SIDE {
        for [x, z] in [[-1, along], [FAR_SIDE, along], [along, -1], [along, FAR_SIDE]] {
            plane[column_index(x, z)] = 0;
        }
    }
}
