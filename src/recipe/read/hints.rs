//! Advice that is added to the messages of common mistakes.

use super::keys::{TOP_LEVEL_KEYS, TOP_LEVEL_VALUES};
use crate::recipe::fault::RecipeError;

pub(crate) fn belongs_at_the_top(name: &str) -> String {
    format!("the world's `{name}` belongs at the top of the file, above the first [table]")
}

/// Adds advice to the fault of each key that is wrong in its table, but would be right at the top level.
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

/// The parser's message, with advice if the faulty line shows a common mistake.
pub(super) fn syntax_message(text: &str, error: &toml_edit::TomlError) -> String {
    let position = error.span().map_or(0, |span| text.floor_char_boundary(span.start));
    let line_start = text[..position].rfind('\n').map_or(0, |end| end + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let hint = if has_decimal_comma(line) {
        "; write numbers with no comma, and decimals with a point, as in 0.5"
    } else if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes, not curly ones"
    } else if line.contains('\u{a0}') {
        "; this line has a no-break space, which must be a plain one"
    } else if line.starts_with("```") {
        "; remove the ``` lines round the recipe"
    } else if line.contains(":\\") {
        "; put a Windows path in single quotes, or write / for each \\"
    } else {
        ""
    };
    format!("not valid TOML: {}{hint}", error.message().trim_end())
}

/// Whether a value has a comma between two digits, outside any list, string or comment.
fn has_decimal_comma(line: &str) -> bool {
    line.split('=').skip(1).any(|value| {
        let bare = value.split(['[', '"', '\'', '#']).next().unwrap_or_default();
        bare.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
    })
}
