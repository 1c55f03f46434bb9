//! Tests of [`NoiseOptions`]: FastNoiseLite's against the library, stretching, and periods.

use ::fastnoise_lite::{FastNoiseLite, FractalType};
use fearless_simd::Level;

use super::tests::{in_style, scattered, settings};
use super::*;

fn pick<T: Copy>(random: &mut fastrand::Rng, named: &[(&str, T)]) -> T {
    named[random.usize(..named.len())].1
}

fn random_options(random: &mut fastrand::Rng) -> FastOptions {
    let warp = DomainWarp {
        kind: pick(random, &DomainWarp::KINDS),
        fractal: pick(random, &WarpFractal::ALL),
        octaves: random.u32(1..5),
        persistence: 0.7,
        lacunarity: 1.9,
        seed: random.bool().then_some(Seed(-3)),
        rotation: pick(random, &FastOptions::ROTATIONS),
        ..DomainWarp::new(35.0, 80.0)
    };
    FastOptions {
        cellular: Cellular {
            distance: pick(random, &Cellular::DISTANCES),
            return_type: pick(random, &Cellular::RETURN_TYPES),
            jitter: [0.0, 0.5, 1.0, 2.0, -2.0][random.usize(..5)],
        },
        ping_pong_strength: (random.u8(..4) == 0).then_some(0.1 + 9.0 * random.f64()),
        weighted_strength: [0.0, 0.6, -2.0, 2.0][random.usize(..4)],
        rotation: pick(random, &FastOptions::ROTATIONS),
        warp: random.bool().then_some(warp),
    }
}

/// The warp as the library's own preview sets it up. Without one, it has an amplitude of 0.
fn library_warp(warp: Option<DomainWarp>) -> FastNoiseLite {
    let warp = warp.unwrap_or(DomainWarp::new(0.0, 80.0));
    let mut library = FastNoiseLite::with_seed(if warp.seed.is_some() { -3 } else { 7 });
    library.set_frequency(Some(0.0125));
    library.set_rotation_type_3d(Some(warp.rotation));
    library.set_domain_warp_type(Some(warp.kind));
    library.set_domain_warp_amp(Some(warp.amplitude as f32));
    library.set_fractal_gain(Some(0.7));
    library.set_fractal_lacunarity(Some(1.9));
    library.set_fractal_octaves(Some(warp.octaves.cast_signed()));
    match warp.fractal {
        WarpFractal::None => library.set_fractal_octaves(Some(1)),
        WarpFractal::Progressive => library.set_fractal_type(Some(FractalType::DomainWarpProgressive)),
        WarpFractal::Independent => library.set_fractal_type(Some(FractalType::DomainWarpIndependent)),
    }
    library
}

/// Ours are clamped to their limit, so this also shows that the limit is never too low.
#[test]
fn any_options_give_the_very_values_of_the_library() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..900 {
        let kind =
            if round % 2 == 0 { NoiseKind::Fast(FastKind::Cellular) } else { pick(&mut random, &NoiseKind::ALL) };
        let NoiseKind::Fast(fast_kind) = kind else { continue };
        let fast = random_options(&mut random);
        let style = pick(&mut random, &Style::ALL);
        let octaves = random.u32(1..5);
        let options = NoiseOptions { fast, ..NoiseOptions::default() };
        let ours = in_style(Noise::with_options(&settings(kind, octaves), &options), style);

        let (fractal, sign) = match (fast.ping_pong_strength, style) {
            (Some(_), _) => (FractalType::PingPong, 1.0),
            (None, Style::Plain) => (FractalType::FBm, 1.0),
            (None, Style::Ridged) => (FractalType::Ridged, 1.0),
            (None, Style::Billowy) => (FractalType::Ridged, -1.0),
        };
        let mut theirs = FastNoiseLite::with_seed(7);
        theirs.set_rotation_type_3d(Some(fast.rotation));
        theirs.set_noise_type(Some(fast_kind.into()));
        theirs.set_frequency(Some(0.02));
        theirs.set_fractal_type(Some(fractal));
        theirs.set_fractal_octaves(Some(octaves.cast_signed()));
        theirs.set_fractal_gain(Some(0.6));
        theirs.set_fractal_lacunarity(Some(2.1));
        theirs.weighted_strength = fast.weighted_strength as f32;
        theirs.ping_pong_strength = fast.ping_pong_strength.unwrap_or(0.0) as f32;
        theirs.cellular_distance_function = fast.cellular.distance;
        theirs.cellular_return_type = fast.cellular.return_type;
        theirs.cellular_jitter_modifier = fast.cellular.jitter as f32;
        let warp = library_warp(fast.warp);

        for [x, y, z] in scattered(100, 1e3).chain(scattered(20, 3e7)).chain([[0.0; 3], [25.0; 3]]) {
            let (u, v, w) = warp.domain_warp_3d(x, y, z);
            assert_eq!(ours.sample(x, Some(y), z), sign * f64::from(theirs.get_noise_3d(u, v, w)), "{kind:?} {fast:?}");
            let (u, w) = warp.domain_warp_2d(x, z);
            assert_eq!(ours.sample(x, None, z), sign * f64::from(theirs.get_noise_2d(u, w)), "{kind:?} {fast:?}");
        }
    }
}

