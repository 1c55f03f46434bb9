//! Suggestions for misspelt names.

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing takes time with the square of the length.
    let name = (name.len() <= 256).then(|| name.to_lowercase())?;
    let allowed = name.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 4 * allowed.min(16))
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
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
}
