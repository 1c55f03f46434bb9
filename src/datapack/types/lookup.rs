//! Finds the row of an object that is read, and the row for a call that is written.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{FunctionType, Meaning};
use crate::datapack::json::{Node, PackResult};
use crate::datapack::version::{FOR_1_18_2, Format};
use crate::suggest;

const TYPES_OF_1_18_2: [&str; 2] = ["minecraft:slide", "minecraft:terrain_shaper_spline"];

impl FunctionType {
    /// The row of `object`. It may be of another version than `format`, but not of one on the other side of 26.3.
    pub fn of_object(object: Node, format: Format) -> PackResult<&'static Self> {
        let field = object.require_among("type", &[])?;
        let id = field.id()?;
        let namesakes = Self::all().filter(|row| row.id == id);
        // The form that uses the most of the object's keys, and of those the first with the fewest fields.
        let misfit = |row: &&Self| {
            let fields = row.fields(format);
            (Reverse(fields.iter().filter(|field| object.get(field.outer_key()).is_some()).count()), fields.len())
        };
        if let Some(row) = namesakes.clone().filter(|row| row.is_read_in(format)).min_by_key(misfit) {
            return Ok(row);
        }
        let name = id.trim_start_matches("minecraft:");
        let known = Self::all().filter(|row| row.is_in(format));
        Err(field.fault(if namesakes.count() > 0 {
            format.mismatch(&format!("the type `{name}`"))
        } else if TYPES_OF_1_18_2.contains(&id.as_str()) {
            format!("the type `{name}` is from {FOR_1_18_2}")
        } else {
            suggest::unknown("type", name, known.filter(|row| row.is_of_game()).map(Self::short_id))
        }))
    }

    /// The id of the type of `object`, if that is a mod's and has no row.
    pub fn unknown_of_mod(object: Node) -> Option<String> {
        let id = object.get("type")?.id().ok()?;
        (!id.starts_with("minecraft:") && Self::all().all(|row| row.id != id)).then_some(id)
    }

    /// The row for `meaning` with this many arguments, in a game of this format that has `mods`.
    pub fn for_meaning(
        meaning: Meaning,
        arguments: usize,
        format: Format,
        mods: &BTreeSet<&str>,
    ) -> Option<&'static Self> {
        let is_at_hand = |row: &Self| row.is_in(format) && (row.is_of_game() || mods.contains(row.namespace()));
        Self::all().find(|row| row.meaning == meaning && is_at_hand(row) && row.fields(format).len() == arguments)
    }

    fn is_read_in(&self, format: Format) -> bool {
        if format.is_from_26_3() {
            self.until.is_none_or(|until| until > Format::V26_3)
        } else {
            self.since.is_none_or(|since| !since.is_from_26_3())
        }
    }
}
