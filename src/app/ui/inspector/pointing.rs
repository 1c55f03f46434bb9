//! From the pointer to a ray into the landscape, and from a block back to the screen.

use bevy::math::{DVec3, Vec2};
use bevy_egui::egui::{self, Color32, Pos2, Rect};

use crate::app::render::{Pane, Rectangle};
use crate::horizon::{Lens, Pose};
use crate::inspect::Ray;

/// In blocks. A corner that is nearer than this, or behind the camera, has no place on the screen.
const NEAREST: f64 = 0.05;

/// A pane as the interface sees it, in points.
pub struct Sight {
    pose: Pose,
    lens: Lens,
    viewport: Rect,
    scissor: Rect,
}

impl Sight {
    pub fn new(context: &egui::Context, pane: &Pane, pose: Pose) -> Self {
        let in_points = |pixels: Rectangle| {
            let [left, top, width, height] = pixels.map(|pixels| pixels as f32 / context.pixels_per_point());
            Rect::from_min_size(egui::pos2(left, top), egui::vec2(width, height))
        };
        let lens = Lens { size: [pane.viewport[2], pane.viewport[3]] };
        Self { pose, lens, viewport: in_points(pane.viewport), scissor: in_points(pane.scissor) }
    }

    /// `None` if the pointer is on another pane.
    pub fn ray(&self, pointer: Pos2) -> Option<Ray> {
        let point = (pointer - self.viewport.center()) / self.viewport.size() * 2.0;
        self.scissor.contains(pointer).then(|| Ray::through(&self.pose, self.lens, Vec2::new(point.x, -point.y)))
    }

    fn on_screen(&self, position: DVec3) -> Option<Pos2> {
        let [right, up, ahead] = self.pose.axes().map(|axis| axis.as_dvec3().dot(position - self.pose.eye()));
        let point = Vec2::new((right / ahead) as f32, (-up / ahead) as f32) / self.lens.half_extent();
        (ahead > NEAREST).then(|| self.viewport.center() + egui::vec2(point.x, point.y) * self.viewport.size() / 2.0)
    }

    /// Outlines the faces of a box that are towards the camera, and rings it if it is small.
    pub fn mark(&self, context: &egui::Context, [low, high]: [DVec3; 2], colour: Color32) {
        let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(self.scissor);
        let (eye, mut extent) = (self.pose.eye(), Rect::NOTHING);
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
            (0..4).for_each(|side| _ = painter.line_segment([face[side], face[(side + 1) % 4]], (1.5, colour)));
        }
        if extent.is_finite() && extent.size().max_elem() < 16.0 {
            painter.circle_stroke(extent.center(), 13.0, (4.0, Color32::from_black_alpha(150)));
            painter.circle_stroke(extent.center(), 13.0, (2.0, colour));
        }
    }
}
