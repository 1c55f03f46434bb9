//! Lints: input that is valid, but changes nothing or means something else.
//!
//! A warning never keeps a world from opening. The lints run only on demand, so an edit costs no more than a check.

mod biomes;
mod clipping;
mod features;
mod names;
mod noises;
mod packs;
mod params;
mod surface;
#[cfg(test)]
mod tests;
mod usage;

use std::cell::RefCell;
use std::fmt;

use toml_edit::Value;

pub(super) use self::names::likely_name;
use self::usage::Usage;
use super::fields::{Field, MAX_FAULTS, Report};
use super::overrides::Settings;
use super::source::Base;
use super::{Document, Fault, Recipe, settings_edits};
use crate::density::{self, NodeId, Work};

/// A fault that does not keep a world from opening.
#[derive(Clone, Debug)]
pub struct Warning {
    /// What sort of mistake it is.
    pub kind: WarningKind,
    /// Where it is, and what was probably meant.
    pub fault: Fault,
    /// An edit that removes it, if one is known.
    pub fix: Option<Fix>,
}

/// The sorts of [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// An unused name that is close to one that would have an effect.
    Misspelt,
    /// A key that changes nothing, or means something other than it seems to.
    NoEffect,
    /// A key that is right, but that the world does not read at present: an amount of a feature that is
    /// off, say. A file may keep such keys, so only a `KEY=VALUE` setting gets this warning.
    Inactive,
    /// Land that lies outside the world's layers.
    Clipped,
    /// Something in a pack that Farlands reads, but that the game refuses.
    RefusedByGame,
}

/// An edit that removes a [`Warning`].
#[derive(Clone, Debug)]
pub struct Fix {
    /// The top-level key, for [`Document::set`].
    pub key: &'static str,
    /// Its new value.
    pub value: Value,
}

impl From<Fault> for Warning {
    fn from(fault: Fault) -> Self {
        Self { kind: WarningKind::NoEffect, fault, fix: None }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.fault.fmt(formatter)
    }
}

impl Document {
    /// All that is probably a mistake, in the order of the file. `recipe` is this document's. Whoever shows the
    /// world should show these too. It samples the world, so call it when an edit is finished, not during a drag.
    pub fn warnings(&self, recipe: &Recipe) -> Vec<Warning> {
        self.lint(recipe, None)
    }

    /// The [warnings](Self::warnings) that are of misspelt names.
    pub fn misspellings(&self, recipe: &Recipe) -> Vec<Fault> {
        let misspelt = self.warnings(recipe).into_iter().filter(|warning| warning.kind == WarningKind::Misspelt);
        misspelt.map(|warning| warning.fault).collect()
    }

    /// The warnings of the whole document or, given `settings`, only those of the keys that they set.
    pub(super) fn lint(&self, recipe: &Recipe, settings: Option<&Settings>) -> Vec<Warning> {
        let Some(tree) = self.parsed() else { return Vec::new() };
        let origin = self.origin();
        let report = Report::new(&origin, self.text());
        let root = report.root(tree.as_table());
        let base = root.get("source").and_then(|table| Base::read(&table, &self.pack_cache));
        let root = settings_edits::with_open_edits(&root, base.as_ref());
        let usage = Usage::of(self, recipe, base.as_ref());
        let lint = Lint { document: self, recipe, root, base, usage, settings, found: RefCell::default() };

        names::check(&lint);
        params::check(&lint);
        noises::check(&lint);
        surface::check(&lint);
        biomes::check(&lint);
        features::check(&lint);
        // A setting that makes the land too high has had its effect, and must not be refused for it.
        if settings.is_none() {
            clipping::check(&lint);
            packs::check(&lint);
        }

        let mut warnings = lint.found.into_inner();
        if recipe.source.is_some() {
            let mut of_edits = self.set_aside_edits();
            of_edits.extend(self.faults_in_other_settings());
            of_edits.retain(|fault| settings.is_none_or(|settings| settings.overlap(&fault.key)));
            warnings.extend(of_edits.into_iter().map(Warning::from));
        }
        warnings.sort_by_key(|Warning { fault, .. }| {
            let other_file = (fault.origin != origin).then(|| fault.origin.clone());
            (other_file, fault.place.as_ref().map(|place| place.line))
        });
        warnings
    }
}

/// What every lint reads, and the warnings so far.
struct Lint<'a> {
    document: &'a Document,
    recipe: &'a Recipe,
    root: Field<'a>,
    base: Option<Base>,
    usage: Usage,
    /// If present, only the keys that these set are of interest.
    settings: Option<&'a Settings>,
    found: RefCell<Vec<Warning>>,
}

impl Lint<'_> {
    /// Whether a warning of `field` would be kept. Ask before any costly test.
    fn wants(&self, field: &Field) -> bool {
        self.found.borrow().len() < MAX_FAULTS && self.settings.is_none_or(|settings| settings.overlap(field.key()))
    }

    /// Whether a setting has named `field`, or a part of it.
    fn is_set(&self, field: &Field) -> bool {
        self.settings.is_some() && self.wants(field)
    }

    fn add(&self, kind: WarningKind, field: &Field, message: impl Into<String>) {
        if self.wants(field) {
            self.found.borrow_mut().push(Warning { kind, fault: field.fault(message), fix: None });
        }
    }

    fn no_effect(&self, field: &Field, message: impl Into<String>) {
        self.add(WarningKind::NoEffect, field, message);
    }

    fn inactive(&self, field: &Field, message: impl Into<String>) {
        if self.is_set(field) {
            self.add(WarningKind::Inactive, field, message);
        }
    }

    /// Whether `nodes` can be sampled at this many columns and heights without a noticeable wait.
    fn can_afford(&self, nodes: &[NodeId], columns: usize, heights: usize) -> bool {
        const MOST_OPERATIONS: u32 = 500_000_000;
        let usage = density::Usage { columns: columns as f64, heights: heights as f64, cell: None };
        Work::new(&self.recipe.graph, MOST_OPERATIONS).add(nodes, usage).is_some()
    }
}

/// The entry `key` of `table`, if it is a plain number. A formula may follow a slider, so no lint judges its value.
fn number(table: &Field, key: &str) -> Option<f64> {
    table.get(key).filter(|field| field.as_str().is_none())?.number()
}

/// Those of `keys` that `table` has.
fn present<'a>(table: &Field<'a>, keys: &[&str]) -> Vec<Field<'a>> {
    keys.iter().filter_map(|key| table.get(key)).collect()
}
