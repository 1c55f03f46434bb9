//! The limits that keep a recipe from taking minutes or gigabytes. `docs/limits.md` states them.

use crate::recipe::model::MAX_SCATTERS;
use crate::recipe::toml::field::Field;

/// The most packs in a world.
pub(crate) const MAX_PACKS: usize = 256;
/// The most numbers, names, operators and calls in all the formulas of a world and its packs.
pub(super) const MAX_TERMS: usize = 1_000_000;
/// The most entries in one biome's `values`.
const MAX_VALUES: usize = 64;
/// The most models, and the most places, of one entry of `[scatter]`.
const MAX_MODELS: usize = 64;
const MAX_PLACES: usize = 4096;

/// The most entries that a table or a list may have.
struct CountLimit {
    key: &'static [&'static str],
    most: usize,
    /// What a message calls the entries.
    noun: &'static str,
}

const COUNT_LIMITS: [CountLimit; 11] = [
    CountLimit { key: &["params"], most: 4096, noun: "parameters" },
    CountLimit { key: &["noises"], most: 1024, noun: "noises" },
    CountLimit { key: &["functions"], most: 50_000, noun: "functions" },
    CountLimit { key: &["constants"], most: 4096, noun: "functions with changed constants" },
    CountLimit { key: &["settings"], most: 64, noun: "changed noise settings" },
    CountLimit { key: &["surface"], most: 1024, noun: "surface rules" },
    CountLimit { key: &["fluids"], most: 64, noun: "fluids" },
    CountLimit { key: &["scatter"], most: MAX_SCATTERS, noun: "kinds of object" },
    CountLimit { key: &["ores"], most: 64, noun: "ores" },
    CountLimit { key: &["source", "packs"], most: MAX_PACKS, noun: "packs" },
    CountLimit { key: &["source", "resource_packs"], most: MAX_PACKS, noun: "resource packs" },
];

/// `None` if a table has too many entries. Nothing more should be read then.
pub(super) fn check_counts(root: &Field) -> Option<()> {
    for CountLimit { key, most, noun } in COUNT_LIMITS {
        check_count(root.get_path(key), most, noun)?;
    }
    if let Some(biomes) = root.get("biomes").filter(Field::is_table) {
        for biome in biomes.entries() {
            check_count(biome.get("values"), MAX_VALUES, "values in a biome")?;
        }
    }
    if let Some(scatters) = root.get("scatter").filter(Field::is_table) {
        for scatter in scatters.entries() {
            check_count(scatter.get("model"), MAX_MODELS, "models in a list")?;
            check_count(scatter.get("at"), MAX_PLACES, "places in a list")?;
        }
    }
    Some(())
}

fn check_count(field: Option<Field>, most: usize, noun: &str) -> Option<()> {
    match field {
        Some(field) if field.count() > most => {
            field.fail(format!("there may be at most {most} {noun}, but there are {}", field.count()))
        }
        _ => Some(()),
    }
}

/// The largest recipe file that is read.
pub const MAX_RECIPE_BYTES: u64 = 4 << 20;

pub(crate) fn too_long_message() -> String {
    format!("a recipe may be at most {} MiB", MAX_RECIPE_BYTES >> 20)
}
