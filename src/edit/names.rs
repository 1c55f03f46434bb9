//! Adding, renaming and removing functions, parameters and noises. Each edit returns the new
//! document, or why it is refused.

use toml_edit::{InlineTable, Item, TableLike, Value};

use super::entries::rename_key;
use super::function_text::FunctionText;
use super::symbol_table::{RESERVED, SymbolTable, Table};
use crate::formula::{Builtin, Signature, Span, by_name_or_id, quoted, spliced, words};
use crate::recipe::{Document, FormulaField, RecipeError};

/// Keeps a renamed noise's pattern.
const SEED_NAME: &str = "seed_name";

type Edited = Result<Document, String>;

impl Table {
    /// The name of the entry that has this key: for a function with arguments, without those.
    pub fn name_of(self, key: &str) -> String {
        Signature::parse(key).filter(|_| self == Self::Functions).map_or(key.into(), |signature| signature.name)
    }
}

impl SymbolTable {
    /// Why a new entry cannot be called `name`, if it cannot.
    pub fn check_name(&self, table: Table, key: &str) -> Result<(), String> {
        let name = &*table.name_of(key);
        let is_noise = |name: &str| self.all_noises.iter().find(|noise| *noise == name);
        if name.is_empty() {
            return Err("a name is needed".into());
        }
        if name.contains(|c: char| c == '`' || c.is_control()) {
            return Err("a name cannot have a backtick or a line break".into());
        }
        let owner = match table {
            _ if (table == Table::Noises || name != key) && by_name_or_id(name, is_noise).is_some() => "a noise",
            Table::Noises if self.parameters_of(name).is_some() => "a function",
            Table::Noises if Builtin::named(name).is_some() => "a built-in function",
            Table::Noises => return Ok(()),
            _ if RESERVED.contains(&name) => "part of every recipe",
            _ if self.params.iter().any(|param| param == name) => "a parameter",
            _ if self.function(name).is_some() => "a function",
            _ => return Ok(()),
        };
        Err(format!("`{name}` is already {owner}"))
    }

    /// `stem`, or else `stem` with the first number that makes it a free name.
    pub fn free_name(&self, table: Table, stem: &str) -> String {
        let mut names = [stem.into()].into_iter().chain((2..1000).map(|number| format!("{stem}_{number}")));
        names.find(|name| self.check_name(table, name).is_ok()).unwrap_or_default()
    }

    /// Adds an entry that is ready to use.
    pub fn add(&self, table: Table, name: &str) -> Edited {
        self.check_name(table, name)?;
        let mut document = self.document.clone();
        let key = table.key();
        let added = match table {
            Table::Functions => document.set(&[key, name], "0"),
            Table::Params => document.set(&[key, name], slider(1.0)),
            Table::Noises => add_noise(&mut document, name),
        };
        added.map_err(|error| error.to_string())?;
        Ok(document)
    }

    /// Makes a parameter of the number `value`, which is at `span` in the text of `function`.
    pub fn make_slider(&self, function: &str, span: Span, value: f64, name: &str) -> Edited {
        self.check_name(Table::Params, name)?;
        let is_there = |text: &&str| words(text).iter().any(|word| word.span == span);
        let text = self.function(function).map(|function| function.text()).filter(is_there);
        let text = spliced(text.ok_or("that number is no longer there")?, [(span, quoted(name))]);
        let mut document = self.document.clone();
        let written = self.write(&mut document, function, &text);
        written.and_then(|()| document.set(&["params", name], slider(value))).map_err(|error| error.to_string())?;
        Ok(document)
    }

    /// Removes an entry, used or not. A function that overrides a pack's goes back to the pack's.
    pub fn remove(&self, table: Table, name: &str) -> Document {
        let function = self.function(name).filter(|_| table == Table::Functions);
        let key = function.and_then(|function| function.key.as_deref()).unwrap_or(name);
        let mut document = self.document.clone();
        // Text that is not TOML has no entries, and stays as it is.
        let _ = document.remove(&[table.key(), key]);
        document
    }

