//! Draws a graph with egui-snarl, and notes what the user does to it. It changes nothing itself.

use std::collections::HashSet;

use bevy_egui::egui::emath::TSTransform;
use bevy_egui::egui::{self, Align, Color32, Frame, Layout, Margin, Pos2, RichText, Ui};
use egui_snarl::ui::{AnyPins, BackgroundPattern, PinInfo, PinPlacement, SnarlPin, SnarlStyle, SnarlViewer};
use egui_snarl::{InPin, InPinId, NodeId, OutPin, Snarl};

use super::previews::Previews;
use crate::app::ui::common::theme;
use crate::app::ui::editor::palette;
use crate::app::ui::editor::widgets::{BUILTIN, FUNCTION, NOISE, icon_button, last_segment, number_field, short_name};
use crate::edit::{
    Address, Content, Fold, Input, NODE_WIDTH, NodeGraph, NodeKind, PREVIEW_HEIGHT, RESERVED, ROW_HEIGHT, SymbolTable,
    Template, Tree,
};
use crate::formula::{number, quoted};

pub const ZOOMS: egui::Rangef = egui::Rangef { min: 0.02, max: 2.5 };
const MARGIN: i8 = 5;
const INNER_WIDTH: f32 = NODE_WIDTH - 2.0 * MARGIN as f32;
const BODY: Color32 = Color32::from_rgb(30, 36, 45);
const WIRE: Color32 = Color32::from_rgb(150, 165, 185);

/// A node's index in the graph, which is also its id in the snarl.
pub struct NodeIndex(pub usize);

/// What the user has done on the canvas. Nodes are given by their index.
pub enum Action {
    Write(Address, String),
    Add(String, Option<Pos2>),
    /// A new node for an input.
    Feed(Address, String),
    Connect(usize, Address),
    Disconnect(Address),
    Wrap(usize, Template),
    Remove(usize),
    Toggle(Fold),
    Solo(usize),
    Go(String),
    Inspect(String),
    Curve(String, Vec<usize>),
    Slider(Address),
}

pub struct Canvas<'a> {
    pub graph: &'a NodeGraph,
    pub symbols: &'a SymbolTable,
    pub open: &'a HashSet<Fold>,
    pub previews: &'a Previews,
    pub faulty: Option<usize>,
    /// The node that is shown alone as the terrain.
    pub solo: Option<&'a Address>,
    /// The canvas's place on the screen.
    pub area: egui::Rect,
    pub to_screen: TSTransform,
    /// Whether the snarl's own view, which takes the user's panning, carries on from `to_screen`.
    pub is_steady: bool,
    /// Filled with the nodes that are on the screen.
    pub visible: Vec<usize>,
    /// Grown to hold every node, in the space of the graph.
    pub extent: egui::Rect,
    pub action: Option<Action>,
}

pub fn style(style: &egui::Style) -> SnarlStyle {
    SnarlStyle {
        node_frame: Some(Frame::new().fill(BODY).corner_radius(6).inner_margin(MARGIN)),
        header_drag_space: Some(egui::Vec2::ZERO),
        collapsible: Some(false),
        pin_size: Some(9.0),
        pin_placement: Some(PinPlacement::Edge),
        wire_width: Some(2.0),
        bg_frame: Some(Frame::new().fill(style.visuals.extreme_bg_color).corner_radius(4)),
        bg_pattern: Some(BackgroundPattern::NoPattern),
        min_scale: Some(ZOOMS.min),
        max_scale: Some(ZOOMS.max),
        centering: Some(false),
        ..SnarlStyle::new()
    }
}

impl<'a> Canvas<'a> {
    fn input(&self, pin: InPinId) -> &'a Input {
        &self.graph.nodes[pin.node.0].inputs[pin.input]
    }

    fn on_click(&mut self, button: egui::Response, action: impl FnOnce() -> Action) {
        if button.clicked() {
            self.action = Some(action());
        }
    }

    /// The function that a node is part of, unless it is loose.
    fn owner(&self, node: NodeId) -> Option<&'a String> {
        if let Tree::Function(name) = &self.graph.nodes[node.0].address.tree { Some(name) } else { None }
    }

    /// A menu of formulas to put in an input.
    fn choices(&mut self, ui: &mut Ui, input: &Input, choices: impl Iterator<Item = String>) {
        egui::ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            for choice in choices {
                self.on_click(ui.button(short_name(&choice)), || Action::Write(input.address.clone(), choice));
            }
        });
    }

    fn wrap_menu(&mut self, ui: &mut Ui, node: NodeId) {
        if let Some(template) = palette::menu(ui, self.symbols, |template| template.subject.is_some()) {
            self.action = Some(Action::Wrap(node.0, template));
        }
    }

    fn values(&self) -> impl Iterator<Item = String> + use<'a> {
        let names = RESERVED.into_iter().chain(self.symbols.params.iter().map(String::as_str));
        names.map(|name| quoted(name).into())
    }

    fn content(&mut self, ui: &mut Ui, node: NodeId, input: &Input) {
        let menu = |ui: &mut Ui, text: &str, add: &mut dyn FnMut(&mut Ui)| {
            let button = egui::Button::new(last_segment(text)).truncate();
            let (button, _) = egui::containers::menu::MenuButton::from_button(button).ui(ui, add);
            button.on_hover_text(format!("{}: {text}\nClick to choose another", input.label));
        };
        match &input.content {
            Content::Wire(_) => {}
            &Content::Number(mut value) => {
                let field = number_field(ui, &mut value);
                if field.changed() {
                    self.action = Some(Action::Write(input.address.clone(), number(value)));
                }
                field.on_hover_text("Drag it, type, or right-click for a slider or a name").context_menu(|ui| {
                    let slider = ui.add_enabled(self.owner(node).is_some(), egui::Button::new("Make a slider"));
                    self.on_click(slider, || Action::Slider(input.address.clone()));
                    self.choices(ui, input, self.values());
                });
            }
            Content::Value(text) => {
                menu(ui, text, &mut |ui| self.choices(ui, input, ["1".into()].into_iter().chain(self.values())))
            }
            Content::Noise(name) => {
                menu(ui, name, &mut |ui| {
                    self.choices(ui, input, self.symbols.all_noises.iter().map(|name| quoted(name).into()))
                });
            }
            Content::Word(word) => {
                ui.label(word).on_hover_text("Change it in the Formula tab");
            }
        }
    }
}

