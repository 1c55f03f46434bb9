//! Lints: input that is valid, but changes nothing or means something else.
//!
//! A warning never keeps a world from opening. The lints run only on demand, so an edit costs no more than a check.

mod lint;
mod lints;
pub(super) mod spelling;
#[cfg(test)]
mod tests;
mod usage;
pub(super) mod warning;

use std::cell::RefCell;

use self::lint::Lint;
#[cfg(feature = "app")]
pub(crate) use self::lints::old_heights::OldLimit;
use self::usage::NameUsage;
use self::warning::{Warning, WarningKind};
use crate::recipe::document::Document;
use crate::recipe::document::overrides::Overrides;
use crate::recipe::fault::Fault;
use crate::recipe::minecraft::read::settings_keys::with_open_edits;
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::model::Recipe;
use crate::recipe::toml::diagnostics::Diagnostics;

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

    /// The warnings of the whole document or, given `overrides`, only those of the keys that they set.
    pub(crate) fn lint(&self, recipe: &Recipe, overrides: Option<&Overrides>) -> Vec<Warning> {
        let Some(tree) = self.parsed() else { return Vec::new() };
        let origin = self.origin();
        let diagnostics = Diagnostics::new(&origin, self.text());
        let root = diagnostics.root(tree.as_table());
        let packs = root.get("source").and_then(|table| LoadedPacks::read(&table, &self.pack_cache));
        let root = with_open_edits(&root, packs.as_ref());
        let usage = NameUsage::of(self, recipe, packs.as_ref());
        let lint = Lint {
            document: self,
            recipe,
            root,
            packs,
            usage,
            overrides,
            found: RefCell::default(),
            inactive_keys: RefCell::default(),
        };

        lints::run_all(&lint);

        let mut warnings = lint.found.into_inner();
        for warning in &mut warnings {
            self.map_place(&mut warning.fault);
        }
        if recipe.source.is_some() {
            let mut of_edits = self.set_aside_edits();
            of_edits.extend(self.faults_in_other_settings());
            of_edits.retain(|fault| overrides.is_none_or(|overrides| overrides.overlap(&fault.key)));
            warnings.extend(of_edits.into_iter().map(Warning::from));
        }
        warnings.sort_by_key(|Warning { fault, .. }| {
            let other_file = (fault.origin != origin).then(|| fault.origin.clone());
            (other_file, fault.place.as_ref().map(|place| place.line))
        });
        warnings
    }
}
