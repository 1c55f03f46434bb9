//! Picking: projects the pointer into the landscape as a ray, and a block back on to the screen.

use bevy::math::{DVec3, UVec2, Vec2};
use bevy_egui::egui::{self, Color32, Pos2, Rect};

use crate::app::terrains::Pane;
use crate::inspect::Ray;
use crate::lod::{CameraView, Pose};

/// A corner that is nearer than this, or behind the camera, has no place on the screen.
const NEAR_PLANE_BLOCKS: f32 = 0.05;

/// A pane as the interface sees it, in points.
pub struct PaneArea {
    camera: CameraView,
    viewport: Rect,
}

impl PaneArea {
    /// The pane is of the last frame. `pose` is where the camera is now.
    pub fn new(context: &egui::Context, pane: &Pane, pose: &Pose) -> Self {
        let in_points = |pixel: UVec2| egui::pos2(pixel.x as f32, pixel.y as f32) / context.pixels_per_point();
        let camera = CameraView { perspective: pane.camera.perspective, ..CameraView::new(pose, [1, 1]) };
        Self { camera, viewport: Rect::from_min_max(in_points(pane.viewport.min), in_points(pane.viewport.max)) }
    }

    /// `None` if the pointer is on another pane.
    pub fn ray(&self, pointer: Pos2) -> Option<Ray> {
        let point = (pointer - self.viewport.center()) / self.viewport.size() * 2.0;
        let is_inside = self.viewport.is_positive() && self.viewport.contains(pointer);
        is_inside.then(|| Ray::through(&self.camera, Vec2::new(point.x, -point.y)))
    }

    fn on_screen(&self, position: DVec3) -> Option<Pos2> {
        let clip = self.camera.clip_from_camera(NEAR_PLANE_BLOCKS) * (position - self.camera.eye).as_vec3().extend(1.0);
        let point = egui::vec2(clip.x, -clip.y) / clip.w;
        (clip.w > NEAR_PLANE_BLOCKS).then(|| self.viewport.center() + point * self.viewport.size() / 2.0)
    }

    /// Outlines the faces of a box that are towards the camera, and rings it if it is small.
    pub fn mark(&self, context: &egui::Context, [low, high]: [DVec3; 2], colour: Color32) {
        let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(self.viewport);
        let eye = self.camera.eye;
        let mut extent = Rect::NOTHING;
        for axis in (0..3).filter(|&axis| !(low[axis]..=high[axis]).contains(&eye[axis])) {
            let corner = |steps: [bool; 2]| {
                let mut corner = eye.clamp(low, high);
                for (other, is_high) in [(axis + 1) % 3, (axis + 2) % 3].into_iter().zip(steps) {
                    corner[other] = if is_high { high[other] } else { low[other] };
                }
                self.on_screen(corner)
            };
            let face = [[false, false], [true, false], [true, true], [false, true]].map(corner);
            let Some(face) = face.into_iter().collect::<Option<Vec<_>>>() else { continue };
            extent |= Rect::from_points(&face);
            for side in 0..4 {
                painter.line_segment([face[side], face[(side + 1) % 4]], (1.5, colour));
            }
        }
        if extent.is_finite() && extent.size().max_elem() < 16.0 {
            painter.circle_stroke(extent.center(), 13.0, (4.0, Color32::from_black_alpha(150)));
            painter.circle_stroke(extent.center(), 13.0, (2.0, colour));
        }
    }
}
