//! Code generation: Rust source that gives the same noise in another program.

use ::fastnoise_lite::{FastNoiseLite, RotationType3D};

use super::fastnoise_lite::{Cellular, DomainWarp, FastKind, FastOptions};
use super::fractal::{NoiseKind, NoiseOptions, NoiseSettings, Style, Styling, fractal_type};
use super::hash::{STEPS, salt};
use super::minecraft::{NormalSettings, Seeding};
use super::noise_rs::LibraryKind;
use super::octaves::Octaves;
use super::source::NoiseSource;

impl Octaves {
    /// Statements that take `x`, `y` and `z` in blocks, and give the noise as `value_2d` and `value_3d`.
    pub fn code(&self, styling: Styling) -> String {
        match self {
            Self::Fractal(settings) => fractal_code(settings, &NoiseOptions::default(), styling),
            Self::Normal { id, seeding, settings } => normal_code(id, seeding, settings, styling),
        }
    }
}

impl NoiseSource {
    /// As [`Octaves::code`]. An image has none.
    pub fn code(&self, styling: Styling) -> Option<String> {
        match self {
            Self::Fractal { settings, options } => Some(fractal_code(settings, options, styling)),
            Self::Normal { id, seeding, settings } => Some(normal_code(id, seeding, &settings.to_settings(), styling)),
            Self::Image(_) => None,
        }
    }
}

fn fractal_code(settings: &NoiseSettings, options: &NoiseOptions, styling: Styling) -> String {
    let Styling { style, offset } = styling;
    if options.period.is_some() {
        // No library repeats its noises, so this crate does it all.
        let noise = format!("Noise::with_options(&{}, &{})", settings_literal(settings), options_literal(options));
        return with_farlands(&noise, styling).finish([0.0; 3], [1.0; 3]);
    }
    let snippet = match settings.kind {
        NoiseKind::Gradient => {
            with_farlands(&format!("Noise::new(&{})", settings_literal(settings)), Styling { style, offset: [0.0; 3] })
        }
        NoiseKind::Hash => hash(settings, style),
        NoiseKind::Fast(kind) => with_fastnoise_lite(kind, settings, &options.fast, style),
        NoiseKind::Library(kind) => with_noise_rs(kind, settings, style),
    };
    snippet.finish(offset, options.scale(settings))
}

