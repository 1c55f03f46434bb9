//! Changed noise settings: a copy of their file in which only the changed values differ.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value, json};

use super::NewPack;
use crate::datapack::json::{Node, Read};
use crate::datapack::settings::{FARTHEST_Y, OVERWORLD};
use crate::datapack::{File, FileKind, PackFault, Settings, Stack};
use crate::density::{Cell, QUART};
use crate::formula::spliced;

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
    pub fn obstacles(cell: Cell, heights: &Range<i32>) -> Vec<(&'static str, String)> {
        let beyond = format!("the game's worlds lie between y = -{FARTHEST_Y} and {FARTHEST_Y}");
        let all = [
            (cell.width.min(cell.height) < QUART as u32, "cell", "the game's cells have sides of 4, 8 or 16".into()),
            (i64::from(heights.start) < -FARTHEST_Y, "min_y", beyond.clone()),
            (i64::from(heights.end) > FARTHEST_Y, "height", beyond),
        ];
        all.into_iter().filter(|&(applies, ..)| applies).map(|(_, key, why)| (key, why)).collect()
    }
}

/// The bytes of a file that a value takes up, and the value to put there.
type Replacement = (Range<usize>, Value);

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
    pub fn write(&mut self, pack: &mut NewPack, stack: &Stack, settings: &Settings, changes: Changes) -> Read<()> {
        let file = &settings.files[0];
        let root = file.root()?.at(settings.index);
        let (noise, router) = (root.require("noise")?, root.require("noise_router")?);
        let (Changes { sea_level, cell, heights, .. }, quart) = (&changes, QUART as u32);
        let numbers = [
            (*sea_level != settings.sea_level, root, "sea_level", json!(sea_level)),
            (cell.width != settings.cell.width, noise, "size_horizontal", json!(cell.width / quart)),
            (cell.height != settings.cell.height, noise, "size_vertical", json!(cell.height / quart)),
            (*heights != settings.heights, noise, "min_y", json!(heights.start)),
            (*heights != settings.heights, noise, "height", json!(heights.len())),
        ];
        self.make_room(pack, stack, settings, heights)?;
        let numbers = numbers.into_iter().filter(|edit| edit.0).map(|(_, object, key, value)| (object, key, value));
        let edits: Vec<_> =
            numbers.chain(changes.router.into_iter().map(|(key, value)| (router, key, value))).collect();
        let all = self.replacements.entry(file.origin.clone()).or_default();
        all.extend(replacements(edits)?);
        match stack.id_of(file) {
            Some(_) if all.is_empty() => {}
            Some((kind, id)) => pack.add(kind, id, edited(file, all.clone())),
            // Loose and blank settings are in no pack yet.
            None => {
                let kind = if settings.index == 0 { FileKind::Settings } else { FileKind::Dimension };
                pack.add(kind, OVERWORLD, edited(file, all.clone()));
                let is_loose = !file.origin.is_empty();
                pack.notes
                    .extend(is_loose.then(|| format!("the loose file becomes the {} `{OVERWORLD}`", kind.noun())));
            }
        }
        // A loose dimension that only names its settings.
        for file in settings.files[1..].iter().filter(|other| !Arc::ptr_eq(other, file) && stack.id_of(other).is_none())
        {
            pack.add(FileKind::Dimension, OVERWORLD, file.text.clone());
        }
        Ok(())
    }

    /// Widens the dimension type if it would cut `heights` short.
    fn make_room(&mut self, pack: &mut NewPack, stack: &Stack, settings: &Settings, heights: &Range<i32>) -> Read<()> {
        let Some((id, room)) = &settings.dimension_type else {
            let note = "no dimension was chosen, so the game keeps only the heights that the dimension's type has";
            pack.notes.extend((*heights != settings.heights).then(|| note.into()));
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
        let edits = vec![(file.root()?, "min_y", json!(wanted.start)), (file.root()?, "height", json!(wanted.len()))];
        pack.add(FileKind::DimensionType, id, edited(file, replacements(edits)?));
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

/// What gives the keys of these objects these values.
fn replacements(edits: Vec<(Node, &str, Value)>) -> Read<Vec<Replacement>> {
    edits.into_iter().map(|(object, key, value)| Ok((object.require(key)?.extent(), value))).collect()
}

/// The file's text, with these replacements.
fn edited(file: &File, mut edits: Vec<Replacement>) -> String {
    edits.sort_by_key(|(extent, _)| extent.start);
    let indented = |(extent, value): Replacement| {
        let line = file.text[..extent.start].rsplit('\n').next().unwrap_or_default();
        let new_line = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
        (extent, format!("{value:#}").replace('\n', &new_line))
    };
    spliced(&file.text, edits.into_iter().map(indented))
}
