//! The blocks of one tile, as bit masks: one each for solid blocks, water and opaque fluids, and a few for materials.

use std::ops::Range;
use std::sync::Arc;

use super::coords::{BlockPos, CHUNK_WIDTH, ChunkPos, TILE_WIDTH, TileKey, WORLD_RADIUS, sample_offset};
use super::mask::{Mask, Plane, SPAN, bits_below, column_index, set_bits};
use super::materials::Materials;
use super::tints::TintMap;
use crate::recipe::{BlockId, Palette, TintBlend};

/// 64×64 columns and an apron of one more column on each side, so that meshing never waits for a neighbour.
///
/// At every level a layer is one block thick: wider columns with thicker layers would turn far
/// hills into terraces.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    pub(crate) key: TileKey,
    pub(crate) min_y: i32,
    pub(crate) height: usize,
    pub(crate) solid: Mask,
    pub(crate) water: Mask,
    /// Lava and any other fluid that cannot be seen through: see [`Self::opaque_fluid`].
    pub(crate) lava: Mask,
    pub(crate) opaque_sea: OpaqueSea,
    /// Where the game has `cave_air`, unless a later pass has filled it. It is empty in most worlds.
    pub(crate) cave_air: Mask,
    pub(crate) materials: Materials,
    /// How many kinds of block its world has.
    pub(crate) world_kinds: usize,
    /// The layer, with its fraction, at which each column's density last falls through zero.
    pub(crate) tops: Box<Plane<f32>>,
    /// `None` in a world with no tints, and at a stage with no soil.
    pub(crate) tints: Option<Arc<TintMap>>,
}

/// A pack's own sea fluid, if that is neither water nor lava.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OpaqueSea {
    pub block: BlockId,
    /// The part of the tile's `lava` that is this block. It is empty in most worlds.
    pub mask: Mask,
}

impl Default for OpaqueSea {
    fn default() -> Self {
        Self { block: BlockId::LAVA, mask: Mask::default() }
    }
}

impl Tile {
    pub(crate) fn empty() -> Self {
        Self {
            key: TileKey { level: 0, x: 0, z: 0 },
            min_y: 0,
            height: 0,
            solid: Mask::default(),
            water: Mask::default(),
            lava: Mask::default(),
            opaque_sea: OpaqueSea::default(),
            cave_air: Mask::default(),
            materials: Materials::new(),
            world_kinds: BlockId::BUILT_IN,
            tops: Box::new([0.0; _]),
            tints: None,
        }
    }

    /// Makes it another tile, with no solid blocks. Its water and lava are left for the sea pass to overwrite.
    pub(crate) fn reset(&mut self, key: TileKey, min_y: i32, height: usize) {
        self.key = key;
        self.min_y = min_y;
        self.height = height;
        self.solid.clear(height);
        self.materials.reset(height);
        self.opaque_sea = OpaqueSea::default();
        self.cave_air.clear(0);
        self.tops.fill(0.0);
        self.tints = None;
    }

    /// The tints in the middle of the column with this x and z within the tile.
    pub(crate) fn tint_at(&self, column: [usize; 2]) -> TintBlend {
        TintMap::at(self.tints.as_deref(), column.map(|index| index as f32 + 0.5))
    }

    /// The block at `position`, or `None` if that is in another tile.
    pub fn block(&self, position: BlockPos) -> Option<BlockId> {
        let column = self.column([position.x, position.z])?;
        let layer = usize::try_from(i64::from(position.y) - i64::from(self.min_y));
        Some(layer.map_or(BlockId::AIR, |layer| self.block_at(column, layer)))
    }

