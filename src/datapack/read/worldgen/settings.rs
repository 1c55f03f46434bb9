//! Reads noise settings: the heights, the cell size, the sea and the noise router of a dimension's terrain.

use std::ops::Range;
use std::sync::Arc;

use super::function::Function;
use crate::datapack::json::{File, Node, PackResult};
use crate::datapack::limits::FARTHEST_Y;
use crate::datapack::version::{self, FOR_1_18_2, FOR_26_3, Format};
use crate::density::Cell;

#[rustfmt::skip]
const ROUTER: [&str; 14] = [
    "final_density", "temperature", "vegetation", "continents", "erosion", "depth", "ridges", "barrier",
    "fluid_level_floodedness", "fluid_level_spread", "lava", "vein_toggle", "vein_ridged", "vein_gap",
];

/// Noise settings, cut to the height of their dimension.
#[derive(Debug)]
pub struct Settings {
    /// The id of the dimension, if they were reached through one.
    pub dimension: Option<String>,
    pub heights: Range<i32>,
    pub cell: Cell,
    pub sea_level: i32,
    /// The id of `default_block`.
    pub block: String,
    /// The id of `default_fluid`.
    pub fluid: String,
    pub has_aquifers: bool,
    pub has_veins: bool,
    pub is_legacy: bool,
    /// By field name. It has one of [`Self::SURFACE_LEVEL`] and [`Self::INITIAL_DENSITY`].
    pub router: Vec<(&'static str, Function)>,
    /// The files that they were read from, first the one that they are written in.
    pub files: Vec<Arc<File>>,
    /// Their index among the JSON values of that file.
    pub(crate) index: usize,
    pub(crate) dimension_type: Option<DimensionType>,
    pub notes: Vec<String>,
}

/// The part of a dimension type that matters to terrain.
#[derive(Debug)]
pub(crate) struct DimensionType {
    pub id: String,
    pub heights: Range<i32>,
}

impl Settings {
    /// The router's estimate of the ground's height, from 1.21.9.
    pub const SURFACE_LEVEL: &str = version::SURFACE_LEVEL;
    /// What older versions search for that height.
    pub const INITIAL_DENSITY: &str = version::INITIAL_DENSITY;

    pub(crate) fn read(root: Node, format: Format) -> PackResult<Self> {
        let noise = root.require("noise")?;
        refuse_unread_formats(root, noise)?;
        let size = |key| match noise.require(key)?.integer(1..=4)? {
            3 => Err(noise.require(key)?.fault("a size of 3 gives cells that do not fit a chunk; use 1, 2 or 4")),
            quarts => Ok(4 * quarts as u32),
        };
        let router = root.require("noise_router")?;
        let needed = format.surface_field();
        let present =
            [needed, Self::SURFACE_LEVEL, Self::INITIAL_DENSITY].into_iter().find(|name| router.get(name).is_some());
        let surface = present.unwrap_or(needed);
        let mut notes = Vec::new();
        if surface != needed {
            notes.push(format!("these noise settings are for another version: this one needs `{needed}`"));
        }
        let function = |name| Ok((name, Function::read(router.require(name)?)?));
        Ok(Self {
            dimension: None,
            heights: read_heights(noise)?,
            cell: Cell { width: size("size_horizontal")?, height: size("size_vertical")? },
            // A sea far outside the world is the same as one just outside it.
            sea_level: root.require("sea_level")?.integer(i32::MIN.into()..=i32::MAX.into())?.clamp(-4096, 4096) as i32,
            block: root.require("default_block")?.require("Name")?.id()?,
            fluid: root.require("default_fluid")?.require("Name")?.id()?,
            has_aquifers: root.require("aquifers_enabled")?.flag()?,
            has_veins: root.require("ore_veins_enabled")?.flag()?,
            is_legacy: root.require("legacy_random_source")?.flag()?,
            router: ROUTER.into_iter().chain([surface]).map(function).collect::<PackResult<_>>()?,
            files: vec![Arc::clone(root.file)],
            index: root.index,
            dimension_type: None,
            notes,
        })
    }

    /// Keeps the heights that the dimension has room for.
    pub(crate) fn cut_to(&mut self, room: Range<i32>) -> Result<(), String> {
        let kept = self.heights.start.max(room.start)..self.heights.end.min(room.end);
        let conflict = format!("the noise settings span y = {:?}, but the dimension type only {room:?}", self.heights);
        if kept.is_empty() {
            return Err(conflict);
        }
        if kept != self.heights {
            self.notes.push(conflict);
        }
        self.heights = kept;
        Ok(())
    }
}

/// Recognises the settings of versions that are not read by the keys that they have and lack.
fn refuse_unread_formats(root: Node, noise: Node) -> PackResult<()> {
    if let Some(field) = noise.get("terrain_shaper")
        && root.get("spawn_target").is_none()
    {
        return Err(field.fault(format!("this is {FOR_1_18_2}")));
    }
    if let Some(field) = root.get("material_rule").or(root.get("aquifers"))
        && root.get("aquifers_enabled").is_none()
    {
        return Err(field.fault(format!("this is {FOR_26_3}")));
    }
    Ok(())
}

/// The range that the `min_y` and `height` of an object give.
pub(crate) fn read_heights(node: Node) -> PackResult<Range<i32>> {
    let layers = |key, range| match node.require(key)?.integer(range)? {
        layers if layers % 16 == 0 => Ok(layers),
        _ => Err(node.require(key)?.expected("a multiple of 16")),
    };
    let min_y = layers("min_y", -FARTHEST_Y..=FARTHEST_Y - 16)?;
    let height = layers("height", 16..=FARTHEST_Y - min_y)?;
    Ok(min_y as i32..(min_y + height) as i32)
}
