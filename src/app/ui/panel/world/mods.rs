//! The sections "Tectonic", with that mod's settings, and "Stand-ins", with the constants for unknown types.

use bevy::prelude::InMut;
use bevy_egui::egui::Ui;

use crate::app::ui::common::widgets::{SliderRow, section, title};
use crate::app::ui::form::{RecipeForm, pack_slider};
use crate::datapack::tectonic::{self, Kind, SETTINGS};
use crate::recipe::{Recipe, Slider};

pub fn show(InMut(ui): InMut<Ui>, mut form: RecipeForm) {
    let worlds = form.worlds();
    for group in worlds.recipe().sliders.chunk_by(|a, b| a.key[..2] == b.key[..2]) {
        if group[0].key[0] == "source" {
            section(ui, &group[0].group, true, |ui| {
                for slider in group {
                    control(ui, &mut form, slider, worlds.defaults());
                }
            });
        }
    }
}

fn control(ui: &mut Ui, form: &mut RecipeForm, slider: &Slider, defaults: &Recipe) {
    let key: Vec<_> = slider.key.iter().map(String::as_str).collect();
    let setting = SETTINGS.iter().find(|setting| key[1..] == [tectonic::ID, setting.name]);
    let name = &title(&slider.label);
    match setting.map(|setting| &setting.kind) {
        Some(Kind::Switch) => {
            let mut is_on = slider.value != 0.0;
            if ui.checkbox(&mut is_on, name).on_hover_text(&slider.help).changed() {
                form.workbench.set(&key, is_on);
            }
        }
        Some(Kind::Height(range)) => {
            let default = defaults.sliders.iter().find(|other| other.key == slider.key).unwrap_or(slider).value;
            let row = SliderRow { name, help: &slider.help, range: range.clone(), default, is_whole: true };
            let mut value = slider.value;
            if row.show(ui, &mut value, None) {
                form.workbench.set(&key, (value / 16.0).round() as i64 * 16);
            }
        }
        _ => pack_slider(ui, form, slider, defaults),
    }
}
