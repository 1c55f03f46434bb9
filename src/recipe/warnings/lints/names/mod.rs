//! Unused names, in the tables whose names a recipe chooses itself.
//!
//! There any name is a new entry, so a mistake shows only in that nothing uses it. Edit distance
//! then finds the name that was probably meant.

mod blocks;
mod pack_edits;
mod report;
mod values;

use std::collections::HashSet;

use self::blocks::check_blocks;
use self::pack_edits::{check_constants, check_duplicates, check_noise_edit, check_other_settings};
use self::report::{names_of, report_misspelt, report_unused, unreachable_message};
use self::values::check_values;
use crate::datapack::without_namespace;
use crate::recipe::model::biome_value_function;
use crate::recipe::read::tables::noises::is_noise_set_aside;
use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::Lint;
use crate::recipe::warnings::spelling::{certain_name, likely_name};
use crate::recipe::warnings::usage::Namespace;
use crate::recipe::warnings::warning::WarningKind;

pub(super) fn check(lint: &Lint) {
    check_values(lint);
    check_noises(lint);
    check_constants(lint);
    check_other_settings(lint);
    check_blocks(lint);
    check_biome_values(lint);
    let biomes: Vec<_> = lint.recipe.biomes.iter().map(|biome| biome.name.as_str()).collect();
    check_lookalikes(lint, "biomes", "biome", &biomes);
    let ores: Vec<_> = lint.recipe.features.ores.iter().map(|ore| ore.name.as_str()).collect();
    check_lookalikes(lint, "ores", "ore", &ores);
    if lint.packs.is_some() {
        for table in ["params", "functions", "noises", "blocks"] {
            check_duplicates(lint, table);
        }
    }
}

fn check_noises(lint: &Lint) {
    let entries = lint.root.entries_of("noises");
    let of_packs: Vec<_> = lint.packs.iter().flat_map(|packs| packs.stack.noises.keys()).map(String::as_str).collect();
    let replaced: HashSet<_> = of_packs.iter().map(|id| without_namespace(id)).collect();
    let known = [names_of(&entries), of_packs].concat();
    // An edit that is set aside has a warning of its own.
    let is_in_effect =
        |entry: &&Field| lint.packs.as_ref().is_none_or(|packs| !is_noise_set_aside(entry, &packs.stack));
    for entry in entries.iter().filter(is_in_effect) {
        if replaced.contains(without_namespace(entry.name)) {
            check_noise_edit(lint, entry);
        } else if !lint.usage.is_mentioned(Namespace::Calls, entry.name) {
            report_unused(lint, entry, "noise", &known);
        } else if !lint.usage.is_reachable(Namespace::Calls, entry.name) {
            lint.inactive(entry, unreachable_message(entry));
        }
    }
}

fn check_biome_values(lint: &Lint) {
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
fn check_lookalikes(lint: &Lint, table: &str, noun: &str, known: &[&str]) {
    for entry in lint.root.entries_of(table).iter().filter(|entry| lint.is_added_by_override(entry)) {
        if let Some(meant) = certain_name(entry.name, known) {
            let message = format!("this would add a new {noun}, `{}`; did you mean `{meant}`?", entry.name);
            lint.add(WarningKind::Misspelt, entry, message);
        }
    }
}
