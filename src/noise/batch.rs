//! Samples a noise over a batch of points.

use std::borrow::Cow;
use std::slice;

use fearless_simd::{Level, dispatch};

use super::fractal::{Noise, Octave, Source};
use super::hash::HashOctave;
use super::lattice::{Row, RowKernel};
use super::perlin::Layers;
use super::random::GOLDEN_RATIO;
use super::settings::{Style, Styling};
use crate::lanes::{LANES, Lanes, confine, row};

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

impl Points<'_> {
    /// Whether each row holds one point many times over, as for strata that vary with height alone.
    fn is_one_column(&self) -> bool {
        let is_constant = |rows: &[Lanes<f64>]| matches!(rows, [row] if row.iter().all(|&at| at == row[0]));
        self.level_rows && is_constant(self.x) && is_constant(self.z)
    }
}

impl Noise {
    /// Fills `output` with the sum of the first `octaves` octaves and the average of the others. A
    /// value depends on its own coordinates only, not on the rest of the batch.
    pub fn fill(&self, level: Level, octaves: usize, points: &Points, output: &mut [Lanes<f32>]) {
        let Styling { style, offset } = self.styling;
        let (x, y, z) = (moved(points.x, offset[0]), points.y.map(|y| moved(y, offset[1])), moved(points.z, offset[2]));
        let points = &Points { x: &x, y: y.as_deref(), z: &z, level_rows: points.level_rows };
        let start = self.mean_beyond(octaves, y.is_some()) as f32;
        let octaves = &self.octaves[..octaves.min(self.octaves.len())];
        match octaves.first().map(|octave| &octave.source) {
            Some(Source::Fast(_) | Source::Library(_)) => match points.y.filter(|_| !points.is_one_column()) {
                Some(y) => sum_by_row(level, octaves, style, start, [points.x, y, points.z], output),
                None => sum_by_point(octaves, style, start, points, output),
            },
            _ if style == Style::Plain => sum_plain(level, octaves, start, points, output),
            _ => sum_folded(level, octaves, style, start, points, output),
        }
    }
}

fn moved(rows: &[Lanes<f64>], offset: f64) -> Cow<'_, [Lanes<f64>]> {
    if offset == 0.0 {
        return rows.into();
    }
    rows.iter().map(|row| Lanes::from_fn(|lane| row[lane] + offset)).collect()
}

fn sum_plain(level: Level, octaves: &[Octave], start: f32, points: &Points, output: &mut [Lanes<f32>]) {
    dispatch!(level, simd => {
        output.fill(Lanes::splat(start));
        let mut layers = Layers::default();
        for octave in octaves {
            match &octave.source {
                Source::Perlin(perlin) => {
                    perlin.add(simd, points, (octave.frequency, octave.amplitude as f32), &mut layers, output);
                }
                Source::Hash(hash) => octave.add_hash(hash, points, output),
                Source::Fast(_) | Source::Library(_) => unreachable!("a library's octaves are summed elsewhere"),
            }
        }
    });
}

fn sum_folded(level: Level, octaves: &[Octave], style: Style, start: f32, points: &Points, output: &mut [Lanes<f32>]) {
    let mut plain = vec![Lanes::default(); output.len()];
    output.fill(Lanes::splat(start));
    for octave in octaves {
        sum_plain(level, slice::from_ref(octave), 0.0, points, &mut plain);
        dispatch!(level, _simd => {
            for (sum, plain) in output.iter_mut().zip(&plain) {
                for lane in 0..LANES {
                    sum[lane] += style.apply(plain[lane], octave.amplitude);
                }
            }
        });
    }
}

/// The x, y and z of a 3D batch, as in [`Points`].
type Axes<'a> = [&'a [Lanes<f64>]; 3];

/// For the libraries in 3D.
fn sum_by_row(level: Level, octaves: &[Octave], style: Style, start: f32, axes: Axes, output: &mut [Lanes<f32>]) {
    output.fill(Lanes::splat(start));
    for octave in octaves {
        match &octave.source {
            Source::Fast(kernel) => octave.add_rows(level, kernel, style, axes, output),
            Source::Library(kernel) => octave.add_rows(level, kernel, style, axes, output),
            Source::Perlin(_) | Source::Hash(_) => unreachable!("the octaves of a noise are of one kind"),
        }
    }
}

/// For the libraries in 2D or in one column. Each call costs so much that it pays to look for repeats,
/// and a batch has many: its spare lanes repeat the others.
fn sum_by_point(octaves: &[Octave], style: Style, start: f32, points: &Points, output: &mut [Lanes<f32>]) {
    for (index, sums) in output.iter_mut().enumerate() {
        let (x, y, z) = (row(points.x, index), points.y.map(|y| row(y, index)), row(points.z, index));
        let bits = |lane: usize| [x[lane], y.map_or(0.0, |y| y[lane]), z[lane]].map(f64::to_bits);
        // For each hash of a point, the last lane that had it.
        let mut latest = [0; 256];
        for lane in 0..LANES {
            let mix = |hash: u64, bits: u64| (hash ^ bits).rotate_left(26).wrapping_mul(GOLDEN_RATIO);
            let slot = &mut latest[(bits(lane).into_iter().fold(0, mix) >> 56) as usize];
            let earlier = usize::from(std::mem::replace(slot, lane as u8));
            let sample = |octave: &Octave| octave.sample(style, x[lane], y.map(|y| y[lane]), z[lane]) as f32;
            sums[lane] = match earlier < lane && bits(earlier) == bits(lane) {
                true => sums[earlier],
                false => octaves.iter().fold(start, |sum, octave| sum + sample(octave)),
            };
        }
    }
}

impl Octave {
    fn add_rows<K: RowKernel>(&self, level: Level, kernel: &K, style: Style, axes: Axes, output: &mut [Lanes<f32>]) {
        let &Self { frequency, amplitude, .. } = self;
        dispatch!(level, _simd => {
            let (mut cells, mut memory, mut values) = (Row::default(), K::Memory::default(), Lanes::default());
            for (index, sums) in output.iter_mut().enumerate() {
                for (cells, rows) in cells.0.iter_mut().zip(axes) {
                    // An axis that has one row for all keeps it.
                    if let Some(blocks) = rows.get(index) {
                        cells.assign(|lane| confine(blocks[lane] * frequency, K::FARTHEST_CELL));
                    }
                }
                kernel.sample_row(level, &cells, &mut memory, &mut values);
                for lane in 0..LANES {
                    sums[lane] += style.apply(amplitude * confine(values[lane].into(), K::LIMIT), amplitude) as f32;
                }
            }
        });
    }

    #[inline(always)]
    fn add_hash(&self, hash: &HashOctave, points: &Points, output: &mut [Lanes<f32>]) {
        let level = [Lanes::splat(0.0)];
        for (index, sum) in output.iter_mut().enumerate() {
            let (x, y, z) = (row(points.x, index), row(points.y.unwrap_or(&level), index), row(points.z, index));
            for lane in 0..LANES {
                sum[lane] += (self.amplitude * hash.sample(x[lane], y[lane], z[lane])) as f32;
            }
        }
    }
}
