//! What the user is told about a world made from packs, such as where the game would differ.

use super::source::LoadedPacks;
use crate::datapack::Settings;
use crate::density::NodeId;
use crate::formula::Scope;
use crate::recipe::fault::Fault;
use crate::recipe::model::Source;
use crate::recipe::read::functions::builder::Functions;

impl LoadedPacks {
    /// The world's dimension, settings and notes. Call it after all functions are built.
    pub fn describe(&self, functions: &Functions) -> Source {
        let Self { stack, settings, .. } = self;
        let usage = &functions.pack_usage;
        let mut notes = stack.notes(&[&settings.files[..], &usage.files].concat());
        notes.extend(stack.notes_on_patches());
        notes.extend_from_slice(&settings.notes);
        notes.extend(self.stand_in_note(&usage.mod_names));
        notes.extend(cache_notes(settings, functions));
        if let Some(Fault { origin, message, .. }) = usage.unused_faults.first() {
            notes.push(format!("the game would refuse a file that this world does not use: {origin}: {message}"));
        }
        Source {
            dimension: settings.dimension.clone(),
            settings: stack.settings_id(settings),
            dimensions: stack.dimension_ids(),
            debug_functions: settings.debug_functions.iter().map(|(name, _)| name.clone()).collect(),
            notes,
            unused_faults: usage.unused_faults.clone(),
        }
    }
}

/// One note for each way in which the world depends on the order of the game's work.
fn cache_notes(settings: &Settings, functions: &Functions) -> Vec<String> {
    let Some(density) = functions.node("density") else { return Vec::new() };
    let router: Vec<_> = settings.router.iter().filter_map(|(name, _)| functions.node(name)).collect();
    let mut markers = functions.graph.order_dependent_markers(density, &router);
    markers.sort_by_key(|&(_, what)| what);
    markers.dedup_by_key(|&mut (_, what)| what);
    let mut notes = Vec::new();
    for (marker, what) in markers {
        let function = function_that_added(marker, &functions.scope);
        notes.push(format!(
            "`{function}` has {what}. The game's cache then gives values that depend on its order of work, \
             which is not reproduced, so its terrain may differ from this"
        ));
    }
    notes
}

/// The name of the function whose formula added `node` to the graph. An id is preferred to another name for it.
fn function_that_added(node: NodeId, scope: &Scope) -> &str {
    // A function's own node is the last that it adds, so it is the first named node from `node` on.
    let later = scope.values.iter().filter(|&(name, &named)| named >= node && name != "density");
    later.min_by_key(|&(name, named)| (named, !name.contains(':'))).map_or("density", |(name, _)| name)
}
