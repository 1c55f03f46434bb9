//! The direction of the sun, from which the light and the sky follow.

use bevy::prelude::*;

/// The sun's path leans this far from overhead, towards the south.
const LEAN_DEGREES: f32 = 32.0;

/// The sun that lights every terrain. Its height sets the colours of the light and the sky, and when it is
/// below the horizon the moon takes over.
///
/// A change redraws the shadow maps, so move it in steps and not in every frame.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// Points towards the sun. A `DirectionalLight` that matches it looks the opposite way.
    pub direction: Dir3,
}

impl Sun {
    /// The sun at an hour from 0 to 24. It rises in the east (+x) at 6 and sets at 18.
    pub fn at_hour(hour: f32) -> Self {
        let (elevation, east) = ((hour - 6.0) * 15.0).to_radians().sin_cos();
        let (south, up) = LEAN_DEGREES.to_radians().sin_cos();
        Self { direction: Dir3::new(Vec3::new(east, elevation * up, elevation * south)).unwrap_or(Dir3::Y) }
    }
}

impl Default for Sun {
    /// Late afternoon, as in the explorer.
    fn default() -> Self {
        Self::at_hour(crate::picture::View::default().time)
    }
}
