//! Runs surface rules on one block of each column of a batch, with a stack of masks in place of branches.

use std::ops::RangeInclusive;

use super::SurfaceJob;
use super::batch::{Batch, Flags, Row, WIDTH, flagged, is_any, row};
use crate::datapack::biomes::BiomeId;
use crate::datapack::surface::{BAND_COUNT, Condition, Step, Threshold};
use crate::lanes::lerp;
use crate::recipe::BlockId;

/// The surface of the fluid above a block that has none. Every threshold that counts from it is met.
pub(super) const NO_FLUID: i32 = i32::MIN / 2;

/// One block of each column, and what lies round it.
pub(super) struct Blocks {
    pub y: Row<i32>,
    /// The least and the greatest of `y`.
    pub heights: RangeInclusive<i32>,
    /// The solid blocks since the last air above, with this one.
    pub above: Row<i32>,
    /// The y just above the fluid that lies over it, with no air between.
    pub fluid_surface: Row<i32>,
    /// The block is the bit `bit` of these words of solid blocks.
    pub solid: Row<u32>,
    pub bit: u32,
    /// How many solid blocks in a row lie just beneath those words.
    pub solid_beneath: Row<i32>,
    /// The bits of `solid` that are part of a vein.
    pub veins: Row<u32>,
    /// The biomes that the blocks may have.
    pub present: Vec<BiomeId>,
}

/// What the rules have placed: for each kind of block, bits like those of [`Blocks::solid`].
#[derive(Default)]
pub(super) struct Placed {
    pub kinds: Vec<(BlockId, Row<u32>)>,
}

pub(super) struct Interpreter {
    /// For each condition that is open: the blocks for which it holds, and the step at which it ends.
    masks: Vec<(Flags, usize)>,
    biomes: Row<BiomeId>,
    has_biome: Flags,
    /// A lane to watch, and the last step that has decided it.
    pub traced: Option<(usize, Option<usize>)>,
}

impl Blocks {
    pub fn new() -> Self {
        Self {
            y: [0; _],
            heights: 0..=0,
            above: [0; _],
            fluid_surface: [0; _],
            solid: [0; _],
            bit: 0,
            solid_beneath: [0; _],
            veins: [0; _],
            present: Vec::new(),
        }
    }

    /// Moves to blocks that have no solid block just above them.
    #[inline(always)]
    pub fn start_tops(&mut self, y: Row<i32>, fluid_surface: Row<i32>, solid_beneath: Row<i32>) {
        self.heights = y.iter().fold(y[0]..=y[0], |ends, &y| y.min(*ends.start())..=y.max(*ends.end()));
        (self.y, self.fluid_surface, self.solid_beneath) = (y, fluid_surface, solid_beneath);
        (self.above, self.solid, self.bit, self.veins) = ([1; _], [1; _], 0, [0; _]);
    }

    /// The solid blocks in an unbroken run from this one down, with this one.
    #[inline(always)]
    fn below(&self, lane: usize) -> i32 {
        let run = (self.solid[lane] << (31 - self.bit)).leading_ones();
        run as i32 + if run > self.bit { self.solid_beneath[lane] } else { 0 }
    }
}

impl Placed {
    #[inline(always)]
    fn bits_of(&mut self, block: BlockId) -> &mut Row<u32> {
        let index = self.kinds.iter().position(|(kind, _)| *kind == block).unwrap_or_else(|| {
            self.kinds.push((block, [0; _]));
            self.kinds.len() - 1
        });
        &mut self.kinds[index].1
    }
}

impl Interpreter {
    pub fn new() -> Self {
        Self { masks: Vec::new(), biomes: [BiomeId::default(); _], has_biome: [0; _], traced: None }
    }

    /// Decides the blocks that are `pending`.
    #[inline(always)]
    pub fn run(
        &mut self,
        job: SurfaceJob,
        batch: &mut Batch,
        blocks: &Blocks,
        mut pending: Flags,
        placed: &mut Placed,
    ) {
        let steps = &job.surface.rules.steps;
        self.has_biome = [0; _];
        self.masks.clear();
        // The pending blocks for which every open condition holds.
        let mut active = pending;
        let mut end = steps.len();
        let mut next = 0;
        loop {
            while next >= end {
                let Some((outer, outer_end)) = self.masks.pop() else { return };
                active = row(|lane| outer[lane] & pending[lane]);
                end = outer_end;
                next = if is_any(&active) { next } else { end };
            }
            let step = next;
            next += 1;
            let decided = match &steps[step] {
                Step::If { condition, is_negated, end: inner_end } => {
                    if let Some(holds) = settled(condition, batch, blocks) {
                        next = if holds == *is_negated { *inner_end } else { next };
                        continue;
                    }
                    let holds = self.test(condition, job, batch, blocks, &active);
                    let inner = row(|lane| (holds[lane] ^ u8::from(*is_negated)) & active[lane]);
                    if is_any(&inner) {
                        self.masks.push((active, end));
                        (active, end) = (inner, *inner_end);
                    } else {
                        next = *inner_end;
                    }
                    continue;
                }
                Step::Block(index) => {
                    for (bits, &flag) in placed.bits_of(job.surface.blocks[*index]).iter_mut().zip(&active) {
                        *bits |= u32::from(flag) << blocks.bit;
                    }
                    active
                }
                Step::Bands => {
                    let offsets = batch.flat_noise(&job.surface.band_offset);
                    for lane in flagged(&active) {
                        let layer = i64::from(blocks.y[lane]) + (offsets[lane] * 4.0 + 0.5).floor() as i32 as i64;
                        placed.bits_of(job.surface.bands[layer.rem_euclid(BAND_COUNT as i64) as usize])[lane] |=
                            1 << blocks.bit;
                    }
                    active
                }
                Step::Vein => row(|lane| active[lane] & (blocks.veins[lane] >> blocks.bit) as u8),
            };
            if let Some((lane, found)) = &mut self.traced {
                *found = found.or((decided[*lane] != 0).then_some(step));
            }
            for lane in 0..WIDTH {
                pending[lane] &= !decided[lane];
                active[lane] &= !decided[lane];
            }
            next = if is_any(&active) { next } else { end };
        }
    }

