//! Dimensions, and the noise settings that each one generates its terrain with.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::file::{File, FileKind, PackFault};
use super::function::Function;
use super::json::{Node, Read, Value};
use super::meta::{FOR_1_18_2, FOR_26_3, Format};
use super::stack::Stack;
use crate::density::Cell;
use crate::suggest;

pub(super) const OVERWORLD: &str = "minecraft:overworld";
/// No world of the game reaches beyond this height, up or down.
pub(super) const FARTHEST_Y: i64 = 2032;

/// The dimensions of a world with no preset, and their settings. Each has the type of its own id.
const USUAL_DIMENSIONS: [(&str, &str); 3] =
    [(OVERWORLD, OVERWORLD), ("minecraft:the_nether", "minecraft:nether"), ("minecraft:the_end", "minecraft:end")];
/// The heights of the game's dimension types, so that a pack can use them without the game.
const USUAL_TYPES: [(&str, Range<i32>); 4] = [
    (OVERWORLD, -64..320),
    ("minecraft:overworld_caves", -64..320),
    ("minecraft:the_nether", 0..256),
    ("minecraft:the_end", 0..256),
];

#[rustfmt::skip]
const ROUTER: [&str; 14] = [
    "final_density", "temperature", "vegetation", "continents", "erosion", "depth", "ridges", "barrier",
    "fluid_level_floodedness", "fluid_level_spread", "lava", "vein_toggle", "vein_ridged", "vein_gap",
];

/// Whole noise settings with no terrain, for a density function that has no others to go in.
const BLANK: &str = include_str!("../../assets/blank-settings.json");

/// Which terrain of a stack is wanted.
#[derive(Clone, Copy, Debug)]
pub enum Choice<'a> {
    /// The overworld, or if there is none, whatever there is.
    Default,
    Dimension(&'a str),
    Settings(&'a str),
}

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
    /// Which value of that file they are.
    pub(super) index: usize,
    /// The id of the dimension type, and its heights.
    pub(super) dimension_type: Option<(String, Range<i32>)>,
    pub notes: Vec<String>,
}

impl Settings {
    /// The router's estimate of the ground's height, from 1.21.9.
    pub const SURFACE_LEVEL: &str = "preliminary_surface_level";
    /// What older versions search for that height.
    pub const INITIAL_DENSITY: &str = "initial_density_without_jaggedness";

    /// Those two, first the one that a game of this format needs.
    pub(super) fn surface_fields(format: Format) -> [&'static str; 2] {
        let mut fields = [Self::SURFACE_LEVEL, Self::INITIAL_DENSITY];
        fields.rotate_left(usize::from(format < Format::V1_21_9));
        fields
    }

    pub(super) fn read(root: Node, format: Format) -> Read<Self> {
        let noise = root.require("noise")?;
        if let Some(field) = noise.get("terrain_shaper").filter(|_| root.get("spawn_target").is_none()) {
            return Err(field.fault(format!("this is {FOR_1_18_2}")));
        }
        let newer = root.get("material_rule").or(root.get("aquifers"));
        if let Some(field) = newer.filter(|_| root.get("aquifers_enabled").is_none()) {
            return Err(field.fault(format!("this is {FOR_26_3}")));
        }
        let size = |key| match noise.require(key)?.integer(1..=4)? {
            3 => Err(noise.require(key)?.fault("a size of 3 gives cells that do not fit a chunk; use 1, 2 or 4")),
            quarts => Ok(4 * quarts as u32),
        };
        let (router, mut notes) = (root.require("noise_router")?, Vec::new());
        let surfaces = Self::surface_fields(format);
        let surface = surfaces.into_iter().find(|name| router.get(name).is_some()).unwrap_or(surfaces[0]);
        if surface != surfaces[0] {
            notes.push(format!("these noise settings are for another version: this one needs `{}`", surfaces[0]));
        }
        let function = |name| Ok((name, Function::read(router.require(name)?)?));
        Ok(Self {
            dimension: None,
            heights: heights(noise)?,
            cell: Cell { width: size("size_horizontal")?, height: size("size_vertical")? },
            // A sea far outside the world is the same as one just outside it.
            sea_level: root.require("sea_level")?.integer(i32::MIN.into()..=i32::MAX.into())?.clamp(-4096, 4096) as i32,
            block: root.require("default_block")?.require("Name")?.id()?,
            fluid: root.require("default_fluid")?.require("Name")?.id()?,
            has_aquifers: root.require("aquifers_enabled")?.flag()?,
            has_veins: root.require("ore_veins_enabled")?.flag()?,
            is_legacy: root.require("legacy_random_source")?.flag()?,
            router: ROUTER.into_iter().chain([surface]).map(function).collect::<Read<_>>()?,
            files: vec![Arc::clone(root.file)],
            index: root.index,
            dimension_type: None,
            notes,
        })
    }

