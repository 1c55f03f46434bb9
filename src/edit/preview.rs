//! Thumbnails of nodes: a heat map of a function from above or from the side.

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

        let step = f64::from(recipe.height) / height as f64;
        let middle = f64::from(recipe.min_y).midpoint(recipe.ceiling().into());
        let mut values = function
            .sample(&mut evaluator, &[pixel_centres(x, step, width), pixel_centres(middle, -step, height), vec![z]]);
        let is_flat = values.iter().zip(&values[width..]).all(|(above, below)| above.total_cmp(below).is_eq());
        if is_flat {
            let grid = [
                pixel_centres(x, MAP_SCALE, width),
                vec![recipe.sea_level.into()],
                pixel_centres(z, MAP_SCALE, height),
            ];
            values = function.sample(&mut evaluator, &grid);
        }
        let finite = || values.iter().copied().filter(|&value| is_finite(value));
        let low = finite().reduce(f32::min).unwrap_or_default();
        let high = finite().reduce(f32::max).unwrap_or_default();
        let scale = ColourScale::spanning(low, high);
        Self { is_flat, range: [low, high], pixels: values.iter().map(|&value| scale.colour(value)).collect() }
    }
}

/// The block coordinates of `count` pixels that lie `step` apart, around `middle`.
fn pixel_centres(middle: f64, step: f64, count: usize) -> Vec<f64> {
    (0..count).map(|index| (middle + (index as f64 + 0.5 - count as f64 / 2.0) * step).floor()).collect()
}
