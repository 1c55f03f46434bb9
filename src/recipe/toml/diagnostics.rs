//! Collects the faults of a text while it is read, so that one pass finds them all.

use std::cell::RefCell;
use std::ops::Range;

use crate::recipe::fault::{Fault, Place, RecipeError};

/// Faults past this many are not listed.
pub(crate) const MAX_FAULTS: usize = 50;

/// A string of a document that is read as a formula, in whatever table.
#[derive(Clone, Debug)]
pub struct FormulaField {
    /// The dotted key.
    pub key: String,
    /// The formula, right or wrong.
    pub text: String,
    /// Where the string is in the document's text, quotes and all.
    pub span: Range<usize>,
}

/// Collects the faults of one text.
pub(crate) struct Diagnostics<'a> {
    pub(super) origin: &'a str,
    pub(super) text: &'a str,
    faults: RefCell<Vec<Fault>>,
    /// The strings that have been read as formulas.
    pub formulas: RefCell<Vec<FormulaField>>,
}

impl<'a> Diagnostics<'a> {
    pub fn new(origin: &'a str, text: &'a str) -> Self {
        Self { origin, text, faults: RefCell::default(), formulas: RefCell::default() }
    }

    pub fn add(&self, key: &str, span: Option<Range<usize>>, message: String) {
        self.add_within(key, span, None, message);
    }

    pub(super) fn add_within(
        &self,
        key: &str,
        span: Option<Range<usize>>,
        within: Option<Range<usize>>,
        message: String,
    ) {
        if self.len() < MAX_FAULTS {
            let place = span.map(|span| Place { within, ..Place::new(self.text, span) });
            self.push(Fault { origin: self.origin.into(), place, key: key.into(), message });
        }
    }

    /// Records a fault of another text, once.
    pub fn push(&self, fault: Fault) {
        let mut faults = self.faults.borrow_mut();
        if faults.len() < MAX_FAULTS && !faults.contains(&fault) {
            faults.push(fault);
        }
    }

    pub fn len(&self) -> usize {
        self.faults.borrow().len()
    }

    /// `value` if nothing was wrong. Whoever passes `None` has reported why.
    pub fn conclude<T>(&self, value: Option<T>) -> Result<T, RecipeError> {
        let mut faults = self.faults.take();
        faults.sort_by_key(|fault| fault.place.as_ref().map(|place| place.line));
        value.filter(|_| faults.is_empty()).ok_or(RecipeError { faults })
    }
}
