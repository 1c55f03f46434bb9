//! Translates a recipe's functions into the game's, and finds those that differ from the packs'.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::export::{Export, Unreached, is_id};
use crate::datapack::{NewPack, TermId, WORLD_BOTTOM, WORLD_TOP};
use crate::formula::builtins::table::BEARDIFIER;
use crate::formula::{Expr, ExprKind, Formula, by_name_or_id};

impl<'a> Export<'a> {
    /// Tells the translator of every name that stands for a number or for a file.
    pub(super) fn define_values(&mut self) {
        if !self.formulas.contains_key("sea_level") {
            self.translator.define_number("sea_level", self.recipe.sea_level.into());
        }
        if self.packs.stack.format.has_anchors_in_gradients() {
            self.translator.define_number(WORLD_BOTTOM, self.recipe.min_y.into());
            self.translator.define_number(WORLD_TOP, (self.recipe.ceiling() - 1).into());
        }
        if self.has_source() {
            for id in self.packs.stack.functions.keys() {
                self.translator.define_file(id);
            }
        }
        for field in self.packs.stack.mods.wrapping.original_fields() {
            self.translator.define_file(field);
        }
        for (name, value) in self.packs.tectonic_values() {
            self.translator.define_number(&name, value);
        }
        for &id in self.formulas.keys().filter(|name| is_id(name)) {
            self.translator.define_file(id);
        }
        for param in &self.recipe.params {
            let name = self.replaced_function(&param.name).unwrap_or(&param.name);
            self.bodies.insert(name, self.translator.define_number(name, param.value));
        }
    }

    /// The name of the function or parameter that `name` means in a formula.
    pub(super) fn resolve(&self, name: &'a str) -> &'a str {
        let is_alias = name == "density" && !self.formulas.contains_key(name) && !self.bodies.contains_key(name);
        if is_alias { "final_density" } else { name }
    }

    /// Translates a function after those that it needs. It keeps a stack of its own, as a chain may be of any length.
    pub(super) fn translate(&mut self, first: &'a str) -> Option<TermId> {
        let mut waiting = vec![first];
        while let Some(&name) = waiting.last() {
            let Some(&formula) = self.formulas.get(name).filter(|_| !self.bodies.contains_key(name)) else {
                waiting.pop();
                continue;
            };
            let needed = formula.references(&self.recipe.scope).into_iter().map(|(name, _)| self.resolve(name));
            let count = waiting.len();
            waiting.extend(needed.filter(|name| self.formulas.contains_key(name) && !self.translator.knows(name)));
            if waiting.len() == count {
                let body = self.translator.translate(name, formula);
                self.bodies.insert(name, body);
                if !is_id(name) {
                    let alias = (name != "density" && name == self.resolve("density")).then_some("density");
                    let saved = self.saved_copy(name, body);
                    self.translator.define_function([name].into_iter().chain(alias), saved.unwrap_or(body));
                }
            }
        }
        self.bodies.get(first).copied()
    }

    /// The translation of `name`, unless that is the same as the translation of `original`.
    fn changed_body(&mut self, name: &'a str, original: Option<&Formula>) -> Option<TermId> {
        let body = self.translate(name)?;
        let Some(original) = original else { return Some(body) };
        let original = self.translator.translate(name, original);
        (!self.translator.are_same(body, original)).then_some(body)
    }

    /// The names of the functions that the noise router and the density lead to.
    fn reached(&self) -> HashSet<&'a str> {
        let mut waiting: Vec<_> = self.packs.settings.router.iter().map(|(field, _)| *field).collect();
        waiting.push("density");
        let others = self.packs.settings.other_functions();
        waiting
            .extend(others.flat_map(|(_, other)| other.formula.references(&self.recipe.scope)).map(|(name, _)| name));
        self.reached_from(waiting)
    }

