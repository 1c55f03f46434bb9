//! Copies the noises and functions that a world takes from its packs into its recipe, for people to read and edit.

use std::collections::BTreeSet;

use toml_edit::{Array, Decor, DocumentMut, Key, Table, value};

use crate::datapack::Stack;
use crate::formula::{MAX_NESTING, by_name_or_id};
use crate::noise::Normalize;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;
use crate::recipe::model::{FORMULA_WIDTH, NamedFormula, Recipe};
use crate::recipe::read::limits::MAX_RECIPE_BYTES;

impl Document {
    /// A recipe that gives the same world from any folder. For a world made from packs, it spells
    /// out the noises and functions that the world uses.
    pub fn spelled_out(&self) -> Result<String, RecipeError> {
        let recipe = self.check()?;
        if recipe.source.is_none() {
            return Ok(self.text().into());
        }
        let Some(mut tree) = self.with_absolute_paths().with_short_keys().tree() else { return Ok(self.text().into()) };
        let stack = self.stack()?;
        let mut noises = take_table(&mut tree, "noises");
        let mut functions = take_table(&mut tree, "functions");
        add_pack_noises(&mut noises, &recipe, &stack);
        tree.insert("noises", noises.into());

        let room = (MAX_RECIPE_BYTES as usize).saturating_sub(self.text().len() + tree.to_string().len());
        add_pack_functions(&mut functions, &recipe, room);
        // The changed numbers of those functions are in their formulas now.
        let mut constants = take_table(&mut tree, "constants");
        constants.retain(|name, _| by_name_or_id(name, |name| functions.get(name)).is_none());
        tree.extend([("constants", constants), ("functions", functions)]);
        Ok(tree.to_string())
    }
}

/// Adds the packs' noises that the world uses, and that have no entry yet.
fn add_pack_noises(noises: &mut Table, recipe: &Recipe, stack: &Stack) {
    let sliders = recipe.sliders.iter().filter(|slider| slider.key[0] == "noises");
    let ids: BTreeSet<_> = sliders.map(|slider| &slider.group).collect();
    for id in ids {
        if let Some(Ok(noise)) = stack.noises.get(id) {
            let amplitudes = Array::from_iter(noise.amplitudes.iter().copied());
            let keys = [("first_octave", value(i64::from(noise.first_octave))), ("amplitudes", value(amplitudes))];
            let mut table = Table::from_iter(keys);
            if stack.format.is_from_26_3() {
                table["base_amplitude"] = value(noise.base_amplitude);
                table["normalize"] = noise.normalize.flag().map_or(value(Normalize::LEGACY_NAME), value);
            }
            noises.entry(id).or_insert(table.into());
        }
    }
}

/// Adds the packs' functions that the world uses, in at most `room` bytes. One that would not read back, because it
/// nests too deep or overfills the recipe, stays in its pack.
fn add_pack_functions(functions: &mut Table, recipe: &Recipe, mut room: usize) {
    for NamedFormula { name, formula, .. } in recipe.formulas.iter().filter(|named| named.is_used && !named.is_own) {
        let text = formula.pretty(FORMULA_WIDTH);
        let size = name.len() + text.len() + FORMULA_WIDTH;
        if size <= room && formula.nesting() <= MAX_NESTING {
            room -= size;
            add_function(functions, name, text);
        }
    }
}

/// Takes out the table called `name`, or gives a new one. It gets a heading only once it has values.
fn take_table(tree: &mut DocumentMut, name: &str) -> Table {
    let mut table = tree.remove(name).and_then(|item| item.into_table().ok()).unwrap_or_default();
    table.set_implicit(true);
    table
}

fn add_function(functions: &mut Table, name: &str, text: String) {
    let is_long = text.contains('\n');
    let key = Key::new(name).with_leaf_decor(Decor::new(if is_long { "\n" } else { "" }, " "));
    functions.insert_formatted(&key, value(if is_long { text + "\n" } else { text }));
}
