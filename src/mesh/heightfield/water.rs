//! The surface of the open water over a height field, as merged quads.

use crate::mesh::quad::{Face, Quad};
use crate::recipe::BlockId;
use crate::terrain::{Plane, SPAN, TILE_WIDTH, column_index};

/// `levels` has the height of the water in each column, or 0 where it is dry, and `ground` that of the ground.
///
/// The water goes one column into its banks, which slope where blocks would step.
#[inline(always)]
pub(super) fn quads(levels: &Plane<i32>, ground: &Plane<f32>) -> Vec<Quad> {
    let mut quads: Vec<Quad> = Vec::new();
    // The quads that reach the last row, and may grow into this one.
    let mut growing: Vec<usize> = Vec::new();
    for x in 0..TILE_WIDTH as u32 {
        let row = widened_row(levels, ground, column_index(x as isize, 0));
        let last_row = std::mem::take(&mut growing);
        let mut z = 0;
        for run in row.chunk_by(PartialEq::eq) {
            let length = run.len() as u32;
            if run[0] > 0 {
                let layer = run[0].cast_unsigned() - 1;
                // A built-in block has its id as its index in every mesh.
                let quad = |x, rows| Quad::new(Face::Up, [x, layer, z], [length, rows], 0, BlockId::WATER.0 as u8);
                let matches = |&index: &usize| quads[index] == quad(quads[index].position()[0], quads[index].size()[1]);
                if let Some(index) = last_row.iter().copied().find(matches) {
                    quads[index] = quad(quads[index].position()[0], quads[index].size()[1] + 1);
                    growing.push(index);
                } else {
                    growing.push(quads.len());
                    quads.push(quad(x, 1));
                }
            }
            z += length;
        }
    }
    quads
}

/// The levels of the row that starts at column `first`. A dry column takes the highest level around it that it holds back.
#[inline(always)]
fn widened_row(levels: &Plane<i32>, ground: &Plane<f32>, first: usize) -> [i32; TILE_WIDTH] {
    let ground = &ground[first..][..TILE_WIDTH];
    let mut row = [0; TILE_WIDTH];
    for start in [first - SPAN, first, first + SPAN].into_iter().flat_map(|middle| middle - 1..=middle + 1) {
        let beside = &levels[start..][..TILE_WIDTH];
        for z in 0..TILE_WIDTH {
            row[z] = row[z].max(if ground[z] >= beside[z] as f32 { beside[z] } else { 0 });
        }
    }
    let own = &levels[first..][..TILE_WIDTH];
    for z in 0..TILE_WIDTH {
        row[z] = if own[z] > 0 { own[z] } else { row[z] };
    }
    row
}
