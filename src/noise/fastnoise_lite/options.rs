//! FastNoiseLite's settings beyond those that every kind of noise has.

use std::ops::RangeInclusive;

use fastnoise_lite::{
    CellularDistanceFunction, CellularReturnType, DomainWarpType, FastNoiseLite, FractalType, RotationType3D,
};

use crate::noise::random::Seed;

/// The options of FastNoiseLite. The default is the library's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FastOptions {
    /// Only for [`FastKind::Cellular`](super::FastKind::Cellular).
    pub cellular: Cellular,
    /// With a strength, the library's ping-pong fractal takes the place of the noise's style.
    pub ping_pong_strength: Option<f64>,
    /// How much a low octave weakens the finer ones.
    pub weighted_strength: f64,
    /// Turns the lattice of 3D samples, to hide it in some planes.
    pub rotation: RotationType3D,
    /// Moves each point before it is sampled.
    pub warp: Option<DomainWarp>,
}

impl Default for FastOptions {
    fn default() -> Self {
        Self {
            cellular: Cellular::default(),
            ping_pong_strength: None,
            weighted_strength: 0.0,
            rotation: RotationType3D::None,
            warp: None,
        }
    }
}

impl FastOptions {
    /// The name of the ping-pong style in a recipe.
    pub const PING_PONG: &str = "ping-pong";
    /// The library's default.
    pub const USUAL_PING_PONG_STRENGTH: f64 = 2.0;
    /// What `ping_pong_strength` may be.
    pub const PING_PONG_STRENGTHS: RangeInclusive<f64> = 0.01..=100.0;
    /// What `weighted_strength` may be.
    pub const WEIGHTED_STRENGTHS: RangeInclusive<f64> = -2.0..=2.0;
    /// Every rotation, with its name in a recipe.
    pub const ROTATIONS: [(&str, RotationType3D); 3] = [
        ("none", RotationType3D::None),
        ("improve-xy-planes", RotationType3D::ImproveXYPlanes),
        ("improve-xz-planes", RotationType3D::ImproveXZPlanes),
    ];
}

/// What cellular noise measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cellular {
    /// How the distance to a cell's point is measured.
    pub distance: CellularDistanceFunction,
    /// What is made of the two nearest points.
    pub return_type: CellularReturnType,
    /// How far the points stray from a regular grid. Above 1, seams may show.
    pub jitter: f64,
}

impl Default for Cellular {
    fn default() -> Self {
        Self { distance: CellularDistanceFunction::EuclideanSq, return_type: CellularReturnType::Distance, jitter: 1.0 }
    }
}

impl Cellular {
    /// What `jitter` may be.
    pub const JITTERS: RangeInclusive<f64> = -2.0..=2.0;
    /// Every distance function, with its name in a recipe.
    pub const DISTANCES: [(&str, CellularDistanceFunction); 4] = [
        ("euclidean", CellularDistanceFunction::Euclidean),
        ("euclidean-sq", CellularDistanceFunction::EuclideanSq),
        ("manhattan", CellularDistanceFunction::Manhattan),
        ("hybrid", CellularDistanceFunction::Hybrid),
    ];
    /// Every return type, with its name in a recipe.
    pub const RETURN_TYPES: [(&str, CellularReturnType); 7] = [
        ("cell-value", CellularReturnType::CellValue),
        ("distance", CellularReturnType::Distance),
        ("distance2", CellularReturnType::Distance2),
        ("distance2-add", CellularReturnType::Distance2Add),
        ("distance2-sub", CellularReturnType::Distance2Sub),
        ("distance2-mul", CellularReturnType::Distance2Mul),
        ("distance2-div", CellularReturnType::Distance2Div),
    ];

