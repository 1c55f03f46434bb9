//! Jumps of the camera: serves [`MoveCamera`] messages, and applies a newly opened recipe's view settings.

use bevy::prelude::*;

use super::CameraMode;
use crate::app::background::JobFinished;
use crate::app::comparison::Comparison;
use crate::app::document::{Workbench, WorldOpened};
use crate::app::schedule::ExplorerSystems;
use crate::app::view::{CameraPose, MoveCamera, ViewSettings};
use crate::lod::{Enclosure, Pose, clear_camera, good_view};
use crate::terrain::World;

pub fn plugin(app: &mut App) {
    let systems = (apply_recipe_view.run_if(on_message::<WorldOpened>), go_to_found_places, move_camera);
    app.add_message::<MoveCamera>().add_systems(PostUpdate, systems.chain().in_set(ExplorerSystems::PlaceCamera));
}

fn apply_recipe_view(workbench: Res<Workbench>, mut settings: ResMut<ViewSettings>) {
    let mut view = settings.with_pose(Pose::default());
    view.start_for(workbench.recipe());
    settings.set_if_neq(ViewSettings::of(&view));
}

fn go_to_found_places(mut jobs: MessageReader<JobFinished>, mut moves: MessageWriter<MoveCamera>) {
    for job in jobs.read() {
        if let JobFinished::Place(pose) = job {
            moves.write(MoveCamera::To(*pose));
        }
    }
}

/// A jump ends a walk or an orbit, so that the camera is exactly where it was sent.
fn move_camera(
    mut moves: MessageReader<MoveCamera>,
    mut pose: ResMut<CameraPose>,
    mut mode: ResMut<CameraMode>,
    mut settings: ResMut<ViewSettings>,
    workbench: Res<Workbench>,
    comparison: Res<Comparison>,
) {
    for request in moves.read() {
        match request {
            MoveCamera::To(target) => pose.0 = *target,
            MoveCamera::Restore(view) => {
                pose.0 = view.pose;
                *settings = ViewSettings::of(view);
            }
            MoveCamera::FrameWorld if comparison.pinned.is_some() => continue,
            MoveCamera::FrameWorld => pose.0 = good_view(&World::new(workbench.recipe().clone())),
            MoveCamera::LeaveGround => {
                let world = World::new(workbench.shown().recipe.clone());
                pose.0 = clear_camera(&[world], pose.0, Enclosure::OPEN);
            }
        }
        mode.set_if_neq(CameraMode::Fly);
    }
}
