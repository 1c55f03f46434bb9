//! `[source]`: a world that comes from the game's data and from packs.

use std::sync::Arc;

use toml_edit::Table;

use super::mods::{ModChoices, STAND_INS};
use super::pack_cache::{BENEATH, PackCache};
use crate::datapack::{Choice, PackFault, Settings, Stack, full_id, tectonic};
use crate::formula::by_name_or_id;
use crate::noise::{Seed, Seeding};
use crate::recipe::toml::diagnostics::Diagnostics;
use crate::recipe::toml::field::Field;

/// The packs of a recipe, and the noise settings chosen from them.
pub(crate) struct LoadedPacks {
    pub stack: Arc<Stack>,
    pub settings: Settings,
    pub mods: ModChoices,
}

impl LoadedPacks {
    /// Loads what `table`, which is `[source]`, names.
    pub fn read(table: &Field, pack_cache: &PackCache) -> Option<Self> {
        if !table.allow_only(&["packs", "dimension", "settings", tectonic::ID, STAND_INS]) {
            return None;
        }
        let paths = read_pack_paths(table)?;
        let id;
        let choice = match (table.get("dimension"), table.get("settings")) {
            (Some(_), Some(field)) => return field.fail("give either `dimension` or `settings`, not both"),
            (Some(field), None) => {
                id = read_id(&field)?;
                Choice::Dimension(&id)
            }
            (None, Some(field)) => {
                id = read_id(&field)?;
                Choice::Settings(&id)
            }
            (None, None) => Choice::Default,
        };
        match Self::load(pack_cache, &paths, choice, ModChoices::read(table)) {
            Ok(packs) => Some(packs),
            Err(fault) => {
                report_fault(table, fault);
                None
            }
        }
    }

    /// The packs of the recipe whose top level is `root`, if they can be loaded. Faults are dropped.
    pub fn of_tree(root: &Table, pack_cache: &PackCache) -> Option<Self> {
        let diagnostics = Diagnostics::new("", "");
        Self::read(&diagnostics.root(root).get("source")?, pack_cache)
    }

    fn load(pack_cache: &PackCache, paths: &[&str], choice: Choice, mods: ModChoices) -> Result<Self, PackFault> {
        let stack = pack_cache.stack(paths, &mods.tectonic)?;
        Ok(Self { settings: stack.settings(choice)?, stack, mods })
    }

    /// How the game seeds the noises of this world.
    pub fn seeding(&self, seed: Seed) -> Seeding {
        Seeding { seed, legacy: self.settings.is_legacy, before_26_1: self.stack.is_before_26_1() }
    }

    /// The field of the noise router, or the id of the function, that `name` means in a formula.
    pub fn function_name(&self, name: &str) -> Option<&str> {
        by_name_or_id(name, |name| {
            let router_field = self.settings.router.iter().map(|&(field, _)| field).find(|&field| field == name);
            router_field.or_else(|| Some(self.stack.functions.get_key_value(name)?.0.as_str()))
        })
    }
}

fn read_id(field: &Field) -> Option<String> {
    full_id(field.text()?).or_else(|| field.fail("expected an id such as \"minecraft:overworld\""))
}

/// Reads every entry of `packs`, even after a faulty one.
fn read_pack_paths<'a>(table: &Field<'a>) -> Option<Vec<&'a str>> {
    let Some(list) = table.get("packs") else { return Some(Vec::new()) };
    let paths: Vec<_> = list.items()?.iter().enumerate().map(|(index, entry)| pack_path(index, entry)).collect();
    paths.into_iter().collect()
}

/// Records a fault of a pack. One that has no origin is blamed on the recipe that `field` is in.
pub(crate) fn report_fault(field: &Field, fault: PackFault) {
    if fault.origin.is_empty() {
        // The user may never have seen the recipe's text, so it is not quoted.
        field.diagnostics().add("", fault.message);
    } else {
        field.diagnostics().push(fault.into());
    }
}

/// The path in an entry of `packs`. An entry that only records a pack, which has not been found, is a fault.
fn pack_path<'a>(index: usize, entry: &Field<'a>) -> Option<&'a str> {
    let recorded = |key| entry.get(key).and_then(|field| field.as_str());
    let Some(name) = recorded("name") else { return entry.text() };
    if let Some(patch) = recorded(BENEATH) {
        let message =
            format!("`{patch}` holds only changes to the pack `{name}`: put that beside it, or give it with --pack");
        entry.diagnostics().add("", message);
        return None;
    }
    let advice = match recorded("changed") {
        Some(path) => format!(
            "it was found at {path}, but has changed since. Give the earlier version with --pack, \
             or take it as it is now with --set source.packs.{index}=PATH"
        ),
        None => "put the same version of it beside the picture, or give it with --pack".into(),
    };
    entry.diagnostics().add("", format!("this world was made with the pack `{name}`: {advice}"));
    None
}
