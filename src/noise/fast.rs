//! Octaves from FastNoiseLite, so that numbers tuned here carry over to a game that uses it.

use fastnoise_lite::{FastNoiseLite, NoiseType};

use crate::lanes::confine;

/// No sample is larger than this. The library scales each generator to ±1, to within rounding.
pub(super) const LIMIT: f64 = 1.01;
/// Coordinates stop here, in cells. The library counts cells in 32 bits, after a skew of up to √3.
const FARTHEST_CELL: f64 = (1 << 30) as f64;

/// A generator of FastNoiseLite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named after the library's `NoiseType`")]
pub enum FastKind {
    OpenSimplex2,
    OpenSimplex2S,
    Cellular,
    Perlin,
    ValueCubic,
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

pub(super) struct FastOctave(FastNoiseLite);

impl FastOctave {
    pub fn new(kind: FastKind, seed: i32) -> Self {
        let mut generator = FastNoiseLite::with_seed(seed);
        generator.set_noise_type(Some(kind.into()));
        generator.set_frequency(Some(1.0));
        Self(generator)
    }

    /// The library's 3D function, or its 2D one where there is no `y`. Coordinates are in cells.
    pub fn sample(&self, x: f64, y: Option<f64>, z: f64) -> f64 {
        let safe = |coordinate| confine(coordinate, FARTHEST_CELL);
        let value = match y {
            Some(y) => self.0.get_noise_3d(safe(x), safe(y), safe(z)),
            None => self.0.get_noise_2d(safe(x), safe(z)),
        };
        confine(value.into(), LIMIT)
    }
}
