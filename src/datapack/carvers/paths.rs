//! Traces caves and canyons, with the game's draws and its mixture of single and double precision.
//!
//! A path depends on no block, so it can be traced once for all the chunks that it crosses.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::{Canyon, Carver, Cave, Shape};
use crate::datapack::providers::{Draws, WorldHeights};
use crate::noise::Random;

/// A chunk is cut by the carvers that start within this many chunks of it, along x and z.
pub(crate) const SOURCE_RADIUS_CHUNKS: i32 = 8;
const LONGEST_STEPS: u32 = 112;
const LEAST_RADIUS: f64 = 1.5;

/// A room, a canyon, or a tunnel with its branches.
pub(crate) struct Tunnel {
    blobs: Vec<Blob>,
    pub walls: Walls,
    /// The least and the greatest x and z that it touches.
    pub bounds: [DVec2; 2],
}

/// An ellipsoid, at one step of a path.
#[derive(Clone, Copy)]
pub(crate) struct Blob {
    pub centre: DVec3,
    pub radius: f64,
    pub half_height: f64,
    steps_left: f32,
    /// A chunk gives the path up here if its middle is too far away for this margin and the steps that are left.
    margin: f32,
    /// The index of the blob after the end of this path and its branches.
    end: u32,
}

/// Which blocks of a blob's box are cut.
pub(crate) enum Walls {
    /// Those in the ellipsoid and above this height, from −1 at its bottom to 1 at its top.
    Round { floor: f64 },
    /// Those in a taller ellipsoid, which is narrowed by a factor for each layer.
    Ledged(Vec<f32>),
}

/// Where a random walk is, and how it is turning.
#[derive(Clone, Copy)]
struct Walker {
    at: DVec3,
    yaw: f32,
    pitch: f32,
    yaw_change: f32,
    pitch_change: f32,
}

/// What a tunnel and its branches have in common.
struct Profile {
    steps: u32,
    width_factor: f64,
    height_factor: f64,
}

/// The game's sine and cosine, which come from a table.
#[inline(always)]
fn sin_cos(angle: f32) -> (f32, f32) {
    const SIZE: usize = 1 << 16;
    static SINES: LazyLock<Vec<f32>> = LazyLock::new(|| {
        (0..SIZE).map(|index| libm::sin(index as f64 * std::f64::consts::TAU / SIZE as f64) as f32).collect()
    });
    let index = f64::from(angle) * (SIZE as f64 / std::f64::consts::TAU);
    let sines = &SINES[..SIZE];
    let at = |index: f64| sines[index as i64 as usize % SIZE];
    (at(index), at(index + (SIZE / 4) as f64))
}

/// A path is widest halfway along.
fn radius_at(step: u32, steps: u32, thickness: f32) -> f64 {
    LEAST_RADIUS + f64::from(sin_cos(PI * step as f32 / steps as f32).0 * thickness)
}

impl Walker {
    fn new(at: DVec3, yaw: f32, pitch: f32) -> Self {
        Self { at, yaw, pitch, yaw_change: 0.0, pitch_change: 0.0 }
    }

    /// Moves one block, and turns. `kept` is how much is kept of the pitch, of its change and of the yaw's change.
    fn advance(&mut self, kept: [f32; 3], agility: f32, random: &mut Random) {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (sin_cos(self.yaw), sin_cos(self.pitch));
        self.at += DVec3::new((cos_yaw * cos_pitch).into(), sin_pitch.into(), (sin_yaw * cos_pitch).into());
        self.pitch = self.pitch * kept[0] + self.pitch_change * agility;
        self.yaw += self.yaw_change * agility;
        let mut jolt = || (random.float() - random.float()) * random.float();
        self.pitch_change = self.pitch_change * kept[1] + jolt() * 2.0;
        self.yaw_change = self.yaw_change * kept[2] + jolt() * 4.0;
    }

    fn blob(&self, [radius, half_height]: [f64; 2], steps_left: u32, thickness: f32) -> Blob {
        let margin = thickness + 2.0 + 16.0;
        Blob { centre: self.at, radius, half_height, steps_left: steps_left as f32, margin, end: u32::MAX }
    }
}

