//! The top of the tab "View": distance, detail, light and quality.

use std::ops::RangeInclusive;

use bevy::prelude::{DetectChangesMut, InMut, Res, ResMut};
use bevy_egui::egui::{self, Ui};

use crate::app::ui::common::widgets::{SliderRow, row};
use crate::app::view::{CameraPose, Hardware, ViewSettings};
use crate::picture::{DebugView, Quality, View};

pub fn show(InMut(ui): InMut<Ui>, mut settings: ResMut<ViewSettings>, pose: Res<CameraPose>, hardware: Res<Hardware>) {
    let mut view = settings.with_pose(pose.0);
    controls(ui, &mut view, &hardware.default_view());
    settings.set_if_neq(ViewSettings::of(&view));
}

fn controls(ui: &mut Ui, view: &mut View, default: &View) {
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
            SliderRow { name, help, range: slider, default, is_whole: true }.show(ui, value, None);
            *value = value.clamp(*limits.start(), *limits.end());
        };
    let help = "Larger shows land further away, in blocks. Doubling it costs little";
    blocks("Distance", help, 128.0..=*View::DISTANCES.end(), View::DISTANCES, &mut view.distance, default.distance);
    let help = "Larger draws the land block for block further out. Doubling it costs four times as much";
    blocks("Detail", help, 32.0..=2048.0, View::DETAILS, &mut view.detail, default.detail);

    let mut slider = |name, help, range: RangeInclusive<f32>, value: &mut f32, default: f32| {
        let range = f64::from(*range.start())..=f64::from(*range.end());
        *value = SliderRow { name, help, range, default: default.into(), is_whole: false }
            .show_within(ui, f64::from(*value)) as f32;
    };
    slider(
        "Field of view",
        "Larger shows more. It is in degrees, from top to bottom",
        View::FOVS,
        &mut view.fov,
        default.fov,
    );
    let help = "Larger makes far land coarser and frames faster. It is the most pixels that a far column may be wide";
    slider("Far columns", help, View::COLUMN_PIXELS, &mut view.column_pixels, default.column_pixels);
    slider(
        "Time of day",
        "Larger is later. The sun rises at 6 and sets at 18",
        View::TIMES,
        &mut view.time,
        default.time,
    );
    slider("Haze", "Larger hides distant land sooner", View::HAZES, &mut view.haze, default.haze);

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
    ui.checkbox(&mut view.biomes, "Biome overlay").on_hover_text("Draws land and water in the colours of their biomes");
    ui.checkbox(&mut view.chunk_borders, "Chunk borders").on_hover_text("Draws a line on the ground every 16 blocks");
}
