//! Weighted means over neighbouring columns.
//!
//! The columns of a batch usually lie on a grid, so most of their neighbours are shared. The fields
//! are then sampled once over that grid and its margin, however many taps the blend has.

use fearless_simd::{Level, dispatch};

use super::evaluator::Evaluator;
use super::frames::QUART;
use super::interval::Interval;
use super::op::UnaryOp;
use crate::lanes::{LANES, Lanes, Real};

/// A far tile keeps a blend that takes no more operations than this for a column. Without its blend
/// a white noise would be far rougher in the distance than close up.
const CHEAP: usize = 512;

/// A mean of a value over some columns. Each counts by its tap's share times its own weight, and by
/// half of that if its rank is above that of the first tap's column.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    /// Blocks in a step.
    spacing: i32,
    taps: Vec<Tap>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Tap {
    /// Along x and z.
    steps: [i32; 2],
    /// The bits of an `f64`.
    share: u64,
}

/// The value, the weight and the rank at some columns.
type Fields = [Vec<f32>; Blend::FIELDS];

impl Blend {
    /// A value, its weight and its rank.
    pub const FIELDS: usize = 3;

    /// The one column that is this many blocks away along x and z.
    pub fn offset(blocks: [i32; 2]) -> Self {
        Self { spacing: 1, taps: vec![Tap { steps: blocks, share: 1f64.to_bits() }] }
    }

    /// What `passes` means of 3×3 columns come to.
    pub fn smoothing(passes: usize) -> Self {
        let pass = |shares: Vec<f64>, _| {
            [&[0.0; 2], &shares[..], &[0.0; 2]].concat().windows(3).map(|three| three.iter().sum()).collect()
        };
        let shares = (0..passes).fold(vec![1.0], pass);
        Self::square(1, passes as i32, |steps| {
            steps.map(|step| shares[(step + passes as i32) as usize]).iter().product()
        })
    }

    /// How the game blended its biomes up to 1.8.
    pub fn of_biomes() -> Self {
        Self::square(QUART, 2, |[a, b]| 1.0 / (f64::from(a * a + b * b) + 0.2).sqrt())
    }

    fn square(spacing: i32, radius: i32, share: impl Fn([i32; 2]) -> f64) -> Self {
        let all = (-radius..=radius).flat_map(|a| (-radius..=radius).map(move |b| [a, b]));
        let mut taps: Vec<_> = all.map(|steps| Tap { steps, share: share(steps).to_bits() }).collect();
        taps.sort_by_key(|tap| tap.steps != [0, 0]);
        Self { spacing, taps }
    }

    pub(super) fn tap_count(&self) -> usize {
        self.taps.len()
    }

    /// In steps.
    fn radius(&self) -> usize {
        self.taps.iter().flat_map(|tap| tap.steps).map(i32::unsigned_abs).max().unwrap_or(0) as usize
    }

    /// Whether columns `stride` blocks apart should take the value as it is. `cost` is that of one tap.
    pub(super) fn collapses(&self, stride: u32, cost: impl Fn() -> usize) -> bool {
        let is_hidden = stride > 1 && stride as usize >= self.radius() * self.spacing as usize;
        is_hidden && self.taps.len() > 1 && cost() > CHEAP / self.taps.len()
    }

    fn moved(&self, tap: &Tap, axis: usize, blocks: f64) -> f64 {
        blocks + f64::from(tap.steps[axis]) * f64::from(self.spacing)
    }

    pub(super) fn sample(&self, at: [f64; 2], mut fields: impl FnMut([f64; 2]) -> [f64; Self::FIELDS]) -> f64 {
        let (mut sum, mut total, mut first_rank) = (0.0, 0.0, None);
        for tap in &self.taps {
            let [value, weight, rank] = fields([0, 1].map(|axis| self.moved(tap, axis, at[axis])));
            let weight = tap.weigh(weight, rank, *first_rank.get_or_insert(rank));
            (sum, total) = (sum + weight * value, total + weight);
        }
        mean(sum, total)
    }

