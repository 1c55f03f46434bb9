//! Decides which blocks of a tile are solid, one patch at a time: see [`super::layout`] for the terms.
//!
//! A *span* is the layers from one lattice height to the next. Interval bounds dismiss the spans of
//! open sky and deep rock. The rest are sampled a slab at a time, and only the spans whose corners
//! differ in sign are interpolated.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::batch::{Batch, footprint, layer_bits, solid_lanes};
use super::layout::{Layout, PATCH_NODES, Strip};
use super::mask::{Plane, SPAN, bits_below};
use super::sampler::Corners;
use super::tile::Tile;
use crate::density::{Cell, Evaluator, Frame, Graph, Interpolation, Interval, MAX_ROWS, NodeId, Program};
use crate::lanes::{Lanes, lerp};

/// From this stride on, the whole density is sampled at intervals and blended, not only the parts
/// that the recipe marks as `interpolated`.
const FIRST_BLENDED_STRIDE: u32 = 8;

// Where every column is on the lattice, every patch is whole.
const _: () = assert!(SPAN.is_multiple_of(PATCH_NODES));

/// A density, compiled for one level of detail.
pub(super) struct Shape {
    layout: Layout,
    /// Layers between one lattice sample and the next.
    pub step: usize,
    /// Computes what is interpolated, on the lattice.
    pub lattice: Arc<Program>,
    /// Computes the density from that, for each block. `None` if it is the density already.
    pub blocks: Option<Arc<Program>>,
}

impl Shape {
    pub fn new(graph: &Graph, density: NodeId, mut cell: Cell, stride: u32) -> Self {
        let is_blended = stride >= cell.width.max(FIRST_BLENDED_STRIDE);
        let (graph, outputs) =
            graph.in_frames(&[(density, if is_blended { Frame::Quart } else { Frame::Block })], cell.width);
        let compile = |outputs: &[_], interpolation| Arc::new(Program::compile(&graph, outputs, interpolation, stride));
        let (lattice, blocks) = if is_blended {
            cell.height = cell.height.max((stride / 4).min(8));
            (compile(&outputs, Interpolation::PassThrough), None)
        } else if let Some(argument) = graph.as_interpolated(outputs[0]) {
            (compile(&[argument], Interpolation::PassThrough), None)
        } else {
            let blocks = compile(&outputs, Interpolation::Supplied);
            if blocks.inputs().is_empty() {
                // Nothing reads the lattice, so the cell only sets the size of a batch.
                cell = Cell { width: 16, height: 16 };
            }
            (compile(blocks.inputs(), Interpolation::Corners), Some(blocks))
        };
        Self { layout: Layout::new(stride, cell.width), step: cell.height as usize, lattice, blocks }
    }

    /// Where the lattice has a node in every column, lets `program` reuse its noises: see [`Shaper::lent`].
    pub fn lend_noises(&mut self, program: &mut Program) {
        if self.layout.on_lattice {
            program.borrow_noises(Arc::make_mut(&mut self.lattice));
        }
    }
}

/// The buffers that one thread needs to shape tiles.
pub(super) struct Shaper {
    level: Level,
    lattice: Evaluator,
    blocks: Evaluator,
    /// For each interpolated value, its rows within one span.
    blended: Vec<Vec<Lanes<f32>>>,
    /// For each interpolated value, its range in the region at hand.
    ranges: Vec<Interval>,
    /// For each interpolated value, its range at the top of the span at hand.
    top_ranges: Vec<Interval>,
    /// For each plane, the bits that the whole patch has.
    patch_bits: Vec<u32>,
    /// How many spans the last patch of this tile settled from the bottom, and from the top.
    last_settled: Option<[usize; 2]>,
    /// Each noise that the shape lends, over the last tile.
    pub lent: Vec<Plane<f32>>,
}

struct Patch<'a> {
    /// Its place among the tile's patches.
    index: usize,
    plan: &'a Shape,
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

