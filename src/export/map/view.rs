//! The transform from pixels to blocks, and resampling with a box filter.

use glam::Vec3;

use super::colour::{Rgb, from_rgb, to_rgb};
use crate::export::limits::{MAX_MAP_SCALE, MAX_MAP_SIDE};
use crate::export::{Area, ExportError};
use crate::terrain::{MAX_LEVEL, WORLD_RADIUS};

/// How many pixels along each axis one pixel of a preview stands for.
const PREVIEW_COARSENESS: f64 = 4.0;

/// A grid of pixels laid on a [`Plane`](super::Plane). Each pair is to the right, then down: on a map, x and z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    origin: [f64; 2],
    scale: f64,
    size: [u32; 2],
}

/// The columns that a pixel covers along one axis. It is at most two wide, so it touches at most three.
struct Footprint {
    first: i64,
    count: usize,
    shares: [f32; 3],
}

impl View {
    /// `size` pixels, each `scale` blocks wide, from a top left corner at `origin`.
    pub fn new(origin: [f64; 2], scale: f64, size: [u32; 2]) -> Result<Self, ExportError> {
        if !(scale > 0.0 && scale <= MAX_MAP_SCALE) {
            Err(ExportError::BadScale)
        } else if !origin.iter().all(|blocks| blocks.is_finite()) {
            Err(ExportError::OutsideWorld)
        } else if size.contains(&0) {
            Err(ExportError::EmptyArea)
        } else if size.iter().any(|&pixels| pixels > MAX_MAP_SIDE) {
            Err(ExportError::MapTooLarge)
        } else {
            Ok(Self { origin, scale, size })
        }
    }

    /// The fewest pixels of `scale` blocks that cover `area`.
    pub fn of(area: Area, scale: f64) -> Result<Self, ExportError> {
        // A scale such as 0.7 is not exact, which must not add a pixel. The cast saturates.
        let pixels = |blocks: u32| (f64::from(blocks) / scale * (1.0 - 1e-12)).ceil() as u32;
        Self::new(area.origin().map(|blocks| blocks as f64), scale, area.size().map(pixels))
    }

    /// Its width and height, in pixels.
    pub fn size(self) -> [u32; 2] {
        self.size
    }

    /// The width of a pixel, in blocks.
    pub fn scale(self) -> f64 {
        self.scale
    }

    /// The places of its top left and bottom right corners.
    pub fn corners(self) -> [[f64; 2]; 2] {
        [self.origin, [0, 1].map(|axis| self.origin[axis] + f64::from(self.size[axis]) * self.scale)]
    }

    /// The same region in far fewer pixels, to show until the whole is drawn. Its pixels are 2ⁿ blocks
    /// wide, on a grid that is fixed to the world, so they hold still while the region moves.
    pub fn preview(self) -> Self {
        let scale = (self.scale * PREVIEW_COARSENESS).log2().round().exp2().min(MAX_MAP_SCALE);
        let [low, high] = self.corners();
        let first = low.map(|blocks| (blocks / scale).floor());
        let size = [0, 1].map(|axis| ((high[axis] / scale).ceil() - first[axis]).max(1.0) as u32);
        Self { origin: first.map(|pixels| pixels * scale), scale, size }
    }

    /// All of its pixels, counted from its top left corner.
    pub(crate) fn pixels(self) -> Area {
        Area::spanning(self.size.map(|pixels| 0..pixels.into()))
    }

    /// The view of some of its [`Self::pixels`].
    pub(crate) fn crop(self, pixels: Area) -> Self {
        let origin = [0, 1].map(|axis| self.position(axis, pixels.origin()[axis] as f64));
        Self { origin, size: pixels.size(), ..self }
    }

    /// In blocks, the place that is this many pixels along an axis. Past the world, its edge repeats.
    pub(super) fn position(self, axis: usize, pixels: f64) -> f64 {
        (self.origin[axis] + pixels * self.scale).clamp(-WORLD_RADIUS as f64, WORLD_RADIUS as f64)
    }

    /// The coarsest level of detail whose columns are no wider than a pixel.
    pub(super) fn level(self) -> u8 {
        ((self.scale as u64).max(1).ilog2() as u8).min(MAX_LEVEL)
    }

    /// Gives each pixel the mean colour of what it covers. `paint` colours an area of columns of
    /// [`Self::level`], row by row.
    pub(super) fn resample(self, paint: impl FnOnce(Area) -> Vec<Rgb>) -> Vec<Rgb> {
        let [xs, zs] =
            [0, 1].map(|axis| (0..self.size[axis]).map(|pixel| self.footprint(axis, pixel)).collect::<Vec<_>>());
        let columns = Area::spanning([&xs, &zs].map(|footprints| {
            let end = footprints.iter().map(|footprint| footprint.first + footprint.count as i64).max();
            footprints[0].first..end.expect("a view has at least one pixel")
        }));
        let colours = paint(columns);
        let mut pixels = Vec::with_capacity(xs.len() * zs.len());
        for z in &zs {
            for x in &xs {
                let mut sum = Vec3::ZERO;
                for (row, row_share) in (z.first..).zip(&z.shares[..z.count]) {
                    let covered = &colours[columns.index([x.first, row])..][..x.count];
                    for (&colour, share) in covered.iter().zip(x.shares) {
                        sum += from_rgb(colour) * (row_share * share);
                    }
                }
                pixels.push(to_rgb(sum));
            }
        }
        pixels
    }

    fn footprint(self, axis: usize, pixel: u32) -> Footprint {
        let stride = f64::from(1u32 << self.level());
        let [start, end] = [pixel, pixel + 1].map(|edge| self.position(axis, edge.into()) / stride);
        let first = start.floor();
        if end <= first + 1.0 {
            return Footprint { first: first as i64, count: 1, shares: [1.0, 0.0, 0.0] };
        }
        let share = |column: f64| ((end.min(column + 1.0) - start.max(column)) / (end - start)) as f32;
        let count = if end <= first + 2.0 { 2 } else { 3 };
        Footprint { first: first as i64, count, shares: [first, first + 1.0, first + 2.0].map(share) }
    }
}
