//! Parameter sweeps: a series of worlds that differ in one or two settings.

use crate::recipe::{Document, Fault, Recipe, RecipeError, WarningKind};

/// The most pictures on one sheet.
pub const MAX_SWEEP_CELLS: usize = 256;

/// A key, and the values that it takes in turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    key: String,
    values: Vec<String>,
    /// For a range, what stands in for `values` if the key turns out to take only whole numbers.
    whole_values: Option<Vec<String>>,
}

impl Variation {
    /// Reads `KEY=A,B,C` or `KEY=FROM..TO`, where a range takes `steps` values.
    pub fn parse(text: &str, steps: usize) -> Result<Self, String> {
        let (key, values) = text.split_once('=').ok_or("expected KEY=A,B,C or KEY=FROM..TO")?;
        let end = |text: &str| text.trim().parse().ok().filter(|end: &f64| end.is_finite());
        if let Some((from, to)) = values.split_once("..").and_then(|(from, to)| end(from).zip(end(to))) {
            return Ok(Self::range(key, from, to, steps));
        }
        let values = split_list(values);
        if values.iter().any(String::is_empty) {
            return Err("one of the values is empty".into());
        }
        Ok(Self { key: key.trim().into(), values, whole_values: None })
    }

    /// Even steps, both ends included. A key that takes only whole numbers gets the nearest ones.
    pub fn range(key: &str, from: f64, to: f64, steps: usize) -> Self {
        let rounded_to = |decimals: usize| {
            let value = |step: usize| {
                let exact = crate::lanes::lerp(step as f64 / (steps - 1).max(1) as f64, from, to);
                // Adding zero turns −0 into 0.
                format!("{exact:.decimals$}").parse::<f64>().map_or(exact, |rounded| rounded + 0.0).to_string()
            };
            let mut values: Vec<_> = (0..steps).map(value).collect();
            values.dedup();
            values
        };
        // Six digits of the range's own size hide the rounding of the steps.
        let decimals = (5.0 - (to - from).abs().log10().floor()).clamp(0.0, 17.0) as usize;
        Self { key: key.trim().into(), values: rounded_to(decimals), whole_values: Some(rounded_to(0)) }
    }

    /// Whether it was given by its ends, and not as a list.
    pub fn is_range(&self) -> bool {
        self.whole_values.is_some()
    }

    /// A range with the nearest whole numbers, although its key would take fractions.
    pub fn rounded(self) -> Self {
        Self { values: self.whole_values.unwrap_or(self.values), whole_values: None, key: self.key }
    }

    /// Those of its values in `base` that are numbers.
    #[cfg(feature = "app")]
    pub(crate) fn numbers(&self, base: &Document) -> Vec<f64> {
        self.values_in(base).iter().filter_map(|value| value.parse().ok()).collect()
    }

    /// The dotted key.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// `KEY=VALUE` for each of the values that it takes in `base`.
    pub fn settings_in(&self, base: &Document) -> Vec<String> {
        self.values_in(base).iter().map(|value| format!("{}={value}", self.key)).collect()
    }

    /// At most `count` of the values that it takes in `base`, evenly spread and with both ends.
    pub fn thinned(&self, base: &Document, count: usize) -> Self {
        let all = self.values_in(base);
        let mut values: Vec<_> = (0..count).map(|step| all[step * (all.len() - 1) / (count - 1)].clone()).collect();
        values.dedup();
        Self { key: self.key.clone(), values, whole_values: None }
    }

    /// The values that it takes in `base`. A key is for whole numbers if the recipe refuses a fraction for it, but
    /// accepts the whole numbers on both sides of that.
    fn values_in(&self, base: &Document) -> &[String] {
        let accepts = |number: f64| base.clone().apply(&[format!("{}={number}", self.key)]).is_ok();
        let fraction =
            self.values.iter().filter_map(|value| value.parse().ok()).find(|value: &f64| value.fract() != 0.0);
        match (&self.whole_values, fraction) {
            (Some(whole), Some(value)) if !accepts(value) && accepts(value.floor()) && accepts(value.ceil()) => whole,
            _ => &self.values,
        }
    }
}

/// Splits at commas. Those within brackets or quotes belong to their value, as in `[8,4],[4,8]`.
fn split_list(text: &str) -> Vec<String> {
    let mut values = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut is_quoted = false;
    for (index, character) in text.char_indices() {
        match character {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => {
                values.push(text[start..index].trim().to_owned());
                start = index + 1;
            }
            _ => {}
        }
    }
    values.push(text[start..].trim().to_owned());
    values
}

/// The worlds of a contact sheet, row by row.
pub struct Sweep {
    /// Pictures in a row.
    pub columns: usize,
    /// Each world, with a line for each setting that was changed to make it.
    pub cells: Vec<(Vec<String>, Recipe)>,
    /// Where land is cut off, for the first of those worlds in which any is.
    pub clipping: Option<Fault>,
}

