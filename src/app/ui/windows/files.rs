//! The file dialogs. A [`FileCommand`] opens one, and the chosen path goes on in a message to whoever acts on it.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use egui_file_dialog::{DialogState, FileDialog};

use super::save_into_pack::{UpdatePreview, can_save_into_pack};
use super::save_pack::{Answer, PackPreview};
use crate::app::camera::InputCapture;
use crate::app::document::{DocumentRequest, Workbench};
use crate::app::export::{ExportKind, ExportRequest};
use crate::app::ui::common::UiContext;
use crate::app::ui::form::linked_file::{ChooseFile, FileKind};
use crate::datapack::Launcher;
use crate::export::{Area, ExportOptions, Target};
use crate::recipe::{Document, Recipe};

/// A save dialog asks for the focus once, in its first frame, when egui still only measures it and a
/// modal that has just closed still blocks it. So the request is repeated in the frames after that.
const FOCUS_FRAMES: u8 = 3;

#[derive(Message, Clone)]
pub enum FileCommand {
    Open,
    /// Saves to the document's file. If it has none, its edits go into its own pack, or else a file is asked for.
    Save,
    SaveAs,
    /// Shows what a pack would hold, and then asks for a file.
    SaveAsPack,
    /// Shows what would change in the user's own pack, and then writes it.
    SaveIntoPack,
    /// Asks for a pack to put on top of the world's.
    AddPackFile,
    AddPackFolder,
    AddResourcePackFile,
    AddResourcePackFolder,
    ChooseGame,
    Export {
        area: Area,
        options: ExportOptions,
        target: Target,
    },
}

/// What the chosen path is for.
enum Purpose {
    Open,
    Save,
    AddPack,
    AddResourcePack,
    UseGame,
    Export(ExportKind),
    /// An export to the folder with this name, within the chosen one.
    ExportWithin {
        name: String,
        kind: ExportKind,
    },
    Link(ChooseFile),
}

struct OpenDialog {
    dialog: FileDialog,
    purpose: Purpose,
    /// A save dialog's box for the name, once it is known.
    name_box: Option<egui::Id>,
    /// In how many more frames that box is given the focus.
    focus_frames: u8,
}

#[derive(Default)]
pub struct FileDialogs {
    dialog: Option<OpenDialog>,
    pack_preview: Option<PackPreview>,
    pub(super) update_preview: Option<UpdatePreview>,
}

impl FileDialogs {
    pub fn is_open(&self) -> bool {
        self.dialog.is_some() || self.pack_preview.is_some() || self.update_preview.is_some()
    }

    fn ask_to_open(&mut self, mut dialog: FileDialog, purpose: Purpose) {
        dialog.pick_file();
        self.dialog = Some(OpenDialog { dialog, purpose, name_box: None, focus_frames: 0 });
    }

    fn ask_for_folder(&mut self, mut dialog: FileDialog, purpose: Purpose) {
        dialog.pick_directory();
        self.dialog = Some(OpenDialog { dialog, purpose, name_box: None, focus_frames: 0 });
    }

    /// Asks where the folder `name` is to go.
    fn ask_for_parent(&mut self, document: &Document, name: String, kind: ExportKind) {
        let dialog = dialog_beside(document).title(&format!("Choose where the folder {name} goes"));
        self.ask_for_folder(dialog, Purpose::ExportWithin { name, kind });
    }

    /// `name` is the name to suggest.
    fn ask_to_save(&mut self, document: &Document, name: &str, extension: &str, purpose: Purpose) {
        let mut dialog = dialog_beside(document)
            .default_file_name(&format!("{name}.{extension}"))
            .add_save_extension(extension, extension)
            .default_save_extension(extension);
        dialog.save_file();
        self.dialog = Some(OpenDialog { dialog, purpose, name_box: None, focus_frames: FOCUS_FRAMES });
    }
}

/// A dialog that starts in the folder of the document's file. It lists hidden folders, since `.minecraft` is one, and has
/// a shortcut to each launcher's.
fn dialog_beside(document: &Document) -> FileDialog {
    let mut dialog = FileDialog::new().anchor(egui::Align2::CENTER_CENTER, [0.0; 2]);
    dialog.storage_mut().show_hidden = true;
    let launchers = Launcher::installed();
    if !launchers.is_empty() {
        dialog = dialog.add_quick_access("Minecraft", |shortcuts| {
            for Launcher { name, folder } in launchers {
                shortcuts.add_path(name, folder);
            }
        });
    }
    let file = document.path().and_then(|path| std::path::absolute(path).ok());
    match file.as_deref().and_then(|file| file.parent()) {
        Some(folder) => dialog.initial_directory(folder.to_owned()),
        None => dialog,
    }
}

impl OpenDialog {
    /// Returns the path once the user has chosen it.
    fn show(&mut self, context: &egui::Context) -> Option<PathBuf> {
        self.dialog.update(context);
        if self.focus_frames > 0 {
            self.focus_frames -= 1;
            self.name_box = self.name_box.or(context.memory(egui::Memory::focused));
            if let Some(id) = self.name_box {
                context.memory_mut(|memory| memory.request_focus(id));
            }
            context.request_repaint();
        }
        self.dialog.take_picked()
    }
}

pub fn save_as_pack_button(ui: &mut Ui, recipe: &Recipe, commands: &mut MessageWriter<FileCommand>) {
    let help = match recipe.source {
        Some(_) => "Write your changes as a new data pack, to go on top of the original, which is not touched",
        None => "Write this world as a Minecraft data pack, or see what in it the game lacks",
    };
    if ui.button("Save as pack").on_hover_text(help).clicked() {
        commands.write(FileCommand::SaveAsPack);
    }
}

