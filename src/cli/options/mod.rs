//! The options that several commands share, as clap argument groups.

mod area;
#[cfg(feature = "app")]
mod camera;
pub mod conflicts;
#[cfg(feature = "app")]
mod output;
mod slice;
mod smooth;
#[cfg(feature = "app")]
mod style;
pub mod values;
mod world;

pub use self::area::AreaOption;
#[cfg(feature = "app")]
pub use self::camera::{CameraOptions, Framed};
#[cfg(feature = "app")]
pub use self::output::{Output, remark_on_coarsening};
pub use self::slice::SliceOptions;
pub use self::smooth::SmoothOption;
pub use self::world::{OpenedWorld, Purpose, WorldArguments, WorldOptions};
