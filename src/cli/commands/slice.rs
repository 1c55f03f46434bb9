//! `farlands slice`: draws a function or the blocks on a plane.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;

use crate::cli::options::{SliceOptions, WorldArguments};
use crate::cli::progress;
use crate::export::Job;
use crate::export::map::{Plane, View};
use crate::inspect::{Slice, Values};
use crate::terrain::World;

#[derive(clap::Args)]
pub struct Arguments {
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    #[command(flatten)]
    slice: SliceOptions,
    /// Add margins with the axes, a histogram and the colour scale
    #[arg(long)]
    legend: bool,
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let mut recipe = self.world.load_for(self.slice.purpose())?.recipe;
        let view = self.slice.view(&recipe)?;
        let layer = self.slice.layer(&mut recipe)?;
        let world = World::new(recipe);
        let plane = self.slice.plane;
        let job = Job::new(self.world.options.threads());
        let mut slice =
            progress::watch("Slicing", |progress| Slice::draw(&world, &layer, view, Job { progress, ..job }))?;
        if self.legend {
            slice.add_legend(plane, view);
        }
        slice.save(&self.output).with_context(|| format!("cannot write {}", self.output.display()))?;

        list_extent(output, plane, view)?;
        for kind in slice.statistics.kinds(world.recipe()) {
            writeln!(output, "{:11} {:.2}%", kind.name, 100.0 * kind.share)?;
        }
        if self.slice.blocks { Ok(()) } else { list_values(output, &slice.statistics.values) }
    }
}

/// Prints the plane, and the coordinates that the picture covers on it.
fn list_extent(output: &mut impl Write, plane: Plane, view: View) -> anyhow::Result<()> {
    writeln!(output, "{:12}{plane}", "plane")?;
    let [first, last] = view.corners().map(|corner| plane.flip(corner));
    for (side, axis) in plane.axes().into_iter().enumerate() {
        let low = first[side].min(last[side]);
        let high = first[side].max(last[side]);
        writeln!(output, "{:12}{low} to {high}", Plane::letter(axis))?;
    }
    Ok(())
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
