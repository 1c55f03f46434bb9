//! Saving into the user's own pack: the files that will change, with their changed lines, before anything is written.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::{MessageWriter, NonSendMut, Res};
use bevy_egui::egui::{self, Color32, RichText, Ui};

use super::files::{FileCommand, FileDialogs};
use super::save_pack::{dialog, sentence, show_fault};
use crate::address::ByAddress;
use crate::app::document::{CheckedWorld, DocumentRequest, Workbench};
use crate::app::ui::common::background::LatestResult;
use crate::app::ui::common::widgets::tail;
use crate::app::ui::common::{UiContext, theme};
use crate::recipe::{Document, EditTarget, FileUpdate, PackUpdate, RecipeError};

const ADDED: Color32 = Color32::from_rgb(150, 215, 140);
/// The most lines of one file's diff that are shown.
const MAX_LINES: usize = 200;
/// How much of a long line is shown on each side of its first change.
const SIDE_BYTES: usize = 70;

/// An update, with the lines of each file's diff.
struct Reviewed {
    update: Arc<PackUpdate>,
    diffs: Vec<Vec<String>>,
}

/// The world is part of the input, so the list follows a pack that another program changes meanwhile.
type Review = LatestResult<(ByAddress<CheckedWorld>, PathBuf), Result<Reviewed, RecipeError>>;

pub struct UpdatePreview {
    /// The packs that can be written into, lowest first.
    folders: Vec<PathBuf>,
    chosen: PathBuf,
    review: Review,
}

#[derive(Clone, Copy)]
enum Answer {
    Save,
    SaveRecipe,
    Close,
}

/// The world's packs that are folders, lowest first.
fn unpacked_packs(document: &Document) -> Vec<PathBuf> {
    document.pack_paths().into_iter().filter(|path| path.is_dir()).collect()
}

/// Whether the world has edits to its packs, and a pack to save them into.
pub fn can_save_into_pack(world: &CheckedWorld) -> bool {
    let mut edits = world.edits.iter().filter(|edit| !matches!(edit.target, EditTarget::Lost(_)));
    edits.any(|edit| !edit.changes_nothing) && !unpacked_packs(&world.document).is_empty()
}

pub fn show(
    context: Res<UiContext>,
    mut dialogs: NonSendMut<FileDialogs>,
    workbench: Res<Workbench>,
    mut requests: MessageWriter<DocumentRequest>,
    mut files: MessageWriter<FileCommand>,
) {
    let Some(mut preview) = dialogs.update_preview.take() else { return };
    match (preview.show(&context, &workbench), preview.review.output()) {
        (Some(Answer::Save), Some(Ok(Reviewed { update, .. }))) => {
            requests.write(DocumentRequest::SaveIntoPack { update: Arc::clone(update), folder: preview.chosen });
        }
        (Some(Answer::SaveRecipe), _) => {
            files.write(FileCommand::SaveAs);
            context.request_repaint();
        }
        (Some(_), _) => {}
        (None, _) => dialogs.update_preview = Some(preview),
    }
}

impl UpdatePreview {
    /// For the highest pack that is a folder, if there is one.
    pub fn of(document: &Document) -> Option<Self> {
        let folders = unpacked_packs(document);
        Some(Self { chosen: folders.last()?.clone(), folders, review: Review::default() })
    }