impl Shaper {
    pub fn new(level: Level) -> Self {
        let (lattice, blocks) = (Evaluator::new(level), Evaluator::new(level));
        Self {
            level,
            lattice,
            blocks,
            blended: Vec::new(),
            ranges: Vec::new(),
            top_ranges: Vec::new(),
            patch_bits: Vec::new(),
            last_settled: None,
            lent: Vec::new(),
        }
    }

    /// Sets the solid blocks and the tops of an empty tile. The lattice rows that are computed go to `corners`.
    pub fn shape(&mut self, plan: &Shape, tile: &mut Tile, mut corners: Option<&mut Corners>) {
        self.lattice.load(&plan.lattice);
        self.lent.resize(self.lent.len().max(self.lattice.loans.len()), [0.0; _]);
        if let Some(blocks) = &plan.blocks {
            self.blocks.load(blocks);
            self.blended.resize_with(blocks.inputs().len(), || vec![Lanes::default(); MAX_ROWS]);
            self.top_ranges.resize(blocks.inputs().len(), Interval::UNKNOWN);
            corners = corners.filter(|_| !blocks.inputs().is_empty());
        }
        self.last_settled = None;
        let (origin, strips) = (tile.key.origin().map(|blocks| blocks as f64), &plan.layout.strips);
        for (index, (x, z)) in strips.iter().flat_map(|x| strips.iter().map(move |z| (x, z))).enumerate() {
            let patch = Patch { index, plan, x, z, origin, min_y: tile.min_y.into() };
            self.shape_patch(&patch, tile, corners.as_deref_mut());
        }
        dispatch!(self.level, _simd => cap_tops(tile));
    }

    fn shape_patch(&mut self, patch: &Patch, tile: &mut Tile, mut corners: Option<&mut Corners>) {
        let [x, z] = patch.x.lattice(patch.z, patch.origin);
        self.lattice.set_columns(&x, &z);
        for (plane, nodes) in self.lent.iter_mut().zip(&self.lattice.loans) {
            for (row, nodes) in patch.x.columns.clone().zip(nodes.as_chunks::<PATCH_NODES>().0) {
                plane[row * SPAN + patch.z.columns.start..][..PATCH_NODES].copy_from_slice(nodes);
            }
        }
        self.patch_bits.clear();
        self.patch_bits.resize(tile.solid.planes().len(), 0);

        let assume = |blocks: &mut Evaluator| {
            if patch.plan.blocks.is_some() {
                blocks.assume_columns(Interval::around(&x), Interval::around(&z));
            }
        };
        assume(&mut self.blocks);
        let all = tile.height / patch.plan.step;
        let [from_bottom, from_top] = [0, 1].map(|end| self.last_settled.map(|counts| counts[end]));
        let bottom = self.settle_most(patch, all, from_bottom, |count| 0..count);
        let top = all - self.settle_most(patch, all - bottom, from_top, |count| all - count..all);
        self.last_settled = Some([bottom, all - top]);
        for first in (bottom..top).step_by(MAX_ROWS - 1) {
            let slab = first..top.min(first + MAX_ROWS - 1);
            assume(&mut self.blocks);
            if !self.settle(patch, slab.clone()) {
                self.shape_slab(patch, tile, slab.clone());
                if let Some(corners) = &mut corners {
                    corners.keep(patch.index, first, slab.len() + 1, &self.lattice);
                }
            }
        }
        dispatch!(self.level, _simd => {
            for (plane, &bits) in tile.solid.planes_mut().iter_mut().zip(&self.patch_bits).filter(|pair| *pair.1 != 0) {
                for row in patch.x.columns.clone() {
                    plane[row * SPAN..][patch.z.columns.clone()].iter_mut().for_each(|word| *word |= bits);
                }
            }
        });
    }

