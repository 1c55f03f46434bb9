//! A cursor over the values of a JSON file, with typed accessors that report a fault at its place.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::file::{File, PackFault, PackResult};
use super::parser::{Entry, Value};
use crate::datapack::ids::full_id;
use crate::suggest;

/// One value of a file.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub file: &'a Arc<File>,
    entries: &'a [Entry],
    pub index: usize,
}

impl File {
    /// The outermost value, or the syntax error.
    pub fn root(self: &Arc<Self>) -> PackResult<Node<'_>> {
        Ok(Node { file: self, entries: self.entries()?, index: 0 })
    }
}

impl<'a> Node<'a> {
    /// The value of the same file that has this index.
    pub fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub fn value(self) -> &'a Value {
        &self.entries[self.index].value
    }

    pub fn key(self) -> &'a str {
        &self.entries[self.index].key
    }

    pub fn depth(self) -> usize {
        self.entries[self.index].depth
    }

    /// The bytes of the file that it takes up.
    pub fn extent(self) -> Range<usize> {
        self.entries[self.index].span.start..self.entries[self.index].end
    }

    /// The text that it is written as.
    pub fn source(self) -> &'a str {
        &self.file.text[self.extent()]
    }

    /// Equal only for the same value of the same file.
    pub fn identity(self) -> (*const File, usize) {
        (Arc::as_ptr(self.file), self.index)
    }

    pub fn parent(self) -> Self {
        self.at(self.entries[self.index].parent)
    }

    /// The way down to here from `ancestor`, such as `spline.points[2].value`.
    pub fn path_from(self, ancestor: usize) -> String {
        let mut steps = Vec::new();
        let mut node = self;
        while node.index > ancestor {
            steps.push(match node.parent().value() {
                Value::List(items) => format!("[{}]", items.partition_point(|&item| item < node.index)),
                _ => format!(".{}", node.key()),
            });
            node = node.parent();
        }
        steps.reverse();
        steps.concat().trim_start_matches('.').into()
    }

    pub fn fault(self, message: impl Into<String>) -> PackFault {
        const SHOWN: usize = 300;
        let mut path = self.path_from(0);
        if path.len() > SHOWN {
            path.replace_range(..path.floor_char_boundary(path.len() - SHOWN), "…");
        }
        PackFault::within(self.file, self.entries[self.index].span.clone(), path, message.into())
    }

    pub fn expected(self, what: &str) -> PackFault {
        let found = match self.value() {
            Value::List(_) => "a list",
            Value::Object(_) => "an object",
            _ => &self.file.text[self.entries[self.index].span.clone()],
        };
        self.fault(format!("expected {what}, but found {}", &found[..found.floor_char_boundary(80)]))
    }

    /// The entries of an object; nothing for any other value.
    pub fn entries(self) -> impl DoubleEndedIterator<Item = Self> {
        let children = if let Value::Object(children) = self.value() { &children[..] } else { &[] };
        children.iter().map(move |&index| self.at(index))
    }

    /// The last entry called `key`, as in the game.
    pub fn get(self, key: &str) -> Option<Self> {
        self.entries().rfind(|entry| entry.key() == key)
    }

    pub fn require(self, key: &str) -> PackResult<Self> {
        self.get(key).ok_or_else(|| match self.value() {
            Value::Object(_) => self.fault(format!("`{key}` is missing")),
            _ => self.expected(&format!("an object with `{key}`")),
        })
    }

    /// [`Self::require`], where a key that is none of `known` may be a misspelling of it.
    pub fn require_among(self, key: &str, known: &[&str]) -> PackResult<Self> {
        self.require(key).map_err(|mut fault| {
            let similar = suggest::closest(key, self.entries().map(Self::key).filter(|other| !known.contains(other)));
            if let Some(other) = similar {
                fault.message += &format!("; is `{other}` a misspelling?");
            }
            fault
        })
    }

    pub fn items(self) -> PackResult<Vec<Self>> {
        let Value::List(items) = self.value() else { return Err(self.expected("a list")) };
        Ok(items.iter().map(|&index| self.at(index)).collect())
    }

    pub fn text(self) -> PackResult<&'a str> {
        if let Value::Text(text) = self.value() { Ok(text) } else { Err(self.expected("text in quotes")) }
    }

    /// An id, with its namespace spelled out.
    pub fn id(self) -> PackResult<String> {
        let wanted = "an id such as \"minecraft:overworld/depth\", in lower case and with no spaces";
        self.text().ok().and_then(full_id).ok_or_else(|| self.expected(wanted))
    }

    /// The value of a `type` field without its namespace, which must be the game's.
    pub fn game_type(self) -> PackResult<String> {
        let id = self.id()?;
        let Some(name) = id.strip_prefix("minecraft:") else {
            return Err(
                self.fault(format!("the type `{id}` belongs to a mod, and only the game's own types are known"))
            );
        };
        Ok(name.into())
    }

    pub fn flag(self) -> PackResult<bool> {
        if let Value::Flag(flag) = *self.value() { Ok(flag) } else { Err(self.expected("true or false")) }
    }

    pub fn number(self) -> PackResult<f64> {
        match *self.value() {
            Value::Number(value) if value.is_finite() => Ok(value),
            _ => Err(self.expected("a finite number")),
        }
    }

    pub fn number_in(self, range: &RangeInclusive<f64>) -> PackResult<f64> {
        let value = self.number()?;
        if range.contains(&value) {
            Ok(value)
        } else {
            Err(self.expected(&format!("a number from {} to {}", range.start(), range.end())))
        }
    }

    /// A whole number, which may be written like `64.0`.
    pub fn integer(self, range: RangeInclusive<i64>) -> PackResult<i64> {
        let whole = self.number().ok().filter(|value| value.fract() == 0.0).map(|value| value as i64);
        whole
            .filter(|value| range.contains(value))
            .ok_or_else(|| self.expected(&format!("a whole number from {} to {}", range.start(), range.end())))
    }
}
