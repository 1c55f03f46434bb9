//! The ids of the game's own terrain files, in any version that is read. They are known without the game's data.

#[rustfmt::skip]
pub(super) const FUNCTIONS: &[&str] = &[
    "end/base_3d_noise", "end/islands", "end/sloped_cheese", "nether/base_3d_noise", "overworld/base_3d_noise",
    "overworld/caves/entrances", "overworld/caves/noodle", "overworld/caves/pillars", "overworld/caves/spaghetti_2d",
    "overworld/caves/spaghetti_2d_thickness_modulator", "overworld/caves/spaghetti_roughness_function",
    "overworld/chunk_surface_level", "overworld/continents", "overworld/depth", "overworld/erosion", "overworld/factor",
    "overworld/final_density", "overworld/jaggedness", "overworld/offset", "overworld/ore_vein/copper_density",
    "overworld/ore_vein/gap", "overworld/ore_vein/iron_density", "overworld/ore_vein/mask",
    "overworld/ore_vein/richness", "overworld/ore_vein/toggle", "overworld/preliminary_surface_level",
    "overworld/ridges", "overworld/ridges_folded", "overworld/sloped_cheese", "overworld/temperature",
    "overworld/vegetation", "overworld_amplified/chunk_surface_level", "overworld_amplified/depth",
    "overworld_amplified/factor", "overworld_amplified/final_density", "overworld_amplified/jaggedness",
    "overworld_amplified/offset", "overworld_amplified/preliminary_surface_level", "overworld_amplified/sloped_cheese",
    "overworld_large_biomes/chunk_surface_level", "overworld_large_biomes/continents", "overworld_large_biomes/depth",
    "overworld_large_biomes/erosion", "overworld_large_biomes/factor", "overworld_large_biomes/final_density",
    "overworld_large_biomes/jaggedness", "overworld_large_biomes/offset",
    "overworld_large_biomes/preliminary_surface_level", "overworld_large_biomes/sloped_cheese",
    "overworld_large_biomes/temperature", "overworld_large_biomes/vegetation", "shift_x", "shift_z", "y", "zero",
];
#[rustfmt::skip]
pub(super) const NOISES: &[&str] = &[
    "aquifer_barrier", "aquifer_fluid_level_floodedness", "aquifer_fluid_level_spread", "aquifer_lava",
    "badlands_pillar", "badlands_pillar_roof", "badlands_surface", "calcite", "cave_cheese", "cave_entrance",
    "cave_layer", "clay_bands_offset", "continentalness", "continentalness_large", "erosion", "erosion_large", "gravel",
    "gravel_layer", "ice", "iceberg_pillar", "iceberg_pillar_roof", "iceberg_surface", "jagged", "nether/temperature",
    "nether/vegetation", "nether_state_selector", "nether_wart", "netherrack", "noodle", "noodle_ridge_a",
    "noodle_ridge_b", "noodle_thickness", "offset", "ore_gap", "ore_vein_a", "ore_vein_b", "ore_veininess",
    "packed_ice", "patch", "pillar", "pillar_rareness", "pillar_thickness", "powder_snow", "ridge", "small_patch",
    "soul_sand_layer", "spaghetti_2d", "spaghetti_2d_elevation", "spaghetti_2d_modulator", "spaghetti_2d_thickness",
    "spaghetti_3d_1", "spaghetti_3d_2", "spaghetti_3d_rarity", "spaghetti_3d_thickness", "spaghetti_roughness",
    "spaghetti_roughness_modulator", "sulfur_cave_gradient", "surface", "surface_secondary", "surface_swamp",
    "temperature", "temperature_large", "vegetation", "vegetation_large",
];
#[rustfmt::skip]
pub(super) const SETTINGS: &[&str] = &[
    "amplified", "caves", "end", "floating_islands", "large_biomes", "nether", "overworld",
];
#[rustfmt::skip]
pub(super) const WORLD_PRESETS: &[&str] = &[
    "amplified", "debug_all_block_states", "flat", "flat_all_dimensions", "large_biomes", "normal",
    "single_biome_surface",
];
#[rustfmt::skip]
pub(super) const DIMENSION_TYPES: &[&str] = &[
    "overworld", "overworld_caves", "the_end", "the_nether",
];
pub(super) const DIMENSIONS: &[&str] = &["overworld", "the_end", "the_nether"];
#[rustfmt::skip]
pub(super) const MATERIAL_RULES: &[&str] = &[
    "bedrock_floor", "bedrock_roof", "end", "nether", "overworld", "overworld/biome_surface",
    "overworld/biome_surface/dappled_forest", "overworld/biome_surface/default",
    "overworld/biome_surface/dripstone_caves", "overworld/biome_surface/frozen_peaks", "overworld/biome_surface/grove",
    "overworld/biome_surface/ice_spikes", "overworld/biome_surface/jagged_peaks",
    "overworld/biome_surface/mangrove_swamp", "overworld/biome_surface/mushroom_fields",
    "overworld/biome_surface/old_growth_pine_taiga", "overworld/biome_surface/snowy_slopes",
    "overworld/biome_surface/stony_peaks", "overworld/biome_surface/stony_shore",
    "overworld/biome_surface/sulfur_caves", "overworld/biome_surface/windswept_gravelly_hills",
    "overworld/biome_surface/windswept_hills", "overworld/biome_surface/windswept_savanna", "overworld/copper_ore_vein",
    "overworld/gravel_or_stone_if_ceiling", "overworld/iron_ore_vein", "overworld/powder_snow_surface",
    "overworld/powder_snow_under_surface", "overworld/sand_or_sandstone_if_ceiling", "overworld/sulfur_cave_bands",
    "overworld/surface", "overworld/under_biome_surface", "overworld/under_biome_surface/default",
    "overworld/under_biome_surface/frozen_peaks", "overworld/under_biome_surface/grove",
    "overworld/under_biome_surface/jagged_peaks", "overworld/under_biome_surface/snowy_slopes",
    "overworld/under_biome_surface/windswept_gravelly_hills", "overworld/under_biome_surface/windswept_savanna",
    "overworld/underground", "overworld_caves", "overworld_floating_islands",
];
#[rustfmt::skip]
pub(super) const MATERIAL_CONDITIONS: &[&str] = &[
    "deep_under_floor", "not_under_deep_water", "not_underwater", "on_ceiling", "on_floor", "under_ceiling",
    "under_floor", "very_deep_under_floor",
];
