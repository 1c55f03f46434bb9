//! `farlands bench chunks` and `farlands bench terrain`: time the generation of chunks, with and without meshing.

use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use serde_json::{Value, json};

use super::common::Common;
use crate::cli::commands::chunk::STAGES;
use crate::cli::options::values::one_of;
use crate::mesh::Mesher;
use crate::terrain::{CHUNK_WIDTH, Generator, Stage, TILE_WIDTH, Tile, TileKey, World};

const CHUNKS_ACROSS_TILE: u64 = (TILE_WIDTH / CHUNK_WIDTH) as u64;

#[derive(clap::Args)]
pub struct Arguments {
    /// Chunks along each side, rounded up to whole tiles of 4
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = clap::value_parser!(u64).range(1..=20_000))]
    side: u64,
    #[command(flatten)]
    pub(super) common: Common,
}

#[derive(clap::Args)]
pub struct TerrainArguments {
    /// How far generation goes
    #[arg(long, default_value = "terrain", value_parser = one_of(STAGES))]
    stage: Stage,
    #[command(flatten)]
    pub(super) square: Arguments,
}

impl TerrainArguments {
    pub(super) fn measure(&self) -> anyhow::Result<Value> {
        let discard = |tile: &Tile| {
            black_box(tile);
        };
        self.square.time(self.stage, || discard)
    }
}

impl Arguments {
    pub(super) fn measure(&self) -> anyhow::Result<Value> {
        let quads = &AtomicU64::new(0);
        let faces = &AtomicU64::new(0);
        let mut figures = self.time(Stage::Full, || {
            let mut mesher = Mesher::default();
            move |tile: &Tile| {
                let mesh = mesher.mesh(tile);
                let area: u32 = mesh.visible().iter().map(|quad| quad.area()).sum();
                quads.fetch_add(mesh.visible().len() as u64, Relaxed);
                faces.fetch_add(area.into(), Relaxed);
            }
        })?;
        for (name, total) in [("quads_per_chunk", quads), ("faces_per_chunk", faces)] {
            figures[name] = json!(total.load(Relaxed) as f64 / self.chunks() as f64);
        }
        Ok(figures)
    }

    fn chunks(&self) -> u64 {
        self.side.next_multiple_of(CHUNKS_ACROSS_TILE).pow(2)
    }

    /// Times generating every tile up to `stage` and consuming it. Each thread calls `new_consumer` once.
    fn time<C: FnMut(&Tile)>(&self, stage: Stage, new_consumer: impl Fn() -> C + Sync) -> anyhow::Result<Value> {
        let world = World::new(self.common.world.load()?.recipe);
        let threads = self.common.world.options.threads();
        let side = self.side.div_ceil(CHUNKS_ACROSS_TILE);
        let next_row = AtomicU64::new(0);
        let start = Instant::now();
        std::thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| {
                    let mut generator = Generator::default();
                    let mut consume = new_consumer();
                    // A row at a time, so that a thread's tiles are neighbours.
                    loop {
                        let x = next_row.fetch_add(1, Relaxed);
                        if x >= side {
                            break;
                        }
                        for z in 0..side {
                            consume(generator.generate(&world, TileKey { level: 0, x: x as i32, z: z as i32 }, stage));
                        }
                    }
                });
            }
        });
        let us_per_chunk = start.elapsed().as_secs_f64() * 1e6 / self.chunks() as f64;
        Ok(json!({ "chunks": self.chunks(), "threads": threads, "us_per_chunk": us_per_chunk }))
    }
}
