//! The order of the explorer's systems within a frame.

use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::prelude::*;
use bevy::window::RequestRedraw;
use bevy_egui::EguiPostUpdateSet;

use crate::plugin::TerrainSystems;

/// The steps of a frame, in order. They run in `PostUpdate`, after the interface and before the terrain plugin, so an
/// edit starts work in the frame in which it is made.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExplorerSystems {
    /// Opens and saves worlds, and decides which version of the document is shown.
    Document,
    /// Moves the camera where messages ask for it.
    PlaceCamera,
    /// Moves the camera by the keys and the mouse.
    Fly,
    /// Moves the camera out of ground that an edit has raised around it.
    ClearCamera,
    /// Hands the worlds and the view to the terrain entities and their cameras.
    Terrains,
    /// After the terrain plugin has streamed: updates the status, and starts screenshots and exports.
    Report,
}

pub fn plugin(app: &mut App) {
    use ExplorerSystems::{ClearCamera, Document, Fly, PlaceCamera, Report, Terrains};

    let before_terrain_plugin = (Document, PlaceCamera, Fly, ClearCamera, Terrains)
        .chain()
        .after(EguiPostUpdateSet::EndPass)
        .before(CameraUpdateSystems)
        .before(AssetEventSystems)
        .before(TerrainSystems::FollowOrigin);
    let after_terrain_plugin = Report.after(Terrains).after(TerrainSystems::PrepareScenes);
    app.add_message::<RequestRedraw>().configure_sets(PostUpdate, (before_terrain_plugin, after_terrain_plugin));
}

/// A still window draws no frames, so a change that the interface has not shown yet must ask for one.
pub fn request_redraw(mut redraw: MessageWriter<RequestRedraw>) {
    redraw.write(RequestRedraw);
}