    /// Where `condition` holds. That need be right only for the blocks that are `active`.
    #[inline(always)]
    fn test(
        &mut self,
        condition: &Condition,
        job: SurfaceJob,
        batch: &mut Batch,
        blocks: &Blocks,
        active: &Flags,
    ) -> Flags {
        match *condition {
            Condition::Biome(ref wanted) => {
                self.find_biomes(job, batch, blocks, active);
                flags(|lane| active[lane] != 0 && wanted[self.biomes[lane].index()])
            }
            Condition::YAbove(threshold) => flags(|lane| clearance(threshold, batch, blocks, lane) >= 0),
            Condition::Water(threshold) => {
                flags(|lane| clearance(threshold, batch, blocks, lane) >= blocks.fluid_surface[lane])
            }
            Condition::StoneDepth { is_ceiling, offset, adds_soil_depth, secondary_range } => {
                let mut limits = row(|lane| 1 + offset + if adds_soil_depth { batch.soil_depth[lane] } else { 0 });
                if secondary_range != 0 {
                    for (limit, &noise) in limits.iter_mut().zip(batch.flat_noise(&job.surface.secondary_depth)) {
                        *limit =
                            limit.saturating_add(((f64::from(noise) + 1.0) / 2.0 * f64::from(secondary_range)) as i32);
                    }
                }
                if is_ceiling {
                    flags(|lane| blocks.below(lane) <= limits[lane])
                } else {
                    flags(|lane| blocks.above[lane] <= limits[lane])
                }
            }
            Condition::AbovePreliminarySurface => flags(|lane| blocks.y[lane] >= batch.floor[lane]),
            Condition::Hole => flags(|lane| batch.soil_depth[lane] <= 0),
            Condition::Steep => batch.is_steep,
            Condition::Freezing => {
                self.find_biomes(job, batch, blocks, active);
                let freezes = |lane: usize| {
                    let position = [batch.x[lane], blocks.y[lane], batch.z[lane]];
                    job.cover.source.biomes[self.biomes[lane].index()]
                        .freezes_at(position, job.cover.temperature_sea_level)
                };
                flags(|lane| active[lane] != 0 && freezes(lane))
            }
            Condition::Noise { noise, range, is_3d } => {
                let noise = &job.surface.noises[noise];
                let values = if is_3d { &batch.noise_at(noise, Some(&blocks.y)) } else { batch.flat_noise(noise) };
                let [min, max] = range.map(f64::from_bits);
                flags(|lane| (min <= f64::from(values[lane])) & (f64::from(values[lane]) <= max))
            }
            Condition::Gradient { random, ref heights } => {
                let random = job.surface.randoms[random];
                flags(|lane| {
                    let y = blocks.y[lane];
                    let chance = lerp(f64::from(y - heights.start) / f64::from(heights.end - heights.start), 1.0, 0.0);
                    let is_drawn = f64::from(random.at([batch.x[lane], y, batch.z[lane]]).float()) < chance;
                    (y <= heights.start) | ((y < heights.end) & is_drawn)
                })
            }
        }
    }

    #[inline(always)]
    fn find_biomes(&mut self, job: SurfaceJob, batch: &Batch, blocks: &Blocks, active: &Flags) {
        let unknown = row(|lane| active[lane] & !self.has_biome[lane]);
        if is_any(&unknown) {
            for lane in flagged(&unknown) {
                self.biomes[lane] = job.biomes.at(batch.columns[lane], [batch.x[lane], blocks.y[lane], batch.z[lane]]);
                self.has_biome[lane] = 1;
            }
        }
    }
}

#[inline(always)]
fn flags(holds: impl Fn(usize) -> bool) -> Flags {
    row(
        #[inline(always)]
        |lane| holds(lane).into(),
    )
}

/// How far a block is above a threshold.
#[inline(always)]
fn clearance(threshold: Threshold, batch: &Batch, blocks: &Blocks, lane: usize) -> i32 {
    let y = blocks.y[lane] + if threshold.adds_stone_depth { blocks.above[lane] } else { 0 };
    y - threshold.offset - batch.soil_depth[lane] * threshold.soil_depths
}

/// Whether `condition` holds, if that is plainly the same for all the blocks.
#[inline(always)]
fn settled(condition: &Condition, batch: &Batch, blocks: &Blocks) -> Option<bool> {
    let (lowest, highest) = (*blocks.heights.start(), *blocks.heights.end());
    let (is_always, is_never) = match condition {
        Condition::Biome(wanted) => {
            let count = blocks.present.iter().filter(|biome| wanted[biome.index()]).count();
            (count == blocks.present.len(), count == 0)
        }
        Condition::YAbove(Threshold { offset, soil_depths: 0, adds_stone_depth: false }) => {
            (lowest >= *offset, highest < *offset)
        }
        Condition::AbovePreliminarySurface => (lowest >= batch.floors.end, highest < batch.floors.start),
        Condition::Gradient { heights, .. } => (highest <= heights.start, lowest >= heights.end.max(heights.start + 1)),
        _ => (false, false),
    };
    (is_always || is_never).then_some(is_always)
}
