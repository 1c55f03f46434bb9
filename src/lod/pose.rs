//! A camera's position, yaw and pitch.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::terrain::WORLD_RADIUS;

/// A camera's position and direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// In blocks.
    pub at: [f64; 3],
    /// In degrees: 0 faces +z and 90 faces −x, as in Minecraft.
    pub yaw: f32,
    /// In degrees: 90 is straight down.
    pub pitch: f32,
}

impl Pose {
    /// The farthest that a camera can be above or below y = 0.
    pub const HIGHEST: f64 = 200_000.0;

    /// The position.
    pub fn eye(&self) -> DVec3 {
        self.at.into()
    }

    /// The nearest pose that is within the world, with its angles in their usual ranges.
    pub fn confined(self) -> Self {
        let limit = DVec3::new(WORLD_RADIUS as f64, Self::HIGHEST, WORLD_RADIUS as f64);
        let yaw = if (0.0..360.0).contains(&self.yaw) { self.yaw } else { self.yaw.rem_euclid(360.0) };
        Self { at: self.eye().clamp(-limit, limit).into(), yaw, pitch: self.pitch.clamp(-90.0, 90.0) }
    }

    /// The point that is this many blocks straight ahead.
    #[cfg(feature = "app")]
    pub(crate) fn point_ahead(&self, blocks: f64) -> DVec3 {
        self.eye() + self.axes()[2].as_dvec3() * blocks
    }

    /// The pose after turning by some degrees about a pivot that is `radius` blocks ahead.
    #[cfg(feature = "app")]
    pub(crate) fn orbited(self, radius: f64, yaw: f32, pitch: f32) -> Self {
        let at = self.point_ahead(radius).into();
        let at_pivot = Self { at, yaw: self.yaw + yaw, pitch: (self.pitch + pitch).clamp(-90.0, 90.0) };
        Self { at: at_pivot.point_ahead(-radius).into(), ..at_pivot }.confined()
    }

    /// Unit vectors to the right, up and ahead.
    pub fn axes(&self) -> [Vec3; 3] {
        let (yaw_sin, yaw_cos) = self.yaw.to_radians().sin_cos();
        let (pitch_sin, pitch_cos) = self.pitch.to_radians().sin_cos();
        let right = Vec3::new(-yaw_cos, 0.0, -yaw_sin);
        let ahead = Vec3::new(-yaw_sin * pitch_cos, -pitch_sin, yaw_cos * pitch_cos);
        [right, right.cross(ahead), ahead]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_are_minecrafts() {
        let axes = |yaw, pitch| Pose { at: [0.0; 3], yaw, pitch }.axes().map(Vec3::round);
        assert_eq!(axes(0.0, 0.0), [Vec3::NEG_X, Vec3::Y, Vec3::Z]);
        assert_eq!(axes(90.0, 0.0)[2], Vec3::NEG_X);
        assert_eq!(axes(0.0, 90.0)[2], Vec3::NEG_Y);
    }
}
