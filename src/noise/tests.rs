//! Tests of each kind of noise: against its library or formula, and batches against single points.

use ::fastnoise_lite::{FastNoiseLite, FractalType};
use ::noise::{Billow, Fbm, MultiFractal, NoiseFn, Seedable};
use fearless_simd::Level;

use super::image::tests::placed;
use super::kernel::{FARTHEST_CELL, Row, RowKernel};
use super::noise_rs::LibraryOctave;
use super::*;
use crate::lanes::{LANES, Lanes, confine, supported_levels};

pub(super) fn settings(kind: NoiseKind, octaves: u32) -> NoiseSettings {
    NoiseSettings { kind, seed: Seed(7), wavelength: 50.0, octaves, persistence: 0.6, lacunarity: 2.1 }
}

pub(super) fn in_style(noise: Noise, style: Style) -> Noise {
    noise.styled(Styling { style, ..Styling::default() })
}

/// Noises that are stretched, that repeat, or that have FastNoiseLite's options.
fn with_options(octaves: u32) -> Vec<(&'static str, Noise)> {
    let stretched = NoiseOptions { wavelengths: Some([50.0, 9.0, 130.0]), ..NoiseOptions::default() };
    let periodic = NoiseOptions { period: Some([170.0, 1000.5]), ..stretched };
    let cellular = Cellular { return_type: CellularReturnType::Distance2Sub, ..Cellular::default() };
    let warp = Some(DomainWarp { fractal: WarpFractal::Progressive, ..DomainWarp::new(30.0, 70.0) });
    let warped = FastOptions { cellular, warp, weighted_strength: 0.5, ..FastOptions::default() };
    let ping_pong = FastOptions { ping_pong_strength: Some(2.0), ..FastOptions::default() };
    let cases = [
        ("stretched", NoiseKind::Library(LibraryKind::Value), stretched),
        ("periodic", NoiseKind::Gradient, periodic),
        ("periodic hash", NoiseKind::Hash, periodic),
        ("warped", NoiseKind::Fast(FastKind::Cellular), NoiseOptions { fast: warped, ..stretched }),
        ("ping-pong", NoiseKind::Fast(FastKind::OpenSimplex2S), NoiseOptions { fast: ping_pong, ..periodic }),
    ];
    cases.map(|(name, kind, options)| (name, Noise::with_options(&settings(kind, octaves), &options))).into()
}

/// Every kind and the game's, and some with options, in every style and with an offset. Then an image with each filter.
fn every_noise(octaves: u32) -> Vec<(String, Noise)> {
    let normal = NormalSettings { first_octave: -6, amplitudes: vec![1.0, -0.5, 2.0] };
    let mut all = Vec::new();
    for (style_name, style) in Style::ALL {
        let kinds = NoiseKind::ALL.map(|(name, kind)| (name, Noise::new(&settings(kind, octaves))));
        let game = ("minecraft", Seeding::default().normal("a:b", &normal));
        for (name, noise) in kinds.into_iter().chain([game]).chain(with_options(octaves)) {
            all.push((format!("{style_name} {name}"), noise.styled(Styling { style, offset: [100.5, -7.0, 3e4] })));
        }
    }
    let mut random = fastrand::Rng::with_seed(6);
    for (name, filter) in ImageFilter::ALL {
        let pixels = (0..37 * 20).map(|_| random.u16(..)).collect();
        all.push((format!("{name} image"), placed([37, 20], pixels, [-9e3, -8e3, 17e3, 16e3], filter)));
    }
    all
}

pub(super) fn scattered(count: usize, reach: f64) -> impl Iterator<Item = [f64; 3]> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| [(); 3].map(|()| (random.f64() * 2.0 - 1.0) * reach))
}

