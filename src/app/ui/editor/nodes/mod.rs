//! The Nodes tab: keeps a graph in step with a function's text, and carries out what is done on it.

mod canvas;
mod previews;

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::rc::Rc;

use bevy_egui::egui::emath::TSTransform;
use bevy_egui::egui::{self, Pos2, Rect, Ui};
use egui_snarl::ui::SnarlWidget;
use egui_snarl::{InPinId, NodeId, OutPinId, Snarl};

use self::canvas::{Action, Canvas, NodeIndex, ZOOMS};
use self::previews::Previews;
use super::command::{EditorCommand, Entry, Prompt};
use super::context::EditorContext;
use super::palette;
use super::widgets::{footer, icon_button, show_syntax_error};
use crate::app::ui::common::keys::command_key;
use crate::edit::{
    Address, Content, Fold, Function, MAX_NODES, NODE_WIDTH, Node, NodeGraph, Rewiring, Solo, SymbolTable, Tree,
};
use crate::formula::{FormulaError, Written};

const HINT: &str = concat!("Drag between pins to connect. Right-click anything. ", command_key!(), "+wheel zooms");
/// The first view shows all that it can while titles can still be read.
const FIRST_ZOOMS: egui::Rangef = egui::Rangef { min: 0.75, max: 0.95 };

/// What [`NodesTab::picture_zoom`] may be.
const PICTURE_ZOOMS: RangeInclusive<i32> = -4..=5;
const MARGIN: f32 = 14.0;

#[derive(Default)]
pub struct NodesTab {
    function: String,
    open: HashSet<Fold>,
    /// What `graph` and `snarl` were made from. `None` has them made again.
    source: Option<Rc<SymbolTable>>,
    graph: NodeGraph,
    /// Why `graph` is out of date, if it is.
    fault: Option<FormulaError>,
    snarl: Snarl<NodeIndex>,
    /// Where the next loose node goes.
    drop_at: Option<Pos2>,
    /// From the graph to the canvas, whose top right corner is the origin. `None` is the first view.
    view: Option<TSTransform>,
    /// The id of the canvas in the last frame, and its origin on the screen.
    shown_as: Option<(egui::Id, Pos2)>,
    previews: Previews,
    /// The pictures are magnified 2ⁿ times.
    picture_zoom: i32,
}

impl NodesTab {
    pub fn show(&mut self, ui: &mut Ui, tools: &mut Ui, context: &mut EditorContext, function: &Function) {
        if self.function != function.name {
            *self = Self { function: function.name.clone(), picture_zoom: self.picture_zoom, ..Self::default() };
        }
        let help = "Add a node. It is kept, as a comment in the formula, until you connect it";
        let action =
            palette::button(tools, "Add", help, context.symbols).map(|template| Action::Add(template.text, None));
        if tools.button("Tidy").on_hover_text("Lay the nodes out afresh, and go back to the result").clicked() {
            self.graph = NodeGraph::default();
            self.source = None;
            self.view = None;
        }
        let must_fit =
            tools.button("Fit").on_hover_text("Bring every node into view. So does a double click").clicked();
        self.zoom_buttons(tools);
        self.update_graph(context.symbols);
        if let Some(fault) = &self.fault {
            return show_syntax_error(ui, fault);
        }
        let faults = context.faults(function);
        let is_cut = self.graph.nodes.len() >= MAX_NODES;
        footer(
            ui,
            &faults,
            if is_cut { "Too many nodes to show: some inputs are shown as text" } else { HINT },
            |_| {},
        );

        let area = ui.available_rect_before_wrap();
        let view = self.view.unwrap_or_else(|| first_view(&self.graph, area.size()));
        let to_screen = TSTransform::from_translation(area.right_top().to_vec2()) * view;
        // A wire that is being dragged must not outlive its pin, so other pins get another canvas.
        let id = ui.id().with(self.graph.nodes.iter().map(|node| node.inputs.len()).collect::<Vec<_>>());
        let shown_as = Some((id, area.right_top()));
        let is_steady = self.shown_as == shown_as;
        self.shown_as = shown_as;
        let mut canvas = Canvas {
            graph: &self.graph,
            symbols: context.symbols,
            open: &self.open,
            previews: &self.previews,
            faulty: faults.first().and_then(|fault| self.graph.node_at(&function.name, &fault.span)),
            solo: context.form.workbench.solo().map(|solo| &solo.address),
            area,
            to_screen,
            is_steady: is_steady && self.view.is_some(),
            visible: Vec::new(),
            extent: Rect::NOTHING,
            action,
        };
        let background =
            SnarlWidget::new().id(id).style(canvas::style(ui.style())).show(&mut self.snarl, &mut canvas, ui);
        let Canvas { to_screen, visible, extent, action, .. } = canvas;
        self.view = Some(TSTransform::from_translation(-area.right_top().to_vec2()) * to_screen);
        if must_fit || background.double_clicked() {
            self.view = Some(fitted_view(extent, area.size()));
            self.shown_as = None;
            ui.ctx().request_repaint();
        }

        // A drag with Ctrl lifts a wire off its pin in the snarl alone, so the snarl must be built again.
        let wires = self.graph.nodes.iter().flat_map(Node::sources).count();
        if self.snarl.wires().count() != wires && !ui.input(|input| input.pointer.any_down()) {
            self.source = None;
            ui.ctx().request_repaint();
        }

        let visible: Vec<_> = visible.into_iter().map(|index| &self.graph.nodes[index]).collect();
        self.previews.refresh(
            ui.ctx(),
            context.form.workbench.good(),
            context.focus,
            f64::from(self.picture_zoom).exp2(),
            &visible,
        );
        if let Some(action) = action {
            self.act(context, action, to_screen.inverse() * area);
            ui.ctx().request_repaint();
        }
    }

