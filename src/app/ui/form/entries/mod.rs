//! The sections that edit surface rules, biomes, fluids and scattered objects. All four are one form, which follows a
//! table in [`schema`]. It shows the document's text rather than the checked recipe, so a fault can be mended in it.

mod controls;
mod lists;
mod schema;
#[cfg(test)]
mod tests;

use bevy::math::Vec2;
use bevy::prelude::{InMut, Res};
use bevy_egui::egui::collapsing_header::CollapsingState;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
use toml_edit::{Item, Table};

use self::controls::SettingForm;
use self::schema::{Control, Presence, Setting, TABLES, TableSchema};
use super::RecipeForm;
use crate::app::terrains::Panes;
use crate::app::ui::common::theme;
use crate::app::ui::common::widgets::{icon_button, row, section, text_box, title};
use crate::app::view::CameraPose;
use crate::edit::EntryEdit;
use crate::inspect::Ray;
use crate::lod::CameraView;
use crate::recipe::{Document, Value};
use crate::terrain::{BlockPos, Generator};

/// Finds the place that a new lake, rule or object is put at.
type Target<'a> = &'a dyn Fn() -> BlockPos;

pub fn show(InMut(ui): InMut<Ui>, mut form: RecipeForm, pose: Res<CameraPose>, panes: Res<Panes>) {
    let target = || middle_of_view(&pose, &panes);
    for schema in TABLES {
        section(ui, schema.title, false, |ui| {
            let document = form.workbench.document().clone();
            TableForm { form: &mut form, document: &document, schema, target: &target }.show(ui);
        });
    }
}

/// The block in the middle of the view, or the camera's own if that is sky.
fn middle_of_view(pose: &CameraPose, panes: &Panes) -> BlockPos {
    let ray = Ray::through(&CameraView::new(pose, [1, 1]), Vec2::ZERO);
    let hit = panes.0.first().and_then(|pane| ray.cast(&mut Generator::default(), &pane.tiles));
    let [x, y, z] = pose.at.map(f64::floor);
    hit.map_or(BlockPos { x: x as i64, y: y as i32, z: z as i64 }, |hit| hit.position)
}

impl Setting {
    fn initial_value(&self, target: Target) -> Value {
        let mut text = self.initial.to_owned();
        if text.contains('$') {
            let BlockPos { x, y, z } = target();
            // A level is a little above the ground, so that a new lake shows.
            let y = i64::from(y) + 3;
            for (name, value) in [("$x", x), ("$y", y), ("$z", z)] {
                text = text.replace(name, &value.to_string()).replace("- -", "+ ");
            }
        }
        text.parse().expect("the schema's initial values are TOML")
    }
}

struct TableForm<'a, 'w, 's> {
    form: &'a mut RecipeForm<'w, 's>,
    /// As it was at the start of the section.
    document: &'a Document,
    schema: &'static TableSchema,
    target: Target<'a>,
}

