//! The explorer's state, as plain data: the panel changes it, and systems act on it.

mod clashes;
#[cfg(test)]
mod fault_tests;
mod jobs;
mod memory;
mod scribe;
#[cfg(test)]
mod tests;
mod workbench;
mod worlds;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use bevy::prelude::Resource;

pub use self::jobs::{Jobs, Outcome};
pub use self::memory::{Bookmark, Memory};
pub use self::workbench::{Checked, Workbench};
use crate::compare::Variation;
use crate::lod::{Enclosure, clear_camera, good_view};
use crate::picture::View;
use crate::recipe::Document;
use crate::terrain::World;

/// How A and B share the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    Wipe,
    Side,
    OnlyA,
    OnlyB,
}

/// Work for the systems, which have what the panel lacks: the streams and the window.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Screenshot,
    Sweep(Variation),
}

/// A message that shows for a few seconds.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    pub since: Instant,
}

/// What the status line shows.
#[derive(Clone, Copy, Default)]
pub struct Status {
    /// Over the last stretch of frames; `None` before the first.
    pub frames_per_second: Option<f32>,
    pub pending_chunks: usize,
    pub chunks_per_second: f32,
    /// `None` when settled.
    pub progress: Option<f32>,
    /// How many times wider than asked for the columns are, so that they fit in memory.
    pub coarsening: f32,
    /// Whether the camera is inside the ground.
    pub is_buried: bool,
}

#[derive(Resource)]
pub struct Session {
    pub workbench: Workbench,
    /// Where Minecraft's own data is, if the user has said.
    game: Option<PathBuf>,
    /// The world of a screenshot or of a patch pack that still lacks a pack or the game, with the screenshot's view.
    unfinished_world: Option<(Document, Option<View>)>,
    pub view: View,
    /// The settings that the View section resets to.
    pub default_view: View,
    /// Whether the adapter draws with the CPU.
    pub is_software: bool,
    pub threads: usize,
    pub blocks_per_second: f64,
    /// Whether the mouse turns the camera with no button down.
    pub holds_cursor: bool,
    /// Whether keys belong to a text box or a dialog, and so neither fly nor act as shortcuts.
    pub is_typing: bool,
    pub shows_panel: bool,

    /// World A, which stays as it is while B is tuned.
    pub pinned: Option<Arc<Checked>>,
    pub split: Split,
    /// Where the wipe is, as a share of the window's width.
    pub wipe: f32,

    pub shots_folder: PathBuf,
    /// How many times the window's size a screenshot is.
    pub shot_scale: u32,
    pub shot_has_panel: bool,

    pub requests: Vec<Request>,
    pub jobs: Jobs,
    pub memory: Memory,
    pub notices: Vec<Notice>,
    pub status: Status,
}

impl Session {
    /// In blocks a second.
    pub const DEFAULT_SPEED: f64 = 80.0;

    pub fn new(workbench: Workbench, view: View, shots_folder: PathBuf, memory: Memory) -> Self {
        let mut session = Self {
            game: workbench.document().game().map(Path::to_owned),
            unfinished_world: None,
            workbench,
            view,
            default_view: View::default(),
            is_software: false,
            threads: 1,
            blocks_per_second: Self::DEFAULT_SPEED,
            holds_cursor: false,
            is_typing: false,
            shows_panel: true,
            pinned: None,
            split: Split::Wipe,
            wipe: 0.6,
            shots_folder,
            shot_scale: 1,
            shot_has_panel: false,
            requests: Vec::new(),
            jobs: Jobs::default(),
            memory,
            notices: Vec::new(),
            status: Status::default(),
        };
        session.remember_files();
        session
    }

    pub fn tell(&mut self, text: String) {
        self.notices.push(Notice { text, is_error: false, since: Instant::now() });
    }

    /// Shows the error, if there is one. One that is on show already is renewed.
    pub fn report<T>(&mut self, outcome: anyhow::Result<T>) -> Option<T> {
        let show = |error| {
            let text = format!("{error:#}");
            self.notices.retain(|notice| notice.text != text);
            self.notices.push(Notice { text, is_error: true, since: Instant::now() });
        };
        outcome.map_err(show).ok()
    }

    /// Finds a view of a world that has just been opened, unless it is being compared with A from this one.
    pub fn frame_new_world(&mut self) {
        if self.pinned.is_none() {
            self.view.pose = good_view(&World::new(self.workbench.recipe().clone()));
        }
    }

    /// Moves the camera to open space near where it is.
    pub fn surface(&mut self) {
        let world = World::new(self.workbench.shown().recipe.clone());
        self.view.pose = clear_camera(&[world], self.view.pose, Enclosure::OPEN);
    }

    /// Makes the world as it is now A: the whole of it, even while one node is shown alone.
    pub fn pin(&mut self) {
        let workbench = &self.workbench;
        self.pinned = Some(Arc::clone(if workbench.solo().is_some() { workbench.good() } else { workbench.shown() }));
    }

    /// Shows the other of A and B, alone.
    pub fn flip(&mut self) {
        self.split = if self.split == Split::OnlyA { Split::OnlyB } else { Split::OnlyA };
    }
}
