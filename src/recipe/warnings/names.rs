//! Unused names, in the tables whose names a recipe chooses itself.
//!
//! There any name is a new entry, so a mistake shows only in that nothing uses it. Edit distance
//! then finds the name that was probably meant.

use std::collections::{HashMap, HashSet};

use toml_edit::Value;

use super::lint::{Lint, present_fields};
use super::spelling::{last_part, likely_name, sure_name};
use super::usage::{Namespace, special_functions};
use super::warning::WarningKind;
use crate::datapack::without_namespace;
use crate::recipe::minecraft::customized::Customized;
use crate::recipe::model::{BlockId, Palette, Recipe, biome_value_function};
use crate::recipe::read::hints::belongs_at_the_top;
use crate::recipe::read::keys::TOP_LEVEL_VALUES;
use crate::recipe::read::tables::noises::is_noise_set_aside;
use crate::recipe::toml::field::Field;

/// The most pairs of names that are compared for one table, which keeps the largest recipes quick.
const MOST_COMPARISONS: usize = 1_000_000;
/// A number that no recipe is likely to have already.
const PROBE: f64 = 0.123_456_789;

pub(super) fn check(lint: &Lint) {
    values(lint);
    noises(lint);
    constants(lint);
    other_settings(lint);
    blocks(lint);
    biome_values(lint);
    for (table, noun) in [("biomes", "biome"), ("ores", "ore")] {
        lookalikes(lint, table, noun);
    }
    if lint.packs.is_some() {
        for table in ["params", "functions", "noises", "blocks"] {
            duplicates(lint, table);
        }
    }
}

fn names_of<'a>(entries: &[Field<'a>]) -> Vec<&'a str> {
    entries.iter().map(|entry| entry.name).collect()
}

fn report_misspelt(lint: &Lint, entry: &Field, noun: &str, meant: &str) {
    let message = format!("nothing uses the {noun} `{}`; did you mean `{meant}`?", entry.name);
    lint.add(WarningKind::Misspelt, entry, message);
}

/// Reports an entry that nothing uses, with the one of `known` that was probably meant.
fn report_unused(lint: &Lint, entry: &Field, noun: &str, known: &[&str]) {
    const MOST_CHOICES: usize = 16;
    if !lint.wants(entry) {
        return;
    }
    let name = entry.name;
    let choices: Vec<_> = known.iter().copied().filter(|other| *other != name).collect();
    if let Some(meant) = likely_name(name, known) {
        report_misspelt(lint, entry, noun, meant);
    } else if is_new(lint, entry) && (1..=MOST_CHOICES).contains(&choices.len()) {
        lint.no_effect(entry, format!("nothing uses the {noun} `{name}`; the choices are {}", choices.join(", ")));
    } else {
        lint.no_effect(entry, format!("nothing uses the {noun} `{name}`; use it or remove it"));
    }
}

/// Whether a setting has added `entry`.
fn is_new(lint: &Lint, entry: &Field) -> bool {
    lint.settings.is_some_and(|settings| settings.add_entry(entry.key()))
}

/// `[params]` and `[functions]`.
fn values(lint: &Lint) {
    let params = lint.root.entries_of("params");
    let functions = lint.root.entries_of("functions");
    let own: HashSet<_> = params.iter().chain(&functions).map(|entry| without_namespace(entry.name)).collect();
    let in_world: HashSet<_> =
        lint.recipe.formulas.iter().filter(|named| named.is_used).map(|named| named.name.as_str()).collect();
    let mut special: Vec<_> = special_functions(lint.recipe, lint.packs.as_ref()).collect();
    // Other dimensions have functions of the same names.
    special.sort_by_key(|name| !in_world.contains(name));
    let replaced: HashSet<_> = special.iter().map(|name| without_namespace(name)).collect();
    let undefined: Vec<_> = special.iter().copied().filter(|name| !own.contains(without_namespace(name))).collect();
    let all = [names_of(&params), names_of(&functions), undefined.clone()].concat();

    let is_unused = |table: &str, entry: &Field| {
        if lint.packs.is_some() && replaced.contains(without_namespace(entry.name)) {
            replacement(lint, table, entry, &undefined, &in_world);
            return false;
        }
        let is_mentioned = lint.usage.is_mentioned(Namespace::Values, entry.name);
        if is_mentioned && !lint.usage.is_reachable(Namespace::Values, entry.name) {
            lint.inactive(entry, unreachable_message(entry));
        }
        !is_mentioned && lint.wants(entry)
    };

    for entry in params.iter().filter(|entry| is_unused("params", entry)) {
        if TOP_LEVEL_VALUES.contains(&entry.name) {
            lint.no_effect(entry, format!("nothing uses this parameter; {}", belongs_at_the_top(entry.name)));
        } else if !Customized::has_setting(lint.recipe, entry.name) {
            let has_lookalike = likely_name(entry.name, &all).is_some();
            report_unused(lint, entry, "parameter", &if has_lookalike { all.clone() } else { names_of(&params) });
        }
    }
    // A function that nothing uses can still be sampled, so it takes more to call it a mistake.
    let most_compared = MOST_COMPARISONS / undefined.len().max(1);
    for entry in functions.iter().filter(|entry| is_unused("functions", entry)).take(most_compared) {
        let meant = if is_new(lint, entry) { likely_name(entry.name, &all) } else { sure_name(entry.name, &undefined) };
        if TOP_LEVEL_VALUES.contains(&entry.name) && entry.as_str().is_none() {
            lint.no_effect(entry, format!("nothing uses this function; {}", belongs_at_the_top(entry.name)));
        } else if let Some(meant) = meant {
            report_misspelt(lint, entry, "function", meant);
        } else {
            lint.inactive(entry, format!("nothing uses the function `{}`", entry.name));
        }
    }
}

