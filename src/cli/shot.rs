//! `farlands shot`.

use std::path::PathBuf;

use anyhow::Context;

use super::camera::{CameraOptions, Framed};
use super::options::WorldArguments;
use super::{progress, remark};
use crate::app::offscreen::{OffscreenRenderer, start_pool};
use crate::files;
use crate::picture::{Shot, View};

/// Where a picture goes.
#[derive(clap::Args)]
pub(super) struct Output {
    /// The PNG file to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
}

impl Output {
    /// Opens a studio, and writes the PNG that `draw` makes in it, with a progress bar if that is slow.
    pub fn render(
        &self,
        threads: usize,
        draw: impl FnOnce(&mut OffscreenRenderer, &dyn Fn(f32)) -> anyhow::Result<Vec<u8>>,
    ) -> anyhow::Result<()> {
        let path = self.output.display();
        anyhow::ensure!(Shot::is_named(&self.output), "{path}: pictures are PNG files, so the name must end in .png");
        start_pool(threads);
        let mut studio = OffscreenRenderer::open()?;
        // Drawing can take minutes, so it starts only once the file is known to be writable.
        files::replace_with(&self.output, |output| {
            anyhow::Ok(output.write_all(&progress::watch("Drawing", |report| draw(&mut studio, report))?)?)
        })
        .with_context(|| format!("cannot write {path}"))?;
        if studio.coarsening > 1.0 {
            let times = studio.coarsening;
            remark(format_args!("note: too much geometry for memory, so it was drawn {times:.1} times coarser"));
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    world: WorldArguments,
    #[command(flatten)]
    camera: CameraOptions,
}

impl Arguments {
    pub fn run(&self) -> anyhow::Result<()> {
        let Framed { document, recipe, view, size } = self.camera.frame(&self.world, View::default())?;
        self.output.render(self.world.options.threads(), |studio, report| {
            Shot::new(&document, view.clone(), size)?.to_png(&studio.photograph(recipe.into(), &view, size, report)?)
        })
    }
}
