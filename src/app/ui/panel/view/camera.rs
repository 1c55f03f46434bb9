//! The tab "Camera": its position, its speed and bookmarks.

use anyhow::Context;
use bevy::prelude::{InMut, Local, MessageWriter, Res, ResMut};
use bevy_egui::egui::{self, Ui};

use crate::app::camera::{CameraMode, FlySpeed};
use crate::app::document::{Bookmark, PersistentState, Workbench};
use crate::app::tracked::Tracked;
use crate::app::ui::common::theme;
use crate::app::ui::common::widgets::{SliderRow, row, text_box};
use crate::app::view::{CameraPose, MoveCamera};
use crate::lod::{Pose, another_good_view, view_over};
use crate::recipe::{Recipe, Value};
use crate::terrain::{WORLD_RADIUS, World};

/// "Find a good view" repeats none of this many views.
const VIEWS_REMEMBERED: usize = 16;

#[expect(clippy::too_many_arguments, reason = "it is a system")]
pub fn show(
    InMut(ui): InMut<Ui>,
    pose: Res<CameraPose>,
    mut workbench: Tracked<Workbench>,
    mut speed: Tracked<FlySpeed>,
    mut mode: Tracked<CameraMode>,
    mut state: ResMut<PersistentState>,
    mut camera: MessageWriter<MoveCamera>,
    mut go_to_error: Local<Option<String>>,
) {
    ui.vertical(|ui| {
        super::camera_mode::choose(ui, &mut mode);
        let [x, y, z] = pose.at.map(f64::floor);
        let position = format!("{x}, {y}, {z}");
        let help = "X, Y and Z, or X and Z for the air above that place. Press Enter to go there";
        if let Some(text) = row(ui, "Go to", help, |ui, label| text_box(ui, label, &position, 168.0)) {
            let destination = destination(&text, &workbench.shown().recipe, pose.0);
            *go_to_error = destination.as_ref().err().map(ToString::to_string);
            camera.write_batch(destination.ok().map(MoveCamera::To));
        }
        if let Some(error) = &*go_to_error {
            ui.colored_label(theme::ERROR, error);
        }

        let help = "Larger flies faster, in blocks a second. The wheel changes it too";
        let default = FlySpeed::default().blocks_per_second;
        let slider = SliderRow { name: "Speed", help, range: FlySpeed::RANGE, default, is_whole: true };
        speed.blocks_per_second = slider.show_within(ui, speed.blocks_per_second);

        ui.horizontal(|ui| {
            if ui.button("Find a good view").on_hover_text("Goes to another scenic place near the origin").clicked() {
                camera.write(MoveCamera::To(find_another_view(ui, &workbench.shown().recipe, pose.0)));
            }
            if ui.button("Bookmark").on_hover_text("Remembers this camera, also for later runs").clicked() {
                let name = format!("{} at {position}", workbench.document().name());
                state.add_bookmark(Bookmark { name, pose: pose.0 });
            }
            if ui.button("Start here").on_hover_text("Makes this the view with which the recipe opens").clicked() {
                workbench.change(|document| {
                    document.set(&["view", "at"], Value::from_iter(pose.at.map(|blocks| blocks.round() as i64)))?;
                    document.set(
                        &["view", "look"],
                        Value::from_iter([pose.yaw, pose.pitch].map(|angle| angle.round() as i64)),
                    )
                });
            }
        });
        for bookmark in state.bookmarks().to_vec() {
            ui.horizontal(|ui| {
                if ui.small_button("×").on_hover_text("Forget it").clicked() {
                    state.remove_bookmark(&bookmark);
                }
                if ui.add(egui::Button::new(&bookmark.name).frame(false).truncate()).on_hover_text("Go there").clicked()
                {
                    camera.write(MoveCamera::To(bookmark.pose.confined()));
                }
            });
        }
    });
}

fn find_another_view(ui: &Ui, recipe: &Recipe, pose: Pose) -> Pose {
    let id = egui::Id::new("views seen");
    let mut seen: Vec<Pose> = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    if seen.last() != Some(&pose) {
        seen.push(pose);
    }
    let found = another_good_view(&World::new(recipe.clone()), &seen);
    seen.push(found);
    seen.drain(..seen.len().saturating_sub(VIEWS_REMEMBERED));
    ui.data_mut(|data| data.insert_temp(id, seen));
    found
}

/// Where "Go to" takes a camera that is at `pose`.
fn destination(text: &str, recipe: &Recipe, pose: Pose) -> anyhow::Result<Pose> {
    let parts = text.split([',', ' ', '/']).filter(|part| !part.is_empty());
    let numbers: Option<Vec<f64>> = parts.map(|part| part.parse::<f64>().ok()).collect();
    let is_in_world = |at: [f64; 3]| Pose { at, ..pose }.confined().at == at;
    let destination = match numbers.as_deref() {
        Some(&[x, y, z]) if is_in_world([x, y, z]) => Some(Pose { at: [x, y, z], ..pose }),
        Some(&[x, z]) if is_in_world([x, 0.0, z]) => Some(view_over(&World::new(recipe.clone()), [x, z], pose)),
        _ => None,
    };
    destination.with_context(|| {
        let limits = format!("X and Z within ±{WORLD_RADIUS} and Y within ±{}", Pose::HIGHEST);
        format!("`{text}` is not a place: expected X, Y, Z or X, Z, with {limits}")
    })
}
