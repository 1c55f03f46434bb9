//! Finds the entries of `[blocks]` that colour nothing.

use std::collections::HashSet;

use super::report::report_unused;
use crate::datapack::without_namespace;
use crate::recipe::document::Document;
use crate::recipe::model::{BlockId, Palette};
use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::{Lint, present_fields};

pub(super) fn check_blocks(lint: &Lint) {
    let recipe = lint.recipe;
    let entries = lint.root.entries_of("blocks");
    let named = named_blocks(&lint.root);
    let unnamed: Vec<_> =
        entries.iter().filter(|entry| lint.wants(entry) && !named.contains(without_namespace(entry.name))).collect();
    if unnamed.is_empty() {
        return;
    }
    // Any other block that the world has is still in its palette when its entry is taken away.
    let Some(palette) = palette_without(lint.document, &unnamed) else { return };
    let in_world = palette.blocks().iter().map(|block| without_namespace(&block.name));
    let known: Vec<_> = in_world.chain(Palette::well_known()).collect();
    for entry in unnamed.into_iter().filter(|entry| lint.wants(entry)) {
        let id = recipe.palette.find(entry.name);
        if id == Some(BlockId::AIR) {
            lint.no_effect(entry, "air is never drawn, so its colour has no effect");
        } else if recipe.bands.strata.iter().any(|stratum| Some(stratum.block) == id) {
            lint.no_effect(entry, "a band takes its colour from [bands]; change it there");
        } else if !known.contains(&without_namespace(entry.name)) {
            report_unused(lint, entry, "block", &known);
        } else if palette.find(entry.name).is_none() {
            lint.inactive(entry, format!("this world has no `{}`", entry.name));
        }
    }
}

/// The blocks that rules, biomes and ores name. Ores count even while they are off.
fn named_blocks<'a>(root: &Field<'a>) -> HashSet<&'a str> {
    let mut tables = root.items_of("surface");
    tables.extend(root.entries_of("biomes"));
    tables.extend(root.entries_of("ores"));
    let fields = tables.iter().flat_map(|table| present_fields(table, &["top", "under", "block"]));
    fields.filter_map(|field| field.as_str()).map(without_namespace).collect()
}

/// The palette that `document` would have without these entries of `[blocks]`.
fn palette_without(document: &Document, entries: &[&Field]) -> Option<Palette> {
    let mut tree = document.tree()?;
    if let Some(table) = tree.get_mut("blocks").and_then(|table| table.as_table_like_mut()) {
        // Removing entries one by one would take time with the square of their number.
        let removed: HashSet<_> = entries.iter().map(|entry| entry.name).collect();
        let kept = table.iter().filter(|(name, _)| !removed.contains(name));
        let kept: Vec<_> = kept.map(|(name, colour)| (name.to_owned(), colour.clone())).collect();
        table.clear();
        for (name, colour) in kept {
            table.insert(&name, colour);
        }
    }
    Some(document.with_text(&tree.to_string()).check().ok()?.palette)
}
