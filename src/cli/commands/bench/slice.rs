//! `farlands bench slice`: times the drawing of a slice.

use std::time::Instant;

use serde_json::{Value, json};

use super::common::Common;
use crate::cli::options::SliceOptions;
use crate::export::Job;
use crate::inspect::Slice;
use crate::terrain::World;

#[derive(clap::Args)]
#[command(mut_arg("size", |size| size.default_value("512x512").help("In pixels")))]
pub struct Arguments {
    #[command(flatten)]
    slice: SliceOptions,
    #[command(flatten)]
    pub(super) common: Common,
}

impl Arguments {
    /// Both times count from the loaded recipe, so they include compiling and choosing the colours.
    pub(super) fn measure(&self) -> anyhow::Result<Value> {
        let mut recipe = self.common.world.load()?.recipe;
        let threads = self.common.world.options.threads();
        let view = self.slice.view(&recipe)?;
        let start = Instant::now();
        let milliseconds = || start.elapsed().as_secs_f64() * 1e3;
        let layer = self.slice.layer(&mut recipe)?;
        let world = World::new(recipe);
        Slice::draw(&world, &layer, view.preview(), Job::new(1))?;
        let first_picture_ms = milliseconds();
        let pixels = Slice::draw(&world, &layer, view, Job::new(threads))?.image.pixels.len();
        Ok(json!({
            "pixels": pixels,
            "threads": threads,
            "first_picture_ms": first_picture_ms,
            "complete_ms": milliseconds(),
        }))
    }
}
