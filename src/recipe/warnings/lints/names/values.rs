//! Finds the entries of `[params]` and `[functions]` that nothing uses.

use std::collections::HashSet;

use super::pack_edits::check_replacement;
use super::report::{names_of, report_misspelt, report_unused, unreachable_message};
use crate::datapack::without_namespace;
use crate::recipe::minecraft::customized::Customized;
use crate::recipe::read::hints::belongs_at_the_top;
use crate::recipe::read::keys::TOP_LEVEL_VALUES;
use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::Lint;
use crate::recipe::warnings::spelling::{certain_name, likely_name};
use crate::recipe::warnings::usage::{Namespace, special_functions};

/// The most pairs of names that are compared for one table, which keeps the largest recipes quick.
const MAX_COMPARISONS: usize = 1_000_000;

pub(super) fn check_values(lint: &Lint) {
    let params = lint.root.entries_of("params");
    let functions = lint.root.entries_of("functions");
    let names = ValueNames::new(lint, &params, &functions);
    for entry in &params {
        if names.check_use(lint, "params", entry) == Use::Unmentioned {
            report_param(lint, entry, &params, &names);
        }
    }
    let mut entries_left = MAX_COMPARISONS / names.undefined.len().max(1);
    for entry in &functions {
        if entries_left == 0 {
            break;
        }
        if names.check_use(lint, "functions", entry) == Use::Unmentioned {
            entries_left -= 1;
            report_function(lint, entry, &names);
        }
    }
}

#[derive(PartialEq)]
enum Use {
    /// No formula mentions the entry, and a warning about it is wanted.
    Unmentioned,
    /// There is nothing more to say about it.
    Settled,
}

/// The names that a parameter or a function may have been meant to have.
struct ValueNames<'a> {
    /// The functions that this dimension uses.
    in_world: HashSet<&'a str>,
    /// Those that take effect by their names alone, without `minecraft:`.
    special: HashSet<&'a str>,
    /// The special names that the recipe does not define.
    undefined: Vec<&'a str>,
    /// The recipe's own names, and then `undefined`.
    all: Vec<&'a str>,
}

impl<'a> ValueNames<'a> {
    fn new(lint: &'a Lint, params: &[Field<'a>], functions: &[Field<'a>]) -> Self {
        let own: HashSet<_> = params.iter().chain(functions).map(|entry| without_namespace(entry.name)).collect();
        let in_world: HashSet<_> =
            lint.recipe.formulas.iter().filter(|named| named.is_used).map(|named| named.name.as_str()).collect();
        let mut special: Vec<_> = special_functions(lint.recipe, lint.packs.as_ref()).collect();
        // Other dimensions have functions of the same names. Suggestions prefer those of this one.
        special.sort_by_key(|name| !in_world.contains(name));
        let undefined: Vec<_> = special.iter().copied().filter(|name| !own.contains(without_namespace(name))).collect();
        let all = [names_of(params), names_of(functions), undefined.clone()].concat();
        Self { in_world, special: special.into_iter().map(without_namespace).collect(), undefined, all }
    }

    /// Warns if `entry` of `table` is mentioned or replaces a pack's function, and yet has no effect.
    fn check_use(&self, lint: &Lint, table: &str, entry: &Field) -> Use {
        if lint.packs.is_some() && self.special.contains(without_namespace(entry.name)) {
            check_replacement(lint, table, entry, &self.undefined, &self.in_world);
        } else if lint.usage.is_mentioned(Namespace::Values, entry.name) {
            if !lint.usage.is_reachable(Namespace::Values, entry.name) {
                lint.inactive(entry, unreachable_message(entry));
            }
        } else if lint.wants(entry) {
            return Use::Unmentioned;
        }
        Use::Settled
    }
}

fn report_param(lint: &Lint, entry: &Field, params: &[Field], names: &ValueNames) {
    if TOP_LEVEL_VALUES.contains(&entry.name) {
        lint.no_effect(entry, format!("nothing uses this parameter; {}", belongs_at_the_top(entry.name)));
    } else if Customized::has_parameter(lint.recipe, entry.name) {
        lint.inactive(entry, "no formula reads this setting of 1.8; only `customized` writes it out");
    } else {
        let has_lookalike = likely_name(entry.name, &names.all).is_some();
        let known = if has_lookalike { &names.all } else { &names_of(params) };
        report_unused(lint, entry, "parameter", known);
    }
}

/// A function that nothing uses can still be sampled, so it takes more evidence to call it a mistake.
fn report_function(lint: &Lint, entry: &Field, names: &ValueNames) {
    let meant = if lint.is_added_by_override(entry) {
        likely_name(entry.name, &names.all)
    } else {
        certain_name(entry.name, &names.undefined)
    };
    if TOP_LEVEL_VALUES.contains(&entry.name) && entry.as_str().is_none() {
        lint.no_effect(entry, format!("nothing uses this function; {}", belongs_at_the_top(entry.name)));
    } else if let Some(meant) = meant {
        report_misspelt(lint, entry, "function", meant);
    } else {
        lint.inactive(entry, format!("nothing uses the function `{}`", entry.name));
    }
}
