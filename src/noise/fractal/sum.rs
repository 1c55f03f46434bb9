//! Fractal Brownian motion: a noise as a weighted sum of octaves.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

use super::settings::{NoiseKind, NoiseSettings, Style};
use crate::noise::fastnoise_lite::{self, FastOctave};
use crate::noise::hash::HashOctave;
use crate::noise::noise_rs::{self, LibraryOctave};
use crate::noise::perlin::{FINEST_SHOWN, Perlin};
use crate::noise::random::Random;

/// The rough cost of a library's octave, relative to one of Perlin noise.
pub(super) const LIBRARY_OCTAVE_COST: f64 = 8.0;

/// The generator of one octave.
pub(in crate::noise) enum Source {
    Perlin(Box<Perlin>),
    Hash(HashOctave),
    Fast(FastOctave),
    Library(LibraryOctave),
}

pub(in crate::noise) struct Octave {
    pub source: Source,
    pub frequency: f64,
    pub amplitude: f64,
    /// For one of the game's: its place in the game's sum, which decides the rounding of an `f32`.
    rank: usize,
    /// Its mean value at an amplitude of 1, in 2D and in 3D. It is estimated on first use, since that takes far longer
    /// than building the octave.
    means: OnceLock<[f64; 2]>,
}

/// The widest octaves of a noise, adjusted to have the mean and the variance of them all. Without that, far land would
/// lie at another height than near land, and a threshold would hold over another share of it.
#[derive(Clone, Copy)]
pub(super) struct Truncated<'a> {
    octaves: &'a [Octave],
    /// The amplitude of the finest of them, which takes on the variance of those that are left out. The wider ones
    /// keep their own, so large shapes keep their heights.
    last_amplitude: f64,
}

impl<'a> Truncated<'a> {
    /// Each octave, with the amplitude to sum it at.
    #[inline(always)]
    pub fn terms(self) -> impl Iterator<Item = (&'a Octave, f64)> {
        let is_last = move |index: usize| index + 1 == self.octaves.len();
        let indexed = self.octaves.iter().enumerate();
        indexed
            .map(move |(index, octave)| (octave, if is_last(index) { self.last_amplitude } else { octave.amplitude }))
    }
}

/// A weighted sum of octaves. Its methods are those of [`Noise`](crate::noise::Noise), which describes them.
pub(in crate::noise) struct OctaveSum {
    /// From the longest wavelength to the shortest.
    pub(super) octaves: Vec<Octave>,
    pub(super) style: Style,
    /// Whether its octaves average something other than 0 even in the plain style.
    is_biased: bool,
    /// Of its octaves, whatever their style.
    pub digest: u64,
}

