//! A/B comparison: a pinned world, A, shares the window with the world that is being tuned, B.

use std::sync::Arc;

use bevy::prelude::*;

use super::document::{CheckedWorld, ComparisonOpened, Workbench};
use super::schedule::ExplorerSystems;
use super::tracked::Snapshot;

pub fn plugin(app: &mut App) {
    app.init_resource::<Comparison>().add_systems(
        PostUpdate,
        pin_opened_world.after(ExplorerSystems::Document).before(ExplorerSystems::PlaceCamera),
    );
}

/// How A and B share the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    Wipe,
    Side,
    OnlyA,
    OnlyB,
}

#[derive(Resource)]
pub struct Comparison {
    /// World A. `None` while nothing is being compared.
    pub pinned: Option<Arc<CheckedWorld>>,
    pub split: Split,
    /// Where the divider of [`Split::Wipe`] is, as a share of the landscape's width.
    pub wipe: f32,
}

impl Default for Comparison {
    fn default() -> Self {
        Self { pinned: None, split: Split::Wipe, wipe: 0.6 }
    }
}

impl Snapshot for Comparison {
    type Value = (Option<usize>, Split, f32);

    fn snapshot(&self) -> Self::Value {
        (self.pinned.as_ref().map(|world| Arc::as_ptr(world).addr()), self.split, self.wipe)
    }
}

impl Comparison {
    /// Makes the world on screen A. While one node is shown alone, it pins the whole world instead.
    pub fn pin(&mut self, workbench: &Workbench) {
        let world = if workbench.solo().is_some() { workbench.good() } else { workbench.shown() };
        self.pinned = Some(Arc::clone(world));
    }

    /// Alternates between A alone and B alone.
    pub fn flip(&mut self) {
        self.split = if self.split == Split::OnlyA { Split::OnlyB } else { Split::OnlyA };
    }
}

fn pin_opened_world(mut opened: MessageReader<ComparisonOpened>, mut comparison: ResMut<Comparison>) {
    for ComparisonOpened { world_a } in opened.read() {
        comparison.pinned = Some(Arc::clone(world_a));
        comparison.split = Split::Wipe;
    }
}
