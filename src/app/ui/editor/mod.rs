//! The editor's window: a list of what the recipe defines, and one function as text, nodes or splines.
//!
//! It keeps no copy of any formula. Each tab draws the document's text and writes straight back to it,
//! so what is half typed is still there after a switch of tab or function, an undo or a restart.

mod canvas;
mod entries;
mod formula;
mod list;
mod nodes;
mod palette;
mod plot;
mod previews;
mod prompt;
mod readings;
mod splines;
#[cfg(test)]
mod tests;

use std::rc::Rc;
use std::sync::Arc;

use bevy::prelude::{Message, MessageWriter, NonSendMut, Res};
use bevy_egui::egui::{self, Align, Layout, Ui};

use self::prompt::Prompt;
use super::common::{UiContext, theme};
use super::form::RecipeForm;
use crate::app::document::{CheckedWorld, Workbench};
use crate::app::view::CameraPose;
use crate::datapack::without_namespace;
use crate::edit::{Function, SymbolTable, Table};
use crate::formula::FormulaError;

const SIZE: egui::Vec2 = egui::vec2(600.0, 400.0);

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Formula,
    Nodes,
    Splines,
}

/// A function, a parameter or a noise.
#[derive(Clone, PartialEq)]
struct Entry {
    table: Table,
    name: String,
}

impl Entry {
    fn function(name: &str) -> Self {
        Self { table: Table::Functions, name: name.into() }
    }

    fn is_in(&self, outline: &SymbolTable) -> bool {
        match self.table {
            Table::Functions => outline.functions.iter().any(|function| function.name == self.name),
            Table::Params => outline.params.contains(&self.name),
            Table::Noises => outline.noises.contains(&self.name),
        }
    }
}

/// What a part of the window wants of the whole. It happens at the end of the frame.
enum EditorCommand {
    Go(Entry),
    /// Go there, and let what is typed next replace its formula.
    Write(Entry),
    /// Show this formula as a heat map.
    Inspect(String),
    Back,
    /// The spline at this path in this function.
    Curve(String, Vec<usize>),
    Ask(Prompt),
}

/// What every part of the window works with.
struct EditorContext<'a, 'w, 's> {
    form: &'a mut RecipeForm<'w, 's>,
    /// The camera's position.
    camera: [f64; 3],
    outline: &'a Rc<SymbolTable>,
    wish: Option<EditorCommand>,
}

impl EditorContext<'_, '_, '_> {
    fn write(&mut self, function: &Function, text: &str) {
        self.form.workbench.change(|document| self.outline.write(document, &function.name, text));
    }

    fn faults(&self, function: &Function) -> Vec<FormulaError> {
        self.form.workbench.document_error().map(|error| self.outline.faults_in(function, error)).unwrap_or_default()
    }

    /// A button that goes to a function.
    fn link(&mut self, ui: &mut Ui, name: &str) {
        if ui.link(short(name)).on_hover_text(format!("Go to {name}")).clicked() {
            self.wish = Some(EditorCommand::Go(Entry::function(name)));
            ui.close_kind(egui::UiKind::Menu);
        }
    }
}

#[derive(Default)]
pub struct Editor {
    is_open: bool,
    /// Whether the list is turned from its usual state: hidden beside nodes, which need the room, and else shown.
    flips_list: [bool; 2],
    tab: Tab,
    list: list::List,
    /// The entries that have been visited. The last is the one on show.
    trail: Vec<Entry>,
    /// With the last good world when it was made.
    outline: Option<(Arc<CheckedWorld>, Rc<SymbolTable>)>,
    prompt: Option<Prompt>,
    formula: formula::FormulaTab,
    nodes: nodes::NodesTab,
    splines: splines::SplinesTab,
}

/// Asks the inspector to show a formula's heat map.
#[derive(Message)]
pub struct HeatMapRequest {
    pub formula: String,
}

pub fn show(
    context: Res<UiContext>,
    mut editor: NonSendMut<Editor>,
    mut form: RecipeForm,
    pose: Res<CameraPose>,
    mut heat_maps: MessageWriter<HeatMapRequest>,
) {
    if let Some(formula) = editor.show_window(&context, &mut form, pose.at) {
        heat_maps.write(HeatMapRequest { formula });
    }
}

