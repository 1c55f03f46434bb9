//! The trees, scattered models and buildings of an area, as CSV.

use std::borrow::Cow;
use std::io::Write;

use super::{Area, ExportError, Job};
use crate::terrain::{Generator, PlacedObject, World};

/// Words that a spreadsheet reads as a value.
const VALUE_WORDS: [&str; 2] = ["true", "false"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Lists the objects that are centred within `area`, tile by tile.
pub fn write(world: &World, area: Area, job: Job, output: &mut dyn Write) -> Result<(), ExportError> {
    writeln!(output, "kind,x,y,z,turn")?;
    job.run(
        &area.tiles(0),
        |generator: &mut Generator, &(key, _)| generator.objects(world, key),
        |_, objects| {
            for PlacedObject { kind, x, y, z, turn } in objects.iter().filter(|object| area.holds(object)) {
                writeln!(output, "{},{x},{y},{z},{turn}", text_field(kind))?;
            }
            Ok(())
        },
    )
}

/// `name` as a field that follows RFC 4180, and that a spreadsheet keeps as text.
fn text_field(name: &str) -> Cow<'_, str> {
    let text = if may_be_read_as_value(name) { format!("'{name}").into() } else { Cow::from(name) };
    // Where the decimal separator is a comma, spreadsheets split at semicolons.
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text
    }
}

/// Whether it may be taken for a formula, a number, a truth value or a date such as `mar-1`.
fn may_be_read_as_value(name: &str) -> bool {
    let name = name.to_lowercase();
    let (word, rest) = name.split_at(name.find(|letter: char| !letter.is_alphabetic()).unwrap_or(name.len()));
    let is_month = word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word));
    word.is_empty()
        || VALUE_WORDS.contains(&name.trim())
        || is_month && rest.contains(|digit: char| digit.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_in_a_spreadsheet() {
        for name in ["oak", "rock_2", "maypole 3", "march", "éa"] {
            assert_eq!(text_field(name), name);
        }
        for name in ["=1+1", "+a", "-a", "@a", " =a", "007", "1e5", "3/4", "TRUE", "Mar-1", "sept2", "'a"] {
            assert_eq!(text_field(name), format!("'{name}"));
        }
        assert_eq!(text_field("a \"b\", c"), r#""a ""b"", c""#);
        assert_eq!(text_field("=f(1,2)"), r#""'=f(1,2)""#);
    }
}