    /// Keeps the heights that the dimension has room for.
    fn cut_to(&mut self, room: Range<i32>) -> Result<(), String> {
        let kept = self.heights.start.max(room.start)..self.heights.end.min(room.end);
        let conflict = format!("the noise settings span y = {:?}, but the dimension type only {room:?}", self.heights);
        if kept.is_empty() {
            return Err(conflict);
        }
        self.notes.extend((kept != self.heights).then_some(conflict));
        self.heights = kept;
        Ok(())
    }
}

pub(super) fn heights(node: Node) -> Read<Range<i32>> {
    let layers = |key, range| match node.require(key)?.integer(range)? {
        layers if layers % 16 == 0 => Ok(layers),
        _ => Err(node.require(key)?.expected("a multiple of 16")),
    };
    let min_y = layers("min_y", -FARTHEST_Y..=FARTHEST_Y - 16)?;
    Ok(min_y as i32..(min_y + layers("height", 16..=FARTHEST_Y - min_y)?) as i32)
}

/// Where a dimension is described.
enum Dimension<'a> {
    Written(Read<Node<'a>>),
    /// Nowhere: it is the game's usual one, with the settings of this id.
    Usual(&'static str),
}

impl Stack {
    /// The ids of the dimensions whose terrain comes from density functions.
    pub fn dimension_ids(&self) -> Vec<String> {
        let has_noise = |dimension: &Dimension| match dimension {
            Dimension::Written(Ok(node)) => node
                .get("generator")
                .is_some_and(|node| node.get("settings").is_some_and(|settings| settings.get("layers").is_none())),
            Dimension::Written(Err(_)) => true,
            Dimension::Usual(settings) => self.file(FileKind::Settings, settings).is_some(),
        };
        self.dimensions().into_iter().filter(|(_, dimension)| has_noise(dimension)).map(|(id, _)| id).collect()
    }

    /// A file beats the preset.
    fn dimensions(&self) -> BTreeMap<String, Dimension<'_>> {
        let mut dimensions =
            BTreeMap::from(USUAL_DIMENSIONS.map(|(id, settings)| (id.into(), Dimension::Usual(settings))));
        match self.file(FileKind::WorldPreset, "minecraft:normal").map(|file| file.root()?.require("dimensions")) {
            Some(Ok(table)) => dimensions.extend(
                table.entries().filter_map(|entry| Some((super::full_id(entry.key())?, Dimension::Written(Ok(entry))))),
            ),
            Some(Err(fault)) => {
                dimensions.values_mut().for_each(|entry| *entry = Dimension::Written(Err(fault.clone())))
            }
            None => {}
        }
        dimensions.extend(self.all(FileKind::Dimension).map(|(id, file)| (id.into(), Dimension::Written(file.root()))));
        dimensions
    }

    /// The settings for `choice`, with the loose files applied. A fault in the choice itself has no origin.
    pub fn settings(&self, choice: Choice) -> Read<Settings> {
        let loose =
            self.packs.iter().filter_map(|pack| pack.loose.as_ref()).map(File::root).collect::<Read<Vec<_>>>()?;
        let (wholes, functions): (Vec<_>, Vec<_>) =
            loose.into_iter().partition(|root| ["generator", "noise_router"].iter().any(|key| root.get(key).is_some()));
        let ids = self.dimension_ids();
        let mut settings = match (wholes.last(), choice) {
            (Some(&root), _) if root.get("generator").is_some() => self.written_dimension(root)?,
            (Some(&root), _) => Settings::read(root, self.format)?,
            (None, Choice::Settings(id)) => self.named_settings(id, |message| PackFault::plain("", message))?,
            (None, Choice::Dimension(id)) => self.dimension(id)?,
            (None, Choice::Default) if ids.is_empty() && !functions.is_empty() => self.blank_settings()?,
            (None, Choice::Default) => {
                let other = ids.first().filter(|_| self.game.is_none() && !ids.iter().any(|id| id == OVERWORLD));
                self.dimension(other.map_or(OVERWORLD, String::as_str))?
            }
        };
        if let (Choice::Dimension(id) | Choice::Settings(id), [_, ..]) = (choice, &wholes[..]) {
            settings.notes.push(format!("choosing `{id}` has no effect, because the loose file is a whole world"));
        }
        if let Some(&root) = functions.last() {
            if root.get("amplitudes").is_some() {
                return Err(root.fault("this is a noise; open the pack, or a density function that uses it"));
            }
            settings.router[0].1 = Function::read(root)?;
        }
        Ok(settings)
    }

    /// Settings for the overworld that have no terrain yet. They are in no pack, so their file has no origin.
    pub fn blank_settings(&self) -> Read<Settings> {
        let text = BLANK.replace(Settings::SURFACE_LEVEL, Settings::surface_fields(self.format)[0]);
        let settings = Settings::read(File::new(String::new(), text.as_bytes()).root()?, self.format)?;
        self.with_type(settings, OVERWORLD, |message| PackFault::plain("", message))
    }

    fn named_settings(&self, id: &str, fault: impl Fn(String) -> PackFault) -> Read<Settings> {
        let file = self.file(FileKind::Settings, id).ok_or_else(|| fault(self.missing(FileKind::Settings, id)))?;
        Settings::read(file.root()?, self.format)
    }

    fn dimension(&self, id: &str) -> Read<Settings> {
        let fault = |message| PackFault::plain("", message);
        let settings = match self.dimensions().remove(id) {
            Some(Dimension::Written(node)) => self.written_dimension(node?)?,
            Some(Dimension::Usual(settings)) => self.with_type(self.named_settings(settings, fault)?, id, fault)?,
            None => {
                return Err(fault(suggest::unknown("dimension", id, self.dimension_ids().iter().map(String::as_str))));
            }
        };
        Ok(Settings { dimension: Some(id.into()), ..settings })
    }

    fn written_dimension(&self, root: Node) -> Read<Settings> {
        let (generator, type_field) = (root.require("generator")?, root.require("type")?);
        let generator_type = generator.require("type")?;
        if generator_type.id()? != "minecraft:noise" {
            return Err(generator_type.expected("\"minecraft:noise\", the only generator that uses density functions"));
        }
        let field = generator.require("settings")?;
        let mut settings = match field.value() {
            Value::Object(_) => Settings::read(field, self.format)?,
            _ => self.named_settings(&field.id()?, |message| field.fault(message))?,
        };
        settings.files.push(Arc::clone(root.file));
        if let Value::Object(_) = type_field.value() {
            return Err(type_field.fault(format!("a dimension type written in place is {FOR_1_18_2}")));
        }
        self.with_type(settings, &type_field.id()?, |message| type_field.fault(message))
    }

    fn with_type(&self, mut settings: Settings, id: &str, fault: impl Fn(String) -> PackFault) -> Read<Settings> {
        let file = self.file(FileKind::DimensionType, id);
        let room = match (file, USUAL_TYPES.into_iter().find(|(usual, _)| *usual == id)) {
            (Some(file), _) => heights(file.root()?)?,
            (None, Some((_, room))) => room,
            (None, None) => return Err(fault(self.missing(FileKind::DimensionType, id))),
        };
        settings.files.extend(file.cloned());
        settings.dimension_type = Some((id.into(), room.clone()));
        settings.cut_to(room).map_err(fault)?;
        Ok(settings)
    }
}
