//! A world that is streamed with no Bevy app, for a picture or a benchmark.

use std::sync::Arc;
use std::time::Duration;

use bevy::tasks::{AsyncComputeTaskPool, TaskPoolBuilder};

use crate::lod::{Flaw, Stream};
use crate::picture::View;
use crate::plugin::render::{Phase, Scene};
use crate::plugin::workers::Workers;
use crate::plugin::{Sun, TerrainViewer};
use crate::recipe::{Palette, Recipe};
use crate::terrain::World;

/// How often finished tiles are collected when there are no frames to do it.
const POLL_INTERVAL: Duration = Duration::from_millis(3);

/// Gives the async compute pool its size. Bevy's default is a quarter of the cores, and at most four threads.
pub fn start_pool(threads: usize) {
    AsyncComputeTaskPool::get_or_init(|| {
        TaskPoolBuilder::new().num_threads(threads).thread_name("terrain".into()).build()
    });
}

pub struct OffscreenWorld {
    pub stream: Stream,
    workers: Workers,
    /// Its colours may be newer than those of the stream's world.
    palette: Arc<Palette>,
    /// Whether the biome overlay has been asked for.
    has_overlay: bool,
}

impl From<Recipe> for OffscreenWorld {
    fn from(recipe: Recipe) -> Self {
        let palette = recipe.palette.clone();
        Self::new(Stream::new(Arc::new(World::new(recipe))), palette)
    }
}

impl OffscreenWorld {
    pub fn new(stream: Stream, palette: Palette) -> Self {
        Self { stream, workers: Workers::default(), palette: Arc::new(palette), has_overlay: false }
    }

    /// Changes to the world of `recipe`. It keeps its tiles if only the colours differ.
    pub fn set_recipe(&mut self, recipe: Recipe) {
        if *self.palette != recipe.palette {
            self.palette = Arc::new(recipe.palette.clone());
        }
        if self.stream.world().recipe().terrain_digest() != recipe.terrain_digest() {
            self.stream.set_world(World::new(recipe));
        }
    }

    /// One frame's worth of streaming, for a picture of `size` pixels. It never waits.
    pub fn update(&mut self, view: &View, size: [u32; 2]) {
        if view.biomes && !self.has_overlay {
            self.add_overlay();
        }
        self.stream.update(&[view.viewer(size)], &view.style());
        self.workers.serve(self.stream.queue());
    }

    /// A stream that was forked from the window has the overlay already, and keeps its tiles.
    fn add_overlay(&mut self) {
        let mut recipe = self.stream.world().recipe().clone();
        recipe.palette = Palette::clone(&self.palette);
        let recipe = recipe.with_biome_overlay();
        self.palette = Arc::new(recipe.palette.clone());
        self.has_overlay = true;
        if recipe.terrain_digest() != self.stream.world().recipe().terrain_digest() {
            self.stream.set_world(World::new(recipe));
        }
    }

    /// Streams until the stream `is_ready`. It fails rather than let a wrong picture be drawn.
    pub fn stream_until(
        &mut self,
        view: &View,
        size: [u32; 2],
        is_ready: impl Fn(&Stream) -> bool,
    ) -> Result<(), Flaw> {
        loop {
            self.update(view, size);
            if let Some(flaw) = self.stream.flaw() {
                return Err(flaw);
            }
            if is_ready(&self.stream) {
                return Ok(());
            }
            self.stream.queue().wait_until_idle(POLL_INTERVAL);
        }
    }

    /// What there is to show so far, if anything.
    pub fn scene(&self, view: &View, size: [u32; 2], phase: Phase) -> Option<Scene> {
        Some(Scene {
            tiles: Arc::clone(self.stream.shown()?),
            palette: Arc::clone(&self.palette),
            camera: view.camera(size),
            settings: TerrainViewer::of_view(view),
            sun_direction: *Sun::at_hour(view.time).direction,
            phase,
        })
    }
}
