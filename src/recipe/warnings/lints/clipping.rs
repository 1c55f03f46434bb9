//! Finds land outside the world's layers, by sampling the density on a spiral of columns.

use std::sync::Arc;

use fearless_simd::Level;

use crate::density::{Evaluator, Interpolation, Interval, MAX_ROWS, Program, QUART, SampleContext};
use crate::lanes::{LANES, Lanes};
use crate::recipe::model::{MAX_HEIGHT, Recipe};
use crate::recipe::warnings::lint::Lint;
use crate::recipe::warnings::warning::{Fix, Warning, WarningKind};

/// How many columns are sampled, unless the density is very costly.
const COLUMNS: usize = 32 * LANES;
/// How far they reach from the first view, in blocks. They are densest near it.
const RADIUS: f64 = 8192.0;
/// The heights that are sampled in each, in blocks above the ceiling.
const OFFSETS: [i32; MAX_ROWS - 1] = [0, 8, 16, 24, 32, 48, 64, 80, 96, 128, 192, 256, 384, 512, 1024, 2048];
/// What is still solid this far above the ceiling is a roof or an endless pattern, which no height would fit.
const FAR_OFFSET: i32 = 1 << 20;
/// The height of a world is a multiple of this.
const STEP: i32 = 16;

/// The x and z of a column.
type Column = [f64; 2];

pub(super) fn check(lint: &Lint) {
    let recipe = lint.recipe;
    // The game cuts a pack's own terrain in the same place.
    let is_only_packs =
        lint.packs.is_some() && ["height", "min_y", "functions"].iter().all(|key| lint.root.get(key).is_none());
    if is_only_packs {
        return;
    }
    let count = [COLUMNS, LANES].into_iter().find(|&count| lint.can_afford(&[recipe.density], count, 2 * MAX_ROWS));
    let Some(count) = count else { return };

    let centre = recipe.view.at.map_or([0.0; 2], |[x, _, z]| [x, z]);
    let columns = spiral(centre, RADIUS, count, recipe);
    let mut sampler = Sampler::new(recipe);
    let density = || lint.root.get("functions").and_then(|table| table.get("density"));
    let warn = |key: &str, message: String, fix| {
        let field = lint.root.get(key).or_else(density).unwrap_or(lint.root.clone());
        lint.found.borrow_mut().push(Warning { kind: WarningKind::Clipped, fault: field.fault(message), fix });
    };

    let cut = sampler.cut_columns(&columns);
    if !cut.is_empty() && !sampler.is_roof(&columns[..LANES], cut.len() == columns.len()) {
        let Summit { column: [x, z], top } = sampler.summit(&cut);
        let what = format!("land is cut off at y = {}, the top of the world, as at x = {x}, z = {z}", recipe.ceiling());
        let height = top + STEP - recipe.min_y;
        if height <= MAX_HEIGHT.cast_signed() {
            let fix = Fix { key: "height", value: i64::from(height).into() };
            warn("height", format!("{what}; `height = {height}` fits it"), Some(fix));
        } else {
            warn("height", format!("{what}; even `height = {MAX_HEIGHT}` is too little, so lower the land"), None);
        }
    } else if sampler.is_all_below_floor(&columns) {
        let message = format!("all the land lies below y = {}, the floor of the world; lower `min_y`", recipe.min_y);
        warn("min_y", message, None);
    }
}

/// Columns at even steps of radius, each a golden angle from the last. They are corners of cells.
fn spiral(centre: Column, radius: f64, count: usize, recipe: &Recipe) -> Vec<Column> {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let grid = f64::from(recipe.cell.width).max(QUART.into());
    let column = |index: usize| {
        let distance = radius * index as f64 / count as f64;
        let (sin, cos) = (GOLDEN_ANGLE * index as f64).sin_cos();
        // Adding zero turns −0 into 0.
        [centre[0] + distance * cos, centre[1] + distance * sin].map(|blocks| (blocks / grid).round() * grid + 0.0)
    };
    (0..count).map(column).collect()
}

struct Summit {
    column: Column,
    /// Its highest solid y, rounded down to a [`STEP`].
    top: i32,
}

/// Samples the density, also outside the world's layers.
struct Sampler<'a> {
    recipe: &'a Recipe,
    evaluator: Evaluator,
}

