//! Noises of the game's kind: a first octave and a list of amplitudes.

use crate::noise::NormalSettings;
use crate::recipe::model::Slider;
use crate::recipe::toml::field::Field;

/// Reads a noise of the game's kind. What `field` leaves out is taken from `base`.
pub(crate) fn read_normal_noise(field: &Field, base: Option<&NormalSettings>) -> Option<NormalSettings> {
    let entry = |name| if base.is_some() { field.get(name) } else { field.require(name) };
    let (first_octave, amplitudes) = (entry("first_octave"), entry("amplitudes"));
    let mut settings = base.cloned().unwrap_or(NormalSettings { first_octave: 0, amplitudes: Vec::new() });
    if let Some(field) = first_octave {
        settings.first_octave = field.integer(NormalSettings::FIRST_OCTAVES)? as i32;
    }
    match amplitudes {
        // Single amplitudes by their index, which is how a slider writes them.
        Some(table) if table.is_table() => {
            for entry in table.entries() {
                let slot = entry.name.parse().ok().and_then(|index: usize| settings.amplitudes.get_mut(index));
                match slot {
                    Some(amplitude) => *amplitude = entry.number()?,
                    // An edit to an amplitude that a pack's noise lacks is set aside.
                    None if base.is_some() && field.get("kind").is_none() => {}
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

/// The sliders of the noise whose table in `[noises]` is called `name`.
pub(crate) fn normal_noise_sliders(name: &str, settings: &NormalSettings) -> Vec<Slider> {
    let slider = |label, help, key: &[&str], value, range| Slider {
        group: name.into(),
        context: String::new(),
        label,
        help,
        key: ["noises", name].iter().chain(key).map(|&part| part.into()).collect(),
        value,
        range,
        is_whole: key.len() == 1,
    };
    let help = "Each step up halves the size of the noise's features, and gives a new pattern".into();
    let mut sliders =
        vec![slider("first octave".into(), help, &["first_octave"], settings.first_octave.into(), -16.0..=2.0)];
    for (index, &amplitude) in settings.amplitudes.iter().enumerate() {
        let wavelength = 0.5f64.powi(settings.first_octave + index as i32);
        let help = format!("Larger strengthens the octave whose wavelength is {wavelength}, before any scale");
        sliders.push(slider(
            format!("amplitude {index}"),
            help,
            &["amplitudes", &index.to_string()],
            amplitude,
            0.0..=4.0,
        ));
    }
    sliders
}
