//! Each test holds the lines that the generator must write, compiles them, and compares their values.

use super::{
    Cellular, CellularDistanceFunction, DomainWarp, FastKind, FastOptions, LibraryKind, Noise, NoiseKind, NoiseOptions,
    NoiseSettings, NoiseSource, NormalSettings, Octaves, RotationType3D, Seed, Seeding, Style, Styling, WarpFractal,
};
use crate as farlands;

macro_rules! assert_code {
    (@ $code:expr, $ours:expr, |$x:ident, $y:ident, $z:ident| $values:expr, { $($lines:tt)* }) => {
        assert_eq!(bare(&$code), bare(stringify!($($lines)*)));
        let ours = $ours;
        for [$x, $y, $z] in [[0.0f64; 3], [12.5, -70.25, 333.0], [-1e5, 64.0, 7777.7]] {
            let expected = [None, Some($y)].map(|y| ours.sample($x, y, $z));
            let found = { $($lines)* $values.map(f64::from) };
            assert!((0..2).all(|index| (found[index] - expected[index]).abs() < 1e-6), "{found:?} {expected:?}");
        }
    };
    ($kind:expr => $options:expr, $styling:expr, |$x:ident, $y:ident, $z:ident| $values:expr, { $($lines:tt)* }) => {
        let (settings, options, styling) = (settings($kind), $options, $styling);
        let code = NoiseSource::Fractal { settings, options: Box::new(options) }.code(styling).unwrap();
        assert_code!(@ code, Noise::with_options(&settings, &options).styled(styling), |$x, $y, $z| $values, { $($lines)* });
    };
    ($octaves:expr, $styling:expr, |$x:ident, $y:ident, $z:ident| $values:expr, { $($lines:tt)* }) => {
        let (octaves, styling) = ($octaves, $styling);
        assert_code!(@ octaves.code(styling), octaves.build().styled(styling), |$x, $y, $z| $values, { $($lines)* });
    };
}

/// Without comments and spaces.
fn bare(code: &str) -> String {
    code.lines().filter(|line| !line.starts_with("//")).flat_map(str::split_whitespace).collect()
}

fn settings(kind: NoiseKind) -> NoiseSettings {
    NoiseSettings { kind, seed: Seed(-5_000_000_000), wavelength: 30.0, octaves: 2, persistence: 0.6, lacunarity: 2.1 }
}

fn fractal(kind: NoiseKind) -> Octaves {
    Octaves::Fractal(settings(kind))
}

fn every_option() -> NoiseOptions {
    let fast = FastOptions {
        cellular: Cellular { distance: CellularDistanceFunction::Hybrid, jitter: 0.8, ..Cellular::default() },
        ping_pong_strength: Some(1.5),
        weighted_strength: 0.3,
        rotation: RotationType3D::ImproveXZPlanes,
        warp: Some(DomainWarp { fractal: WarpFractal::Progressive, ..DomainWarp::new(20.0, 50.0) }),
    };
    NoiseOptions { wavelengths: Some([30.0, 10.0, 120.0]), period: None, fast }
}

fn moved(style: Style) -> Styling {
    Styling { style, offset: [100.0, 40.0, -0.5] }
}

#[test]
fn code_for_fastnoise_lite() {
    assert_code!(
        fractal(NoiseKind::Fast(FastKind::ValueCubic)),
        moved(Style::Billowy),
        |x, y, z| [value_2d, value_3d],
        {
            use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};

            let mut noise = FastNoiseLite::with_seed(-705032704);
            noise.set_noise_type(Some(NoiseType::ValueCubic));
            noise.set_frequency(Some(0.033333335));
            noise.set_fractal_type(Some(FractalType::Ridged));
            noise.set_fractal_octaves(Some(2));
            noise.set_fractal_gain(Some(0.6));
            noise.set_fractal_lacunarity(Some(2.1));

            let (x, y, z) = (x + 100.0, y + 40.0, z - 0.5);
            let value_2d = -noise.get_noise_2d(x, z);
            let value_3d = -noise.get_noise_3d(x, y, z);
        }
    );
}

#[test]
#[rustfmt::skip]
fn code_for_noise_rs() {
    let styling = Styling { style: Style::Ridged, ..Styling::default() };
    assert_code!(fractal(NoiseKind::Library(LibraryKind::Worley)), styling, |x, y, z| [value_2d, value_3d], {
        use noise::{Billow, MultiFractal, NoiseFn, Worley};

        let noise = Billow::<Worley>::new(3589934592)
            .set_octaves(2)
            .set_frequency(0.03333333333333333)
            .set_persistence(0.6)
            .set_lacunarity(2.1);

        let value_2d = -noise.get([x, z]);
        let value_3d = -noise.get([x, y, z]);
    });
}

#[test]
fn code_for_hash() {
    assert_code!(fractal(NoiseKind::Hash), moved(Style::Ridged), |x, y, z| [value_2d, value_3d], {
        let noise = |point: [f64; 3]| {
            let (mut sum, mut total, mut amplitude, mut wavelength) = (0.0, 0.0, 1.0, 30.0);
            for salt in [1075999942, 3730435712] {
                let [i, j, k] = point.map(|blocks| f64::floor(blocks / wavelength) as i128);
                let n = (salt + i + 7368787 * j + 57 * k) as u32;
                let n = u128::from((n << 13) ^ n);
                let value = 1.0 - ((n * (n * n * 15731 + 789221) + 1376312589) & 0x7fffffff) as f64 / 1073741824.0;
                sum += amplitude * (1.0 - 2.0 * value.abs());
                total += amplitude;
                amplitude *= 0.6;
                wavelength /= 2.1;
            }
            sum / total
        };

        let (x, y, z) = (x + 100.0, y + 40.0, z - 0.5);
        let value_2d = noise([x, 0.0, z]);
        let value_3d = noise([x, y, z]);
    });
}

