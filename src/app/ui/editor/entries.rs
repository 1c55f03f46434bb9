//! The actions that every entry has, and the page of a parameter or a noise.

use std::sync::Arc;

use bevy_egui::egui::{self, Ui};

use super::command::{EditorCommand, Entry, Prompt};
use super::context::EditorContext;
use super::widgets::number_field;
use crate::app::ui::common::widgets::{row, text_box};
use crate::app::ui::form::noises;
use crate::edit::Table;
use crate::recipe::NamedNoise;

/// The buttons beside an entry's name, from the right.
pub fn actions(ui: &mut Ui, context: &mut EditorContext, entry: &Entry) {
    let symbols = context.symbols;
    let function = symbols.function(&entry.name).filter(|_| entry.table == Table::Functions);
    let is_packs_noise =
        |noise: &NamedNoise| entry.table == Table::Noises && noise.name == entry.name && noise.pack_id.is_some();
    let noises = &context.form.workbench.recipe().noises;
    let is_in_pack = function.map_or_else(|| noises.iter().any(is_packs_noise), |function| function.is_in_pack);
    if is_in_pack {
        let revert =
            ui.add_enabled(function.is_none_or(|function| function.key.is_some()), egui::Button::new("Revert"));
        let revert = revert
            .on_disabled_hover_text("This is the pack's own. Edits stay in the recipe until you save them into a pack");
        if revert.on_hover_text("Go back to the pack's own").clicked() {
            context.form.workbench.replace(&symbols.remove(entry.table, &entry.name));
        }
    } else if function.is_none_or(|function| function.name != "density") || symbols.document().has_source() {
        if ui.button("Remove").on_hover_text("If anything uses it, you are asked first").clicked() {
            match symbols.users(entry.table, &entry.name) {
                users if users.is_empty() => context.form.workbench.replace(&symbols.remove(entry.table, &entry.name)),
                users => context.command = Some(EditorCommand::Ask(Prompt::Remove(entry.clone(), users))),
            }
        }
        if ui.button("Rename").on_hover_text("Here and in every formula. The world stays the same").clicked() {
            context.command = Some(EditorCommand::Ask(Prompt::rename(symbols, entry)));
        }
    }
    ui.menu_button("Used by", |ui| users(ui, context, entry)).response.on_hover_text("The formulas that read it");
}

fn users(ui: &mut Ui, context: &mut EditorContext, entry: &Entry) {
    let users = context.symbols.users(entry.table, &entry.name);
    if users.is_empty() {
        ui.weak("No formula uses it");
    }
    for user in users {
        if context.symbols.function(&user).is_some() {
            context.link(ui, &user);
        } else {
            ui.label(user);
        }
    }
}

pub fn page(ui: &mut Ui, context: &mut EditorContext, entry: &Entry) {
    let workbench = &context.form.workbench;
    let good = Arc::clone(workbench.good());
    let defaults = Arc::clone(workbench.defaults());
    let key = |field| [entry.table.key(), &entry.name, field];
    let param = good.recipe.params.iter().find(|param| param.name == entry.name && entry.table == Table::Params);
    let noise = good.recipe.noises.iter().find(|noise| noise.name == entry.name && entry.table == Table::Noises);
    if let Some(param) = param {
        let [min, max] = param.range.clone().map_or([param.value; 2], |range| range.into_inner().into());
        for (name, field, help, mut value) in [
            ("Value", "value", "What formulas read", param.value),
            ("Lowest", "min", "The left end of its slider in the panel", min),
            ("Highest", "max", "The right end of its slider in the panel", max),
        ] {
            if row(ui, name, help, |ui, label| number_field(ui, &mut value).labelled_by(label.id).changed()) {
                context.form.workbench.set(&key(field), value);
            }
        }
    }
    if let Some(noise) = noise {
        let default = defaults.recipe.noises.iter().find(|other| other.name == noise.name).unwrap_or(noise);
        noises::controls(ui, context.form, [noise, default], &good.recipe, &defaults.recipe);
    }
    match param.map(|param| &param.help).or(noise.map(|noise| &noise.help)) {
        Some(help) => row(ui, "Help", "What the panel says about it on hover", |ui, label| {
            if let Some(help) = text_box(ui, label, help, 260.0) {
                context.form.workbench.set(&key("help"), help);
            }
        }),
        None => {
            ui.weak("It can be tuned once the recipe's faults are mended.");
        }
    }
}
