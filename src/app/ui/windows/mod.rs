//! The docked tools, apart from the editor, and the dialogs. Each keeps its state in a resource.

mod export_outline;
pub mod files;
pub mod gallery;
pub mod inspector;
pub mod map;
mod plane_view;
pub mod presets;
pub mod save_into_pack;
mod save_pack;
pub mod variations;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use self::files::{FileCommand, FileDialogs};
use super::common::InterfaceSystems;
use super::form::VaryRequest;
use super::form::linked_file::ChooseFile;
use super::workspace::{Tool, is_out_of_sight};

pub fn plugin(app: &mut App) {
    let systems = (
        gallery::show_enlarged,
        gallery::forget_listing.run_if(is_out_of_sight(Tool::Gallery)),
        map::cancel.run_if(is_out_of_sight(Tool::Map)),
        inspector::share_probed_block,
        inspector::open_requested_heat_maps,
        inspector::cancel_hidden_tabs,
        variations::open_requested,
        variations::cancel.run_if(is_out_of_sight(Tool::Variations)),
        files::serve_commands,
        files::serve_file_choices,
        files::show_pack_preview,
        save_into_pack::show,
        files::show_dialog,
    );
    app.add_message::<FileCommand>()
        .add_message::<ChooseFile>()
        .add_message::<VaryRequest>()
        .init_resource::<gallery::Gallery>()
        .init_resource::<map::Map>()
        .init_resource::<inspector::Inspector>()
        .init_resource::<variations::Variations>()
        .init_non_send::<FileDialogs>()
        .add_systems(Update, gallery::notice_new_pictures)
        .add_systems(EguiPrimaryContextPass, systems.chain().in_set(InterfaceSystems::Windows));
}
