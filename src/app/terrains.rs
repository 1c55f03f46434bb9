//! Worlds A and B as two terrain entities of the [`TerrainPlugin`](crate::plugin::TerrainPlugin), each with a camera.

use std::sync::Arc;

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Camera3dDepthLoadOp, CameraOutputMode, SubCameraView, Viewport};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::comparison::{Comparison, Split};
use super::document::{CheckedWorld, Regenerate, Workbench};
use super::schedule::ExplorerSystems;
use super::view::{CurrentView, Hardware, ViewSettings};
use crate::lod::{CameraView, TileSet};
use crate::plugin::render::Scenes;
use crate::plugin::{Sun, TerrainOrigin, TerrainStream, TerrainViewer, VoxelTerrain};
use crate::recipe::Recipe;

pub fn plugin(app: &mut App) {
    let systems =
        (follow_worlds.run_if(worlds_changed), follow_view.run_if(view_changed), split_window.run_if(layout_changed));
    app.init_resource::<Panes>()
        .init_resource::<LandscapeArea>()
        .add_systems(Startup, spawn_cameras)
        .add_systems(PostUpdate, systems.chain().in_set(ExplorerSystems::Terrains))
        .add_systems(PostUpdate, record_panes.in_set(ExplorerSystems::Report));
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
pub struct ShownWorld(pub Arc<CheckedWorld>);

/// The part of the window that the tools leave for the landscape, in pixels.
///
/// It shows the middle of a picture that has the window's shape and is just large enough to cover it. So a low, wide area
/// does not widen the field of view, and a screenshot has all that was in sight, whatever the layout.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct LandscapeArea(pub URect);

impl Default for LandscapeArea {
    fn default() -> Self {
        Self::WHOLE_WINDOW
    }
}

impl LandscapeArea {
    pub const WHOLE_WINDOW: Self = Self(URect { min: UVec2::ZERO, max: UVec2::MAX });

    /// It has at least two pixels a side, as `window` does.
    fn within(self, window: UVec2) -> URect {
        let min = self.0.min.min(window - 2);
        URect { min, max: self.0.max.clamp(min + 2, window) }
    }

    /// Turns a share of the area's width into a share of a screenshot's.
    pub fn share_of_picture(self, window: UVec2, share: f32) -> f32 {
        let area = self.within(window).size();
        0.5 + (share - 0.5) * area.x as f32 / covering(area, window).x as f32
    }
}

/// The size of the smallest picture of this `shape` that covers `area`.
fn covering(area: UVec2, shape: UVec2) -> UVec2 {
    let scale = (area.as_vec2() / shape.as_vec2()).max_element();
    (shape.as_vec2() * scale).round().as_uvec2().max(area)
}

/// One world, in its part of the window.
#[derive(Clone)]
pub struct Pane {
    pub tiles: Arc<TileSet>,
    pub camera: CameraView,
    /// In pixels. It is empty while the world is out of sight.
    pub viewport: URect,
}

/// What the last frame showed: B, and then A if there is one.
#[derive(Resource, Default)]
pub struct Panes(pub Vec<Pane>);

/// Reads the explorer's terrains.
#[derive(SystemParam)]
pub struct Terrains<'w, 's> {
    terrains: Query<'w, 's, (&'static Side, &'static TerrainStream, &'static ShownWorld)>,
}

impl Terrains<'_, '_> {
    pub fn get(&self, side: Side) -> Option<(&TerrainStream, &CheckedWorld)> {
        self.terrains.iter().find(|(other, ..)| **other == side).map(|(_, stream, world)| (stream, &*world.0))
    }

    pub fn streams(&self) -> impl Iterator<Item = &TerrainStream> {
        self.terrains.iter().map(|(_, stream, _)| stream)
    }

    pub fn are_settled(&self) -> bool {
        self.get(Side::B).is_some() && self.streams().all(TerrainStream::is_settled)
    }
}

fn record_panes(mut panes: ResMut<Panes>, cameras: Query<(&Side, Entity, &Camera)>, scenes: Option<Res<Scenes>>) {
    let pane = |side| {
        let (_, entity, camera) = cameras.iter().find(|(other, ..)| **other == side)?;
        let scene = &scenes.as_ref()?.0.iter().find(|entry| entry.camera == entity)?.scene;
        let viewport = camera.physical_viewport_rect().filter(|_| camera.is_active).unwrap_or_default();
        Some(Pane { tiles: Arc::clone(&scene.tiles), camera: scene.camera, viewport })
    };
    panes.0 = [Side::B, Side::A].into_iter().map_while(pane).collect();
}

/// What decides the recipes of the terrains.
#[derive(SystemParam)]
struct WantedWorlds<'w> {
    workbench: Res<'w, Workbench>,
    comparison: Res<'w, Comparison>,
    view: Res<'w, ViewSettings>,
}

fn worlds_changed(worlds: WantedWorlds) -> bool {
    worlds.workbench.is_changed() || worlds.comparison.is_changed() || worlds.view.is_changed()
}

/// A new terrain needs the view's style too.
fn view_changed(view: CurrentView, new_terrains: Query<(), Added<VoxelTerrain>>) -> bool {
    view.is_changed() || !new_terrains.is_empty()
}

fn layout_changed(
    comparison: Res<Comparison>,
    area: Res<LandscapeArea>,
    changed_windows: Query<(), Changed<Window>>,
) -> bool {
    comparison.is_changed() || area.is_changed() || !changed_windows.is_empty()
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
        commands.spawn((
            side,
            side.layers(),
            // Nothing uses the depth buffer, so it need not be cleared.
            Camera3d { depth_load_op: Camera3dDepthLoadOp::Load, ..default() },
            camera,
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
    WantedWorlds { workbench, comparison, view }: WantedWorlds,
    mut had_overlay: Local<bool>,
    hardware: Res<Hardware>,
    mut regenerations: MessageReader<Regenerate>,
    mut recipes: ResMut<Assets<Recipe>>,
    mut terrains: Query<TerrainData>,
) -> Result {
    let must_regenerate = regenerations.read().count() > 0;
    let has_overlay = view.shows_biomes();
    let is_overlay_switched = std::mem::replace(&mut *had_overlay, has_overlay) != has_overlay;
    let recipe_of = |world: &CheckedWorld| {
        if has_overlay { world.recipe.clone().with_biome_overlay() } else { world.recipe.clone() }
    };
    for (side, wanted) in [(Side::A, comparison.pinned.as_ref()), (Side::B, Some(workbench.shown()))] {
        let existing = terrains.iter_mut().find(|(_, other, ..)| **other == side);
        match (existing, wanted) {
            (None, None) => {}
            (None, Some(world)) => {
                let terrain = VoxelTerrain::new(recipes.add(recipe_of(world)));
                let terrain = VoxelTerrain { edit_wait: hardware.edit_wait(), ..terrain };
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
                if is_overlay_switched || !Arc::ptr_eq(&shown.0, world) {
                    recipes.insert(&terrain.recipe, recipe_of(world))?;
                    shown.0 = Arc::clone(world);
                }
            }
        }
    }
    Ok(())
}

/// The cameras stay at Bevy's origin, and the floating origin moves, so that they are exact anywhere.
fn follow_view(
    view: CurrentView,
    mut origin: ResMut<TerrainOrigin>,
    mut sun: ResMut<Sun>,
    mut cameras: Query<(&mut Transform, &mut Projection, &mut TerrainViewer)>,
    mut terrains: Query<&mut VoxelTerrain>,
) {
    let view = &view.get();
    origin.set_if_neq(TerrainOrigin(view.pose.eye()));
    sun.set_if_neq(Sun::at_hour(view.time));
    let [right, up, ahead] = view.pose.axes();
    let rotation = Quat::from_mat3(&Mat3::from_cols(right, up, -ahead)).normalize();
    let fov = view.fov.to_radians();
    for (mut transform, mut projection, mut viewer) in &mut cameras {
        if !matches!(&*projection, Projection::Perspective(perspective) if perspective.fov == fov) {
            *projection = PerspectiveProjection { fov, ..default() }.into();
        }
        transform.set_if_neq(Transform::from_rotation(rotation));
        viewer.set_if_neq(TerrainViewer { shares_depth: false, ..TerrainViewer::of_view(view) });
    }
    for terrain in &mut terrains {
        terrain.map_unchanged(|terrain| &mut terrain.style).set_if_neq(view.style());
    }
}

fn split_window(
    comparison: Res<Comparison>,
    area: Res<LandscapeArea>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut cameras: Query<(&Side, &mut Camera)>,
) {
    let window = UVec2::from(pixels(&window));
    let area = area.within(window);
    let size = area.size();
    let split = if comparison.pinned.is_some() { comparison.split } else { Split::OnlyB };
    let divider = match split {
        Split::Wipe => ((comparison.wipe * size.x as f32) as u32).min(size.x),
        Split::Side => size.x / 2,
        Split::OnlyA => size.x,
        Split::OnlyB => 0,
    };
    for (side, mut camera) in &mut cameras {
        let columns = if *side == Side::A { 0..divider } else { divider..size.x };
        // An inactive camera goes on streaming, so that flipping to it is instant.
        camera.is_active = !columns.is_empty();
        let columns = if camera.is_active { columns } else { 0..size.x };
        let corner = UVec2::new(columns.start, 0);
        let part = UVec2::new(columns.end - columns.start, size.y);
        camera.viewport = (part != window).then(|| Viewport {
            physical_position: area.min + corner,
            physical_size: part,
            ..default()
        });
        // Side by side, each half is a view of its own. Otherwise the two share one view.
        let (view_size, shape, corner) = match split {
            Split::Side => (part, UVec2::new(window.x / 2, window.y), UVec2::ZERO),
            _ => (size, window, corner),
        };
        let full_size = covering(view_size, shape);
        let offset = (full_size - view_size).as_vec2() / 2.0 + corner.as_vec2();
        camera.sub_camera_view = (part != full_size).then_some(SubCameraView { full_size, offset, size: part });
    }
}

#[cfg(test)]
mod tests {
    use bevy::asset::AssetPlugin;

    use super::*;
    use crate::app::status;
    use crate::app::testing::{Driver, headless_app};
    use crate::picture::View;
    use crate::plugin::TerrainPlugin;
    use crate::recipe::Document;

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
    fn a_and_b_share_the_area_that_the_tools_leave_as_they_share_a_screenshot() {
        let folder = tempfile::tempdir().unwrap();
        let mut app = headless_app(&folder, Document::open("density").unwrap(), View::default());
        let area = LandscapeArea(URect::new(300, 40, 900, 400));
        app.insert_resource(area).add_systems(Startup, spawn_cameras).add_systems(Update, split_window);
        app.world_mut().spawn((Window { resolution: [1280, 720].into(), ..default() }, PrimaryWindow));
        let pinned = Some(Arc::clone(app.workbench().good()));
        app.insert_resource(Comparison { pinned, split: Split::Wipe, wipe: 0.25 });
        app.update();
        let mut cameras = app.world_mut().query::<(&Side, &Camera)>();
        let [a, b] = [Side::A, Side::B].map(|side| {
            let (_, camera) = cameras.iter(app.world()).find(|(other, _)| **other == side).unwrap();
            let Viewport { physical_position: corner, physical_size: size, .. } = camera.viewport.clone().unwrap();
            (URect::from_corners(corner, corner + size), camera.sub_camera_view.unwrap())
        });
        assert_eq!([a.0, b.0], [URect::new(300, 40, 450, 400), URect::new(450, 40, 900, 400)]);
        assert_eq!((b.1.full_size, a.1.offset.x, b.1.offset.x), (UVec2::new(640, 360), 20.0, 170.0));
        assert_eq!(area.share_of_picture(UVec2::new(1280, 720), 0.25), 170.0 / 640.0);
    }

    #[test]
    fn a_tile_that_fails_is_reported_once_and_the_next_edit_mends_it() {
        let folder = tempfile::tempdir().unwrap();
        let view = View { distance: 200.0, detail: 32.0, ..View::default() };
        let mut app = headless_app(&folder, Document::open("density").unwrap(), view);
        app.add_plugins((AssetPlugin::default(), TransformPlugin, TerrainPlugin, plugin, status::plugin));
        app.world_mut().spawn((Window::default(), PrimaryWindow));
        assert!(settles_without_holes(&mut app));

        let handle = app.world_mut().query::<&VoxelTerrain>().single(app.world()).unwrap().recipe.clone();
        // No valid document has a cell of no height, and generating one divides by zero.
        let mut unsound = app.workbench().recipe().clone();
        unsound.cell.height = 0;
        app.world_mut().resource_mut::<Assets<Recipe>>().insert(&handle, unsound).unwrap();
        assert!(!settles_without_holes(&mut app));
        assert!(app.notices().pop().unwrap().text.starts_with("part of the landscape could not be made: a bug"));

        app.update();
        app.workbench().set(&["seed"], 5);
        app.update();
        let stream = app.world_mut().query::<&TerrainStream>().single(app.world()).unwrap();
        assert_eq!(stream.stream.world().recipe().seed.0, 5, "an edit must start work in its own frame");
        assert!(settles_without_holes(&mut app));
        assert!(app.notices().is_empty());
    }
}
