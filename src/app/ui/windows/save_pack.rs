//! "Save as pack": what would be written, or what is in the way, before a file is asked for.

use bevy_egui::egui::{self, RichText, Ui};

use crate::app::background::{Pool, Task};
use crate::app::ui::common::{background, theme};
use crate::datapack::NewPack;
use crate::recipe::{Document, Fault, RecipeError};

const WIDTH: f32 = 560.0;

#[derive(Clone, Copy)]
pub enum Answer {
    Save,
    Close,
}

pub struct PackPreview {
    /// The name to suggest, which is not that of the original.
    pub name: String,
    making: Task<Result<NewPack, RecipeError>>,
    pack: Option<Result<NewPack, RecipeError>>,
}

impl PackPreview {
    pub fn of(document: &Document) -> Self {
        let name = format!("{}{}", document.name(), if document.has_source() { "-edits" } else { "" });
        let document = document.clone();
        let pack_name = name.clone();
        Self { name, making: Task::spawn(Pool::Compute, move || document.to_pack(&pack_name)), pack: None }
    }

    /// Returns `None` until the user has answered.
    pub fn show(&mut self, context: &egui::Context) -> Option<Answer> {
        if let Some(pack) = background::poll(context, &mut self.making) {
            self.pack = Some(pack);
        }
        if self.pack.is_none() && !self.making.is_running() {
            // It has failed, and a notice says so.
            return Some(Answer::Close);
        }
        let heading = if let Some(Err(_)) = self.pack { "No pack can be made yet" } else { "The new pack" };
        let list = |ui: &mut Ui| match &self.pack {
            None => {
                ui.weak("Working out its files…");
            }
            Some(Ok(pack)) => contents(ui, pack),
            Some(Err(error)) => {
                for fault in &error.faults {
                    show_fault(ui, fault);
                }
            }
        };
        let modal = dialog(context, heading, list, |ui| {
            let help = "Choose a name for the zip. The packs that it is made from are never replaced";
            let saves = matches!(self.pack, Some(Ok(_))) && ui.button("Save…").on_hover_text(help).clicked();
            let closes = ui.button("Close").on_hover_text("Write nothing (Esc)").clicked();
            if saves { Some(Answer::Save) } else { closes.then_some(Answer::Close) }
        });
        modal.inner.or(modal.should_close().then_some(Answer::Close))
    }
}

/// A modal dialog with a list that scrolls, above a row of buttons.
pub fn dialog<T>(
    context: &egui::Context,
    heading: &str,
    list: impl FnOnce(&mut Ui),
    buttons: impl FnOnce(&mut Ui) -> T,
) -> egui::ModalResponse<T> {
    let frame = theme::card(14.0.into()).fill(context.global_style().visuals.window_fill.to_opaque());
    egui::Modal::new("save as pack".into()).frame(frame).show(context, |ui| {
        ui.set_width(WIDTH);
        ui.label(RichText::new(heading).size(17.0).color(theme::ACCENT));
        let height = 0.6 * context.content_rect().height();
        // It must be free to grow, since the modal was first laid out round one line.
        let area = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        area.auto_shrink([false, true]).show(ui, list);
        ui.separator();
        ui.horizontal(buttons).inner
    })
}

fn contents(ui: &mut Ui, pack: &NewPack) {
    for name in pack.files.keys() {
        ui.label(RichText::new(name).monospace().size(11.0));
    }
    ui.separator();
    for note in &pack.notes {
        ui.label(sentence(note));
    }
}

pub fn show_fault(ui: &mut Ui, fault: &Fault) {
    ui.add_space(4.0);
    if !fault.key.is_empty() {
        ui.strong(&fault.key);
    }
    ui.label(sentence(&fault.message));
}

/// A message of the command line, with a capital and a full stop.
pub fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
