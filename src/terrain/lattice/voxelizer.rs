//! Voxelization of a density, with interval arithmetic to skip empty and full space.
//!
//! A tile is done one patch at a time: see [`super::layout`]. A *span* is the layers from one lattice height to the
//! next, and a *slab* is as many spans as are evaluated together. Interval bounds decide the spans of open sky and deep
//! rock. The rest are sampled, and only the spans whose corners differ in sign are interpolated.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::batch::{Batch, layer_bits, node_lanes, solid_lanes};
use super::cache::LatticeCache;
use super::density::{DensityEvaluator, DensityPrograms};
use super::interpolate::fill_span;
use super::layout::{PATCH_NODES, Strip};
use super::pilot::{Pilot, PilotColumn};
use crate::density::{Interval, MAX_ROWS, NoiseMemo, SavedColumns};
use crate::lanes::Lanes;
use crate::terrain::voxel::{Plane, SPAN, Tile, bits_below};

// Where every column is on the lattice, every patch is whole.
const _: () = assert!(SPAN.is_multiple_of(PATCH_NODES));

/// A tile that shows only its outside is sampled to this many layers beneath the lowest ground of each patch.
const EXTERIOR_DEPTH: usize = 16;
/// In search of that depth, it goes down by this many spans at a time.
const DESCENT_SPANS: usize = 2;

/// The buffers that one thread needs to voxelize tiles.
pub(crate) struct Voxelizer {
    simd: Level,
    density: DensityEvaluator,
    /// For each interpolated value, its range at the top of the span at hand.
    top_ranges: Vec<Interval>,
    /// For each batch of the patch, what the program of the blocks has computed for its columns.
    columns: Vec<SavedColumns>,
    /// For each plane, the bits that the whole patch has.
    patch_bits: Vec<u32>,
    /// What was pruned of the last patch of this tile, which is a good guess for the next.
    last_pruned: Option<PrunedSpans>,
    /// The samples of each shared 2D noise over the last tile: see [`DensityPrograms::share_noises`].
    pub noise_samples: Vec<Plane<f32>>,
    /// Kept for its memory.
    pilot: Option<Pilot>,
}

/// How many spans at each end of a patch were decided by bounds alone.
#[derive(Clone, Copy)]
struct PrunedSpans {
    bottom: usize,
    top: usize,
}

struct Patch<'a> {
    /// Its place among the tile's patches.
    index: usize,
    programs: &'a DensityPrograms,
    x: &'a Strip,
    z: &'a Strip,
    origin: [f64; 2],
    min_y: f64,
    /// With this, what is buried may be filled in without being sampled.
    pilot: Option<PilotColumn<'a>>,
}

impl Patch<'_> {
    #[inline(always)]
    fn layers(&self, span: usize) -> Range<usize> {
        span * self.programs.step..(span + 1) * self.programs.step
    }

    #[inline(always)]
    fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        let on_lattice = self.programs.layout.on_lattice;
        self.x.rows.iter().flat_map(move |x| self.z.runs.iter().map(move |z| Batch::new(x, z, on_lattice)))
    }

    /// Whether all that lies below `span` is so far beneath the ground that it cannot be seen. The spans from there up
    /// are in `tile`, but for the bits that the whole patch has.
    fn is_buried_below(&self, span: usize, tile: &Tile, patch_bits: &[u32]) -> bool {
        let Some(pilot) = self.pilot else { return false };
        let end = span * self.programs.step;
        let columns = || self.x.columns.clone().flat_map(|x| self.z.columns.clone().map(move |z| x * SPAN + z));
        let is_solid =
            |&column: &usize| tile.solid.contains(column, end) || patch_bits[end / 32] >> (end % 32) & 1 == 1;
        // Beneath floating land, the tops say nothing of the ground below.
        columns().all(|column| tile.tops[column] >= (end + EXTERIOR_DEPTH) as f32)
            && 4 * columns().filter(is_solid).count() >= 3 * columns().count()
            && pilot.is_rock_below(end)
    }

    /// How many spans below `end` to evaluate together.
    fn slab_spans(&self, end: usize) -> usize {
        let Some(pilot) = self.pilot else { return MAX_ROWS - 1 };
        let likely_end = pilot.top_layer().saturating_sub(EXTERIOR_DEPTH) / self.programs.step;
        let may_stop = pilot.is_rock_below(likely_end.min(end) * self.programs.step);
        if may_stop { end.saturating_sub(likely_end).clamp(DESCENT_SPANS, MAX_ROWS - 1) } else { MAX_ROWS - 1 }
    }

    fn y(&self, layer: usize) -> f64 {
        self.min_y + layer as f64
    }

    /// From the bottom of the first span to the lattice height above the last.
    fn y_range(&self, spans: &Range<usize>) -> Interval {
        Interval::new(self.y(spans.start * self.programs.step), self.y(spans.end * self.programs.step))
    }
}

