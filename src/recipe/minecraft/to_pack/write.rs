//! Writes the changes for one choice of noise settings into the new pack.

use std::collections::HashSet;

use super::export::{Destination, Export, Output, Unreached};
use crate::datapack::{Changes, NewPack, Obstacle, PackFault};
use crate::recipe::fault::Fault;
use crate::recipe::minecraft::pack_edits::edit::{EditTarget, PackEdit};
use crate::recipe::minecraft::read::source::{LoadedPacks, report_fault};

impl Export<'_> {
    /// Adds the changes to these noise settings, and to the functions and noises that they need.
    pub(super) fn write(&mut self, output: &mut Output, unreached: Unreached) -> Option<()> {
        let LoadedPacks { stack, settings, .. } = self.packs;
        let recipe = self.recipe;
        self.namespace = self.has_source().then(|| output.pack.namespace.clone());
        self.refuse_unsaved_edits();
        let noises = self.define_noises();
        self.define_values();
        let files = self.changed_files(&mut output.digests, unreached);
        let fields = self.changed_fields();
        let files = self.edit_existing_files(output, files)?;
        let mut fields = self.edit_fields(output, fields)?;
        self.add_beardifier(&mut fields, &mut output.pack);
        let (fields, mut terms): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        terms.extend(output.functions.terms());
        let pack = &mut output.pack;

        let heights = recipe.min_y..recipe.ceiling();
        for (key, why) in Changes::obstacles(recipe.cell, &heights, stack.format) {
            self.root.get(key).unwrap_or(self.root.clone()).fail::<()>(why);
        }
        let mut emitted = match self.translator.emit(pack, &files, &terms) {
            Ok(emitted) => emitted,
            Err(obstacles) => {
                self.report_obstacles(obstacles);
                return None;
            }
        };
        output.functions.accept(emitted.values.split_off(fields.len()), pack);
        let added_noises = self.add_noises(pack, &noises, |id| emitted.ids.contains(id));
        if self.root.diagnostics().fault_count() > 0 {
            return None;
        }

        let router = pack.take_wrappers(stack, settings, fields.into_iter().zip(emitted.values).collect());
        let changes = Changes { sea_level: recipe.sea_level, cell: recipe.cell, heights, router };
        self.reported(output.settings.write(pack, stack, settings, changes))?;
        if !self.has_source() {
            pack.add_plains();
        }
        let replaced = added_noises.into_iter().filter(|id| self.replaces_unseen_noise(id));
        pack.note_on(replaced, "replaces the game's noise of that id in every dimension");
        output.translated.extend(self.bodies.keys().map(|&name| name.to_owned()));
        Some(())
    }

    /// Records a fault for each entry that replaces a function of a vein or of the debug screen.
    fn refuse_unsaved_edits(&self) {
        for entry in ["functions", "params"].into_iter().flat_map(|table| self.root.entries_of(table)) {
            if let Some((name, function)) = self.packs.settings.other_functions().find(|(name, _)| name == entry.name) {
                entry.fail_name(format!(
                    "an edit to `{name}` cannot be saved. Edit a function that it refers to, or change it in {}",
                    function.file.origin
                ));
            }
        }
    }

    /// Writes the last choice of noise settings, then validates the pack and adds its notes.
    pub(super) fn finish(
        &mut self,
        mut output: Output,
        edits: &[PackEdit],
        destination: Destination,
    ) -> Option<NewPack> {
        self.write(&mut output, Unreached::Write)?;
        let Output { mut pack, functions, translated, .. } = output;
        self.reported(functions.finish(&mut pack))?;
        self.reported(pack.restore_wrapping(&self.packs.stack))?;
        // Every pack has a `pack.mcmeta`, so a pack of one file changes nothing.
        if pack.files.len() == 1 {
            return self.root.fail("there is nothing to save: this world's terrain is just as its packs have it");
        }
        if destination == Destination::NewPack {
            pack.make_standard();
            for refusal in pack.refusals(&self.packs.stack) {
                // Drop the place: it points into a generated file, which the user cannot see.
                self.root.diagnostics().push(Fault { place: None, ..refusal.into() });
            }
            self.add_notes_on_use(&mut pack);
        }
        self.add_notes(&mut pack, &translated);
        let set_aside = edits.iter().filter(|edit| matches!(edit.target, EditTarget::Lost(_)));
        pack.note_on(set_aside.map(|edit| edit.key.join(".")), "left out, because the edit has lost its target");
        let mut seen = HashSet::new();
        pack.notes.retain(|note| seen.insert(note.clone()));
        Some(pack)
    }

    /// The value of `result`, or `None` once its fault is recorded.
    pub(super) fn reported<T>(&self, result: Result<T, PackFault>) -> Option<T> {
        result.map_err(|fault| report_fault(self.root, fault)).ok()
    }

    /// Records each obstacle at its place. A message is given only once for a function.
    pub(super) fn report_obstacles(&self, obstacles: Vec<Obstacle>) {
        let fields = self.root.entries_of("functions");
        let mut seen = HashSet::new();
        for Obstacle { function, span, message } in obstacles {
            if !seen.insert((function.clone(), message.clone())) {
                continue;
            }
            if let Some(field) =
                fields.iter().find(|field| self.replaced_function(field.name).unwrap_or(field.name) == function)
            {
                field.fail_within::<()>(&span, message);
            } else {
                self.root.diagnostics().add(&function, message);
            }
        }
    }
}
