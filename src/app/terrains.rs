//! Worlds A and B as two terrain entities of the [`TerrainPlugin`](crate::plugin::TerrainPlugin), each with a camera.

use std::sync::Arc;

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, SubCameraView, Viewport};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::ExplorerSystems;
use super::session::{Checked, Session, Split};
use crate::lod::{CameraView, FIELD_OF_VIEW_DEGREES, TileSet};
use crate::plugin::render::Scenes;
use crate::plugin::{Sun, TerrainOrigin, TerrainStream, TerrainViewer, VoxelTerrain};
use crate::recipe::Recipe;

pub fn plugin(app: &mut App) {
    let systems = (follow_worlds, follow_view, split_window);
    app.add_systems(Startup, spawn_cameras).add_systems(PostUpdate, systems.chain().in_set(ExplorerSystems::Terrains));
}

/// Which of the two worlds a terrain or a camera shows.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The pinned world, on the left. It has a terrain only while there is one.
    A,
    /// The world that is being tuned.
    B,
}

impl Side {
    fn layers(self) -> RenderLayers {
        RenderLayers::layer(self as usize)
    }
}

/// The world whose recipe a terrain was last given.
#[derive(Component)]
pub struct ShownWorld(pub Arc<Checked>);

/// One world, in its part of the window.
#[derive(Clone)]
pub struct Pane {
    pub tiles: Arc<TileSet>,
    pub camera: CameraView,
    /// In pixels. It is empty while the world is out of sight.
    pub viewport: URect,
}

/// Reads the explorer's terrains.
#[derive(SystemParam)]
pub struct Terrains<'w, 's> {
    terrains: Query<'w, 's, (&'static Side, &'static TerrainStream, &'static ShownWorld)>,
    cameras: Query<'w, 's, (&'static Side, Entity, &'static Camera)>,
    scenes: Option<Res<'w, Scenes>>,
}

impl Terrains<'_, '_> {
    pub fn get(&self, side: Side) -> Option<(&TerrainStream, &Checked)> {
        self.terrains.iter().find(|(other, ..)| **other == side).map(|(_, stream, world)| (stream, &*world.0))
    }

    pub fn streams(&self) -> impl Iterator<Item = &TerrainStream> {
        self.terrains.iter().map(|(_, stream, _)| stream)
    }

    pub fn are_settled(&self) -> bool {
        self.get(Side::B).is_some() && self.streams().all(TerrainStream::is_settled)
    }

