//! Rasterization of brushes into a tile's bit masks, 16 columns at a time.
//!
//! What happens to a block depends on its own column alone, so a tile's apron matches its neighbours.
//! The one exception is the rock that holds back the sea: the apron may lack some, which only adds a hidden face.

use std::ops::Range;

use glam::{I64Vec2, Vec3Swizzles};

use super::placement::{Brush, BrushOp, Footprint};
use crate::lanes::whole;
use crate::recipe::{BlockId, Feature, FeatureKind, Recipe};
use crate::terrain::voxel::{
    Mask, RUN_LENGTH, SPAN, TILE_WIDTH, Tile, bits_below, column_index, sample_offset, set_bits,
};

/// How far below the ground a tunnel still shows from outside, in layers.
const TUNNEL_DEPTH_SEEN: i32 = 14;

/// A value for each of the columns that are painted together. They follow each other along z, and
/// those past the apron get no bits.
pub(crate) type Run<T = u32> = [T; RUN_LENGTH];

/// The masks that a rasterizer works with, kept from tile to tile.
#[derive(Default)]
pub(crate) struct RasterizerMasks {
    /// The blocks beside, above and below the sea.
    banks: Mask,
    /// What is still bare stone.
    stone: Mask,
}

pub(crate) struct Rasterizer<'a> {
    pub tile: &'a mut Tile,
    masks: &'a mut RasterizerMasks,
    /// What is dug below this layer fills with lava.
    lava_layer: i32,
    is_exterior: bool,
}

/// The y of the highest block that fills with lava when it is dug, or of the world's floor.
pub(super) fn lava_level(recipe: &Recipe) -> i64 {
    let caves = recipe.features.on(FeatureKind::Caves).map(Feature::values);
    caves.map_or(i64::MIN, |[_, _, _, lava_level]| lava_level as i64).max(recipe.min_y.into())
}

impl<'a> Rasterizer<'a> {
    pub fn new(recipe: &Recipe, tile: &'a mut Tile, masks: &'a mut RasterizerMasks, is_exterior: bool) -> Self {
        let lava_layer = (lava_level(recipe) + 1 - i64::from(recipe.min_y)) as i32;
        Self { tile, masks, lava_layer, is_exterior }
    }

    /// The blocks of the tile and its apron.
    pub fn area(tile: &Tile) -> Footprint {
        let origin = I64Vec2::from(tile.key.origin());
        Footprint { low: origin, high: origin + tile.key.width() - 1 }.grown(tile.key.stride().into())
    }

    /// Marks the blocks that touch a fluid, which digging leaves in place. Must come before any digging.
    #[inline(always)]
    pub fn find_banks(&mut self) {
        let Tile { water, lava, .. } = &*self.tile;
        self.masks.banks.clear(32 * (water.planes().len().max(lava.planes().len()) + 1));
        for fluid in [water, lava] {
            for (index, banks) in self.masks.banks.planes_mut().iter_mut().enumerate().take(fluid.planes().len() + 1) {
                let [below, here, above] = [index.wrapping_sub(1), index, index + 1].map(|plane| fluid.plane(plane));
                for column in 0..SPAN * SPAN {
                    banks[column] |= here[column] << 1 | here[column] >> 1 | below[column] >> 31 | above[column] << 31;
                }
                let mut spread = |to: Range<usize>, from: usize| {
                    for (bank, fluid) in banks[to].iter_mut().zip(&here[from..]) {
                        *bank |= fluid;
                    }
                };
                spread(SPAN..SPAN * SPAN, 0);
                spread(0..SPAN * (SPAN - 1), SPAN);
                for row in (0..SPAN * SPAN).step_by(SPAN) {
                    spread(row + 1..row + SPAN, row);
                    spread(row..row + SPAN - 1, row + 1);
                }
            }
        }
    }

    /// Marks the bare stone, which ores may replace. Must come before any ore, and after all else that is underground.
    #[inline(always)]
    pub fn find_stone(&mut self) {
        self.masks.stone.copy(&self.tile.solid);
        for material in self.tile.materials.masks() {
            let stone = self.masks.stone.planes_mut().as_flattened_mut();
            for (stone, other) in stone.iter_mut().zip(material.planes().as_flattened()) {
                *stone &= !other;
            }
        }
    }

