//! Noises of the game's kind: a first octave and a list of amplitudes.

use std::sync::Arc;

use crate::noise::{NoiseSource, NormalNoise, NormalSettings, Normalize, Seeding, Styling};
use crate::recipe::model::{NamedNoise, Slider};
use crate::recipe::toml::field::Field;

/// Reads a noise of the game's kind. What `field` leaves out is taken from `original`.
pub(crate) fn read_normal_noise(field: &Field, original: Option<&NormalNoise>) -> Option<NormalNoise> {
    let entry = |name| if original.is_some() { field.get(name) } else { field.require(name) };
    let first_octave = entry("first_octave");
    let amplitudes = entry("amplitudes");
    let mut settings = original.cloned().unwrap_or_default();
    if let Some(field) = first_octave {
        settings.first_octave = field.integer(NormalSettings::FIRST_OCTAVES)? as i32;
    }
    if let Some(field) = field.get("base_amplitude") {
        settings.base_amplitude = field.number_in(NormalNoise::BASE_AMPLITUDES)?;
    }
    if let Some(field) = field.get("normalize") {
        settings.normalize = match field.as_str() {
            Some(_) => field.one_of("way to normalize", &[(Normalize::LEGACY_NAME, Normalize::Legacy)])?,
            None => Normalize::of_flag(field.boolean()?),
        };
    }
    match amplitudes {
        // Single amplitudes by their index, which is how a slider writes them.
        Some(table) if table.is_table() => {
            for entry in table.entries() {
                let slot = entry.name.parse().ok().and_then(|index: usize| settings.amplitudes.get_mut(index));
                match slot {
                    Some(amplitude) => *amplitude = entry.number()?,
                    // An edit to an amplitude that a pack's noise lacks is set aside.
                    None if original.is_some() && field.get("kind").is_none() => {}
                    None => return entry.fail("the noise has no such amplitude; they count from 0"),
                }
            }
        }
        Some(list) => {
            settings.amplitudes = list.items()?.iter().map(Field::number).collect::<Option<_>>()?;
            if settings.amplitudes.len() > NormalSettings::MAX_AMPLITUDES {
                return list.fail(format!("a noise may have at most {} amplitudes", NormalSettings::MAX_AMPLITUDES));
            }
        }
        None => {}
    }
    Some(settings)
}

/// A noise of the packs that the recipe does not change. It is seeded as `seed_id`.
pub(crate) fn pack_noise(id: &str, seed_id: &str, settings: &NormalNoise, seeding: Seeding) -> NamedNoise {
    NamedNoise {
        name: id.into(),
        help: String::new(),
        noise: Arc::new(seeding.normal(seed_id, &settings.to_settings())),
        source: NoiseSource::Normal { id: seed_id.into(), seeding, settings: settings.clone() },
        styling: Styling::default(),
        has_own_seed: false,
        pack_id: Some(id.into()),
    }
}

/// The sliders of a noise. Only one of the game's kind has any.
pub(crate) fn normal_noise_sliders(noise: &NamedNoise) -> Vec<Slider> {
    let NoiseSource::Normal { settings, .. } = &noise.source else { return Vec::new() };
    let name = noise.name.as_str();
    let mut sliders = vec![Slider {
        group: name.into(),
        context: String::new(),
        label: "first octave".into(),
        help: "Each step up halves the size of the noise's features, and gives a new pattern".into(),
        key: ["noises", name, "first_octave"].map(String::from).into(),
        value: settings.first_octave.into(),
        range: -16.0..=2.0,
        is_whole: true,
    }];
    if settings.normalize != Normalize::Legacy || settings.base_amplitude != 1.0 {
        sliders.push(Slider {
            label: "base amplitude".into(),
            help: "Larger strengthens the whole noise".into(),
            key: ["noises", name, "base_amplitude"].map(String::from).into(),
            value: settings.base_amplitude,
            range: 0.01..=4.0,
            is_whole: false,
            ..sliders[0].clone()
        });
    }
    for (index, &amplitude) in settings.amplitudes.iter().enumerate() {
        let wavelength = 0.5f64.powi(settings.first_octave + index as i32);
        sliders.push(Slider {
            group: name.into(),
            context: String::new(),
            label: format!("amplitude {index}"),
            help: format!("Larger strengthens the octave whose wavelength is {wavelength}, before any scale"),
            key: ["noises", name, "amplitudes", &index.to_string()].map(String::from).into(),
            value: amplitude,
            range: 0.0..=4.0,
            is_whole: false,
        });
    }
    sliders
}