impl TableForm<'_, '_, '_> {
    fn show(&mut self, ui: &mut Ui) {
        let names = self.entry_names();
        let help = "It starts at the place in the middle of the view";
        if ui.button(format!("Add {}", with_article(self.schema.noun))).on_hover_text(help).clicked() {
            self.add(ui, &names);
        }
        if let Some(order) = self.schema.order.filter(|_| names.len() > 1) {
            ui.label(RichText::new(order).weak().size(11.0));
        }
        for index in 0..names.len() {
            self.entry(ui, &names, index);
        }
    }

    /// The last parts of the entries' keys: names, or for a list, numbers.
    fn entry_names(&self) -> Vec<String> {
        let Some(parent) = self.document.item(&[self.schema.table]) else { return Vec::new() };
        match parent.as_table_like() {
            Some(table) => table.iter().map(|(name, _)| name.into()).collect(),
            None => (0..).take_while(|&index| parent.get(index).is_some()).map(|index| index.to_string()).collect(),
        }
    }

    fn add(&mut self, ui: &Ui, names: &[String]) {
        let name = self.schema.new_name.and_then(|stem| {
            let numbered = (2..).map(|number| format!("{stem}_{number}"));
            std::iter::once(stem.into()).chain(numbered).find(|name| !names.contains(name))
        });
        let place = (self.target)();
        let settings = self.schema.settings.iter().filter(|setting| setting.presence != Presence::Optional);
        let contents = Table::from_iter(settings.map(|setting| (setting.key, setting.initial_value(&|| place))));
        self.unfold(ui, name.as_deref().unwrap_or("0"));
        self.edit(EntryEdit::Add { name, contents });
    }

    fn edit(&mut self, edit: EntryEdit) {
        let edited = edit.apply(self.form.workbench.document(), self.schema.table).map_err(anyhow::Error::msg);
        if let Some(document) = self.form.notifier.report(edited) {
            self.form.workbench.replace(&document);
        }
    }

    /// One entry of a table is unfolded at a time.
    fn unfold(&self, ui: &Ui, name: &str) {
        ui.data_mut(|data| data.insert_temp(egui::Id::new(self.schema.table), Some(name.to_owned())));
    }

    fn entry(&mut self, ui: &mut Ui, names: &[String], index: usize) {
        let name = &names[index];
        let table_id = egui::Id::new(self.schema.table);
        let is_open = ui.data(|data| data.get_temp::<Option<String>>(table_id)).flatten().as_ref() == Some(name);
        let mut folder = CollapsingState::load_with_default_open(ui.ctx(), table_id.with(name), false);
        folder.set_open(is_open);
        let mut edit = None;
        let mut is_clicked = false;
        let context = ui.ctx().clone();
        let header = folder.show_header(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                edit = self.entry_buttons(ui, names, index);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    is_clicked = ui.add(egui::Button::new(self.heading(name)).frame(false).truncate()).clicked();
                });
            });
        });
        if is_clicked || header.is_open() != is_open {
            context.data_mut(|data| data.insert_temp(table_id, (!is_open).then(|| name.clone())));
        }
        header.body_unindented(|ui| {
            ui.push_id(table_id.with(name), |ui| {
                if self.schema.new_name.is_some()
                    && let Some(new) = row(ui, "Name", "", |ui, label| text_box(ui, label, name, 152.0))
                {
                    self.unfold(ui, new.trim());
                    edit = Some(EntryEdit::Rename(index, new.trim().into()));
                }
                self.settings(ui, name);
                ui.separator();
            })
        });
        if let Some(edit) = edit {
            if let (EntryEdit::Swap(_, to), true, None) = (&edit, is_open, self.schema.new_name) {
                self.unfold(ui, &names[*to]);
            }
            self.edit(edit);
        }
    }

    /// An entry's name, or for a surface rule its top block and its conditions. It is red if the entry has a fault.
    fn heading(&self, name: &str) -> RichText {
        let value = |key| self.document.value(&[self.schema.table, name, key]);
        let text = RichText::new(match self.schema.new_name {
            Some(_) => title(name),
            None => {
                let conditions = ["above", "below", "steeper_than", "flatter_than", "when", "biomes"];
                let conditions = conditions.into_iter().filter_map(|key| Some((key.replace('_', " "), value(key)?)));
                let conditions = conditions.map(|(key, value)| format!("{key} {}", controls::as_text(value)));
                let top = title(value("top").and_then(Value::as_str).unwrap_or_default());
                Vec::from_iter(std::iter::once(top).chain(conditions)).join(", ")
            }
        });
        let is_faulty = controls::faults(&self.form.workbench, &[self.schema.table, name]).next().is_some();
        if is_faulty { text.color(theme::ERROR) } else { text }
    }

    /// From the right.
    fn entry_buttons(&self, ui: &mut Ui, names: &[String], index: usize) -> Option<EntryEdit> {
        let called = format!("{} {}", self.schema.noun, names[index]);
        // Room for the scroll bar, which floats over the panel.
        ui.add_space(ui.spacing().scroll.bar_width);
        let mut edit = icon_button(ui, "×", &format!("Remove {called}")).clicked().then_some(EntryEdit::Remove(index));
        if self.schema.order.is_some() {
            let next = Some(index + 1).filter(|&next| next < names.len());
            for (symbol, direction, to) in [("⏷", "down", next), ("⏶", "up", index.checked_sub(1))] {
                let help = format!("Move {called} {direction}");
                if ui.add_enabled_ui(to.is_some(), |ui| icon_button(ui, symbol, &help)).inner.clicked() {
                    edit = to.map(|to| EntryEdit::Swap(index, to));
                }
            }
        }
        edit
    }

    /// The controls of the keys that the entry has, and a menu that adds and removes keys.
    fn settings(&mut self, ui: &mut Ui, name: &str) {
        let table = self.schema.table;
        for setting in self.schema.settings {
            let key = &[table, name, setting.key];
            if let Some(item) = self.document.item(key) {
                SettingForm { form: self.form, key, setting, target: self.target }.show(ui, item);
            }
        }
        for fault in controls::faults(&self.form.workbench, &[table, name]) {
            ui.colored_label(theme::ERROR, &fault.message);
        }
        let keep_open =
            egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let menu = egui::containers::menu::MenuButton::new("Settings…").config(keep_open);
        let (button, _) = menu.ui(ui, |ui| {
            for setting in self.schema.settings {
                ui.horizontal(|ui| self.menu_row(ui, &[table, name, setting.key], setting));
            }
        });
        button.on_hover_text("Add or remove a setting, or give one as a formula");
    }

    fn menu_row(&mut self, ui: &mut Ui, key: &[&str], setting: &Setting) {
        let item = self.document.item(key);
        let mut is_present = item.is_some();
        let can_change = !is_present || setting.presence != Presence::Required;
        let tick_box = ui.add_enabled(can_change, egui::Checkbox::new(&mut is_present, title(setting.key)));
        if tick_box.on_hover_text(setting.help).changed() {
            let value = is_present.then(|| self.first_value(setting));
            self.form.workbench.change(|document| match value {
                Some(value) => document.set(key, value),
                None => document.unset(key),
            });
        }
        let Some(value) = item.and_then(Item::as_value) else { return };
        if matches!(setting.control, Control::Height | Control::Amount(_)) {
            let button = ui.selectable_label(value.is_str(), "formula");
            let label = format!("{} as a formula", title(setting.key));
            button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
            if button.on_hover_text("A formula in place of the slider").clicked() {
                let number =
                    |text: &str| text.parse().ok().filter(|value: &Value| value.is_integer() || value.is_float());
                let other = match value.as_str() {
                    Some(formula) => number(formula).unwrap_or_else(|| setting.initial_value(self.target)),
                    None => controls::as_text(value).into(),
                };
                self.form.workbench.set(key, other);
            }
        }
    }

    fn first_value(&self, setting: &Setting) -> Value {
        match setting.control {
            Control::Biomes => self.form.workbench.recipe().biomes.iter().map(|biome| &biome.name).collect(),
            _ => setting.initial_value(self.target),
        }
    }
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}
