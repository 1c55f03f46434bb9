//! Reads noise settings: the heights, the cell size, the sea and the noise router of a dimension's terrain.

use std::ops::Range;
use std::sync::Arc;

use super::function::Function;
use crate::datapack::json::{File, Node, PackResult, Value};
use crate::datapack::limits::FARTHEST_Y;
use crate::datapack::version::{self, FOR_1_18_2, Format};
use crate::density::Cell;

/// The most entries of `debug_functions` that are read.
const MAX_DEBUG_FUNCTIONS: usize = 256;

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
    /// Whether it has the game's fixed veins, as only settings up to 26.2 can.
    pub has_veins: bool,
    /// The veins of its material rule, from 26.3, in the order in which they are tried.
    pub veins: Vec<VeinRule>,
    /// The functions that the game's debug screen shows, each with a name that is made from its label.
    pub debug_functions: Vec<(String, Function)>,
    pub is_legacy: bool,
    /// By field name, with those of `aquifers`. Up to 26.2 it has one of [`Self::SURFACE_LEVEL`] and
    /// [`Self::INITIAL_DENSITY`].
    pub router: Vec<(&'static str, Function)>,
    /// The files that they were read from, first the one that they are written in.
    pub files: Vec<Arc<File>>,
    /// Their index among the JSON values of that file.
    pub(crate) index: usize,
    /// The `generator` of their dimension, as a file and an index among its values.
    pub(crate) generator: Option<(Arc<File>, usize)>,
    pub(crate) dimension_type: Option<DimensionType>,
    pub notes: Vec<String>,
}

/// An `ore_vein` of a material rule.
#[derive(Debug)]
pub struct VeinRule {
    /// `density`, `richness` and `filler_gap`, each with its name in formulas.
    pub functions: [(String, Function); 3],
    /// The ids of the filler, the ore and the raw block.
    pub blocks: [String; 3],
    pub raw_chance: f32,
}

/// The part of a dimension type that matters to terrain.
#[derive(Debug)]
pub(crate) struct DimensionType {
    pub id: String,
    pub heights: Range<i32>,
}

impl Settings {
    /// The cell of the game's overworld. From 26.3 it is that of an `interpolated` that gives none.
    pub const USUAL_CELL: Cell = Cell { width: 4, height: 8 };
    /// The fields of the noise router in every version.
    pub const ROUTER: [&str; 7] =
        ["final_density", "temperature", "vegetation", "continents", "erosion", "depth", "ridges"];
    /// In the router up to 26.2, and then in `aquifers`.
    pub const AQUIFERS: [&str; 4] = ["barrier", "fluid_level_floodedness", "fluid_level_spread", "lava"];
    /// In the router up to 26.2.
    pub const VEINS: [&str; 3] = ["vein_toggle", "vein_ridged", "vein_gap"];
    /// From 26.3, the router's estimate of the ground's height for material rules.
    pub const CHUNK_SURFACE: &str = "chunk_surface_level";
    /// The router's estimate of the ground's height, from 1.21.9.
    pub const SURFACE_LEVEL: &str = version::SURFACE_LEVEL;
    /// What older versions search for that height.
    pub const INITIAL_DENSITY: &str = version::INITIAL_DENSITY;

    /// From 26.3, the aquifers' estimate of the ground's height.
    pub const AQUIFER_SURFACE: &str = "surface_level";
    /// From 26.3, what keeps an aquifer dry.
    pub const EXCLUSION: &str = "exclusion";
    /// What the name of each of [`Self::debug_functions`] starts with.
    pub const DEBUG_PREFIX: &str = "debug.";

    /// Reads all but what the material rule says, which may lie in other files.
    pub(crate) fn read(root: Node, format: Format) -> PackResult<Self> {
        let noise = root.require("noise")?;
        refuse_other_formats(root, noise, format)?;
        let block = |key| block_of_state(root.require(key)?, format);
        let mut settings = Self {
            dimension: None,
            heights: read_heights(noise)?,
            cell: Self::USUAL_CELL,
            // A sea far outside the world is the same as one just outside it.
            sea_level: root.require("sea_level")?.integer(i32::MIN.into()..=i32::MAX.into())?.clamp(-4096, 4096) as i32,
            block: if format.has_default_block() { block("default_block")? } else { "minecraft:stone".into() },
            fluid: block("default_fluid")?,
            has_aquifers: false,
            has_veins: false,
            veins: Vec::new(),
            debug_functions: Vec::new(),
            is_legacy: root.require("legacy_random_source")?.flag()?,
            router: Vec::new(),
            files: vec![Arc::clone(root.file)],
            index: root.index,
            generator: None,
            dimension_type: None,
            notes: format.caveat().into_iter().map(String::from).collect(),
        };
        let router = root.require("noise_router")?;
        settings.read_functions(router, &Self::ROUTER, format)?;
        if format.is_from_26_3() {
            settings.read_from_26_3(root, router, format)?;
        } else {
            settings.read_up_to_26_2(root, router, format)?;
        }
        Ok(settings)
    }