fn unreachable_message(entry: &Field) -> String {
    format!("only functions that the world does not use read `{}`", entry.name)
}

/// The world with another value for `key`, to find out whether the world reads that key.
fn probe(lint: &Lint, key: &[&str], value: Value) -> Option<Recipe> {
    let mut changed = lint.document.clone();
    changed.set(key, value).and_then(|()| changed.check()).ok()
}

fn unread_message(entry: &Field) -> String {
    format!("the terrain of this dimension does not read `{}`", entry.name)
}

/// A parameter or function that replaces one of the packs'. `in_world` has the functions that this dimension uses.
fn replacement(lint: &Lint, table: &str, entry: &Field, others: &[&str], in_world: &HashSet<&str>) {
    if !lint.wants(entry) {
        return;
    }
    // The router's `erosion` and the function `minecraft:overworld/erosion` are two things.
    let is_namesake = |other: &&str| in_world.contains(other) && last_part(other) == last_part(entry.name);
    let namesake = others.iter().copied().find(is_namesake);
    let is_router_number = !entry.name.contains([':', '/']) && entry.as_str().is_none();
    let is_suspect = lint.is_set(entry) || (namesake.is_some() && is_router_number);
    let Some(changed) = is_suspect.then(|| probe(lint, &[table, entry.name], PROBE.into())).flatten() else { return };

    let shape = |recipe: &Recipe| recipe.graph.digest(recipe.density);
    let cause = if changed.terrain_digest() == lint.recipe.terrain_digest() {
        unread_message(entry)
    } else if namesake.is_some() && shape(&changed) == shape(lint.recipe) && !entry.name.contains([':', '/']) {
        format!("the shape of the land does not depend on the router's `{}`", entry.name)
    } else {
        return;
    };
    let hint = namesake.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
    let kind = if lint.is_set(entry) { WarningKind::Inactive } else { WarningKind::NoEffect };
    lint.add(kind, entry, cause + &hint);
}

/// Edits to noise settings other than the open ones.
fn other_settings(lint: &Lint) {
    let open = lint.recipe.source.as_ref().and_then(|source| source.settings.as_deref());
    for table in lint.root.entries_of("settings").iter().filter(|table| Some(table.name) != open) {
        lint.inactive(table, format!("the noise settings `{}` are not open; choose their dimension", table.name));
    }
}

fn noises(lint: &Lint) {
    let entries = lint.root.entries_of("noises");
    let of_packs: Vec<_> = lint.packs.iter().flat_map(|packs| packs.stack.noises.keys()).map(String::as_str).collect();
    let replaced: HashSet<_> = of_packs.iter().map(|id| without_namespace(id)).collect();
    let known = [names_of(&entries), of_packs].concat();
    // An edit that is set aside has a warning of its own.
    let is_in_effect =
        |entry: &&Field| lint.packs.as_ref().is_none_or(|packs| !is_noise_set_aside(entry, &packs.stack));
    for entry in entries.iter().filter(is_in_effect) {
        if replaced.contains(without_namespace(entry.name)) {
            let moved = || probe(lint, &["noises", entry.name, "offset"], Value::from_iter([PROBE; 3]));
            if lint.is_set(entry) && moved().is_some_and(|it| it.terrain_digest() == lint.recipe.terrain_digest()) {
                lint.inactive(entry, unread_message(entry));
            }
        } else if !lint.usage.is_mentioned(Namespace::Calls, entry.name) {
            report_unused(lint, entry, "noise", &known);
        } else if !lint.usage.is_reachable(Namespace::Calls, entry.name) {
            lint.inactive(entry, unreachable_message(entry));
        }
    }
}

