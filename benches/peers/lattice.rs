//! The density on its 8×4×8 lattice, and the interpolation that no published crate provides.

use crate::SIDE;

/// Along x and z, with room for a mesher's rim.
pub const NODES: usize = SIDE / 8 + 3;
/// From y = 0 to 256.
pub const LEVELS: usize = 65;
pub const WAVELENGTH: f32 = 256.0;
pub const OCTAVES: usize = 5;
pub const PERSISTENCE: f32 = 0.6;

/// Indexed by level, then x, then z.
pub struct Lattice(Vec<f32>);

impl Lattice {
    /// `noise` fills every node.
    pub fn new(noise: impl FnOnce(&mut [f32])) -> Self {
        let mut nodes = vec![0.0; LEVELS * NODES * NODES];
        noise(&mut nodes);
        for (level, nodes) in nodes.chunks_exact_mut(NODES * NODES).enumerate() {
            nodes.iter_mut().for_each(|density| *density -= (4.0 * level as f32 - 96.0) * 0.006);
        }
        Self(nodes)
    }

    /// Above the world, the top level goes on.
    fn row(&self, level: usize, node: usize) -> &[f32] {
        &self.0[(level.min(LEVELS - 1) * NODES + node) * NODES..][..NODES]
    }

    /// For each level, whether a square of `width` columns is all solid or all air there.
    pub fn signs(&self, [x, z]: [usize; 2], width: usize) -> Signs {
        Signs(std::array::from_fn(|level| {
            let rows =
                (x / 8..=(x + width - 1) / 8 + 1).map(|node| &self.row(level, node)[z / 8..=(z + width - 1) / 8 + 1]);
            let (solid, all) = rows.fold((0, 0), |(solid, all), row| {
                (solid + row.iter().filter(|&&density| density > 0.0).count(), all + row.len())
            });
            (solid == 0 || solid == all).then_some(solid > 0)
        }))
    }

    /// Fills `masks`, indexed by y and then x, with a bit for each z of a box `WIDTH` columns across.
    pub fn fill<const WIDTH: usize>(&self, [x, y, z]: [usize; 3], signs: &Signs, masks: &mut [u64]) {
        let (mut planes, mut held) = ([[[0.0; WIDTH]; WIDTH]; 2], [None; 2]);
        for (y, masks) in (y..).zip(masks.chunks_exact_mut(WIDTH)) {
            if let Some(is_solid) = signs.between(y, y) {
                masks.fill(if is_solid { u64::MAX >> (64 - WIDTH) } else { 0 });
                continue;
            }
            for level in [y / 4, y / 4 + 1] {
                if held[level % 2].replace(level) != Some(level) {
                    self.spread(level, [x, z], &mut planes[level % 2]);
                }
            }
            let rise = (y % 4) as f32 / 4.0;
            for ((mask, below), above) in masks.iter_mut().zip(&planes[y / 4 % 2]).zip(&planes[1 - y / 4 % 2]) {
                *mask = (0..WIDTH).fold(0, |bits, z| bits | u64::from(blend(below[z], above[z], rise) > 0.0) << z);
            }
        }
    }

    /// Blends one level to every column of a square.
    fn spread<const WIDTH: usize>(&self, level: usize, [x, z]: [usize; 2], plane: &mut [[f32; WIDTH]; WIDTH]) {
        let along_z = |node: usize| -> [f32; WIDTH] {
            let mut cells = [[0.0; 8]; 9];
            for (cell, ends) in cells.iter_mut().zip(self.row(level, node)[z / 8..].windows(2)).take(WIDTH / 8 + 1) {
                *cell = std::array::from_fn(|step| blend(ends[0], ends[1], step as f32 / 8.0));
            }
            std::array::from_fn(|column| cells.as_flattened()[z % 8 + column])
        };
        let (mut west, mut east) = (along_z(x / 8), along_z(x / 8 + 1));
        for (index, row) in plane.iter_mut().enumerate() {
            if index > 0 && (x + index) % 8 == 0 {
                (west, east) = (east, along_z((x + index) / 8 + 1));
            }
            *row = std::array::from_fn(|z| blend(west[z], east[z], ((x + index) % 8) as f32 / 8.0));
        }
    }
}

pub struct Signs([Option<bool>; LEVELS]);

impl Signs {
    /// Whether every block from `low` to `high` in y is solid, if they are all alike.
    pub fn between(&self, low: usize, high: usize) -> Option<bool> {
        let levels = &self.0[(low / 4).min(LEVELS - 1)..=(high / 4 + 1).min(LEVELS - 1)];
        levels[0].filter(|_| levels.iter().all(|&sign| sign == levels[0]))
    }
}

fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
