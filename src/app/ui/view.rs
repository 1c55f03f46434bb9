//! Controls that change the picture but not the world.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Ui};

use super::cutaway;
use super::widgets::{Dial, row, section, text_box};
use crate::app::camera::SPEEDS;
use crate::app::session::{Bookmark, Session};
use crate::lod::{Pose, another_good_view};
use crate::picture::{DebugView, Quality, View};
use crate::terrain::{WORLD_RADIUS, World};

/// "Find a good view" repeats none of this many views.
const VIEWS_REMEMBERED: usize = 16;

pub fn sections(ui: &mut Ui, session: &mut Session) {
    section(ui, "View", true, |ui| look(ui, &mut session.view, &session.default_view));
    cutaway::show(ui, session);
    section(ui, "Camera", false, |ui| camera(ui, session));
    section(ui, "Screenshots", false, |ui| {
        row(ui, "Size", "Larger saves more pixels than the window has", |ui, _| {
            ui.add_enabled_ui(!session.shot_has_panel, |ui| {
                [1, 2, 3, 4].map(|scale| ui.selectable_value(&mut session.shot_scale, scale, format!("{scale}×")))
            });
        });
        ui.checkbox(&mut session.shot_has_panel, "Include the panel").on_hover_text("Saves the window just as it is");
        ui.weak("Where they go").on_hover_text(session.shots_folder.display().to_string());
    });
}

fn look(ui: &mut Ui, view: &mut View, default: &View) {
    row(ui, "Ground", "How the ground is drawn", |ui, _| {
        ui.add_enabled_ui(!view.style().looks_inside(), |ui| {
            let smooth = "The surface as a triangle mesh, without caves, overhangs or features such as trees";
            for (is_smooth, name, help) in [(false, "Blocks", "Every block as a cube"), (true, "Smooth", smooth)] {
                let button = ui.selectable_value(&mut view.smooth, is_smooth, name).on_hover_text(help);
                button.on_disabled_hover_text("A cutaway or an x-ray always shows blocks");
            }
        });
    });
    let mut blocks =
        |name, help, slider: RangeInclusive<f64>, limits: RangeInclusive<f64>, value: &mut f64, default| {
            Dial { name, help, range: slider, default, is_whole: true }.show(ui, value, None);
            *value = value.clamp(*limits.start(), *limits.end());
        };
    let help = "Larger shows land further away, in blocks. Doubling it costs little";
    blocks("Distance", help, 128.0..=*View::DISTANCES.end(), View::DISTANCES, &mut view.distance, default.distance);
    let help = "Larger draws the land block for block further out. Doubling it costs four times as much";
    blocks("Detail", help, 32.0..=2048.0, View::DETAILS, &mut view.detail, default.detail);

    let mut dial = |name, help, range: RangeInclusive<f32>, value: &mut f32, default: f32| {
        let range = f64::from(*range.start())..=f64::from(*range.end());
        *value = Dial { name, help, range, default: default.into(), is_whole: false }.show_within(ui, f64::from(*value))
            as f32;
    };
    let help = "Larger makes far land coarser and frames faster. It is the most pixels that a far column may be wide";
    dial("Far columns", help, View::COLUMN_PIXELS, &mut view.column_pixels, default.column_pixels);
    dial(
        "Time of day",
        "Larger is later. The sun rises at 6 and sets at 18",
        View::TIMES,
        &mut view.time,
        default.time,
    );
    dial("Haze", "Larger hides distant land sooner", View::HAZES, &mut view.haze, default.haze);

    row(ui, "Quality", "Low has no shadows or anti-aliasing. High has sharper shadows and finer far land", |ui, _| {
        for (quality, name) in [(Quality::Low, "Low"), (Quality::Medium, "Medium"), (Quality::High, "High")] {
            ui.selectable_value(&mut view.quality, quality, name);
        }
    });
    row(ui, "Show", "Views of how the picture is made", |ui, _| {
        let views = [
            (None, "Landscape"),
            (Some(DebugView::Wireframe), "Wireframe"),
            (Some(DebugView::Lod), "Levels of detail"),
            (Some(DebugView::Holes), "Holes"),
        ];
        let shown = views.iter().find(|(debug, _)| *debug == view.debug).map_or("", |(_, name)| name);
        let choice = egui::ComboBox::from_id_salt("debug").selected_text(shown).width(152.0);
        choice.show_ui(ui, |ui| views.map(|(debug, name)| ui.selectable_value(&mut view.debug, debug, name)));
    });
    ui.checkbox(&mut view.chunk_borders, "Chunk borders").on_hover_text("Draws a line on the ground every 16 blocks");
}

fn camera(ui: &mut Ui, session: &mut Session) {
    let [x, y, z] = session.view.pose.at.map(f64::floor);
    let typed = row(ui, "Go to", "X, Y and Z, with commas or spaces between. Press Enter to go there", |ui, label| {
        text_box(ui, label, &format!("{x}, {y}, {z}"), 168.0)
    });
    if let Some(text) = typed {
        let pose = place(&text).map(|at| Pose { at, ..session.view.pose });
        let pose = pose.filter(|pose| pose.confined().at == pose.at);
        let limits = format!("X and Z within ±{WORLD_RADIUS} and Y within ±{}", Pose::HIGHEST);
        let wrong = || anyhow::anyhow!("`{text}` is not a place: expected X, Y, Z, with {limits}");
        session.view.pose = session.report(pose.ok_or_else(wrong)).unwrap_or(session.view.pose);
    }
    let help = "Larger flies faster, in blocks a second. The wheel changes it too";
    let dial = Dial { name: "Speed", help, range: SPEEDS, default: Session::DEFAULT_SPEED, is_whole: true };
    session.blocks_per_second = dial.show_within(ui, session.blocks_per_second);

    ui.horizontal(|ui| {
        if ui.button("Find a good view").on_hover_text("Goes to another scenic place near the origin").clicked() {
            find_another_view(ui, session);
        }
        if ui.button("Bookmark").on_hover_text("Remembers this camera, also for later runs").clicked() {
            let name = format!("{} at {x}, {y}, {z}", session.workbench.document().name());
            session.memory.add_bookmark(Bookmark { name, pose: session.view.pose });
        }
    });
    for bookmark in session.memory.bookmarks().to_vec() {
        ui.horizontal(|ui| {
            if ui.small_button("×").on_hover_text("Forget it").clicked() {
                session.memory.remove_bookmark(&bookmark);
            }
            if ui.add(egui::Button::new(&bookmark.name).frame(false).truncate()).on_hover_text("Go there").clicked() {
                session.view.pose = bookmark.pose.confined();
            }
        });
    }
}

fn find_another_view(ui: &Ui, session: &mut Session) {
    let id = egui::Id::new("views seen");
    let mut seen: Vec<Pose> = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    if seen.last() != Some(&session.view.pose) {
        seen.push(session.view.pose);
    }
    session.view.pose = another_good_view(&World::new(session.workbench.shown().recipe.clone()), &seen);
    seen.push(session.view.pose);
    seen.drain(..seen.len().saturating_sub(VIEWS_REMEMBERED));
    ui.data_mut(|data| data.insert_temp(id, seen));
}

fn place(text: &str) -> Option<[f64; 3]> {
    let parts = text.split([',', ' ', '/']).filter(|part| !part.is_empty());
    parts.map(|part| part.parse().ok()).collect::<Option<Vec<f64>>>()?.try_into().ok()
}
