//! Sliders that are bound to keys of the document.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Message, MessageWriter};
use bevy_egui::egui::{self, Ui};

use super::linked_file::ChooseFile;
use crate::app::capture::SweepRequest;
use crate::app::document::{CheckedWorld, Workbench};
use crate::app::notices::Notifier;
use crate::app::tracked::Tracked;
use crate::app::ui::common::widgets::{SliderRow, title};
use crate::compare::Variation;
use crate::recipe::{Recipe, Slider, Value};

/// The number of pictures in the sweep that a slider's menu offers.
const SWEEP_STEPS: usize = 6;

/// A slider of the document, as far as varying it needs.
#[derive(Clone, PartialEq)]
pub struct SliderRange {
    pub name: String,
    pub key: Vec<String>,
    pub range: RangeInclusive<f64>,
    pub is_whole: bool,
}

impl SliderRange {
    pub fn variation(&self, steps: usize) -> Variation {
        let variation = Variation::range(&dotted_key(&self.key), *self.range.start(), *self.range.end(), steps);
        if self.is_whole { variation.rounded() } else { variation }
    }
}

/// Asks for a grid of pictures across a slider's range, to choose from.
#[derive(Message)]
pub struct VaryRequest(pub SliderRange);

/// What a control of the recipe can do: edit the document, ask for a file or for a sweep of its setting, and show a notice.
#[derive(SystemParam)]
pub struct RecipeForm<'w, 's> {
    pub workbench: Tracked<'w, 's, Workbench>,
    pub notifier: Notifier<'w>,
    sweeps: MessageWriter<'w, SweepRequest>,
    variations: MessageWriter<'w, VaryRequest>,
    pub(super) file_choices: MessageWriter<'w, ChooseFile>,
}

/// The values that controls show, and those that they reset to. It borrows nothing, so controls can edit meanwhile.
pub struct FormWorlds {
    current: Arc<CheckedWorld>,
    defaults: Arc<CheckedWorld>,
}

impl RecipeForm<'_, '_> {
    pub fn worlds(&self) -> FormWorlds {
        FormWorlds { current: Arc::clone(self.workbench.good()), defaults: Arc::clone(self.workbench.defaults()) }
    }
}

impl FormWorlds {
    pub fn recipe(&self) -> &Recipe {
        &self.current.recipe
    }

    pub fn defaults(&self) -> &Recipe {
        &self.defaults.recipe
    }
}

/// A slider that edits the document at `key`.
pub fn setting(ui: &mut Ui, form: &mut RecipeForm, key: &[&str], slider: &SliderRow, mut value: f64) {
    let mut menu = |ui: &mut Ui| {
        let range = SliderRange {
            name: slider.name.into(),
            key: key.iter().map(ToString::to_string).collect(),
            range: slider.range.clone(),
            is_whole: slider.is_whole,
        };
        let help = "Show this view across the slider's range, and take the one that you click";
        if ui.button("Choose by picture").on_hover_text(help).clicked() {
            form.variations.write(VaryRequest(range.clone()));
        }
        let help = "Save a sheet of this view across the slider's range";
        if ui.button(format!("Sweep {}", slider.name.to_lowercase())).on_hover_text(help).clicked() {
            form.sweeps.write(SweepRequest(range.variation(SWEEP_STEPS)));
        }
    };
    // An id of its own keeps a drag on this slider when rows come and go above it.
    let scope = egui::UiBuilder::new().id(ui.layer_id().id.with(key));
    if ui.scope_builder(scope, |ui| slider.show(ui, &mut value, Some(&mut menu))).inner {
        form.workbench.set(key, number_value(value));
    }
}

/// A slider's range for a parameter that gives none.
pub fn range_around(value: f64) -> RangeInclusive<f64> {
    if value == 0.0 { -1.0..=1.0 } else { (2.0 * value).min(0.0)..=(2.0 * value).max(0.0) }
}

/// A key as `--set` and `--vary` take it.
pub fn dotted_key(parts: &[impl AsRef<str>]) -> String {
    Vec::from_iter(parts.iter().map(|part| toml_edit::Key::new(part.as_ref()).to_string())).join(".")
}

/// `number` as a recipe should write it: with no point if it is whole.
pub fn number_value(number: f64) -> Value {
    let is_whole = number.fract() == 0.0 && number.abs() < 1e15;
    if is_whole { Value::from(number as i64) } else { number.into() }
}

/// The slider of a number in a pack's files.
pub fn pack_slider(ui: &mut Ui, form: &mut RecipeForm, slider: &Slider, defaults: &Recipe) {
    let default = defaults.sliders.iter().find(|other| other.key == slider.key).unwrap_or(slider).value;
    let key: Vec<_> = slider.key.iter().map(String::as_str).collect();
    let row = SliderRow {
        name: &title(&slider.label),
        help: &slider.help,
        range: slider.range.clone(),
        default,
        is_whole: slider.is_whole,
    };
    setting(ui, form, &key, &row, slider.value);
}
