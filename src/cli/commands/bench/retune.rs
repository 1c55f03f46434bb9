//! `farlands bench retune`: times streaming a settled world again after its seed changes.

use std::time::Instant;

use serde_json::{Value, json};

use super::common::{Common, milliseconds};
use crate::app::offscreen::{OffscreenWorld, start_pool};
use crate::cli::options::conflicts::wrong_call;
use crate::cli::options::{CameraOptions, Framed};
use crate::lod::Stream;
use crate::picture::View;
use crate::terrain::World;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pub(super) common: Common,
    #[command(flatten)]
    camera: CameraOptions,
}

impl Arguments {
    pub(super) fn measure(&self) -> anyhow::Result<Value> {
        if let Some(option) = self.camera.shading_option() {
            return Err(wrong_call(format!(
                "{option} has no effect on `bench retune`, which makes tiles and draws nothing"
            )));
        }
        let Framed { mut document, recipe, view, size } = self.camera.frame(&self.common.world, View::default())?;
        let next_seed = recipe.seed.0.wrapping_add(1);
        start_pool(self.common.world.options.threads());
        let mut world = OffscreenWorld::from(recipe);
        world.stream_until(&view, size, Stream::is_settled)?;

        // Timed from the edit itself, as a slider makes it.
        let start = Instant::now();
        document.set(&["seed"], next_seed)?;
        world.stream.set_world(World::new(document.check()?));
        let mut reach = |stage: fn(&Stream) -> bool| {
            world.stream_until(&view, size, stage)?;
            anyhow::Ok((milliseconds(start), world.stream.shown().map(|shown| shown.tiles.clone()).unwrap_or_default()))
        };
        let (first_picture_ms, first_tiles) = reach(Stream::is_current)?;
        let (settled_ms, tiles) = reach(Stream::is_settled)?;
        Ok(json!({
            "first_picture_ms": first_picture_ms,
            "first_picture_tiles": first_tiles.len(),
            "settled_ms": settled_ms,
            "tiles": tiles.len(),
            "quads": tiles.iter().map(|tile| tile.mesh.visible().len()).sum::<usize>(),
            "triangles": tiles.iter().flat_map(|tile| &tile.mesh.sheet).map(|ground| ground.triangles().len()).sum::<usize>(),
            "mesh_bytes": tiles.iter().map(|tile| tile.mesh.bytes()).sum::<usize>(),
            "coarsening": world.stream.coarsening(),
        }))
    }
}
