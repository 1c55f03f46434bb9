//! Tells a world with a roof, such as the Nether, from one whose land is merely cut off by the top of the world.

use std::sync::Arc;

use fearless_simd::Level;

use crate::density::{Evaluator, Interpolation, Interval, Program};
use crate::lanes::{LANES, Lanes};
use crate::recipe::Recipe;

/// The density is sampled at heights this many blocks apart.
const LAYER_SPACING: usize = 4;
/// Beneath a roof, either this share of the columns have open space, or [`LEAST_OPEN_VOLUME`] of the world is open.
/// Caves alone come to less.
const LEAST_HOLLOW_COLUMNS: f64 = 0.8;
const LEAST_OPEN_VOLUME: f64 = 0.2;

/// Whether the top layer is solid everywhere, with wide open space beneath it. It is judged at scattered columns.
pub(super) fn is_roofed(recipe: &Recipe) -> bool {
    let top = recipe.ceiling() - 1;
    // Most worlds are ruled out here, with nothing to compile.
    if recipe.graph.sample(recipe.density, [0.0, top.into(), 0.0]) <= 0.0 {
        return false;
    }
    let program = Program::compile(&recipe.graph, &[recipe.density], Interpolation::PassThrough, 1);
    let mut evaluator = Evaluator::new(Level::new());
    evaluator.load(&Arc::new(program));
    evaluator.set_columns(&spiral(f64::cos), &spiral(f64::sin));
    if open_columns(&mut evaluator, top).contains(&true) {
        return false;
    }

    let layers = (recipe.min_y..top).step_by(LAYER_SPACING);
    let samples = layers.len() * LANES;
    let mut open_samples = 0_u32;
    let mut is_hollow = [false; LANES];
    for y in layers {
        for (is_hollow, is_open) in is_hollow.iter_mut().zip(open_columns(&mut evaluator, y)) {
            *is_hollow |= is_open;
            open_samples += u32::from(is_open);
        }
    }
    let hollow_columns = is_hollow.iter().filter(|&&is_hollow| is_hollow).count();
    hollow_columns as f64 >= LEAST_HOLLOW_COLUMNS * LANES as f64
        || f64::from(open_samples) >= LEAST_OPEN_VOLUME * samples as f64
}

/// One coordinate of columns on a spiral round the origin, hundreds of blocks apart.
fn spiral(wave: fn(f64) -> f64) -> Lanes<f64> {
    Lanes::from_fn(|lane| (wave(lane as f64) * lane as f64 * 25.0).round() * 4.0)
}

/// Which of the evaluator's columns are not solid at `y`.
fn open_columns(evaluator: &mut Evaluator, y: i32) -> [bool; LANES] {
    let y = f64::from(y);
    let _ = evaluator.bound(Interval::new(y, y), &[]);
    evaluator.run(&[y], &[]);
    std::array::from_fn(|lane| evaluator.output(0, 0)[lane] <= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::Document;
    use crate::terrain::tests::small_world;

    #[test]
    fn a_roof_has_open_space_beneath_it_and_no_gaps() {
        for (density, expected) in [
            ("abs(y - 20) - 12 + 9 * fine(x, y, z)", true),
            ("y - 50", true),
            ("abs(y - 20) - 3", true),
            ("max(x, y - 50)", true),
            // Land that is higher than the world: with no caves, with a few, and with sky here and there.
            ("300 - y", false),
            ("max(0.3 + land(x, z), abs(y - 20) - 6)", false),
            ("min(abs(y - 20) - 12, 100 + 150 * land(x, z) - y)", false),
            ("30 - y", false),
        ] {
            assert_eq!(is_roofed(small_world("", density, "").recipe()), expected, "{density}");
        }
    }

    #[test]
    fn classic_with_land_above_its_top_has_no_roof() {
        let settings = ["params.biomeDepthOffset=20".to_owned(), "params.baseSize=25".to_owned()];
        assert!(!is_roofed(&Document::open("classic").unwrap().apply(&settings).unwrap()));
    }
}