fn constants(lint: &Lint) {
    for entry in lint.root.entries_of("constants").iter().filter(|entry| lint.is_set(entry)) {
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

fn blocks(lint: &Lint) {
    let (recipe, entries) = (lint.recipe, lint.root.entries_of("blocks"));
    // Rules and ores name their blocks. Ores do so even while they are off.
    let mut tables = lint.root.items_of("surface");
    tables.extend(lint.root.entries_of("biomes"));
    tables.extend(lint.root.entries_of("ores"));
    let fields = tables.iter().flat_map(|table| present_fields(table, &["top", "under", "block"]));
    let named: HashSet<_> = fields.filter_map(|field| field.as_str()).map(without_namespace).collect();
    let unnamed: Vec<_> =
        entries.iter().filter(|entry| lint.wants(entry) && !named.contains(without_namespace(entry.name))).collect();
    if unnamed.is_empty() {
        return;
    }
    // Any other block that the world has is still in its palette when its entry is taken away.
    let Some(mut tree) = lint.document.tree() else { return };
    if let Some(table) = tree.get_mut("blocks").and_then(|table| table.as_table_like_mut()) {
        // Removing entries one by one would take time with the square of their number.
        let removed: HashSet<_> = unnamed.iter().map(|entry| entry.name).collect();
        let kept = table.iter().filter(|(name, _)| !removed.contains(name));
        let kept: Vec<_> = kept.map(|(name, colour)| (name.to_owned(), colour.clone())).collect();
        table.clear();
        for (name, colour) in kept {
            table.insert(&name, colour);
        }
    }
    let Ok(palette) = lint.document.with_text(&tree.to_string()).check().map(|recipe| recipe.palette) else { return };
    let in_world = palette.blocks().iter().map(|block| without_namespace(&block.name));
    let known: Vec<_> = in_world.chain(Palette::well_known()).collect();
    for entry in unnamed.into_iter().filter(|entry| lint.wants(entry)) {
        let id = recipe.palette.find(entry.name);
        if id == Some(BlockId::AIR) {
            lint.no_effect(entry, "air is never drawn, so its colour has no effect");
        } else if recipe.bands.strata.iter().any(|&(_, band)| Some(band) == id) {
            lint.no_effect(entry, "a band takes its colour from [bands]; change it there");
        } else if !known.contains(&without_namespace(entry.name)) {
            report_unused(lint, entry, "block", &known);
        } else if palette.find(entry.name).is_none() {
            lint.inactive(entry, format!("this world has no `{}`", entry.name));
        }
    }
}

fn biome_values(lint: &Lint) {
    let entries: Vec<_> = lint.root.entries_of("biomes").iter().flat_map(|biome| biome.entries_of("values")).collect();
    let is_used = |key: &str| lint.usage.is_mentioned(Namespace::Values, &biome_value_function(key));
    let used: Vec<_> = names_of(&entries).into_iter().filter(|key| is_used(key)).collect();
    for entry in entries.iter().filter(|entry| lint.wants(entry) && !is_used(entry.name)) {
        match likely_name(entry.name, &used) {
            Some(meant) => report_misspelt(lint, entry, "value", meant),
            None => {
                lint.no_effect(entry, format!("no formula reads this value, as `{}`", biome_value_function(entry.name)))
            }
        }
    }
}

/// A new biome or ore takes effect without being mentioned, so only its likeness to an old one gives a mistake away.
fn lookalikes(lint: &Lint, table: &str, noun: &str) {
    let known: Vec<_> = match table {
        "biomes" => lint.recipe.biomes.iter().map(|biome| biome.name.as_str()).collect(),
        _ => lint.recipe.features.ores.iter().map(|ore| ore.name.as_str()).collect(),
    };
    for entry in lint.root.entries_of(table).iter().filter(|entry| is_new(lint, entry)) {
        if let Some(meant) = sure_name(entry.name, &known) {
            let message = format!("this would add a new {noun}, `{}`; did you mean `{meant}`?", entry.name);
            lint.add(WarningKind::Misspelt, entry, message);
        }
    }
}

/// Two entries for one id of the game, with its namespace and without.
fn duplicates(lint: &Lint, table: &str) {
    let mut seen = HashMap::new();
    for entry in lint.root.entries_of(table) {
        if let Some(earlier) = seen.insert(without_namespace(entry.name), entry.name) {
            lint.no_effect(&entry, format!("`{earlier}` names the same thing, and only one of the two counts"));
        }
    }
}