impl Voxelizer {
    pub fn new(simd: Level) -> Self {
        Self {
            simd,
            density: DensityEvaluator::new(simd),
            top_ranges: Vec::new(),
            columns: Vec::new(),
            patch_bits: Vec::new(),
            last_pruned: None,
            noise_samples: Vec::new(),
            pilot: None,
        }
    }

    pub fn noise_memo(&mut self) -> &mut Option<NoiseMemo> {
        &mut self.density.lattice.memo
    }

    /// Sets the solid blocks and the tops of an empty tile. The lattice rows that are computed go to `cache`.
    pub fn voxelize(&mut self, programs: &DensityPrograms, tile: &mut Tile, cache: Option<&mut LatticeCache>) {
        self.voxelize_patches(programs, &programs.layout.strips, tile, cache, None);
    }

    /// Like [`Self::voxelize`], but where each column is on the lattice, caves well beneath the ground may be left solid.
    pub fn voxelize_exterior(&mut self, programs: &DensityPrograms, tile: &mut Tile) {
        if !programs.layout.on_lattice {
            return self.voxelize(programs, tile, None);
        }
        let mut pilot = self.pilot.take().unwrap_or_else(|| Pilot(Tile::empty()));
        pilot.0.reset(tile.key, tile.min_y, tile.height);
        self.voxelize_patches(programs, &[Pilot::strip(tile.key.stride())], &mut pilot.0, None, None);
        self.voxelize_patches(programs, &programs.layout.strips, tile, None, Some(&pilot));
        self.pilot = Some(pilot);
    }

    fn voxelize_patches(
        &mut self,
        programs: &DensityPrograms,
        strips: &[Strip],
        tile: &mut Tile,
        mut cache: Option<&mut LatticeCache>,
        pilot: Option<&Pilot>,
    ) {
        self.density.load(programs);
        self.noise_samples.resize(self.noise_samples.len().max(self.density.lattice.shared_noises.len()), [0.0; _]);
        self.top_ranges.resize(programs.inputs(), Interval::UNKNOWN);
        if let Some(cache) = &mut cache {
            cache.reset(&programs.layout, programs.inputs(), tile.height / programs.step + 1);
        }
        self.last_pruned = None;
        let origin = tile.key.origin().map(|blocks| blocks as f64);
        for (index, (x, z)) in strips.iter().flat_map(|x| strips.iter().map(move |z| (x, z))).enumerate() {
            let pilot = pilot.map(|pilot| pilot.column_in(x, z));
            let patch = Patch { index, programs, x, z, origin, min_y: tile.min_y.into(), pilot };
            self.voxelize_patch(&patch, tile, cache.as_deref_mut());
        }
        dispatch!(self.simd, _simd => cap_tops(tile));
    }

