//! `farlands sweep`: renders a contact sheet of worlds that differ in one or two settings.

use crate::app::offscreen::contact_sheet_size;
use crate::cli::messages::remark;
use crate::cli::options::conflicts::{Assignment, check_none_is_undone, wrong_call};
use crate::cli::options::values::within;
use crate::cli::options::{CameraOptions, OpenedWorld, Output, Purpose, WorldArguments};
use crate::compare::{MAX_SWEEP_CELLS, Sweep, Variation};
use crate::picture::View;

const DEFAULT_STEPS: usize = 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// KEY=A,B,C or KEY=FROM..TO. A second one makes a grid
    #[arg(long, required = true, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// How many values a range takes [default: 4]
    #[arg(long, value_name = "N", value_parser = within(2..=MAX_SWEEP_CELLS))]
    steps: Option<usize>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    world: WorldArguments,
    #[command(flatten)]
    camera: CameraOptions,
}

impl Arguments {
    fn variations(&self) -> anyhow::Result<Vec<Variation>> {
        for varied in Assignment::of_settings("--vary", &self.vary) {
            varied.check_is_visible()?;
            let mut assignments = self.world.options.assignments();
            assignments.push(varied);
            check_none_is_undone(&assignments)?;
        }
        let mut variations = Vec::new();
        for text in &self.vary {
            let variation = Variation::parse(text, self.steps.unwrap_or(DEFAULT_STEPS));
            variations.push(variation.map_err(|why| anyhow::anyhow!("--vary {text}: {why}"))?);
        }
        if self.steps.is_some() && !variations.iter().any(Variation::is_range) {
            return Err(wrong_call("--steps is for a range, such as --vary seed=1..9; a list gives its own values"));
        }
        Ok(variations)
    }

    pub fn run(&self) -> anyhow::Result<()> {
        self.camera.check_conflicts(&self.world.options)?;
        let variations = self.variations()?;
        let OpenedWorld { document, recipe, shot } = self.world.load_for(Purpose::View)?;
        let view = self.camera.view(&document, &recipe, shot.as_ref(), View::default())?;
        let sweep = Sweep::new(&document, &variations)?;
        if let Some(fault) = &sweep.clipping {
            remark(format_args!("warning: {fault}"));
        }
        let limit = self.camera.enclosure_limit(&recipe, shot.as_ref(), &view);
        let size = self.camera.size.unwrap_or_else(|| contact_sheet_size(&sweep));
        self.output.render(self.world.options.threads(), |renderer, report| {
            let report_and_continue = |share| {
                report(share);
                true
            };
            Ok(renderer.sweep(sweep, &view, limit, size, report_and_continue)?.to_png(None)?)
        })
    }
}
