//! The list of a world's edits to its packs, by file, with a button that resets each.

#[cfg(test)]
mod source_tests;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::prelude::{InMut, MessageWriter};
use bevy_egui::egui::{self, RichText, Ui};

use crate::app::document::Workbench;
use crate::app::tracked::Tracked;
use crate::app::ui::common::theme;
use crate::app::ui::common::widgets::{reset_button, section, tail};
use crate::app::ui::windows::files::FileCommand;
use crate::app::ui::windows::save_into_pack::can_save_into_pack;
use crate::compare::Difference;
use crate::recipe::{EditTarget, PackEdit};

/// The most of an edit's name that is shown. Hovering shows all of it.
const NAME_BYTES: usize = 72;

pub fn show(InMut(ui): InMut<Ui>, mut workbench: Tracked<Workbench>, mut files: MessageWriter<FileCommand>) {
    if workbench.recipe().source.is_some() {
        section(ui, "Edits", true, |ui| {
            list(ui, &mut workbench);
            let help = "See which lines of your pack's files these edits change, and then write them";
            if can_save_into_pack(workbench.good()) && ui.button("Save into pack").on_hover_text(help).clicked() {
                files.write(FileCommand::SaveIntoPack);
            }
        });
    }
}

fn list(ui: &mut Ui, workbench: &mut Workbench) {
    let good = Arc::clone(workbench.good());
    let edits: Vec<_> = good.edits.iter().filter(|edit| !edit.changes_nothing).collect();
    if edits.is_empty() {
        ui.weak("The packs' files are unchanged.");
    }
    for of_file in edits.chunk_by(|a, b| a.file == b.file) {
        let file = &of_file[0].file;
        let heading = RichText::new(short_path(file)).size(11.0).color(theme::ACCENT);
        ui.add(egui::Label::new(heading).wrap()).on_hover_text(file);
        for edit in of_file {
            row(ui, workbench, edit);
        }
    }
}

/// A file's path without the folders that nearly all files are in.
fn short_path(file: &str) -> String {
    file.trim_start_matches("data/").trim_start_matches("minecraft/").replacen("worldgen/", "", 1)
}

fn row(ui: &mut Ui, workbench: &mut Workbench, edit: &PackEdit) {
    let original = match &edit.target {
        EditTarget::Replaces(original) => Some(original.clone()),
        EditTarget::Adds | EditTarget::Lost(_) => None,
    };
    let values = Difference { key: edit.key.clone(), values: [Some(edit.value.clone()), original] };
    ui.horizontal_top(|ui| {
        let name = format!("{} in {}", edit.name, short_path(&edit.file));
        if reset_button(ui, true, &name, "what the packs have") {
            let key: Vec<_> = edit.key.iter().map(String::as_str).collect();
            workbench.finish_step();
            workbench.change(|document| document.remove(&key));
            workbench.finish_step();
        }
        let line = format!("{} = {}", tail(&edit.name, NAME_BYTES), values.excerpt(0));
        let help = format!("{}\nYours: {}\nThe packs': {}", edit.name, values.excerpt(0), values.excerpt(1));
        ui.add(egui::Label::new(line).wrap()).on_hover_text(help);
    });
    if let EditTarget::Lost(why) = &edit.target {
        let note = RichText::new("Set aside: the packs do not have what it changes").size(11.0);
        ui.colored_label(ui.visuals().warn_fg_color, note).on_hover_text(why);
    }
}
