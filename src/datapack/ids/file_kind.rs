//! The kinds of terrain file, and the mapping between their ids and their paths in a pack.

use super::game_ids;
use super::syntax::full_id;

/// What a file describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileKind {
    Function,
    Noise,
    Settings,
    WorldPreset,
    Dimension,
    DimensionType,
    /// A change that the mod Lithostitched makes to other files, once the packs are stacked.
    Modifier,
    MaterialRule,
    MaterialCondition,
    Biome,
    ParameterList,
    /// Up to 26.2.
    ConfiguredCarver,
    /// From 26.3.
    Carver,
    PlacedFeature,
    /// Up to 26.2.
    ConfiguredFeature,
    /// From 26.3.
    Feature,
    BlockTag,
    /// Before 1.21.
    OldBlockTag,
    /// A tag of biomes, carvers or features. Its id starts with their folder, as in `minecraft:biome/is_ocean`.
    WorldgenTag,
}

impl FileKind {
    /// The kinds that shape the bare terrain, in order, each with its folder in a namespace.
    pub const FOLDERS: [(Self, &str); 9] = [
        (Self::Function, "worldgen/density_function/"),
        (Self::Noise, "worldgen/noise/"),
        (Self::Settings, "worldgen/noise_settings/"),
        (Self::WorldPreset, "worldgen/world_preset/"),
        (Self::Dimension, "dimension/"),
        (Self::DimensionType, "dimension_type/"),
        (Self::Modifier, "lithostitched/worldgen_modifier/"),
        (Self::MaterialRule, "worldgen/material_rule/"),
        (Self::MaterialCondition, "worldgen/material_condition/"),
    ];

    /// The other kinds, which say what covers the terrain.
    const COVER_FOLDERS: [(Self, &str); 10] = [
        (Self::Biome, "worldgen/biome/"),
        (Self::ParameterList, "worldgen/multi_noise_biome_source_parameter_list/"),
        (Self::ConfiguredCarver, "worldgen/configured_carver/"),
        (Self::Carver, "worldgen/carver/"),
        (Self::PlacedFeature, "worldgen/placed_feature/"),
        (Self::ConfiguredFeature, "worldgen/configured_feature/"),
        (Self::Feature, "worldgen/feature/"),
        (Self::BlockTag, "tags/block/"),
        (Self::OldBlockTag, "tags/blocks/"),
        (Self::WorldgenTag, "tags/worldgen/"),
    ];

    /// Every kind in order, with its folder in a namespace.
    pub fn all() -> impl Iterator<Item = (Self, &'static str)> {
        Self::FOLDERS.into_iter().chain(Self::COVER_FOLDERS)
    }

    /// Whether it is one of [`Self::FOLDERS`].
    pub fn shapes_terrain(self) -> bool {
        (self as usize) < Self::FOLDERS.len()
    }

    /// The folder of this kind within a namespace, with its `/`.
    pub fn folder(self) -> &'static str {
        Self::all().nth(self as usize).map_or("", |(_, folder)| folder)
    }

    /// The path within its namespace of the file of this kind and name.
    pub fn path(self, name: &str) -> String {
        format!("{}{name}.json", self.folder())
    }

    /// The path within a pack of the file of this kind and id.
    pub fn path_in_pack(self, id: &str) -> String {
        let (namespace, name) = id.split_once(':').unwrap_or(("minecraft", id));
        format!("data/{namespace}/{}", self.path(name))
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Function => "density function",
            Self::Noise => "noise",
            Self::Settings => "noise settings",
            Self::WorldPreset => "world preset",
            Self::Dimension => "dimension",
            Self::DimensionType => "dimension type",
            Self::Modifier => "modifier",
            Self::MaterialRule => "material rule",
            Self::MaterialCondition => "material condition",
            Self::Biome => "biome",
            Self::ParameterList => "parameter list",
            Self::ConfiguredCarver | Self::Carver => "carver",
            Self::PlacedFeature => "placed feature",
            Self::ConfiguredFeature => "configured feature",
            Self::Feature => "feature",
            Self::BlockTag | Self::OldBlockTag | Self::WorldgenTag => "tag",
        }
    }

    /// The kind and id of the file at `path` within a pack, if it is a terrain file with a valid name.
    pub fn of_path(path: &str) -> Option<(Self, String)> {
        let (namespace, in_namespace) = path.strip_prefix("data/")?.strip_suffix(".json")?.split_once('/')?;
        for (kind, folder) in Self::all() {
            if let Some(name) = in_namespace.strip_prefix(folder) {
                return Some((kind, full_id(&format!("{namespace}:{name}"))?));
            }
        }
        None
    }

    /// The game's own ids of this kind, without their namespace.
    pub fn game_names(self) -> &'static [&'static str] {
        match self {
            Self::Function => game_ids::FUNCTIONS,
            Self::Noise => game_ids::NOISES,
            Self::Settings => game_ids::SETTINGS,
            Self::WorldPreset => game_ids::WORLD_PRESETS,
            Self::Dimension => game_ids::DIMENSIONS,
            Self::DimensionType => game_ids::DIMENSION_TYPES,
            Self::MaterialRule => game_ids::MATERIAL_RULES,
            Self::MaterialCondition => game_ids::MATERIAL_CONDITIONS,
            _ => &[],
        }
    }

    /// Whether a file of this kind with the full id `id` takes the place of one of the game's.
    pub fn is_game_id(self, id: &str) -> bool {
        id.strip_prefix("minecraft:").is_some_and(|name| self.game_names().contains(&name))
    }
}
