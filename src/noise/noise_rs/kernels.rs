//! The 3D noises of the `noise` crate, for a row of points at a time.
//!
//! Each rounds exactly where the crate does, so its operations must not be reordered. All of them
//! look at the eight corners of a cube, which are numbered with bit 0 for x, bit 1 for y and bit 2 for z.

use std::f64::consts::FRAC_1_SQRT_2;

use fearless_simd::Simd;
use glam::DVec3;

use super::kind::LibraryKind;
use crate::lanes::{LANES, Lanes, low_bits};
use crate::noise::kernel::{GRADIENTS, Row, Table, blend_cube, doubled_part, fade, falloff, look_up, packed};

/// The order in which the crate visits the corners: by how many steps they are from the first.
const OUTWARDS: [u8; 8] = [0, 1, 2, 4, 3, 5, 6, 7];
/// Marks a packed direction that does not point at an edge of the cube, and so has another length.
const NO_EDGE: u8 = 1 << 6;

/// A byte for each corner of each lane's cube.
type Corners = [Lanes<u8>; 8];

pub(super) struct Tables {
    permutation: Table,
    /// What each entry of `permutation` stands for, [`packed`]: a gradient, or the direction to Worley's site.
    directions: Table,
}

impl Tables {
    pub fn new(kind: LibraryKind, permutation: Table) -> Self {
        let direction = |hash: u8| match (kind, usize::from(hash)) {
            (LibraryKind::Value, _) => 0,
            (LibraryKind::Perlin, hash) => {
                packed(GRADIENTS[[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0, 1, 9, 11][hash % 16]])
            }
            (LibraryKind::OpenSimplex | LibraryKind::SuperSimplex, hash) => match hash % 32 {
                edge @ ..24 => packed(GRADIENTS[edge % 12]),
                corner => NO_EDGE | packed([1, 2, 4].map(|bit| if corner & bit == 0 { 1 } else { -1 })),
            },
            (LibraryKind::Worley, hash) => match hash % 18 {
                edge @ ..12 => packed(GRADIENTS[edge / 4 * 4 + [0, 2, 1, 3][edge % 4]]),
                face => {
                    NO_EDGE | packed([0, 1, 2].map(|axis| i8::from(face == 12 + axis) - i8::from(face == 15 + axis)))
                }
            },
        };
        Self { permutation, directions: permutation.map(direction) }
    }

