//! Properties of the fast evaluator, on seeded random graphs.

use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::formula::{Formula, FormulaError, Scope};
use crate::lanes::{LANES, Lanes, supported_levels};
use crate::noise::{
    DomainWarp, FastKind, FastOptions, ImageFilter, ImageSettings, LibraryKind, MipChain, Noise, NoiseKind,
    NoiseOptions, NoiseSettings, Raster, Seed,
};

/// A formula over the coordinates and the noises `land`, `fine` and `value`.
pub(crate) fn lowered(text: &str) -> Result<(Graph, NodeId), FormulaError> {
    let mut graph = Graph::default();
    let mut scope = Scope { refuses_unsorted_splines: true, ..Scope::default() };
    for (name, axis) in Axis::NAMED {
        scope.values.insert(name.into(), graph.coordinate(axis));
    }
    for (name, kind, wavelength, octaves) in [
        ("land", NoiseKind::Gradient, 90.0, 3),
        ("fine", NoiseKind::Gradient, 11.0, 1),
        ("value", NoiseKind::Library(LibraryKind::Value), 40.0, 1),
    ] {
        let settings = NoiseSettings { kind, seed: Seed(5), wavelength, octaves, persistence: 0.5, lacunarity: 2.0 };
        scope.noises.insert(name.into(), Arc::new(Noise::new(&settings)));
    }
    scope.noises.extend(noises_with_options().map(|(name, noise)| (name.into(), Arc::new(noise))));
    let node = Formula::parse(text)?.lower(&mut graph, &scope)?;
    Ok((graph, node))
}

