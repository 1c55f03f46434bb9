//! The map: pan, zoom, and click to go there. It is drawn in pieces, off the main thread.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use bevy::math::{DVec2, Vec3Swizzles};
use bevy::tasks::{AsyncComputeTaskPool, Task, TaskPool};
use bevy_egui::egui::{self, Color32, Rect, TextureHandle, Ui};
use futures_lite::future;

use super::theme;
use crate::app::session::{Checked, Session};
use crate::export::map::{Field, Layer, Mapper, Rgb, View};
use crate::horizon::{Pose, open_place};
use crate::terrain::{WORLD_RADIUS, World};

const PIECE_PIXELS: u32 = 192;
const BLOCKS_PER_POINT: std::ops::RangeInclusive<f64> = 0.125..=4096.0;

thread_local! {
    static MAPPER: RefCell<Mapper> = RefCell::default();
}

/// A square of the map, whose pixels are 2^`level` blocks wide.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PieceKey {
    level: u32,
    place: [i64; 2],
}

impl PieceKey {
    fn corners(self) -> [DVec2; 2] {
        [0, 1].map(|step| {
            self.place.map(|index| ((index + step) * (i64::from(PIECE_PIXELS) << self.level)) as f64).into()
        })
    }
}

#[derive(Clone, Default, PartialEq)]
enum Choice {
    #[default]
    Terrain,
    Height,
    Function(String),
}

/// What the pieces are of.
struct Subject {
    source: Arc<Checked>,
    choice: Choice,
    world: World,
    layer: Layer,
}

pub struct Map {
    is_open: bool,
    choice: Choice,
    /// `None` follows the camera.
    centre: Option<DVec2>,
    blocks_per_point: f64,
    subject: Option<Arc<Subject>>,
    /// An outdated piece stays until its successor is ready.
    pieces: HashMap<PieceKey, (Arc<Subject>, TextureHandle)>,
    drawing: HashMap<PieceKey, (Arc<Subject>, Task<Vec<Rgb>>)>,
}

impl Default for Map {
    fn default() -> Self {
        let (pieces, drawing) = Default::default();
        Self {
            is_open: false,
            choice: Choice::Terrain,
            centre: None,
            blocks_per_point: 16.0,
            subject: None,
            pieces,
            drawing,
        }
    }
}

impl Map {
    pub fn button(&mut self, ui: &mut Ui) {
        self.is_open ^=
            ui.add(egui::Button::new("Map").selected(self.is_open)).on_hover_text("The world from above").clicked();
    }

    pub fn show(&mut self, context: &egui::Context, session: &mut Session) {
        let mut is_open = self.is_open;
        let window = egui::Window::new("World map").open(&mut is_open).collapsible(false).default_size([440.0, 440.0]);
        window.default_pos([context.content_rect().right() - 470.0, 50.0]).show(context, |ui| {
            self.controls(ui, session);
            self.sheet(ui, session);
        });
        self.is_open = is_open;
    }

    fn controls(&mut self, ui: &mut Ui, session: &Session) {
        let source = session.workbench.shown();
        let name = |choice: &Choice| match choice {
            Choice::Terrain => "Terrain".to_owned(),
            Choice::Height => "Height".to_owned(),
            Choice::Function(name) => name.clone(),
        };
        ui.horizontal(|ui| {
            egui::ComboBox::from_id_salt("layer").selected_text(name(&self.choice)).height(400.0).show_ui(ui, |ui| {
                let functions = source.recipe.function_names().map(|name| Choice::Function(name.into()));
                for choice in [Choice::Terrain, Choice::Height].into_iter().chain(functions) {
                    ui.selectable_value(&mut self.choice, choice.clone(), name(&choice));
                }
            });
            if ui.add_enabled(self.centre.is_some(), egui::Button::new("Follow the camera")).clicked() {
                self.centre = None;
            }
            if let Some(Layer::Function(field)) = self.subject.as_ref().map(|subject| &subject.layer) {
                for end in [*field.range.start(), *field.range.end()] {
                    let [red, green, blue] = field.colour(end);
                    let (swatch, _) = ui.allocate_exact_size(egui::Vec2::splat(12.0), egui::Sense::hover());
                    ui.painter().circle(
                        swatch.center(),
                        5.0,
                        Color32::from_rgb(red, green, blue),
                        (1.0, Color32::LIGHT_GRAY),
                    );
                    ui.label(format!("{end:.2}"));
                }
            }
        });
        self.subject.take_if(|subject| !Arc::ptr_eq(&subject.source, source) || subject.choice != self.choice);
        self.subject.get_or_insert_with(|| {
            let recipe = &source.recipe;
            let field = |node| Layer::Function(Field::new(recipe, node, recipe.sea_level.into()));
            let layer = match &self.choice {
                Choice::Terrain => Layer::Terrain,
                Choice::Height => Layer::Height,
                Choice::Function(name) => recipe.function(name).map_or(Layer::Terrain, field),
            };
            Arc::new(Subject {
                source: Arc::clone(source),
                choice: self.choice.clone(),
                world: World::new(recipe.clone()),
                layer,
            })
        });
    }