    /// Renames an entry and every use of it. The world stays the same, unless `new` gives a function other arguments.
    pub fn rename(&self, table: Table, old: &str, new: &str) -> Edited {
        let keeps_name = table.name_of(new) == old;
        if !keeps_name {
            self.check_name(table, new)?;
        }
        // A new name that is typed by itself keeps the function's arguments.
        let key = self.function(old).filter(|_| table == Table::Functions).and_then(|it| it.key.as_deref());
        let arguments = key.and_then(|key| key.strip_prefix(old)).filter(|_| !keeps_name && table.name_of(new) == new);
        let new = &arguments.filter(|it| !it.is_empty()).map_or(new.into(), |it| format!("{}{it}", quoted(new)));
        let renamed =
            self.renamed(table, old, new).ok_or_else(|| format!("the recipe has no {} `{old}`", table.noun()))?;
        let digest = |document: &Document| document.check().map(|recipe| recipe.terrain_digest()).ok();
        let before = digest(&self.document);
        if !keeps_name && before.is_some() && before != digest(&renamed) {
            return Err(format!("the world needs `{old}` by that name"));
        }
        Ok(renamed)
    }

    pub(super) fn renamed_in(&self, formula: &str, table: Table, old: &str, new: &str) -> String {
        let uses = words(formula).into_iter().filter(|word| self.refers(word.role, table, old));
        spliced(formula, uses.map(|word| (word.span, quoted(new))))
    }

    pub(super) fn renamed(&self, table: Table, old: &str, new: &str) -> Option<Document> {
        let new_name = table.name_of(new);
        let in_text = |text: &String| self.renamed_in(text, table, old, &new_name);
        let is_hidden = |field: &&FormulaField| {
            let owner = self.function_key(&field.key).and_then(|key| self.function(&Table::Functions.name_of(key)));
            table != Table::Noises && owner.is_some_and(|function| function.hides(old))
        };
        let changes = self.fields().iter().filter(|field| !is_hidden(field)).filter_map(|field| {
            let before = FunctionText::split(&field.text);
            let after =
                FunctionText { formula: in_text(&before.formula), loose: before.loose.iter().map(in_text).collect() };
            (after != before).then(|| (field.span.clone(), Value::from(after.join()).to_string()))
        });
        let changed = self.document.with_text(&spliced(self.document.text(), changes));
        let mut tree = changed.tree()?;
        let callable = self.function(old).filter(|function| table == Table::Functions && function.parameters.is_some());
        let old = callable.and_then(|function| function.key.as_deref()).unwrap_or(old);
        if tree.get(table.key()).and_then(|entries| entries.get(old)).is_none() {
            // It may be an edit to the open noise settings, which it no longer is under another name.
            tree = changed.with_short_keys().tree()?;
        }
        let entries = tree.get_mut(table.key())?;
        rename_key(entries, old, new);
        let entry = entries.as_table_like_mut()?.get_mut(new)?;
        if table == Table::Noises
            && old != new
            && let Some(noise) = entry.as_table_like_mut()
        {
            keep_seed(noise, old, new);
        }
        Some(self.document.with_text(&tree.to_string()))
    }
}

fn add_noise(document: &mut Document, name: &str) -> Result<(), RecipeError> {
    document.set(&["noises", name, "kind"], "gradient")?;
    document.set(&["noises", name, "wavelength"], 256)?;
    document.set(&["noises", name, "octaves"], 3)
}

/// Keeps the pattern of a noise that has been renamed: it is still seeded by its first name.
fn keep_seed(noise: &mut dyn TableLike, old: &str, new: &str) {
    let first_name = noise.get(SEED_NAME).and_then(Item::as_str);
    if first_name.is_none() {
        noise.insert(SEED_NAME, old.into());
    } else if first_name == Some(new) {
        noise.remove(SEED_NAME);
    }
}

/// A parameter with `value` in the middle of its range.
fn slider(value: f64) -> Value {
    let reach = if value == 0.0 { 1.0 } else { value.abs() };
    let number =
        |value: f64| if value.fract() == 0.0 && value.abs() < 1e15 { Value::from(value as i64) } else { value.into() };
    let fields = [("value", value), ("min", value - reach), ("max", value + reach)];
    InlineTable::from_iter(fields.map(|(key, value)| (key, number(value)))).into()
}
