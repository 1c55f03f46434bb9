//! Advice that is added to the messages of common mistakes.

use super::keys::{TOP_LEVEL_KEYS, TOP_LEVEL_VALUES};
use crate::recipe::fault::RecipeError;

pub(crate) fn belongs_at_the_top(name: &str) -> String {
    format!("the world's `{name}` belongs at the top of the file, above the first [table]")
}

/// Tells a key that is wrong in its table, but would be right at the top level, where it belongs.
pub(super) fn add_hints_on_placement(mut error: RecipeError) -> RecipeError {
    for fault in &mut error.faults {
        let Some((table, name)) = fault.key.rsplit_once('.') else { continue };
        let is_unknown = fault.message.starts_with("unknown key");
        let is_in_formula = fault.place.as_ref().is_some_and(|place| place.within.is_some());
        // `height` is also a usual name for a function.
        let is_ill_formed_entry = TOP_LEVEL_KEYS.contains(&table) && !(name == "height" && is_in_formula);
        if TOP_LEVEL_VALUES.contains(&name) && (is_unknown || is_ill_formed_entry) {
            let cause = if is_unknown { format!("unknown key `{name}`") } else { fault.message.clone() };
            fault.message = format!("{cause}; {}", belongs_at_the_top(name));
        }
    }
    error
}

pub(super) fn syntax_message(text: &str, error: &toml_edit::TomlError) -> String {
    let near = error.span().map_or(0, |span| text.floor_char_boundary(span.start));
    let line = text[text[..near].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    let has_decimal_comma = line.split('=').skip(1).any(|value| {
        let first = value.split(['[', '"', '\'', '#']).next().unwrap_or_default();
        first.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
    });
    let hint = match () {
        () if has_decimal_comma => "; write numbers with no comma, and decimals with a point, as in 0.5",
        () if line.contains(['“', '”', '‘', '’']) => "; use straight quotes, not curly ones",
        () if line.contains('\u{a0}') => "; this line has a no-break space, which must be a plain one",
        () if line.starts_with("```") => "; remove the ``` lines round the recipe",
        () if line.contains(":\\") => "; put a Windows path in single quotes, or write / for each \\",
        () => "",
    };
    format!("not valid TOML: {}{hint}", error.message().trim_end())
}