    fn read_up_to_26_2(&mut self, root: Node, router: Node, format: Format) -> PackResult<()> {
        let noise = root.require("noise")?;
        let size = |key| match noise.require(key)?.integer(1..=4)? {
            3 => Err(noise.require(key)?.fault("a size of 3 gives cells that do not fit a chunk; use 1, 2 or 4")),
            quarts => Ok(4 * quarts as u32),
        };
        self.cell = Cell { width: size("size_horizontal")?, height: size("size_vertical")? };
        self.has_aquifers = root.require("aquifers_enabled")?.flag()?;
        self.has_veins = root.require("ore_veins_enabled")?.flag()?;
        let needed = format.surface_field();
        let present =
            [needed, Self::SURFACE_LEVEL, Self::INITIAL_DENSITY].into_iter().find(|name| router.get(name).is_some());
        let surface = present.unwrap_or(needed);
        if surface != needed {
            self.notes.push(format!("these noise settings are for another version: this one needs `{needed}`"));
        }
        self.read_functions(router, &[&Self::AQUIFERS[..], &Self::VEINS, &[surface]].concat(), format)
    }

    fn read_from_26_3(&mut self, root: Node, router: Node, format: Format) -> PackResult<()> {
        self.read_functions(router, &[Self::CHUNK_SURFACE], format)?;
        if let Some(aquifers) = root.get("aquifers") {
            self.has_aquifers = true;
            self.read_functions(
                aquifers,
                &[&Self::AQUIFERS[..], &[Self::EXCLUSION, Self::AQUIFER_SURFACE]].concat(),
                format,
            )?;
        }
        let entries = root.get("debug_functions").map_or(Ok(Vec::new()), Node::items)?;
        if let Some(extra) = entries.get(MAX_DEBUG_FUNCTIONS) {
            return Err(extra.fault(format!("there may be at most {MAX_DEBUG_FUNCTIONS} debug functions")));
        }
        for entry in entries {
            let mut name = format!("{}{}", Self::DEBUG_PREFIX, entry.require("label")?.text()?);
            while self.debug_functions.iter().any(|(taken, _)| *taken == name) {
                name.push('\'');
            }
            self.debug_functions.push((name, Function::read(entry.require("function")?, format)?));
        }
        Ok(())
    }

    fn read_functions(&mut self, object: Node, keys: &[&'static str], format: Format) -> PackResult<()> {
        for &key in keys {
            self.router.push((key, Function::read(object.require(key)?, format)?));
        }
        Ok(())
    }

    /// The heights of their dimension, which may have more than are generated.
    pub fn world_heights(&self) -> Range<i32> {
        self.dimension_type.as_ref().map_or(&self.heights, |room| &room.heights).clone()
    }

    /// The functions of its veins and of its debug screen, by their names in formulas.
    pub fn other_functions(&self) -> impl Iterator<Item = &(String, Function)> {
        self.debug_functions.iter().chain(self.veins.iter().flat_map(|vein| &vein.functions))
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

/// The id of the block of a block state.
pub(crate) fn block_of_state(state: Node, format: Format) -> PackResult<String> {
    match state.value() {
        _ if !format.is_from_26_3() => state.require("Name")?.id(),
        Value::Object(_) => state.require("id")?.id(),
        _ => state.id(),
    }
}

/// Recognises the settings of versions that differ too much by the keys that they have and lack.
fn refuse_other_formats(root: Node, noise: Node, format: Format) -> PackResult<()> {
    if let Some(field) = noise.get("terrain_shaper")
        && root.get("spawn_target").is_none()
    {
        return Err(field.fault(format!("this is {FOR_1_18_2}")));
    }
    let [old, new] = ["aquifers_enabled", "material_rule"].map(|key| root.get(key));
    match if format.is_from_26_3() { (new, old) } else { (old, new.or(root.get("aquifers"))) } {
        (None, Some(field)) => Err(field.fault(format.mismatch("this"))),
        _ => Ok(()),
    }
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
