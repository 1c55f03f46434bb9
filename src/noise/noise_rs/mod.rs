//! Octaves from the `noise` crate, so that numbers tuned here carry over to a game that uses it.
//!
//! Single points and 2D batches call the crate. A 3D batch has far more points, and goes to a kernel
//! that gives the same values.

mod kernels;
mod kind;

use ::noise::core::worley::{ReturnType, distance_functions::euclidean, worley_2d, worley_3d};
use ::noise::permutationtable::{NoiseHasher, PermutationTable};
use ::noise::{NoiseFn, OpenSimplex, Perlin, SuperSimplex, Value};
use fearless_simd::{Level, dispatch};

use self::kernels::Tables;
pub use self::kind::LibraryKind;
use crate::lanes::{Lanes, confine};
use crate::noise::kernel::{FARTHEST_CELL, Row, RowKernel};

/// No sample is larger than this. The crate aims at ±1 but does not promise it.
pub(super) const LIMIT: f64 = 1.25;

trait Generator: NoiseFn<f64, 2> + NoiseFn<f64, 3> + Send + Sync {}
impl<T: NoiseFn<f64, 2> + NoiseFn<f64, 3> + Send + Sync> Generator for T {}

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

pub(super) struct LibraryOctave {
    kind: LibraryKind,
    generator: Box<dyn Generator>,
    tables: Box<Tables>,
}

impl LibraryOctave {
    pub fn new(kind: LibraryKind, seed: u32) -> Self {
        let table = PermutationTable::new(seed);
        let generator: Box<dyn Generator> = match kind {
            LibraryKind::Perlin => Box::new(Perlin::new(seed)),
            LibraryKind::OpenSimplex => Box::new(OpenSimplex::new(seed)),
            LibraryKind::SuperSimplex => Box::new(SuperSimplex::new(seed)),
            LibraryKind::Value => Box::new(Value::new(seed)),
            LibraryKind::Worley => Box::new(Worley(table)),
        };
        // The hash of one coordinate is its entry in the table, which is a byte.
        let permutation = std::array::from_fn(|index| table.hash(&[index.cast_signed()]) as u8);
        Self { kind, generator, tables: Box::new(Tables::new(kind, permutation)) }
    }

    /// The crate's 3D function, or its 2D one where there is no `y`.
    pub fn sample(&self, x: f64, y: Option<f64>, z: f64) -> f64 {
        // The crate panics on a coordinate that does not fit an integer.
        let safe = |coordinate| confine(coordinate, FARTHEST_CELL);
        let value = match y {
            Some(y) => self.generator.get([x, y, z].map(safe)),
            None => self.generator.get([x, z].map(safe)),
        };
        confine(value, LIMIT)
    }
}

impl RowKernel for LibraryOctave {
    type Value = f64;
    type Cache = ();
    const FARTHEST_CELL: f64 = FARTHEST_CELL;
    const LIMIT: f64 = LIMIT;

    fn sample_row(&self, level: Level, row: &Row, (): &mut (), values: &mut Lanes<f64>) {
        let tables = &*self.tables;
        match self.kind {
            LibraryKind::Perlin => dispatch!(level, simd => tables.perlin(simd, row, values)),
            LibraryKind::OpenSimplex => dispatch!(level, simd => tables.open_simplex(simd, row, values)),
            LibraryKind::SuperSimplex => dispatch!(level, simd => tables.super_simplex(simd, row, values)),
            LibraryKind::Value => dispatch!(level, simd => tables.value(simd, row, values)),
            LibraryKind::Worley => dispatch!(level, simd => tables.worley(simd, row, values)),
        }
    }
}
