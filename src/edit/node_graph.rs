//! A function as nodes and wires.
//!
//! A formula is a tree, so each node feeds one input. Numbers, coordinates and parameters are shown in
//! the input that takes them. Named functions and the values of splines stay folded until opened.

use std::collections::{HashMap, HashSet};

use super::sheet::Sheet;
use super::{Rewiring, SymbolTable};
use crate::density::BinaryOp;
use crate::formula::{Builtin, Curve, ExprKind, FormulaError, Span, Written, WrittenExpr};

/// The most nodes on a board. Past it, inputs show their text.
pub const MAX_NODES: usize = 300;
/// Each node has a copy of its text, so a huge formula gets fewer.
const MAX_TEXT_BYTES: usize = 16 << 20;

/// One of the formulas on a board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tree {
    /// The board's own function, or one that has been opened.
    Function(String),
    /// Nodes of the board's function that are not connected to it.
    Loose(usize),
}

/// A part of a formula.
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

    pub(super) fn then(&self, steps: &[usize]) -> Self {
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
pub enum Sort {
    /// The board's function. It has no output.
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
    /// The part that fills it.
    pub address: Address,
    /// What that is.
    pub content: Content,
}

/// An operation, a call or a name.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its part. The result shares that of the node that feeds it.
    pub address: Address,
    /// What it is called.
    pub title: String,
    /// Its value, in one line.
    pub help: &'static str,
    /// Its kind.
    pub sort: Sort,
    /// Its formula.
    pub text: String,
    /// Where that is in the text of its tree.
    pub span: Span,
    /// Its arguments.
    pub inputs: Vec<Input>,
    /// What opening it would show.
    pub fold: Option<Fold>,
    /// Its top left corner.
    pub place: [f32; 2],
}

/// The nodes of a function. The first is its result, and each tree's nodes are together, parents first.
#[derive(Clone, Debug, Default)]
pub struct NodeGraph {
    /// At most a few more than [`MAX_NODES`].
    pub nodes: Vec<Node>,
    /// Where in `nodes` the function and each loose tree start.
    pub(super) starts: Vec<usize>,
}

struct Builder<'a> {
    outline: &'a SymbolTable,
    function: &'a str,
    open: &'a HashSet<Fold>,
    nodes: Vec<Node>,
    /// What feeds each opened function, so that it is shown once however often it is used.
    opened: HashMap<String, Content>,
}

impl NodeGraph {
    /// The board of `function`, not yet arranged. Fails if its formula cannot be read.
    pub fn new(outline: &SymbolTable, function: &str, open: &HashSet<Fold>) -> Result<Self, FormulaError> {
        let sheet = Sheet::split(outline.function(function).map_or("", |function| function.text()));
        let (written, address) = (Written::parse(&sheet.formula)?, Address::root(Tree::Function(function.into())));
        let mut builder = Builder { outline, function, open, nodes: Vec::new(), opened: HashMap::new() };
        builder.push(written.root(), &address, function, "The value of this function", Sort::Result);
        builder.connect(0, "value".into(), written.root(), address);
        let mut starts = vec![0];
        for (index, text) in sheet.loose.iter().enumerate() {
            if let Ok(written) = Written::parse(text) {
                starts.push(builder.node(written.root(), &Address::root(Tree::Loose(index))));
            }
        }
        Ok(Self { nodes: builder.nodes, starts })
    }

