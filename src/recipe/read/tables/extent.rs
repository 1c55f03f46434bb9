//! The top-level keys that give the size of a world and the height of its sea.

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

impl Extent {
    /// What the recipe leaves out is taken from `settings`, or else has its default.
    pub fn read(root: &Field, settings: Option<&Settings>) -> Self {
        let (sea_level, cell, heights) = settings.map_or((63, Cell::default(), 0..256), |settings| {
            (settings.sea_level, settings.cell, settings.heights.clone())
        });
        let own_sea = root.get("sea_level").and_then(|field| field.integer(-FARTHEST_Y..=FARTHEST_Y));
        let own_floor = root.get("min_y").and_then(|field| layers(&field, -FARTHEST_Y, FARTHEST_Y));
        let own_height = root.get("height").and_then(|field| layers(&field, 16, MAX_HEIGHT.into()));
        // All three were checked against far smaller limits.
        Self {
            sea_level: own_sea.map_or(sea_level, |y| y as i32),
            cell: root.get("cell").and_then(|field| read_cell(&field)).unwrap_or(cell),
            min_y: own_floor.map_or(heights.start, |y| y as i32),
            height: own_height.map_or(heights.len() as u32, |layers| layers as u32),
        }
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

fn layers(field: &Field, lowest: i64, highest: i64) -> Option<i64> {
    let value = field.integer(lowest..=highest)?;
    if value % 16 == 0 { Some(value) } else { field.fail(format!("must be a multiple of 16, but is {value}")) }
}
