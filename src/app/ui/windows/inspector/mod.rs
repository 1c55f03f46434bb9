//! The tool that looks inside the world: a heat map, a probe, the biomes, and each function's cost.
//!
//! To add a tab, add a variant to [`Tab`] and a row to [`TABS`]. The compiler points to the rest. Keep the tab's state
//! in a field of [`Inspector`]. Run slow work off the main thread with a `LatestResult`, as `cost.rs` does.

mod biomes;
mod cost;
mod cover;
mod explanation;
mod heat_map;
mod pointing;
mod probe;
mod table;
#[cfg(test)]
pub mod tests;

use bevy::prelude::{DetectChangesMut, InMut, MessageReader, MessageWriter, Res, ResMut, Resource};
use bevy_egui::egui::Ui;

use self::biomes::BiomesTab;
use self::cost::CostTab;
use self::heat_map::HeatMapTab;
use self::probe::{Landscape, ProbeTab};
use self::table::Chosen;
use crate::app::document::Workbench;
use crate::app::ui::common::UiContext;
use crate::app::ui::common::background::WorldCache;
use crate::app::ui::common::probed::ProbedBlock;
use crate::app::ui::editor::{HeatMapRequest, ShowInEditor};
use crate::app::ui::workspace::{Tool, Workspace};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    HeatMap,
    Probe,
    Biomes,
    Cost,
}

const TABS: [(Tab, &str, &str); 4] = [
    (Tab::HeatMap, "Heat map", "Any function, or the blocks, on a plane through the world"),
    (Tab::Probe, "Probe", "Point at the landscape to see what made that block"),
    (Tab::Biomes, "Biomes", "Each biome's share of the land, and which can never occur"),
    (Tab::Cost, "Cost", "Each function's share of generation time"),
];

#[derive(Resource, Default)]
pub struct Inspector {
    tab: Tab,
    world: WorldCache,
    heat_map: HeatMapTab,
    probe: ProbeTab,
    biomes: BiomesTab,
    cost: CostTab,
}

impl Inspector {
    fn cancel_hidden_tabs(&mut self, visible: Option<Tab>) {
        for (tab, ..) in TABS {
            match tab {
                _ if Some(tab) == visible => {}
                Tab::HeatMap => self.heat_map.cancel(),
                Tab::Probe => self.probe.cancel(),
                Tab::Biomes => self.biomes.cancel(),
                Tab::Cost => self.cost.cancel(),
            }
        }
    }

    fn contents(
        &mut self,
        ui: &mut Ui,
        workbench: &Workbench,
        landscape: &mut Landscape,
        to_editor: &mut MessageWriter<ShowInEditor>,
    ) {
        let tab = self.tab;
        ui.horizontal(|ui| {
            for (tab, name, help) in TABS {
                ui.selectable_value(&mut self.tab, tab, name).on_hover_text(help);
            }
        });
        ui.separator();
        let world = self.world.of(workbench.shown());
        let mut clicked_function = None;
        match tab {
            Tab::HeatMap => self.heat_map.show(ui, world, landscape.pose.0),
            Tab::Probe => self.probe.show(ui, workbench.shown(), world, landscape, &mut clicked_function),
            Tab::Biomes => self.biomes.show(ui, workbench.shown(), world, landscape),
            Tab::Cost => self.cost.show(ui, world, &mut clicked_function),
        }
        ui.take_available_space();
        match clicked_function {
            Some(Chosen::HeatMap(function)) => {
                self.heat_map.choose(function, self.probe.block().filter(|_| tab == Tab::Probe));
                self.tab = Tab::HeatMap;
            }
            Some(Chosen::Source(function, path)) => {
                to_editor.write(ShowInEditor { function, path });
                ui.ctx().request_repaint();
            }
            None => {}
        }
    }
}

/// Tells the editor where the probe is.
pub fn share_probed_block(inspector: Res<Inspector>, mut probed: ResMut<ProbedBlock>, context: Res<UiContext>) {
    if probed.set_if_neq(ProbedBlock(inspector.probe.live_block())) {
        context.request_repaint();
    }
}

pub fn open_requested_heat_maps(
    mut requests: MessageReader<HeatMapRequest>,
    mut inspector: ResMut<Inspector>,
    mut workspace: ResMut<Workspace>,
) {
    for HeatMapRequest { formula } in requests.read() {
        inspector.heat_map.choose(formula.clone(), None);
        workspace.open(Tool::Inspector);
        inspector.tab = Tab::HeatMap;
    }
}

pub fn cancel_hidden_tabs(mut inspector: ResMut<Inspector>, workspace: Res<Workspace>) {
    let visible_tab = workspace.is_in_sight(Tool::Inspector).then_some(inspector.tab);
    inspector.cancel_hidden_tabs(visible_tab);
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut inspector: ResMut<Inspector>,
    workbench: Res<Workbench>,
    mut landscape: Landscape,
    mut to_editor: MessageWriter<ShowInEditor>,
) {
    inspector.contents(ui, &workbench, &mut landscape, &mut to_editor);
}
