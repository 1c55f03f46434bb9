//! A function of the recipe as a heat map.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fearless_simd::Level;

use super::{Rgb, View, from_rgb, to_rgb};
use crate::density::{Evaluator, Interpolation, Interval, NodeId, Program};
use crate::lanes::{LANES, Lanes};
use crate::recipe::Recipe;

/// For values of both signs: blue below zero, pale at zero and red above.
const DIVERGING: [u32; 9] = [0x0B2A5B, 0x2166AC, 0x5BA3CF, 0xB5D7E8, 0xF7F5F0, 0xFAC8A8, 0xE58262, 0xB82531, 0x62061F];
/// For values of one sign: from dark to light.
const SEQUENTIAL: [u32; 9] = [0x1B1140, 0x432C7A, 0x3B528B, 0x2C728E, 0x21918C, 0x2FAE7F, 0x66C95F, 0xB2DC3A, 0xFBEA55];

/// A function's usual values are judged from this many batches of columns,
const SURVEY_BATCHES: usize = 16;
/// scattered up to this many blocks from the origin.
const SURVEY_RADIUS: i32 = 30_000;

/// A function on a level plane, and the colours of its values.
#[derive(Clone, Debug)]
pub struct Field {
    program: Arc<Program>,
    y: f64,
    /// The values at the two ends of the colour scale. Those beyond get the colour of the nearer end.
    pub range: RangeInclusive<f32>,
}

impl Field {
    /// The range starts as the function's usual values in this world, whatever area is drawn later.
    pub fn new(recipe: &Recipe, function: NodeId, y: f64) -> Self {
        let program = Arc::new(Program::compile(&recipe.graph, &[function], Interpolation::PassThrough, 1));
        let field = Self { program, y, range: 0.0..=0.0 };
        Self { range: field.usual_range(), ..field }
    }

    /// The colour of `value`, for a map or its legend.
    pub fn colour(&self, value: f32) -> Rgb {
        let (low, high) = (f64::from(*self.range.start()), f64::from(*self.range.end()));
        let value = f64::from(value);
        let (stops, fraction) = match low < 0.0 && high > 0.0 {
            true => (DIVERGING, 0.5 + 0.5 * value / if value < 0.0 { -low } else { high }),
            false => (SEQUENTIAL, (value - low) / (high - low)),
        };
        let place = fraction.clamp(0.0, 1.0) as f32 * (stops.len() - 1) as f32;
        let index = (place as usize).min(stops.len() - 2);
        let [below, above] = [index, index + 1].map(|stop| {
            let [_, colour @ ..] = stops[stop].to_be_bytes();
            from_rgb(colour)
        });
        to_rgb(below.lerp(above, place - index as f32))
    }

    pub(super) fn draw(&self, evaluator: &mut Evaluator, view: View) -> Vec<Rgb> {
        let [width, height] = view.size().map(|pixels| pixels as usize);
        // A block is decided at its lowest corner, and that value belongs in the middle of its square.
        let place = |axis, pixel: usize| view.position(axis, pixel as f64 + 0.5) - 0.5;
        let mut pixels = Vec::with_capacity(width * height);
        for row in 0..height {
            for start in (0..width).step_by(LANES) {
                let x = Lanes::from_fn(|lane| place(0, (start + lane).min(width - 1)));
                let values = self.sample(evaluator, &x, &Lanes::splat(place(1, row)));
                pixels.extend(values.iter().take(width - start).map(|&value| self.colour(value)));
            }
        }
        pixels
    }

    fn sample<'a>(&self, evaluator: &'a mut Evaluator, x: &Lanes<f64>, z: &Lanes<f64>) -> &'a Lanes<f32> {
        evaluator.load(&self.program);
        evaluator.set_columns(x, z);
        let _ = evaluator.bound(Interval::new(self.y, self.y), &[]);
        evaluator.run(&[self.y], &[]);
        evaluator.output(0, 0)
    }

    /// Leaves out the rarest values at each end, so that one spike does not wash out the rest.
    fn usual_range(&self) -> RangeInclusive<f32> {
        let (mut evaluator, mut random) = (Evaluator::new(Level::new()), fastrand::Rng::with_seed(0));
        let mut scatter = || Lanes(std::array::from_fn(|_| random.i32(-SURVEY_RADIUS..=SURVEY_RADIUS).into()));
        let mut values: Vec<_> =
            (0..SURVEY_BATCHES).flat_map(|_| self.sample(&mut evaluator, &scatter(), &scatter()).0).collect();
        values.sort_by(f32::total_cmp);
        let rare = values.len() / 500;
        let (low, high) = (values[rare], values[values.len() - 1 - rare]);
        let room = if low < high { 0.0 } else { low.abs().max(1.0) };
        low - room..=high + room
    }
}
