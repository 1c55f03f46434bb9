//! A structural diff of two recipes, and the three-way merge that is built on it.

use toml_edit::Value;

use crate::recipe::{Document, RecipeError};

/// One setting, with its value in A and in B. `None` is where a recipe does not have it.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The parts of the dotted key.
    pub key: Vec<String>,
    /// In A, then in B.
    pub values: [Option<Value>; 2],
}

impl Difference {
    /// The key, without the table that nearly all settings are in.
    pub fn name(&self) -> String {
        match &self.key[..] {
            [table, rest @ ..]
                if !rest.is_empty() && matches!(table.as_str(), "params" | "noises" | "constants" | "settings") =>
            {
                rest.join(".")
            }
            key => key.join("."),
        }
    }

    /// The value in A (0) or B (1).
    pub fn in_full(&self, side: usize) -> String {
        self.values[side].as_ref().map_or("not set".into(), plain)
    }

    /// The value in A (0) or B (1), on one short line.
    pub fn shown(&self, side: usize) -> String {
        truncated(&one_line(&self.in_full(side)), 40)
    }

    /// The value in A (0) or B (1), from a little before the first place where A and B differ.
    pub fn excerpt(&self, side: usize) -> String {
        let lines = [0, 1].map(|side| one_line(&self.in_full(side)));
        let common = lines[0].chars().zip(lines[1].chars()).take_while(|(a, b)| a == b).count();
        let start = common.saturating_sub(12);
        let mut excerpt = String::from(if start > 0 { "…" } else { "" });
        excerpt.extend(lines[side].chars().skip(start));
        truncated(&excerpt, 30)
    }

    /// [`Self::shown`], unless that is cut off before A and B differ. Then it is [`Self::excerpt`].
    pub fn telling_part(&self, side: usize) -> String {
        if self.shown(0) == self.shown(1) { self.excerpt(side) } else { self.shown(side) }
    }

    /// Gives `b` the value that A has.
    pub fn take_a(&self, b: &mut Document) -> Result<(), RecipeError> {
        let key: Vec<_> = self.key.iter().map(String::as_str).collect();
        match &self.values[0] {
            Some(value) => b.set(&key, value.clone()),
            None => b.unset(&key),
        }
    }
}

/// Every setting that differs, in the order of the files. Comments, layout and `64` against `64.0` do not count.
pub fn differences(a: &Document, b: &Document) -> Vec<Difference> {
    // With their full keys, edits to noise settings are compared with those to the same file.
    let tree = |document: &Document| document.with_full_keys().tree()?.as_item().clone().into_value().ok();
    let mut found = Vec::new();
    walk(&mut Vec::new(), [tree(a).as_ref(), tree(b).as_ref()], &mut found);
    found
}

/// `newer` with the changes that lead from `base` to `edited`, except where it has changed the same setting.
/// Fails if the result is faulty although `edited` is not.
pub fn carry_edits(base: &Document, edited: &Document, newer: &Document) -> Result<Document, RecipeError> {
    if newer.text() == base.text() {
        return Ok(newer.with_text(edited.text()));
    }
    let mut merged = newer.clone();
    let theirs = differences(newer, base);
    for ours in differences(edited, base).iter().filter(|ours| theirs.iter().all(|theirs| theirs.key != ours.key)) {
        ours.take_a(&mut merged)?;
    }
    match merged.check() {
        Err(error) if edited.check().is_ok() => Err(error),
        _ => Ok(merged),
    }
}

/// The changes from `base` to `edited` that `merged` lacks. A is `edited`, and B is `merged`.
pub fn lost_edits(base: &Document, edited: &Document, merged: &Document) -> Vec<Difference> {
    let edits = differences(edited, base);
    let mut lost = differences(edited, merged);
    lost.retain(|lost| edits.iter().any(|edit| edit.key.iter().zip(&lost.key).all(|(a, b)| a == b)));
    lost
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn truncated(line: &str, length: usize) -> String {
    if line.chars().count() > length { line.chars().take(length - 1).chain(['…']).collect() } else { line.into() }
}

/// Whether the entry `name` of the table at `key` is more than a description.
fn is_setting(key: &[String], name: &str) -> bool {
    match key {
        [] => !["version", "description"].contains(&name),
        [table, _] if table == "noises" => name != "help",
        _ => true,
    }
}

/// Whether the table at `key` changes the world just by being there.
fn counts_when_empty(key: &[String]) -> bool {
    match key {
        [table] => ["bands", "ores", "rivers"].contains(&table.as_str()),
        [table, _] => ["features", "biomes", "ores", "fluids", "scatter"].contains(&table.as_str()),
        _ => false,
    }
}

/// Some tables have two forms, whose keys do not mix. Returns the entry whose presence tells the forms apart.
fn entry_that_decides_form(key: &[String]) -> Option<&'static str> {
    match key {
        [table] if table == "bands" => Some("list"),
        [table, _] if table == "noises" => Some("wavelength"),
        _ => None,
    }
}

