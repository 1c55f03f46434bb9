//! Looking up a recipe's functions by name, and adding formulas to its graph.

use super::recipe::{NamedFormula, Recipe};
use crate::density::NodeId;
use crate::formula::{Callable, Formula, FormulaError, Scope, by_name_or_id};
use crate::suggest;

/// The longest line of a formula.
pub(crate) const FORMULA_WIDTH: usize = 100;

impl Recipe {
    /// The node of a named function or parameter. The error suggests a spelling.
    pub fn function(&self, name: &str) -> Result<NodeId, String> {
        if let Some(Callable { parameters, .. }) = self.scope.callables.get(name) {
            return Err(format!("`{name}` has no value until it is given its arguments ({})", parameters.join(", ")));
        }
        let names = || self.scope.values.keys().map(String::as_str);
        by_name_or_id(name, |name| self.scope.values.get(name).copied())
            .ok_or_else(|| suggest::unknown("function", name, names()))
    }

    /// Adds a formula to the graph. It may use every name of the recipe.
    pub fn add_formula(&mut self, text: &str) -> Result<NodeId, FormulaError> {
        self.lower(&Formula::parse(text)?)
    }

    /// The names of the functions that vary from place to place.
    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        let varying = self.scope.values.iter().filter(|(_, node)| self.graph.as_constant(**node).is_none());
        varying.map(|(name, _)| name.as_str()).filter(|name| !["x", "y", "z"].contains(name))
    }

    /// The names that its formulas may use.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// [`Self::add_formula`], for a formula that is already parsed.
    pub(crate) fn lower(&mut self, formula: &Formula) -> Result<NodeId, FormulaError> {
        formula.lower(&mut self.graph, &self.scope)
    }

    /// A function as a formula, or the value of a parameter. The error suggests a spelling.
    pub fn show_function(&self, name: &str) -> Result<String, String> {
        if let Some(text) = by_name_or_id(name, |name| self.text_of(name)) {
            return Ok(text);
        }
        if name == "density"
            && let Some(text) = self.text_of("final_density")
        {
            return Ok(text);
        }
        self.function(name)?;
        Err(format!("`{name}` has no formula: it is a coordinate, or comes from another table of the recipe"))
    }

    /// The function without arguments that `name` means in a formula. The error suggests a spelling.
    pub(crate) fn named_formula(&self, name: &str) -> Result<&NamedFormula, String> {
        self.function(name)?;
        let find = |name: &str| self.formulas.iter().find(|named| named.name == name);
        let found = by_name_or_id(name, find).or_else(|| find("final_density").filter(|_| name == "density"));
        found.ok_or_else(|| format!("`{name}` is not a function"))
    }

    /// The formula or the constant value with exactly this name.
    fn text_of(&self, name: &str) -> Option<String> {
        if let Some(callable) = self.scope.callables.get(name) {
            return Some(callable.formula.pretty(FORMULA_WIDTH));
        }
        match self.formulas.iter().find(|named| named.name == name) {
            Some(named) => Some(named.formula.pretty(FORMULA_WIDTH)),
            None => Some(self.graph.as_constant(*self.scope.values.get(name)?)?.to_string()),
        }
    }
}
