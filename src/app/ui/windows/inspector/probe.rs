//! The probe: the block under the pointer, and what made it.

use std::cell::RefCell;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{MessageWriter, Res, ResMut};
use bevy_egui::egui::{self, Align, Color32, RichText, Ui};
use egui_plot::{AxisHints, HLine, HoverPosition, Line, LineStyle, Plot, VLine};

use super::cover;
use super::explanation::ExplanationTree;
use super::pointing::PaneArea;
use super::table::{Chosen, cell, function_link, table};
use crate::address::ByAddress;
use crate::app::background::Jobs;
use crate::app::camera::InputCapture;
use crate::app::comparison::Comparison;
use crate::app::document::CheckedWorld;
use crate::app::external_editor::OpenExternally;
use crate::app::terrains::{Pane, Panes};
use crate::app::ui::common::background::{LatestResult, WorldCache};
use crate::app::ui::common::theme;
use crate::app::view::{CameraPose, ViewSettings};
use crate::datapack::without_namespace;
use crate::export::map::is_finite;
use crate::inspect::{Hit, Probe, Ray, brief};
use crate::lod::TileSet;
use crate::recipe::{Definition, Recipe};
use crate::terrain::{BlockPos, Generator, World};

const RAW: Color32 = Color32::from_rgb(110, 170, 220);
const VALUE_WIDTH: f32 = 78.0;

thread_local! {
    static GENERATOR: RefCell<Generator> = RefCell::default();
}

#[derive(Clone, PartialEq)]
enum Target {
    /// Whatever the ray meets among the tiles that are drawn.
    Along(Ray, ByAddress<TileSet>),
    /// The same place, whatever an edit puts there.
    At(Hit),
}

/// A world, and the name of a surface rule.
type RuleInWorld = (ByAddress<World>, String);

/// `None` for the sky.
type ProbeResult = Option<(Hit, Probe)>;

impl Target {
    fn probe(self, world: &World) -> ProbeResult {
        GENERATOR.with_borrow_mut(|generator| {
            let hit = match self {
                Self::Along(ray, tiles) if tiles.world.recipe().biome_overlay.is_empty() => {
                    ray.cast(generator, &tiles)?
                }
                Self::Along(ray, tiles) => ray.cast(generator, &tiles)?.in_world(generator, world),
                Self::At(hit) => hit.in_world(generator, world),
            };
            Some((hit, Probe::in_world(generator, world, hit.position)))
        })
    }
}

/// What the tabs look into and act on.
#[derive(SystemParam)]
pub struct Landscape<'w> {
    pub pose: Res<'w, CameraPose>,
    panes: Res<'w, Panes>,
    pub comparison: Res<'w, Comparison>,
    pub view: ResMut<'w, ViewSettings>,
    pub jobs: ResMut<'w, Jobs>,
    files: MessageWriter<'w, OpenExternally>,
    capture: ResMut<'w, InputCapture>,
}

#[derive(Default)]
pub struct ProbeTab {
    target: Option<Target>,
    /// Whether the target is in world A.
    is_in_a: bool,
    is_pinned: bool,
    world_a: WorldCache,
    is_in_sight: bool,
    /// Whether the list of functions takes the place of the tree.
    shows_functions: bool,
    tree: ExplanationTree,
    search: String,
    /// Where the last surface rule is written.
    rule: Option<(RuleInWorld, Option<Definition>)>,
    found: LatestResult<(Target, ByAddress<World>), ProbeResult>,
}

impl ProbeTab {
    pub fn cancel(&mut self) {
        self.found.cancel();
        self.tree.cancel();
        self.is_in_sight = false;
        // A ray would keep the tiles of its landscape in memory.
        if let Some(Target::Along(..)) = self.target {
            self.target = None;
            self.is_pinned = false;
            self.found.finished = None;
        }
    }

    /// The block that the tab shows.
    pub fn block(&self) -> Option<BlockPos> {
        self.found.output()?.as_ref().map(|(hit, _)| hit.position)
    }

