//! `farlands bench slice`.

use std::time::Instant;

use serde_json::{Value, json};

use super::Common;
use crate::cli::slice::OffscreenWorld;
use crate::export::Job;
use crate::inspect::Slice;
use crate::terrain::World;

#[derive(clap::Args)]
#[command(mut_arg("size", |size| size.default_value("512x512").help("In pixels")))]
pub(in crate::cli) struct Arguments {
    #[command(flatten)]
    subject: OffscreenWorld,
    #[command(flatten)]
    pub(super) common: Common,
}

impl Arguments {
    /// Both times count from the loaded recipe, so they include compiling and choosing the colours.
    pub(super) fn measure(&self) -> anyhow::Result<Value> {
        let (mut recipe, threads) = (self.common.world.load()?.1, self.common.world.options.threads());
        let (view, start) = (self.subject.view(&recipe)?, Instant::now());
        let milliseconds = || start.elapsed().as_secs_f64() * 1e3;
        let layer = self.subject.layer(&mut recipe)?;
        let world = World::new(recipe);
        Slice::draw(&world, &layer, view.preview(), Job::new(1))?;
        let first_picture_ms = milliseconds();
        let pixels = Slice::draw(&world, &layer, view, Job::new(threads))?.image.pixels.len();
        Ok(
            json!({ "pixels": pixels, "threads": threads, "first_picture_ms": first_picture_ms, "complete_ms": milliseconds() }),
        )
    }
}
