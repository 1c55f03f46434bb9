//! Noises as weighted sums of octaves, sampled at a point or over a batch.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use fearless_simd::{Level, Simd, dispatch};

use super::library::{self, LibraryKind, LibraryOctave};
use super::perlin::Perlin;
use super::random::Random;
use super::seed::Seed;
use crate::lanes::{LANES, Lanes, row};

/// What a noise's octaves are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoiseKind {
    /// Improved Perlin noise, on the project's SIMD kernel.
    Gradient,
    /// A generator of the `noise` crate.
    Library(LibraryKind),
}

impl NoiseKind {
    /// Every kind, with its name in a recipe.
    pub const ALL: [(&str, Self); 6] = [
        ("gradient", Self::Gradient),
        ("noise-rs:perlin", Self::Library(LibraryKind::Perlin)),
        ("noise-rs:open-simplex", Self::Library(LibraryKind::OpenSimplex)),
        ("noise-rs:super-simplex", Self::Library(LibraryKind::SuperSimplex)),
        ("noise-rs:value", Self::Library(LibraryKind::Value)),
        ("noise-rs:worley", Self::Library(LibraryKind::Worley)),
    ];
}

/// Everything that decides a noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoiseSettings {
    /// What the octaves are made of.
    pub kind: NoiseKind,
    /// Library kinds use its low 32 bits.
    pub seed: Seed,
    /// The width of the first octave's cells, in blocks.
    pub wavelength: f64,
    /// How many octaves are summed.
    pub octaves: u32,
    /// Each octave's amplitude, relative to the one before.
    pub persistence: f64,
    /// Each octave's frequency, relative to the one before.
    pub lacunarity: f64,
}

enum Source {
    Perlin(Box<Perlin>),
    Library(LibraryOctave),
}

pub(super) struct Octave {
    source: Source,
    frequency: f64,
    amplitude: f64,
}

/// A weighted sum of octaves. It is finite everywhere, whatever the coordinates.
pub struct Noise {
    /// From the longest wavelength to the shortest.
    octaves: Vec<Octave>,
    digest: u64,
}

/// The coordinates of a batch. Each has a row for each row of output, or one row for them all.
pub struct Points<'a> {
    /// East.
    pub x: &'a [Lanes<f64>],
    /// Up; `None` for a 2D sample.
    pub y: Option<&'a [Lanes<f64>]>,
    /// South.
    pub z: &'a [Lanes<f64>],
    /// Whether all lanes of a row have the same y, which lets rows share most of the work.
    pub level_rows: bool,
}

impl Noise {
    /// Sums the octaves and divides by the sum of their amplitudes.
    pub fn new(settings: &NoiseSettings) -> Self {
        let &NoiseSettings { kind, seed, wavelength, octaves: count, persistence, lacunarity } = settings;
        let streams = Random::xoroshiro(seed.0).fork();
        let (mut frequency, mut amplitude) = (1.0 / wavelength, 1.0);
        let mut octaves = Vec::new();
        for index in 0..count {
            let source = match kind {
                NoiseKind::Gradient => {
                    Source::Perlin(Box::new(Perlin::new(&mut streams.named(&format!("octave_{index}")))))
                }
                // Consecutive seeds, as in the crate's own `Fbm`.
                NoiseKind::Library(kind) => {
                    Source::Library(LibraryOctave::new(kind, (seed.0 as u32).wrapping_add(index)))
                }
            };
            octaves.push(Octave { source, frequency, amplitude });
            frequency *= lacunarity;
            amplitude *= persistence;
        }
        let total: f64 = octaves.iter().map(|octave| octave.amplitude).sum();
        octaves.iter_mut().for_each(|octave| octave.amplitude /= total);
        octaves.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));

        let mut hasher = DefaultHasher::new();
        (kind, seed, count, [wavelength, persistence, lacunarity].map(f64::to_bits)).hash(&mut hasher);
        Self { octaves, digest: hasher.finish() }
    }

    /// The plain sum of octaves made by [`Octave::of_game`].
    pub(super) fn of_perlin(mut octaves: Vec<Octave>) -> Self {
        octaves.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));
        let mut hasher = DefaultHasher::new();
        for Octave { source, frequency, amplitude } in &octaves {
            if let Source::Perlin(perlin) = source {
                (perlin, frequency.to_bits(), amplitude.to_bits()).hash(&mut hasher);
            }
        }
        Self { octaves, digest: hasher.finish() }
    }

    /// The value at one point. Without `y`, a library kind uses its 2D function and `gradient` takes y = 0.
    pub fn sample(&self, x: f64, y: Option<f64>, z: f64) -> f64 {
        let sample = |octave: &Octave| {
            let (x, y, z) = (x * octave.frequency, y.map(|y| y * octave.frequency), z * octave.frequency);
            match &octave.source {
                Source::Perlin(perlin) => perlin.sample([x, y.unwrap_or(0.0), z]),
                Source::Library(source) => source.sample(x, y, z),
            }
        };
        self.octaves.iter().map(|octave| octave.amplitude * sample(octave)).sum()
    }

    /// How many octaves samples this far apart can show. The first always counts: without it a
    /// threshold near zero would hold everywhere.
    pub fn octaves_resolved(&self, spacing: f64) -> usize {
        self.octaves.partition_point(|octave| octave.frequency * spacing <= 0.75).max(1)
    }

    /// No sample of the first `octaves` octaves is larger than this, in either precision.
    pub fn limit(&self, octaves: usize) -> f64 {
        let limit = |octave: &Octave| match octave.source {
            Source::Perlin(ref perlin) => perlin.limit(),
            Source::Library(_) => library::LIMIT,
        };
        self.octaves.iter().take(octaves).map(|octave| octave.amplitude.abs() * limit(octave)).sum::<f64>() * 1.0001
    }

    /// Fills `output` with the sum of the first `octaves` octaves. A value depends on its own
    /// coordinates only, not on the rest of the batch.
    pub fn fill(&self, level: Level, octaves: usize, points: &Points, output: &mut [Lanes<f32>]) {
        dispatch!(level, simd => {
            output.fill(Lanes::splat(0.0));
            for octave in self.octaves.iter().take(octaves) {
                match &octave.source {
                    Source::Perlin(perlin) => octave.add_perlin(simd, perlin, points, output),
                    Source::Library(source) => octave.add_library(source, points, output),
                }
            }
        });
    }
}

