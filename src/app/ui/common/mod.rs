//! What the parts of the interface share.

pub mod background;
mod context;
pub mod difference;
pub mod keys;
pub mod theme;
pub mod widgets;

pub use self::context::{InterfaceSystems, PanelVisible, UiContext, is_panel_visible};