impl Editor {
    pub fn button(&mut self, ui: &mut Ui) {
        let help = "Change the world's formulas, as text, as nodes or as curves";
        self.is_open ^= ui.add(egui::Button::new("Edit").selected(self.is_open)).on_hover_text(help).clicked();
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Returns a formula whose heat map is wanted.
    fn show_window(&mut self, context: &egui::Context, form: &mut RecipeForm, camera: [f64; 3]) -> Option<String> {
        if !self.is_open {
            return None;
        }
        let (outline, mut is_open) = (self.outline(&form.workbench), true);
        let mut desk = EditorContext { form, camera, outline: &outline, wish: None };
        let window = egui::Window::new("Editor").open(&mut is_open).collapsible(false).default_size(SIZE);
        let corner = [context.content_rect().right() - SIZE.x - 10.0, 10.0];
        window.min_size([460.0, 300.0]).default_pos(corner).show(context, |ui| self.contents(ui, &mut desk));
        self.is_open = is_open;
        if desk.wish.is_some() || desk.form.workbench.document() != outline.document() {
            context.request_repaint();
        }
        match desk.wish {
            Some(EditorCommand::Go(entry)) => self.go(entry),
            Some(EditorCommand::Write(entry)) => {
                self.formula.takes_keys = entry.table == Table::Functions && self.tab == Tab::Formula;
                self.go(entry);
            }
            Some(EditorCommand::Inspect(formula)) => return Some(formula),
            Some(EditorCommand::Back) => _ = self.trail.pop(),
            Some(EditorCommand::Curve(function, path)) => {
                self.go(Entry::function(&function));
                self.splines.aim(&function, path);
                self.tab = Tab::Splines;
            }
            Some(EditorCommand::Ask(prompt)) => self.prompt = Some(prompt),
            None => {}
        }
        None
    }

    fn outline(&mut self, workbench: &Workbench) -> Rc<SymbolTable> {
        let (good, document) = (workbench.good(), workbench.document());
        self.outline.take_if(|(world, outline)| !Arc::ptr_eq(world, good) || outline.document() != document);
        let fresh = || (Arc::clone(good), Rc::new(SymbolTable::new(document, &good.recipe)));
        Rc::clone(&self.outline.get_or_insert_with(fresh).1)
    }

    fn flips_list(&mut self) -> &mut bool {
        &mut self.flips_list[usize::from(self.tab == Tab::Nodes)]
    }

    /// Whether it is showing the document's only fault, which then needs no notice.
    pub fn explains_fault(&self, workbench: &Workbench) -> bool {
        let explains = || {
            let (error, (_, outline), entry) =
                (workbench.document_error()?, self.outline.as_ref()?, self.trail.last()?);
            let function = outline.function(&entry.name).filter(|_| entry.table == Table::Functions)?;
            Some(error.faults.len() == 1 && outline.is_faulty(function, error))
        };
        self.is_open && explains() == Some(true)
    }

    fn go(&mut self, entry: Entry) {
        self.prompt = None;
        self.trail.push(entry);
        self.trail.dedup();
    }

    fn contents(&mut self, ui: &mut Ui, desk: &mut EditorContext) {
        let outline = desk.outline;
        self.trail.retain(|entry| entry.is_in(outline));
        if self.trail.is_empty() {
            let first = outline.function("density").or(outline.functions.first());
            self.trail.extend(first.map(|function| Entry::function(&function.name)));
        }
        let entry = self.trail.last().cloned();
        let is_function = |entry: &&Entry| entry.table == Table::Functions;
        let function = entry.as_ref().filter(is_function).and_then(|entry| outline.function(&entry.name));
        entry.iter().for_each(|entry| self.head(ui, desk, entry));
        let mut tools = ui.horizontal(|ui| self.tabs(ui, function.is_some())).inner;
        self.prompt.take_if(|prompt| prompt.show(ui, desk));
        if (self.tab != Tab::Nodes) != *self.flips_list() {
            let frame = egui::Frame::new().inner_margin(egui::Margin { right: 6, ..Default::default() });
            let panel = egui::Panel::left("entries").frame(frame).default_size(140.0).size_range(100.0..=300.0);
            panel.show(ui, |ui| list::show(ui, desk, &mut self.list, entry.as_ref()));
        }
        let frame = egui::Frame::new().inner_margin(egui::Margin { left: 6, ..Default::default() });
        egui::CentralPanel::default().frame(frame).show(ui, |ui| match (function, self.tab) {
            (Some(function), Tab::Formula) => self.formula.show(ui, &mut tools, desk, function),
            (Some(function), Tab::Nodes) => self.nodes.show(ui, &mut tools, desk, function),
            (Some(function), Tab::Splines) => self.splines.show(ui, &mut tools, desk, function),
            (None, _) => {
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| entry.iter().for_each(|it| entries::page(ui, desk, it)));
            }
        });
    }

