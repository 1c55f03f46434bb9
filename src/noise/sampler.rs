//! [`Noise`]: what a formula samples. A point is wrapped into the period, moved, stretched and handed to the pattern.

use std::borrow::Cow;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

use super::fastnoise_lite::FastOptions;
use super::fractal::{
    FastFractal, NoiseKind, NoiseOptions, NoiseSettings, Octave, OctaveSum, Style, Styling, estimate_means,
};
use super::image::{ImageSettings, MipChain, PlacedImage};
use super::kernel::Points;
use super::period::{Distribution, Period};
use super::perlin::WRAP_LIMIT;
use crate::lanes::Lanes;

/// A weighted sum of octaves, or an image. It is finite everywhere, whatever the coordinates.
pub struct Noise {
    pattern: Pattern,
    styling: Styling,
    /// What x, y and z are multiplied by, after the offset.
    scale: [f64; 3],
    period: Option<Period>,
    /// The pattern's mean in 2D and in 3D, which only a period needs. It is estimated on first use.
    means: OnceLock<[f64; 2]>,
    /// Of everything but `styling`.
    digest: u64,
}

enum Pattern {
    Sum(OctaveSum),
    Fast(Box<FastFractal>),
    Image(PlacedImage),
}

impl Noise {
    /// Sums the octaves and divides by the sum of their amplitudes.
    pub fn new(settings: &NoiseSettings) -> Self {
        Self::of_sum(OctaveSum::new(settings))
    }

    /// The same with `options`.
    pub fn with_options(settings: &NoiseSettings, options: &NoiseOptions) -> Self {
        if *options == NoiseOptions::default() {
            return Self::new(settings);
        }
        let pattern = match settings.kind {
            NoiseKind::Fast(kind) if options.fast != FastOptions::default() => {
                Pattern::Fast(Box::new(FastFractal::new(kind, settings, &options.fast)))
            }
            _ => Pattern::Sum(OctaveSum::new(settings)),
        };
        let scale = options.scale(settings);
        // White noise jumps at the edge of every cell, so it needs no cross-fade.
        let band = if settings.kind.is_white() { 0.0 } else { pattern.wavelength() };
        let period = options.period.map(|period| Period::new(period, [band / scale[0], band / scale[2]]));
        // The library's enums cannot be hashed, and `Debug` prints every digit.
        Self { scale, period, ..Self::of(pattern, digest_of(format!("{settings:?} {options:?}"))) }
    }

    /// The plain sum of octaves made by [`Octave::of_game`].
    pub(super) fn of_perlin(octaves: Vec<Octave>) -> Self {
        Self::of_sum(OctaveSum::of_perlin(octaves))
    }

    /// `image`, laid on the ground. `file_digest` tells its pixels from any others.
    pub(crate) fn of_image(image: Arc<MipChain>, file_digest: u128, settings: &ImageSettings) -> Self {
        let digest = digest_of((file_digest, image.size(), settings.area.map(f64::to_bits), settings.filter));
        Self::of(Pattern::Image(PlacedImage::new(image, settings)), digest)
    }

    fn of_sum(sum: OctaveSum) -> Self {
        let digest = sum.digest;
        Self::of(Pattern::Sum(sum), digest)
    }

    fn of(pattern: Pattern, digest: u64) -> Self {
        Self { pattern, styling: Styling::default(), scale: [1.0; 3], period: None, means: OnceLock::new(), digest }
    }

    /// The same octaves, in this style and at this offset.
    pub fn styled(mut self, styling: Styling) -> Self {
        match &mut self.pattern {
            Pattern::Sum(sum) => sum.set_style(styling.style),
            Pattern::Fast(fractal) => fractal.set_style(styling.style),
            Pattern::Image(_) => {}
        }
        Self { styling, means: OnceLock::new(), ..self }
    }

    /// The value at one point. Without `y`, a library kind uses its 2D function and the others take y = 0.
    pub fn sample(&self, x: f64, y: Option<f64>, z: f64) -> f64 {
        let unwrapped = |x, z| self.pattern.sample(self.place(0, x), y.map(|y| self.place(1, y)), self.place(2, z));
        match &self.period {
            Some(period) => period.sample(x, z, self.distribution(usize::MAX, y.is_some()), unwrapped),
            None => unwrapped(x, z),
        }
    }