    fn voxelize_patch(&mut self, patch: &Patch, tile: &mut Tile, mut cache: Option<&mut LatticeCache>) {
        let [x, z] = patch.x.lattice(patch.z, patch.origin);
        self.density.lattice.set_columns(&x, &z);
        for (plane, nodes) in self.noise_samples.iter_mut().zip(&self.density.lattice.shared_noises) {
            for (row, nodes) in patch.x.columns.clone().zip(nodes.as_chunks::<PATCH_NODES>().0) {
                plane[row * SPAN + patch.z.columns.start..][..PATCH_NODES].copy_from_slice(nodes);
            }
        }
        self.patch_bits.clear();
        self.patch_bits.resize(tile.solid.planes().len(), 0);

        let batches = self.compute_columns(patch);
        self.density.blocks.assume_columns(&self.columns[..batches]);
        let all = tile.height / patch.programs.step;
        let guess = self.last_pruned;
        let bottom = self.prune_most(patch, all, guess.map(|pruned| pruned.bottom), |count| 0..count);
        let top = all - self.prune_most(patch, all - bottom, guess.map(|pruned| pruned.top), |count| all - count..all);
        self.last_pruned = Some(PrunedSpans { bottom, top: all - top });
        let mut end = top;
        while end > bottom {
            if patch.is_buried_below(end, tile, &self.patch_bits) {
                self.fill(patch, bottom..end);
                break;
            }
            let first = end.saturating_sub(patch.slab_spans(end)).max(bottom);
            let slab = first..end;
            end = first;
            self.density.blocks.assume_columns(&self.columns[..batches]);
            if !self.prune(patch, slab.clone()) {
                self.voxelize_slab(patch, tile, slab.clone());
                if let Some(cache) = &mut cache {
                    cache.keep(patch.index, first, slab.len() + 1, &self.density.lattice);
                }
            }
        }
        dispatch!(self.simd, _simd => {
            for (plane, &bits) in tile.solid.planes_mut().iter_mut().zip(&self.patch_bits).filter(|pair| *pair.1 != 0) {
                for row in patch.x.columns.clone() {
                    for word in plane[row * SPAN..][patch.z.columns.clone()].iter_mut() {
                        *word |= bits;
                    }
                }
            }
        });
    }

    /// Computes what the blocks read of their own columns, once for all slabs. Its exact ranges let the slabs be pruned.
    /// Returns the number of batches that were saved.
    fn compute_columns(&mut self, patch: &Patch) -> usize {
        if !patch.programs.blocks.as_ref().is_some_and(|blocks| blocks.reads_columns()) {
            return 0;
        }
        let count = patch.x.rows.len() * patch.z.runs.len();
        self.columns.resize_with(count.max(self.columns.len()), SavedColumns::default);
        for (batch, saved) in patch.batches().zip(&mut self.columns) {
            let [x, z] = batch.positions(patch.origin);
            self.density.blocks.set_columns(&x, &z);
            self.density.blocks.save_columns(saved);
        }
        count
    }

    /// Decides as many spans as it can from bounds alone, up to `most`, from one end of the patch. Returns how many.
    /// It is a binary search that first tries the counts round `guess`.
    fn prune_most(
        &mut self,
        patch: &Patch,
        most: usize,
        guess: Option<usize>,
        spans: impl Fn(usize) -> Range<usize>,
    ) -> usize {
        let mut pruned = 0;
        let mut limit = most;
        let mut guesses = guess.into_iter().flat_map(|guess| [guess, guess + 1, guess.saturating_sub(1)]);
        while pruned < limit {
            let count =
                guesses.find(|count| (pruned + 1..=limit).contains(count)).unwrap_or((pruned + limit).div_ceil(2));
            if self.prune(patch, spans(count)) { pruned = count } else { limit = count - 1 }
        }
        pruned
    }

    /// Decides `spans` from bounds alone, and says whether that was possible.
    fn prune(&mut self, patch: &Patch, spans: Range<usize>) -> bool {
        let y = patch.y_range(&spans);
        self.density.bound_lattice(y);
        let is_solid = self.density.is_solid(patch.programs, y);
        if is_solid == Some(true) {
            self.fill(patch, spans);
        }
        is_solid.is_some()
    }

    /// Makes `spans` solid in the whole patch.
    fn fill(&mut self, patch: &Patch, spans: Range<usize>) {
        let [start, end] = [spans.start, spans.end].map(|span| (span * patch.programs.step) as i32);
        for (plane, bits) in self.patch_bits.iter_mut().enumerate() {
            *bits |= bits_below(end, plane) & !bits_below(start, plane);
        }
    }

