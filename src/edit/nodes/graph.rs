//! A function's syntax tree as nodes and wires.
//!
//! A formula is a tree, so each node feeds one input. Numbers, coordinates and parameters are shown in
//! the input that takes them. Named functions and the values of splines stay folded until opened.

use std::collections::{HashMap, HashSet};

use crate::edit::function_text::FunctionText;
use crate::edit::symbol_table::SymbolTable;
use crate::formula::{Builtin, Curve, ExprKind, FormulaError, Span, Written, WrittenExpr};

/// The most nodes in a graph. Past it, inputs show their text.
pub const MAX_NODES: usize = 300;
/// Each node has a copy of its text, so this limit gives a huge formula fewer nodes.
const MAX_TEXT_BYTES: usize = 16 << 20;

/// One of the formulas in a graph.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tree {
    /// The graph's own function, or one that has been opened.
    Function(String),
    /// Nodes of the graph's function that are not connected to it.
    Loose(usize),
}

/// An expression of a formula.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    /// The formula.
    pub tree: Tree,
    /// For [`Written::at`].
    pub path: Vec<usize>,
}

impl Address {
    /// The whole of a formula.
    pub fn root(tree: Tree) -> Self {
        Self { tree, path: Vec::new() }
    }

    pub(super) fn child(&self, steps: &[usize]) -> Self {
        Self { tree: self.tree.clone(), path: [&self.path, steps].concat() }
    }

    pub(super) fn contains(&self, other: &Self) -> bool {
        self.tree == other.tree && other.path.starts_with(&self.path)
    }
}

/// Something that can be opened.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// A named function.
    Function(String),
    /// The values of a spline's points that are not plain numbers.
    Spline(Address),
}

/// What kind of node it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// The graph's function. It has no output.
    Result,
    /// Another named function.
    Function,
    /// Samples a noise.
    Noise,
    /// A spline.
    Spline,
    /// Anything else.
    Arithmetic,
}

/// What an input holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// The node with this index.
    Wire(usize),
    /// A number.
    Number(f64),
    /// A coordinate, a parameter, or a formula that is not shown as nodes.
    Value(String),
    /// The name of a noise. It takes no wire.
    Noise(String),
    /// A string. It takes no wire.
    Word(String),
}

/// An argument of a node.
#[derive(Clone, Debug)]
pub struct Input {
    /// Its name.
    pub label: String,
    /// The expression that fills it.
    pub address: Address,
    /// What the input shows for that expression.
    pub content: Content,
}

/// An operation, a call or a name.
#[derive(Clone, Debug)]
pub struct Node {
    /// Where its expression is. The result node has the same address as the node that feeds it.
    pub address: Address,
    /// What it is called.
    pub title: String,
    /// Its value, in one line.
    pub help: &'static str,
    /// Decides the node's colour and which actions it has.
    pub kind: NodeKind,
    /// Its formula.
    pub text: String,
    /// Where that is in the text of its tree.
    pub span: Span,
    /// Its arguments.
    pub inputs: Vec<Input>,
    /// What opening it would show.
    pub fold: Option<Fold>,
    /// Its top left corner.
    pub position: [f32; 2],
}

/// The nodes of a function. The first is its result, and each tree's nodes are together, parents first.
#[derive(Clone, Debug, Default)]
pub struct NodeGraph {
    /// At most a few more than [`MAX_NODES`].
    pub nodes: Vec<Node>,
    /// Where in `nodes` the function and each loose tree start.
    pub(super) starts: Vec<usize>,
}

/// How the node for an operator or a call is labelled.
struct Labels {
    title: String,
    help: &'static str,
    kind: NodeKind,
    /// The name of each input.
    labels: Vec<String>,
    /// Which input names a noise, if one does.
    noise_input: Option<usize>,
}

struct Builder<'a> {
    symbols: &'a SymbolTable,
    function: &'a str,
    open: &'a HashSet<Fold>,
    nodes: Vec<Node>,
    /// What feeds each opened function, so that it is shown once however often it is used.
    opened: HashMap<String, Content>,
}