    /// A wide column is painted like the block at its centre.
    #[inline(always)]
    pub fn paint(&mut self, brush: &Brush) {
        let key = self.tile.key;
        let floor = (brush.low.y - i64::from(self.tile.min_y)) as i32;
        let first = I64Vec2::from(key.origin()) + sample_offset(0, key.stride()) - brush.low.xz();
        let low = (-(first >> key.level)).max(I64Vec2::NEG_ONE);
        let high = (((brush.high - brush.low).xz() - first) >> key.level).min(I64Vec2::splat(TILE_WIDTH as i64));
        for z in (low.y..=high.y).step_by(RUN_LENGTH) {
            for x in low.x..=high.x {
                let offset = (first + (I64Vec2::new(x, z) << key.level)).as_ivec2();
                let count = (high.y - z + 1) as i32;
                let mut starts = [0; RUN_LENGTH];
                let mut ends = [0; RUN_LENGTH];
                for lane in 0..RUN_LENGTH {
                    let (start, end) = brush.heights(offset.x, offset.y + ((lane as i32) << key.level));
                    starts[lane] = floor + start;
                    ends[lane] = if (lane as i32) < count { floor + end } else { floor };
                }
                let layers = floor..floor + (brush.high.y - brush.low.y) as i32 + 1;
                self.paint_run(column_index(x as isize, z as isize), layers, [starts, ends], brush.op);
            }
        }
    }

    /// The layer of the highest block that a column had before any feature.
    #[inline(always)]
    pub fn ground(&self, column: usize) -> i32 {
        whole(self.tile.tops[column].ceil()) - 1
    }

    /// [`Self::ground`] for a run of columns.
    #[inline(always)]
    pub fn grounds(&self, first: usize) -> Run<i32> {
        let tops = &self.tile.tops[first..][..RUN_LENGTH];
        run(|lane| whole(tops[lane].ceil()) - 1)
    }

    /// The planes that hold any of `layers`, which may lie outside the world.
    #[inline(always)]
    pub fn planes(&self, layers: Range<i32>) -> Range<usize> {
        layers.start.max(0) as usize / 32..(layers.end.clamp(0, self.tile.height as i32) as usize).div_ceil(32)
    }

    /// Paints each column of a run from its start to its end, all within `layers`.
    #[inline(always)]
    fn paint_run(&mut self, first: usize, mut layers: Range<i32>, [mut starts, mut ends]: [Run<i32>; 2], op: BrushOp) {
        match op {
            BrushOp::ClearDetail | BrushOp::FillDetail(_) if self.tile.key.level > 0 => return,
            BrushOp::Pave(_) => {
                let grounds = self.grounds(first);
                let is_dry = |lane: usize| !self.tile.water.contains(first + lane, (grounds[lane] + 1) as usize);
                ends = run(
                    |lane| if ends[lane] > starts[lane] && is_dry(lane) { grounds[lane] + 1 } else { grounds[lane] },
                );
                starts = grounds;
                layers = 0..i32::MAX;
            }
            BrushOp::Tunnel if self.is_exterior => {
                let grounds = self.grounds(first);
                starts = run(|lane| starts[lane].max(grounds[lane] - TUNNEL_DEPTH_SEEN));
            }
            _ => {}
        }
        for plane in self.planes(layers) {
            let bits = run(|lane| bits_below(ends[lane], plane) & !bits_below(starts[lane], plane));
            self.apply(plane, first, bits, op);
        }
    }

