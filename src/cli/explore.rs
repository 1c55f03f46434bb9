//! `farlands` with no command: the explorer.

use std::path::PathBuf;

use anyhow::Context;

use super::camera::{CameraOptions, Framed};
use super::options::WorldArguments;
use crate::app::session::{Memory, Session, Workbench};
use crate::app::{explore, offscreen};
use crate::picture::View;

#[derive(clap::Args)]
#[group(id = "explorer")]
pub(super) struct Arguments {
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
        let is_software = offscreen::find_adapter()?.get_info().device_type == wgpu::DeviceType::Cpu;
        let default_view = if is_software { View::for_software() } else { View::default() };
        let Framed { document, view, .. } = self.camera.frame(&self.world, default_view.clone())?;
        if let Some(folder) = &self.shots {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let usual_folder = || dirs::picture_dir().map_or("screenshots".into(), |pictures| pictures.join("Farlands"));

        let (workbench, memory) = (Workbench::new(document)?, Memory::open(Memory::usual_folder()));
        let mut session = Session::new(workbench, view, self.shots.clone().unwrap_or_else(usual_folder), memory);
        (session.default_view, session.is_software, session.threads) =
            (default_view, is_software, self.world.options.threads());
        offscreen::start_pool(session.threads);
        // The size of a screenshot may be far more than the screen's.
        explore(session, self.camera.size)
    }
}