    /// The same, unless the tab is out of sight and the probe is not pinned.
    pub fn live_block(&self) -> Option<BlockPos> {
        self.block().filter(|_| self.is_in_sight || self.is_pinned)
    }

    /// `world` is made from `source`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        source: &CheckedWorld,
        world: ByAddress<World>,
        landscape: &mut Landscape,
        chosen: &mut Option<Chosen>,
    ) {
        self.is_in_sight = true;
        let panes = &landscape.panes.0;
        let world_a = landscape.comparison.pinned.as_ref();
        let areas: Vec<_> = panes.iter().map(|pane| PaneArea::new(ui.ctx(), pane, &landscape.pose)).collect();
        let is_pointing = self.follow_pointer(ui.ctx(), panes, &areas, &mut landscape.capture);
        if world_a.is_none() {
            self.is_in_a = false;
        }
        let world = world_a.filter(|_| self.is_in_a).map_or(world, |a| self.world_a.of(a));
        if let Some(target) = self.target.clone()
            && self.found.request(ui.ctx(), (target, world), |(target, world), _| Some(target.probe(&world)))
            && !is_pointing
        {
            self.target = self.found.output().and_then(Option::as_ref).map(|(hit, _)| Target::At(*hit));
            if self.target.is_none() {
                self.is_pinned = false;
            }
        }
        let Some(((_, world), Some((hit, probe)))) = &self.found.finished else {
            ui.label("Point at the landscape to see what made a block. Click to pin it.");
            return;
        };
        if let Some(area) = areas.get(usize::from(self.is_in_a)) {
            area.mark(ui.ctx(), hit.corners(), if self.is_pinned { theme::ACCENT } else { Color32::WHITE });
        }
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                ui.checkbox(&mut self.is_pinned, "Pinned")
                    .on_hover_text("Stay on this block through edits and flight. A click on the landscape pins it too");
                ui.with_layout(egui::Layout::left_to_right(Align::Center), |ui| {
                    headline(ui, world.recipe(), *hit, probe, world_a.map(|_| self.is_in_a));
                });
            });
        });
        cover::climate(ui, probe);
        let key = (world.clone(), probe.rule.as_ref().map(ToString::to_string).unwrap_or_default());
        if self.rule.as_ref().is_none_or(|(known, _)| *known != key) {
            let document = world_a.filter(|_| self.is_in_a).map_or(&source.document, |a| &a.document);
            self.rule = Some((key, probe.rule.as_ref().and_then(|rule| rule.definition(document))));
        }
        cover::rule(
            ui,
            probe,
            self.rule.as_ref().and_then(|(_, definition)| definition.as_ref()),
            &mut landscape.files,
        );
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_functions, false, "Explanation")
                .on_hover_text("The density from the top down, with the branch that won each choice");
            ui.selectable_value(&mut self.shows_functions, true, "Column and functions")
                .on_hover_text("The density at every height, and the value of every function");
        });
        if self.shows_functions {
            plot(ui, world.recipe(), hit.position.y, probe);
            functions(ui, probe, &mut self.search, chosen);
        } else {
            self.tree.show(ui, world, hit.position, chosen);
        }
    }

    /// Sets the target to the ray under the pointer. Says whether the target will keep following the pointer.
    fn follow_pointer(
        &mut self,
        context: &egui::Context,
        panes: &[Pane],
        areas: &[PaneArea],
        capture: &mut InputCapture,
    ) -> bool {
        let Some(landscape) = context.read_response("landscape".into()) else { return false };
        let is_aiming = landscape.clicked() || !(self.is_pinned || landscape.dragged());
        let Some(pointer) = landscape.hover_pos().filter(|_| is_aiming) else { return false };
        if let Some((index, ray)) = areas.iter().enumerate().find_map(|(index, area)| Some((index, area.ray(pointer)?)))
        {
            self.target = Some(Target::Along(ray, ByAddress(Arc::clone(&panes[index].tiles))));
            self.is_in_a = index == 1;
        }
        context.set_cursor_icon(egui::CursorIcon::Crosshair);
        if landscape.clicked() {
            // With any other tool, that click would take hold of the cursor.
            capture.holds_cursor = false;
            self.is_pinned = true;
        }
        !self.is_pinned
    }
}