    /// The name that `palette` or the game has for the block at `position`, or `None` if that is in another tile. The air
    /// of the Nether's tunnels is [`BlockId::AIR`] like any other, but the game calls it `minecraft:cave_air`.
    pub fn block_name<'a>(&self, palette: &'a Palette, position: BlockPos) -> Option<&'a str> {
        let (block, column) = (self.block(position)?, self.column([position.x, position.z])?);
        let layer = usize::try_from(i64::from(position.y) - i64::from(self.min_y));
        let is_cave_air = block == BlockId::AIR && layer.is_ok_and(|layer| self.cave_air.contains(column, layer));
        Some(if is_cave_air { "minecraft:cave_air" } else { &palette[block].name })
    }

    #[inline(always)]
    pub(crate) fn block_at(&self, column: usize, layer: usize) -> BlockId {
        if self.solid.contains(column, layer) {
            self.material(column, layer)
        } else if self.water.contains(column, layer) {
            BlockId::WATER
        } else if self.lava.contains(column, layer) {
            self.opaque_fluid(column, layer)
        } else {
            BlockId::AIR
        }
    }

    /// The highest layer of a column that is not air.
    #[inline(always)]
    pub(crate) fn top_layer(&self, column: usize) -> Option<usize> {
        (0..self.height.div_ceil(32)).rev().find_map(|plane| {
            let bits =
                self.solid.plane(plane)[column] | self.water.plane(plane)[column] | self.lava.plane(plane)[column];
            Some(32 * plane + (bits & bits_below(self.height as i32, plane)).checked_ilog2()? as usize)
        })
    }

    /// The layer and the kind of each block that is not air in some planes of a column, from the bottom up.
    #[inline(always)]
    pub(crate) fn filled(&self, column: usize, planes: Range<usize>) -> impl Iterator<Item = (usize, BlockId)> {
        planes.flat_map(move |plane| {
            let bits =
                [&self.solid, &self.water, &self.lava].iter().fold(0, |bits, mask| bits | mask.plane(plane)[column]);
            set_bits(bits).map(move |bit| (32 * plane + bit, self.block_at(column, 32 * plane + bit)))
        })
    }

    /// The blocks of one of its chunks, indexed `(x·height + y − min_y)·16 + z`.
    pub(crate) fn chunk_blocks(&self, chunk: ChunkPos) -> Vec<BlockId> {
        let mut blocks = vec![BlockId::AIR; CHUNK_WIDTH * CHUNK_WIDTH * self.height];
        let first = self.column(chunk.origin()).expect("the chunk is in this tile");
        for (x, z) in (0..CHUNK_WIDTH).flat_map(|x| (0..CHUNK_WIDTH).map(move |z| (x, z))) {
            let column = first + x * SPAN + z;
            let place = |layer: usize| (x * self.height + layer) * CHUNK_WIDTH + z;
            for plane in 0..self.height.div_ceil(32) {
                let word = |mask: &Mask| mask.plane(plane)[column] & bits_below(self.height as i32, plane);
                let layers = |bits: u32| set_bits(bits).map(|bit| 32 * plane + bit);
                for layer in layers(word(&self.lava)) {
                    blocks[place(layer)] = self.opaque_fluid(column, layer);
                }
                for layer in layers(word(&self.water)) {
                    blocks[place(layer)] = BlockId::WATER;
                }
                let painted = self.materials.masks().iter().fold(0, |bits, mask| bits | word(mask));
                for layer in layers(word(&self.solid) & !painted) {
                    blocks[place(layer)] = BlockId::STONE;
                }
                for layer in layers(word(&self.solid) & painted) {
                    blocks[place(layer)] = self.material(column, layer);
                }
            }
        }
        blocks
    }

    /// The y at which the ground meets the sky at this x and z, with its fraction, or `None` if
    /// that is in another tile. Where there is no ground it is the world's floor.
    pub fn ground_y(&self, place: [i64; 2]) -> Option<f32> {
        Some(self.min_y as f32 + self.tops[self.column(place)?])
    }

    /// The lowest layer, of every fourth, that is mostly open where it has ground above it. From there up, open space is
    /// the air beneath floating land, not caves.
    #[inline(always)]
    pub(crate) fn first_open_layer(&self) -> i32 {
        const LEAST_ROCK: f32 = 0.3;
        for layer in (0..self.height).step_by(4) {
            let rock: u32 = self.solid.plane(layer / 32).iter().map(|word| word >> (layer % 32) & 1).sum();
            let covered: u32 = self.tops.iter().map(|&top| u32::from(top > layer as f32)).sum();
            if rock as f32 <= LEAST_ROCK * covered as f32 {
                return layer as i32;
            }
        }
        self.height as i32
    }

    /// A copy with some of its solid blocks, and no fluids.
    #[cfg(any(feature = "bevy", test))]
    pub(crate) fn with_only(&self, solid: Mask) -> Self {
        let Self { key, min_y, height, world_kinds, .. } = *self;
        let materials = self.materials.clone();
        Self { key, min_y, height, solid, materials, world_kinds, tops: self.tops.clone(), ..Self::empty() }
    }

    fn column(&self, [x, z]: [i64; 2]) -> Option<usize> {
        let origin = self.key.origin();
        let [x, z] = [x.saturating_sub(origin[0]), z.saturating_sub(origin[1])].map(|blocks| blocks >> self.key.level);
        let inside = 0..TILE_WIDTH as i64;
        (inside.contains(&x) && inside.contains(&z)).then(|| column_index(x as isize, z as isize))
    }

    /// The x and z at which a column is sampled. Beyond the edge of the world, that edge.
    #[inline]
    pub(crate) fn column_position(&self, column: usize) -> [i32; 2] {
        let origin = self.key.origin();
        let along = |axis: usize, index: usize| origin[axis] + sample_offset(index as isize - 1, self.key.stride());
        let farthest = WORLD_RADIUS + 2 * TILE_WIDTH as i64;
        [along(0, column / SPAN), along(1, column % SPAN)].map(|blocks| blocks.clamp(-farthest, farthest) as i32)
    }

    /// What a block of `lava` is made of.
    pub(crate) fn opaque_fluid(&self, column: usize, layer: usize) -> BlockId {
        if self.opaque_sea.mask.contains(column, layer) { self.opaque_sea.block } else { BlockId::LAVA }
    }

    /// Changes a block to `id`, if it is stone. Call it only for solid blocks: it would fill an open one.
    pub(crate) fn replace_stone(&mut self, column: usize, layer: usize, id: BlockId) {
        if self.material(column, layer) == BlockId::STONE {
            self.solidify(layer / 32, column, 1 << (layer % 32), id);
        }
    }

    /// Makes the layers `bits` of one column and plane solid, and of kind `id`.
    pub(crate) fn solidify(&mut self, plane: usize, column: usize, bits: u32, id: BlockId) {
        self.solid.planes_mut()[plane][column] |= bits;
        self.materials.set_bits(plane, column, bits, id);
    }

    /// What a solid block is made of.
    #[inline(always)]
    pub(crate) fn material(&self, column: usize, layer: usize) -> BlockId {
        self.materials.block_at(column, layer)
    }
}

/// The y of the ground in a column with this entry in `Tile::tops`. `None` if it has no ground.
#[inline(always)]
pub(crate) fn ground_y(min_y: i32, top: f32) -> Option<f32> {
    (top > 0.0).then_some(min_y as f32 + top)
}

/// A block of a tile or its apron.
#[derive(Clone, Copy)]
pub(crate) struct TileBlock {
    pub column: usize,
    pub layer: usize,
}

impl TileBlock {
    /// In the world, for a tile at full detail.
    #[inline]
    pub fn position(self, tile: &Tile) -> [i32; 3] {
        // The world ends within ±2³¹.
        let [x, z] = tile.key.origin().map(|blocks| blocks as i32 - 1);
        [x + (self.column / SPAN) as i32, tile.min_y + self.layer as i32, z + (self.column % SPAN) as i32]
    }
}
