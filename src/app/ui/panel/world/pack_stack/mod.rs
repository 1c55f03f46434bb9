//! The rows that say what a Minecraft world is made from: the game, the world preset and the stack of packs.

use bevy::prelude::MessageWriter;
use bevy_egui::egui::{self, Ui};

use crate::app::document::{DocumentRequest, Workbench};
use crate::app::ui::common::widgets::{choice_row, icon_button};
use crate::app::ui::windows::files::FileCommand;
use crate::datapack::{Game, ListedPack, NORMAL_PRESET, Stack, without_namespace};

pub fn game_row(
    ui: &mut Ui,
    stack: &Stack,
    requests: &mut MessageWriter<DocumentRequest>,
    files: &mut MessageWriter<FileCommand>,
) {
    let help = "The version of Minecraft whose own data lies beneath the packs. Your choice is remembered";
    choice_row(ui, "Game", help, stack.game_choice.name.as_deref().unwrap_or("None"), |ui| {
        for game in Game::installed() {
            let name = if game.is_release { game.name } else { format!("{} (snapshot)", game.name) };
            let entry = ui.selectable_label(stack.game.as_ref() == Some(&game.path), name);
            if entry.on_hover_text(game.path.display().to_string()).clicked() {
                requests.write(DocumentRequest::UseGame(Some(game.path)));
            }
        }
        let automatic = ui.selectable_label(false, "Automatic");
        if automatic.on_hover_text("Forget your choice, and take the installed game that suits each world").clicked() {
            requests.write(DocumentRequest::UseGame(None));
        }
        if ui.selectable_label(false, "Another file…").on_hover_text("Choose a client jar").clicked() {
            files.write(FileCommand::ChooseGame);
        }
    });
}

/// Says whether another preset was chosen.
pub fn world_preset_row(ui: &mut Ui, stack: &Stack, workbench: &mut Workbench) -> bool {
    let is_saved = workbench.document().has_saved_dimensions();
    let current = workbench.document().world_preset();
    let label = |id: Option<&str>| match id {
        None if is_saved => "As saved".to_owned(),
        _ => without_namespace(id.unwrap_or(NORMAL_PRESET)).to_owned(),
    };
    let shown = label(current.as_deref());
    let mut chosen = None;
    choice_row(ui, "World preset", "The world type, as the game offers it when a world is made", &shown, |ui| {
        let others = stack.world_preset_ids().into_iter().filter(|id| is_saved || id != NORMAL_PRESET);
        for id in [None].into_iter().chain(others.map(Some)) {
            let name = label(id.as_deref());
            if ui.selectable_label(name == shown, &name).clicked() && name != shown {
                chosen = Some(id);
            }
        }
    });
    let Some(id) = chosen else { return false };
    workbench.change(|document| document.change_world_preset(id.as_deref()));
    true
}

/// The packs, with the highest at the top as in the game, and the buttons that add one.
pub fn pack_list(ui: &mut Ui, workbench: &mut Workbench, files: &mut MessageWriter<FileCommand>) {
    let before = workbench.document().pack_list();
    let mut packs = before.clone();
    ui.horizontal(|ui| {
        ui.label("Packs").on_hover_text("Where several packs have the same file, the highest wins");
        if ui.button("Add file").on_hover_text("Put a zip, a mod's jar or a JSON file on top").clicked() {
            files.write(FileCommand::AddPackFile);
        }
        if ui.button("Add folder").on_hover_text("Put an unpacked pack on top").clicked() {
            files.write(FileCommand::AddPackFolder);
        }
    });
    pack_rows(ui, &mut packs, true);
    if packs != before {
        workbench.change(|document| document.change_packs(&packs));
        workbench.regenerate();
    }
}

/// The same for resource packs.
pub fn resource_pack_list(ui: &mut Ui, workbench: &mut Workbench, files: &mut MessageWriter<FileCommand>) {
    let before = workbench.document().resource_pack_paths();
    ui.horizontal(|ui| {
        ui.label("Resource packs").on_hover_text("Block textures and colour maps, on top of the game's own");
        if ui.button("Zip…").on_hover_text("Put a resource pack's zip on top").clicked() {
            files.write(FileCommand::AddResourcePackFile);
        }
        if ui.button("Folder…").on_hover_text("Put an unpacked resource pack on top").clicked() {
            files.write(FileCommand::AddResourcePackFolder);
        }
    });
    let mut packs = Vec::from_iter(before.iter().map(|path| ListedPack { path: path.clone(), is_enabled: true }));
    ui.push_id("resource packs", |ui| pack_rows(ui, &mut packs, false));
    let paths = Vec::from_iter(packs.into_iter().map(|pack| pack.path));
    if paths != before {
        workbench.change(|document| document.set_resource_packs(&paths));
    }
}

fn pack_rows(ui: &mut Ui, packs: &mut Vec<ListedPack>, has_switches: bool) {
    let before = packs.clone();
    for index in (0..before.len()).rev() {
        match ui.push_id(index, |ui| pack_row(ui, &before, index, has_switches)).inner {
            Some(PackEdit::Switch) => packs[index].is_enabled ^= true,
            Some(PackEdit::SwapWith(other)) => packs.swap(index, other),
            Some(PackEdit::Remove) => drop(packs.remove(index)),
            None => {}
        }
    }
}

enum PackEdit {
    Switch,
    SwapWith(usize),
    Remove,
}

fn pack_row(ui: &mut Ui, packs: &[ListedPack], index: usize, has_switch: bool) -> Option<PackEdit> {
    let ListedPack { path, mut is_enabled } = packs[index].clone();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let buttons = [
        ("×", "Remove", Some(PackEdit::Remove)),
        ("⏷", "Lower", index.checked_sub(1).map(PackEdit::SwapWith)),
        ("⏶", "Raise", (index + 1 < packs.len()).then_some(PackEdit::SwapWith(index + 1))),
    ];
    let (switched, clicked) = egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| {
            let label = if has_switch { ui.checkbox(&mut is_enabled, &*name) } else { ui.label(&*name) };
            label.on_hover_text(path.display().to_string()).changed()
        },
        |ui| {
            // The panel's scroll bar floats over its right edge.
            ui.add_space(ui.spacing().scroll.bar_width);
            let mut clicked = None;
            for (symbol, verb, edit) in buttons {
                let button = ui.add_enabled_ui(edit.is_some(), |ui| icon_button(ui, symbol, &format!("{verb} {name}")));
                if button.inner.clicked() {
                    clicked = edit;
                }
            }
            clicked
        },
    );
    clicked.or(switched.then_some(PackEdit::Switch))
}

#[cfg(test)]
mod tests;
