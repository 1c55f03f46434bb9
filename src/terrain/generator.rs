//! Generates tiles, one patch at a time: see [`super::layout`] for the terms.
//!
//! A *span* is the layers from one lattice height to the next. Interval bounds dismiss the spans of
//! open sky and deep rock. The rest are sampled a slab at a time, and only the spans whose corners
//! differ in sign are interpolated.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::batch::{Batch, footprint, layer_bits, solid_lanes};
use super::coords::TileKey;
use super::layout::{PATCH_NODES, Strip};
use super::mask::{SPAN, bits_below};
use super::surface;
use super::tile::Tile;
use super::world::{Plan, World};
use crate::density::{Evaluator, Interval, MAX_ROWS};
use crate::lanes::{Lanes, lerp};

/// How far generation goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Stage {
    /// Bare stone and sea.
    Terrain,
    /// Everything.
    #[default]
    Full,
}

/// The buffers that one thread needs to generate tiles, of any world.
pub struct Generator {
    level: Level,
    lattice: Evaluator,
    blocks: Evaluator,
    surface: Evaluator,
    /// For each interpolated value, its rows within one span.
    blended: Vec<Vec<Lanes<f32>>>,
    /// For each interpolated value, its range in the region at hand.
    ranges: Vec<Interval>,
    /// For each plane, the bits that the whole patch has.
    patch_bits: Vec<u32>,
    tile: Tile,
}

struct Patch<'a> {
    plan: &'a Plan,
    x: &'a Strip,
    z: &'a Strip,
    origin: [f64; 2],
    min_y: f64,
}