impl<'a> Sampler<'a> {
    fn new(recipe: &'a Recipe) -> Self {
        let (graph, outputs) =
            recipe.graph.resolve_markers(&[(recipe.density, SampleContext::Quart)], recipe.cell.width);
        let mut evaluator = Evaluator::new(Level::new());
        evaluator.load(&Arc::new(Program::compile(&graph, &outputs, Interpolation::PassThrough, 1)));
        Self { recipe, evaluator }
    }

    /// For each of `columns`, the highest of `heights` at which it is solid. The heights go upwards.
    fn tops(&mut self, columns: &[Column], heights: &[i32]) -> Vec<Option<i32>> {
        let mut tops = vec![None; columns.len()];
        for (batch, tops) in columns.chunks(LANES).zip(tops.chunks_mut(LANES)) {
            let [x, z] = [0, 1].map(|axis| Lanes::from_fn(|lane| batch[lane.min(batch.len() - 1)][axis]));
            self.evaluator.set_columns(&x, &z);
            for slab in heights.chunks(MAX_ROWS) {
                let rows: Vec<f64> = slab.iter().map(|&y| y.into()).collect();
                let bound = self.evaluator.bound(Interval::new(rows[0], rows[rows.len() - 1]), &[]).next();
                if bound.and_then(Interval::is_solid) == Some(false) {
                    continue;
                }
                self.evaluator.run(&rows, &[]);
                for (row, &y) in slab.iter().enumerate() {
                    for (top, &density) in tops.iter_mut().zip(self.evaluator.output(0, row).iter()) {
                        if density > 0.0 {
                            *top = Some(y);
                        }
                    }
                }
            }
        }
        tops
    }

    fn count_solid(&mut self, columns: &[Column], y: i32) -> usize {
        self.tops(columns, &[y]).iter().flatten().count()
    }

    /// Those of `columns` that have land above the ceiling, the highest first.
    fn cut_columns(&mut self, columns: &[Column]) -> Vec<Column> {
        let tops = self.tops(columns, &OFFSETS.map(|offset| self.recipe.ceiling() + offset));
        let mut cut: Vec<_> = tops.into_iter().zip(columns).filter(|(top, _)| top.is_some()).collect();
        cut.sort_by_key(|&(top, _)| std::cmp::Reverse(top));
        cut.into_iter().map(|(_, &column)| column).collect()
    }

    /// Whether what lies above the ceiling is meant to close the world: it never ends, or it covers open space.
    fn is_roof(&mut self, columns: &[Column], covers_all: bool) -> bool {
        let recipe = self.recipe;
        let far: Vec<_> = (0..MAX_ROWS as i32).map(|row| recipe.ceiling() + FAR_OFFSET + 37 * row).collect();
        if self.tops(columns, &far).iter().any(Option::is_some) {
            return true;
        }
        let is_closed = covers_all && self.count_solid(columns, recipe.ceiling() - 1) == columns.len();
        is_closed && self.inner_heights().into_iter().any(|y| 2 * self.count_solid(columns, y) < columns.len())
    }

    /// Even steps from the floor up.
    fn inner_heights(&self) -> Vec<i32> {
        let step = self.recipe.height as usize / STEP as usize;
        (self.recipe.min_y..self.recipe.ceiling()).step_by(step).collect()
    }

    /// The highest column near those that are `cut`, found by hill climbing.
    fn summit(&mut self, cut: &[Column]) -> Summit {
        let recipe = self.recipe;
        let highest = recipe.min_y + MAX_HEIGHT.cast_signed();
        let heights: Vec<_> = (recipe.ceiling()..=highest).step_by(STEP as usize).collect();
        let mut best = Summit { column: cut[0], top: recipe.ceiling() };
        let mut candidates = cut[..cut.len().min(LANES)].to_vec();
        for radius in [256.0, 64.0, 16.0, 0.0] {
            for (top, &column) in self.tops(&candidates, &heights).into_iter().zip(&candidates) {
                if let Some(top) = top.filter(|&top| top > best.top) {
                    best = Summit { column, top };
                }
            }
            candidates = spiral(best.column, radius, LANES, recipe);
        }
        best
    }

    fn is_all_below_floor(&mut self, columns: &[Column]) -> bool {
        let nearest = &columns[..LANES];
        let heights = self.inner_heights();
        self.count_solid(nearest, self.recipe.min_y) == 0
            && self.count_solid(nearest, self.recipe.min_y - MAX_HEIGHT.cast_signed()) == nearest.len()
            && self.tops(columns, &heights).iter().all(Option::is_none)
    }
}