fn assert_equals_noise_rs<T>(kind: LibraryKind)
where
    T: Default + Seedable + NoiseFn<f64, 2> + NoiseFn<f64, 3>,
{
    let plain = Fbm::<T>::new(7).set_octaves(3).set_frequency(0.02).set_persistence(0.6).set_lacunarity(2.1);
    let billow = Billow::<T>::new(7).set_octaves(3).set_frequency(0.02).set_persistence(0.6).set_lacunarity(2.1);
    let ours = Style::ALL.map(|(_, style)| in_style(Noise::new(&settings(NoiseKind::Library(kind), 3)), style));
    for [x, y, z] in scattered(2000, 1e4) {
        let in_3d = [plain.get([x, y, z]), -billow.get([x, y, z]), billow.get([x, y, z])];
        let in_2d = [plain.get([x, z]), -billow.get([x, z]), billow.get([x, z])];
        for (index, ours) in ours.iter().enumerate() {
            assert!((ours.sample(x, Some(y), z) - in_3d[index]).abs() < 1e-9, "{kind:?} {index} at {x} {y} {z}");
            assert!((ours.sample(x, None, z) - in_2d[index]).abs() < 1e-9, "{kind:?} {index} at {x} {z}");
        }
    }
}

#[test]
fn noise_rs_kinds_equal_the_library() {
    assert_equals_noise_rs::<::noise::Perlin>(LibraryKind::Perlin);
    assert_equals_noise_rs::<::noise::OpenSimplex>(LibraryKind::OpenSimplex);
    assert_equals_noise_rs::<::noise::SuperSimplex>(LibraryKind::SuperSimplex);
    assert_equals_noise_rs::<::noise::Value>(LibraryKind::Value);
    assert_equals_noise_rs::<::noise::Worley>(LibraryKind::Worley);
}

#[test]
fn fnl_kinds_equal_the_library_near_and_far() {
    let styles = [
        (Style::Plain, FractalType::FBm, 1.0),
        (Style::Ridged, FractalType::Ridged, 1.0),
        (Style::Billowy, FractalType::Ridged, -1.0),
    ];
    for (name, kind) in NoiseKind::ALL {
        let NoiseKind::Fast(fast) = kind else { continue };
        for ((style, fractal, sign), seed) in styles.into_iter().zip([7, -1337, i32::MAX - 1]) {
            let mut theirs = FastNoiseLite::with_seed(seed);
            theirs.set_noise_type(Some(fast.into()));
            theirs.set_frequency(Some(0.02));
            theirs.set_fractal_type(Some(fractal));
            theirs.set_fractal_octaves(Some(4));
            theirs.set_fractal_gain(Some(0.6));
            theirs.set_fractal_lacunarity(Some(2.1));
            let ours = in_style(Noise::new(&NoiseSettings { seed: Seed(seed.into()), ..settings(kind, 4) }), style);
            for [x, y, z] in scattered(2000, 1e3).chain(scattered(500, 3e7)) {
                let is_close = |ours: f64, theirs: f32| (ours - sign * f64::from(theirs)).abs() < 2e-6;
                assert!(is_close(ours.sample(x, Some(y), z), theirs.get_noise_3d(x, y, z)), "{name} at {x} {y} {z}");
                assert!(is_close(ours.sample(x, None, z), theirs.get_noise_2d(x, z)), "{name} at {x} {z}");
            }
        }
    }
}

#[test]
fn hash_is_the_classic_formula_in_each_cell() {
    let classic = |x: i32, z: i32| {
        let n = i128::from(x) + 57 * i128::from(z);
        let n = i128::from(((n << 13) ^ n) as i32);
        1.0 - ((n * (n * n * 15731 + 789_221) + 1_376_312_589) & 0x7fff_ffff) as f64 / 1_073_741_824.0
    };
    for wavelength in [1.0, 49.0] {
        let noise = Noise::new(&NoiseSettings { seed: Seed(0), wavelength, ..settings(NoiseKind::Hash, 1) });
        for (x, z) in [(0, 0), (1, 0), (-1, -1), (12, -345), (i32::MAX, i32::MIN)] {
            for within in [0.0, 0.99] {
                let [east, south] = [x, z].map(|cell| (f64::from(cell) + within) * wavelength);
                assert_eq!(noise.sample(east, None, south), classic(x, z), "at {east} {south}");
            }
        }
    }
    let noise = Noise::new(&settings(NoiseKind::Hash, 1));
    assert_ne!(noise.sample(0.0, None, 0.0), classic(0, 0));
    assert_ne!(noise.sample(0.0, Some(50.0), 0.0), noise.sample(0.0, Some(0.0), 0.0));
}

