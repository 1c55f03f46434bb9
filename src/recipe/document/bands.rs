//! Edits to `[bands]`, which has two forms: a list, and bands of equal thickness.

use toml_edit::{Array, InlineTable, Value};

use super::Document;
use crate::recipe::fault::RecipeError;
use crate::recipe::model::{Band, EqualBands, Height, hex_colour};
use crate::recipe::read::tables::bands::EQUAL_KEYS;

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
            if !name.is_empty() {
                entry.insert("name", name.into());
            }
            lines.push_formatted(Value::from(entry).decorated("\n    ", ""));
        }
        lines.set_trailing_comma(true);
        lines.set_trailing("\n");
        self.set(&["bands", "list"], lines)?;
        for name in EQUAL_KEYS {
            self.unset(&["bands", name])?;
        }
        Ok(())
    }

    /// Makes `equal` the world's bands.
    pub fn set_equal_bands(&mut self, equal: &EqualBands) -> Result<(), RecipeError> {
        let EqualBands { count, from, to, colours } = equal;
        self.set(&["bands", "count"], *count as i64)?;
        self.set(&["bands", "from"], from)?;
        self.set(&["bands", "to"], to)?;
        self.set(&["bands", "colours"], Value::from_iter(colours.iter().copied().map(hex_colour)))?;
        self.unset(&["bands", "list"])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::BlockId;

    const EQUAL: &str = "count = 5\nfrom = 10\nto = 'top'\ncolours = ['#000000', '#ff0000', '#ffffff']";
    const LIST: &str =
        "list = [{ below = 20.5, colour = '#0000ff', name = 'sea' }, { below = 'top / 2', colour = '#00ff00' }]";

    fn document(bands: &str) -> Document {
        Document::new("test", &format!("params.top = 60\nfunctions.density = '50 - y'\n[bands]\n{bands}"))
    }

    fn strata(document: &Document) -> Vec<(i32, String)> {
        let recipe = document.check().unwrap();
        let colour = |block: BlockId| hex_colour(recipe.palette[block].colour);
        recipe.bands.strata.iter().map(|stratum| (stratum.below, colour(stratum.block))).collect()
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
        let before = strata(&equal);
        let list = equal.check().unwrap().bands.list;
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
