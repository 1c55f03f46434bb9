//! Changes to a graph, made to the text of its formulas. A node that loses its place becomes loose.

use std::collections::BTreeMap;

use super::graph::{Address, Content, Node, Tree};
use crate::edit::function_text::FunctionText;
use crate::edit::symbol_table::SymbolTable;
use crate::edit::templates::Template;
use crate::formula::Operator;
use crate::formula::builtins::Definition;
use crate::formula::{Builtin, ExprKind, Written, WrittenExpr};
use crate::recipe::{Document, RecipeError};

/// One change to the graph of a function. A step that finds nothing at its address gives `None`.
pub struct Rewiring<'a> {
    symbols: &'a SymbolTable,
    function: &'a str,
    texts: BTreeMap<String, FunctionText>,
}

impl<'a> Rewiring<'a> {
    /// Starts with no change.
    pub fn new(symbols: &'a SymbolTable, function: &'a str) -> Self {
        Self { symbols, function, texts: BTreeMap::new() }
    }

    /// Writes the functions that have changed.
    pub fn finish(mut self, document: &mut Document) -> Result<(), RecipeError> {
        for (name, parts) in &mut self.texts {
            parts.loose.retain(|text| !text.is_empty());
            if self.symbols.function(name).is_some_and(|function| FunctionText::split(function.text()) != *parts) {
                self.symbols.write(document, name, &parts.join())?;
            }
        }
        Ok(())
    }

    /// Puts a formula in the place of an expression, which is discarded.
    pub fn write(&mut self, at: &Address, text: &str) -> Option<()> {
        *self.text(&at.tree)? = self.read(at)?.at(&at.path)?.replaced(text);
        Some(())
    }

    /// Adds a loose node.
    pub fn add(&mut self, text: &str) -> Option<()> {
        self.function_text(self.function)?.loose.push(text.into());
        Some(())
    }

    /// Feeds the input at `to` from a node. A node that already feeds another is copied, which costs
    /// nothing, since equal nodes are computed once. A node cannot feed one of its own inputs.
    pub fn connect(&mut self, from: &Node, to: &Address) -> Option<()> {
        if from.address.contains(to) {
            return None;
        }
        self.displace(to, &from.text)?;
        if matches!(from.address.tree, Tree::Loose(_)) && from.address.path.is_empty() {
            self.text(&from.address.tree)?.clear();
        }
        Some(())
    }

    /// Cuts the wire into the input at `at`, which becomes a number.
    pub fn disconnect(&mut self, at: &Address) -> Option<()> {
        let written = self.read(at)?;
        let user = at.path.split_last().and_then(|(_, path)| written.at(path));
        let is_factor =
            user.is_some_and(|user| matches!(user.kind(), ExprKind::Binary(Operator::Mul | Operator::Div, ..)));
        self.write(at, if is_factor { "1" } else { "0" })?;
        self.add(written.at(&at.path)?.text())
    }

    /// Puts `text` in the place of an expression, which becomes loose unless it is a plain value or `text` has it.
    pub fn displace(&mut self, at: &Address, text: &str) -> Option<()> {
        let written = self.read(at)?;
        let new = Written::parse(text).ok()?;
        let old = written.at(&at.path)?;
        let is_plain = match old.kind() {
            ExprKind::Name(name) => self.symbols.function(name).is_none(),
            kind => old.number().is_some() || matches!(kind, ExprKind::Text(_)),
        };
        self.write(at, text)?;
        if is_plain || contains_text(new.root(), old.text()) { Some(()) } else { self.add(old.text()) }
    }

    /// Puts a new node between a node and its user.
    pub fn wrap(&mut self, node: &Node, template: &Template) -> Option<()> {
        self.write(&node.address, &template.around(&node.text))
    }

    /// Removes a node. Its first wired input takes its place, and the others become loose. If it has
    /// none, and it is one side of a sum, a product, `min` or `max`, only the other side remains.
    pub fn remove(&mut self, node: &Node) -> Option<()> {
        let at = &node.address;
        let written = self.read(&node.address)?;
        let wired =
            node.inputs.iter().filter(|input| matches!(input.content, Content::Wire(_)) && at.contains(&input.address));
        let mut inputs = wired.filter_map(|input| written.at(&input.address.path)).map(|expr| expr.text());
        if let Some(first) = inputs.next() {
            self.write(at, first)?;
            for other in inputs {
                self.add(other)?;
            }
            return Some(());
        }
        let Some((&side, path)) = at.path.split_last() else {
            return if let Tree::Loose(_) = at.tree {
                self.text(&at.tree).map(String::clear)
            } else {
                self.write(at, "0")
            };
        };
        let user = written.at(path)?;
        let can_go = match user.kind() {
            ExprKind::Binary(op, ..) => side == 1 || matches!(op, Operator::Add | Operator::Mul),
            ExprKind::Call { name, .. } => {
                Builtin::named(name).is_some_and(|builtin| matches!(builtin.definition, Definition::Binary(_)))
            }
            _ => false,
        };
        match user.children()[..] {
            [left, right] if can_go => {
                let other = if side == 0 { right } else { left };
                self.write(&Address { path: path.into(), ..at.clone() }, other.text())
            }
            _ => self.write(at, "0"),
        }
    }

    fn read(&mut self, at: &Address) -> Option<Written> {
        Written::parse(self.text(&at.tree)?).ok()
    }

    fn text(&mut self, tree: &Tree) -> Option<&mut String> {
        match tree {
            Tree::Function(name) => Some(&mut self.function_text(name)?.formula),
            Tree::Loose(index) => self.function_text(self.function)?.loose.get_mut(*index),
        }
    }

    fn function_text(&mut self, name: &str) -> Option<&mut FunctionText> {
        let function = self.symbols.function(name)?;
        Some(self.texts.entry(function.name.clone()).or_insert_with(|| FunctionText::split(function.text())))
    }
}

/// Whether `root`, or an expression within it, is written as `text`.
fn contains_text(root: WrittenExpr, text: &str) -> bool {
    let mut stack = vec![root];
    while let Some(expr) = stack.pop() {
        if expr.text() == text {
            return true;
        }
        stack.extend(expr.children());
    }
    false
}
