//! `farlands bench`: one file for each scenario.

mod chunks;
#[cfg(feature = "app")]
mod flight;
#[cfg(feature = "app")]
mod retune;
mod slice;
mod terrain;

use std::io::Write;

use serde_json::Value;

use super::options::WorldArguments;

#[derive(clap::Subcommand)]
pub(super) enum Scenario {
    /// Generate and mesh a square of chunks at full detail
    Chunks(chunks::Arguments),
    /// Decide every block of a square of chunks, with no surface and no meshing
    Terrain(chunks::Arguments),
    /// Draw a heat map, coarsely and then in full
    Slice(slice::Arguments),
    /// Change the seed of a settled world, and stream it again
    #[cfg(feature = "app")]
    Retune(retune::Arguments),
    /// Fill the view, then fly and draw off screen
    #[cfg(feature = "app")]
    Flight(flight::Arguments),
}

/// What every scenario takes.
#[derive(clap::Args)]
struct Common {
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldArguments,
}

impl Scenario {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let (common, figures) = match self {
            Self::Chunks(arguments) => (&arguments.common, arguments.measure()?),
            Self::Terrain(arguments) => (&arguments.common, arguments.measure_terrain()?),
            Self::Slice(arguments) => (&arguments.common, arguments.measure()?),
            #[cfg(feature = "app")]
            Self::Retune(arguments) => (&arguments.common, arguments.measure()?),
            #[cfg(feature = "app")]
            Self::Flight(arguments) => (&arguments.common, arguments.measure()?),
        };
        if common.json {
            return Ok(writeln!(output, "{figures}")?);
        }
        for (name, figure) in figures.as_object().into_iter().flatten() {
            match figure {
                Value::String(text) => writeln!(output, "{name:20}{text}")?,
                Value::Number(number) if number.is_f64() => {
                    writeln!(output, "{name:20}{:.2}", number.as_f64().unwrap_or(0.0))?
                }
                other => writeln!(output, "{name:20}{other}")?,
            }
        }
        Ok(())
    }
}
