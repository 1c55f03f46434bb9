//! The heat map: a function or the blocks on a plane.

use bevy::math::DVec2;
use bevy_egui::egui::{self, Color32, Ui};

use crate::address::ByAddress;
use crate::app::ui::common::theme;
use crate::app::ui::windows::plane_view::{PlaneView, SourceCache, legend};
use crate::density::Axis;
use crate::export::map::{ColourScale, Field, Layer, Markers, Plane};
use crate::inspect::{Slice, brief, function_or_formula, used_functions};
use crate::lod::Pose;
use crate::recipe::Recipe;
use crate::terrain::{BlockPos, WORLD_RADIUS, World};

/// All that decides the picture, besides the world.
#[derive(Clone, PartialEq)]
struct Settings {
    /// A name or a formula.
    function: String,
    shows_blocks: bool,
    plane: Plane,
    is_interpolated: bool,
    has_contour: bool,
    /// `None` for the function's usual values.
    scale: Option<ColourScale>,
}

impl Settings {
    fn layer(&self, recipe: &Recipe) -> Result<Layer, String> {
        if self.shows_blocks {
            return Ok(Layer::Blocks(self.plane));
        }
        let mut recipe = recipe.clone();
        let function = function_or_formula(&mut recipe, &self.function)?;
        let markers = if self.is_interpolated { Markers::Applied } else { Markers::Ignored };
        let mut field = Field::on(&recipe, function, self.plane, markers);
        field.scale = self.scale.unwrap_or(field.scale);
        field.has_contour = self.has_contour;
        Ok(Layer::Function(field))
    }
}

pub struct HeatMapTab {
    settings: Settings,
    /// Whether the plane passes through the camera.
    follows_camera: bool,
    /// The world's height when the zoom was last fitted to it.
    fitted_height: Option<u32>,
    /// The centre of the probed block that the plane was moved to.
    mark: Option<[f64; 3]>,
    source: SourceCache<Settings>,
    plane_view: PlaneView,
}

impl Default for HeatMapTab {
    fn default() -> Self {
        let settings = Settings {
            function: "density".into(),
            shows_blocks: false,
            plane: Plane { axis: Axis::Z, offset: 0.0 },
            is_interpolated: true,
            has_contour: true,
            scale: None,
        };
        let plane_view = PlaneView::new(1.0, Slice::PIECE_SIDE);
        Self {
            settings,
            follows_camera: true,
            fitted_height: None,
            mark: None,
            source: SourceCache::default(),
            plane_view,
        }
    }
}

impl HeatMapTab {
    pub fn cancel(&mut self) {
        self.plane_view.cancel();
    }