    /// Samples and decides the spans that were bounded last.
    fn voxelize_slab(&mut self, patch: &Patch, tile: &mut Tile, slab: Range<usize>) {
        let heights: [_; MAX_ROWS] = std::array::from_fn(|row| patch.y((slab.start + row) * patch.programs.step));
        self.density.lattice.run(&heights[..=slab.len()], &[]);
        match patch.programs.blocks {
            None => dispatch!(self.simd, simd => self.interpolate_density(simd, patch, tile, slab)),
            Some(_) => dispatch!(self.simd, simd => self.compute_density(simd, patch, tile, slab)),
        }
    }

    /// For a density that is itself interpolated: the signs at the corners tell which spans need work.
    #[inline(always)]
    fn interpolate_density<S: Simd>(&mut self, simd: S, patch: &Patch, tile: &mut Tile, slab: Range<usize>) {
        let mut signs = [0; MAX_ROWS];
        for (row, signs) in signs[..=slab.len()].iter_mut().enumerate() {
            *signs = solid_lanes(simd, self.density.lattice.output(0, row));
        }
        let is_solid = |row: usize, nodes: u128| {
            let all = signs[row] & signs[row + 1] & nodes;
            let any = (signs[row] | signs[row + 1]) & nodes;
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
                let mut batch = Batch::new(x, z, patch.programs.layout.on_lattice);
                let nodes = node_lanes(&x.nodes, &z.nodes);
                let mut next_to_spread = 0;
                for row in mixed.clone() {
                    let layers = patch.layers(slab.start + row);
                    match is_solid(row, nodes) {
                        Some(true) => batch.fill(tile, layers),
                        Some(false) => {}
                        None => {
                            for needed in next_to_spread.max(row)..row + 2 {
                                batch.spread(simd, self.density.lattice.output(0, needed), &mut spread[needed % 2]);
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

    /// For any other density: interpolates its inputs, and runs its program wherever bounds leave a doubt.
    #[inline(always)]
    fn compute_density<S: Simd>(&mut self, simd: S, patch: &Patch, tile: &mut Tile, slab: Range<usize>) {
        let step = patch.programs.step;
        for (index, mut batch) in patch.batches().enumerate() {
            if let Some(saved) = self.columns.get(index) {
                self.density.blocks.restore_columns(saved);
            }
            self.load_span(simd, &batch, 0, step);
            for (row, span) in slab.clone().enumerate() {
                self.load_span(simd, &batch, row + 1, step);
                match self.density.is_solid(patch.programs, patch.y_range(&(span..span + 1))) {
                    Some(true) => batch.fill(tile, patch.layers(span)),
                    Some(false) => {}
                    None => self.compute_span(patch, tile, &mut batch, patch.layers(span)),
                }
            }
            batch.finish(tile);
        }
    }

    /// Makes the top of the last span the bottom of the next, and lattice row `row` its top.
    #[inline(always)]
    fn load_span<S: Simd>(&mut self, simd: S, batch: &Batch, row: usize, step: usize) {
        for (input, rows) in self.density.interpolated.iter_mut().enumerate() {
            rows[0] = rows[step];
            batch.spread(simd, self.density.lattice.output(input, row), &mut rows[step]);
            let top = Interval::around(&rows[step]);
            self.density.ranges[input] = self.top_ranges[input].union(top);
            self.top_ranges[input] = top;
        }
    }

    #[inline(always)]
    fn compute_span(&mut self, patch: &Patch, tile: &mut Tile, batch: &mut Batch, layers: Range<usize>) {
        let step = layers.len();
        for rows in &mut self.density.interpolated {
            fill_span(rows, step);
        }
        let heights: [_; MAX_ROWS] = std::array::from_fn(|row| patch.y(layers.start + row));
        self.density.blocks.run(&heights[..=step], &self.density.interpolated);
        for (row, layer) in layers.enumerate() {
            let here = self.density.blocks.output(0, row);
            let above = self.density.blocks.output(0, row + 1);
            batch.decide(tile, layer..layer + 1, here, above);
        }
    }
}

/// A column that is solid up to the ceiling never falls through zero, so its top is set here.
#[inline(always)]
fn cap_tops(tile: &mut Tile) {
    let last = tile.height - 1;
    let ceiling = tile.height as f32 - 0.5;
    for (top, word) in tile.tops.iter_mut().zip(tile.solid.plane(last / 32)) {
        *top = if word >> (last % 32) & 1 == 1 { ceiling } else { *top };
    }
}
