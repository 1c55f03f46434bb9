//! A calm, dark look that leaves the landscape the brightest thing on screen.

use bevy::prelude::Res;
use bevy_egui::egui::{self, Color32, CornerRadius, Frame, Margin, Shadow, Stroke};

use super::context::UiContext;

pub const ACCENT: Color32 = Color32::from_rgb(240, 178, 88);
pub const ERROR: Color32 = Color32::from_rgb(255, 135, 120);
const PANEL_FILL: Color32 = Color32::from_rgba_premultiplied(17, 21, 27, 246);

pub fn apply(context: Res<UiContext>) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(7.0, 2.5);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.indent = 12.0;
        style.spacing.tooltip_width = 300.0;
        style.interaction.selectable_labels = false;
        // Frames are drawn on demand, so nothing may wait on a timer or animate.
        style.interaction.tooltip_delay = 0.0;
        style.interaction.show_tooltips_only_when_still = false;
        style.visuals.text_cursor.blink = false;
        style.animation_time = 0.0;

        let visuals = &mut style.visuals;
        visuals.window_fill = PANEL_FILL.to_opaque();
        visuals.panel_fill = PANEL_FILL.to_opaque();
        visuals.window_stroke = Stroke::new(1.0, Color32::from_white_alpha(14));
        visuals.window_corner_radius = CornerRadius::same(8);
        visuals.window_shadow = Shadow::NONE;
        visuals.extreme_bg_color = Color32::from_rgb(9, 11, 15);
        visuals.indent_has_left_vline = false;
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };
        visuals.selection.bg_fill = Color32::from_rgb(150, 108, 50);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.error_fg_color = ERROR;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_rgb(196, 202, 210);
        visuals.widgets.noninteractive.bg_stroke.color = Color32::from_white_alpha(16);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_rgb(220, 225, 232);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(42, 49, 60);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(58, 66, 79);
        visuals.widgets.hovered.weak_bg_fill = Color32::from_rgb(60, 69, 84);
    });
}

/// The background of small overlays.
pub fn card(margin: Margin) -> Frame {
    Frame::new().fill(PANEL_FILL).corner_radius(8).inner_margin(margin)
}