impl OctaveSum {
    /// Sums the octaves and divides by the sum of their amplitudes.
    pub fn new(settings: &NoiseSettings) -> Self {
        let &NoiseSettings { kind, seed, wavelength, octaves: count, persistence, lacunarity } = settings;
        let streams = Random::xoroshiro(seed.0).fork();
        // FastNoiseLite keeps its settings in `f32`, and far from the origin the rounding shows.
        let as_stored = |value: f64| if matches!(kind, NoiseKind::Fast(_)) { (value as f32).into() } else { value };
        let mut frequency = as_stored(1.0 / wavelength);
        let mut cell_width = wavelength;
        let mut amplitude = 1.0;
        let mut octaves = Vec::new();
        for index in 0..count {
            // Consecutive seeds, as in the libraries' own fractals.
            let octave_seed = seed.0.wrapping_add(index.into());
            let source = match kind {
                NoiseKind::Gradient => {
                    Source::Perlin(Box::new(Perlin::new(&mut streams.named(&format!("octave_{index}")))))
                }
                NoiseKind::Hash => Source::Hash(HashOctave::new(octave_seed, cell_width)),
                NoiseKind::Fast(kind) => Source::Fast(FastOctave::new(kind, octave_seed as i32)),
                NoiseKind::Library(kind) => Source::Library(LibraryOctave::new(kind, octave_seed as u32)),
            };
            octaves.push(Octave { source, frequency, amplitude, rank: 0, means: OnceLock::new() });
            frequency *= as_stored(lacunarity);
            cell_width /= lacunarity;
            amplitude *= persistence;
        }
        let total: f64 = octaves.iter().map(|octave| octave.amplitude).sum();
        for octave in &mut octaves {
            octave.amplitude /= total;
        }
        octaves.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));

        let mut hasher = DefaultHasher::new();
        (kind, seed, count, [wavelength, persistence, lacunarity].map(f64::to_bits)).hash(&mut hasher);
        Self { octaves, style: Style::Plain, is_biased: kind.is_biased(), digest: hasher.finish() }
    }

    /// The plain sum of octaves made by [`Octave::of_game`], given in the order in which the game adds them.
    pub fn of_perlin(mut octaves: Vec<Octave>) -> Self {
        for (rank, octave) in octaves.iter_mut().enumerate() {
            octave.rank = rank;
        }
        octaves.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));
        let mut hasher = DefaultHasher::new();
        for Octave { source, frequency, amplitude, .. } in &octaves {
            if let Source::Perlin(perlin) = source {
                (perlin, frequency.to_bits(), amplitude.to_bits()).hash(&mut hasher);
            }
        }
        Self { octaves, style: Style::Plain, is_biased: false, digest: hasher.finish() }
    }

    pub fn set_style(&mut self, style: Style) {
        self.style = style;
        for octave in &mut self.octaves {
            octave.means = OnceLock::new();
        }
    }

    pub fn sample(&self, x: f64, y: Option<f64>, z: f64) -> f64 {
        self.octaves.iter().map(|octave| octave.sample(self.style, octave.amplitude, x, y, z)).sum()
    }

    /// [`Self::sample`] with the rounding of Minecraft 26.3. `None` unless it is a plain sum of Perlin octaves.
    pub fn sample_f32(&self, point: [f64; 3]) -> Option<f32> {
        let mut octaves: Vec<_> = self.octaves.iter().collect();
        octaves.sort_by_key(|octave| octave.rank);
        octaves.into_iter().try_fold(0.0, |sum, octave| match (&octave.source, self.style) {
            (Source::Perlin(perlin), Style::Plain) => Some(
                sum + octave.amplitude as f32 * perlin.sample_in::<f32>(point.map(|along| along * octave.frequency)),
            ),
            _ => None,
        })
    }

    /// [`Self::sample`], where the game's octaves overflow as they do in the game.
    pub fn sample_overflowing(&self, x: f64, y: Option<f64>, z: f64) -> f64 {
        let sample = |octave: &Octave| match &octave.source {
            Source::Perlin(perlin) if perlin.wraps() => {
                let value = perlin.sample_overflowing([x, y.unwrap_or(0.0), z].map(|along| along * octave.frequency));
                self.style.apply(octave.amplitude * value, octave.amplitude)
            }
            _ => octave.sample(self.style, octave.amplitude, x, y, z),
        };
        self.octaves.iter().map(sample).sum()
    }

    pub fn cost(&self) -> f64 {
        self.octaves.iter().map(Octave::cost).sum()
    }

    /// The frequency and the amplitude of each octave, if they are the game's.
    pub fn game_octaves(&self) -> Option<impl Iterator<Item = (f64, f64)>> {
        let is_games = |octave: &Octave| matches!(&octave.source, Source::Perlin(perlin) if perlin.wraps());
        let terms = self.octaves.iter().map(|octave| (octave.frequency, octave.amplitude));
        self.octaves.iter().all(is_games).then_some(terms)
    }

    pub fn wavelength(&self) -> f64 {
        self.octaves.first().map_or(1.0, |octave| 1.0 / octave.frequency)
    }

    /// The last octave stands in for the rest, so if none of those that show is nearly as fine as the samples, there is
    /// one more.
    pub fn octaves_resolved(&self, spacing: f64) -> usize {
        let up_to = |cells: f64| self.octaves.partition_point(|octave| octave.frequency * spacing <= cells);
        // The values of one folded octave are too skewed to stand in for a sum.
        let fewest = if self.style == Style::Plain { 1 } else { 2 };
        up_to(FINEST_SHOWN).max(up_to(FINEST_SHOWN / 2.0) + 1).max(fewest).min(self.octaves.len()).max(1)
    }

    pub fn limit(&self, octaves: usize) -> f64 {
        let terms = self.truncated(octaves).terms();
        let shown: f64 = terms.map(|(octave, amplitude)| amplitude.abs() * octave.limit(self.style)).sum();
        shown + self.missing_mean(octaves, false).abs().max(self.missing_mean(octaves, true).abs())
    }

    pub(super) fn truncated(&self, octaves: usize) -> Truncated<'_> {
        let (kept, left_out) = self.octaves.split_at(octaves.min(self.octaves.len()));
        let own = kept.last().map_or(0.0, |octave| octave.amplitude);
        // The octaves are independent and of one kind, so their variances add up as the squares of their amplitudes.
        let missing: f64 = left_out.iter().map(|octave| octave.amplitude * octave.amplitude).sum();
        let last_amplitude = if left_out.is_empty() { own } else { (own * own + missing).sqrt().copysign(own) };
        Truncated { octaves: kept, last_amplitude }
    }

    /// What to add to the terms of [`Self::truncated`] to get the mean of the whole noise.
    pub(super) fn missing_mean(&self, octaves: usize, is_3d: bool) -> f64 {
        let style = self.style;
        if (style == Style::Plain && !self.is_biased) || octaves >= self.octaves.len() {
            return 0.0;
        }
        let mean = |octave: &Octave| octave.means.get_or_init(|| octave.estimate_means(style))[usize::from(is_3d)];
        let left_out: f64 = self.octaves[octaves..].iter().map(|octave| octave.amplitude * mean(octave)).sum();
        let last = self.truncated(octaves).terms().last();
        left_out - last.map_or(0.0, |(octave, amplitude)| (amplitude - octave.amplitude) * mean(octave))
    }
}

