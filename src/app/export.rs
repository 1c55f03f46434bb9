//! Exports from the explorer. Each [`ExportRequest`] becomes a job.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use bevy::prelude::*;

use super::background::{JobFinished, Jobs};
use super::document::Workbench;
use super::schedule::ExplorerSystems;
use super::view::Hardware;
use crate::export::{Area, ExportOptions, Job, export_with};
use crate::terrain::World;

pub fn plugin(app: &mut App) {
    app.add_message::<ExportRequest>()
        .init_resource::<ExportArea>()
        .add_systems(PostUpdate, start_exports.in_set(ExplorerSystems::Report));
}

/// The area of the next export. The panel and the map both change it.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct ExportArea {
    /// The width and depth, in blocks.
    pub size: [i64; 2],
    /// The lowest corner. `None` keeps the area centred on the camera.
    pub corner: Option<[i64; 2]>,
    /// Whether the panel's section is open, and so the map draws the area.
    pub is_shown: bool,
}

impl Default for ExportArea {
    fn default() -> Self {
        Self { size: [512; 2], corner: None, is_shown: false }
    }
}

impl ExportArea {
    /// The lowest corner, for a camera at this position.
    pub fn corner(self, [camera_x, _, camera_z]: [f64; 3]) -> [i64; 2] {
        self.corner.unwrap_or([camera_x as i64 - self.size[0] / 2, camera_z as i64 - self.size[1] / 2])
    }
}

#[derive(Message, Clone)]
pub struct ExportRequest {
    pub kind: ExportKind,
    pub path: PathBuf,
}

#[derive(Clone)]
pub enum ExportKind {
    /// An area of the world on screen.
    Terrain { area: Area, options: ExportOptions },
    /// The document as a zipped data pack.
    Pack,
}

fn start_exports(
    mut requests: MessageReader<ExportRequest>,
    workbench: Res<Workbench>,
    hardware: Res<Hardware>,
    mut jobs: ResMut<Jobs>,
) {
    for ExportRequest { kind, path } in requests.read().cloned() {
        match kind {
            ExportKind::Terrain { area, options } => {
                let world = World::new(workbench.shown().recipe.clone());
                let threads = hardware.threads;
                jobs.start("Export", move |control| {
                    let job =
                        Job { threads, progress: &|share| control.set_progress(share), cancel: &control.cancelled };
                    let report = export_with(&world, area, &options, &path, job)
                        .map_err(|error| anyhow!("{}: {error}", path.display()))?;
                    Ok(JobFinished::Export { path, notes: report.notes })
                });
            }
            ExportKind::Pack => {
                let document = workbench.document().clone();
                jobs.start("Saving the pack", move |_| {
                    let pack = document.to_pack(&path.file_stem().unwrap_or_default().to_string_lossy())?;
                    pack.replace_zip(&path).with_context(|| format!("cannot save {}", path.display()))?;
                    Ok(JobFinished::File(path))
                });
            }
        }
    }
}