impl Octave {
    pub(super) fn of_game(perlin: Perlin, frequency: f64, amplitude: f64) -> Self {
        Self { source: Source::Perlin(Box::new(perlin.wrapping())), frequency, amplitude }
    }

    #[inline(always)]
    fn add_perlin<S: Simd>(&self, simd: S, perlin: &Perlin, points: &Points, output: &mut [Lanes<f32>]) {
        let (frequency, amplitude) = (self.frequency, self.amplitude as f32);
        let upright = points.x.len() == 1 && points.z.len() == 1;
        let rows_sharing_columns = if upright { output.len() } else { 1 };
        for (first, sums) in output.chunks_mut(rows_sharing_columns).enumerate() {
            let columns = perlin.columns(simd, row(points.x, first), row(points.z, first), frequency);
            match points.y {
                Some(y) if !points.level_rows => {
                    for (index, sum) in sums.iter_mut().enumerate() {
                        perlin.add_warped_row(simd, &columns, row(y, first + index), frequency, amplitude, sum);
                    }
                }
                y => {
                    let y_in_cells = |index| y.map_or(0.0, |y| row(y, first + index)[0] * frequency);
                    perlin.add_level_rows(simd, &columns, y_in_cells, amplitude, sums);
                }
            }
        }
    }

    fn add_library(&self, source: &LibraryOctave, points: &Points, output: &mut [Lanes<f32>]) {
        for (index, sum) in output.iter_mut().enumerate() {
            for lane in 0..LANES {
                let scaled = |axis| row::<f64>(axis, index)[lane] * self.frequency;
                let value = source.sample(scaled(points.x), points.y.map(scaled), scaled(points.z));
                sum[lane] += (self.amplitude * value) as f32;
            }
        }
    }
}

impl PartialEq for Noise {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for Noise {}

impl Hash for Noise {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

impl fmt::Debug for Noise {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Noise({} octaves)", self.octaves.len())
    }
}

#[cfg(test)]
mod tests {
    use ::noise::{Fbm, MultiFractal, NoiseFn, Seedable};

    use super::*;

    fn noise(kind: NoiseKind, octaves: u32) -> Noise {
        Noise::new(&NoiseSettings { kind, seed: Seed(7), wavelength: 50.0, octaves, persistence: 0.6, lacunarity: 2.1 })
    }

    fn assert_equals_library<T>(kind: LibraryKind)
    where
        T: Default + Seedable + NoiseFn<f64, 2> + NoiseFn<f64, 3>,
    {
        let theirs = Fbm::<T>::new(7).set_octaves(3).set_frequency(0.02).set_persistence(0.6).set_lacunarity(2.1);
        let ours = noise(NoiseKind::Library(kind), 3);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let [x, y, z] = [(); 3].map(|()| random.f64() * 2e4 - 1e4);
            assert!((ours.sample(x, Some(y), z) - theirs.get([x, y, z])).abs() < 1e-9, "{kind:?} at {x} {y} {z}");
            assert!((ours.sample(x, None, z) - theirs.get([x, z])).abs() < 1e-9, "{kind:?} at {x} {z}");
        }
    }

    #[test]
    fn library_kinds_equal_the_library() {
        assert_equals_library::<::noise::Perlin>(LibraryKind::Perlin);
        assert_equals_library::<::noise::OpenSimplex>(LibraryKind::OpenSimplex);
        assert_equals_library::<::noise::SuperSimplex>(LibraryKind::SuperSimplex);
        assert_equals_library::<::noise::Value>(LibraryKind::Value);
        assert_equals_library::<::noise::Worley>(LibraryKind::Worley);
    }

    #[test]
    fn wild_coordinates_give_finite_values() {
        for (_, kind) in NoiseKind::ALL {
            let noise = noise(kind, 40);
            for at in [3e9, -1e19, 1e300, f64::INFINITY, f64::NAN] {
                assert!(noise.sample(at, Some(at), 1.0).abs() <= noise.limit(40), "{kind:?} at {at}");
            }
        }
    }
}
