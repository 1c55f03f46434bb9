//! A tiled picture of a plane through the world, which can be panned and zoomed. The map and the heat map use it.

pub mod legend;
mod tiles;

use bevy::math::DVec2;
use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, Ui};

pub use self::tiles::SourceCache;
use self::tiles::{ImageTile, PlaneSource, TileCache};
use crate::address::ByAddress;
use crate::app::ui::common::theme;
use crate::export::map::{Plane, Reading, is_finite};
use crate::inspect::{Statistics, brief, ticks};
use crate::lod::Pose;
use crate::recipe::Recipe;
use crate::terrain::WORLD_RADIUS;

const BLOCKS_PER_POINT: std::ops::RangeInclusive<f64> = 0.0625..=4096.0;

/// The part of a plane that lies in the world.
struct Bounds {
    min: DVec2,
    max: DVec2,
    /// The centre of a view that follows the camera.
    home: DVec2,
}

impl Bounds {
    fn new(recipe: &Recipe, plane: Plane, pose: Pose) -> Self {
        let radius = WORLD_RADIUS as f64;
        let middle_y = f64::from(recipe.min_y + recipe.ceiling()) / 2.0;
        Self {
            min: plane.place([-radius, recipe.ceiling().into(), -radius]).into(),
            max: plane.place([radius, recipe.min_y.into(), radius]).into(),
            home: plane.place([pose.at[0], middle_y, pose.at[2]]).into(),
        }
    }

    fn clamp(&self, place: DVec2) -> DVec2 {
        place.clamp(self.min, self.max)
    }

    fn contains(&self, place: DVec2) -> bool {
        place.cmpge(self.min).all() && place.cmplt(self.max).all()
    }
}

/// A *place* is a position on the [`Plane`], in blocks, with y growing down the screen.
pub struct PlaneView {
    /// `None` follows the camera.
    pub centre: Option<DVec2>,
    pub blocks_per_point: f64,
    tiles: TileCache,
}

/// A [`PlaneView`] as it lies on the screen in this frame.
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

    /// Cancels the tiles that are being drawn. Call it while the view is hidden.
    pub fn cancel(&mut self) {
        self.tiles.cancel();
    }

    /// The statistics of the region in sight, and the recipe that they describe.
    pub fn statistics(&self) -> Option<(&Statistics, &Recipe)> {
        self.tiles.statistics()
    }

    /// Shows `source`, which lies on `plane`, with the camera marked. The picture ends where the world does.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        size: egui::Vec2,
        source: &ByAddress<PlaneSource>,
        plane: Plane,
        pose: Pose,
    ) -> PlaneFrame {
        let (response, painter) = ui.allocate_painter(size, egui::Sense::CLICK | egui::Sense::DRAG);
        let bounds = Bounds::new(source.world.recipe(), plane, pose);
        let centre = self.pan_and_zoom(ui, &response, &bounds, plane);
        let blocks_per_point = self.blocks_per_point;

        let level = (blocks_per_point / f64::from(ui.pixels_per_point())).log2();
        let level = if source.has_lines { (level + 0.1).floor() } else { level.round().max(0.0) } as i32;
        let half_size = to_dvec2(size) / 2.0 * blocks_per_point;
        let corners = [bounds.clamp(centre - half_size), bounds.clamp(centre + half_size)];
        self.tiles.refresh(ui.ctx(), source, level, corners);

        let tiles = self.tiles.back_to_front(level);
        let pointer = pointer_offset(&response).map(|offset| centre + offset * blocks_per_point);
        let pointer = pointer.filter(|place| bounds.contains(*place));
        let reading = pointer.and_then(|place| {
            tiles.iter().rev().find_map(|tile| describe(tile.reading(place)?, tile.source.world.recipe()))
        });
        let frame = PlaneFrame { response, painter, centre, pointer, reading, plane, blocks_per_point };
        frame.painter.rect_filled(frame.response.rect, 0, ui.visuals().extreme_bg_color);
        frame.draw_tiles(&tiles, corners);
        frame.draw_camera(pose);
        frame
    }

    /// Applies this frame's drag and scroll, and returns the place at the centre.
    fn pan_and_zoom(&mut self, ui: &Ui, response: &egui::Response, bounds: &Bounds, plane: Plane) -> DVec2 {
        let Bounds { min, max, home } = *bounds;
        let mut centre = self.centre.unwrap_or(home) - to_dvec2(response.drag_delta()) * self.blocks_per_point;
        if let Some(offset) = pointer_offset(response) {
            let zoom = ui
                .input(|input| f64::from(input.zoom_delta()) * (f64::from(input.smooth_scroll_delta.y) / 160.0).exp2());
            let scale = (self.blocks_per_point / zoom).clamp(*BLOCKS_PER_POINT.start(), *BLOCKS_PER_POINT.end());
            // The place under the pointer stays there.
            centre += offset * (self.blocks_per_point - scale);
            self.blocks_per_point = scale;
        }
        if plane.is_upright() {
            // Show as little as possible of the empty space above and below the world.
            let half_height = f64::from(response.rect.height()) / 2.0 * self.blocks_per_point;
            centre.y = centre.y.clamp(home.y.min(min.y + half_height), home.y.max(max.y - half_height));
        }
        let centre = bounds.clamp(centre);
        if self.centre.is_some() || centre != home {
            self.centre = Some(centre);
        }
        centre
    }
}

