//! The context that every lint is given, and helpers for reading tables.

use std::cell::RefCell;
use std::collections::HashMap;

use super::usage::NameUsage;
use super::warning::{Warning, WarningKind};
use crate::density::{self, NodeId, WorkBudget};
use crate::recipe::document::Document;
use crate::recipe::document::overrides::Overrides;
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::model::Recipe;
use crate::recipe::toml::diagnostics::MAX_FAULTS;
use crate::recipe::toml::field::Field;

/// About how many times slower `Graph::sample` is for each point than the batched evaluator.
pub(super) const REFERENCE_SLOWDOWN: usize = 1000;

/// What every lint reads, and the warnings so far.
pub(super) struct Lint<'a> {
    pub document: &'a Document,
    pub recipe: &'a Recipe,
    pub root: Field<'a>,
    pub packs: Option<LoadedPacks>,
    pub usage: NameUsage,
    /// If present, only the keys that these set are of interest.
    pub overrides: Option<&'a Overrides>,
    pub found: RefCell<Vec<Warning>>,
    /// Why the world does not read each of these keys, whether or not it is overridden. Empty without overrides.
    pub inactive_keys: RefCell<HashMap<String, String>>,
}

impl Lint<'_> {
    /// Whether a warning about `field` would be kept. Ask before any costly test.
    pub fn wants(&self, field: &Field) -> bool {
        self.found.borrow().len() < MAX_FAULTS && self.overrides.is_none_or(|overrides| overrides.overlap(field.key()))
    }

    /// Whether an override has named `field`, or a part of it.
    pub fn is_overridden(&self, field: &Field) -> bool {
        self.overrides.is_some() && self.wants(field)
    }

    /// Whether an override has added the entry `field`.
    pub fn is_added_by_override(&self, field: &Field) -> bool {
        self.overrides.is_some_and(|overrides| overrides.have_added(field.key()))
    }

    pub fn add(&self, kind: WarningKind, field: &Field, message: impl Into<String>) {
        if self.wants(field) {
            self.found.borrow_mut().push(Warning { kind, fault: field.fault(message), fix: None });
        }
    }

    pub fn no_effect(&self, field: &Field, message: impl Into<String>) {
        self.add(WarningKind::NoEffect, field, message);
    }

    /// Warns of a key that the world does not read at present, but only if an override sets it.
    pub fn inactive(&self, field: &Field, message: impl Into<String>) {
        if self.overrides.is_some() {
            let message = message.into();
            self.inactive_keys.borrow_mut().insert(field.key().into(), message.clone());
            self.add(WarningKind::Inactive, field, message);
        }
    }

    /// The cause, if the lints so far have found that the dotted `key`, or a table that it is in, is inactive.
    pub fn why_inactive(&self, key: &str) -> Option<String> {
        let inactive_keys = self.inactive_keys.borrow();
        let tables = key.match_indices('.').map(|(end, _)| &key[..end]);
        tables.chain([key]).find_map(|key| inactive_keys.get(key).cloned())
    }

    /// Whether `nodes` can be sampled at this many columns and heights without a noticeable wait.
    pub fn can_afford(&self, nodes: &[NodeId], columns: usize, heights: usize) -> bool {
        const MAX_OPERATIONS: u32 = 500_000_000;
        let usage = density::SampleCounts { columns: columns as f64, heights: heights as f64, cell: None };
        WorkBudget::new(&self.recipe.graph, MAX_OPERATIONS).add(nodes, usage).is_some()
    }
}

/// The entry `key` of `table`, if it is a plain number. A formula may follow a slider, so no lint judges its value.
pub(super) fn plain_number(table: &Field, key: &str) -> Option<f64> {
    table.get(key).filter(|field| field.as_str().is_none())?.number()
}

/// Those of `keys` that `table` has.
pub(super) fn present_fields<'a>(table: &Field<'a>, keys: &[&str]) -> Vec<Field<'a>> {
    keys.iter().filter_map(|key| table.get(key)).collect()
}