impl Octave {
    pub(in crate::noise) fn of_game(perlin: Perlin, frequency: f64, amplitude: f64) -> Self {
        Self {
            source: Source::Perlin(Box::new(perlin.wrapping())),
            frequency,
            amplitude,
            rank: 0,
            means: OnceLock::new(),
        }
    }

    /// Its value at this amplitude, at a point in blocks.
    #[inline]
    pub(in crate::noise) fn sample(&self, style: Style, amplitude: f64, x: f64, y: Option<f64>, z: f64) -> f64 {
        let u = x * self.frequency;
        let v = y.map(|y| y * self.frequency);
        let w = z * self.frequency;
        let value = match &self.source {
            Source::Perlin(perlin) => perlin.sample([u, v.unwrap_or(0.0), w]),
            Source::Hash(hash) => hash.sample(x, y.unwrap_or(0.0), z),
            Source::Fast(source) => source.sample(u, v, w),
            Source::Library(source) => source.sample(u, v, w),
        };
        style.apply(amplitude * value, amplitude)
    }

    /// The rough cost of one sample, relative to an octave of Perlin noise.
    fn cost(&self) -> f64 {
        match self.source {
            Source::Perlin(_) | Source::Hash(_) => 1.0,
            Source::Fast(_) | Source::Library(_) => LIBRARY_OCTAVE_COST,
        }
    }

    /// An upper bound on the magnitude of its value at an amplitude of 1. Pruning relies on it, so a bound that is too
    /// low loses blocks.
    fn limit(&self, style: Style) -> f64 {
        let plain = match &self.source {
            Source::Perlin(perlin) => perlin.limit(),
            Source::Hash(_) => 1.0,
            Source::Fast(_) => fastnoise_lite::LIMIT,
            Source::Library(_) => noise_rs::LIMIT,
        };
        // A ridged or billowy style turns 0 into ±1. That is covered too, as no source's limit is below 1.
        style.apply(plain, 1.0).abs()
    }

    /// Estimates `means`.
    fn estimate_means(&self, style: Style) -> [f64; 2] {
        estimate_means(self.frequency, |x, y, z| self.sample(style, 1.0, x, y, z))
    }
}

/// The mean of a noise whose widest cells have this frequency, in 2D and in 3D.
pub(in crate::noise) fn estimate_means(frequency: f64, noise: impl Fn(f64, Option<f64>, f64) -> f64) -> [f64; 2] {
    const SAMPLES: u32 = 256;
    // Irrational steps, in cells: a low-discrepancy sequence that covers a cell evenly.
    const STEPS: [f64; 3] = [1.819_172_513, 1.671_043_607, 1.549_700_478];
    [false, true].map(|is_3d| {
        let sample = |index: u32| {
            let [x, y, z] = STEPS.map(|step| step * f64::from(index) / frequency);
            noise(x, is_3d.then_some(y), z)
        };
        (0..SAMPLES).map(sample).sum::<f64>() / f64::from(SAMPLES)
    })
}
