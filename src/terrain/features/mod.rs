//! Procedural placement of caves, lakes, buildings and trees, as lists of CSG brushes.
//!
//! The [`Planner`] lists the brushes of the features that touch a tile, and a [`Rasterizer`] applies them to its bits.
//! Every tile that a feature touches plans the same brushes, so features cross borders whole and no tile waits for
//! another. `kinds` has the design of each kind of feature.
//!
//! Trees (`forests`, `game_forests`) and the models of `[scatter]` are too many for that. They share `roots` to find their ground,
//! `stamping` to be drawn, and `canopy` to show from afar.

mod canopy;
mod cave_paths;
mod forests;
mod game_forests;
mod game_planting;
mod game_tree_shapes;
mod kinds;
mod objects;
mod placement;
mod planner;
mod progressive_grid;
mod rasterizer;
mod roots;
mod scatter;
#[cfg(test)]
mod scatter_tests;
mod site_sampler;
mod stamping;
#[cfg(test)]
mod tests;
mod tree_shapes;

pub(crate) use cave_paths::CarverCache;
pub(crate) use forests::Forests;
pub(crate) use game_forests::GameForests;
pub(crate) use game_planting::GameLand;
pub(crate) use kinds::FEATURE_GRIDS;
pub(crate) use objects::ObjectLog;
pub use objects::PlacedObject;
pub(crate) use placement::{Brush, BrushOp, Footprint, PlacementList};
pub use planner::FeatureView;
pub(crate) use planner::{FeatureGrid, FeatureSeeds, Planner, seed_of};
pub(crate) use rasterizer::{Rasterizer, RasterizerMasks};
pub(crate) use roots::Surroundings;
pub(crate) use scatter::{clearings_of_places, draw_scatters};
pub(crate) use site_sampler::SiteSampler;
pub(crate) use tree_shapes::REACH as TREE_REACH;
