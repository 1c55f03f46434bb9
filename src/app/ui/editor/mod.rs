//! The editor: a list of what the recipe defines, and one function as text, nodes or splines.
//!
//! It keeps no copy of any formula. Each tab draws the document's text and writes straight back to it,
//! so what is half typed is still there after a switch of tab or function, an undo or a restart.

mod command;
mod context;
mod entries;
mod formula;
mod list;
mod nodes;
mod palette;
mod prompt;
mod search;
mod source;
mod splines;
#[cfg(test)]
mod tests;
mod widgets;

use std::rc::Rc;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{InMut, Message, MessageReader, MessageWriter, NonSendMut, Res, ResMut};
use bevy_egui::egui::{self, Align, Layout, Ui};

use self::command::{EditorCommand, Entry, Prompt};
use self::context::{EditorContext, Surroundings};
pub use self::widgets::last_segment;
use self::widgets::{icon_button, short_name};
use super::common::theme;
use super::form::RecipeForm;
use super::workspace::{Tool, Workspace};
use crate::app::document::{CheckedWorld, Workbench};
use crate::app::external_editor::OpenExternally;
use crate::edit::{SymbolTable, Table};
use crate::formula::{Span, Written};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Formula,
    Nodes,
    Splines,
}

#[derive(Default)]
pub struct Editor {
    /// Whether the user has hidden the list beside the Formula and Splines tabs.
    hides_list: bool,
    /// Whether the user has brought it back beside the nodes, which usually need the room.
    shows_list_beside_nodes: bool,
    tab: Tab,
    list: list::List,
    /// The entries that have been visited. The last is the one on show.
    history: Vec<Entry>,
    /// The symbol table of the document, with the last good world at the time that the table was built.
    symbols: Option<(Arc<CheckedWorld>, Rc<SymbolTable>)>,
    prompt: Option<Prompt>,
    source: source::SourceLines,
    formula: formula::FormulaTab,
    nodes: nodes::NodesTab,
    splines: splines::SplinesTab,
}

/// Asks the inspector to show a formula's heat map.
#[derive(Message)]
pub struct HeatMapRequest {
    pub formula: String,
}

/// Opens the editor on a function.
#[derive(Message)]
pub struct ShowInEditor {
    pub function: String,
    /// The path in its formula of an expression to select.
    pub path: Option<Vec<usize>>,
}

/// How the editor speaks to the rest of the explorer.
#[derive(SystemParam)]
pub struct Messages<'w> {
    heat_maps: MessageWriter<'w, HeatMapRequest>,
    files: MessageWriter<'w, OpenExternally>,
}

