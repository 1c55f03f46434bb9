//! What the parts of the interface share.

pub mod background;
pub mod biome_shares;
mod context;
pub mod difference;
pub mod keys;
pub mod pictures;
pub mod probed;
pub mod theme;
pub mod widgets;

pub use self::context::{InterfaceSystems, UiContext, draw};
