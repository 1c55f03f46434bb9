//! Changes the kind of a noise, converting its settings so that it keeps its scale.

use toml_edit::Value;

use super::Document;
use crate::noise::{FastOptions, NoiseKind, NoiseSettings, NoiseSource, NormalSettings, Octaves};
use crate::recipe::fault::RecipeError;
use crate::recipe::model::NamedNoise;
use crate::recipe::read::tables::noises::{LIBRARY_SEEDS, find_named, foreign_keys, is_fast_kind};

/// A new image is stretched until its longer side is at least this many blocks.
const LEAST_IMAGE_SIDE: u32 = 1024;

impl Document {
    /// Gives `noise` the kind called `kind`, and settings of that kind that keep its scale. Keys that the kind cannot have
    /// are removed. A pack's noise that returns to the game's kind gets the pack's settings back.
    ///
    /// An image also needs a file: see [`Self::set_noise_image`].
    pub fn set_noise_kind(&mut self, noise: &NamedNoise, kind: &str) -> Result<(), RecipeError> {
        let key = |name| ["noises", noise.name.as_str(), name];
        self.set(&key("kind"), kind)?;
        for name in foreign_keys(kind) {
            if self.item(&key(name)).is_some() {
                self.unset(&key(name))?;
            }
        }
        if !is_fast_kind(kind) && self.value(&key("style")).and_then(Value::as_str) == Some(FastOptions::PING_PONG) {
            self.unset(&key("style"))?;
        }
        if find_named(&NoiseKind::ALL, kind).is_some_and(NoiseKind::is_from_library)
            && let Some(seed) =
                noise.source.seed().filter(|seed| noise.has_own_seed && !LIBRARY_SEEDS.contains(&seed.0))
        {
            self.set(&key("seed"), i64::from(seed.0 as i32))?;
        }

        let fractal = noise.source.nearest_fractal();
        let lacks = |name| self.item(&key(name)).is_none();
        match kind {
            NoiseSource::IMAGE_KIND if lacks("area") => self.set(&key("area"), centred_area([1, 1])),
            Octaves::GAME_KIND if noise.pack_id.is_some() => self.unset(&key("kind")),
            Octaves::GAME_KIND if lacks("first_octave") => {
                let NormalSettings { first_octave, amplitudes } = NormalSettings::resembling(&fractal);
                self.set(&key("first_octave"), i64::from(first_octave))?;
                self.set(&key("amplitudes"), Value::from_iter(amplitudes))
            }
            NoiseSource::IMAGE_KIND | Octaves::GAME_KIND => Ok(()),
            _ if lacks("wavelength") => {
                let NoiseSettings { wavelength, octaves, persistence, .. } = fractal;
                self.set(&key("wavelength"), wavelength)?;
                self.set(&key("octaves"), i64::from(octaves))?;
                self.set(&key("persistence"), persistence)
            }
            _ => Ok(()),
        }
    }

    /// Makes `noise` the image at the path `file`, centred on the origin and in its own proportions. The result is not
    /// checked.
    pub fn set_noise_image(&mut self, noise: &NamedNoise, file: &str) -> Result<(), RecipeError> {
        let key = |name| ["noises", noise.name.as_str(), name];
        self.set_noise_kind(noise, NoiseSource::IMAGE_KIND)?;
        self.set(&key("file"), file)?;
        let loaded =
            self.check().ok().and_then(|recipe| recipe.noises.into_iter().find(|other| other.name == noise.name));
        match loaded.map(|noise| noise.source) {
            Some(NoiseSource::Image(image)) => self.set(&key("area"), centred_area(image.size)),
            _ => Ok(()),
        }
    }
}

/// An `area` round the origin for an image of this size, with a whole number of blocks to a pixel.
fn centred_area(size: [u32; 2]) -> Value {
    let blocks_per_pixel = LEAST_IMAGE_SIDE.div_ceil(size[0].max(size[1]));
    let [width, depth] = size.map(|pixels| i64::from(pixels * blocks_per_pixel));
    Value::from_iter([-width / 2, -depth / 2, width, depth])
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
                    assert_eq!(noise.source.kind_name(), kind);
                    assert_eq!(noise.styling, Styling { style: Style::Billowy, offset: [1.0, 2.0, 3.0] });
                }
            }
        }
    }

    #[test]
    fn a_switch_drops_only_the_keys_that_the_new_kind_cannot_have() {
        let start = "kind = 'fnl:cellular'\nwavelength = [64, 8, 32]\nperiod = 256\nstyle = 'ping-pong'\njitter = 0.5\n\
                     ping_pong_strength = 3\n[noises.land.warp]\namplitude = 9";
        for (kind, expected) in [
            ("fnl:value", "kind wavelength period style ping_pong_strength warp"),
            ("gradient", "kind wavelength period"),
            ("minecraft", "kind first_octave amplitudes"),
        ] {
            let mut document = document(start);
            switch(&mut document, "land", kind);
            let table = document.item(&["noises", "land"]).unwrap().as_table().unwrap();
            assert_eq!(Vec::from_iter(table.iter().map(|(key, _)| key)).join(" "), expected);
        }
    }

    #[test]
    fn a_new_image_is_centred_in_its_own_proportions_and_switches_back() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("mask.png");
        std::fs::write(&file, crate::noise::grey_png([4, 2], &[9; 8])).unwrap();
        for kind in Octaves::kind_names() {
            let start = "kind = 'gradient'\nwavelength = 9\nseed = 3\nstyle = 'ridged'";
            let mut document = document(start);
            document.set_noise_image(&document.check().unwrap().noises[0], file.to_str().unwrap()).unwrap();
            assert!(document.text().contains("area = [-512, -256, 1024, 512]"), "{}", document.text());
            assert_eq!(switch(&mut document, "land", kind).source.nearest_fractal().wavelength, 256.0);
        }
    }

    #[test]
    fn a_trip_through_the_games_kind_keeps_the_scale() {
        let mut document = document("kind = 'gradient'\nwavelength = 256\noctaves = 4\npersistence = 0.6");
        let before = document.check().unwrap().terrain_digest();
        let NoiseSource::Normal { settings, .. } = switch(&mut document, "land", "minecraft").source else { panic!() };
        assert_eq!(
            settings.to_settings(),
            NormalSettings { first_octave: -8, amplitudes: vec![1.0, 1.2, 1.44, 1.728] }
        );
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
