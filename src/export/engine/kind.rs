//! The engines, and the sizes of heightmap that each takes.

use std::fmt;

use crate::export::limits::MAX_GODOT_SIDE;
use crate::export::{Area, Resolution};

const UNITY_SIDES: [u32; 8] = [33, 65, 129, 257, 513, 1025, 2049, 4097];
const UNREAL_SIDES: [u32; 5] = [505, 1009, 2017, 4033, 8129];

/// A game engine whose terrain importer an export can be made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Unity's Terrain.
    Unity,
    /// Unreal Engine's Landscape.
    Unreal,
    /// Godot, with the add-on Terrain3D.
    Godot,
}

impl Engine {
    /// Every engine.
    pub const ALL: [Self; 3] = [Self::Unity, Self::Unreal, Self::Godot];

    /// The sides, in samples, of the square heightmaps that it takes. `None` if it takes any rectangle.
    pub fn sides(self) -> Option<&'static [u32]> {
        match self {
            Self::Unity => Some(&UNITY_SIDES),
            Self::Unreal => Some(&UNREAL_SIDES),
            Self::Godot => None,
        }
    }

    pub(super) fn takes_size(self, [width, depth]: [u32; 2]) -> bool {
        match self.sides() {
            Some(sides) => width == depth && sides.contains(&width),
            None => [width, depth].iter().all(|side| (2..=MAX_GODOT_SIDE).contains(side)),
        }
    }

    /// [`Self::takes_size`] in words.
    pub(in crate::export) fn describe_sizes(self) -> String {
        match self.sides() {
            Some(sides) => format!("a square of {}", Vec::from_iter(sides.iter().map(u32::to_string)).join(", ")),
            None => format!("from 2 to {MAX_GODOT_SIDE}"),
        }
    }

    /// The smallest size that has a sample for each block, or else the largest.
    pub(super) fn default_resolution(self, area: Area) -> Resolution {
        let longest = area.size()[0].max(area.size()[1]);
        Resolution::Size(match self.sides() {
            Some(sides) => [sides[sides.partition_point(|&side| side < longest).min(sides.len() - 1)]; 2],
            None => {
                let spacing = longest.div_ceil(MAX_GODOT_SIDE - 1);
                area.size().map(|blocks| blocks.div_ceil(spacing) + 1)
            }
        })
    }

    pub(super) fn heightmap_file(self) -> &'static str {
        match self {
            Self::Unity => "height.raw",
            Self::Unreal => "height.png",
            Self::Godot => "height.r16",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unity => "Unity",
            Self::Unreal => "Unreal",
            Self::Godot => "Godot",
        })
    }
}