    /// Settles as many spans as it can, up to `most`, from one end of the patch. Returns how many.
    /// That is quickest to find if it is near `guess`.
    fn settle_most(
        &mut self,
        patch: &Patch,
        most: usize,
        guess: Option<usize>,
        spans: impl Fn(usize) -> Range<usize>,
    ) -> usize {
        let (mut settled, mut limit) = (0, most);
        let mut guesses = guess.into_iter().flat_map(|guess| [guess, guess + 1, guess.saturating_sub(1)]);
        while settled < limit {
            let count =
                guesses.find(|count| (settled + 1..=limit).contains(count)).unwrap_or((settled + limit).div_ceil(2));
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
    fn shape_slab(&mut self, patch: &Patch, tile: &mut Tile, slab: Range<usize>) {
        let heights: [_; MAX_ROWS] = std::array::from_fn(|row| patch.y((slab.start + row) * patch.plan.step));
        self.lattice.run(&heights[..=slab.len()], &[]);
        match patch.plan.blocks {
            None => dispatch!(self.level, simd => self.interpolate_density(simd, patch, tile, slab)),
            Some(_) => dispatch!(self.level, simd => self.compute_density(simd, patch, tile, slab)),
        }
    }

    /// For a density that is itself interpolated: the signs at the corners tell which spans need work.
    #[inline(always)]
    fn interpolate_density<S: Simd>(&mut self, simd: S, patch: &Patch, tile: &mut Tile, slab: Range<usize>) {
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
                        Some(true) => batch.fill(tile, layers),
                        Some(false) => {}
                        None => {
                            for needed in next_to_spread.max(row)..row + 2 {
                                batch.spread(simd, self.lattice.output(0, needed), &mut spread[needed % 2]);
                            }
                            next_to_spread = row + 2;
                            batch.decide(tile, layers, &spread[row % 2], &spread[1 - row % 2]);
                        }
                    }
                }
                batch.finish(tile);
            }
        }
    }

    /// For any other density: blends its inputs, and runs its program wherever bounds leave a doubt.
    #[inline(always)]
    fn compute_density<S: Simd>(&mut self, simd: S, patch: &Patch, tile: &mut Tile, slab: Range<usize>) {
        let step = patch.plan.step;
        for x in &patch.x.rows {
            for z in &patch.z.runs {
                let mut batch = Batch::new(x, z, patch.plan.layout.on_lattice);
                let [lane_x, lane_z] = batch.positions(patch.origin);
                self.blocks.set_columns(&lane_x, &lane_z);
                self.climb(simd, &batch, 0, step);
                for (row, span) in slab.clone().enumerate() {
                    self.climb(simd, &batch, row + 1, step);
                    let density = self.blocks.bound(patch.y_range(&(span..span + 1)), &self.ranges).next();
                    match density.and_then(Interval::is_solid) {
                        Some(true) => batch.fill(tile, patch.layers(span)),
                        Some(false) => {}
                        None => self.compute_span(patch, tile, &mut batch, patch.layers(span)),
                    }
                }
                batch.finish(tile);
            }
        }
    }

    /// Makes the top of the last span the bottom of the next, and lattice row `row` its top.
    #[inline(always)]
    fn climb<S: Simd>(&mut self, simd: S, batch: &Batch, row: usize, step: usize) {
        for (input, rows) in self.blended.iter_mut().enumerate() {
            rows[0] = rows[step];
            batch.spread(simd, self.lattice.output(input, row), &mut rows[step]);
            let top = Interval::around(&rows[step]);
            self.ranges[input] = std::mem::replace(&mut self.top_ranges[input], top).union(top);
        }
    }

    #[inline(always)]
    fn compute_span(&mut self, patch: &Patch, tile: &mut Tile, batch: &mut Batch, layers: Range<usize>) {
        let step = layers.len();
        for rows in &mut self.blended {
            fill_span(rows, step);
        }
        let heights: [_; MAX_ROWS] = std::array::from_fn(|row| patch.y(layers.start + row));
        self.blocks.run(&heights[..=step], &self.blended);
        for (row, layer) in layers.enumerate() {
            batch.decide(tile, layer..layer + 1, self.blocks.output(0, row), self.blocks.output(0, row + 1));
        }
    }
}

/// Blends the rows between the first and row `step`.
#[inline(always)]
pub(super) fn fill_span(rows: &mut [Lanes<f32>], step: usize) {
    let (bottom, top) = (rows[0], rows[step]);
    for (row, lanes) in rows.iter_mut().enumerate().take(step).skip(1) {
        lanes.assign(|lane| lerp(row as f32 / step as f32, bottom[lane], top[lane]));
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
