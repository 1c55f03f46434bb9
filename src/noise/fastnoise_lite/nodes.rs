//! FastNoiseLite's lattice: which node a point belongs to, and what a node hashes to.

use glam::{DVec3, IVec3, Vec3};

use crate::lanes::{LANES, Lanes, low_bits};
use crate::noise::kernel::Row;

const PRIMES: IVec3 = IVec3::new(501_125_321, 1_136_930_381, 1_720_413_743);

/// A node of a seeded lattice.
#[derive(Clone, Copy)]
pub(super) struct Node {
    seed: i32,
    /// Its coordinates times [`PRIMES`].
    primed: IVec3,
}

/// The node of each point of a row, and the offset from there to the point.
///
/// Finding them is a pass of its own, since a loop with no `f64` in it takes twice the lanes at a time.
#[derive(Default)]
pub(super) struct Places {
    seed: i32,
    primed: [Lanes<i32>; 3],
    away: [Lanes<f32>; 3],
}

impl Places {
    /// `onto_lattice` gives a point's coordinates in the lattice, and `node_of` those of its node.
    #[inline(always)]
    pub fn find(seed: i32, row: &Row, onto_lattice: impl Fn(DVec3) -> DVec3, node_of: impl Fn(DVec3) -> DVec3) -> Self {
        let mut places = Self { seed, ..Self::default() };
        let Self { primed: [i, j, k], away: [x, y, z], .. } = &mut places;
        for lane in 0..LANES {
            let point = onto_lattice(row.point(lane));
            let node = node_of(point);
            let primed = Node::at(seed, node).primed;
            i[lane] = primed.x;
            j[lane] = primed.y;
            k[lane] = primed.z;
            let offset = (point - node).as_vec3();
            x[lane] = offset.x;
            y[lane] = offset.y;
            z[lane] = offset.z;
        }
        places
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> (Node, Vec3) {
        let Self { seed, primed: [i, j, k], away: [x, y, z] } = self;
        (Node { seed: *seed, primed: IVec3::new(i[lane], j[lane], k[lane]) }, Vec3::new(x[lane], y[lane], z[lane]))
    }
}

/// The library's floor, which differs from the usual one in that a negative whole number goes down by 1 too.
#[inline(always)]
pub(super) fn node_below(point: DVec3) -> DVec3 {
    DVec3::select(point.cmpge(DVec3::ZERO), point.floor(), point.ceil() - 1.0)
}

#[inline(always)]
pub(super) fn nearest_node(point: DVec3) -> DVec3 {
    (point + DVec3::splat(0.5).copysign(point)).trunc()
}

impl Node {
    /// The node at `place`, whose coordinates must be whole numbers.
    #[inline(always)]
    pub fn at(seed: i32, place: DVec3) -> Self {
        let steps = glam::uvec3(low_bits(place.x), low_bits(place.y), low_bits(place.z)).as_ivec3();
        Self { seed, primed: steps.wrapping_mul(PRIMES) }
    }

    #[inline(always)]
    pub fn moved(self, steps: IVec3) -> Self {
        Self { primed: self.primed.wrapping_add(steps.wrapping_mul(PRIMES)), ..self }
    }

    #[inline(always)]
    pub fn with_seed(self, seed: i32) -> Self {
        Self { seed, ..self }
    }

    #[inline(always)]
    fn hash(self) -> i32 {
        (self.seed ^ self.primed.x ^ self.primed.y ^ self.primed.z).wrapping_mul(0x27d4_eb2d)
    }

    /// Which of the library's 256 random directions it has.
    #[inline(always)]
    pub fn direction_index(self) -> u8 {
        (self.hash() >> 2) as u8
    }

    /// Its value, within ±1.
    #[inline(always)]
    pub fn value(self) -> f32 {
        let square = self.hash().wrapping_mul(self.hash());
        (square ^ square << 19) as f32 / 2_147_483_648.0
    }

    /// The dot product of its gradient with `away`.
    #[inline(always)]
    pub fn gradient_dot(self, away: Vec3) -> f32 {
        // The library's 64 gradients are the twelve edges of a cube five times over, and then edges 8, 1, 9 and 3.
        // Each group of four edges is 0 along x, y or z in turn, and an edge's two low bits are the signs of the
        // other two parts. Tables are packed into constants, since an array would be read one lane at a time.
        const LAST_FOUR_EDGES: u32 = 0x3918;
        const GROUPS_WITHOUT_X: u32 = 0x1249;
        const GROUPS_WITHOUT_Z: u32 = 0x4924;
        let index = (self.hash() ^ self.hash() >> 15).cast_unsigned() >> 2 & 63;
        let edge = if index < 60 { index } else { LAST_FOUR_EDGES >> (index % 4 * 4) & 15 };
        let lacks_x = GROUPS_WITHOUT_X >> (edge / 4) & 1 == 1;
        let lacks_z = GROUPS_WITHOUT_Z >> (edge / 4) & 1 == 1;
        let first = if lacks_x { away.y } else { away.x };
        let second = if lacks_z { away.y } else { away.z };
        let first_sign = edge << 31;
        let second_sign = edge >> 1 << 31;
        f32::from_bits(first.to_bits() ^ first_sign) + f32::from_bits(second.to_bits() ^ second_sign)
    }
}
