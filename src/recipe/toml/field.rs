//! A cursor into a TOML tree that knows its dotted key and its place in the text.
//!
//! Methods that find something wrong record a fault and return `None`, so that reading can go on. Those that read
//! values are in [`values`](super::values).

use std::ops::Range;

use toml_edit::{Item, TableLike, Value};

use super::diagnostics::{Diagnostics, FormulaField, MAX_FAULTS};
use crate::recipe::fault::{Fault, Place};
use crate::suggest;

/// A table, a list or a value of the tree.
#[derive(Clone)]
pub(crate) struct Field<'a> {
    diagnostics: &'a Diagnostics<'a>,
    /// The last part of `key`.
    pub name: &'a str,
    key: String,
    name_span: Option<Range<usize>>,
    span: Option<Range<usize>>,
    pub(super) content: Content<'a>,
    /// Another table, whose entries count as this one's too.
    merged: Option<Box<Field<'a>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    Table(&'a dyn TableLike),
    Tables(&'a toml_edit::ArrayOfTables),
    Value(&'a Value),
}

impl<'a> Diagnostics<'a> {
    /// The top level of `table`, which was parsed from this text.
    pub fn root(&'a self, table: &'a toml_edit::Table) -> Field<'a> {
        Field {
            diagnostics: self,
            name: "",
            key: String::new(),
            name_span: None,
            span: None,
            content: Content::Table(table),
            merged: None,
        }
    }
}

impl<'a> Field<'a> {
    pub fn diagnostics(&self) -> &'a Diagnostics<'a> {
        self.diagnostics
    }

