//! `farlands biomes`: prints each biome's share of an area, and the biomes that can never occur.

use std::io::Write;

use serde_json::json;

use crate::cli::messages::note_unused_y;
use crate::cli::options::{AreaOption, WorldArguments};
use crate::cli::progress;
use crate::export::Job;
use crate::inspect::BiomeShare;
use crate::recipe::hex_colour;
use crate::terrain::World;

#[derive(clap::Args)]
#[command(mut_arg("area", |area| area.required(false).default_value("-8192,-8192,16384,16384")))]
pub struct Arguments {
    #[command(flatten)]
    area: AreaOption,
    /// The height at which the biomes are sampled [default: the surface]
    #[arg(long, allow_hyphen_values = true)]
    y: Option<i32>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let area = self.area.area()?;
        let world = World::new(self.world.load()?.recipe);
        let job = Job::new(self.world.options.threads());
        let mut shares =
            progress::watch("Sampling", |progress| BiomeShare::measure(&world, area, self.y, Job { progress, ..job }))?;
        note_unused_y(self.y, world.recipe());
        let absent = world.recipe().absent_biomes();
        shares.retain(|biome| absent.iter().all(|absent| absent.name != biome.name));
        if self.json {
            let biomes =
                shares.iter().map(|it| json!({"name": it.name, "colour": hex_colour(it.colour), "share": it.share}));
            let never = absent.iter().map(|it| json!({"name": it.name, "cause": it.cause}));
            return Ok(writeln!(
                output,
                "{}",
                json!({"biomes": Vec::from_iter(biomes), "never": Vec::from_iter(never)})
            )?);
        }
        for BiomeShare { name, share, .. } in &shares {
            let share = if *share > 0.0 { format!("{:.3}%", 100.0 * share) } else { "not here".into() };
            writeln!(output, "{share:>8}  {name}")?;
        }
        for absent in &absent {
            writeln!(output, "{:>8}  {}: {}", "never", absent.name, absent.cause)?;
        }
        Ok(())
    }
}
