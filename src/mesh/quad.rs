//! A rectangle of block faces in 8 bytes. `shaders/terrain.wgsl` unpacks the same layout.

use std::ops::{BitOr, Shl};

use bytemuck::{Pod, Zeroable};

use crate::recipe::BlockId;

/// The direction in which a face points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Face {
    /// Towards −x.
    West,
    /// Towards +x.
    East,
    /// Towards −y.
    Down,
    /// Towards +y.
    Up,
    /// Towards −z.
    North,
    /// Towards +z.
    South,
}

impl Face {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] = [Self::West, Self::East, Self::Down, Self::Up, Self::North, Self::South];
    /// The four upright ones.
    pub const SIDES: [Self; 4] = [Self::West, Self::East, Self::North, Self::South];

    /// One step outwards.
    pub const fn normal(self) -> [i32; 3] {
        let mut normal = [0; 3];
        normal[self as usize / 2] = if self as usize % 2 == 1 { 1 } else { -1 };
        normal
    }

    /// The axes u and v along which a quad extends. On upright faces, u is up.
    pub const fn tangents(self) -> [[i32; 3]; 2] {
        match self {
            Self::West | Self::East => [[0, 1, 0], [0, 0, 1]],
            Self::Down | Self::Up => [[0, 0, 1], [1, 0, 0]],
            Self::North | Self::South => [[0, 1, 0], [1, 0, 0]],
        }
    }
}

/// A rectangle of merged block faces, packed into two words.
///
/// | Word | Bits, from the lowest |
/// |---|---|
/// | 0 | x 6, z 6, layer 12, length along v less one 6 |
/// | 1 | length along u less one 12, occlusion 8, palette index 8, face 3, in a cut face 1 |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Quad([u32; 2]);

impl Quad {
    #[inline(always)]
    pub(super) fn new(face: Face, position: [u32; 3], [u, v]: [u32; 2], occlusion: u8, index: u8) -> Self {
        Self(Self::pack(face as u32, position, [u - 1, v - 1], occlusion.into(), index.into()))
    }

    /// The words of one quad, or of a vector of them. Each length is given less one.
    #[inline(always)]
    pub(super) fn pack<T>(face: T, [x, layer, z]: [T; 3], [u, v]: [T; 2], occlusion: T, block: T) -> [T; 2]
    where
        T: BitOr<Output = T> + Shl<u32, Output = T>,
    {
        [x | z << 6 | layer << 12 | v << 24, u | occlusion << 12 | block << 20 | face << 28]
    }

    /// The column and layer, as x, y and z within the tile, of the first block that it belongs to.
    pub fn position(self) -> [u32; 3] {
        [self.0[0] & 63, self.0[0] >> 12 & 4095, self.0[0] >> 6 & 63]
    }

    /// How many faces it covers along u and v: see [`Face::tangents`].
    pub fn size(self) -> [u32; 2] {
        [(self.0[1] & 4095) + 1, (self.0[0] >> 24 & 63) + 1]
    }

    /// How many faces it covers.
    pub fn area(self) -> u32 {
        let [u, v] = self.size();
        u * v
    }

    /// The direction in which it points.
    pub fn face(self) -> Face {
        Face::ALL[(self.0[1] >> 28 & 7) as usize]
    }

    /// Whether it is part of the face that a cutaway opens.
    #[cfg(test)]
    pub(super) fn is_cut(self) -> bool {
        self.0[1] >> 31 == 1
    }

    pub(super) fn mark_as_cut(&mut self) {
        self.0[1] |= 1 << 31;
    }

    /// What it is made of, as an index into its mesh's [`palette`](super::TileMesh::palette).
    #[inline(always)]
    pub fn palette_index(self) -> u8 {
        (self.0[1] >> 20) as u8
    }

    #[inline(always)]
    pub(super) fn with_palette_index(self, index: u8) -> Self {
        Self([self.0[0], self.0[1] & !(0xff << 20) | u32::from(index) << 20])
    }

    /// What it is made of, in a world of at most 256 kinds of block: there the palette index is the block's id.
    /// [`TileMesh::block`](super::TileMesh::block) is right in any world.
    pub fn block(self) -> BlockId {
        BlockId(self.palette_index().into())
    }

    /// From 0, open, to 3, enclosed, at the corners (0, 0), (u, 0), (0, v) and (u, v).
    pub fn occlusion(self) -> [u8; 4] {
        [12, 14, 16, 18].map(|shift| (self.0[1] >> shift & 3) as u8)
    }
}
