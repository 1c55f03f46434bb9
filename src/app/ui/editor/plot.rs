//! A spline drawn as a curve, with handles on its points and on the chosen point's slope.

use bevy_egui::egui::{self, Color32, CursorIcon, Pos2, Rect, Response, Sense, Ui};
use egui_plot::{AxisHints, Line, LineStyle, PlotBounds, PlotPoint, PlotPoints, PlotTransform, VLine};

use super::formula::FUNCTION;
use super::theme;
use crate::edit::rounded;
use crate::formula::Curve;

const SAMPLES: usize = 400;
const HANDLE_SIZE: f32 = 14.0;
const SLOPE_ARM: f32 = 42.0;
/// A point moves along an axis only once the pointer has gone this far along it.
const SLACK: f32 = 4.0;

/// The location, value and slope of a point.
type Numbers = [f64; 3];

pub struct Figure {
    pub points: Vec<Numbers>,
    /// The points again, with each inner coordinate at either of its ends.
    pub others: Vec<Vec<Numbers>>,
    pub is_nested: Vec<bool>,
    /// The coordinate's value at the camera.
    pub here: f64,
}

/// What is done to the chosen point.
pub enum Gesture {
    /// With how far its numbers have moved since the drag began.
    Drag(Numbers),
    Add(Numbers),
    Remove,
    Open,
}

#[derive(Default)]
pub struct Plot {
    /// The view is fitted once, so that it holds still under a drag.
    is_fitted: bool,
    before_drag: Numbers,
}

impl Figure {
    /// A point on the curve, halfway to the next or else beyond the last.
    pub fn point_after(&self, index: usize) -> Numbers {
        let at = self.points[index][0];
        let before = index.checked_sub(1).map_or(1.0, |before| at - self.points[before][0]);
        let gap = self.points.get(index + 1).map_or(before, |next| next[0] - at).abs().max(1e-4);
        self.point_at(rounded(at + gap / 2.0, gap / 100.0), gap / 100.0)
    }

    /// The point that leaves the curve as it is. Its slope is measured over `step`.
    fn point_at(&self, at: f64, step: f64) -> Numbers {
        let curve = Curve::function(&self.points);
        let slope = (curve(at + step) - curve(at - step)) / (2.0 * step);
        let [value, slope] =
            [curve(at), slope].map(|it| if it.is_finite() { rounded(it, it.abs().max(1e-3) / 500.0) } else { 0.0 });
        [at, value, slope]
    }

    fn bounds(&self) -> PlotBounds {
        let [across, up] = [0, 1].map(|axis| {
            let numbers = || {
                self.others.iter().chain([&self.points]).flatten().map(|point| point[axis]).filter(|it| it.abs() < 1e30)
            };
            let [low, high] = [f64::min, f64::max].map(|pick| numbers().reduce(pick).unwrap_or_default());
            let margin = if low < high { (high - low) * [0.08, 0.3][axis] } else { low.abs().max(1.0) };
            [low - margin, high + margin]
        });
        PlotBounds::from_min_max([across[0], up[0]], [across[1], up[1]])
    }
}

