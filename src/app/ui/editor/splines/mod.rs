//! The Splines tab: which curve is on show, the numbers of its points, and where its inputs stand.

mod plot;
mod readings;
mod selection;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use bevy_egui::egui::{self, Ui};

use self::plot::{Gesture, Plot, PlotData};
use self::readings::{Readings, Values};
use self::selection::Selection;
use super::context::{EditorContext, Focus};
use super::widgets::{footer, icon_button, last_segment, number_field, show_syntax_error};
use crate::address::ByAddress;
use crate::app::document::CheckedWorld;
use crate::app::ui::common::widgets::{reset_button, row};
use crate::edit::{Function, SymbolTable, rounded};
use crate::formula::{Curve, CurveInput, PointNumbers, Written, number};

const HINT: &str = "Drag points and slopes. Shift selects several. Double-click to add a point, or to open a ring";

const NESTED_VALUE_HELP: &str = "The nested spline's value for the inputs below. A change raises or lowers all of it";

/// A world, and the name of a function.
type FunctionInWorld = (ByAddress<CheckedWorld>, String);

#[derive(Default)]
pub struct SplinesTab {
    function: String,
    /// The path in the formula of the spline on show.
    path: Vec<usize>,
    selection: Selection,
    /// Where the user has put the inner coordinates. The rest are as at the focus.
    inputs: HashMap<String, f64>,
    plot: Plot,
    readings: Readings,
    /// The formula in world A of the function on show, with what it was read from.
    in_a: Option<(FunctionInWorld, Option<Rc<Written>>)>,
    /// The formula when a drag began. Working from it keeps rounding from adding up.
    before_drag: Option<Written>,
}

impl SplinesTab {
    pub fn select(&mut self, function: &str, path: Vec<usize>) {
        self.function = function.into();
        self.path = path;
        self.selection = Selection::default();
        self.plot = Plot::default();
    }

    pub fn show(&mut self, ui: &mut Ui, tools: &mut Ui, context: &mut EditorContext, function: &Function) {
        let written = Written::parse(function.text());
        let outermost = written.as_ref().map(Written::curves).unwrap_or_default();
        let curve_at = |path: &[usize]| Curve::of(written.as_ref().ok()?.at(path)?);
        if self.function != function.name || curve_at(&self.path).is_none() {
            self.select(&function.name, outermost.first().cloned().unwrap_or_default());
        }
        let Some(curve) = curve_at(&self.path) else {
            return match &written {
                Err(fault) => show_syntax_error(ui, fault),
                Ok(_) => list_other_splines(ui, context),
            };
        };
        let top = outermost.iter().rfind(|top| self.path.starts_with(top)).map_or(0, Vec::len);
        let path = self.path.clone();
        let mut next = None;
        if tools.button("Fit").on_hover_text("Bring the whole curve into view").clicked() {
            self.plot = Plot::default();
        }
        if tools.button("Select all").on_hover_text("To move or scale the whole curve").clicked() {
            self.selection = Selection::of(0..curve.points.len()).unwrap_or_default();
        }
        if outermost.len() > 1 {
            let name = |path: &[usize]| {
                let place = outermost.iter().position(|other| other == path).unwrap_or_default() + 1;
                format!("{place}: {}", curve_at(path).map_or("", |curve| last_segment(curve.coordinate.text())))
            };
            let choice = egui::ComboBox::from_id_salt("spline").selected_text(name(&path[..top])).truncate();
            let options = |ui: &mut Ui| {
                for path in &outermost {
                    ui.selectable_value(&mut next, Some(path.clone()), name(path));
                }
            };
            choice.show_ui(tools, options).response.on_hover_text("Which of the function's splines to show");
        }
        ui.horizontal_wrapped(|ui| {
            for end in (top..path.len()).step_by(Curve::path_to_value(0).len()) {
                let Some(outer) = curve_at(&path[..end]) else { continue };
                let at = outer.points.get(path[end + 1]).map_or("", |point| point.location.text());
                let crumb = ui.link(format!("{} = {at}", last_segment(outer.coordinate.text())));
                if crumb.on_hover_text("Back to this spline").clicked() {
                    next = Some(path[..end].to_vec());
                }
                ui.weak("›");
            }
            ui.add(egui::Label::new(egui::RichText::new(last_segment(curve.coordinate.text())).strong()).truncate());
        });
        // What the outermost spline reads includes what those within it do, so stepping in waits for nothing.
        let written_in_a = context.world_a.and_then(|a| self.written_in(a, &function.name));
        let curve_in_a = written_in_a.as_ref().and_then(|written| Curve::of(written.at(&path)?));
        let curves = curve_at(&path[..top]).into_iter().chain(curve_at(&path)).chain(curve_in_a.clone());
        let Some(values) = self.readings.of(ui.ctx(), context.form.workbench.good(), context.focus.block, curves)
        else {
            return;
        };
        let inner = self.edit(ui, context, function, &curve, curve_in_a.as_ref(), &values);
        if let Some(path) = next.or(inner.map(|point| [&path[..], &Curve::path_to_value(point)].concat())) {
            self.select(&function.name, path);
            ui.ctx().request_repaint();
        }
    }

