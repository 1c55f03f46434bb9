//! JSON as packs write it, with comments, as a flat list of values.
//!
//! The parsers of `serde_json` and `jsonc-parser` recurse, and so stop at a depth that generated packs
//! can reach. A flat list needs no stack, and each value knows its parent, which gives a fault its path.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::file::{File, PackFault, full_id};
use crate::suggest;

/// How deep JSON may nest. In a density function, the files that it refers to count too.
pub const MAX_DEPTH: usize = 2048;

/// Where a text stops being JSON, and why.
pub(super) type SyntaxError = (Range<usize>, String);
pub(super) type Read<T> = Result<T, PackFault>;

/// Values in the order of the text.
#[derive(Debug)]
pub(super) struct Json(Vec<Entry>);

#[derive(Debug)]
struct Entry {
    value: Value,
    /// Empty unless the parent is an object.
    key: Box<str>,
    parent: usize,
    depth: usize,
    /// The value's first token.
    span: Range<usize>,
    /// Where its last token ends.
    end: usize,
}

#[derive(Debug)]
pub(super) enum Value {
    Null,
    Flag(bool),
    Number(f64),
    Text(Box<str>),
    List(Vec<usize>),
    Object(Vec<usize>),
}

struct Tokens<'a>(Scanner<'a>);

impl<'a> Tokens<'a> {
    fn next(&mut self) -> Result<Option<Token<'a>>, SyntaxError> {
        loop {
            let wrong = |error: jsonc_parser::errors::ParseError| {
                (error.range().start..error.range().end, format!("not valid JSON: {}", error.kind()))
            };
            match self.0.scan().map_err(wrong)? {
                Some(Token::CommentLine(_) | Token::CommentBlock(_)) => {}
                token => return Ok(token),
            }
        }
    }

    fn span(&self) -> Range<usize> {
        self.0.token_start()..self.0.token_end()
    }

    fn expected(&self, what: &str) -> SyntaxError {
        (self.span(), format!("not valid JSON: expected {what}"))
    }

    /// The value that starts with `token`. A list or an object is still empty.
    fn value(&self, token: Option<Token>) -> Result<Value, SyntaxError> {
        Ok(match token {
            Some(Token::OpenBrace) => Value::Object(Vec::new()),
            Some(Token::OpenBracket) => Value::List(Vec::new()),
            Some(Token::String(text)) => Value::Text(text.into()),
            Some(Token::Number(digits)) => Value::Number(digits.parse().map_err(|_| self.expected("a number"))?),
            Some(Token::Boolean(flag)) => Value::Flag(flag),
            Some(Token::Null) => Value::Null,
            _ => return Err(self.expected("a value")),
        })
    }
}

impl Json {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        if text.starts_with("```") {
            return Err((0..3, "not valid JSON: remove the ``` lines round it".into()));
        }
        let mut tokens = Tokens(Scanner::new(text, &ScannerOptions::default()));
        let first = tokens.next()?;
        let (value, span) = (tokens.value(first)?, tokens.span());
        let root = Entry { value, key: "".into(), parent: 0, depth: 0, end: span.end, span };
        let mut open = Vec::from_iter(matches!(root.value, Value::List(_) | Value::Object(_)).then_some(0));
        let mut entries = vec![root];
        while let Some(&parent) = open.last() {
            let (index, is_object) = (entries.len(), matches!(entries[parent].value, Value::Object(_)));
            let mut token = tokens.next()?;
            if token == Some(if is_object { Token::CloseBrace } else { Token::CloseBracket }) {
                entries[parent].end = tokens.span().end;
                open.pop();
                continue;
            }
            if index > parent + 1 {
                let wanted = if is_object { "`,` or `}`" } else { "`,` or `]`" };
                token = if token == Some(Token::Comma) { tokens.next()? } else { return Err(tokens.expected(wanted)) };
            }
            if index > parent + 1 && matches!(token, Some(Token::CloseBrace | Token::CloseBracket)) {
                let wanted = if is_object { "a key in quotes" } else { "a value" };
                return Err(tokens.expected(&format!("{wanted} after the comma, or no comma")));
            }
            let mut key = Box::default();
            if is_object {
                key = match token {
                    Some(Token::String(name)) => name.into(),
                    Some(Token::Number(_)) => {
                        return Err(tokens.expected("a key in quotes; write decimals with a point, as in 0.5"));
                    }
                    _ => return Err(tokens.expected("a key in quotes")),
                };
                token = if tokens.next()? == Some(Token::Colon) {
                    tokens.next()?
                } else {
                    return Err(tokens.expected("`:`"));
                };
            }
            let (value, depth) = (tokens.value(token)?, open.len());
            open.extend(matches!(value, Value::List(_) | Value::Object(_)).then_some(index));
            if open.len() > MAX_DEPTH {
                return Err((tokens.span(), format!("the JSON nests more than {MAX_DEPTH} deep")));
            }
            if let Value::List(children) | Value::Object(children) = &mut entries[parent].value {
                children.push(index);
            }
            entries.push(Entry { value, key, parent, depth, span: tokens.span(), end: tokens.span().end });
        }
        if tokens.next()?.is_some() { Err(tokens.expected("the end of the file")) } else { Ok(Self(entries)) }
    }

    pub fn root<'a>(&'a self, file: &'a Arc<File>) -> Node<'a> {
        Node { file, entries: &self.0, index: 0 }
    }
}

