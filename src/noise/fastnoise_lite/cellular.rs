//! FastNoiseLite's 3D cellular noise. Each lattice node has a jittered site, and a point searches the 27 round it.

use std::array;
use std::sync::LazyLock;

use fastnoise_lite::{DomainWarpType, FastNoiseLite};
use glam::{DVec3, IVec3, Vec3};

use super::nodes::{Node, nearest_node};
use crate::lanes::{LANES, Lanes};
use crate::noise::kernel::Row;

const NEIGHBOURS: usize = 27;

/// From a node to its site, for each [`Node::direction_index`].
static JITTERS: LazyLock<[Vec3; 256]> = LazyLock::new(|| {
    // The library's table of directions is private. But this warp moves the origin by the direction of the node
    // there, so trying seeds reads the whole table.
    let mut warp = FastNoiseLite::new();
    warp.set_domain_warp_type(Some(DomainWarpType::BasicGrid));
    warp.set_fractal_octaves(Some(1));
    let mut jitters = [Vec3::ZERO; 256];
    for seed in (0..1024).step_by(4) {
        warp.set_seed(Some(seed));
        let direction = DVec3::from(warp.domain_warp_3d(0.0, 0.0, 0.0)).as_vec3();
        jitters[usize::from(Node::at(seed, DVec3::ZERO).direction_index())] = direction * 0.396_143_53;
    }
    jitters
});

/// The sites round each lane's last point. Finding them is most of the work, and the next point up
/// a column usually has the same ones.
pub(in crate::noise) struct Sites {
    /// The nearest node to each lane's last point; NaN before the first.
    centres: Row,
    /// From each node round it to that node's site, along each axis.
    jitters: [[Lanes<f32>; 3]; NEIGHBOURS],
}

impl Default for Sites {
    fn default() -> Self {
        Self { centres: Row([Lanes::splat(f64::NAN); 3]), jitters: [[Lanes::default(); 3]; NEIGHBOURS] }
    }
}

/// Where a neighbour lies along each axis: 0 before the centre, 1 at it, and 2 after it.
#[inline(always)]
fn place(neighbour: usize) -> [usize; 3] {
    [neighbour / 9, neighbour / 3 % 3, neighbour % 3]
}

impl Sites {
    /// The squared distance to the nearest site, less 1. `seed` must be the same in every call.
    #[inline(always)]
    pub(super) fn sample(&mut self, seed: i32, row: &Row, values: &mut Lanes<f32>) {
        self.update_sites(seed, row);
        let mut to_nodes = [[Lanes::default(); 3]; 3];
        for (axis, to_nodes) in to_nodes.iter_mut().enumerate() {
            for (to_node, step) in to_nodes.iter_mut().zip([-1.0, 0.0, 1.0]) {
                to_node.assign(|lane| (self.centres.0[axis][lane] + step - row.0[axis][lane]) as f32);
            }
        }
        let mut least = Lanes::splat(f32::MAX);
        for (neighbour, [x, y, z]) in self.jitters.iter().enumerate() {
            let [i, j, k] = place(neighbour);
            for lane in 0..LANES {
                let to_node = Vec3::new(to_nodes[0][i][lane], to_nodes[1][j][lane], to_nodes[2][k][lane]);
                let square = (to_node + Vec3::new(x[lane], y[lane], z[lane])).length_squared();
                let so_far = least[lane];
                least[lane] = if square < so_far { square } else { so_far };
            }
        }
        values.assign(|lane| least[lane] - 1.0);
    }

    /// Looks up the sites again for each lane whose nearest node has changed.
    #[inline(always)]
    fn update_sites(&mut self, seed: i32, row: &Row) {
        let mut has_moved = Lanes::splat(false);
        for lane in 0..LANES {
            let centre = nearest_node(row.point(lane));
            has_moved[lane] = centre.cmpne(self.centres.point(lane)).bitmask() != 0;
            self.centres.set(lane, centre);
        }
        if !has_moved.iter().fold(false, |any, &moved| any | moved) {
            return;
        }
        let table = &*JITTERS;
        let mut first = 0;
        // Adjacent lanes often have the same nearest node, so each run of them is looked up once.
        while first < LANES {
            let centre = self.centres.point(first);
            let end = (first + 1..LANES).find(|&lane| self.centres.point(lane) != centre).unwrap_or(LANES);
            if has_moved[first..end].contains(&true) {
                let node = Node::at(seed, centre - 1.0);
                let steps = |neighbour| IVec3::from(place(neighbour).map(|along| along as i32));
                let indices: [_; NEIGHBOURS] =
                    array::from_fn(|neighbour| node.moved(steps(neighbour)).direction_index());
                for ([x, y, z], index) in self.jitters.iter_mut().zip(indices) {
                    let jitter = table[usize::from(index)];
                    for lane in first..end {
                        x[lane] = jitter.x;
                        y[lane] = jitter.y;
                        z[lane] = jitter.z;
                    }
                }
            }
            first = end;
        }
    }
}
