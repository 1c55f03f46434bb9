//! Memoization of one tile's lattice samples, row by row.

use super::layout::Layout;
use crate::density::Evaluator;
use crate::lanes::Lanes;

/// The rows of one tile's lattice that have been computed. A row is one height of one patch.
#[derive(Default)]
pub(crate) struct LatticeCache {
    /// How many interpolated values each row has.
    inputs: usize,
    rows_in_patch: usize,
    /// For each row of each patch, where its inputs start in `values`.
    starts: Vec<Option<usize>>,
    values: Vec<Lanes<f32>>,
    /// Empty, unless the density was computed with no lattice. Then it is that of each block, by column and then layer.
    pub(super) blocks: Vec<f32>,
}

impl LatticeCache {
    /// Forgets the last tile.
    pub(super) fn reset(&mut self, layout: &Layout, inputs: usize, rows_in_patch: usize) {
        self.inputs = inputs;
        self.rows_in_patch = rows_in_patch;
        self.starts.clear();
        self.starts.resize(layout.strips.len().pow(2) * rows_in_patch, None);
        self.values.clear();
        self.blocks.clear();
    }

    /// For a pass that computes the density of each block, to keep those in place of a lattice.
    pub fn blocks_mut(&mut self) -> &mut Vec<f32> {
        &mut self.blocks
    }

    /// Whether the two have the same rows, each of as many values.
    pub(super) fn has_shape_of(&self, other: &Self) -> bool {
        self.inputs == other.inputs
            && self.rows_in_patch == other.rows_in_patch
            && self.starts.len() == other.starts.len()
    }

    pub(super) fn rows_in_patch(&self) -> usize {
        self.rows_in_patch
    }

    /// Keeps the `count` rows that `lattice` has just computed.
    pub(super) fn keep(&mut self, patch: usize, first_row: usize, count: usize, lattice: &Evaluator) {
        for row in 0..count {
            let start = &mut self.starts[patch * self.rows_in_patch + first_row + row];
            if start.is_none() {
                *start = Some(self.values.len());
                self.values.extend((0..self.inputs).map(|input| *lattice.output(input, row)));
            }
        }
    }

    /// The samples of each input in one row, if that has been kept.
    #[inline]
    pub(super) fn row(&self, patch: usize, row: usize) -> Option<&[Lanes<f32>]> {
        let start = self.starts[patch * self.rows_in_patch + row]?;
        Some(&self.values[start..start + self.inputs])
    }
}
