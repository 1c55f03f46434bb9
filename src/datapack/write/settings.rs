//! Changed noise settings: a copy of their file in which only the changed values differ.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value, json};

use super::new_pack::NewPack;
use crate::datapack::ids::{FileKind, OVERWORLD};
use crate::datapack::json::{File, JsonEdit, Node, PackFault, PackResult};
use crate::datapack::limits::FARTHEST_Y;
use crate::datapack::read::{DimensionType, Settings, Stack};
use crate::datapack::version::Format;
use crate::density::{Cell, QUART};

/// What noise settings are to become.
pub struct Changes<'a> {
    pub sea_level: i32,
    pub cell: Cell,
    pub heights: Range<i32>,
    /// Only the fields that change.
    pub router: Vec<(&'a str, Value)>,
}

impl Changes<'_> {
    /// The recipe's keys whose values the game cannot take, each with the reason.
    pub fn obstacles(cell: Cell, heights: &Range<i32>, format: Format) -> Vec<(&'static str, String)> {
        let beyond = format!("the game's worlds lie between y = -{FARTHEST_Y} and {FARTHEST_Y}");
        let mut obstacles = Vec::new();
        if cell.width.min(cell.height) < QUART as u32 && !format.is_from_26_3() {
            obstacles.push(("cell", "the game's cells have sides of 4, 8 or 16".into()));
        }
        if i64::from(heights.start) < -FARTHEST_Y {
            obstacles.push(("min_y", beyond.clone()));
        }
        if i64::from(heights.end) > FARTHEST_Y {
            obstacles.push(("height", beyond));
        }
        obstacles
    }
}

/// A new value for one of a file's.
struct Replacement {
    /// Its index among the file's values.
    node: usize,
    value: Value,
}

impl Replacement {
    /// Gives `key` of `object` this value.
    fn new(object: Node, key: &str, value: impl Into<Value>) -> PackResult<Self> {
        Ok(Self { node: object.require(key)?.index, value: value.into() })
    }

    /// Gives the `min_y` and `height` of `object` these heights.
    fn of_heights(object: Node, heights: &Range<i32>) -> PackResult<Vec<Self>> {
        Ok(vec![Self::new(object, "min_y", heights.start)?, Self::new(object, "height", heights.len())?])
    }
}

/// Writes changed noise settings into one pack. Several of them may share a file, or a dimension type.
#[derive(Default)]
pub struct SettingsWriter {
    /// The changes to each file of settings so far, by the file's origin.
    replacements: HashMap<String, Vec<Replacement>>,
    /// The heights that each widened dimension type has by now, by id.
    widened: HashMap<String, Range<i32>>,
}

impl SettingsWriter {
    /// Adds the files to `pack` that make `settings` have `changes`, if they need any.
    pub fn write(
        &mut self,
        pack: &mut NewPack,
        stack: &Stack,
        settings: &Settings,
        changes: Changes,
    ) -> PackResult<()> {
        let file = &settings.files[0];
        self.make_room(pack, stack, settings, &changes.heights)?;
        let all = self.replacements.entry(file.origin.clone()).or_default();
        all.extend(replacements(settings, changes, stack.format)?);
        match stack.id_of(file) {
            Some(_) if all.is_empty() => {}
            Some((kind, id)) => pack.add(kind, id, edited(file, all)?),
            // Loose and blank settings are in no pack yet.
            None => {
                let kind = if settings.index == 0 { FileKind::Settings } else { FileKind::Dimension };
                pack.add(kind, OVERWORLD, edited(file, all)?);
                let is_loose = !file.origin.is_empty();
                if is_loose {
                    pack.notes.push(format!("the loose file becomes the {} `{OVERWORLD}`", kind.noun()));
                }
            }
        }
        // A loose dimension that only names its settings.
        for other in &settings.files[1..] {
            if !Arc::ptr_eq(other, file) && stack.id_of(other).is_none() {
                pack.add(FileKind::Dimension, OVERWORLD, other.text.clone());
            }
        }
        Ok(())
    }

    /// Widens the dimension type if it would cut `heights` short.
    fn make_room(
        &mut self,
        pack: &mut NewPack,
        stack: &Stack,
        settings: &Settings,
        heights: &Range<i32>,
    ) -> PackResult<()> {
        let Some(DimensionType { id, heights: room }) = &settings.dimension_type else {
            let note = "no dimension was chosen, so the game keeps only the heights that the dimension's type has";
            if *heights != settings.heights {
                pack.notes.push(note.into());
            }
            return Ok(());
        };
        let room = self.widened.get(id).unwrap_or(room);
        let wanted = room.start.min(heights.start)..room.end.max(heights.end);
        if wanted == *room {
            return Ok(());
        }
        let file = stack.file(FileKind::DimensionType, id).ok_or_else(|| {
            let missing = stack.missing(FileKind::DimensionType, id);
            PackFault::plain("", format!("heights outside y = {room:?} need a changed dimension type, but {missing}"))
        })?;
        pack.add(FileKind::DimensionType, id, edited(file, &Replacement::of_heights(file.root()?, &wanted)?)?);
        self.widened.insert(id.clone(), wanted);
        Ok(())
    }
}

impl NewPack {
    /// Makes the overworld one of plains. Its usual biomes follow fields of the router that blank settings lack.
    pub(crate) fn add_plains(&mut self) {
        let biomes = json!({"type": "minecraft:fixed", "biome": "minecraft:plains"});
        let generator = json!({"type": "minecraft:noise", "settings": OVERWORLD, "biome_source": biomes});
        self.add_json(FileKind::Dimension, OVERWORLD, &json!({"type": OVERWORLD, "generator": generator}));
    }
}

/// The replacements in the file of `settings` that make `changes`.
fn replacements(settings: &Settings, changes: Changes, format: Format) -> PackResult<Vec<Replacement>> {
    let root = settings.files[0].root()?.at(settings.index);
    let noise = root.require("noise")?;
    let router = root.require("noise_router")?;
    let mut all = Vec::new();
    if changes.sea_level != settings.sea_level {
        all.push(Replacement::new(root, "sea_level", changes.sea_level)?);
    }
    // From 26.3 each `interpolated` has its own cell.
    if changes.cell.width != settings.cell.width && !format.is_from_26_3() {
        all.push(Replacement::new(noise, "size_horizontal", changes.cell.width / QUART as u32)?);
    }
    if changes.cell.height != settings.cell.height && !format.is_from_26_3() {
        all.push(Replacement::new(noise, "size_vertical", changes.cell.height / QUART as u32)?);
    }
    if changes.heights != settings.heights {
        all.extend(Replacement::of_heights(noise, &changes.heights)?);
    }
    for (key, value) in changes.router {
        let holder = root.get("aquifers").filter(|aquifers| format.is_from_26_3() && aquifers.get(key).is_some());
        all.push(Replacement::new(holder.unwrap_or(router), key, value)?);
    }
    Ok(all)
}

/// The file's text, with these replacements.
fn edited(file: &Arc<File>, replacements: &[Replacement]) -> PackResult<String> {
    let root = file.root()?;
    let mut edit = JsonEdit::new(file);
    for Replacement { node, value } in replacements {
        edit.replace(root.at(*node), value);
    }
    Ok(edit.finish())
}