#[test]
fn an_offset_moves_the_noise_and_makes_it_another() {
    let noise = || Noise::new(&settings(NoiseKind::Gradient, 3));
    let moved = noise().styled(Styling { offset: [10.0, 20.0, -30.0], ..Styling::default() });
    assert_eq!(moved.sample(1.0, Some(2.0), 3.0), noise().sample(11.0, Some(22.0), -27.0));
    assert_eq!(moved.sample(1.0, None, 3.0), noise().sample(11.0, None, -27.0));
    assert_ne!(moved, noise());
    assert_ne!(in_style(noise(), Style::Ridged), noise());
}

/// One row of scattered points, of which the last lanes repeat the first.
fn batch(reach: f64) -> [[Lanes<f64>; 1]; 3] {
    let points: Vec<_> = scattered(100, reach).collect();
    [0, 1, 2].map(|axis| [Lanes::from_fn(|lane| points[lane % 100][axis])])
}

fn filled(noise: &Noise, level: Level, octaves: usize, [x, y, z]: &[[Lanes<f64>; 1]; 3], is_3d: bool) -> Lanes<f32> {
    let mut output = [Lanes::default()];
    noise.fill(level, octaves, &Points { x, y: is_3d.then_some(y), z, is_y_uniform: !is_3d }, &mut output);
    output[0]
}

#[test]
fn a_batch_equals_its_points_on_every_instruction_set() {
    let at = batch(1e4);
    for (name, noise) in every_noise(3) {
        for is_3d in [false, true] {
            let values = filled(&noise, Level::new(), usize::MAX, &at, is_3d);
            for lane in 0..LANES {
                let exact = noise.sample(at[0][0][lane], is_3d.then_some(at[1][0][lane]), at[2][0][lane]);
                assert!((f64::from(values[lane]) - exact).abs() < 1e-5, "{name} in lane {lane}");
            }
            for level in supported_levels() {
                assert_eq!(filled(&noise, level, usize::MAX, &at, is_3d), values, "{name} on {level:?}");
            }
        }
    }
}

#[test]
fn leaving_out_fine_octaves_keeps_the_average_and_the_limit() {
    let at = batch(1e4);
    for (name, noise) in every_noise(4) {
        for is_3d in [false, true] {
            let [coarse, fine] = [1, usize::MAX].map(|octaves| filled(&noise, Level::new(), octaves, &at, is_3d));
            let drift = (coarse.iter().sum::<f32>() - fine.iter().sum::<f32>()) / LANES as f32;
            assert!(drift.abs() < 0.1, "{name} drifts by {drift}");
            assert!(coarse.iter().all(|value| f64::from(value.abs()) <= noise.limit(1)), "{name}");
        }
    }
}

#[test]
fn wild_coordinates_give_values_within_the_limit() {
    for (name, noise) in every_noise(40) {
        for at in [3e9, -1.1e11, -1e19, 1e300, f64::INFINITY, f64::NAN] {
            for y in [None, Some(at), Some(-at)] {
                assert!(noise.sample(at, y, at).abs() <= noise.limit(40), "{name} at {at}");
            }
        }
    }
}

#[test]
fn a_preview_shows_the_noise_with_north_at_the_top() {
    let noise = Noise::new(&settings(NoiseKind::Gradient, 2));
    let greys = noise.preview([20, 10], 4.0);
    let value = |pixel: usize| noise.sample((pixel % 20) as f64 * 4.0 - 38.0, None, (pixel / 20) as f64 * 4.0 - 18.0);
    let mut pixels: Vec<_> = (0..greys.len()).collect();
    pixels.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
    assert!(pixels.is_sorted_by_key(|&pixel| greys[pixel]));
    assert_eq!((pixels.len(), greys[pixels[0]], greys[pixels[199]]), (200, 0, 255));
}

