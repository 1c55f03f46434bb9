//! Drives an explorer that has no window, for tests.

use std::path::Path;

use bevy::ecs::component::Mutable;
use bevy::input::InputPlugin;
use bevy::prelude::*;
use bevy::window::WindowFocused;
use tempfile::TempDir;

use super::capture::{ScreenshotRequest, SweepRequest};
use super::document::{DocumentRequest, PersistentState, Regenerate, Workbench};
use super::notices::{Notice, Notices};
use super::view::{CameraPose, Hardware, MoveCamera};
use super::{Launch, add_state};
use crate::lod::Pose;
use crate::picture::View;
use crate::recipe::Document;

/// Screenshots go in `folder`, and the persistent state in its sub-folder `state`.
pub fn launch(folder: &TempDir, document: Document, view: View) -> Launch {
    Launch {
        workbench: Workbench::new(document).unwrap(),
        view,
        hardware: Hardware { is_software: false, threads: 1 },
        shots_folder: folder.path().into(),
        state_folder: folder.path().join("state"),
    }
}

pub fn headless_app(folder: &TempDir, document: Document, view: View) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, InputPlugin)).add_message::<WindowFocused>();
    add_state(&mut app, launch(folder, document, view));
    app.init_resource::<Sent>().add_systems(Last, record_messages);
    app
}

/// The messages that a real window would have acted on.
#[derive(Resource, Default)]
pub struct Sent {
    pub regenerations: usize,
    pub screenshots: usize,
    pub sweeps: Vec<SweepRequest>,
}

fn record_messages(
    mut sent: ResMut<Sent>,
    mut regenerations: MessageReader<Regenerate>,
    mut screenshots: MessageReader<ScreenshotRequest>,
    mut sweeps: MessageReader<SweepRequest>,
) {
    sent.regenerations += regenerations.read().count();
    sent.screenshots += screenshots.read().count();
    sent.sweeps.extend(sweeps.read().cloned());
}

/// What a test can do to an explorer, with an interface or without.
pub trait Driver {
    fn app(&mut self) -> &mut App;

    fn run_frame(&mut self);

    /// A resource, which is marked as changed.
    fn state_of<T: Resource<Mutability = Mutable>>(&mut self) -> &mut T {
        self.app().world_mut().resource_mut::<T>().into_inner()
    }

    fn workbench(&mut self) -> &mut Workbench {
        self.state_of()
    }

    fn notices(&mut self) -> &mut Vec<Notice> {
        self.state_of::<Notices>()
    }

    fn pose(&mut self) -> Pose {
        self.app().world().resource::<CameraPose>().0
    }

    /// Sends `message`, and runs the frame that serves it.
    fn send(&mut self, message: impl Message) {
        self.app().world_mut().write_message(message);
        self.run_frame();
    }

    fn move_to(&mut self, at: [f64; 3]) {
        let pose = Pose { at, ..self.pose() };
        self.send(MoveCamera::To(pose));
    }

    fn open(&mut self, world: &Path) {
        self.send(DocumentRequest::Open(world.into()));
    }

    fn save(&mut self, path: &Path) {
        self.send(DocumentRequest::Save(path.into()));
    }

    fn reload(&mut self) {
        self.send(DocumentRequest::Reload);
    }

    fn restore_newest_draft(&mut self) {
        let draft = self.state_of::<PersistentState>().recoverable_drafts()[0].clone();
        self.send(DocumentRequest::RestoreDraft(draft));
    }

    /// Runs a frame, and says whether the terrain has been regenerated since the last call.
    fn has_regenerated(&mut self) -> bool {
        self.run_frame();
        std::mem::take(&mut self.state_of::<Sent>().regenerations) > 0
    }
}

impl Driver for App {
    fn app(&mut self) -> &mut App {
        self
    }

    fn run_frame(&mut self) {
        self.update();
    }
}
