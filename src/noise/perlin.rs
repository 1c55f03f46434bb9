//! One octave of improved Perlin noise, built and sampled as Minecraft does.
//!
//! [`Perlin::sample`] is the plain definition. The batch kernel regroups it: on a fixed column, the
//! four corners at one lattice height blend to a straight line in y (a [`Layer`]). All the samples
//! between two layers share their hashes, and cost seven operations each.

use std::hash::{Hash, Hasher};

use fearless_simd::Simd;

use super::kernel::{
    FARTHEST_CELL, GRADIENTS, Points, Table, blend_cube, doubled_part, fade, falloff, look_up, packed,
};
use super::random::Random;
use crate::lanes::{LANES, Lanes, Real, confine, lerp, low_bits, row};

/// An upper bound on a sample's magnitude. The true maximum is 1.0364.
const LIMIT: f64 = 1.04;
/// The same with [`Perlin::smeared`], where a corner of full weight can be a whole cell away in y.
const SMEARED_LIMIT: f64 = 1.55;

/// An octave shows only if samples are at most this many of its cells apart.
pub(super) const FINEST_SHOWN: f64 = 0.75;

/// The game wraps coordinates by this many cells. It is a multiple of the period, so only rounding is affected.
const WRAP: f64 = (1 << 25) as f64;

/// The coordinate, in cells, from which the game's count of wraps overflows a signed 64-bit integer.
pub(super) const WRAP_LIMIT: f64 = WRAP * (1u64 << 63) as f64;

/// The coordinate, in cells, at which a signed 32-bit integer overflows.
pub const INTEGER_LIMIT: f64 = (1u64 << 31) as f64;

#[derive(Debug, PartialEq)]
pub(super) struct Perlin {
    offset: [f64; 3],
    permutation: Table,
    /// The gradient of each entry of `permutation`, [`packed`].
    gradients: Table,
    /// Unless 0, the y distance that is multiplied by the gradients is taken modulo this many cells.
    smear: f64,
    /// Whether coordinates are first brought within half of [`WRAP`], as in the game.
    wraps: bool,
    /// For each axis, the first and the last cell that the overflowing kernel can find.
    cells: [[f64; 2]; 3],
}

/// A precision of the batch kernel.
pub(super) trait Precision: Real {
    /// Whether it honours [`Perlin::overflowing`], whose values are too large for `f32`.
    const OVERFLOWS: bool;
}

impl Precision for f32 {
    const OVERFLOWS: bool = false;
}

impl Precision for f64 {
    const OVERFLOWS: bool = true;
}

impl Eq for Perlin {}

impl Hash for Perlin {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // The offsets are the first 159 bits of the stream that the tables come from.
        (self.offset.map(f64::to_bits), self.smear.to_bits(), self.cells.map(|ends| ends.map(f64::to_bits)))
            .hash(state);
    }
}

/// How an octave is stretched.
#[derive(Clone, Copy)]
pub(super) struct Scale<T> {
    /// Multiplies the coordinates.
    pub frequency: f64,
    /// Multiplies the value.
    pub amplitude: T,
}

/// Where each lane lies along one axis of the noise lattice.
struct AxisSplit<T> {
    cell: Lanes<u8>,
    fraction: Lanes<T>,
}

/// The part of the work that depends on x and z alone.
struct Columns<T> {
    x: AxisSplit<T>,
    z: AxisSplit<T>,
    x_hashes: [Lanes<u8>; 2],
    x_fade: Lanes<T>,
    z_fade: Lanes<T>,
}

/// The gradient ramps of the four corners at one lattice height, blended in x and z. For each column that leaves a line
/// in y: `offset + slope * distance`. Both are doubled, as [`doubled_part`] gives them.
#[derive(Default)]
struct Layer<T: Real> {
    offset: Lanes<T>,
    slope: Lanes<T>,
}

/// Scratch space for two layers. All the octaves of a noise reuse it, which saves zeroing it for each.
#[derive(Default)]
pub(super) struct Layers<T: Real>([Layer<T>; 2]);

