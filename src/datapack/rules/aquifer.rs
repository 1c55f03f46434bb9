//! Minecraft's aquifer rules, a jittered Voronoi diagram: each cell of a grid has a centre with a fluid level.
//! An open block takes its content from the nearest centre, and walls form where unlike levels meet.

use std::ops::Range;

use crate::density::{NodeId, QUART};
use crate::lanes::lerp;
use crate::noise::RandomFactory;

/// The size of a cell.
pub const CELL: [i32; 3] = [16, 12, 16];
/// Subtracted from a block's position to find the cell around which its [`CANDIDATES`] lie.
pub const SHIFT: [i32; 3] = [5, -1, 5];
/// How far into its cell a centre can lie.
pub const CENTRE_SPREAD: [u32; 3] = [10, 9, 10];
/// The cells whose centres are a block's candidates, in the order in which the game visits them.
#[rustfmt::skip]
pub const CANDIDATES: [[i32; 3]; 12] = [
    [0, -1, 0], [0, -1, 1], [0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1],
    [1, -1, 0], [1, -1, 1], [1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1],
];
/// Where a centre looks for the sea, in cells along x and z.
#[rustfmt::skip]
pub const SURVEY: [[i32; 2]; 13] = [
    [0, 0], [-2, -1], [-1, -1], [0, -1], [1, -1], [-3, 0], [-2, 0], [-1, 0], [1, 0], [-2, 1], [-1, 1], [0, 1], [1, 1],
];
/// Lava fills open space below this in every dimension, unless a mod moves it.
pub const LAVA_LEVEL: i32 = -54;
/// Up to 26.2, formulas for [`Aquifers::exclusion`]: the deep dark is dry. Their numbers are those of `f32`.
pub const FIXED_EXCLUSION: [&str; 2] = ["-0.22499999403953552 - erosion", "depth - 0.8999999761581421"];
/// Before 1.21.9, the ground is estimated to be where the initial density is above this.
pub const INITIAL_DENSITY_OF_GROUND: f64 = 0.390625;
/// The level of a status that holds no fluid.
const DRY: i32 = -32512;

/// What fills open space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Fluid {
    #[default]
    Air,
    Water,
    Lava,
    /// Whatever else a pack names as its `default_fluid`.
    Other,
}

/// A fluid that reaches up to a level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Status {
    pub level: i32,
    pub fluid: Fluid,
}

/// What fills open space wherever no aquifer says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Sea {
    pub status: Status,
    /// The level of the lava beneath it, which is usually [`LAVA_LEVEL`].
    pub floor: i32,
}

/// How hard two statuses push a block towards being solid.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pressure {
    base: f64,
    has_barrier: bool,
}

/// The functions and random numbers behind a world's aquifers.
#[derive(Clone, Debug)]
pub struct Aquifers {
    pub random: RandomFactory,
    /// An estimate of the ground's height.
    pub surface: NodeId,
    pub barrier: NodeId,
    /// An aquifer is dry where both of these are positive. The second is read only if the first is.
    pub exclusion: [NodeId; 2],
    pub floodedness: NodeId,
    pub spread: NodeId,
    pub lava: NodeId,
}

/// The values that decide the status of a centre under the ground.
#[derive(Clone, Copy, Default)]
pub struct Readings {
    /// Whether both of [`Aquifers::exclusion`] are positive.
    pub is_excluded: bool,
    pub floodedness: f64,
    /// Read at [`spread_position`].
    pub spread: f64,
    /// Read at [`lava_position`].
    pub lava: f64,
}

impl Sea {
    /// The height below which all open space is lava, whatever the aquifers say.
    pub fn lava_level(self) -> i32 {
        if self.status.fluid == Fluid::Lava { self.status.level } else { self.status.level.min(self.floor) }
    }

    /// The status at `y` without aquifers.
    fn global(self, y: i32) -> Status {
        if y < self.status.level.min(self.floor) {
            Status { level: self.floor, fluid: Fluid::Lava }
        } else {
            self.status
        }
    }

    /// Whether it covers ground of this estimated height.
    fn covers(self, surface: i32) -> bool {
        let top = surface.wrapping_add(8);
        self.global(top).at(top) != Fluid::Air
    }

