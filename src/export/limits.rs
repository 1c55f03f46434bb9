//! Limits on the size of exports and maps.

use crate::terrain::MAX_LEVEL;

/// The most that a `.glb` or a `.vox` holds. Their lengths are 32 bits, which many readers take as signed.
pub const MAX_MODEL_BYTES: usize = 1 << 31;
/// The most pixels along a side of a map.
pub const MAX_MAP_SIDE: u32 = 16_384;
/// The most blocks per pixel: two columns of the coarsest level of detail.
pub const MAX_MAP_SCALE: f64 = (2u64 << MAX_LEVEL) as f64;