    /// [`Self::sample`], rounded as Minecraft 26.3 rounds it.
    pub(crate) fn sample_f32(&self, x: f64, y: Option<f64>, z: f64) -> f32 {
        let is_in_place = self.styling.offset == [0.0; 3] && self.scale == [1.0; 3] && self.period.is_none();
        let of_game = match &self.pattern {
            Pattern::Sum(sum) if is_in_place => sum.sample_f32([x, y.unwrap_or(0.0), z]),
            _ => None,
        };
        of_game.unwrap_or_else(|| self.sample(x, y, z) as f32)
    }

    /// Fills `output` with the sum of the first `octaves` octaves, adjusted to the mean and the variance of them all. A
    /// value depends on its own coordinates only, not on the rest of the batch.
    pub fn fill(&self, level: Level, octaves: usize, points: &Points, output: &mut [Lanes<f32>]) {
        let unwrapped = |points: &Points, output: &mut [Lanes<f32>]| {
            let x = self.placed(0, points.x);
            let y = points.y.map(|y| self.placed(1, y));
            let z = self.placed(2, points.z);
            self.pattern.fill(level, octaves, &Points { x: &x, y: y.as_deref(), z: &z, ..*points }, output);
        };
        match &self.period {
            Some(period) => {
                period.fill(level, points, self.distribution(octaves, points.y.is_some()), output, unwrapped)
            }
            None => unwrapped(points, output),
        }
    }

    /// Whether [`Self::fill`] needs only the first lane of each row of y, given [`Points::is_y_uniform`].
    pub(crate) fn reads_uniform_y_once(&self) -> bool {
        match &self.pattern {
            Pattern::Sum(sum) => sum.reads_uniform_y_once(),
            Pattern::Fast(_) => false,
            Pattern::Image(_) => true,
        }
    }

    /// The rough cost of one sample, in octaves of Perlin noise.
    pub(crate) fn cost(&self) -> f64 {
        let once = match &self.pattern {
            Pattern::Sum(sum) => sum.cost(),
            Pattern::Fast(fractal) => fractal.cost(),
            Pattern::Image(image) => image.cost(),
        };
        once * self.period.as_ref().map_or(1.0, Period::samples_per_value)
    }

    /// The longest wavelength of any octave, along the finer of x and z. That of an image is its longer side.
    pub fn wavelength(&self) -> f64 {
        self.pattern.wavelength() / self.horizontal_scale()
    }

    /// How many octaves to sum for samples that are `spacing` blocks apart: those that are wide enough to show. The
    /// octaves of an image are its mip levels.
    pub fn octaves_resolved(&self, spacing: f64) -> usize {
        match &self.pattern {
            Pattern::Sum(sum) => sum.octaves_resolved(spacing * self.horizontal_scale()),
            Pattern::Fast(fractal) => fractal.octaves(),
            Pattern::Image(image) => image.levels_resolved(spacing),
        }
    }

    /// An upper bound on the magnitude of what [`Self::fill`] gives for this many octaves, with room for rounding.
    pub fn limit(&self, octaves: usize) -> f64 {
        self.pattern.limit(octaves) * 1.0001
    }

    /// [`Self::sample`], except that one of the game's noises overflows as it does in the game. It then grows without
    /// bound, and may be NaN.
    pub(crate) fn sample_overflowing(&self, x: f64, y: Option<f64>, z: f64) -> f64 {
        match (&self.pattern, &self.period) {
            (Pattern::Sum(sum), None) => {
                sum.sample_overflowing(self.place(0, x), y.map(|y| self.place(1, y)), self.place(2, z))
            }
            _ => self.sample(x, y, z),
        }
    }

    /// [`Self::sample_overflowing`] for a batch: slow, but in `f64` and with every octave.
    pub(crate) fn fill_exactly(&self, points: &Points, output: &mut [Lanes<f64>]) {
        points.fill_by_point(output, |x, y, z| self.sample_overflowing(x, y, z));
    }