    /// The node for the part at `address`, on the board of `function`.
    pub(super) fn node(outline: &SymbolTable, function: &str, address: &Address) -> Option<Node> {
        let written = Rewiring::new(outline, function).read(address)?;
        let mut builder =
            Builder { outline, function, open: &HashSet::new(), nodes: Vec::new(), opened: HashMap::new() };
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
    fn push(&mut self, term: WrittenExpr, address: &Address, title: &str, help: &'static str, sort: Sort) -> usize {
        let (address, title, text, span) = (address.clone(), title.into(), term.text().into(), term.span());
        self.nodes.push(Node {
            address,
            title,
            help,
            sort,
            text,
            span,
            inputs: Vec::new(),
            fold: None,
            place: [0.0; 2],
        });
        self.nodes.len() - 1
    }

    fn connect(&mut self, node: usize, label: String, term: WrittenExpr, address: Address) {
        let content = match (term.number(), term.kind()) {
            (Some(value), _) => Content::Number(value),
            (_, ExprKind::Name(name) | ExprKind::Text(name)) if label == "noise" => Content::Noise(name.clone()),
            (_, ExprKind::Text(word)) => Content::Word(word.clone()),
            (_, ExprKind::Name(name)) if self.outline.function(name).is_none() => Content::Value(name.clone()),
            _ if self.nodes.len() >= MAX_NODES || self.nodes.len() * term.text().len() > MAX_TEXT_BYTES => {
                Content::Value(term.text().into())
            }
            _ => Content::Wire(self.node(term, &address)),
        };
        self.nodes[node].inputs.push(Input { label, address, content });
    }

    fn node(&mut self, term: WrittenExpr, address: &Address) -> usize {
        if let Some(curve) = Curve::of(term) {
            return self.spline(&curve, address);
        }
        let children = term.children();
        let parameters;
        let (title, help, sort, fields): (&str, _, _, &[&str]) = match term.kind() {
            ExprKind::Name(name) if self.outline.function(name).is_some() => {
                return self.reference(term, address, name);
            }
            ExprKind::Binary(BinaryOp::Add, ..) => ("a + b", "The sum", Sort::Arithmetic, &["a", "b"]),
            ExprKind::Binary(BinaryOp::Sub, ..) => ("a - b", "The difference", Sort::Arithmetic, &["a", "b"]),
            ExprKind::Binary(BinaryOp::Mul, ..) => ("a × b", "The product", Sort::Arithmetic, &["a", "b"]),
            ExprKind::Binary(..) => ("a ÷ b", "The quotient", Sort::Arithmetic, &["a", "b"]),
            ExprKind::Negate(_) => ("-a", "The opposite", Sort::Arithmetic, &["a"]),
            ExprKind::Call { name, .. } => {
                let builtin = Builtin::named(name).filter(|_| !self.outline.noises.contains(name));
                match builtin {
                    Some(builtin) => {
                        parameters = builtin.parameter_names();
                        let sort = if builtin.noise_parameter().is_some() { Sort::Noise } else { Sort::Arithmetic };
                        (name, builtin.help, sort, &parameters)
                    }
                    None if children.len() == 2 => (name, "A flat noise", Sort::Noise, &["x", "z"]),
                    None => (name, "A noise in three dimensions", Sort::Noise, &["x", "y", "z"]),
                }
            }
            _ => (term.text(), "A value", Sort::Arithmetic, &[]),
        };
        let node = self.push(term, address, title, help, sort);
        for (step, child) in children.into_iter().enumerate() {
            let label = fields.get(step).unwrap_or(&"extra");
            if let ExprKind::List(_) = child.kind() {
                for (index, item) in child.children().into_iter().enumerate().take(MAX_NODES) {
                    let label = format!("{} {}", label.trim_end_matches('s'), index + 1);
                    self.connect(node, label, item, address.then(&[step, index]));
                }
            } else {
                self.connect(node, (*label).into(), child, address.then(&[step]));
            }
        }
        node
    }

    fn spline(&mut self, curve: &Curve, address: &Address) -> usize {
        let node = self.push(curve.term, address, "spline", "A curve through points", Sort::Spline);
        self.connect(node, "coordinate".into(), curve.coordinate, address.then(&[0]));
        let (fold, is_plain) = (Fold::Spline(address.clone()), curve.inputs().is_empty());
        if self.open.contains(&fold) && !is_plain {
            for (index, point) in curve.points.iter().enumerate().take(MAX_NODES) {
                let [location, value, _] = point.fields;
                let label = location.number().map_or(location.text().into(), |at| (at as f32).to_string());
                self.connect(node, format!("at {label}"), value, address.then(&Curve::path_to_value(index)));
            }
        }
        self.nodes[node].fold = (!is_plain).then_some(fold);
        node
    }

    fn reference(&mut self, term: WrittenExpr, address: &Address, name: &str) -> usize {
        let node = self.push(term, address, name, "A named function", Sort::Function);
        // The board's own function is already open.
        let Some(function) = self.outline.function(name).filter(|it| it.name != self.function) else { return node };
        let (fold, inner) =
            (Fold::Function(function.name.clone()), Address::root(Tree::Function(function.name.clone())));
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
