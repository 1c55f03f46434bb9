//! Cuts the game's caves and canyons out of a tile at full detail.
//!
//! | Module | Job |
//! |---|---|
//! | `tunnels` | The tunnels that come near a tile, and a cache of them |
//! | `marks` | The blocks within their blobs |
//! | `cut` | What becomes of those blocks, and of the dirt that they lay bare |

mod cut;
mod marks;
mod tunnels;

pub(crate) use cut::{Cutter, Cutting};
pub(crate) use marks::Marks;
pub(crate) use tunnels::NearbyTunnels;