    #[inline(always)]
    pub fn perlin<S: Simd>(&self, simd: S, row: &Row, values: &mut Lanes<f64>) {
        let (fractions, gradients) = self.cubes(simd, &self.directions, row);
        for lane in 0..LANES {
            let at = fractions.point(lane);
            let doubled = blend_cube(
                linear,
                [fade(at.z), fade(at.y), fade(at.x)],
                #[inline(always)]
                |z, y, x| {
                    let corner = x | y << 1 | z << 2;
                    (at - offset(corner)).dot(doubled_direction(gradients[usize::from(corner)][lane]))
                },
            );
            values[lane] = (doubled * (1.154_700_538_379_251_5 / 2.0)).clamp(-1.0, 1.0);
        }
    }

    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, row: &Row, values: &mut Lanes<f64>) {
        let (fractions, hashes) = self.cubes(simd, &self.permutation, row);
        for lane in 0..LANES {
            let at = fractions.point(lane);
            let blend = blend_cube(
                linear,
                [fade(at.x), fade(at.y), fade(at.z)],
                #[inline(always)]
                |x, y, z| quotient(hashes[usize::from(x | y << 1 | z << 2)][lane].into(), 255),
            );
            values[lane] = blend * 2.0 - 1.0;
        }
    }

    #[inline(always)]
    pub fn open_simplex<S: Simd>(&self, simd: S, row: &Row, values: &mut Lanes<f64>) {
        const SQUISH: f64 = 1.0 / 3.0;
        let mut stretched = Row::default();
        let mut from_origin = Row::default();
        for lane in 0..LANES {
            let point = row.point(lane);
            let skewed = point + point.element_sum() * (-1.0 / 6.0);
            stretched.set(lane, skewed);
            from_origin.set(lane, point - (cell(skewed) + cell(skewed).element_sum() * SQUISH));
        }
        let (fractions, gradients) = self.cubes(simd, &self.directions, &stretched);
        // The corners that contribute to a point are this many steps from the first corner, or one more.
        let fewest_steps = Lanes::from_fn(|lane| {
            let height = fractions.point(lane).element_sum();
            u32::from(height > 1.0) + u32::from(height >= 2.0)
        });
        values.fill(0.0);
        for corner in OUTWARDS {
            let gradients = &gradients[usize::from(corner)];
            let steps = corner.count_ones();
            for lane in 0..LANES {
                let away = from_origin.point(lane) - SQUISH * f64::from(steps) - offset(corner);
                let contribution = simplex_contribution(2.0, away, gradients[lane]);
                values[lane] += if steps.wrapping_sub(fewest_steps[lane]) < 2 { contribution } else { 0.0 };
            }
        }
        for value in values.iter_mut() {
            *value *= 1.0 / 14.0;
        }
    }

    #[inline(always)]
    pub fn super_simplex<S: Simd>(&self, simd: S, row: &Row, values: &mut Lanes<f64>) {
        let mut turned = Row::default();
        values.fill(0.0);
        for lattice_offset in [0.0, 512.5] {
            for lane in 0..LANES {
                let point = row.point(lane);
                turned.set(lane, lattice_offset - (point + point.element_sum() * (-2.0 / 3.0)));
            }
            let (fractions, gradients) = self.cubes(simd, &self.directions, &turned);
            // Of each two opposite corners, only the nearer contributes.
            for (corner, halfway) in [(0, 1.5), (1, 0.5), (2, 0.5), (4, 0.5)] {
                let own = &gradients[usize::from(corner)];
                let opposite = &gradients[usize::from(7 - corner)];
                let here = offset(corner);
                let there = offset(7 - corner);
                // A mask, since a choice between the two arrays would be read one byte at a time.
                let flips =
                    Lanes::from_fn(|lane| if fractions.point(lane).dot(there - here) >= halfway { !0 } else { 0 });
                for lane in 0..LANES {
                    let gradient = own[lane] & !flips[lane] | opposite[lane] & flips[lane];
                    let away = fractions.point(lane) - if flips[lane] == 0 { here } else { there };
                    values[lane] += simplex_contribution(0.75, away, gradient);
                }
            }
        }
        for value in values.iter_mut() {
            *value *= 1.0 / 0.086_766_400_165_536_9;
        }
    }

    /// Each corner has a site within half a cell of it. The nearest site gives its value.
    #[inline(always)]
    pub fn worley<S: Simd>(&self, simd: S, row: &Row, values: &mut Lanes<f64>) {
        // The nearer side of the cube comes first on each axis, since the crate gives a tie to the site that it tries first.
        let mut near = Row::default();
        let mut far = Row::default();
        for lane in 0..LANES {
            let point = row.point(lane);
            let low = cell(point);
            let is_high = (point - low).cmpgt(DVec3::splat(0.5));
            near.set(lane, DVec3::select(is_high, low + 1.0, low));
            far.set(lane, DVec3::select(is_high, low, low + 1.0));
        }
        let sides = [&near, &far];
        let indices = self.indices(simd, &[wrapped(&near), wrapped(&far)]);
        let mut least = Lanes::splat(f64::INFINITY);
        let mut nearest = Lanes::splat(0u32);
        for corner in OUTWARDS.map(usize::from) {
            let hashes = look_up(simd, &self.permutation, &indices[corner]);
            let directions = look_up(simd, &self.directions, &indices[corner]);
            let x = &sides[corner & 1].0[0];
            let y = &sides[corner >> 1 & 1].0[1];
            let z = &sides[corner >> 2].0[2];
            for lane in 0..LANES {
                let hash = hashes[lane];
                let direction = directions[lane];
                let half_reach =
                    quotient((hash >> 5).into(), 28) * if direction < NO_EDGE { FRAC_1_SQRT_2 } else { 1.0 };
                let site = doubled_direction(direction) * half_reach + DVec3::new(x[lane], y[lane], z[lane]);
                let distance = row.point(lane).distance(site);
                // Both are always stored, so that the loop has no branch and can be vectorised.
                let least_so_far = least[lane];
                let nearest_so_far = nearest[lane];
                let is_nearer = distance < least_so_far;
                least[lane] = if is_nearer { distance } else { least_so_far };
                nearest[lane] = if is_nearer { hash.into() } else { nearest_so_far };
            }
        }
        values.assign(|lane| quotient(nearest[lane].into(), 255) * 2.0 - 1.0);
    }

    /// Where each point lies within its cube, and what `table` holds for the corners of that.
    #[inline(always)]
    fn cubes<S: Simd>(&self, simd: S, table: &Table, row: &Row) -> (Row, Corners) {
        let mut cells = Row::default();
        let mut fractions = Row::default();
        for lane in 0..LANES {
            let point = row.point(lane);
            cells.set(lane, cell(point));
            fractions.set(lane, point - cell(point));
        }
        let mut sides = [wrapped(&cells); 2];
        for cells in &mut sides[1] {
            for cell in cells.iter_mut() {
                *cell = cell.wrapping_add(1);
            }
        }
        let mut corners = self.indices(simd, &sides);
        for corner in &mut corners {
            *corner = look_up(simd, table, corner);
        }
        (fractions, corners)
    }

    /// Where in a table to find each corner of the cubes that have these two sides on each axis.
    #[inline(always)]
    fn indices<S: Simd>(&self, simd: S, [first, second]: &[[Lanes<u8>; 3]; 2]) -> Corners {
        let mut corners = [first[0]; 8];
        corners[1] = second[0];
        for axis in 1..3 {
            for corner in 0..1 << axis {
                let hashes = look_up(simd, &self.permutation, &corners[corner]);
                corners[corner].assign(|lane| hashes[lane] ^ first[axis][lane]);
                corners[corner | 1 << axis].assign(|lane| hashes[lane] ^ second[axis][lane]);
            }
        }
        corners
    }
}

