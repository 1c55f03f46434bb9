//! A spline drawn as a curve, with handles on its points and on the active point's slope, and round the selection.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Align2, Color32, CursorIcon, Pos2, Rect, Response, Sense, Ui};
use egui_plot::{
    AxisHints, HLine, HPlacement, Line, LineStyle, PlotBounds, PlotPoint, PlotPoints, PlotResponse, PlotTransform,
    VLine,
};

use super::selection::Selection;
use crate::app::ui::common::theme;
use crate::app::ui::editor::context::Focus;
use crate::app::ui::editor::widgets::FUNCTION;
use crate::edit::{HeightScale, rounded};
use crate::formula::{Curve, PointNumbers, PointTransform};

const SAMPLES: usize = 400;
const HANDLE_SIZE: f32 = 14.0;
const SLOPE_ARM: f32 = 42.0;
/// A point moves along an axis only once the pointer has gone this far along it.
const DEAD_ZONE: f32 = 4.0;

/// From the selected points to the box round them.
const BOX_MARGIN: f32 = 14.0;
/// Factors are rounded to this.
const SCALE_STEP: f64 = 0.01;
const COLOUR_OF_A: Color32 = Color32::from_rgb(215, 220, 230);
const SEA: Color32 = Color32::from_rgb(70, 130, 190);

/// A curve as numbers.
pub struct PlotData {
    pub points: Vec<PointNumbers>,
    /// The points again, with each inner coordinate at either of its ends.
    pub others: Vec<Vec<PointNumbers>>,
    pub is_nested: Vec<bool>,
    /// The same curve in world A.
    pub in_a: Option<Vec<PointNumbers>>,
    /// The coordinate's value at `focus`.
    pub at_focus: f64,
    pub focus: Focus,
    pub heights: Option<HeightScale>,
    pub sea_level: i32,
}

/// What is done to the active point.
pub enum Gesture {
    /// With what has happened to the whole selection since the drag began.
    Drag(PointTransform),
    Add(PointNumbers),
    Remove,
    Open,
}

#[derive(Default)]
pub struct Plot {
    /// The view is fitted once, so that it holds still under a drag.
    is_fitted: bool,
    /// All points, as they were when the drag began.
    before_drag: Vec<PointNumbers>,
    /// Where a drag that selects began.
    selecting_from: Option<Pos2>,
}

impl PlotData {
    /// A point on the curve, halfway to the next or else beyond the last.
    pub fn point_after(&self, index: usize) -> PointNumbers {
        let at = self.points[index].location;
        let before = index.checked_sub(1).map_or(1.0, |before| at - self.points[before].location);
        let gap = self.points.get(index + 1).map_or(before, |next| next.location - at).abs().max(1e-4);
        self.point_at(rounded(at + gap / 2.0, gap / 100.0), gap / 100.0)
    }

    /// The point that leaves the curve as it is. Its slope is measured over `step`.
    fn point_at(&self, at: f64, step: f64) -> PointNumbers {
        let curve = Curve::function(&self.points);
        let slope = (curve(at + step) - curve(at - step)) / (2.0 * step);
        let shorten =
            |number: f64| if number.is_finite() { rounded(number, number.abs().max(1e-3) / 500.0) } else { 0.0 };
        PointNumbers { location: at, value: shorten(curve(at)), slope: shorten(slope) }
    }

    fn bounds(&self) -> PlotBounds {
        let x = self.extent(|point| point.location, 0.08);
        let y = self.extent(|point| point.value, 0.3);
        PlotBounds::from_min_max([*x.start(), *y.start()], [*x.end(), *y.end()])
    }

    /// The range of one field over all points, widened at each end by this share of its length.
    fn extent(&self, field: fn(&PointNumbers) -> f64, margin_share: f64) -> RangeInclusive<f64> {
        let points = self.others.iter().chain(&self.in_a).flatten().chain(&self.points);
        let numbers = points.map(field).filter(|number| number.abs() < 1e30);
        let low = numbers.clone().reduce(f64::min).unwrap_or_default();
        let high = numbers.reduce(f64::max).unwrap_or_default();
        let margin = if low < high { (high - low) * margin_share } else { low.abs().max(1.0) };
        low - margin..=high + margin
    }
}

