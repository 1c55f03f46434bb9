//! A world as text for people to read and edit.

use std::collections::BTreeSet;

use toml_edit::{Array, Decor, DocumentMut, Key, Table, value};

use crate::formula::{MAX_NESTING, by_name_or_id};
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;
use crate::recipe::model::{FORMULA_WIDTH, NamedFormula};
use crate::recipe::read::limits::MAX_RECIPE_BYTES;

impl Document {
    /// A recipe that gives the same world from any folder. For a world made from packs, it spells
    /// out the noises and functions that the world uses.
    pub fn spelled_out(&self) -> Result<String, RecipeError> {
        let (recipe, anchored) = (self.check()?, self.anchored().with_short_keys());
        let Some(mut tree) = anchored.tree().filter(|_| recipe.source.is_some()) else { return Ok(self.text().into()) };
        let (stack, mut noises, mut functions) =
            (self.stack()?, take(&mut tree, "noises"), take(&mut tree, "functions"));
        let sliders = recipe.sliders.iter().filter(|slider| slider.key[0] == "noises");
        for id in BTreeSet::from_iter(sliders.map(|slider| &slider.group)) {
            if let Some(Ok(noise)) = stack.noises.get(id) {
                let amplitudes = Array::from_iter(noise.amplitudes.iter().copied());
                let keys = [("first_octave", value(i64::from(noise.first_octave))), ("amplitudes", value(amplitudes))];
                noises.entry(id).or_insert(Table::from_iter(keys).into());
            }
        }
        tree.insert("noises", noises.into());

        // What would not read back, because it nests too deep or overfills the recipe, stays in its pack.
        let mut room = (MAX_RECIPE_BYTES as usize).saturating_sub(self.text().len() + tree.to_string().len());
        for NamedFormula { name, formula, .. } in recipe.formulas.iter().filter(|named| named.is_used && !named.is_own)
        {
            let text = formula.pretty(FORMULA_WIDTH);
            let size = name.len() + text.len() + FORMULA_WIDTH;
            if size <= room && formula.nesting() <= MAX_NESTING {
                room -= size;
                add_function(&mut functions, name, text);
            }
        }
        // The changed numbers of those functions are in their formulas now.
        let mut constants = take(&mut tree, "constants");
        constants.retain(|name, _| by_name_or_id(name, |name| functions.get(name)).is_none());
        tree.extend([("constants", constants), ("functions", functions)]);
        Ok(tree.to_string())
    }
}

/// Takes out the table called `name`, or gives a new one. It gets a heading only once it has values.
fn take(tree: &mut DocumentMut, name: &str) -> Table {
    let mut table = tree.remove(name).and_then(|item| item.into_table().ok()).unwrap_or_default();
    table.set_implicit(true);
    table
}

fn add_function(functions: &mut Table, name: &str, text: String) {
    let is_long = text.contains('\n');
    let key = Key::new(name).with_leaf_decor(Decor::new(if is_long { "\n" } else { "" }, " "));
    functions.insert_formatted(&key, value(if is_long { text + "\n" } else { text }));
}
