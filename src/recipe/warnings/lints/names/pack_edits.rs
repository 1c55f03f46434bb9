//! Lints of entries that edit a world's packs.
//!
//! Whether the world reads such an entry is found by changing it in a copy, and comparing the digests of the terrain.

use std::collections::{HashMap, HashSet};

use toml_edit::Value;

use crate::datapack::without_namespace;
use crate::recipe::model::Recipe;
use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::Lint;
use crate::recipe::warnings::spelling::last_part;
use crate::recipe::warnings::warning::WarningKind;

/// A number that no recipe is likely to have already.
const PROBE: f64 = 0.123_456_789;

/// The world with another value for `key`, to find out whether the world reads that key.
fn probe(lint: &Lint, key: &[&str], value: Value) -> Option<Recipe> {
    let mut changed = lint.document.clone();
    changed.set(key, value).and_then(|()| changed.check()).ok()
}

fn unread_message(entry: &Field) -> String {
    format!("the terrain of this dimension does not read `{}`", entry.name)
}

/// A parameter or function that replaces one of the packs'. `in_world` has the functions that this dimension uses.
pub(super) fn check_replacement(lint: &Lint, table: &str, entry: &Field, others: &[&str], in_world: &HashSet<&str>) {
    if !lint.wants(entry) {
        return;
    }
    // The router's `erosion` and the function `minecraft:overworld/erosion` are two things.
    let is_lookalike = |other: &&str| in_world.contains(other) && last_part(other) == last_part(entry.name);
    let lookalike = others.iter().copied().find(is_lookalike);
    let is_router_number = !entry.name.contains([':', '/']) && entry.as_str().is_none();
    let is_suspect = lint.is_overridden(entry) || (lookalike.is_some() && is_router_number);
    if !is_suspect {
        return;
    }
    let Some(changed) = probe(lint, &[table, entry.name], PROBE.into()) else { return };

    let shape = |recipe: &Recipe| recipe.graph.digest(recipe.density);
    let cause = if changed.terrain_digest() == lint.recipe.terrain_digest() {
        unread_message(entry)
    } else if lookalike.is_some() && shape(&changed) == shape(lint.recipe) && !entry.name.contains([':', '/']) {
        format!("the shape of the land does not depend on the router's `{}`", entry.name)
    } else {
        return;
    };
    let hint = lookalike.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
    let kind = if lint.is_overridden(entry) { WarningKind::Inactive } else { WarningKind::NoEffect };
    lint.add(kind, entry, cause + &hint);
}

/// Edits to noise settings other than the open ones.
pub(super) fn check_other_settings(lint: &Lint) {
    let open = lint.recipe.source.as_ref().and_then(|source| source.settings.as_deref());
    for table in lint.root.entries_of("settings").iter().filter(|table| Some(table.name) != open) {
        lint.inactive(table, format!("the noise settings `{}` are not open; choose their dimension", table.name));
    }
}

pub(super) fn check_constants(lint: &Lint) {
    for entry in lint.root.entries_of("constants").iter().filter(|entry| lint.is_overridden(entry)) {
        let is_same = |name: &str| without_namespace(name) == without_namespace(entry.name);
        match lint.recipe.formulas.iter().find(|named| is_same(&named.name)) {
            Some(named) if named.is_own => {
                lint.inactive(entry, format!("the recipe's own `{}` takes the place of the pack's", entry.name));
            }
            Some(named) if !named.is_used => {
                lint.inactive(entry, unread_message(entry));
            }
            _ => {}
        }
    }
}

/// Two entries for one id of the game, with its namespace and without.
pub(super) fn check_duplicates(lint: &Lint, table: &str) {
    let mut seen = HashMap::new();
    for entry in lint.root.entries_of(table) {
        if let Some(earlier) = seen.insert(without_namespace(entry.name), entry.name) {
            lint.no_effect(&entry, format!("`{earlier}` names the same thing, and only one of the two counts"));
        }
    }
}

/// An entry of `[noises]` that edits a noise of the packs.
pub(super) fn check_noise_edit(lint: &Lint, entry: &Field) {
    if lint.is_overridden(entry)
        && let Some(moved) = probe(lint, &["noises", entry.name, "offset"], Value::from_iter([PROBE; 3]))
        && moved.terrain_digest() == lint.recipe.terrain_digest()
    {
        lint.inactive(entry, unread_message(entry));
    }
}
