//! A grid of 16-bit greys, and the filters that blend between its pixels.

/// A greyscale image. Its edge pixels go on outwards.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Raster {
    width: u32,
    height: u32,
    /// Row by row, from the top.
    pixels: Vec<u16>,
}

/// A place along one axis: the pixel whose centre is at or before it, and the share of the way to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Texel {
    index: i32,
    fraction: f32,
}

impl Texel {
    /// At `position` pixels from the centre of the first of `count`. NaN is at the first.
    #[inline(always)]
    pub fn at(position: f64, count: u32) -> Self {
        let last = f64::from(count - 1);
        let raised = if position > 0.0 { position } else { 0.0 };
        let inside = if raised < last { raised } else { last };
        // The limit on an image's pixels keeps this within an `i32`.
        let index = inside as i32;
        Self { index, fraction: (inside - f64::from(index)) as f32 }
    }
}

impl Raster {
    /// # Panics
    ///
    /// If it is empty, or `pixels` is of another size.
    pub fn new([width, height]: [u32; 2], pixels: Vec<u16>) -> Self {
        let count = pixels.len();
        assert!(
            count > 0 && count as u64 == u64::from(width) * u64::from(height),
            "{count} pixels in {width}×{height}"
        );
        Self { width, height, pixels }
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub(super) fn pixels(&self) -> &[u16] {
        &self.pixels
    }

    /// The pixel at this place, or the nearest one at the edge.
    #[inline(always)]
    pub(super) fn pixel(&self, column: i32, row: i32) -> u16 {
        let within = |index: i32, count: u32| index.max(0).cast_unsigned().min(count - 1) as usize;
        self.pixels[within(row, self.height) * self.width as usize + within(column, self.width)]
    }

    #[inline(always)]
    pub(super) fn bilinear(&self, column: Texel, row: Texel) -> f32 {
        let lerp = |from: f32, to: f32, share: f32| from + share * (to - from);
        let along = |row: i32| {
            lerp(self.pixel(column.index, row).into(), self.pixel(column.index + 1, row).into(), column.fraction)
        };
        lerp(along(row.index), along(row.index + 1), row.fraction)
    }

    /// It may overshoot the pixels, beside a sharp edge.
    #[inline(always)]
    pub(super) fn bicubic(&self, column: Texel, row: Texel) -> f32 {
        const STEPS: [i32; 4] = [-1, 0, 1, 2];
        let along =
            |row: i32| catmull_rom(STEPS.map(|step| self.pixel(column.index + step, row).into()), column.fraction);
        catmull_rom(STEPS.map(|step| along(row.index + step)), row.fraction)
    }
}

/// The Catmull-Rom spline through four evenly spaced values, `share` of the way from the second to the third.
#[inline(always)]
fn catmull_rom([before, from, to, after]: [f32; 4], share: f32) -> f32 {
    let linear = to - before;
    let square = 2.0 * before - 5.0 * from + 4.0 * to - after;
    let cubic = 3.0 * (from - to) + after - before;
    from + 0.5 * share * (linear + share * (square + share * cubic))
}
