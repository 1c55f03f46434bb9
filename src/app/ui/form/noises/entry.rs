//! Rows that edit the keys of one table: a noise, or its warp.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Ui};

use crate::app::ui::common::widgets::{SliderRow, reset_button, row, text_box, title};
use crate::app::ui::form::sliders::{RecipeForm, number_value, setting};
use crate::noise::Seed;
use crate::recipe::Value;

/// The width of a drop-down list, in points.
const LIST_WIDTH: f32 = 152.0;

/// A table's key, and its settings now and by default.
pub(super) struct Entry<'a, T> {
    pub table: &'a [&'a str],
    pub current: &'a T,
    pub default: &'a T,
}

impl<'a, T> Entry<'a, T> {
    pub fn key(&self, field: &'a str) -> Vec<&'a str> {
        [self.table, &[field]].concat()
    }

    /// The label of a field. That of a sub-table starts with the table's name, as in "Warp octaves".
    fn label(&self, field: &str) -> String {
        title(&self.key(field)[2..].join("_"))
    }

    pub fn slider(
        &self,
        ui: &mut Ui,
        form: &mut RecipeForm,
        field: &str,
        help: &str,
        range: RangeInclusive<f64>,
        value_of: impl Fn(&T) -> f64,
    ) {
        let default = value_of(self.default);
        let row = SliderRow { name: &self.label(field), help, range, default, is_whole: field == "octaves" };
        setting(ui, form, &self.key(field), &row, value_of(self.current));
    }

    /// A drop-down list of `named` values.
    pub fn choice<V: Copy + PartialEq>(
        &self,
        ui: &mut Ui,
        form: &mut RecipeForm,
        field: &str,
        help: &str,
        named: &[(&'static str, V)],
        value_of: impl Fn(&T) -> V,
    ) {
        let [current, default] = [self.current, self.default].map(|settings| {
            let value = value_of(settings);
            named.iter().find(|(_, known)| *known == value).map_or("", |&(name, _)| name)
        });
        let names = named.iter().map(|&(name, _)| name);
        if let Some(chosen) = list_row(ui, &self.label(field), help, names, [current, default]) {
            form.workbench.set(&self.key(field), chosen);
        }
    }

    /// A box for the table's `seed`, which is empty if it has none.
    pub fn seed(&self, ui: &mut Ui, form: &mut RecipeForm, label: &str, help: &str, seed: Option<Seed>) {
        let key = self.key("seed");
        row(ui, label, help, |ui, label| {
            let shown = seed.map(|seed| seed.0.to_string()).unwrap_or_default();
            match text_box(ui, label, &shown, 144.0).map(|text| Seed::from_text(&text)) {
                Some(Some(seed)) => form.workbench.set(&key, seed.0),
                Some(None) => form.workbench.change(|document| document.unset(&key)),
                None => {}
            }
        });
    }
}

/// A drop-down list with a reset button. Returns the name that was chosen, if it is another.
pub(super) fn list_row<'a>(
    ui: &mut Ui,
    name: &str,
    help: &str,
    names: impl Iterator<Item = &'a str>,
    [current, default]: [&'a str; 2],
) -> Option<&'a str> {
    let mut chosen = current;
    row(ui, name, help, |ui, label| {
        let list = egui::ComboBox::from_id_salt(name).selected_text(current).width(LIST_WIDTH).height(400.0);
        let options = |ui: &mut Ui| {
            for name in names {
                ui.selectable_value(&mut chosen, name, name);
            }
        };
        list.show_ui(ui, options).response.labelled_by(label.id).on_hover_text(help);
        if reset_button(ui, current != default, &name.to_lowercase(), default) {
            chosen = default;
        }
    });
    (chosen != current).then_some(chosen)
}

/// A row with a tick box. Returns its new state, if it was clicked.
pub(super) fn switch_row(ui: &mut Ui, name: &str, help: &str, mut is_on: bool) -> Option<bool> {
    let tick_box = row(ui, name, help, |ui, _| ui.add(egui::Checkbox::without_text(&mut is_on)));
    tick_box.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Checkbox, true, is_on, name));
    tick_box.on_hover_text(help).changed().then_some(is_on)
}

/// A few numbers side by side, to drag or to type.
pub(super) struct NumbersRow<'a, const N: usize> {
    pub name: &'a str,
    pub help: &'a str,
    /// What each number is, for hovering.
    pub parts: [&'a str; N],
    pub range: RangeInclusive<f64>,
    /// What a drag of one point adds.
    pub step: f64,
    pub default: [f64; N],
}

impl<const N: usize> NumbersRow<'_, N> {
    /// Returns the new numbers, if any was changed.
    pub fn show(&self, ui: &mut Ui, before: [f64; N]) -> Option<[f64; N]> {
        let mut numbers = before;
        row(ui, self.name, self.help, |ui, label| {
            ui.spacing_mut().interact_size.x = 138.0 / N as f32;
            for (number, part) in numbers.iter_mut().zip(self.parts) {
                let field = egui::DragValue::new(number).range(self.range.clone()).speed(self.step);
                let field = field.update_while_editing(false).custom_formatter(|number, _| number.to_string());
                ui.add(field).labelled_by(label.id).on_hover_text(format!("{part}. {}", self.help));
            }
            if reset_button(ui, before != self.default, &self.name.to_lowercase(), &format!("{:?}", self.default)) {
                numbers = self.default;
            }
        });
        (numbers != before && numbers.iter().all(|number| number.is_finite())).then_some(numbers)
    }
}

/// A list in which whole numbers have no point.
pub(super) fn number_list(numbers: impl IntoIterator<Item = f64>) -> Value {
    Value::from_iter(numbers.into_iter().map(number_value))
}