    /// [`Self::sample`] for every lane. `evaluator` holds the program of the fields.
    pub(super) fn fill(&self, level: Level, evaluator: &mut Evaluator, at: [&Lanes<f64>; 2], output: &mut Lanes<f32>) {
        let (mut fields, taps) = (Fields::default(), self.taps.len());
        let Some(grid) = Grid::around(at, self) else {
            for tap in &self.taps {
                let [x, z] = [0, 1].map(|axis| Lanes::from_fn(|lane| self.moved(tap, axis, at[axis][lane])));
                append(evaluator, &x, &z, &mut fields);
            }
            let means = self.means(level, &fields, (0..taps).map(|tap| tap * LANES), LANES);
            return output.copy_from_slice(&means);
        };
        let [rows, length] = grid.size;
        let mut places = (0..).flat_map(|row| (0..length).map(move |column| [row, column]));
        for _ in 0..(rows * length).div_ceil(LANES) {
            let mut batch = [Lanes::default(); 2];
            for (lane, place) in (0..LANES).zip(&mut places) {
                (0..2).for_each(|axis| batch[axis][lane] = grid.corner[axis] + place[axis] as f64 * grid.pitch[axis]);
            }
            append(evaluator, &batch[0], &batch[1], &mut fields);
        }
        let (radius, per_step) = (self.radius(), grid.pitch.map(|pitch| (f64::from(self.spacing) / pitch) as usize));
        let start = |steps: [i32; 2]| {
            let [row, column] = [0, 1].map(|axis| radius.wrapping_add_signed(steps[axis] as isize) * per_step[axis]);
            row * length + column
        };
        let starts = self.taps.iter().map(|tap| start(tap.steps));
        let means = self.means(level, &fields, starts, rows * length - 2 * start([0, 0]));
        output.assign(|lane| means[grid.indices[lane]]);
    }

    /// `count` means, where each tap reads consecutive entries of `fields` from its start on.
    fn means(&self, level: Level, fields: &Fields, starts: impl Iterator<Item = usize>, count: usize) -> Vec<f32> {
        let (mut sums, mut totals, mut first_ranks) = (vec![0.0; count], vec![0.0; count], None);
        for (tap, start) in self.taps.iter().zip(starts) {
            let [values, weights, ranks] = fields.each_ref().map(|field| &field[start..]);
            let first_ranks = *first_ranks.get_or_insert(ranks);
            dispatch!(level, _simd => {
                let sources = values.iter().zip(weights).zip(ranks.iter().zip(first_ranks));
                for ((sum, total), ((&value, &weight), (&rank, &first))) in sums.iter_mut().zip(&mut totals).zip(sources) {
                    let weight = tap.weigh(weight, rank, first);
                    (*sum, *total) = (*sum + weight * value, *total + weight);
                }
            });
        }
        sums.into_iter().zip(totals).map(|(sum, total)| mean(sum, total)).collect()
    }
}

impl Tap {
    #[inline(always)]
    fn weigh<T: Real>(&self, weight: T, rank: T, first_rank: T) -> T {
        T::of(f64::from_bits(self.share)) * weight * T::of(if rank > first_rank { 0.5 } else { 1.0 })
    }
}

/// Finite even where the weights cancel.
#[inline(always)]
fn mean<T: Real>(sum: T, total: T) -> T {
    UnaryOp::Finite.apply(sum / total)
}

fn append(evaluator: &mut Evaluator, x: &Lanes<f64>, z: &Lanes<f64>, fields: &mut Fields) {
    evaluator.run_flat(x, z);
    fields.iter_mut().enumerate().for_each(|(field, values)| values.extend_from_slice(&evaluator.output(field, 0)[..]));
}

/// The columns of a batch with all their neighbours, in rows along z.
struct Grid {
    /// The lowest x and z, in blocks.
    corner: [f64; 2],
    /// From one column to the next along x and z: the blend's step, or else one block.
    pitch: [f64; 2],
    /// In columns along x and z.
    size: [usize; 2],
    /// For each lane, the place of its lowest neighbour.
    indices: Lanes<usize>,
}

