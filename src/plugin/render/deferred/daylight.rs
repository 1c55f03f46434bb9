//! Keyframed colours of the sunlight and the sky, by the height of the sun. Colours are linear.

use glam::Vec3;

use crate::datapack::resources::{BiomeColours, Sky};
use crate::recipe::linear_colour;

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
    /// The light of the whole sky on what faces up.
    pub ambient: Vec3,
    pub sky: Sky,
    pub casts_shadows: bool,
}

/// The colours that the biomes around the camera give the air.
pub struct AirColours {
    pub sky: Vec3,
    pub fog: Vec3,
    pub water_fog: Vec3,
}

/// Tone mapping darkens a dim fog, so it is made this much brighter first.
const FOG_GAIN: f32 = 3.2;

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
        ambient: Vec3::new(0.54, 0.29, 0.18),
        sky: Sky::Nether,
        casts_shadows: false,
    };

    /// An x-ray has a white light with no shadows.
    pub const XRAY: Self = Self {
        colour: Vec3::splat(1.9),
        zenith: Vec3::new(0.9, 0.95, 1.1),
        horizon: Vec3::new(0.9, 0.95, 1.1),
        ambient: Vec3::new(0.97, 1.03, 1.19),
        ..Self::INDOORS
    };

    /// The same fixed light, in the biome's fog.
    pub fn nether(air: &AirColours) -> Self {
        let fog = air.fog * FOG_GAIN + 0.012;
        let ambient = Vec3::new(0.5, 0.38, 0.34) + fog;
        Self { colour: Vec3::new(1.5, 1.45, 1.35), zenith: fog, horizon: fog, ambient, ..Self::INDOORS }
    }

    /// A pale light under stars. It comes from the sun's side, but never from low down.
    pub fn end(sun: Vec3, air: &AirColours) -> Self {
        Self {
            direction: sun.with_y(sun.y.abs().max(0.55)).normalize(),
            colour: Vec3::new(1.25, 1.2, 1.15),
            zenith: air.sky + Vec3::new(0.012, 0.008, 0.026),
            horizon: air.fog * FOG_GAIN + Vec3::new(0.03, 0.014, 0.056),
            ambient: Vec3::new(0.3, 0.25, 0.42),
            sky: Sky::End,
            casts_shadows: true,
            ..Self::INDOORS
        }
    }

    /// `sun` is a unit vector towards the sun.
    pub fn overworld(sun: Vec3, air: &AirColours) -> Self {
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
        let ambient = |zenith, horizon: Vec3| (horizon + 0.3 * glow).lerp(zenith, 0.48) * 1.08;
        // The keyframes are for plains.
        let plains = BiomeColours::usual(Sky::Overworld);
        let own_zenith = zenith * air.sky / Vec3::from(linear_colour(plains.sky));
        let own_horizon = horizon * air.fog / Vec3::from(linear_colour(plains.fog));
        Self {
            direction,
            colour,
            zenith: own_zenith,
            horizon: own_horizon,
            glow,
            night,
            // A dark sky must not hide what is in shade.
            ambient: ambient(zenith, horizon).midpoint(ambient(own_zenith, own_horizon)),
            sky: Sky::Overworld,
            casts_shadows: true,
        }
    }
}