/// `is_in_a` is `None` while there is only one world.
fn headline(ui: &mut Ui, recipe: &Recipe, hit: Hit, probe: &Probe, is_in_a: Option<bool>) {
    let BlockPos { x, y, z } = hit.position;
    let block =
        recipe.palette.blocks().get(usize::from(hit.block.0)).map_or("?", |block| without_namespace(&block.name));
    let biome = probe.biome.as_ref().map_or(String::new(), |biome| format!(", in {}", without_namespace(biome)));
    let world = is_in_a.map_or("", |is_in_a| if is_in_a { "A: " } else { "B: " });
    if hit.stride > 1 {
        ui.weak("Far").on_hover_text(format!(
            "Here a column is drawn {} blocks wide, without its finest octaves. The values are exact, so they may \
            disagree with the block. Fly closer to see the true one",
            hit.stride
        ));
    }
    ui.add(egui::Label::new(RichText::new(format!("{world}{block} at {x}, {y}, {z}{biome}")).strong()).truncate());
}

/// Height runs up, as in the world, so the ground is wherever the line is right of zero.
fn plot(ui: &mut Ui, recipe: &Recipe, y: i32, probe: &Probe) {
    let line = |name: &str, densities: &[f32], colour: Color32| {
        let points = densities.iter().zip(recipe.min_y..).filter(|(density, _)| is_finite(**density));
        Line::new(name, points.map(|(&density, y)| [density.into(), y.into()]).collect::<Vec<_>>()).color(colour)
    };
    let label = |hover: &HoverPosition| {
        let (HoverPosition::NearDataPoint { position, .. } | HoverPosition::Elsewhere { position }) = hover;
        Some(format!("density {} at y {:.0}", brief(position.x, 4), position.y))
    };
    let plot = Plot::new("density").height((0.45 * ui.available_height()).max(100.0)).include_x(0.0);
    let plot = plot.legend(egui_plot::Legend::default().follow_insertion_order(true)).label_formatter(label);
    let across = AxisHints::new_x().label("density: solid above 0").label_spacing(24.0..=32.0);
    plot.custom_x_axes(vec![across]).y_axis_label("y").show(ui, |plot| {
        plot.vline(VLine::new("", 0.0).color(Color32::GRAY));
        plot.hline(HLine::new("", y).color(Color32::WHITE).style(LineStyle::dashed_dense()));
        plot.line(line("Before interpolation", &probe.densities.raw, RAW).width(4.0));
        plot.line(line("After", &probe.densities.blended, theme::ACCENT).width(2.0));
    });
}

fn functions(ui: &mut Ui, probe: &Probe, search: &mut String, chosen: &mut Option<Chosen>) {
    let name_width = |width: f32| width - 2.0 * VALUE_WIDTH - 24.0;
    let width = name_width(ui.available_width());
    ui.horizontal(|ui| {
        let text = cell(ui, width, Align::Min, egui::TextEdit::singleline(search).hint_text("Search the functions"));
        text.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Search the functions"));
        text.on_hover_text("Show only the functions whose names have this in them");
        for (name, colour, help) in [
            ("Before", RAW, "Before interpolation: markers pass their argument through, as in `farlands sample`"),
            ("After", theme::ACCENT, "After interpolation: the value that decides the block"),
        ] {
            cell(ui, VALUE_WIDTH, Align::Max, egui::Label::new(RichText::new(name).color(colour))).on_hover_text(help);
        }
    });
    let wanted = search.trim().to_lowercase();
    let rows: Vec<_> = probe.functions.iter().filter(|(name, _)| name.to_lowercase().contains(&wanted)).collect();
    table(ui, "functions", &rows, |ui, width, (name, values)| {
        function_link(ui, name_width(width), name, name, chosen);
        for value in [values.raw, values.blended] {
            cell(ui, VALUE_WIDTH, Align::Max, egui::Label::new(brief(value, 5))).on_hover_text(value.to_string());
        }
    });
}
