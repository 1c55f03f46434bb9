//! `farlands export`.

use std::path::PathBuf;

use anyhow::Context;

use super::area::AreaOption;
use super::options::WorldArguments;
use super::progress;
use crate::export::{Job, export};
use crate::terrain::World;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    area: AreaOption,
    /// Its extension chooses the format: .npy, .png or .r16 for heights, .glb for the mesh, .vox for the blocks
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self) -> anyhow::Result<()> {
        let (area, job) = (self.area.area()?, Job::new(self.world.options.threads()));
        let world = World::new(self.world.load()?.1);
        progress::watch("Exporting", |progress| export(&world, area, &self.output, Job { progress, ..job }))
            .with_context(|| format!("cannot write {}", self.output.display()))
    }
}