fn to_dvec2(points: egui::Vec2) -> DVec2 {
    DVec2::new(points.x.into(), points.y.into())
}

/// From the middle of the picture to the pointer, in points.
fn pointer_offset(response: &egui::Response) -> Option<DVec2> {
    Some(to_dvec2(response.hover_pos()? - response.rect.center()))
}

fn describe(reading: Reading, recipe: &Recipe) -> Option<String> {
    match reading {
        Reading::Value(value) if is_finite(value) => Some(brief(value.into(), 5)),
        Reading::Value(_) => Some("not finite".into()),
        Reading::Block(block) => recipe.palette.blocks().get(usize::from(block.0)).map(|block| block.name.clone()),
        Reading::Biome(biome) => recipe.all_biomes().get(usize::from(biome)).map(|biome| biome.name.clone()),
    }
}

impl PlaneFrame {
    /// Names the picture for screen readers.
    pub fn name(&self, label: &str) {
        self.response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, label));
    }

    pub fn on_screen(&self, place: DVec2) -> egui::Pos2 {
        let points = ((place - self.centre) / self.blocks_per_point).as_vec2();
        self.response.rect.center() + egui::vec2(points.x, points.y)
    }

    /// The inverse of [`Self::on_screen`].
    pub fn place_at(&self, point: egui::Pos2) -> DVec2 {
        self.centre + to_dvec2(point - self.response.rect.center()) * self.blocks_per_point
    }

    /// Draws the parts of `tiles` that lie between two corners.
    fn draw_tiles(&self, tiles: &[&ByAddress<ImageTile>], corners: [DVec2; 2]) {
        let screen_rect = |corners: [DVec2; 2]| Rect::from_points(&corners.map(|corner| self.on_screen(corner)));
        let painter = self.painter.with_clip_rect(screen_rect(corners));
        let whole_texture = Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::ONE);
        for tile in tiles {
            painter.image(tile.texture.id(), screen_rect(tile.corners()), whole_texture, Color32::WHITE);
        }
    }

    /// A dot, and a wedge for where the camera looks. On an upright plane the dot stays in sight when the camera is
    /// above or below the picture.
    fn draw_camera(&self, pose: Pose) {
        let mut at = self.on_screen(self.plane.place(pose.at).into());
        let mut heading = (pose.yaw + 90.0).to_radians();
        let mut reach = 34.0;
        if self.plane.is_upright() {
            let [right, down] = self.plane.place(pose.axes()[2].as_dvec3().into());
            heading = down.atan2(right) as f32;
            reach *= right.hypot(down) as f32;
            at.y = self.response.rect.y_range().shrink(6.0).clamp(at.y);
        }
        let edge = |turn: f32| at + egui::Vec2::angled(heading + turn.to_radians()) * reach;
        let wedge = vec![at, edge(-38.0), edge(0.0), edge(38.0)];
        self.painter.add(egui::Shape::convex_polygon(wedge, Color32::from_white_alpha(110), (1.0, Color32::WHITE)));
        self.painter.circle(at, 5.0, theme::ACCENT, (1.5, Color32::BLACK));
    }

    /// Draws coordinates along the bottom and the left edge.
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
                let label_rect = anchor.anchor_size(foot + inwards, text.size() + egui::vec2(6.0, 0.0));
                self.painter.line_segment([foot, foot + inwards], (2.0, Color32::from_black_alpha(170)));
                self.painter.rect_filled(label_rect, 3, Color32::from_black_alpha(205));
                self.painter.galley(label_rect.min + egui::vec2(3.0, 0.0), text, Color32::WHITE);
            }
        }
    }
}
