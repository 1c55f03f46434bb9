//! The map: pan, zoom, and click to go there.

use bevy_egui::egui::{self, Ui};

use super::background::{Same, WorldCache};
use super::sheet::{OffscreenWorld, Sheet, legend};
use super::theme;
use crate::app::session::Session;
use crate::density::Axis;
use crate::export::map::{Biomes, Field, Layer, Plane};
use crate::inspect::used_functions;
use crate::lod::view_over;
use crate::recipe::Recipe;

/// Three tiles, so that little of a piece's work goes into the margin that casts shadows on it.
const PIECE_PIXELS: u32 = 192;

#[derive(Clone, PartialEq)]
enum Choice {
    Terrain,
    Height,
    Biomes,
    Function(String),
}

impl Choice {
    fn name(&self) -> &str {
        match self {
            Self::Terrain => "Terrain",
            Self::Height => "Height",
            Self::Biomes => "Biomes",
            Self::Function(name) => name,
        }
    }

    fn layer(&self, recipe: &Recipe) -> Result<Layer, String> {
        Ok(match self {
            Self::Terrain => Layer::Terrain,
            Self::Height => Layer::Height,
            Self::Biomes => Layer::Biome(Biomes::new(recipe)?),
            Self::Function(name) => {
                Layer::Function(Field::new(recipe, recipe.function(name)?, recipe.sea_level.into()))
            }
        })
    }
}

pub struct Map {
    is_open: bool,
    choice: Choice,
    world: WorldCache,
    subject: Option<(Choice, Same<OffscreenWorld>)>,
    sheet: Sheet,
}

impl Default for Map {
    fn default() -> Self {
        let (world, sheet) = (WorldCache::default(), Sheet::new(16.0, PIECE_PIXELS));
        Self { is_open: false, choice: Choice::Terrain, world, subject: None, sheet }
    }
}

impl Map {
    pub fn button(&mut self, ui: &mut Ui) {
        self.is_open ^=
            ui.add(egui::Button::new("Map").selected(self.is_open)).on_hover_text("The world from above").clicked();
    }

    pub fn show(&mut self, context: &egui::Context, session: &mut Session) {
        if !(self.is_open && session.shows_panel) {
            return self.sheet.rest();
        }
        let mut is_open = true;
        let window = egui::Window::new("World map").open(&mut is_open).collapsible(false).default_size([440.0, 440.0]);
        window.default_pos([context.content_rect().right() - 470.0, 50.0]).show(context, |ui| {
            self.controls(ui, &session.workbench.shown().recipe);
            self.picture(ui, session);
        });
        self.is_open = is_open;
    }

    fn controls(&mut self, ui: &mut Ui, recipe: &Recipe) {
        ui.horizontal(|ui| {
            let layers = egui::ComboBox::from_id_salt("layer").selected_text(self.choice.name()).height(400.0);
            let layers = layers.show_ui(ui, |ui| {
                let functions = used_functions(recipe).into_iter().map(|(name, _)| Choice::Function(name.into()));
                for choice in [Choice::Terrain, Choice::Height, Choice::Biomes].into_iter().chain(functions) {
                    ui.selectable_value(&mut self.choice, choice.clone(), choice.name());
                }
            });
            layers.response.on_hover_text("What the map shows. A function is sampled at sea level");
            let follow = ui.add_enabled(self.sheet.centre.is_some(), egui::Button::new("Follow the camera"));
            if follow.on_hover_text("Keep the camera in the middle").clicked() {
                self.sheet.centre = None;
            }
        });
    }

    fn picture(&mut self, ui: &mut Ui, session: &mut Session) {
        let world = self.world.of(session.workbench.shown());
        self.subject.take_if(|(choice, subject)| *choice != self.choice || subject.world != world);
        let (_, subject) = self.subject.get_or_insert_with(|| {
            let choice = self.choice.clone();
            (choice.clone(), OffscreenWorld::new(world.clone(), false, move |recipe| choice.layer(recipe)))
        });
        if let Some(fault) = subject.fault() {
            ui.centered_and_justified(|ui| ui.colored_label(theme::ERROR, format!("Nothing to show: {fault}")));
            return;
        }
        let has_legend = !matches!(self.choice, Choice::Terrain | Choice::Height);
        let below = 22.0 + if has_legend { legend::HEIGHT + ui.spacing().item_spacing.y } else { 0.0 };
        let size = (ui.available_size() - egui::vec2(0.0, below)).max(egui::Vec2::splat(120.0));
        let shown = self.sheet.show(ui, size, subject, Plane { axis: Axis::Y, offset: 0.0 }, session.view.pose);
        shown.name("Map sheet");

        let place = shown.pointer.map(|place| place.floor());
        let across = format!("{:.0} blocks across", f64::from(size.x) * self.sheet.blocks_per_point);
        let line = match (place, shown.reading) {
            (None, _) => format!("{across}. Drag, scroll, or click to go there"),
            (Some(place), reading) => format!("{}. Go to {}, {}", reading.unwrap_or(across), place.x, place.y),
        };
        ui.add(egui::Label::new(line).truncate());
        if has_legend {
            legend::show(ui, self.sheet.statistics());
        }
        if let Some(place) = place.filter(|_| shown.response.clicked()) {
            session.view.pose = view_over(&world, place.into(), session.view.pose);
            self.sheet.centre = Some(shown.centre);
        }
    }
}
