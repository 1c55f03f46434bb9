//! The deferred renderer. Start at [`Renderer`].
//!
//! It needs only a `wgpu` device, so it can also draw with no app and no window.

pub(super) mod bindings;
mod daylight;
mod draw_list;
mod light_volume;
mod materials;
mod multi_draw;
mod patterns;
mod pipelines;
mod plants;
mod renderer;
mod scene;
pub(super) mod shaders;
mod shadows;
mod taa;
mod targets;
mod tile_arena;
mod uniforms;

#[cfg(feature = "app")]
pub use draw_list::DrawCounts;
#[cfg(feature = "app")]
pub use renderer::{Pass, Profiler};
pub use renderer::{Picture, Renderer, ViewState};
pub use scene::{Phase, Scene};
pub use uniforms::NEAR_PLANE_BLOCKS;
