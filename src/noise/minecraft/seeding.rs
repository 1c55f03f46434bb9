//! Minecraft's normal noise, and the random stream from which the game builds each of its noises.

use std::ops::RangeInclusive;

use super::islands::EndIslands;
use crate::noise::fractal::Octave;
use crate::noise::perlin::Perlin;
use crate::noise::random::{Random, RandomFactory, Seed};
use crate::noise::sampler::Noise;

/// The steps of the legacy generator that building one octave takes.
const STEPS_IN_OCTAVE: usize = 262;
/// The frequency of a normal noise's second half, relative to its first.
const DETUNING: f64 = 1.018_126_888_217_522_7;

/// The octaves of the game's normal noise.
#[derive(Clone, Debug, PartialEq)]
pub struct NormalSettings {
    /// The first octave's frequency is 2 to this power, in cells for each block.
    pub first_octave: i32,
    /// One for each octave, each of twice the frequency before.
    pub amplitudes: Vec<f64>,
}

impl NormalSettings {
    /// What `first_octave` may be.
    pub const FIRST_OCTAVES: RangeInclusive<i64> = -256..=256;
    /// The most amplitudes.
    pub const MAX_AMPLITUDES: usize = 256;

    /// What the sum of the octaves is multiplied by.
    pub(super) fn scale(&self) -> f64 {
        let used: Vec<_> = (0..self.amplitudes.len()).filter(|&slot| self.amplitudes[slot] != 0.0).collect();
        let spread = used.last().map_or(0, |last| last - used[0]);
        (1.0 / 6.0) / (0.1 * (1.0 + 1.0 / (spread + 1) as f64))
    }

    /// The weight of the first octave. Each has half that of the one before, and they add up to 1.
    pub(super) fn first_weight(&self) -> f64 {
        0.5 / (1.0 - 0.5f64.powi(self.amplitudes.len() as i32))
    }

    /// A normal noise is the sum of two sets of octaves at slightly different frequencies. Each call of `build` gives
    /// one set: an octave for each amplitude, or `None` where that is 0.
    fn assemble(&self, mut build: impl FnMut() -> Vec<Option<Perlin>>) -> Vec<Octave> {
        let scale = self.scale();
        let first_weight = self.first_weight();
        let mut octaves = Vec::new();
        for detuning in [1.0, DETUNING] {
            for (slot, (perlin, amplitude)) in (0..).zip(build().into_iter().zip(&self.amplitudes)) {
                let Some(perlin) = perlin else { continue };
                let frequency = 2f64.powi(self.first_octave + slot) * detuning;
                let weight = amplitude * first_weight * 0.5f64.powi(slot) * scale;
                octaves.push(Octave::of_game(perlin, frequency, weight));
            }
        }
        octaves
    }

    fn build(&self, mut random: Random) -> Noise {
        let mut octaves = self.assemble(|| {
            let streams = random.fork();
            let source = |(number, &amplitude): (i32, &f64)| {
                (amplitude != 0.0).then(|| Perlin::new(&mut streams.named(&format!("octave_{number}"))))
            };
            (self.first_octave..).zip(&self.amplitudes).map(source).collect()
        });
        octaves.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));
        Noise::of_perlin(octaves)
    }

    /// Builds from octave 0 downwards out of one stream, as the game did before 1.18.
    fn build_legacy(&self, seed: i64) -> Noise {
        let mut random = Random::legacy(seed);
        Noise::of_perlin(self.assemble(|| {
            let mut sources = Vec::new();
            for number in (self.first_octave..=0).rev() {
                let is_used = self.amplitudes.get((number - self.first_octave) as usize).is_some_and(|&a| a != 0.0);
                if is_used || number == 0 {
                    // The game builds octave 0 even if it is not used.
                    let perlin = Perlin::new(&mut random);
                    sources.push(is_used.then_some(perlin));
                } else {
                    random.skip(STEPS_IN_OCTAVE);
                    sources.push(None);
                }
            }
            sources.reverse();
            sources
        }))
    }
}

