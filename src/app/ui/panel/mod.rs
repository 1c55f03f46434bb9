//! The panel: a header, and a scrolling list of sections.
//!
//! To add a section, write a system that takes `InMut<Ui>` and the state that it needs, as `view/screenshots.rs` does.
//! Declare its module, and add it to [`sections`]. Sections in `view` change only the picture. Those in `world` read
//! and edit the recipe through a `form::RecipeForm`, as `world/constants.rs` does.
//!
//! The compiler does not check that a section's resources exist: add a new one with `init_resource` in [`plugin`].

mod export;
mod header;
mod keys;
mod view;
mod world;
mod world_picker;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};

use super::common::{InterfaceSystems, UiContext, theme};
use super::form;

const WIDTH: f32 = 284.0;
const MARGIN: f32 = 10.0;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show_panel.in_set(InterfaceSystems::Panel));
}

fn header(ecs: &mut World, ui: &mut Ui) {
    draw(ecs, ui, header::title);
    draw(ecs, ui, world_picker::show);
    draw(ecs, ui, world_picker::offer_newest_draft);
    draw(ecs, ui, header::seed);
    draw(ecs, ui, header::actions);
    draw(ecs, ui, header::tools);
    draw(ecs, ui, header::software_hint);
}

/// From top to bottom. A section that does not apply to the open world draws nothing.
fn sections(ecs: &mut World, ui: &mut Ui) {
    draw(ecs, ui, world::warnings::show);
    draw(ecs, ui, view::comparison::show);
    draw(ecs, ui, world::minecraft::show);
    draw(ecs, ui, world::mods::show);
    draw(ecs, ui, world::customized::show);
    draw(ecs, ui, world::terrain::show);
    draw(ecs, ui, world::rivers::show);
    draw(ecs, ui, form::entries::show);
    draw(ecs, ui, world::features::show);
    draw(ecs, ui, form::noises::show);
    draw(ecs, ui, world::constants::show);
    // The edits are beneath the sliders, so that no slider moves when its edit joins the list.
    draw(ecs, ui, world::pack_edits::show);
    draw(ecs, ui, world::bands::show);
    draw(ecs, ui, world::colours::show);
    draw(ecs, ui, view::settings::show);
    draw(ecs, ui, view::cutaway::show);
    draw(ecs, ui, view::camera::show);
    draw(ecs, ui, view::screenshots::show);
    draw(ecs, ui, export::show);
    draw(ecs, ui, keys::show);
}

fn show_panel(ecs: &mut World) {
    let context = ecs.resource::<UiContext>().0.clone();
    let height = context.content_rect().height() - 4.0 * MARGIN;
    egui::Area::new("panel".into()).fixed_pos([MARGIN; 2]).constrain(false).show(&context, |ui| {
        theme::card(MARGIN.into()).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.set_max_height(height.max(100.0));
            header(ecs, ui);
            ui.separator();
            egui::ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| sections(ecs, ui));
        });
    });
}

/// Runs a system inside the panel's layout. Bevy caches the system, so its `Local` state lasts between frames.
fn draw<Marker>(ecs: &mut World, ui: &mut Ui, system: impl IntoSystem<InMut<'static, Ui>, (), Marker> + 'static) {
    ecs.run_system_cached_with(system, ui).expect("the resources of the panel's sections exist from the start");
}