    /// The formula of a function in another world.
    fn written_in(&mut self, world: &Arc<CheckedWorld>, function: &str) -> Option<Rc<Written>> {
        let key = (ByAddress(Arc::clone(world)), function.to_owned());
        if self.in_a.as_ref().is_none_or(|(known, _)| *known != key) {
            let symbols = SymbolTable::new(&world.document, &world.recipe);
            let written = symbols.function(function).and_then(|function| Written::parse(function.text()).ok());
            self.in_a = Some((key, written.map(Rc::new)));
        }
        self.in_a.as_ref()?.1.clone()
    }

    /// Returns the point whose nested spline is to be opened, if one is.
    fn edit(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        function: &Function,
        curve: &Curve,
        curve_in_a: Option<&Curve>,
        values: &Values,
    ) -> Option<usize> {
        let inputs = curve.inputs();
        let data = self.plot_data(context, curve, curve_in_a, &inputs, values);
        let focus = context.focus;

        self.selection.limit(curve.points.len());
        let mut text = None;
        let mut gesture = None;
        footer(ui, &context.faults(function), HINT, |ui| {
            ui.horizontal_wrapped(|ui| {
                text = self.point_fields(ui, curve, &data);
                gesture = self.point_buttons(ui, &data);
                if !data.points.is_sorted_by_key(|point| point.location)
                    && ui.button("Sort").on_hover_text("Put the points in order").clicked()
                {
                    text = Some(curve.sorted(&data.points));
                }
                if data.is_nested[self.selection.active()]
                    && ui.button("Step in").on_hover_text("Edit the spline that gives this value").clicked()
                {
                    gesture = Some(Gesture::Open);
                }
            });
            self.note_on_inputs(ui, &inputs, focus);
            for CurveInput { formula, range } in inputs {
                if let Some(range) = range {
                    self.input(ui, formula, range, values.of(formula), focus);
                }
            }
        });
        match self.plot.show(ui, &data, &mut self.selection).or(gesture) {
            Some(Gesture::Drag(transform)) => {
                if self.before_drag.is_none() {
                    self.before_drag = Written::parse(function.text()).ok();
                }
                let before = self.before_drag.as_ref().and_then(|written| Curve::of(written.at(&self.path)?));
                text = before.map(|curve| curve.transformed(self.selection.points().iter().copied(), transform));
            }
            Some(Gesture::Add(numbers)) => {
                let index = data.points.iter().take_while(|point| point.location <= numbers.location).count();
                self.selection = Selection::only(index);
                text = Some(curve.with_point(index, numbers));
            }
            Some(Gesture::Remove) => {
                text = curve.without_point(self.selection.active());
                self.selection = Selection::only(self.selection.active());
            }
            Some(Gesture::Open) => return Some(self.selection.active()),
            None => self.before_drag = None,
        }
        if let Some(text) = text {
            context.write(function, &text);
        }
        None
    }

    /// The curve as it is drawn, and as it would be with each of `inputs` at either end of its range.
    fn plot_data(
        &self,
        context: &EditorContext,
        curve: &Curve,
        curve_in_a: Option<&Curve>,
        inputs: &[CurveInput],
        values: &Values,
    ) -> PlotData {
        let value_of = |formula: &str| self.inputs.get(formula).copied().unwrap_or_else(|| values.of(formula));
        let mut others = Vec::new();
        for input in inputs {
            let Some(range) = &input.range else { continue };
            for &end in [range.start(), range.end()] {
                others
                    .push(curve.numbers(&mut |formula| if formula == input.formula { end } else { value_of(formula) }));
            }
        }
        PlotData {
            points: curve.numbers(&mut |formula| value_of(formula)),
            others,
            is_nested: curve.points.iter().map(|point| Curve::of(point.value).is_some()).collect(),
            in_a: curve_in_a.map(|curve| curve.numbers(&mut |formula| value_of(formula))),
            at_focus: values.of(curve.coordinate.text()),
            focus: context.focus,
            heights: values.heights,
            sea_level: context.form.workbench.recipe().sea_level,
        }
    }