    /// What the last frame showed: B, and then A if there is one.
    pub fn panes(&self) -> Vec<Pane> {
        let pane = |side| {
            let (_, entity, camera) = self.cameras.iter().find(|(other, ..)| **other == side)?;
            let scene = &self.scenes.as_ref()?.0.iter().find(|entry| entry.camera == entity)?.scene;
            let viewport = camera.physical_viewport_rect().filter(|_| camera.is_active).unwrap_or_default();
            Some(Pane { tiles: Arc::clone(&scene.tiles), camera: scene.camera, viewport })
        };
        [Side::B, Side::A].into_iter().map_while(pane).collect()
    }
}

/// The window's size in pixels. A minimised window may report none.
pub fn pixels(window: &Window) -> [u32; 2] {
    window.physical_size().max(UVec2::splat(2)).into()
}

fn spawn_cameras(mut commands: Commands) {
    for side in [Side::A, Side::B] {
        // The panel's camera comes last, and writes the picture that all three share to the window.
        let camera = Camera {
            order: side as isize - 2,
            clear_color: ClearColorConfig::None,
            output_mode: CameraOutputMode::Skip,
            ..default()
        };
        let projection = PerspectiveProjection { fov: FIELD_OF_VIEW_DEGREES.to_radians(), ..default() };
        commands.spawn((
            side,
            side.layers(),
            Camera3d::default(),
            camera,
            Projection::from(projection),
            TerrainViewer::default(),
            Msaa::Off,
            Tonemapping::None,
        ));
    }
}

type TerrainData<'a> = (Entity, &'a Side, &'a VoxelTerrain, &'a mut ShownWorld, Option<&'a mut TerrainStream>);

/// Spawns and despawns the terrains, and keeps their recipe assets up to date.
fn follow_worlds(
    mut commands: Commands,
    mut session: ResMut<Session>,
    mut recipes: ResMut<Assets<Recipe>>,
    mut terrains: Query<TerrainData>,
) -> Result {
    let must_regenerate = session.workbench.take_regeneration();
    for (side, wanted) in [(Side::A, session.pinned.as_ref()), (Side::B, Some(session.workbench.shown()))] {
        let existing = terrains.iter_mut().find(|(_, other, ..)| **other == side);
        match (existing, wanted) {
            (None, None) => {}
            (None, Some(world)) => {
                let terrain = VoxelTerrain::new(recipes.add(world.recipe.clone()));
                commands.spawn((side, side.layers(), terrain, ShownWorld(Arc::clone(world))));
            }
            (Some((entity, ..)), None) => commands.entity(entity).despawn(),
            (Some((_, _, terrain, mut shown, stream)), Some(world)) => {
                // A recipe with other blocks regenerates by itself.
                if let Some(mut stream) = stream.filter(|_| must_regenerate && side == Side::B)
                    && shown.0.recipe.terrain_digest() == world.recipe.terrain_digest()
                {
                    stream.regenerate();
                }
                if !Arc::ptr_eq(&shown.0, world) {
                    recipes.insert(&terrain.recipe, world.recipe.clone())?;
                    shown.0 = Arc::clone(world);
                }
            }
        }
    }
    Ok(())
}

/// The cameras stay at Bevy's origin, and the floating origin moves, so that they are exact anywhere.
fn follow_view(
    session: Res<Session>,
    mut origin: ResMut<TerrainOrigin>,
    mut sun: ResMut<Sun>,
    mut cameras: Query<(&mut Transform, &mut TerrainViewer)>,
    mut terrains: Query<&mut VoxelTerrain>,
) {
    let view = &session.view;
    origin.set_if_neq(TerrainOrigin(view.pose.eye()));
    sun.set_if_neq(Sun::at_hour(view.time));
    let [right, up, ahead] = view.pose.axes();
    let rotation = Quat::from_mat3(&Mat3::from_cols(right, up, -ahead)).normalize();
    for (mut transform, mut viewer) in &mut cameras {
        transform.set_if_neq(Transform::from_rotation(rotation));
        viewer.set_if_neq(TerrainViewer::of_view(view));
    }
    for terrain in &mut terrains {
        terrain.map_unchanged(|terrain| &mut terrain.style).set_if_neq(view.style());
    }
}

fn split_window(
    session: Res<Session>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut cameras: Query<(&Side, &mut Camera)>,
) {
    let size = UVec2::from(pixels(&window));
    let split = if session.pinned.is_some() { session.split } else { Split::OnlyB };
    let divider = match split {
        Split::Wipe => ((session.wipe * size.x as f32) as u32).min(size.x),
        Split::Side => size.x / 2,
        Split::OnlyA => size.x,
        Split::OnlyB => 0,
    };
    for (side, mut camera) in &mut cameras {
        let columns = if *side == Side::A { 0..divider } else { divider..size.x };
        let is_partial = !columns.is_empty() && columns != (0..size.x);
        let corner = UVec2::new(columns.start, 0);
        let part = UVec2::new(columns.end - columns.start, size.y);
        // An inactive camera goes on streaming, so that flipping to it is instant.
        camera.is_active = !columns.is_empty();
        camera.viewport = is_partial.then(|| Viewport { physical_position: corner, physical_size: part, ..default() });
        camera.sub_camera_view = (is_partial && split == Split::Wipe).then(|| SubCameraView {
            full_size: size,
            offset: corner.as_vec2(),
            size: part,
        });
    }
}

#[cfg(test)]
mod tests {
    use bevy::asset::AssetPlugin;

    use super::*;
    use crate::app::configure_sets;
    use crate::app::session::{Memory, Workbench};
    use crate::app::status::report_flaws;
    use crate::picture::View;
    use crate::plugin::TerrainPlugin;
    use crate::recipe::Document;
    use crate::terrain::tests::unsound_recipe;

    fn settles_without_holes(app: &mut App) -> bool {
        loop {
            app.update();
            let stream = app.world_mut().query::<&TerrainStream>().single(app.world()).unwrap();
            if stream.is_settled() {
                return stream.flaw().is_none();
            }
        }
    }

    #[test]
    fn a_tile_that_fails_is_reported_once_and_the_next_edit_mends_it() {
        let folder = tempfile::tempdir().unwrap();
        let workbench = Workbench::new(Document::open("density").unwrap()).unwrap();
        let view = View { distance: 200.0, detail: 32.0, ..View::default() };
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            AssetPlugin::default(),
            TransformPlugin,
            TerrainPlugin,
            configure_sets,
            plugin,
        ))
        .insert_resource(Session::new(workbench, view, folder.path().into(), Memory::open(folder.path().into())))
        .add_systems(Last, report_flaws);
        app.world_mut().spawn((Window::default(), PrimaryWindow));
        assert!(settles_without_holes(&mut app));

        let handle = app.world_mut().query::<&VoxelTerrain>().single(app.world()).unwrap().recipe.clone();
        app.world_mut().resource_mut::<Assets<Recipe>>().insert(&handle, unsound_recipe()).unwrap();
        assert!(!settles_without_holes(&mut app));
        let mut session = app.world_mut().resource_mut::<Session>();
        assert!(session.notices.pop().unwrap().text.starts_with("part of the landscape could not be made: a bug"));

        app.update();
        app.world_mut().resource_mut::<Session>().workbench.set(&["seed"], 5);
        assert!(settles_without_holes(&mut app) && app.world().resource::<Session>().notices.is_empty());
    }
}
