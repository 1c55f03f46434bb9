//! What the colours of a plane view mean, and how much there is of each.

use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Sense, Ui};

use crate::datapack::without_namespace;
use crate::export::map::{ColourScale, Rgb};
use crate::inspect::{Share, Statistics, Values, brief};
use crate::recipe::Recipe;

/// The legend has a fixed height, so that the picture above it does not move.
pub const HEIGHT: f32 = 74.0;

pub fn show(ui: &mut Ui, statistics: Option<(&Statistics, &Recipe)>) {
    let area = egui::ScrollArea::vertical().id_salt("legend").min_scrolled_height(HEIGHT).max_height(HEIGHT);
    area.auto_shrink(false).show(ui, |ui| match statistics {
        Some((Statistics { values, .. }, _)) if values.count + values.not_finite > 0 => scale(ui, values),
        Some((statistics, recipe)) => kinds(ui, &statistics.kinds(recipe)),
        None => {}
    });
}

fn colour([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Draws the colour scale, with a histogram above it.
fn scale(ui: &mut Ui, values: &Values) {
    let (response, painter) = ui.allocate_painter(egui::vec2(ui.available_width(), 48.0), Sense::hover());
    let frame = response.rect;
    let bars = values.bars();
    let width = frame.width() / bars.len() as f32;
    let base = frame.top() + 26.0;
    for (index, (fill, share)) in bars.into_iter().enumerate() {
        let left = frame.left() + index as f32 * width;
        painter.rect_filled(
            Rect::from_x_y_ranges(left..=left + width - 1.0, base - 26.0 * share..=base),
            0,
            colour(fill),
        );
        painter.rect_filled(Rect::from_x_y_ranges(left..=left + width, base + 2.0..=base + 9.0), 0, colour(fill));
    }
    for (value, anchor) in
        values.scale.marks().into_iter().zip([Align2::LEFT_BOTTOM, Align2::CENTER_BOTTOM, Align2::RIGHT_BOTTOM])
    {
        let text = brief(value.into(), 3);
        let font = FontId::proportional(10.5);
        painter.text(anchor.pos_in_rect(&frame), anchor, text, font, ui.visuals().text_color());
    }
    response.on_hover_text("How much of the picture has each colour. The ends include all values beyond them");
    ui.horizontal(|ui| {
        if let Some(mean) = values.mean() {
            let [lowest, highest, mean] =
                [values.lowest.into(), values.highest.into(), mean].map(|value| brief(value, 4));
            let above = 100.0 * values.positive as f64 / values.count as f64;
            ui.label(format!("Lowest {lowest}   Highest {highest}   Mean {mean}"))
                .on_hover_text(format!("Of what is in sight. {above:.1}% of it is above zero"));
        }
        if values.not_finite > 0 {
            ui.colored_label(colour(ColourScale::NOT_FINITE), "Not finite")
                .on_hover_text("This colour marks NaN and the infinities, which the figures leave out");
        }
    });
}

fn kinds(ui: &mut Ui, kinds: &[Share]) {
    ui.horizontal_wrapped(|ui| {
        for kind in kinds {
            let font = FontId::proportional(12.0);
            let mut text = egui::text::LayoutJob::default();
            let name = format!("{} {}%", without_namespace(kind.name), brief(100.0 * kind.share, 2));
            text.append("⏹", 0.0, egui::TextFormat::simple(font.clone(), colour(kind.colour)));
            text.append(&name, 3.0, egui::TextFormat::simple(font, ui.visuals().text_color()));
            ui.add(egui::Label::new(text).extend()).on_hover_text("Its share of what is in sight");
        }
    });
}
