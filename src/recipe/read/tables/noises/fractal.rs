//! A noise of octaves in geometric series, with the options of FastNoiseLite.

use std::ops::RangeInclusive;

use crate::noise::{Cellular, DomainWarp, FastOptions, NoiseKind, NoiseOptions, NoiseSettings, Seed, WarpFractal};
use crate::recipe::toml::field::Field;

/// A library's seed has 32 bits, signed or not.
pub(crate) const LIBRARY_SEEDS: RangeInclusive<i64> = i32::MIN as i64..=u32::MAX as i64;
const PERSISTENCES: RangeInclusive<f64> = 0.0..=100.0;
const LACUNARITIES: RangeInclusive<f64> = 0.01..=100.0;
const WARP_KEYS: [&str; 9] =
    ["type", "amplitude", "wavelength", "fractal", "octaves", "persistence", "lacunarity", "seed", "rotation"];

pub(super) fn read_fractal(table: &Field, kind: NoiseKind, derived_seed: Seed) -> (NoiseSettings, NoiseOptions) {
    // An entry that is not a table already has a fault.
    let wavelength_field = if table.is_table() { table.require("wavelength") } else { None };
    let wavelengths = wavelength_field
        .and_then(|field| per_axis(&field, NoiseSettings::WAVELENGTHS, "[x, y, z], such as [200, 50, 200]"));
    let [x, y, z] = wavelengths.unwrap_or([1.0; 3]);
    let settings = NoiseSettings {
        kind,
        seed: seed(table, kind.is_from_library()).unwrap_or(derived_seed),
        wavelength: x.min(z),
        octaves: octaves(table).unwrap_or(1),
        persistence: number(table, "persistence", PERSISTENCES).unwrap_or(0.5),
        lacunarity: number(table, "lacunarity", LACUNARITIES).unwrap_or(2.0),
    };
    let is_fast = matches!(kind, NoiseKind::Fast(_));
    let options = NoiseOptions {
        wavelengths: wavelengths.filter(|_| x != y || y != z),
        period: table
            .get("period")
            .and_then(|field| per_axis(&field, NoiseOptions::PERIODS, "[x, z], such as [1024, 512]")),
        fast: if is_fast { read_fast_options(table, settings.wavelength) } else { FastOptions::default() },
    };
    (settings, options)
}

fn read_fast_options(table: &Field, wavelength: f64) -> FastOptions {
    let usual = FastOptions::default();
    let is_ping_pong = table.get("style").is_some_and(|style| style.as_str() == Some(FastOptions::PING_PONG));
    let strength = number(table, "ping_pong_strength", FastOptions::PING_PONG_STRENGTHS);
    FastOptions {
        cellular: read_cellular(table),
        ping_pong_strength: is_ping_pong.then_some(strength.unwrap_or(FastOptions::USUAL_PING_PONG_STRENGTH)),
        weighted_strength: number(table, "weighted_strength", FastOptions::WEIGHTED_STRENGTHS)
            .unwrap_or(usual.weighted_strength),
        rotation: choice(table, "rotation", &FastOptions::ROTATIONS).unwrap_or(usual.rotation),
        warp: table.get("warp").and_then(|warp| read_warp(&warp, wavelength)),
    }
}

fn read_cellular(table: &Field) -> Cellular {
    let usual = Cellular::default();
    Cellular {
        distance: choice(table, "distance", &Cellular::DISTANCES).unwrap_or(usual.distance),
        return_type: choice(table, "return_type", &Cellular::RETURN_TYPES).unwrap_or(usual.return_type),
        jitter: number(table, "jitter", Cellular::JITTERS).unwrap_or(usual.jitter),
    }
}

fn read_warp(table: &Field, noise_wavelength: f64) -> Option<DomainWarp> {
    if !table.allow_only(&WARP_KEYS) {
        return None;
    }
    let amplitude = table.require("amplitude").and_then(|field| field.number_in(DomainWarp::AMPLITUDES));
    let wavelength = number(table, "wavelength", NoiseSettings::WAVELENGTHS);
    let usual = DomainWarp::new(amplitude.unwrap_or(0.0), wavelength.unwrap_or(noise_wavelength));
    Some(DomainWarp {
        kind: choice(table, "type", &DomainWarp::KINDS).unwrap_or(usual.kind),
        fractal: choice(table, "fractal", &WarpFractal::ALL).unwrap_or(usual.fractal),
        octaves: octaves(table).unwrap_or(usual.octaves),
        persistence: number(table, "persistence", PERSISTENCES).unwrap_or(usual.persistence),
        lacunarity: number(table, "lacunarity", LACUNARITIES).unwrap_or(usual.lacunarity),
        seed: seed(table, true),
        rotation: choice(table, "rotation", &FastOptions::ROTATIONS).unwrap_or(usual.rotation),
        ..usual
    })
}

/// One number for all axes, or a list with one for each. `form` describes that list.
fn per_axis<const N: usize>(field: &Field, range: RangeInclusive<f64>, form: &str) -> Option<[f64; N]> {
    if !field.is_list() {
        return field.number_in(range).map(|number| [number; N]);
    }
    field.numbers_in(range, &format!("one number, or {form}"))
}

fn seed(table: &Field, is_for_library: bool) -> Option<Seed> {
    let field = table.get("seed")?;
    match field.as_str() {
        None if is_for_library => field.integer(LIBRARY_SEEDS).map(Seed),
        _ => field.seed(),
    }
}

fn octaves(table: &Field) -> Option<u32> {
    table.get("octaves")?.integer(1..=NoiseSettings::MAX_OCTAVES.into()).map(|count| count as u32)
}

fn number(table: &Field, key: &str, range: RangeInclusive<f64>) -> Option<f64> {
    table.get(key)?.number_in(range)
}

fn choice<T: Copy>(table: &Field, key: &str, named: &[(&str, T)]) -> Option<T> {
    table.get(key)?.one_of(&key.replace('_', " "), named)
}