impl Plot {
    /// Draws the axes, the curves and the line at the focus.
    fn draw(&mut self, ui: &mut Ui, data: &PlotData) -> PlotResponse<()> {
        let axis = || AxisHints::new_y().label_spacing(10.0..=14.0).min_thickness(30.0);
        let in_blocks = |heights: HeightScale| {
            axis()
                .placement(HPlacement::Right)
                .min_thickness(40.0)
                .formatter(move |mark, _| format!("y {:.0}", heights.y_of(mark.value)))
        };
        let is_selecting = self.selecting_from.is_some() || ui.input(|input| input.modifiers.shift);
        let plot = egui_plot::Plot::new("spline").allow_double_click_reset(false).allow_boxed_zoom(false);
        let plot = plot
            .allow_drag(!is_selecting)
            .show_x(false)
            .show_y(false)
            .show_crosshair(false)
            .custom_y_axes([axis()].into_iter().chain(data.heights.map(in_blocks)).collect())
            .min_size([100.0, 60.0].into());
        let sea = data.heights.map(|heights| heights.value_at(data.sea_level.into()));
        let shown = plot.grid_color(Color32::from_gray(58)).grid_spacing(7.0..=120.0).show(ui, |plot| {
            let bounds = if self.is_fitted { plot.plot_bounds() } else { data.bounds() };
            if !self.is_fitted {
                plot.set_plot_bounds(bounds);
                self.is_fitted = true;
            }
            let line = |points| {
                Line::new("", PlotPoints::from_explicit_callback(Curve::function(points), bounds.range_x(), SAMPLES))
            };
            for other in &data.others {
                plot.line(line(other).color(FUNCTION.gamma_multiply(0.3)));
            }
            if let Some(sea) = sea {
                plot.hline(HLine::new("", sea).color(SEA));
            }
            plot.vline(VLine::new("", data.at_focus).color(Color32::GRAY).style(LineStyle::dashed_loose()));
            if let Some(points) = &data.in_a {
                plot.line(line(points).color(COLOUR_OF_A).width(1.5).style(LineStyle::dashed_dense()));
            }
            plot.line(line(&data.points).color(theme::ACCENT).width(2.0));
        });
        let frame = *shown.transform.frame();
        let painter = ui.painter_at(frame);
        let label = |at, anchor, text, colour| painter.text(at, anchor, text, egui::FontId::proportional(10.5), colour);
        let at_focus = egui::pos2(shown.transform.position_from_point_x(data.at_focus) + 4.0, frame.top() + 3.0);
        label(at_focus, Align2::LEFT_TOP, data.focus.name(), Color32::GRAY);
        if let Some(sea) = sea {
            label(
                egui::pos2(frame.left() + 4.0, shown.transform.position_from_point_y(sea)),
                Align2::LEFT_BOTTOM,
                "sea",
                SEA,
            );
        }
        if data.in_a.is_some() {
            let key =
                label(frame.right_bottom() - egui::vec2(5.0, 4.0), Align2::RIGHT_BOTTOM, "Dashed: A", COLOUR_OF_A);
            let key = ui.interact(key, ui.id().with("A"), Sense::hover());
            key.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, "Dashed: A"));
        }
        shown
    }

    /// Draws the plot and its handles.
    pub fn show(&mut self, ui: &mut Ui, data: &PlotData, selection: &mut Selection) -> Option<Gesture> {
        let PlotResponse { transform, response, .. } = self.draw(ui, data);
        let mut gesture = None;
        if response.double_clicked()
            && let Some(pointer) = response.interact_pointer_pos()
        {
            let [step_x, step_y] = transform.dvalue_dpos().map(f64::abs);
            let PlotPoint { x, y } = transform.value_from_position(pointer);
            let on_curve = data.point_at(rounded(x, step_x), step_x);
            gesture = Some(Gesture::Add(PointNumbers { value: rounded(y, step_y), ..on_curve }));
        }
        self.select_in_box(ui, &response, &transform, data, selection);
        gesture = if selection.points().len() == 1 {
            self.slope_handles(ui, &transform, data, selection.active()).or(gesture)
        } else {
            self.scale_handles(ui, &transform, data, selection).or(gesture)
        };
        for index in 0..data.points.len() {
            gesture = self.point_handle(ui, &transform, data, index, selection).or(gesture);
        }
        gesture
    }

    /// A drag on the background with Shift selects the points in a box, and a click leaves only the active one.
    fn select_in_box(
        &mut self,
        ui: &Ui,
        background: &Response,
        transform: &PlotTransform,
        data: &PlotData,
        selection: &mut Selection,
    ) {
        if background.clicked() {
            *selection = Selection::only(selection.active());
        }
        if background.drag_started() && ui.input(|input| input.modifiers.shift) {
            self.selecting_from = ui.input(|input| input.pointer.press_origin());
        }
        self.selecting_from.take_if(|_| !background.dragged());
        let Some((from, to)) = self.selecting_from.zip(background.interact_pointer_pos()) else { return };
        let area = Rect::from_two_pos(from, to);
        ui.painter_at(*transform.frame()).rect_filled(area, 0, Color32::from_white_alpha(16));
        let inside = (0..data.points.len()).filter(|&index| area.contains(on_screen(transform, data.points[index])));
        *selection = Selection::of(inside).unwrap_or_else(|| Selection::only(selection.active()));
    }

    fn point_handle(
        &mut self,
        ui: &mut Ui,
        transform: &PlotTransform,
        data: &PlotData,
        index: usize,
        selection: &mut Selection,
    ) -> Option<Gesture> {
        let point = data.points[index];
        let is_nested = data.is_nested[index];
        let centre = on_screen(transform, point);
        let handle = handle(ui, *transform.frame(), centre, format!("Point {}", index + 1));
        let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        if handle.clicked() && adds {
            selection.toggle(index);
        } else if handle.clicked() || handle.secondary_clicked() {
            *selection = Selection::only(index);
        } else if handle.dragged() || (handle.is_pointer_button_down_on() && !adds) {
            selection.activate(index);
        }
        let mut gesture = None;
        if let Some(moved) = self.drag(&handle, data) {
            gesture = Some(Gesture::Drag(self.shift(transform, selection, moved)));
        } else if handle.double_clicked() && is_nested && !adds {
            gesture = Some(Gesture::Open);
        }
        handle.context_menu(|ui| {
            if ui.button("Remove point").clicked() {
                gesture = Some(Gesture::Remove);
            }
        });

        let is_out_of_order = index > 0 && point.location < data.points[index - 1].location;
        let colour = if is_out_of_order {
            theme::ERROR
        } else if selection.points().contains(&index) || handle.hovered() {
            Color32::WHITE
        } else {
            theme::ACCENT
        };
        let painter = ui.painter_at(*transform.frame());
        painter.circle(centre, if is_nested { 2.5 } else { 4.5 }, colour, egui::Stroke::NONE);
        if is_nested {
            painter.circle_stroke(centre, 6.0, (1.5, colour));
        }
        gesture
    }

    /// What a drag by `moved` on the screen does to the selection. Points stop short of their neighbours, so a drag
    /// never puts them out of order.
    fn shift(&self, transform: &PlotTransform, selection: &Selection, moved: egui::Vec2) -> PointTransform {
        let [step_x, step_y] = transform.dvalue_dpos().map(f64::abs);
        let beyond_dead_zone = |distance: f32| if distance.abs() < DEAD_ZONE { 0.0 } else { f64::from(distance) };
        let across = selection.limited(&self.before_drag, |_| 1.0, step_x, beyond_dead_zone(moved.x) * step_x);
        PointTransform::shift(PointNumbers {
            location: rounded(across, step_x),
            value: rounded(-beyond_dead_zone(moved.y) * step_y, step_y),
            slope: 0.0,
        })
    }

    /// A box round the selection, with a handle on each side that scales it about the opposite side.
    fn scale_handles(
        &mut self,
        ui: &mut Ui,
        transform: &PlotTransform,
        data: &PlotData,
        selection: &Selection,
    ) -> Option<Gesture> {
        let frame = *transform.frame();
        let selected = Vec::from_iter(selection.points().iter().map(|&index| on_screen(transform, data.points[index])));
        let outline = Rect::from_points(&selected).expand(BOX_MARGIN);
        let painter = ui.painter_at(frame);
        painter.rect_stroke(outline, 0, (1.0, Color32::from_white_alpha(60)), egui::StrokeKind::Middle);
        let [per_x, per_y] = transform.dvalue_dpos();
        let mut gesture = None;
        for (name, at, is_across, is_high) in [
            ("Scale, left side", outline.left_center(), true, false),
            ("Scale, right side", outline.right_center(), true, true),
            ("Scale, bottom", outline.center_bottom(), false, false),
            ("Scale, top", outline.center_top(), false, true),
        ] {
            let at = frame.shrink(4.0).clamp(at);
            painter.rect_filled(Rect::from_center_size(at, egui::Vec2::splat(7.0)), 1, Color32::LIGHT_GRAY);
            let Some(moved) = self.drag(&handle(ui, frame, at, name.into()), data) else { continue };
            let field: fn(&PointNumbers) -> f64 = if is_across { |point| point.location } else { |point| point.value };
            let (low, high) = selection.extent(&self.before_drag, field).into_inner();
            let (pivot, side) = if is_high { (low, high) } else { (high, low) };
            let moved = if is_across { f64::from(moved.x) * per_x } else { f64::from(moved.y) * per_y };
            let growth = if low < high { rounded(moved / (side - pivot), SCALE_STEP) } else { 0.0 };
            let pivot_point = PointNumbers { location: pivot, value: pivot, slope: 0.0 };
            gesture = Some(Gesture::Drag(if is_across {
                let growth = selection.limited(&self.before_drag, |location| location - pivot, per_x, growth);
                PointTransform::scale((1.0 + growth).max(SCALE_STEP), 1.0, pivot_point)
            } else {
                PointTransform::scale(1.0, 1.0 + growth, pivot_point)
            }));
        }
        gesture
    }

    fn slope_handles(
        &mut self,
        ui: &mut Ui,
        transform: &PlotTransform,
        data: &PlotData,
        index: usize,
    ) -> Option<Gesture> {
        let numbers = data.points[index];
        let centre = on_screen(transform, numbers);
        let [across, up] = transform.dpos_dvalue();
        let frame = *transform.frame();
        let arm = egui::vec2(across as f32, (up * numbers.slope) as f32).normalized() * SLOPE_ARM;
        let painter = ui.painter_at(frame);
        let mut gesture = None;
        painter.line_segment([centre - arm, centre + arm], (1.0, Color32::LIGHT_GRAY));
        for (side, name) in [(-1.0, "Slope, left end"), (1.0, "Slope, right end")] {
            let handle = handle(ui, frame, centre + side * arm, name.into());
            painter.rect_filled(
                Rect::from_center_size(centre + side * arm, egui::Vec2::splat(6.0)),
                1,
                Color32::LIGHT_GRAY,
            );
            if let Some(pointer) = self.drag(&handle, data).and(handle.interact_pointer_pos()) {
                let reach = (pointer - centre) * side;
                let slope = (f64::from(reach.y) / up) / (f64::from(reach.x.max(2.0)) / across);
                let offset = rounded(slope, (across / up).abs() / 20.0) - self.before_drag.get(index)?.slope;
                gesture = Some(Gesture::Drag(PointTransform::shift(PointNumbers {
                    slope: offset,
                    ..PointNumbers::default()
                })));
            }
        }
        gesture
    }

    /// How far a handle has been dragged, if it is being dragged.
    fn drag(&mut self, handle: &Response, data: &PlotData) -> Option<egui::Vec2> {
        if handle.drag_started() {
            self.before_drag.clone_from(&data.points);
        }
        if handle.dragged_by(egui::PointerButton::Primary) { handle.total_drag_delta() } else { None }
    }
}

fn on_screen(transform: &PlotTransform, point: PointNumbers) -> Pos2 {
    transform.position_from_point(&PlotPoint::new(point.location, point.value))
}

/// An area that can be dragged. Outside `frame` it cannot be grabbed, but a drag that has begun goes on.
fn handle(ui: &mut Ui, frame: Rect, centre: Pos2, name: String) -> Response {
    let size = if frame.contains(centre) { HANDLE_SIZE } else { 0.0 };
    let centre = if centre.is_finite() { frame.clamp(centre) } else { frame.min };
    let id = ui.id().with(&name);
    let handle = ui.interact(Rect::from_center_size(centre, egui::Vec2::splat(size)), id, Sense::CLICK | Sense::DRAG);
    handle.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
    handle.on_hover_cursor(CursorIcon::Grab)
}
