//! What can be done with any entry, and the page of a parameter or a noise.

use std::sync::Arc;

use bevy_egui::egui::{self, Ui};

use super::prompt::Prompt;
use super::{EditorCommand, EditorContext, Entry};
use crate::app::ui::common::widgets::{row, text_box};
use crate::app::ui::form::noises;
use crate::edit::{Table, drag_step};
use crate::formula;
use crate::recipe::NamedNoise;

/// The buttons beside an entry's name, from the right.
pub fn actions(ui: &mut Ui, desk: &mut EditorContext, entry: &Entry) {
    let outline = desk.outline;
    let function = outline.function(&entry.name).filter(|_| entry.table == Table::Functions);
    let is_packs_noise =
        |it: &NamedNoise| entry.table == Table::Noises && it.name == entry.name && it.pack_id.is_some();
    let noises = &desk.form.workbench.recipe().noises;
    let is_in_pack = function.map_or_else(|| noises.iter().any(is_packs_noise), |it| it.is_in_pack);
    if is_in_pack {
        let revert = ui.add_enabled(function.is_none_or(|it| it.key.is_some()), egui::Button::new("Revert"));
        let revert = revert.on_disabled_hover_text("This is the pack's own. Edits go into the recipe, never the pack");
        if revert.on_hover_text("Go back to the pack's own").clicked() {
            desk.form.workbench.replace(&outline.remove(entry.table, &entry.name));
        }
    } else if function.is_none_or(|it| it.name != "density") || outline.document().has_source() {
        if ui.button("Remove").on_hover_text("If anything uses it, you are asked first").clicked() {
            match outline.users(entry.table, &entry.name) {
                users if users.is_empty() => desk.form.workbench.replace(&outline.remove(entry.table, &entry.name)),
                users => desk.wish = Some(EditorCommand::Ask(Prompt::Remove(entry.clone(), users))),
            }
        }
        if ui.button("Rename").on_hover_text("Here and in every formula. The world stays the same").clicked() {
            desk.wish = Some(EditorCommand::Ask(Prompt::rename(entry)));
        }
    }
    ui.menu_button("Used by", |ui| users(ui, desk, entry)).response.on_hover_text("The formulas that read it");
}

fn users(ui: &mut Ui, desk: &mut EditorContext, entry: &Entry) {
    let users = desk.outline.users(entry.table, &entry.name);
    if users.is_empty() {
        ui.weak("No formula uses it");
    }
    for user in users {
        if desk.outline.function(&user).is_some() { desk.link(ui, &user) } else { _ = ui.label(user) }
    }
}

pub fn page(ui: &mut Ui, desk: &mut EditorContext, entry: &Entry) {
    let workbench = &desk.form.workbench;
    let (good, defaults) = (Arc::clone(workbench.good()), Arc::clone(workbench.defaults()));
    let key = |field| [entry.table.key(), &entry.name, field];
    let param = good.recipe.params.iter().find(|it| it.name == entry.name && entry.table == Table::Params);
    let noise = good.recipe.noises.iter().find(|it| it.name == entry.name && entry.table == Table::Noises);
    if let Some(param) = param {
        let [min, max] = param.range.clone().map_or([param.value; 2], |range| range.into_inner().into());
        for (name, field, help, mut value) in [
            ("Value", "value", "What formulas read", param.value),
            ("Lowest", "min", "The left end of its slider in the panel", min),
            ("Highest", "max", "The right end of its slider in the panel", max),
        ] {
            if row(ui, name, help, |ui, label| number(ui, &mut value).labelled_by(label.id).changed()) {
                desk.form.workbench.set(&key(field), value);
            }
        }
    }
    if let Some(noise) = noise {
        let default = defaults.recipe.noises.iter().find(|other| other.name == noise.name).unwrap_or(noise);
        noises::controls(ui, desk.form, [noise, default], &good.recipe, &defaults.recipe);
    }
    match param.map(|it| &it.help).or(noise.map(|it| &it.help)) {
        Some(help) => row(ui, "Help", "What the panel says about it on hover", |ui, label| {
            text_box(ui, label, help, 260.0).into_iter().for_each(|help| desk.form.workbench.set(&key("help"), help));
        }),
        None => _ = ui.weak("It can be tuned once the recipe's faults are mended."),
    }
}

/// A box whose number can be dragged or typed. It shows up to nine digits, and takes only finite numbers.
pub fn number(ui: &mut Ui, value: &mut f64) -> egui::Response {
    // The pace is set when the drag starts, or it would stall near zero.
    let (id, is_idle) = (ui.next_auto_id().with("step"), !ui.input(|input| input.pointer.any_down()));
    let step = ui.data_mut(|data| {
        let step = data.get_temp_mut_or(id, drag_step(*value));
        *step = if is_idle { drag_step(*value) } else { *step };
        *step
    });
    let field = egui::DragValue::new(value)
        .speed(step)
        .update_while_editing(false)
        .custom_formatter(|value, _| formula::number((value as f32).to_string().parse().unwrap_or(value)))
        .custom_parser(|text| text.trim().parse().ok().filter(|value: &f64| value.is_finite()));
    ui.add(field)
}
