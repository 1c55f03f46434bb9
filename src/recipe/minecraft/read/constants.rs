//! `[constants]`: changes to the numbers within a pack's functions, and a slider for each of those numbers.

use std::borrow::Cow;

use crate::datapack::Function;
use crate::formula::Formula;
use crate::recipe::model::Slider;
use crate::recipe::toml::field::Field;

/// The formula of a pack's function, with the numbers that `changes` gives, and a slider for each number.
pub(crate) fn apply_constants<'a>(
    name: &str,
    function: &'a Function,
    changes: Option<&Field>,
) -> (Cow<'a, Formula>, Vec<Slider>) {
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