/// Where a world's random numbers come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seeding {
    /// The world's seed.
    pub seed: Seed,
    /// Whether it uses the legacy generator, as the Nether and the End do.
    pub legacy: bool,
    /// Whether the game is older than 26.1, which changed how the Nether's climate is seeded.
    pub before_26_1: bool,
}

impl Seeding {
    /// The factory from which all of a world's other streams come.
    pub(crate) fn root(self) -> RandomFactory {
        let mut random = if self.legacy { Random::legacy(self.seed.0) } else { Random::xoroshiro(self.seed.0) };
        random.fork()
    }

    fn stream(self, name: &str) -> Random {
        self.root().named(name)
    }

    pub(crate) fn factory(self, name: &str) -> RandomFactory {
        self.stream(name).fork()
    }

    /// The normal noise with this id, which must include its namespace.
    pub fn normal(self, id: &str, settings: &NormalSettings) -> Noise {
        let fixed = |amplitudes: &[f64]| NormalSettings { first_octave: -7, amplitudes: amplitudes.into() };
        let seed = self.seed.0;
        let old_nether = self.before_26_1 && self.legacy;
        match id {
            "minecraft:temperature" if old_nether => fixed(&[1.0, 1.0]).build_legacy(seed),
            "minecraft:vegetation" if old_nether => fixed(&[1.0, 1.0]).build_legacy(seed.wrapping_add(1)),
            "minecraft:offset" if old_nether => fixed(&[]).build_legacy(seed),
            "minecraft:nether/temperature" if !self.before_26_1 => settings.build_legacy(seed),
            "minecraft:nether/vegetation" if !self.before_26_1 => settings.build_legacy(seed.wrapping_add(1)),
            _ => settings.build(self.stream(id)),
        }
    }

    /// The parts of `old_blended_noise`: the low limit, the high limit and the selector, which
    /// blends from one to the other between −½ and ½. Each smear is in cells of the finest octave.
    pub fn blended(self, limit_smear: f64, selector_smear: f64) -> [Noise; 3] {
        let mut random = if self.legacy { Random::legacy(self.seed.0) } else { self.stream("minecraft:terrain") };
        let mut draw = |count: i32, smear: f64, scale: f64| {
            let mut octaves = Vec::new();
            for index in 0..count {
                let frequency = 0.5f64.powi(index);
                let perlin = Perlin::new(&mut random).smeared(smear * frequency);
                octaves.push(Octave::of_game(perlin, frequency, scale / frequency));
            }
            Noise::of_perlin(octaves)
        };
        let low_limit = draw(16, limit_smear, 1.0 / (512.0 * 128.0));
        let high_limit = draw(16, limit_smear, 1.0 / (512.0 * 128.0));
        let selector = draw(8, selector_smear, 1.0 / 20.0);
        [low_limit, high_limit, selector]
    }

    /// The field behind `end_islands`.
    pub fn end_islands(self) -> EndIslands {
        let mut random = Random::legacy(self.seed.0);
        random.skip(66 * STEPS_IN_OCTAVE);
        EndIslands::new(Perlin::new(&mut random))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_barrier_noise_has_the_games_value() {
        let settings = NormalSettings { first_octave: -3, amplitudes: vec![1.0] };
        let noise = Seeding::default().normal("minecraft:aquifer_barrier", &settings);
        assert!((noise.sample(0.0, Some(0.0), 0.0) - -0.5400227274000677).abs() < 1e-15);
    }

    #[test]
    fn end_islands_have_the_games_values() {
        let islands = Seeding { seed: Seed(13579), ..Seeding::default() }.end_islands();
        assert_eq!(islands.sample(-39408.0, 190_864.0), 0.23261409997940063);
        assert!(islands.sample(85680.0, -378_064.0).is_nan());
    }
}
