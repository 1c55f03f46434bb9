//! `farlands export`: writes an area as a layer, a mesh, voxels or a list of objects, or as a folder for an engine.

use std::path::PathBuf;

use anyhow::Context;

use crate::cli::messages::remark;
use crate::cli::options::conflicts::wrong_call;
use crate::cli::options::values::{Choice, one_of, size, value_range};
use crate::cli::options::{AreaOption, Purpose, SmoothOption, WorldArguments};
use crate::cli::progress;
use crate::export::{
    Engine, ExportError, ExportOptions, Format, Job, Layer, Resolution, Target, ValueRange, export_with,
};
use crate::terrain::World;

const ENGINES: &[Choice<Engine>] = &[
    Choice { name: "unity", value: Engine::Unity, help: "A raw heightmap and splat maps" },
    Choice { name: "unreal", value: Engine::Unreal, help: "A 16-bit PNG and a mask for each landscape layer" },
    Choice { name: "godot", value: Engine::Godot, help: "A .r16 and a colour map, for Terrain3D" },
];

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    area: AreaOption,
    /// Its extension chooses the format: .npy, .png or .r16 for a layer, .glb for the mesh, .vox for the blocks, .csv for the objects
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write a folder for this engine: the ground, masks, a colour map, the objects and the numbers to type in
    #[arg(long = "for", value_name = "ENGINE", value_parser = one_of(ENGINES))]
    engine: Option<Engine>,
    /// height, ground, water, slope, flow, biome, or a function of the recipe, in backticks if it has one of those names [default: height]
    #[arg(long, value_name = "NAME")]
    layer: Option<String>,
    /// The height at which a function or the biomes are sampled [default: sea level; for biomes, the surface]
    #[arg(long, allow_hyphen_values = true)]
    y: Option<i32>,
    /// Blocks from each sample to the next, which may be a fraction; for a mesh, the width of its columns [default: 1]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    scale: Option<f64>,
    /// This many samples, from corner to corner of the area
    #[arg(long, value_name = "WxH", value_parser = size, conflicts_with = "scale")]
    size: Option<[u32; 2]>,
    /// The values of black and white in an image [default: the world's heights for height, ground and water; otherwise measured]
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = value_range)]
    range: Option<ValueRange>,
    #[command(flatten)]
    smooth: SmoothOption,
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self) -> anyhow::Result<()> {
        let area = self.area.area()?;
        let job = Job::new(self.world.options.threads());
        let cannot_write = || format!("cannot write {}", self.output.display());
        let mut options = ExportOptions {
            layer: self.layer.as_deref().map(Layer::named),
            y: self.y,
            resolution: self.scale.map(Resolution::Scale).or(self.size.map(Resolution::Size)),
            range: self.range,
            is_smooth: false,
            engine: self.engine,
        };
        let is_mesh = match options.target(&self.output) {
            Err(error @ ExportError::UnusedOption { .. }) => return Err(wrong_call(format_args!("--{error}"))),
            target => target.with_context(cannot_write)? == Target::File(Format::Glb),
        };
        if self.smooth.choice().is_some() && !is_mesh {
            return Err(wrong_call("--smooth and --no-smooth choose a kind of mesh, so the name must end in .glb"));
        }
        let purpose = match (&options.layer, &self.layer) {
            (Some(Layer::Function(_)), Some(name)) => Purpose::Sample(name),
            _ if is_mesh => Purpose::Mesh,
            _ => Purpose::Generate,
        };
        let world = World::new(self.world.load_for(purpose)?.recipe);
        options.is_smooth = self.smooth.choice().unwrap_or(is_mesh && world.recipe().view.smooth);
        let report = progress::watch("Exporting", |progress| {
            export_with(&world, area, &options, &self.output, Job { progress, ..job })
        });
        for note in report.with_context(cannot_write)?.notes {
            remark(note);
        }
        Ok(())
    }
}
