//! The game's carvers: caves and canyons, which are chains of blobs along random walks. `terrain/game_carvers` cuts them.

mod paths;
mod read;

pub(crate) use self::paths::{Blob, SOURCE_RADIUS_CHUNKS, Tunnel, Walls};
use super::json::PackFault;
use super::providers::{Anchor, FloatProvider, HeightProvider, IntProvider};

/// The carvers of the biomes of one source.
#[derive(Debug, Default)]
pub(crate) struct Carvers {
    pub all: Vec<Carver>,
    /// For each biome, indices into `all`. `None` keeps the place of a faulty one, since the place is part of the seed.
    pub by_biome: Vec<Vec<Option<usize>>>,
    pub faults: Vec<PackFault>,
    /// Equal for carvers that cut the same blocks.
    pub digest: u64,
}

#[derive(Debug)]
pub(crate) struct Carver {
    /// Of running in a chunk.
    probability: f32,
    y: HeightProvider,
    shape: Shape,
    pub cut: Cut,
}

/// What becomes of the blocks within a carver's blobs.
#[derive(Debug, Hash)]
pub(crate) struct Cut {
    /// The ids of the only blocks that are cut, or if `is_exclusion`, of the only ones that are not.
    pub blocks: Vec<String>,
    pub is_exclusion: bool,
    /// What is cut at or below this becomes lava.
    pub lava_level: Option<Anchor>,
    /// Whether the rest becomes `cave_air`, whatever the sea and the aquifers say.
    pub is_dry: bool,
}

#[derive(Debug)]
enum Shape {
    Cave(Cave),
    Canyon(Canyon),
}

#[derive(Debug)]
struct Cave {
    /// How many points of a chunk its tunnels start from.
    clusters: IntProvider,
    width_factor: FloatProvider,
    height_factor: FloatProvider,
    /// A further factor of the height, until a tunnel forks.
    start_height_factor: FloatProvider,
    room_height_factor: FloatProvider,
    floor_level: FloatProvider,
    thickness: FloatProvider,
    /// Whether one tunnel in ten is up to four times as thick.
    has_thick_tunnels: bool,
}

#[derive(Debug)]
struct Canyon {
    pitch: FloatProvider,
    height_factor: FloatProvider,
    thickness: FloatProvider,
    length_factor: FloatProvider,
    width_factor: FloatProvider,
    /// The mean number of layers between changes of the walls' width.
    smoothness: u32,
    /// Factors of the height at its ends, and what is added to that at its middle.
    end_height: f32,
    middle_height: f32,
}

impl Carvers {
    /// The list that every biome has, if they all have the same.
    pub fn common(&self) -> Option<&[Option<usize>]> {
        let first = self.by_biome.first()?;
        self.by_biome.iter().all(|list| list == first).then_some(first)
    }
}
