//! Samples a sum of octaves over a batch of points, with the SIMD kernel that suits its kind.

use fearless_simd::{Level, dispatch};

use super::settings::Style;
use super::sum::{Octave, OctaveSum, Source, Truncated};
use crate::lanes::{LANES, Lanes, confine, row};
use crate::noise::hash::HashOctave;
use crate::noise::kernel::{Points, Row, RowKernel};
use crate::noise::perlin::{Layers, Scale};

impl OctaveSum {
    /// Whether [`Self::fill`] needs only the first lane of each row of y, given [`Points::is_y_uniform`].
    pub fn reads_uniform_y_once(&self) -> bool {
        self.octaves.iter().all(|octave| matches!(octave.source, Source::Perlin(_)))
    }

    /// Fills `output` with the sum of the first `octaves` octaves, adjusted to the mean and the variance of them all.
    pub fn fill(&self, level: Level, octaves: usize, points: &Points, output: &mut [Lanes<f32>]) {
        let style = self.style;
        let start = self.missing_mean(octaves, points.y.is_some()) as f32;
        let octaves = self.truncated(octaves);
        match self.octaves.first().map(|octave| &octave.source) {
            Some(Source::Fast(_) | Source::Library(_)) => match points.y {
                Some(y) if !points.is_one_column() => {
                    sum_by_row(level, octaves, style, start, [points.x, y, points.z], output)
                }
                _ => sum_by_point(octaves, style, start, points, output),
            },
            Some(Source::Perlin(_) | Source::Hash(_)) | None => match style {
                Style::Plain => sum_plain(level, octaves.terms(), start, points, output),
                Style::Ridged | Style::Billowy => sum_folded(level, octaves, style, start, points, output),
            },
        }
    }
}

/// Sums Perlin or hash octaves in the plain style, from `start`.
fn sum_plain<'a>(
    level: Level,
    terms: impl Iterator<Item = (&'a Octave, f64)>,
    start: f32,
    points: &Points,
    output: &mut [Lanes<f32>],
) {
    dispatch!(level, simd => {
        output.fill(Lanes::splat(start));
        let mut layers = Layers::default();
        for (octave, amplitude) in terms {
            match &octave.source {
                Source::Perlin(perlin) => {
                    let scale = Scale { frequency: octave.frequency, amplitude: amplitude as f32 };
                    perlin.add(simd, points, scale, &mut layers, output);
                }
                Source::Hash(hash) => add_hash(hash, amplitude, points, output),
                Source::Fast(_) | Source::Library(_) => unreachable!("a library's octaves are summed elsewhere"),
            }
        }
    });
}

/// The same in a ridged or billowy style, which needs each octave by itself before it is added.
fn sum_folded(level: Level, octaves: Truncated, style: Style, start: f32, points: &Points, output: &mut [Lanes<f32>]) {
    let mut plain = vec![Lanes::default(); output.len()];
    output.fill(Lanes::splat(start));
    for (octave, amplitude) in octaves.terms() {
        sum_plain(level, [(octave, amplitude)].into_iter(), 0.0, points, &mut plain);
        dispatch!(level, _simd => {
            for (sum, plain) in output.iter_mut().zip(&plain) {
                for lane in 0..LANES {
                    sum[lane] += style.apply(plain[lane], amplitude);
                }
            }
        });
    }
}

/// The x, y and z of a 3D batch, as in [`Points`].
type Axes<'a> = [&'a [Lanes<f64>]; 3];

/// Sums a library's 3D octaves with its batch kernel.
fn sum_by_row(level: Level, octaves: Truncated, style: Style, start: f32, axes: Axes, output: &mut [Lanes<f32>]) {
    output.fill(Lanes::splat(start));
    for (octave, amplitude) in octaves.terms() {
        match &octave.source {
            Source::Fast(kernel) => octave.add_rows(level, kernel, style, amplitude, axes, output),
            Source::Library(kernel) => octave.add_rows(level, kernel, style, amplitude, axes, output),
            Source::Perlin(_) | Source::Hash(_) => unreachable!("the octaves of a noise are of one kind"),
        }
    }
}

/// Sums a library's octaves by calling it for each point: in 2D, or where all lanes are one column.
fn sum_by_point(octaves: Truncated, style: Style, start: f32, points: &Points, output: &mut [Lanes<f32>]) {
    points.fill_by_point(output, |x, y, z| {
        let mut sum = start;
        for (octave, amplitude) in octaves.terms() {
            sum += octave.sample(style, amplitude, x, y, z) as f32;
        }
        sum
    });
}

impl Octave {
    fn add_rows<K: RowKernel>(
        &self,
        level: Level,
        kernel: &K,
        style: Style,
        amplitude: f64,
        axes: Axes,
        output: &mut [Lanes<f32>],
    ) {
        let frequency = self.frequency;
        dispatch!(level, _simd => {
            let mut cells = Row::default();
            let mut cache = K::Cache::default();
            let mut values = Lanes::default();
            for (index, sums) in output.iter_mut().enumerate() {
                for (cells, rows) in cells.0.iter_mut().zip(axes) {
                    // An axis with a single row is shared by all output rows, so it is scaled only once.
                    if let Some(blocks) = rows.get(index) {
                        cells.assign(|lane| confine(blocks[lane] * frequency, K::FARTHEST_CELL));
                    }
                }
                kernel.sample_row(level, &cells, &mut cache, &mut values);
                for lane in 0..LANES {
                    sums[lane] += style.apply(amplitude * confine(values[lane].into(), K::LIMIT), amplitude) as f32;
                }
            }
        });
    }
}

#[inline(always)]
fn add_hash(hash: &HashOctave, amplitude: f64, points: &Points, output: &mut [Lanes<f32>]) {
    let zero_y = [Lanes::splat(0.0)];
    for (index, sum) in output.iter_mut().enumerate() {
        let x = row(points.x, index);
        let y = row(points.y.unwrap_or(&zero_y), index);
        let z = row(points.z, index);
        for lane in 0..LANES {
            sum[lane] += (amplitude * hash.sample(x[lane], y[lane], z[lane])) as f32;
        }
    }
}
