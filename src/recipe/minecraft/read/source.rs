//! `[source]`: a world that comes from the game's data and from packs.

use std::sync::Arc;

use toml_edit::Table;

use super::mods::{ModChoices, STAND_INS};
use super::pack_cache::PackCache;
use super::resources::{RESOURCE_PACKS, ResourcePackList};
use super::stack_request::{StackRequest, read_id};
use crate::datapack::resources::Resources;
use crate::datapack::{Choice, PackFault, Settings, Stack, tectonic};
use crate::formula::by_name_or_id;
use crate::noise::{Seed, Seeding};
use crate::recipe::toml::diagnostics::Diagnostics;
use crate::recipe::toml::field::Field;

const KEYS: &[&str] = &[
    "packs",
    RESOURCE_PACKS,
    "dimension",
    "settings",
    "world_preset",
    "game_version",
    "saved_dimensions",
    tectonic::ID,
    STAND_INS,
];

/// The packs of a recipe, and the noise settings chosen from them.
pub(crate) struct LoadedPacks {
    pub stack: Arc<Stack>,
    pub settings: Settings,
    pub mods: ModChoices,
    pub resources: Arc<Resources>,
    /// The names of the resource packs that a screenshot was taken with, and that were not found.
    pub absent_resource_packs: Vec<String>,
}

impl LoadedPacks {
    /// Loads what `table`, which is `[source]`, names.
    pub fn read(table: &Field, pack_cache: &PackCache) -> Option<Self> {
        if !table.allow_only(KEYS) {
            return None;
        }
        let faults_before = table.diagnostics().fault_count();
        let request = StackRequest::read(table);
        let resource_packs = ResourcePackList::read(table);
        if table.diagnostics().fault_count() > faults_before {
            return None;
        }
        let id;
        let choice = match (table.get("dimension"), table.get("settings")) {
            (Some(_), Some(field)) => return field.fail("give either `dimension` or `settings`, not both"),
            (None, Some(field)) if request.world_preset.is_some() => {
                return field.fail("give either `world_preset` or `settings`, not both");
            }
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
        match Self::load(pack_cache, &request, choice, ModChoices::read(table), resource_packs) {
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

    fn load(
        pack_cache: &PackCache,
        request: &StackRequest,
        choice: Choice,
        mods: ModChoices,
        resource_packs: ResourcePackList,
    ) -> Result<Self, PackFault> {
        let stack = pack_cache.stack(request, &mods.tectonic)?;
        let resources = pack_cache.resources(&stack, &resource_packs.paths)?;
        Ok(Self {
            settings: stack.settings(choice)?,
            stack,
            mods,
            resources,
            absent_resource_packs: resource_packs.absent,
        })
    }

    /// How the game seeds the noises of this world.
    pub fn seeding(&self, seed: Seed) -> Seeding {
        Seeding { seed, legacy: self.settings.is_legacy, before_26_1: !self.stack.format.has_nether_climate_noises() }
    }

    /// The field of the noise router, or the id of the function, that `name` means in a formula.
    pub fn function_name(&self, name: &str) -> Option<&str> {
        by_name_or_id(name, |name| {
            let router_field = self.settings.router.iter().map(|&(field, _)| field).find(|&field| field == name);
            router_field.or_else(|| Some(self.stack.functions.get_key_value(name)?.0.as_str()))
        })
    }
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
