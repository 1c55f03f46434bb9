//! Loop tiling: how a tile's columns are cut into patches and SIMD batches. The cut is the same along x and z.
//!
//! A *patch* is up to 11×11 columns of the lattice, which fill one register, with all the block
//! columns that lie between them. Neighbouring patches both sample their shared edge, so each can be
//! pruned by itself. A *batch* is up to 8×16 block columns of a patch.

use std::ops::Range;

use crate::lanes::Lanes;
use crate::terrain::voxel::{RUN_LENGTH, SPAN, sample_offset};

/// Lattice columns along the side of a patch.
pub(crate) const PATCH_NODES: usize = 11;
/// A batch has this many rows of [`RUN_LENGTH`] lanes.
pub(crate) const BATCH_ROWS: usize = 8;

pub(crate) struct Layout {
    /// Whether every column is on the lattice. Then a patch is one batch, and only y is interpolated.
    pub on_lattice: bool,
    pub strips: Vec<Strip>,
}

/// One patch's share of an axis.
pub(crate) struct Strip {
    /// In blocks from the tile's origin.
    pub nodes: Vec<f64>,
    /// Counted from the apron.
    pub columns: Range<usize>,
    /// The columns cut up for use along x.
    pub rows: Vec<BatchAxis>,
    /// The columns cut up for use along z.
    pub runs: Vec<BatchAxis>,
}

/// One batch's share of an axis. Entries past the last column repeat it.
pub(crate) struct BatchAxis {
    /// Counted from the apron.
    pub columns: Range<usize>,
    /// In blocks from the tile's origin.
    pub offsets: [f64; RUN_LENGTH],
    /// The nodes of the strip that the run reads.
    pub nodes: Range<usize>,
    /// The node at or before each column.
    pub before: [usize; RUN_LENGTH],
    /// How far each column is from there to the next node.
    pub fractions: [f32; RUN_LENGTH],
    /// Byte shuffles that pick the `f32` before and after each column out of a row of nodes.
    pub shuffles: [[u8; 4 * RUN_LENGTH]; 2],
    /// All ones for each real column.
    pub valid: [u32; RUN_LENGTH],
}

impl Strip {
    /// The x and z of each node of the patch where this strip crosses `z`, given those of the tile.
    pub fn lattice(&self, z: &Self, origin: [f64; 2]) -> [Lanes<f64>; 2] {
        // Spare lanes repeat the last node, so that they do not widen the bounds.
        let node = |strip: &Self, index: usize| strip.nodes[index.min(strip.nodes.len() - 1)];
        [
            Lanes::from_fn(|lane| origin[0] + node(self, lane / PATCH_NODES)),
            Lanes::from_fn(|lane| origin[1] + node(z, lane % PATCH_NODES)),
        ]
    }
}

impl Layout {
    pub fn new(stride: u32, cell_width: u32) -> Self {
        let on_lattice = stride >= cell_width;
        let spacing = i64::from(stride.max(cell_width));
        let offset = |column: usize| sample_offset(column as isize - 1, stride);
        let past_node = |column| if on_lattice { 0 } else { offset(column).rem_euclid(spacing) };
        let node_position = |column| offset(column) - past_node(column);
        let nodes_after = usize::from(!on_lattice);

        let mut strips = Vec::new();
        let mut start = 0;
        while start < SPAN {
            let node = |column| ((node_position(column) - node_position(start)) / spacing) as usize;
            let end = (start..SPAN).find(|&column| node(column) + nodes_after >= PATCH_NODES).unwrap_or(SPAN);
            let run = |columns: Range<usize>| {
                let column = |lane: usize| (columns.start + lane).min(columns.end - 1);
                let shuffle = |step| std::array::from_fn(|byte| (4 * (node(column(byte / 4)) + step) + byte % 4) as u8);
                BatchAxis {
                    offsets: std::array::from_fn(|lane| offset(column(lane)) as f64),
                    nodes: node(columns.start)..node(columns.end - 1) + nodes_after + 1,
                    before: std::array::from_fn(|lane| node(column(lane))),
                    fractions: std::array::from_fn(|lane| past_node(column(lane)) as f32 / spacing as f32),
                    shuffles: [shuffle(0), shuffle(nodes_after)],
                    valid: std::array::from_fn(|lane| if lane < columns.len() { u32::MAX } else { 0 }),
                    columns,
                }
            };
            let cut =
                |length: usize| (start..end).step_by(length).map(|first| run(first..end.min(first + length))).collect();
            let nodes =
                (0..=node(end - 1) + nodes_after).map(|node| (node_position(start) + node as i64 * spacing) as f64);
            let rows = cut(if on_lattice { PATCH_NODES } else { BATCH_ROWS });
            strips.push(Strip { nodes: nodes.collect(), columns: start..end, rows, runs: cut(RUN_LENGTH) });
            start = end;
        }
        Self { on_lattice, strips }
    }
}
