//! Load conditions, by which a file or an overlay depends on other mods or on Tectonic's settings.
//!
//! Packs give each condition once for Fabric and once for NeoForge, so only one of the two is read.

use super::Mods;
use crate::datapack::json::{Node, PackResult};
use crate::datapack::read::packs::Pack;

/// The mods that count as loaded without their jars, since Farlands does their work.
const BUILT_IN_MODS: [&str; 5] = ["minecraft", "lithostitched", "tectonic", "moredfs", "larion"];
/// The keys that hold the conditions of a file or of an overlay's entry. The first that is there counts.
const LISTS: [&str; 2] = ["fabric:load_conditions", "neoforge:conditions"];
/// How deep conditions may nest.
const MAX_DEPTH: usize = 64;

impl Mods {
    /// Switches the overlays and the files of `pack` on or off.
    pub(super) fn switch_files(&mut self, pack: &mut Pack) {
        let meta = pack.meta_file.as_ref().and_then(|file| file.root().ok());
        // The first layer is the pack's own.
        for (overlay, files) in pack.meta.overlays.iter_mut().zip(pack.layers.iter().skip(1)) {
            if let Some((condition, meta)) = overlay.condition.as_mut().zip(meta).filter(|_| !files.is_empty()) {
                let entry = meta.at(condition.entry);
                condition.holds = entry.get("condition").is_none_or(|node| self.holds(node)) && self.admit(entry);
            }
        }
        for file in pack.layers.iter().flatten().map(|entry| &entry.file) {
            // Searching the text saves parsing files that no world needs.
            if file.text.contains("conditions") && file.root().is_ok_and(|root| !self.admit(root)) {
                pack.unloaded.insert(file.origin.clone());
            }
        }
        if let Some(contents) = &mut pack.of_mod {
            for part in contents.nested.iter_mut().chain(contents.built_in.as_deref_mut()) {
                self.switch_files(part);
            }
        }
    }

    /// Whether every condition that `holder` lists holds.
    fn admit(&mut self, holder: Node) -> bool {
        let Some(list) = LISTS.iter().find_map(|key| holder.get(key)) else { return true };
        // Fabric also takes one condition by itself. All are evaluated, so that each setting that they read is known.
        let results: Vec<_> = list.items().unwrap_or(vec![list]).into_iter().map(|node| self.holds(node)).collect();
        !results.contains(&false)
    }

    pub(super) fn holds(&mut self, condition: Node) -> bool {
        self.evaluate(condition, 1).unwrap_or_else(|fault| {
            // Notes can get into a screenshot, so they name no folder.
            let name = fault.origin.rsplit(['/', '\\']).next().unwrap_or_default();
            self.unknown_conditions.insert(format!("one in {name} ({})", fault.message));
            false
        })
    }

    fn evaluate(&mut self, condition: Node, depth: usize) -> PackResult<bool> {
        if depth > MAX_DEPTH {
            return Err(condition.fault(format!("conditions may nest at most {MAX_DEPTH} deep")));
        }
        let kind = condition.get("condition").map_or_else(|| condition.require("type"), Ok)?.id()?;
        let values = || condition.require("values")?.items();
        Ok(match kind.as_str() {
            "fabric:true" | "neoforge:true" => true,
            "neoforge:false" => false,
            "fabric:not" | "neoforge:not" => !self.evaluate(condition.require("value")?, depth + 1)?,
            "fabric:and" | "neoforge:and" => !self.evaluate_each(values()?, depth + 1)?.contains(&false),
            "fabric:or" | "neoforge:or" => self.evaluate_each(values()?, depth + 1)?.contains(&true),
            "fabric:all_mods_loaded" => !self.are_loaded(values()?)?.contains(&false),
            "fabric:any_mods_loaded" => self.are_loaded(values()?)?.contains(&true),
            "neoforge:mod_loaded" => self.is_loaded(condition.require("modid")?.text()?),
            "tectonic:config" => {
                let key = condition.require("key")?.text()?;
                self.settings_read.extend(self.tectonic.settings_of_condition(key));
                self.selection.conditions.contains(&key)
            }
            _ => {
                self.unknown_conditions.insert(format!("`{kind}`"));
                false
            }
        })
    }

    fn evaluate_each(&mut self, conditions: Vec<Node>, depth: usize) -> PackResult<Vec<bool>> {
        conditions.into_iter().map(|condition| self.evaluate(condition, depth)).collect()
    }

    fn are_loaded(&self, ids: Vec<Node>) -> PackResult<Vec<bool>> {
        ids.into_iter().map(|id| Ok(self.is_loaded(id.text()?))).collect()
    }

    fn is_loaded(&self, id: &str) -> bool {
        BUILT_IN_MODS.contains(&id) || self.loaded.contains(id)
    }
}
