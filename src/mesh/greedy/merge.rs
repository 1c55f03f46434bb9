//! The SIMD kernel of binary greedy meshing: merges the faces of one window, sixteen columns at a time.
//!
//! Whole words are compared with their neighbours, to find the visible faces and which of them look
//! just like the next one along. Linked faces form *runs*: upright on a wall, and along x on a floor.
//! A run merges with those beside it that have the same ends. So all of it is bit arithmetic, and
//! each quad is marked by one bit before any is written.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::window::{INSIDE, Step, Window};
use crate::mesh::quad::{Face, Quad};
use crate::terrain::CHUNK_WIDTH;

/// What is to be meshed.
pub(super) struct Source<'a> {
    /// The window's first block, within the tile.
    pub origin: [u32; 3],
    /// The blocks whose faces are wanted.
    pub blocks: &'a Window,
    /// The blocks that hide a face, and that darken its corners.
    pub blockers: &'a Window,
    /// The bits in which each block's slot differs from the usual one. Faces merge only if all of them agree.
    pub materials: &'a [Window],
    /// Those of `materials` that go into the quads: at most 8.
    pub recorded: &'a [Window],
    /// The same 8 bits of the usual slot.
    pub base: u8,
    pub with_occlusion: bool,
}

/// Working space, for one direction at a time. The aprons stay empty.
pub(super) struct Greedy {
    faces: Window,
    /// The faces that look the same as the next one of their run.
    along: Window,
    /// The faces that look the same as the one beside them.
    across: Window,
    /// The mark of each run that merges with the one beside it. A run's mark is its top face on a
    /// wall, and its first on a floor: the scan along a run ends there.
    merges: Window,
}

const HERE: Step = [0; 3];

/// How the faces of one direction are laid out.
struct Axes {
    is_flat: bool,
    normal: Step,
    along: Step,
    across: Step,
    /// As in [`Face::tangents`].
    tangents: [Step; 2],
}

impl Axes {
    const fn of(face: Face) -> Self {
        let [u, v] = face.tangents();
        let is_flat = u[1] == 0;
        let (along, across) = if is_flat { (v, u) } else { (u, v) };
        Self { is_flat, normal: face.normal(), along, across, tangents: [u, v] }
    }
}

#[inline(always)]
const fn moved(from: Step, times: i32, step: Step) -> Step {
    [from[0] + times * step[0], from[1] + times * step[1], from[2] + times * step[2]]
}

impl Source<'_> {
    /// The faces of row `x` that do not look like the one a `step` away, supposing that both show.
    #[inline(always)]
    fn changes<S: Simd>(&self, simd: S, x: usize, normal: Step, [step, sideways]: [Step; 2]) -> u32x16<S> {
        let mut changes = u32x16::splat(simd, 0);
        if self.with_occlusion {
            // They are shaded alike if each line of blocks past them is all of one kind.
            changes = self.blockers.row(simd, x, moved(normal, -1, step))
                | self.blockers.row(simd, x, moved(normal, 2, step));
            for side in [-1, 1] {
                let line = moved(normal, side, sideways);
                let first = self.blockers.row(simd, x, line);
                for along in [-1, 1, 2] {
                    changes |= first ^ self.blockers.row(simd, x, moved(line, along, step));
                }
            }
        }
        for material in self.materials {
            changes |= material.row(simd, x, HERE) ^ material.row(simd, x, step);
        }
        changes
    }

    /// The packed occlusion of the four corners of the face at each lane's `bit`.
    #[inline(always)]
    fn occlusion<S: Simd>(&self, simd: S, x: usize, axes: &Axes, bit: u32x16<S>) -> u32x16<S> {
        let mut packed = u32x16::splat(simd, 0);
        let [u, v] = axes.tangents;
        if self.with_occlusion {
            for (shift, a, b) in [(0, -1, -1), (2, 1, -1), (4, -1, 1), (6, 1, 1)] {
                let side = self.blockers.row(simd, x, moved(axes.normal, a, u));
                let other_side = self.blockers.row(simd, x, moved(axes.normal, b, v));
                let between = self.blockers.row(simd, x, moved(moved(axes.normal, a, u), b, v));
                // The occlusion is the number of these three blocks, or 3 if both sides are there. Its two bits follow.
                let both = side & other_side;
                let one = side ^ other_side;
                packed = (bit & (both | (one ^ between))).simd_ne(0).select(packed | 1 << shift, packed);
                packed = (bit & (both | (one & between))).simd_ne(0).select(packed | 2 << shift, packed);
            }
        }
        packed
    }

    /// The recorded byte of the slot of the block at each lane's `bit`.
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, x: usize, bit: u32x16<S>) -> u32x16<S> {
        let mut id = u32x16::splat(simd, self.base.into());
        for (place, material) in self.recorded.iter().enumerate() {
            id = (material.row(simd, x, HERE) & bit).simd_ne(0).select(id ^ 1 << place, id);
        }
        id
    }
}

impl Greedy {
    pub const fn new() -> Self {
        Self { faces: Window::EMPTY, along: Window::EMPTY, across: Window::EMPTY, merges: Window::EMPTY }
    }

