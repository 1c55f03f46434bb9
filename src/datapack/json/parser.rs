//! An iterative JSON parser, which gives a flat list of values.
//!
//! The parsers of `serde_json` and `jsonc-parser` recurse, and so stop at a depth that generated packs
//! can reach. A flat list needs no call stack, and each value knows its parent, which gives a fault its path.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

/// How deep JSON may nest. In a density function, the files that it refers to count too.
pub const MAX_DEPTH: usize = 2048;

/// Where a text stops being JSON, and why.
#[derive(Debug)]
pub(super) struct SyntaxError {
    pub span: Range<usize>,
    pub message: String,
}

/// One value of a file.
#[derive(Debug)]
pub(super) struct Entry {
    pub value: Value,
    /// Empty unless the parent is an object.
    pub key: Box<str>,
    pub parent: usize,
    pub depth: usize,
    /// The value's first token.
    pub span: Range<usize>,
    /// Where its last token ends.
    pub end: usize,
}

#[derive(Debug)]
pub(crate) enum Value {
    Null,
    Flag(bool),
    Number(f64),
    Text(Box<str>),
    /// The indices of the items.
    List(Vec<usize>),
    /// The indices of the entries, each of which has its key.
    Object(Vec<usize>),
}

impl Value {
    fn is_container(&self) -> bool {
        matches!(self, Self::List(_) | Self::Object(_))
    }
}

/// The values of `text`, in the order in which they start. The first is the root.
pub(super) fn parse(text: &str) -> Result<Vec<Entry>, SyntaxError> {
    if text.starts_with("```") {
        return Err(SyntaxError { span: 0..3, message: "not valid JSON: remove the ``` lines round it".into() });
    }
    let mut tokens = Tokens(Scanner::new(text, &ScannerOptions::default()));
    let first = tokens.next()?;
    let value = tokens.value(first)?;
    // The indices of the lists and objects that are not closed yet, outermost first.
    let mut open = if value.is_container() { vec![0] } else { Vec::new() };
    let mut entries =
        vec![Entry { value, key: "".into(), parent: 0, depth: 0, span: tokens.span(), end: tokens.span().end }];
    while let Some(&parent) = open.last() {
        let index = entries.len();
        let is_object = matches!(entries[parent].value, Value::Object(_));
        let mut token = tokens.next()?;
        if token == Some(if is_object { Token::CloseBrace } else { Token::CloseBracket }) {
            entries[parent].end = tokens.span().end;
            open.pop();
            continue;
        }
        let is_first_child = index == parent + 1;
        if !is_first_child {
            token = tokens.skip_comma(token, is_object)?;
        }
        let mut key = Box::default();
        if is_object {
            key = tokens.key_and_colon(token)?;
            token = tokens.next()?;
        }
        let value = tokens.value(token)?;
        let depth = open.len();
        if value.is_container() {
            open.push(index);
        }
        if open.len() > MAX_DEPTH {
            let message = format!("the JSON nests more than {MAX_DEPTH} deep");
            return Err(SyntaxError { span: tokens.span(), message });
        }
        if let Value::List(children) | Value::Object(children) = &mut entries[parent].value {
            children.push(index);
        }
        entries.push(Entry { value, key, parent, depth, span: tokens.span(), end: tokens.span().end });
    }
    if tokens.next()?.is_some() {
        return Err(tokens.expected("the end of the file"));
    }
    Ok(entries)
}

/// The tokens of a text, without its comments.
struct Tokens<'a>(Scanner<'a>);

impl<'a> Tokens<'a> {
    fn next(&mut self) -> Result<Option<Token<'a>>, SyntaxError> {
        loop {
            match self.0.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => {
                    let span = error.range().start..error.range().end;
                    return Err(SyntaxError { span, message: format!("not valid JSON: {}", error.kind()) });
                }
            }
        }
    }

    fn span(&self) -> Range<usize> {
        self.0.token_start()..self.0.token_end()
    }

    fn expected(&self, what: &str) -> SyntaxError {
        SyntaxError { span: self.span(), message: format!("not valid JSON: expected {what}") }
    }

    /// Checks that `token` is a comma and not a trailing one, and returns the token after it.
    fn skip_comma(&mut self, token: Option<Token>, is_in_object: bool) -> Result<Option<Token<'a>>, SyntaxError> {
        if token != Some(Token::Comma) {
            return Err(self.expected(if is_in_object { "`,` or `}`" } else { "`,` or `]`" }));
        }
        let next = self.next()?;
        if matches!(next, Some(Token::CloseBrace | Token::CloseBracket)) {
            let wanted = if is_in_object { "a key in quotes" } else { "a value" };
            return Err(self.expected(&format!("{wanted} after the comma, or no comma")));
        }
        Ok(next)
    }

    /// Returns the key that `token` is, and reads the colon after it.
    fn key_and_colon(&mut self, token: Option<Token>) -> Result<Box<str>, SyntaxError> {
        let key = match token {
            Some(Token::String(name)) => name.into(),
            Some(Token::Number(_)) => {
                return Err(self.expected("a key in quotes; write decimals with a point, as in 0.5"));
            }
            _ => return Err(self.expected("a key in quotes")),
        };
        if self.next()? != Some(Token::Colon) {
            return Err(self.expected("`:`"));
        }
        Ok(key)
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
