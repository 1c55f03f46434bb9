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
    /// How many blocks it spans, from left to right.
    pub width_blocks: f64,
    /// How far down it the block that it was drawn around is, from 0 to 1. Across, that is in the middle.
    pub mark: f32,
    /// Row by row.
    pub pixels: Vec<Rgb>,
}

impl Preview {
    /// In pixels.
    pub const SIZE: [usize; 2] = [128, 44];

    /// The picture of `node` around a block. A `zoom` above 1 magnifies it, and one below 1 only widens it.
    pub fn new(recipe: &Recipe, node: NodeId, [x, y, z]: [f64; 3], zoom: f64) -> Self {
        let function = GridFunction::new(recipe, node, Markers::Ignored);
        let mut evaluator = Evaluator::new(Level::new());
        let [width, height] = Self::SIZE;

        let mut side_view = |zoom: f64| {
            let span = f64::from(recipe.height) / zoom.max(1.0);
            let middle = y.min(f64::from(recipe.ceiling()) - span / 2.0).max(f64::from(recipe.min_y) + span / 2.0);
            let step = f64::from(recipe.height) / height as f64 / zoom;
            let grid = [pixel_centres(x, step, width), pixel_centres(middle, -span / height as f64, height), vec![z]];
            (function.sample(&mut evaluator, &grid), step, 0.5 + (middle - y - 0.5) / span)
        };
        let (whole_height, ..) = side_view(1.0);
        let is_flat =
            whole_height.iter().zip(&whole_height[width..]).all(|(above, below)| above.total_cmp(below).is_eq());
        let (values, step, mark) = if is_flat {
            let step = MAP_SCALE / zoom;
            let grid = [pixel_centres(x, step, width), vec![recipe.sea_level.into()], pixel_centres(z, step, height)];
            (function.sample(&mut evaluator, &grid), step, 0.5)
        } else {
            side_view(zoom)
        };
        let finite = || values.iter().copied().filter(|&value| is_finite(value));
        let low = finite().reduce(f32::min).unwrap_or_default();
        let high = finite().reduce(f32::max).unwrap_or_default();
        let scale = ColourScale::spanning(low, high);
        let pixels = values.iter().map(|&value| scale.colour(value)).collect();
        Self { is_flat, range: [low, high], width_blocks: step * width as f64, mark: mark as f32, pixels }
    }
}

/// The block coordinates of `count` pixels that lie `step` apart, around `middle`.
fn pixel_centres(middle: f64, step: f64, count: usize) -> Vec<f64> {
    (0..count).map(|index| (middle + (index as f64 + 0.5 - count as f64 / 2.0) * step).floor()).collect()
}