pub fn serve_commands(
    mut commands: MessageReader<FileCommand>,
    mut dialogs: NonSendMut<FileDialogs>,
    workbench: Res<Workbench>,
    mut requests: MessageWriter<DocumentRequest>,
    mut capture: ResMut<InputCapture>,
) {
    let document = workbench.document();
    for command in commands.read() {
        match (command.clone(), document.path()) {
            (FileCommand::Open, _) => {
                let title = "Open a world (for a folder, its pack.mcmeta or level.dat)";
                dialogs.ask_to_open(dialog_beside(document).title(title), Purpose::Open)
            }
            (FileCommand::AddPackFile, _) => dialogs.ask_to_open(
                dialog_beside(document).title("Add a pack: a zip, a jar or a JSON file"),
                Purpose::AddPack,
            ),
            (FileCommand::AddPackFolder, _) => {
                dialogs.ask_for_folder(dialog_beside(document).title("Add a pack's folder"), Purpose::AddPack)
            }
            (FileCommand::AddResourcePackFile, _) => dialogs
                .ask_to_open(dialog_beside(document).title("Add a resource pack's zip"), Purpose::AddResourcePack),
            (FileCommand::AddResourcePackFolder, _) => dialogs.ask_for_folder(
                dialog_beside(document).title("Add a resource pack's folder"),
                Purpose::AddResourcePack,
            ),
            (FileCommand::ChooseGame, _) => {
                let title = "Choose Minecraft's client jar (for an unpacked one, its version.json)";
                dialogs.ask_to_open(dialog_beside(document).title(title), Purpose::UseGame)
            }
            (FileCommand::Save, Some(path)) => {
                requests.write(DocumentRequest::Save(path.to_owned()));
            }
            (FileCommand::Save, None) if can_save_into_pack(workbench.good()) => {
                dialogs.update_preview = UpdatePreview::of(document)
            }
            (FileCommand::SaveIntoPack, _) => dialogs.update_preview = UpdatePreview::of(document),
            (FileCommand::Save | FileCommand::SaveAs, _) => {
                dialogs.ask_to_save(document, document.name(), "toml", Purpose::Save)
            }
            (FileCommand::SaveAsPack, _) => dialogs.pack_preview = Some(PackPreview::of(document)),
            (FileCommand::Export { area, options, target }, _) => {
                let kind = ExportKind::Terrain { area, options };
                match target {
                    Target::File(format) => {
                        dialogs.ask_to_save(document, document.name(), format.extension(), Purpose::Export(kind));
                    }
                    Target::Folder(engine) => {
                        let name = format!("{}-{}", document.name(), engine.to_string().to_lowercase());
                        dialogs.ask_for_parent(document, name, kind);
                    }
                }
            }
        }
        if dialogs.is_open() {
            capture.holds_cursor = false;
        }
    }
}

pub fn serve_file_choices(
    mut choices: MessageReader<ChooseFile>,
    mut dialogs: NonSendMut<FileDialogs>,
    workbench: Res<Workbench>,
) {
    for choice in choices.read() {
        let FileKind { noun, extensions } = choice.kind;
        let filter = format!("{noun} (.{})", extensions.join(", ."));
        let dialog = dialog_beside(workbench.document())
            .title(&filter)
            .add_file_filter_extensions(&filter, extensions.to_vec())
            .default_file_filter(&filter);
        dialogs.ask_to_open(dialog, Purpose::Link(choice.clone()));
    }
}

pub fn show_pack_preview(context: Res<UiContext>, mut dialogs: NonSendMut<FileDialogs>, workbench: Res<Workbench>) {
    let Some(mut preview) = dialogs.pack_preview.take() else { return };
    match preview.show(&context) {
        Some(Answer::Save) => {
            dialogs.ask_to_save(workbench.document(), &preview.name, "zip", Purpose::Export(ExportKind::Pack))
        }
        Some(Answer::Close) => {}
        None => dialogs.pack_preview = Some(preview),
    }
}

pub fn show_dialog(
    context: Res<UiContext>,
    mut dialogs: NonSendMut<FileDialogs>,
    mut requests: MessageWriter<DocumentRequest>,
    mut exports: MessageWriter<ExportRequest>,
    mut workbench: ResMut<Workbench>,
) {
    let Some(mut open) = dialogs.dialog.take() else { return };
    let Some(path) = open.show(&context) else {
        if *open.dialog.state() == DialogState::Open {
            dialogs.dialog = Some(open);
        }
        return;
    };
    match open.purpose {
        Purpose::Open => {
            requests.write(DocumentRequest::Open(path));
        }
        Purpose::AddPack => {
            requests.write(DocumentRequest::AddPack(path));
        }
        Purpose::AddResourcePack => workbench.change(|document| document.add_resource_pack(&path)),
        Purpose::UseGame => {
            requests.write(DocumentRequest::UseGame(Some(path)));
        }
        Purpose::Link(choice) => workbench.change(|document| (choice.edit)(document, &document.link_to(&path))),
        Purpose::Save => {
            requests.write(DocumentRequest::Save(path));
        }
        Purpose::Export(kind) => {
            exports.write(ExportRequest { kind, path });
        }
        Purpose::ExportWithin { name, kind } => {
            exports.write(ExportRequest { kind, path: path.join(name) });
        }
    }
}
