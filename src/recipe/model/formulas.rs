//! Looking up a recipe's functions by name, and adding formulas to its graph.

use super::recipe::Recipe;
#[cfg(feature = "app")]
use super::work::excess_of_work;
#[cfg(feature = "app")]
use crate::datapack::Settings;
use crate::density::NodeId;
use crate::formula::{Formula, FormulaError, Scope, by_name_or_id};
use crate::suggest;

/// The longest line of a formula.
pub(crate) const FORMULA_WIDTH: usize = 100;

impl Recipe {
    /// The node of a named function or parameter. The error suggests a spelling.
    pub fn function(&self, name: &str) -> Result<NodeId, String> {
        let names = || self.scope.values.keys().map(String::as_str);
        by_name_or_id(name, |name| self.scope.values.get(name).copied())
            .ok_or_else(|| suggest::unknown("function", name, names()))
    }

    /// Adds a formula to the graph. It may use every name of the recipe.
    pub fn add_formula(&mut self, text: &str) -> Result<NodeId, FormulaError> {
        Formula::parse(text)?.lower(&mut self.graph, &self.scope)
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

    /// Adds a formula to the graph. It may use every name of the recipe.
    #[cfg(feature = "app")]
    pub(crate) fn lower(&mut self, formula: &Formula) -> Result<NodeId, FormulaError> {
        formula.lower(&mut self.graph, &self.scope)
    }

    /// The same world with another density. Its aquifers take the ground to be at `surface_level`, if that is given.
    /// `None` if the formula is faulty, or too slow to generate.
    #[cfg(feature = "app")]
    pub(crate) fn with_density(mut self, density: &Formula, surface_level: Option<i32>) -> Option<Self> {
        self.density = self.lower(density).ok()?;
        self.scope.values.insert("density".into(), self.density);
        if let Some(y) = surface_level {
            let surface = self.graph.constant(y.into());
            self.scope.values.insert(Settings::SURFACE_LEVEL.into(), surface);
            if let Some(aquifers) = self.rules.as_mut().and_then(|rules| rules.aquifers.as_mut()) {
                aquifers.surface = surface;
            }
        }
        excess_of_work(&self).is_none().then_some(self)
    }

    /// A function as a formula, or the value of a parameter. The error suggests a spelling.
    pub fn show_function(&self, name: &str) -> Result<String, String> {
        let find = |name: &str| self.formulas.iter().find(|named| named.name == name);
        let value = |name: &str| Some(self.graph.as_constant(*self.scope.values.get(name)?)?.to_string());
        let shown = |name: &str| find(name).map(|named| named.formula.pretty(FORMULA_WIDTH)).or_else(|| value(name));
        let borrowed = || shown("final_density").filter(|_| name == "density");
        by_name_or_id(name, shown).or_else(borrowed).ok_or_else(|| match self.function(name) {
            Ok(_) => format!("`{name}` has no formula: it is a coordinate, or comes from another table of the recipe"),
            Err(unknown) => unknown,
        })
    }
}
