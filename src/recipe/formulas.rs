//! What an editor needs to know of formulas: where a document has them, and what names they may use.

use std::ops::Range;

use super::fields::Report;
use super::{Document, Recipe, limits, read};
use crate::datapack::Settings;
use crate::density::NodeId;
use crate::formula::{Formula, FormulaError, Scope};

/// A string of a document that is read as a formula, in whatever table.
#[derive(Clone, Debug)]
pub struct FormulaField {
    /// The dotted key.
    pub key: String,
    /// The formula, right or wrong.
    pub text: String,
    /// Where the string is in the document's text, quotes and all.
    pub span: Range<usize>,
}

impl Document {
    /// Its formulas in the order of the file, found by reading it as a recipe. It may have faults.
    pub fn formula_fields(&self) -> Vec<FormulaField> {
        let report = Report::new("", self.text());
        if let Some(tree) = self.parsed() {
            let root = report.root(tree.as_table());
            read::recipe(&root, &self.pack_cache);
            // Reading passes over a function that another key stands in for.
            root.entries_of("functions").iter().for_each(|field| _ = field.as_formula());
        }
        let mut fields = report.formulas.into_inner();
        fields.sort_by_key(|field| field.span.start);
        fields.dedup_by_key(|field| field.span.start);
        fields
    }
}

impl Recipe {
    /// The names that its formulas may use.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// Adds a formula to the graph. It may use every name of the recipe.
    pub(crate) fn lower(&mut self, formula: &Formula) -> Result<NodeId, FormulaError> {
        formula.lower(&mut self.graph, &self.scope)
    }

    /// The same world with another density. Its aquifers take the ground to be at `surface_level`, if that is given.
    /// `None` if the formula is faulty, or too slow to generate.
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
        limits::excess_of_work(&self).is_none().then_some(self)
    }
}
