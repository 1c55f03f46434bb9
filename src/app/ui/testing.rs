//! Runs the interface with no window, and clicks it.

use std::path::Path;
use std::time::Duration;

use bevy::prelude::{App, IntoScheduleConfigs, PostUpdate, World};
use bevy_egui::egui::{self, Key, Modifiers, accesskit::Role};
use bevy_egui::{EguiPostUpdateSet, EguiPrimaryContextPass};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, HarnessBuilder};
use tempfile::TempDir;

use super::common::UiContext;
use crate::app::background::Jobs;
use crate::app::camera::InputCapture;
use crate::app::status::Status;
use crate::app::terrains::Panes;
use crate::app::testing::{Driver, headless_app};
use crate::picture::View;
use crate::recipe::Document;

pub type Explorer = Harness<'static, App>;

impl Driver for Explorer {
    fn app(&mut self) -> &mut App {
        self.state_mut()
    }

    fn run_frame(&mut self) {
        self.step();
    }
}

/// Each step of the harness is one frame of the explorer, with the interface drawn where `bevy_egui` would draw it.
pub fn harness(builder: HarnessBuilder<App>, folder: &TempDir, document: Document, view: View) -> Explorer {
    let mut app = headless_app(folder, document, view);
    let draw_interface = |world: &mut World| world.run_schedule(EguiPrimaryContextPass);
    app.init_resource::<Status>()
        .init_resource::<Panes>()
        .add_plugins(super::plugin)
        .add_systems(PostUpdate, draw_interface.in_set(EguiPostUpdateSet::EndPass));
    let run_frame = |ui: &mut egui::Ui, app: &mut App| {
        app.insert_resource(UiContext(ui.ctx().clone())).update();
    };
    let mut explorer = builder.build_ui_state(run_frame, app);
    settle(&mut explorer);
    explorer
}

pub fn start(folder: &TempDir) -> Explorer {
    harness(Harness::builder().with_size([1280.0, 1080.0]), folder, Document::open("density").unwrap(), View::default())
}

/// Where the landscape is, in points.
pub fn landscape(explorer: &Explorer) -> egui::Rect {
    super::overlays::landscape_rect(&explorer.ctx, explorer.state().world().resource())
}

pub fn is_typing(explorer: &Explorer) -> bool {
    explorer.state().world().resource::<InputCapture>().is_typing
}

pub fn click(explorer: &mut Explorer, label: &str) {
    explorer.get_by_label(label).click();
    settle(explorer);
}

/// Runs frames until the layout is final. A result from the background, such as a warning, moves the controls beneath
/// it, and a click that was aimed before that would miss.
pub fn settle(explorer: &mut Explorer) {
    let is_idle = |explorer: &Explorer| {
        !explorer.ctx.repaint_causes().iter().any(|cause| Path::new(cause.file).ends_with("common/background.rs"))
    };
    explorer.run_steps(3);
    if !is_idle(explorer) {
        wait_until(explorer, "the interface's tasks to end", is_idle);
    }
    explorer.run_steps(2);
}

/// Runs frames until work in the background has made `is_done` true.
pub fn wait_until(explorer: &mut Explorer, what: &str, is_done: impl Fn(&Explorer) -> bool) {
    for _ in 0..20_000 {
        explorer.step();
        if is_done(explorer) {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    panic!("gave up waiting for {what}");
}

/// Runs frames until some label has `text` in it.
pub fn wait_for(explorer: &mut Explorer, text: &str) {
    wait_until(explorer, text, |explorer| explorer.query_all_by_label_contains(text).next().is_some());
}

pub fn wait_for_jobs(explorer: &mut Explorer) {
    wait_until(explorer, "the jobs to end", |explorer| {
        explorer.state().world().resource::<Jobs>().running().is_empty()
    });
    explorer.run_steps(2);
}

pub fn drag(explorer: &mut Explorer, from: egui::Pos2, to: egui::Pos2) {
    explorer.hover_at(from);
    explorer.drag_at(from);
    for step in 1..=4 {
        explorer.hover_at(from.lerp(to, step as f32 / 4.0));
    }
    explorer.drop_at(to);
    settle(explorer);
}

pub fn type_into(explorer: &mut Explorer, name: &str, text: &str) {
    let text_box = || {
        egui_kittest::kittest::By::new()
            .label(name)
            .predicate(|node| matches!(node.role(), Role::TextInput | Role::MultilineTextInput))
    };
    explorer.get(text_box()).click();
    explorer.run_steps(2);
    explorer.key_press_modifiers(Modifiers::COMMAND, Key::A);
    explorer.get(text_box()).type_text(text);
    explorer.run_steps(2);
    assert!(is_typing(explorer));
    explorer.key_press(Key::Enter);
    settle(explorer);
}