impl Plot {
    pub fn show(&mut self, ui: &mut Ui, figure: &Figure, chosen: &mut usize) -> Option<Gesture> {
        let plot = egui_plot::Plot::new("spline").allow_double_click_reset(false).allow_boxed_zoom(false);
        let plot = plot
            .show_x(false)
            .show_y(false)
            .show_crosshair(false)
            .custom_y_axes(vec![AxisHints::new_y().label_spacing(10.0..=14.0).min_thickness(30.0)])
            .min_size([100.0, 60.0].into());
        let shown = plot.grid_color(Color32::from_gray(58)).grid_spacing(7.0..=120.0).show(ui, |plot| {
            let is_fitted = std::mem::replace(&mut self.is_fitted, true);
            let bounds = if is_fitted { plot.plot_bounds() } else { figure.bounds() };
            if !is_fitted {
                plot.set_plot_bounds(bounds);
            }
            let line = |points| {
                Line::new("", PlotPoints::from_explicit_callback(Curve::function(points), bounds.range_x(), SAMPLES))
            };
            figure.others.iter().for_each(|other| plot.line(line(other).color(FUNCTION.gamma_multiply(0.3))));
            plot.vline(VLine::new("", figure.here).color(Color32::GRAY).style(LineStyle::dashed_loose()));
            plot.line(line(&figure.points).color(theme::ACCENT).width(2.0));
        });
        let (transform, frame) = (&shown.transform, *shown.transform.frame());
        let (painter, [step_x, step_y]) = (ui.painter_at(frame), transform.dvalue_dpos().map(f64::abs));
        let here = egui::pos2(transform.position_from_point_x(figure.here) + 4.0, frame.top() + 3.0);
        painter.text(here, egui::Align2::LEFT_TOP, "camera", egui::FontId::proportional(10.5), Color32::GRAY);

        let clicked = shown.response.interact_pointer_pos().filter(|_| shown.response.double_clicked());
        let mut gesture = clicked.map(|pointer| transform.value_from_position(pointer)).map(|PlotPoint { x, y }| {
            let [at, _, slope] = figure.point_at(rounded(x, step_x), step_x);
            Gesture::Add([at, rounded(y, step_y), slope])
        });
        gesture = self.slope(ui, transform, figure.points[*chosen]).or(gesture);
        for (index, &numbers) in figure.points.iter().enumerate() {
            let centre = on_screen(transform, numbers);
            let handle = handle(ui, frame, centre, format!("Point {}", index + 1));
            if handle.is_pointer_button_down_on() || handle.clicked() || handle.secondary_clicked() {
                *chosen = index;
            }
            if let Some(moved) = self.drag(&handle, numbers) {
                let [across, up] = [moved.x, moved.y].map(|it| if it.abs() < SLACK { 0.0 } else { f64::from(it) });
                // It stops short of its neighbours, so a drag never puts the points out of order.
                let room = |other: Option<usize>| Some(figure.points.get(other?)?[0] - self.before_drag[0]);
                let least = room(index.checked_sub(1)).map_or(f64::MIN, |room| (room + step_x).min(0.0));
                let most = room(Some(index + 1)).map_or(f64::MAX, |room| (room - step_x).max(0.0));
                let offsets =
                    [rounded((across * step_x).clamp(least, most), step_x), rounded(-up * step_y, step_y), 0.0];
                gesture = Some(Gesture::Drag(offsets));
            } else if handle.double_clicked() && figure.is_nested[index] {
                gesture = Some(Gesture::Open);
            }
            handle.context_menu(|ui| {
                gesture = ui.button("Remove point").clicked().then_some(Gesture::Remove).or(gesture.take())
            });

            let is_misplaced = index > 0 && numbers[0] < figure.points[index - 1][0];
            let colour = match () {
                () if is_misplaced => theme::ERROR,
                () if index == *chosen || handle.hovered() => Color32::WHITE,
                () => theme::ACCENT,
            };
            painter.circle(centre, if figure.is_nested[index] { 2.5 } else { 4.5 }, colour, egui::Stroke::NONE);
            if figure.is_nested[index] {
                painter.circle_stroke(centre, 6.0, (1.5, colour));
            }
        }
        gesture
    }

    fn slope(&mut self, ui: &mut Ui, transform: &PlotTransform, numbers: Numbers) -> Option<Gesture> {
        let (centre, [across, up], frame) =
            (on_screen(transform, numbers), transform.dpos_dvalue(), *transform.frame());
        let arm = egui::vec2(across as f32, (up * numbers[2]) as f32).normalized() * SLOPE_ARM;
        let (painter, mut gesture) = (ui.painter_at(frame), None);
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
                gesture =
                    Some(Gesture::Drag([0.0, 0.0, rounded(slope, (across / up).abs() / 20.0) - self.before_drag[2]]));
            }
        }
        gesture
    }

    /// How far a handle has been dragged, if it is being dragged.
    fn drag(&mut self, handle: &Response, numbers: Numbers) -> Option<egui::Vec2> {
        if handle.drag_started() {
            self.before_drag = numbers;
        }
        handle.total_drag_delta().filter(|_| handle.dragged_by(egui::PointerButton::Primary))
    }
}

fn on_screen(transform: &PlotTransform, [at, value, _]: Numbers) -> Pos2 {
    transform.position_from_point(&PlotPoint::new(at, value))
}

/// Something to take hold of. Outside `frame` it cannot be reached, but a drag goes on.
fn handle(ui: &mut Ui, frame: Rect, centre: Pos2, name: String) -> Response {
    let size = if frame.contains(centre) { HANDLE_SIZE } else { 0.0 };
    let (centre, id) = (if centre.is_finite() { frame.clamp(centre) } else { frame.min }, ui.id().with(&name));
    let handle = ui.interact(Rect::from_center_size(centre, egui::Vec2::splat(size)), id, Sense::CLICK | Sense::DRAG);
    handle.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
    handle.on_hover_cursor(CursorIcon::Grab)
}
