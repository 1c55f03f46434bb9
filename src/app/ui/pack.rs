//! Controls for a world that comes from Minecraft's data or from packs.

use std::sync::Arc;

use bevy_egui::egui::{self, Ui};

use super::recipe::setting;
use super::theme;
use super::widgets::{Dial, row, section, tail, title};
use crate::app::session::Session;
use crate::horizon::Pose;
use crate::recipe::{Recipe, Slider};

/// A player's eyes are this far above their feet.
const EYE_HEIGHT_BLOCKS: f64 = 1.62;

pub fn source(ui: &mut Ui, session: &mut Session) {
    let good = Arc::clone(session.workbench.good());
    let Some(source) = &good.recipe.source else { return };
    section(ui, "Minecraft", true, |ui| {
        row(ui, "Dimension", "Which of the world's dimensions to show", |ui, label| {
            let shown = source.dimension.as_deref().map_or("Choose one", short);
            let choice = egui::ComboBox::from_id_salt("dimension").selected_text(shown).width(168.0).truncate();
            let options = |ui: &mut Ui| {
                for id in &source.dimensions {
                    if ui.selectable_label(source.dimension.as_ref() == Some(id), short(id)).clicked() {
                        session.workbench.change(|document| document.set_dimension(id));
                        session.workbench.regenerate();
                        if session.pinned.is_none() {
                            session.find_view();
                        }
                    }
                }
            };
            choice.show_ui(ui, options).response.labelled_by(label.id);
        });
        if ui
            .button("Copy /tp")
            .on_hover_text("Copies the command that takes a player to this view in the game")
            .clicked()
        {
            let command = teleport(&session.view.pose, source.dimension.as_deref());
            ui.ctx().copy_text(command.clone());
            session.tell(format!("Copied {command}"));
        }
        source.notes.iter().for_each(|note| _ = ui.colored_label(theme::ACCENT, note));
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

pub fn short(id: &str) -> &str {
    id.strip_prefix("minecraft:").unwrap_or(id)
}

/// A folder of sliders for each function.
pub fn groups(ui: &mut Ui, session: &mut Session, recipe: &Recipe, defaults: &Recipe) {
    for group in recipe.sliders.chunk_by(|a, b| a.key[..2] == b.key[..2]).filter(|it| it[0].key[0] == "constants") {
        egui::CollapsingHeader::new(tail(short(&group[0].group), 36))
            .id_salt(&group[0].key[..2])
            .show_unindented(ui, |ui| group.iter().for_each(|one| slider(ui, session, one, defaults)));
    }
}

pub fn slider(ui: &mut Ui, session: &mut Session, slider: &Slider, defaults: &Recipe) {
    let default = defaults.sliders.iter().find(|other| other.key == slider.key).unwrap_or(slider).value;
    let (name, help, range) = (&title(&slider.label), &slider.help, slider.range.clone());
    let key: Vec<_> = slider.key.iter().map(String::as_str).collect();
    setting(ui, session, &key, &Dial { name, help, range, default, is_whole: slider.is_whole }, slider.value);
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
