//! What lies directly on the landscape.

mod banners;
mod divider;
mod gestures;
mod notices;
mod remedies;
mod status;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::common::InterfaceSystems;

pub fn plugin(app: &mut App) {
    let beneath_panel = (gestures::steer_camera, divider::show, status::progress_bar);
    let with_panel = (status::status_line, status::buried_hint, banners::show, remedies::show);
    app.add_systems(EguiPrimaryContextPass, beneath_panel.chain().in_set(InterfaceSystems::Landscape))
        .add_systems(EguiPrimaryContextPass, with_panel.chain().in_set(InterfaceSystems::Panel))
        .add_systems(EguiPrimaryContextPass, notices::show.in_set(InterfaceSystems::Notices));
}
