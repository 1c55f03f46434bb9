//! Records which files of its packs a world uses, and their faults.
//!
//! A fault in a file that the world uses keeps it from opening. One in any other file is only listed.

use std::sync::Arc;

use super::builder::Functions;
use super::definitions::{Definition, Origin};
use crate::datapack::{FileKind, PackFault, Wrapping, unknown_type_of};
use crate::formula::by_name_or_id;
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::toml::diagnostics::MAX_FAULTS;

impl Functions<'_> {
    /// Whether `density` stands for the packs' `final_density`, as it does unless the recipe defines it.
    pub(super) fn density_is_alias(&self) -> bool {
        self.packs.is_some() && !self.declared.contains("density")
    }

    /// Adds the file, the noises and the sliders of a function that the world uses to [`Self::pack_usage`].
    pub(super) fn record_pack_usage(&mut self, definition: &mut Definition) {
        let Some(LoadedPacks { stack, .. }) = self.packs else { return };
        let usage = &mut self.pack_usage;
        if let Origin::Pack(function) = definition.origin {
            usage.files.push(Arc::clone(&function.file));
        }
        for (name, _) in definition.formula.iter().flat_map(|formula| formula.noises(&self.scope)) {
            if let Some((id, _)) = by_name_or_id(name, |id| stack.noises.get_key_value(id)) {
                usage.noises.insert(id.clone());
                usage.files.extend(stack.file(FileKind::Noise, id).cloned());
            }
        }
        usage.sliders.append(&mut definition.sliders);
    }

    /// Whether a further fault would be dropped. Describing one takes time, so ask first.
    pub(super) fn has_enough_faults(&self, is_used: bool) -> bool {
        let unused_faults = if is_used { 0 } else { self.pack_usage.unused_faults.len() };
        self.diagnostics.fault_count() + unused_faults >= MAX_FAULTS
    }

    /// What to say about a reference to a file that the packs lack, unless it would add nothing.
    pub(super) fn missing_file_message(&mut self, kind: FileKind, id: &str, is_used: bool) -> Option<String> {
        let stack = &self.packs?.stack;
        // The uses of unknown types are reported together.
        if unknown_type_of(id).is_some() {
            return None;
        }
        if Wrapping::is_within_wrapper(id) {
            return is_used.then(|| format!("`{id}` has a value only within the wrapper of a modifier"));
        }
        if stack.needs_game_for(id) {
            if !is_used || self.pack_usage.has_asked_for_game {
                return None;
            }
            self.pack_usage.has_asked_for_game = true;
        }
        if self.has_enough_faults(is_used) {
            return None;
        }
        let mut parts = vec![stack.missing(kind, id)];
        parts.extend(stack.notes_on_patches());
        Some(parts.join("; "))
    }

    pub(super) fn add_pack_fault(&mut self, fault: &PackFault, is_used: bool) {
        let unused_faults = &mut self.pack_usage.unused_faults;
        if is_used {
            self.diagnostics.push(fault.clone().into());
        } else if unused_faults.len() < MAX_FAULTS {
            let fault = fault.clone().into();
            if !unused_faults.contains(&fault) {
                unused_faults.push(fault);
            }
        }
    }

    /// Records faults that leave out a part of what covers the terrain, and do not keep the world from opening.
    pub(crate) fn tolerate<'f>(&mut self, faults: impl IntoIterator<Item = &'f PackFault>) {
        let tolerated = &mut self.pack_usage.tolerated_faults;
        for fault in faults.into_iter().take(MAX_FAULTS.saturating_sub(tolerated.len())) {
            let fault = fault.clone().into();
            if !tolerated.contains(&fault) {
                tolerated.push(fault);
            }
        }
    }

    pub(super) fn add_faults_of_unused_noises(&mut self) {
        let Some(packs) = self.packs else { return };
        for noise in packs.stack.noises.values() {
            if let Err(fault) = noise {
                self.add_pack_fault(fault, false);
            }
        }
    }
}
