//! Each test holds the lines that the generator must write, compiles them, and compares their values.

use super::{FastKind, LibraryKind, NoiseKind, NoiseSettings, NormalSettings, Octaves, Seed, Seeding, Style, Styling};
use crate as farlands;

macro_rules! assert_code {
    ($octaves:expr, $styling:expr, |$x:ident, $y:ident, $z:ident| $values:expr, { $($lines:tt)* }) => {
        let octaves = $octaves;
        let styling = $styling;
        assert_eq!(bare(&octaves.code(styling)), bare(stringify!($($lines)*)));
        let ours = octaves.build().styled(styling);
        for [$x, $y, $z] in [[0.0f64; 3], [12.5, -70.25, 333.0], [-1e5, 64.0, 7777.7]] {
            let expected = [None, Some($y)].map(|y| ours.sample($x, y, $z));
            let found = { $($lines)* $values.map(f64::from) };
            assert!((0..2).all(|index| (found[index] - expected[index]).abs() < 1e-6), "{found:?} {expected:?}");
        }
    };
}

/// Without comments and spaces.
fn bare(code: &str) -> String {
    code.lines().filter(|line| !line.starts_with("//")).flat_map(str::split_whitespace).collect()
}

fn fractal(kind: NoiseKind) -> Octaves {
    let seed = Seed(-5_000_000_000);
    Octaves::Fractal(NoiseSettings { kind, seed, wavelength: 30.0, octaves: 2, persistence: 0.6, lacunarity: 2.1 })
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
