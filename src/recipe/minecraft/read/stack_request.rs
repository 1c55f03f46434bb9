//! The keys of `[source]` that decide which stack of packs is loaded.

use super::pack_cache::BENEATH;
use crate::datapack::full_id;
use crate::recipe::toml::field::Field;

/// The keys of a pack's entry that is written as a table, so that the pack can be switched off.
pub(crate) const PATH: &str = "path";
pub(crate) const ENABLED: &str = "enabled";

/// What a recipe's text says about its stack.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct StackRequest {
    /// The paths of the packs that are switched on, as they are written, lowest first.
    pub packs: Vec<String>,
    pub game_version: Option<String>,
    pub world_preset: Option<String>,
    /// The id and the JSON of each dimension of a saved world.
    pub saved_dimensions: Vec<(String, String)>,
}

impl StackRequest {
    /// Reads `table`, which is `[source]`. What has a fault is reported and left out.
    pub fn read(table: &Field) -> Self {
        let entries = table.items_of("packs");
        let packs = entries.iter().enumerate().filter_map(|(index, entry)| pack_path(index, entry));
        Self {
            packs: packs.map(String::from).collect(),
            game_version: table.get("game_version").and_then(|field| field.text()).map(String::from),
            world_preset: table.get("world_preset").and_then(|field| read_id(&field)),
            saved_dimensions: table.entries_of("saved_dimensions").iter().filter_map(saved_dimension).collect(),
        }
    }
}

pub(super) fn read_id(field: &Field) -> Option<String> {
    full_id(field.text()?).or_else(|| field.fail("expected an id such as \"minecraft:overworld\""))
}

fn saved_dimension(entry: &Field) -> Option<(String, String)> {
    let id = full_id(entry.name);
    if id.is_none() {
        entry.fail_name("expected an id such as \"minecraft:overworld\"");
    }
    Some((id?, entry.text()?.into()))
}

/// The path in an entry of `packs`, unless it is switched off. An entry that only records a pack, which has not been
/// found, is a fault.
fn pack_path<'a>(index: usize, entry: &Field<'a>) -> Option<&'a str> {
    if !entry.is_table() {
        return entry.text();
    }
    let recorded = |key| entry.get(key).and_then(|field| field.as_str());
    let Some(name) = recorded("name") else {
        entry.allow_only(&[PATH, ENABLED]);
        let path = entry.require(PATH)?.text()?;
        return entry.get(ENABLED).map_or(Some(true), |field| field.boolean())?.then_some(path);
    };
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
