//! The islands of the End, as the highest of a field of cones: one at the origin, and others wherever a simplex noise
//! dips low.
//!
//! As in the game, places are counted in steps of 8 blocks, and the sites where a cone may stand in steps of 16.

use std::ops::RangeInclusive;

use crate::lanes::{LANES, Lanes, confine};
use crate::noise::perlin::Perlin;

/// How far from a place an island can lie and still shape it, in sites. Sites are 16 blocks apart.
const REACH: i32 = 12;

/// The slope of the flattest cone, in height for each step of 8 blocks.
const GENTLEST: f32 = 9.0;
/// Testing about this many sites takes as long as one [`EndIslands::sample`].
const SITES_OF_A_SAMPLE: u64 = 128;

/// The game's `end_islands`, a field over x and z.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct EndIslands {
    table: Perlin,
    /// Whether it is `end_outer_islands`, which lacks the island at the origin.
    is_outer: bool,
}

struct Island {
    site: [i32; 2],
    steepness: f32,
}

impl EndIslands {
    pub(in crate::noise) fn new(table: Perlin) -> Self {
        Self { table, is_outer: false }
    }

    /// The same field without the main island, and so without the rings of NaN.
    pub(crate) fn outer(self) -> Self {
        Self { is_outer: true, ..self }
    }

    /// The value at one place. As in the game, it is NaN in rings that start 370,000 blocks out.
    pub fn sample(&self, x: f64, z: f64) -> f64 {
        let place = [x, z].map(eighths);
        let mut height = self.central_height(place);
        // Testing a site is slow, so they are taken from the nearest out, and only if an island there would be higher.
        for distance in 0..=REACH {
            if height.is_nan() || cone((2 * distance - 1).max(0).pow(2) as f32, GENTLEST) <= height {
                break;
            }
            for across in -distance..=distance {
                let step = if across.abs() == distance { 1 } else { 2 * distance as usize };
                for along in (-distance..=distance).step_by(step) {
                    let island = Island::at([place[0] / 2 + across, place[1] / 2 + along]);
                    if island.height(place) > height && self.has_island(island.site) {
                        height = island.height(place);
                    }
                }
            }
        }
        density(height)
    }

    /// [`Self::sample`] for every lane. Lanes that lie close together share the search for islands.
    pub fn fill(&self, x: &Lanes<f64>, z: &Lanes<f64>, output: &mut Lanes<f32>) {
        let a = x.map(eighths);
        let b = z.map(eighths);
        let area = [&a, &b].map(|places| {
            let lowest = places.iter().copied().fold(i32::MAX, i32::min);
            let highest = places.iter().copied().fold(i32::MIN, i32::max);
            within_reach(lowest, highest)
        });
        let sites: u64 = area.iter().map(|sites| u64::from(sites.end().abs_diff(*sites.start()))).product();
        if sites > (LANES as u64) * SITES_OF_A_SAMPLE {
            output.assign(|lane| self.sample(x[lane], z[lane]) as f32);
            return;
        }
        let islands = self.islands(area);
        output.assign(|lane| self.density_among([a[lane], b[lane]], &islands) as f32);
    }

    fn islands(&self, [xs, zs]: [RangeInclusive<i32>; 2]) -> Vec<Island> {
        let sites = xs.flat_map(|p| zs.clone().map(move |q| [p, q]));
        sites.filter(|&site| self.has_island(site)).map(Island::at).collect()
    }

    fn has_island(&self, [p, q]: [i32; 2]) -> bool {
        let dips = |noise: f64| if self.is_outer { (noise as f32) < -0.9 } else { noise < f64::from(-0.9f32) };
        i64::from(p).pow(2) + i64::from(q).pow(2) > 4096 && dips(self.table.simplex(p.into(), q.into()))
    }

    /// NaN where the game's distance overflows.
    fn central_height(&self, [a, b]: [i32; 2]) -> f32 {
        match a.wrapping_mul(a).wrapping_add(b.wrapping_mul(b)) {
            _ if self.is_outer => -100.0,
            ..0 => f32::NAN,
            distance_squared => cone(distance_squared as f32, 8.0),
        }
    }

    /// The density at `place`, given every island that can shape it.
    fn density_among(&self, place @ [a, b]: [i32; 2], islands: &[Island]) -> f64 {
        let is_near = |Island { site: [p, q], .. }: &&Island| (p - a / 2).abs() <= REACH && (q - b / 2).abs() <= REACH;
        let heights = islands.iter().filter(is_near).map(|island| island.height(place));
        let higher = |highest: f32, height: f32| if height > highest { height } else { highest };
        density(heights.fold(self.central_height(place), higher))
    }
}

impl Island {
    /// The island that would stand at `site`. [`EndIslands::has_island`] says whether it does.
    fn at(site @ [p, q]: [i32; 2]) -> Self {
        // The sum is a whole number, so this is the game's remainder of floats, only quicker.
        let hash = ((p as f32).abs() * 3439.0 + (q as f32).abs() * 147.0) as i64 % 13;
        Self { site, steepness: hash as f32 + GENTLEST }
    }

    fn height(&self, [a, b]: [i32; 2]) -> f32 {
        let u = (a - 2 * self.site[0]) as f32;
        let v = (b - 2 * self.site[1]) as f32;
        cone(u * u + v * v, self.steepness)
    }
}

/// Blocks divided by 8, towards zero.
fn eighths(blocks: f64) -> i32 {
    blocks.floor() as i32 / 8
}

/// Along one axis, the sites whose islands can shape a range of places.
fn within_reach(lowest_eighth: i32, highest_eighth: i32) -> RangeInclusive<i32> {
    lowest_eighth / 2 - REACH..=highest_eighth / 2 + REACH
}

fn cone(distance_squared: f32, steepness: f32) -> f32 {
    confine(100.0 - distance_squared.sqrt() * steepness, 100.0).min(80.0)
}

fn density(height: f32) -> f64 {
    (f64::from(height) - 8.0) / 128.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::noise::Seeding;

    #[test]
    fn the_search_outwards_finds_what_testing_every_site_does() {
        let field = Seeding::default().end_islands();
        let mut random = fastrand::Rng::with_seed(1);
        for radius in [2_000, 50_000, 2_000_000_000].into_iter().cycle().take(6000) {
            let blocks = [(); 2].map(|()| f64::from(random.i32(-radius..radius)));
            let place = blocks.map(eighths);
            let expected = field.density_among(place, &field.islands(place.map(|at| within_reach(at, at))));
            assert!(field.sample(blocks[0], blocks[1]).total_cmp(&expected).is_eq(), "{blocks:?}");
        }
    }
}
