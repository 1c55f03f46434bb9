//! A picture of a plane that can be dragged and zoomed: what the map and the heat map share.

pub mod legend;
mod tiles;

use bevy::math::DVec2;
use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Ui};

pub use self::tiles::PlaneSource;
use self::tiles::TileCache;
use crate::app::ui::common::background::ByAddress;
use crate::app::ui::common::theme;
use crate::export::map::{Plane, Reading, is_finite};
use crate::inspect::{Statistics, brief, ticks};
use crate::lod::Pose;
use crate::recipe::Recipe;
use crate::terrain::WORLD_RADIUS;

const BLOCKS_PER_POINT: std::ops::RangeInclusive<f64> = 0.0625..=4096.0;

/// Places are those of a [`Plane`].
pub struct PlaneView {
    /// `None` follows the camera.
    pub centre: Option<DVec2>,
    pub blocks_per_point: f64,
    tiles: TileCache,
}

/// A sheet as it lies on the screen in this frame.
pub struct PlaneFrame {
    pub response: egui::Response,
    pub painter: egui::Painter,
    pub centre: DVec2,
    /// The place under the pointer.
    pub pointer: Option<DVec2>,
    /// The value, the block or the biome there.
    pub reading: Option<String>,
    plane: Plane,
    blocks_per_point: f64,
}

impl PlaneView {
    /// It is drawn in squares of `tile_side` pixels.
    pub fn new(blocks_per_point: f64, tile_side: u32) -> Self {
        Self { centre: None, blocks_per_point, tiles: TileCache::new(tile_side) }
    }

    /// Stops its work, for as long as it is not shown.
    pub fn cancel(&mut self) {
        self.tiles.cancel();
    }

    /// Of what is in sight, with the world that they are of.
    pub fn statistics(&self) -> Option<(&Statistics, &Recipe)> {
        self.tiles.statistics()
    }

    /// Shows `source`, which lies on `plane`, with the camera marked. An upright one ends where the world does.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        size: egui::Vec2,
        source: &ByAddress<PlaneSource>,
        plane: Plane,
        pose: Pose,
    ) -> PlaneFrame {
        let (response, painter) = ui.allocate_painter(size, egui::Sense::CLICK | egui::Sense::DRAG);
        let (recipe, radius) = (source.world.recipe(), WORLD_RADIUS as f64);
        let [least, most] = [[-radius, recipe.ceiling().into(), -radius], [radius, recipe.min_y.into(), radius]]
            .map(|corner| DVec2::from(plane.place(corner)));
        let home = DVec2::from(plane.place([pose.at[0], f64::from(recipe.min_y + recipe.ceiling()) / 2.0, pose.at[2]]));
        let blocks = |points: egui::Vec2| DVec2::new(points.x.into(), points.y.into());

        let mut centre = self.centre.unwrap_or(home) - blocks(response.drag_delta()) * self.blocks_per_point;
        let pointer = response.hover_pos().map(|pointer| blocks(pointer - response.rect.center()));
        if let Some(pointer) = pointer {
            let zoom = ui
                .input(|input| f64::from(input.zoom_delta()) * (f64::from(input.smooth_scroll_delta.y) / 160.0).exp2());
            let scale = (self.blocks_per_point / zoom).clamp(*BLOCKS_PER_POINT.start(), *BLOCKS_PER_POINT.end());
            // What is under the pointer stays there.
            centre += pointer * (std::mem::replace(&mut self.blocks_per_point, scale) - scale);
        }
        let half = blocks(size) / 2.0 * self.blocks_per_point;
        if plane.is_upright() {
            // No more than need be of what is above and below the world comes into sight.
            centre.y = centre.y.clamp(home.y.min(least.y + half.y), home.y.max(most.y - half.y));
        }
        let (centre, blocks_per_point) = (centre.clamp(least, most), self.blocks_per_point);
        self.centre = (self.centre.is_some() || centre != home).then_some(centre);

        let level = (blocks_per_point / f64::from(ui.pixels_per_point())).log2();
        let level = if source.has_lines { (level + 0.1).floor() } else { level.round().max(0.0) } as i32;
        let corners = [centre - half, centre + half].map(|corner| corner.clamp(least, most));
        self.tiles.refresh(ui.ctx(), source, level, corners);

        let tiles = self.tiles.stacked(level);
        let pointer = pointer.map(|pointer| centre + pointer * blocks_per_point);
        let pointer = pointer.filter(|place| place.cmpge(least).all() && place.cmplt(most).all());
        let reading = pointer.and_then(|place| {
            tiles.iter().rev().find_map(|tile| describe(tile.reading(place)?, tile.source.world.recipe()))
        });
        let shown = PlaneFrame { response, painter, centre, pointer, reading, plane, blocks_per_point };
        shown.painter.rect_filled(shown.response.rect, 0, ui.visuals().extreme_bg_color);
        let on_screen = |corners: [DVec2; 2]| Rect::from_points(&corners.map(|corner| shown.on_screen(corner)));
        let (painter, whole) =
            (shown.painter.with_clip_rect(on_screen(corners)), Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::ONE));
        for tile in tiles {
            painter.image(tile.texture.id(), on_screen(tile.view.corners().map(DVec2::from)), whole, Color32::WHITE);
        }
        shown.draw_camera(pose);
        shown
    }
}

