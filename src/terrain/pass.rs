//! The interface of a generation pass: what it declares, and what it is given.
//!
//! `passes/mod.rs` lists the steps to add a pass.

use std::any::Any;

use fearless_simd::Level;

use super::compiled::CompiledRecipe;
use super::features::{ObjectLog, PlacementList, Rasterizer, RasterizerMasks, SiteSampler, Surroundings};
use super::game_biomes::{BiomeSampler, TileBiomes};
use super::game_carvers::NearbyTunnels;
use super::game_surface::SurfacePainter;
use super::lattice::{LatticeCache, Voxelizer};
use super::soil::BiomeMap;
use super::voxel::Tile;
use crate::density::NoiseMemo;
use crate::recipe::Recipe;

/// Something that passes produce for a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Data {
    /// `Tile::solid`.
    Solid,
    /// `Tile::tops`.
    Heights,
    /// `Tile::water`, `Tile::lava` and `Tile::opaque_sea`.
    Fluids,
    /// Samples that the shape pass keeps for reuse: `Workspace::lattice_cache`, and the voxelizer's 2D noises.
    Samples,
    /// `Workspace::biomes` and `Workspace::game_biomes`.
    Biomes,
    /// The materials of the ground's top layers and of its colour bands, in `Tile::materials`.
    Soil,
    /// What the game's surface rules and carvers make of bare terrain: its materials, and some of its shape.
    Cover,
    /// The materials of ores and veins, in `Tile::materials`.
    Ores,
    /// `Workspace::placements`, and what features and trees make of it, with their materials.
    Features,
    /// Caves and buildings that cannot be seen from outside. Without it, passes may leave those out.
    Interior,
}

/// One entry of the pipeline.
pub(crate) struct PassInfo {
    pub name: &'static str,
    /// The data that it uses. An earlier pass must write each, though a stage may skip that pass.
    pub reads: &'static [Data],
    /// What it changes. A stage that omits any of this skips the pass.
    pub writes: &'static [Data],
    /// Prepares the pass for a world and a level of detail. `None` if it has nothing to do there.
    pub compile: fn(&Recipe, u8) -> Option<Box<dyn Pass>>,
}

/// A pass, prepared for one world and one level of detail. All threads share it.
pub(crate) trait Pass: Send + Sync {
    /// The result must depend only on the world and the tile's key, not on earlier tiles.
    fn run(&self, context: Context, work: &mut Workspace);
}

/// What is being generated.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub world: &'a CompiledRecipe,
    pub omitted: &'static [Data],
}

impl Context<'_> {
    /// Whether the stage includes `data`.
    pub fn wants(self, data: Data) -> bool {
        !self.omitted.contains(&data)
    }

    /// Whether buried features may be left out of `tile`.
    pub fn is_exterior(self, tile: &Tile) -> bool {
        !self.wants(Data::Interior) || tile.key.level > 0
    }

    pub fn rasterizer<'a>(self, tile: &'a mut Tile, masks: &'a mut RasterizerMasks) -> Rasterizer<'a> {
        let is_exterior = self.is_exterior(tile);
        Rasterizer::new(self.world.recipe(), tile, masks, is_exterior)
    }

    /// What the passes that draw trees and models work with.
    pub fn for_objects<'a>(self, work: &'a mut Workspace) -> (Surroundings<'a>, Rasterizer<'a>)
    where
        Self: 'a,
    {
        let Workspace { tile, biomes, placements, objects, rasterizer_masks, sites, .. } = work;
        let surroundings = Surroundings { world: self.world, biomes, sites, placements, objects };
        (surroundings, self.rasterizer(tile, rasterizer_masks))
    }
}

/// One thread's tile, what passes hand to each other, and their buffers. It is reused from tile to tile.
pub(crate) struct Workspace {
    pub simd: Level,
    pub tile: Tile,
    pub voxelizer: Voxelizer,
    /// A pass lends it to the evaluator that samples 2D noises.
    pub noise_memo: Option<NoiseMemo>,
    pub lattice_cache: LatticeCache,
    pub biomes: Box<BiomeMap>,
    pub game_biomes: TileBiomes,
    pub biome_sampler: BiomeSampler,
    pub surface: SurfacePainter,
    pub tunnels: NearbyTunnels,
    pub placements: PlacementList,
    pub objects: ObjectLog,
    pub rasterizer_masks: RasterizerMasks,
    pub sites: SiteSampler,
    pub scratch: Scratch,
}

impl Workspace {
    pub fn new(simd: Level) -> Self {
        Self {
            simd,
            tile: Tile::empty(),
            voxelizer: Voxelizer::new(simd),
            noise_memo: None,
            lattice_cache: LatticeCache::default(),
            biomes: Box::default(),
            game_biomes: TileBiomes::default(),
            biome_sampler: BiomeSampler::new(simd),
            surface: SurfacePainter::new(simd),
            tunnels: NearbyTunnels::default(),
            placements: PlacementList::default(),
            objects: ObjectLog::default(),
            rasterizer_masks: RasterizerMasks::default(),
            sites: SiteSampler::new(simd),
            scratch: Scratch::default(),
        }
    }
}

/// Buffers that only one pass uses, found by their type.
#[derive(Default)]
pub(crate) struct Scratch(Vec<Box<dyn Any + Send + Sync>>);

impl Scratch {
    /// This thread's `T`, which `create` makes the first time.
    pub fn get<T: Any + Send + Sync>(&mut self, create: impl FnOnce() -> T) -> &mut T {
        if !self.0.iter().any(|buffers| buffers.is::<T>()) {
            self.0.push(Box::new(create()));
        }
        self.0.iter_mut().find_map(|buffers| buffers.downcast_mut()).expect("one of this type was just added")
    }
}