/// A stretched noise that repeats, one that FastNoiseLite computes whole, and an image.
fn noises_with_options() -> [(&'static str, Noise); 3] {
    let settings =
        |kind| NoiseSettings { kind, seed: Seed(5), wavelength: 60.0, octaves: 2, persistence: 0.5, lacunarity: 2.0 };
    let tiled = NoiseOptions { wavelengths: Some([60.0, 40.0, 90.0]), period: Some([200.0; 2]), ..Default::default() };
    let fast = FastOptions { warp: Some(DomainWarp::new(10.0, 80.0)), ..Default::default() };
    let warped = NoiseOptions { fast, ..Default::default() };
    let image = ImageSettings { area: [-150.0, -100.0, 300.0, 200.0], filter: ImageFilter::Cubic, size: [3, 2] };
    let raster = Raster::new(image.size, vec![0, 65535, 9000, 40000, 200, 30000]);
    [
        ("tiled", Noise::with_options(&settings(NoiseKind::Gradient), &tiled)),
        ("warped", Noise::with_options(&settings(NoiseKind::Fast(FastKind::Perlin)), &warped)),
        ("mask", Noise::of_image(Arc::new(MipChain::new(raster)), 0, &image)),
    ]
}

/// Continuous and of modest size, so that rounding stays small.
pub(crate) const TAME: &[&str] = &[
    "(@ + @)",
    "(@ - @)",
    "(@ * squeeze(@))",
    "(@ / (1 + abs(@)))",
    "min(@, @)",
    "max(@, @)",
    "clamp(@, -0.2, 0.3)",
    "square(squeeze(@))",
    "cube(squeeze(@))",
    "half_negative(@)",
    "quarter_negative(@)",
    "sqrt(1 + abs(@))",
    "(@ * smoothstep(0.1, 0.6, @))",
    "lerp(y_clamped_gradient(10, 40, 0, 1), @, @)",
    "range_choice(y, 20.5, 40.5, @, @)",
    "spline(@, [[-0.5, @, 0.5], [0.1, 0.3, -1], [0.7, @, 0]])",
    "land(x + 20 * @, z)",
    "(tiled(x, y, z + 9 * @) + warped(x, y, z) * mask(x, y, z))",
    "land(x, y + 20 * @, z - 9 * @)",
    "interpolated(@)",
    "(@ + interpolated(land(x, y, z) + interpolated(fine(x, z), 3, 1), 12, 5))",
    "cache_once(@)",
    "shifted_noise(land, 0.5, 2, 9 * @, 0, shift_b(fine))",
    "(@ + old_blended_noise(0.25, 0.125, 80, 160, 8))",
    "(@ + octave_stack(3, 6, x / 2, y * 3, z / 2, 24, 0) / 64)",
    "(@ + flat_octave_stack(0, 3, x + 9 * @, z, 0) / 8)",
    "(@ + smoothed(fine(x, z), 2) - nearby(land(x, z), 3, -70))",
    "(@ + biome_blend(land(x, z), 2 + fine(x, z), x - 8 * floor(x / 8)))",
    "(sin(3 * @) + cos(@ + y / 9))",
    "(exp(squeeze(@)) + log(1 + abs(@)) + tan(squeeze(@)))",
    "(pow(1 + abs(@), squeeze(@)) + atan2(@, 1 + abs(@)))",
    "smooth_min(@, smooth_max(@, @, 0.3), 0.5)",
    "(length(@, @, 1) + min(@, @, 0.2))",
    "remap(terrace(@, 0.25, 0.5), -1, 1, 0, 1)",
    "if(y >= 20, @, @ * (y % 8 < 3))",
    "at(@, z + 3, y / 2 + 4 * fine(x, z), x - y)",
    "(@ + slope(9 * land(x, z)))",
];

/// Jumps, overflows and NaN.
pub(crate) const WILD: &[&str] = &[
    "(@ / @)",
    "sqrt(@)",
    "floor(3 * @)",
    "(@ * 1e30)",
    "(@ * x)",
    "cube(@)",
    "invert(min(@, 0) * max(@, 0))",
    "range_choice(@, -0.1, 0.2, @, @)",
    "weird_scaled_sampler(@, land, \"type_2\")",
    "(@ + find_top_surface(land(x, y, z) - y / 50, 40 * @, -8, 4) / 20)",
    "table(4 * @ + 1, [0.5, -2, 0, 7])",
    "(@ + octave_stack(0, 3, x, y + @, z, 8, 7020) / 64)",
    "(@ + octave_stack(0, 2, x, y * 4e7, z, 32e7, 0) / 64)",
    "(tan(9 * @) + log(@) + exp(50 * @))",
    "(@ + at(eroded(30 * land(x, z), 40, 1, 3) / 30, x + @, y, z) * erosion_ridges(30 * land(x, z), 40, 3))",
    "(pow(@, @) + pow(@, 5) + atan2(@, @))",
    "(sin(x * @) + sign(@) + ceil(@) + round(@) + fract(@) + mod(@, @))",
    "((@ < @) + (@ >= @) + terrace(@, @, @))",
];

const LEAVES: &[&str] =
    &["0.25", "-0.6", "0", "((30 - y) / 20)", "land(x, y, z)", "land(x, z)", "fine(z, y * 0.5, x)", "value(x, z)"];

pub(crate) fn random_formula(random: &mut Rng, templates: &[&str], depth: u32) -> String {
    if depth == 0 {
        return random.choice(LEAVES).unwrap().to_string();
    }
    let mut pieces = random.choice(templates).unwrap().split('@');
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| {
        let depth = random.u32(depth.saturating_sub(2)..depth);
        text + &random_formula(random, templates, depth) + piece
    })
}

struct Batch {
    x: Lanes<f64>,
    z: Lanes<f64>,
    heights: Vec<f64>,
}

impl Batch {
    fn random(random: &mut Rng) -> Self {
        let corner = *random.choice(&[-20.0, 7000.0, -1_999_999_000.0]).unwrap();
        let step = f64::from(random.u32(1..9));
        let bottom = f64::from(random.i32(-10..50));
        Self {
            x: Lanes::from_fn(|lane| corner + (lane / 11) as f64 * step),
            z: Lanes::from_fn(|lane| -corner + (lane % 11) as f64 * step),
            heights: (0..random.usize(1..=MAX_ROWS)).map(|row| bottom + row as f64 * step).collect(),
        }
    }

