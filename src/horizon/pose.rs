//! Where a camera is, and what it sees.

use glam::{DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::terrain::WORLD_RADIUS;

/// The angle from the top of a picture to its bottom.
const FIELD_OF_VIEW_DEGREES: f32 = 60.0;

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

    /// Unit vectors to the right, up and ahead.
    pub fn axes(&self) -> [Vec3; 3] {
        let ((yaw_sin, yaw_cos), (pitch_sin, pitch_cos)) =
            (self.yaw.to_radians().sin_cos(), self.pitch.to_radians().sin_cos());
        let (right, ahead) =
            (Vec3::new(-yaw_cos, 0.0, -yaw_sin), Vec3::new(-yaw_sin * pitch_cos, -pitch_sin, yaw_cos * pitch_cos));
        [right, right.cross(ahead), ahead]
    }
}

/// The projection onto a picture of some size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// Width and height, in pixels.
    pub size: [u32; 2],
}

impl Lens {
    /// How many pixels wide something one block wide is, one block away.
    pub fn focal_pixels(self) -> f32 {
        self.size[1] as f32 / 2.0 / (FIELD_OF_VIEW_DEGREES / 2.0).to_radians().tan()
    }

    /// Half the width and height of what is seen one block away.
    pub fn half_extent(self) -> Vec2 {
        Vec2::from(self.size.map(|pixels| pixels as f32)) / 2.0 / self.focal_pixels()
    }
}

/// The pyramid that a camera sees.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    eye: DVec3,
    inward_normals: [DVec3; 4],
}

impl Frustum {
    /// What `lens` sees from `pose`.
    pub fn new(pose: &Pose, lens: Lens) -> Self {
        let ([right, up, ahead], half) = (pose.axes(), lens.half_extent());
        let normals = [ahead * half.x + right, ahead * half.x - right, ahead * half.y + up, ahead * half.y - up];
        Self { eye: pose.eye(), inward_normals: normals.map(|normal| normal.as_dvec3()) }
    }

    /// Whether any of the box between two corners may be in sight.
    pub fn sees(&self, [low, high]: [DVec3; 2]) -> bool {
        let (centre, half) = ((low + high) / 2.0 - self.eye, (high - low) / 2.0);
        self.inward_normals.iter().all(|normal| centre.dot(*normal) + half.dot(normal.abs()) >= 0.0)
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
