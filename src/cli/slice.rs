//! `farlands slice`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;

use super::options::{Purpose, WorldArguments};
use super::progress;
use super::values::{colour_scale, numbers, size};
use crate::export::Job;
use crate::export::map::{ColourScale, Field, Layer, Markers, Plane, View};
use crate::inspect::{Slice, Values, function_or_formula};
use crate::recipe::Recipe;
use crate::terrain::{WORLD_RADIUS, World};

/// In pixels.
const DEFAULT_SIDE: u32 = 512;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    #[command(flatten)]
    subject: OffscreenWorld,
    /// Add margins with the axes, a histogram and the colour scale
    #[arg(long)]
    legend: bool,
    #[command(flatten)]
    world: WorldArguments,
}

/// What to draw, and where.
#[derive(clap::Args)]
pub(super) struct OffscreenWorld {
    /// A function of the recipe or its packs, or any formula
    #[arg(long, value_name = "NAME", default_value = "density", allow_hyphen_values = true)]
    function: String,
    /// Draw the blocks instead of a function
    #[arg(long, conflicts_with_all = ["function", "range", "raw", "no_contour"])]
    blocks: bool,
    /// x=N and z=N are upright, with y up; y=N is level, with north at the top
    #[arg(long, value_name = "AXIS=N", default_value = "z=0")]
    plane: Plane,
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

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let mut recipe = self.world.load_for(self.subject.purpose())?.1;
        let (view, layer) = (self.subject.view(&recipe)?, self.subject.layer(&mut recipe)?);
        let (world, plane, job) = (World::new(recipe), self.subject.plane, Job::new(self.world.options.threads()));
        let mut slice =
            progress::watch("Slicing", |progress| Slice::draw(&world, &layer, view, Job { progress, ..job }))?;
        if self.legend {
            slice.add_legend(plane, view);
        }
        slice.save(&self.output).with_context(|| format!("cannot write {}", self.output.display()))?;

        writeln!(output, "{:12}{plane}", "plane")?;
        let [first, last] = view.corners().map(|corner| plane.flip(corner));
        for (side, axis) in plane.axes().into_iter().enumerate() {
            let (low, high) = (first[side].min(last[side]), first[side].max(last[side]));
            writeln!(output, "{:12}{low} to {high}", Plane::letter(axis))?;
        }
        for kind in slice.statistics.kinds(world.recipe()) {
            writeln!(output, "{:11} {:.2}%", kind.name, 100.0 * kind.share)?;
        }
        if self.subject.blocks { Ok(()) } else { list_values(output, &slice.statistics.values) }
    }
}

fn list_values(output: &mut impl Write, values: &Values) -> anyhow::Result<()> {
    if let Some(mean) = values.mean() {
        for (name, value) in [("lowest", values.lowest), ("highest", values.highest), ("mean", mean as f32)] {
            writeln!(output, "{name:12}{value}")?;
        }
        writeln!(output, "{:12}{:.2}%", "above zero", 100.0 * values.positive as f64 / values.count as f64)?;
    }
    if values.not_finite > 0 {
        writeln!(output, "{:12}{} pixels, in magenta", "not finite", values.not_finite)?;
    }
    Ok(writeln!(output, "{:12}{} to {}", "colours", values.scale.low, values.scale.high)?)
}

impl OffscreenWorld {
    pub fn purpose(&self) -> Purpose<'_> {
        if self.blocks { Purpose::Generate } else { Purpose::Sample(&self.function) }
    }

    pub fn view(&self, recipe: &Recipe) -> anyhow::Result<View> {
        let world_height = (f64::from(recipe.height) / self.scale).ceil();
        let size = self
            .size
            .unwrap_or([DEFAULT_SIDE, if self.plane.is_upright() { world_height as u32 } else { DEFAULT_SIDE }]);
        let middle = self.plane.place([0.0, f64::from(recipe.min_y + recipe.ceiling()) / 2.0, 0.0]);
        let centre = self.centre.map_or(middle, |centre| self.plane.flip(centre));
        // Whole pixels to each side, so that they line up with the blocks.
        let origin = [0, 1].map(|side| centre[side] - f64::from(size[side] / 2) * self.scale);
        // A scale of 0 is the fault that `View` reports, not the endless height that follows from it.
        View::new(origin, self.scale, [1; 2])?;
        Slice::check_size(size)?;
        Ok(View::new(origin, self.scale, size)?)
    }

    /// A formula is added to `recipe`.
    pub fn layer(&self, recipe: &mut Recipe) -> anyhow::Result<Layer> {
        let function = function_or_formula(recipe, &self.function).map_err(anyhow::Error::msg).context("--function")?;
        if self.blocks {
            return Ok(Layer::Blocks(self.plane));
        }
        let mut field =
            Field::on(recipe, function, self.plane, if self.raw { Markers::Ignored } else { Markers::Applied });
        (field.scale, field.has_contour) = (self.range.unwrap_or(field.scale), !self.no_contour);
        Ok(Layer::Function(field))
    }
}