    /// The fields of the chosen point. Returns the formula's new text if one of them is changed.
    fn point_fields(&self, ui: &mut Ui, curve: &Curve, data: &PlotData) -> Option<String> {
        let index = self.selection.active();
        let point = curve.points[index];
        let numbers = data.points[index];
        let mut text = None;
        for (name, help, expr, current, moves_nested) in [
            ("At", "Where the point is", point.location, numbers.location, false),
            ("Value", "Its height", point.value, numbers.value, data.is_nested[index]),
            ("Slope", "How steeply the curve passes it", point.slope, numbers.slope, false),
        ] {
            let label = ui.label(name).on_hover_text(help);
            let shown = expr.number().unwrap_or(rounded(current, 1e-4));
            let mut value = shown;
            let is_enabled = expr.number().is_some() || moves_nested;
            let field = ui
                .add_enabled_ui(is_enabled, |ui| number_field(ui, &mut value))
                .inner
                .labelled_by(label.id)
                .on_disabled_hover_text(format!("This is the formula {}", expr.text()))
                .on_hover_text(if moves_nested { NESTED_VALUE_HELP } else { help });
            if field.changed() {
                text = Some(if moves_nested {
                    curve.moved(index, PointNumbers { value: value - shown, ..PointNumbers::default() })
                } else {
                    expr.replaced(&number(value))
                });
            }
        }
        if let Some(heights) = data.heights {
            let help = format!(
                "Where this value puts the ground at the {}, before any noise in three dimensions",
                data.focus.name()
            );
            ui.weak(format!("y {:.0}", heights.y_of(numbers.value))).on_hover_text(help);
        }
        text
    }

    /// Says why points move when nothing is edited.
    fn note_on_inputs(&self, ui: &mut Ui, inputs: &[CurveInput], focus: Focus) {
        let free: Vec<_> = inputs.iter().filter(|input| !self.inputs.contains_key(input.formula)).collect();
        let names: Vec<_> = free.iter().map(|input| last_segment(input.formula)).collect();
        let note = match &names[..] {
            _ if inputs.is_empty() => return,
            [] => "The curve is drawn for these values, and holds still".into(),
            _ => format!("The curve follows the {}, where it reads {}", focus.name(), names.join(", ")),
        };
        let help =
            "A ring is a spline of another input, so its height differs from place to place. Move a slider to hold it";
        ui.add(egui::Label::new(egui::RichText::new(note).size(11.5)).truncate()).on_hover_text(help);
    }

    /// The buttons that remove the chosen point and add one after it.
    fn point_buttons(&self, ui: &mut Ui, data: &PlotData) -> Option<Gesture> {
        let remove = ui.add_enabled_ui(data.points.len() > 1, |ui| icon_button(ui, "🗑", "Remove the point")).inner;
        let add = icon_button(ui, "➕", "Add a point after it");
        if add.clicked() {
            Some(Gesture::Add(data.point_after(self.selection.active())))
        } else if remove.clicked() {
            Some(Gesture::Remove)
        } else {
            None
        }
    }

    fn input(&mut self, ui: &mut Ui, formula: &str, range: RangeInclusive<f64>, at_focus: f64, focus: Focus) {
        let help = "Draws the curve for this value of an inner coordinate. The world does not change";
        row(ui, last_segment(formula), help, |ui, label| {
            let mut value = self.inputs.get(formula).copied().unwrap_or(at_focus);
            ui.spacing_mut().slider_width = (ui.available_width() - 90.0).max(40.0);
            let slider = egui::Slider::new(&mut value, range).clamping(egui::SliderClamping::Edits).max_decimals(3);
            if ui.add(slider).labelled_by(label.id).on_hover_text(help).changed() {
                self.inputs.insert(formula.into(), value);
            }
            let is_moved = self.inputs.contains_key(formula);
            if reset_button(ui, is_moved, last_segment(formula), &format!("its value at the {}", focus.name())) {
                self.inputs.remove(formula);
            }
        });
    }
}

/// Fills the tab of a function that has no spline with links to the functions that have one.
fn list_other_splines(ui: &mut Ui, context: &mut EditorContext) {
    ui.label("This function has no spline. Insert one in the Formula tab, or add one among the nodes.");
    let symbols = context.symbols;
    let others: Vec<_> =
        symbols.functions.iter().filter(|function| function.is_used && function.text().contains("spline(")).collect();
    if !others.is_empty() {
        ui.weak("These have splines:");
        egui::ScrollArea::vertical().show(ui, |ui| {
            for other in others {
                context.link(ui, &other.name);
            }
        });
    }
}
