//! Paints strokes into a tile's bits.
//!
//! What happens to a block depends on its own column alone, so a tile's rim matches its neighbours.
//! The one exception is the rock that holds back the sea: the rim may lack some, which only adds a hidden face.

use std::ops::Range;

use glam::I64Vec2;

use super::sketch::{Footprint, Paint, Stroke};
use crate::recipe::BlockId;
use crate::terrain::layout::sample_offset;
use crate::terrain::mask::{Mask, SPAN, bits_below, column_index, set_bits};
use crate::terrain::{TILE_WIDTH, Tile};

/// How far below the ground a tunnel still shows from outside, in layers.
const TUNNEL_DEPTH_SEEN: i32 = 14;

/// The masks that a canvas works with, kept from tile to tile.
#[derive(Default)]
pub(super) struct Masks {
    /// The blocks beside, above and below the sea.
    banks: Mask,
    /// What is still bare stone.
    stone: Mask,
}

pub(super) struct Canvas<'a> {
    pub tile: &'a mut Tile,
    pub masks: &'a mut Masks,
    /// What is dug below this layer fills with lava.
    pub lava_layer: i32,
    pub is_exterior: bool,
}

impl Canvas<'_> {
    /// The blocks of the tile and its rim.
    pub fn area(tile: &Tile) -> Footprint {
        let origin = I64Vec2::from(tile.key.origin());
        Footprint { low: origin, high: origin + tile.key.width() - 1 }.grown(tile.key.stride().into())
    }

    /// Must come before any digging.
    #[inline(always)]
    pub fn find_banks(&mut self) {
        let Tile { water, lava, .. } = &*self.tile;
        self.masks.banks.clear(32 * (water.planes().len().max(lava.planes().len()) + 1));
        for fluid in [water, lava] {
            for (index, banks) in self.masks.banks.planes_mut().iter_mut().enumerate().take(fluid.planes().len() + 1) {
                let [below, here, above] = [index.wrapping_sub(1), index, index + 1].map(|plane| fluid.plane(plane));
                for column in 0..SPAN * SPAN {
                    banks[column] |= here[column] << 1 | here[column] >> 1 | below[column] >> 31 | above[column] << 31;
                }
                let mut spread = |to: Range<usize>, from: usize| {
                    banks[to].iter_mut().zip(&here[from..]).for_each(|(bank, fluid)| *bank |= fluid);
                };
                spread(SPAN..SPAN * SPAN, 0);
                spread(0..SPAN * (SPAN - 1), SPAN);
                for row in (0..SPAN * SPAN).step_by(SPAN) {
                    spread(row + 1..row + SPAN, row);
                    spread(row..row + SPAN - 1, row + 1);
                }
            }
        }
    }

    /// Must come before any ore, and after all else that is underground.
    #[inline(always)]
    pub fn find_stone(&mut self) {
        self.masks.stone.copy(&self.tile.solid);
        for material in &self.tile.materials {
            let stone = self.masks.stone.planes_mut().as_flattened_mut();
            stone.iter_mut().zip(material.planes().as_flattened()).for_each(|(stone, other)| *stone &= !other);
        }
    }

    /// A wide column is painted like the block at its centre.
    #[inline(always)]
    pub fn paint(&mut self, stroke: &Stroke) {
        let (key, min_y) = (self.tile.key, i64::from(self.tile.min_y));
        let first = I64Vec2::from(key.origin()) + sample_offset(0, key.stride());
        let Footprint { low, high } = stroke.footprint();
        let low = (-((first - low) >> key.level)).max(I64Vec2::NEG_ONE);
        let high = ((high - first) >> key.level).min(I64Vec2::splat(TILE_WIDTH as i64));
        for x in low.x..=high.x {
            for z in low.y..=high.y {
                let [bottom, top] = stroke.heights(first + (I64Vec2::new(x, z) << key.level));
                self.span(
                    column_index(x as isize, z as isize),
                    (bottom - min_y) as i32..(top - min_y) as i32 + 1,
                    stroke.paint,
                );
            }
        }
    }

    /// The layer of the highest block that a column had before any feature.
    #[inline(always)]
    pub fn ground(&self, column: usize) -> i32 {
        self.tile.tops[column].ceil() as i32 - 1
    }

    /// Paints some layers of one column. They may lie outside the world.
    #[inline(always)]
    pub fn span(&mut self, column: usize, layers: Range<i32>, paint: Paint) {
        let Range { start, end } = match paint {
            Paint::Pave(_) if self.tile.water.contains(column, (self.ground(column) + 1) as usize) => return,
            Paint::Pave(_) => self.ground(column)..self.ground(column) + 1,
            Paint::Hollow if self.tile.key.level > 0 => return,
            Paint::Tunnel if self.is_exterior => {
                layers.start.max(self.ground(column) - TUNNEL_DEPTH_SEEN).max(1)..layers.end
            }
            // The world keeps its floor.
            Paint::Dig | Paint::Tunnel => layers.start.max(1)..layers.end,
            _ => layers,
        };
        let (start, end) = (start.max(0), end.min(self.tile.height as i32));
        if start < end {
            for plane in start as usize / 32..=(end - 1) as usize / 32 {
                self.word(plane, column, bits_below(end, plane) & !bits_below(start, plane), paint);
            }
        }
    }

    #[inline(always)]
    fn word(&mut self, plane: usize, column: usize, bits: u32, paint: Paint) {
        let tile = &mut *self.tile;
        let solid = &mut tile.solid.planes_mut()[plane][column];
        let (bits, block) = match paint {
            Paint::Dig | Paint::Tunnel => {
                let dug = bits & *solid & !self.masks.banks.plane(plane)[column];
                *solid ^= dug;
                return tile.lava.insert(plane, column, dug & bits_below(self.lava_layer, plane));
            }
            Paint::Clear | Paint::Hollow => return *solid &= !bits,
            Paint::Flood(fluid) => {
                *solid &= !bits;
                let [ours, other] = match fluid {
                    BlockId::WATER => [&mut tile.water, &mut tile.lava],
                    _ => [&mut tile.lava, &mut tile.water],
                };
                other.remove(plane, column, bits);
                return ours.insert(plane, column, bits);
            }
            Paint::Ore(block) => {
                let stone = &mut self.masks.stone.planes_mut()[plane][column];
                let bits = bits & *stone;
                *stone ^= bits;
                return set_bits(block.0.into())
                    .for_each(|bit| tile.materials[bit].planes_mut()[plane][column] |= bits);
            }
            Paint::Fill(block) => (bits, block),
            Paint::Patch(block) => (bits & !*solid, block),
            Paint::Line(block) | Paint::Pave(block) => (bits & *solid, block),
        };
        *solid |= bits;
        tile.water.remove(plane, column, bits);
        tile.lava.remove(plane, column, bits);
        for (bit, material) in tile.materials.iter_mut().enumerate() {
            let word = &mut material.planes_mut()[plane][column];
            *word = *word & !bits | (u32::from(block.0) >> bit & 1).wrapping_neg() & bits;
        }
    }
}
