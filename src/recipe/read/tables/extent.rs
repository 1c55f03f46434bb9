//! The top-level keys that give the size of a world and the height of its sea.

use std::ops::RangeInclusive;

use crate::datapack::Settings;
use crate::density::Cell;
use crate::recipe::model::{FARTHEST_Y, MAX_HEIGHT};
use crate::recipe::toml::field::Field;

/// The size of a world and of its cells, and the height of its sea.
pub(crate) struct Extent {
    pub sea_level: i32,
    pub cell: Cell,
    pub min_y: i32,
    pub height: u32,
}

impl Default for Extent {
    fn default() -> Self {
        Self { sea_level: 63, cell: Cell::default(), min_y: 0, height: 256 }
    }
}

impl Extent {
    /// What the recipe leaves out is taken from its noise settings, or else has its default.
    pub fn read(root: &Field, settings: Option<&Settings>) -> Self {
        let defaults = settings.map_or_else(Self::default, Self::of_settings);
        let sea_level = root.get("sea_level").and_then(|field| field.integer(-FARTHEST_Y..=FARTHEST_Y));
        let min_y = root.get("min_y").and_then(|field| multiple_of_16(&field, -FARTHEST_Y..=FARTHEST_Y));
        let height = root.get("height").and_then(|field| multiple_of_16(&field, 16..=MAX_HEIGHT.into()));
        // The casts are safe: all three were checked against far smaller limits.
        Self {
            sea_level: sea_level.map_or(defaults.sea_level, |y| y as i32),
            cell: root.get("cell").and_then(|field| read_cell(&field)).unwrap_or(defaults.cell),
            min_y: min_y.map_or(defaults.min_y, |y| y as i32),
            height: height.map_or(defaults.height, |layers| layers as u32),
        }
    }

    fn of_settings(settings: &Settings) -> Self {
        let heights = &settings.heights;
        Self { sea_level: settings.sea_level, cell: settings.cell, min_y: heights.start, height: heights.len() as u32 }
    }

    /// The y just above the top layer.
    pub fn ceiling(&self) -> i32 {
        self.min_y + self.height.cast_signed()
    }
}

fn read_cell(field: &Field) -> Option<Cell> {
    let size = |item: &Field| {
        let size = item.integer(1..=16)? as u32;
        if Cell::SIZES.contains(&size) { Some(size) } else { item.fail("expected 1, 2, 4, 8 or 16") }
    };
    match &field.items()?[..] {
        [width, height] => size(width).zip(size(height)).map(|(width, height)| Cell { width, height }),
        _ => field.fail("expected [width, height], such as [8, 4]"),
    }
}

fn multiple_of_16(field: &Field, range: RangeInclusive<i64>) -> Option<i64> {
    let value = field.integer(range)?;
    if value % 16 == 0 { Some(value) } else { field.fail(format!("must be a multiple of 16, but is {value}")) }
}
