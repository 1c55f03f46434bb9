//! Octaves from the `noise` crate, so that numbers tuned here carry over to a game that uses it.

use ::noise::core::worley::{ReturnType, distance_functions::euclidean, worley_2d, worley_3d};
use ::noise::permutationtable::PermutationTable;
use ::noise::{NoiseFn, OpenSimplex, Perlin, SuperSimplex, Value};

use super::perlin::FARTHEST_CELL;
use crate::lanes::confine;

/// No sample is larger than this. The crate aims at ±1 but does not promise it.
pub(super) const LIMIT: f64 = 1.25;

/// A generator of the `noise` crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named after the crate's type")]
pub enum LibraryKind {
    Perlin,
    OpenSimplex,
    SuperSimplex,
    Value,
    Worley,
}

trait Source: NoiseFn<f64, 2> + NoiseFn<f64, 3> + Send + Sync {}
impl<T: NoiseFn<f64, 2> + NoiseFn<f64, 3> + Send + Sync> Source for T {}

/// `noise::Worley` with its default settings. That type holds an `Rc`, so it cannot be shared.
struct Worley(PermutationTable);

impl NoiseFn<f64, 2> for Worley {
    fn get(&self, point: [f64; 2]) -> f64 {
        worley_2d(&self.0, euclidean, ReturnType::Value, point.into())
    }
}

impl NoiseFn<f64, 3> for Worley {
    fn get(&self, point: [f64; 3]) -> f64 {
        worley_3d(&self.0, euclidean, ReturnType::Value, point.into())
    }
}

pub(super) struct LibraryOctave(Box<dyn Source>);

impl LibraryOctave {
    pub fn new(kind: LibraryKind, seed: u32) -> Self {
        Self(match kind {
            LibraryKind::Perlin => Box::new(Perlin::new(seed)),
            LibraryKind::OpenSimplex => Box::new(OpenSimplex::new(seed)),
            LibraryKind::SuperSimplex => Box::new(SuperSimplex::new(seed)),
            LibraryKind::Value => Box::new(Value::new(seed)),
            LibraryKind::Worley => Box::new(Worley(PermutationTable::new(seed))),
        })
    }

    /// The crate's 3D function, or its 2D one where there is no `y`.
    pub fn sample(&self, x: f64, y: Option<f64>, z: f64) -> f64 {
        // The crate panics on a coordinate that does not fit an integer.
        let safe = |coordinate| confine(coordinate, FARTHEST_CELL);
        let value = match y {
            Some(y) => self.0.get([x, y, z].map(safe)),
            None => self.0.get([x, z].map(safe)),
        };
        confine(value, LIMIT)
    }
}
