//! `[bands]`: ground that is coloured by its height.

use crate::recipe::model::{Band, Bands, EqualBands, Height, Palette, Stratum, parse_colour};
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::toml::field::Field;

/// The keys of bands of equal thickness.
pub(crate) const EQUAL_KEYS: [&str; 4] = ["count", "from", "to", "colours"];

/// Reads the table, and adds a block to `palette` for each band.
pub(crate) fn read_bands(
    root: &Field,
    ceiling: i32,
    palette: &mut Palette,
    functions: &mut Functions,
) -> Option<Bands> {
    let table = root.get("bands")?;
    if !table.allow_only(&[&["enabled", "keep_soil", "list"][..], &EQUAL_KEYS].concat()) {
        return None;
    }
    let is_enabled = table.get("enabled").and_then(|field| field.boolean()).unwrap_or(true);
    let keeps_soil = table.get("keep_soil").and_then(|field| field.boolean()).unwrap_or(false);
    let mut bands = Bands { keeps_soil, ..Bands::default() };
    let has_equal_keys = EQUAL_KEYS.iter().any(|name| table.get(name).is_some());
    match table.get("list") {
        Some(list) if !has_equal_keys => bands.list = read_list(&list, functions)?,
        None if has_equal_keys => {
            let equal = read_equal(&table, functions)?;
            bands.list = equal.list(ceiling);
            bands.equal = Some(equal);
        }
        _ => return table.fail("expected either `list`, or `count`, `from`, `to` and `colours`"),
    }
    if is_enabled {
        for (index, band) in bands.list.iter().enumerate() {
            let block = table.check(palette.define(&format!("band_{}", index + 1), band.colour))?;
            // The cast saturates, so a height beyond the world stays beyond it.
            bands.strata.push(Stratum { below: band.below.y.ceil() as i32, block });
        }
    }
    Some(bands)
}

fn read_list(field: &Field, functions: &mut Functions) -> Option<Vec<Band>> {
    // Where the band before ends, if that is a plain number. Formulas may cross as a slider moves, which only
    // empties a band.
    let mut previous_end = None;
    read_each(field, |item| {
        if !item.allow_only(&["below", "colour", "name"]) {
            return None;
        }
        let colour = item.require("colour").and_then(|field| field.parsed(parse_colour));
        let field = item.require("below")?;
        let below = read_height(&field, functions)?;
        let start = previous_end;
        let end = below.formula.is_none().then_some(below.y);
        previous_end = end;
        if let (Some(start), Some(end)) = (start, end)
            && end < start
        {
            return field.fail(format!("bands go from the lowest up, but the one before this ends at {start}"));
        }
        Some(Band { below, colour: colour?, name: item.text_of("name") })
    })
}

fn read_equal(table: &Field, functions: &mut Functions) -> Option<EqualBands> {
    let count = table.require("count").and_then(|field| field.integer(1..=Bands::MAX_COUNT as i64));
    let from = table.require("from").and_then(|field| read_height(&field, functions));
    let to = table.require("to").and_then(|field| read_height(&field, functions));
    let colours = read_each(&table.require("colours")?, |item| item.parsed(parse_colour))?;
    Some(EqualBands { count: count? as usize, from: from?, to: to?, colours })
}

/// Reads every item of a list, even after a faulty one.
fn read_each<T>(field: &Field, read: impl FnMut(&Field) -> Option<T>) -> Option<Vec<T>> {
    let items = field.items()?;
    if !(1..=Bands::MAX_COUNT).contains(&items.len()) {
        return field.fail(format!("expected 1 to {} entries, but found {}", Bands::MAX_COUNT, items.len()));
    }
    let results: Vec<Option<T>> = items.iter().map(read).collect();
    results.into_iter().collect()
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
