//! Perspective projection and view frustum of a camera with any orientation and field of view.

use std::ops::Range;

use glam::{DVec3, Mat4, Vec2, Vec3};

use super::pose::Pose;

/// The vertical field of view of the explorer and of its pictures, unless another is chosen.
pub const FIELD_OF_VIEW_DEGREES: f32 = 60.0;

/// A perspective projection onto a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Perspective {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// The focal length along x and along y, in pixels.
    focal_length: Vec2,
    /// Where the middle of the picture is, one block ahead, measured to the right of and above the
    /// camera's axis. It is zero unless the picture is part of a larger one.
    pub centre: Vec2,
}

impl Perspective {
    /// The projection of [`FIELD_OF_VIEW_DEGREES`], for a picture of `size` pixels.
    pub fn standard(size: [u32; 2]) -> Self {
        Self::new(size, FIELD_OF_VIEW_DEGREES)
    }

    /// The projection of a vertical field of view, for a picture of `size` pixels.
    pub fn new(size: [u32; 2], fov_degrees: f32) -> Self {
        let focal_length = size[1] as f32 / 2.0 / (fov_degrees / 2.0).to_radians().tan();
        Self { size, focal_length: Vec2::splat(focal_length), centre: Vec2::ZERO }
    }

    /// Reads a right-handed projection matrix. `None` unless it is a perspective projection.
    pub fn from_matrix(clip_from_view: Mat4, size: [u32; 2]) -> Option<Self> {
        let scale = Vec2::new(clip_from_view.x_axis.x, clip_from_view.y_axis.y);
        let is_perspective = clip_from_view.z_axis.w == -1.0 && scale.is_finite() && scale.min_element() > 0.0;
        is_perspective.then(|| Self {
            size,
            focal_length: scale * half_of(size),
            centre: Vec2::new(clip_from_view.z_axis.x, clip_from_view.z_axis.y) / scale,
        })
    }

    /// The part of the picture that has these columns of pixels.
    pub fn strip(self, columns: Range<u32>) -> Self {
        let offset_pixels = (columns.start + columns.end) as f32 / 2.0 - half_of(self.size).x;
        let centre = self.centre + Vec2::X * offset_pixels / self.focal_length.x;
        Self { size: [columns.end - columns.start, self.size[1]], centre, ..self }
    }

    /// The height in pixels of something that is one block high and one block away.
    pub fn focal_pixels(self) -> f32 {
        self.focal_length.y
    }

    /// Half the width and height of what is seen one block away.
    pub fn half_extent(self) -> Vec2 {
        half_of(self.size) / self.focal_length
    }
}

fn half_of(size: [u32; 2]) -> Vec2 {
    Vec2::new(size[0] as f32, size[1] as f32) / 2.0
}

/// A camera in a world, with its projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraView {
    /// Its position, in blocks.
    pub eye: DVec3,
    /// A unit vector to the right of the picture.
    pub right: Vec3,
    /// A unit vector to the top of the picture.
    pub up: Vec3,
    /// A unit vector along its axis.
    pub ahead: Vec3,
    /// Its projection.
    pub perspective: Perspective,
}

impl CameraView {
    /// A camera at `pose` with the standard projection, for a picture of `size` pixels.
    pub fn new(pose: &Pose, size: [u32; 2]) -> Self {
        let [right, up, ahead] = pose.axes();
        Self { eye: pose.eye(), right, up, ahead, perspective: Perspective::standard(size) }
    }

    /// The direction through a point of the picture, which runs from −1 to 1 to the right and upwards.
    /// It reaches one block along the camera's axis.
    pub fn direction_through(&self, point: Vec2) -> Vec3 {
        let offset = self.perspective.centre + point * self.perspective.half_extent();
        self.ahead + self.right * offset.x + self.up * offset.y
    }

    /// From a position relative to the eye to clip space, with reversed depth and no far plane:
    /// depth is `near_blocks` over the distance ahead.
    pub fn clip_from_camera(&self, near_blocks: f32) -> Mat4 {
        let Perspective { centre, .. } = self.perspective;
        let half_extent = self.perspective.half_extent();
        let x = (self.right - self.ahead * centre.x) / half_extent.x;
        let y = (self.up - self.ahead * centre.y) / half_extent.y;
        let z = Vec3::ZERO.extend(near_blocks);
        Mat4::from_cols(x.extend(0.0), y.extend(0.0), z, self.ahead.extend(0.0)).transpose()
    }
}

/// The four side planes of what a camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    eye: DVec3,
    inward_normals: [DVec3; 4],
}

impl Frustum {
    /// What `camera` sees.
    pub fn new(camera: &CameraView) -> Self {
        let CameraView { eye, right, up, ahead, perspective } = *camera;
        let low = perspective.centre - perspective.half_extent();
        let high = perspective.centre + perspective.half_extent();
        let normals = [right - ahead * low.x, ahead * high.x - right, up - ahead * low.y, ahead * high.y - up];
        Self { eye, inward_normals: normals.map(|normal| normal.as_dvec3()) }
    }

    /// Whether any of the box between two corners may be inside it.
    pub fn intersects(&self, [low, high]: [DVec3; 2]) -> bool {
        let centre = (low + high) / 2.0 - self.eye;
        let half_size = (high - low) / 2.0;
        self.inward_normals.iter().all(|normal| centre.dot(*normal) + half_size.dot(normal.abs()) >= 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_off_centre_projection_agrees_with_its_matrix_and_its_frustum() {
        let matrix = Mat4::frustum_rh(0.02, 0.1, -0.07, 0.01, 0.1, 100.0);
        let perspective = Perspective::from_matrix(matrix, [300, 200]).unwrap();
        let camera = CameraView { eye: DVec3::ZERO, right: Vec3::X, up: Vec3::Y, ahead: Vec3::NEG_Z, perspective };
        for point in [Vec2::new(0.9, -0.3), Vec2::new(-0.9, 0.95), Vec2::new(1.1, 0.0), Vec2::new(0.0, -1.1)] {
            let position = camera.direction_through(point) * 7.0;
            for projection in [matrix, camera.clip_from_camera(0.1)] {
                assert!(projection.project_point3(position).truncate().abs_diff_eq(point, 1e-4));
            }
            let is_in_picture = point.abs().max_element() < 1.0;
            assert_eq!(Frustum::new(&camera).intersects([position.as_dvec3(); 2]), is_in_picture);
        }
        assert_eq!(Perspective::from_matrix(Mat4::orthographic_rh(0.0, 1.0, 0.0, 1.0, 0.0, 1.0), [9, 9]), None);
    }
}
