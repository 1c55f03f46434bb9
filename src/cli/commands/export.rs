//! `farlands export`: writes an area as a heightmap, a mesh or voxels.

use std::path::PathBuf;

use anyhow::Context;

use crate::cli::options::conflicts::wrong_call;
use crate::cli::options::{AreaOption, Purpose, SmoothOption, WorldArguments};
use crate::cli::progress;
use crate::export::{Format, Job, export, export_smooth};
use crate::terrain::World;

#[derive(clap::Args)]
pub struct Arguments {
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

impl Arguments {
    pub fn run(&self) -> anyhow::Result<()> {
        let area = self.area.area()?;
        let job = Job::new(self.world.options.threads());
        let is_mesh = Format::of(&self.output) == Some(Format::Glb);
        if self.smooth.choice().is_some() && !is_mesh {
            return Err(wrong_call("--smooth and --no-smooth choose a kind of mesh, so the name must end in .glb"));
        }
        let purpose = if Format::of(&self.output) == Some(Format::Glb) { Purpose::Mesh } else { Purpose::Generate };
        let world = World::new(self.world.load_for(purpose)?.recipe);
        let is_smooth_by_default = world.recipe().view.smooth && is_mesh;
        let write = if self.smooth.choice().unwrap_or(is_smooth_by_default) { export_smooth } else { export };
        progress::watch("Exporting", |progress| write(&world, area, &self.output, Job { progress, ..job }))
            .with_context(|| format!("cannot write {}", self.output.display()))
    }
}
