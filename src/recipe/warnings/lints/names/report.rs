//! The messages for an entry that nothing uses.

use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::Lint;
use crate::recipe::warnings::spelling::likely_name;
use crate::recipe::warnings::warning::WarningKind;

pub(super) fn names_of<'a>(entries: &[Field<'a>]) -> Vec<&'a str> {
    entries.iter().map(|entry| entry.name).collect()
}

pub(super) fn report_misspelt(lint: &Lint, entry: &Field, noun: &str, meant: &str) {
    let message = format!("nothing uses the {noun} `{}`; did you mean `{meant}`?", entry.name);
    lint.add(WarningKind::Misspelt, entry, message);
}

/// Reports an entry that nothing uses, with the one of `known` that was probably meant.
pub(super) fn report_unused(lint: &Lint, entry: &Field, noun: &str, known: &[&str]) {
    const MAX_CHOICES: usize = 16;
    if !lint.wants(entry) {
        return;
    }
    let name = entry.name;
    let choices: Vec<_> = known.iter().copied().filter(|other| *other != name).collect();
    if let Some(meant) = likely_name(name, known) {
        report_misspelt(lint, entry, noun, meant);
    } else if lint.is_added_by_override(entry) && (1..=MAX_CHOICES).contains(&choices.len()) {
        lint.no_effect(entry, format!("nothing uses the {noun} `{name}`; the choices are {}", choices.join(", ")));
    } else {
        lint.no_effect(entry, format!("nothing uses the {noun} `{name}`; use it or remove it"));
    }
}

pub(super) fn unreachable_message(entry: &Field) -> String {
    format!("only functions that the world does not use read `{}`", entry.name)
}
