//! Limits on the size of exports and maps.

use crate::terrain::MAX_LEVEL;

/// The most that a `.glb` or a `.vox` holds. Their lengths are 32 bits, which many readers take as signed.
pub const MAX_MODEL_BYTES: usize = 1 << 31;
/// The most pixels along a side of a map.
pub const MAX_MAP_SIDE: u32 = 16_384;
/// The most blocks per pixel: two columns of the coarsest level of detail.
pub const MAX_MAP_SCALE: f64 = (2u64 << MAX_LEVEL) as f64;
/// The most tiles that the samples of an export may lie in. It is enough for any area of 32,768 blocks a side.
pub const MAX_SAMPLED_TILES: usize = 513 * 513;
/// The most samples of an image whose range is measured, which is held in memory until that is known.
pub const MAX_MEASURED_SAMPLES: usize = 16_384 * 16_384;
/// The widest columns of a mesh, in blocks. The positions of the largest mesh are then still exact in `f32`.
pub const MAX_MESH_SCALE: f64 = 4096.0;
/// The most samples along a side of a heightmap for Godot.
pub const MAX_GODOT_SIDE: u32 = 8193;
/// The most masks of top blocks for an engine.
pub const MAX_MASKS: usize = 16;
