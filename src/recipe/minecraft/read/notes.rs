//! What the user is told about a world made from packs, such as where the game would differ.

use super::source::LoadedPacks;
use crate::datapack::Settings;
use crate::recipe::fault::Fault;
use crate::recipe::model::Source;
use crate::recipe::read::functions::Functions;

impl LoadedPacks {
    pub fn source(&self, functions: &mut Functions) -> Source {
        let Self { stack, settings } = self;
        let mut notes = stack.notes(&[&settings.files[..], &functions.used_files].concat());
        notes.extend(stack.notes_on_patches());
        notes.extend_from_slice(&settings.notes);
        notes.extend(cache_notes(settings, functions));
        let unused_faults = std::mem::take(&mut functions.unused_faults);
        notes.extend(unused_faults.first().map(|Fault { origin, message, .. }| {
            format!("the game would refuse a file that this world does not use: {origin}: {message}")
        }));
        Source {
            dimension: settings.dimension.clone(),
            settings: stack.settings_id(settings),
            dimensions: stack.dimension_ids(),
            notes,
            unused_faults,
        }
    }
}

/// One note for each way in which the world depends on the order of the game's work.
fn cache_notes(settings: &Settings, functions: &Functions) -> Vec<String> {
    let values = &functions.scope.values;
    let router: Vec<_> = settings.router.iter().filter_map(|(name, _)| values.get(*name).copied()).collect();
    let mut markers = values
        .get("density")
        .map(|&density| functions.graph.order_dependent_markers(density, &router))
        .unwrap_or_default();
    markers.sort_by_key(|&(_, what)| what);
    markers.dedup_by_key(|&mut (_, what)| what);
    let note = |(marker, what)| {
        // A function's own node is the last that it adds to the graph.
        let holders = values.iter().filter(|&(name, &node)| node >= marker && name != "density");
        let holder =
            holders.min_by_key(|&(name, node)| (node, !name.contains(':'))).map_or("density", |(name, _)| name);
        format!(
            "`{holder}` has {what}. The game's cache then gives values that depend on its order of work, \
             which is not reproduced, so its terrain may differ from this"
        )
    };
    markers.into_iter().map(note).collect()
}