    /// Paints some bits of one plane.
    #[inline(always)]
    pub fn apply(&mut self, plane: usize, first: usize, bits: Run, op: BrushOp) {
        let tile = &mut *self.tile;
        let at = RunWords { plane, first };
        let solid = at.read(&tile.solid);
        match op {
            BrushOp::Dig | BrushOp::Tunnel => {
                let banks = at.read(&self.masks.banks);
                // The lowest layer is never dug, so the world keeps its floor.
                let diggable = !bits_below(1, plane);
                let dug = run(|lane| bits[lane] & solid[lane] & !banks[lane] & diggable);
                at.remove(&mut tile.solid, dug);
                at.insert(&mut tile.lava, run(|lane| dug[lane] & bits_below(self.lava_layer, plane)));
            }
            BrushOp::Nothing => {}
            BrushOp::Clear | BrushOp::ClearDetail => at.remove(&mut tile.solid, bits),
            BrushOp::Flood(fluid) => {
                for mask in [&mut tile.solid, &mut tile.water, &mut tile.lava] {
                    at.remove(mask, bits);
                }
                at.insert(if fluid == BlockId::WATER { &mut tile.water } else { &mut tile.lava }, bits);
            }
            BrushOp::Ore(block) => {
                let stone = at.read(&self.masks.stone);
                let bits = run(|lane| bits[lane] & stone[lane]);
                if is_empty(bits) {
                    return;
                }
                at.remove(&mut self.masks.stone, bits);
                for bit in set_bits(tile.materials.intern(block).into()) {
                    at.insert(&mut tile.materials.masks_mut()[bit], bits);
                }
            }
            BrushOp::Fill(block) | BrushOp::FillDetail(block) => self.fill(plane, first, bits, block),
            BrushOp::FillOpen(block) => self.fill(plane, first, run(|lane| bits[lane] & !solid[lane]), block),
            BrushOp::ReplaceSolid(block) | BrushOp::Pave(block) => {
                self.fill(plane, first, run(|lane| bits[lane] & solid[lane]), block)
            }
        }
    }

    /// Makes some bits of one plane solid blocks of one kind.
    #[inline(always)]
    fn fill(&mut self, plane: usize, first: usize, bits: Run, block: BlockId) {
        if !is_empty(bits) {
            let slot = self.tile.materials.intern(block);
            self.fill_slots(plane, first, bits, [slot.into(); RUN_LENGTH]);
        }
    }

    /// Makes some bits of one plane solid, each column with the block in its own slot of the tile's palette.
    #[inline(always)]
    pub fn fill_slots(&mut self, plane: usize, first: usize, bits: Run, slots: Run) {
        let tile = &mut *self.tile;
        let at = RunWords { plane, first };
        let in_world = bits_below(tile.height as i32, plane);
        let bits = run(|lane| bits[lane] & in_world);
        if is_empty(bits) {
            return;
        }
        at.insert(&mut tile.solid, bits);
        at.remove(&mut tile.water, bits);
        at.remove(&mut tile.lava, bits);
        for (bit, material) in tile.materials.masks_mut().iter_mut().enumerate() {
            at.change(material, |lane, word| word & !bits[lane] | (slots[lane] >> bit & 1).wrapping_neg() & bits[lane]);
        }
    }
}

/// Like `array::from_fn`, but sure to be inlined.
#[inline(always)]
pub(crate) fn run<T: Copy + Default>(value: impl Fn(usize) -> T) -> Run<T> {
    let mut run = [T::default(); RUN_LENGTH];
    for (lane, entry) in run.iter_mut().enumerate() {
        *entry = value(lane);
    }
    run
}

#[inline(always)]
fn is_empty(bits: Run) -> bool {
    bits.into_iter().fold(0, |any, word| any | word) == 0
}

/// A run's words in any mask.
#[derive(Clone, Copy)]
struct RunWords {
    plane: usize,
    first: usize,
}

impl RunWords {
    #[inline(always)]
    fn read(self, mask: &Mask) -> Run {
        let words = &mask.plane(self.plane)[self.first..][..RUN_LENGTH];
        run(|lane| words[lane])
    }

    #[inline(always)]
    fn change(self, mask: &mut Mask, change: impl Fn(usize, u32) -> u32) {
        if let Some(plane) = mask.planes_mut().get_mut(self.plane) {
            let words = &mut plane[self.first..][..RUN_LENGTH];
            let changed = run(|lane| change(lane, words[lane]));
            words.copy_from_slice(&changed);
        }
    }

    #[inline(always)]
    fn remove(self, mask: &mut Mask, bits: Run) {
        self.change(mask, |lane, word| word & !bits[lane]);
    }

    #[inline(always)]
    fn insert(self, mask: &mut Mask, bits: Run) {
        if self.plane >= mask.planes().len() && !is_empty(bits) {
            mask.grow(32 * (self.plane + 1));
        }
        self.change(mask, |lane, word| word | bits[lane]);
    }
}
