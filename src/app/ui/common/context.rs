//! The egui context, and the order in which the parts of the interface draw to it.

use bevy::prelude::*;
use bevy_egui::egui;

/// The context that the interface draws to: the window's, or a test harness's.
#[derive(Resource, Deref)]
pub struct UiContext(pub egui::Context);

impl UiContext {
    /// A `Ui` that covers the window, beneath every panel and window. Each caller needs its own `id`.
    pub fn background_ui(&self, id: &'static str) -> egui::Ui {
        let whole_window = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(self.viewport_rect());
        egui::Ui::new(self.0.clone(), id.into(), whole_window)
    }
}

/// The steps of one egui pass, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InterfaceSystems {
    /// Takes the shortcuts out of the input.
    Prepare,
    Landscape,
    /// Skipped while the panel is hidden.
    Panel,
    Windows,
    Notices,
    /// Acts on where the pass has left the focus.
    Finish,
}

/// F1 hides the panel, and the windows and the status line with it.
#[derive(Resource)]
pub struct PanelVisible(pub bool);

pub fn is_panel_visible(visible: Res<PanelVisible>) -> bool {
    visible.0
}
