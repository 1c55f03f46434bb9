//! Moves the camera clear when a change of the worlds on screen buries it or walls it in.
//!
//! [`clear_camera`] decides, in a background task so that a drag loses no frames. One check runs at a time, and the next
//! takes the worlds as they are by then.

use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::CameraMode;
use crate::app::background::{Pool, Task};
use crate::app::comparison::{Comparison, Split};
use crate::app::document::{CheckedWorld, Workbench};
use crate::app::notices::Notifier;
use crate::app::schedule::ExplorerSystems;
use crate::app::view::{CameraPose, MoveCamera, ViewSettings};
use crate::lod::{Enclosure, Pose, clear_camera};
use crate::terrain::World as Terrain;

pub fn plugin(app: &mut App) {
    let systems = (
        restart.run_if(on_message::<MoveCamera>.or_eager(resource_changed::<CameraMode>)),
        // A walker lifts itself out of the ground.
        keep_camera_clear.run_if(not(resource_equals(CameraMode::Walk))),
    );
    app.init_resource::<Clearance>().add_systems(PostUpdate, systems.chain().in_set(ExplorerSystems::ClearCamera));
}

#[derive(Resource, Default)]
struct Clearance {
    /// The worlds that were on screen at the end of the last frame.
    worlds: Vec<Arc<CheckedWorld>>,
    /// The camera at the end of the last frame.
    pose: Pose,
    /// `None` if no world has changed since the camera last moved.
    limit: Option<Limit>,
    /// Whether the worlds have changed since the last check began.
    is_check_due: bool,
    check: Option<Task<Verdict>>,
}

/// How enclosed the camera may be: as much as it was where the user left it.
#[derive(Clone)]
enum Limit {
    Unmeasured { worlds: Vec<Arc<CheckedWorld>>, pose: Pose },
    Measured(Enclosure),
}

/// What a check found.
struct Verdict {
    limit: Enclosure,
    /// How far the camera must move. It may have flown on since the check began.
    offset: DVec3,
}

/// A camera that has been put somewhere, as by opening a screenshot, stays there even if the world changed with it.
fn restart(mut clearance: ResMut<Clearance>) {
    *clearance = Clearance::default();
}

fn keep_camera_clear(
    mut clearance: ResMut<Clearance>,
    mut camera: ResMut<CameraPose>,
    settings: Res<ViewSettings>,
    workbench: Res<Workbench>,
    comparison: Res<Comparison>,
    mut notifier: Notifier,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let worlds = worlds_on_screen(&workbench, &comparison);
    // A cutaway or an x-ray is meant to be seen from inside the ground.
    if clearance.worlds.is_empty() || settings.with_pose(camera.0).style().looks_inside() {
        *clearance = Clearance { worlds, pose: camera.0, ..default() };
        return;
    }
    clearance.follow(worlds, camera.0);
    if clearance.check.is_some() || clearance.is_check_due {
        redraw.write(RequestRedraw);
    }
    if let Some(result) = clearance.check.as_mut().and_then(Task::poll) {
        clearance.check = None;
        if let Some(Verdict { limit, offset }) = notifier.report(result) {
            clearance.limit = Some(Limit::Measured(limit));
            let moved = Pose { at: (camera.eye() + offset).into(), ..camera.0 };
            camera.set_if_neq(CameraPose(moved.confined()));
        }
    }
    clearance.pose = camera.0;
    if clearance.is_check_due && clearance.check.is_none() {
        clearance.start_check();
    }
}

impl Clearance {
    /// Takes note of this frame's flight and edits.
    fn follow(&mut self, worlds: Vec<Arc<CheckedWorld>>, pose: Pose) {
        // While a check is outstanding the camera may be in rock that the user did not choose.
        if pose != self.pose && self.check.is_none() && !self.is_check_due {
            self.limit = None;
        }
        let before = std::mem::replace(&mut self.worlds, worlds);
        let is_new = |world: &Arc<CheckedWorld>| !before.iter().any(|old| has_same_blocks(old, world));
        if self.worlds.iter().any(is_new) {
            self.is_check_due = true;
            self.limit.get_or_insert(Limit::Unmeasured { worlds: before, pose: self.pose });
        }
    }

    fn start_check(&mut self) {
        self.is_check_due = false;
        let Some(limit) = self.limit.clone() else { return };
        let worlds = self.worlds.clone();
        let pose = self.pose;
        self.check = Some(Task::spawn(Pool::Compute, move || check(&worlds, pose, limit)));
    }
}

fn check(worlds: &[Arc<CheckedWorld>], pose: Pose, limit: Limit) -> Verdict {
    let compile = |worlds: &[Arc<CheckedWorld>]| -> Vec<Terrain> {
        worlds.iter().map(|world| Terrain::new(world.recipe.clone())).collect()
    };
    let limit = match limit {
        Limit::Unmeasured { worlds, pose } => Enclosure::chosen(&compile(&worlds), &pose),
        Limit::Measured(limit) => limit,
    };
    Verdict { limit, offset: clear_camera(&compile(worlds), pose, limit).eye() - pose.eye() }
}

