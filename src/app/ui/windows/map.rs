//! The map: pan, zoom, and click to go there.

use std::sync::Arc;

use bevy::prelude::{DetectChangesMut, InMut, MessageWriter, Res, ResMut, Resource};
use bevy_egui::egui::{self, Ui};

use super::export_outline;
use super::plane_view::{PlaneView, SourceCache, legend};
use crate::app::document::{CheckedWorld, Workbench};
use crate::app::export::ExportArea;
use crate::app::ui::common::background::WorldCache;
use crate::app::ui::common::theme;
use crate::app::ui::common::widgets::biome_height;
use crate::app::view::{CameraPose, MoveCamera};
use crate::density::Axis;
use crate::export::map::{Biomes, Field, Layer, Plane};
use crate::inspect::used_functions;
use crate::lod::{Pose, view_over};
use crate::recipe::Recipe;

/// The side of an image tile. Each also needs a margin for the shadows that fall on it, so small ones waste work.
const TILE_PIXELS: u32 = 192;

#[derive(Clone, PartialEq)]
enum MapLayer {
    Terrain,
    Height,
    /// At the surface, or at a height.
    Biomes(Option<i32>),
    Function(String),
}

impl MapLayer {
    fn name(&self) -> &str {
        match self {
            Self::Terrain => "Terrain",
            Self::Height => "Height",
            Self::Biomes(_) => "Biomes",
            Self::Function(name) => name,
        }
    }

    fn layer(&self, recipe: &Recipe) -> Result<Layer, String> {
        Ok(match self {
            Self::Terrain => Layer::Terrain,
            Self::Height => Layer::Height,
            Self::Biomes(y) => Layer::Biome(Biomes::at(recipe, *y)?),
            Self::Function(name) => {
                Layer::Function(Field::new(recipe, recipe.function(name)?, recipe.sea_level.into()))
            }
        })
    }
}

#[derive(Resource)]
pub struct Map {
    layer: MapLayer,
    world: WorldCache,
    source: SourceCache<MapLayer>,
    plane_view: PlaneView,
}

impl Default for Map {
    fn default() -> Self {
        let world = WorldCache::default();
        let plane_view = PlaneView::new(16.0, TILE_PIXELS);
        Self { layer: MapLayer::Terrain, world, source: SourceCache::default(), plane_view }
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut map: ResMut<Map>,
    workbench: Res<Workbench>,
    pose: Res<CameraPose>,
    mut export_area: ResMut<ExportArea>,
    mut camera: MessageWriter<MoveCamera>,
) {
    let mut area = *export_area;
    map.controls(ui, &workbench.shown().recipe);
    if let Some(destination) = map.picture(ui, workbench.shown(), pose.0, &mut area) {
        camera.write(MoveCamera::To(destination));
    }
    export_area.set_if_neq(area);
}

pub fn cancel(mut map: ResMut<Map>) {
    map.plane_view.cancel();
}

impl Map {
    fn controls(&mut self, ui: &mut Ui, recipe: &Recipe) {
        ui.horizontal_wrapped(|ui| {
            let layers = egui::ComboBox::from_id_salt("layer").selected_text(self.layer.name()).height(400.0);
            let layers = layers.show_ui(ui, |ui| {
                let functions = used_functions(recipe).into_iter().map(|(name, _)| MapLayer::Function(name.into()));
                let biomes = if let MapLayer::Biomes(y) = self.layer { y } else { None };
                for layer in
                    [MapLayer::Terrain, MapLayer::Height, MapLayer::Biomes(biomes)].into_iter().chain(functions)
                {
                    ui.selectable_value(&mut self.layer, layer.clone(), layer.name());
                }
            });
            layers.response.on_hover_text("What the map shows. A function is sampled at sea level");
            if let MapLayer::Biomes(y) = &mut self.layer {
                biome_height(ui, y, recipe);
            }
            let follow = ui.add_enabled(self.plane_view.centre.is_some(), egui::Button::new("Follow the camera"));
            if follow.on_hover_text("Keep the camera in the middle").clicked() {
                self.plane_view.centre = None;
            }
        });
    }

    /// Returns where the camera should go, if the map was clicked.
    fn picture(
        &mut self,
        ui: &mut Ui,
        world: &Arc<CheckedWorld>,
        pose: Pose,
        export_area: &mut ExportArea,
    ) -> Option<Pose> {
        let world = self.world.of(world);
        let source = &self.source.get(&self.layer, &world, false, MapLayer::layer);
        if let Some(fault) = source.fault() {
            ui.centered_and_justified(|ui| ui.colored_label(theme::ERROR, format!("Nothing to show: {fault}")));
            return None;
        }
        let has_legend = !matches!(self.layer, MapLayer::Terrain | MapLayer::Height);
        let below = 22.0 + if has_legend { legend::HEIGHT + ui.spacing().item_spacing.y } else { 0.0 };
        let size = (ui.available_size() - egui::vec2(0.0, below)).max(egui::Vec2::splat(120.0));
        let frame = self.plane_view.show(ui, size, source, Plane { axis: Axis::Y, offset: 0.0 }, pose);
        frame.name("Map picture");
        if export_area.is_shown {
            *export_area = export_outline::show(ui, &frame, *export_area, pose.at);
        }

        let place = frame.pointer.map(|place| place.floor());
        let across = format!("{:.0} blocks across", f64::from(size.x) * self.plane_view.blocks_per_point);
        let line = match (place, frame.reading) {
            (None, _) => format!("{across}. Drag, scroll, or click to go there"),
            (Some(place), reading) => format!("{}. Go to {}, {}", reading.unwrap_or(across), place.x, place.y),
        };
        ui.add(egui::Label::new(line).truncate());
        if has_legend {
            legend::show(ui, self.plane_view.statistics());
        }
        let place = place.filter(|_| frame.response.clicked())?;
        self.plane_view.centre = Some(frame.centre);
        Some(view_over(&world, place.into(), pose))
    }
}
