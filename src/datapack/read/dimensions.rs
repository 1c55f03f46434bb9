//! Resolves a dimension to its noise settings, through the dimension files, the world preset and the usual defaults.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::stack::Stack;
use super::worldgen::{DimensionType, Function, Settings, read_heights};
use crate::datapack::ids::{FileKind, OVERWORLD, full_id};
use crate::datapack::json::{File, Node, PackFault, PackResult, Value};
use crate::datapack::version::FOR_1_18_2;
use crate::datapack::write::blank_settings_text;
use crate::suggest;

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

impl Stack {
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
            Dimension::Written(Ok(node)) => {
                let settings = node.get("generator").and_then(|generator| generator.get("settings"));
                // The settings of a flat world have layers.
                settings.is_some_and(|settings| settings.get("layers").is_none())
            }
            // A faulty dimension is listed, so that choosing it shows the fault.
            Dimension::Written(Err(_)) => true,
            Dimension::Usual(settings) => self.file(FileKind::Settings, settings).is_some(),
        }
    }

    /// Every dimension by id. A dimension's own file takes precedence over the world preset.
    fn dimensions(&self) -> BTreeMap<String, Dimension<'_>> {
        let mut dimensions =
            BTreeMap::from(USUAL_DIMENSIONS.map(|(id, settings)| (id.into(), Dimension::Usual(settings))));
        if let Some(preset) = self.file(FileKind::WorldPreset, "minecraft:normal") {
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
        let loose =
            self.packs.iter().filter_map(|pack| pack.loose.as_ref()).map(File::root).collect::<PackResult<Vec<_>>>()?;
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