fn describe(reading: Reading, recipe: &Recipe) -> Option<String> {
    match reading {
        Reading::Value(value) if is_finite(value) => Some(brief(value.into(), 5)),
        Reading::Value(_) => Some("not finite".into()),
        Reading::Block(block) => recipe.palette.blocks().get(usize::from(block.0)).map(|block| block.name.clone()),
        Reading::Biome(biome) => recipe.biomes.get(usize::from(biome)).map(|biome| biome.name.clone()),
    }
}

impl PlaneFrame {
    /// Names it for screen readers.
    pub fn name(&self, label: &str) {
        self.response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, label));
    }

    pub fn on_screen(&self, place: DVec2) -> egui::Pos2 {
        let points = ((place - self.centre) / self.blocks_per_point).as_vec2();
        self.response.rect.center() + egui::vec2(points.x, points.y)
    }

    /// A dot, and a wedge for where it looks. On an upright plane the dot stays in sight when the camera is
    /// above or below the picture.
    fn draw_camera(&self, pose: Pose) {
        let mut at = self.on_screen(self.plane.place(pose.at).into());
        let (mut heading, mut reach) = ((pose.yaw + 90.0).to_radians(), 34.0);
        if self.plane.is_upright() {
            let [right, down] = self.plane.place(pose.axes()[2].as_dvec3().into());
            (heading, reach) = (down.atan2(right) as f32, reach * right.hypot(down) as f32);
            at.y = self.response.rect.y_range().shrink(6.0).clamp(at.y);
        }
        let edge = |turn: f32| at + egui::Vec2::angled(heading + turn.to_radians()) * reach;
        let wedge = vec![at, edge(-38.0), edge(0.0), edge(38.0)];
        self.painter.add(egui::Shape::convex_polygon(wedge, Color32::from_white_alpha(110), (1.0, Color32::WHITE)));
        self.painter.circle(at, 5.0, theme::ACCENT, (1.5, Color32::BLACK));
    }

    /// Coordinates along its bottom and its left edge.
    pub fn draw_axes(&self) {
        let frame = self.response.rect;
        for (side, axis) in self.plane.axes().into_iter().enumerate() {
            let middle = self.plane.flip(self.centre.into())[side];
            // The corner where the two axes meet stays free.
            let half = f64::from(frame.size()[side] / 2.0 - 20.0) * self.blocks_per_point;
            let gap = if side == 0 { 36.0 + 6.0 * (middle.abs() + half).log10() } else { 36.0 };
            for tick in ticks(middle - half..middle + half, gap * self.blocks_per_point) {
                let on_screen = self.on_screen(self.plane.flip([tick; 2]).into());
                let (foot, inwards, anchor) = match side {
                    0 => (egui::pos2(on_screen.x, frame.bottom()), egui::vec2(0.0, -5.0), Align2::CENTER_BOTTOM),
                    _ => (egui::pos2(frame.left(), on_screen.y), egui::vec2(5.0, 0.0), Align2::LEFT_CENTER),
                };
                let text = format!("{} {tick}", Plane::letter(axis));
                let text = self.painter.layout_no_wrap(text, FontId::proportional(10.0), Color32::WHITE);
                let plate = anchor.anchor_size(foot + inwards, text.size() + egui::vec2(6.0, 0.0));
                self.painter.line_segment([foot, foot + inwards], (2.0, Color32::from_black_alpha(170)));
                self.painter.rect_filled(plate, 3, Color32::from_black_alpha(205));
                self.painter.galley(plate.min + egui::vec2(3.0, 0.0), text, Color32::WHITE);
            }
        }
    }
}