    /// Returns `None` until the user has answered.
    fn show(&mut self, context: &egui::Context, workbench: &Workbench) -> Option<Answer> {
        let input = (ByAddress(Arc::clone(workbench.good())), self.chosen.clone());
        let is_current = self.review.request(context, input, |(world, folder), _| {
            let reviewed = |update: PackUpdate| Reviewed {
                diffs: update.files.iter().map(diff_lines).collect(),
                update: Arc::new(update),
            };
            Some(world.document.to_pack_update(&folder).map(reviewed))
        });
        let outcome = match workbench.document_error() {
            Some(error) => Some(Err(error)),
            None => self.review.output().filter(|_| is_current).map(Result::as_ref),
        };
        let contents = |ui: &mut Ui| {
            for folder in &self.folders {
                ui.radio_value(&mut self.chosen, folder.clone(), folder.display().to_string());
            }
            ui.separator();
            match outcome {
                None => {
                    ui.weak("Working out what changes…");
                }
                Some(Ok(reviewed)) => changes(ui, reviewed),
                Some(Err(error)) => {
                    for fault in &error.faults {
                        show_fault(ui, fault);
                    }
                }
            }
        };
        let buttons = |ui: &mut Ui| {
            let can_save = matches!(outcome, Some(Ok(_)));
            let mut answer = None;
            for (meaning, is_enabled, name, help) in [
                (Answer::Save, can_save, "Write these files", "The edits become the pack's, and leave the recipe"),
                (Answer::SaveRecipe, true, "Save as a recipe…", "Keep the edits in a file of their own instead"),
                (Answer::Close, true, "Close", "Write nothing (Esc)"),
            ] {
                if ui.add_enabled(is_enabled, egui::Button::new(name)).on_hover_text(help).clicked() {
                    answer = Some(meaning);
                }
            }
            answer
        };
        let modal = dialog(context, "Save into your pack", contents, buttons);
        modal.inner.or(modal.should_close().then_some(Answer::Close))
    }
}

fn changes(ui: &mut Ui, Reviewed { update, diffs }: &Reviewed) {
    let small = |text: &str| RichText::new(text).monospace().size(11.0);
    for (file, lines) in update.files.iter().zip(diffs) {
        ui.label(small(&file.name).color(theme::ACCENT));
        match &file.overrides {
            Some(pack) => ui.weak(format!("A new override: a copy of the file in {pack}, with these changes")),
            None if file.is_new() => ui.weak("A new file"),
            None => ui.response(),
        };
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for line in lines {
                let colour = match line.chars().next() {
                    Some('+') => ADDED,
                    Some('-') => theme::ERROR,
                    _ => ui.visuals().weak_text_color(),
                };
                ui.add(egui::Label::new(small(line).color(colour)).wrap());
            }
        });
        ui.separator();
    }
    for note in &update.notes {
        ui.label(sentence(note));
    }
}

/// The changed lines of a file, each run of them under its line's number.
fn diff_lines(file: &FileUpdate) -> Vec<String> {
    let diff = file.diff(0);
    let mut lines = Vec::new();
    for hunk in format!("\n{diff}").split("\n@@ -").skip(1) {
        let number: String = hunk.chars().take_while(char::is_ascii_digit).collect();
        lines.extend((file.overrides.is_some() || !file.is_new()).then(|| format!("Line {number}")));
        let changed: Vec<_> = hunk.lines().skip(1).filter_map(|line| line.split_at_checked(1)).collect();
        let margin = changed.iter().map(|(_, text)| text.len() - text.trim_start().len()).min().unwrap_or(0);
        // In a file that is all on one line, only the part round the change is of interest.
        let first_change = match changed[..] {
            [("-", old), ("+", new)] => old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count(),
            _ => 0,
        };
        for (sign, text) in changed {
            let text = text.get(margin..).unwrap_or(text);
            let (before, after) = text.split_at(text.floor_char_boundary(first_change.saturating_sub(margin)));
            let shown =
                &after[..after.floor_char_boundary(if first_change == 0 { 2 * SIDE_BYTES } else { SIDE_BYTES })];
            let ellipsis = if shown.len() < after.len() { "…" } else { "" };
            lines.push(format!("{sign} {}{shown}{ellipsis}", tail(before, SIDE_BYTES)));
        }
    }
    if lines.len() > MAX_LINES {
        let more = lines.split_off(MAX_LINES).len();
        lines.push(format!("and {more} more lines"));
    }
    lines
}