fn normal_code(id: &str, seeding: &Seeding, settings: &NormalSettings, Styling { style, offset }: Styling) -> String {
    with_farlands(&normal(id, seeding, settings), Styling { style, offset: [0.0; 3] }).finish(offset, [1.0; 3])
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

impl Snippet {
    /// All of its statements, for coordinates that are first moved by `offset` and then multiplied by `scale`.
    fn finish(self, offset: [f64; 3], scale: [f64; 3]) -> String {
        let Self { setup, in_2d, in_3d } = self;
        let mut code = format!("{setup}\n\n");
        if offset != [0.0; 3] {
            let [x, y, z] = offset.map(|blocks| format!("{} {:?}", if blocks < 0.0 { '-' } else { '+' }, blocks.abs()));
            code += &format!("let (x, y, z) = (x {x}, y {y}, z {z});\n");
        }
        if scale != [1.0; 3] {
            let [x, y, z] = scale;
            code += &format!("let (x, y, z) = (x * {x:?}, y * {y:?}, z * {z:?});\n");
        }
        code + &format!("let value_2d = {in_2d};\nlet value_3d = {in_3d};\n")
    }
}

fn with_fastnoise_lite(kind: FastKind, settings: &NoiseSettings, options: &FastOptions, style: Style) -> Snippet {
    let seed = settings.seed.0 as i32;
    let octaves = settings.octaves;
    let frequency = (1.0 / settings.wavelength) as f32;
    let gain = settings.persistence as f32;
    let lacunarity = settings.lacunarity as f32;
    let (fractal, is_negated) = fractal_type(style, options);
    let sign = if is_negated { "-" } else { "" };
    let imports = if *options == FastOptions::default() { "{FastNoiseLite, FractalType, NoiseType}" } else { "*" };
    let mut setup = format!(
        r#"// fastnoise-lite = {{ version = "1.1", features = ["f64"] }}
// The same settings work in FastNoiseLite's other languages, such as C#, C++, Java, JavaScript and GLSL.
use fastnoise_lite::{imports};

let mut noise = FastNoiseLite::with_seed({seed});
noise.set_noise_type(Some(NoiseType::{kind:?}));
noise.set_frequency(Some({frequency:?}));
noise.set_fractal_type(Some(FractalType::{fractal:?}));
noise.set_fractal_octaves(Some({octaves}));
noise.set_fractal_gain(Some({gain:?}));
noise.set_fractal_lacunarity(Some({lacunarity:?}));"#
    );
    setup += &option_setters(options);
    let mut in_2d = format!("{sign}noise.get_noise_2d(x, z)");
    let mut in_3d = format!("{sign}noise.get_noise_3d(x, y, z)");
    if let Some(warp) = &options.warp {
        setup += &warp_setup(warp, seed);
        in_2d = format!("{{\n    let (x, z) = warp.domain_warp_2d(x, z);\n    {in_2d}\n}}");
        in_3d = format!("{{\n    let (x, y, z) = warp.domain_warp_3d(x, y, z);\n    {in_3d}\n}}");
    }
    Snippet { setup, in_2d, in_3d }
}

/// A line for each of `options` that differs from the library's default, apart from the warp.
fn option_setters(options: &FastOptions) -> String {
    let &FastOptions { cellular, ping_pong_strength, weighted_strength, rotation, warp: _ } = options;
    let mut lines = String::new();
    let mut set = |name: &str, value: String| lines += &format!("\nnoise.set_{name}(Some({value}));");
    if let Some(strength) = ping_pong_strength {
        set("fractal_ping_pong_strength", format!("{:?}", strength as f32));
    }
    if weighted_strength != 0.0 {
        set("fractal_weighted_strength", format!("{:?}", weighted_strength as f32));
    }
    if rotation != RotationType3D::None {
        set("rotation_type_3d", format!("RotationType3D::{rotation:?}"));
    }
    if cellular != Cellular::default() {
        set("cellular_distance_function", format!("CellularDistanceFunction::{:?}", cellular.distance));
        set("cellular_return_type", format!("CellularReturnType::{:?}", cellular.return_type));
        set("cellular_jitter", format!("{:?}", cellular.jitter as f32));
    }
    lines
}

/// The statements that define `warp`.
fn warp_setup(warp: &DomainWarp, noise_seed: i32) -> String {
    let generator = warp.generator(noise_seed);
    let FastNoiseLite { seed, domain_warp_type, domain_warp_amp, frequency, rotation_type_3d, .. } = generator;
    let FastNoiseLite { fractal_type, octaves, gain, lacunarity, .. } = generator;
    format!(
        "

let mut warp = FastNoiseLite::with_seed({seed});
warp.set_domain_warp_type(Some(DomainWarpType::{domain_warp_type:?}));
warp.set_domain_warp_amp(Some({domain_warp_amp:?}));
warp.set_frequency(Some({frequency:?}));
warp.set_rotation_type_3d(Some(RotationType3D::{rotation_type_3d:?}));
warp.set_fractal_type(Some(FractalType::{fractal_type:?}));
warp.set_fractal_octaves(Some({octaves}));
warp.set_fractal_gain(Some({gain:?}));
warp.set_fractal_lacunarity(Some({lacunarity:?}));"
    )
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
fn with_farlands(plain: &str, styling: Styling) -> Snippet {
    let Styling { style, offset } = styling;
    let rest = if offset == [0.0; 3] { "..Styling::default()".into() } else { format!("offset: {offset:?}") };
    let styled = if styling == Styling::default() {
        String::new()
    } else {
        format!("\nlet noise = noise.styled(Styling {{ style: Style::{style:?}, {rest} }});")
    };
    let setup = format!(
        "// The crate farlands, with default-features = false\nuse farlands::noise::*;\n\nlet noise = {plain};{styled}"
    );
    Snippet { setup, in_2d: "noise.sample(x, None, z)".into(), in_3d: "noise.sample(x, Some(y), z)".into() }
}

fn settings_literal(settings: &NoiseSettings) -> String {
    let NoiseSettings { kind, seed, wavelength, octaves, persistence, lacunarity } = settings;
    let kind = match kind {
        NoiseKind::Gradient | NoiseKind::Hash => format!("{kind:?}"),
        NoiseKind::Fast(kind) => format!("Fast(FastKind::{kind:?})"),
        NoiseKind::Library(kind) => format!("Library(LibraryKind::{kind:?})"),
    };
    format!(
        "NoiseSettings {{
    kind: NoiseKind::{kind},
    seed: {seed:?},
    wavelength: {wavelength:?},
    octaves: {octaves},
    persistence: {persistence:?},
    lacunarity: {lacunarity:?},
}}"
    )
}

fn options_literal(NoiseOptions { wavelengths, period, fast }: &NoiseOptions) -> String {
    let fast = if *fast == FastOptions::default() { "FastOptions::default()".into() } else { fast_literal(fast) };
    format!("NoiseOptions {{\n    wavelengths: {wavelengths:?},\n    period: {period:?},\n    fast: {fast},\n}}")
}

fn fast_literal(options: &FastOptions) -> String {
    let FastOptions { cellular, ping_pong_strength, weighted_strength, rotation, warp } = options;
    let Cellular { distance, return_type, jitter } = cellular;
    let warp = warp.as_ref().map_or("None".into(), |warp| format!("Some({})", warp_literal(warp)));
    format!(
        "FastOptions {{
        cellular: Cellular {{
            distance: CellularDistanceFunction::{distance:?},
            return_type: CellularReturnType::{return_type:?},
            jitter: {jitter:?},
        }},
        ping_pong_strength: {ping_pong_strength:?},
        weighted_strength: {weighted_strength:?},
        rotation: RotationType3D::{rotation:?},
        warp: {warp},
    }}"
    )
}

fn warp_literal(warp: &DomainWarp) -> String {
    let DomainWarp { kind, amplitude, wavelength, fractal, octaves, persistence, lacunarity, seed, rotation } = warp;
    format!(
        "DomainWarp {{
            kind: DomainWarpType::{kind:?},
            amplitude: {amplitude:?},
            wavelength: {wavelength:?},
            fractal: WarpFractal::{fractal:?},
            octaves: {octaves},
            persistence: {persistence:?},
            lacunarity: {lacunarity:?},
            seed: {seed:?},
            rotation: RotationType3D::{rotation:?},
        }}"
    )
}

/// An expression that builds one of the game's normal noises with this crate.
fn normal(id: &str, seeding: &Seeding, NormalSettings { first_octave, amplitudes }: &NormalSettings) -> String {
    format!(
        "{seeding:?}
    .normal({id:?}, &NormalSettings {{ first_octave: {first_octave}, amplitudes: vec!{amplitudes:?} }})"
    )
}