    /// For one of the game's noises, the least coordinate at which [`Self::sample_overflowing`] overflows.
    pub(crate) fn overflows_from(&self) -> Option<f64> {
        let (finest, _) = self.game_octaves()?.last()?;
        Some(WRAP_LIMIT / finest)
    }

    /// For one of the game's noises, the magnitude that the game takes it to stay within. Negative amplitudes make that
    /// too small.
    pub(crate) fn nominal_limit(&self) -> Option<f64> {
        Some(self.game_octaves()?.map(|(_, amplitude)| 2.0 * amplitude).sum())
    }

    /// About how much it changes for a step of 1 in a coordinate.
    pub(crate) fn typical_slope(&self) -> f64 {
        match self.game_octaves() {
            // The octaves are independent, so their slopes add up as squares.
            Some(octaves) => octaves.fold(0.0, |slope, (frequency, amplitude)| (frequency * amplitude).hypot(slope)),
            None => 1.0 / self.wavelength(),
        }
    }

    fn game_octaves(&self) -> Option<impl Iterator<Item = (f64, f64)>> {
        if let Pattern::Sum(sum) = &self.pattern { sum.game_octaves() } else { None }
    }

    /// The x and z round which a preview is drawn.
    pub(super) fn middle(&self) -> [f64; 2] {
        match &self.pattern {
            Pattern::Sum(_) | Pattern::Fast(_) => [0.0; 2],
            Pattern::Image(image) => image.middle(),
        }
    }

    fn horizontal_scale(&self) -> f64 {
        self.scale[0].max(self.scale[2])
    }

    /// A coordinate, moved and stretched.
    fn place(&self, axis: usize, blocks: f64) -> f64 {
        (blocks + self.styling.offset[axis]) * self.scale[axis]
    }

    /// Coordinates along one axis, moved and stretched.
    fn placed<'a>(&self, axis: usize, rows: &'a [Lanes<f64>]) -> Cow<'a, [Lanes<f64>]> {
        let offset = self.styling.offset[axis];
        let scale = self.scale[axis];
        if offset == 0.0 && scale == 1.0 {
            return rows.into();
        }
        rows.iter().map(|row| Lanes::from_fn(|lane| (row[lane] + offset) * scale)).collect()
    }

    fn distribution(&self, octaves: usize, is_3d: bool) -> Distribution {
        let pattern = &self.pattern;
        let means =
            self.means.get_or_init(|| estimate_means(1.0 / pattern.wavelength(), |x, y, z| pattern.sample(x, y, z)));
        Distribution { mean: means[usize::from(is_3d)], limit: pattern.limit(octaves) }
    }

    fn identity(&self) -> (u64, Style, [u64; 3]) {
        (self.digest, self.styling.style, self.styling.offset.map(f64::to_bits))
    }
}

impl Pattern {
    fn sample(&self, x: f64, y: Option<f64>, z: f64) -> f64 {
        match self {
            Self::Sum(sum) => sum.sample(x, y, z),
            Self::Fast(fractal) => fractal.sample(x, y, z),
            Self::Image(image) => image.sample(x, z),
        }
    }

    fn fill(&self, level: Level, octaves: usize, points: &Points, output: &mut [Lanes<f32>]) {
        match self {
            Self::Sum(sum) => sum.fill(level, octaves, points, output),
            Self::Fast(fractal) => points.fill_by_point(output, |x, y, z| fractal.sample(x, y, z) as f32),
            Self::Image(image) => image.fill(level, octaves, points, output),
        }
    }

    fn wavelength(&self) -> f64 {
        match self {
            Self::Sum(sum) => sum.wavelength(),
            Self::Fast(fractal) => fractal.wavelength(),
            Self::Image(image) => image.longer_side(),
        }
    }

    fn limit(&self, octaves: usize) -> f64 {
        match self {
            Self::Sum(sum) => sum.limit(octaves),
            Self::Fast(fractal) => fractal.limit,
            Self::Image(image) => image.limit(),
        }
    }
}

fn digest_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl PartialEq for Noise {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Noise {}

impl Hash for Noise {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Debug for Noise {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Noise({} octaves)", self.octaves_resolved(0.0))
    }
}
