//! Exports from the explorer. Each [`ExportRequest`] becomes a job.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use bevy::prelude::*;

use super::background::{JobFinished, Jobs};
use super::document::Workbench;
use super::schedule::ExplorerSystems;
use super::view::Hardware;
use crate::export::{Area, Job, export, export_smooth};
use crate::terrain::World;

pub fn plugin(app: &mut App) {
    app.add_message::<ExportRequest>().add_systems(PostUpdate, start_exports.in_set(ExplorerSystems::Report));
}

#[derive(Message, Clone)]
pub struct ExportRequest {
    pub kind: ExportKind,
    pub path: PathBuf,
}

#[derive(Clone, Copy)]
pub enum ExportKind {
    /// Heights or a model of the world on screen. The path's extension decides the format.
    Terrain { area: Area, is_smooth: bool },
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
            ExportKind::Terrain { area, is_smooth } => {
                let world = World::new(workbench.shown().recipe.clone());
                let threads = hardware.threads;
                jobs.start("Export", move |control| {
                    let job =
                        Job { threads, progress: &|share| control.set_progress(share), cancel: &control.cancelled };
                    let write = if is_smooth { export_smooth } else { export };
                    write(&world, area, &path, job).map_err(|error| anyhow!("{}: {error}", path.display()))?;
                    Ok(JobFinished::File(path))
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