impl NodeGraph {
    /// The graph of `function`, not yet arranged. Fails if its formula cannot be read.
    pub fn new(symbols: &SymbolTable, function: &str, open: &HashSet<Fold>) -> Result<Self, FormulaError> {
        let parts = FunctionText::split(symbols.function(function).map_or("", |function| function.text()));
        let written = Written::parse(&parts.formula)?;
        let address = Address::root(Tree::Function(function.into()));
        let mut builder = Builder { symbols, function, open, nodes: Vec::new(), opened: HashMap::new() };
        builder.push(written.root(), &address, function, "The value of this function", NodeKind::Result);
        builder.connect(0, "value".into(), written.root(), address);
        let mut starts = vec![0];
        for (index, text) in parts.loose.iter().enumerate() {
            if let Ok(written) = Written::parse(text) {
                starts.push(builder.node(written.root(), &Address::root(Tree::Loose(index))));
            }
        }
        Ok(Self { nodes: builder.nodes, starts })
    }

    /// The node for the expression at `address`, in the graph of `function`.
    pub(crate) fn node(symbols: &SymbolTable, function: &str, address: &Address) -> Option<Node> {
        let text_of = |name: &str| Some(FunctionText::split(symbols.function(name)?.text()));
        let text = match &address.tree {
            Tree::Function(name) => text_of(name)?.formula,
            Tree::Loose(index) => text_of(function)?.loose.into_iter().nth(*index)?,
        };
        let written = Written::parse(&text).ok()?;
        let mut builder =
            Builder { symbols, function, open: &HashSet::new(), nodes: Vec::new(), opened: HashMap::new() };
        builder.node(written.at(&address.path)?, address);
        builder.nodes.into_iter().next()
    }

    /// The innermost node of `function` that holds all of `span`.
    pub fn node_at(&self, function: &str, span: &Span) -> Option<usize> {
        let tree = Tree::Function(function.into());
        let holds =
            |node: &Node| node.address.tree == tree && node.span.start <= span.start && span.end <= node.span.end;
        self.nodes.iter().rposition(holds)
    }
}