#[test]
fn a_wavelength_for_each_axis_stretches_the_noise_and_the_finer_one_drops_octaves() {
    for (name, kind) in NoiseKind::ALL {
        let plain = Noise::new(&settings(kind, 5));
        let options = NoiseOptions { wavelengths: Some([400.0, 12.5, 100.0]), ..NoiseOptions::default() };
        let stretched = Noise::with_options(&settings(kind, 5), &options);
        for [x, y, z] in scattered(50, 1e4) {
            assert_eq!(stretched.sample(8.0 * x, Some(y / 4.0), 2.0 * z), plain.sample(x, Some(y), z), "{name}");
        }
        for spacing in [1.0, 4.0, 16.0, 64.0] {
            assert_eq!(stretched.octaves_resolved(2.0 * spacing), plain.octaves_resolved(spacing), "{name}");
        }
        assert_ne!(stretched, plain);
    }
}

fn periodic(settings: &NoiseSettings, period: [f64; 2]) -> Noise {
    Noise::with_options(settings, &NoiseOptions { period: Some(period), ..NoiseOptions::default() })
}

#[test]
fn a_period_repeats_to_the_last_bit_whatever_the_rest_of_the_batch() {
    let styling = Styling { style: Style::Ridged, offset: [0.1, 0.0, -7.3] };
    let y = [Lanes::splat(9.0)];
    let x = Lanes::from_fn(|lane| 3.0 * lane as f64);
    let z = Lanes::from_fn(|lane| (lane * 37 % 77) as f64);
    for (name, kind) in NoiseKind::ALL {
        let noise = periodic(&settings(kind, 3), [300.0, 77.0]).styled(styling);
        for y in [None, Some(&y[..])] {
            let filled = |x: Lanes<f64>, z: Lanes<f64>| {
                let mut output = [Lanes::default()];
                noise.fill(Level::new(), 2, &Points { x: &[x], y, z: &[z], is_y_uniform: true }, &mut output);
                output[0]
            };
            let values = filled(x, z);
            let moved = filled(Lanes::from_fn(|lane| x[lane] - 3e8), Lanes::from_fn(|lane| z[lane] + 77.0));
            assert_eq!(moved, values, "{name}");
            for lane in (0..LANES).step_by(5) {
                assert_eq!(filled(Lanes::splat(x[lane]), Lanes::splat(z[lane]))[0], values[lane], "{name}");
            }
        }
    }
}

#[test]
fn a_period_leaves_no_seam_and_changes_only_its_last_wavelength() {
    let settings = settings(NoiseKind::Gradient, 2);
    let noise = periodic(&settings, [300.0, 200.0]);
    let along_diagonal = |step: i32| noise.sample(0.015 * f64::from(step), None, 0.01 * f64::from(step));
    for step in -21_000..1000 {
        assert!((along_diagonal(step + 1) - along_diagonal(step)).abs() < 0.002, "at step {step}");
    }
    assert!((noise.sample(249.0, None, 149.0) - Noise::new(&settings).sample(249.0, None, 149.0)).abs() < 1e-12);
}

#[test]
fn the_cross_fade_of_a_period_keeps_the_mean_and_the_variance() {
    let mean_and_deviation = |noise: &Noise, x: f64| {
        let values = Vec::from_iter((0..4000).map(|index| noise.sample(x, Some(31.7 * f64::from(index)), x)));
        let mean = values.iter().sum::<f64>() / 4000.0;
        (mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 4000.0).sqrt())
    };
    for style in [Style::Plain, Style::Ridged] {
        let settings = settings(NoiseKind::Fast(FastKind::OpenSimplex2), 3);
        let (plain_mean, plain_deviation) = mean_and_deviation(&in_style(Noise::new(&settings), style), 987.0);
        // The middle of both bands.
        let (mean, deviation) = mean_and_deviation(&in_style(periodic(&settings, [1012.0; 2]), style), 987.0);
        assert!((mean - plain_mean).abs() < 0.05, "{style:?}: {mean} against {plain_mean}");
        assert!((deviation / plain_deviation - 1.0).abs() < 0.15, "{style:?}: {deviation} against {plain_deviation}");
    }
}
