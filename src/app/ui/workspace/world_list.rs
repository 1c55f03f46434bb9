//! The part of the toolbar that chooses, starts, opens and saves worlds.

use bevy::prelude::{InMut, MessageWriter, Res, ResMut};
use bevy_egui::egui::{self, Ui};

use crate::app::document::{DocumentRequest, PersistentState, Workbench};
use crate::app::ui::common::keys::command_key;
use crate::app::ui::common::widgets::title;
use crate::app::ui::windows::files::FileCommand;
use crate::recipe::{PRESETS, STARTERS};

const BUTTONS: [(&str, &str, FileCommand); 3] = [
    (
        "Open",
        "A recipe, a screenshot, a 1.8 preset, a data pack (for a folder, its pack.mcmeta) or a saved world (its \
        level.dat). You can also drop one on the window",
        FileCommand::Open,
    ),
    (
        "Save",
        concat!("Write the recipe, or save your edits into the pack that you opened (", command_key!(), "+S)"),
        FileCommand::Save,
    ),
    ("Save as", "Write the recipe to a new file", FileCommand::SaveAs),
];

pub fn show(
    InMut(ui): InMut<Ui>,
    workbench: Res<Workbench>,
    mut state: ResMut<PersistentState>,
    mut requests: MessageWriter<DocumentRequest>,
    mut files: MessageWriter<FileCommand>,
) {
    let mark = if workbench.is_edited() { "*" } else { "" };
    let name = format!("{}{mark}", workbench.document().name());
    let list = egui::ComboBox::from_id_salt("world").selected_text(name).width(130.0).height(500.0).truncate();
    let list = ui.allocate_ui(egui::vec2(132.0, 20.0), |ui| {
        list.show_ui(ui, |ui| choices(ui, &mut state, &mut requests)).response
    });
    list.inner.on_hover_text(&workbench.recipe().description);
    let new = ui.menu_button("New", |ui| {
        for starter in STARTERS {
            if ui.button(title(starter.name)).on_hover_text(starter.description()).clicked() {
                requests.write(DocumentRequest::New(starter));
            }
        }
    });
    new.response.on_hover_text("Start a world of your own from a short recipe");
    for (name, help, command) in BUTTONS {
        if ui.button(name).on_hover_text(help).clicked() {
            files.write(command);
        }
    }
}

/// The presets, then recent files, then recoverable drafts.
fn choices(ui: &mut Ui, state: &mut PersistentState, requests: &mut MessageWriter<DocumentRequest>) {
    for preset in PRESETS {
        let entry = ui.selectable_label(false, preset.name).on_hover_ui(|ui| {
            ui.label(preset.description());
        });
        if entry.clicked() {
            requests.write(DocumentRequest::Open(preset.name.into()));
        }
    }
    if !state.recent().is_empty() {
        ui.separator();
        ui.weak("Recent");
    }
    for path in state.recent() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ui.selectable_label(false, name).on_hover_text(path.display().to_string()).clicked() {
            requests.write(DocumentRequest::Open(path.clone()));
        }
    }
    if !state.recoverable_drafts().is_empty() {
        ui.separator();
        ui.weak("Unsaved edits, newest first");
    }
    for draft in state.recoverable_drafts().to_vec() {
        ui.horizontal(|ui| {
            if ui.small_button("×").on_hover_text("Discard them").clicked() {
                state.discard(&draft);
            } else if ui.selectable_label(false, format!("{}*", draft.name)).clicked() {
                requests.write(DocumentRequest::RestoreDraft(draft));
            }
        });
    }
}
