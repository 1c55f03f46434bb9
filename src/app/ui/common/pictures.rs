//! Grids of pictures to choose from.

use bevy_egui::egui::{self, Response, TextureHandle, Ui, Vec2};

use super::theme;
use crate::picture::Image;

const ASPECT: f32 = 16.0 / 9.0;
/// The widths that a picture may have, in points.
const MIN_WIDTH: f32 = 176.0;
const MAX_WIDTH: f32 = 480.0;
const GAP: f32 = 8.0;

pub fn texture(context: &egui::Context, image: &Image) -> TextureHandle {
    let pixels = egui::ColorImage::from_rgb(image.size.map(|side| side as usize), image.pixels.as_flattened());
    context.load_texture("picture", pixels, Default::default())
}

/// Fills `ui` with `count` cards, each a picture over a caption. The pictures are as large as lets them all fit. If they
/// cannot, the grid scrolls, and only the cards in sight are laid out. `add_card` is given the index and the picture's size.
pub fn grid(ui: &mut Ui, count: usize, caption_height: f32, mut add_card: impl FnMut(&mut Ui, usize, Vec2)) {
    let room = ui.available_size();
    let spacing = ui.spacing().item_spacing;
    let picture_size = |columns: usize| {
        let width = ((room.x + GAP) / columns as f32 - GAP).min(MAX_WIDTH);
        egui::vec2(width, width / ASPECT).floor()
    };
    let fits = |&columns: &usize| {
        let row_height = picture_size(columns).y + caption_height + spacing.y;
        picture_size(columns).x < MAX_WIDTH && count.div_ceil(columns) as f32 * row_height <= room.y + spacing.y
    };
    let most_columns = (((room.x + GAP) / (MIN_WIDTH + GAP)) as usize).max(1);
    let columns = (1..most_columns).find(fits).unwrap_or(most_columns);
    let picture = picture_size(columns);
    let card = picture + egui::vec2(0.0, caption_height);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, card.y, count.div_ceil(columns), |ui, rows| {
        for row in rows {
            let (_, line) = ui.allocate_space(egui::vec2(room.x, card.y));
            for (column, index) in (row * columns..count).take(columns).enumerate() {
                let corner = line.min + egui::vec2(column as f32 * (card.x + GAP), 0.0);
                let place = egui::UiBuilder::new().id_salt(index).max_rect(egui::Rect::from_min_size(corner, card));
                add_card(&mut ui.new_child(place), index, picture);
            }
        }
    });
}

/// A picture that can be clicked. `name` is for screen readers. It is an empty frame until there is a `texture`.
pub fn button(ui: &mut Ui, size: Vec2, texture: Option<&TextureHandle>, name: &str, is_chosen: bool) -> Response {
    let (frame, response) = ui.allocate_exact_size(size, egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_chosen, name));
    ui.painter().rect_filled(frame, 4, ui.visuals().extreme_bg_color);
    if let Some(texture) = texture {
        let fitted = texture.size_vec2() * (size / texture.size_vec2()).min_elem();
        egui::Image::new(texture).corner_radius(4).paint_at(ui, egui::Rect::from_center_size(frame.center(), fitted));
    }
    if is_chosen || response.hovered() || response.has_focus() {
        let colour = if is_chosen { theme::ACCENT } else { egui::Color32::WHITE };
        ui.painter().rect_stroke(frame, 4, (2.0, colour), egui::StrokeKind::Inside);
    }
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}
