//! `[bands]`: ground that is coloured by its height.

use toml_edit::{Array, InlineTable};

use super::blocks::{hex_colour, parse_colour};
use super::fields::Field;
use super::functions::Functions;
use super::{BlockId, Document, Palette, RecipeError, Value};
use crate::lanes::lerp;

const EQUAL_KEYS: [&str; 4] = ["count", "from", "to", "colours"];

/// A world's colour bands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bands {
    /// From the lowest. Empty if the recipe has no `[bands]`.
    pub list: Vec<Band>,
    /// What `list` was made from, unless the recipe spells it out.
    pub equal: Option<EqualBands>,
    /// Whether the soil of `[[surface]]` stays, so that only bare stone is banded.
    pub keeps_soil: bool,
    /// For each band, the y that it ends below, and its block. Empty if the bands are off.
    pub strata: Vec<(i32, BlockId)>,
}

/// The ground between two heights.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    /// It has the blocks below this that no earlier band has.
    pub below: Height,
    /// In sRGB.
    pub colour: [u8; 3],
    /// What it stands for. It may be empty.
    pub name: String,
}

/// A y that may follow the world's parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Height {
    /// Its value.
    pub y: f64,
    /// How the recipe writes it, unless that is as a number.
    pub formula: Option<String>,
}

/// Bands of one thickness. The first goes on down to the world's floor, and the last up to its ceiling.
#[derive(Clone, Debug, PartialEq)]
pub struct EqualBands {
    /// How many there are.
    pub count: usize,
    /// The range that they divide.
    pub heights: [Height; 2],
    /// Evenly spaced stops, from the first band's colour to the last's. There is at least one.
    pub colours: Vec<[u8; 3]>,
}

impl Bands {
    /// The most bands, and the most stops of a gradient.
    pub const MAX_COUNT: usize = 64;

    /// Reads the table, and adds a block to `palette` for each band.
    pub(super) fn read(root: &Field, ceiling: i32, palette: &mut Palette, functions: &mut Functions) -> Option<Self> {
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
        Some(Self { list, equal, keeps_soil, strata })
    }
}

impl EqualBands {
    /// As many bands as `list` has, in its colours and over about the same heights.
    pub fn resembling(list: &[Band]) -> Self {
        // The last band is often open above, so its height says nothing.
        let (first, thickness) = match list {
            [first, .., last, _] => (first.below.y, (last.below.y - first.below.y) / (list.len() - 2) as f64),
            _ => (list.first().map_or(0.0, |band| band.below.y), 16.0),
        };
        let heights = [-1.0, list.len() as f64 - 1.0].map(|bands| (first + bands * thickness).round().into());
        Self { count: list.len(), heights, colours: list.iter().map(|band| band.colour).collect() }
    }

    fn list(&self, ceiling: i32) -> Vec<Band> {
        let [from, to] = [0, 1].map(|end| self.heights[end].y);
        let (from, to) = (from.min(to), from.max(to));
        let band = |index: usize| {
            let y = (from + (to - from) * (index + 1) as f64 / self.count as f64).ceil();
            let below = if index + 1 == self.count { y.max(ceiling.into()) } else { y };
            let stops = (index * (self.colours.len() - 1)) as f64 / (self.count - 1).max(1) as f64;
            let [before, after] = [stops.floor(), stops.ceil()].map(|stop| self.colours[stop as usize]);
            Band { below: below.into(), colour: blend(stops.fract(), before, after), name: String::new() }
        };
        (0..self.count).map(band).collect()
    }
}

fn blend(fraction: f64, a: [u8; 3], b: [u8; 3]) -> [u8; 3] {
    [0, 1, 2].map(|channel| lerp(fraction, a[channel].into(), b[channel].into()).round() as u8)
}

impl From<f64> for Height {
    fn from(y: f64) -> Self {
        Self { y, formula: None }
    }
}

impl From<&Height> for Value {
    fn from(height: &Height) -> Self {
        match &height.formula {
            Some(formula) => formula.into(),
            None if f64::from(height.y as i32) == height.y => (height.y as i64).into(),
            None => height.y.into(),
        }
    }
}

