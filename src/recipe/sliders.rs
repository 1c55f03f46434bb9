//! The numbers of a pack that can be changed: `[constants]`, and noises of the game's kind.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::fields::Field;
use crate::datapack::Function;
use crate::formula::Formula;
use crate::noise::NormalSettings;

/// A number of a pack's function, or of a noise of the game's kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    /// The function or noise that it belongs to. The sliders of a group are adjacent.
    pub group: String,
    /// For a number within a function: the call that it is in, cut short, with the pack's own numbers.
    pub context: String,
    /// What it is called there. It need not be unique.
    pub label: String,
    /// What it does.
    pub help: String,
    /// For [`Document::set`](super::Document::set). It starts with `noises` or `constants`.
    pub key: Vec<String>,
    /// May lie outside `range`.
    pub value: f64,
    /// The ends of the slider. For a pack's number they follow from its value in the pack.
    pub range: RangeInclusive<f64>,
    /// Whether it takes only whole numbers.
    pub is_whole: bool,
}

/// The formula of a pack's function, with the numbers that `changes` gives, and a slider for each number.
pub(super) fn tune<'a>(name: &str, function: &'a Function, changes: Option<&Field>) -> (Cow<'a, Formula>, Vec<Slider>) {
    let mut formula = Cow::Borrowed(&function.formula);
    // A path that the function lacks is set aside, so only the form of the table is checked here.
    for entry in changes.iter().flat_map(|table| table.entries()) {
        entry.number();
    }
    let mut sliders = Vec::new();
    for constant in &function.constants {
        let changed = changes.and_then(|table| table.get(&constant.path)?.number());
        if let Some(value) = changed {
            formula.to_mut().set_number(&constant.span, value);
        }
        sliders.push(Slider {
            group: name.into(),
            context: constant.context.clone(),
            label: constant.label().into(),
            help: format!("{}. The pack has {} at {}", constant.help(), constant.value, constant.path),
            key: ["constants", name, &constant.path].map(String::from).into(),
            value: changed.unwrap_or(constant.value),
            range: constant.range(),
            is_whole: constant.is_whole,
        });
    }
    (formula, sliders)
}

/// Reads a noise of the game's kind. What `field` leaves out is taken from `base`.
pub(super) fn read_normal(field: &Field, base: Option<&NormalSettings>) -> Option<NormalSettings> {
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
pub(super) fn of_normal(name: &str, settings: &NormalSettings) -> Vec<Slider> {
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
