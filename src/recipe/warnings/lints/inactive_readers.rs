//! Finds the overridden parameters, functions and noises that only inactive keys read, such as the amounts of a
//! feature that is off. It runs after the lints that find those keys.

use crate::recipe::warnings::lint::Lint;
use crate::recipe::warnings::usage::Namespace;

pub(super) fn check(lint: &Lint) {
    let tables = [("params", Namespace::Values), ("functions", Namespace::Values), ("noises", Namespace::Calls)];
    for (table, namespace) in tables {
        for entry in lint.root.entries_of(table).iter().filter(|entry| lint.is_overridden(entry)) {
            let Some(keys) = lint.usage.keys_that_read(namespace, entry.name) else { continue };
            let causes: Option<Vec<_>> = keys.iter().map(|key| lint.why_inactive(key)).collect();
            if let Some(cause) = causes.as_ref().and_then(|causes| causes.first()) {
                lint.inactive(entry, format!("`{}` reads it, but {cause}", keys[0]));
            }
        }
    }
}
