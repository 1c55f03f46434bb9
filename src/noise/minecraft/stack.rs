//! The noise of Minecraft up to 1.8: octaves that start at the finest and double in size and strength.
//!
//! It has two bugs, both reproduced. Going up a column, the game computes the gradient terms only at the first sample
//! in each lattice cell and reuses them above it, which makes ledges. And far out, the integer
//! that holds the lattice cell overflows, which makes the Far Lands.

use std::ops::{Range, RangeInclusive};

use fearless_simd::{Level, dispatch};

use crate::lanes::{LANES, Lanes, confine, row};
use crate::noise::kernel::Points;
use crate::noise::perlin::{FINEST_SHOWN, INTEGER_LIMIT, Layers, Perlin, Precision, Scale};
use crate::noise::random::{Random, Seed};

/// Overflowed values are clamped to this, so that they and their differences fit an `f32`.
const LARGEST: f64 = 1e30;
/// A [`StackSettings::held_step`] outside this range is ignored: it has no visible effect, and would not divide safely.
const HELD_STEPS: RangeInclusive<f64> = 1e-9..=1e18;

/// Everything that decides an [`OctaveStack`]. Lengths are in cells of the finest octave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StackSettings {
    /// The world's seed, which starts one stream for all of its stacks.
    pub seed: Seed,
    /// How many octaves are drawn from that stream before this stack's.
    pub first: usize,
    /// How many octaves are summed.
    pub octaves: usize,
    /// The distance between the heights that the game samples, which start at 0. `None` for a 2D noise.
    pub held_step: Option<f64>,
    /// Where x and z overflow, if they do. In y that always happens at 2³¹.
    pub overflow: Option<f64>,
}

impl StackSettings {
    /// What `first` may be.
    pub const FIRST: RangeInclusive<f64> = 0.0..=256.0;
    /// What `octaves` may be.
    pub const OCTAVES: RangeInclusive<f64> = 1.0..=32.0;
    /// What `overflow` may be.
    pub const OVERFLOW: RangeInclusive<f64> = 0.0..=INTEGER_LIMIT;
}

/// The sum of 2ᵐ · Pₘ(p / 2ᵐ) over its octaves. It is finite everywhere.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct OctaveStack {
    /// From the finest to the widest.
    octaves: Vec<Perlin>,
}

/// An octave's wavelength and amplitude, relative to the finest.
fn size(octave: usize) -> f64 {
    (1u64 << octave) as f64
}

/// An octave's amplitude in a sum that leaves out those below `finest`. That one takes on their variance.
fn amplitude(octave: usize, finest: usize) -> f64 {
    // The sum of the squares of the sizes up to its own is a geometric series.
    if octave == finest { ((4.0 * size(octave) * size(octave) - 1.0) / 3.0).sqrt() } else { size(octave) }
}

impl OctaveStack {
    /// Draws the octaves as the game does.
    pub fn new(settings: &StackSettings) -> Self {
        let mut random = Random::legacy(settings.seed.0);
        for _ in 0..settings.first {
            Perlin::new(&mut random);
        }
        let mut octaves = Vec::with_capacity(settings.octaves);
        for index in 0..settings.octaves {
            let mut perlin = Perlin::new(&mut random);
            match settings.held_step.map(f64::abs) {
                None => perlin = perlin.grounded(),
                Some(step) if HELD_STEPS.contains(&step) => perlin = perlin.smeared(step / size(index)),
                Some(_) => {}
            }
            perlin = perlin.overflowing(1, INTEGER_LIMIT);
            if let Some(limit) = settings.overflow {
                perlin = perlin.overflowing(0, limit).overflowing(2, limit);
            }
            octaves.push(perlin);
        }
        Self { octaves }
    }

    /// The value at one point.
    pub fn sample(&self, point: [f64; 3]) -> f64 {
        let sample = |(index, perlin): (usize, &Perlin)| size(index) * perlin.sample(point.map(|at| at / size(index)));
        confine(self.octaves.iter().enumerate().map(sample).sum(), LARGEST)
    }

    /// How many octaves, from the widest, are wide enough to show in samples `spacing` cells apart. At least 1.
    pub fn octaves_resolved(&self, spacing: f64) -> usize {
        (0..self.octaves.len()).filter(|&index| spacing / size(index) <= FINEST_SHOWN).count().max(1)
    }

    fn widest(&self, octaves: usize) -> Range<usize> {
        self.octaves.len().saturating_sub(octaves)..self.octaves.len()
    }

    /// Only the finest octave is asked: it overflows first, and its values then dwarf the rest.
    #[inline(always)]
    fn overflows(&self, axis: usize, cells: f64) -> bool {
        self.octaves[0].overflows(axis, cells)
    }