impl Builder<'_> {
    fn push(&mut self, expr: WrittenExpr, address: &Address, title: &str, help: &'static str, kind: NodeKind) -> usize {
        self.nodes.push(Node {
            address: address.clone(),
            title: title.into(),
            help,
            kind,
            text: expr.text().into(),
            span: expr.span(),
            inputs: Vec::new(),
            fold: None,
            position: [0.0; 2],
        });
        self.nodes.len() - 1
    }

    /// Gives `node` an input for `expr`: shown in place if it is a plain value, and otherwise wired to a new node.
    fn connect(&mut self, node: usize, label: String, expr: WrittenExpr, address: Address) {
        let content = match (expr.number(), expr.kind()) {
            (Some(value), _) => Content::Number(value),
            (_, ExprKind::Text(word)) => Content::Word(word.clone()),
            (_, ExprKind::Name(name)) if self.symbols.function(name).is_none() => Content::Value(name.clone()),
            _ if self.nodes.len() >= MAX_NODES || self.nodes.len() * expr.text().len() > MAX_TEXT_BYTES => {
                Content::Value(expr.text().into())
            }
            _ => Content::Wire(self.node(expr, &address)),
        };
        self.nodes[node].inputs.push(Input { label, address, content });
    }

    /// Adds the node for `expr` and those that feed it, and returns its index.
    fn node(&mut self, expr: WrittenExpr, address: &Address) -> usize {
        if let Some(curve) = Curve::of(expr) {
            return self.spline(&curve, address);
        }
        if let ExprKind::Name(name) = expr.kind()
            && self.symbols.function(name).is_some()
        {
            return self.reference(expr, address, name);
        }
        let Labels { title, help, kind, labels, noise_input } = self.labels(expr);
        let node = self.push(expr, address, &title, help, kind);
        for (step, child) in expr.children().into_iter().enumerate() {
            let label = labels.get(step).map_or("extra", String::as_str);
            match child.kind() {
                ExprKind::Name(name) | ExprKind::Text(name) if noise_input == Some(step) => {
                    let content = Content::Noise(name.clone());
                    self.nodes[node].inputs.push(Input {
                        label: label.into(),
                        address: address.child(&[step]),
                        content,
                    });
                }
                ExprKind::List(_) => {
                    let singular = label.trim_end_matches('s');
                    for (index, item) in child.children().into_iter().enumerate().take(MAX_NODES) {
                        self.connect(node, format!("{singular} {}", index + 1), item, address.child(&[step, index]));
                    }
                }
                _ => self.connect(node, label.into(), child, address.child(&[step])),
            }
        }
        node
    }

    fn labels(&self, expr: WrittenExpr) -> Labels {
        let plain = |title: &str, help, kind, labels: &[&str]| Labels {
            title: title.into(),
            help,
            kind,
            labels: labels.iter().map(|&label| label.into()).collect(),
            noise_input: None,
        };
        match expr.kind() {
            ExprKind::Binary(operator, ..) => {
                plain(&operator.label(), operator.function().help, NodeKind::Arithmetic, &["a", "b"])
            }
            ExprKind::Negate(_) => plain("-a", "The opposite", NodeKind::Arithmetic, &["a"]),
            ExprKind::Call { name, .. } if let Some(parameters) = self.symbols.parameters_of(name) => Labels {
                labels: parameters.into(),
                ..plain(name, "A function with arguments", NodeKind::Arithmetic, &[])
            },
            ExprKind::Call { name, arguments, .. } => match Builtin::named(name) {
                Some(builtin) if !self.symbols.noises.contains(name) => {
                    let noise_input = builtin.noise_parameter();
                    let kind = if noise_input.is_some() { NodeKind::Noise } else { NodeKind::Arithmetic };
                    let parameters = builtin.parameters_in_turn().take(arguments.len());
                    let labels: Vec<_> = parameters.map(|parameter| parameter.name).collect();
                    Labels { noise_input, ..plain(name, builtin.help, kind, &labels) }
                }
                _ if arguments.len() == 2 => plain(name, "A flat noise", NodeKind::Noise, &["x", "z"]),
                _ => plain(name, "A noise in three dimensions", NodeKind::Noise, &["x", "y", "z"]),
            },
            _ => plain(expr.text(), "A value", NodeKind::Arithmetic, &[]),
        }
    }

    fn spline(&mut self, curve: &Curve, address: &Address) -> usize {
        let node = self.push(curve.expr, address, "spline", "A curve through points", NodeKind::Spline);
        self.connect(node, "coordinate".into(), curve.coordinate, address.child(&[0]));
        let fold = Fold::Spline(address.clone());
        let is_plain = curve.inputs().is_empty();
        if self.open.contains(&fold) && !is_plain {
            for (index, point) in curve.points.iter().enumerate().take(MAX_NODES) {
                let label = point.location.number().map_or(point.location.text().into(), |at| (at as f32).to_string());
                self.connect(node, format!("at {label}"), point.value, address.child(&Curve::path_to_value(index)));
            }
        }
        self.nodes[node].fold = (!is_plain).then_some(fold);
        node
    }

    fn reference(&mut self, expr: WrittenExpr, address: &Address, name: &str) -> usize {
        let node = self.push(expr, address, name, "A named function", NodeKind::Function);
        // The graph's own function is already open.
        let Some(function) = self.symbols.function(name).filter(|used| used.name != self.function) else { return node };
        let fold = Fold::Function(function.name.clone());
        let inner = Address::root(Tree::Function(function.name.clone()));
        if let Some(content) = self.opened.get(&function.name).cloned() {
            self.nodes[node].inputs.push(Input { label: "value".into(), address: inner, content });
        } else if self.open.contains(&fold)
            && let Ok(written) = Written::parse(function.text())
        {
            // Within its own formula, which is a cycle, it is only a name.
            self.opened.insert(function.name.clone(), Content::Value(function.name.clone()));
            self.connect(node, "value".into(), written.root(), inner);
            self.opened.insert(function.name.clone(), self.nodes[node].inputs[0].content.clone());
        }
        self.nodes[node].fold = Some(fold);
        node
    }
}
