//! Runs a world's pipeline of passes on one tile at a time.

use fearless_simd::Level;

use super::pass::Workspace;
use super::pipeline::Stage;
use super::voxel::{Tile, TileKey};
use super::world::World;

/// The buffers that one thread needs to generate tiles, of any world.
pub struct Generator {
    workspace: Workspace,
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

    /// The blocks of one tile. They last until the next call.
    ///
    /// # Panics
    ///
    /// If the key's level is above [`MAX_LEVEL`](super::MAX_LEVEL).
    pub fn generate(&mut self, world: &World, key: TileKey, stage: Stage) -> &Tile {
        world.pipeline(key.level).run(world.compiled(), key, stage, &mut self.workspace);
        &self.workspace.tile
    }
}
