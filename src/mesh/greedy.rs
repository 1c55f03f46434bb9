//! Greedy meshing of one window.
//!
//! Whole words are first compared with their neighbours, to find the visible faces and which of them
//! look just like the next one along. Merging then only follows those links.

use fearless_simd::{prelude::*, u32x16};

use super::quad::{Face, Quad};
use super::window::{BODY, INSIDE, Window, column, moved};
use crate::recipe::BlockId;

/// What is to be meshed.
pub(super) struct Source<'a> {
    /// The window's first block, within the tile.
    pub origin: [u32; 3],
    /// The blocks whose faces are wanted.
    pub blocks: &'a Window,
    /// The blocks that hide a face, and that darken its corners.
    pub blockers: &'a Window,
    /// The bits in which each block's id differs from `base`.
    pub materials: &'a [Window],
    pub base: BlockId,
    pub with_occlusion: bool,
}

/// Working space, for one direction at a time.
pub(super) struct Greedy {
    /// The visible faces that are in no quad yet.
    faces: Window,
    /// Along u and along v: the faces that look the same as the next one.
    links: [Window; 2],
}

/// The eight blocks round the one in front of a face, as steps along u and v.
const RING: [(i32, i32); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// The packed occlusion of four corners, for each pattern of [`RING`].
static OCCLUSION: [u8; 256] = {
    const fn corner(ring: usize, side: usize, other_side: usize, between: usize) -> u8 {
        let sides = (ring >> side & 1) + (ring >> other_side & 1);
        if sides == 2 { 3 } else { (sides + (ring >> between & 1)) as u8 }
    }
    let mut table = [0; 256];
    let mut ring = 0;
    while ring < 256 {
        table[ring] = corner(ring, 3, 1, 0)
            | corner(ring, 4, 1, 2) << 2
            | corner(ring, 3, 6, 5) << 4
            | corner(ring, 4, 6, 7) << 6;
        ring += 1;
    }
    table
};

/// The step to the block in front of a face, and then `along` its two tangents.
#[inline(always)]
const fn front(face: Face, along: (i32, i32)) -> [i32; 3] {
    let (n, [u, v]) = (face.normal(), face.tangents());
    let (a, b) = along;
    [n[0] + a * u[0] + b * v[0], n[1] + a * u[1] + b * v[1], n[2] + a * u[2] + b * v[2]]
}

/// The steps to the 3×4 blocks in front of a face and its neighbour along u, or along v.
const fn lines(face: Face, along_v: bool) -> [[[i32; 3]; 4]; 3] {
    let mut lines = [[[0; 3]; 4]; 3];
    let mut index = 0;
    while index < 12 {
        let (across, along) = (index as i32 / 4 - 1, index as i32 % 4 - 1);
        lines[index / 4][index % 4] = front(face, if along_v { (across, along) } else { (along, across) });
        index += 1;
    }
    lines
}

/// Two open faces side by side are shaded alike if each line of blocks past them is all of one kind.
#[inline(always)]
fn shading_changes(blockers: &Window, index: usize, [left, middle, right]: [[[i32; 3]; 4]; 3]) -> u32 {
    let ends = blockers.at(index, middle[0]) | blockers.at(index, middle[3]);
    ends | line_changes(blockers, index, left) | line_changes(blockers, index, right)
}

#[inline(always)]
fn line_changes(blockers: &Window, index: usize, [a, b, c, d]: [[i32; 3]; 4]) -> u32 {
    let first = blockers.at(index, a);
    (first ^ blockers.at(index, b)) | (first ^ blockers.at(index, c)) | (first ^ blockers.at(index, d))
}

impl Greedy {
    pub const fn new() -> Self {
        Self { faces: Window::EMPTY, links: [Window::EMPTY; 2] }
    }

    /// Adds the quads that look towards `Face::ALL[FACE]`.
    #[inline(always)]
    pub fn mesh<const FACE: usize, S: Simd>(&mut self, simd: S, source: &Source, quads: &mut Vec<Quad>) {
        let normal = const { Face::ALL[FACE].normal() };
        for index in BODY {
            self.faces.0[index] = source.blocks.0[index] & !source.blockers.at(index, normal) & INSIDE.0[index];
        }
        let mut occupied = [0u64; 5];
        for (group, start) in BODY.step_by(16).enumerate() {
            let words = u32x16::from_slice(simd, &self.faces.0[start..start + 16]);
            occupied[group / 4] |= words.simd_ne(0).to_bitmask() << (group % 4 * 16);
        }
        if occupied == [0; 5] {
            return;
        }
        self.link::<FACE>(source);
        for (group, mut words) in occupied.into_iter().enumerate() {
            while words != 0 {
                let index = (BODY.start + 64 * group + words.trailing_zeros() as usize).min(BODY.end - 1);
                words &= words - 1;
                while self.faces.0[index] != 0 {
                    quads.push(self.take_quad::<FACE>(source, index));
                }
            }
        }
    }

    #[inline(always)]
    fn link<const FACE: usize>(&mut self, source: &Source) {
        let [u, v] = const { Face::ALL[FACE].tangents() };
        let [along_u, along_v] = &mut self.links;
        if source.with_occlusion {
            for index in BODY {
                along_u.0[index] = !shading_changes(source.blockers, index, const { lines(Face::ALL[FACE], false) });
                along_v.0[index] = !shading_changes(source.blockers, index, const { lines(Face::ALL[FACE], true) });
            }
        } else {
            along_u.0[BODY].fill(u32::MAX);
            along_v.0[BODY].fill(u32::MAX);
        }
        for material in source.materials {
            for index in BODY {
                along_u.0[index] &= !(material.0[index] ^ material.at(index, u));
                along_v.0[index] &= !(material.0[index] ^ material.at(index, v));
            }
        }
    }

    /// Removes the largest quad that starts at the lowest face of a word: first along u, then along v.
    #[inline(always)]
    fn take_quad<const FACE: usize>(&mut self, source: &Source, index: usize) -> Quad {
        let face = const { Face::ALL[FACE] };
        let [u, v] = const { Face::ALL[FACE].tangents() };
        let (faces, [along_u, along_v]) = (&mut self.faces.0, &self.links);
        let bit = faces[index].trailing_zeros();

        // The first row is some bits of one word on an upright face, and one bit of some words on a flat one.
        let (mut bits, mut words) = (1 << bit, 1);
        if u[1] == 1 {
            let linked = (along_u.0[index] & faces[index] >> 1) >> bit;
            bits = (linked ^ (linked + 1)) << bit;
            faces[index] ^= bits;
        } else {
            faces[index] ^= bits;
            while along_u.0[index + words - 1] & faces[index + words] & bits != 0 {
                faces[index + words] ^= bits;
                words += 1;
            }
        }
        let (mut row, mut rows) = (index, 1);
        while (row..row + words).all(|word| along_v.0[word] & faces[moved(word, v)] & bits == bits) {
            (row, rows) = (moved(row, v), rows + 1);
            faces[row..row + words].iter_mut().for_each(|word| *word ^= bits);
        }

        let mut ring = 0;
        if source.with_occlusion {
            for (place, along) in RING.into_iter().enumerate() {
                ring |= (source.blockers.at(index, front(face, along)) >> bit & 1) << place;
            }
        }
        let id = source.materials.iter().rev().fold(0, |id, material| id << 1 | material.0[index] >> bit & 1);
        let [x, z] = column(index);
        let position = [source.origin[0] + x, source.origin[1] + bit - 1, source.origin[2] + z];
        let length = if u[1] == 1 { bits.count_ones() } else { words as u32 };
        Quad::new(face, position, [length, rows], OCCLUSION[ring as usize], BlockId(source.base.0 ^ id as u8))
    }
}
