//! A spline drawn as a curve, with handles on its points and on the chosen point's slope.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Color32, CursorIcon, Pos2, Rect, Response, Sense, Ui};
use egui_plot::{AxisHints, Line, LineStyle, PlotBounds, PlotPoint, PlotPoints, PlotResponse, PlotTransform, VLine};

use crate::app::ui::common::theme;
use crate::app::ui::editor::widgets::FUNCTION;
use crate::edit::rounded;
use crate::formula::{Curve, PointNumbers};

const SAMPLES: usize = 400;
const HANDLE_SIZE: f32 = 14.0;
const SLOPE_ARM: f32 = 42.0;
/// A point moves along an axis only once the pointer has gone this far along it.
const DEAD_ZONE: f32 = 4.0;

/// A curve as numbers.
pub struct PlotData {
    pub points: Vec<PointNumbers>,
    /// The points again, with each inner coordinate at either of its ends.
    pub others: Vec<Vec<PointNumbers>>,
    pub is_nested: Vec<bool>,
    /// The coordinate's value at the camera.
    pub at_camera: f64,
}

/// What is done to the chosen point.
pub enum Gesture {
    /// With how far its numbers have moved since the drag began.
    Drag(PointNumbers),
    Add(PointNumbers),
    Remove,
    Open,
}

#[derive(Default)]
pub struct Plot {
    /// The view is fitted once, so that it holds still under a drag.
    is_fitted: bool,
    before_drag: PointNumbers,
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
        let points = self.others.iter().flatten().chain(&self.points);
        let numbers = points.map(field).filter(|number| number.abs() < 1e30);
        let low = numbers.clone().reduce(f64::min).unwrap_or_default();
        let high = numbers.reduce(f64::max).unwrap_or_default();
        let margin = if low < high { (high - low) * margin_share } else { low.abs().max(1.0) };
        low - margin..=high + margin
    }
}

impl Plot {
    /// Draws the axes, the curves and the line at the camera.
    fn draw(&mut self, ui: &mut Ui, data: &PlotData) -> PlotResponse<()> {
        let plot = egui_plot::Plot::new("spline").allow_double_click_reset(false).allow_boxed_zoom(false);
        let plot = plot
            .show_x(false)
            .show_y(false)
            .show_crosshair(false)
            .custom_y_axes(vec![AxisHints::new_y().label_spacing(10.0..=14.0).min_thickness(30.0)])
            .min_size([100.0, 60.0].into());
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
            plot.vline(VLine::new("", data.at_camera).color(Color32::GRAY).style(LineStyle::dashed_loose()));
            plot.line(line(&data.points).color(theme::ACCENT).width(2.0));
        });
        let frame = *shown.transform.frame();
        let label_at = egui::pos2(shown.transform.position_from_point_x(data.at_camera) + 4.0, frame.top() + 3.0);
        ui.painter_at(frame).text(
            label_at,
            egui::Align2::LEFT_TOP,
            "camera",
            egui::FontId::proportional(10.5),
            Color32::GRAY,
        );
        shown
    }

    /// Draws the plot and its handles. A click on a point changes `chosen`.
    pub fn show(&mut self, ui: &mut Ui, data: &PlotData, chosen: &mut usize) -> Option<Gesture> {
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
        gesture = self.slope_handles(ui, &transform, data.points[*chosen]).or(gesture);
        for index in 0..data.points.len() {
            gesture = self.point_handle(ui, &transform, data, index, chosen).or(gesture);
        }
        gesture
    }

    fn point_handle(
        &mut self,
        ui: &mut Ui,
        transform: &PlotTransform,
        data: &PlotData,
        index: usize,
        chosen: &mut usize,
    ) -> Option<Gesture> {
        let point = data.points[index];
        let is_nested = data.is_nested[index];
        let centre = on_screen(transform, point);
        let handle = handle(ui, *transform.frame(), centre, format!("Point {}", index + 1));
        if handle.is_pointer_button_down_on() || handle.clicked() || handle.secondary_clicked() {
            *chosen = index;
        }
        let mut gesture = None;
        if let Some(moved) = self.drag(&handle, point) {
            gesture = Some(Gesture::Drag(self.offsets(transform, data, index, moved)));
        } else if handle.double_clicked() && is_nested {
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
        } else if index == *chosen || handle.hovered() {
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

    /// What a drag by `moved` on the screen adds to the point at `index`. The point stops short of its neighbours, so
    /// a drag never puts the points out of order.
    fn offsets(&self, transform: &PlotTransform, data: &PlotData, index: usize, moved: egui::Vec2) -> PointNumbers {
        let [step_x, step_y] = transform.dvalue_dpos().map(f64::abs);
        let beyond_dead_zone = |distance: f32| if distance.abs() < DEAD_ZONE { 0.0 } else { f64::from(distance) };
        let distance_to = |neighbour: &PointNumbers| neighbour.location - self.before_drag.location;
        let least = data.points[..index].last().map_or(f64::MIN, |previous| (distance_to(previous) + step_x).min(0.0));
        let most = data.points.get(index + 1).map_or(f64::MAX, |next| (distance_to(next) - step_x).max(0.0));
        PointNumbers {
            location: rounded((beyond_dead_zone(moved.x) * step_x).clamp(least, most), step_x),
            value: rounded(-beyond_dead_zone(moved.y) * step_y, step_y),
            slope: 0.0,
        }
    }

    fn slope_handles(&mut self, ui: &mut Ui, transform: &PlotTransform, numbers: PointNumbers) -> Option<Gesture> {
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
            if let Some(pointer) = self.drag(&handle, numbers).and(handle.interact_pointer_pos()) {
                let reach = (pointer - centre) * side;
                let slope = (f64::from(reach.y) / up) / (f64::from(reach.x.max(2.0)) / across);
                let offset = rounded(slope, (across / up).abs() / 20.0) - self.before_drag.slope;
                gesture = Some(Gesture::Drag(PointNumbers { slope: offset, ..PointNumbers::default() }));
            }
        }
        gesture
    }

    /// How far a handle has been dragged, if it is being dragged.
    fn drag(&mut self, handle: &Response, numbers: PointNumbers) -> Option<egui::Vec2> {
        if handle.drag_started() {
            self.before_drag = numbers;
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
