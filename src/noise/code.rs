//! Code generation: Rust source that gives the same noise in another program.

use super::fastnoise_lite::FastKind;
use super::fractal::{NoiseKind, NoiseSettings, Style, Styling};
use super::hash::{STEPS, salt};
use super::minecraft::{NormalSettings, Seeding};
use super::noise_rs::LibraryKind;
use super::octaves::Octaves;

impl Octaves {
    /// Statements that take `x`, `y` and `z` in blocks, and give the noise as `value_2d` and `value_3d`.
    pub fn code(&self, styling: Styling) -> String {
        let Styling { style, offset } = styling;
        let Snippet { setup, in_2d, in_3d } = match self {
            Self::Normal { id, seeding, settings } => with_farlands(&normal(id, seeding, settings), style),
            Self::Fractal(settings) => match settings.kind {
                NoiseKind::Gradient => with_farlands(&fractal(settings), style),
                NoiseKind::Hash => hash(settings, style),
                NoiseKind::Fast(kind) => with_fastnoise_lite(kind, settings, style),
                NoiseKind::Library(kind) => with_noise_rs(kind, settings, style),
            },
        };
        let [x, y, z] = offset.map(|blocks| format!("{} {:?}", if blocks < 0.0 { '-' } else { '+' }, blocks.abs()));
        let moved =
            if offset == [0.0; 3] { String::new() } else { format!("let (x, y, z) = (x {x}, y {y}, z {z});\n") };
        format!("{setup}\n\n{moved}let value_2d = {in_2d};\nlet value_3d = {in_3d};\n")
    }
}

/// The source of one noise.
struct Snippet {
    /// The statements that define `noise`.
    setup: String,
    /// An expression that samples it at x and z.
    in_2d: String,
    /// An expression that samples it at x, y and z.
    in_3d: String,
}

fn with_fastnoise_lite(kind: FastKind, settings: &NoiseSettings, style: Style) -> Snippet {
    let seed = settings.seed.0 as i32;
    let octaves = settings.octaves;
    let frequency = (1.0 / settings.wavelength) as f32;
    let gain = settings.persistence as f32;
    let lacunarity = settings.lacunarity as f32;
    let fractal = if style == Style::Plain { "FBm" } else { "Ridged" };
    let sign = if style == Style::Billowy { "-" } else { "" };
    let setup = format!(
        r#"// fastnoise-lite = {{ version = "1.1", features = ["f64"] }}
// The same settings work in FastNoiseLite's other languages, such as C#, C++, Java, JavaScript and GLSL.
use fastnoise_lite::{{FastNoiseLite, FractalType, NoiseType}};

let mut noise = FastNoiseLite::with_seed({seed});
noise.set_noise_type(Some(NoiseType::{kind:?}));
noise.set_frequency(Some({frequency:?}));
noise.set_fractal_type(Some(FractalType::{fractal}));
noise.set_fractal_octaves(Some({octaves}));
noise.set_fractal_gain(Some({gain:?}));
noise.set_fractal_lacunarity(Some({lacunarity:?}));"#
    );
    Snippet {
        setup,
        in_2d: format!("{sign}noise.get_noise_2d(x, z)"),
        in_3d: format!("{sign}noise.get_noise_3d(x, y, z)"),
    }
}

fn with_noise_rs(kind: LibraryKind, settings: &NoiseSettings, style: Style) -> Snippet {
    let seed = settings.seed.0 as u32;
    let frequency = 1.0 / settings.wavelength;
    let lacunarity = settings.lacunarity;
    // The crate divides by the persistence, so 0 is written as a single octave.
    let octaves = if settings.persistence == 0.0 { 1 } else { settings.octaves };
    let persistence = if settings.persistence == 0.0 { 1.0 } else { settings.persistence };
    let most = ::noise::Fbm::<::noise::Value>::MAX_OCTAVES;
    let caveat = if octaves as usize > most { format!(" // The crate stops at {most}.") } else { String::new() };
    let fractal = if style == Style::Plain { "Fbm" } else { "Billow" };
    let sign = if style == Style::Ridged { "-" } else { "" };
    let setup = format!(
        r#"// noise = "0.9"
use noise::{{{fractal}, MultiFractal, NoiseFn, {kind:?}}};

let noise = {fractal}::<{kind:?}>::new({seed})
    .set_octaves({octaves}){caveat}
    .set_frequency({frequency:?})
    .set_persistence({persistence:?})
    .set_lacunarity({lacunarity:?});"#
    );
    Snippet { setup, in_2d: format!("{sign}noise.get([x, z])"), in_3d: format!("{sign}noise.get([x, y, z])") }
}

fn hash(settings: &NoiseSettings, style: Style) -> Snippet {
    let &NoiseSettings { seed, wavelength, octaves, persistence, lacunarity, .. } = settings;
    let salts: Vec<_> = (0..octaves).map(|index| salt(seed.0.wrapping_add(index.into()))).collect();
    let [_, y_step, z_step] = STEPS;
    let folded = match style {
        Style::Plain => "value",
        Style::Ridged => "(1.0 - 2.0 * value.abs())",
        Style::Billowy => "(2.0 * value.abs() - 1.0)",
    };
    let setup = format!(
        "let noise = |point: [f64; 3]| {{
    let (mut sum, mut total, mut amplitude, mut wavelength) = (0.0, 0.0, 1.0, {wavelength:?});
    for salt in {salts:?} {{
        let [i, j, k] = point.map(|blocks| f64::floor(blocks / wavelength) as i128);
        let n = (salt + i + {y_step} * j + {z_step} * k) as u32;
        let n = u128::from((n << 13) ^ n);
        let value = 1.0 - ((n * (n * n * 15731 + 789221) + 1376312589) & 0x7fffffff) as f64 / 1073741824.0;
        sum += amplitude * {folded};
        total += amplitude;
        amplitude *= {persistence:?};
        wavelength /= {lacunarity:?};
    }}
    sum / total
}};"
    );
    Snippet { setup, in_2d: "noise([x, 0.0, z])".into(), in_3d: "noise([x, y, z])".into() }
}

/// `plain` is an expression for the plain noise.
fn with_farlands(plain: &str, style: Style) -> Snippet {
    let styled = match style {
        Style::Plain => String::new(),
        _ => format!("\nlet noise = noise.styled(Styling {{ style: Style::{style:?}, ..Styling::default() }});"),
    };
    let setup = format!(
        "// The crate farlands, with default-features = false\nuse farlands::noise::*;\n\nlet noise = {plain};{styled}"
    );
    Snippet { setup, in_2d: "noise.sample(x, None, z)".into(), in_3d: "noise.sample(x, Some(y), z)".into() }
}

/// An expression that builds the noise with this crate. It works for any kind.
fn fractal(settings: &NoiseSettings) -> String {
    let NoiseSettings { kind, seed, wavelength, octaves, persistence, lacunarity } = settings;
    format!(
        "Noise::new(&NoiseSettings {{
    kind: NoiseKind::{kind:?},
    seed: {seed:?},
    wavelength: {wavelength:?},
    octaves: {octaves},
    persistence: {persistence:?},
    lacunarity: {lacunarity:?},
}})"
    )
}

/// An expression that builds one of the game's normal noises with this crate.
fn normal(id: &str, seeding: &Seeding, NormalSettings { first_octave, amplitudes }: &NormalSettings) -> String {
    format!(
        "{seeding:?}
    .normal({id:?}, &NormalSettings {{ first_octave: {first_octave}, amplitudes: vec!{amplitudes:?} }})"
    )
}
