//! The section "Constants": a slider for each number in the density functions of a world's packs.

use bevy::prelude::InMut;
use bevy_egui::egui::{self, Ui};

use crate::app::ui::common::theme;
use crate::app::ui::common::widgets::{section, tail};
use crate::app::ui::form::{RecipeForm, pack_slider};
use crate::datapack::without_namespace;
use crate::recipe::{Recipe, Slider};

pub fn show(InMut(ui): InMut<Ui>, mut form: RecipeForm) {
    let worlds = form.worlds();
    if worlds.recipe().source.is_some() {
        section(ui, "Constants", false, |ui| groups(ui, &mut form, worlds.recipe(), worlds.defaults()));
    }
}

/// A folder of sliders for each function.
fn groups(ui: &mut Ui, form: &mut RecipeForm, recipe: &Recipe, defaults: &Recipe) {
    for group in recipe.sliders.chunk_by(|a, b| a.key[..2] == b.key[..2]).filter(|group| group[0].key[0] == "constants")
    {
        egui::CollapsingHeader::new(tail(without_namespace(&group[0].group), 36))
            .id_salt(&group[0].key[..2])
            .show_unindented(ui, |ui| {
                for (index, slider) in group.iter().enumerate() {
                    caption(ui, slider, &group[..index]);
                    pack_slider(ui, form, slider, defaults);
                }
            });
    }
}

/// Shows the call that a number is in, unless the slider before it is in that call too.
fn caption(ui: &mut Ui, slider: &Slider, before: &[Slider]) {
    if !slider.context.is_empty() && before.last().is_none_or(|last| last.context != slider.context) {
        let text = egui::RichText::new(&slider.context).size(11.0).color(theme::ACCENT);
        let help = "Where these numbers are in the function, with the pack's own values";
        ui.add(egui::Label::new(text).wrap()).on_hover_text(help);
    }
}
