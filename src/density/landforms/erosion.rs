//! An erosion filter: branching gullies that run down any slope, from nothing but the slope at the point itself.
//!
//! Each octave is a phasor noise whose stripes run downhill. Its flanks tilt the slope that the next octave follows, so
//! small gullies run down the sides of large ones. Ridges and creases are masked from later octaves, and stay sharp.
//! The idea is Clay John's and Felix Westin's, as developed by Rune Skovbo Johansen in "Fast and Gorgeous Erosion Filter".

use fearless_simd::{Level, dispatch};

use crate::lanes::{LANES, Lanes, confine, low_bits};
use crate::noise::Seed;

/// Stripes across one cell of an octave's grid. Fewer make gullies fork more often.
const STRIPES_PER_CELL: f32 = 0.9;
/// The cosine and the sine of the angle by which each octave's grid is turned from the last, which hides the grids.
const GRID_TURN: [f64; 2] = [0.8, 0.6];
/// Gullies have their full depth on slopes steeper than this, and fade out on flatter ground.
const FULL_SLOPE: f32 = 0.45;
/// Gullies have half their depth at this convexity. On a sharp crest the slope turns too fast for them to follow.
const SHARP_CONVEXITY: f32 = 3.5;
/// How high a summit stands, relative to a ridge between gullies. At 1, a sharp crest would become a thin wall.
const FLAT_RIDGE: f32 = 0.5;
/// Blended waves are lengthened to 1, but by no more than the inverse of this.
const LEAST_WAVE_LENGTH: f32 = 0.45;
/// How far a gully's flank turns the next octave, as the tangent of the angle.
const BRANCHING: f32 = 0.85;
/// The inverse of the share of a gully's flank, beside its ridge and its crease, that later octaves spare.
const MASK_SHARPNESS: f32 = 1.05;
/// Each octave's amplitude, relative to the one before.
const PERSISTENCE: f32 = 0.5;
/// An octave shows if its wavelength is at least this many samples.
const LEAST_SAMPLES: f64 = 2.0;

/// The settings of the filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Erosion {
    seed: Seed,
    /// From one of the widest gullies to the next, in blocks: the bits of an `f64`.
    wavelength: u64,
    pub(super) octaves: u32,
}

/// What one octave hands to the next.
struct State {
    /// The direction of the slope, with the flanks of the gullies so far.
    slope: [Lanes<f32>; 2],
    /// How much the next octave counts, from 0 to 1.
    mask: Lanes<f32>,
    /// From −1 in a crease to 1 on a ridge. Where the next octave is masked, it gives this.
    ridges: Lanes<f32>,
    offset: Lanes<f32>,
}

impl Erosion {
    pub fn new(seed: Seed, wavelength: f64, octaves: u32) -> Self {
        Self { seed, wavelength: wavelength.to_bits(), octaves }
    }

    /// `convexity` is above 0 on a summit and below 0 in a valley. The first output is an offset within ±1.
    pub(super) fn fill(
        &self,
        level: Level,
        spacing: f64,
        at: [&Lanes<f64>; 2],
        [gradient_x, gradient_z, convexity]: [Lanes<f32>; 3],
        outputs: &mut [Lanes<f32>],
    ) {
        dispatch!(level, _simd => {
            let mut state = State::new([gradient_x, gradient_z], convexity);
            let mut wavelength = f64::from_bits(self.wavelength);
            let mut amplitude = 1.0 - PERSISTENCE;
            let mut turn = GRID_TURN;
            for octave in 0..self.octaves {
                if wavelength >= LEAST_SAMPLES * spacing {
                    let salt = (self.seed.0 as u32).wrapping_add(octave.wrapping_mul(0x9E37_79B9));
                    state.add_octave(at, turn, f64::from(STRIPES_PER_CELL) * wavelength, salt);
                } else {
                    // An octave that is too fine to show gives its mean.
                    let State { ridges, mask, .. } = &mut state;
                    for lane in 0..LANES {
                        ridges[lane] *= 1.0 - mask[lane];
                    }
                }
                for lane in 0..LANES {
                    state.offset[lane] += amplitude * state.ridges[lane];
                }
                wavelength /= 2.0;
                amplitude *= PERSISTENCE;
                turn = [turn[0] * GRID_TURN[0] - turn[1] * GRID_TURN[1], turn[0] * GRID_TURN[1] + turn[1] * GRID_TURN[0]];
            }
            outputs[0] = state.offset;
            // The finest octave alone would be speckle.
            outputs[1].assign(|lane| confine(1.5 * state.offset[lane] + 0.35 * state.ridges[lane], 1.0));
        });
    }
}

