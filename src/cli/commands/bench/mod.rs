//! `farlands bench`: one file for each scenario.

mod chunks;
mod common;
#[cfg(feature = "app")]
mod drag;
#[cfg(feature = "app")]
mod flight;
#[cfg(feature = "app")]
mod retune;
mod slice;

use std::io::Write;

use serde_json::Value;

#[derive(clap::Subcommand)]
pub enum Scenario {
    /// Generate and mesh a square of chunks at full detail
    Chunks(chunks::Arguments),
    /// Decide every block of a square of chunks, up to some stage and with no meshing
    Terrain(chunks::TerrainArguments),
    /// Draw a heat map, coarsely and then in full
    Slice(slice::Arguments),
    /// Change the seed of a settled world, and stream it again
    #[cfg(feature = "app")]
    Retune(retune::Arguments),
    /// Fill the view, then fly and draw off screen
    #[cfg(feature = "app")]
    Flight(flight::Arguments),
    /// Move a slider in every frame of the explorer, and draw off screen
    #[cfg(feature = "app")]
    Drag(drag::Arguments),
}

impl Scenario {
    pub fn run(&self, output: &mut impl Write) -> anyhow::Result<()> {
        let (common, figures) = match self {
            Self::Chunks(arguments) => (&arguments.common, arguments.measure()?),
            Self::Terrain(arguments) => (&arguments.square.common, arguments.measure()?),
            Self::Slice(arguments) => (&arguments.common, arguments.measure()?),
            #[cfg(feature = "app")]
            Self::Retune(arguments) => (&arguments.common, arguments.measure()?),
            #[cfg(feature = "app")]
            Self::Flight(arguments) => (&arguments.common, arguments.measure()?),
            #[cfg(feature = "app")]
            Self::Drag(arguments) => (&arguments.common, arguments.measure()?),
        };
        if common.json {
            return Ok(writeln!(output, "{figures}")?);
        }
        for (name, figure) in figures.as_object().into_iter().flatten() {
            match figure {
                Value::String(text) => writeln!(output, "{name:26}{text}")?,
                Value::Number(number) if number.is_f64() => {
                    writeln!(output, "{name:26}{:.2}", number.as_f64().unwrap_or(0.0))?
                }
                other => writeln!(output, "{name:26}{other}")?,
            }
        }
        Ok(())
    }
}