    /// Adds the quads that look towards `Face::ALL[FACE]`.
    #[inline(always)]
    pub fn mesh<const FACE: usize, S: Simd>(&mut self, simd: S, source: &Source, quads: &mut Vec<Quad>) {
        let axes = const { Axes::of(Face::ALL[FACE]) };
        let mut any = u32x16::splat(simd, 0);
        for x in 0..CHUNK_WIDTH {
            let faces = source.blocks.row(simd, x, HERE) & !source.blockers.row(simd, x, axes.normal) & INSIDE;
            self.faces.set_row(x, faces);
            any |= faces;
        }
        if any.simd_ne(0).any_true() {
            self.link(simd, source, &axes);
            self.find_merges(simd, &axes);
            self.write(simd, source, Face::ALL[FACE], &axes, quads);
        }
    }

    /// Fills `along` and `across`.
    #[inline(always)]
    fn link<S: Simd>(&mut self, simd: S, source: &Source, &Axes { normal, along, across, .. }: &Axes) {
        for x in 0..CHUNK_WIDTH {
            let faces = self.faces.row(simd, x, HERE);
            let linked_along =
                faces & self.faces.row(simd, x, along) & !source.changes(simd, x, normal, [along, across]);
            let linked_across =
                faces & self.faces.row(simd, x, across) & !source.changes(simd, x, normal, [across, along]);
            self.along.set_row(x, linked_along);
            self.across.set_row(x, linked_across);
        }
    }

    /// Fills `merges`: a run merges with the next if all their faces look alike and both end in the same places.
    #[inline(always)]
    fn find_merges<S: Simd>(&mut self, simd: S, axes: &Axes) {
        let back = moved(HERE, -1, axes.along);
        let mut rest_agrees = u32x16::splat(simd, 0);
        for x in (0..CHUNK_WIDTH).rev() {
            let links_forward = self.along.row(simd, x, HERE);
            let links_back = self.along.row(simd, x, back);
            let ends_differ = (links_forward ^ self.along.row(simd, x, axes.across))
                | (links_back ^ self.along.row(simd, x, moved(back, 1, axes.across)));
            let agrees = self.across.row(simd, x, HERE) & !ends_differ;
            let starts = self.faces.row(simd, x, HERE) & !links_back;
            rest_agrees = agrees & (!links_forward | rest_agrees);
            // On a wall, a carry climbs from the foot of each run for as long as it agrees.
            let merges = if axes.is_flat {
                rest_agrees & starts
            } else {
                ((agrees & links_forward) + starts) & agrees & !links_forward
            };
            self.merges.set_row(x, merges);
        }
    }

    /// Writes a quad for each run that no earlier run merges with.
    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, source: &Source, face: Face, axes: &Axes, quads: &mut Vec<Quad>) {
        let splat = |value| u32x16::splat(simd, value);
        let z = u32x16::from_fn(simd, |lane| lane as u32) + source.origin[2];
        for x in 0..CHUNK_WIDTH {
            let faces = self.faces.row(simd, x, HERE);
            let starts = faces & !self.along.row(simd, x, moved(HERE, -1, axes.along));
            let marks = if axes.is_flat { starts } else { faces & !self.along.row(simd, x, HERE) };
            let mut unwritten = marks & !self.merges.row(simd, x, moved(HERE, -1, axes.across));
            while unwritten.simd_ne(0).any_true() {
                let bit = unwritten & !(unwritten - 1);
                unwritten ^= bit;
                let mark = highest_bit(bit);
                let extra_across = count_links(simd, &self.merges, x, axes.across, bit);
                let (foot, size_less_one) = if axes.is_flat {
                    (mark, [extra_across, count_links(simd, &self.along, x, axes.along, bit)])
                } else {
                    let foot = highest_bit(starts & (bit | (bit - 1)));
                    (foot, [mark - foot, extra_across])
                };
                let position = [splat(source.origin[0] + x as u32), foot + source.origin[1] - 1, z];
                let occlusion = source.occlusion(simd, x, axes, bit);
                let block = source.block(simd, x, bit);
                append(quads, Quad::pack(splat(face as u32), position, size_less_one, occlusion, block), bit);
            }
        }
    }
}

/// How many times each lane's `bit` is set in a row, going from the lane by `step`.
#[inline(always)]
fn count_links<S: Simd>(simd: S, links: &Window, x: usize, step: Step, mut bit: u32x16<S>) -> u32x16<S> {
    let mut count = u32x16::splat(simd, 0);
    let mut at = HERE;
    loop {
        // Most quads are small, and a few steps too many cost less than a branch that is guessed wrong.
        for _ in 0..4 {
            bit &= links.row(simd, x, at);
            count += bit.min(1);
            at = moved(at, 1, step);
        }
        if !bit.simd_ne(0).any_true() {
            return count;
        }
    }
}

/// The place of each lane's highest bit, which must be below 31, from its exponent as a float.
#[inline(always)]
fn highest_bit<S: Simd>(bits: u32x16<S>) -> u32x16<S> {
    // With the next bit cleared, rounding cannot carry into the exponent.
    let float: f32x16<S> = (bits & !(bits >> 1)).cast_signed().to_float();
    (float.to_bits() >> 23) - 127
}

/// Adds the quads of the lanes that have a `bit`.
#[inline(always)]
fn append<S: Simd>(quads: &mut Vec<Quad>, [first, second]: [u32x16<S>; 2], bit: u32x16<S>) {
    let is_used = bit.simd_ne(0);
    let (low, high) = first.compress(is_used).interleave(second.compress(is_used));
    let length = quads.len() + is_used.to_bitmask().count_ones() as usize;
    quads.extend_from_slice(bytemuck::cast_slice(&[low.to_array(), high.to_array()]));
    quads.truncate(length);
}
