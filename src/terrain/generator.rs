//! Runs a world's pipeline of passes on one tile at a time.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;

use super::features::{ObjectLog, PlacedObject};
use super::lattice::{HeightSampler, Top};
use super::pass::Workspace;
use super::pipeline::Stage;
use super::voxel::{BlockPos, ChunkPos, Tile, TileBlock, TileKey, column_index};
use super::world::World;
use crate::datapack::File;
#[cfg(any(feature = "bevy", test))]
use crate::density::NoiseMemo;
use crate::recipe::SurfaceRule;

/// The buffers that one thread needs to generate tiles, of any world.
pub struct Generator {
    pub(super) workspace: Workspace,
}

impl Default for Generator {
    fn default() -> Self {
        Self::with_simd(Level::new())
    }
}

impl Generator {
    pub(crate) fn with_simd(simd: Level) -> Self {
        Self { workspace: Workspace::new(simd) }
    }

    /// Runs `work`, in which tiles take what 2D noise samples they can from `memo`, and leave theirs there.
    #[cfg(any(feature = "bevy", test))]
    pub(crate) fn with_memo<T>(&mut self, memo: &mut Option<NoiseMemo>, work: impl FnOnce(&mut Self) -> T) -> T {
        if let Some(memo) = memo {
            memo.rewind();
        }
        self.workspace.noise_memo = memo.take();
        let result = work(self);
        *memo = self.workspace.noise_memo.take();
        result
    }

    /// What the shape pass would put in `Tile::tops` for scattered columns, to within rounding, with no tile.
    pub(crate) fn tops(&mut self, world: &World, columns: &[[i64; 2]]) -> Vec<f32> {
        let recipe = world.recipe();
        let Workspace { simd, scratch, .. } = &mut self.workspace;
        let sampler = scratch.get(|| HeightSampler::new(*simd));
        let in_layers =
            |Top { y, fraction }| (y - recipe.min_y) as f32 + if y == recipe.ceiling() - 1 { 0.5 } else { fraction };
        sampler.tops(recipe, &world.compiled().programs(0).density, columns).into_iter().map(in_layers).collect()
    }

    /// The blocks of one tile. They last until the next call.
    ///
    /// # Panics
    ///
    /// If the key's level is above [`MAX_LEVEL`](super::MAX_LEVEL).
    pub fn generate(&mut self, world: &World, key: TileKey, stage: Stage) -> &Tile {
        world.pipeline(key.level).run(world.compiled(), key, stage, &mut self.workspace);
        &self.workspace.tile
    }

    /// The ids of the game's biomes in the cells of 4×4×4 blocks of a chunk, by x, then y, then z, and the heights that
    /// they span. `None` if the world does not have the game's biomes.
    pub fn chunk_biomes<'w>(&mut self, world: &'w World, chunk: ChunkPos) -> Option<(Vec<&'w str>, Range<i32>)> {
        let cover = world.recipe().game_cover.as_ref()?;
        self.generate(world, TileKey::containing(chunk.origin(), 0), Stage::Biomes);
        let biomes = self.workspace.game_biomes.of_chunk(chunk).into_iter();
        Some((biomes.map(|biome| cover.source.biomes[biome.index()].id.as_str()).collect(), cover.heights.clone()))
    }

    /// The file of the surface rule that decides a block, and that rule's index among the file's values.
    pub(crate) fn surface_rule_at(&mut self, world: &World, block: BlockPos) -> Option<(Arc<File>, usize)> {
        let recipe = world.recipe();
        let surface = recipe.game_cover.as_ref()?.surface.as_ref()?;
        let key = TileKey::containing([block.x, block.z], 0);
        let column = column_index((block.x - key.origin()[0]) as isize, (block.z - key.origin()[1]) as isize);
        self.workspace.surface.traced =
            Some((TileBlock { column, layer: (block.y - recipe.min_y).try_into().ok()? }, None));
        self.generate(world, key, Stage::Surface);
        surface.rules.places.get(self.workspace.surface.traced.take()?.1?).cloned()
    }

    /// The recipe's own rule whose soil is at a block.
    pub(crate) fn soil_rule_at<'w>(&mut self, world: &'w World, block: BlockPos) -> Option<&'w SurfaceRule> {
        let recipe = world.recipe();
        recipe.surface.first()?;
        let key = TileKey::containing([block.x, block.z], 0);
        let column = column_index((block.x - key.origin()[0]) as isize, (block.z - key.origin()[1]) as isize);
        let found = self.generate(world, key, Stage::Full).block(block)?;
        let rule = self.workspace.biomes.rules[column].rule(recipe)?;
        let depth = i64::from(recipe.min_y + self.workspace.biomes.top_layers[column]) - i64::from(block.y);
        let soil = if depth == 0 { rule.top } else { rule.under };
        ((0..=rule.depth.into()).contains(&depth) && found == soil).then_some(rule)
    }

    /// The buildings, trees and scattered models that are centred on a column of one tile, in a fixed order.
    ///
    /// # Panics
    ///
    /// If the key's level is not 0.
    pub fn objects(&mut self, world: &World, key: TileKey) -> Vec<PlacedObject> {
        assert_eq!(key.level, 0, "only a tile at full detail has all of its objects");
        self.workspace.objects = ObjectLog::of_tile(key);
        self.generate(world, key, Stage::Outline);
        std::mem::take(&mut self.workspace.objects).into_objects()
    }
}
