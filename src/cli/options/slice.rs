//! The options that describe a slice, which `slice` and `bench slice` share.

use anyhow::Context;

use super::values::{colour_scale, numbers, size};
use super::world::Purpose;
use crate::export::map::{ColourScale, Field, Layer, Markers, Plane, View};
use crate::inspect::{Slice, function_or_formula};
use crate::recipe::Recipe;
use crate::terrain::WORLD_RADIUS;

/// In pixels.
const DEFAULT_SIDE: u32 = 512;

/// What to draw, and where.
#[derive(clap::Args)]
pub struct SliceOptions {
    /// A function of the recipe or its packs, or any formula
    #[arg(long, value_name = "NAME", default_value = "density", allow_hyphen_values = true)]
    function: String,
    /// Draw the blocks instead of a function
    #[arg(long, conflicts_with_all = ["function", "range", "raw", "no_contour"])]
    pub blocks: bool,
    /// x=N and z=N are upright, with y up; y=N is level, with north at the top
    #[arg(long, value_name = "AXIS=N", default_value = "z=0")]
    pub plane: Plane,
    /// The middle of the picture: X,Y or Z,Y on an upright plane, X,Z on a level one [default: 0, and half way up]
    #[arg(long, alias = "center", value_name = "A,B", allow_hyphen_values = true, value_parser = centre)]
    centre: Option<[f64; 2]>,
    /// In pixels [default: 512x512, or 512 by the world's height on an upright plane]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Blocks per pixel; below 1, a block takes several pixels
    #[arg(long, default_value_t = 1.0, allow_hyphen_values = true)]
    scale: f64,
    /// The values at the ends of the colour scale [default: the function's usual values]
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = colour_scale)]
    range: Option<ColourScale>,
    /// Let `interpolated` and the caches pass their argument through, as `sample` does
    #[arg(long)]
    raw: bool,
    /// Leave out the line where the function is zero
    #[arg(long)]
    no_contour: bool,
}

fn centre(text: &str) -> Result<[f64; 2], String> {
    numbers(text, "two numbers, A,B", WORLD_RADIUS as f64)
}

impl SliceOptions {
    pub fn purpose(&self) -> Purpose<'_> {
        if self.blocks { Purpose::Generate } else { Purpose::Sample(&self.function) }
    }

    pub fn view(&self, recipe: &Recipe) -> anyhow::Result<View> {
        let world_height = (f64::from(recipe.height) / self.scale).ceil();
        let default_height = if self.plane.is_upright() { world_height as u32 } else { DEFAULT_SIDE };
        let size = self.size.unwrap_or([DEFAULT_SIDE, default_height]);
        let middle = self.plane.place([0.0, f64::from(recipe.min_y + recipe.ceiling()) / 2.0, 0.0]);
        let centre = self.centre.map_or(middle, |centre| self.plane.flip(centre));
        // Whole pixels to each side, so that they line up with the blocks.
        let origin = [0, 1].map(|side| centre[side] - f64::from(size[side] / 2) * self.scale);
        // The scale is checked first: a scale of 0 makes the height infinite, and the error should name the cause.
        View::new(origin, self.scale, [1; 2])?;
        Slice::check_size(size)?;
        Ok(View::new(origin, self.scale, size)?)
    }

    /// If `--function` is a formula, this adds it to `recipe`.
    pub fn layer(&self, recipe: &mut Recipe) -> anyhow::Result<Layer> {
        let function = function_or_formula(recipe, &self.function).map_err(anyhow::Error::msg).context("--function")?;
        if self.blocks {
            return Ok(Layer::Blocks(self.plane));
        }
        let markers = if self.raw { Markers::Ignored } else { Markers::Applied };
        let mut field = Field::on(recipe, function, self.plane, markers);
        field.scale = self.range.unwrap_or(field.scale);
        field.has_contour = !self.no_contour;
        Ok(Layer::Function(field))
    }
}
