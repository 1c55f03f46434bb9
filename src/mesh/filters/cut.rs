//! A clipping plane: takes away the blocks on one side of a plane, to show what is inside the ground.

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use crate::density::Axis;
use crate::recipe::BlockId;
use crate::terrain::{SPAN, TILE_WIDTH, Tile, TileKey, bits_below, sample_offset};

/// One side of a plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// West of the plane, below it, or north of it.
    Lower,
    /// East of the plane, above it, or south of it.
    Higher,
}

/// A plane through the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The axis that it stands across.
    pub axis: Axis,
    /// The coordinate of the last blocks that stay, which make the cut face.
    pub at: i64,
    /// The side that stays.
    pub keep: Side,
}

/// What a [`Cut`] leaves of a tile. It is equal for all planes that leave the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Remains {
    /// The tile and its apron are untouched.
    Whole,
    /// The plane goes through the tile, or along its side.
    Part(TileCut),
    /// The tile is all on the side that goes.
    Nothing,
}

/// A plane through one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileCut {
    /// The axis that it stands across.
    pub axis: Axis,
    /// The column or layer of the cut face.
    pub last: i32,
    /// The side that stays.
    pub keep: Side,
}

impl Cut {
    /// What is left of the tile `key`, in a world of these `heights`. A wide column goes by where it is sampled.
    pub fn remains(self, key: TileKey, heights: &Range<i32>) -> Remains {
        let (first, stride, count) = match self.axis {
            Axis::Y => (heights.start.into(), 1, heights.len()),
            _ => (key.origin()[self.axis as usize / 2] + sample_offset(0, key.stride()), key.stride(), TILE_WIDTH),
        };
        let offset = self.at - first;
        let stride = i64::from(stride);
        let count = count as i64;
        let (last, kept) = match self.keep {
            Side::Lower => (offset.div_euclid(stride), offset.div_euclid(stride) + 1),
            Side::Higher => (-(-offset).div_euclid(stride), count + (-offset).div_euclid(stride)),
        };
        match kept {
            ..=0 => Remains::Nothing,
            _ if kept > count => Remains::Whole,
            // Here `last` is within the tile.
            _ => Remains::Part(TileCut { axis: self.axis, last: last as i32, keep: self.keep }),
        }
    }
}

impl TileCut {
    /// Empties the side that goes. Water in the cut face becomes a solid block, so that it shows as plainly as rock.
    pub fn apply(self, tile: &mut Tile) {
        let beyond = tile.height.max(SPAN) as i32;
        let kept = if self.keep == Side::Lower { -1..self.last + 1 } else { self.last..beyond };
        for mask in [&mut tile.solid, &mut tile.water, &mut tile.lava] {
            for (plane, words) in mask.planes_mut().iter_mut().enumerate() {
                for (column, word) in words.iter_mut().enumerate() {
                    *word &= self.bits(&kept, plane, column);
                }
            }
        }
        for plane in 0..tile.water.planes().len() {
            for column in 0..SPAN * SPAN {
                let wet = tile.water.plane(plane)[column] & self.bits(&(self.last..self.last + 1), plane, column);
                if wet != 0 {
                    tile.water.planes_mut()[plane][column] ^= wet;
                    tile.solidify(plane, column, wet, BlockId::WATER);
                }
            }
        }
        if (self.axis, self.keep) == (Axis::Y, Side::Lower) {
            for top in tile.tops.iter_mut() {
                *top = top.min(kept.end as f32);
            }
        }
    }

    /// The bits of one word whose column or layer along the axis is within `range`.
    #[inline(always)]
    fn bits(self, range: &Range<i32>, plane: usize, column: usize) -> u32 {
        let all_if = |from_apron: usize| if range.contains(&(from_apron as i32 - 1)) { u32::MAX } else { 0 };
        match self.axis {
            Axis::X => all_if(column / SPAN),
            Axis::Y => bits_below(range.end, plane) & !bits_below(range.start, plane),
            Axis::Z => all_if(column % SPAN),
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::terrain::tests::small_world;
    use crate::terrain::{BlockPos, Generator, Stage, World};

    /// Hills with soil, a sea, and caves above and below its level.
    pub fn cavernous() -> World {
        let soil = "[[surface]]\ntop = 'grass'\nunder = 'dirt'";
        small_world("", "min(30 + 60 * land(x, z) - y, 0.25 - fine(x, y, z))", soil)
    }

    /// A block at which one of the tile's columns is sampled.
    pub fn random_block(random: &mut Rng, key: TileKey) -> BlockPos {
        let [x, z] = key.origin().map(|origin| origin + sample_offset(random.isize(0..64), key.stride()));
        BlockPos { x, y: random.i32(-16..64), z }
    }

    #[test]
    fn one_side_stays_as_it_was_and_the_other_is_air() {
        let world = cavernous();
        let mut generator = Generator::default();
        let mut random = Rng::with_seed(3);
        let mut cuts_through = 0;
        for _ in 0..120 {
            let key = TileKey { level: random.u8(0..3), x: random.i32(-2..2), z: random.i32(-2..2) };
            let whole = generator.generate(&world, key, Stage::Full);
            let axis = [Axis::X, Axis::Y, Axis::Z][random.usize(..3)];
            let along = |block: BlockPos| [block.x, block.y.into(), block.z][axis as usize];
            let at = along(random_block(&mut random, key)) + random.i64(-40..40);
            let keep = if random.bool() { Side::Lower } else { Side::Higher };
            let remains = Cut { axis, at, keep }.remains(key, &(-16..64));
            let mut tile = whole.clone();
            if let Remains::Part(cut) = remains {
                cut.apply(&mut tile);
                cuts_through += 1;
            }
            for block in (0..2000).map(|_| random_block(&mut random, key)) {
                let stays = if keep == Side::Lower { along(block) <= at } else { along(block) >= at };
                let left = if remains == Remains::Nothing { Some(BlockId::AIR) } else { tile.block(block) };
                assert_eq!(left, if stays { whole.block(block) } else { Some(BlockId::AIR) }, "{remains:?} {block:?}");
            }
        }
        assert!((60..120).contains(&cuts_through));
    }
}
