//! Changed noise settings: a copy of their file in which only the changed values differ.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value, json};

use super::NewPack;
use crate::density::formula::spliced;
use crate::density::{Cell, QUART};
use crate::minecraft::json::{Node, Read};
use crate::minecraft::settings::{FARTHEST_Y, OVERWORLD};
use crate::minecraft::{File, Kind, PackFault, Settings, Stack};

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

impl NewPack {
    /// Adds the files that make `settings` have `changes`, if they need any.
    pub(crate) fn change_settings(&mut self, stack: &Stack, settings: &Settings, changes: Changes) -> Read<()> {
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
        self.make_room(stack, settings, heights)?;
        let numbers = numbers.into_iter().filter(|edit| edit.0).map(|(_, object, key, value)| (object, key, value));
        let edits: Vec<_> =
            numbers.chain(changes.router.into_iter().map(|(key, value)| (router, key, value))).collect();
        match stack.id_of(file) {
            Some(_) if edits.is_empty() => {}
            Some((kind, id)) => self.add(kind, id, edited(file, edits)?),
            // Loose and blank settings are in no pack yet.
            None => {
                let kind = if settings.index == 0 { Kind::Settings } else { Kind::Dimension };
                self.add(kind, OVERWORLD, edited(file, edits)?);
                let is_loose = !file.origin.is_empty();
                self.notes
                    .extend(is_loose.then(|| format!("the loose file becomes the {} `{OVERWORLD}`", kind.noun())));
            }
        }
        // A loose dimension that only names its settings.
        for file in settings.files[1..].iter().filter(|other| !Arc::ptr_eq(other, file) && stack.id_of(other).is_none())
        {
            self.add(Kind::Dimension, OVERWORLD, file.text.clone());
        }
        Ok(())
    }

    /// Makes the overworld one of plains. Its usual biomes follow fields of the router that blank settings lack.
    pub(crate) fn add_plains(&mut self) {
        let biomes = json!({"type": "minecraft:fixed", "biome": "minecraft:plains"});
        let generator = json!({"type": "minecraft:noise", "settings": OVERWORLD, "biome_source": biomes});
        self.add_json(Kind::Dimension, OVERWORLD, &json!({"type": OVERWORLD, "generator": generator}));
    }

    /// Widens the dimension type if it would cut `heights` short.
    fn make_room(&mut self, stack: &Stack, settings: &Settings, heights: &Range<i32>) -> Read<()> {
        let Some((id, room)) = &settings.dimension_type else {
            let note = "no dimension was chosen, so the game keeps only the heights that the dimension's type has";
            self.notes.extend((*heights != settings.heights).then(|| note.into()));
            return Ok(());
        };
        let wanted = room.start.min(heights.start)..room.end.max(heights.end);
        if wanted == *room {
            return Ok(());
        }
        let file = stack.file(Kind::DimensionType, id).ok_or_else(|| {
            let missing = stack.missing(Kind::DimensionType, id);
            PackFault::plain("", format!("heights outside y = {room:?} need a changed dimension type, but {missing}"))
        })?;
        let edits = vec![(file.root()?, "min_y", json!(wanted.start)), (file.root()?, "height", json!(wanted.len()))];
        self.add(Kind::DimensionType, id, edited(file, edits)?);
        Ok(())
    }
}

/// The file's text, with these values for the keys of these objects.
fn edited(file: &File, edits: Vec<(Node, &str, Value)>) -> Read<String> {
    let place = |(object, key, value): (Node, &str, Value)| Ok((object.require(key)?.extent(), value));
    let mut edits = edits.into_iter().map(place).collect::<Read<Vec<_>>>()?;
    edits.sort_by_key(|(extent, _)| extent.start);
    let indented = |(extent, value): (Range<usize>, Value)| {
        let line = file.text[..extent.start].rsplit('\n').next().unwrap_or_default();
        let new_line = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
        (extent, format!("{value:#}").replace('\n', &new_line))
    };
    Ok(spliced(&file.text, edits.into_iter().map(indented)))
}
