//! The tools that can be docked. To add one, add a variant, and give it a place in `Layout::default`.

use bevy::prelude::World;
use bevy_egui::egui::{self, Ui, Vec2};
use serde::{Deserialize, Serialize};

use crate::app::ui::common::draw;
use crate::app::ui::windows::{gallery, inspector, map, presets, variations};
use crate::app::ui::{editor, panel};

const MARGIN: egui::Margin = egui::Margin::symmetric(10, 6);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    World,
    View,
    Camera,
    Export,
    Keys,
    Presets,
    Variations,
    Editor,
    Inspector,
    Map,
    Gallery,
}

impl Tool {
    /// The tabs of the panel, which are always open.
    pub const PANEL: [Self; 5] = [Self::World, Self::View, Self::Camera, Self::Export, Self::Keys];

    /// The other tools, with the name and the help of the button that opens each.
    pub const BUTTONS: [(Self, &str, &str); 6] = [
        (Self::Presets, "Presets", "Choose a built-in world by its picture"),
        (Self::Variations, "Seeds", "Choose a seed, or a slider's value, by its picture"),
        (Self::Editor, "Edit", "Change the world's formulas, as text, as nodes or as curves"),
        (Self::Inspector, "Inspect", "Look inside the world: a heat map, a probe, and what is slow"),
        (Self::Map, "Map", "The world from above"),
        (Self::Gallery, "Gallery", "Go back to any screenshot, or compare two"),
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::World => "World",
            Self::View => "View",
            Self::Camera => "Camera",
            Self::Export => "Export",
            Self::Keys => "Keys",
            Self::Presets => "Preset worlds",
            Self::Variations => "Variations",
            Self::Editor => "Editor",
            Self::Inspector => "Inspector",
            Self::Map => "World map",
            Self::Gallery => "Screenshot gallery",
        }
    }

    /// The least room that its controls need, in points. In a smaller tile it scrolls.
    fn min_size(self) -> Vec2 {
        match self {
            Self::World | Self::View | Self::Camera | Self::Export | Self::Keys => egui::vec2(panel::WIDTH, 150.0),
            Self::Presets | Self::Variations | Self::Map | Self::Gallery => egui::vec2(240.0, 180.0),
            Self::Editor => egui::vec2(480.0, 280.0),
            Self::Inspector => egui::vec2(380.0, 380.0),
        }
    }

    /// Fills `ui`, and draws nothing outside it.
    pub fn show(self, ecs: &mut World, ui: &mut Ui) {
        let tile = ui.max_rect();
        let size = tile.size().max(self.min_size());
        // Its own id keeps its sections and its scrolling as they were when it moves to another tile.
        let mut ui = ui.new_child(egui::UiBuilder::new().id(egui::Id::new(("tool", self))).max_rect(tile));
        ui.set_clip_rect(tile);
        let scroll = egui::ScrollArea::new([size.x > tile.width() + 1.0, size.y > tile.height() + 1.0]);
        scroll.auto_shrink(false).show(&mut ui, |ui| {
            let (_, room) = ui.allocate_space(size);
            // The panel's scroll bar lies in its margin, so the panel adds that itself.
            let room = if Self::PANEL.contains(&self) { room } else { room - MARGIN };
            self.contents(ecs, &mut ui.new_child(egui::UiBuilder::new().max_rect(room)));
        });
    }

    fn contents(self, ecs: &mut World, ui: &mut Ui) {
        match self {
            Self::World => panel::world_tab(ecs, ui),
            Self::View => panel::view_tab(ecs, ui),
            Self::Camera => panel::camera_tab(ecs, ui),
            Self::Export => panel::export_tab(ecs, ui),
            Self::Keys => panel::keys_tab(ecs, ui),
            Self::Presets => draw(ecs, ui, presets::show),
            Self::Variations => draw(ecs, ui, variations::show),
            Self::Editor => draw(ecs, ui, editor::show),
            Self::Inspector => draw(ecs, ui, inspector::show),
            Self::Map => draw(ecs, ui, map::show),
            Self::Gallery => draw(ecs, ui, gallery::show),
        }
    }
}
