//! The camera on foot: a [`Walker`] on the answers of the terrain's [`TerrainQuery`].

use std::ops::Range;

use bevy::ecs::system::SystemParam;
use bevy::math::{DVec3, I64Vec3};
use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::input::{MoveKeys, frame_seconds};
use super::{CameraMode, CameraSystems};
use crate::app::comparison::{Comparison, Split};
use crate::app::notices::Notifier;
use crate::app::terrains::{ShownWorld, Side};
use crate::app::view::CameraPose;
use crate::lod::{Medium, Pose};
use crate::plugin::{TerrainQuery, TerrainSystems};
use crate::recipe::BlockId;
use crate::walk::{Blocks, Controls, Halt, Walker};

/// Tiles are requested this many blocks ahead of the walker, so that it seldom has to wait.
const PREFETCH_BLOCKS: i64 = 12;

pub fn plugin(app: &mut App) {
    let is_walking = || resource_equals(CameraMode::Walk);
    let systems = (restart.run_if(resource_changed::<CameraMode>), walk.run_if(is_walking()));
    // An edit replaces the query. Asking the new one at once gives an answer before the next edit of a drag.
    let prefetch = prefetch.run_if(is_walking()).after(TerrainSystems::ApplyRecipes).before(TerrainSystems::Stream);
    app.init_resource::<Walk>().add_systems(PostUpdate, (systems.chain().in_set(CameraSystems::Move), prefetch));
}

#[derive(Resource, Default)]
struct Walk {
    /// `None` until the blocks beneath the camera have arrived.
    walker: Option<Walker>,
    was_moving: bool,
    /// Where the camera last stood. It goes back there after a fall out of the world.
    last_footing: Option<DVec3>,
}

/// The terrains that can be walked on.
#[derive(SystemParam)]
struct Grounds<'w, 's> {
    terrains: Query<'w, 's, (&'static Side, &'static TerrainQuery, &'static ShownWorld)>,
    comparison: Res<'w, Comparison>,
}

impl Grounds<'_, '_> {
    /// World B, unless only A is on screen.
    fn shown(&self) -> Option<Ground<'_>> {
        let is_only_a = self.comparison.pinned.is_some() && self.comparison.split == Split::OnlyA;
        let wanted = if is_only_a { Side::A } else { Side::B };
        let (_, query, ShownWorld(world)) = self.terrains.iter().find(|(side, ..)| **side == wanted)?;
        Some(Ground { query, heights: world.recipe.min_y..world.recipe.ceiling() })
    }
}

struct Ground<'a> {
    query: &'a TerrainQuery,
    heights: Range<i32>,
}

impl Blocks for Ground<'_> {
    fn medium(&self, block: I64Vec3) -> Option<Medium> {
        // A camera's y is far within the range of an `i32`.
        Some(match self.query.block(block.x, block.y as i32, block.z).ok()? {
            BlockId::AIR => Medium::Air,
            BlockId::WATER => Medium::Water,
            _ => Medium::Ground,
        })
    }

    fn heights(&self) -> Range<i32> {
        self.heights.clone()
    }
}

fn restart(mut walk: ResMut<Walk>) {
    *walk = Walk::default();
}

fn prefetch(grounds: Grounds, camera: Res<CameraPose>) {
    let Some(ground) = grounds.shown() else { return };
    for [x, z] in [[0, 0], [-1, -1], [-1, 1], [1, -1], [1, 1]] {
        ground.medium(camera.eye().floor().as_i64vec3() + I64Vec3::new(x, 0, z) * PREFETCH_BLOCKS);
    }
}

/// What the player does in this frame.
#[derive(SystemParam)]
struct Player<'w> {
    keys: Res<'w, MoveKeys>,
    time: Res<'w, Time<Real>>,
}

impl Player<'_> {
    fn controls(&self, pose: Pose) -> Controls {
        let heading = self.keys.heading(Pose { pitch: 0.0, ..pose }).xz().normalize_or_zero();
        Controls { heading, jump: self.keys.is_space_down, run: self.keys.is_shift_down }
    }
}

fn walk(
    mut walk: ResMut<Walk>,
    mut camera: ResMut<CameraPose>,
    mut mode: ResMut<CameraMode>,
    grounds: Grounds,
    player: Player,
    mut notifier: Notifier,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Some(ground) = grounds.shown() else { return };
    let moved = match walk.walker {
        Some(walker) => walker.after(frame_seconds(&player.time, walk.was_moving), player.controls(camera.0), &ground),
        None => Walker::beneath(camera.eye(), &ground),
    };
    let eye = match moved {
        // The query asks for another frame until its answer is there.
        Err(Halt::Pending) => return,
        Err(Halt::Void) => {
            notifier.info("There is no ground beneath the camera, so it flies");
            *mode = CameraMode::Fly;
            walk.last_footing.unwrap_or(camera.eye())
        }
        Ok(walker) => {
            walk.was_moving = walk.walker.replace(walker) != Some(walker);
            if walk.was_moving {
                redraw.write(RequestRedraw);
            }
            if walker.is_on_ground() {
                walk.last_footing = Some(walker.eye());
            }
            walker.eye()
        }
    };
    let pose = Pose { at: eye.into(), ..camera.0 }.confined();
    camera.set_if_neq(CameraPose(pose));
}

#[cfg(test)]
mod tests {
    use bevy::asset::AssetPlugin;
    use bevy::window::PrimaryWindow;
    use tempfile::TempDir;

    use super::*;
    use crate::app::terrains;
    use crate::app::testing::{Driver, headless_app};
    use crate::picture::View;
    use crate::plugin::TerrainPlugin;
    use crate::recipe::Document;

    /// An explorer that has been told to walk, high over flat ground whose height is a parameter.
    fn walking(folder: &TempDir, ground: f64) -> App {
        let text = format!("sea_level = 0\nparams.ground = {ground}\nfunctions.density = 'ground - y'");
        let pose = Pose { at: [0.5, 90.0, 0.5], ..default() };
        let view = View { pose, distance: 32.0, detail: 32.0, ..default() };
        let mut app = headless_app(folder, Document::new("flat", &text), view);
        app.add_plugins((AssetPlugin::default(), TransformPlugin, TerrainPlugin, terrains::plugin));
        app.world_mut().spawn((Window::default(), PrimaryWindow));
        *app.state_of() = CameraMode::Walk;
        app
    }

    fn run_until(app: &mut App, is_done: impl Fn(&mut App) -> bool) {
        for _ in 0..20_000 {
            app.update();
            if is_done(app) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        panic!("the camera is still at {:?}", app.pose());
    }

    #[test]
    fn the_camera_lands_is_lifted_by_an_edit_and_flies_again_after_a_jump() {
        let folder = TempDir::new().unwrap();
        let app = &mut walking(&folder, 60.0);
        run_until(app, |app| app.pose().at == [0.5, 61.62, 0.5]);
        app.workbench().set(&["params", "ground"], 150);
        run_until(app, |app| app.pose().at == [0.5, 151.62, 0.5]);
        app.move_to([9.0, 20.0, 9.0]);
        app.update();
        assert_eq!((*app.state_of::<CameraMode>(), app.pose().at), (CameraMode::Fly, [9.0, 20.0, 9.0]));
    }

    #[test]
    fn over_the_void_the_camera_stays_and_says_why() {
        let folder = TempDir::new().unwrap();
        let app = &mut walking(&folder, -5.0);
        run_until(app, |app| *app.state_of::<CameraMode>() == CameraMode::Fly);
        assert!(app.pose().at[1] == 90.0 && app.notices()[0].text.contains("no ground"));
    }
}
