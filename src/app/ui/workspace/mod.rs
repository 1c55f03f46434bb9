//! The workspace: a toolbar, tools in docked tabs, and the landscape in the space that they leave.
//!
//! `tool` lists the tools, `layout` says where they are, and `dock` draws them.

mod dock;
mod layout;
#[cfg(test)]
mod tests;
mod tool;
mod toolbar;
mod world_list;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};
use egui_tiles::{TileId, Tree};
use serde::{Deserialize, Serialize};

use self::layout::{Content, Layout};
pub use self::tool::Tool;
use super::common::{InterfaceSystems, UiContext};
use super::panel;
use crate::app::document::PersistentState;
use crate::app::terrains::LandscapeArea;

const FILE: &str = "workspace.json";

pub fn plugin(app: &mut App) {
    let stored = app.world_mut().resource_mut::<PersistentState>().read_file(FILE);
    app.insert_resource(Workspace::new(stored.unwrap_or_default()))
        .add_systems(EguiPrimaryContextPass, show.in_set(InterfaceSystems::Workspace))
        .add_systems(EguiPrimaryContextPass, store.in_set(InterfaceSystems::Finish));
}

/// It is out of the ECS while the tools are drawn, so one tool opens another through a message.
#[derive(Resource)]
pub struct Workspace {
    tree: Tree<Content>,
    /// In points.
    panel_width: f32,
    /// F1 hides everything but the landscape and the notices.
    pub is_hidden: bool,
    /// Whether the user has ever flown, and so needs no hint.
    has_flown: bool,
    /// Whether it has changed since it was stored.
    is_edited: bool,
}

/// What lasts between runs.
#[derive(Serialize, Deserialize)]
#[serde(default)]
struct StoredWorkspace {
    layout: Layout,
    open: Vec<Tool>,
    panel_width: f32,
    has_flown: bool,
}

impl Default for StoredWorkspace {
    fn default() -> Self {
        Self { layout: Layout::default(), open: Vec::new(), panel_width: panel::WIDTH, has_flown: false }
    }
}

impl Workspace {
    /// A layout with other tools than these, as another version may write, gives way to the default.
    fn new(stored: StoredWorkspace) -> Self {
        let has_flown = stored.has_flown;
        let is_valid = stored.layout.is_valid() && stored.panel_width >= 1.0;
        let StoredWorkspace { layout, open, panel_width, .. } = if is_valid { stored } else { default() };
        Self { tree: layout.to_tree(&open), panel_width, is_hidden: false, has_flown, is_edited: false }
    }

    fn tile(&self, tool: Tool) -> TileId {
        self.tree.tiles.find_pane(&Content::Tool(tool)).expect("a layout has every tool")
    }

    fn open_tools(&self) -> Vec<Tool> {
        let closable = Tool::BUTTONS.into_iter().map(|(tool, ..)| tool);
        closable.filter(|&tool| self.tree.is_visible(self.tile(tool))).collect()
    }

    /// Whether the tool is open, and in front of the other tabs of its group.
    pub fn is_in_sight(&self, tool: Tool) -> bool {
        !self.is_hidden && self.tree.active_tiles().contains(&self.tile(tool))
    }

    /// Brings the tool into sight, at the place where it last was.
    pub fn open(&mut self, tool: Tool) {
        let tile = self.tile(tool);
        self.tree.set_visible(tile, true);
        self.tree.make_active(|id, _| id == tile);
        self.is_edited = true;
    }

    fn close(&mut self, tool: Tool) {
        self.tree.set_visible(self.tile(tool), false);
        self.is_edited = true;
    }

    fn reset_layout(&mut self) {
        *self = Self::new(StoredWorkspace { has_flown: self.has_flown, ..default() });
        self.is_edited = true;
    }

    pub fn has_flown(&self) -> bool {
        self.has_flown
    }

    pub fn note_flight(&mut self) {
        self.has_flown = true;
        self.is_edited = true;
    }
}

/// A run condition, for the systems that stop a tool's background work.
pub fn is_out_of_sight(tool: Tool) -> impl Fn(Res<Workspace>) -> bool {
    move |workspace| !workspace.is_in_sight(tool)
}

fn show(ecs: &mut World) {
    let context = ecs.resource::<UiContext>().0.clone();
    let mut area = LandscapeArea::WHOLE_WINDOW;
    if !ecs.resource::<Workspace>().is_hidden {
        let whole_window = egui::UiBuilder::new().layer_id(egui::LayerId::background());
        let mut ui = egui::Ui::new(context.clone(), "workspace".into(), whole_window.max_rect(context.viewport_rect()));
        toolbar::show(ecs, &mut ui);
        let landscape = ecs.resource_scope(|ecs, mut workspace: Mut<Workspace>| workspace.show_dock(ecs, &mut ui));
        let pixel = |point: egui::Pos2| (Vec2::new(point.x, point.y) * context.pixels_per_point()).round().as_uvec2();
        area = LandscapeArea(URect::from_corners(pixel(landscape.min), pixel(landscape.max)));
    }
    // What lies on the landscape has been drawn for the old area.
    if ecs.resource_mut::<LandscapeArea>().set_if_neq(area) {
        context.request_repaint();
    }
}

/// A drag is stored when it ends.
fn store(context: Res<UiContext>, mut workspace: ResMut<Workspace>, mut state: ResMut<PersistentState>) {
    if !workspace.is_edited || context.input(|input| input.pointer.any_down()) {
        return;
    }
    workspace.is_edited = false;
    let stored = StoredWorkspace {
        layout: Layout::of(&workspace.tree, None),
        open: workspace.open_tools(),
        panel_width: workspace.panel_width,
        has_flown: workspace.has_flown,
    };
    state.write_file(FILE, &stored);
    context.request_repaint();
}
