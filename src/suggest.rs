//! Suggestions for misspelt names, by edit distance (optimal string alignment).

/// Longer names, in bytes, get no suggestion, since edit distance takes quadratic time.
const LONGEST_COMPARED: usize = 256;

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let name = name.to_lowercase();
    let allowed = name.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 4 * allowed.min(16))
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// A stricter [`closest`], for a `name` that might be meant as it stands. The candidate must be within one edit of it,
/// ignoring case and punctuation, and have the same digits. A very short candidate must have the same letters.
pub fn sure_misspelling_of<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const SHORTEST: usize = 4;
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let only = |text: &str, keep: fn(char) -> bool| text.to_lowercase().replace(|c| !keep(c), "");
    let letters = only(name, char::is_alphabetic);
    let digits = only(name, char::is_numeric);
    let near = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(name.len()) <= 2);
    near.filter(|candidate| *candidate != name)
        .filter(|candidate| only(candidate, char::is_numeric) == digits)
        .map(|candidate| (strsim::osa_distance(&letters, &only(candidate, char::is_alphabetic)), candidate))
        .filter(|&(distance, candidate)| distance <= usize::from(candidate.len() >= SHORTEST))
        .min()
        .map(|(_, candidate)| candidate)
}

/// Whether a key of a JSON object looks like a comment, or like the key of a mod.
pub fn is_comment(key: &str) -> bool {
    !key.starts_with(char::is_alphabetic) || key.contains(':') || key.to_lowercase().contains("comment")
}

/// "unknown `kind` `name`", then the likely spelling or, failing that, a short list of choices.
pub fn unknown<'a>(kind: &str, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<_> = candidates.into_iter().collect();
    // The short form of an id, or of a longer name.
    let has_as_word = |candidate: &&str| candidate.split(['/', ':', '_', '.']).any(|word| word == name);
    let longer = || candidates.iter().copied().filter(has_as_word).min_by_key(|candidate| candidate.len());
    let hint = match closest(name, candidates.iter().copied()).or_else(longer) {
        Some(candidate) => format!("; did you mean `{candidate}`?"),
        None if (1..=16).contains(&candidates.len()) => format!("; the choices are {}", candidates.join(", ")),
        None => String::new(),
    };
    format!("unknown {kind} `{name}`{hint}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_misses_are_named_and_far_ones_get_the_list() {
        let names = ["octaves", "kind"];
        assert_eq!(unknown("key", "Ocatves", names), "unknown key `Ocatves`; did you mean `octaves`?");
        assert_eq!(unknown("key", "colour", names), "unknown key `colour`; the choices are octaves, kind");
    }

    #[test]
    fn a_sure_misspelling_is_one_letter_and_never_a_number() {
        let meant = |name| sure_misspelling_of(name, ["stone", "ice", "oak_log", "band_1"]);
        assert_eq!(["stnoe", "stones", "Ice", "Oak Logs"].map(meant), ["stone", "stone", "ice", "oak_log"].map(Some));
        assert_eq!(["stone", "stone2", "band_2", "ace", "stain"].map(meant), [None; 5]);
    }
}