    /// An upper bound on the magnitude of the widest `octaves` octaves in a box. An axis of `None` is unbounded.
    pub fn limit(&self, octaves: usize, region: [Option<(f64, f64)>; 3]) -> f64 {
        let overflows = |axis: usize| {
            let (low, high) = region[axis].unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
            self.overflows(axis, low) || self.overflows(axis, high)
        };
        if (0..3).any(overflows) {
            return LARGEST;
        }
        let widest = self.widest(octaves);
        widest.clone().map(|index| amplitude(index, widest.start) * self.octaves[index].limit()).sum::<f64>() * 1.0001
    }

    /// Fills `output` with the sum of the widest `octaves` octaves, and of the finest where that
    /// overflows. A value depends on its own coordinates only, not on the rest of the batch.
    pub fn fill(&self, level: Level, octaves: usize, points: &Points, output: &mut [Lanes<f32>]) {
        let axes = [Some(points.x), points.y, Some(points.z)];
        let mut remaining = self.widest(octaves);
        let finest = remaining.start;
        output.fill(Lanes::splat(0.0));
        if let Some(first_unsummed) = self.fill_packed(level, remaining.clone(), points, output) {
            remaining.start = first_unsummed;
        }
        self.add(level, remaining, finest, points, output);
        let mut overflows = false;
        dispatch!(level, _simd => {
            for (axis, rows) in axes.into_iter().enumerate() {
                for lanes in rows.unwrap_or_default().iter().take(output.len()) {
                    for &cells in &lanes[..if axis == 1 && points.is_y_uniform { 1 } else { LANES }] {
                        overflows |= self.overflows(axis, cells);
                    }
                }
            }
        });
        if overflows {
            self.replace_overflows(level, octaves, points, output);
        }
    }

    fn add<T: Precision>(
        &self,
        level: Level,
        octaves: impl Iterator<Item = usize>,
        finest: usize,
        points: &Points,
        sums: &mut [Lanes<T>],
    ) {
        dispatch!(level, simd => {
            let mut layers = Layers::default();
            for index in octaves {
                let scale = Scale { frequency: 1.0 / size(index), amplitude: T::of(amplitude(index, finest)) };
                self.octaves[index].add(simd, points, scale, &mut layers, sums);
            }
        });
    }

    /// A fast path for a batch of only a few distinct columns, whose other lanes repeat the last.
    ///
    /// In the finest octaves each row is in another lattice cell, so rows share no work. For those, several rows are
    /// packed side by side into one batch. Returns the first octave that was not summed, or `None` if none was.
    fn fill_packed(
        &self,
        level: Level,
        octaves: Range<usize>,
        points: &Points,
        output: &mut [Lanes<f32>],
    ) -> Option<usize> {
        let ([x], [z]) = (points.x, points.z) else { return None };
        let Some(y @ [first, second, ..]) = points.y else { return None };
        if !points.is_y_uniform {
            return None;
        }
        // The number of lanes before the padding.
        let width = (1..LANES).rfind(|&lane| x[lane] != x[lane - 1] || z[lane] != z[lane - 1]).unwrap_or(0) + 1;
        let rows_in_batch = LANES / width;
        if rows_in_batch < 2 {
            return None;
        }
        let is_fine = |&index: &usize| (second[0] - first[0]).abs() * rows_in_batch as f64 > 2.0 * size(index);
        let fine = octaves.start..octaves.clone().rfind(is_fine)? + 1;
        let packed = |value: &dyn Fn(usize, usize) -> f64| {
            let mut lanes = [Lanes::default()];
            for (row, lanes) in lanes[0].chunks_mut(width).enumerate() {
                for (column, lane) in lanes.iter_mut().enumerate() {
                    *lane = value(row, column);
                }
            }
            lanes
        };
        let x = packed(&|_, column| x[column]);
        let z = packed(&|_, column| z[column]);
        for (output, y) in output.chunks_mut(rows_in_batch).zip(y.chunks(rows_in_batch)) {
            let y = packed(&|index, _| row(y, index)[0]);
            let mut sums = [Lanes::default()];
            self.add(
                level,
                fine.clone(),
                octaves.start,
                &Points { x: &x, y: Some(&y), z: &z, is_y_uniform: false },
                &mut sums,
            );
            for (output, sums) in output.iter_mut().zip(sums[0].chunks(width)) {
                *output = Lanes::splat(sums[width - 1]);
                output[..width].copy_from_slice(sums);
            }
        }
        Some(fine.end)
    }

