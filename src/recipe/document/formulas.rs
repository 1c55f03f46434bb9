//! What an editor needs to know of formulas: where a document has them, and what names they may use.

use super::Document;
use crate::recipe::read::recipe::read_recipe;
use crate::recipe::toml::diagnostics::{Diagnostics, FormulaField};

impl Document {
    /// Its formulas in the order of the file, found by reading it as a recipe. It may have faults.
    pub fn formula_fields(&self) -> Vec<FormulaField> {
        let diagnostics = Diagnostics::new("", self.text());
        if let Some(tree) = self.parsed() {
            let root = diagnostics.root(tree.as_table());
            read_recipe(&root, &self.pack_cache);
            // Reading passes over a function that another key stands in for.
            root.entries_of("functions").iter().for_each(|field| _ = field.as_formula());
        }
        let mut fields = diagnostics.formulas.into_inner();
        fields.sort_by_key(|field| field.span.start);
        fields.dedup_by_key(|field| field.span.start);
        fields
    }
}