impl SnarlViewer<NodeIndex> for Canvas<'_> {
    fn title(&mut self, &NodeIndex(node): &NodeIndex) -> String {
        last_segment(&self.graph.nodes[node].title).into()
    }

    fn node_frame(&mut self, frame: Frame, node: NodeId, _: &[InPin], _: &[OutPin], _: &Snarl<NodeIndex>) -> Frame {
        // The result node shares its address with the node that feeds it.
        let is_solo = node.0 > 0 && self.solo == Some(&self.graph.nodes[node.0].address);
        let colour = if self.faulty == Some(node.0) {
            theme::ERROR
        } else if is_solo {
            theme::ACCENT
        } else {
            Color32::from_white_alpha(10)
        };
        frame.stroke((1.5, colour))
    }

    fn header_frame(&mut self, _: Frame, node: NodeId, _: &[InPin], _: &[OutPin], _: &Snarl<NodeIndex>) -> Frame {
        let tint = match self.graph.nodes[node.0].kind {
            NodeKind::Result => theme::ACCENT,
            NodeKind::Function => FUNCTION,
            NodeKind::Noise => NOISE,
            NodeKind::Spline => BUILTIN,
            NodeKind::Arithmetic => WIRE,
        };
        let corners = egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 };
        Frame::new()
            .fill(BODY.lerp_to_gamma(tint, 0.3))
            .corner_radius(corners)
            .inner_margin(Margin::symmetric(MARGIN, 3))
    }

    fn show_header(&mut self, id: NodeId, _: &[InPin], _: &[OutPin], ui: &mut Ui, snarl: &mut Snarl<NodeIndex>) {
        let node = &self.graph.nodes[id.0];
        ui.allocate_ui_with_layout(egui::vec2(INNER_WIDTH, 16.0), Layout::right_to_left(Align::Center), |ui| {
            ui.set_min_width(INNER_WIDTH);
            ui.spacing_mut().item_spacing.x = 4.0;
            let title = self.title(&snarl[id]);
            self.on_click(icon_button(ui, "👁", &format!("Show {title} alone as the terrain")), || {
                Action::Solo(id.0)
            });
            if node.kind == NodeKind::Spline
                && let Some(owner) = self.owner(id)
            {
                self.on_click(icon_button(ui, "✏", "Edit the curve"), || {
                    Action::Curve(owner.clone(), node.address.path.clone())
                });
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if let Some(fold) = &node.fold {
                    let (symbol, verb) = if self.open.contains(fold) { ("⊟", "Fold") } else { ("⊞", "Open") };
                    self.on_click(icon_button(ui, symbol, &format!("{verb} {title}")), || Action::Toggle(fold.clone()));
                }
                let label = egui::Label::new(RichText::new(title).strong()).truncate().show_tooltip_when_elided(false);
                ui.add(label).on_hover_text(format!("{}\n{}", node.title, node.help));
            });
        });
    }

    fn inputs(&mut self, &NodeIndex(node): &NodeIndex) -> usize {
        self.graph.nodes[node].inputs.len()
    }

    fn show_input(&mut self, pin: &InPin, ui: &mut Ui, _: &mut Snarl<NodeIndex>) -> impl SnarlPin + 'static {
        let input = self.input(pin.id);
        let size = egui::vec2(INNER_WIDTH - 18.0, ROW_HEIGHT - 5.0);
        ui.spacing_mut().button_padding = egui::vec2(4.0, 0.0);
        ui.spacing_mut().interact_size = egui::vec2(30.0, size.y);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            ui.set_min_size(size);
            self.content(ui, pin.id.node, input);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(&input.label).truncate())
            });
        });
        let fill = match input.content {
            Content::Wire(_) => WIRE,
            Content::Noise(_) | Content::Word(_) => Color32::TRANSPARENT,
            Content::Number(_) | Content::Value(_) => BODY.lerp_to_gamma(WIRE, 0.4),
        };
        PinInfo::circle().with_fill(fill).with_stroke(egui::Stroke::NONE).with_wire_color(WIRE)
    }

    fn outputs(&mut self, &NodeIndex(node): &NodeIndex) -> usize {
        usize::from(self.graph.nodes[node].kind != NodeKind::Result)
    }

    fn show_output(&mut self, _: &OutPin, _: &mut Ui, _: &mut Snarl<NodeIndex>) -> impl SnarlPin + 'static {
        PinInfo::circle().with_fill(WIRE).with_stroke(egui::Stroke::NONE)
    }

    fn has_footer(&mut self, _: &NodeIndex) -> bool {
        true
    }

    fn show_footer(&mut self, id: NodeId, _: &[InPin], _: &[OutPin], ui: &mut Ui, _: &mut Snarl<NodeIndex>) {
        let (rect, response) = ui.allocate_exact_size(egui::vec2(INNER_WIDTH, PREVIEW_HEIGHT), egui::Sense::hover());
        match self.previews.of(&self.graph.nodes[id.0]).and_then(|picture| picture.image.as_ref()) {
            Some(image) => {
                image.paint(ui, rect);
                response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, &image.caption));
                response.on_hover_text(&image.caption);
            }
            None => {
                ui.painter().rect_filled(rect, 3, Color32::from_black_alpha(70));
            }
        }
    }

    fn final_node_rect(&mut self, node: NodeId, rect: egui::Rect, _: &mut Ui, _: &mut Snarl<NodeIndex>) {
        self.extent |= rect;
        if (self.to_screen * rect).intersects(self.area) {
            self.visible.push(node.0);
        }
    }

    fn has_graph_menu(&mut self, _: Pos2, _: &mut Snarl<NodeIndex>) -> bool {
        true
    }

    fn show_graph_menu(&mut self, at: Pos2, ui: &mut Ui, _: &mut Snarl<NodeIndex>) {
        if let Some(template) = palette::menu(ui, self.symbols, |_| true) {
            self.action = Some(Action::Add(template.text, Some(at)));
        }
    }

    fn has_dropped_wire_menu(&mut self, _: AnyPins, _: &mut Snarl<NodeIndex>) -> bool {
        true
    }

    fn show_dropped_wire_menu(&mut self, _: Pos2, ui: &mut Ui, pins: AnyPins, _: &mut Snarl<NodeIndex>) {
        match pins {
            AnyPins::In(&[pin, ..]) if let Some(template) = palette::menu(ui, self.symbols, |_| true) => {
                self.action = Some(Action::Feed(self.input(pin).address.clone(), template.text));
            }
            AnyPins::Out([pin, ..]) => self.wrap_menu(ui, pin.node),
            _ => {}
        }
    }

    fn has_node_menu(&mut self, &NodeIndex(node): &NodeIndex) -> bool {
        self.graph.nodes[node].kind != NodeKind::Result
    }

    fn show_node_menu(&mut self, id: NodeId, _: &[InPin], _: &[OutPin], ui: &mut Ui, _: &mut Snarl<NodeIndex>) {
        let node = &self.graph.nodes[id.0];
        if let Some(Fold::Function(name)) = &node.fold {
            self.on_click(ui.button("Go to this function"), || Action::Go(name.clone()));
        }
        let heat_map = ui.button("Show its heat map").on_hover_text("Its values on any plane, in the inspector");
        self.on_click(heat_map, || Action::Inspect(node.text.clone()));
        ui.menu_button("Insert after", |ui| self.wrap_menu(ui, id));
        self.on_click(ui.button("Duplicate").on_hover_text("With all that feeds it"), || {
            Action::Add(node.text.clone(), None)
        });
        self.on_click(ui.button("Remove node").on_hover_text("What feeds it takes its place"), || Action::Remove(id.0));
    }

    fn connect(&mut self, from: &OutPin, to: &InPin, _: &mut Snarl<NodeIndex>) {
        let input = self.input(to.id);
        if !matches!(input.content, Content::Noise(_) | Content::Word(_)) {
            self.action = Some(Action::Connect(from.id.node.0, input.address.clone()));
        }
    }

    fn disconnect(&mut self, _: &OutPin, to: &InPin, _: &mut Snarl<NodeIndex>) {
        self.action = Some(Action::Disconnect(self.input(to.id).address.clone()));
    }

    fn drop_outputs(&mut self, pin: &OutPin, _: &mut Snarl<NodeIndex>) {
        self.action = pin.remotes.first().map(|&to| Action::Disconnect(self.input(to).address.clone()));
    }

    fn drop_inputs(&mut self, pin: &InPin, _: &mut Snarl<NodeIndex>) {
        self.action = pin.remotes.first().map(|_| Action::Disconnect(self.input(pin.id).address.clone()));
    }

    fn current_transform(&mut self, to_global: &mut TSTransform, _: &mut Snarl<NodeIndex>) {
        if self.is_steady { self.to_screen = *to_global } else { *to_global = self.to_screen }
    }
}
