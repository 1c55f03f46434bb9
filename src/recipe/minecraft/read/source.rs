//! `[source]`: a world that comes from the game's data and from packs.

use std::sync::Arc;

use super::pack_cache::{BENEATH, PackCache};
use crate::datapack::{Choice, PackFault, Settings, Stack, full_id};
use crate::recipe::toml::field::Field;

/// The packs of a recipe, and the settings chosen from them.
pub(crate) struct LoadedPacks {
    pub stack: Arc<Stack>,
    pub settings: Settings,
}

impl LoadedPacks {
    pub fn read(table: &Field, pack_cache: &PackCache) -> Option<Self> {
        if !table.allow_only(&["packs", "dimension", "settings"]) {
            return None;
        }
        let entries = table.get("packs").map_or(Some(Vec::new()), |list| list.items())?;
        let paths: Vec<_> = entries.iter().enumerate().map(|(index, entry)| pack_path(index, entry)).collect();
        let paths: Vec<_> = paths.into_iter().collect::<Option<_>>()?;
        let field = match (table.get("dimension"), table.get("settings")) {
            (Some(_), Some(both)) => return both.fail("give either `dimension` or `settings`, not both"),
            (dimension, settings) => dimension.or(settings),
        };
        let id = match &field {
            Some(field) => {
                full_id(field.text()?).or_else(|| field.fail("expected an id such as \"minecraft:overworld\""))?
            }
            None => String::new(),
        };
        let choice = match field.as_ref().map(|field| field.name) {
            Some("dimension") => Choice::Dimension(&id),
            Some(_) => Choice::Settings(&id),
            None => Choice::Default,
        };
        let packs = pack_cache.stack(&paths).and_then(|stack| Ok(Self { settings: stack.settings(choice)?, stack }));
        packs.map_err(|fault| report_fault(table, fault)).ok()
    }

    /// Whether it is a land with soil, which the Nether and the End are not.
    pub fn has_soil(&self) -> bool {
        !["minecraft:netherrack", "minecraft:end_stone"].contains(&self.settings.block.as_str())
    }
}

/// Records a fault of a pack, or if it has no origin, of the recipe that `field` is in.
pub(crate) fn report_fault(field: &Field, fault: PackFault) {
    match fault.origin.is_empty() {
        // The user may never have seen the recipe's text, so it is not quoted.
        true => field.diagnostics().add("", None, fault.message),
        false => field.diagnostics().push(fault.into()),
    }
}

fn pack_path<'a>(index: usize, entry: &Field<'a>) -> Option<&'a str> {
    let recorded = |key| entry.get(key).and_then(|field| field.as_str());
    let Some(name) = recorded("name") else { return entry.text() };
    if let Some(patch) = recorded(BENEATH) {
        let message =
            format!("`{patch}` holds only changes to the pack `{name}`: put that beside it, or give it with --pack");
        entry.diagnostics().add("", None, message);
        return None;
    }
    let advice = match recorded("changed") {
        Some(path) => format!(
            "it was found at {path}, but has changed since. Give the earlier version with --pack, \
             or take it as it is now with --set source.packs.{index}=PATH"
        ),
        None => "put the same version of it beside the picture, or give it with --pack".into(),
    };
    entry.diagnostics().add("", None, format!("this world was made with the pack `{name}`: {advice}"));
    None
}