impl Perlin {
    pub fn new(random: &mut Random) -> Self {
        let offset = [(); 3].map(|()| random.double() * 256.0);
        let mut permutation: Table = std::array::from_fn(|i| i as u8);
        // A Fisher–Yates shuffle.
        for i in 0..256 {
            permutation.swap(i, i + random.below(256 - i as u32) as usize);
        }
        let gradients = permutation.map(|hash| packed(GRADIENTS[usize::from(hash % 16)]));
        Self {
            offset,
            permutation,
            gradients,
            smear: 0.0,
            wraps: false,
            cells: [[f64::NEG_INFINITY, f64::INFINITY]; 3],
        }
    }

    /// With the y distance taken modulo `smear` cells: the bug that gives old versions of the game their ledges.
    pub fn smeared(self, smear: f64) -> Self {
        Self { smear, ..self }
    }

    /// With far coordinates rounded as the game rounds them.
    pub fn wrapping(self) -> Self {
        Self { wraps: true, ..self }
    }

    /// Whether it is [`Self::wrapping`].
    pub fn wraps(&self) -> bool {
        self.wraps
    }

    /// With no offset in y, so that y = 0 is a plane of the lattice.
    pub fn grounded(mut self) -> Self {
        self.offset[1] = 0.0;
        self
    }

    /// With the integer overflow that made the Far Lands: from `limit` cells out along `axis`, on either side,
    /// the cell sticks at the last one, and the blend of its corners becomes an extrapolation.
    pub fn overflowing(mut self, axis: usize, limit: f64) -> Self {
        let [first, last] = [-limit, limit].map(|end| (end + self.offset[axis]).floor());
        self.cells[axis] = [first, last.min(INTEGER_LIMIT - 1.0)];
        self
    }

    /// Whether a coordinate along `axis` is past the limit of [`Self::overflowing`].
    #[inline(always)]
    pub fn overflows(&self, axis: usize, cells: f64) -> bool {
        let at = cells + self.offset[axis];
        let [first, last] = self.cells[axis];
        (at < first) | (at > last)
    }

    /// The lattice cell that holds a coordinate along `axis`, and the position within it.
    #[inline(always)]
    fn place<T: Precision>(&self, axis: usize, cells: f64) -> (u8, f64) {
        if T::OVERFLOWS && self.overflows(axis, cells) {
            let last = self.cells[axis][1];
            return (split(last).0, confine(cells + self.offset[axis], FARTHEST_CELL) - last);
        }
        let wrapped = if self.wraps { cells - (cells / WRAP + 0.5).floor() * WRAP } else { cells };
        split(wrapped + self.offset[axis])
    }

    /// [`Self::place`] as in the game. Once the floor in the game's wrapping overflows its 64 bits, the coordinate
    /// stays huge. The floor of the cell then overflows too, and the blend of its corners becomes an extrapolation.
    #[inline(always)]
    fn place_overflowing(&self, axis: usize, cells: f64) -> (u8, f64) {
        if (-WRAP_LIMIT..WRAP_LIMIT).contains(&cells) {
            return self.place::<f64>(axis, cells);
        }
        // On either side, a floor that overflows gives the largest value of its type.
        let at = cells - WRAP_LIMIT + self.offset[axis];
        let cell = if (-INTEGER_LIMIT..INTEGER_LIMIT).contains(&at) { at.floor() } else { INTEGER_LIMIT - 1.0 };
        (low_bits(cell) as u8, at - cell)
    }

    /// An upper bound on a sample's magnitude, where no coordinate overflows.
    pub fn limit(&self) -> f64 {
        if self.smear == 0.0 { LIMIT } else { SMEARED_LIMIT }
    }

    /// The y distance that is multiplied by the gradients, for a point `fraction` of the way up its cell. With no
    /// smear it is just `fraction`.
    #[inline(always)]
    fn rise(&self, y: f64, fraction: f64) -> f64 {
        let smeared = if (0.0 <= y) & (y < fraction) { y } else { fraction };
        let rise = fraction - (smeared / self.smear + f64::from(1e-7f32)).floor() * self.smear;
        if self.smear == 0.0 { fraction } else { rise }
    }

