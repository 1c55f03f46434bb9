//! Finds the formulas of a document, by reading it as a recipe and noting each string that is parsed as one.

use super::Document;
use crate::recipe::read::recipe::read_recipe;
use crate::recipe::toml::diagnostics::{Diagnostics, FormulaField};

impl Document {
    /// Its formulas, in the order of the file. They are found even if the recipe has faults.
    pub fn formula_fields(&self) -> Vec<FormulaField> {
        let diagnostics = Diagnostics::new("", self.text());
        if let Some(tree) = self.parsed() {
            let root = diagnostics.root(tree.as_table());
            read_recipe(&root, &self.pack_cache, self.linked_files());
            // Reading skips a function that another key overrules, as `fixed_biome` does `biome`.
            for field in root.entries_of("functions") {
                field.as_formula();
            }
        }
        let mut fields = diagnostics.formulas.into_inner();
        fields.sort_by_key(|field| field.span.start);
        fields.dedup_by_key(|field| field.span.start);
        fields
    }
}
