//! The egui context, and the order in which the parts of the interface draw to it.

use bevy::prelude::*;
use bevy_egui::egui;

/// The context that the interface draws to: the window's, or a test harness's.
#[derive(Resource, Deref)]
pub struct UiContext(pub egui::Context);

/// The steps of one egui pass, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InterfaceSystems {
    /// Takes the shortcuts out of the input.
    Prepare,
    /// What lies on the landscape, and beneath the dividers at its edges.
    Landscape,
    /// The toolbar and the docked tools.
    Workspace,
    /// Dialogs, and what the tools ask of each other.
    Windows,
    Overlays,
    /// Acts on where the pass has left the focus.
    Finish,
}

/// Runs a system inside a layout. Bevy caches the system, so its `Local` state lasts between frames.
pub fn draw<Marker>(
    ecs: &mut World,
    ui: &mut egui::Ui,
    system: impl IntoSystem<InMut<'static, egui::Ui>, (), Marker> + 'static,
) {
    ecs.run_system_cached_with(system, ui).expect("the resources of the interface exist from the start");
}
