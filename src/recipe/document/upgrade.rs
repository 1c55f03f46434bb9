//! Migrates the recipe in a screenshot of 0.1.0, so that it still gives the blocks in its picture.
//!
//! Two things have changed their meaning since. A parameter or function called `sea_level` now moves the sea, and
//! y in the limits of a surface rule, which was 0, is now the top block's.

use toml_edit::{DocumentMut, Item, Value};

use super::Document;
use super::overrides::table_of_sea_level;
use crate::density::SampleContext;
use crate::formula::{Role, spliced, words};
use crate::recipe::toml::diagnostics::FormulaField;

const SEA_LEVEL: &str = "sea_level";
const RENAMED_SEA_LEVEL: &str = "formula_sea_level";
/// The keys of a rule that take formulas. A biome's `when` is not a limit, and is still read at y = 0.
const LIMITS: [&str; 4] = ["above", "below", "steeper_than", "flatter_than"];

impl Document {
    /// The document that gives the world that 0.1.0 made of this one. Nearly always nothing changes.
    pub(crate) fn upgraded_from_0_1(self) -> Self {
        let upgraded = self.with_own_sea_level_renamed().unwrap_or(self);
        upgraded.with_limits_at_y_0().unwrap_or(upgraded)
    }

    /// The formulas of the recipe, found without reading its packs, which may not be at hand yet.
    fn own_formulas(&self) -> Option<Vec<FormulaField>> {
        // Renaming the table, unlike removing it, keeps every formula in its place.
        let tree = self.parsed()?;
        let hidden = tree.key("source").and_then(|key| key.span()).map(|span| (span.clone(), "_".repeat(span.len())));
        Some(self.with_text(&spliced(self.text(), hidden)).formula_fields())
    }

    /// A copy in which each of these formulas has the text that comes with it.
    fn with_formulas(&self, changes: Vec<(FormulaField, String)>) -> Self {
        let changes = changes.into_iter().map(|(field, text)| (field.span, Value::from(text).to_string()));
        self.with_text(&spliced(self.text(), changes))
    }

    /// Renames a parameter or function `sea_level` that would now move the sea. `None` if there is none.
    fn with_own_sea_level_renamed(&self) -> Option<Self> {
        let table = table_of_sea_level(&self.tree()?)?;
        let mut changes = Vec::new();
        for field in self.own_formulas()? {
            let uses = words(&field.text).into_iter().filter(|word| word.role == Role::Value(SEA_LEVEL));
            let text = spliced(&field.text, uses.map(|word| (word.span, RENAMED_SEA_LEVEL)));
            if text != field.text {
                changes.push((field, text));
            }
        }
        let mut tree: DocumentMut = self.with_formulas(changes).tree()?;
        let entries = tree.get_mut(table).and_then(Item::as_table_like_mut)?;
        let definition = entries.remove(SEA_LEVEL)?;
        entries.insert(RENAMED_SEA_LEVEL, definition);
        Some(self.with_text(&tree.to_string()))
    }

    /// Wraps each limit that may read y in `flat_cache`, which reads its argument at y = 0.
    fn with_limits_at_y_0(&self) -> Option<Self> {
        // Without its packs a recipe cannot be checked, and then every limit is wrapped.
        let mut recipe = if self.has_source() { None } else { self.check().ok() };
        let mut changes = Vec::new();
        for field in self.own_formulas()?.into_iter().filter(|field| is_limit(&field.key)) {
            let may_read_y = recipe.as_mut().is_none_or(|recipe| {
                let Ok(node) = recipe.add_formula(&field.text) else { return true };
                let (graph, outputs) = recipe.graph.resolve_markers(&[(node, SampleContext::Quart)], recipe.cell.width);
                graph.varies_y(outputs[0])
            });
            if may_read_y {
                let end_of_comment = if field.text.contains('#') { "\n" } else { "" };
                let text = format!("flat_cache({}{end_of_comment})", field.text);
                changes.push((field, text));
            }
        }
        Some(self.with_formulas(changes))
    }
}

fn is_limit(key: &str) -> bool {
    match key.split('.').collect::<Vec<_>>()[..] {
        ["surface", _, name] => name == "when" || LIMITS.contains(&name),
        ["biomes", .., parent, name] => parent != "values" && LIMITS.contains(&name),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::PRESETS;

    #[test]
    fn presets_need_no_upgrade() {
        for document in PRESETS.iter().map(Document::from) {
            assert_eq!(document.clone().upgraded_from_0_1().text(), document.text(), "{}", document.name());
        }
    }

    #[test]
    fn a_recipe_with_missing_packs_is_upgraded_too() {
        let text = "[source]\npacks = [{ name = 'gone', digest = '0' }]\n[params]\nsea_level = 9\n\
                    [[surface]]\ntop = 'snow'\nabove = 'sea_level + depth'\n";
        let upgraded = Document::new("", text).upgraded_from_0_1();
        for part in ["[source]", "formula_sea_level = 9", "flat_cache(formula_sea_level + depth)"] {
            assert!(upgraded.text().contains(part), "{}", upgraded.text());
        }
    }
}
