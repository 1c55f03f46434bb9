//! The terrain entity, and the systems that stream its tiles.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::window::RequestRedraw;

use super::query::TerrainQuery;
use super::viewer::{PlacedViewer, Viewers};
use super::workers::Workers;
use super::{TerrainSystems, TileStyle};
use crate::lod::{Flaw, Stream, TileSet};
use crate::recipe::{Palette, Recipe};
use crate::terrain::World;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, apply_recipes.in_set(TerrainSystems::ApplyRecipes))
        .add_systems(PostUpdate, stream_tiles.in_set(TerrainSystems::Stream))
        .add_observer(stop_streaming);
}

/// An endless voxel terrain.
///
/// Once its recipe has loaded, the entity gains a [`TerrainStream`] and a [`TerrainQuery`], and its tiles become its
/// children. It regenerates whenever the recipe asset or the handle changes.
///
/// One unit is one block. The entity's `Transform` may move it, turn it and scale it evenly.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, Visibility)]
pub struct VoxelTerrain {
    /// The world.
    pub recipe: Handle<Recipe>,
    /// Whether it is shown as blocks, cut open, or as a smooth surface.
    pub style: TileStyle,
    /// How long the frame in which it changes may wait for a first picture of the new world. An editor that waits shows
    /// each edit a frame sooner. By default it never waits, and the old world stays on show meanwhile.
    pub edit_wait: Duration,
}

impl VoxelTerrain {
    /// The world of `recipe`, shown as blocks.
    pub fn new(recipe: Handle<Recipe>) -> Self {
        Self { recipe, style: TileStyle::PLAIN, edit_wait: Duration::ZERO }
    }
}

/// The streaming of one terrain's tiles. The plugin adds it when the recipe has loaded.
#[derive(Component)]
pub struct TerrainStream {
    pub(crate) stream: Stream,
    workers: Workers,
    /// The asset that the stream's newest world was made from, and its [`Recipe::terrain_digest`].
    asset: AssetId<Recipe>,
    digest: u64,
    /// The colours of that world. They can change without any tile being made again.
    palette: Palette,
    pub(super) viewers: Vec<PlacedViewer>,
}

impl TerrainStream {
    /// Whether the tiles are those of the newest recipe, and as fine as every viewer wants.
    pub fn is_settled(&self) -> bool {
        self.stream.is_settled()
    }

    /// From 0 after a change to 1 when settled.
    pub fn progress(&self) -> f32 {
        self.stream.progress()
    }

    /// How many tiles are still to be made.
    pub fn pending_tiles(&self) -> usize {
        self.stream.pending_tiles()
    }

    /// How many times wider than asked for the columns are, to stay within 256 MiB of geometry. Usually 1.
    pub fn coarsening(&self) -> f32 {
        self.stream.coarsening()
    }

    /// What is wrong with the tiles, if anything. It is cleared when the terrain regenerates.
    pub fn flaw(&self) -> Option<Flaw> {
        self.stream.flaw()
    }

    /// Makes every tile again, although the recipe has not changed.
    pub fn regenerate(&mut self) {
        self.stream.set_world(World::new(self.stream.world().recipe().clone()));
    }

    /// The colours of `tiles`, which belong to an earlier world for a moment after an edit.
    pub(super) fn palette_of<'a>(&'a self, tiles: &'a TileSet) -> &'a Palette {
        if Arc::ptr_eq(&tiles.world, self.stream.world()) { &self.palette } else { &tiles.world.recipe().palette }
    }
}

fn apply_recipes(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<Recipe>>,
    recipes: Res<Assets<Recipe>>,
    new_terrains: Query<(Entity, &VoxelTerrain), Without<TerrainStream>>,
    mut terrains: Query<(Entity, &VoxelTerrain, &mut TerrainStream)>,
) {
    let events: Vec<_> = events.read().collect();
    for (entity, terrain, mut state) in &mut terrains {
        let asset = terrain.recipe.id();
        let is_changed =
            state.asset != asset || events.iter().any(|event| event.is_modified(asset) || event.is_added(asset));
        let Some(recipe) = recipes.get(asset).filter(|_| is_changed) else { continue };
        state.asset = asset;
        state.palette = recipe.palette.clone();
        let digest = recipe.terrain_digest();
        if digest != state.digest {
            state.digest = digest;
            state.stream.set_world(World::new(recipe.clone()));
            commands.entity(entity).insert(TerrainQuery::new(Arc::clone(state.stream.world())));
        }
    }

    for (entity, terrain) in &new_terrains {
        let Some(recipe) = recipes.get(&terrain.recipe) else { continue };
        let digest = recipe.terrain_digest();
        // A second terrain with the same blocks starts with the tiles of the first.
        let stream = match terrains.iter().find(|(.., other)| other.digest == digest) {
            Some((.., other)) => other.stream.fork(),
            None => Stream::new(Arc::new(World::new(recipe.clone()))),
        };
        let query = TerrainQuery::new(Arc::clone(stream.world()));
        let state = TerrainStream {
            stream,
            workers: Workers::default(),
            asset: terrain.recipe.id(),
            digest,
            palette: recipe.palette.clone(),
            viewers: Vec::new(),
        };
        commands.entity(entity).insert((state, query));
    }
}

fn stream_tiles(
    mut terrains: Query<(&VoxelTerrain, &mut TerrainStream, &GlobalTransform, Option<&RenderLayers>)>,
    viewers: Viewers,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    for (terrain, state, transform, layers) in &mut terrains {
        let state = state.into_inner();
        state.viewers = viewers.of_terrain(transform, layers);
        let viewers: Vec<_> = state.viewers.iter().map(|viewer| viewer.settings.with_camera(viewer.camera)).collect();
        let start = Instant::now();
        let is_edited = state.stream.starts_afresh(&terrain.style);
        loop {
            state.stream.update(&viewers, &terrain.style);
            state.workers.serve(state.stream.queue());
            let time_left = terrain.edit_wait.saturating_sub(start.elapsed());
            if !is_edited || state.stream.is_current() || time_left.is_zero() {
                break;
            }
            state.stream.queue().wait_until_idle(time_left);
        }

        // An app that draws only on input would otherwise stop with the tiles half made.
        if !state.is_settled() {
            redraw.write(RequestRedraw);
        }
    }
}

fn stop_streaming(removed: On<Remove, VoxelTerrain>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(TerrainStream, TerrainQuery)>();
}
