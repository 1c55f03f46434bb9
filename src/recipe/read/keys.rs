//! The keys of a recipe's top level.

/// Every key that the top level may have.
pub(crate) const TOP_LEVEL_KEYS: &[&str] = &[
    "version",
    "description",
    "seed",
    "sea_level",
    "cell",
    "min_y",
    "height",
    "params",
    "noises",
    "functions",
    "blocks",
    "surface",
    "fluids",
    "rivers",
    "scatter",
    "bands",
    "source",
    "constants",
    "settings",
    "biomes",
    "fixed_biome",
    "features",
    "ores",
    "view",
    "sky",
];

/// The keys of the top level that are not tables. Written after a table's heading, they become that table's.
pub(crate) const TOP_LEVEL_VALUES: [&str; 9] =
    ["version", "description", "seed", "sea_level", "cell", "min_y", "height", "fixed_biome", "sky"];
