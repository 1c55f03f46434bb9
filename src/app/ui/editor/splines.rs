//! The Splines tab: which curve is on show, the numbers of its points, and where its inputs stand.

use std::collections::HashMap;

use bevy_egui::egui::{self, Ui};

use super::plot::{Figure, Gesture, Plot};
use super::readings::{Readings, Values};
use super::{EditorContext, entries, foot, icon, shortest, unreadable};
use crate::app::ui::common::widgets::{reset_button, row};
use crate::edit::{Function, rounded};
use crate::formula::{Curve, Written, number};

const HINT: &str = "Drag points and slopes. Double-click to add a point, or to open a ring: a nested spline";

#[derive(Default)]
pub struct SplinesTab {
    function: String,
    /// Of the spline on show.
    path: Vec<usize>,
    point: usize,
    /// Where the user has put the inner coordinates. The rest are as at the camera.
    inputs: HashMap<String, f64>,
    plot: Plot,
    at_camera: Readings,
    /// The formula when a drag began. Working from it keeps rounding from adding up.
    before_drag: Option<Written>,
}

impl SplinesTab {
    pub fn aim(&mut self, function: &str, path: Vec<usize>) {
        (self.function, self.path, self.point, self.plot) = (function.into(), path, 0, Plot::default());
    }

    pub fn show(&mut self, ui: &mut Ui, tools: &mut Ui, desk: &mut EditorContext, function: &Function) {
        let written = Written::parse(function.text());
        let outermost = written.as_ref().map(Written::curves).unwrap_or_default();
        let curve_at = |path: &[usize]| Curve::of(written.as_ref().ok()?.at(path)?);
        if self.function != function.name || curve_at(&self.path).is_none() {
            self.aim(&function.name, outermost.first().cloned().unwrap_or_default());
        }
        let Some(curve) = curve_at(&self.path) else {
            return match &written {
                Err(fault) => unreadable(ui, fault),
                Ok(_) => elsewhere(ui, desk),
            };
        };
        let (top, path) =
            (outermost.iter().rfind(|top| self.path.starts_with(top)).map_or(0, Vec::len), self.path.clone());
        let mut next = None;
        if tools.button("Fit").on_hover_text("Bring the whole curve into view").clicked() {
            self.plot = Plot::default();
        }
        if outermost.len() > 1 {
            let name = |path: &[usize]| {
                let place = outermost.iter().position(|other| other == path).unwrap_or_default() + 1;
                format!("{place}: {}", curve_at(path).map_or("", |curve| shortest(curve.coordinate.text())))
            };
            let choice = egui::ComboBox::from_id_salt("spline").selected_text(name(&path[..top])).truncate();
            let options = |ui: &mut Ui| {
                outermost.iter().for_each(|it| _ = ui.selectable_value(&mut next, Some(it.clone()), name(it)));
            };
            choice.show_ui(tools, options).response.on_hover_text("Which of the function's splines to show");
        }
        ui.horizontal_wrapped(|ui| {
            for end in (top..path.len()).step_by(Curve::path_to_value(0).len()) {
                let Some(outer) = curve_at(&path[..end]) else { continue };
                let at = outer.points.get(path[end + 1]).map_or("", |point| point.fields[0].text());
                let crumb = ui.link(format!("{} = {at}", shortest(outer.coordinate.text())));
                next =
                    crumb.on_hover_text("Back to this spline").clicked().then(|| path[..end].to_vec()).or(next.take());
                ui.weak("›");
            }
            ui.add(egui::Label::new(egui::RichText::new(shortest(curve.coordinate.text())).strong()).truncate());
        });
        // What the outermost spline reads includes what those within it do, so stepping in waits for nothing.
        let curves = curve_at(&path[..top]).into_iter().chain(curve_at(&path));
        let Some(at_camera) = self.at_camera.of(ui.ctx(), desk.form.workbench.good(), desk.camera, curves) else {
            return;
        };
        let inner = self.edit(ui, desk, function, &curve, &at_camera);
        if let Some(path) = next.or(inner.map(|point| [&path[..], &Curve::path_to_value(point)].concat())) {
            self.aim(&function.name, path);
            ui.ctx().request_repaint();
        }
    }

