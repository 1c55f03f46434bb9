//! A tree diff of a pack's function and a new formula: the smallest JSON values that must change.
//!
//! Expressions are equal if they translate to the same terms. Nothing here knows the names of types or fields: it
//! goes by the JSON value that the reader noted for each expression.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use super::terms::TermKind;
use super::translate::Translator;
use crate::datapack::json::{Node, TYPE_KEY, Value};
use crate::datapack::limits::LARGEST;
use crate::density::Axis;
use crate::formula::builtins::FieldType;
use crate::formula::{Builtin, ExprKind, Formula};

/// A formula, with what each of its expressions translates to.
pub(super) struct Tree<'a> {
    pub formula: &'a Formula,
    summaries: Vec<Summary>,
}

struct Summary {
    digest: u64,
    /// Equal for expressions that differ only in their numbers.
    shape: u64,
    /// Equal for expressions whose outermost term is of the same type.
    kind: u64,
    number: Option<f64>,
    parent: Option<usize>,
}

impl<'a> Tree<'a> {
    pub fn new(translator: &mut Translator, name: &str, formula: &'a Formula) -> Self {
        let terms = translator.translate_each(name, formula);
        let mut summaries: Vec<Summary> = Vec::new();
        for (index, (expr, &term)) in formula.exprs().iter().zip(&terms).enumerate() {
            let children = expr.kind.children();
            let digest = translator.digest(term);
            let number = translator.terms.value(term);
            let shape = match number {
                Some(_) => 0,
                None if children.is_empty() => digest,
                None => {
                    hash((expr.kind.callee(), Vec::from_iter(children.iter().map(|&child| summaries[child].shape))))
                }
            };
            let kind = match &translator.terms[term].kind {
                kind @ (TermKind::Number(_) | TermKind::Text(_)) => hash(discriminant(kind)),
                kind => hash(kind),
            };
            for child in children {
                summaries[child].parent = Some(index);
            }
            summaries.push(Summary { digest, shape, kind, number, parent: None });
        }
        Self { formula, summaries }
    }

    pub fn root(&self) -> usize {
        self.summaries.len() - 1
    }

    pub fn digest(&self, index: usize) -> u64 {
        self.summaries[index].digest
    }

    fn kind(&self, index: usize) -> &'a ExprKind {
        &self.formula.exprs()[index].kind
    }

    fn is_varying_call(&self, index: usize) -> bool {
        self.kind(index).callee().is_some() && self.summaries[index].number.is_none()
    }

    /// The shape of an expression that has parts, and is not only a number.
    fn compound_shape(&self, index: usize) -> Option<u64> {
        let summary = &self.summaries[index];
        (summary.number.is_none() && !self.kind(index).children().is_empty()).then_some(summary.shape)
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// An expression of the old formula, and the one of the new formula that takes its place.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pair {
    pub old: usize,
    pub new: usize,
}

/// One change to the JSON.
pub(super) enum Difference<'a> {
    /// Only the digits of a number change.
    Number(Node<'a>, f64),
    /// A whole function is replaced.
    Function(Pair),
}

/// A pair that differs, during the search.
struct Candidate {
    pair: Pair,
    parent: Option<usize>,
    /// Whether its field takes any function.
    takes_function: bool,
    /// Whether the difference cannot be narrowed down to its children.
    differs_itself: bool,
}

/// A pack's function and the formula that is to replace it.
pub(super) struct FunctionDiff<'a> {
    pub old: Tree<'a>,
    pub new: Tree<'a>,
    /// The JSON of the old function.
    pub root: Node<'a>,
}

