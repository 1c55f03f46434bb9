//! What the user is told about a world made from packs, such as where the game would differ.

use super::source::LoadedPacks;
use crate::density::{NodeId, Plan};
use crate::formula::Scope;
use crate::recipe::fault::Fault;
use crate::recipe::model::Source;
use crate::recipe::read::functions::builder::Functions;
use crate::recipe::read::tables::extent::Extent;

/// `check` lists them all.
const MAX_TOLERATED_NOTES: usize = 3;

impl LoadedPacks {
    /// The world's dimension, settings and notes. Call it after all functions are built.
    pub fn describe(&self, functions: &Functions, density: NodeId, extent: &Extent) -> Source {
        let Self { stack, settings, .. } = self;
        let usage = &functions.pack_usage;
        let mut notes = stack.notes(&[&settings.files[..], &usage.files].concat());
        notes.extend(stack.notes_on_patches());
        notes.extend_from_slice(&settings.notes);
        notes.extend(self.stand_in_note(&usage.mod_names));
        notes.extend(cache_note(functions, density, extent));
        if let Some(Fault { origin, message, .. }) = usage.unused_faults.first() {
            notes.push(format!("the game would refuse a file that this world does not use: {origin}: {message}"));
        }
        let mut notes_on_cover = Vec::new();
        for name in &self.absent_resource_packs {
            notes_on_cover.push(format!(
                "the world is shown without the resource pack `{name}`: put that beside the picture, or give it with \
                 --resource-pack"
            ));
        }
        notes_on_cover.extend(usage.cover_note.map(String::from));
        for Fault { origin, message, .. } in usage.tolerated_faults.iter().take(MAX_TOLERATED_NOTES) {
            notes_on_cover.push(format!("the world is shown without a part that is faulty: {origin}: {message}"));
        }
        notes.extend_from_slice(&notes_on_cover);
        Source {
            dimension: settings.dimension.clone(),
            settings: stack.settings_id(settings),
            dimensions: stack.dimension_ids(),
            debug_functions: settings.debug_functions.iter().map(|(name, _)| name.clone()).collect(),
            notes,
            notes_on_cover,
            unused_faults: [&usage.tolerated_faults[..], &usage.unused_faults].concat(),
        }
    }
}

/// A note if the density depends on the order of the game's work, and is too large to follow that.
fn cache_note(functions: &Functions, density: NodeId, extent: &Extent) -> Option<String> {
    let plan = Plan::new(&functions.graph, density, extent.cell)?;
    (!plan.is_affordable(extent.height as usize)).then(|| {
        format!(
            "`{}` has a marker whose value depends on the order of the game's work. The density is too large to \
             follow that order (the limits are {} steps for a block, nested {} deep), so the game's terrain may differ \
             from this",
            function_that_added(plan.cause, &functions.scope),
            Plan::MAX_VISITS,
            Plan::MAX_DEPTH,
        )
    })
}

/// The name of the function whose formula added `node` to the graph. An id is preferred to another name for it.
pub(crate) fn function_that_added(node: NodeId, scope: &Scope) -> &str {
    // A function's own node is the last that it adds, so it is the first named node from `node` on.
    let later = scope.values.iter().filter(|&(name, &named)| named >= node && name != "density");
    later.min_by_key(|&(name, named)| (named, !name.contains(':'))).map_or("density", |(name, _)| name)
}
