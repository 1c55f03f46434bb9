//! Batched evaluation of the fields that have one value for each column: the biome, the forest, the waterline and
//! the limits of the surface rules and of `[scatter]`.
//!
//! The biome and the forest are read at y = 0. In a limit, y is that of the column's top block.

use std::sync::Arc;

use fearless_simd::Level;

use super::lattice::DensityPrograms;
use super::voxel::Plane;
use crate::density::{Evaluator, Interpolation, NoiseMemo, Program, SampleContext};
use crate::lanes::Lanes;
use crate::recipe::{Recipe, SurfaceRule};

/// The outputs of [`FieldPrograms::flat`] that come before the limits.
const BIOME: usize = 0;
const FOREST: usize = 1;
const WATERLINE: usize = 2;

/// Which output of which program a limit is.
#[derive(Clone, Copy)]
enum Limit {
    Flat(usize),
    AtTop(usize),
}

/// A world's fields, compiled for one level of detail.
pub(crate) struct FieldPrograms {
    flat: Arc<Program>,
    /// Computes the limits that read y. Most worlds have none.
    at_top: Option<Arc<Program>>,
    /// [`SurfaceRule::LIMITS`] for each surface rule, and then for each entry of `[scatter]`.
    limits: Vec<Limit>,
}

impl FieldPrograms {
    pub fn new(recipe: &Recipe, stride: u32) -> Self {
        let limits = recipe.limit_functions();
        let fields = [recipe.biome, recipe.features.forest, recipe.waterline].into_iter().chain(limits);
        let fields: Vec<_> = fields.map(|node| (node, SampleContext::Quart)).collect();
        let (graph, mut flat) = recipe.graph.resolve_markers(&fields, recipe.cell.width);
        let mut at_top = Vec::new();
        let mut limits = Vec::new();
        for node in flat.split_off(WATERLINE + 1) {
            if graph.varies_y(node) {
                limits.push(Limit::AtTop(at_top.len()));
                at_top.push(node);
            } else {
                limits.push(Limit::Flat(flat.len()));
                flat.push(node);
            }
        }
        let compile = |outputs: &[_], interpolation| Arc::new(Program::compile(&graph, outputs, interpolation, stride));
        Self {
            flat: compile(&flat, Interpolation::PassThrough),
            at_top: (!at_top.is_empty()).then(|| compile(&at_top, Interpolation::Scattered)),
            limits,
        }
    }

    /// From now on, takes what 2D noise samples it can from `density`: see [`FieldEvaluator::reuse_noises`].
    pub fn share_noises_of(&mut self, density: &mut DensityPrograms) {
        density.share_noises(Arc::make_mut(&mut self.flat));
    }
}

/// Runs [`FieldPrograms`] on a batch of columns: first [`Self::run_flat`], then [`Self::run_at_tops`] for the limits.
pub(crate) struct FieldEvaluator {
    flat: Evaluator,
    at_top: Evaluator,
    /// The outputs of `at_top`, in the precision of those of `flat`.
    at_top_outputs: Vec<Lanes<f32>>,
    limits: Vec<Limit>,
}

impl FieldEvaluator {
    pub fn new(simd: Level) -> Self {
        Self {
            flat: Evaluator::new(simd),
            at_top: Evaluator::new(simd),
            at_top_outputs: Vec::new(),
            limits: Vec::new(),
        }
    }

    pub fn load(&mut self, programs: &FieldPrograms) {
        self.flat.load(&programs.flat);
        if let Some(at_top) = &programs.at_top {
            self.at_top.load(at_top);
        }
        let at_top = programs.limits.iter().filter(|limit| matches!(limit, Limit::AtTop(_)));
        self.at_top_outputs.resize(at_top.count(), Lanes::default());
        self.limits.clone_from(&programs.limits);
    }

    pub fn noise_memo(&mut self) -> &mut Option<NoiseMemo> {
        &mut self.flat.memo
    }

    /// Supplies the shared noises for the next batch. `gather` picks that batch's columns out of a tile's samples.
    pub fn reuse_noises(&mut self, samples: &[Plane<f32>], gather: impl Fn(&Plane<f32>) -> Lanes<f32>) {
        for (shared, plane) in self.flat.shared_noises.iter_mut().zip(samples) {
            *shared = gather(plane);
        }
    }

    /// Computes the biome, the forest, the waterline, and the limits that do not read y.
    pub fn run_flat(&mut self, x: &Lanes<f64>, z: &Lanes<f64>) {
        self.flat.run_flat(x, z);
    }

    /// Computes the other limits, given the y of each column's top block.
    pub fn run_at_tops(&mut self, x: &Lanes<f64>, heights: &Lanes<f32>, z: &Lanes<f64>) {
        if self.at_top_outputs.is_empty() {
            return;
        }
        self.at_top.set_points(&[*x, Lanes::from_fn(|lane| heights[lane].into()), *z], &[]);
        for (index, output) in self.at_top_outputs.iter_mut().enumerate() {
            let values = self.at_top.at_points(index);
            output.assign(|lane| values[lane] as f32);
        }
    }

    #[inline(always)]
    pub fn biome(&self) -> &Lanes<f32> {
        self.flat.output(BIOME, 0)
    }

    #[inline(always)]
    pub fn forest(&self) -> &Lanes<f32> {
        self.flat.output(FOREST, 0)
    }

    #[inline(always)]
    pub fn waterline(&self) -> &Lanes<f32> {
        self.flat.output(WATERLINE, 0)
    }

    /// The `when` of the rule with this index, unless it reads y.
    #[inline(always)]
    pub fn flat_when(&self, rule: usize) -> Option<&Lanes<f32>> {
        match self.limits[SurfaceRule::LIMITS * (rule + 1) - 1] {
            Limit::Flat(output) => Some(self.flat.output(output, 0)),
            Limit::AtTop(_) => None,
        }
    }

    /// The limits of the rule with this index, in the order of [`SurfaceRule::limits`].
    #[inline(always)]
    pub fn limits(&self, rule: usize) -> [&Lanes<f32>; SurfaceRule::LIMITS] {
        std::array::from_fn(|which| match self.limits[SurfaceRule::LIMITS * rule + which] {
            Limit::Flat(output) => self.flat.output(output, 0),
            Limit::AtTop(output) => &self.at_top_outputs[output],
        })
    }
}
