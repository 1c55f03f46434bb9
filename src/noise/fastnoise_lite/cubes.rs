//! FastNoiseLite's 3D noises that blend the nodes of a cubic lattice.

use std::convert::identity;

use glam::IVec3;

use super::nodes::{Places, node_below};
use crate::lanes::{LANES, Lanes, lerp};
use crate::noise::kernel::{Row, blend_cube, fade};

#[inline(always)]
pub(super) fn perlin(seed: i32, row: &Row, values: &mut Lanes<f32>) {
    let places = Places::find(seed, row, identity, node_below);
    for lane in 0..LANES {
        let (node, at) = places.get(lane);
        let blend = blend_cube(
            lerp,
            [fade(at.x), fade(at.y), fade(at.z)],
            #[inline(always)]
            |x, y, z| {
                let steps = IVec3::new(x.into(), y.into(), z.into());
                node.moved(steps).gradient_dot(at - steps.as_vec3())
            },
        );
        values[lane] = blend * 0.964_921_4;
    }
}

#[inline(always)]
pub(super) fn value(seed: i32, row: &Row, values: &mut Lanes<f32>) {
    let places = Places::find(seed, row, identity, node_below);
    for lane in 0..LANES {
        let (node, at) = places.get(lane);
        values[lane] = blend_cube(
            lerp,
            (at * at * (at * -2.0 + 3.0)).into(),
            #[inline(always)]
            |x, y, z| node.moved(IVec3::new(x.into(), y.into(), z.into())).value(),
        );
    }
}

#[inline(always)]
pub(super) fn value_cubic(seed: i32, row: &Row, values: &mut Lanes<f32>) {
    let places = Places::find(seed, row, identity, node_below);
    for lane in 0..LANES {
        let (node, at) = places.get(lane);
        #[rustfmt::skip]
        let blend = cubic(at.z, #[inline(always)] |z| {
            cubic(at.y, #[inline(always)] |y| cubic(at.x, #[inline(always)] |x| node.moved(IVec3::new(x, y, z)).value()))
        });
        values[lane] = blend * (1.0 / 3.375);
    }
}

/// The curve through the values at −1, 0, 1 and 2, at `t` between the middle two.
#[inline(always)]
fn cubic(t: f32, value: impl Fn(i32) -> f32) -> f32 {
    let a = value(-1);
    let b = value(0);
    let c = value(1);
    let d = value(2);
    let bend = (d - c) - (a - b);
    t * t * t * bend + t * t * ((a - b) - bend) + t * (c - a) + b
}
