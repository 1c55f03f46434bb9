//! The text that says what to type into an engine's importer, and what each file is.

use std::fmt::{self, Formatter};

use super::Engine;
use super::masks::{Masks, SPLAT_CHANNELS, splat_map_name};
use crate::export::ValueRange;
use crate::export::raster::grid::SampleGrid;
use crate::recipe::{Recipe, hex_colour};

const CENTIMETRES_PER_BLOCK: f64 = 100.0;
/// The metres that Unreal's heights span at a Z scale of 100.
const UNREAL_SPAN_METRES: f64 = 512.0;

pub struct Instructions<'a> {
    pub engine: Engine,
    pub recipe: &'a Recipe,
    pub grid: SampleGrid,
    pub range: ValueRange,
    pub masks: &'a Masks,
}

impl fmt::Display for Instructions<'_> {
    fn fmt(&self, text: &mut Formatter) -> fmt::Result {
        let [x, z] = self.grid.origin;
        let [width, depth] = self.grid.extent().map(rounded);
        writeln!(text, "Terrain for {}, from Farlands. One block is one metre.", self.engine)?;
        writeln!(text, "It is {width} by {depth} m, and its north-west corner is at x = {x}, z = {z}.")?;
        writeln!(text, "Heights of 0 and 65535 stand for y = {} and y = {}.", self.range.low(), self.range.high())?;
        writeln!(text, "The sea's level is y = {}.\n", self.recipe.sea_level)?;
        writeln!(text, "{}: the bare ground", self.engine.heightmap_file())?;
        for (setting, value) in self.settings() {
            writeln!(text, "    {setting}: {value}")?;
        }
        writeln!(text, "\nThe masks of the top blocks, which add up to 1. Import them as linear data, not as sRGB.")?;
        self.list_masks(text)?;
        writeln!(text, "\nwater.png: white where water covers the ground")?;
        writeln!(text, "colour.png: the colours of the top blocks, with no lighting")?;
        writeln!(text, "objects.csv: trees, models and buildings. Each stands at {}", self.object_position())?;
        writeln!(text, "\nNorth is at the top of every picture.")
    }
}

impl Instructions<'_> {
    /// The importer's fields and their values.
    fn settings(&self) -> Vec<(&'static str, String)> {
        let [columns, rows] = self.grid.size;
        let [width, depth] = self.grid.extent().map(rounded);
        let low = f64::from(self.range.low());
        let high = f64::from(self.range.high());
        match self.engine {
            Engine::Unity => vec![
                ("Depth", "Bit 16".into()),
                ("Resolution", columns.to_string()),
                ("Byte Order", "Windows (little-endian)".into()),
                ("Flip Vertically", "off, as the rows already run from south to north".into()),
                ("Terrain Size", format!("X {width}, Y {}, Z {depth}", rounded(high - low))),
                ("Position", format!("X 0, Y {}, Z 0", rounded(low))),
                ("Control Texture Resolution", (columns - 1).to_string()),
            ],
            Engine::Unreal => {
                let [x, y] = self.grid.spacing.map(|blocks| rounded(blocks * CENTIMETRES_PER_BLOCK));
                let z = rounded((high - low) * 100.0 / UNREAL_SPAN_METRES);
                let middle = rounded(low.midpoint(high) * CENTIMETRES_PER_BLOCK);
                vec![
                    ("Overall Resolution", format!("{columns} x {rows}")),
                    ("Scale", format!("X {x}, Y {y}, Z {z}")),
                    ("Location of the landscape's first vertex", format!("X 0, Y 0, Z {middle}")),
                ]
            }
            Engine::Godot => {
                let [x, z] = self.grid.spacing.map(rounded);
                let spacing = if x == z { x.to_string() } else { format!("{x} along x, but {z} along z") };
                vec![
                    ("R16 Size", format!("{columns} x {rows}")),
                    ("R16 Range", format!("{} to {}", rounded(low), rounded(high))),
                    ("Vertex Spacing", spacing),
                    ("Import Scale", "1".into()),
                    ("Height Offset", "0".into()),
                ]
            }
        }
    }

    fn list_masks(&self, text: &mut Formatter) -> fmt::Result {
        let palette = &self.recipe.palette;
        for (index, mask) in self.masks.list.iter().enumerate() {
            let place = if self.engine == Engine::Unity {
                let channel = ["red", "green", "blue", "alpha"][index % SPLAT_CHANNELS];
                format!("{}, {channel}", splat_map_name(index / SPLAT_CHANNELS))
            } else {
                mask.file_name.clone()
            };
            write!(text, "    {place}: {} ({})", palette[mask.block].name, hex_colour(palette[mask.block].colour))?;
            for &block in &mask.merged {
                write!(text, ", {}", palette[block].name)?;
            }
            writeln!(text)?;
        }
        Ok(())
    }

    /// The engine's coordinates of a row of the list of objects.
    fn object_position(&self) -> String {
        let [west, north] = self.grid.origin;
        let from = |axis: &str, edge: i64| format!("{axis} {} {}", if edge < 0 { '+' } else { '-' }, edge.abs());
        let [x, z] = [from("x", west), from("z", north)];
        match self.engine {
            Engine::Unity => format!("({x}, y, {} - z)", rounded(north as f64 + self.grid.extent()[1])),
            Engine::Unreal => format!("({x}, {z}, y) * {CENTIMETRES_PER_BLOCK}"),
            Engine::Godot => format!("({x}, y, {z})"),
        }
    }
}

/// To five decimal places.
fn rounded(value: f64) -> f64 {
    (value * 1e5).round() / 1e5
}
