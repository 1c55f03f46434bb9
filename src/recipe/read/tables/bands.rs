//! `[bands]`: ground that is coloured by its height.

use crate::recipe::model::{Band, Bands, EqualBands, Height, Palette, parse_colour};
use crate::recipe::read::functions::Functions;
use crate::recipe::toml::field::Field;

pub(crate) const EQUAL_KEYS: [&str; 4] = ["count", "from", "to", "colours"];

fn read_list(field: &Field, functions: &mut Functions) -> Option<Vec<Band>> {
    let mut floor = f64::MIN;
    read_each(field, |item| {
        item.allow_only(&["below", "colour", "name"]).then_some(())?;
        let colour = item.require("colour").and_then(|field| field.parsed(parse_colour));
        let field = item.require("below")?;
        let below = read_height(&field, functions)?;
        // Formulas may cross as a slider moves, which only empties a band.
        let previous = std::mem::replace(&mut floor, if below.formula.is_none() { below.y } else { f64::MIN });
        if below.formula.is_none() && below.y < previous {
            return field.fail(format!("bands go from the lowest up, but the one before this ends at {previous}"));
        }
        Some(Band { below, colour: colour?, name: item.text_of("name") })
    })
}

fn read_equal(table: &Field, functions: &mut Functions) -> Option<EqualBands> {
    let count = table.require("count").and_then(|field| field.integer(1..=Bands::MAX_COUNT as i64));
    let [from, to] = ["from", "to"].map(|name| read_height(&table.require(name)?, functions));
    let colours = read_each(&table.require("colours")?, |item| item.parsed(parse_colour))?;
    Some(EqualBands { count: count? as usize, heights: [from?, to?], colours })
}

/// Reads every item of a list, even after a faulty one.
fn read_each<T>(field: &Field, read: impl FnMut(&Field) -> Option<T>) -> Option<Vec<T>> {
    let items = field.items()?;
    if !(1..=Bands::MAX_COUNT).contains(&items.len()) {
        return field.fail(format!("expected 1 to {} entries, but found {}", Bands::MAX_COUNT, items.len()));
    }
    items.iter().map(read).collect::<Vec<_>>().into_iter().collect()
}

fn read_height(field: &Field, functions: &mut Functions) -> Option<Height> {
    let node = functions.lower(field)?;
    let Some(y) = functions.graph.as_constant(node) else {
        return field.fail("a band is level, so its height can use parameters but not x, y, z or a noise");
    };
    if !y.is_finite() {
        return field.fail(format!("expected a finite height, but this comes to {y}"));
    }
    Some(Height { y, formula: field.as_str().map(String::from) })
}

/// Reads the table, and adds a block to `palette` for each band.
pub(crate) fn read_bands(
    root: &Field,
    ceiling: i32,
    palette: &mut Palette,
    functions: &mut Functions,
) -> Option<Bands> {
    let table = root.get("bands")?;
    table.allow_only(&[&["enabled", "keep_soil", "list"][..], &EQUAL_KEYS].concat()).then_some(())?;
    let switch = |name| table.get(name).and_then(|field| field.boolean());
    let (is_enabled, keeps_soil) = (switch("enabled").unwrap_or(true), switch("keep_soil").unwrap_or(false));
    let (list, equal) = match (table.get("list"), EQUAL_KEYS.iter().find_map(|name| table.get(name))) {
        (Some(list), None) => (read_list(&list, functions)?, None),
        (None, Some(_)) => read_equal(&table, functions).map(|equal| (equal.list(ceiling), Some(equal)))?,
        _ => return table.fail("expected either `list`, or `count`, `from`, `to` and `colours`"),
    };
    let mut strata = Vec::new();
    for (band, number) in list.iter().zip(1..).filter(|_| is_enabled) {
        let block = palette.define(&format!("band_{number}"), band.colour);
        // The cast saturates, so a height beyond the world stays beyond it.
        strata.push((band.below.y.ceil() as i32, block.map_or_else(|error| table.fail(error), Some)?));
    }
    Some(Bands { list, equal, keeps_soil, strata })
}
