//! Every kind of feature, with the amounts that it takes and the blocks that it is made of.

use std::ops::RangeInclusive;

/// Something that is added to the terrain, or cut out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FeatureKind {
    /// Forests with clearings.
    Trees,
    /// Winding tunnels with rooms.
    Caves,
    /// Long, deep clefts.
    Ravines,
    /// Ponds on and under the ground.
    WaterLakes,
    /// Pools of lava, mostly underground.
    LavaLakes,
    /// Lava in place of the sea's water.
    LavaOceans,
    /// Veins of ore and of other rock.
    Ores,
    /// Rooms that open off the caves.
    Dungeons,
    /// Houses and fields round a well.
    Villages,
    /// Pyramids and stepped shrines.
    Temples,
    /// Branching, timbered galleries.
    Mineshafts,
    /// Buried halls and corridors.
    Strongholds,
    /// Halls on the floor of deep seas.
    Monuments,
}

/// The description of a kind of feature.
pub struct FeatureInfo {
    /// Its table in `[features]`.
    pub name: &'static str,
    /// What it is.
    pub help: &'static str,
    /// Its numbers.
    pub amounts: &'static [Amount],
    /// Whether it stands in places that can be found, and can be kept to some biomes.
    pub has_sites: bool,
    /// The names of the blocks that it is built of.
    pub(crate) blocks: &'static [&'static str],
}

/// A number that a feature takes.
pub struct Amount {
    /// Its key.
    pub key: &'static str,
    /// What a larger value does.
    pub help: &'static str,
    /// Its value unless the recipe gives one.
    pub default: f64,
    /// The ends of its slider.
    pub range: RangeInclusive<f64>,
    /// The values that a recipe may give.
    pub limits: RangeInclusive<f64>,
    /// Whether its slider takes only whole numbers.
    pub is_whole: bool,
}

const fn real(key: &'static str, default: f64, slider_end: f64, limit: f64, help: &'static str) -> Amount {
    Amount { key, help, default, range: 0.0..=slider_end, limits: 0.0..=limit, is_whole: false }
}

const fn whole(key: &'static str, default: f64, slider_end: f64, limit: f64, help: &'static str) -> Amount {
    Amount { is_whole: true, ..real(key, default, slider_end, limit, help) }
}

/// An amount that is a y.
const fn height(key: &'static str, default: f64, help: &'static str) -> Amount {
    Amount { key, help, default, range: 0.0..=255.0, limits: -8192.0..=8192.0, is_whole: true }
}

const fn spacing(default: f64) -> Amount {
    let help = "Larger makes them rarer. There is one try in each square of this many blocks";
    Amount { key: "spacing", help, default, range: 192.0..=2048.0, limits: 192.0..=1e6, is_whole: true }
}

const LAKES_HELP: &str = "Larger gives more. It is the share of chunks that try for one";

/// The numbers of each ore, with the defaults of one that is not standard.
pub const ORE_AMOUNTS: [Amount; 4] = [
    whole("size", 9.0, 50.0, 128.0, "Larger gives larger veins: about 7 blocks at 9, and 110 at 33"),
    whole("tries", 8.0, 40.0, 256.0, "Larger gives more veins. It is their number in each chunk"),
    height("lowest", 0.0, "Larger keeps the veins higher up"),
    height("highest", 64.0, "Larger lets the veins reach higher"),
];

impl FeatureKind {
    /// Every kind, in the order of the panel.
    pub const ALL: [Self; 13] = [
        Self::Trees,
        Self::Caves,
        Self::Ravines,
        Self::WaterLakes,
        Self::LavaLakes,
        Self::LavaOceans,
        Self::Ores,
        Self::Dungeons,
        Self::Villages,
        Self::Temples,
        Self::Mineshafts,
        Self::Strongholds,
        Self::Monuments,
    ];

    /// Its name, amounts and help.
    pub fn info(self) -> &'static FeatureInfo {
        &INFO[self as usize]
    }
}

/// A feature that stands in places that can be found.
const fn with_sites(
    name: &'static str,
    help: &'static str,
    amounts: &'static [Amount],
    blocks: &'static [&'static str],
) -> FeatureInfo {
    FeatureInfo { name, help, amounts, has_sites: true, blocks }
}

/// A feature that is all over the world.
const fn everywhere(name: &'static str, help: &'static str, amounts: &'static [Amount]) -> FeatureInfo {
    FeatureInfo { has_sites: false, ..with_sites(name, help, amounts, &[]) }
}

/// In the order of [`FeatureKind`].
static INFO: [FeatureInfo; FeatureKind::ALL.len()] = [
    everywhere(
        "trees",
        "Forests with clearings, of the trees that each biome has",
        &[real("amount", 1.0, 3.0, 100.0, "Larger gives denser woods")],
    ),
    with_sites(
        "caves",
        "Winding, forking tunnels with rooms. They never open into water",
        &[
            real("per_chunk", 0.14, 0.6, 2.0, "Larger gives more. It is the share of chunks where a cluster starts"),
            real("width", 1.0, 2.0, 4.0, "Larger gives wider tunnels"),
            height("highest", 128.0, "Larger lets clusters start higher up"),
            height("lava_level", 10.0, "Larger fills more of the deep caves with lava"),
        ],
        &[],
    ),
    with_sites(
        "ravines",
        "Long, deep clefts",
        &[
            real("per_chunk", 0.02, 0.1, 0.5, "Larger gives more. It is the share of chunks where one starts"),
            height("lowest", 20.0, "Larger keeps them higher up"),
            height("highest", 67.0, "Larger lets them start higher up"),
        ],
        &[],
    ),
    with_sites("water_lakes", "Ponds on and under the ground", &[real("per_chunk", 0.25, 1.0, 1.0, LAKES_HELP)], &[]),
    with_sites(
        "lava_lakes",
        "Pools of lava, mostly underground",
        &[real("per_chunk", 0.125, 1.0, 1.0, LAKES_HELP)],
        &[],
    ),
    everywhere("lava_oceans", "The sea is lava", &[]),
    everywhere("ores", "Veins of ore and of other rock, within the stone", &[]),
    with_sites(
        "dungeons",
        "Mossy rooms that open off the caves",
        &[whole("tries", 8.0, 100.0, 1000.0, "Larger gives more. Nearly all tries fail")],
        &["cobblestone", "mossy_cobblestone", "spawner", "chest"],
    ),
    with_sites(
        "villages",
        "Houses and fields round a well, on level ground",
        &[spacing(512.0), whole("houses", 14.0, 32.0, 32.0, "Larger gives larger villages")],
        &["cobblestone", "planks", "oak_log", "plaster", "roof_tiles", "glass", "path", "wheat", "sandstone"],
    ),
    with_sites(
        "temples",
        "A pyramid on sand, and a stepped shrine elsewhere",
        &[spacing(512.0)],
        &["sandstone", "terracotta", "gold_block", "stone_bricks", "mossy_cobblestone", "chest"],
    ),
    with_sites("mineshafts", "Branching, timbered galleries", &[spacing(256.0)], &["planks", "oak_log"]),
    with_sites(
        "strongholds",
        "Buried halls and corridors round a portal",
        &[spacing(1024.0)],
        &["stone_bricks", "mossy_cobblestone", "obsidian", "gold_block", "chest"],
    ),
    with_sites(
        "monuments",
        "Great halls on the floor of deep seas",
        &[spacing(512.0)],
        &["prismarine", "dark_prismarine", "sea_lantern", "gold_block"],
    ),
];
