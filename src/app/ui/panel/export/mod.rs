//! The tab "Export".

mod form;

use bevy::prelude::{DetectChangesMut, InMut, Local, MessageWriter, Res, ResMut};
use bevy_egui::egui::{self, Ui};

use self::form::ExportForm;
use crate::app::document::Workbench;
use crate::app::export::ExportArea;
use crate::app::notices::Notifier;
use crate::app::ui::common::widgets::row;
use crate::app::ui::windows::files::{FileCommand, save_as_pack_button};
use crate::app::view::CurrentView;
use crate::export::{Area, ExportError, ExportOptions, Plan, Target};
use crate::recipe::Recipe;
use crate::terrain::{WORLD_RADIUS, World};

pub fn show(
    InMut(ui): InMut<Ui>,
    mut form: Local<ExportForm>,
    mut chosen_area: ResMut<ExportArea>,
    view: CurrentView,
    workbench: Res<Workbench>,
    mut files: MessageWriter<FileCommand>,
    mut notifier: Notifier,
) {
    let mut area = ExportArea { is_shown: true, ..*chosen_area };
    let view = view.get();
    let recipe = &workbench.shown().recipe;
    let options = form.show(ui, recipe, view.smooth);
    let corner = choose_area(ui, &mut area, view.pose.at);
    ui.horizontal(|ui| {
        let mut follows = area.corner.is_none();
        ui.checkbox(&mut follows, "Round the camera").on_hover_text("Keeps the area centred on the camera");
        area.corner = if follows { None } else { Some(corner) };
        if ui.button("Export…").on_hover_text("Choose where to write it, in the background").clicked()
            && let Some(command) = notifier.report(checked(recipe, Area::new(corner, area.size), options, form.target))
        {
            files.write(command);
        }
    });
    if workbench.recipe().source.is_none() {
        save_as_pack_button(ui, workbench.recipe(), &mut files);
    }
    chosen_area.set_if_neq(area);
}

/// The map shows the area only while this tab is in sight.
pub fn hide_area(area: ResMut<ExportArea>) {
    area.map_unchanged(|area| &mut area.is_shown).set_if_neq(false);
}

/// Returns the area's lowest corner.
fn choose_area(ui: &mut Ui, area: &mut ExportArea, camera: [f64; 3]) -> [i64; 2] {
    row(ui, "Width, depth", "In blocks. The map shows the area, and you can drag it there", |ui, _| {
        for side in &mut area.size {
            ui.add(egui::DragValue::new(side).range(1..=2 * WORLD_RADIUS).speed(4));
        }
    });
    let mut corner = area.corner(camera);
    row(ui, "From X, Z", "The corner with the lowest x and z", |ui, _| {
        for axis in 0..2 {
            if ui.add(egui::DragValue::new(&mut corner[axis]).range(-WORLD_RADIUS..=WORLD_RADIUS)).changed() {
                area.corner = Some(corner);
            }
        }
    });
    corner
}

/// Finds what is wrong with an export before the user is asked for a file.
fn checked(
    recipe: &Recipe,
    area: Result<Area, ExportError>,
    options: Result<ExportOptions, ExportError>,
    target: Target,
) -> Result<FileCommand, ExportError> {
    let area = area?;
    let options = options?;
    Plan::new(&World::new(recipe.clone()), area, &options, target)?;
    Ok(FileCommand::Export { area, options, target })
}
