//! A function of the recipe as a heat map.

use fearless_simd::Level;

use super::colour::{ColourScale, Rgb, from_rgb, is_finite, to_rgb};
use super::drawing::{Drawing, Reading};
use super::grid::{GridFunction, Markers};
use super::plane::Plane;
use super::view::View;
use crate::density::{Axis, Evaluator, NodeId};
use crate::export::Area;
use crate::recipe::Recipe;

/// A function's usual range is estimated on a grid with this many random x and this many random z.
const SURVEY_SIDE: usize = 32;
/// How far from the origin that grid reaches, in blocks.
const SURVEY_RADIUS: i32 = 30_000;
/// How many heights that grid has, for an upright plane.
const SURVEY_HEIGHTS: u32 = 8;

const CONTOUR: glam::Vec3 = glam::Vec3::new(16.0, 18.0, 24.0);

/// A function on a plane, and the colours of its values.
#[derive(Clone, Debug)]
pub struct Field {
    function: GridFunction,
    markers: Markers,
    plane: Plane,
    /// It starts as the function's usual values in this world, whatever area is drawn later.
    pub scale: ColourScale,
    /// Whether a line is drawn where the function passes through zero.
    pub has_contour: bool,
}

impl Field {
    /// As a map shows it: on the horizontal plane at `y`, with its markers ignored.
    pub fn new(recipe: &Recipe, function: NodeId, y: f64) -> Self {
        Self::on(recipe, function, Plane { axis: Axis::Y, offset: y }, Markers::Ignored)
    }

    /// On any plane. Where markers are applied, each pixel has the value of one block.
    pub fn on(recipe: &Recipe, function: NodeId, plane: Plane, markers: Markers) -> Self {
        let function = GridFunction::new(recipe, function, markers);
        Self { scale: usual_scale(recipe, &function, plane), function, markers, plane, has_contour: false }
    }

    pub(super) fn draw(&self, evaluator: &mut Evaluator, view: View) -> Drawing {
        // The contour needs each pixel's neighbours, so an apron of one pixel is sampled too.
        let apron = i64::from(self.has_contour);
        let image = view.pixels();
        let sampled = Area::spanning(view.size().map(|pixels| -apron..i64::from(pixels) + apron));
        let values = self.sample(evaluator, view, sampled);
        let mut drawing = Drawing::with_capacity(image.count());
        let [_, rows] = image.ranges();
        for row in rows {
            let start = sampled.index([0, row]);
            for index in start..start + image.width() {
                let value = values[index];
                let mut colour = self.scale.colour(value);
                if self.has_contour && is_finite(value) {
                    let neighbours = [index - 1, index + 1, index - sampled.width(), index + sampled.width()];
                    colour = with_contour(colour, value, neighbours.map(|neighbour| values[neighbour]));
                }
                drawing.push(colour, Reading::Value(value));
            }
        }
        drawing
    }

    /// The values of some pixels, row by row.
    fn sample(&self, evaluator: &mut Evaluator, view: View, pixels: Area) -> Vec<f32> {
        let offset = if self.markers == Markers::Applied { self.plane.offset.floor() } else { self.plane.offset };
        let mut grid = [(); 3].map(|()| vec![offset]);
        for (side, (axis, pixels)) in self.plane.axes().into_iter().zip(pixels.ranges()).enumerate() {
            let cell = self.function.cell_size().map(|size| size[axis as usize]);
            let coordinate = |pixel: i64| {
                let centre = self.plane.flip([view.position(side, pixel as f64 + 0.5); 2])[side];
                match (self.markers, cell.filter(|cell| view.scale() % cell == 0.0)) {
                    // A block is decided at its lowest corner, and that value belongs in the middle of its square.
                    (Markers::Ignored, _) => centre - 0.5,
                    (Markers::Applied, None) => centre.floor(),
                    // A pixel that holds whole cells shows a block at a corner, which needs no other corner.
                    (Markers::Applied, Some(cell)) => ((centre - 0.5) / cell).round() * cell,
                }
            };
            grid[axis as usize] = pixels.map(coordinate).collect();
        }
        self.function.sample(evaluator, &grid)
    }
}

/// Darkens a pixel by how near the function's zero passes to its centre, which anti-aliases the line.
fn with_contour(colour: Rgb, value: f32, neighbours: [f32; 4]) -> Rgb {
    let coverage = neighbours.map(|neighbour| nearness_of_zero(value, neighbour)).into_iter().fold(0.0, f32::max);
    if coverage > 0.0 { to_rgb(from_rgb(colour).lerp(CONTOUR, coverage.sqrt())) } else { colour }
}

/// 1 if the function is zero at the pixel's centre, falling to 0 at the neighbour's. Also 0 if both have one sign.
fn nearness_of_zero(value: f32, neighbour: f32) -> f32 {
    if (value > 0.0) == (neighbour > 0.0) { 0.0 } else { neighbour / (neighbour - value) }
}

/// Leaves out the rarest values at each end, so that one spike does not wash out the rest.
fn usual_scale(recipe: &Recipe, function: &GridFunction, plane: Plane) -> ColourScale {
    let mut random = fastrand::Rng::with_seed(0);
    // Corners of cells take the least work.
    let [width, height, _] = function.cell_size().unwrap_or([1.0; 3]);
    let snap = |blocks: f64, size: f64| (blocks / size).floor() * size;
    let mut scatter =
        || (0..SURVEY_SIDE).map(|_| snap(random.i32(-SURVEY_RADIUS..=SURVEY_RADIUS).into(), width)).collect();
    let y_of = |step| f64::from(recipe.min_y) + f64::from(recipe.height * (2 * step + 1) / (2 * SURVEY_HEIGHTS));
    let heights = if plane.is_upright() {
        (0..SURVEY_HEIGHTS).map(|step| snap(y_of(step), height)).collect()
    } else {
        vec![plane.offset]
    };
    let mut values = function.sample(&mut Evaluator::new(Level::new()), &[scatter(), heights, scatter()]);
    values.retain(|&value| is_finite(value));
    values.sort_unstable_by(f32::total_cmp);
    let rare = values.len() / 500;
    match values[rare..values.len() - rare] {
        [low, .., high] => ColourScale::spanning(low, high),
        _ => ColourScale::spanning(0.0, 0.0),
    }
}
