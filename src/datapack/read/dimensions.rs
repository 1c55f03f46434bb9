//! Resolves a dimension to its noise settings, through the dimension files, the world preset and the usual defaults.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::packs::Pack;
use super::stack::Stack;
use super::worldgen::{DimensionType, Function, Settings, read_heights};
use crate::datapack::ids::{FileKind, OVERWORLD, full_id};
use crate::datapack::json::{File, Node, PackFault, PackResult, Value};
use crate::datapack::version::FOR_1_18_2;
use crate::datapack::write::blank_settings_text;
use crate::suggest;

/// The dimensions of a world with no preset, and their settings. Each has the type of its own id.
pub(super) const USUAL_DIMENSIONS: [(&str, &str); 3] =
    [(OVERWORLD, OVERWORLD), ("minecraft:the_nether", "minecraft:nether"), ("minecraft:the_end", "minecraft:end")];
/// The world preset of a world that names none.
pub(crate) const NORMAL_PRESET: &str = "minecraft:normal";
/// The game's world presets with their overworld's settings, so that a pack can use them without the game.
const USUAL_PRESETS: [(&str, &str); 4] = [
    (NORMAL_PRESET, OVERWORLD),
    ("minecraft:single_biome_surface", OVERWORLD),
    ("minecraft:amplified", "minecraft:amplified"),
    ("minecraft:large_biomes", "minecraft:large_biomes"),
];
/// The heights of the game's dimension types, so that a pack can use them without the game.
const USUAL_TYPES: [(&str, Range<i32>); 4] = [
    (OVERWORLD, -64..320),
    ("minecraft:overworld_caves", -64..320),
    ("minecraft:the_nether", 0..256),
    ("minecraft:the_end", 0..256),
];

/// Noise settings that are written inside a dimension have this, then the dimension's id, as their id.
const IN_DIMENSION: &str = "dimension/";

