//! Changes the kind of a noise, converting its settings so that it keeps its scale.

use toml_edit::Value;

use super::Document;
use crate::noise::{NoiseKind, NoiseSettings, NormalSettings, Octaves};
use crate::recipe::fault::RecipeError;
use crate::recipe::model::NamedNoise;
use crate::recipe::read::tables::noises::{FRACTAL_KEYS, LIBRARY_SEEDS, NORMAL_KEYS, find_named};

impl Document {
    /// Gives `noise` the kind called `kind`, and settings of that kind that keep its scale. A pack's
    /// noise that returns to the game's kind gets the pack's settings back.
    pub fn set_noise_kind(&mut self, noise: &NamedNoise, kind: &str) -> Result<(), RecipeError> {
        let key = |name| ["noises", noise.name.as_str(), name];
        let seed = noise.octaves.seed();
        // `None` for the game's kind.
        let fractal_kind = find_named(&NoiseKind::ALL, kind);
        self.set(&key("kind"), kind)?;
        if noise.has_own_seed
            && fractal_kind.is_some_and(NoiseKind::is_from_library)
            && !LIBRARY_SEEDS.contains(&seed.0)
        {
            self.set(&key("seed"), i64::from(seed.0 as i32))?;
        }
        match (&noise.octaves, fractal_kind) {
            (Octaves::Normal { settings, .. }, Some(kind)) => {
                for name in NORMAL_KEYS {
                    self.unset(&key(name))?;
                }
                let NoiseSettings { wavelength, octaves, persistence, .. } =
                    NoiseSettings::resembling(settings, kind, seed);
                self.set(&key("wavelength"), wavelength)?;
                self.set(&key("octaves"), i64::from(octaves))?;
                self.set(&key("persistence"), persistence)
            }
            (Octaves::Fractal(settings), None) => {
                for name in FRACTAL_KEYS {
                    self.unset(&key(name))?;
                }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::noise::{Style, Styling};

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
