//! The interface, drawn with egui. Each part is a system that takes only the state that it shows or edits.
//!
//! | Folder | Holds |
//! |---|---|
//! | `workspace` | The toolbar and the dock. Its `tool.rs` lists the tools |
//! | `panel` | The tabs that start on the left. Its `mod.rs` lists their sections |
//! | `windows` | The pickers, the gallery, the map, the inspector and the file dialogs |
//! | `editor` | The tool that edits formulas |
//! | `overlays` | What lies directly on the landscape |
//! | `form` | Controls that edit the recipe, for both the panel and the editor |
//! | `common` | Widgets, the theme, and background work for tools |
//! | `backend` | What connects egui to a real window. Tests use `egui_kittest` in its place |

pub(super) mod backend;
mod common;
mod editor;
mod form;
mod overlays;
mod panel;
mod shortcuts;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod windows;
mod workspace;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use self::common::{InterfaceSystems, UiContext, background, theme};
use self::editor::Editor;
use self::windows::files::FileDialogs;
use super::camera::InputCapture;
use super::document::Workbench;
use super::external_editor::OpenExternally;
use super::terrains::LandscapeArea;
use super::tracked::Tracked;

pub(super) fn plugin(app: &mut App) {
    use InterfaceSystems::{Finish, Landscape, Overlays, Prepare, Windows, Workspace};

    let prepare = (
        theme::apply.run_if(run_once),
        background::report_failure,
        shortcuts::handle_global_shortcuts,
        shortcuts::handle_editing_shortcuts,
    );
    app.init_resource::<LandscapeArea>()
        .init_non_send::<Editor>()
        .configure_sets(EguiPrimaryContextPass, (Prepare, Landscape, Workspace, Windows, Overlays, Finish).chain())
        .add_message::<shortcuts::PasteRequest>()
        .add_message::<editor::HeatMapRequest>()
        .add_message::<editor::ShowInEditor>()
        .add_message::<OpenExternally>()
        .init_resource::<common::probed::ProbedBlock>()
        .add_plugins((workspace::plugin, overlays::plugin, panel::plugin, windows::plugin))
        .add_systems(EguiPrimaryContextPass, prepare.chain().in_set(Prepare))
        .add_systems(EguiPrimaryContextPass, editor::open_requested.in_set(Windows))
        .add_systems(EguiPrimaryContextPass, (note_typing, finish_undo_step).in_set(Finish))
        // egui draws in one order, so more threads would only add waiting.
        .edit_schedule(EguiPrimaryContextPass, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
}

fn note_typing(context: Res<UiContext>, dialogs: NonSend<FileDialogs>, mut capture: Tracked<InputCapture>) {
    capture.is_typing = context.text_edit_focused() || dialogs.is_open();
}

/// A whole drag, or all that is typed into one box, is one step to undo.
fn finish_undo_step(context: Res<UiContext>, mut workbench: Tracked<Workbench>) {
    if !context.input(|input| input.pointer.any_down()) && !context.text_edit_focused() {
        workbench.finish_step();
    }
}
