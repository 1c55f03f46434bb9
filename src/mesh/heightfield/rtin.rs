//! A right-triangulated irregular network (RTIN): simplifies a grid of heights without cracks.
//!
//! Each chunk starts as two right triangles. A triangle is halved at the middle of its hypotenuse if the node there is
//! *kept*. Keeping a node also keeps those that its two triangles came from, so no T-junction can arise.

use crate::terrain::{CHUNK_WIDTH, TILE_WIDTH};

/// Nodes along the side of the grid.
pub(super) const GRID: usize = TILE_WIDTH + 1;

/// A value for each node, by x and then z.
pub(super) type Grid<T> = [[T; GRID]; GRID];

/// The indices of a node, along x and along z.
pub(super) type Node = [usize; 2];

/// Half the side of each size of square, from the smallest to a chunk.
const HALF_SIDES: [usize; 4] = [1, 2, 4, CHUNK_WIDTH / 2];

pub(super) struct Rtin {
    is_kept: Box<Grid<bool>>,
}

impl Rtin {
    /// Keeps each node that is more than `tolerance` from the hypotenuse through it, in any of `surfaces`. No triangle
    /// larger than half a grid square has nodes of different `regions`, so a shore stays exactly where it is.
    pub fn new(surfaces: &[&Grid<f32>], regions: &Grid<u8>, tolerance: f32) -> Self {
        let mut is_kept = Box::new([[false; GRID]; GRID]);
        let is_needed = |[x, z]: Node, [[ax, az], [bx, bz]]: [Node; 2]| {
            let error = |heights: &&Grid<f32>| (heights[x][z] - (heights[ax][az] + heights[bx][bz]) / 2.0).abs();
            surfaces.iter().any(|heights| error(heights) > tolerance)
                | (regions[x][z] != regions[ax][az])
                | (regions[x][z] != regions[bx][bz])
        };
        for half in HALF_SIDES {
            for_each_side(half, |[x, z], ends| {
                if is_kept[x][z] | is_needed([x, z], ends) {
                    is_kept[x][z] = true;
                    // The centres of the squares on both sides of it.
                    let [across_x, across_z] = if ends[0][0] == x { [half, 0] } else { [0, half] };
                    for [x, z] in [[x + across_x, z + across_z], [x.wrapping_sub(across_x), z.wrapping_sub(across_z)]] {
                        if x < GRID && z < GRID {
                            is_kept[x][z] = true;
                        }
                    }
                }
            });
            for_each_centre(half, |[x, z], ends| {
                if is_kept[x][z] | is_needed([x, z], ends) {
                    for [x, z] in [[x, z], [x - half, z - half], [x - half, z + half], [x + half, z - half]] {
                        is_kept[x][z] = true;
                    }
                    is_kept[x + half][z + half] = true;
                }
            });
        }
        for row in is_kept.iter_mut().step_by(CHUNK_WIDTH) {
            for is_kept in row.iter_mut().step_by(CHUNK_WIDTH) {
                *is_kept = true;
            }
        }
        Self { is_kept }
    }

    pub fn keeps(&self, [x, z]: Node) -> bool {
        self.is_kept[x][z]
    }

    /// Moves the nodes that are not kept onto the triangles.
    pub fn project(&self, heights: &mut Grid<f32>) {
        let mut project = |[x, z]: Node, [[ax, az], [bx, bz]]: [Node; 2]| {
            let between = (heights[ax][az] + heights[bx][bz]) / 2.0;
            heights[x][z] = if self.is_kept[x][z] { heights[x][z] } else { between };
        };
        for half in HALF_SIDES.into_iter().rev() {
            for_each_centre(half, &mut project);
            for_each_side(half, &mut project);
        }
    }

    /// Visits the triangles of the chunk whose first node is `corner`. They wind anticlockwise, seen from above.
    pub fn triangles(&self, [x, z]: Node, visit: &mut impl FnMut([Node; 3])) {
        let half = CHUNK_WIDTH / 2;
        let [start, end] = diagonal([x + half, z + half], half);
        let others = [[start[0], end[1]], [end[0], start[1]]];
        let [left, right] = if start[1] < end[1] { others } else { [others[1], others[0]] };
        self.subdivide([end, start, left], visit);
        self.subdivide([start, end, right], visit);
    }

    /// The hypotenuse runs from the first corner to the second.
    fn subdivide(&self, [start, end, apex]: [Node; 3], visit: &mut impl FnMut([Node; 3])) {
        let middle = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];
        if start[0].abs_diff(end[0]) != 1 && self.keeps(middle) {
            self.subdivide([apex, start, middle], visit);
            self.subdivide([end, apex, middle], visit);
        } else {
            visit([start, end, apex]);
        }
    }
}

/// Visits the middle of each side of the squares of one size, with the ends of that side.
#[inline(always)]
fn for_each_side(half: usize, mut visit: impl FnMut(Node, [Node; 2])) {
    for across in (0..GRID).step_by(2 * half) {
        for along in (half..GRID).step_by(2 * half) {
            visit([across, along], [[across, along - half], [across, along + half]]);
            visit([along, across], [[along - half, across], [along + half, across]]);
        }
    }
}

/// Visits the centre of each square of one size, with the ends of its diagonal.
#[inline(always)]
fn for_each_centre(half: usize, mut visit: impl FnMut(Node, [Node; 2])) {
    for x in (half..GRID).step_by(2 * half) {
        for z in (half..GRID).step_by(2 * half) {
            visit([x, z], diagonal([x, z], half));
        }
    }
}

/// Diagonals alternate like a chessboard's squares, so each one points at the centre of the next larger square.
#[inline(always)]
fn diagonal([x, z]: Node, half: usize) -> [Node; 2] {
    if (x ^ z) & (2 * half) == 0 {
        [[x - half, z - half], [x + half, z + half]]
    } else {
        [[x - half, z + half], [x + half, z - half]]
    }
}
