//! Controls for a world that comes from Minecraft's data or from packs.

use std::sync::Arc;

use bevy::prelude::{InMut, MessageWriter, Res};
use bevy_egui::egui::Ui;

use super::pack_stack::{game_row, pack_list, resource_pack_list, world_preset_row};
use crate::app::document::{DocumentRequest, Workbench};
use crate::app::notices::Notifier;
use crate::app::tracked::Tracked;
use crate::app::ui::common::theme;
use crate::app::ui::common::widgets::{choice_row, section};
use crate::app::ui::windows::files::{FileCommand, save_as_pack_button};
use crate::app::view::{CameraPose, MoveCamera};
use crate::datapack::without_namespace;
use crate::lod::Pose;

/// A player's eyes are this far above their feet.
const EYE_HEIGHT_BLOCKS: f64 = 1.62;

pub fn show(
    InMut(ui): InMut<Ui>,
    mut workbench: Tracked<Workbench>,
    pose: Res<CameraPose>,
    mut camera: MessageWriter<MoveCamera>,
    mut files: MessageWriter<FileCommand>,
    mut requests: MessageWriter<DocumentRequest>,
    mut notifier: Notifier,
) {
    let good = Arc::clone(workbench.good());
    let (Some(source), Some(stack)) = (&good.recipe.source, &good.stack) else { return };
    section(ui, "Minecraft", true, |ui| {
        game_row(ui, stack, &mut requests, &mut files);
        let mut is_other_terrain = world_preset_row(ui, stack, &mut workbench);
        let shown = source.dimension.as_deref().map_or("Choose one", without_namespace);
        choice_row(ui, "Dimension", "Which of the world's dimensions to show", shown, |ui| {
            for id in &source.dimensions {
                if ui.selectable_label(source.dimension.as_ref() == Some(id), without_namespace(id)).clicked() {
                    workbench.change(|document| document.set_dimension(id));
                    is_other_terrain = true;
                }
            }
        });
        if is_other_terrain {
            workbench.regenerate();
            camera.write(MoveCamera::FrameWorld);
        }
        pack_list(ui, &mut workbench, &mut files);
        resource_pack_list(ui, &mut workbench, &mut files);
        ui.horizontal(|ui| {
            save_as_pack_button(ui, &good.recipe, &mut files);
            if ui
                .button("Copy /tp")
                .on_hover_text("Copies the command that takes a player to this view in the game")
                .clicked()
            {
                let command = teleport(&pose, source.dimension.as_deref());
                ui.ctx().copy_text(command.clone());
                notifier.info(format!("Copied {command}"));
            }
        });
        let on_choices = stack.notes_on_choices(source.dimension.as_deref());
        for note in good.game_mismatch.iter().chain(&on_choices).chain(&source.notes) {
            ui.colored_label(theme::ACCENT, note);
        }
    });
}

fn teleport(pose: &Pose, dimension: Option<&str>) -> String {
    let [x, y, z] = pose.at;
    let yaw = (pose.yaw + 180.0).rem_euclid(360.0) - 180.0;
    let command = format!("tp @s {x:.1} {:.1} {z:.1} {yaw:.1} {:.1}", y - EYE_HEIGHT_BLOCKS, pose.pitch);
    match dimension {
        None | Some("minecraft:overworld") => format!("/{command}"),
        Some(id) => format!("/execute in {id} run {command}"),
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