    /// `tools` is laid out from the right.
    fn zoom_buttons(&mut self, tools: &mut Ui) {
        for (step, symbol, name) in [(1, "➕", "Zoom the pictures in"), (-1, "➖", "Zoom the pictures out")] {
            let is_enabled = PICTURE_ZOOMS.contains(&(self.picture_zoom + step));
            if tools.add_enabled_ui(is_enabled, |ui| icon_button(ui, symbol, name)).inner.clicked() {
                self.picture_zoom += step;
            }
        }
        tools.weak("Pictures");
    }

    /// Makes the graph again if the document has changed. Nodes that the user has moved stay moved.
    fn update_graph(&mut self, symbols: &Rc<SymbolTable>) {
        if self.source.as_ref().is_some_and(|source| Rc::ptr_eq(source, symbols)) {
            return;
        }
        self.source = Some(Rc::clone(symbols));
        let graph = NodeGraph::new(symbols, &self.function, &self.open);
        self.fault = graph.as_ref().err().cloned();
        let Ok(mut graph) = graph else { return };
        for (node, (position, _)) in self.graph.nodes.iter_mut().zip(self.snarl.nodes_pos()) {
            node.position = position.into();
        }
        graph.arrange(&self.graph, self.drop_at.take().map(Into::into));
        self.snarl = Snarl::new();
        for (index, node) in graph.nodes.iter().enumerate() {
            self.snarl.insert_node(node.position.into(), NodeIndex(index));
        }
        for (user, node) in graph.nodes.iter().enumerate() {
            for (input, slot) in node.inputs.iter().enumerate() {
                if let Content::Wire(from) = slot.content {
                    self.snarl
                        .connect(OutPinId { node: NodeId(from), output: 0 }, InPinId { node: NodeId(user), input });
                }
            }
        }
        self.graph = graph;
    }

    /// `visible` is the part of the graph that is on the screen.
    fn act(&mut self, context: &mut EditorContext, action: Action, visible: Rect) {
        let nodes = &self.graph.nodes;
        let mut rewiring = Rewiring::new(context.symbols, &self.function);
        let done = match action {
            Action::Write(at, text) => rewiring.write(&at, &text),
            Action::Add(text, at) => {
                self.drop_at = at.or(Some(visible.lerp_inside(egui::vec2(0.05, 0.5))));
                rewiring.add(&text)
            }
            Action::Feed(at, text) => rewiring.displace(&at, &text),
            Action::Connect(from, to) => rewiring.connect(&nodes[from], &to),
            Action::Disconnect(at) => rewiring.disconnect(&at),
            Action::Wrap(node, template) => rewiring.wrap(&nodes[node], &template),
            Action::Remove(node) => rewiring.remove(&nodes[node]),
            Action::Toggle(fold) => {
                if self.open.contains(&fold) {
                    self.open.remove(&fold);
                } else {
                    self.open.insert(fold);
                }
                self.source = None;
                return;
            }
            Action::Solo(node) => return self.show_alone(context, &nodes[node].address),
            Action::Go(name) => {
                context.command = Some(EditorCommand::Go(Entry::function(&name)));
                return;
            }
            Action::Inspect(formula) => {
                context.command = Some(EditorCommand::Inspect(formula));
                return;
            }
            Action::Curve(function, path) => {
                context.command = Some(EditorCommand::Curve(function, path));
                return;
            }
            Action::Slider(at) => {
                context.command = slider_prompt(context.symbols, &at).map(EditorCommand::Ask);
                return;
            }
        };
        match done {
            Some(()) => context.form.workbench.change(|document| rewiring.finish(document)),
            None => context.form.notifier.info("A node cannot feed one of its own inputs"),
        }
    }

    fn show_alone(&self, context: &mut EditorContext, address: &Address) {
        let workbench = &mut context.form.workbench;
        let is_on = workbench.solo().is_some_and(|solo| solo.address == *address);
        workbench.show_alone(if is_on { None } else { Solo::new(context.symbols, &self.function, address) });
        if !is_on && workbench.solo().is_none() {
            context.form.notifier.info("That node cannot be shown while it has a fault");
        }
    }
}

fn first_view(graph: &NodeGraph, size: egui::Vec2) -> TSTransform {
    let corners = graph.nodes.iter().map(|node| egui::vec2(NODE_WIDTH - node.position[0], node.bottom()));
    let extent = corners.fold(egui::Vec2::splat(1.0), egui::Vec2::max) + egui::Vec2::splat(MARGIN);
    let zoom = FIRST_ZOOMS.clamp((size / extent).min_elem());
    TSTransform::new(egui::vec2(-NODE_WIDTH - MARGIN, MARGIN) * zoom, zoom)
}

/// The view that has all of `extent` in the middle of a canvas of this size.
fn fitted_view(extent: Rect, size: egui::Vec2) -> TSTransform {
    let zoom = ((size - egui::Vec2::splat(2.0 * MARGIN)) / extent.size()).min_elem().clamp(ZOOMS.min, 1.25);
    TSTransform::new(egui::vec2(-size.x, size.y) / 2.0 - extent.center().to_vec2() * zoom, zoom)
}

fn slider_prompt(symbols: &SymbolTable, at: &Address) -> Option<Prompt> {
    let Tree::Function(name) = &at.tree else { return None };
    let written = Written::parse(symbols.function(name)?.text()).ok()?;
    let expr = written.at(&at.path)?;
    Some(Prompt::slider(symbols, name, expr.span(), expr.number()?))
}