    fn sheet(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(subject) = self.subject.clone() else { return };
        let size = (ui.available_size() - egui::vec2(0.0, 22.0)).max(egui::Vec2::splat(120.0));
        let (response, painter) = ui.allocate_painter(size, egui::Sense::CLICK | egui::Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Map sheet"));
        let (frame, camera) = (response.rect, session.view.pose.eye().xz());
        let blocks = |points: egui::Vec2| DVec2::new(points.x.into(), points.y.into());

        let mut centre = self.centre.unwrap_or(camera) - blocks(response.drag_delta()) * self.blocks_per_point;
        let pointer = response.hover_pos().map(|pointer| blocks(pointer - frame.center()));
        if let Some(pointer) = pointer {
            let zoom = ui
                .input(|input| f64::from(input.zoom_delta()) * (f64::from(input.smooth_scroll_delta.y) / 160.0).exp2());
            let scale = (self.blocks_per_point / zoom).clamp(*BLOCKS_PER_POINT.start(), *BLOCKS_PER_POINT.end());
            // What is under the pointer stays there.
            centre += pointer * (std::mem::replace(&mut self.blocks_per_point, scale) - scale);
        }
        let within_world =
            |place: DVec2| place.clamp(DVec2::splat(-WORLD_RADIUS as f64), DVec2::splat(WORLD_RADIUS as f64));
        let (centre, scale) = (within_world(centre), self.blocks_per_point);
        self.centre = (self.centre.is_some() || centre != camera).then_some(centre);
        let on_screen =
            |place: DVec2| frame.center() + egui::Vec2::from(((place - centre) / scale).as_vec2().to_array());

        let level = (scale / f64::from(ui.pixels_per_point())).log2().round().max(0.0) as u32;
        let half = blocks(size) / 2.0 * scale;
        self.refresh(ui.ctx(), &subject, level, [centre - half, centre + half]);
        let mut pieces: Vec<_> = self.pieces.iter().collect();
        pieces.sort_by_key(|(key, _)| std::cmp::Reverse(key.level.abs_diff(level)));
        painter.rect_filled(frame, 0, ui.visuals().extreme_bg_color);
        for (key, (_, texture)) in pieces {
            let whole = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
            painter.image(texture.id(), Rect::from_points(&key.corners().map(on_screen)), whole, Color32::WHITE);
        }
        draw_camera(&painter, on_screen(camera), session.view.pose);

        let place = pointer.map(|pointer| within_world(centre + pointer * scale).floor());
        let across = format!("{:.0} blocks across", 2.0 * half.x);
        ui.weak(place.map_or(format!("{across}. Drag, scroll, or click to go there"), |place| {
            format!("{across}. Go to {}, {}", place.x, place.y)
        }));
        if let Some(place) = place.filter(|_| response.clicked()) {
            session.view.pose.at = open_place(&subject.world, place.into(), session.view.pose.at[1]);
            self.centre = Some(centre);
        }
    }

    /// Takes in finished pieces, and starts on those that the area between two corners still needs.
    fn refresh(&mut self, context: &egui::Context, subject: &Arc<Subject>, level: u32, [low, high]: [DVec2; 2]) {
        self.drawing.retain(|key, (of, task)| {
            let Some(pixels) = future::block_on(future::poll_once(task)) else { return true };
            let image = egui::ColorImage::from_rgb([PIECE_PIXELS as usize; 2], pixels.as_flattened());
            let options =
                egui::TextureOptions { magnification: egui::TextureFilter::Nearest, ..egui::TextureOptions::LINEAR };
            self.pieces.insert(*key, (Arc::clone(of), context.load_texture("map", image, options)));
            false
        });
        let [first, last] = [low, high].map(|corner| (corner / f64::from(PIECE_PIXELS << level)).floor().as_i64vec2());
        let in_sight =
            (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |z| PieceKey { level, place: [x, z] }));
        let view = |key: PieceKey| View::new(key.corners()[0].into(), f64::from(1 << level), [PIECE_PIXELS; 2]).ok();
        let is_current = |key: &PieceKey| self.pieces.get(key).is_some_and(|(of, _)| Arc::ptr_eq(of, subject));
        let mut wanted: Vec<_> =
            in_sight.filter(|key| !is_current(key)).filter_map(|key| Some((key, view(key)?))).collect();
        wanted.sort_by_key(|(key, _)| (key.corners().iter().sum::<DVec2>().distance(low + high)) as u64);

        let overlaps = |[from, to]: [DVec2; 2]| from.cmplt(high).all() && to.cmpge(low).all();
        self.pieces.retain(|key, _| (key.level == level || !wanted.is_empty()) && overlaps(key.corners()));
        let pool = AsyncComputeTaskPool::get_or_init(TaskPool::new);
        for (key, view) in wanted {
            context.request_repaint();
            if self.drawing.len() < 2 * pool.thread_num() && !self.drawing.contains_key(&key) {
                let of = Arc::clone(subject);
                let task =
                    pool.spawn(async move { MAPPER.with_borrow_mut(|mapper| mapper.draw(&of.world, &of.layer, view)) });
                self.drawing.insert(key, (Arc::clone(subject), task));
            }
        }
    }
}

/// A dot, and a wedge for where it looks.
fn draw_camera(painter: &egui::Painter, at: egui::Pos2, pose: Pose) {
    let edge = |turn: f32| at + egui::Vec2::angled((pose.yaw + 90.0 + turn).to_radians()) * 34.0;
    painter.add(egui::Shape::convex_polygon(
        vec![at, edge(-38.0), edge(0.0), edge(38.0)],
        Color32::from_white_alpha(110),
        (1.0, Color32::WHITE),
    ));
    painter.circle(at, 5.0, theme::ACCENT, (1.5, Color32::BLACK));
}