    /// The values and their bound. With `y` and the columns' own ranges unknown, little is pruned.
    fn evaluate(
        &self,
        evaluator: &mut Evaluator,
        graph: &Graph,
        node: NodeId,
        prune: bool,
    ) -> (Vec<Lanes<f32>>, Interval) {
        evaluator.load(&Arc::new(Program::compile(graph, &[node], Interpolation::PassThrough, 1)));
        evaluator.set_columns(&self.x, &self.z);
        let mut y = Interval::new(self.heights[0], self.heights[self.heights.len() - 1]);
        if !prune {
            y = Interval::UNKNOWN;
            evaluator.assume_columns(&[]);
        }
        let bound = evaluator.bound(y, &[]).next().unwrap();
        evaluator.run(&self.heights, &[]);
        ((0..self.heights.len()).map(|row| *evaluator.output(0, row)).collect(), bound)
    }
}

#[test]
fn the_fast_evaluator_agrees_with_the_reference() {
    let mut random = Rng::with_seed(1);
    let mut evaluator = Evaluator::new(supported_levels()[0]);
    for _ in 0..600 {
        let text = random_formula(&mut random, TAME, 4);
        let batch = Batch::random(&mut random);
        let (graph, node) = lowered(&text).unwrap();
        let (rows, _) = batch.evaluate(&mut evaluator, &graph, node, true);
        for _ in 0..40 {
            let row = random.usize(..rows.len());
            let lane = random.usize(..LANES);
            let expected = graph.sample(node, [batch.x[lane], batch.heights[row], batch.z[lane]]);
            let error = (f64::from(rows[row][lane]) - expected).abs();
            assert!(error < 1e-4 * expected.abs().max(1.0), "{text}: off {expected} by {error}");
        }
    }
}

#[test]
fn bounds_hold_every_sample_and_neither_pruning_nor_simd_changes_one() {
    let mut random = Rng::with_seed(2);
    let mut evaluators: Vec<_> = supported_levels().into_iter().map(Evaluator::new).collect();
    let mut decided = 0;
    for _ in 0..1900 {
        let text = random_formula(&mut random, &[TAME, WILD].concat(), 4);
        let batch = Batch::random(&mut random);
        let (graph, node) = lowered(&text).unwrap();
        let (plain, loose) = batch.evaluate(&mut evaluators[0], &graph, node, false);
        for evaluator in &mut evaluators {
            let (rows, bound) = batch.evaluate(evaluator, &graph, node, true);
            assert!(rows == plain, "{text}");
            let held = |&value: &f32| bound.contains(value.into()) && loose.contains(value.into());
            assert!(rows.iter().all(|row| row.iter().all(held)), "{text} leaves {bound:?}");
            decided += usize::from(bound.is_solid().is_some());
        }
    }
    assert!(decided > 250 * evaluators.len(), "bounds decided only {decided} batches");
}

#[test]
fn a_table_of_numbers_reads_like_one_of_formulas() {
    for (index, expected) in [("-3", 5.0), ("0.9", 5.0), ("1", 6.0), ("1e99", 7.0), ("sqrt(-1)", 7.0)] {
        for middle in ["6", "6 + z"] {
            let (graph, node) = lowered(&format!("table(x + {index}, [5, {middle}, 7])")).unwrap();
            assert_eq!(graph.sample(node, [0.0; 3]), expected, "{index} with {middle}");
        }
    }
}

#[test]
fn equal_subgraphs_are_computed_once_and_flat_fields_once_for_a_column() {
    let (graph, node) = lowered("land(x, z) * (2 + 3) - y * land(x, z)").unwrap();
    let program = Program::compile(&graph, &[node], Interpolation::PassThrough, 1);
    let is_noise =
        |instruction: &&compile::Instruction| matches!(instruction.opcode, compile::Opcode::Op(Op::Noise(_)));
    let noises: Vec<_> = program.instructions.iter().filter(is_noise).map(|noise| noise.class.varies_y).collect();
    assert_eq!(noises, [false]);
}

#[test]
fn a_wide_stride_drops_only_the_octaves_it_cannot_show() {
    let octaves = |text, stride| {
        let (graph, node) = lowered(text).unwrap();
        let program = Program::compile(&graph, &[node], Interpolation::PassThrough, stride);
        program.instructions.iter().map(|instruction| instruction.octaves).max().unwrap()
    };
    assert_eq!([1, 16, 32, 4096].map(|stride| octaves("land(x, z)", stride)), [3, 3, 2, 1]);
    assert_eq!(octaves("land(x / 4 + 7, 0.25 * z)", 32), 3);
}