pub fn open_requested(
    mut requests: MessageReader<ShowInEditor>,
    mut editor: NonSendMut<Editor>,
    workbench: Res<Workbench>,
    mut workspace: ResMut<Workspace>,
) {
    for request in requests.read() {
        if editor.open_on(request, &workbench) {
            workspace.open(Tool::Editor);
        }
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut editor: NonSendMut<Editor>,
    mut form: RecipeForm,
    surroundings: Surroundings,
    mut messages: Messages,
) {
    match editor.show(ui, &mut form, &surroundings) {
        Some(EditorCommand::Inspect(formula)) => {
            messages.heat_maps.write(HeatMapRequest { formula });
        }
        Some(EditorCommand::OpenExternally(definition)) => {
            messages.files.write(OpenExternally(definition));
        }
        Some(EditorCommand::CopyJson(name)) => {
            if let Some(json) = form.notifier.report(form.workbench.document().function_json(&name)) {
                ui.copy_text(json);
                form.notifier.info(format!("Copied {name} as JSON"));
            }
        }
        _ => {}
    }
}

impl Editor {
    /// Says whether there is such a function.
    fn open_on(&mut self, ShowInEditor { function, path }: &ShowInEditor, workbench: &Workbench) -> bool {
        let symbols = self.symbols(workbench);
        let Some(function) = symbols.function(function) else { return false };
        let span = |path: &Vec<usize>| Some(Written::parse(function.text()).ok()?.at(path)?.span());
        self.select(&function.name, path.as_ref().and_then(span));
        true
    }

    /// Shows a function's text, with `span` selected.
    fn select(&mut self, function: &str, span: Option<Span>) {
        self.go(Entry::function(function));
        self.tab = Tab::Formula;
        self.formula.span_to_select = span;
    }

    /// Returns a command that is not for the editor itself.
    fn show(&mut self, ui: &mut Ui, form: &mut RecipeForm, surroundings: &Surroundings) -> Option<EditorCommand> {
        let symbols = self.symbols(&form.workbench);
        let world_a = surroundings.comparison.pinned.as_ref();
        let mut context =
            EditorContext { form, focus: surroundings.focus(), world_a, symbols: &symbols, command: None };
        self.contents(ui, &mut context);
        if context.command.is_some() || context.form.workbench.document() != symbols.document() {
            ui.request_repaint();
        }
        match context.command {
            Some(EditorCommand::Go(entry)) => self.go(entry),
            Some(EditorCommand::Write(entry)) => {
                self.formula.takes_focus = entry.table == Table::Functions && self.tab == Tab::Formula;
                self.go(entry);
            }
            Some(EditorCommand::Select(function, span)) => self.select(&function, Some(span)),
            Some(EditorCommand::Back) => {
                self.history.pop();
            }
            Some(EditorCommand::Curve(function, path)) => {
                self.go(Entry::function(&function));
                self.splines.select(&function, path);
                self.tab = Tab::Splines;
            }
            Some(EditorCommand::Ask(prompt)) => self.prompt = Some(prompt),
            other => return other,
        }
        None
    }

    fn symbols(&mut self, workbench: &Workbench) -> Rc<SymbolTable> {
        let good = workbench.good();
        let document = workbench.document();
        if let Some((world, symbols)) = &self.symbols
            && (!Arc::ptr_eq(world, good) || symbols.document() != document)
        {
            self.symbols = None;
        }
        let fresh = || (Arc::clone(good), Rc::new(SymbolTable::new(document, &good.recipe)));
        Rc::clone(&self.symbols.get_or_insert_with(fresh).1)
    }

    fn shows_list(&self) -> bool {
        if self.tab == Tab::Nodes { self.shows_list_beside_nodes } else { !self.hides_list }
    }

    fn toggle_list(&mut self) {
        if self.tab == Tab::Nodes {
            self.shows_list_beside_nodes = !self.shows_list_beside_nodes;
        } else {
            self.hides_list = !self.hides_list;
        }
    }

    /// Whether, while it is in sight, it shows the document's only fault, which then needs no notice.
    pub fn explains_fault(&self, workbench: &Workbench) -> bool {
        let explains = || {
            let error = workbench.document_error()?;
            let (_, symbols) = self.symbols.as_ref()?;
            let entry = self.history.last()?;
            let function = symbols.function(&entry.name).filter(|_| entry.table == Table::Functions)?;
            Some(error.faults.len() == 1 && symbols.is_faulty(function, error))
        };
        explains() == Some(true)
    }

    fn go(&mut self, entry: Entry) {
        self.prompt = None;
        self.history.push(entry);
        self.history.dedup();
    }

    fn contents(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        let symbols = context.symbols;
        self.history.retain(|entry| entry.is_in(symbols));
        if self.history.is_empty()
            && let Some(first) = symbols.function("density").or(symbols.functions.first())
        {
            self.history.push(Entry::function(&first.name));
        }
        let entry = self.history.last().cloned();
        let is_function = |entry: &&Entry| entry.table == Table::Functions;
        let function = entry.as_ref().filter(is_function).and_then(|entry| symbols.function(&entry.name));
        if let Some(entry) = &entry {
            self.header(ui, context, entry);
        }
        if let Some(function) = function.filter(|_| symbols.document().has_source()) {
            self.source.show(ui, context, function);
        }
        let mut tools = ui.horizontal(|ui| self.tabs(ui, function.is_some())).inner;
        if let Some(prompt) = &mut self.prompt {
            let is_answered = prompt.show(ui, context);
            if is_answered {
                self.prompt = None;
            }
        }
        if self.shows_list() {
            let frame = egui::Frame::new().inner_margin(egui::Margin { right: 6, ..Default::default() });
            let panel = egui::Panel::left("entries").frame(frame).default_size(140.0).size_range(100.0..=300.0);
            panel.show(ui, |ui| list::show(ui, context, &mut self.list, entry.as_ref()));
        }
        let frame = egui::Frame::new().inner_margin(egui::Margin { left: 6, ..Default::default() });
        egui::CentralPanel::default().frame(frame).show(ui, |ui| match (function, self.tab) {
            (Some(function), Tab::Formula) => self.formula.show(ui, &mut tools, context, function),
            (Some(function), Tab::Nodes) => self.nodes.show(ui, &mut tools, context, function),
            (Some(function), Tab::Splines) => self.splines.show(ui, &mut tools, context, function),
            (None, _) => {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    if let Some(entry) = &entry {
                        entries::page(ui, context, entry);
                    }
                });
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

    fn header(&mut self, ui: &mut Ui, context: &mut EditorContext, entry: &Entry) {
        ui.horizontal(|ui| {
            if icon_button(ui, "☰", "Show or hide the list").clicked() {
                self.toggle_list();
            }
            if ui.add_enabled_ui(self.history.len() > 1, |ui| icon_button(ui, "⬅", "Back")).inner.clicked() {
                context.command = Some(EditorCommand::Back);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                entries::actions(ui, context, entry);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(
                        egui::Label::new(
                            egui::RichText::new(short_name(&entry.signature(context.symbols))).color(theme::ACCENT),
                        )
                        .truncate(),
                    );
                });
            });
        });
    }
}
