//! The Nodes tab: keeps a board in step with a function's text, and carries out what is done on it.

use std::collections::HashSet;
use std::rc::Rc;

use bevy_egui::egui::emath::TSTransform;
use bevy_egui::egui::{self, Pos2, Rect, Ui};
use egui_snarl::ui::SnarlWidget;
use egui_snarl::{InPinId, NodeId, OutPinId, Snarl};

use super::canvas::{self, Action, Canvas, NodeIndex};
use super::previews::Previews;
use super::prompt::Prompt;
use super::{EditorCommand, EditorContext, Entry, foot, palette, unreadable};
use crate::app::ui::common::keys::command_key;
use crate::edit::{
    Address, Content, Fold, Function, MAX_NODES, NODE_WIDTH, Node, NodeGraph, Rewiring, Solo, SymbolTable, Tree,
};
use crate::formula::{FormulaError, Written};

const HINT: &str = concat!("Drag between pins to connect. Right-click anything. ", command_key!(), "+wheel zooms");
/// The first view shows all that it can while titles can still be read.
const FIRST_ZOOMS: egui::Rangef = egui::Rangef { min: 0.75, max: 0.95 };

#[derive(Default)]
pub struct NodesTab {
    function: String,
    open: HashSet<Fold>,
    /// What `board` and `snarl` were made from. `None` has them made again.
    source: Option<Rc<SymbolTable>>,
    board: NodeGraph,
    /// Why `board` is out of date, if it is.
    fault: Option<FormulaError>,
    snarl: Snarl<NodeIndex>,
    /// Where the next loose node goes.
    drop_at: Option<Pos2>,
    /// From the board to the canvas, whose top right corner is the origin. `None` is the first view.
    view: Option<TSTransform>,
    /// The id of the canvas in the last frame, and its origin on the screen.
    shown_as: Option<(egui::Id, Pos2)>,
    previews: Previews,
}

impl NodesTab {
    pub fn show(&mut self, ui: &mut Ui, tools: &mut Ui, desk: &mut EditorContext, function: &Function) {
        if self.function != function.name {
            *self = Self { function: function.name.clone(), ..Self::default() };
        }
        let help = "Add a node. It is kept, as a comment in the formula, until you connect it";
        let action = palette::button(tools, "Add", help, desk.outline).map(|template| Action::Add(template.text, None));
        if tools.button("Tidy").on_hover_text("Lay the nodes out afresh, and go back to the result").clicked() {
            (self.board, self.source, self.view) = (NodeGraph::default(), None, None);
        }
        self.follow(desk.outline);
        if let Some(fault) = &self.fault {
            return unreadable(ui, fault);
        }
        let (faults, is_cut) = (desk.faults(function), self.board.nodes.len() >= MAX_NODES);
        foot(ui, &faults, if is_cut { "Too many nodes to show: some inputs are shown as text" } else { HINT }, |_| {});

        let area = ui.available_rect_before_wrap();
        let view = self.view.unwrap_or_else(|| first_view(&self.board, area.size()));
        let to_screen = TSTransform::from_translation(area.right_top().to_vec2()) * view;
        // A wire that is being dragged must not outlive its pin, so other pins get another canvas.
        let id = ui.id().with(self.board.nodes.iter().map(|node| node.inputs.len()).collect::<Vec<_>>());
        let is_steady = self.shown_as.replace((id, area.right_top())) == Some((id, area.right_top()));
        let mut canvas = Canvas {
            board: &self.board,
            outline: desk.outline,
            open: &self.open,
            previews: &self.previews,
            faulty: faults.first().and_then(|fault| self.board.node_at(&function.name, &fault.span)),
            alone: desk.form.workbench.solo().map(|solo| &solo.address),
            area,
            to_screen,
            is_steady: is_steady && self.view.is_some(),
            in_sight: Vec::new(),
            action,
        };
        SnarlWidget::new().id(id).style(canvas::style(ui.style())).show(&mut self.snarl, &mut canvas, ui);
        let Canvas { to_screen, in_sight, action, .. } = canvas;
        self.view = Some(TSTransform::from_translation(-area.right_top().to_vec2()) * to_screen);

        // A drag with Ctrl lifts a wire off its pin behind the board's back.
        let wires = self.board.nodes.iter().flat_map(Node::sources).count();
        if self.snarl.wires().count() != wires && !ui.input(|input| input.pointer.any_down()) {
            self.source = None;
            ui.ctx().request_repaint();
        }

        let in_sight: Vec<_> = in_sight.into_iter().map(|index| &self.board.nodes[index]).collect();
        self.previews.refresh(ui.ctx(), desk.form.workbench.good(), desk.camera, &in_sight);
        if let Some(action) = action {
            self.act(desk, action, to_screen.inverse() * area);
            ui.ctx().request_repaint();
        }
    }