/// Rows of points, in cells, of the sorts that kernels get wrong: scattered near and far, on the
/// faces and diagonals of cells and a hair beside them, and in columns that climb from row to row.
fn awkward_rows(random: &mut fastrand::Rng) -> [Vec<Lanes<f64>>; 3] {
    let mut coordinate = |row: usize| {
        let spread = random.f64() * 2.0 - 1.0;
        let on_grid = f64::from(random.i32(-24..=24));
        match row % 8 {
            0 | 1 => spread * 300.0,
            2 => spread * 10f64.powi(random.i32(-20..20)),
            3 => on_grid / 2.0,
            4 => on_grid / 8.0,
            5 => on_grid / 12.0,
            6 => on_grid / 4.0 + spread * 1e-7,
            _ => [f64::NAN, f64::INFINITY, -1e300, -0.0, on_grid][random.usize(..5)],
        }
    };
    [0, 1, 2].map(|axis| {
        let mut rows: Vec<_> = (0..160).map(|row| Lanes(std::array::from_fn(|_| coordinate(row)))).collect();
        let climbing = |row: u32| {
            Lanes::from_fn(|lane| [lane as f64 * 0.07, f64::from(row) * 0.3, -2.2][axis] + lane as f64 * 0.01)
        };
        rows.extend((0..16).map(climbing));
        rows
    })
}

#[test]
fn the_kernels_give_the_very_values_of_the_libraries() {
    let mut random = fastrand::Rng::with_seed(2);
    for (name, kind) in NoiseKind::ALL.into_iter().filter(|(_, kind)| kind.is_from_library()) {
        for seed in [0, i32::MAX.into(), random.i64(..)].map(Seed) {
            let noise = Noise::new(&NoiseSettings { seed, wavelength: 1.0, ..settings(kind, 1) });
            let [x, y, z] = awkward_rows(&mut random);
            let library =
                |row: usize| Lanes::from_fn(|lane| noise.sample(x[row][lane], Some(y[row][lane]), z[row][lane]) as f32);
            let expected: Vec<_> = (0..x.len()).map(library).collect();
            for level in supported_levels() {
                let mut found = vec![Lanes::default(); x.len()];
                noise.fill(level, 1, &Points { x: &x, y: Some(&y), z: &z, is_y_uniform: false }, &mut found);
                for (row, lane) in (0..x.len()).flat_map(|row| (0..LANES).map(move |lane| (row, lane))) {
                    let point = [&x, &y, &z].map(|rows| rows[row][lane]);
                    assert_eq!(found[row][lane], expected[row][lane], "{name}, {seed:?}, at {point:?} on {level:?}");
                }
            }
        }
    }
}

/// A batch is `f32`, which would hide most slips in the last bits of an `f64`.
#[test]
fn the_kernels_of_noise_rs_are_exact_before_rounding() {
    let mut random = fastrand::Rng::with_seed(3);
    for (name, kind) in NoiseKind::ALL {
        let NoiseKind::Library(kind) = kind else { continue };
        let octave = LibraryOctave::new(kind, random.u32(..));
        let axes = awkward_rows(&mut random);
        for index in 0..axes[0].len() {
            let row = Row(axes.each_ref().map(|rows| Lanes::from_fn(|lane| confine(rows[index][lane], FARTHEST_CELL))));
            let mut values = Lanes::default();
            octave.sample_row(Level::new(), &row, &mut (), &mut values);
            for (value, at) in values.iter().zip((0..LANES).map(|lane| row.point(lane))) {
                assert_eq!(
                    confine(*value, LibraryOctave::LIMIT),
                    octave.sample(at.x, Some(at.y), at.z),
                    "{name} at {at}"
                );
            }
        }
    }
}

#[test]
fn a_column_gets_the_same_values_alone_as_among_others() {
    let y: Vec<_> = (0..17).map(|row| Lanes::splat(f64::from(row) * 8.0 - 40.0)).collect();
    for (name, noise) in every_noise(3) {
        let [alone, among_others] = [0.0, 8.0].map(|spacing| {
            let (x, mut output) =
                ([Lanes::from_fn(|lane| 3.0 + lane as f64 * spacing)], vec![Lanes::default(); y.len()]);
            noise.fill(
                Level::new(),
                usize::MAX,
                &Points { x: &x, y: Some(&y), z: &x, is_y_uniform: true },
                &mut output,
            );
            output
        });
        for (alone, among_others) in alone.iter().zip(&among_others) {
            assert_eq!(*alone, Lanes::splat(among_others[0]), "{name}");
        }
    }
}