/// B, then A, as far as they are shown.
fn worlds_on_screen(workbench: &Workbench, comparison: &Comparison) -> Vec<Arc<CheckedWorld>> {
    let tuned = Arc::clone(workbench.shown());
    match (comparison.pinned.clone(), comparison.split) {
        (None, _) | (_, Split::OnlyB) => vec![tuned],
        (Some(pinned), Split::OnlyA) => vec![pinned],
        (Some(pinned), Split::Wipe | Split::Side) => vec![tuned, pinned],
    }
}

fn has_same_blocks(a: &Arc<CheckedWorld>, b: &Arc<CheckedWorld>) -> bool {
    Arc::ptr_eq(a, b) || a.recipe.terrain_digest() == b.recipe.terrain_digest()
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;
    use crate::app::testing::{Driver, headless_app};
    use crate::picture::View;
    use crate::recipe::Document;

    /// An explorer with no window, over flat ground whose height is a parameter.
    struct Explorer {
        app: App,
        _folder: TempDir,
    }

    /// How far the camera flies up in each frame.
    #[derive(Resource, Default)]
    struct Climb(f64);

    impl Explorer {
        fn new(ground: f64, camera_y: f64) -> Self {
            let text = format!("sea_level = 0\nparams.ground = {ground}\nfunctions.density = 'ground - y'");
            let view = View { pose: Pose { at: [0.5, camera_y, 0.5], yaw: 0.0, pitch: 5.0 }, ..default() };
            let folder = TempDir::new().unwrap();
            let fly = |mut camera: ResMut<CameraPose>, climb: Res<Climb>| camera.0.at[1] += climb.0;
            let mut app = headless_app(&folder, Document::new("flat", &text), view);
            app.init_resource::<Climb>().add_systems(PostUpdate, fly.in_set(ExplorerSystems::Fly));
            app.update();
            Self { app, _folder: folder }
        }

        /// Asks for a jump in the next frame.
        fn jump_to_y(&mut self, y: f64) {
            let pose = Pose { at: [0.5, y, 0.5], ..self.app.pose() };
            self.app.world_mut().write_message(MoveCamera::To(pose));
        }

        /// One frame, in which the ground is moved.
        fn set_ground(&mut self, ground: f64) {
            self.app.workbench().set(&["params", "ground"], ground);
            self.app.workbench().finish_step();
            self.app.update();
        }

        /// The camera's y once no check is outstanding.
        fn settled_y(&mut self) -> f64 {
            self.app.insert_resource(Climb(0.0));
            self.app.update();
            while self.app.world().resource::<Clearance>().check.is_some() {
                std::thread::yield_now();
                self.app.update();
            }
            self.app.pose().at[1]
        }
    }

    #[test]
    fn the_camera_stays_in_the_open_and_rises_through_a_drag() {
        let mut explorer = Explorer::new(60.0, 90.25);
        explorer.set_ground(80.0);
        assert_eq!(explorer.settled_y(), 90.25);
        // Flying meanwhile must not count as choosing the rock.
        explorer.app.insert_resource(Climb(0.01));
        for ground in 100..=200 {
            explorer.set_ground(ground.into());
        }
        assert!((200.0..230.0).contains(&explorer.settled_y()));
    }

    #[test]
    fn a_user_who_flew_underground_stays_there() {
        let mut explorer = Explorer::new(60.0, 90.0);
        explorer.app.insert_resource(Climb(-50.0));
        explorer.app.update();
        assert_eq!(explorer.settled_y(), 40.0);
        for ground in [70.0, 10.0, 150.0] {
            explorer.set_ground(ground);
            assert_eq!(explorer.settled_y(), 40.0);
        }
    }

    #[test]
    fn a_camera_that_comes_with_its_world_stays() {
        let mut explorer = Explorer::new(60.0, 90.0);
        explorer.jump_to_y(100.0);
        explorer.set_ground(150.0);
        assert_eq!(explorer.settled_y(), 100.0);
    }

    #[test]
    fn undo_and_a_flip_to_a_count_as_edits() {
        let returns: [fn(&mut App); 2] = [|app| app.workbench().undo(), |app| app.state_of::<Comparison>().flip()];
        for return_to_high_ground in returns {
            let mut explorer = Explorer::new(150.0, 200.0);
            let pinned = Arc::clone(explorer.app.workbench().shown());
            explorer.app.state_of::<Comparison>().pinned = Some(pinned);
            explorer.app.state_of::<Comparison>().split = Split::OnlyB;
            explorer.set_ground(60.0);
            explorer.jump_to_y(90.0);
            assert_eq!(explorer.settled_y(), 90.0);
            return_to_high_ground(&mut explorer.app);
            assert!(explorer.settled_y() > 150.0);
        }
    }
}
