//! The limits that keep a recipe from taking minutes or gigabytes. `docs/limits.md` states them.

use crate::recipe::toml::field::Field;

/// The most packs in a world.
pub(crate) const MAX_PACKS: usize = 256;
/// The most numbers, names, operators and calls in all the formulas of a world and its packs.
pub(super) const MAX_TERMS: usize = 1_000_000;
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

/// The largest recipe file that is read.
pub const MAX_RECIPE_BYTES: u64 = 4 << 20;

pub(crate) fn too_long_message() -> String {
    format!("a recipe may be at most {} MiB", MAX_RECIPE_BYTES >> 20)
}
