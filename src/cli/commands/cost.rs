//! `farlands cost`: measures each function's share of generation time.

use std::io::Write;

use serde_json::json;

use crate::cli::options::WorldArguments;
use crate::cli::progress;
use crate::export::Job;
use crate::inspect::Cost;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many scattered tiles of 4×4 chunks to time
    #[arg(long, value_name = "N", default_value_t = Cost::TILES, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    tiles: u32,
    /// Print one JSON object, with shares from 0 to 1
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArguments,
}

impl Arguments {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let recipe = self.world.load()?.recipe;
        let Cost { per_chunk, functions, unnamed, rest } =
            progress::watch("Timing", |progress| Cost::measure(&recipe, self.tiles, Job { progress, ..Job::new(1) }))?;
        let microseconds = per_chunk.as_secs_f64() * 1e6;
        if self.json {
            let functions: Vec<_> = functions
                .iter()
                .map(|cost| json!({ "names": cost.names, "own": cost.own, "total": cost.total }))
                .collect();
            let figures =
                json!({ "us_per_chunk": microseconds, "functions": functions, "unnamed": unnamed, "rest": rest });
            return Ok(writeln!(output, "{figures}")?);
        }
        writeln!(output, "   own   total  function")?;
        for cost in functions {
            writeln!(output, "{:5.1}%  {:5.1}%  {}", 100.0 * cost.own, 100.0 * cost.total, cost.names.join(", "))?;
        }
        writeln!(output, "{:5.1}%          (formulas with no name)", 100.0 * unnamed)?;
        writeln!(output, "{:5.1}%          (bounds, blending, fluids, soil and features)", 100.0 * rest)?;
        Ok(writeln!(output, "of {microseconds:.1} µs a chunk on one thread, without meshing")?)
    }
}