#[test]
fn code_for_gradient() {
    assert_code!(fractal(NoiseKind::Gradient), moved(Style::Ridged), |x, y, z| [value_2d, value_3d], {
        use farlands::noise::*;

        let noise = Noise::new(&NoiseSettings {
            kind: NoiseKind::Gradient,
            seed: Seed(-5000000000),
            wavelength: 30.0,
            octaves: 2,
            persistence: 0.6,
            lacunarity: 2.1,
        });
        let noise = noise.styled(Styling { style: Style::Ridged, ..Styling::default() });

        let (x, y, z) = (x + 100.0, y + 40.0, z - 0.5);
        let value_2d = noise.sample(x, None, z);
        let value_3d = noise.sample(x, Some(y), z);
    });
}

#[test]
fn code_for_the_games_noise() {
    let settings = NormalSettings { first_octave: -5, amplitudes: vec![1.0, 0.0, 2.0] };
    let seeding = Seeding { seed: Seed(3), ..Seeding::default() };
    let octaves = Octaves::Normal { id: "minecraft:ridge".into(), seeding, settings };
    assert_code!(octaves, Styling::default(), |x, y, z| [value_2d, value_3d], {
        use farlands::noise::*;

        let noise = Seeding { seed: Seed(3), legacy: false, before_26_1: false }
            .normal("minecraft:ridge", &NormalSettings { first_octave: -5, amplitudes: vec![1.0, 0.0, 2.0] });

        let value_2d = noise.sample(x, None, z);
        let value_3d = noise.sample(x, Some(y), z);
    });
}

#[test]
fn code_for_the_options_of_fastnoise_lite() {
    assert_code!(NoiseKind::Fast(FastKind::Cellular) => every_option(), moved(Style::Plain), |x, y, z| [value_2d, value_3d], {
        use fastnoise_lite::*;

        let mut noise = FastNoiseLite::with_seed(-705032704);
        noise.set_noise_type(Some(NoiseType::Cellular));
        noise.set_frequency(Some(0.033333335));
        noise.set_fractal_type(Some(FractalType::PingPong));
        noise.set_fractal_octaves(Some(2));
        noise.set_fractal_gain(Some(0.6));
        noise.set_fractal_lacunarity(Some(2.1));
        noise.set_fractal_ping_pong_strength(Some(1.5));
        noise.set_fractal_weighted_strength(Some(0.3));
        noise.set_rotation_type_3d(Some(RotationType3D::ImproveXZPlanes));
        noise.set_cellular_distance_function(Some(CellularDistanceFunction::Hybrid));
        noise.set_cellular_return_type(Some(CellularReturnType::Distance));
        noise.set_cellular_jitter(Some(0.8));

        let mut warp = FastNoiseLite::with_seed(-705032704);
        warp.set_domain_warp_type(Some(DomainWarpType::OpenSimplex2));
        warp.set_domain_warp_amp(Some(20.0));
        warp.set_frequency(Some(0.02));
        warp.set_rotation_type_3d(Some(RotationType3D::None));
        warp.set_fractal_type(Some(FractalType::DomainWarpProgressive));
        warp.set_fractal_octaves(Some(3));
        warp.set_fractal_gain(Some(0.5));
        warp.set_fractal_lacunarity(Some(2.0));

        let (x, y, z) = (x + 100.0, y + 40.0, z - 0.5);
        let (x, y, z) = (x * 1.0, y * 3.0, z * 0.25);
        let value_2d = {
            let (x, z) = warp.domain_warp_2d(x, z);
            noise.get_noise_2d(x, z)
        };
        let value_3d = {
            let (x, y, z) = warp.domain_warp_3d(x, y, z);
            noise.get_noise_3d(x, y, z)
        };
    });
}

#[test]
fn code_for_a_period() {
    let options = NoiseOptions { period: Some([64.0, 500.0]), ..every_option() };
    assert_code!(NoiseKind::Fast(FastKind::Cellular) => options, moved(Style::Plain), |x, y, z| [value_2d, value_3d], {
        use farlands::noise::*;

        let noise = Noise::with_options(&NoiseSettings {
            kind: NoiseKind::Fast(FastKind::Cellular),
            seed: Seed(-5000000000),
            wavelength: 30.0,
            octaves: 2,
            persistence: 0.6,
            lacunarity: 2.1,
        }, &NoiseOptions {
            wavelengths: Some([30.0, 10.0, 120.0]),
            period: Some([64.0, 500.0]),
            fast: FastOptions {
                cellular: Cellular {
                    distance: CellularDistanceFunction::Hybrid,
                    return_type: CellularReturnType::Distance,
                    jitter: 0.8,
                },
                ping_pong_strength: Some(1.5),
                weighted_strength: 0.3,
                rotation: RotationType3D::ImproveXZPlanes,
                warp: Some(DomainWarp {
                    kind: DomainWarpType::OpenSimplex2,
                    amplitude: 20.0,
                    wavelength: 50.0,
                    fractal: WarpFractal::Progressive,
                    octaves: 3,
                    persistence: 0.5,
                    lacunarity: 2.0,
                    seed: None,
                    rotation: RotationType3D::None,
                }),
            },
        });
        let noise = noise.styled(Styling { style: Style::Plain, offset: [100.0, 40.0, -0.5] });

        let value_2d = noise.sample(x, None, z);
        let value_3d = noise.sample(x, Some(y), z);
    });
}
