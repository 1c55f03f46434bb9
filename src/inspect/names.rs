//! Lists the functions of a recipe that can be inspected.

use std::collections::HashSet;

use crate::density::NodeId;
use crate::recipe::Recipe;

/// The named functions that vary from place to place, less those of packs that this world does not need.
/// First come those that a pack has for the game's debug screen, and then `density`. Those that stand for the entries of a table, such as `biomes.desert.when`, are last.
pub fn used_functions(recipe: &Recipe) -> Vec<(&str, NodeId)> {
    let unused: HashSet<_> = recipe.formulas.iter().filter(|named| !named.is_used).map(|named| &*named.name).collect();
    let used = recipe.function_names().filter(|name| !unused.contains(name));
    let mut functions: Vec<_> = used.filter_map(|name| Some((name, recipe.function(name).ok()?))).collect();
    let debug = recipe.source.as_ref().map_or(&[][..], |source| &source.debug_functions);
    let place_in_debug = |name: &str| debug.iter().position(|other| other == name).unwrap_or(usize::MAX);
    functions.sort_by_key(|&(name, _)| (place_in_debug(name), name != "density", name.contains('.')));
    functions
}

/// The node of the function that `text` names, or else of `text` as a formula, which is added to the graph.
#[cfg(feature = "cli")]
pub fn function_or_formula(recipe: &mut Recipe, text: &str) -> Result<NodeId, String> {
    let is_id = text.contains(':') && !text.contains(['`', '"', '(']);
    match recipe.function(text.trim()) {
        Err(_) if !is_id => recipe.add_formula(text).map_err(|error| error.message),
        outcome => outcome,
    }
}