/// One value of a file.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub file: &'a Arc<File>,
    entries: &'a [Entry],
    pub index: usize,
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

    pub fn parent(self) -> Self {
        self.at(self.entries[self.index].parent)
    }

    /// The way down to here from `ancestor`, such as `spline.points[2].value`.
    pub fn path_from(self, ancestor: usize) -> String {
        let nodes = std::iter::successors(Some(self), |node| Some(node.parent()));
        let step = |node: Self| match node.parent().value() {
            Value::List(items) => format!("[{}]", items.partition_point(|&item| item < node.index)),
            _ => format!(".{}", node.key()),
        };
        let steps: Vec<_> = nodes.take_while(|node| node.index > ancestor).map(step).collect();
        steps.into_iter().rev().collect::<String>().trim_start_matches('.').into()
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

    pub fn require(self, key: &str) -> Read<Self> {
        self.get(key).ok_or_else(|| match self.value() {
            Value::Object(_) => self.fault(format!("`{key}` is missing")),
            _ => self.expected(&format!("an object with `{key}`")),
        })
    }

    /// [`Self::require`], where a key that is none of `known` may be a misspelling of it.
    pub fn require_among(self, key: &str, known: &[&str]) -> Read<Self> {
        self.require(key).map_err(|mut fault| {
            let similar = suggest::closest(key, self.entries().map(Self::key).filter(|other| !known.contains(other)));
            fault.message.extend(similar.map(|other| format!("; is `{other}` a misspelling?")));
            fault
        })
    }

    pub fn items(self) -> Read<Vec<Self>> {
        let Value::List(items) = self.value() else { return Err(self.expected("a list")) };
        Ok(items.iter().map(|&index| self.at(index)).collect())
    }

    pub fn text(self) -> Read<&'a str> {
        if let Value::Text(text) = self.value() { Ok(text) } else { Err(self.expected("text in quotes")) }
    }

    /// An id, with its namespace spelled out.
    pub fn id(self) -> Read<String> {
        let wanted = "an id such as \"minecraft:overworld/depth\", in lower case and with no spaces";
        self.text().ok().and_then(full_id).ok_or_else(|| self.expected(wanted))
    }

    pub fn flag(self) -> Read<bool> {
        if let Value::Flag(flag) = *self.value() { Ok(flag) } else { Err(self.expected("true or false")) }
    }

    pub fn number(self) -> Read<f64> {
        match *self.value() {
            Value::Number(value) if value.is_finite() => Ok(value),
            _ => Err(self.expected("a finite number")),
        }
    }

    /// A whole number, which may be written like `64.0`.
    pub fn integer(self, range: RangeInclusive<i64>) -> Read<i64> {
        let whole = self.number().ok().filter(|value| value.fract() == 0.0).map(|value| value as i64);
        whole
            .filter(|value| range.contains(value))
            .ok_or_else(|| self.expected(&format!("a whole number from {} to {}", range.start(), range.end())))
    }
}
