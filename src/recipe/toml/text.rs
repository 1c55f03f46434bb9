//! TOML text with its memoised syntax tree.

use std::fmt;
use std::sync::{Arc, OnceLock};

use toml_edit::TomlError;

/// A syntax tree whose keys and values know their places in the text.
pub(crate) type Parsed = toml_edit::Document<Arc<str>>;

/// Text that is parsed when first needed, and only once: copies share the tree.
#[derive(Clone)]
pub(crate) struct TomlText {
    text: Arc<str>,
    parsed: Arc<OnceLock<Result<Parsed, TomlError>>>,
}

impl TomlText {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), parsed: Arc::default() }
    }

    /// Replaces the text. The tree is kept if the text has not changed.
    pub fn replace(&mut self, text: &str) {
        if text != self.as_str() {
            *self = Self::new(text);
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn parsed(&self) -> Result<&Parsed, &TomlError> {
        self.parsed.get_or_init(|| Parsed::parse(Arc::clone(&self.text))).as_ref()
    }
}

impl PartialEq for TomlText {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Debug for TomlText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use crate::recipe::Document;

    #[test]
    fn copies_share_one_tree_until_the_text_changes() {
        let original = Document::new("flat", "seed = 1\nfunctions.density = '64 - y'\n");
        let shares_tree = |other: &Document| std::ptr::eq(original.parsed().unwrap(), other.parsed().unwrap());
        let mut copy = original.with_text(original.text());
        copy.check().unwrap();
        copy.set(&["seed"], 1).unwrap();
        assert!(shares_tree(&copy));

        copy.set(&["seed"], 2).unwrap();
        assert!(!shares_tree(&copy));
        assert_eq!([&original, &copy].map(|document| document.check().unwrap().seed.0), [1, 2]);
    }
}
