//! Finds the name that a mistaken one stands for, by edit distance.

use crate::datapack::without_namespace;
use crate::suggest;

/// The candidate that `name` surely stands for: it is one letter off, or it is an id without its folders.
/// Of several that fit equally, the first wins.
pub(super) fn certain_name<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let others = || candidates.iter().copied().filter(|other| without_namespace(other) != without_namespace(name));
    let with_same_end = others().find(|other| last_part(other) == last_part(name));
    let with_typo_in = |part: fn(&str) -> &str| {
        let meant = suggest::sure_misspelling_of(part(name), others().map(part))?;
        others().find(|other| part(other) == meant)
    };
    with_same_end.or_else(|| with_typo_in(without_namespace)).or_else(|| with_typo_in(last_part))
}

/// The candidate that `name`, which is known to be a mistake, most likely stands for.
pub(crate) fn likely_name<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    // Any two very short names are close.
    let others = candidates.iter().copied().filter(|other| *other != name && other.len() > 2);
    certain_name(name, candidates).or_else(|| suggest::closest(name, others))
}

/// `noodle`, of `minecraft:overworld/caves/noodle`.
pub(super) fn last_part(id: &str) -> &str {
    id.rsplit(['/', ':']).next().unwrap_or(id)
}
