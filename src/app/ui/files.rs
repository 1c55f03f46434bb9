//! Choosing, opening and saving worlds.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Ui};
use egui_file_dialog::{DialogState, FileDialog};

use super::keys::command_key;
use super::save_pack::{self, Preview};
use super::theme;
use crate::app::session::Session;
use crate::recipe::PRESETS;

/// What to do with the path that the dialog gives.
type Then = Box<dyn FnOnce(&mut Session, &Path)>;

/// A save dialog asks for the focus once, in its first frame, when egui still only measures it and a
/// modal that has just closed still blocks it. So the request is repeated in the frames after that.
const FOCUS_FRAMES: u8 = 3;

#[derive(Default)]
pub struct Files {
    dialog: Option<(FileDialog, Then)>,
    /// The save dialog's box for the name, and in how many more frames it is given the focus.
    name_box: Option<egui::Id>,
    focus_frames: u8,
    /// What "Save as pack" would write, while that is shown.
    pack: Option<Preview>,
    /// Whether the newest unsaved edits have been offered and answered.
    has_offered: bool,
}

fn dialog(session: &Session) -> FileDialog {
    let folder =
        session.workbench.document().path().and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned()));
    folder
        .into_iter()
        .fold(FileDialog::new(), FileDialog::initial_directory)
        .anchor(egui::Align2::CENTER_CENTER, [0.0; 2])
}

impl Files {
    pub fn is_open(&self) -> bool {
        self.dialog.is_some() || self.pack.is_some()
    }

    pub fn browse(&mut self, session: &mut Session) {
        let mut dialog = dialog(session).title("Open a world (for a pack in a folder, its pack.mcmeta)");
        dialog.pick_file();
        self.dialog = Some((dialog, Box::new(Session::open)));
        session.holds_cursor = false;
    }

    /// Saves to the document's file, or asks for one.
    pub fn save(&mut self, session: &mut Session) {
        match session.workbench.document().path().map(Path::to_owned) {
            Some(path) => session.save(&path),
            None => self.ask_where(session, "toml", Session::save),
        }
    }

    /// Asks for a file to write, suggesting the world's name.
    pub fn ask_where(
        &mut self,
        session: &mut Session,
        extension: &str,
        then: impl FnOnce(&mut Session, &Path) + 'static,
    ) {
        let name = session.workbench.document().name().to_owned();
        self.ask_for(session, &name, extension, Box::new(then));
    }

    fn ask_for(&mut self, session: &mut Session, name: &str, extension: &str, then: Then) {
        let mut dialog = dialog(session)
            .default_file_name(&format!("{name}.{extension}"))
            .add_save_extension(extension, extension)
            .default_save_extension(extension);
        dialog.save_file();
        (self.name_box, self.focus_frames) = (None, FOCUS_FRAMES);
        self.dialog = Some((dialog, then));
        session.holds_cursor = false;
    }

    pub fn pack_button(&mut self, ui: &mut Ui, session: &Session) {
        let help = match session.workbench.recipe().source {
            Some(_) => "Write your changes as a new data pack, to go on top of the original, which is not touched",
            None => "Write this world as a Minecraft data pack, or see what in it the game lacks",
        };
        if ui.button("Save as pack").on_hover_text(help).clicked() {
            self.pack = Some(Preview::of(session.workbench.document()));
        }
    }

    pub fn show(&mut self, context: &egui::Context, session: &mut Session) {
        if let Some(mut preview) = self.pack.take() {
            match preview.show(context) {
                Some(true) => self.ask_for(session, &preview.name, "zip", Box::new(save_pack::save)),
                Some(false) => {}
                None => self.pack = Some(preview),
            }
        }
        let Some((mut dialog, then)) = self.dialog.take() else { return };
        dialog.update(context);
        self.focus_name_box(context);
        match dialog.take_picked() {
            Some(path) => then(session, &path),
            None if *dialog.state() == DialogState::Open => self.dialog = Some((dialog, then)),
            None => {}
        }
    }

    fn focus_name_box(&mut self, context: &egui::Context) {
        let Some(frames) = self.focus_frames.checked_sub(1) else { return };
        (self.name_box, self.focus_frames) = (self.name_box.or(context.memory(egui::Memory::focused)), frames);
        self.name_box.inspect(|&id| context.memory_mut(|memory| memory.request_focus(id)));
        context.request_repaint();
    }

    pub fn controls(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            let mark = if session.workbench.is_edited() { "*" } else { "" };
            let name = format!("{}{mark}", session.workbench.document().name());
            let picker =
                egui::ComboBox::from_id_salt("world").selected_text(name).width(110.0).height(500.0).truncate();
            let picker =
                ui.allocate_ui(egui::vec2(112.0, 20.0), |ui| picker.show_ui(ui, |ui| choices(ui, session)).response);
            picker.inner.on_hover_text(&session.workbench.recipe().description);
            if ui
                .button("Open")
                .on_hover_text("A recipe, a screenshot, a 1.8 preset or a data pack (for a folder, its pack.mcmeta). You can also drop one on the window")
                .clicked()
            {
                self.browse(session);
            }
            let help = concat!("Write the recipe, comments and all (", command_key!(), "+S)");
            if ui.button("Save").on_hover_text(help).clicked() {
                self.save(session);
            }
            if ui.button("Save as").on_hover_text("Write the recipe to a new file").clicked() {
                self.ask_where(session, "toml", Session::save);
            }
        });
        self.offer_draft(ui, session);
    }

    fn offer_draft(&mut self, ui: &mut Ui, session: &mut Session) {
        self.has_offered |= session.memory.offers().is_empty();
        let Some(draft) = session.memory.offers().first().filter(|_| !self.has_offered).cloned() else { return };
        ui.colored_label(theme::ACCENT, format!("Unsaved edits to {} were kept.", draft.name));
        ui.horizontal(|ui| {
            let restore = ui.button("Restore").on_hover_text("Go back to that world, with those edits").clicked();
            let later = ui.button("Later").on_hover_text("They stay in the list of worlds").clicked();
            let discard = ui.button("Discard").on_hover_text("Delete them for good").clicked();
            self.has_offered = restore || later || discard;
            if restore {
                session.restore_draft(0);
            } else if discard {
                session.memory.discard(&draft);
            }
        });
    }
}

/// The presets, then recent files, then unsaved edits.
fn choices(ui: &mut Ui, session: &mut Session) {
    let mut chosen: Option<PathBuf> = None;
    for preset in PRESETS {
        if ui.selectable_label(false, preset.name).on_hover_ui(|ui| _ = ui.label(preset.description())).clicked() {
            chosen = Some(preset.name.into());
        }
    }
    if !session.memory.recent().is_empty() {
        ui.separator();
        ui.weak("Recent");
    }
    for path in session.memory.recent() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ui.selectable_label(false, name).on_hover_text(path.display().to_string()).clicked() {
            chosen = Some(path.clone());
        }
    }
    if !session.memory.offers().is_empty() {
        ui.separator();
        ui.weak("Unsaved edits, newest first");
    }
    for (index, draft) in session.memory.offers().to_vec().iter().enumerate() {
        ui.horizontal(|ui| {
            if ui.small_button("×").on_hover_text("Discard them").clicked() {
                session.memory.discard(draft);
            } else if ui.selectable_label(false, format!("{}*", draft.name)).clicked() {
                session.restore_draft(index);
            }
        });
    }
    chosen.iter().for_each(|world| session.open(world));
}
