//! The islands of the End: one at the origin, and others wherever a simplex noise dips low.

use std::ops::RangeInclusive;

use super::perlin::Perlin;
use crate::lanes::{LANES, Lanes, confine};

/// How far from a place an island can lie and still shape it, in sites. Sites are 16 blocks apart.
const REACH: i32 = 12;

/// The game's `end_islands`, a field over x and z.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct EndIslands(Perlin);

struct Island {
    site: [i32; 2],
    steepness: f32,
}

impl EndIslands {
    pub(super) fn new(table: Perlin) -> Self {
        Self(table)
    }

    /// The value at one place. As in the game, it is NaN in rings that start 370,000 blocks out.
    pub fn sample(&self, x: f64, z: f64) -> f64 {
        let place = [x, z].map(eighths);
        height(place, &self.islands(place.map(|eighths| within_reach(eighths, eighths))))
    }

    /// [`Self::sample`] for every lane. Lanes that lie close together share the search for islands.
    pub fn fill(&self, x: &Lanes<f64>, z: &Lanes<f64>, output: &mut Lanes<f32>) {
        let [a, b] = [x, z].map(|blocks| blocks.map(eighths));
        let area = [&a, &b].map(|lanes| {
            within_reach(lanes.iter().fold(i32::MAX, |a, &b| a.min(b)), lanes.iter().fold(i32::MIN, |a, &b| a.max(b)))
        });
        let sites: u64 = area.iter().map(|sites| u64::from(sites.end().abs_diff(*sites.start()))).product();
        if sites > (LANES as u64) * (2 * REACH as u64).pow(2) {
            return output.assign(|lane| self.sample(x[lane], z[lane]) as f32);
        }
        let islands = self.islands(area);
        output.assign(|lane| height([a[lane], b[lane]], &islands) as f32);
    }

    fn islands(&self, [xs, zs]: [RangeInclusive<i32>; 2]) -> Vec<Island> {
        let sites = xs.flat_map(|p| zs.clone().map(move |q| [p, q]));
        let has_island = |&[p, q]: &[i32; 2]| {
            i64::from(p).pow(2) + i64::from(q).pow(2) > 4096 && self.0.simplex(p.into(), q.into()) < f64::from(-0.9f32)
        };
        let steepness = |[p, q]: [i32; 2]| ((p as f32).abs() * 3439.0 + (q as f32).abs() * 147.0) % 13.0 + 9.0;
        sites.filter(has_island).map(|site| Island { site, steepness: steepness(site) }).collect()
    }
}

/// Blocks divided by 8, towards zero.
fn eighths(blocks: f64) -> i32 {
    blocks.floor() as i32 / 8
}

fn within_reach(lowest_eighth: i32, highest_eighth: i32) -> RangeInclusive<i32> {
    lowest_eighth / 2 - REACH..=highest_eighth / 2 + REACH
}

fn height([a, b]: [i32; 2], islands: &[Island]) -> f64 {
    let distance_squared = a.wrapping_mul(a).wrapping_add(b.wrapping_mul(b));
    if distance_squared < 0 {
        return f64::NAN;
    }
    let cone =
        |distance_squared: f32, steepness: f32| confine(100.0 - distance_squared.sqrt() * steepness, 100.0).min(80.0);
    let mut height = cone(distance_squared as f32, 8.0);
    for &Island { site: [p, q], steepness } in islands {
        if (p - a / 2).abs() <= REACH && (q - b / 2).abs() <= REACH {
            let (u, v) = ((a - 2 * p) as f32, (b - 2 * q) as f32);
            height = height.max(cone(u * u + v * v, steepness));
        }
    }
    (f64::from(height) - 8.0) / 128.0
}
