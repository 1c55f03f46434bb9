//! Draws the tree of tabs with `egui_tiles`, and leaves a hole in it for the landscape.

use bevy::prelude::World;
use bevy_egui::egui::{self, Color32, Rect, Stroke, Ui, Visuals, emath::GuiRounding};
use egui_tiles::{
    Behavior, Container, EditAction, Linear, LinearDir, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree,
    UiResponse,
};

use super::layout::{Content, Layout};
use super::{Tool, Workspace};

const GAP: f32 = 2.0;
/// How small a divider can make a tile, in points.
const MIN_TILE_SIDE: f32 = 96.0;

struct Dock<'a> {
    ecs: &'a mut World,
    landscape: Rect,
    edits: Vec<EditAction>,
    has_closed_tab: bool,
}

impl Workspace {
    /// Fills `ui`, and returns the part of it that is left for the landscape.
    pub(super) fn show_dock(&mut self, ecs: &mut World, ui: &mut Ui) -> Rect {
        let room = ui.available_rect_before_wrap();
        let panel = PanelPlace::find(&self.tree, room.width());
        if let Some(panel) = &panel {
            panel.set_width(&mut self.tree, self.panel_width);
        }
        let dragged = self.tree.dragged_id(ui.ctx()).and_then(|id| match self.tree.tiles.get_pane(&id)? {
            Content::Tool(tool) => Some(*tool),
            Content::Landscape => None,
        });

        let background = ui.painter().add(egui::Shape::Noop);
        let mut dock = Dock { ecs, landscape: room, edits: Vec::new(), has_closed_tab: false };
        self.tree.ui(&mut dock, ui);
        let landscape = dock.landscape.round_to_pixels(ui.pixels_per_point());
        let around = Stroke::new(room.size().max_elem(), ui.visuals().panel_fill);
        let frame = egui::Shape::rect_stroke(landscape, 0, around, egui::StrokeKind::Outside);
        ui.painter().with_clip_rect(room).set(background, frame);

        if dock.edits.contains(&EditAction::TileDropped) {
            self.tree = Layout::of(&self.tree, dragged).to_tree(&self.open_tools());
        } else if dock.edits.contains(&EditAction::TileResized) {
            self.panel_width = panel.and_then(|panel| panel.width(&self.tree)).unwrap_or(self.panel_width);
        }
        self.is_edited |= dock.has_closed_tab || !dock.edits.is_empty();
        landscape
    }
}

/// The row in which the panel lies beside the landscape. The other tiles grow with the window, and the panel does not.
struct PanelPlace {
    row: TileId,
    /// The part of the row that holds the panel.
    part: TileId,
    /// The row's width without its gaps, in points.
    row_width: f32,
    /// The sum of the shares of the row's other parts.
    other_shares: f32,
}

impl PanelPlace {
    fn find(tree: &Tree<Content>, window_width: f32) -> Option<Self> {
        let tiles = &tree.tiles;
        let lineage = |content| std::iter::successors(tiles.find_pane(&content), |&id| tiles.parent_of(id));
        let holds_landscape = |id: TileId| lineage(Content::Landscape).any(|other| other == id);
        let part = lineage(Content::Tool(Tool::World)).take_while(|&id| !holds_landscape(id)).last()?;
        let row = tiles.parent_of(part)?;
        let Container::Linear(split @ Linear { dir: LinearDir::Horizontal, .. }) = tiles.get_container(row)? else {
            return None;
        };
        let others = split.children.iter().filter(|&&id| id != part && tiles.is_visible_in_layout(id));
        let width = tiles.rect(row).filter(|_| !tree.is_root(row)).map_or(window_width, |rect| rect.width());
        let row_width = (width - GAP * others.clone().count() as f32).max(1.0);
        Some(Self { row, part, row_width, other_shares: others.map(|&id| split.shares[id]).sum() })
    }

    /// In a small window the panel gets less than `width`.
    fn set_width(&self, tree: &mut Tree<Content>, width: f32) {
        let fraction = (width / self.row_width).min(0.5);
        if let Some(Tile::Container(Container::Linear(split))) = tree.tiles.get_mut(self.row) {
            split.shares[self.part] = self.other_shares * fraction / (1.0 - fraction);
        }
    }

    fn width(&self, tree: &Tree<Content>) -> Option<f32> {
        let Container::Linear(split) = tree.tiles.get_container(self.row)? else { return None };
        let shown = split.children.iter().filter(|&&id| tree.is_visible_in_layout(id));
        Some(self.row_width * split.shares[self.part] / shown.map(|&id| split.shares[id]).sum::<f32>())
    }
}

impl Behavior<Content> for Dock<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, content: &mut Content) -> UiResponse {
        match content {
            Content::Landscape => self.landscape = ui.max_rect(),
            Content::Tool(tool) => tool.show(self.ecs, ui),
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, content: &Content) -> egui::WidgetText {
        match content {
            Content::Landscape => "Landscape".into(),
            Content::Tool(tool) => tool.title().into(),
        }
    }

    fn is_tab_closable(&self, tiles: &Tiles<Content>, id: TileId) -> bool {
        matches!(tiles.get_pane(&id), Some(Content::Tool(tool)) if !Tool::PANEL.contains(tool))
    }

    /// A closed tab is only hidden, so that it keeps its place.
    fn on_tab_close(&mut self, tiles: &mut Tiles<Content>, id: TileId) -> bool {
        tiles.set_visible(id, false);
        self.has_closed_tab = true;
        false
    }

    fn is_tile_draggable(&self, tiles: &Tiles<Content>, id: TileId) -> bool {
        matches!(tiles.get_pane(&id), Some(Content::Tool(_)))
    }

    fn on_edit(&mut self, action: EditAction) {
        self.edits.push(action);
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { prune_single_child_tabs: false, ..Default::default() }
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        GAP
    }

    fn min_size(&self) -> f32 {
        MIN_TILE_SIDE
    }

    fn tab_hover_cursor_icon(&self) -> egui::CursorIcon {
        egui::CursorIcon::PointingHand
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Content>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, visuals: &Visuals, _: &Tiles<Content>, _: TileId, tab: &TabState) -> Color32 {
        if tab.active { crate::app::ui::common::theme::ACCENT } else { visuals.text_color() }
    }

    fn drag_preview_color(&self, visuals: &Visuals) -> Color32 {
        visuals.selection.bg_fill.gamma_multiply(0.5)
    }
}
