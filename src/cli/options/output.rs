//! The option `--output` of the commands that render a picture.

use std::path::PathBuf;

use anyhow::Context;

use crate::app::offscreen::{OffscreenRenderer, start_pool};
use crate::cli::messages::remark;
use crate::cli::progress;
use crate::files;
use crate::picture::Shot;

/// Where a picture goes.
#[derive(clap::Args)]
pub struct Output {
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
}

impl Output {
    /// Opens a renderer, and writes the PNG that `draw` makes with it. `draw` is given a function to report progress to.
    pub fn render(
        &self,
        threads: usize,
        draw: impl FnOnce(&mut OffscreenRenderer, &dyn Fn(f32)) -> anyhow::Result<Vec<u8>>,
    ) -> anyhow::Result<()> {
        let path = self.output.display();
        anyhow::ensure!(Shot::is_named(&self.output), "{path}: pictures are PNG files, so the name must end in .png");
        start_pool(threads);
        let mut renderer = OffscreenRenderer::open()?;
        // Drawing can take minutes, so it starts only once the file is known to be writable.
        files::replace_with(&self.output, |output| {
            let png = progress::watch("Drawing", |report| draw(&mut renderer, report))?;
            anyhow::Ok(output.write_all(&png)?)
        })
        .with_context(|| format!("cannot write {path}"))?;
        remark_on_coarsening(&renderer);
        Ok(())
    }
}

/// Prints a note if a picture was not as fine as was asked for.
pub fn remark_on_coarsening(renderer: &OffscreenRenderer) {
    if renderer.coarsening > 1.0 {
        let times = renderer.coarsening;
        remark(format_args!("note: too much geometry for memory, so it was drawn {times:.1} times coarser"));
    }
}
