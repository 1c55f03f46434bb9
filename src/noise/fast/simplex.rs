//! FastNoiseLite's 3D OpenSimplex2 noises. Both sum the pull of nearby nodes in two cubic lattices,
//! one of which lies half a cell from the other along each axis.

use glam::{BVec3, DVec3, IVec3, Vec3};

use super::nodes::{Node, Places, nearest_node, node_below};
use crate::lanes::{LANES, Lanes};
use crate::noise::lattice::{Row, falloff};

/// The node of one lattice that is nearest to a point.
#[derive(Clone, Copy)]
struct Nearest {
    node: Node,
    /// From the node to the point.
    away: Vec3,
    /// On which side of the node the point lies, along each axis: 1 or −1.
    side: IVec3,
}

impl Nearest {
    /// The slope at the point of the node that is one step towards it along each of `axes`.
    #[inline(always)]
    fn slope(self, axes: BVec3) -> f32 {
        let steps = IVec3::select(axes, self.side, IVec3::ZERO);
        self.node.moved(steps).slope(self.away - steps.as_vec3())
    }

    /// The nearest node of the other lattice, which has `seed`. The point is `away` from that.
    #[inline(always)]
    fn across(self, seed: i32, away: Vec3) -> Self {
        Self { node: self.node.moved(self.side.max(IVec3::ZERO)).with_seed(seed), away, side: -self.side }
    }
}

#[inline(always)]
fn rotated(point: DVec3) -> DVec3 {
    point.element_sum() * (2.0 / 3.0) - point
}

#[inline(always)]
fn signs(is_positive: BVec3) -> IVec3 {
    IVec3::select(is_positive, IVec3::ONE, IVec3::NEG_ONE)
}

#[inline(always)]
pub(super) fn open_simplex_2(seed: i32, row: &Row, values: &mut Lanes<f32>) {
    let places = Places::find(seed, row, rotated, nearest_node);
    for lane in 0..LANES {
        let (node, away) = places.get(lane);
        let first = Nearest { node, away, side: signs((away + 1.0).cmpge(Vec3::ONE)) };
        let left = (0.6 - away.x * away.x) - (away.y * away.y + away.z * away.z);
        let value = add_two_nearest(0.0, first, left);

        let gaps = 0.5 - away * first.side.as_vec3();
        let second = first.across(!seed, -gaps * first.side.as_vec3());
        let value = add_two_nearest(value, second, left + (0.75 - gaps.x) - (gaps.y + gaps.z));
        values[lane] = value * 32.694_283;
    }
}

/// Adds the pull of a nearest node, whose [`falloff`] is that of `left`, and of the next nearest.
#[inline(always)]
fn add_two_nearest(value: f32, nearest: Nearest, left: f32) -> f32 {
    let gaps = nearest.away * nearest.side.as_vec3();
    let along_x = (gaps.x >= gaps.y) & (gaps.x >= gaps.z);
    let along_y = (gaps.y > gaps.x) & (gaps.y >= gaps.z);
    let axis = BVec3::new(along_x, along_y, !along_x & !along_y);
    let widest = sum_along(axis, gaps);
    value + falloff(left) * nearest.slope(BVec3::FALSE) + falloff(left + widest + widest - 1.0) * nearest.slope(axis)
}

#[inline(always)]
pub(super) fn open_simplex_2s(seed: i32, row: &Row, values: &mut Lanes<f32>) {
    const AXES: [BVec3; 3] =
        [BVec3::new(true, false, false), BVec3::new(false, true, false), BVec3::new(false, false, true)];
    let places = Places::find(seed, row, rotated, node_below);
    for lane in 0..LANES {
        let (node, at) = places.get(lane);
        let is_low = (at + 0.5).cmplt(Vec3::ONE);
        let steps = IVec3::from(!is_low);
        let first = Nearest { node: node.moved(steps), away: at - steps.as_vec3(), side: signs(is_low) };
        let second = first.across(seed.wrapping_add(1_293_373), at - 0.5);
        let gains = 2.0 * first.side.as_vec3() * second.away;
        let (first, second) = (Reach::new(first, gains), Reach::new(second, -gains - 1.0));

        let mut value = first.pull(BVec3::FALSE) + second.pull(BVec3::FALSE);
        let skips_x = add_along(&mut value, first, second, AXES[0]);
        let skips_y = add_along(&mut value, first, second, AXES[1]);
        let skips_z = add_along(&mut value, first, second, AXES[2]);
        value += if skips_x { 0.0 } else { second.pull(!AXES[0]) };
        value += if skips_y { 0.0 } else { second.pull(!AXES[1]) };
        value += if skips_z { 0.0 } else { second.pull(!AXES[2]) };
        values[lane] = value * 9.046_026;
    }
}

/// Adds the nodes of OpenSimplex2S that belong to one axis. Says whether one was the second
/// lattice's step along it, which rules out the step along the other two.
#[inline(always)]
fn add_along(value: &mut f32, first: Reach, second: Reach, axis: BVec3) -> bool {
    let is_first = first.left_after(axis) > 0.0;
    let is_second = !is_first & (second.left_after(axis) > 0.0);
    *value += first.pull(axis ^ BVec3::splat(!is_first));
    *value += if is_second { second.pull(axis) } else { 0.0 };
    is_second
}

/// How far the nodes of one lattice of OpenSimplex2S reach past a point.
#[derive(Clone, Copy)]
struct Reach {
    nearest: Nearest,
    /// The argument of the nearest node's [`falloff`].
    left: f32,
    /// What a step towards the point adds to that, along each axis.
    gains: Vec3,
}

impl Reach {
    #[inline(always)]
    fn new(nearest: Nearest, gains: Vec3) -> Self {
        let squares = nearest.away * nearest.away;
        Self { nearest, left: 0.75 - squares.x - squares.y - squares.z, gains }
    }

    #[inline(always)]
    fn left_after(self, axes: BVec3) -> f32 {
        sum_along(axes, self.gains) + self.left
    }

    #[inline(always)]
    fn pull(self, axes: BVec3) -> f32 {
        falloff(self.left_after(axes)) * self.nearest.slope(axes)
    }
}

#[inline(always)]
fn sum_along(axes: BVec3, parts: Vec3) -> f32 {
    Vec3::select(axes, parts, Vec3::ZERO).element_sum()
}