    /// Makes the board again if the document has changed. Nodes that the user has moved stay moved.
    fn follow(&mut self, outline: &Rc<SymbolTable>) {
        if self.source.replace(Rc::clone(outline)).is_some_and(|source| Rc::ptr_eq(&source, outline)) {
            return;
        }
        let board = NodeGraph::new(outline, &self.function, &self.open);
        self.fault = board.as_ref().err().cloned();
        let Ok(mut board) = board else { return };
        self.board.nodes.iter_mut().zip(self.snarl.nodes_pos()).for_each(|(node, (at, _))| node.place = at.into());
        board.arrange(&self.board, self.drop_at.take().map(Into::into));
        self.snarl = Snarl::new();
        for (index, node) in board.nodes.iter().enumerate() {
            self.snarl.insert_node(node.place.into(), NodeIndex(index));
        }
        for (user, node) in board.nodes.iter().enumerate() {
            for (input, slot) in node.inputs.iter().enumerate() {
                if let Content::Wire(from) = slot.content {
                    self.snarl
                        .connect(OutPinId { node: NodeId(from), output: 0 }, InPinId { node: NodeId(user), input });
                }
            }
        }
        self.board = board;
    }

    /// `in_sight` is the part of the board that is on the screen.
    fn act(&mut self, desk: &mut EditorContext, action: Action, in_sight: Rect) {
        let (nodes, mut rewiring) = (&self.board.nodes, Rewiring::new(desk.outline, &self.function));
        let done = match action {
            Action::Write(at, text) => rewiring.write(&at, &text),
            Action::Add(text, at) => {
                self.drop_at = at.or(Some(in_sight.lerp_inside(egui::vec2(0.05, 0.5))));
                rewiring.add(&text)
            }
            Action::Feed(at, text) => rewiring.displace(&at, &text),
            Action::Connect(from, to) => rewiring.connect(&nodes[from], &to),
            Action::Disconnect(at) => rewiring.disconnect(&at),
            Action::Wrap(node, template) => rewiring.wrap(&nodes[node], &template),
            Action::Remove(node) => rewiring.remove(&nodes[node]),
            Action::Toggle(fold) => {
                _ = self.open.remove(&fold) || self.open.insert(fold);
                return self.source = None;
            }
            Action::Alone(node) => return self.show_alone(desk, &nodes[node].address),
            Action::Go(name) => return desk.wish = Some(EditorCommand::Go(Entry::function(&name))),
            Action::Inspect(formula) => return desk.wish = Some(EditorCommand::Inspect(formula)),
            Action::Curve(function, path) => return desk.wish = Some(EditorCommand::Curve(function, path)),
            Action::Slider(at) => return desk.wish = slider_prompt(desk.outline, &at).map(EditorCommand::Ask),
        };
        match done {
            Some(()) => desk.form.workbench.change(|document| rewiring.finish(document)),
            None => desk.form.notifier.info("A node cannot feed one of its own inputs"),
        }
    }

    fn show_alone(&self, desk: &mut EditorContext, address: &Address) {
        let workbench = &mut desk.form.workbench;
        let is_on = workbench.solo().is_some_and(|solo| solo.address == *address);
        workbench.show_alone(Solo::new(desk.outline, &self.function, address).filter(|_| !is_on));
        if !is_on && workbench.solo().is_none() {
            desk.form.notifier.info("That node cannot be shown while it has a fault");
        }
    }
}

fn first_view(board: &NodeGraph, size: egui::Vec2) -> TSTransform {
    const MARGIN: f32 = 14.0;
    let corners = board.nodes.iter().map(|node| egui::vec2(NODE_WIDTH - node.place[0], node.bottom()));
    let extent = corners.fold(egui::Vec2::splat(1.0), egui::Vec2::max) + egui::Vec2::splat(MARGIN);
    let zoom = FIRST_ZOOMS.clamp((size / extent).min_elem());
    TSTransform::new(egui::vec2(-NODE_WIDTH - MARGIN, MARGIN) * zoom, zoom)
}

fn slider_prompt(outline: &SymbolTable, at: &Address) -> Option<Prompt> {
    let Tree::Function(name) = &at.tree else { return None };
    let written = Written::parse(outline.function(name)?.text()).ok()?;
    let term = written.at(&at.path)?;
    Some(Prompt::slider(outline, name, term.span(), term.number()?))
}