    /// The game's 2D simplex noise, which uses the same table and no offsets.
    pub fn simplex(&self, x: f64, y: f64) -> f64 {
        let skew = 0.5 * (3f64.sqrt() - 1.0);
        let unskew = (3.0 - 3f64.sqrt()) / 6.0;
        // The cell in the skewed lattice, and the way from its first corner to the point.
        let [i, j] = [x, y].map(|along| (along + (x + y) * skew).floor());
        let a = x - (i - (i + j) * unskew);
        let b = y - (j - (i + j) * unskew);
        let corner = |(step_i, step_j): (u8, u8)| {
            let [a, b] = [(a, step_i), (b, step_j)]
                .map(|(along, step)| along - f64::from(step) + f64::from(step_i + step_j) * unskew);
            let row = self.permutation[usize::from((j as i64 as u8).wrapping_add(step_j))];
            let hash = self.permutation[usize::from((i as i64 as u8).wrapping_add(step_i).wrapping_add(row))];
            let [gx, gy, _] = GRADIENTS[usize::from(hash % 12)].map(f64::from);
            falloff(0.5 - a * a - b * b) * (gx * a + gy * b)
        };
        70.0 * (corner((0, 0)) + corner(if a > b { (1, 0) } else { (0, 1) }) + corner((1, 1)))
    }

    /// The noise at one point, in cells.
    pub fn sample(&self, point: [f64; 3]) -> f64 {
        self.sample_in(point)
    }

    /// [`Self::sample`], where all that follows from the position within the cell is computed in `T`.
    pub fn sample_in<T: Real>(&self, point: [f64; 3]) -> T {
        self.sample_at(point[1], [0, 1, 2].map(|axis| self.place::<f64>(axis, point[axis])))
    }

    /// The same for an octave that [wraps](Self::wrapping), where that overflows from [`WRAP_LIMIT`] on.
    pub fn sample_overflowing(&self, point: [f64; 3]) -> f64 {
        self.sample_at(point[1], [0, 1, 2].map(|axis| self.place_overflowing(axis, point[axis])))
    }

    /// The noise at a point with this y, given its place along each axis.
    #[inline(always)]
    fn sample_at<T: Real>(&self, height: f64, [(x, u), (y, v), (z, w)]: [(u8, f64); 3]) -> T {
        let [u, rise, v, w] = [u, self.rise(height, v), v, w].map(T::of);
        let hash = |so_far: u8, cell: u8, step: u8| {
            self.permutation[usize::from(so_far.wrapping_add(cell).wrapping_add(step))]
        };
        let corner = |i: u8, j: u8, k: u8| {
            let hash = hash(hash(hash(0, x, i), y, j), z, k);
            let [gx, gy, gz] = GRADIENTS[usize::from(hash % 16)].map(|part| T::of(part.into()));
            gx * (u - T::of(i.into())) + gy * (rise - T::of(j.into())) + gz * (w - T::of(k.into()))
        };
        blend_cube(lerp, [u, v, w].map(fade), corner)
    }

    /// Adds the noise at each point to `output`.
    #[inline(always)]
    pub fn add<S: Simd, T: Precision>(
        &self,
        simd: S,
        points: &Points,
        scale @ Scale { frequency, amplitude }: Scale<T>,
        layers: &mut Layers<T>,
        output: &mut [Lanes<T>],
    ) {
        let is_same_columns = points.x.len() == 1 && points.z.len() == 1;
        let rows_sharing_columns = if is_same_columns { output.len() } else { 1 };
        for (first, sums) in output.chunks_mut(rows_sharing_columns).enumerate() {
            let columns = self.columns(simd, row(points.x, first), row(points.z, first), frequency);
            match points.y {
                Some(y) if !points.is_y_uniform => {
                    for (index, sum) in sums.iter_mut().enumerate() {
                        self.add_warped_row(simd, &columns, row(y, first + index), scale, layers, sum);
                    }
                }
                y => {
                    let y_in_cells = |index| y.map_or(0.0, |y| row(y, first + index)[0] * frequency);
                    self.add_uniform_rows(simd, &columns, y_in_cells, amplitude, layers, sums);
                }
            }
        }
    }