impl Patch<'_> {
    #[inline(always)]
    fn layers(&self, span: usize) -> Range<usize> {
        span * self.plan.step..(span + 1) * self.plan.step
    }

    fn y(&self, layer: usize) -> f64 {
        self.min_y + layer as f64
    }

    /// From the bottom of the first span to the lattice height above the last.
    fn y_range(&self, spans: &Range<usize>) -> Interval {
        Interval::new(self.y(spans.start * self.plan.step), self.y(spans.end * self.plan.step))
    }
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
            lattice: Evaluator::new(level),
            blocks: Evaluator::new(level),
            surface: Evaluator::new(level),
            blended: Vec::new(),
            ranges: Vec::new(),
            patch_bits: Vec::new(),
            tile: Tile::empty(),
        }
    }

    /// The blocks of one tile. They last until the next call.
    pub fn generate(&mut self, world: &World, key: TileKey, stage: Stage) -> &Tile {
        let (recipe, plan) = (world.recipe(), world.plan(key.level));
        let tile = &mut self.tile;
        (tile.key, tile.min_y, tile.height) = (key, recipe.min_y, recipe.height as usize);
        tile.solid.clear(tile.height);
        tile.tops.fill(0.0);

        self.lattice.load(&plan.lattice);
        if let Some(blocks) = &plan.blocks {
            self.blocks.load(blocks);
            self.blended.resize_with(blocks.inputs().len(), || vec![Lanes::default(); MAX_ROWS]);
        }
        let origin = key.origin().map(|blocks| blocks as f64);
        for x in &plan.layout.strips {
            for z in &plan.layout.strips {
                self.generate_patch(&Patch { plan, x, z, origin, min_y: recipe.min_y.into() });
            }
        }
        dispatch!(self.level, _simd => {
            cap_tops(&mut self.tile);
            flood(&mut self.tile, recipe.sea_level - recipe.min_y);
        });
        let rules = if stage == Stage::Full { &recipe.surface[..] } else { &[] };
        self.surface.load(&plan.surface);
        surface::cover(self.level, rules, &mut self.surface, &mut self.tile);
        &self.tile
    }

    fn generate_patch(&mut self, patch: &Patch) {
        // Spare lanes repeat the last node, so that they do not widen the bounds.
        let node = |strip: &Strip, index: usize| strip.nodes[index.min(strip.nodes.len() - 1)];
        let x = Lanes::from_fn(|lane| patch.origin[0] + node(patch.x, lane / PATCH_NODES));
        let z = Lanes::from_fn(|lane| patch.origin[1] + node(patch.z, lane % PATCH_NODES));
        self.lattice.set_columns(&x, &z);
        self.patch_bits.clear();
        self.patch_bits.resize(self.tile.solid.planes().len(), 0);

        let assume = |blocks: &mut Evaluator| {
            if patch.plan.blocks.is_some() {
                blocks.assume_columns(Interval::around(&x), Interval::around(&z));
            }
        };
        assume(&mut self.blocks);
        let all = self.tile.height / patch.plan.step;
        let bottom = self.settle_most(patch, all, |count| 0..count);
        let top = all - self.settle_most(patch, all - bottom, |count| all - count..all);
        for first in (bottom..top).step_by(MAX_ROWS - 1) {
            let slab = first..top.min(first + MAX_ROWS - 1);
            assume(&mut self.blocks);
            if !self.settle(patch, slab.clone()) {
                self.generate_slab(patch, slab);
            }
        }
        dispatch!(self.level, _simd => {
            for (plane, &bits) in self.tile.solid.planes_mut().iter_mut().zip(&self.patch_bits).filter(|pair| *pair.1 != 0) {
                for row in patch.x.columns.clone() {
                    plane[row * SPAN..][patch.z.columns.clone()].iter_mut().for_each(|word| *word |= bits);
                }
            }
        });
    }

    /// Settles as many spans as it can, up to `most`, from one end of the patch. Returns how many.
    fn settle_most(&mut self, patch: &Patch, most: usize, spans: impl Fn(usize) -> Range<usize>) -> usize {
        let (mut settled, mut limit) = (0, most);
        while settled < limit {
            let count = (settled + limit).div_ceil(2);
            if self.settle(patch, spans(count)) { settled = count } else { limit = count - 1 }
        }
        settled
    }

    /// Decides `spans` from bounds alone, and says whether that was possible.
    fn settle(&mut self, patch: &Patch, spans: Range<usize>) -> bool {
        let y = patch.y_range(&spans);
        self.ranges.clear();
        self.ranges.extend(self.lattice.bound(y, &[]));
        let density = match patch.plan.blocks {
            Some(_) => self.blocks.bound(y, &self.ranges).next(),
            None => self.ranges.first().copied(),
        };
        let is_solid = density.and_then(Interval::is_solid);
        if is_solid == Some(true) {
            let [start, end] = [spans.start, spans.end].map(|span| (span * patch.plan.step) as i32);
            for (plane, bits) in self.patch_bits.iter_mut().enumerate() {
                *bits |= bits_below(end, plane) & !bits_below(start, plane);
            }
        }
        is_solid.is_some()
    }

    /// Samples and decides the spans that were bounded last.
    fn generate_slab(&mut self, patch: &Patch, slab: Range<usize>) {
        let heights: [_; MAX_ROWS] = std::array::from_fn(|row| patch.y((slab.start + row) * patch.plan.step));
        self.lattice.run(&heights[..=slab.len()], &[]);
        match patch.plan.blocks {
            None => dispatch!(self.level, simd => self.interpolate_density(simd, patch, slab)),
            Some(_) => dispatch!(self.level, simd => self.compute_density(simd, patch, slab)),
        }
    }

    /// For a density that is itself interpolated: the signs at the corners tell which spans need work.
    #[inline(always)]
    fn interpolate_density<S: Simd>(&mut self, simd: S, patch: &Patch, slab: Range<usize>) {
        let mut signs = [0; MAX_ROWS];
        for (row, signs) in signs[..=slab.len()].iter_mut().enumerate() {
            *signs = solid_lanes(simd, self.lattice.output(0, row));
        }
        let is_solid = |row: usize, nodes: u128| {
            let (all, any) = (signs[row] & signs[row + 1] & nodes, (signs[row] | signs[row + 1]) & nodes);
            (all == nodes || any == 0).then_some(any != 0)
        };
        let mut mixed = slab.len()..0;
        for row in 0..slab.len() {
            let layers = patch.layers(slab.start + row);
            match is_solid(row, u128::MAX) {
                Some(true) => self.patch_bits[layers.start / 32] |= layer_bits(layers.clone()),
                Some(false) => {}
                None => mixed = mixed.start.min(row)..row + 1,
            }
        }
        if mixed.is_empty() {
            return;
        }
        // Even rows are spread into one buffer and odd rows into the other, so each is spread once.
        let mut spread = [Lanes::default(); 2];
        for x in &patch.x.rows {
            for z in &patch.z.runs {
                let (mut batch, nodes) =
                    (Batch::new(x, z, patch.plan.layout.on_lattice), footprint(&x.nodes, &z.nodes));
                let mut next_to_spread = 0;
                for row in mixed.clone() {
                    let layers = patch.layers(slab.start + row);
                    match is_solid(row, nodes) {
                        Some(true) => batch.fill(&mut self.tile, layers),
                        Some(false) => {}
                        None => {
                            for needed in next_to_spread.max(row)..row + 2 {
                                batch.spread(simd, self.lattice.output(0, needed), &mut spread[needed % 2]);
                            }
                            next_to_spread = row + 2;
                            batch.decide(&mut self.tile, layers, &spread[row % 2], &spread[1 - row % 2]);
                        }
                    }
                }
                batch.finish(&mut self.tile);
            }
        }
    }

    /// For any other density: blends its inputs, and runs its program wherever bounds leave a doubt.
    #[inline(always)]
    fn compute_density<S: Simd>(&mut self, simd: S, patch: &Patch, slab: Range<usize>) {
        let step = patch.plan.step;
        for x in &patch.x.rows {
            for z in &patch.z.runs {
                let mut batch = Batch::new(x, z, patch.plan.layout.on_lattice);
                let [lane_x, lane_z] = batch.positions(patch.origin);
                self.blocks.set_columns(&lane_x, &lane_z);
                for (row, span) in slab.clone().enumerate() {
                    for (input, (rows, range)) in self.blended.iter_mut().zip(&mut self.ranges).enumerate() {
                        batch.spread(simd, self.lattice.output(input, row), &mut rows[0]);
                        batch.spread(simd, self.lattice.output(input, row + 1), &mut rows[step]);
                        *range = Interval::around(&rows[0]).union(Interval::around(&rows[step]));
                    }
                    let density = self.blocks.bound(patch.y_range(&(span..span + 1)), &self.ranges).next();
                    match density.and_then(Interval::is_solid) {
                        Some(true) => batch.fill(&mut self.tile, patch.layers(span)),
                        Some(false) => {}
                        None => self.compute_span(patch, &mut batch, patch.layers(span)),
                    }
                }
                batch.finish(&mut self.tile);
            }
        }
    }

    #[inline(always)]
    fn compute_span(&mut self, patch: &Patch, batch: &mut Batch, layers: Range<usize>) {
        let step = layers.len();
        for rows in &mut self.blended {
            let (bottom, top) = (rows[0], rows[step]);
            for (row, lanes) in rows.iter_mut().enumerate().take(step).skip(1) {
                lanes.assign(|lane| lerp(row as f32 / step as f32, bottom[lane], top[lane]));
            }
        }
        let heights: [_; MAX_ROWS] = std::array::from_fn(|row| patch.y(layers.start + row));
        self.blocks.run(&heights[..=step], &self.blended);
        for (row, layer) in layers.enumerate() {
            batch.decide(&mut self.tile, layer..layer + 1, self.blocks.output(0, row), self.blocks.output(0, row + 1));
        }
    }
}

/// A column that is solid up to the ceiling never falls through zero, so its top is set here.
#[inline(always)]
fn cap_tops(tile: &mut Tile) {
    let (last, ceiling) = (tile.height - 1, tile.height as f32 - 0.5);
    for (top, word) in tile.tops.iter_mut().zip(tile.solid.plane(last / 32)) {
        *top = if word >> (last % 32) & 1 == 1 { ceiling } else { *top };
    }
}

/// Fills the open space in the lowest `depth` layers with water.
#[inline(always)]
fn flood(tile: &mut Tile, depth: i32) {
    let depth = depth.clamp(0, tile.height as i32);
    tile.water.clear(depth as usize);
    for (index, (water, solid)) in tile.water.planes_mut().iter_mut().zip(tile.solid.planes()).enumerate() {
        let sea = bits_below(depth, index);
        water.iter_mut().zip(solid).for_each(|(water, solid)| *water = sea & !solid);
    }
}