    /// Computes the lanes that overflow again, in `f64` and always with the finest octave.
    fn replace_overflows(&self, level: Level, octaves: usize, points: &Points, output: &mut [Lanes<f32>]) {
        let mut sums = vec![Lanes::splat(0.0); output.len()];
        let widest = self.widest(octaves);
        let zero_y = [Lanes::splat(0.0)];
        let summed = (0..widest.end).filter(|&index| index == 0 || widest.contains(&index));
        self.add(level, summed, widest.start, points, &mut sums);
        dispatch!(level, _simd => {
            for (index, (output, sums)) in output.iter_mut().zip(&sums).enumerate() {
                let x = row(points.x, index);
                let y = row(points.y.unwrap_or(&zero_y), index);
                let z = row(points.z, index);
                for lane in 0..LANES {
                    let overflows = self.overflows(0, x[lane]) | self.overflows(1, y[lane]) | self.overflows(2, z[lane]);
                    output[lane] = if overflows { confine(sums[lane], LARGEST) as f32 } else { output[lane] };
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: f64 = 684.412;

    fn stack(first: usize, octaves: usize, held_step: f64, overflow: Option<f64>) -> OctaveStack {
        OctaveStack::new(&StackSettings { seed: Seed(3), first, octaves, held_step: Some(held_step), overflow })
    }

    #[test]
    fn stacks_take_their_octaves_in_turn_from_one_stream() {
        let at = [3.3, 8.1, -70.7];
        let apart =
            stack(0, 1, 0.0, None).sample(at) + 2.0 * stack(1, 1, 0.0, None).sample(at.map(|cells| cells / 2.0));
        assert_eq!(stack(0, 2, 0.0, None).sample(at), apart);
    }

    #[test]
    fn a_layer_is_textbook_noise_at_its_first_sample_and_held_above_that() {
        let held = stack(0, 1, 0.3, None);
        let plain = stack(0, 1, 0.0, None);
        let mut random = Random::legacy(3);
        let offset = [(); 2].map(|()| random.double() * 256.0)[1];
        let layer = |row: i32| (f64::from(row) * 0.3 + offset).floor();
        for row in 0..33 {
            let at = [5.2, f64::from(row) * 0.3, 1.7];
            assert_eq!(held.sample(at) == plain.sample(at), row == 0 || layer(row) != layer(row - 1), "row {row}");
        }
    }

    #[test]
    fn asking_for_more_octaves_than_there_are_gives_them_all() {
        let stack = stack(0, 3, 0.0, None);
        let near = [Some((0.0, 1.0)); 3];
        assert_eq!(stack.limit(usize::MAX, near), stack.limit(3, near));
        assert!(stack.limit(3, near) > 7.0);
    }

    #[test]
    fn a_few_columns_get_the_same_values_as_in_a_full_batch() {
        let stack = stack(0, 16, STEP, None);
        let y: Vec<_> = (0..9).map(|row| Lanes::splat(f64::from(row) * STEP)).collect();
        let fill = |columns: usize| {
            let x = [Lanes::from_fn(|lane| lane.min(columns - 1) as f64 * STEP)];
            let mut output = vec![Lanes::default(); 7];
            stack.fill(Level::new(), 16, &Points { x: &x, y: Some(&y), z: &x, is_y_uniform: true }, &mut output);
            output
        };
        for columns in [1, 5, 18, 43, 64] {
            for (few, all) in fill(columns).iter().zip(fill(LANES)) {
                assert_eq!(*few, Lanes::from_fn(|lane| all[lane.min(columns - 1)]));
            }
        }
    }

    #[test]
    fn the_batch_agrees_with_single_points_across_both_walls_at_any_detail() {
        let stack = stack(0, 16, STEP, Some(INTEGER_LIMIT));
        let y: Vec<_> = (0..5).map(|row| Lanes::splat(f64::from(row) * STEP)).collect();
        let z = [Lanes::from_fn(|lane| lane as f64 * STEP)];
        for side in [1.0, -1.0] {
            let x = [Lanes::from_fn(|lane| side * (INTEGER_LIMIT + (lane as f64 - 9.5) * STEP))];
            let points = Points { x: &x, y: Some(&y), z: &z, is_y_uniform: true };
            let [all, few] = [16, 1].map(|octaves| {
                let mut output = vec![Lanes::default(); y.len()];
                stack.fill(Level::new(), octaves, &points, &mut output);
                output
            });
            for (row, lane) in (0..y.len()).flat_map(|row| (0..LANES).map(move |lane| (row, lane))) {
                let expected = stack.sample([x[0][lane], y[row][lane], z[0][lane]]);
                assert!((f64::from(all[row][lane]) - expected).abs() < 0.1 + 1e-5 * expected.abs(), "{row} {lane}");
                assert_eq!(few[row][lane].abs() > 1e6, lane > 9, "{row} {lane}");
            }
        }
    }
}
