//! A small picture of any node.

use std::sync::Arc;

use fearless_simd::Level;

use crate::density::{Evaluator, Interpolation, Interval, NodeId, Program};
use crate::export::map::{Field, Rgb};
use crate::lanes::{LANES, Lanes};
use crate::recipe::Recipe;

/// Blocks for each pixel of a picture from above.
const MAP_SCALE: f64 = 8.0;

/// A function's values around a place: from above if it is the same at every height, and else in an
/// upright slice along x, from the world's ceiling to its floor.
pub struct Preview {
    /// Whether it is from above.
    pub is_flat: bool,
    /// The lowest and the highest value in it.
    pub range: [f32; 2],
    /// Row by row.
    pub pixels: Vec<Rgb>,
}

impl Preview {
    /// In pixels.
    pub const SIZE: [usize; 2] = [LANES, 44];

    /// The picture of `node` around the column at `centre`.
    pub fn new(recipe: &Recipe, node: NodeId, [x, z]: [f64; 2]) -> Self {
        let mut evaluator = Evaluator::new(Level::new());
        evaluator.load(&Arc::new(Program::compile(&recipe.graph, &[node], Interpolation::PassThrough, 1)));
        let [width, height] = Self::SIZE.map(|pixels| pixels as f64);
        let mut sample = |scale: f64, y_and_z: &dyn Fn(f64) -> [f64; 2]| {
            let (across, mut values) =
                (Lanes::from_fn(|lane| (x + (lane as f64 - width / 2.0) * scale).floor()), Vec::new());
            for [y, z] in (0..Self::SIZE[1]).map(|row| y_and_z(row as f64 + 0.5).map(f64::floor)) {
                evaluator.set_columns(&across, &Lanes::splat(z));
                let _ = evaluator.bound(Interval::new(y, y), &[]);
                evaluator.run(&[y], &[]);
                values.extend(evaluator.output(0, 0).0);
            }
            values
        };
        let (scale, sea) = (f64::from(recipe.height) / height, f64::from(recipe.sea_level));
        let mut values = sample(scale, &|row| [f64::from(recipe.ceiling()) - row * scale, z]);
        let is_flat = values.iter().zip(&values[LANES..]).all(|(above, below)| above.total_cmp(below).is_eq());
        if is_flat {
            values = sample(MAP_SCALE, &|row| [sea, z + (row - height / 2.0) * MAP_SCALE]);
        }
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        let range @ [low, high] = [f32::min, f32::max].map(|pick| finite().reduce(pick).unwrap_or_default());
        let mut field = Field::new(recipe, node, sea);
        field.range = if low < high { low..=high } else { -1.0..=1.0 };
        Self { is_flat, range, pixels: values.iter().map(|&value| field.colour(value)).collect() }
    }
}