    #[inline(always)]
    fn columns<S: Simd, T: Precision>(&self, simd: S, x: &Lanes<f64>, z: &Lanes<f64>, frequency: f64) -> Columns<T> {
        let x = self.split_axis(0, x, frequency);
        let z = self.split_axis(2, z, frequency);
        let x_hashes = look_up_pair(simd, &self.permutation, &x.cell);
        let x_fade = Lanes::from_fn(|lane| fade(x.fraction[lane]));
        let z_fade = Lanes::from_fn(|lane| fade(z.fraction[lane]));
        Columns { x, z, x_hashes, x_fade, z_fade }
    }

    /// Adds `amplitude` times the noise to each row of `sums`, where all lanes of a row share a y.
    #[inline(always)]
    fn add_uniform_rows<S: Simd, T: Precision>(
        &self,
        simd: S,
        columns: &Columns<T>,
        y_in_cells: impl Fn(usize) -> f64,
        amplitude: T,
        Layers(layers): &mut Layers<T>,
        sums: &mut [Lanes<T>],
    ) {
        // Even lattice heights use one slot and odd ones the other, so the next cell up needs only one new layer.
        let mut height_in_slot = [None; 2];
        for (row, sum) in sums.iter_mut().enumerate() {
            let (cell, fraction) = self.place::<T>(1, y_in_cells(row));
            let rise = if self.smear == 0.0 { fraction } else { self.rise(y_in_cells(row), fraction) };
            for height in [cell, cell.wrapping_add(1)] {
                let slot = usize::from(height % 2);
                if height_in_slot[slot] != Some(height) {
                    height_in_slot[slot] = Some(height);
                    self.fill_layer(simd, columns, &Lanes::splat(height), &mut layers[slot]);
                }
            }
            let below = usize::from(cell % 2);
            add_blend(&layers[below], &layers[1 - below], |_| (T::of(fraction), T::of(rise)), amplitude, sum);
        }
    }

    /// Adds `amplitude` times the noise to `sum`, where each lane has its own y.
    #[inline(always)]
    fn add_warped_row<S: Simd, T: Precision>(
        &self,
        simd: S,
        columns: &Columns<T>,
        blocks: &Lanes<f64>,
        Scale { frequency, amplitude }: Scale<T>,
        Layers([below, above]): &mut Layers<T>,
        sum: &mut Lanes<T>,
    ) {
        let y = self.split_axis(1, blocks, frequency);
        let mut rises = y.fraction;
        if self.smear != 0.0 {
            for (rise, y) in rises.iter_mut().zip(blocks.iter().map(|y| y * frequency)) {
                *rise = T::of(self.rise(y, self.place::<T>(1, y).1));
            }
        }
        self.fill_layer(simd, columns, &y.cell, below);
        self.fill_layer(simd, columns, &Lanes::from_fn(|lane| y.cell[lane].wrapping_add(1)), above);
        add_blend(below, above, |lane| (y.fraction[lane], rises[lane]), amplitude, sum);
    }

    #[inline(always)]
    fn split_axis<T: Precision>(&self, axis: usize, coordinates: &Lanes<f64>, frequency: f64) -> AxisSplit<T> {
        let mut cell = Lanes::default();
        let mut fraction = Lanes::default();
        for lane in 0..LANES {
            let (whole, part) = self.place::<T>(axis, coordinates[lane] * frequency);
            cell[lane] = whole;
            fraction[lane] = T::of(part);
        }
        AxisSplit { cell, fraction }
    }

