//! `[noises]`, and the noises of the packs beneath it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::fields::Field;
use super::{Document, RecipeError, Slider, Value, sliders};
use crate::datapack::Stack;
use crate::formula::{Scope, by_name_or_id};
use crate::noise::{Noise, NoiseKind, NoiseSettings, NormalSettings, Octaves, Seed, Seeding, Style, Styling};
use crate::suggest;

const FRACTAL_KEYS: [&str; 4] = ["wavelength", "octaves", "persistence", "lacunarity"];
const NORMAL_KEYS: [&str; 2] = ["first_octave", "amplitudes"];
/// A library's seed has 32 bits, signed or not.
const LIBRARY_SEEDS: RangeInclusive<i64> = i32::MIN as i64..=u32::MAX as i64;

/// A noise of the recipe or of its packs.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedNoise {
    /// Its key in `[noises]`, or the key that it would have there.
    pub name: String,
    /// What it shapes.
    pub help: String,
    /// Its settings, with the seed resolved.
    pub octaves: Octaves,
    /// Its style and offset.
    pub styling: Styling,
    /// Whether the recipe fixes its seed, rather than deriving it from the world's.
    pub has_own_seed: bool,
    /// Its id, if a pack defines it.
    pub pack_id: Option<String>,
    /// What formulas sample.
    pub noise: Arc<Noise>,
}

/// A recipe's noises, for its controls.
#[derive(Default)]
pub(super) struct Noises {
    /// The entries of `[noises]`.
    own: Vec<NamedNoise>,
    /// The other noises of its packs.
    inherited: Vec<NamedNoise>,
}

impl Noises {
    /// Adds every noise to `scope`. A faulty entry gets a stand-in, so that its users are not blamed too.
    pub fn define(fields: &[Field], stack: Option<&Stack>, scope: &mut Scope) -> Self {
        let mut noises = Self::default();
        for field in fields.iter().filter(|field| !stack.is_some_and(|stack| is_set_aside(field, stack))) {
            let noise = noises.own.push_mut(read_noise(field, stack, scope.seeding));
            scope.noises.insert(noise.pack_id.as_ref().unwrap_or(&noise.name).clone(), Arc::clone(&noise.noise));
        }
        for (id, settings) in stack.iter().flat_map(|stack| &stack.noises) {
            if let Some(settings) = settings.as_ref().ok().filter(|_| !scope.noises.contains_key(id)) {
                let octaves = Octaves::Normal { id: id.clone(), seeding: scope.seeding, settings: settings.clone() };
                let noise = Arc::new(octaves.build());
                scope.noises.insert(id.clone(), Arc::clone(&noise));
                noises.inherited.push(NamedNoise {
                    name: id.clone(),
                    help: String::new(),
                    octaves,
                    styling: Styling::default(),
                    has_own_seed: false,
                    pack_id: Some(id.clone()),
                    noise,
                });
            }
        }
        noises
    }

    /// The noises that the recipe names or that `is_used`, and the sliders of those of the game's kind.
    pub fn controls(self, is_used: impl Fn(&str) -> bool) -> (Vec<NamedNoise>, Vec<Slider>) {
        let mut shown = self.own;
        shown.extend(self.inherited.into_iter().filter(|noise| is_used(&noise.name)));
        // A pack's noise keeps its place when an edit gives it an entry.
        shown.sort_by(|a, b| a.pack_id.cmp(&b.pack_id));
        let sliders = shown.iter().flat_map(|noise| match &noise.octaves {
            Octaves::Normal { settings, .. } => sliders::of_normal(&noise.name, settings),
            Octaves::Fractal(_) => Vec::new(),
        });
        let sliders = sliders.collect();
        (shown, sliders)
    }
}

impl Document {
    /// Gives `noise` the kind called `kind`, and settings of that kind that keep its scale. A pack's
    /// noise that returns to the game's kind gets the pack's settings back.
    pub fn set_noise_kind(&mut self, noise: &NamedNoise, kind: &str) -> Result<(), RecipeError> {
        let key = |name| ["noises", noise.name.as_str(), name];
        let (seed, fractal) = (noise.octaves.seed(), find(&NoiseKind::ALL, kind));
        self.set(&key("kind"), kind)?;
        if noise.has_own_seed && fractal.is_some_and(NoiseKind::is_from_library) && !LIBRARY_SEEDS.contains(&seed.0) {
            self.set(&key("seed"), i64::from(seed.0 as i32))?;
        }
        match (&noise.octaves, fractal) {
            (Octaves::Normal { settings, .. }, Some(kind)) => {
                NORMAL_KEYS.into_iter().try_for_each(|name| self.unset(&key(name)))?;
                let NoiseSettings { wavelength, octaves, persistence, .. } =
                    NoiseSettings::resembling(settings, kind, seed);
                self.set(&key("wavelength"), wavelength)?;
                self.set(&key("octaves"), i64::from(octaves))?;
                self.set(&key("persistence"), persistence)
            }
            (Octaves::Fractal(settings), None) => {
                FRACTAL_KEYS.into_iter().try_for_each(|name| self.unset(&key(name)))?;
                if noise.pack_id.is_some() {
                    return self.unset(&key("kind"));
                }
                let NormalSettings { first_octave, amplitudes } = NormalSettings::resembling(settings);
                self.set(&key("first_octave"), i64::from(first_octave))?;
                self.set(&key("amplitudes"), Value::from_iter(amplitudes))
            }
            _ => Ok(()),
        }
    }
}

