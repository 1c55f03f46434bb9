//! Writes captions on pictures, in the panel's own font.

use bevy_egui::egui::epaint::text::{FontDefinitions, Fonts};
use bevy_egui::egui::epaint::{Color32, FontId, TextOptions};

use crate::picture::Image;

/// Which lower corner of a part of the picture a caption sits in.
#[derive(Clone, Copy, PartialEq)]
pub enum Corner {
    Left,
    Right,
}

pub struct CaptionWriter(Fonts);

impl CaptionWriter {
    pub fn new() -> Self {
        Self(Fonts::new(TextOptions::default(), FontDefinitions::default()))
    }

    /// Writes `lines` on a dark box, in at most `width` pixels. A picture too small for them gets no caption.
    pub fn caption(&mut self, image: &mut Image, lines: &[String], corner: Corner, width: u32) {
        let points = (image.size[1] as f32 / 38.0).max(13.0).round();
        let margin = (points * 0.6) as u32;
        let padding = (points * 0.45) as u32;
        let Some(room) = width.checked_sub(2 * (margin + padding) + points as u32) else { return };
        let text = self.0.with_pixels_per_point(1.0).layout(
            lines.join("\n"),
            FontId::proportional(points),
            Color32::WHITE,
            room as f32,
        );
        let box_size = [text.size().x, text.size().y].map(|pixels| pixels.ceil() as u32 + 2 * padding);
        let Some(top) = image.size[1].checked_sub(box_size[1] + margin) else { return };
        let left = if corner == Corner::Left { margin } else { image.size[0].saturating_sub(box_size[0] + margin) };
        for index in 0..box_size[0] * box_size[1] {
            image.blend([left + index % box_size[0], top + index / box_size[0]], [12, 15, 20], 0.72);
        }

        let atlas = self.0.image();
        for (row, glyph) in text.rows.iter().flat_map(|row| row.glyphs.iter().map(move |glyph| (row, glyph))) {
            let source = glyph.uv_rect;
            let place = (row.pos + glyph.pos.to_vec2() + glyph.uv_rect.offset).round();
            for (y, atlas_y) in (place.y as i32..).zip(source.min[1]..source.max[1]) {
                for (x, atlas_x) in (place.x as i32..).zip(source.min[0]..source.max[0]) {
                    let coverage = f32::from(atlas[(atlas_x.into(), atlas_y.into())].a()) / 255.0;
                    image.blend(
                        [(left + padding).saturating_add_signed(x), (top + padding).saturating_add_signed(y)],
                        [255; 3],
                        coverage,
                    );
                }
            }
        }
    }
}
