//! `farlands shot`: renders one view to a PNG, with no window.

use crate::cli::options::{CameraOptions, Framed, Output, WorldArguments};
use crate::picture::{Shot, View};

#[derive(clap::Args)]
pub struct Arguments {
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
        self.output.render(self.world.options.threads(), |renderer, report| {
            let shot = Shot::new(&document, view.clone(), size)?;
            let image = renderer.render(recipe.into(), &view, size, report)?;
            Ok(shot.to_png(&image)?)
        })
    }
}
