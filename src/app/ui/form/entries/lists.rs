//! The controls of the keys that hold several values.

use std::path::Path;

use bevy_egui::egui::{self, Ui};
use toml_edit::{Array, Item};

use super::controls::{LIST_WIDTH, SettingForm, as_text};
use crate::app::ui::common::widgets::{icon_button, row, text_box, title};
use crate::app::ui::form::linked_file::FileKind;
use crate::recipe::{Tree, TreeMix, Value, as_number, built_in_models};

impl SettingForm<'_, '_, '_> {
    pub fn biomes(&mut self, ui: &mut Ui, item: &Item) {
        let before: Vec<String> = items(item).iter().map(as_text).collect();
        let mut chosen = before.clone();
        self.row(ui, |ui, label| {
            let list = egui::ComboBox::from_id_salt(self.key).selected_text(before.join(", ")).width(LIST_WIDTH);
            let list =
                list.truncate().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
                    for biome in &self.form.workbench.recipe().biomes {
                        let mut is_chosen = before.contains(&biome.name);
                        if ui.checkbox(&mut is_chosen, title(&biome.name)).changed() {
                            chosen.retain(|name| *name != biome.name);
                            chosen.extend(is_chosen.then(|| biome.name.clone()));
                        }
                    }
                });
            list.response.labelled_by(label.id);
        });
        if chosen != before {
            self.form.workbench.set(self.key, Value::from_iter(chosen));
        }
    }

    pub fn trees(&mut self, ui: &mut Ui, item: &Item) {
        let mut toggled = None;
        self.row(ui, |ui, _| {
            ui.menu_button("Kinds…", |ui| {
                for name in Tree::NAMES {
                    if ui.checkbox(&mut item.get(name).is_some(), title(name)).changed() {
                        toggled = Some(name);
                    }
                }
            })
        });
        for (name, count) in item.as_table_like().into_iter().flat_map(|table| table.iter()) {
            self.amount(ui, &[self.key, &[name]].concat(), count, 0.0..=TreeMix::FULL, false);
        }
        if let Some(name) = toggled {
            self.toggle(item, name, 2.into());
        }
    }

    pub fn values(&mut self, ui: &mut Ui, item: &Item) {
        let added = row(ui, "New value", self.setting.help, |ui, label| text_box(ui, label, "", LIST_WIDTH));
        let mut toggled = added.map(|name| name.trim().to_owned()).filter(|name| item.get(name).is_none());
        for (name, value) in item.as_table_like().into_iter().flat_map(|table| table.iter()) {
            ui.horizontal(|ui| {
                self.formula(ui, &[self.key, &[name]].concat(), value);
                if icon_button(ui, "×", &format!("Remove the value {name}")).clicked() {
                    toggled = Some(name.into());
                }
            });
        }
        if let Some(name) = toggled {
            self.toggle(item, &name, 1.into());
        }
    }

    /// Removes the entry `name` of the table `item`, or adds it with `value`.
    fn toggle(&mut self, item: &Item, name: &str, value: Value) {
        let key = [self.key, &[name]].concat();
        self.form.workbench.change(|document| match item.get(name) {
            Some(_) => document.unset(&key),
            None => document.set(&key, value),
        });
    }

    pub fn models(&mut self, ui: &mut Ui, item: &Item) {
        let models = items(item);
        let mut edited = None;
        let mut file_index = None;
        self.row(ui, |ui, _| {
            ui.vertical(|ui| {
                // The last row adds a model.
                for index in 0..=models.len() {
                    let name = models.get(index).map_or("Add a model…".into(), model_name);
                    ui.horizontal(|ui| {
                        ui.menu_button(&name, |ui| {
                            if ui.button("From a file…").on_hover_text("A MagicaVoxel .vox").clicked() {
                                file_index = Some(index);
                            }
                            for model in built_in_models().map(Value::from) {
                                if ui.button(model_name(&model)).clicked() {
                                    edited = Some(with_item(&models, index, Some(model)));
                                }
                            }
                        });
                        let can_remove = models.len() > 1 && index < models.len();
                        if can_remove && icon_button(ui, "×", &format!("Remove {name}")).clicked() {
                            edited = Some(with_item(&models, index, None));
                        }
                    });
                }
            })
        });
        if let Some(list) = edited {
            self.form.workbench.set(self.key, one_or_list(list));
        }
        if let Some(index) = file_index {
            let list = move |link: &str| one_or_list(with_item(&models, index, Some(link.into())));
            self.form.choose_file_for(FileKind::MODEL, self.key, list);
        }
    }

    pub fn places(&mut self, ui: &mut Ui, item: &Item) {
        let places = items(item);
        let mut edited = None;
        self.row(ui, |ui, _| {
            ui.vertical(|ui| {
                for (index, place) in places.iter().enumerate() {
                    let coordinate = |axis| place.as_array()?.get(axis).and_then(as_number);
                    let before = [0, 1].map(|axis| coordinate(axis).unwrap_or_default() as i64);
                    let mut place = before;
                    ui.horizontal(|ui| {
                        for (value, axis) in place.iter_mut().zip(["x ", "z "]) {
                            ui.add(egui::DragValue::new(value).prefix(axis).update_while_editing(false));
                        }
                        if icon_button(ui, "×", &format!("Remove place {index}")).clicked() {
                            edited = Some(with_item(&places, index, None));
                        }
                    });
                    if place != before {
                        edited = Some(with_item(&places, index, Some(Value::from_iter(place))));
                    }
                }
                if ui.button("Place one").on_hover_text("At the place in the middle of the view").clicked() {
                    let target = (self.target)();
                    edited = Some(with_item(&places, places.len(), Some(Value::from_iter([target.x, target.z]))));
                }
            })
        });
        if let Some(list) = edited {
            self.form.workbench.set(self.key, list);
        }
    }
}

/// The items of a list, or a value by itself.
fn items(item: &Item) -> Array {
    item.as_array().cloned().unwrap_or_else(|| item.as_value().cloned().into_iter().collect())
}

/// `list` with the item at `index` replaced or removed. One past the end adds an item.
fn with_item(list: &Array, index: usize, item: Option<Value>) -> Array {
    let mut list = list.clone();
    match item {
        Some(item) if index < list.len() => drop(list.replace(index, item)),
        Some(item) => list.push(item),
        None => drop(list.remove(index)),
    }
    list.fmt();
    list
}

fn one_or_list(mut list: Array) -> Value {
    if list.len() == 1 { list.remove(0) } else { list.into() }
}

fn model_name(model: &Value) -> String {
    let link = as_text(model);
    let name = link.rsplit(':').next().unwrap_or_default();
    title(&Path::new(name).file_stem().unwrap_or_default().to_string_lossy())
}
