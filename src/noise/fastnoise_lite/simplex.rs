//! FastNoiseLite's 3D OpenSimplex2 noises. Both sum the contribution of nearby nodes in two cubic lattices,
//! one of which lies half a cell from the other along each axis.

use glam::{BVec3, DVec3, IVec3, Vec3};

use super::nodes::{Node, Places, nearest_node, node_below};
use crate::lanes::{LANES, Lanes};
use crate::noise::kernel::{Row, falloff};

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
    /// The gradient term of the node that is one step from this one towards the point, along each of `axes`.
    #[inline(always)]
    fn gradient_dot(self, axes: BVec3) -> f32 {
        let steps = IVec3::select(axes, self.side, IVec3::ZERO);
        self.node.moved(steps).gradient_dot(self.away - steps.as_vec3())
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
        let attenuation = (0.6 - away.x * away.x) - (away.y * away.y + away.z * away.z);
        let value = add_two_nearest(0.0, first, attenuation);

        let gaps = 0.5 - away * first.side.as_vec3();
        let second = first.across(!seed, -gaps * first.side.as_vec3());
        let value = add_two_nearest(value, second, attenuation + (0.75 - gaps.x) - (gaps.y + gaps.z));
        values[lane] = value * 32.694_283;
    }
}

/// Adds the contribution of a nearest node, which has this `attenuation`, and of the next nearest.
#[inline(always)]
fn add_two_nearest(value: f32, nearest: Nearest, attenuation: f32) -> f32 {
    let gaps = nearest.away * nearest.side.as_vec3();
    let along_x = (gaps.x >= gaps.y) & (gaps.x >= gaps.z);
    let along_y = (gaps.y > gaps.x) & (gaps.y >= gaps.z);
    let axis = BVec3::new(along_x, along_y, !along_x & !along_y);
    let widest = sum_along(axis, gaps);
    value
        + falloff(attenuation) * nearest.gradient_dot(BVec3::FALSE)
        + falloff(attenuation + widest + widest - 1.0) * nearest.gradient_dot(axis)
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
        let first = Attenuations::new(first, gains);
        let second = Attenuations::new(second, -gains - 1.0);

        let mut value = first.contribution(BVec3::FALSE) + second.contribution(BVec3::FALSE);
        let skips_x = add_along(&mut value, first, second, AXES[0]);
        let skips_y = add_along(&mut value, first, second, AXES[1]);
        let skips_z = add_along(&mut value, first, second, AXES[2]);
        value += if skips_x { 0.0 } else { second.contribution(!AXES[0]) };
        value += if skips_y { 0.0 } else { second.contribution(!AXES[1]) };
        value += if skips_z { 0.0 } else { second.contribution(!AXES[2]) };
        values[lane] = value * 9.046_026;
    }
}

/// Adds the nodes of OpenSimplex2S that belong to one axis. Says whether one was the second
/// lattice's step along it, which rules out the step along the other two.
#[inline(always)]
fn add_along(value: &mut f32, first: Attenuations, second: Attenuations, axis: BVec3) -> bool {
    let is_first = first.attenuation_after(axis) > 0.0;
    let is_second = !is_first & (second.attenuation_after(axis) > 0.0);
    *value += first.contribution(axis ^ BVec3::splat(!is_first));
    *value += if is_second { second.contribution(axis) } else { 0.0 };
    is_second
}

/// The attenuations at a point of the nodes of one lattice of OpenSimplex2S: see [`falloff`].
#[derive(Clone, Copy)]
struct Attenuations {
    nearest: Nearest,
    /// That of the nearest node.
    attenuation: f32,
    /// What a step towards the point adds to that, along each axis.
    gains: Vec3,
}

impl Attenuations {
    #[inline(always)]
    fn new(nearest: Nearest, gains: Vec3) -> Self {
        let squares = nearest.away * nearest.away;
        Self { nearest, attenuation: 0.75 - squares.x - squares.y - squares.z, gains }
    }

    #[inline(always)]
    fn attenuation_after(self, axes: BVec3) -> f32 {
        sum_along(axes, self.gains) + self.attenuation
    }

    #[inline(always)]
    fn contribution(self, axes: BVec3) -> f32 {
        falloff(self.attenuation_after(axes)) * self.nearest.gradient_dot(axes)
    }
}

#[inline(always)]
fn sum_along(axes: BVec3, parts: Vec3) -> f32 {
    Vec3::select(axes, parts, Vec3::ZERO).element_sum()
}