    /// Returns the rest of the row, for the tab's own tools.
    fn tabs(&mut self, ui: &mut Ui, is_enabled: bool) -> Ui {
        for (tab, name, help) in [
            (Tab::Formula, "Formula", "The function as text"),
            (Tab::Nodes, "Nodes", "The function as a graph, with a picture of each step"),
            (Tab::Splines, "Splines", "The curves in the function"),
        ] {
            let button = egui::Button::selectable(is_enabled && self.tab == tab, name);
            if ui.add_enabled(is_enabled, button).on_hover_text(help).clicked() {
                self.tab = tab;
            }
        }
        let rest = egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap());
        ui.new_child(rest.layout(Layout::right_to_left(Align::Center)))
    }

    fn head(&mut self, ui: &mut Ui, desk: &mut EditorContext, entry: &Entry) {
        ui.horizontal(|ui| {
            *self.flips_list() ^= icon(ui, "☰", "Show or hide the list").clicked();
            if ui.add_enabled_ui(self.trail.len() > 1, |ui| icon(ui, "⬅", "Back")).inner.clicked() {
                desk.wish = Some(EditorCommand::Back);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                entries::actions(ui, desk, entry);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(egui::RichText::new(short(&entry.name)).color(theme::ACCENT)).truncate());
                });
            });
        });
    }
}

/// The foot of a tab: whatever `add` puts there, and then what is wrong or else a hint.
fn foot(ui: &mut Ui, faults: &[FormulaError], hint: &str, add: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new().inner_margin(egui::Margin { top: 5, ..Default::default() });
    let panel = egui::Panel::bottom(ui.id().with(hint)).frame(frame).resizable(false).show_separator_line(false);
    panel.show(ui, |ui| {
        add(ui);
        match faults.first() {
            Some(fault) => {
                ui.colored_label(theme::ERROR, &fault.message).on_hover_text("The last good world is on screen")
            }
            None => ui.add(egui::Label::new(egui::RichText::new(hint).weak().size(11.5)).truncate()),
        };
    });
}

/// In place of a tab that has nothing to draw from.
fn unreadable(ui: &mut Ui, fault: &FormulaError) {
    ui.colored_label(theme::ERROR, format!("The formula cannot be read: {fault}."));
    ui.label("Its text is kept. Finish it in the Formula tab, or undo.");
}

/// A small button with a symbol, and a name for hovering and for screen readers.
fn icon(ui: &mut Ui, symbol: &str, name: &str) -> egui::Response {
    let button = ui.add(egui::Button::new(symbol).small().frame(false));
    button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, ui.is_enabled(), name));
    button.on_hover_text(name)
}

/// A name without its backticks, or the namespace that most have.
fn short(name: &str) -> &str {
    let name = name.strip_prefix('`').and_then(|name| name.strip_suffix('`')).unwrap_or(name);
    without_namespace(name)
}

/// The last part of an id.
pub fn shortest(name: &str) -> &str {
    short(name).rsplit(['/', ':']).next().unwrap_or(name)
}

fn matches(text: &str, search: &str) -> bool {
    text.to_lowercase().contains(search.trim().to_lowercase().as_str())
}
