//! What lies directly on the landscape.

mod banners;
mod divider;
mod gestures;
mod notices;
mod remedies;
mod status;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};

use super::common::{InterfaceSystems, UiContext};
use super::workspace::Workspace;
use crate::app::terrains::LandscapeArea;

/// The least distance of a card from the landscape's edges, in points.
const MARGIN: f32 = 10.0;

pub fn plugin(app: &mut App) {
    let on_landscape = (gestures::steer_camera, divider::show, status::progress_bar);
    let with_tools = (status::status_line, status::flying_hint, status::buried_hint, banners::show, remedies::show);
    let cards = (with_tools.chain().run_if(|workspace: Res<Workspace>| !workspace.is_hidden), notices::show);
    app.add_systems(EguiPrimaryContextPass, on_landscape.chain().in_set(InterfaceSystems::Landscape))
        .add_systems(EguiPrimaryContextPass, cards.chain().in_set(InterfaceSystems::Overlays));
}

/// In points.
pub fn landscape_rect(context: &egui::Context, area: &LandscapeArea) -> egui::Rect {
    let point = |pixel: UVec2| egui::pos2(pixel.x as f32, pixel.y as f32) / context.pixels_per_point();
    egui::Rect::from_min_max(point(area.0.min), point(area.0.max)).intersect(context.viewport_rect())
}

/// Draws on the landscape, wherever the tools have left it.
#[derive(SystemParam)]
struct Overlay<'w> {
    context: Res<'w, UiContext>,
    area: Res<'w, LandscapeArea>,
}

impl Overlay<'_> {
    /// A `Ui` that covers the landscape, beneath everything else. Each caller needs its own `id`.
    fn ui(&self, id: &'static str) -> egui::Ui {
        let place = egui::UiBuilder::new().max_rect(landscape_rect(&self.context, &self.area));
        egui::Ui::new(self.context.0.clone(), id.into(), place.layer_id(egui::LayerId::background()))
    }

    /// Shows `area` against an edge or a corner of the landscape, `inset` points further from the top or the bottom.
    fn show(&self, area: egui::Area, anchor: egui::Align2, inset: f32, add: impl FnOnce(&mut egui::Ui)) {
        let room = landscape_rect(&self.context, &self.area).shrink(MARGIN);
        let position = anchor.pos_in_rect(&room) - egui::vec2(0.0, anchor.y().to_sign() * inset);
        area.pivot(anchor).fixed_pos(position).show(&self.context, |ui| {
            ui.set_max_width(room.width().clamp(160.0, 700.0));
            add(ui);
        });
    }
}