    /// These functions, and those that they lead to.
    fn reached_from(&self, mut waiting: Vec<&'a str>) -> HashSet<&'a str> {
        let mut reached = HashSet::new();
        while let Some(name) = waiting.pop() {
            if let Some((&name, &formula)) = by_name_or_id(name, |name| self.formulas.get_key_value(name))
                && reached.insert(name)
            {
                waiting.extend(formula.references(&self.recipe.scope).into_iter().map(|(name, _)| self.resolve(name)));
            }
        }
        reached
    }

    /// The functions with an id that the recipe adds or changes, except those that `digests` already has.
    pub(super) fn changed_files(
        &mut self,
        digests: &mut HashMap<String, u64>,
        unreached: Unreached,
    ) -> Vec<(&'a str, TermId)> {
        let own = self.recipe.formulas.iter().filter(|named| named.is_own).map(|named| named.name.as_str());
        let others = self.root.entries_of("constants").into_iter().chain(self.root.entries_of("params"));
        let mut ids: Vec<_> = own
            .filter(|name| is_id(name))
            .chain(others.filter_map(|field| self.replaced_function(field.name)))
            .collect();
        ids.sort_unstable();
        ids.dedup();
        let functions = &self.packs.stack.functions;
        let original = |id: &str| Some(&functions.get(id)?.as_ref().ok()?.formula);
        let reached = self.reached();
        let mut files = Vec::new();
        for id in ids {
            let is_reached = reached.contains(id);
            if !is_reached && (unreached == Unreached::Skip || digests.contains_key(id)) {
                continue;
            }
            let Some(body) = self.translate(id) else { continue };
            let digest = self.translator.digest(body);
            match digests.insert(id.into(), digest) {
                None => files.extend(self.changed_body(id, original(id)).map(|term| (id, term))),
                Some(earlier) if earlier == digest => {}
                Some(_) => {
                    let message = "several dimensions use this function, and it has one file, but it reads \
                                   `sea_level` or a field of the noise router, which differs between them";
                    self.root.diagnostics().add(id, message.into());
                }
            }
        }
        files
    }

    /// The fields of the noise router that change. Blank settings get only a density.
    pub(super) fn changed_fields(&mut self) -> Vec<(&'static str, TermId)> {
        let settings = &self.packs.settings;
        let count = if self.has_source() { settings.router.len() } else { 1 };
        let mut changed = Vec::new();
        for (field, function) in settings.router.iter().take(count) {
            let name = if *field == "final_density" { self.resolve("density") } else { field };
            // A loose function is not in the settings' file, so it always counts as changed.
            let is_in_settings_file = Arc::ptr_eq(&function.file, &settings.files[0])
                || self.packs.stack.mods.wrapping.wrapper_of_field(field, settings).is_some();
            if let Some(body) = self.changed_body(name, is_in_settings_file.then_some(&function.formula)) {
                changed.push((*field, body));
            }
        }
        changed
    }

    /// From 26.3 the game no longer adds `beardifier` to the density by itself. So a new `final_density` among `fields`
    /// gets it, unless it has it. An edit to a pack's own is left as its author wrote it, with a note.
    pub(super) fn add_beardifier(&mut self, fields: &mut [(&'static str, TermId)], pack: &mut NewPack) {
        let Some((field, term)) = fields.iter_mut().find(|(field, _)| *field == "final_density") else { return };
        let is_beardifier = |expr: &Expr| match &expr.kind {
            ExprKind::Call { name, .. } => *name == *BEARDIFIER.name,
            ExprKind::Builtin { builtin, .. } => *builtin == &BEARDIFIER,
            _ => false,
        };
        let reached = self.reached_from(vec![self.resolve("density")]);
        let has_it = reached.iter().any(|name| self.formulas[name].exprs().iter().any(is_beardifier));
        if has_it || !self.packs.stack.format.is_from_26_3() {
            return;
        }
        if self.function_in_settings(field).is_some() {
            pack.note_on([field], "has no `beardifier()`. Add that to it, or structures will not shape the ground");
        } else {
            *term = self.translator.plus_beardifier(*term);
        }
    }
}