    #[inline(always)]
    fn fill_layer<S: Simd, T: Real>(&self, simd: S, columns: &Columns<T>, height: &Lanes<u8>, layer: &mut Layer<T>) {
        // Not inlined into its callers, but still compiled for their instruction set.
        simd.vectorize(
            #[inline(always)]
            || {
                let mut corners = [[Lanes::default(); 2]; 2];
                for (pair, x_hash) in corners.iter_mut().zip(&columns.x_hashes) {
                    let xy_hash = look_up(simd, &self.permutation, &wrapping_sum(x_hash, height));
                    *pair = look_up_pair(simd, &self.gradients, &wrapping_sum(&xy_hash, &columns.z.cell));
                }
                blend_corners(columns, &corners, layer);
            },
        );
    }
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "the lane indexes ten arrays")]
fn blend_corners<T: Real>(columns: &Columns<T>, corners: &[[Lanes<u8>; 2]; 2], layer: &mut Layer<T>) {
    let one = T::of(1.0);
    for lane in 0..LANES {
        let u = columns.x.fraction[lane];
        let w = columns.z.fraction[lane];
        let x_fade = columns.x_fade[lane];
        let z_fade = columns.z_fade[lane];
        let a = Ramp::of_corner(corners[0][0][lane], u, w);
        let b = Ramp::of_corner(corners[1][0][lane], u - one, w);
        let c = Ramp::of_corner(corners[0][1][lane], u, w - one);
        let d = Ramp::of_corner(corners[1][1][lane], u - one, w - one);
        layer.offset[lane] = lerp(z_fade, lerp(x_fade, a.offset, b.offset), lerp(x_fade, c.offset, d.offset));
        layer.slope[lane] = lerp(z_fade, lerp(x_fade, a.slope, b.slope), lerp(x_fade, c.slope, d.slope));
    }
}

/// One corner's part of a [`Layer`] in one column.
struct Ramp<T> {
    offset: T,
    slope: T,
}

impl<T: Real> Ramp<T> {
    /// For a corner with this [`packed`] gradient, and a column that is `u` from it in x and `w` in z.
    #[inline(always)]
    fn of_corner(gradient: u8, u: T, w: T) -> Self {
        let offset = doubled_part::<T>(gradient, 0) * u + doubled_part::<T>(gradient, 2) * w;
        Self { offset, slope: doubled_part(gradient, 1) }
    }
}

/// Interpolates between two layers, and adds `amplitude` times that to `sum`. `place` gives a lane's fraction of the
/// way up its cell, and its [`Perlin::rise`].
#[inline(always)]
fn add_blend<T: Real>(
    below: &Layer<T>,
    above: &Layer<T>,
    place: impl Fn(usize) -> (T, T),
    amplitude: T,
    sum: &mut Lanes<T>,
) {
    // The layers are doubled.
    let amplitude = amplitude * T::of(0.5);
    for lane in 0..LANES {
        let (fraction, v) = place(lane);
        let upper = fade(fraction) * amplitude;
        let blend = (below.offset[lane] + below.slope[lane] * v) * (amplitude - upper)
            + (above.offset[lane] + above.slope[lane] * (v - T::of(1.0))) * upper;
        sum[lane] = sum[lane] + blend;
    }
}

/// The lattice cell, modulo 256, and the position within it.
#[inline(always)]
fn split(coordinate: f64) -> (u8, f64) {
    let coordinate = confine(coordinate, FARTHEST_CELL);
    let cell = coordinate.floor();
    (low_bits(cell) as u8, coordinate - cell)
}

#[inline(always)]
fn wrapping_sum(a: &Lanes<u8>, b: &Lanes<u8>) -> Lanes<u8> {
    Lanes::from_fn(|lane| a[lane].wrapping_add(b[lane]))
}

/// The entries at `indices`, and those just after them.
#[inline(always)]
fn look_up_pair<S: Simd>(simd: S, table: &Table, indices: &Lanes<u8>) -> [Lanes<u8>; 2] {
    [look_up(simd, table, indices), look_up(simd, table, &wrapping_sum(indices, &Lanes::splat(1)))]
}
