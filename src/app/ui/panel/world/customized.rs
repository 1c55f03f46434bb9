//! Pasting and copying the presets of Minecraft 1.8.

use bevy::prelude::{InMut, MessageWriter, Res};
use bevy_egui::egui::Ui;

use crate::app::document::Workbench;
use crate::app::notices::Notifier;
use crate::app::ui::common::keys::command_key;
use crate::app::ui::common::widgets::section;
use crate::app::ui::shortcuts::PasteRequest;
use crate::recipe::Customized;

pub fn show(
    InMut(ui): InMut<Ui>,
    workbench: Res<Workbench>,
    mut pastes: MessageWriter<PasteRequest>,
    mut notifier: Notifier,
) {
    let Some(preset) = Customized::of(workbench.recipe()) else { return };
    section(ui, "Minecraft 1.8 preset", true, |ui| {
        ui.horizontal(|ui| {
            let help = concat!(
                "Takes all 78 settings from the preset on the clipboard. ",
                command_key!(),
                "+V does that in any world"
            );
            if ui.button("Paste preset").on_hover_text(help).clicked() {
                pastes.write(PasteRequest);
            }
            let help = "Copies the 78 settings, in the form that the game's preset box takes";
            if ui.button("Copy preset").on_hover_text(help).clicked() {
                ui.ctx().copy_text(preset.to_json());
                notifier.info("Copied the preset");
            }
        });
        ui.weak(Customized::PROMISE);
    });
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui;
    use egui_kittest::kittest::Queryable;

    use super::*;
    use crate::app::document::DocumentRequest;
    use crate::app::testing::Driver;
    use crate::app::ui::testing::start;

    #[test]
    fn a_pasted_preset_opens_classic_and_can_be_copied_back_and_undone() {
        let folder = tempfile::tempdir().unwrap();
        let mut explorer = start(&folder);
        explorer.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::V);
        explorer.step();
        assert!(!explorer.state_of::<bevy::prelude::Messages<PasteRequest>>().is_empty());
        let mut pasted = |text: &str| {
            explorer.send(DocumentRequest::PastePreset(text.into()));
            explorer.run_steps(3);
            (explorer.workbench().recipe().sea_level, explorer.notices().last().unwrap().text.clone())
        };
        assert_eq!(pasted("{seaLevel:12}"), (12, "Pasted the preset".into()));
        assert_eq!(pasted("{useCaves:7}"), (12, "The clipboard: useCaves: expected true or false, but found 7".into()));
        assert_eq!(pasted("{useCaves:false}").0, 63);

        explorer.get_by_label("Copy preset").click();
        explorer.step();
        let is_preset =
            |command: &_| matches!(command, egui::OutputCommand::CopyText(text) if text.contains("\"useCaves\":false"));
        assert!(explorer.output().platform_output.commands.iter().any(is_preset));
        explorer.workbench().undo();
        assert_eq!(explorer.workbench().recipe().sea_level, 12);
    }
}