impl<'a> FunctionDiff<'a> {
    /// The changes within `start`, whose old expression must be in a field that takes any function.
    pub fn differences(&self, start: Pair) -> Vec<Difference<'a>> {
        let mut candidates = Vec::new();
        if self.differs(start) {
            candidates.push(Candidate { pair: start, parent: None, takes_function: true, differs_itself: false });
        }
        let mut next = 0;
        while let Some(candidate) = candidates.get_mut(next) {
            let children = self.differing_children(candidate.pair, next);
            candidate.differs_itself = children.is_empty();
            candidates.extend(children);
            next += 1;
        }
        // A change that cannot be made where it is moves up to the parent.
        for index in (0..candidates.len()).rev() {
            let Candidate { pair, parent, takes_function, differs_itself } = candidates[index];
            let can_be_made = self.new_number(pair).is_some() || (takes_function && self.has_own_value(pair.old));
            if let Some(parent) = parent.filter(|_| differs_itself && !can_be_made) {
                candidates[parent].differs_itself = true;
            }
        }
        let mut is_replaced = Vec::new();
        let mut differences = Vec::new();
        for Candidate { pair, parent, differs_itself, .. } in candidates {
            let is_within_another = parent.is_some_and(|parent: usize| is_replaced[parent]);
            is_replaced.push(differs_itself || is_within_another);
            if differs_itself && !is_within_another {
                differences.push(self.new_number(pair).unwrap_or(Difference::Function(pair)));
            }
        }
        differences
    }

    fn differs(&self, pair: Pair) -> bool {
        self.old.digest(pair.old) != self.new.digest(pair.new)
    }

    /// Nothing, unless both expressions are the same call or list, and can be compared child by child.
    fn differing_children(&self, pair: Pair, parent: usize) -> Vec<Candidate> {
        let old_kind = self.old.kind(pair.old);
        let new_kind = self.new.kind(pair.new);
        let old_children = old_kind.children();
        let new_children = new_kind.children();
        let is_same_call = old_kind.callee() == new_kind.callee()
            && (old_kind.callee().is_some() || discriminant(old_kind) == discriminant(new_kind))
            && old_children.len() == new_children.len();
        if !is_same_call || self.has_moved_part(pair, &old_children, &new_children) {
            return Vec::new();
        }
        let mut fields = old_kind.callee().and_then(Builtin::named).into_iter().flat_map(Builtin::parameters_in_turn);
        // A call that the game's type cannot hold any more has been rewritten in other types.
        let has_same_type = self.old.summaries[pair.old].kind == self.new.summaries[pair.new].kind;
        let mut children = Vec::new();
        for (old, new) in old_children.into_iter().zip(new_children) {
            let field = fields.next().map(|parameter| parameter.field);
            let pair = Pair { old, new };
            if !self.differs(pair) {
                continue;
            }
            if !has_same_type && field != Some(FieldType::Function) {
                return Vec::new();
            }
            let takes_function = matches!(field, Some(FieldType::Function | FieldType::InlineFunction));
            children.push(Candidate { pair, parent: Some(parent), takes_function, differs_itself: false });
        }
        children
    }

    /// Whether one expression has been wrapped round the other, or a child has changed its position.
    fn has_moved_part(&self, pair: Pair, old_children: &[usize], new_children: &[usize]) -> bool {
        let old_shape = |index| self.old.compound_shape(index);
        let new_shape = |index| self.new.compound_shape(index);
        let mut old_shapes = vec![old_shape(pair.old)];
        let mut new_shapes = vec![new_shape(pair.new)];
        for (&old, &new) in old_children.iter().zip(new_children) {
            if old_shape(old) != new_shape(new) {
                old_shapes.push(old_shape(old));
                new_shapes.push(new_shape(new));
            }
        }
        old_shapes[0] != new_shapes[0] && new_shapes.iter().any(|shape| shape.is_some() && old_shapes.contains(shape))
    }

    fn new_number(&self, pair: Pair) -> Option<Difference<'a>> {
        let node = self.value_of(pair.old);
        let is_as_written = matches!(
            (self.old.kind(pair.old), node.value()),
            (ExprKind::Number(read), Value::Number(written)) if read == written
        );
        let value = self.new.summaries[pair.new].number.filter(|value| value.abs() <= LARGEST)?;
        (is_as_written && self.has_own_value(pair.old)).then_some(Difference::Number(node, value))
    }

    /// The JSON value that an old expression was read from.
    fn value_of(&self, old: usize) -> Node<'a> {
        self.root.at(self.old.formula.exprs()[old].span.start)
    }

    /// False for an expression that the reader made up, such as the default of a missing field, or that shares its
    /// value with another, as the ends of a range that is one number do.
    fn has_own_value(&self, old: usize) -> bool {
        let Some(parent) = self.old.summaries[old].parent else { return true };
        let index = self.value_of(old).index;
        let shares_it = |other: usize| other != old && self.value_of(other).index == index;
        index > self.value_of(parent).index && !self.old.kind(parent).children().into_iter().any(shares_it)
    }

    /// The object round `node` if that has no expression of its own, as a `constant` has none.
    fn wrapper(&self, old: usize, node: Node<'a>) -> Option<Node<'a>> {
        let first = self.old.summaries[old].parent.map_or(self.root.index, |parent| self.value_of(parent).index + 1);
        let outer = node.parent();
        (node.index > first && outer.index >= first && outer.get(TYPE_KEY).is_some()).then_some(outer)
    }

    /// The innermost JSON value for an old expression that any other function can replace.
    pub fn innermost(&self, old: usize) -> Node<'a> {
        let node = self.value_of(old);
        let stands_alone = node.get(TYPE_KEY).is_some() || matches!(node.value(), Value::Text(_));
        self.wrapper(old, node).filter(|_| !stands_alone).unwrap_or(node)
    }

    /// The JSON value of an old expression, with all its wrappers.
    pub fn outermost(&self, old: usize) -> Node<'a> {
        let mut node = self.value_of(old);
        while let Some(outer) = self.wrapper(old, node) {
            node = outer;
        }
        node
    }

    /// Whether an old expression is written as an object that can be moved to any field that takes a function. A
    /// mod's type may be read as just a name, such as that of one of its settings.
    pub fn is_movable(&self, old: usize) -> bool {
        let object = match self.old.kind(old) {
            ExprKind::Name(name) if Axis::from_letter(name).is_none() => self.value_of(old),
            _ if self.old.is_varying_call(old) => self.innermost(old),
            _ => return false,
        };
        self.has_own_value(old) && object.get(TYPE_KEY).is_some()
    }

    /// The movable expressions within the old side of `replaced`.
    pub fn reusable(&self, replaced: Pair) -> Reusable {
        let mut reusable =
            Reusable { replaced, by_name: HashMap::new(), by_digest: HashMap::new(), by_shape: HashMap::new() };
        let mut waiting = vec![replaced.old];
        while let Some(old) = waiting.pop() {
            if let ExprKind::Name(name) = self.old.kind(old) {
                reusable.by_name.extend(self.is_movable(old).then(|| (name.clone(), old)));
            } else if self.is_movable(old) {
                reusable.by_digest.insert(self.old.digest(old), old);
                reusable.by_shape.entry(self.old.summaries[old].shape).or_default().push(old);
            }
            waiting.extend(self.old.kind(old).children());
        }
        reusable
    }
}

/// The parts of a replaced expression whose text can be used again.
pub(super) struct Reusable {
    replaced: Pair,
    by_name: HashMap<String, usize>,
    by_digest: HashMap<u64, usize>,
    /// The first in the formula comes last.
    by_shape: HashMap<u64, Vec<usize>>,
}

impl Reusable {
    /// The old expression that `new` equals, or else one that differs from it only in its numbers.
    pub fn take(&mut self, diff: &FunctionDiff, new: usize) -> Option<usize> {
        if let ExprKind::Name(name) = diff.new.kind(new) {
            return self.by_name.get(name).copied();
        }
        let shape = diff.new.is_varying_call(new).then(|| diff.new.summaries[new].shape)?;
        let equal = self.by_digest.get(&diff.new.digest(new)).copied();
        let Some(alike) = self.by_shape.get_mut(&shape) else { return equal };
        let old = equal.or_else(|| alike.iter().copied().rfind(|&old| Pair { old, new } != self.replaced))?;
        alike.retain(|&other| other != old);
        Some(old)
    }
}
