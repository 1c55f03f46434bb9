//! Typed access to a TOML tree. A wrong value is recorded with its key and place, and reading goes
//! on, so that one pass finds every fault.

use std::ops::{Range, RangeInclusive};

use toml_edit::{Item, TableLike, Value};

use super::diagnostics::{Diagnostics, FormulaField, MAX_FAULTS};
use crate::noise::Seed;
use crate::recipe::fault::{Fault, Place};
use crate::suggest;

/// Any part of the tree.
#[derive(Clone)]
pub(crate) struct Field<'a> {
    diagnostics: &'a Diagnostics<'a>,
    /// The last part of `key`.
    pub name: &'a str,
    key: String,
    name_span: Option<Range<usize>>,
    span: Option<Range<usize>>,
    content: Content<'a>,
    /// Another table, whose entries count as this one's too.
    merged: Option<Box<Field<'a>>>,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Table(&'a dyn TableLike),
    Tables(&'a toml_edit::ArrayOfTables),
    Value(&'a Value),
}

impl<'a> Diagnostics<'a> {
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
        self.diagnostics.add(&self.key, self.span.clone().or(self.name_span.clone()), message.into());
        None
    }

    /// Records a fault in the key.
    pub fn fail_name(&self, message: impl Into<String>) {
        self.diagnostics.add(&self.key, self.name_span.clone(), message.into());
    }

    /// Records a fault in part of a string value.
    pub fn fail_within<T>(&self, part: &Range<usize>, message: impl Into<String>) -> Option<T> {
        // A string written with escapes is not found in the file, and is marked as a whole.
        let start = self.span.clone().zip(self.as_str()).and_then(|(span, string)| {
            self.diagnostics.text[span.clone()].find(string).map(|offset| span.start + offset)
        });
        let span = start.map(|start| start + part.start..start + part.end).or(self.span.clone());
        self.diagnostics.add_within(&self.key, span, Some(part.clone()), message.into());
        None
    }

    fn expected<T>(&self, what: &str) -> Option<T> {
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

    /// How many entries or items it has, if it is a table or a list.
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

    /// Reports every entry that is not one of `known`, and says whether this is a table.
    pub fn allow_only(&self, known: &[&str]) -> bool {
        for entry in self.entries().iter().filter(|entry| !known.contains(&entry.name)).take(MAX_FAULTS) {
            entry.fail_name(suggest::unknown("key", entry.name, known.iter().copied()));
        }
        self.is_table()
    }

    pub fn items(&self) -> Option<Vec<Self>> {
        let items: Vec<_> = match self.content {
            Content::Tables(tables) => tables.iter().map(|table| (table.span(), Content::Table(table))).collect(),
            Content::Value(Value::Array(values)) => {
                values.iter().map(|value| (value.span(), Content::Value(value))).collect()
            }
            _ => return self.expected("a list"),
        };
        let numbered = items.into_iter().enumerate();
        Some(numbered.map(|(index, (span, content))| self.child("", &index.to_string(), span, content)).collect())
    }

    pub fn as_str(&self) -> Option<&'a str> {
        match self.content {
            Content::Value(value) => value.as_str(),
            _ => None,
        }
    }

    /// The string, which is noted as a formula so that a renaming finds it.
    pub fn as_formula(&self) -> Option<&'a str> {
        let text = self.as_str()?;
        let field = |span| FormulaField { key: self.key.clone(), text: text.into(), span };
        self.diagnostics.formulas.borrow_mut().extend(self.span.clone().map(field));
        Some(text)
    }

    pub fn text(&self) -> Option<&'a str> {
        self.as_str().or_else(|| self.expected("text in quotes"))
    }

    /// The text of the entry called `name`, which is empty if there is none.
    pub fn text_of(&self, name: &str) -> String {
        self.get(name).and_then(|field| field.text()).unwrap_or_default().into()
    }

    /// What `parse` makes of the text. Its error is recorded.
    pub fn parsed<T>(&self, parse: impl FnOnce(&'a str) -> Result<T, String>) -> Option<T> {
        parse(self.text()?).map_or_else(|message| self.fail(message), Some)
    }

    pub fn seed(&self) -> Option<Seed> {
        match self.as_str() {
            Some(text) => Seed::from_text(text).or_else(|| self.fail("a seed cannot be blank")),
            None => self.integer(i64::MIN..=i64::MAX).map(Seed),
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.content {
            Content::Value(value) => value.as_bool(),
            _ => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        self.as_bool().or_else(|| self.expected("true or false"))
    }

    pub fn number(&self) -> Option<f64> {
        match self.content {
            Content::Value(Value::Integer(value)) => Some(*value.value() as f64),
            Content::Value(Value::Float(value)) if value.value().is_finite() => Some(*value.value()),
            _ => self.expected("a finite number"),
        }
    }

    pub fn number_in(&self, range: RangeInclusive<f64>) -> Option<f64> {
        let value = self.number()?;
        if range.contains(&value) {
            Some(value)
        } else {
            self.expected(&format!("{} to {}", range.start(), range.end()))
        }
    }

    /// A whole number, which may be written like `64.0`.
    pub fn integer(&self, range: RangeInclusive<i64>) -> Option<i64> {
        const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
        let whole = match self.content {
            Content::Value(Value::Integer(value)) => Some(*value.value()),
            Content::Value(value) => value
                .as_float()
                .filter(|value| value.fract() == 0.0 && value.abs() <= LARGEST_EXACT)
                .map(|value| value as i64),
            _ => None,
        };
        let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
        whole.filter(|value| range.contains(value)).or_else(|| self.expected(&wanted()))
    }
}
