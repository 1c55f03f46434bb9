//! Calls that read or move the block's position, in the types that each version of the game has for that.

use super::terms::{Affine, TermId, TermKind, Terms};
use crate::datapack::limits::LARGEST_POWER;
use crate::datapack::types::{FunctionType, Meaning};
use crate::density::{Axis, BinaryOp, QUART};
use crate::formula::builtins::LARGEST_UPSCALE;
use crate::formula::builtins::mods::COORDINATE;
use crate::formula::builtins::table::{
    AT, CACHE, DOMAIN_WARP, GRADIENT, INTERPOLATED, ROUND_TO, SLICE, UPSCALE, Y_CLAMPED_GRADIENT,
};

/// A gradient over this height, up and down, is y exactly: its length is a power of two, and no
/// world of the game reaches so far.
const HEIGHT_OF_Y: f64 = 2048.0;
/// A power of two beyond the game's world border.
const WIDTH_OF_WORLD: f64 = (1 << 25) as f64;

impl Terms {
    pub fn coordinate(&mut self, axis: Axis) -> TermId {
        let name = Axis::NAMED[axis as usize].0;
        let word = self.word(name);
        let term = if axis == Axis::Y {
            let [low, high] = [-HEIGHT_OF_Y, HEIGHT_OF_Y].map(|y| self.number(y));
            self.call(&Y_CLAMPED_GRADIENT, &[low, high, low, high])
        } else if let Some(row) = FunctionType::for_meaning(Meaning::Name(name), 0, self.format, &self.mods) {
            self.push(TermKind::Typed(row), &[])
        } else if self.type_for(&COORDINATE, 1).is_some() {
            self.typed(&COORDINATE, &[word])
        } else if self.game_has(&GRADIENT) {
            self.horizontal_coordinate(word)
        } else {
            let why = format!("before 26.3 the game knows `{name}` only as a noise's own coordinate, scaled and moved");
            self.lacking(why, &[])
        };
        self[term].affine = Some(Affine { axis, scale: 1.0, shift: None, is_rounded: false });
        term
    }

    /// One gradient is either too short or too coarse. So an exact one that repeats is added to the multiple of its
    /// period that a coarse one finds.
    fn horizontal_coordinate(&mut self, axis: TermId) -> TermId {
        let [zero, period, west, east, low, high] =
            [0.0, LARGEST_POWER, -WIDTH_OF_WORLD, WIDTH_OF_WORLD, -1.0, 1.0].map(|value| self.number(value));
        let repeat = self.word("repeat");
        let [fine, fine_again] = [(); 2].map(|()| self.typed(&GRADIENT, &[axis, zero, period, zero, period, repeat]));
        let share = self.typed(&GRADIENT, &[axis, west, east, low, high]);
        let coarse = self.binary(BinaryOp::Mul, share, east);
        let start = self.binary(BinaryOp::Sub, coarse, fine_again);
        let exact_start = self.typed(&ROUND_TO, &[start, period]);
        self.binary(BinaryOp::Add, exact_start, fine)
    }

    /// `interpolated`, from 26.3. `size` has the cell's width and height if the call gives them.
    pub(super) fn interpolated(&mut self, input: TermId, size: &[TermId]) -> TermId {
        let [width, height] = match size {
            &[width, height] => [width, height],
            _ => [self.cell.width, self.cell.height].map(|blocks| self.number(blocks.into())),
        };
        if self.type_for(&INTERPOLATED, 3).is_some() {
            return self.typed(&INTERPOLATED, &[input, width, height]);
        }
        if [width, height].iter().any(|&side| self.value(side).is_some_and(|blocks| blocks > LARGEST_UPSCALE)) {
            return self
                .lacking(format!("from 26.4 a cell is at most {LARGEST_UPSCALE} blocks along each side"), &[input]);
        }
        let linear = self.word("interpolate_linear");
        self.typed(&UPSCALE, &[input, linear, width, linear, height, linear, width])
    }

    /// `flat_cache`, from 26.3.
    pub(super) fn flat_cache(&mut self, input: TermId) -> TermId {
        let arguments = [self.word("y"), self.number(0.0), input];
        let slice = self.typed(&SLICE, &arguments);
        let flat = if self.game_has(&UPSCALE) {
            let nearest = self.word("nearest_neighbor");
            let [quart, one] = [QUART, 1].map(|blocks| self.number(blocks.into()));
            self.typed(&UPSCALE, &[slice, nearest, quart, nearest, one, nearest, quart])
        } else {
            let caveat = "its `flat_cache` now varies from column to column, as only 26.4 can hold a value across 4×4 \
                          columns. It is the same where x and z are multiples of 4, as at the corners of the usual cells";
            self.inexact(slice, caveat)
        };
        self.typed(&CACHE, &[flat])
    }

    /// `at`, if each coordinate is a whole number, or is the block's own and moved by one.
    pub(super) fn at(&mut self, input: TermId, position: [TermId; 3]) -> TermId {
        let whole = |terms: &Self, term| terms.value(term).filter(|blocks| blocks.fract() == 0.0);
        let zero = self.number(0.0);
        let mut offsets = [zero; 3];
        let mut held = input;
        for ((name, axis), coordinate) in Axis::NAMED.into_iter().zip(position) {
            match self.affine(coordinate).filter(|affine| affine.axis == axis && affine.scale == 1.0) {
                Some(Affine { shift: None, .. }) => {}
                Some(Affine { shift: Some(by), .. }) if whole(self, by).is_some() => offsets[axis as usize] = by,
                _ if whole(self, coordinate).is_some() => {
                    let axis = self.word(name);
                    held = self.typed(&SLICE, &[axis, coordinate, held]);
                }
                _ if self.game_has(&SLICE) => {
                    return self.lacking("the game can hold a coordinate or move it only by whole blocks", &[input]);
                }
                _ => return self.typed(&AT, &[input]),
            }
        }
        if offsets == [zero; 3] { held } else { self.typed(&DOMAIN_WARP, &[&[held], &offsets[..]].concat()) }
    }
}
