//! "Save as pack": what would be written, or what is in the way, before a file is asked for.

use std::path::Path;

use anyhow::Context;
use bevy_egui::egui::{self, RichText, Ui};

use super::background::{self, Task};
use super::theme;
use crate::app::session::{Outcome, Session};
use crate::datapack::NewPack;
use crate::recipe::{Document, Fault, RecipeError};

const WIDTH: f32 = 560.0;

pub struct Preview {
    /// The name to suggest, which is not that of the original.
    pub name: String,
    making: Task<Result<NewPack, RecipeError>>,
    pack: Option<Result<NewPack, RecipeError>>,
}

impl Preview {
    pub fn of(document: &Document) -> Self {
        let name = format!("{}{}", document.name(), if document.has_source() { "-edits" } else { "" });
        let (document, pack_name) = (document.clone(), name.clone());
        Self { name, making: background::spawn(move || document.to_pack(&pack_name)), pack: None }
    }

    /// Once the user has answered, whether they want it saved.
    pub fn show(&mut self, context: &egui::Context) -> Option<bool> {
        self.pack = self.pack.take().or_else(|| background::poll(context, &mut self.making));
        if self.pack.is_none() && !self.making.is_running() {
            // It has failed, and a notice says so.
            return Some(false);
        }
        let modal = egui::Modal::new("save as pack".into())
            .frame(theme::plate(14.0.into()).fill(context.global_style().visuals.window_fill.to_opaque()))
            .show(context, |ui| {
                ui.set_width(WIDTH);
                let heading = if let Some(Err(_)) = self.pack { "No pack can be made yet" } else { "The new pack" };
                ui.label(RichText::new(heading).size(17.0).color(theme::ACCENT));
                let height = 0.6 * context.content_rect().height();
                // It must be free to grow, since the modal was first laid out round one line.
                let list = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
                list.auto_shrink([false, true]).show(ui, |ui| match &self.pack {
                    None => _ = ui.weak("Working out its files…"),
                    Some(Ok(pack)) => contents(ui, pack),
                    Some(Err(error)) => error.faults.iter().for_each(|fault| obstacle(ui, fault)),
                });
                ui.separator();
                let buttons = ui.horizontal(|ui| {
                    let help = "Choose a name for the zip. The packs that it is made from are never replaced";
                    let saves = matches!(self.pack, Some(Ok(_))) && ui.button("Save…").on_hover_text(help).clicked();
                    (ui.button("Close").on_hover_text("Write nothing (Esc)").clicked() || saves).then_some(saves)
                });
                buttons.inner
            });
        modal.inner.or(modal.should_close().then_some(false))
    }
}

fn contents(ui: &mut Ui, pack: &NewPack) {
    pack.files.keys().for_each(|name| _ = ui.label(RichText::new(name).monospace().size(11.0)));
    ui.separator();
    pack.notes.iter().for_each(|note| _ = ui.label(sentence(note)));
}

fn obstacle(ui: &mut Ui, fault: &Fault) {
    ui.add_space(4.0);
    if !fault.key.is_empty() {
        ui.strong(&fault.key);
    }
    ui.label(sentence(&fault.message));
}

/// A message of the command line, with a capital and a full stop.
fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

pub fn save(session: &mut Session, path: &Path) {
    let (document, path) = (session.workbench.document().clone(), path.to_owned());
    session.jobs.start("Saving the pack", move |_| {
        let pack = document.to_pack(&path.file_stem().unwrap_or_default().to_string_lossy())?;
        pack.replace_zip(&path).with_context(|| format!("cannot save {}", path.display()))?;
        Ok(Outcome::File(path))
    });
}