    /// The dotted key.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// A fault at this field's key, which is not recorded.
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        let place = self.name_span.clone().or(self.span.clone()).map(|span| Place::new(self.diagnostics.text, span));
        Fault { origin: self.diagnostics.origin.into(), place, key: self.key.clone(), message: message.into() }
    }

    /// Records a fault in the value. Returns `None` for the caller to pass on.
    pub fn fail<T>(&self, message: impl Into<String>) -> Option<T> {
        self.diagnostics.add_at(&self.key, self.span.clone().or(self.name_span.clone()), None, message.into());
        None
    }

    /// Records a fault in the key.
    pub fn fail_name(&self, message: impl Into<String>) {
        self.diagnostics.add_at(&self.key, self.name_span.clone(), None, message.into());
    }

    /// Records a fault in the bytes `part` of a string value.
    pub fn fail_within<T>(&self, part: &Range<usize>, message: impl Into<String>) -> Option<T> {
        let span = match self.start_of_string() {
            Some(start) => Some(start + part.start..start + part.end),
            None => self.span.clone(),
        };
        self.diagnostics.add_at(&self.key, span, Some(part.clone()), message.into());
        None
    }

    /// Where a string value starts in the text, after its quotes. `None` if it is written with escapes.
    fn start_of_string(&self) -> Option<usize> {
        let span = self.span.clone()?;
        let offset = self.diagnostics.text[span.clone()].find(self.as_str()?)?;
        Some(span.start + offset)
    }

    /// The value of `result`. An error is recorded as a fault of this field.
    pub fn check<T>(&self, result: Result<T, String>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(message) => self.fail(message),
        }
    }

    /// Records that the field should have been `what`.
    pub(super) fn expected<T>(&self, what: &str) -> Option<T> {
        self.fail(match self.content {
            Content::Value(Value::String(text)) if text.value().replacen(',', ".", 1).parse::<f64>().is_ok() => {
                format!("expected {what}; write a number without quotes, and with a point for decimals")
            }
            Content::Value(Value::Array(_)) | Content::Tables(_) => format!("expected {what}, but found a list"),
            Content::Value(value) => format!("expected {what}, but found {}", value.clone().decorated("", "")),
            Content::Table(_) => format!("expected {what}, but found a table"),
        })
    }

    fn child(&self, name: &'a str, key: &str, span: Option<Range<usize>>, content: Content<'a>) -> Self {
        let key = if self.key.is_empty() { key.into() } else { format!("{}.{key}", self.key) };
        let content = match content {
            Content::Value(Value::InlineTable(table)) => Content::Table(table),
            other => other,
        };
        Self { diagnostics: self.diagnostics, name, key, name_span: None, span, content, merged: None }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.content, Content::Table(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.content, Content::Tables(_) | Content::Value(Value::Array(_)))
    }

    /// The number of entries in a table or of items in a list, and 0 for any other value.
    pub fn count(&self) -> usize {
        match self.content {
            Content::Table(table) => table.len(),
            Content::Tables(tables) => tables.len(),
            Content::Value(value) => value.as_array().map_or(0, toml_edit::Array::len),
        }
    }

    /// This table with the entries of `other` too, at every depth. Each keeps its own key and place.
    pub fn merged_with(self, other: Option<Self>) -> Self {
        Self { merged: other.filter(|other| other.is_table() && self.is_table()).map(Box::new), ..self }
    }

    /// The entry called `name`, if this is a table that has one.
    pub fn get(&self, name: &str) -> Option<Self> {
        let merged = self.merged.as_ref().and_then(|other| other.get(name));
        match self.own_entry(name) {
            Some(own) => Some(own.merged_with(merged)),
            None => merged,
        }
    }

    /// The entry that `path` leads to, through nested tables.
    pub fn get_path(&self, path: &[impl AsRef<str>]) -> Option<Self> {
        path.iter().try_fold(self.clone(), |table, name| table.get(name.as_ref()))
    }

    fn own_entry(&self, name: &str) -> Option<Self> {
        let Content::Table(table) = self.content else { return None };
        let (key, item) = table.get_key_value(name)?;
        let content = match item {
            Item::Table(table) => Content::Table(table),
            Item::ArrayOfTables(tables) => Content::Tables(tables),
            item => Content::Value(item.as_value()?),
        };
        Some(Self { name_span: key.span(), ..self.child(key.get(), key.get(), item.span(), content) })
    }

    /// The entry called `name`. It is a fault if there is none.
    pub fn require(&self, name: &str) -> Option<Self> {
        self.get(name).or_else(|| self.fail(format!("`{name}` is missing")))
    }

    /// The entries of a table, in the order of the file.
    pub fn entries(&self) -> Vec<Self> {
        let Content::Table(table) = self.content else { return self.expected("a table").unwrap_or_default() };
        let own = table.iter().filter_map(|(name, _)| self.get(name));
        let merged = self.merged.iter().flat_map(|other| other.entries());
        own.chain(merged.filter(|entry| !table.contains_key(entry.name))).collect()
    }

    /// The entries of the table called `name`, if there is one.
    pub fn entries_of(&self, name: &str) -> Vec<Self> {
        self.get(name).map(|table| table.entries()).unwrap_or_default()
    }

    /// Records a fault for every entry that is not one of `known`. Returns whether this is a table.
    pub fn allow_only(&self, known: &[&str]) -> bool {
        for entry in self.entries().iter().filter(|entry| !known.contains(&entry.name)).take(MAX_FAULTS) {
            entry.fail_name(suggest::unknown("key", entry.name, known.iter().copied()));
        }
        self.is_table()
    }

    /// The items of a list, each with its index as its key.
    pub fn items(&self) -> Option<Vec<Self>> {
        let item = |index: usize, span, content| self.child("", &index.to_string(), span, content);
        match self.content {
            Content::Tables(tables) => Some(
                tables
                    .iter()
                    .enumerate()
                    .map(|(index, table)| item(index, table.span(), Content::Table(table)))
                    .collect(),
            ),
            Content::Value(Value::Array(values)) => Some(
                values
                    .iter()
                    .enumerate()
                    .map(|(index, value)| item(index, value.span(), Content::Value(value)))
                    .collect(),
            ),
            _ => self.expected("a list"),
        }
    }

    /// The items of the list called `name`, if there is one.
    pub fn items_of(&self, name: &str) -> Vec<Self> {
        self.get(name).and_then(|list| list.items()).unwrap_or_default()
    }

    pub fn as_str(&self) -> Option<&'a str> {
        match self.content {
            Content::Value(value) => value.as_str(),
            _ => None,
        }
    }

    /// The string, if this is one. It is recorded as a formula, so that editors and lints can find it.
    pub fn as_formula(&self) -> Option<&'a str> {
        let text = self.as_str()?;
        if let Some(span) = self.span.clone() {
            self.diagnostics.formulas.borrow_mut().push(FormulaField {
                key: self.key.clone(),
                text: text.into(),
                span,
            });
        }
        Some(text)
    }
}
