//! A parser for the lenient JSON that the game reads, which may be escaped or have other text round it.
//!
//! Keys may be bare or in either quotes, `=` and `=>` stand for `:`, and `;` stands for `,`. No JSON
//! library takes all of that.

use std::fmt;

use crate::recipe::minecraft::server_properties::raw_property;

/// The key of `server.properties` that holds a preset.
pub(super) const PROPERTY: &str = "generator-settings";

/// As much of an object as could be read.
#[derive(Default)]
pub(super) struct Object {
    pub entries: Vec<Entry>,
    /// What went wrong at the last entry, or after it.
    pub error: Option<String>,
}

pub(super) struct Entry {
    pub key: String,
    /// `None` if reading stopped before it.
    pub value: Option<Scalar>,
}

pub(super) enum Scalar {
    Number(f64),
    Flag(bool),
    /// Anything else, described for a message.
    Other(String),
}

impl fmt::Display for Scalar {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Flag(flag) => flag.fmt(formatter),
            Self::Other(what) => what.fmt(formatter),
        }
    }
}

/// Enough of a text's first line to find it by.
pub(crate) fn excerpt(text: &str) -> &str {
    let line = text.lines().next().unwrap_or_default();
    &line[..line.floor_char_boundary(32)]
}

/// Reads the object of the property, or else the first one in `text`. Whatever surrounds it is passed over.
pub(crate) fn read(text: &str) -> Object {
    // An object that was wrapped by hand goes on past the property's line.
    let text = match raw_property(text, PROPERTY) {
        Some(value) if value.contains('{') => text.find(value).map_or(value, |start| &text[start..]),
        Some(value) => value,
        None => text,
    };
    // No key or value has a backslash of its own, so however often the text was escaped, all can go.
    let plain = ["\\n", "\\r", "\\t"].iter().fold(text.to_owned(), |text, escape| text.replace(escape, " "));
    let plain = plain.replace('\\', "").replace(['“', '”', '‘', '’'], "\"");
    let mut entries = Vec::new();
    let outcome = match plain.split_once('{') {
        Some((_, rest)) => Reader { rest }.entries(&mut entries),
        None => Err("this holds no Customized preset, which would start with `{`".into()),
    };
    Object { entries, error: outcome.err() }
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn entries(&mut self, entries: &mut Vec<Entry>) -> Result<(), String> {
        while !self.take(&["}"]) {
            let (key, _) = self.word().ok_or_else(|| self.expected("a key or `}`"))?;
            let value = if self.take(&[":", "=>", "="]) { self.value() } else { Err(self.expected("`:`")) };
            match value {
                Ok(value) => entries.push(Entry { key: key.into(), value: Some(value) }),
                Err(message) => {
                    entries.push(Entry { key: key.into(), value: None });
                    return Err(message);
                }
            }
            if matches!(self.rest.as_bytes(), [b',', b'0'..=b'9', ..]) && !self.has_key_after_comma() {
                return Err("write numbers with no comma, and decimals with a point, as in 0.5".into());
            }
            if !self.take(&[",", ";"]) && !self.rest.starts_with('}') {
                return Err(self.expected("`,` or `}` after its value"));
            }
        }
        Ok(())
    }

    fn has_key_after_comma(&self) -> bool {
        let mut ahead = Self { rest: self.rest };
        ahead.take(&[","]) && ahead.word().is_some() && ahead.take(&[":", "="])
    }

    fn value(&mut self) -> Result<Scalar, String> {
        if self.take(&["{", "["]) {
            self.skip_to_closing_bracket()?;
            return Ok(Scalar::Other("a list or an object".into()));
        }
        let (word, is_quoted) = self.word().ok_or_else(|| self.expected("a value"))?;
        Ok(if is_quoted {
            Scalar::Other(format!("the text \"{}\"", excerpt(word)))
        } else if word.contains(|c: char| c.is_ascii_digit())
            && let Ok(number) = word.parse()
        {
            Scalar::Number(number)
        } else if let Ok(flag) = word.to_ascii_lowercase().parse() {
            Scalar::Flag(flag)
        } else {
            Scalar::Other(format!("`{}`", excerpt(word)))
        })
    }

    /// Skips the rest of a list or an object whose opening bracket has been read.
    fn skip_to_closing_bracket(&mut self) -> Result<(), String> {
        let mut depth = 1_usize;
        while depth > 0 {
            if self.take(&["{", "["]) {
                depth += 1;
            } else if self.take(&["}", "]"]) {
                depth -= 1;
            } else if !self.take(&[":", "=", ",", ";"]) && self.word().is_none() {
                return Err(self.expected("a closing bracket"));
            }
        }
        Ok(())
    }

    /// The next string, number or bare word, and whether it is in quotes.
    fn word(&mut self) -> Option<(&'a str, bool)> {
        self.skip_blanks();
        if let Some(quote) = self.rest.chars().next().filter(|&c| c == '"' || c == '\'') {
            let (word, rest) = self.rest[1..].split_once(quote)?;
            self.rest = rest;
            return Some((word, true));
        }
        let ends_word = |c: char| c.is_whitespace() || "{}[]:=,;/#".contains(c);
        let (word, rest) = self.rest.split_at(self.rest.find(ends_word).unwrap_or(self.rest.len()));
        self.rest = rest;
        (!word.is_empty()).then_some((word, false))
    }

    /// Consumes the first of `marks` that comes next. Returns whether there was one.
    fn take(&mut self, marks: &[&str]) -> bool {
        self.skip_blanks();
        let Some(rest) = marks.iter().find_map(|mark| self.rest.strip_prefix(mark)) else { return false };
        self.rest = rest;
        true
    }

    /// Skips whitespace and comments.
    fn skip_blanks(&mut self) {
        const COMMENTS: [(&str, &str); 3] = [("//", "\n"), ("#", "\n"), ("/*", "*/")];
        self.rest = self.rest.trim_start();
        while let Some((_, end)) = COMMENTS.iter().find(|(start, _)| self.rest.starts_with(start)) {
            self.rest = self.rest.split_once(end).map_or("", |(_, rest)| rest).trim_start();
        }
    }

    fn expected(&self, what: &str) -> String {
        match self.rest {
            "" => format!("expected {what}, but the text ends"),
            rest => format!("expected {what}, but found `{}`", excerpt(rest)),
        }
    }
}
