//! Controls for a world that comes from Minecraft's data or from packs.

use std::sync::Arc;

use bevy_egui::egui::{self, Ui};

use super::files::Files;
use super::recipe::setting;
use super::theme;
use super::widgets::{Dial, row, section, tail, title};
use crate::app::session::Session;
use crate::datapack::without_namespace;
use crate::lod::Pose;
use crate::recipe::{Recipe, Slider};

/// A player's eyes are this far above their feet.
const EYE_HEIGHT_BLOCKS: f64 = 1.62;

pub fn source(ui: &mut Ui, session: &mut Session, files: &mut Files) {
    let good = Arc::clone(session.workbench.good());
    let Some(source) = &good.recipe.source else { return };
    section(ui, "Minecraft", true, |ui| {
        row(ui, "Dimension", "Which of the world's dimensions to show", |ui, label| {
            let shown = source.dimension.as_deref().map_or("Choose one", without_namespace);
            let choice = egui::ComboBox::from_id_salt("dimension").selected_text(shown).width(168.0).truncate();
            let options = |ui: &mut Ui| {
                for id in &source.dimensions {
                    if ui.selectable_label(source.dimension.as_ref() == Some(id), without_namespace(id)).clicked() {
                        session.workbench.change(|document| document.set_dimension(id));
                        session.workbench.regenerate();
                        session.frame_new_world();
                    }
                }
            };
            choice.show_ui(ui, options).response.labelled_by(label.id);
        });
        ui.horizontal(|ui| {
            files.pack_button(ui, session);
            if ui
                .button("Copy /tp")
                .on_hover_text("Copies the command that takes a player to this view in the game")
                .clicked()
            {
                let command = teleport(&session.view.pose, source.dimension.as_deref());
                ui.ctx().copy_text(command.clone());
                session.tell(format!("Copied {command}"));
            }
        });
        for note in good.game_mismatch.iter().chain(&source.notes) {
            ui.colored_label(theme::ACCENT, note);
        }
    });
}

fn teleport(pose: &Pose, dimension: Option<&str>) -> String {
    let ([x, y, z], yaw) = (pose.at, (pose.yaw + 180.0).rem_euclid(360.0) - 180.0);
    let command = format!("tp @s {x:.1} {:.1} {z:.1} {yaw:.1} {:.1}", y - EYE_HEIGHT_BLOCKS, pose.pitch);
    match dimension {
        None | Some("minecraft:overworld") => format!("/{command}"),
        Some(id) => format!("/execute in {id} run {command}"),
    }
}

/// A folder of sliders for each function.
pub fn groups(ui: &mut Ui, session: &mut Session, recipe: &Recipe, defaults: &Recipe) {
    for group in recipe.sliders.chunk_by(|a, b| a.key[..2] == b.key[..2]).filter(|it| it[0].key[0] == "constants") {
        egui::CollapsingHeader::new(tail(without_namespace(&group[0].group), 36))
            .id_salt(&group[0].key[..2])
            .show_unindented(ui, |ui| {
                for (index, one) in group.iter().enumerate() {
                    caption(ui, one, &group[..index]);
                    slider(ui, session, one, defaults);
                }
            });
    }
}

pub fn slider(ui: &mut Ui, session: &mut Session, slider: &Slider, defaults: &Recipe) {
    let default = defaults.sliders.iter().find(|other| other.key == slider.key).unwrap_or(slider).value;
    let (name, help, range) = (&title(&slider.label), &slider.help, slider.range.clone());
    let key: Vec<_> = slider.key.iter().map(String::as_str).collect();
    setting(ui, session, &key, &Dial { name, help, range, default, is_whole: slider.is_whole }, slider.value);
}

/// Shows the call that a number is in, unless the slider before it is in that call too.
fn caption(ui: &mut Ui, slider: &Slider, before: &[Slider]) {
    if !slider.context.is_empty() && before.last().is_none_or(|last| last.context != slider.context) {
        let text = egui::RichText::new(&slider.context).size(11.0).color(theme::ACCENT);
        let help = "Where these numbers are in the function, with the pack's own values";
        ui.add(egui::Label::new(text).wrap()).on_hover_text(help);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_puts_the_players_eyes_at_the_camera() {
        let pose = Pose { at: [-12.5, 101.62, 3e7], yaw: 270.0, pitch: 15.0 };
        assert_eq!(teleport(&pose, Some("minecraft:overworld")), "/tp @s -12.5 100.0 30000000.0 -90.0 15.0");
        assert!(
            teleport(&pose, Some("minecraft:the_end")).starts_with("/execute in minecraft:the_end run tp @s -12.5")
        );
    }
}