/// Adds the differences at `key` and beneath it to `found`.
fn walk(key: &mut Vec<String>, values: [Option<&Value>; 2], found: &mut Vec<Difference>) {
    let empty = Value::InlineTable(Default::default());
    // A table that only one side has is one setting if it defines something, and a group of them if not.
    let is_group = |value: &Value| {
        value
            .as_inline_table()
            .is_some_and(|table| key.len() == 1 || !(table.contains_key("kind") || key[0] == "params"))
    };
    let values = match values {
        [Some(only), None] | [None, Some(only)] if is_group(only) && !counts_when_empty(key) => {
            values.map(|value| value.or(Some(&empty)))
        }
        [Some(a), Some(b)] if key.len() == 2 && key[0] == "params" => {
            [a, b].map(|param| param.as_inline_table().map_or(Some(param), |table| table.get("value")))
        }
        _ => values,
    };
    let children: Vec<(String, [Option<&Value>; 2])> = match values {
        [Some(Value::InlineTable(a)), Some(Value::InlineTable(b))]
            if entry_that_decides_form(key).is_none_or(|name| a.contains_key(name) == b.contains_key(name)) =>
        {
            let names = a.iter().chain(b.iter().filter(|(name, _)| !a.contains_key(name))).map(|(name, _)| name);
            let settings = names.filter(|name| is_setting(key, name));
            settings.map(|name| (name.into(), [a.get(name), b.get(name)])).collect()
        }
        [Some(Value::Array(a)), Some(Value::Array(b))]
            if a.len() == b.len() && a.iter().all(Value::is_inline_table) =>
        {
            (0..a.len()).map(|index| (index.to_string(), [a.get(index), b.get(index)])).collect()
        }
        [Some(a), Some(b)] if is_same(a, b) => return,
        _ => {
            found.push(Difference { key: key.clone(), values: values.map(|value| value.cloned()) });
            return;
        }
    };
    for (name, values) in children {
        key.push(name);
        walk(key, values, found);
        key.pop();
    }
}

/// A value as a person would say it: a parameter is its number, and a pack is its name.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.value().clone(),
        Value::Array(items) => format!("[{}]", items.iter().map(plain).collect::<Vec<_>>().join(", ")),
        Value::InlineTable(table) => {
            ["value", "name", "kind", "top"].iter().find_map(|key| table.get(key)).map_or("set".into(), plain)
        }
        _ => number(value).map_or_else(|| value.clone().decorated("", "").to_string(), |number| number.to_string()),
    }
}

fn number(value: &Value) -> Option<f64> {
    // Seeds are too long for an f64, and are left as they are written.
    value.as_float().or_else(|| i32::try_from(value.as_integer()?).ok().map(f64::from))
}

fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.value().split_whitespace().eq(b.value().split_whitespace()),
        (Value::Integer(a), Value::Integer(b)) => a.value() == b.value(),
        (Value::Boolean(a), Value::Boolean(b)) => a.value() == b.value(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        _ => number(a).is_some() && number(a) == number(b),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_differences_are_listed() {
        let a = Document::new(
            "a",
            "cell = [8, 4]\nseed = 9007199254740993\n[params]\nmin = 1\nsame = { value = 2, help = 'x' }",
        );
        let b = Document::new(
            "b",
            "cell = [8.0,4] # note\nseed = 9007199254740992\nheight = 64\n[params]\nmin = 1.5\nsame = 2.0",
        );
        let listed: Vec<_> =
            differences(&a, &b).iter().map(|it| format!("{}: {} {}", it.name(), it.shown(0), it.shown(1))).collect();
        assert_eq!(listed, ["seed: 9007199254740993 9007199254740992", "min: 1 1.5", "height: not set 64"]);
    }

    #[test]
    fn a_setting_counts_whatever_it_is_called() {
        for table in ["functions", "biomes.plains.values", "constants.'minecraft:clamped'"] {
            for name in ["version", "description", "help", "min", "max"] {
                let [a, b] = [1, 2].map(|value| Document::new("", &format!("{table}.{name} = {value}")));
                assert_eq!(differences(&a, &b).len(), 1, "{table}.{name}");
            }
        }
        let [a, b] = ["a", "b"].map(|it| Document::new("", &format!("description = '{it}'\nnoises.n.help = '{it}'")));
        assert!(differences(&a, &b).is_empty());
    }

    #[test]
    fn taking_every_value_of_a_gives_as_world() {
        for [a, mut b] in [["highlands", "density"], ["density", "highlands"], ["density", "island"]]
            .map(|pair| pair.map(|name| Document::open(name).unwrap()))
        {
            for difference in differences(&a, &b) {
                difference.take_a(&mut b).unwrap();
            }
            assert!(differences(&a, &b).is_empty());
            assert_eq!(a.check().unwrap().terrain_digest(), b.check().unwrap().terrain_digest());
        }
    }

    #[test]
    fn tables_of_different_forms_are_taken_whole() {
        let world = |more: &str| Document::new("", &format!("functions.density = 1\n{more}"));
        let list =
            world("bands.list = [{ below = 9, colour = '#000000' }]\nnoises.n = { kind = 'hash', wavelength = 1 }");
        let equal = world(
            "bands = { count = 2, from = 0, to = 9, colours = ['#000000'] }\n\
             noises.n = { kind = 'minecraft', first_octave = 0, amplitudes = [1] }",
        );
        for [a, b] in [[&list, &equal], [&equal, &list], [&equal, &world("")]] {
            assert_eq!(differences(a, b).iter().map(Difference::name).collect::<Vec<_>>(), ["bands", "n"]);
            for difference in differences(a, b) {
                let mut taken = b.clone();
                difference.take_a(&mut taken).unwrap();
                taken.check().unwrap();
            }
        }
    }
}