impl Carver {
    /// Whether it runs in the chunk `source`. `seed` is the world's, plus the carver's place in its biome's list.
    pub fn runs_in(&self, seed: i64, source: [i32; 2]) -> bool {
        draws_of(seed, source).random.float() <= self.probability
    }

    /// The tunnels that start in a chunk in which it runs.
    pub fn trace(&self, seed: i64, source: [i32; 2], world: &WorldHeights) -> Vec<Tunnel> {
        let mut draws = draws_of(seed, source);
        draws.random.float();
        let start = |draws: &mut Draws| {
            let x = f64::from(source[0]) * 16.0 + f64::from(draws.random.below(16));
            let y = self.y.draw(draws, world);
            DVec3::new(x, y.into(), f64::from(source[1]) * 16.0 + f64::from(draws.random.below(16)))
        };
        let mut tunnels = Vec::new();
        match &self.shape {
            Shape::Cave(cave) => {
                for _ in 0..cave.clusters.draw(&mut draws.random) {
                    cave.trace_cluster(start(&mut draws), &mut draws, &mut tunnels);
                }
            }
            Shape::Canyon(canyon) => tunnels.push(canyon.trace(start(&mut draws), &mut draws, world.generated.len())),
        }
        tunnels
    }
}

fn draws_of(seed: i64, [x, z]: [i32; 2]) -> Draws {
    let mut random = Random::legacy(seed);
    Draws::new(i64::from(x).wrapping_mul(random.long()) ^ i64::from(z).wrapping_mul(random.long()) ^ seed)
}

impl Cave {
    fn trace_cluster(&self, at: DVec3, draws: &mut Draws, tunnels: &mut Vec<Tunnel>) {
        let [width_factor, height_factor, start_height_factor, floor] =
            [self.width_factor, self.height_factor, self.start_height_factor, self.floor_level]
                .map(|provider| f64::from(provider.draw(draws)));
        let mut count = 1;
        if draws.random.below(4) == 0 {
            let flatness = f64::from(self.room_height_factor.draw(draws));
            let radius = LEAST_RADIUS + f64::from(1.0 + draws.random.float() * 6.0);
            let room = Walker::new(at + DVec3::X, 0.0, 0.0).blob([radius, radius * flatness], 0, f32::INFINITY);
            tunnels.push(Tunnel::new(vec![room], Walls::Round { floor }));
            count += draws.random.below(4);
        }
        for _ in 0..count {
            let walker = Walker::new(at, draws.random.float() * TAU, (draws.random.float() - 0.5) / 4.0);
            let mut thickness = self.thickness.draw(draws);
            let random = &mut draws.random;
            if self.has_thick_tunnels && random.below(10) == 0 {
                thickness *= random.float() * random.float() * 3.0 + 1.0;
            }
            let profile = Profile { steps: LONGEST_STEPS - random.below(28), width_factor, height_factor };
            let mut blobs = Vec::new();
            profile.trace(random.long(), walker, 0, thickness, start_height_factor, &mut blobs);
            tunnels.push(Tunnel::new(blobs, Walls::Round { floor }));
        }
    }
}

impl Profile {
    /// Branches are too thin to fork, so this recurses only once.
    fn trace(&self, seed: i64, mut walker: Walker, first: u32, thickness: f32, tallness: f64, blobs: &mut Vec<Blob>) {
        let mut random = Random::legacy(seed);
        let fork = random.below(self.steps / 2) + self.steps / 4;
        let steepness = if random.below(6) == 0 { 0.92 } else { 0.7 };
        let start = blobs.len();
        for step in first..self.steps {
            walker.advance([steepness, 0.9, 0.75], 0.1, &mut random);
            if step == fork && thickness > 1.0 {
                for turn in [-FRAC_PI_2, FRAC_PI_2] {
                    let branch = Walker::new(walker.at, walker.yaw + turn, walker.pitch / 3.0);
                    self.trace(random.long(), branch, step, random.float() * 0.5 + 0.5, 1.0, blobs);
                }
                break;
            }
            if random.below(4) != 0 {
                let radius = radius_at(step, self.steps, thickness);
                let radii = [radius * self.width_factor, radius * tallness * self.height_factor];
                blobs.push(walker.blob(radii, self.steps - step, thickness));
            }
        }
        let end = blobs.len() as u32;
        for blob in &mut blobs[start..] {
            blob.end = blob.end.min(end);
        }
    }
}

