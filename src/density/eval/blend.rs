//! Convolution for a batch of columns: [`Blend::sample`] for every lane.
//!
//! The columns of a batch usually lie on a grid, so most of their neighbours are shared. The fields
//! are then sampled once over that grid and its margin, however many taps the blend has.

use fearless_simd::{Level, dispatch};

use crate::density::graph::ops::{Blend, Interval, Tap, weighted_mean};
use crate::lanes::{LANES, Lanes};

/// The value, the weight and the rank at some columns.
pub(super) type Fields = [Vec<f32>; Blend::FIELDS];

/// Blends round the columns `at` x and z. `append` adds the fields of one batch of columns to those sampled so far.
pub(super) fn fill(
    blend: &Blend,
    level: Level,
    at: [&Lanes<f64>; 2],
    mut append: impl FnMut(&Lanes<f64>, &Lanes<f64>, &mut Fields),
    output: &mut Lanes<f32>,
) {
    let mut fields = Fields::default();
    let Some(grid) = Grid::around(at, blend) else {
        // The columns share no neighbours, so each tap is a batch of its own.
        for tap in &blend.taps {
            let [x, z] = [0, 1].map(|axis| Lanes::from_fn(|lane| blend.tap_position(tap, axis, at[axis][lane])));
            append(&x, &z, &mut fields);
        }
        let starts = (0..blend.taps.len()).map(|tap| tap * LANES);
        output.copy_from_slice(&means(level, &blend.taps, &fields, starts, LANES));
        return;
    };

    let [rows, row_length] = grid.size;
    let mut places = (0..).flat_map(|row: usize| (0..row_length).map(move |column| (row, column)));
    for _ in 0..(rows * row_length).div_ceil(LANES) {
        let mut x = Lanes::default();
        let mut z = Lanes::default();
        for (lane, (row, column)) in (0..LANES).zip(&mut places) {
            x[lane] = grid.corner[0] + row as f64 * grid.pitch[0];
            z[lane] = grid.corner[1] + column as f64 * grid.pitch[1];
        }
        append(&x, &z, &mut fields);
    }

    let radius = blend.radius();
    let columns_per_step = grid.pitch.map(|pitch| (f64::from(blend.spacing) / pitch) as usize);
    let start = |steps: [i32; 2]| {
        let [row, column] =
            [0, 1].map(|axis| radius.wrapping_add_signed(steps[axis] as isize) * columns_per_step[axis]);
        row * row_length + column
    };
    let starts = blend.taps.iter().map(|tap| start(tap.steps));
    let means = means(level, &blend.taps, &fields, starts, rows * row_length - 2 * start([0, 0]));
    output.assign(|lane| means[grid.indices[lane]]);
}

/// `count` means, where each tap reads consecutive entries of `fields` from its start on.
fn means(level: Level, taps: &[Tap], fields: &Fields, starts: impl Iterator<Item = usize>, count: usize) -> Vec<f32> {
    let mut sums = vec![0.0; count];
    let mut totals = vec![0.0; count];
    let mut first_ranks = None;
    for (tap, start) in taps.iter().zip(starts) {
        let [values, weights, ranks] = fields.each_ref().map(|field| &field[start..]);
        let first_ranks = *first_ranks.get_or_insert(ranks);
        dispatch!(level, _simd => {
            let sources = values.iter().zip(weights).zip(ranks.iter().zip(first_ranks));
            for ((sum, total), ((&value, &weight), (&rank, &first))) in sums.iter_mut().zip(&mut totals).zip(sources) {
                let weight = tap.weigh(weight, rank, first);
                *sum += weight * value;
                *total += weight;
            }
        });
    }
    sums.into_iter().zip(totals).map(|(sum, total)| weighted_mean(sum, total)).collect()
}

/// The columns of a batch with all their neighbours, in rows along z. Each pair is for x and z.
struct Grid {
    /// The lowest column, in blocks.
    corner: [f64; 2],
    /// From one column to the next: the blend's step, or else one block.
    pitch: [f64; 2],
    /// In columns.
    size: [usize; 2],
    /// For each lane, the index in the grid of its lowest neighbour.
    indices: Lanes<usize>,
}

impl Grid {
    /// `None` if the columns are on no common grid, or so far apart that they share little.
    fn around(at: [&Lanes<f64>; 2], blend: &Blend) -> Option<Self> {
        let spacing = f64::from(blend.spacing);
        let margin = blend.radius() as f64 * spacing;
        let (low_x, high_x) = Interval::around(at[0]).ends()?;
        let (low_z, high_z) = Interval::around(at[1]).ends()?;
        let low = [low_x, low_z];
        let high = [high_x, high_z];
        let is_on_grid = |axis: usize, pitch: f64| {
            at[axis].iter().map(|blocks| (blocks - low[axis]) / pitch).all(|steps| steps == f64::from(steps as u32))
        };
        let find_pitch = |axis| [spacing, 1.0].into_iter().find(|&pitch| is_on_grid(axis, pitch));
        let pitch = [find_pitch(0)?, find_pitch(1)?];
        let size = [0, 1].map(|axis| (high[axis] - low[axis] + 2.0 * margin) / pitch[axis] + 1.0);
        if size[0] * size[1] >= (blend.taps.len() * LANES / 2) as f64 {
            return None;
        }
        let indices = Lanes::from_fn(|lane| {
            let [row, column] = [0, 1].map(|axis| ((at[axis][lane] - low[axis]) / pitch[axis]) as usize);
            row * size[1] as usize + column
        });
        Some(Self { corner: low.map(|low| low - margin), pitch, size: size.map(|steps| steps as usize), indices })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::density::tests::lowered;
    use crate::density::{Evaluator, Interpolation, Program};

    fn value(text: &str) -> f64 {
        let (graph, node) = lowered(text).unwrap();
        graph.sample(node, [5.0, 0.0, -9.0])
    }

    fn batch(text: &str, stride: u32, x: impl Fn(usize) -> f64) -> Lanes<f32> {
        let (graph, node) = lowered(text).unwrap();
        let mut evaluator = Evaluator::new(Level::new());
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
