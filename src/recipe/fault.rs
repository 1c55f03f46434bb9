//! The faults of a recipe, each with its place and an excerpt of the text, as a compiler reports them.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use crate::datapack::PackFault;

/// Every fault found in one recipe.
#[derive(Clone, Debug, PartialEq)]
pub struct RecipeError {
    /// Never empty.
    pub faults: Vec<Fault>,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The file, preset or option that it came from.
    pub origin: String,
    /// Where in that text, if it is anywhere in particular.
    pub place: Option<Place>,
    /// The dotted key, or the path within a pack's JSON; empty for the text as a whole.
    pub key: String,
    /// The cause.
    pub message: String,
}

/// The part of the input that a [`Fault`] concerns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// The input as a whole: it is missing, unreadable, of an unknown sort or over a limit.
    Input,
    /// The text at [`Fault::place`], which belongs to no key. Usually it is not valid TOML or JSON.
    Syntax,
    /// [`Fault::key`], which is unknown, is missing or has a wrong value.
    Key,
    /// A part of one of the recipe's formulas. [`Place::within`] says which part.
    Formula,
}

impl Fault {
    /// What is at fault, for a caller to match on.
    pub fn kind(&self) -> FaultKind {
        match &self.place {
            Some(Place { within: Some(_), .. }) => FaultKind::Formula,
            _ if !self.key.is_empty() => FaultKind::Key,
            Some(_) => FaultKind::Syntax,
            None => FaultKind::Input,
        }
    }
}

/// A place in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The nearby part of the line, and a second line that marks the place.
    pub excerpt: String,
    /// For a fault in a formula of the recipe, the bytes of that formula.
    pub within: Option<Range<usize>>,
}

impl Place {
    pub(crate) fn new(text: &str, span: Range<usize>) -> Self {
        /// The most characters that are shown on each side.
        const CONTEXT: usize = 60;
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let left: Vec<char> = before.rsplit('\n').next().unwrap_or_default().chars().collect();
        let shown_left = &left[left.len().saturating_sub(CONTEXT)..];
        let shown_right: String = after.lines().next().unwrap_or_default().chars().take(CONTEXT).collect();

        let shown = shown_left.iter().copied().chain(shown_right.chars());
        let line: String = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let marked = shown_right.char_indices().take_while(|&(offset, _)| offset < span.len()).count().max(1);
        let excerpt = format!("    {line}\n    {}{}", " ".repeat(shown_left.len()), "^".repeat(marked));
        Self { line: before.matches('\n').count() + 1, column: left.len() + 1, excerpt, within: None }
    }
}

impl RecipeError {
    /// A single fault with no particular place.
    pub(crate) fn plain(origin: &str, message: impl fmt::Display) -> Self {
        Self {
            faults: vec![Fault {
                origin: origin.into(),
                place: None,
                key: String::new(),
                message: message.to_string(),
            }],
        }
    }
}

impl From<PackFault> for Fault {
    fn from(PackFault { origin, place, path, message }: PackFault) -> Self {
        Self { origin, place: place.map(|(file, span)| Place::new(&file.text, span)), key: path, message }
    }
}

impl From<PackFault> for RecipeError {
    fn from(fault: PackFault) -> Self {
        Self { faults: vec![fault.into()] }
    }
}

/// Leaves out the middle of a text that quotes too much of the input.
fn shortened(text: &str) -> Cow<'_, str> {
    const END: usize = 400;
    if text.len() <= 2 * END {
        return text.into();
    }
    format!("{}…{}", &text[..text.floor_char_boundary(END)], &text[text.ceil_char_boundary(text.len() - END)..]).into()
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.origin)?;
        if let Some(place) = &self.place {
            write!(formatter, ":{}:{}", place.line, place.column)?;
        }
        if !self.key.is_empty() {
            write!(formatter, ": {}", shortened(&self.key))?;
        }
        write!(formatter, ": {}", shortened(&self.message))?;
        if let Some(place) = &self.place {
            write!(formatter, "\n{}", place.excerpt)?;
        }
        Ok(())
    }
}

impl fmt::Display for RecipeError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.faults.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for RecipeError {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::Document;

    #[test]
    fn a_fault_has_the_kind_of_what_is_wrong() {
        let kind = |text: &str| Document::new("", text).check().unwrap_err().faults[0].kind();
        assert_eq!(kind("seed = = 1"), FaultKind::Syntax);
        assert_eq!(kind("height = 'tall'\nfunctions.density = 1"), FaultKind::Key);
        assert_eq!(kind("functions.density = '1 + missing'"), FaultKind::Formula);
        assert_eq!(Document::open("missing.toml").err().unwrap().faults[0].kind(), FaultKind::Input);
    }
}
