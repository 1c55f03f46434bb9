//! `farlands sweep`.

use super::camera::{CameraOptions, within};
use super::options::WorldArguments;
use super::shot::Output;
use crate::app::studio::sheet_size;
use crate::compare::{MAX_SWEEP_CELLS, Sweep, Variation};
use crate::picture::View;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// KEY=A,B,C or KEY=FROM..TO. A second one makes a grid
    #[arg(long, required = true, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// How many values a range takes
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = within(2..=MAX_SWEEP_CELLS))]
    steps: usize,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    world: WorldArguments,
    #[command(flatten)]
    camera: CameraOptions,
}

impl Arguments {
    pub fn run(&self) -> anyhow::Result<()> {
        let (document, recipe, shot) = self.world.load_with_shot()?;
        let (view, _) = self.camera.resolve(&document, &recipe, shot.as_ref(), View::default())?;
        let parse =
            |text: &String| Variation::parse(text, self.steps).map_err(|why| anyhow::anyhow!("--vary {text}: {why}"));
        let sweep = Sweep::new(&document, &self.vary.iter().map(parse).collect::<Result<Vec<_>, _>>()?)?;
        let limit = self.camera.limit(&recipe, shot.as_ref(), &view);
        let size = self.camera.size.unwrap_or_else(|| sheet_size(&sweep));
        self.output.render(self.world.options.threads(), |studio, report| {
            let go_on = |share| {
                report(share);
                true
            };
            Ok(studio.sweep(sweep, &view, limit, size, go_on)?.to_png(None)?)
        })
    }
}