impl Grid {
    /// `None` if the columns are on no common grid, or so far apart that they share little.
    fn around(at: [&Lanes<f64>; 2], blend: &Blend) -> Option<Self> {
        let (spacing, radius) = (f64::from(blend.spacing), blend.radius() as f64);
        let ends = [Interval::around(at[0]).ends()?, Interval::around(at[1]).ends()?];
        let is_on_grid = |axis: usize, pitch: f64| {
            at[axis].iter().map(|blocks| (blocks - ends[axis].0) / pitch).all(|steps| steps == f64::from(steps as u32))
        };
        let find_pitch = |axis| [spacing, 1.0].into_iter().find(|&pitch| is_on_grid(axis, pitch));
        let pitch = [find_pitch(0)?, find_pitch(1)?];
        let size = [0, 1].map(|axis| (ends[axis].1 - ends[axis].0 + 2.0 * radius * spacing) / pitch[axis] + 1.0);
        if size[0] * size[1] >= (blend.taps.len() * LANES / 2) as f64 {
            return None;
        }
        let indices = Lanes::from_fn(|lane| {
            let [row, column] = [0, 1].map(|axis| ((at[axis][lane] - ends[axis].0) / pitch[axis]) as usize);
            row * size[1] as usize + column
        });
        Some(Self {
            corner: ends.map(|(low, _)| low - radius * spacing),
            pitch,
            size: size.map(|steps| steps as usize),
            indices,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::density::tests::lowered;
    use crate::density::{Interpolation, Program};

    fn value(text: &str) -> f64 {
        let (graph, node) = lowered(text).unwrap();
        graph.sample(node, [5.0, 0.0, -9.0])
    }

    fn batch(text: &str, stride: u32, x: impl Fn(usize) -> f64) -> Lanes<f32> {
        let ((graph, node), mut evaluator) = (lowered(text).unwrap(), Evaluator::new(Level::new()));
        evaluator.load(&Arc::new(Program::compile(&graph, &[node], Interpolation::PassThrough, stride)));
        evaluator.set_columns(&Lanes::from_fn(x), &Lanes::from_fn(|lane| (lane % 11 * 4) as f64));
        *evaluator.output(0, 0)
    }

    #[test]
    fn passes_equal_repeated_means_of_nine_columns() {
        let nine: Vec<_> = (0..9).map(|tap| format!("fine(x + {} - 1, z + {} - 1)", tap / 3, tap % 3)).collect();
        assert!((value("smoothed(fine(x, z), 1)") - value(&nine.join("+")) / 9.0).abs() < 1e-12);
        assert!((value("smoothed(fine(x, z), 3)") - value("smoothed(smoothed(fine(x, z), 2), 1)")).abs() < 1e-12);
        assert_eq!(value("smoothed(fine(x, z), 0)"), value("fine(x, z)"));
        assert_eq!(value("nearby(x * z, 2, -1)"), -70.0);
    }

    #[test]
    fn a_biome_blend_leans_to_the_lower_rank() {
        assert!((value("biome_blend(x, 1, 0)") - 5.0).abs() < 1e-12);
        assert!(value("biome_blend(x, 1, x)") < 4.5);
        assert!(value("biome_blend(x, 0, 0)").is_finite());
    }

    #[test]
    fn a_column_does_not_depend_on_the_rest_of_its_batch() {
        for text in ["biome_blend(land(x, z), 2 + fine(x, z), land(x, z))", "smoothed(fine(x, z), 4)"] {
            for pitch in [4, 1] {
                let on_grid = |lane| (lane / 11 * pitch) as f64;
                let scattered = batch(text, 1, |lane| if lane == 127 { 1e6 } else { on_grid(lane) });
                assert_eq!(batch(text, 1, on_grid)[..127], scattered[..127]);
            }
        }
    }

    #[test]
    fn far_tiles_drop_only_costly_blends() {
        let is_dropped = |a: &str, stride| {
            let at = |lane| lane as f64;
            batch(&format!("smoothed({a}, 4)"), stride, at) == batch(a, stride, at)
        };
        let costly = "land(x, z) * land(z, x) + fine(x, z)";
        assert_eq!([1, 2, 4].map(|stride| is_dropped(costly, stride)), [false, false, true]);
        assert!(!is_dropped("fine(x, z)", 64));
    }

    #[test]
    fn blends_refuse_heights_and_deep_nests() {
        let message = |text| lowered(text).unwrap_err().message;
        assert!(message("smoothed(y, 1)").contains("must not depend on y"));
        assert!(message("nearby(nearby(nearby(x, 1, 0), 1, 0), 1, 0)").contains("only 2 deep"));
        assert!(message("nearby(x, 0.5, 0)").contains("whole number"));
        assert!(message("smoothed(x, 9)").contains("0 to 8"));
    }
}
