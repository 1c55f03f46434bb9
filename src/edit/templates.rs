//! Formulas to start from: each operator, built-in function and noise, with arguments that work.

use super::Outline;
use crate::density::formula::{BUILTINS, Written, quoted};

/// For the fields where 1 would be wrong or dull.
const ARGUMENTS: &[(&str, &str)] = &[
    ("min", "-1"),
    ("min_inclusive", "-1"),
    ("when_out_of_range", "0"),
    ("from", "0"),
    ("t", "0.5"),
    ("from_y", "0"),
    ("to_y", "128"),
    ("to_value", "-1"),
    ("thresholds", "[0]"),
    ("functions", "[0, 1]"),
    ("values", "[0, 1]"),
    ("x", "x"),
    ("y", "y"),
    ("z", "z"),
    ("points", "[[-1, -1, 1], [0, 0, 1], [1, 1, 1]]"),
    ("shift_x", "0"),
    ("shift_y", "0"),
    ("shift_z", "0"),
    ("rarity_value_mapper", "\"type_1\""),
    ("upper_bound", "256"),
    ("lower_bound", "0"),
    ("cell_height", "8"),
];
/// The fields that take what is being worked on.
const SUBJECTS: [&str; 5] = ["input", "a", "coordinate", "density", "index"];
const OPERATORS: [(&str, &str, &str); 4] = [
    ("a + b", "0 + 0", "The sum"),
    ("a - b", "0 - 0", "The difference"),
    ("a × b", "1 * 1", "The product"),
    ("a ÷ b", "1 / 1", "The quotient"),
];

/// Something that can be put into a formula.
pub struct Template {
    /// With the names of its arguments.
    pub label: String,
    /// Its value, in one line.
    pub help: &'static str,
    /// The formula.
    pub text: String,
    /// Which of its arguments takes what is being worked on, if any does.
    pub subject: Option<usize>,
}

impl Template {
    /// Operators, the recipe's noises, built-in functions, and then the names that formulas can use.
    pub fn all(outline: &Outline) -> Vec<Self> {
        let operators = OPERATORS.map(|(label, text, help)| Self {
            label: label.into(),
            help,
            text: text.into(),
            subject: Some(0),
        });
        let plain = |text: String, help| Self { label: text.clone(), help, text, subject: None };
        // An entry that changes a pack's noise may leave the namespace out, which a call may not.
        let is_own = |name: &&String| !name.contains(':') && !outline.all_noises.contains(&format!("minecraft:{name}"));
        let noises = outline.noises.iter().filter(is_own).flat_map(|name| {
            [("x, z", "This noise, the same at every height"), ("x, y, z", "This noise, in three dimensions")]
                .map(|(axes, help)| plain(format!("{}({axes})", quoted(name)), help))
        });
        let noise = outline.all_noises.first().map_or("noise".into(), |name| quoted(name));
        let argument = |field: &&str| match ARGUMENTS.iter().find(|(known, _)| known == field) {
            None if *field == "noise" => &noise,
            known => known.map_or("1", |(_, argument)| argument),
        };
        let builtins = BUILTINS.iter().map(|builtin| Self {
            label: format!("{}({})", builtin.name, builtin.fields.join(", ")),
            help: builtin.help,
            text: format!("{}({})", builtin.name, builtin.fields.iter().map(argument).collect::<Vec<_>>().join(", ")),
            subject: builtin.fields.iter().position(|field| SUBJECTS.contains(field)),
        });
        let functions = outline.functions.iter().filter(|function| function.is_used);
        let names = (["x", "y", "z"].into_iter().map(|name| (name, "The block's position")))
            .chain([("sea_level", "The height of the sea")])
            .chain(outline.params.iter().map(|name| (name.as_str(), "A parameter")))
            .chain(functions.map(|function| (function.name.as_str(), "A named function")))
            .map(|(name, help)| plain(quoted(name).into(), help));
        operators.into_iter().chain(noises).chain(builtins).chain(names).collect()
    }

    /// The formula with `subject` as its main argument, if it has one and `subject` is a formula.
    pub fn around(&self, subject: &str) -> String {
        let wrapped = || {
            let (own, subject) = (Written::parse(&self.text).ok()?, Written::parse(subject).ok()?);
            // A comment at the end would hide the closing bracket.
            let text = subject.root().whole().trim();
            let text = if text.contains('#') { format!("{text}\n") } else { text.into() };
            Some(own.at(&[self.subject?])?.replaced(&text))
        };
        wrapped().unwrap_or_else(|| self.text.clone())
    }
}
