//! Octaves from FastNoiseLite, so that numbers tuned here carry over to a game that uses it.
//!
//! Single points and 2D batches call the library. A 3D batch has far more points, and goes to a kernel
//! that gives the same values. Each rounds exactly where the library does, so its
//! operations must not be reordered.

mod cellular;
mod cubes;
mod nodes;
mod options;
mod simplex;

use fastnoise_lite::{FastNoiseLite, NoiseType};
use fearless_simd::{Level, dispatch};

use self::cellular::Sites;
pub use self::options::{Cellular, DomainWarp, FastOptions, WarpFractal};
use crate::lanes::{Lanes, confine};
use crate::noise::kernel::{Row, RowKernel};

/// No sample is larger than this. The library scales each generator to ±1, to within rounding.
pub(super) const LIMIT: f64 = 1.01;
/// Coordinates are clamped to this many cells. The library counts cells in 32 bits, after a skew of up to √3.
const FARTHEST_CELL: f64 = (1 << 30) as f64;

/// A generator of FastNoiseLite, named as in its `NoiseType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FastKind {
    /// Simplex-like gradient noise, with few artefacts along the axes.
    OpenSimplex2,
    /// The smoother and slower variant of `OpenSimplex2`.
    OpenSimplex2S,
    /// Worley noise: the distance to the nearest of a set of jittered points.
    Cellular,
    /// Gradient noise on a square or cubic lattice.
    Perlin,
    /// Random values on a lattice, with cubic interpolation.
    ValueCubic,
    /// Random values on a lattice, blended between the corners of each cell.
    Value,
}

impl From<FastKind> for NoiseType {
    fn from(kind: FastKind) -> Self {
        match kind {
            FastKind::OpenSimplex2 => Self::OpenSimplex2,
            FastKind::OpenSimplex2S => Self::OpenSimplex2S,
            FastKind::Cellular => Self::Cellular,
            FastKind::Perlin => Self::Perlin,
            FastKind::ValueCubic => Self::ValueCubic,
            FastKind::Value => Self::Value,
        }
    }
}

pub(super) struct FastOctave {
    kind: FastKind,
    generator: FastNoiseLite,
}

impl FastOctave {
    pub fn new(kind: FastKind, seed: i32) -> Self {
        let mut generator = FastNoiseLite::with_seed(seed);
        generator.set_noise_type(Some(kind.into()));
        generator.set_frequency(Some(1.0));
        Self { kind, generator }
    }

    /// The library's 3D function, or its 2D one where there is no `y`. Coordinates are in cells.
    pub fn sample(&self, x: f64, y: Option<f64>, z: f64) -> f64 {
        let safe = |coordinate| confine(coordinate, FARTHEST_CELL);
        let value = match y {
            Some(y) => self.generator.get_noise_3d(safe(x), safe(y), safe(z)),
            None => self.generator.get_noise_2d(safe(x), safe(z)),
        };
        confine(value.into(), LIMIT)
    }
}

impl RowKernel for FastOctave {
    type Value = f32;
    type Cache = Option<Box<Sites>>;
    const FARTHEST_CELL: f64 = FARTHEST_CELL;
    const LIMIT: f64 = LIMIT;

    fn sample_row(&self, level: Level, row: &Row, sites: &mut Self::Cache, values: &mut Lanes<f32>) {
        let seed = self.generator.seed;
        match self.kind {
            FastKind::OpenSimplex2 => dispatch!(level, _simd => simplex::open_simplex_2(seed, row, values)),
            FastKind::OpenSimplex2S => dispatch!(level, _simd => simplex::open_simplex_2s(seed, row, values)),
            FastKind::Cellular => dispatch!(level, _simd => sites.get_or_insert_default().sample(seed, row, values)),
            FastKind::Perlin => dispatch!(level, _simd => cubes::perlin(seed, row, values)),
            FastKind::ValueCubic => dispatch!(level, _simd => cubes::value_cubic(seed, row, values)),
            FastKind::Value => dispatch!(level, _simd => cubes::value(seed, row, values)),
        }
    }
}
