//! The open document: its edits and their history, its files, and the drafts that keep unsaved edits.
//!
//! Controls edit the [`Workbench`] directly. Anything that reads or writes a file is a [`DocumentRequest`].

#[cfg(test)]
mod fault_tests;
mod loader;
mod persistent;
mod remedies;
#[cfg(test)]
mod tests;
mod workbench;
mod writer;

use bevy::prelude::*;

pub use self::loader::{ComparisonOpened, DocumentRequest, ShotFile, WorldOpened};
use self::loader::{PackSources, remember_first_world, serve_requests};
pub use self::persistent::{Bookmark, PersistentState};
pub use self::remedies::Remedies;
pub use self::workbench::{CheckedWorld, Workbench};
use super::notices::Notifier;
use super::schedule::{ExplorerSystems, request_redraw};
use super::view::CameraPose;

pub fn plugin(app: &mut App) {
    let after_a_change =
        (show_edits, keep_draft, remedies::follow_document, request_redraw).run_if(resource_changed::<Workbench>);
    app.add_message::<DocumentRequest>()
        .add_message::<WorldOpened>()
        .add_message::<ComparisonOpened>()
        .add_message::<Regenerate>()
        .init_resource::<PackSources>()
        .init_resource::<Remedies>()
        .add_systems(Startup, remember_first_world)
        .add_systems(PreUpdate, report_storage_failures)
        .add_systems(PostUpdate, (serve_requests, after_a_change).chain().in_set(ExplorerSystems::Document));
}

/// The tiles of [`Workbench::shown`] must be made again.
#[derive(Message)]
pub struct Regenerate;

fn show_edits(mut workbench: ResMut<Workbench>, mut regenerate: MessageWriter<Regenerate>) {
    // The workbench is already marked as changed. Marking it again would run this system in the next frame too.
    if workbench.bypass_change_detection().update_shown() {
        regenerate.write(Regenerate);
    }
}

fn keep_draft(workbench: Res<Workbench>, pose: Res<CameraPose>, mut state: ResMut<PersistentState>) {
    state.keep_draft(&workbench, pose.0);
}

fn report_storage_failures(mut state: ResMut<PersistentState>, mut notifier: Notifier) {
    for failure in state.take_failures() {
        notifier.error(failure);
    }
}