fn find<T: Copy>(named: &[(&str, T)], name: &str) -> Option<T> {
    named.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}

/// Whether an entry with these keys can only be a change to a pack's noise. Any other gives its kind.
pub(super) fn needs_pack_noise(has_key: impl Fn(&str) -> bool) -> bool {
    !has_key("kind") && !FRACTAL_KEYS.into_iter().any(has_key)
}

/// Whether `field` changes a noise that the packs do not have.
pub(super) fn is_set_aside(field: &Field, stack: &Stack) -> bool {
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
        let settings = sliders::read_normal(field, in_pack.and_then(|(_, noise)| noise.as_ref().ok()));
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
    let required = |name| if field.is_table() { field.require(name) } else { None };
    let kind = required("kind").and_then(|field| {
        let name = field.text()?;
        find(&NoiseKind::ALL, name)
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
        find(&Style::ALL, name)
            .or_else(|| field.fail(suggest::unknown("style", name, Style::ALL.map(|(name, _)| name))))
    });
    let offset = field.get("offset").and_then(|field| {
        let parts: Vec<_> = field.items()?.iter().map(|part| part.number_in(Styling::OFFSETS).unwrap_or(0.0)).collect();
        parts.try_into().ok().or_else(|| field.fail("expected [x, y, z], such as [100, 0, -50]"))
    });
    Styling { style: style.unwrap_or_default(), offset: offset.unwrap_or_default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(noise: &str) -> Document {
        Document::new("test", &format!("[functions]\ndensity = 'land(x, y, z)'\n[noises.land]\n{noise}"))
    }

    fn switch(document: &mut Document, name: &str, kind: &str) -> NamedNoise {
        let named = |document: &Document| {
            let recipe = document.check().unwrap_or_else(|error| panic!("{error}\n{}", document.text()));
            recipe.noises.into_iter().find(|noise| noise.name == name).unwrap()
        };
        document.set_noise_kind(&named(document), kind).unwrap();
        named(document)
    }

    #[test]
    fn any_kind_switches_to_any_other_and_keeps_its_styling() {
        for start in [
            "kind = 'gradient'\nwavelength = 1e12\noctaves = 3\npersistence = 100\nseed = -9223372036854775808",
            "kind = 'hash'\nwavelength = 1e-6\npersistence = 0\nlacunarity = 3\nseed = '123456789012'",
            "kind = 'minecraft'\nfirst_octave = 256\namplitudes = [0, 1e-9, 0, -1e9]",
            "kind = 'minecraft'\nfirst_octave = -256\namplitudes = []\nseed = 5000000000",
        ] {
            for first in Octaves::kind_names() {
                let mut document = document(&format!("{start}\nstyle = 'billowy'\noffset = [1, 2, 3]"));
                for kind in [first, "minecraft", first, "fnl:value"] {
                    let noise = switch(&mut document, "land", kind);
                    assert_eq!(noise.octaves.kind_name(), kind);
                    assert_eq!(noise.styling, Styling { style: Style::Billowy, offset: [1.0, 2.0, 3.0] });
                }
            }
        }
    }

    #[test]
    fn a_trip_through_the_games_kind_keeps_the_scale() {
        let mut document = document("kind = 'gradient'\nwavelength = 256\noctaves = 4\npersistence = 0.6");
        let before = document.check().unwrap().terrain_digest();
        let Octaves::Normal { settings, .. } = switch(&mut document, "land", "minecraft").octaves else { panic!() };
        assert_eq!(settings, NormalSettings { first_octave: -8, amplitudes: vec![1.0, 1.2, 1.44, 1.728] });
        switch(&mut document, "land", "gradient");
        assert_eq!(document.check().unwrap().terrain_digest(), before);
    }

    #[test]
    fn a_packs_noise_takes_a_style_and_another_kind_and_comes_back() {
        let mut document = Document::open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires")).unwrap();
        let digest = |document: &Document| document.check().unwrap().terrain_digest();
        let before = digest(&document);
        let wavelength = switch(&mut document, "spires:land", "fnl:perlin").noise.wavelength();
        assert_ne!(digest(&document), before);
        assert_eq!(switch(&mut document, "spires:land", "minecraft").noise.wavelength(), wavelength);
        assert_eq!(digest(&document), before);
        document.set(&["noises", "spires:land", "style"], "ridged").unwrap();
        assert_ne!(digest(&document), before);
    }

    #[test]
    fn a_misspelt_change_to_a_packs_noise_is_set_aside_with_a_suggestion() {
        let mut document = Document::open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires")).unwrap();
        document.set(&["noises", "spires:lnad", "first_octave"], -5).unwrap();
        let messages = Vec::from_iter(document.set_aside_edits().into_iter().map(|fault| fault.message));
        assert!(document.check().is_ok());
        assert_eq!(messages, ["this edit is set aside: unknown pack noise `spires:lnad`; did you mean `spires:land`?"]);
    }

    #[test]
    fn faults_name_the_key_and_the_cause() {
        for (line, expected) in [
            ("style = 'rigded'", "did you mean `ridged`?"),
            ("offset = [1, 2]", "noises.land.offset: expected [x, y, z]"),
            ("offset = [1, 'a', 3]", "noises.land.offset.1: expected a finite number"),
            ("seed = 5000000000", "noises.land.seed: expected a whole number from"),
        ] {
            let error = document(&format!("kind = 'fnl:perlin'\nwavelength = 9\n{line}")).check().unwrap_err();
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
