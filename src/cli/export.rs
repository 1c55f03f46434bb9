//! `farlands export`.

use std::path::PathBuf;

use anyhow::Context;

use super::area::AreaOption;
use super::conflicts::wrong_call;
use super::options::WorldArguments;
use super::progress;
use crate::export::{Format, Job, export, export_smooth};
use crate::terrain::World;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    area: AreaOption,
    /// Its extension chooses the format: .npy, .png or .r16 for heights, .glb for the mesh, .vox for the blocks
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    smooth: SmoothOption,
    #[command(flatten)]
    world: WorldArguments,
}

/// Overrides a world's own choice between blocks and the smooth view.
#[derive(clap::Args)]
pub(super) struct SmoothOption {
    /// The surface as a smooth triangle mesh, in place of blocks
    #[arg(long, conflicts_with = "no_smooth")]
    smooth: bool,
    /// Blocks, even if the world asks to be smooth
    #[arg(long)]
    no_smooth: bool,
}

impl SmoothOption {
    pub fn choice(&self) -> Option<bool> {
        (self.smooth || self.no_smooth).then_some(self.smooth)
    }
}

impl Arguments {
    pub fn run(&self) -> anyhow::Result<()> {
        let (area, job) = (self.area.area()?, Job::new(self.world.options.threads()));
        if self.smooth.choice().is_some() && Format::of(&self.output) != Some(Format::Glb) {
            return Err(wrong_call("--smooth and --no-smooth choose a kind of mesh, so the name must end in .glb"));
        }
        let world = World::new(self.world.load()?.1);
        let is_smooth_by_default = world.recipe().view.smooth && Format::of(&self.output) == Some(Format::Glb);
        let write = if self.smooth.choice().unwrap_or(is_smooth_by_default) { export_smooth } else { export };
        progress::watch("Exporting", |progress| write(&world, area, &self.output, Job { progress, ..job }))
            .with_context(|| format!("cannot write {}", self.output.display()))
    }
}
