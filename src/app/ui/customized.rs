//! Pasting and copying the presets of Minecraft 1.8.

use bevy::prelude::*;
use bevy::window::RequestRedraw;
use bevy_egui::EguiClipboard;
use bevy_egui::egui::Ui;

use super::Interface;
use super::keys::command_key;
use super::widgets::section;
use crate::app::session::Session;
use crate::recipe::Customized;

/// The buttons. Says whether the clipboard is wanted, which only a system can read.
pub fn controls(ui: &mut Ui, session: &mut Session) -> bool {
    let Some(preset) = Customized::of(session.workbench.recipe()) else { return false };
    let mut wants_paste = false;
    section(ui, "Minecraft 1.8 preset", true, |ui| {
        ui.horizontal(|ui| {
            let help = concat!(
                "Takes all 78 settings from the preset on the clipboard. ",
                command_key!(),
                "+V does that in any world"
            );
            wants_paste = ui.button("Paste preset").on_hover_text(help).clicked();
            let help = "Copies the 78 settings, in the form that the game's preset box takes";
            if ui.button("Copy preset").on_hover_text(help).clicked() {
                ui.ctx().copy_text(preset.to_json());
                session.tell("Copied the preset".into());
            }
        });
        ui.weak(Customized::PROMISE);
    });
    wants_paste
}

pub fn read_clipboard(
    mut interface: NonSendMut<Interface>,
    mut clipboard: ResMut<EguiClipboard>,
    mut session: ResMut<Session>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if std::mem::take(&mut interface.wants_paste) {
        paste(&mut session, &clipboard.get_text().unwrap_or_default());
        redraw.write(RequestRedraw);
    }
}

/// A world that has the game's settings keeps its seed, its other edits and the camera. Any other gives way to `classic`.
fn paste(session: &mut Session, text: &str) {
    let Some(preset) = session.report(Customized::parse("The clipboard", text).map_err(Into::into)) else { return };
    let has_settings = Customized::of(session.workbench.recipe()).is_some();
    let document = match has_settings {
        true => preset.applied_to(session.workbench.document().clone()),
        false => preset.document("customized"),
    };
    let Some(document) = session.report(document.map_err(Into::into)) else { return };
    if has_settings {
        session.workbench.replace(&document);
    } else if session.adopt(document) {
        session.frame_new_world();
    }
    session.tell(["Pasted the preset".into()].into_iter().chain(preset.notes).collect::<Vec<_>>().join("\n"));
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui;
    use egui_kittest::kittest::Queryable;

    use super::super::tests::{session, start};
    use super::*;

    #[test]
    fn a_pasted_preset_opens_classic_and_can_be_copied_back_and_undone() {
        let folder = tempfile::tempdir().unwrap();
        let mut explorer = start(&folder);
        explorer.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::V);
        explorer.run_steps(3);
        assert!(explorer.state().0.wants_paste);
        let mut pasted = |text: &str| {
            paste(session(&mut explorer), text);
            explorer.run_steps(3);
            let session = session(&mut explorer);
            (session.workbench.recipe().sea_level, session.notices.last().unwrap().text.clone())
        };
        assert_eq!(pasted("{seaLevel:12}"), (12, "Pasted the preset".into()));
        assert_eq!(pasted("{useCaves:7}"), (12, "The clipboard: useCaves: expected true or false, but found 7".into()));
        assert_eq!(pasted("{useCaves:false}").0, 63);

        explorer.get_by_label("Copy preset").click();
        explorer.step();
        let is_preset =
            |command: &_| matches!(command, egui::OutputCommand::CopyText(text) if text.contains("\"useCaves\":false"));
        assert!(explorer.output().platform_output.commands.iter().any(is_preset));
        session(&mut explorer).workbench.undo();
        assert_eq!(session(&mut explorer).workbench.recipe().sea_level, 12);
    }
}
