//! The floating windows and dialogs. Each keeps its state in a resource, and a button in the panel's header opens it.

mod export_outline;
pub mod files;
mod gallery;
pub mod inspector;
mod map;
mod plane_view;
pub mod save_into_pack;
mod save_pack;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use self::files::{FileCommand, FileDialogs};
pub use self::gallery::Gallery;
pub use self::inspector::Inspector;
pub use self::map::Map;
use super::common::{InterfaceSystems, is_panel_visible};
use super::form::linked_file::ChooseFile;

pub fn plugin(app: &mut App) {
    let systems = (
        gallery::show.run_if(is_panel_visible),
        map::show,
        inspector::share_probed_block,
        inspector::open_requested_heat_maps,
        inspector::show,
        files::serve_commands,
        files::serve_file_choices,
        files::show_pack_preview,
        save_into_pack::show,
        files::show_dialog,
    );
    app.add_message::<FileCommand>()
        .add_message::<ChooseFile>()
        .init_resource::<Gallery>()
        .init_resource::<Map>()
        .init_resource::<Inspector>()
        .init_non_send::<FileDialogs>()
        .add_systems(Update, gallery::notice_new_pictures)
        .add_systems(EguiPrimaryContextPass, systems.chain().in_set(InterfaceSystems::Windows));
}
