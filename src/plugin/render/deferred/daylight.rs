//! Keyframed colours of the sunlight and the sky, by the height of the sun. Colours are linear.

use glam::Vec3;

pub struct Daylight {
    /// Towards the sun or, at night, the moon.
    pub direction: Vec3,
    pub colour: Vec3,
    pub zenith: Vec3,
    pub horizon: Vec3,
    /// What the sun adds to the horizon beneath it.
    pub glow: Vec3,
    /// From 0 by day to 1 in full darkness.
    pub night: f32,
    pub is_outdoors: bool,
}

/// For some heights of the sun: the colours of its light, the zenith, the horizon and the glow.
#[rustfmt::skip]
const KEYFRAMES: [(f32, [[f32; 3]; 4]); 6] = [
    (-0.22, [[0.26, 0.36, 0.58], [0.012, 0.028, 0.085], [0.060, 0.095, 0.190], [0.0, 0.0, 0.0]]),
    (-0.03, [[0.00, 0.00, 0.00], [0.050, 0.095, 0.250], [0.260, 0.220, 0.340], [0.45, 0.13, 0.03]]),
    (0.03, [[3.00, 1.05, 0.26], [0.070, 0.170, 0.400], [0.440, 0.370, 0.410], [1.35, 0.48, 0.00]]),
    (0.16, [[3.10, 1.85, 0.85], [0.060, 0.180, 0.500], [0.560, 0.630, 0.760], [0.62, 0.29, 0.00]]),
    (0.42, [[2.70, 2.15, 1.42], [0.042, 0.195, 0.620], [0.560, 0.790, 1.060], [0.22, 0.15, 0.03]]),
    (0.85, [[1.80, 1.68, 1.48], [0.042, 0.200, 0.680], [0.560, 0.820, 1.150], [0.06, 0.04, 0.01]]),
];

impl Daylight {
    /// Under a roof there is no sun. A fixed light with no shadows brings out the shapes, in an even, warm haze.
    pub const INDOORS: Self = Self {
        direction: Vec3::new(-0.48, 0.8, 0.36),
        colour: Vec3::new(1.9, 2.3, 2.2),
        zenith: Vec3::new(0.5, 0.27, 0.17),
        horizon: Vec3::new(0.5, 0.27, 0.17),
        glow: Vec3::ZERO,
        night: 0.0,
        is_outdoors: false,
    };

    /// An x-ray has a white light with no shadows.
    pub const XRAY: Self = Self {
        colour: Vec3::splat(1.9),
        zenith: Vec3::new(0.9, 0.95, 1.1),
        horizon: Vec3::new(0.9, 0.95, 1.1),
        ..Self::INDOORS
    };

    /// `sun` is a unit vector towards the sun.
    pub fn outdoors(sun: Vec3) -> Self {
        let next = KEYFRAMES.partition_point(|&(height, _)| height < sun.y).clamp(1, KEYFRAMES.len() - 1);
        let (lower_height, lower_colours) = KEYFRAMES[next - 1];
        let (upper_height, upper_colours) = KEYFRAMES[next];
        let blend = ((sun.y - lower_height) / (upper_height - lower_height)).clamp(0.0, 1.0);
        let [colour, zenith, horizon, glow] =
            [0, 1, 2, 3].map(|part| Vec3::from(lower_colours[part]).lerp(upper_colours[part].into(), blend));
        // The moon takes over where the light has faded to nothing, from the same side of the sky.
        let is_night = next == 1;
        let direction = if is_night { sun.with_y(-sun.y) } else { sun };
        let night = if is_night { 1.0 - blend } else { 0.0 };
        Self { direction, colour, zenith, horizon, glow, night, is_outdoors: true }
    }
}
