//! `farlands` with no command: the explorer.

use std::path::PathBuf;

use anyhow::Context;

use crate::app::{Hardware, Launch, Workbench, explore, offscreen};
use crate::cli::options::{CameraOptions, Framed, WorldArguments};

#[derive(clap::Args)]
#[group(id = "explorer")]
pub struct Arguments {
    /// Where screenshots go [default: Farlands in your pictures folder, or else ./screenshots]
    #[arg(long, value_name = "DIR")]
    shots: Option<PathBuf>,
    #[command(flatten)]
    world: WorldArguments,
    #[command(flatten)]
    camera: CameraOptions,
}

impl Arguments {
    pub fn run(&self) -> anyhow::Result<()> {
        #[cfg(target_os = "linux")]
        crate::app::xwayland::prefer_x11();
        let hardware = Hardware::detect(self.world.options.threads())?;
        let Framed { mut document, view, .. } = self.camera.frame(&self.world, hardware.default_view())?;
        document.unpin_places();
        if let Some(folder) = &self.shots {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let usual_folder = || dirs::picture_dir().map_or("screenshots".into(), |pictures| pictures.join("Farlands"));

        let launch = Launch {
            workbench: Workbench::new(document)?,
            view,
            hardware,
            shots_folder: self.shots.clone().unwrap_or_else(usual_folder),
            state_folder: crate::files::state_folder(),
        };
        offscreen::start_pool(hardware.threads);
        // The size of a screenshot may be far more than the screen's.
        explore(launch, self.camera.size)
    }
}