impl Canyon {
    fn trace(&self, at: DVec3, draws: &mut Draws, layers: usize) -> Tunnel {
        let mut walker = Walker::new(at, draws.random.float() * TAU, self.pitch.draw(draws));
        let tallness = f64::from(self.height_factor.draw(draws));
        let thickness = self.thickness.draw(draws);
        let steps = (LONGEST_STEPS as f32 * self.length_factor.draw(draws)) as u32;
        let draws = &mut Draws::new(draws.random.long());

        let mut narrowing = Vec::with_capacity(layers);
        let mut factor = 1.0;
        for layer in 0..layers {
            if layer == 0 || draws.random.below(self.smoothness) == 0 {
                factor = 1.0 + draws.random.float() * draws.random.float();
            }
            narrowing.push(factor * factor);
        }
        let mut blobs = Vec::new();
        for step in 0..steps {
            let radius = radius_at(step, steps, thickness);
            let width = radius * f64::from(self.width_factor.draw(draws));
            let centrality = 1.0 - (0.5 - step as f32 / steps as f32).abs() * 2.0;
            let height = f64::from(self.end_height + self.middle_height * centrality)
                * (radius * tallness)
                * f64::from(draws.random.float() * 0.25 + 0.75);
            walker.advance([0.7, 0.8, 0.5], 0.05, &mut draws.random);
            if draws.random.below(4) != 0 {
                blobs.push(walker.blob([width, height], steps - step, thickness));
            }
        }
        Tunnel::new(blobs, Walls::Ledged(narrowing))
    }
}

impl Tunnel {
    fn new(blobs: Vec<Blob>, walls: Walls) -> Self {
        let bounds = blobs.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], blob| {
            [low.min(blob.centre.xz() - blob.radius), high.max(blob.centre.xz() + blob.radius)]
        });
        Self { blobs, walls, bounds }
    }

    pub fn blob_count(&self) -> usize {
        self.blobs.len()
    }

    /// The blobs that cut `chunk`, in order. Now and then the game gives up a path
    /// that would still have reached the chunk, and so does this.
    #[inline(always)]
    pub fn blobs_in(&self, chunk: IVec2) -> impl Iterator<Item = &Blob> {
        let middle = chunk.as_dvec2() * 16.0 + 8.0;
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let blob = self.blobs.get(next)?;
                let away = blob.centre.xz() - middle;
                let [steps_left, margin] = [blob.steps_left, blob.margin].map(f64::from);
                if away.length_squared() - steps_left * steps_left > margin * margin {
                    next = blob.end as usize;
                    continue;
                }
                next += 1;
                if away.abs().max_element() < 8.0 + blob.radius {
                    return Some(blob);
                }
            }
        })
    }
}

impl Walls {
    /// The square of a blob's width at `height` above its centre, all in radii. It is 0 or less where nothing is cut.
    /// `layer` is at least 1.
    #[inline(always)]
    pub fn width_squared(&self, height: f64, layer: usize) -> f64 {
        match self {
            Self::Round { floor } if height > *floor => 1.0 - height * height,
            Self::Round { .. } => 0.0,
            Self::Ledged(narrowing) => ((1.0 - height * height / 6.0) / f64::from(narrowing[layer - 1])).min(1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_are_those_of_the_games_table() {
        assert_eq!((sin_cos(1.0).0, sin_cos(-1.0).1), (0.8414514, 0.54025215));
    }

    #[test]
    fn caves_start_in_the_chunks_in_which_the_game_starts_them() {
        let sources = (-2..=2).flat_map(|x| (-2..=2).map(move |z| [x, z]));
        let with_caves = Vec::from_iter(sources.filter(|&source| draws_of(0, source).random.float() <= 0.15));
        assert_eq!(with_caves, [[-2, -2], [-1, 2], [1, -2], [2, 2]]);
    }
}
