//! Makes any noise repeat along x and z.
//!
//! A coordinate is wrapped into its period. In a band at the end of that, the noise is cross-faded with itself one period
//! back, which is what it continues into. The squares of the two weights sum to 1, so the band keeps the noise's variance.

use fearless_simd::{Level, dispatch};

use super::kernel::Points;
use crate::lanes::{LANES, Lanes, confine, row};

pub(super) struct Period {
    /// Along x and z.
    axes: [PeriodicAxis; 2],
}

/// What a cross-fade must know of the noise's values.
#[derive(Clone, Copy)]
pub(super) struct Distribution {
    /// Only the difference from this is weighted, since the weights sum to more than 1.
    pub mean: f64,
    /// The result is clamped to this magnitude.
    pub limit: f64,
}

#[derive(Clone, Copy)]
struct PeriodicAxis {
    period: f64,
    /// The width of the cross-fade, in blocks.
    band: f64,
}

/// One of the two places along an axis at which the noise is sampled, and how much it counts.
#[derive(Clone)]
struct Tap<T> {
    at: T,
    weight: T,
}

impl Period {
    /// Each band is one of `wavelengths` wide, or half of its period if that is less.
    pub fn new(periods: [f64; 2], wavelengths: [f64; 2]) -> Self {
        let axis =
            |index: usize| PeriodicAxis { period: periods[index], band: wavelengths[index].min(periods[index] / 2.0) };
        Self { axes: [axis(0), axis(1)] }
    }

    /// The mean number of samples of the noise that one value takes.
    pub fn samples_per_value(&self) -> f64 {
        self.axes.iter().map(|axis| 1.0 + axis.band / axis.period).product()
    }

    /// The repeating form of `noise`, which takes x and z.
    pub fn sample(&self, x: f64, z: f64, values: Distribution, noise: impl Fn(f64, f64) -> f64) -> f64 {
        let mut sum = 0.0;
        for x in self.axes[0].taps(x) {
            for z in self.axes[1].taps(z) {
                let weight = x.weight * z.weight;
                if weight > 0.0 {
                    sum += weight * (noise(x.at, z.at) - values.mean);
                }
            }
        }
        confine(values.mean + sum, values.limit)
    }

    /// The same for a batch. A tap that is skipped would have added exactly 0, so no value depends on the other lanes.
    pub fn fill(
        &self,
        level: Level,
        points: &Points,
        values: Distribution,
        output: &mut [Lanes<f32>],
        noise: impl Fn(&Points, &mut [Lanes<f32>]),
    ) {
        let mean = values.mean as f32;
        let limit = values.limit as f32;
        let x_taps = self.axes[0].batch_taps(level, points.x);
        let z_taps = self.axes[1].batch_taps(level, points.z);
        let mut samples = vec![Lanes::default(); output.len()];
        output.fill(Lanes::splat(mean));
        for x in &x_taps {
            for z in &z_taps {
                noise(&Points { x: &x.at, z: &z.at, ..*points }, &mut samples);
                dispatch!(level, _simd => {
                    for (index, (sums, samples)) in output.iter_mut().zip(&samples).enumerate() {
                        let x_weights = row(&x.weight, index);
                        let z_weights = row(&z.weight, index);
                        for lane in 0..LANES {
                            sums[lane] += (x_weights[lane] * z_weights[lane]) as f32 * (samples[lane] - mean);
                        }
                    }
                });
            }
        }
        for sums in output {
            *sums = Lanes::from_fn(|lane| confine(sums[lane], limit));
        }
    }
}

impl PeriodicAxis {
    /// The wrapped coordinate, and the one a period back.
    #[inline(always)]
    fn taps(self, coordinate: f64) -> [Tap<f64>; 2] {
        let at = coordinate - self.period * (coordinate / self.period).floor();
        let into_band = at - (self.period - self.band);
        let share = if into_band > 0.0 { (into_band / self.band).min(1.0) } else { 0.0 };
        let back = share * share * (3.0 - 2.0 * share);
        let here = 1.0 - back;
        let norm = (here * here + back * back).sqrt();
        [Tap { at, weight: here / norm }, Tap { at: at - self.period, weight: back / norm }]
    }

    /// The taps that count in any lane of `rows`.
    fn batch_taps(self, level: Level, rows: &[Lanes<f64>]) -> Vec<Tap<Vec<Lanes<f64>>>> {
        let mut taps = vec![Tap { at: rows.to_vec(), weight: rows.to_vec() }; 2];
        dispatch!(level, _simd => {
            for (side, tap) in taps.iter_mut().enumerate() {
                for (at, weight) in tap.at.iter_mut().zip(&mut tap.weight) {
                    for lane in 0..LANES {
                        let [here, back] = self.taps(at[lane]);
                        Tap { at: at[lane], weight: weight[lane] } = if side == 0 { here } else { back };
                    }
                }
            }
        });
        taps.retain(|tap| tap.weight.iter().any(|weights| weights.iter().any(|&weight| weight > 0.0)));
        taps
    }
}
