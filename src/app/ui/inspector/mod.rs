//! The window that looks inside the world: a heat map, a probe, and each function's cost.

mod cost;
mod heat_map;
mod pointing;
mod probe;
#[cfg(test)]
mod tests;

use bevy_egui::egui::{self, Ui};

use self::cost::CostTab;
use self::heat_map::HeatMapTab;
use self::probe::ProbeTab;
use super::background::WorldCache;
use crate::app::session::Session;
use crate::app::terrains::Pane;
use crate::datapack::without_namespace;

const SIZE: egui::Vec2 = egui::vec2(400.0, 530.0);

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    HeatMap,
    Probe,
    Cost,
}

const TABS: [(Tab, &str, &str); 3] = [
    (Tab::HeatMap, "Heat map", "Any function, or the blocks, on a plane through the world"),
    (Tab::Probe, "Probe", "Point at the landscape to see what made that block"),
    (Tab::Cost, "Cost", "Each function's share of generation time"),
];

#[derive(Default)]
pub struct Inspector {
    is_open: bool,
    tab: Tab,
    /// What the window showed last: world B, then world A if that is in sight.
    pub panes: Vec<Pane>,
    world: WorldCache,
    heat_map: HeatMapTab,
    probe: ProbeTab,
    cost: CostTab,
}

impl Inspector {
    pub fn button(&mut self, ui: &mut Ui) {
        let button = ui.add(egui::Button::new("Inspect").selected(self.is_open));
        self.is_open ^= button.on_hover_text("Look inside the world: a heat map, a probe, and what is slow").clicked();
    }

    pub fn open_heat_map(&mut self, formula: String) {
        self.heat_map.choose(formula, None);
        (self.is_open, self.tab) = (true, Tab::HeatMap);
    }

    /// It first opens in the top right corner or, if that `is_taken`, at the foot of the panel.
    pub fn show(&mut self, context: &egui::Context, session: &mut Session, is_taken: bool) {
        let in_sight = (self.is_open && session.shows_panel).then_some(self.tab);
        for (tab, ..) in TABS.into_iter().filter(|(tab, ..)| Some(*tab) != in_sight) {
            match tab {
                Tab::HeatMap => self.heat_map.rest(),
                Tab::Probe => self.probe.rest(),
                Tab::Cost => self.cost.rest(),
            }
        }
        let Some(tab) = in_sight else { return };
        let mut is_open = true;
        let window = egui::Window::new("Inspector").open(&mut is_open).collapsible(false).default_size(SIZE);
        let far = context.content_rect().max - SIZE - egui::Vec2::splat(10.0);
        window.min_size([360.0, 380.0]).default_pos(if is_taken { [260.0, far.y] } else { [far.x, 10.0] }).show(
            context,
            |ui| {
                ui.horizontal(|ui| {
                    for (tab, name, help) in TABS {
                        ui.selectable_value(&mut self.tab, tab, name).on_hover_text(help);
                    }
                });
                ui.separator();
                let (world, mut chosen) = (self.world.of(session.workbench.shown()), None);
                match tab {
                    Tab::HeatMap => self.heat_map.show(ui, world, session.view.pose),
                    Tab::Probe => self.probe.show(ui, world, &self.panes, session, &mut chosen),
                    Tab::Cost => self.cost.show(ui, world, &mut chosen),
                }
                ui.take_available_space();
                if let Some(function) = chosen {
                    self.heat_map.choose(function, self.probe.block().filter(|_| tab == Tab::Probe));
                    self.tab = Tab::HeatMap;
                }
            },
        );
        self.is_open = is_open;
    }
}

/// A function's name, `width` points wide. A click puts it in `chosen`, to be shown as a heat map.
fn function_link(ui: &mut Ui, width: f32, name: &str, help: &str, chosen: &mut Option<String>) {
    let label = egui::Label::new(without_namespace(name)).truncate().show_tooltip_when_elided(false);
    let link = cell(ui, width, egui::Align::Min, label.sense(egui::Sense::CLICK));
    if link
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text(format!("{help}\nClick for its heat map"))
        .clicked()
    {
        *chosen = Some(name.into());
    }
}

/// One cell of a table's row.
fn cell(ui: &mut Ui, width: f32, align: egui::Align, widget: impl egui::Widget) -> egui::Response {
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    let layout = match align {
        egui::Align::Max => egui::Layout::right_to_left(egui::Align::Center),
        _ => egui::Layout::left_to_right(egui::Align::Center),
    };
    let cell = ui.allocate_ui_with_layout(size, layout, |ui| {
        ui.set_min_size(size);
        ui.add(widget)
    });
    cell.inner
}

/// The rows of a table, of which only those in sight are laid out. `row` is given the width that it has.
fn table<T>(ui: &mut Ui, rows: &[T], mut row: impl FnMut(&mut Ui, f32, &T)) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let (width, height) = (ui.available_width(), ui.spacing().interact_size.y);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, rows.len(), |ui, range| {
        rows[range].iter().for_each(|item| _ = ui.horizontal(|ui| row(ui, width, item)));
    });
}