impl State {
    #[inline(always)]
    fn new(gradient: [Lanes<f32>; 2], convexity: Lanes<f32>) -> Self {
        let mut state =
            Self { slope: gradient, mask: Lanes::default(), ridges: Lanes::default(), offset: Lanes::default() };
        for lane in 0..LANES {
            let x = confine(gradient[0][lane], 1e9);
            let z = confine(gradient[1][lane], 1e9);
            let steepness = (x * x + z * z).sqrt();
            state.slope[0][lane] = x / (steepness + 1e-12);
            state.slope[1][lane] = z / (steepness + 1e-12);
            let sharpness = confine(convexity[lane], 1e9) / SHARP_CONVEXITY;
            state.mask[lane] = ease_out(steepness / FULL_SLOPE) / (1.0 + sharpness * sharpness);
            state.ridges[lane] = FLAT_RIDGE * confine(convexity[lane], 1.0);
        }
        state
    }

    #[inline(always)]
    fn add_octave(&mut self, [x, z]: [&Lanes<f64>; 2], [cos, sin]: [f64; 2], cell_width: f64, salt: u32) {
        let [along, across] = [cos / cell_width, sin / cell_width];
        let mut hashes = Lanes::<u32>::default();
        let mut fractions = [Lanes::<f32>::default(); 2];
        for lane in 0..LANES {
            let u = confine(along * x[lane] + across * z[lane], 1e15);
            let v = confine(along * z[lane] - across * x[lane], 1e15);
            let cell = low_bits(u.floor()).wrapping_mul(HASH_STEPS[0]);
            hashes[lane] = cell.wrapping_add(low_bits(v.floor()).wrapping_mul(HASH_STEPS[1])).wrapping_add(salt);
            fractions[0][lane] = (u - u.floor()) as f32;
            fractions[1][lane] = (v - v.floor()) as f32;
        }
        let [cos, sin] = [cos as f32, sin as f32];
        for lane in 0..LANES {
            let slope_x = self.slope[0][lane];
            let slope_z = self.slope[1][lane];
            let scale = 1.0 / ((slope_x * slope_x + slope_z * slope_z).sqrt() + 1e-12);
            // The direction along the contour, in the world and on the grid.
            let side_x = -slope_z * scale;
            let side_z = slope_x * scale;
            let side = [cos * side_x + sin * side_z, cos * side_z - sin * side_x];
            let [height, flank] = phasor(hashes[lane], [fractions[0][lane], fractions[1][lane]], side);

            let mask = self.mask[lane];
            self.ridges[lane] += mask * (height - self.ridges[lane]);
            // The sign alone makes branches join at a clean angle.
            let tilt = if flank > 0.0 { -BRANCHING } else { BRANCHING };
            self.slope[0][lane] = slope_x * scale + tilt * side_x;
            self.slope[1][lane] = slope_z * scale + tilt * side_z;
            self.mask[lane] = ease_out(mask) * ease_out(MASK_SHARPNESS * flank.abs());
        }
    }
}

/// What a step to the next cell along each axis adds to the number that is hashed.
const HASH_STEPS: [u32; 2] = [0x27D4_EB2F, 0x1656_67B1];

