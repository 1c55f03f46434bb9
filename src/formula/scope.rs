//! The names that a formula may use, and how a name is looked up.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::error::{FormulaError, Span};
use super::inline::Callable;
use super::text::quoted;
use crate::density::NodeId;
use crate::noise::{Noise, Seeding};
use crate::suggest;

/// The names that a formula may use.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Coordinates, parameters and other functions.
    pub(crate) values: BTreeMap<String, NodeId>,
    /// A noise hides a built-in function of the same name, so new built-ins break no recipe.
    pub(crate) noises: BTreeMap<String, Arc<Noise>>,
    /// The functions with arguments. They hide built-in functions too.
    pub(crate) callables: BTreeMap<String, Callable>,
    /// For the built-in functions that have noises of their own.
    pub(crate) seeding: Seeding,
    /// Whether points out of order are a fault. The game takes them, so a world made from packs does too.
    pub(crate) refuses_unsorted_splines: bool,
}

impl Scope {
    /// The node that `name` stands for. `span` is where a fault is reported.
    pub(super) fn value(&self, name: &str, span: &Span) -> Result<NodeId, FormulaError> {
        if let Some(&node) = by_name_or_id(name, |name| self.values.get(name)) {
            return Ok(node);
        }
        let message = if self.noises.contains_key(name) {
            format!("`{name}` is a noise; sample it as {0}(x, y, z) or {0}(x, z)", quoted(name))
        } else if let Some(callable) = self.callables.get(name) {
            format!("`{name}` takes arguments; call it as {}({})", quoted(name), callable.parameters.join(", "))
        } else {
            suggest::unknown("name", name, self.values.keys().map(String::as_str))
        };
        Err(FormulaError::new(span, message))
    }
}

/// What `find` gives for `name`, or else for the id that it is short for.
pub fn by_name_or_id<T>(name: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    find(name).or_else(|| find(&format!("minecraft:{name}")))
}
