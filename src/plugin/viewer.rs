//! The cameras that view a terrain, and the floating origin that places them in it.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::math::DVec3;
use bevy::prelude::*;

use crate::lod::{CameraView, Perspective, Viewer};
use crate::picture::{DebugView, Quality, View};

/// The picture that tiles are chosen for when a viewer has no camera, or no window yet.
const DEFAULT_PICTURE_SIZE: [u32; 2] = [1920, 1080];

/// Marks an entity that terrains stream their tiles round. If it is a `Camera3d` with a perspective projection,
/// the terrains are also drawn through it.
///
/// It views the terrains that share one of its `RenderLayers`. A number outside its range counts as the nearest end.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct TerrainViewer {
    /// The view distance in blocks, from 16 to 131,072. The projection's far plane does not limit it.
    pub distance: f64,
    /// The radius in blocks that is drawn at full detail.
    pub detail: f64,
    /// The widest that a far column may be on screen, from 2 to 32 pixels.
    pub column_pixels: f32,
    /// How much work goes into each frame.
    pub quality: Quality,
    /// The thickness of the haze, from 0 to 8. A clear day is 1.
    pub haze: f32,
    /// Whether the terrain's own sky is drawn. Without it, the camera's clear colour or `Skybox` shows.
    pub draws_sky: bool,
    /// Whether the terrain tests and writes the camera's depth. Without that it covers the camera's opaque meshes, so
    /// switch it off only for a camera that draws nothing else. That is quicker on a software adapter.
    pub shares_depth: bool,
    /// Shown in place of the ordinary picture.
    pub debug: Option<DebugView>,
    /// Whether the edges of chunks are drawn on the ground.
    pub chunk_borders: bool,
}

impl Default for TerrainViewer {
    fn default() -> Self {
        Self::of_view(&View::default())
    }
}

impl TerrainViewer {
    pub(crate) fn of_view(view: &View) -> Self {
        let &View { distance, detail, column_pixels, quality, haze, debug, chunk_borders, .. } = view;
        Self {
            distance,
            detail,
            column_pixels,
            quality,
            haze,
            draws_sky: true,
            shares_depth: true,
            debug,
            chunk_borders,
        }
    }

    /// What a stream needs to know of it.
    pub(crate) fn with_camera(&self, camera: CameraView) -> Viewer {
        let height = camera.perspective.size[1];
        Viewer { camera, lod: self.quality.lod(self.distance, self.detail, self.column_pixels, height) }
    }

    /// The same settings with every number in its range. NaN becomes the lower end.
    fn clamped(self) -> Self {
        Self {
            distance: self.distance.max(*View::DISTANCES.start()).min(*View::DISTANCES.end()),
            detail: self.detail.max(*View::DETAILS.start()).min(*View::DETAILS.end()),
            column_pixels: self.column_pixels.max(*View::COLUMN_PIXELS.start()).min(*View::COLUMN_PIXELS.end()),
            haze: self.haze.max(*View::HAZES.start()).min(*View::HAZES.end()),
            ..self
        }
    }
}

/// A floating origin: the position, in blocks, that lies at a terrain entity's own origin.
///
/// A `Transform` is `f32`, which is too coarse some tens of thousands of blocks out. To go further, add an offset to
/// this and subtract the same from your entities. No tile is made again.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct TerrainOrigin(pub DVec3);

/// A viewer as one terrain sees it.
#[derive(Clone, Copy)]
pub(super) struct PlacedViewer {
    pub entity: Entity,
    pub settings: TerrainViewer,
    /// In the terrain's blocks.
    pub camera: CameraView,
    /// Whether the terrain can be drawn through it.
    pub is_drawable: bool,
}

type ViewerData =
    (Entity, &'static TerrainViewer, &'static GlobalTransform, Option<&'static Camera>, Option<&'static RenderLayers>);

#[derive(SystemParam)]
pub(super) struct Viewers<'w, 's> {
    origin: Res<'w, TerrainOrigin>,
    viewers: Query<'w, 's, ViewerData>,
}

impl Viewers<'_, '_> {
    /// The viewers of the terrain that has this transform and these layers, in a stable order.
    pub fn of_terrain(&self, terrain: &GlobalTransform, terrain_layers: Option<&RenderLayers>) -> Vec<PlacedViewer> {
        let mut placed = Vec::new();
        for (entity, settings, transform, camera, layers) in self.viewers.iter().sort::<Entity>() {
            if !layers.unwrap_or_default().intersects(terrain_layers.unwrap_or_default()) {
                continue;
            }
            let relative = transform.reparented_to(terrain);
            let eye = self.origin.0 + relative.translation.as_dvec3();
            if !eye.is_finite() || !relative.rotation.is_finite() {
                continue;
            }
            let perspective = camera.and_then(perspective_of);
            let camera = CameraView {
                eye: crate::lod::Pose { at: eye.into(), ..default() }.confined().eye(),
                right: *relative.right(),
                up: *relative.up(),
                ahead: *relative.forward(),
                perspective: perspective.unwrap_or_else(|| Perspective::standard(DEFAULT_PICTURE_SIZE)),
            };
            placed.push(PlacedViewer {
                entity,
                settings: settings.clamped(),
                camera,
                is_drawable: perspective.is_some(),
            });
        }
        placed
    }
}

fn perspective_of(camera: &Camera) -> Option<Perspective> {
    // A minimised window may have no pixels.
    let size = camera.physical_viewport_size().filter(|size| size.min_element() > 0)?;
    let perspective = Perspective::from_matrix(camera.clip_from_view(), size.into());
    if perspective.is_none() && camera.clip_from_view() != Mat4::IDENTITY {
        error_once!("terrain is drawn only through a perspective projection, and a TerrainViewer has another kind");
    }
    perspective
}
