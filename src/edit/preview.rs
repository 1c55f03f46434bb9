//! A small picture of any node.

use fearless_simd::Level;

use crate::density::{Evaluator, NodeId};
use crate::export::map::{ColourScale, GridFunction, Markers, Rgb, is_finite};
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
    pub const SIZE: [usize; 2] = [128, 44];

    /// The picture of `node` around the column at `centre`.
    pub fn new(recipe: &Recipe, node: NodeId, [x, z]: [f64; 2]) -> Self {
        let function = GridFunction::new(recipe, node, Markers::Ignored);
        let mut evaluator = Evaluator::new(Level::new());
        let [width, height] = Self::SIZE;
        let line = |middle: f64, step: f64, count: usize| {
            (0..count).map(|index| (middle + (index as f64 + 0.5 - count as f64 / 2.0) * step).floor()).collect()
        };
        let step = f64::from(recipe.height) / height as f64;
        let middle = f64::from(recipe.min_y).midpoint(recipe.ceiling().into());
        let mut values = function.sample(&mut evaluator, &[line(x, step, width), line(middle, -step, height), vec![z]]);
        let is_flat = values.iter().zip(&values[width..]).all(|(above, below)| above.total_cmp(below).is_eq());
        if is_flat {
            let grid = [line(x, MAP_SCALE, width), vec![recipe.sea_level.into()], line(z, MAP_SCALE, height)];
            values = function.sample(&mut evaluator, &grid);
        }
        let finite = || values.iter().copied().filter(|&value| is_finite(value));
        let range @ [low, high] = [f32::min, f32::max].map(|pick| finite().reduce(pick).unwrap_or_default());
        let scale = ColourScale::spanning(low, high);
        Self { is_flat, range, pixels: values.iter().map(|&value| scale.colour(value)).collect() }
    }
}