    /// Returns the point whose nested spline is to be opened, if one is.
    fn edit(
        &mut self,
        ui: &mut Ui,
        desk: &mut EditorContext,
        function: &Function,
        curve: &Curve,
        at_camera: &Values,
    ) -> Option<usize> {
        let (inputs, here) = (curve.inputs(), at_camera.of(curve.coordinate.text()));
        let numbers_with = |changed: Option<(&str, f64)>| {
            let changed = |formula: &str| changed.filter(|(name, _)| *name == formula).map(|(_, value)| value);
            curve.numbers(&mut |it| changed(it).or(self.inputs.get(it).copied()).unwrap_or_else(|| at_camera.of(it)))
        };
        let extremes = inputs.iter().flat_map(|&(name, range)| range.into_iter().flatten().map(move |end| (name, end)));
        let figure = Figure {
            points: numbers_with(None),
            others: extremes.map(|extreme| numbers_with(Some(extreme))).collect(),
            is_nested: curve.points.iter().map(|point| Curve::of(point.fields[1]).is_some()).collect(),
            here,
        };

        self.point = self.point.min(curve.points.len() - 1);
        let (mut text, mut gesture) = (None, None);
        foot(ui, &desk.faults(function), HINT, |ui| {
            ui.horizontal_wrapped(|ui| (text, gesture) = self.numbers(ui, curve, &figure));
            for (formula, range) in inputs.iter().filter_map(|&(formula, range)| Some((formula, range?))) {
                self.input(ui, formula, range, at_camera.of(formula));
            }
        });
        match self.plot.show(ui, &figure, &mut self.point).or(gesture) {
            Some(Gesture::Drag(offsets)) => {
                self.before_drag = self.before_drag.take().or_else(|| Written::parse(function.text()).ok());
                let before = self.before_drag.as_ref().and_then(|it| Curve::of(it.at(&self.path)?));
                text = before.filter(|it| self.point < it.points.len()).map(|it| it.moved(self.point, offsets));
            }
            Some(Gesture::Add(numbers)) => {
                self.point = figure.points.iter().take_while(|point| point[0] <= numbers[0]).count();
                text = Some(curve.with_point(self.point, numbers));
            }
            Some(Gesture::Remove) => text = curve.without_point(self.point),
            Some(Gesture::Open) => return Some(self.point),
            None => self.before_drag = None,
        }
        text.iter().for_each(|text| desk.write(function, text));
        None
    }

    /// The row for the chosen point. Returns new text, or what else was asked for.
    fn numbers(&self, ui: &mut Ui, curve: &Curve, figure: &Figure) -> (Option<String>, Option<Gesture>) {
        let (point, is_nested, mut text) = (curve.points[self.point], figure.is_nested[self.point], None);
        let fields =
            [("At", "Where the point is"), ("Value", "Its height"), ("Slope", "How steeply the curve passes it")];
        for (((name, help), term), before) in fields.into_iter().zip(point.fields).zip(figure.points[self.point]) {
            let (label, raises) = (ui.label(name).on_hover_text(help), is_nested && name == "Value");
            let shown = term.number().unwrap_or(rounded(before, 1e-4));
            let mut value = shown;
            let field =
                ui.add_enabled_ui(term.number().is_some() || raises, |ui| entries::number(ui, &mut value)).inner;
            let field =
                field.labelled_by(label.id).on_disabled_hover_text(format!("This is the formula {}", term.text()));
            if field.on_hover_text(if raises { "Raises or lowers all of the nested spline" } else { help }).changed() {
                text = Some(if raises {
                    curve.moved(self.point, [0.0, value - shown, 0.0])
                } else {
                    term.replaced(&number(value))
                });
            }
        }
        let mut gesture = None;
        if ui.add_enabled_ui(curve.points.len() > 1, |ui| icon(ui, "🗑", "Remove the point")).inner.clicked() {
            gesture = Some(Gesture::Remove);
        }
        if icon(ui, "➕", "Add a point after it").clicked() {
            gesture = Some(Gesture::Add(figure.point_after(self.point)));
        }
        if !figure.points.is_sorted_by_key(|point| point[0]) {
            let sort = ui.button("Sort").on_hover_text("Put the points in order");
            text = sort.clicked().then(|| curve.sorted(&figure.points)).or(text);
        } else if is_nested && ui.button("Step in").on_hover_text("Edit the spline that gives this value").clicked() {
            gesture = Some(Gesture::Open);
        }
        (text, gesture)
    }

    fn input(&mut self, ui: &mut Ui, formula: &str, [low, high]: [f64; 2], at_camera: f64) {
        let help = "Draws the curve for this value of an inner coordinate. The world does not change";
        row(ui, shortest(formula), help, |ui, label| {
            let mut value = self.inputs.get(formula).copied().unwrap_or(at_camera);
            ui.spacing_mut().slider_width = (ui.available_width() - 90.0).max(40.0);
            let slider =
                egui::Slider::new(&mut value, low..=high).clamping(egui::SliderClamping::Edits).max_decimals(3);
            if ui.add(slider).labelled_by(label.id).on_hover_text(help).changed() {
                self.inputs.insert(formula.into(), value);
            }
            let is_moved = self.inputs.contains_key(formula);
            if reset_button(ui, is_moved, shortest(formula), "its value at the camera") {
                self.inputs.remove(formula);
            }
        });
    }
}

/// For a function with no spline, those that have one.
fn elsewhere(ui: &mut Ui, desk: &mut EditorContext) {
    ui.label("This function has no spline. Insert one in the Formula tab, or add one among the nodes.");
    let outline = desk.outline;
    let others: Vec<_> = outline.functions.iter().filter(|it| it.is_used && it.text().contains("spline(")).collect();
    if !others.is_empty() {
        ui.weak("These have splines:");
        egui::ScrollArea::vertical().show(ui, |ui| others.iter().for_each(|other| desk.link(ui, &other.name)));
    }
}
