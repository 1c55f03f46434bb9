//! The control of one key of an entry.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Color32, RichText, Ui};
use toml_edit::Item;

use super::Target;
use super::schema::{Control, Setting};
use crate::app::document::Workbench;
use crate::app::ui::common::widgets::{SliderRow, formula_box, row, swatch, title};
use crate::app::ui::form::{RecipeForm, setting};
use crate::recipe::{Fault, Value, as_number, hex_colour, parse_colour};

pub const LIST_WIDTH: f32 = 152.0;

pub struct SettingForm<'a, 'w, 's> {
    pub form: &'a mut RecipeForm<'w, 's>,
    pub key: &'a [&'a str],
    pub setting: &'static Setting,
    pub target: Target<'a>,
}

impl SettingForm<'_, '_, '_> {
    /// `item` is what the document has at the key.
    pub fn show(&mut self, ui: &mut Ui, item: &Item) {
        let recipe = self.form.workbench.recipe();
        let heights = f64::from(recipe.min_y)..=recipe.ceiling().into();
        let key = self.key;
        match &self.setting.control {
            Control::Height => self.amount(ui, key, item, heights, true),
            Control::Amount(range) | Control::Number(range) => self.amount(ui, key, item, range.clone(), false),
            Control::Whole(range) => self.amount(ui, key, item, range.clone(), true),
            Control::Formula => self.formula(ui, key, item),
            Control::Block => self.block(ui, item.as_str().unwrap_or_default()),
            Control::Choice(names) => self.choice(ui, item.as_str().unwrap_or_default(), |_| {
                names.iter().map(|&name| (name.into(), None)).collect()
            }),
            Control::Switch => {
                let mut is_on = item.as_bool().unwrap_or_default();
                if self.row(ui, |ui, label| ui.checkbox(&mut is_on, "").labelled_by(label.id).changed()) {
                    self.form.workbench.set(key, is_on);
                }
            }
            Control::Colour => {
                let colour = item.as_str().and_then(|text| parse_colour(text).ok()).unwrap_or_default();
                if let Some(colour) = self.row(ui, |ui, _| swatch(ui, colour)) {
                    self.form.workbench.set(key, hex_colour(colour));
                }
            }
            Control::Biomes => self.biomes(ui, item),
            Control::Trees => self.trees(ui, item),
            Control::Values => self.values(ui, item),
            Control::Models => self.models(ui, item),
            Control::QuarterTurn => self.quarter_turn(ui, item),
            Control::Places => self.places(ui, item),
        }
    }

    pub fn row<T>(&self, ui: &mut Ui, add: impl FnOnce(&mut Ui, &egui::Response) -> T) -> T {
        row(ui, &title(self.setting.key), self.setting.help, add)
    }

    /// A slider for a number, and a text box for a formula.
    pub fn amount(&mut self, ui: &mut Ui, key: &[&str], item: &Item, range: RangeInclusive<f64>, is_whole: bool) {
        let Some(value) = item.as_value().and_then(as_number) else { return self.formula(ui, key, item) };
        let default = self.form.workbench.defaults().document.number(key);
        // The entries of a list change their keys as they move, so they have nothing to reset to.
        let default = default.filter(|_| key[1].parse::<usize>().is_err()).unwrap_or(value);
        let name = &title(key[key.len() - 1]);
        let is_whole = is_whole && value.fract() == 0.0;
        setting(ui, self.form, key, &SliderRow { name, help: self.setting.help, range, default, is_whole }, value);
    }

    pub fn formula(&mut self, ui: &mut Ui, key: &[&str], item: &Item) {
        let text = item.as_value().map(as_text).unwrap_or_default();
        let name = &title(key[key.len() - 1]);
        if let Some(text) = row(ui, name, self.setting.help, |ui, label| formula_box(ui, label, &text, LIST_WIDTH)) {
            self.form.workbench.set(key, text);
        }
    }

    fn quarter_turn(&mut self, ui: &mut Ui, item: &Item) {
        let chosen = item.as_value().and_then(as_number).map(|degrees| degrees.rem_euclid(360.0) as i64);
        let mut picked = chosen;
        self.row(ui, |ui, _| {
            for degrees in [0, 90, 180, 270] {
                ui.selectable_value(&mut picked, Some(degrees), format!("{degrees}°"));
            }
        });
        if let Some(degrees) = picked.filter(|_| picked != chosen) {
            self.form.workbench.set(self.key, degrees);
        }
    }

    fn block(&mut self, ui: &mut Ui, chosen: &str) {
        self.choice(ui, chosen, |workbench| {
            let solids = workbench.recipe().palette.solid_choices();
            solids.into_iter().map(|block| (block.name, Some(block.colour))).collect()
        });
    }

    /// A list to pick from. `options` gives the names, some with colours, once it is open.
    fn choice(
        &mut self,
        ui: &mut Ui,
        chosen: &str,
        options: impl FnOnce(&Workbench) -> Vec<(String, Option<[u8; 3]>)>,
    ) {
        let mut picked = None;
        self.row(ui, |ui, label| {
            let list =
                egui::ComboBox::from_id_salt(self.key).selected_text(title(chosen)).width(LIST_WIDTH).height(320.0);
            let list = list.show_ui(ui, |ui| {
                for (name, colour) in options(&self.form.workbench) {
                    ui.horizontal(|ui| {
                        if let Some([red, green, blue]) = colour {
                            ui.label(RichText::new("⏹").color(Color32::from_rgb(red, green, blue)));
                        }
                        if ui.selectable_label(name == chosen, title(&name)).clicked() {
                            picked = Some(name);
                        }
                    });
                }
            });
            list.response.labelled_by(label.id);
        });
        if let Some(name) = picked {
            self.form.workbench.set(self.key, name);
        }
    }
}

/// A value without its quotes, its brackets or its comment.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.value().clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(as_text)).join(", "),
        other => other.clone().decorated("", "").to_string(),
    }
}

/// The document's faults at `key` or within it.
pub fn faults<'a>(workbench: &'a Workbench, key: &[&str]) -> impl Iterator<Item = &'a Fault> + use<'a> {
    let key = key.join(".");
    let is_within =
        move |fault: &&Fault| fault.key.strip_prefix(&key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    workbench.document_error().into_iter().flat_map(|error| &error.faults).filter(is_within)
}
