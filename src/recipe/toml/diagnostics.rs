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
    /// For `text`, which messages call `origin`.
    pub fn new(origin: &'a str, text: &'a str) -> Self {
        Self { origin, text, faults: RefCell::default(), formulas: RefCell::default() }
    }

    /// Records a fault that has no place in the text. An empty `key` blames the text as a whole.
    pub fn add(&self, key: &str, message: String) {
        self.add_at(key, None, None, message);
    }

    /// Records a fault at the bytes `span` of the text. For a formula, `within` gives the faulty bytes of the formula.
    pub fn add_at(&self, key: &str, span: Option<Range<usize>>, within: Option<Range<usize>>, message: String) {
        if !self.is_full() {
            let place = span.map(|span| Place { within, ..Place::new(self.text, span) });
            self.push(Fault { origin: self.origin.into(), place, key: key.into(), message });
        }
    }

    /// Records a fault of any text, unless it is already listed.
    pub fn push(&self, fault: Fault) {
        if !self.is_full() && !self.faults.borrow().contains(&fault) {
            self.faults.borrow_mut().push(fault);
        }
    }

    /// Records `faults`, which all differ, however many they are.
    pub fn push_all(&self, faults: Vec<Fault>) {
        self.faults.borrow_mut().extend(faults);
    }

    /// A fault of the text as a whole, which is not recorded.
    pub fn plain_fault(&self, message: String) -> Fault {
        Fault { origin: self.origin.into(), place: None, key: String::new(), message }
    }

    pub fn fault_count(&self) -> usize {
        self.faults.borrow().len()
    }

    /// Whether further faults would be dropped.
    pub fn is_full(&self) -> bool {
        self.fault_count() >= MAX_FAULTS
    }

    /// Removes the faults, and returns them in the order of their lines.
    pub fn take_faults(&self) -> Vec<Fault> {
        let mut faults = self.faults.take();
        faults.sort_by_key(|fault| fault.place.as_ref().map(|place| place.line));
        faults
    }

    /// Returns `value` if there are no faults. A reader that gives `None` must have recorded a fault.
    pub fn finish<T>(&self, value: Option<T>) -> Result<T, RecipeError> {
        let faults = self.take_faults();
        match value {
            Some(value) if faults.is_empty() => Ok(value),
            _ => Err(RecipeError { faults }),
        }
    }
}
