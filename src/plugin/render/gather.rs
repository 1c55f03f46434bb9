//! Gathers, in the main world, what each camera draws of each terrain.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::extract_resource::ExtractResource;
use bevy::window::RequestRedraw;

use super::deferred::{Phase, Scene};
use crate::lod::{DrawnTile, TileSet};
use crate::plugin::tiles::TileEntities;
use crate::plugin::{Sun, TerrainStream, TerrainTile};

/// A scene that rests for longer than this gets its final picture, one TAA sample a frame so that an edit never waits.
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
    last_changed: Instant,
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
            let palette = state.palette_of(shown);
            let same_palette = before.map(|before| &before.scene.palette).filter(|before| ***before == *palette);
            let mut scene = Scene {
                tiles: Arc::clone(&tiles),
                palette: same_palette.cloned().unwrap_or_else(|| Arc::new(palette.clone())),
                camera: viewer.camera,
                settings: viewer.settings,
                sun_direction: transform.rotation().inverse() * *sun.direction,
                phase: Phase::Changing,
            };
            let mut last_changed = Instant::now();
            if let Some(before) = before.filter(|before| before.scene.gives_same_picture(&scene)) {
                last_changed = before.last_changed;
                let has_rested = state.is_settled() && last_changed.elapsed() >= REST_TIME;
                let samples = before.scene.samples_so_far() + usize::from(has_rested);
                scene.phase = Phase::Resting { samples: samples.min(scene.samples_at_rest()) };
            }
            if !scene.is_final() {
                redraw.write(RequestRedraw);
            }
            let units_per_block = transform.scale().x;
            scenes.0.push(SceneEntry { camera: viewer.entity, terrain, scene, units_per_block, last_changed });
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
