//! A batch of a tile's columns, as a structure of arrays.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use fearless_simd::Level;

use super::SurfaceJob;
use crate::density::{Evaluator, Program};
use crate::lanes::{LANES, Lanes};
use crate::noise::{Noise, Points};
use crate::terrain::voxel::{CHUNK_WIDTH, Mask, Plane, TILE_WIDTH, Tile, column_index};

/// Columns in a batch: those of a chunk.
pub(super) const WIDTH: usize = CHUNK_WIDTH * CHUNK_WIDTH;
/// The preliminary surface counts from this many blocks below itself.
const SURFACE_MARGIN: i32 = 8;

/// A value for each column.
pub(super) type Row<T> = [T; WIDTH];
/// 1 or 0 for each column.
pub(super) type Flags = Row<u8>;

/// Like `array::from_fn`, but sure to be inlined, which keeps the caller's instruction set.
#[inline(always)]
pub(super) fn row<T: Copy + Default>(value: impl Fn(usize) -> T) -> Row<T> {
    let mut row = [T::default(); WIDTH];
    for (lane, entry) in row.iter_mut().enumerate() {
        *entry = value(lane);
    }
    row
}

#[inline(always)]
pub(super) fn is_any(flags: &Flags) -> bool {
    flags.iter().fold(0, |any, flag| any | flag) != 0
}

/// The lanes whose flags are set.
#[inline(always)]
pub(super) fn flagged(flags: &Flags) -> impl Iterator<Item = usize> {
    (0..WIDTH).filter(|&lane| flags[lane] != 0)
}

/// Which columns of a tile a batch has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Area {
    /// The 16×16 that start at this x and z, by x and then z.
    Square([isize; 2]),
    /// The four sides of the apron, without its corners.
    Apron,
}

impl Area {
    pub fn squares() -> impl Iterator<Item = Self> {
        let starts = || (0..TILE_WIDTH as isize).step_by(CHUNK_WIDTH);
        starts().flat_map(move |x| starts().map(move |z| Self::Square([x, z])))
    }

    #[inline(always)]
    fn column(self, lane: usize) -> usize {
        let (along, edge) = ((lane % TILE_WIDTH) as isize, TILE_WIDTH as isize);
        match (self, lane / TILE_WIDTH) {
            (Self::Square([x, z]), _) => {
                column_index(x + (lane / CHUNK_WIDTH) as isize, z + (lane % CHUNK_WIDTH) as isize)
            }
            (Self::Apron, 0) => column_index(-1, along),
            (Self::Apron, 1) => column_index(edge, along),
            (Self::Apron, 2) => column_index(along, -1),
            (Self::Apron, _) => column_index(along, edge),
        }
    }

    /// The first and the last column of a rectangle that holds it.
    pub fn bounds(self) -> RangeInclusive<usize> {
        let edge = TILE_WIDTH as isize;
        if self == Self::Apron { 0..=column_index(edge, edge) } else { self.column(0)..=self.column(WIDTH - 1) }
    }
}

pub(super) struct Batch {
    simd: Level,
    pub area: Area,
    /// The index of each in its tile.
    pub columns: Row<usize>,
    pub x: Row<i32>,
    pub z: Row<i32>,
    /// How many blocks of soil each has. It can be 0 or less.
    pub soil_depth: Row<i32>,
    /// The lowest y that counts as above the preliminary surface.
    pub floor: Row<i32>,
    /// The least and the greatest of `floor`.
    pub floors: Range<i32>,
    pub is_steep: Flags,
    /// `x` and `z`, as noises take them.
    coordinates: [[Lanes<f64>; WIDTH / LANES]; 2],
    /// The 2D noises that have been sampled, by their addresses.
    noises: Vec<(usize, Row<f32>)>,
    /// Has the program of the preliminary surface, if the tile is at full detail.
    evaluator: Evaluator,
    has_program: bool,
}

impl Batch {
    pub fn new(simd: Level) -> Self {
        Self {
            simd,
            area: Area::Apron,
            columns: [0; _],
            x: [0; _],
            z: [0; _],
            soil_depth: [0; _],
            floor: [0; _],
            floors: 0..0,
            is_steep: [0; _],
            coordinates: Default::default(),
            noises: Vec::new(),
            evaluator: Evaluator::new(simd),
            has_program: false,
        }
    }

    /// Without a program, everything counts as above the preliminary surface.
    pub fn load(&mut self, preliminary_surface: Option<&Arc<Program>>) {
        self.has_program = preliminary_surface.inspect(|program| self.evaluator.load(program)).is_some();
    }

