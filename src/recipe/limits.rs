//! The limits that keep a recipe from taking minutes or gigabytes. `docs/limits.md` states them.

use super::fields::Field;
use super::{Recipe, SurfaceRule};
use crate::density::{Usage, Work};

/// The most packs in a world.
pub(super) const MAX_PACKS: usize = 256;
/// The most numbers, names, operators and calls in all the formulas of a world and its packs.
pub(super) const MAX_TERMS: usize = 1_000_000;
/// The most operations for one column of a world, as [`Work`] counts them.
const MAX_WORK: u32 = 10_000_000;
/// The most entries in one biome's `values`.
const MAX_VALUES: usize = 64;

/// Tables and lists, with the most entries that each may have.
const COUNTS: [(&[&str], usize, &str); 8] = [
    (&["params"], 4096, "parameters"),
    (&["noises"], 1024, "noises"),
    (&["functions"], 50_000, "functions"),
    (&["constants"], 4096, "functions with changed constants"),
    (&["settings"], 64, "changed noise settings"),
    (&["surface"], 1024, "surface rules"),
    (&["ores"], 64, "ores"),
    (&["source", "packs"], MAX_PACKS, "packs"),
];

/// `None` if a table has too many entries. None of them should be read then.
pub(super) fn check_counts(root: &Field) -> Option<()> {
    let check = |field: Option<Field>, most, what| match field.filter(|field| field.count() > most) {
        Some(field) => field.fail(format!("there may be at most {most} {what}, but there are {}", field.count())),
        None => Some(()),
    };
    for (key, most, what) in COUNTS {
        check(key.iter().try_fold(root.clone(), |table, name| table.get(name)), most, what)?;
    }
    let biomes = root.get("biomes").filter(Field::is_table).map(|table| table.entries()).unwrap_or_default();
    biomes.iter().try_for_each(|biome| check(biome.get("values"), MAX_VALUES, "values in a biome"))
}

/// Why the world would take too long to generate, if it would.
pub(super) fn excess_of_work(recipe: &Recipe) -> Option<String> {
    (!takes_at_most(recipe, MAX_WORK)).then(|| {
        format!(
            "this world is too slow to generate: a column may take at most {MAX_WORK} operations. \
             Wrap the density in `interpolated`, or use fewer octaves, searches and blends"
        )
    })
}

fn takes_at_most(recipe: &Recipe, operations: u32) -> bool {
    let (heights, rules) = (f64::from(recipe.height), recipe.rules.as_ref());
    let veins = rules.and_then(|rules| rules.veins.as_ref());
    let of_blocks = veins.into_iter().flat_map(|(veins, _)| [veins.outline, veins.toggle, veins.gap]);
    let of_columns = recipe.surface.iter().flat_map(SurfaceRule::limits).chain([recipe.biome, recipe.features.forest]);
    let of_aquifers = rules.iter().flat_map(|rules| &rules.aquifers).flat_map(|aquifers| aquifers.functions());
    let uses = [
        (of_blocks.chain([recipe.density]).collect(), Usage { columns: 1.0, heights, cell: Some(recipe.cell) }),
        (of_columns.collect(), Usage { columns: 1.0, heights: 1.0, cell: None }),
        // Aquifers are sampled sparsely.
        (Vec::from_iter(of_aquifers), Usage { columns: 1.0 / 16.0, heights: heights / 8.0, cell: None }),
    ];
    let mut work = Work::new(&recipe.graph, operations);
    uses.iter().all(|(outputs, usage)| work.add(outputs, *usage).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::{Document, PRESETS};

    #[test]
    fn every_preset_is_far_below_the_limit_of_work() {
        for document in PRESETS.iter().map(Document::from).filter(|document| !document.has_source()) {
            assert!(takes_at_most(&document.check().unwrap(), MAX_WORK / 50), "{}", document.name());
        }
    }
}