/// Which terrain of a stack is wanted.
#[derive(Clone, Copy, Debug)]
pub enum Choice<'a> {
    /// The overworld, or if there is none, whatever there is.
    Default,
    Dimension(&'a str),
    Settings(&'a str),
}

impl<'a> Choice<'a> {
    /// The choice that leads to the settings with this [`Stack::settings_id`].
    pub fn of_settings_id(id: &'a str) -> Self {
        id.strip_prefix(IN_DIMENSION).map_or(Self::Settings(id), Self::Dimension)
    }
}

/// Where a dimension is described.
enum Dimension<'a> {
    Written(PackResult<Node<'a>>),
    /// Nowhere: it is the game's usual one, with the settings of this id.
    Usual(&'static str),
}

/// The `settings` of the dimension at `root`, if its terrain comes from density functions.
pub(super) fn noise_settings_of(root: Node) -> Option<Node> {
    // The settings of a flat world have layers.
    root.get("generator")?.get("settings").filter(|settings| settings.get("layers").is_none())
}

impl Stack {
    /// Decides where the dimensions come from that no pack has a file for: from a world preset that is named or is a
    /// loose file, then from the JSON of a saved world's dimensions, then from the usual preset.
    pub(crate) fn choose_dimensions(&mut self, world_preset: Option<&str>, saved: &[(String, String)]) {
        self.world_preset = world_preset.map(String::from);
        if let Some(file) = self.packs.iter().rev().find_map(Pack::loose_preset) {
            self.files.insert((FileKind::WorldPreset, NORMAL_PRESET.into()), Arc::clone(file));
            self.world_preset.get_or_insert(NORMAL_PRESET.into());
        }
        let of_preset: Vec<_> = self.world_preset.iter().flat_map(|_| self.dimensions().into_keys()).collect();
        for (id, json) in saved.iter().filter(|(id, _)| !of_preset.contains(id)) {
            let file = File::new(format!("the saved dimension `{id}`"), json.as_bytes());
            self.files.entry((FileKind::Dimension, id.clone())).or_insert(file);
        }
    }

    /// The ids of the world presets whose overworld comes from density functions.
    #[cfg(feature = "app")]
    pub(crate) fn world_preset_ids(&self) -> Vec<String> {
        let mut ids = Vec::new();
        for (id, file) in self.all(FileKind::WorldPreset) {
            let table = file.root().ok().and_then(|root| root.get("dimensions"));
            let mut entries = table.into_iter().flat_map(Node::entries);
            let overworld = entries.find(|entry| full_id(entry.key()).as_deref() == Some(OVERWORLD));
            ids.extend(overworld.and_then(noise_settings_of).map(|_| id.to_owned()));
        }
        ids
    }

    /// Whether there is a world preset with this id.
    pub(crate) fn has_world_preset(&self, id: &str) -> bool {
        self.file(FileKind::WorldPreset, id).is_some() || USUAL_PRESETS.iter().any(|(usual, _)| *usual == id)
    }

    /// What the user should know about the choice of game, and whether a world preset that was chosen decides the
    /// terrain of `dimension`. That is `None` for a loose file that is a whole world.
    #[cfg(feature = "cli")]
    pub(crate) fn notes_on_choices(&self, dimension: Option<&str>) -> Vec<String> {
        let mut notes = self.game_choice.notes.clone();
        let winner = match dimension {
            Some(id) => self.file(FileKind::Dimension, id).map(|file| file.origin.as_str()),
            None => Some("the loose file"),
        };
        if let Some((preset, winner)) = self.world_preset.as_ref().zip(winner) {
            notes.push(format!("the world preset `{preset}` has no effect here, because {winner} takes precedence"));
        }
        notes
    }

    /// The ids of the dimensions whose terrain comes from density functions.
    pub fn dimension_ids(&self) -> Vec<String> {
        self.dimensions()
            .into_iter()
            .filter(|(_, dimension)| self.has_noise_settings(dimension))
            .map(|(id, _)| id)
            .collect()
    }

    fn has_noise_settings(&self, dimension: &Dimension) -> bool {
        match dimension {
            Dimension::Written(Ok(node)) => noise_settings_of(*node).is_some(),
            // A faulty dimension is listed, so that choosing it shows the fault.
            Dimension::Written(Err(_)) => true,
            Dimension::Usual(settings) => self.file(FileKind::Settings, settings).is_some(),
        }
    }

    /// Every dimension by id. A dimension's own file takes precedence over the world preset.
    fn dimensions(&self) -> BTreeMap<String, Dimension<'_>> {
        let mut dimensions =
            BTreeMap::from(USUAL_DIMENSIONS.map(|(id, settings)| (id.into(), Dimension::Usual(settings))));
        let preset_id = self.world_preset.as_deref().unwrap_or(NORMAL_PRESET);
        if let Some(&(_, settings)) = USUAL_PRESETS.iter().find(|(usual, _)| *usual == preset_id) {
            dimensions.insert(OVERWORLD.into(), Dimension::Usual(settings));
        }
        if let Some(preset) = self.file(FileKind::WorldPreset, preset_id) {
            match preset.root().and_then(|root| root.require("dimensions")) {
                Ok(table) => {
                    for entry in table.entries() {
                        if let Some(id) = full_id(entry.key()) {
                            dimensions.insert(id, Dimension::Written(Ok(entry)));
                        }
                    }
                }
                Err(fault) => {
                    for dimension in dimensions.values_mut() {
                        *dimension = Dimension::Written(Err(fault.clone()));
                    }
                }
            }
        }
        for (id, file) in self.all(FileKind::Dimension) {
            dimensions.insert(id.into(), Dimension::Written(file.root()));
        }
        dimensions
    }

    /// The settings for `choice`, with the loose files applied. A fault in the choice itself has no origin.
    pub fn settings(&self, choice: Choice) -> PackResult<Settings> {
        if let Some(id) = self.world_preset.as_deref().filter(|id| !self.has_world_preset(id)) {
            return Err(PackFault::plain("", self.missing(FileKind::WorldPreset, id)));
        }
        let loose =
            self.packs.iter().filter(|pack| pack.loose_preset().is_none()).filter_map(|pack| pack.loose.as_ref());
        let loose = loose.map(File::root).collect::<PackResult<Vec<_>>>()?;
        // A loose dimension or noise settings replaces the world, and a loose function only its density.
        let (worlds, functions): (Vec<_>, Vec<_>) =
            loose.into_iter().partition(|root| ["generator", "noise_router"].iter().any(|key| root.get(key).is_some()));
        let ids = self.dimension_ids();
        let mut settings = match (worlds.last(), choice) {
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
        self.read_material_rule(&mut settings)?;
        if let Choice::Dimension(id) | Choice::Settings(id) = choice
            && !worlds.is_empty()
        {
            settings.notes.push(format!("choosing `{id}` has no effect, because the loose file is a whole world"));
        }
        if let Some(&root) = functions.last() {
            if root.get("amplitudes").or(root.get("base_octave")).is_some() {
                return Err(root.fault("this is a noise; open the pack, or a density function that uses it"));
            }
            settings.router[0].1 = Function::read(root, self.format)?;
        }
        // Settings that are chosen by their id are wrapped as they are in the dimension that has them.
        self.mods.wrapping.wrap_router(&mut settings, |settings, id| match &settings.dimension {
            Some(own) => own == id,
            None => self.dimension(id).is_ok_and(|theirs| Arc::ptr_eq(&theirs.files[0], &settings.files[0])),
        })?;
        Ok(settings)
    }

    /// Settings for the overworld that have no terrain yet. They are in no pack, so their file has no origin.
    pub fn blank_settings(&self) -> PackResult<Settings> {
        let text = blank_settings_text(self.format)?;
        let settings = Settings::read(File::new(String::new(), text.as_bytes()).root()?, self.format)?;
        self.with_type(settings, OVERWORLD, |message| PackFault::plain("", message))
    }

    fn named_settings(&self, id: &str, fault: impl Fn(String) -> PackFault) -> PackResult<Settings> {
        let file = self.file(FileKind::Settings, id).ok_or_else(|| fault(self.missing(FileKind::Settings, id)))?;
        Settings::read(file.root()?, self.format)
    }

    fn dimension(&self, id: &str) -> PackResult<Settings> {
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

    fn written_dimension(&self, root: Node) -> PackResult<Settings> {
        let generator = root.require("generator")?;
        let type_field = root.require("type")?;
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
        settings.generator = Some((Arc::clone(root.file), generator.index));
        if let Value::Object(_) = type_field.value() {
            return Err(type_field.fault(format!("a dimension type written in place is {FOR_1_18_2}")));
        }
        self.with_type(settings, &type_field.id()?, |message| type_field.fault(message))
    }

    /// Cuts `settings` to the heights of the dimension type `id`.
    fn with_type(&self, mut settings: Settings, id: &str, fault: impl Fn(String) -> PackFault) -> PackResult<Settings> {
        let file = self.file(FileKind::DimensionType, id);
        let room = match (file, USUAL_TYPES.into_iter().find(|(usual, _)| *usual == id)) {
            (Some(file), _) => read_heights(file.root()?)?,
            (None, Some((_, room))) => room,
            (None, None) => return Err(fault(self.missing(FileKind::DimensionType, id))),
        };
        if let Some(file) = file {
            settings.files.push(Arc::clone(file));
        }
        settings.dimension_type = Some(DimensionType { id: id.into(), heights: room.clone() });
        settings.cut_to(room).map_err(fault)?;
        Ok(settings)
    }

    /// The id by which recipes refer to `settings`. Loose and blank settings have none.
    pub fn settings_id(&self, settings: &Settings) -> Option<String> {
        match self.id_of(&settings.files[0])? {
            (FileKind::Settings, id) => Some(id.into()),
            _ => Some(format!("{IN_DIMENSION}{}", settings.dimension.as_ref()?)),
        }
    }

    /// The settings with this [`Self::settings_id`].
    pub fn settings_with_id(&self, id: &str) -> PackResult<Settings> {
        let settings = self.settings(Choice::of_settings_id(id))?;
        if self.settings_id(&settings).as_deref() == Some(id) {
            return Ok(settings);
        }
        Err(PackFault::plain("", format!("this world cannot have the noise settings `{id}`")))
    }

    /// The path within its pack of the file that holds `settings`, or the name of a loose file.
    pub fn settings_path(&self, settings: &Settings) -> String {
        let file = &settings.files[0];
        match self.id_of(file) {
            Some((kind, id)) => kind.path_in_pack(id),
            None => file.origin.rsplit(['/', '\\']).next().unwrap_or_default().into(),
        }
    }
}