    /// Moves to `area` of `tile`. No column is steep yet.
    #[inline(always)]
    pub fn start(&mut self, job: SurfaceJob, tile: &Tile, area: Area) {
        self.area = area;
        self.columns = row(|lane| area.column(lane));
        for lane in 0..WIDTH {
            [self.x[lane], self.z[lane]] = tile.column_position(self.columns[lane]);
        }
        self.sample_columns(job, tile.min_y);
    }

    /// Moves to columns at any x and z, which are in no tile. The index of each is its lane.
    pub fn start_scattered(&mut self, job: SurfaceJob, x: Row<i32>, z: Row<i32>) {
        (self.columns, self.x, self.z) = (row(|lane| lane), x, z);
        self.sample_columns(job, i32::MIN / 2);
    }

    #[inline(always)]
    fn sample_columns(&mut self, job: SurfaceJob, min_y: i32) {
        for (halves, blocks) in self.coordinates.iter_mut().zip([&self.x, &self.z]) {
            for (half, blocks) in halves.iter_mut().zip(blocks.as_chunks::<LANES>().0) {
                half.assign(|lane| blocks[lane].into());
            }
        }
        self.noises.clear();
        self.is_steep = [0; _];

        let noise = *self.flat_noise(&job.surface.soil_depth);
        for (lane, noise) in noise.into_iter().enumerate() {
            let jitter = job.surface.random.at([self.x[lane], 0, self.z[lane]]).double();
            self.soil_depth[lane] = (f64::from(noise) * 2.75 + 3.0 + jitter * 0.25).clamp(-1e5, 1e5) as i32;
        }
        self.floor = [min_y; _];
        for half in (0..WIDTH / LANES).filter(|_| self.has_program) {
            self.evaluator.run_flat(&self.coordinates[0][half], &self.coordinates[1][half]);
            for (lane, surface) in (half * LANES..).zip(self.evaluator.output(0, 0).iter()) {
                self.floor[lane] = surface.floor().clamp(-1e6, 1e6) as i32 + self.soil_depth[lane] - SURFACE_MARGIN;
            }
        }
        self.floors =
            self.floor.iter().fold(self.floor[0]..self.floor[0], |ends, &y| ends.start.min(y)..ends.end.max(y));
    }

    /// `noise` at y = 0.
    pub fn flat_noise(&mut self, noise: &Noise) -> &Row<f32> {
        let address = std::ptr::from_ref(noise).addr();
        let index = self.noises.iter().position(|(known, _)| *known == address).unwrap_or_else(|| {
            self.noises.push((address, self.noise_at(noise, None)));
            self.noises.len() - 1
        });
        &self.noises[index].1
    }

    pub fn noise_at(&self, noise: &Noise, y: Option<&Row<i32>>) -> Row<f32> {
        let mut values = [0.0; WIDTH];
        for (half, values) in values.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let y = y.map(|y| [Lanes::from_fn(|lane| f64::from(y[half * LANES + lane]))]);
            let [x, z] = [0, 1].map(|axis| &self.coordinates[axis][half..=half]);
            let is_y_uniform = y.is_none_or(|[y]| y.iter().all(|&other| other == y[0]));
            let mut output = [Lanes::default()];
            noise.fill(
                self.simd,
                noise.octaves_resolved(0.0),
                &Points { x, y: y.as_ref().map(|y| &y[..]), z, is_y_uniform },
                &mut output,
            );
            *values = output[0].0;
        }
        values
    }

    /// The entries of its columns.
    #[inline(always)]
    pub fn gather(&self, plane: &Plane) -> Row<u32> {
        if self.area == Area::Apron {
            return row(|lane| plane[self.columns[lane]]);
        }
        let mut words = [0; WIDTH];
        for (run, &first) in words.chunks_exact_mut(CHUNK_WIDTH).zip(self.columns.iter().step_by(CHUNK_WIDTH)) {
            run.copy_from_slice(&plane[first..][..CHUNK_WIDTH]);
        }
        words
    }

    /// Adds the blocks `bits` of its columns to one plane of `mask`, or removes them.
    #[inline(always)]
    pub fn scatter(&self, mask: &mut Mask, plane: usize, bits: &Row<u32>, is_set: bool) {
        let plane = &mut mask.planes_mut()[plane];
        let fill = if is_set { u32::MAX } else { 0 };
        if self.area == Area::Apron {
            for (&column, bits) in self.columns.iter().zip(bits) {
                plane[column] = plane[column] & !bits | fill & bits;
            }
            return;
        }
        for (run, &first) in bits.chunks_exact(CHUNK_WIDTH).zip(self.columns.iter().step_by(CHUNK_WIDTH)) {
            for (word, bits) in plane[first..][..CHUNK_WIDTH].iter_mut().zip(run) {
                *word = *word & !bits | fill & bits;
            }
        }
    }
}
