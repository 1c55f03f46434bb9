//! The shape of each kind of feature, and the table that says how each is spread over the world.

mod carvers;
mod lakes;
mod landmarks;
mod mines;
mod villages;

use super::cave_paths;
use crate::recipe::FeatureKind;
use crate::terrain::features::planner::{FeatureGrid, PlanFeature};
use crate::terrain::voxel::CHUNK_WIDTH;

/// How far a cave reaches from the corner of the chunk where it starts.
const CAVE_REACH: i64 = cave_paths::REACH + CHUNK_WIDTH as i64;

/// In the order in which they are applied: the carvers first, and whatever holds a fluid after all that digs.
pub(crate) static FEATURE_GRIDS: [FeatureGrid; 10] = [
    carver(FeatureKind::Caves, carvers::caves, Some(0)),
    carver(FeatureKind::Ravines, carvers::ravines, Some(1)),
    structure(FeatureKind::Mineshafts, mines::mineshafts, mines::RADIUS, None),
    structure(FeatureKind::Strongholds, mines::strongholds, mines::RADIUS, None),
    structure(FeatureKind::Dungeons, carvers::dungeons, CAVE_REACH, None),
    structure(FeatureKind::WaterLakes, lakes::lakes, lakes::REACH, Some(1)),
    structure(FeatureKind::LavaLakes, lakes::lakes, lakes::REACH, Some(1)),
    structure(FeatureKind::Villages, villages::villages, villages::RADIUS, Some(2)),
    structure(FeatureKind::Temples, landmarks::temples, landmarks::TEMPLE_RADIUS, Some(3)),
    structure(FeatureKind::Monuments, landmarks::monuments, landmarks::MONUMENT_RADIUS, Some(2)),
];

const fn carver(kind: FeatureKind, plan: PlanFeature, seen_to_level: Option<u8>) -> FeatureGrid {
    FeatureGrid { kind, plan, reach: CAVE_REACH, seen_to_level, is_carver: true }
}

const fn structure(kind: FeatureKind, plan: PlanFeature, reach: i64, seen_to_level: Option<u8>) -> FeatureGrid {
    FeatureGrid { kind, plan, reach, seen_to_level, is_carver: false }
}
