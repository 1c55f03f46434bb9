//! A JSON file of a pack, parsed on first use, and the faults that point into one.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::parser::{self, Entry, SyntaxError};
use crate::files::{Encoding, Text};

/// One JSON file. It is parsed when first needed.
#[derive(Debug)]
pub(crate) struct File {
    /// The pack's path, then the file's within it.
    pub origin: String,
    pub text: String,
    /// The game reads only UTF-8.
    pub encoding: Encoding,
    /// Whether some bytes were not valid in that encoding.
    pub is_malformed: bool,
    entries: OnceLock<Result<Vec<Entry>, SyntaxError>>,
}

/// Something wrong with a pack.
#[derive(Clone, Debug)]
pub(crate) struct PackFault {
    /// The pack or the file.
    pub origin: String,
    /// The file, and the bytes of its text that are at fault.
    pub place: Option<(Arc<File>, Range<usize>)>,
    /// The path inside the JSON.
    pub path: String,
    pub message: String,
}

pub(crate) type PackResult<T> = Result<T, PackFault>;

impl PackFault {
    /// A fault that has no place within a file.
    pub fn plain(origin: impl ToString, message: impl Into<String>) -> Self {
        Self { origin: origin.to_string(), place: None, path: String::new(), message: message.into() }
    }

    pub fn within(file: &Arc<File>, span: Range<usize>, path: String, message: String) -> Self {
        Self { origin: file.origin.clone(), place: Some((Arc::clone(file), span)), path, message }
    }
}

impl File {
    pub fn new(origin: String, bytes: &[u8]) -> Arc<Self> {
        let Text { text, encoding, is_malformed } = Text::decode(bytes);
        Arc::new(Self { origin, text, encoding, is_malformed, entries: OnceLock::new() })
    }

    pub(super) fn entries(self: &Arc<Self>) -> PackResult<&[Entry]> {
        match self.entries.get_or_init(|| parser::parse(&self.text)) {
            Ok(entries) => Ok(entries),
            Err(error) => Err(PackFault::within(self, error.span.clone(), String::new(), error.message.clone())),
        }
    }
}