    /// An upper bound on one octave. None is below −1.
    pub(in crate::noise) fn highest(&self) -> f64 {
        /// How far a point lies from its node of the grid, in cells, at a jitter of 1.
        const STRAY: f64 = 0.44;
        let stray = STRAY * self.jitter.abs();
        let distance_to = |node: [f64; 3]| {
            let straight = node.iter().map(|cells| cells * cells).sum::<f64>().sqrt() + stray;
            let along_axes = node.iter().sum::<f64>() + 3f64.sqrt() * stray;
            match self.distance {
                CellularDistanceFunction::Euclidean => straight,
                CellularDistanceFunction::EuclideanSq => straight * straight,
                CellularDistanceFunction::Manhattan => along_axes,
                CellularDistanceFunction::Hybrid => along_axes + straight * straight,
            }
        };
        // The farthest that the nearest node and the next can be.
        let first = distance_to([0.5, 0.5, 0.5]);
        let second = distance_to([1.0, 0.5, 0.5]);
        match self.return_type {
            CellularReturnType::CellValue => 1.0,
            CellularReturnType::Distance => first - 1.0,
            CellularReturnType::Distance2 | CellularReturnType::Distance2Sub => second - 1.0,
            CellularReturnType::Distance2Add => (first + second) / 2.0 - 1.0,
            CellularReturnType::Distance2Mul => first * second / 2.0 - 1.0,
            CellularReturnType::Distance2Div => 0.0,
        }
    }
}

/// A second noise that moves the points at which the first is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DomainWarp {
    /// What it is made of.
    pub kind: DomainWarpType,
    /// About the farthest that a point moves, in blocks.
    pub amplitude: f64,
    /// The width of its first octave's cells, in blocks.
    pub wavelength: f64,
    /// How its octaves combine.
    pub fractal: WarpFractal,
    /// How many octaves there are, unless `fractal` is `None`.
    pub octaves: u32,
    /// Each octave's amplitude, relative to the one before. The library calls it gain.
    pub persistence: f64,
    /// Each octave's frequency, relative to the one before.
    pub lacunarity: f64,
    /// Its low 32 bits are used. Without one, it has the seed of the noise.
    pub seed: Option<Seed>,
    /// As for the noise.
    pub rotation: RotationType3D,
}

impl DomainWarp {
    /// What `amplitude` may be.
    pub const AMPLITUDES: RangeInclusive<f64> = -1e12..=1e12;
    /// Every kind, with its name in a recipe.
    pub const KINDS: [(&str, DomainWarpType); 3] = [
        ("opensimplex2", DomainWarpType::OpenSimplex2),
        ("opensimplex2-reduced", DomainWarpType::OpenSimplex2Reduced),
        ("basic-grid", DomainWarpType::BasicGrid),
    ];

    /// A warp whose other settings are the library's defaults.
    pub fn new(amplitude: f64, wavelength: f64) -> Self {
        Self {
            kind: DomainWarpType::OpenSimplex2,
            amplitude,
            wavelength,
            fractal: WarpFractal::None,
            octaves: 3,
            persistence: 0.5,
            lacunarity: 2.0,
            seed: None,
            rotation: RotationType3D::None,
        }
    }

    pub(in crate::noise) fn generator(&self, noise_seed: i32) -> FastNoiseLite {
        let (fractal, octaves) = match self.fractal {
            // The library divides even a single warp by the sum of the amplitudes of its octaves.
            WarpFractal::None => (FractalType::None, 1),
            WarpFractal::Progressive => (FractalType::DomainWarpProgressive, self.octaves),
            WarpFractal::Independent => (FractalType::DomainWarpIndependent, self.octaves),
        };
        let mut generator = FastNoiseLite::with_seed(self.seed.map_or(noise_seed, |seed| seed.0 as i32));
        generator.set_domain_warp_type(Some(self.kind));
        generator.set_domain_warp_amp(Some(self.amplitude as f32));
        generator.set_frequency(Some((1.0 / self.wavelength) as f32));
        generator.set_rotation_type_3d(Some(self.rotation));
        generator.set_fractal_type(Some(fractal));
        generator.set_fractal_octaves(Some(octaves.cast_signed()));
        generator.set_fractal_gain(Some(self.persistence as f32));
        generator.set_fractal_lacunarity(Some(self.lacunarity as f32));
        generator
    }
}

/// How the octaves of a [`DomainWarp`] combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarpFractal {
    /// There is one octave.
    None,
    /// Each is sampled where the one before has moved the point.
    Progressive,
    /// All are sampled at the point itself.
    Independent,
}

impl WarpFractal {
    /// Every one, with its name in a recipe.
    pub const ALL: [(&str, Self); 3] =
        [("none", Self::None), ("progressive", Self::Progressive), ("independent", Self::Independent)];
}