/// The cosine and the sine of a wave that travels towards `side`, blended from one with a random phase at each corner of
/// a cell. `fraction` is the place within the cell.
#[inline(always)]
fn phasor(cell_hash: u32, fraction: [f32; 2], side: [f32; 2]) -> [f32; 2] {
    let [u, v] = fraction;
    let [u_weight, v_weight] = [u * u * (3.0 - 2.0 * u), v * v * (3.0 - 2.0 * v)];
    let mut cos = 0.0;
    let mut sin = 0.0;
    for corner in 0..4_u32 {
        let [i, k] = [corner & 1, corner >> 1];
        let hash = cell_hash.wrapping_add(i * HASH_STEPS[0]).wrapping_add(k * HASH_STEPS[1]);
        let hash = (hash ^ hash >> 15).wrapping_mul(0x2C1B_3C6D);
        let hash = (hash ^ hash >> 13).wrapping_mul(0x297A_2D39);
        let phase = (hash >> 8).cast_signed() as f32 / (1 << 24) as f32;
        let turns = phase + STRIPES_PER_CELL * ((u - i as f32) * side[0] + (v - k as f32) * side[1]);
        let weight = if i == 1 { u_weight } else { 1.0 - u_weight } * if k == 1 { v_weight } else { 1.0 - v_weight };
        cos += weight * cos_of_turns(turns);
        sin += weight * cos_of_turns(turns - 0.25);
    }
    let length = (cos * cos + sin * sin).sqrt();
    let scale = 1.0 / if length > LEAST_WAVE_LENGTH { length } else { LEAST_WAVE_LENGTH };
    [cos * scale, sin * scale]
}

/// A cubic that is within 0.02 of the cosine.
#[inline(always)]
fn cos_of_turns(turns: f32) -> f32 {
    let triangle = 4.0 * (turns - turns.floor() - 0.5).abs() - 1.0;
    triangle * (1.5 - 0.5 * triangle * triangle)
}

/// Rises from 0 to 1 as `t` does, steeply at first, and stays there.
#[inline(always)]
fn ease_out(t: f32) -> f32 {
    let rest = if t < 1.0 { 1.0 - t } else { 0.0 };
    1.0 - rest * rest
}

#[cfg(test)]
mod tests {
    use crate::density::tests::lowered;

    /// The values along a line of 400 blocks.
    fn along(text: &str, [x, z]: [f64; 2], [step_x, step_z]: [f64; 2]) -> Vec<f64> {
        let (graph, node) = lowered(text).unwrap();
        (0..400).map(f64::from).map(|at| graph.sample(node, [x + at * step_x, 0.0, z + at * step_z])).collect()
    }

    fn total_change(values: &[f64]) -> f64 {
        values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum()
    }

    #[test]
    fn gullies_run_downhill_and_keep_within_their_depth_anywhere() {
        for start in [[0.0; 2], [1.9e9, -1.9e9]] {
            let offset = format!("eroded(x - {0}, 50, 10, 1) - (x - {0})", start[0]);
            let [down, across] = [[1.0, 0.0], [0.0, 1.0]].map(|step| along(&offset, start, step));
            assert!(total_change(&across) > 1.5 * total_change(&down), "{start:?}");
            assert!(across.iter().all(|offset| offset.abs() <= 10.0) && across.iter().any(|offset| offset.abs() > 4.0));
        }
    }

    #[test]
    fn level_ground_stays_level_and_ridges_stand_above_creases() {
        assert_eq!(total_change(&along("eroded(64, 50, 10, 5)", [0.0; 2], [1.0, 0.3])), 0.0);
        let agreement = along("(eroded(x, 50, 10, 4) - x) * erosion_ridges(x, 50, 4) > 0", [0.0; 2], [0.0, 1.0]);
        assert!(agreement.iter().sum::<f64>() > 360.0);
    }
}
