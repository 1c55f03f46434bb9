//! `farlands bench chunks`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use serde_json::{Value, json};

use super::Common;
use crate::mesh::Mesher;
use crate::terrain::{CHUNK_WIDTH, Generator, Stage, TILE_WIDTH, TileKey, World};

const CHUNKS_ACROSS_TILE: u64 = (TILE_WIDTH / CHUNK_WIDTH) as u64;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Chunks along each side, rounded up to whole tiles of 4
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = clap::value_parser!(u64).range(1..=20_000))]
    side: u64,
    #[command(flatten)]
    pub(super) common: Common,
}

impl Arguments {
    pub(super) fn measure(&self) -> anyhow::Result<Value> {
        let world = World::new(self.common.world.load()?.1);
        let (threads, side) = (self.common.world.options.threads(), self.side.div_ceil(CHUNKS_ACROSS_TILE));
        let [next, quads, faces] = [0; 3].map(AtomicU64::new);
        let start = Instant::now();
        std::thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| {
                    let (mut generator, mut mesher) = (Generator::default(), Mesher::default());
                    while let Some(index) = Some(next.fetch_add(1, Relaxed)).filter(|&index| index < side * side) {
                        let key = TileKey { level: 0, x: (index / side) as i32, z: (index % side) as i32 };
                        let mesh = mesher.mesh(generator.generate(&world, key, Stage::Full));
                        quads.fetch_add(mesh.visible().len() as u64, Relaxed);
                        faces.fetch_add(mesh.visible().iter().map(|quad| quad.area()).sum::<u32>().into(), Relaxed);
                    }
                });
            }
        });
        let (seconds, chunks) = (start.elapsed().as_secs_f64(), (side * CHUNKS_ACROSS_TILE).pow(2));
        Ok(json!({
            "chunks": chunks,
            "threads": threads,
            "us_per_chunk": seconds * 1e6 / chunks as f64,
            "quads_per_chunk": quads.into_inner() as f64 / chunks as f64,
            "faces_per_chunk": faces.into_inner() as f64 / chunks as f64,
        }))
    }
}
