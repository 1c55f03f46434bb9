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
        changed.inspect(|&value| formula.to_mut().set_number(&constant.span, value));
        let (help, range) = explain(constant.owner, &constant.field, constant.value);
        sliders.push(Slider {
            group: name.into(),
            context: constant.context.clone(),
            label: label(constant.owner, &constant.field).into(),
            help: format!("{help}. The pack has {} at {}", constant.value, constant.path),
            key: ["constants", name, &constant.path].map(String::from).into(),
            value: changed.unwrap_or(constant.value),
            range,
            is_whole: constant.is_whole,
        });
    }
    (formula, sliders)
}

/// What a number is to the call that it is in.
fn label<'a>(owner: &str, field: &'a str) -> &'a str {
    match (owner, field) {
        ("" | "constant", _) => "value",
        ("add", _) => "offset",
        ("mul", _) => "factor",
        ("min", _) => "at most",
        ("max", _) => "at least",
        (_, "when_in_range") => "in range",
        (_, "when_out_of_range") => "out of range",
        (_, "smear_scale_multiplier") => "smear",
        _ => field,
    }
}

/// What a larger value in this field does, and a range that is worth trying.
fn explain(owner: &str, field: &str, value: f64) -> (&'static str, RangeInclusive<f64>) {
    let reach = if value == 0.0 { 1.0 } else { 2.0 * value.abs() };
    let (around, heights) = (value - reach..=value + reach, (value - 128.0).max(-4064.0)..=(value + 128.0).min(4062.0));
    let scales = if owner == "old_blended_noise" {
        (value / 4.0).max(0.001)..=(value * 4.0).min(1000.0)
    } else {
        value.min(0.0)..=2.0 * reach
    };
    match (owner, field) {
        (_, "xz_scale") => ("Larger makes the noise's features narrower", scales),
        (_, "y_scale") => ("Larger makes the noise's features flatter", scales),
        (_, "xz_factor" | "y_factor") => ("Larger switches more slowly between the two blended noises", scales),
        (_, "smear_scale_multiplier") => ("Larger gives more ledges", 1.0..=8.0),
        (_, "cell_height") => ("Larger searches for the ground in coarser steps", 1.0..=reach),
        (_, "from_y" | "to_y" | "lower_bound") => ("Larger moves this end up", heights),
        ("mul", _) => ("Farther from 0 makes the other factor count for more", around),
        ("range_choice", "min_inclusive" | "max_exclusive") => ("Larger moves this end of the range up", around),
        ("clamp" | "min" | "max", _) => ("Larger raises this limit", around),
        _ => ("Larger raises this part of the function", around),
    }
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
