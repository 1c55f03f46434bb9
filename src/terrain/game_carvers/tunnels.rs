//! Finds the tunnels that may cut a tile or the ring of chunks round it.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DVec2, IVec2};

use crate::datapack::WorldHeights;
use crate::datapack::carvers::{SOURCE_RADIUS_CHUNKS, Tunnel};
use crate::density::QUART;
use crate::recipe::Recipe;
use crate::terrain::game_biomes::{BiomeSampler, ClimatePrograms};
use crate::terrain::voxel::{CHUNK_WIDTH, TILE_WIDTH, TileKey};

/// The cache starts afresh past this many blobs, which take 14 MB.
const MOST_BLOBS_KEPT: usize = 1 << 18;
const CHUNK_BLOCKS: i32 = CHUNK_WIDTH as i32;

/// One run of a carver.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Run {
    source: IVec2,
    /// An index into the world's carvers.
    carver: usize,
    seed: i64,
}

/// One thread's cache, and what it has found for the last tile.
#[derive(Default)]
pub(crate) struct NearbyTunnels {
    traced: HashMap<Run, Arc<[Tunnel]>>,
    blob_count: usize,
    /// The digest of the carvers, and the heights, that `traced` is for.
    world: Option<(u64, WorldHeights)>,
    /// In the game's order.
    nearby: Vec<(Run, Arc<[Tunnel]>)>,
}

impl NearbyTunnels {
    /// The chunks of a tile at full detail, and `rim` rings of chunks round it.
    pub fn chunks(key: TileKey, rim: i32) -> impl Iterator<Item = IVec2> {
        let first = IVec2::from(key.origin().map(|blocks| (blocks / i64::from(CHUNK_BLOCKS)) as i32));
        let along = -rim..(TILE_WIDTH / CHUNK_WIDTH) as i32 + rim;
        along.clone().flat_map(move |x| along.clone().map(move |z| first + IVec2::new(x, z)))
    }

    pub fn find(&mut self, recipe: &Recipe, climate: &ClimatePrograms, biomes: &mut BiomeSampler, key: TileKey) {
        let carvers = &climate.source.carvers;
        let heights = recipe.world_heights();
        let world = Some((carvers.digest, heights.clone()));
        if self.world != world || self.blob_count > MOST_BLOBS_KEPT {
            *self = Self { world, ..Self::default() };
        }
        let sources = Vec::from_iter(Self::chunks(key, 1 + SOURCE_RADIUS_CHUNKS));
        let lists = match carvers.common() {
            Some(list) => vec![list; sources.len()],
            None => {
                let cell = |source: &IVec2| [source.x, 0, source.y].map(|chunks| chunks * (CHUNK_BLOCKS / QUART));
                let biomes = biomes.at_cells(climate, &Vec::from_iter(sources.iter().map(cell)));
                biomes.iter().map(|biome| &carvers.by_biome[biome.index()][..]).collect()
            }
        };
        let low = DVec2::from(key.origin().map(|blocks| blocks as f64)) - f64::from(CHUNK_BLOCKS);
        let high = low + (TILE_WIDTH + 2 * CHUNK_WIDTH) as f64;
        self.nearby.clear();
        for (&source, list) in sources.iter().zip(lists) {
            for (place, carver) in (0..).zip(list) {
                let seed = recipe.seed.0.wrapping_add(place);
                let Some(carver) = carver.filter(|&carver| carvers.all[carver].runs_in(seed, source.into())) else {
                    continue;
                };
                let run = Run { source, carver, seed };
                let tunnels = self.traced.entry(run).or_insert_with(|| {
                    let tunnels = carvers.all[carver].trace(seed, source.into(), &heights);
                    self.blob_count += 1 + tunnels.iter().map(Tunnel::blob_count).sum::<usize>();
                    tunnels.into()
                });
                if tunnels.iter().any(|tunnel| overlaps(tunnel, low, high)) {
                    self.nearby.push((run, Arc::clone(tunnels)));
                }
            }
        }
    }

    /// The tunnels that may cut `chunk`, in the game's order, each with the index of its carver.
    pub fn near(&self, chunk: IVec2) -> Vec<(&Tunnel, usize)> {
        let low = chunk.as_dvec2() * f64::from(CHUNK_BLOCKS);
        let high = low + f64::from(CHUNK_BLOCKS);
        let mut near = Vec::new();
        for (run, tunnels) in &self.nearby {
            if (run.source - chunk).abs().max_element() <= SOURCE_RADIUS_CHUNKS {
                near.extend(
                    tunnels.iter().filter(|tunnel| overlaps(tunnel, low, high)).map(|tunnel| (tunnel, run.carver)),
                );
            }
        }
        near
    }
}

fn overlaps(tunnel: &Tunnel, low: DVec2, high: DVec2) -> bool {
    tunnel.bounds[0].cmple(high).all() && low.cmple(tunnel.bounds[1]).all()
}
