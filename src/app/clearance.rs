//! Moves the camera clear when a change of the worlds on screen buries it or walls it in.
//!
//! [`clear_camera`] decides, on another thread so that a drag loses no frames. One check runs at a time, and the next
//! takes the worlds as they are by then.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::ExplorerSystems;
use super::session::{Checked, Session, Split};
use crate::bug::{Bug, contain};
use crate::lod::{Enclosure, Pose, clear_camera};
use crate::terrain::World as Terrain;

pub fn plugin(app: &mut App) {
    app.init_resource::<Clearance>().add_systems(
        PostUpdate,
        (
            notice_jump.before(ExplorerSystems::Fly),
            keep_camera_clear.after(ExplorerSystems::Terrains).before(ExplorerSystems::Report),
        ),
    );
}

#[derive(Resource, Default)]
struct Clearance {
    /// The worlds that were on screen at the end of the last frame.
    worlds: Vec<Arc<Checked>>,
    /// The camera at the end of the last frame.
    pose: Pose,
    /// Whether the panel has put the camera somewhere in this frame, as it does when a screenshot is opened.
    has_jumped: bool,
    /// `None` if no world has changed since the camera last moved.
    limit: Option<Limit>,
    /// Whether the worlds have changed since the last check began.
    is_check_due: bool,
    check: Option<JoinHandle<Result<Verdict, Bug>>>,
}

/// How enclosed the camera may be: as much as it was where the user left it.
#[derive(Clone)]
enum Limit {
    Unmeasured { worlds: Vec<Arc<Checked>>, pose: Pose },
    Measured(Enclosure),
}

/// What a check found.
struct Verdict {
    limit: Enclosure,
    /// How far the camera must move. It may have flown on since the check began.
    offset: DVec3,
}

/// Runs before flight, so any change of position so far in this frame is the panel's doing.
fn notice_jump(mut clearance: ResMut<Clearance>, session: Res<Session>) {
    clearance.has_jumped = session.view.pose.at != clearance.pose.at;
}

fn keep_camera_clear(
    mut clearance: ResMut<Clearance>,
    mut session: ResMut<Session>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let worlds = worlds_on_screen(&session);
    // A cutaway or an x-ray is meant to be seen from inside the ground.
    if clearance.has_jumped || clearance.worlds.is_empty() || session.view.style().looks_inside() {
        *clearance = Clearance { worlds, pose: session.view.pose, ..default() };
        return;
    }
    clearance.follow(worlds, session.view.pose);
    if clearance.check.is_some() || clearance.is_check_due {
        redraw.write(RequestRedraw);
    }
    if let Some(Ok(outcome)) = clearance.check.take_if(|check| check.is_finished()).map(JoinHandle::join)
        && let Some(Verdict { limit, offset }) = session.report(outcome.map_err(Into::into))
    {
        clearance.limit = Some(Limit::Measured(limit));
        session.view.pose.at = (session.view.pose.eye() + offset).into();
        session.view.pose = session.view.pose.confined();
    }
    clearance.pose = session.view.pose;
    if clearance.is_check_due && clearance.check.is_none() {
        clearance.start_check();
    }
}

impl Clearance {
    /// Takes note of this frame's flight and edits.
    fn follow(&mut self, worlds: Vec<Arc<Checked>>, pose: Pose) {
        // While a check is outstanding the camera may be in rock that the user did not choose.
        if pose != self.pose && self.check.is_none() && !self.is_check_due {
            self.limit = None;
        }
        let before = std::mem::replace(&mut self.worlds, worlds);
        let is_new = |world: &Arc<Checked>| !before.iter().any(|old| has_same_blocks(old, world));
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
        // The compute pool would not get to this until every tile of the new world is made.
        self.check = Some(thread::spawn(move || contain(|| check(&worlds, pose, limit))));
    }
}

fn check(worlds: &[Arc<Checked>], pose: Pose, limit: Limit) -> Verdict {
    let compile = |worlds: &[Arc<Checked>]| -> Vec<Terrain> {
        worlds.iter().map(|world| Terrain::new(world.recipe.clone())).collect()
    };
    let limit = match limit {
        Limit::Unmeasured { worlds, pose } => Enclosure::chosen(&compile(&worlds), &pose),
        Limit::Measured(limit) => limit,
    };
    Verdict { limit, offset: clear_camera(&compile(worlds), pose, limit).eye() - pose.eye() }
}

/// B, then A, as far as they are shown.
fn worlds_on_screen(session: &Session) -> Vec<Arc<Checked>> {
    let tuned = Arc::clone(session.workbench.shown());
    match (session.pinned.clone(), session.split) {
        (None, _) | (_, Split::OnlyB) => vec![tuned],
        (Some(pinned), Split::OnlyA) => vec![pinned],
        (Some(pinned), Split::Wipe | Split::Side) => vec![tuned, pinned],
    }
}

fn has_same_blocks(a: &Arc<Checked>, b: &Arc<Checked>) -> bool {
    Arc::ptr_eq(a, b) || a.recipe.terrain_digest() == b.recipe.terrain_digest()
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;
    use crate::app::session::{Memory, Workbench};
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
            let workbench = Workbench::new(Document::new("flat", &text)).unwrap();
            let view = View { pose: Pose { at: [0.5, camera_y, 0.5], yaw: 0.0, pitch: 5.0 }, ..default() };
            let folder = TempDir::new().unwrap();
            let session = Session::new(workbench, view, folder.path().into(), Memory::open(folder.path().into()));

            let fly = |mut session: ResMut<Session>, climb: Res<Climb>| session.view.pose.at[1] += climb.0;
            let stream = |mut session: ResMut<Session>| _ = session.workbench.take_regeneration();
            let mut app = App::new();
            app.insert_resource(session).init_resource::<Climb>().add_message::<RequestRedraw>().add_plugins(plugin);
            app.add_systems(
                PostUpdate,
                (fly.in_set(ExplorerSystems::Fly), stream.in_set(ExplorerSystems::Terrains)).chain(),
            );
            app.update();
            Self { app, _folder: folder }
        }

        fn session(&mut self) -> Mut<'_, Session> {
            self.app.world_mut().resource_mut()
        }

        /// One frame, in which the ground is moved.
        fn set_ground(&mut self, ground: f64) {
            self.session().workbench.set(&["params", "ground"], ground);
            self.session().workbench.finish_step();
            self.app.update();
        }

        /// The camera's y once no check is outstanding.
        fn settled_y(&mut self) -> f64 {
            self.app.insert_resource(Climb(0.0));
            self.app.update();
            while self.app.world().resource::<Clearance>().check.is_some() {
                thread::yield_now();
                self.app.update();
            }
            self.session().view.pose.at[1]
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
        explorer.session().view.pose.at[1] = 100.0;
        explorer.set_ground(150.0);
        assert_eq!(explorer.settled_y(), 100.0);
    }

    #[test]
    fn undo_and_a_flip_to_a_count_as_edits() {
        let returns: [fn(&mut Session); 2] = [|session| session.workbench.undo(), |session| session.flip()];
        for return_to_high_ground in returns {
            let mut explorer = Explorer::new(150.0, 200.0);
            explorer.session().pin();
            explorer.session().split = Split::OnlyB;
            explorer.set_ground(60.0);
            explorer.session().view.pose.at[1] = 90.0;
            assert_eq!(explorer.settled_y(), 90.0);
            return_to_high_ground(&mut explorer.session());
            assert!(explorer.settled_y() > 150.0);
        }
    }
}