impl Document {
    /// Makes `list` the world's bands.
    pub fn set_band_list(&mut self, list: &[Band]) -> Result<(), RecipeError> {
        let mut lines = Array::new();
        for Band { below, colour, name } in list {
            let mut entry =
                InlineTable::from_iter([("below", Value::from(below)), ("colour", hex_colour(*colour).into())]);
            entry.extend((!name.is_empty()).then_some(("name", name)));
            lines.push_formatted(Value::from(entry).decorated("\n    ", ""));
        }
        lines.set_trailing_comma(true);
        lines.set_trailing("\n");
        self.set(&["bands", "list"], lines)?;
        EQUAL_KEYS.into_iter().try_for_each(|name| self.unset(&["bands", name]))
    }

    /// Makes `equal` the world's bands.
    pub fn set_equal_bands(&mut self, equal: &EqualBands) -> Result<(), RecipeError> {
        let EqualBands { count, heights: [from, to], colours } = equal;
        let values =
            [(*count as i64).into(), from.into(), to.into(), Value::from_iter(colours.iter().copied().map(hex_colour))];
        EQUAL_KEYS.into_iter().zip(values).try_for_each(|(name, value)| self.set(&["bands", name], value))?;
        self.unset(&["bands", "list"])
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    const EQUAL: &str = "count = 5\nfrom = 10\nto = 'top'\ncolours = ['#000000', '#ff0000', '#ffffff']";
    const LIST: &str =
        "list = [{ below = 20.5, colour = '#0000ff', name = 'sea' }, { below = 'top / 2', colour = '#00ff00' }]";

    fn document(bands: &str) -> Document {
        Document::new("test", &format!("params.top = 60\nfunctions.density = '50 - y'\n[bands]\n{bands}"))
    }

    fn strata(document: &Document) -> Vec<(i32, String)> {
        let recipe = document.check().unwrap();
        let colour = |block: BlockId| hex_colour(recipe.palette[block].colour);
        recipe.bands.strata.iter().map(|&(y, block)| (y, colour(block))).collect()
    }

    #[test]
    fn equal_bands_divide_the_range_and_follow_the_gradient() {
        let expected = [(20, "#000000"), (30, "#800000"), (40, "#ff0000"), (50, "#ff8080"), (256, "#ffffff")];
        assert_eq!(strata(&document(EQUAL)), expected.map(|(y, colour)| (y, colour.into())));
        assert_eq!(strata(&document(&EQUAL.replace("count = 5", "count = 1"))), [(256, "#000000".into())]);
        assert_eq!(strata(&document(&format!("{EQUAL}\nenabled = false"))), []);
    }

    #[test]
    fn each_form_is_written_as_the_other() {
        let mut equal = document(EQUAL);
        let (before, list) = (strata(&equal), equal.check().unwrap().bands.list);
        equal.set_band_list(&list).unwrap();
        assert_eq!(strata(&equal), before);
        equal.set_equal_bands(&EqualBands::resembling(&list)).unwrap();
        assert_eq!(strata(&equal), before);

        let list = document(LIST).check().unwrap().bands.list;
        equal.set_band_list(&list).unwrap();
        assert_eq!(equal.check().unwrap().bands.list, list);
        assert_eq!(strata(&equal), [(21, "#0000ff".into()), (30, "#00ff00".into())]);
    }

    #[test]
    fn heights_change_the_terrain_and_colours_do_not() {
        let digest = |bands: &str| document(bands).check().unwrap().terrain_digest();
        assert_eq!(digest(LIST), digest(&LIST.replace("#0000ff", "#123456").replace("sea", "lake")));
        assert_ne!(digest(LIST), digest(&LIST.replace("20.5", "22")));
        assert_ne!(digest(LIST), digest(&format!("{LIST}\nkeep_soil = true")));
    }

    #[test]
    fn faults_name_the_key_and_the_cause() {
        for (bands, expected) in [
            (LIST.replace("'top / 2'", "7"), "bands.list.1.below: bands go from the lowest up"),
            (LIST.replace("top / 2", "x"), "bands.list.1.below: a band is level"),
            (LIST.replace("#00ff00", "green"), "bands.list.1.colour: expected a colour"),
            (LIST.replace("name", "nmae"), "did you mean `name`?"),
            (EQUAL.replace("count = 5", "count = 65"), "bands.count: expected a whole number from 1 to 64"),
            (EQUAL.replace("from = 10", ""), "`from` is missing"),
            (format!("{LIST}\ncount = 3"), "bands: expected either `list`"),
            ("list = []".into(), "bands.list: expected 1 to 64 entries"),
        ] {
            let error = document(&bands).check().unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
