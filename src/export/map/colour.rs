//! Colour maps, diverging and sequential, for the values of a function.

/// A pixel, in sRGB.
pub type Rgb = [u8; 3];

/// For values of both signs: blue below zero, pale at zero and red above.
const DIVERGING: [u32; 9] = [0x0B2A5B, 0x2166AC, 0x5BA3CF, 0xB5D7E8, 0xF7F5F0, 0xFAC8A8, 0xE58262, 0xB82531, 0x62061F];
/// For values of one sign: from dark to light.
const SEQUENTIAL: [u32; 9] = [0x1B1140, 0x432C7A, 0x3B528B, 0x2C728E, 0x21918C, 0x2FAE7F, 0x66C95F, 0xB2DC3A, 0xFBEA55];

/// Whether a sampled value is a number. The evaluator limits infinities to ±10³⁰.
pub fn is_finite(value: f32) -> bool {
    value.abs() < 1e30
}

/// Maps a range of values to colours. Values outside the range are clamped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColourScale {
    /// The value at its start.
    pub low: f32,
    /// The value at its end, which is above `low`.
    pub high: f32,
}

impl ColourScale {
    /// The colour of NaN and of the infinities.
    pub const NOT_FINITE: Rgb = [255, 0, 255];

    /// From `low` to `high`, with some room if they are equal.
    pub fn spanning(low: f32, high: f32) -> Self {
        let room = if low < high { 0.0 } else { low.abs().max(1.0) };
        Self { low: low - room, high: high + room }
    }

    /// Whether it has both signs. Zero is then in its middle.
    pub fn diverges(self) -> bool {
        self.low < 0.0 && self.high > 0.0
    }

    /// How far along it `value` is, from 0 to 1.
    pub fn fraction(self, value: f32) -> f32 {
        let fraction = if self.diverges() {
            let end = if value < 0.0 { -self.low } else { self.high };
            0.5 + 0.5 * value / end
        } else {
            (value - self.low) / (self.high - self.low)
        };
        fraction.clamp(0.0, 1.0)
    }

    /// The colour at a fraction of the way along it.
    pub fn colour_at(self, fraction: f32) -> Rgb {
        let stops = if self.diverges() { &DIVERGING } else { &SEQUENTIAL };
        let place = fraction * (stops.len() - 1) as f32;
        let index = (place as usize).min(stops.len() - 2);
        let [below, above] = [index, index + 1].map(|stop| {
            let [_, colour @ ..] = stops[stop].to_be_bytes();
            from_rgb(colour)
        });
        to_rgb(below.lerp(above, place - index as f32))
    }

    /// The colour of `value`.
    pub fn colour(self, value: f32) -> Rgb {
        if is_finite(value) { self.colour_at(self.fraction(value)) } else { Self::NOT_FINITE }
    }

    /// The values at its start, its middle and its end.
    pub fn marks(self) -> [f32; 3] {
        [self.low, if self.diverges() { 0.0 } else { self.low.midpoint(self.high) }, self.high]
    }
}

/// Rounds channels that run from 0 to 255.
#[inline(always)]
pub(super) fn to_rgb(colour: glam::Vec3) -> Rgb {
    (colour + 0.5).to_array().map(|channel| channel as u8)
}

#[inline(always)]
pub(super) fn from_rgb(colour: Rgb) -> glam::Vec3 {
    colour.map(f32::from).into()
}