    /// Shows `function`, and moves the plane through `block` if one is given.
    pub fn choose(&mut self, function: String, block: Option<BlockPos>) {
        self.settings.function = function;
        self.settings.scale = None;
        self.settings.shows_blocks = false;
        if let Some(BlockPos { x, y, z }) = block {
            let corner = [x as f64, y.into(), z as f64];
            let plane = &mut self.settings.plane;
            plane.offset = corner[plane.axis as usize];
            self.follows_camera = false;
            self.mark = Some(corner.map(|blocks| blocks + 0.5));
            self.plane_view.centre = self.mark.map(|mark| plane.place(mark).into());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, world: ByAddress<World>, pose: Pose) {
        ui.horizontal(|ui| self.function_controls(ui, world.recipe()));
        ui.horizontal(|ui| self.plane_controls(ui, world.recipe(), pose));
        ui.add_enabled_ui(!self.settings.shows_blocks, |ui| ui.horizontal(|ui| self.colour_controls(ui)));

        let has_lines = !self.settings.shows_blocks;
        let source = &self.source.get(&self.settings, &world, has_lines, Settings::layer);
        let plane = self.settings.plane;
        let height = world.recipe().height;
        let size = (ui.available_size() - egui::vec2(0.0, legend::HEIGHT + 26.0)).max(egui::Vec2::splat(120.0));
        if plane.is_upright() && self.fitted_height != Some(height) {
            self.fitted_height = Some(height);
            self.plane_view.blocks_per_point = f64::from(height) / f64::from(size.y);
        }
        let frame = self.plane_view.show(ui, size, source, plane, pose);
        frame.name("Slice");
        frame.draw_axes();
        if let Some(mark) = self.mark.filter(|mark| mark[plane.axis as usize].floor() == plane.offset) {
            let at = frame.on_screen(plane.place(mark).into());
            frame.painter.circle_stroke(at, 7.0, (3.5, Color32::BLACK));
            frame.painter.circle_stroke(at, 7.0, (1.5, theme::ACCENT));
        }

        let line = match (source.fault(), frame.pointer.zip(frame.reading)) {
            (Some(fault), _) => egui::RichText::new(fault).color(theme::ERROR),
            (None, Some((place, reading))) => {
                let [x, y, z] = plane.position(DVec2::into(place)).map(f64::floor);
                egui::RichText::new(format!("{reading}  at {x}, {y}, {z}")).strong()
            }
            (None, None) => egui::RichText::new("Drag to move, scroll to zoom").weak(),
        };
        ui.add(egui::Label::new(line).truncate());
        legend::show(ui, self.plane_view.statistics());
    }

    fn function_controls(&mut self, ui: &mut Ui, recipe: &Recipe) {
        let settings = &mut self.settings;
        let before = self.source.settings().map(|before| &before.function);
        ui.selectable_value(&mut settings.shows_blocks, true, "Cross-section")
            .on_hover_text("The blocks that the plane cuts");
        let label =
            ui.selectable_value(&mut settings.shows_blocks, false, "Function").on_hover_text("A function's values");
        let text = egui::TextEdit::singleline(&mut settings.function).code_editor().lock_focus(false);
        let text = ui.add(text.desired_width(ui.available_width() - 42.0)).labelled_by(label.id);
        text.on_hover_text("The name of a function, or any formula, such as a part of one");
        let list = ui.menu_button("⏷", |ui| {
            egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
                for (name, _) in used_functions(recipe) {
                    ui.selectable_value(&mut settings.function, name.into(), name);
                }
            });
        });
        list.response.on_hover_text("The named functions of this world");
        if before.is_some_and(|before| *before != settings.function) {
            settings.scale = None;
            settings.shows_blocks = false;
        }
    }

    fn plane_controls(&mut self, ui: &mut Ui, recipe: &Recipe, pose: Pose) {
        let plane = &mut self.settings.plane;
        ui.label("Plane");
        for (axis, help) in [
            (Axis::X, "Upright, from north to south"),
            (Axis::Y, "Level, with north at the top"),
            (Axis::Z, "Upright, from west to east"),
        ] {
            if ui.selectable_value(&mut plane.axis, axis, Plane::letter(axis)).on_hover_text(help).changed() {
                // At the camera's own height there is mostly sky.
                plane.offset = recipe.sea_level.into();
                self.follows_camera = plane.is_upright();
                self.plane_view.centre = None;
                self.fitted_height = None;
            }
        }
        if self.follows_camera {
            plane.offset = pose.at[plane.axis as usize].floor();
        }
        let offset = egui::DragValue::new(&mut plane.offset).range(-WORLD_RADIUS..=WORLD_RADIUS).fixed_decimals(0);
        if ui.add(offset.prefix("= ")).on_hover_text("Where the plane is. Drag, or type").changed() {
            self.follows_camera = false;
        }
        ui.checkbox(&mut self.follows_camera, "Through the camera").on_hover_text("Move the plane as the camera moves");
        if ui
            .button("Centre")
            .on_hover_text("Keep the camera in the middle, and show the world's whole height")
            .clicked()
        {
            self.plane_view.centre = None;
            self.fitted_height = None;
        }
    }

    fn colour_controls(&mut self, ui: &mut Ui) {
        let settings = &mut self.settings;
        ui.checkbox(&mut settings.is_interpolated, "Interpolated").on_hover_text(
            "On: the values that decide the blocks, blended between the corners of cells.\nOff: `interpolated` \
            and the caches pass their argument through",
        );
        ui.checkbox(&mut settings.has_contour, "Zero").on_hover_text("A line where the function passes through zero");
        let Some(values) = self.plane_view.statistics().map(|(statistics, _)| &statistics.values) else { return };
        let mut is_fixed = settings.scale.is_some();
        let help =
            "On: fit the colours to what is in sight, and hold them.\nOff: the function's usual values in this world";
        if ui.checkbox(&mut is_fixed, "Fit").on_hover_text(help).changed() {
            settings.scale =
                (is_fixed && values.count > 0).then(|| ColourScale::spanning(values.lowest, values.highest));
        }
        let mut scale = settings.scale.unwrap_or(values.scale);
        let before = scale;
        let speed = (scale.high - scale.low) / 200.0;
        for (end, help) in [
            (&mut scale.low, "The value at the low end of the colours"),
            (&mut scale.high, "The value at the high end"),
        ] {
            let number = egui::DragValue::new(end).speed(speed).custom_formatter(|value, _| brief(value, 3));
            ui.add(number.update_while_editing(false)).on_hover_text(help);
        }
        if scale != before && scale.low < scale.high && (scale.high - scale.low).is_finite() {
            settings.scale = Some(scale);
        }
    }
}
