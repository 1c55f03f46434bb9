//! `[noises]`, and the noises of the packs beneath it.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::datapack::Stack;
use crate::formula::{Scope, by_name_or_id};
use crate::noise::{NoiseKind, NoiseSettings, NormalSettings, Octaves, Seed, Seeding, Style, Styling};
use crate::recipe::minecraft::read::noises::{pack_noise, read_normal_noise};
use crate::recipe::model::NamedNoise;
use crate::recipe::toml::field::Field;
use crate::suggest;

pub(crate) const FRACTAL_KEYS: [&str; 4] = ["wavelength", "octaves", "persistence", "lacunarity"];
pub(crate) const NORMAL_KEYS: [&str; 2] = ["first_octave", "amplitudes"];
/// A library's seed has 32 bits, signed or not.
pub(crate) const LIBRARY_SEEDS: RangeInclusive<i64> = i32::MIN as i64..=u32::MAX as i64;

/// Every noise that a recipe's formulas can call.
#[derive(Default)]
pub(crate) struct Noises {
    /// The entries of `[noises]`.
    own: Vec<NamedNoise>,
    /// The other noises of its packs.
    inherited: Vec<NamedNoise>,
}

impl Noises {
    /// Adds every noise to `scope`.
    ///
    /// A faulty entry gets default settings, so that formulas that call it report no further faults.
    pub fn define(fields: &[Field], stack: Option<&Stack>, scope: &mut Scope) -> Self {
        let mut noises = Self::default();
        for field in fields {
            if stack.is_some_and(|stack| is_noise_set_aside(field, stack)) {
                continue;
            }
            let noise = read_noise(field, stack, scope.seeding);
            let name = noise.pack_id.as_ref().unwrap_or(&noise.name);
            scope.noises.insert(name.clone(), Arc::clone(&noise.noise));
            noises.own.push(noise);
        }
        for (id, file) in stack.iter().flat_map(|stack| &stack.noises) {
            if let Ok(settings) = file
                && !scope.noises.contains_key(id)
            {
                let noise = pack_noise(id, settings, scope.seeding);
                scope.noises.insert(id.clone(), Arc::clone(&noise.noise));
                noises.inherited.push(noise);
            }
        }
        noises
    }

    /// The recipe's own noises, and those of its packs whose ids are in `used`.
    pub fn into_used(self, used: &HashSet<String>) -> Vec<NamedNoise> {
        let mut noises = self.own;
        noises.extend(self.inherited.into_iter().filter(|noise| used.contains(&noise.name)));
        // A pack's noise keeps its place when an edit gives it an entry.
        noises.sort_by(|a, b| a.pack_id.cmp(&b.pack_id));
        noises
    }
}

/// The value with this name in a table of names and values.
pub(crate) fn find_named<T: Copy>(named: &[(&str, T)], name: &str) -> Option<T> {
    named.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}

/// Whether an entry with these keys can only be a change to a pack's noise. Any other gives its kind.
pub(crate) fn needs_pack_noise(has_key: impl Fn(&str) -> bool) -> bool {
    !has_key("kind") && !FRACTAL_KEYS.into_iter().any(has_key)
}

/// Whether `field` changes a noise that the packs do not have.
pub(crate) fn is_noise_set_aside(field: &Field, stack: &Stack) -> bool {
    let is_in_pack = by_name_or_id(field.name, |id| stack.noises.get(id)).is_some();
    field.is_table() && !is_in_pack && needs_pack_noise(|key| field.get(key).is_some())
}

fn read_noise(field: &Field, stack: Option<&Stack>, seeding: Seeding) -> NamedNoise {
    let in_pack = stack.and_then(|stack| by_name_or_id(field.name, |id| stack.noises.get_key_value(id)));
    let is_normal = field.get("kind").map_or(in_pack.is_some(), |kind| kind.as_str() == Some(Octaves::GAME_KIND));
    let own_keys = if is_normal { &NORMAL_KEYS[..] } else { &FRACTAL_KEYS };
    field.allow_only(&[&["kind"], own_keys, &["style", "offset", "seed", "seed_name", "help"]].concat());
    let seed_name = field.get("seed_name").and_then(|field| field.text());
    let octaves = if is_normal {
        let name = seed_name.unwrap_or(in_pack.map_or(field.name, |(id, _)| id));
        let settings = read_normal_noise(field, in_pack.and_then(|(_, noise)| noise.as_ref().ok()));
        let seed = field.get("seed").and_then(|field| field.seed()).unwrap_or(seeding.seed);
        Octaves::Normal {
            id: if name.contains(':') { name.into() } else { format!("minecraft:{name}") },
            seeding: Seeding { seed, ..seeding },
            settings: settings.unwrap_or(NormalSettings { first_octave: 0, amplitudes: Vec::new() }),
        }
    } else {
        Octaves::Fractal(read_fractal(field, seeding.seed.derive(seed_name.unwrap_or(field.name))))
    };
    let styling = read_styling(field);
    NamedNoise {
        name: field.name.into(),
        help: field.text_of("help"),
        noise: Arc::new(octaves.build().styled(styling)),
        octaves,
        styling,
        has_own_seed: field.get("seed").is_some(),
        pack_id: in_pack.map(|(id, _)| id.clone()),
    }
}

fn read_fractal(field: &Field, derived_seed: Seed) -> NoiseSettings {
    // An entry that is not a table already has a fault.
    let required = |name| if field.is_table() { field.require(name) } else { None };
    let kind = required("kind").and_then(|field| {
        let name = field.text()?;
        find_named(&NoiseKind::ALL, name)
            .or_else(|| field.fail(suggest::unknown("kind of noise", name, Octaves::kind_names())))
    });
    let kind = kind.unwrap_or(NoiseKind::Gradient);
    let own_seed = field.get("seed").and_then(|field| match field.as_str() {
        None if kind.is_from_library() => field.integer(LIBRARY_SEEDS).map(Seed),
        _ => field.seed(),
    });
    let number = |name, range| field.get(name).and_then(|field| field.number_in(range));
    let octaves = field.get("octaves").and_then(|field| field.integer(1..=NoiseSettings::MAX_OCTAVES.into()));
    NoiseSettings {
        kind,
        seed: own_seed.unwrap_or(derived_seed),
        wavelength: required("wavelength").and_then(|field| field.number_in(NoiseSettings::WAVELENGTHS)).unwrap_or(1.0),
        octaves: octaves.unwrap_or(1) as u32,
        persistence: number("persistence", 0.0..=100.0).unwrap_or(0.5),
        lacunarity: number("lacunarity", 0.01..=100.0).unwrap_or(2.0),
    }
}

fn read_styling(field: &Field) -> Styling {
    let style = field.get("style").and_then(|field| {
        let name = field.text()?;
        find_named(&Style::ALL, name)
            .or_else(|| field.fail(suggest::unknown("style", name, Style::ALL.map(|(name, _)| name))))
    });
    let offset = field.get("offset").and_then(|field| {
        let parts: Vec<_> = field.items()?.iter().map(|part| part.number_in(Styling::OFFSETS).unwrap_or(0.0)).collect();
        parts.try_into().ok().or_else(|| field.fail("expected [x, y, z], such as [100, 0, -50]"))
    });
    Styling { style: style.unwrap_or_default(), offset: offset.unwrap_or_default() }
}