impl Sweep {
    /// With two variations, the first runs across and the second down. Every world is checked now,
    /// so that a wrong value is found before any is drawn.
    pub fn new(base: &Document, variations: &[Variation]) -> anyhow::Result<Self> {
        match variations {
            [across, down] => anyhow::ensure!(across.key != down.key, "`{}` is varied twice", across.key),
            _ => anyhow::ensure!(variations.len() == 1, "a sweep varies one key or two"),
        }
        let axes: Vec<_> = variations.iter().map(|variation| (&variation.key, variation.values_in(base))).collect();
        let count = axes.iter().map(|(_, values)| values.len()).product::<usize>();
        anyhow::ensure!(
            count <= MAX_SWEEP_CELLS,
            "a sheet holds at most {MAX_SWEEP_CELLS} pictures, and this one has {count}"
        );
        let columns = match axes[..] {
            [_] if count > 3 => (count as f64).sqrt().ceil() as usize,
            _ => axes[0].1.len(),
        };
        let mut sweep = Self { columns, cells: Vec::new(), clipping: None };
        // In a grid, one key may switch on what the other changes. So a key is refused only if no world reads it.
        let mut inactive: Option<Vec<Fault>> = None;
        for mut index in 0..count {
            let mut settings = Vec::new();
            let mut labels = Vec::new();
            for (key, values) in &axes {
                let value = &values[index % values.len()];
                index /= values.len();
                settings.push(format!("{key}={value}"));
                labels.push(format!("{} = {value}", key.trim_start_matches("params.").trim_start_matches("noises.")));
            }
            let mut document = base.clone();
            let applied = document.apply_as("--vary", &settings)?;
            let so_far = inactive.get_or_insert_with(|| applied.inactive.clone());
            so_far.retain(|fault| applied.inactive.iter().any(|other| other.key == fault.key));
            if sweep.clipping.is_none() {
                sweep.clipping = clipping(&document, &applied.recipe, &settings);
            }
            sweep.cells.push((labels, applied.recipe));
        }
        match inactive.filter(|faults| !faults.is_empty()) {
            Some(faults) => Err(RecipeError { faults }.into()),
            None => Ok(sweep),
        }
    }
}

/// The warning that land is cut off in the world that `settings` gave, if there is one.
fn clipping(document: &Document, recipe: &Recipe, settings: &[String]) -> Option<Fault> {
    let warning = document.warnings(recipe).into_iter().find(|warning| warning.kind == WarningKind::Clipped)?;
    Some(Fault { origin: format!("--vary {}", settings.join(" --vary ")), place: None, ..warning.fault })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_give_their_values() {
        let values = |text, steps| Variation::parse(text, steps).unwrap().values.join(" ");
        assert_eq!(values("seed=1, hello,-3", 5), "1 hello -3");
        assert_eq!(values("cell=[8,4],[1,1]", 5), "[8,4] [1,1]");
        assert_eq!(values("functions.a=min(x,y),\"a,b\"", 5), "min(x,y) \"a,b\"");
        assert_eq!(values("params.a=-0.1..0.2", 4), "-0.1 0 0.1 0.2");
        assert!(Variation::parse("seed=1,,2", 5).is_err());
    }

    #[test]
    fn a_range_is_rounded_only_for_a_key_that_takes_no_fractions() {
        for (world, text, expected) in [
            ("density", "noises.shape.octaves=1..3", "1 2 3"),
            ("density", "seed=-1..1", "-1 0 1"),
            ("density", "sea_level=60..70", "60 63 67 70"),
            ("bands", "bands.count=2..7", "2 4 5 7"),
            ("classic", "biomes.plains.values.depth=0..1.5", "0 0.5 1 1.5"),
            ("density", "functions.depth=0..1.5", "0 0.5 1 1.5"),
            // A fraction that is only out of range is left for the recipe to refuse.
            ("density", "view.time=24.25..25", "24.25 24.5 24.75 25"),
        ] {
            let variation = Variation::parse(text, 4).unwrap();
            assert_eq!(variation.values_in(&Document::open(world).unwrap()).join(" "), expected, "{text}");
        }
    }

    #[test]
    fn a_key_that_no_world_reads_is_refused_and_cut_land_is_told() {
        let sweep = |texts: &[&str]| {
            let variations: Vec<_> = texts.iter().map(|text| Variation::parse(text, 4).unwrap()).collect();
            Sweep::new(&Document::open("end").unwrap(), &variations).map_err(|error| error.to_string())
        };
        assert!(sweep(&["params.dmoe=1,2"]).err().unwrap().ends_with("did you mean `dome`?"));
        assert!(sweep(&["functions.spare=1,2"]).err().unwrap().starts_with("--vary functions.spare=1: "));
        assert!(sweep(&["noises.shape.octaves=1,2", "noises.shape.persistence=0.3,0.6"]).unwrap().clipping.is_none());
        assert_eq!(sweep(&["height=128,64"]).unwrap().clipping.unwrap().origin, "--vary height=64");
    }

    #[test]
    fn two_keys_make_a_grid_and_a_wrong_value_is_found_first() {
        let sweep = |texts: &[&str]| {
            let variations: Vec<_> = texts.iter().map(|text| Variation::parse(text, 17).unwrap()).collect();
            Sweep::new(&Document::open("density").unwrap(), &variations).map_err(|error| error.to_string())
        };
        let grid = sweep(&["seed=1,2,3", "sea_level=10,20"]).unwrap();
        let cells: Vec<_> = grid.cells.iter().map(|(_, recipe)| (recipe.seed.0, recipe.sea_level)).collect();
        assert_eq!((grid.columns, &cells[..]), (3, &[(1, 10), (2, 10), (3, 10), (1, 20), (2, 20), (3, 20)][..]));
        assert!(sweep(&["noises.shape.octaves=1,0"]).err().unwrap().starts_with("--vary noises.shape.octaves=0"));
        assert!(sweep(&["seed=1..17", "sea_level=1..17"]).err().unwrap().contains("at most 256"));
    }
}
