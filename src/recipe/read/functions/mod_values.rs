//! The names that mods bring into formulas: Tectonic's settings, and the types that are not known.

use std::collections::BTreeSet;

use toml_edit::Key;

use super::builder::Functions;
use super::definitions::{Definition, Origin};
use crate::datapack::UnknownUse;
use crate::recipe::fault::Fault;
use crate::recipe::minecraft::read::mods::{STAND_IN_ADVICE, stand_in_key};

/// The most uses of unknown types that are listed.
const MAX_USES: usize = 1000;
/// Finding a use's line takes time in proportion to its file, so the list also ends at this many bytes of files.
const MAX_BYTES_SEARCHED: usize = 256 << 20;

impl Functions<'_> {
    /// Gives a value to each such name that `definitions` read, unless the recipe defines it.
    pub(super) fn define_mod_values(&mut self, definitions: &[Definition]) {
        let Some(packs) = self.packs else { return };
        for name in definitions.iter().flat_map(|definition| &definition.formula).flat_map(|formula| formula.names()) {
            if let Some(value) = packs.mod_value(name)
                && !self.scope.values.contains_key(name)
            {
                self.scope.values.insert(name.into(), self.graph.constant(value));
                self.pack_usage.mod_names.insert(name.into());
            }
        }
    }

    /// Reports every use of an unknown type that has no stand-in, and how to give one. That keeps the world from opening
    /// only if `is_used` holds for one of the functions with such a use.
    pub(super) fn report_unknown_types(&mut self, definitions: &[Definition], is_used: &[bool]) {
        let Some(packs) = self.packs else { return };
        let mut uses: Vec<UnknownUse> = Vec::new();
        let mut is_fatal = false;
        for (definition, is_used) in definitions.iter().zip(is_used) {
            let Origin::Pack(function) = definition.origin else { continue };
            for found in function.unknown_types() {
                if !packs.mods.stand_ins.contains_key(found.id) {
                    is_fatal |= is_used;
                    uses.push(found);
                }
            }
        }
        if uses.is_empty() {
            return;
        }
        let ids: BTreeSet<_> = uses.iter().map(|found| found.id).collect();
        let mut faults = Vec::new();
        let mut searched = 0;
        for fault in uses.iter().flat_map(|found| found.faults()) {
            searched += fault.place.as_ref().map_or(0, |(_, span)| span.start);
            if faults.len() == MAX_USES || searched > MAX_BYTES_SEARCHED {
                let message = format!("unknown types have more uses than the {} that are listed", faults.len());
                faults.push(self.diagnostics.plain_fault(message));
                break;
            }
            faults.push(Fault::from(fault));
        }
        // Several wrappers may have copies of one file.
        let mut seen = BTreeSet::new();
        faults.retain(|fault| seen.insert((fault.origin.clone(), fault.key.clone())));
        faults.extend(ids.into_iter().take(MAX_USES).map(|id| self.diagnostics.plain_fault(advice(id))));
        if is_fatal {
            self.diagnostics.push_all(faults);
        } else {
            self.pack_usage.unused_faults.extend(faults);
        }
    }
}

fn advice(id: &str) -> String {
    let key = stand_in_key(id).map(|part| Key::new(part).to_string()).join(".");
    let quote = if key.contains('"') { "'" } else { "" };
    format!("{STAND_IN_ADVICE} `{id}`, give --set {quote}{key}=0{quote}")
}
