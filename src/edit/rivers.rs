//! Adding `[rivers]` to a recipe and removing it, with the formulas that read its height.

use super::symbol_table::{SymbolTable, Table};
use crate::formula::{Role, quoted, spliced, words};
use crate::recipe::{Document, Recipe, RecipeError};

/// The height with its valleys.
const GROUND: &str = "river_ground";

impl SymbolTable {
    /// The functions of x and z that the density reads by name. `recipe` is this table's.
    pub fn heights(&self, recipe: &Recipe) -> Vec<&str> {
        let is_flat = |node| !recipe.graph.varies_y(node) && recipe.graph.as_constant(node).is_none();
        let mut names = self.function("density").map(|density| self.uses(density)).unwrap_or_default();
        names.retain(|name| recipe.function(name).is_ok_and(is_flat));
        names
    }

    /// Adds rivers on the function `height`, and makes the density read their valleys in its place.
    pub fn add_rivers(&self, height: &str) -> Result<Document, RecipeError> {
        let mut document = self.document.clone();
        document.set(&["rivers", "height"], &*quoted(height))?;
        if let Some(density) = self.function("density") {
            self.write(
                &mut document,
                &density.name,
                &self.renamed_in(density.text(), Table::Functions, height, GROUND),
            )?;
        }
        Ok(document)
    }

    /// Removes the rivers. Functions that read their valleys get the plain height back.
    pub fn remove_rivers(&self) -> Result<Document, RecipeError> {
        let mut document = self.document.clone();
        let height = self.document.value(&["rivers", "height"]).and_then(|value| value.as_str()).unwrap_or("0");
        let height = if words(height).len() == 1 { height.into() } else { format!("({height})") };
        for function in self.functions.iter().filter(|function| function.key.is_some()) {
            let uses = words(function.text()).into_iter().filter(|word| word.role == Role::Value(GROUND));
            let text = spliced(function.text(), uses.map(|word| (word.span, &height)));
            if text != function.text() {
                self.write(&mut document, &function.name, &text)?;
            }
        }
        document.remove(&["rivers"])?;
        Ok(document)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rivers_come_and_go_and_leave_the_recipe_as_it_was() {
        let text = "[functions]\nland = \"60 + x / 50\"\nair = \"y\"\ndensity = \"interpolated(land - air)\"\n";
        let symbols = |document: &Document| SymbolTable::new(document, &document.check().unwrap());
        let plain = Document::new("test", text);
        assert_eq!(symbols(&plain).heights(&plain.check().unwrap()), ["land"]);
        let with_rivers = symbols(&plain).add_rivers("land").unwrap();
        assert!(with_rivers.text().contains("interpolated(river_ground - air)"));
        assert_eq!(symbols(&with_rivers).remove_rivers().unwrap().text(), text);
    }
}
