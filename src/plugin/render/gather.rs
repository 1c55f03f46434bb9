//! Gathers, in the main world, what each camera draws of each terrain.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResource;
use bevy::window::RequestRedraw;

use super::deferred::Scene;
use crate::lod::{DrawnTile, TileSet};
use crate::picture::Quality;
use crate::plugin::tiles::TileEntities;
use crate::plugin::{Sun, TerrainStream, TerrainTile};

/// A camera that rests for longer than this gets a picture with all of its TAA samples.
const REST_TIME: Duration = Duration::from_millis(120);

/// All that is drawn in this frame.
#[derive(Resource, Clone, Default, ExtractResource)]
pub struct Scenes(pub Vec<SceneEntry>);

/// One terrain, through one camera.
#[derive(Clone)]
pub struct SceneEntry {
    pub camera: Entity,
    pub terrain: Entity,
    pub scene: Scene,
    /// The scale of the terrain's entity.
    pub(super) units_per_block: f32,
    last_moved: Option<Instant>,
}

pub(super) fn gather_scenes(
    mut scenes: ResMut<Scenes>,
    terrains: Query<(Entity, &TerrainStream, &TileEntities, &GlobalTransform, &InheritedVisibility)>,
    tile_visibilities: Query<&Visibility, With<TerrainTile>>,
    sun: Res<Sun>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let last_frame = std::mem::take(&mut scenes.0);
    for (terrain, state, tile_entities, transform, visibility) in terrains.iter().sort::<Entity>() {
        let Some(shown) = state.stream.shown().filter(|_| visibility.get()) else { continue };
        let is_hidden = |tile: &DrawnTile| {
            let visibility = tile_entities.of(&tile.mesh).and_then(|entity| tile_visibilities.get(entity).ok());
            visibility == Some(&Visibility::Hidden)
        };
        let tiles = without_hidden(shown, is_hidden);

        for viewer in state.viewers.iter().filter(|viewer| viewer.is_drawable) {
            let before = last_frame.iter().find(|entry| entry.camera == viewer.entity && entry.terrain == terrain);
            let last_moved = match before {
                Some(before) if before.scene.camera != viewer.camera => Some(Instant::now()),
                Some(before) => before.last_moved,
                None => None,
            };
            // Low quality has no TAA, so its last moving frame is already final.
            let is_moving =
                viewer.settings.quality != Quality::Low && last_moved.is_some_and(|time| time.elapsed() < REST_TIME);
            if is_moving {
                redraw.write(RequestRedraw);
            }
            let palette = state.palette_of(shown);
            let same_palette = before.map(|before| &before.scene.palette).filter(|before| ***before == *palette);
            let scene = Scene {
                tiles: Arc::clone(&tiles),
                palette: same_palette.cloned().unwrap_or_else(|| Arc::new(palette.clone())),
                camera: viewer.camera,
                settings: viewer.settings,
                sun_direction: transform.rotation().inverse() * *sun.direction,
                is_moving,
            };
            let units_per_block = transform.scale().x;
            scenes.0.push(SceneEntry { camera: viewer.entity, terrain, scene, units_per_block, last_moved });
        }
    }
}

fn without_hidden(all: &Arc<TileSet>, is_hidden: impl Fn(&DrawnTile) -> bool) -> Arc<TileSet> {
    if !all.tiles.iter().any(&is_hidden) {
        return Arc::clone(all);
    }
    let tiles = all.tiles.iter().filter(|tile| !is_hidden(tile)).cloned().collect();
    Arc::new(TileSet { world: Arc::clone(&all.world), style: all.style.clone(), tiles })
}
