//! Positions of blocks, chunks and tiles. x is east, y is up and z is south, as in Minecraft.

use glam::DVec3;

/// Blocks along the side of a chunk.
pub const CHUNK_WIDTH: usize = 16;
/// Columns along the side of a tile: 4×4 chunks at full detail.
pub const TILE_WIDTH: usize = 64;
/// The coarsest level of detail.
pub const MAX_LEVEL: u8 = 26;
/// The world reaches this many blocks from the origin, along x and along z.
pub const WORLD_RADIUS: i64 = 2_000_000_000;

/// A block. It fills the unit cube whose lowest corner this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockPos {
    /// Blocks east of the origin.
    pub x: i64,
    /// Blocks above the origin.
    pub y: i32,
    /// Blocks south of the origin.
    pub z: i64,
}

/// A chunk: 16×16 columns of the world's full height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChunkPos {
    /// Chunks east of the origin.
    pub x: i32,
    /// Chunks south of the origin.
    pub z: i32,
}

/// A tile: 64×64 columns, each 2^`level` blocks wide. Tiles form a quadtree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileKey {
    /// 0 is block for block.
    pub level: u8,
    /// In tiles of this level.
    pub x: i32,
    /// In tiles of this level.
    pub z: i32,
}

/// Where a column is sampled, in blocks from the tile's origin: at its centre, or as near as a block gets.
pub(crate) fn sample_offset(column: isize, stride: u32) -> i64 {
    column as i64 * i64::from(stride) + i64::from(stride / 2)
}

impl ChunkPos {
    /// The x and z of its lowest corner, in blocks.
    pub fn origin(self) -> [i64; 2] {
        [self.x, self.z].map(|chunks| i64::from(chunks) * CHUNK_WIDTH as i64)
    }
}

impl TileKey {
    /// The tile of `level` that holds the column at this x and z, which must be within the world.
    pub fn containing([x, z]: [i64; 2], level: u8) -> Self {
        // A tile is at least 64 blocks wide, so a place in the world fits 32 bits with room to spare.
        let tiles = |blocks: i64| blocks.div_euclid((TILE_WIDTH as i64) << level) as i32;
        Self { level, x: tiles(x), z: tiles(z) }
    }

    /// The width of a column, in blocks.
    pub fn stride(self) -> u32 {
        1 << self.level
    }

    /// The width of the tile, in blocks.
    pub fn width(self) -> i64 {
        (TILE_WIDTH as i64) << self.level
    }

    /// The x and z of its lowest corner, in blocks.
    pub fn origin(self) -> [i64; 2] {
        [self.x, self.z].map(|tiles| i64::from(tiles) * self.width())
    }

    /// The corners of its box between two heights, in blocks.
    pub(crate) fn bounds(self, floor_y: f64, ceiling_y: f64) -> [DVec3; 2] {
        let [x, z] = self.origin().map(|blocks| blocks as f64);
        let width = self.width() as f64;
        [DVec3::new(x, floor_y, z), DVec3::new(x + width, ceiling_y, z + width)]
    }

    /// The tile of the next coarser level that holds this one.
    pub fn parent(self) -> Self {
        Self { level: self.level + 1, x: self.x >> 1, z: self.z >> 1 }
    }

    /// The four tiles of the next finer level. The level must be above 0.
    pub fn children(self) -> [Self; 4] {
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| Self {
            level: self.level - 1,
            x: 2 * self.x + x,
            z: 2 * self.z + z,
        })
    }

    /// The tile of the same level that is this many tiles away.
    pub fn offset(self, x: i32, z: i32) -> Self {
        Self { level: self.level, x: self.x + x, z: self.z + z }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negative_positions_round_down() {
        let tile = |x| TileKey::containing([x, 0], 0);
        assert_eq!([0, 63, -1, -64, -65].map(|x| tile(x).x), [0, 0, -1, -1, -2]);
        assert_eq!([-1, -2].map(|x| ChunkPos { x, z: 0 }.origin()[0]), [-16, -32]);
        assert_eq!(tile(-65).parent(), TileKey::containing([-65, 0], 1));
        assert!(tile(-65).parent().children().contains(&tile(-65)));
    }
}