    /// The status of a centre at height `y`. `surface` gives the ground's height at each
    /// offset of [`SURVEY`].
    #[inline]
    pub fn of_centre(self, y: i32, surface: impl Fn([i32; 2]) -> i32, readings: impl FnOnce() -> Readings) -> Status {
        let global = self.global(y);
        let own_surface = surface(SURVEY[0]);
        if is_above_ground(y, own_surface) {
            return global;
        }
        let mut lowest = own_surface;
        for surface in SURVEY.into_iter().map(surface) {
            if y + 12 > surface.wrapping_add(8) && self.covers(surface) {
                return self.global(surface.wrapping_add(8));
            }
            lowest = lowest.min(surface);
        }
        let Readings { is_excluded, floodedness, spread, lava } = readings();
        let cover = if self.covers(own_surface) {
            ((f64::from(lowest) + f64::from(8 - y)) / 64.0).clamp(0.0, 1.0)
        } else {
            1.0
        };
        let floodedness = floodedness.clamp(-1.0, 1.0);
        let level = if is_excluded {
            DRY
        } else if floodedness > lerp(cover, -0.3, 0.8) {
            global.level
        } else if floodedness > lerp(cover, -0.8, 0.4) {
            let rise = 3.0 * (spread * 10.0 / 3.0).floor();
            lowest.min((f64::from(40 * y.div_euclid(40) + 20) + rise) as i32)
        } else {
            DRY
        };
        let is_lava = level <= -10 && level != DRY && lava.abs() > 0.3;
        Status { level, fluid: if is_lava { Fluid::Lava } else { global.fluid } }
    }
}

impl Status {
    #[inline]
    pub fn at(self, y: i32) -> Fluid {
        if y < self.level { self.fluid } else { Fluid::Air }
    }

    /// Whether the status holds no fluid at any height.
    pub fn is_dry(self) -> bool {
        self.level == DRY
    }

    /// The pressure between two statuses at height `y`, unless it could never make a wall.
    #[inline]
    pub fn pressure(self, other: Self, y: i32) -> Option<Pressure> {
        if let (Fluid::Water, Fluid::Lava) | (Fluid::Lava, Fluid::Water) = (self.at(y), other.at(y)) {
            return Some(Pressure { base: 1.0, has_barrier: false });
        }
        if self.level == other.level {
            return None;
        }
        let [y, a, b] = [y, self.level, other.level].map(f64::from);
        let above_middle = y + 0.5 - 0.5 * (a + b);
        let inside = (a - b).abs() / 2.0 - above_middle.abs();
        let base = if above_middle > 0.0 {
            let falloff = if inside > 0.0 { 1.5 } else { 2.5 };
            inside / falloff
        } else {
            let falloff = if 3.0 + inside > 0.0 { 3.0 } else { 10.0 };
            (3.0 + inside) / falloff
        };
        (base >= -2.0).then_some(Pressure { base, has_barrier: base <= 2.0 })
    }
}

impl Pressure {
    /// What the pressure adds to the density, given the block's `barrier`.
    #[inline]
    pub fn with(self, barrier: f64) -> f64 {
        2.0 * (self.base + if self.has_barrier { barrier } else { 0.0 })
    }
}

impl Aquifers {
    /// Every function that the aquifers depend on, besides the density.
    pub fn functions(&self) -> [NodeId; 7] {
        [self.surface, self.barrier, self.exclusion[0], self.exclusion[1], self.floodedness, self.spread, self.lava]
    }

    pub fn centre(&self, cell: [i32; 3]) -> [i32; 3] {
        let mut random = self.random.at(cell);
        [0, 1, 2].map(|axis| CELL[axis] * cell[axis] + random.below(CENTRE_SPREAD[axis]) as i32)
    }
}

/// Whether a centre is so far above the ground that it takes the sea's status, and needs no [`Readings`].
#[inline]
pub fn is_above_ground(y: i32, surface: i32) -> bool {
    y - 12 > surface.wrapping_add(8)
}

/// The height above which aquifers change nothing, given the highest surface around a chunk.
pub fn ceiling(highest_surface: i32) -> i32 {
    12 * ((highest_surface.clamp(-8192, 8192) + 20).div_euclid(12) + 1) + 10
}

/// Cuts `heights` where the candidates change. Each part comes with the y of the cell that they lie around.
#[inline]
pub fn layers(heights: Range<i32>) -> impl Iterator<Item = (i32, Range<i32>)> {
    let start_of = |cell: i32| cell * CELL[1] + SHIFT[1];
    ((heights.start - SHIFT[1]).div_euclid(CELL[1])..)
        .map(move |cell| (cell, start_of(cell).max(heights.start)..start_of(cell + 1).min(heights.end)))
        .take_while(|(_, part)| !part.is_empty())
}

pub fn spread_position([x, y, z]: [i32; 3]) -> [i32; 3] {
    [x.div_euclid(16), y.div_euclid(40), z.div_euclid(16)]
}

pub fn lava_position([x, y, z]: [i32; 3]) -> [i32; 3] {
    [x.div_euclid(64), y.div_euclid(40), z.div_euclid(64)]
}

/// How nearly two centres are equally far from a block, given their squared distances: 1 if they are,
/// and not positive if the second is too far to matter.
#[inline]
pub fn similarity(nearer: i32, farther: i32) -> f64 {
    1.0 - f64::from(farther - nearer) / 25.0
}

/// Whether `flat_cache` holds a position while the game generates `chunk`.
#[inline]
pub fn is_cached(chunk: [i32; 2], [x, _, z]: [i32; 3]) -> bool {
    let is_within = |block: i32, chunk: i32| (0..=4).contains(&(block.div_euclid(QUART) - 4 * chunk));
    is_within(x, chunk[0]) && is_within(z, chunk[1])
}