/// The first corner of the cube that holds a point.
#[inline(always)]
fn cell(point: DVec3) -> DVec3 {
    // The crate puts 0 and negative whole numbers at the top of the cube below.
    DVec3::select(point.cmpgt(DVec3::ZERO), point.floor(), point.ceil() - 1.0)
}

/// Whole coordinates, modulo 256.
#[inline(always)]
fn wrapped(cells: &Row) -> [Lanes<u8>; 3] {
    let mut bytes = [Lanes::default(); 3];
    for (bytes, cells) in bytes.iter_mut().zip(&cells.0) {
        bytes.assign(|lane| low_bits(cells[lane]) as u8);
    }
    bytes
}

#[inline(always)]
fn offset(corner: u8) -> DVec3 {
    DVec3::new((corner & 1).into(), (corner >> 1 & 1).into(), (corner >> 2).into())
}

#[inline(always)]
fn doubled_direction(direction: u8) -> DVec3 {
    DVec3::new(doubled_part(direction, 0), doubled_part(direction, 1), doubled_part(direction, 2))
}

/// What a corner adds to a simplex noise at a point that is `away` from it.
#[inline(always)]
fn simplex_contribution(squared_radius: f64, away: DVec3, gradient: u8) -> f64 {
    let to_unit_length = if gradient < NO_EDGE { FRAC_1_SQRT_2 / 2.0 } else { 0.577_350_269_189_625_8 / 2.0 };
    falloff(squared_radius - away.length_squared()) * away.dot(doubled_direction(gradient) * to_unit_length)
}

/// `whole / divisor` by multiplications alone, once the constants are folded. It rounds as a division does in the two
/// cases that are used: a byte by 255, and three bits by 28.
#[inline(always)]
fn quotient(whole: f64, divisor: u32) -> f64 {
    let power = f64::from(divisor.next_power_of_two());
    let divisor = f64::from(divisor);
    whole / power + whole * ((power - divisor) / (power * divisor))
}

/// The crate's blend, which rounds differently from [`lerp`](crate::lanes::lerp).
#[inline(always)]
fn linear(t: f64, a: f64, b: f64) -> f64 {
    b * t + a * (1.0 - t)
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotients_round_as_division_does() {
        for (count, divisor) in [(256, 255), (8, 28)] {
            for whole in (0..count).map(f64::from) {
                assert_eq!(super::quotient(whole, divisor), whole / f64::from(divisor));
            }
        }
    }
}
