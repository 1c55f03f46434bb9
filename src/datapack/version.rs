//! What differs between versions of the game. The versions of each type of density function are in the table of
//! built-in functions, and are read from there.

use crate::formula::Builtin;
use crate::formula::builtins::{FieldType, GameVersion};

/// The major and minor number of a data pack format, which stands for a version of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Format {
    pub major: u32,
    pub minor: u32,
}

/// What to tell the author of a file in a format that is not read.
pub(super) const FOR_1_18_2: &str = "the format of Minecraft 1.18.2, and Farlands reads 1.19 to 26.2";

pub(super) const FOR_26_3: &str = "the format of Minecraft 26.3 or later, and Farlands reads 1.19 to 26.2";

/// Types of density function that only versions which are not read have.
const TYPES_OF_1_18_2: &[&str] = &["slide", "terrain_shaper_spline"];

#[rustfmt::skip]
const TYPES_OF_26_3: &[&str] = &[
    "reciprocal", "gradient", "end_outer_islands", "cache", "sub", "div", "negate", "sqrt", "log", "sign", "pow", "lerp",
    "floor", "ceil", "round", "truncate", "slice", "distance_to_point",
];

/// Keys, each with what 26.3 calls it in some type.
pub(super) const KEYS_OF_26_3: [(&str, &str); 4] =
    [("argument1", "left"), ("argument", "input"), ("argument", "noise"), ("argument", "value")];

/// Whether `key` is what 26.3 calls one of the keys in `known`. A file for several versions may have both.
pub(super) fn is_renamed_in_26_3(key: &str, known: &[&str]) -> bool {
    KEYS_OF_26_3.iter().any(|(old, new)| *new == key && known.contains(old))
}

/// The last format that `pack_format` can declare by itself.
pub(super) const LAST_PLAIN_FORMAT: i64 = 81;

/// The router's estimate of the ground's height, from 1.21.9.
pub(super) const SURFACE_LEVEL: &str = "preliminary_surface_level";
/// The density that older versions search for that height.
pub(super) const INITIAL_DENSITY: &str = "initial_density_without_jaggedness";

impl Format {
    const V1_19: Self = Self { major: 10, minor: 0 };
    const V1_20_2: Self = Self { major: 18, minor: 0 };
    const V1_21_6: Self = Self { major: 80, minor: 0 };
    const V1_21_9: Self = Self { major: 88, minor: 0 };
    const V26_1: Self = Self { major: 101, minor: 0 };
    const V26_2: Self = Self { major: 107, minor: 1 };
    /// The newest format that is read.
    pub const NEWEST: Self = Self::V26_2;

    /// The first version of the game that has this format.
    pub fn version(self) -> &'static str {
        #[rustfmt::skip]
        const VERSIONS: [(u32, &str); 15] = [
            (10, "1.19"), (12, "1.19.4"), (15, "1.20"), (18, "1.20.2"), (26, "1.20.3"), (41, "1.20.5"), (48, "1.21"),
            (57, "1.21.2"), (61, "1.21.4"), (71, "1.21.5"), (80, "1.21.6"), (81, "1.21.7"), (88, "1.21.9"),
            (94, "1.21.11"), (101, "26.1"),
        ];
        VERSIONS.iter().find(|(major, _)| self.major <= *major).map_or("26.2", |(_, version)| version)
    }

    /// The format of a version that the table of built-in functions names.
    fn of(version: GameVersion) -> Self {
        match version {
            GameVersion::V1_21_9 => Self::V1_21_9,
            GameVersion::V26_2 => Self::V26_2,
        }
    }

    fn is_at_least(self, version: GameVersion) -> bool {
        self.major >= Self::of(version).major
    }

    /// Whether the game has a type of density function for `builtin`.
    pub(super) fn has_type(self, builtin: &Builtin) -> bool {
        self.why_it_lacks(builtin).is_none()
    }

    /// Says that the game has no type of density function for `builtin`, if it has none.
    pub(super) fn why_it_lacks(self, builtin: &Builtin) -> Option<String> {
        let name = builtin.name;
        let Some(game_type) = builtin.game_type else { return Some(format!("the game has no `{name}`")) };
        if let Some(version) = game_type.added_in.filter(|&version| !self.is_at_least(version)) {
            return Some(format!("before {} the game has no `{name}`", Self::of(version).version()));
        }
        let version = game_type.removed_in.filter(|&version| self.is_at_least(version))?;
        Some(format!("from {} the game has no `{name}`", Self::of(version).version()))
    }

    /// Whether the game takes a function in such a field only if it is written in place.
    pub(super) fn refuses_id_in(self, field: FieldType) -> bool {
        matches!(field, FieldType::InlineFunctionBefore(version) if !self.is_at_least(version))
    }

    /// Describes this format for a message, if it is not one that is read.
    pub(super) fn refusal(self) -> Option<&'static str> {
        if self < Self::V1_19 {
            Some(FOR_1_18_2)
        } else if self.major > Self::NEWEST.major {
            Some(FOR_26_3)
        } else {
            None
        }
    }

    /// Whether the game reads the `overlays` of a `pack.mcmeta`.
    pub(super) fn has_overlays(self) -> bool {
        self >= Self::V1_20_2
    }

    /// Whether the game refuses comments, single quotes and the other liberties of lenient JSON.
    pub(super) fn needs_standard_json(self) -> bool {
        self >= Self::V1_21_6
    }

    /// Whether the game reads `min_format` and `max_format`, which have minor numbers.
    pub(super) fn has_min_and_max_format(self) -> bool {
        self >= Self::V1_21_9
    }

    /// The field of the noise router from which the game estimates the ground's height.
    pub(super) fn surface_field(self) -> &'static str {
        if self >= Self::V1_21_9 { SURFACE_LEVEL } else { INITIAL_DENSITY }
    }

    /// Whether the Nether's climate comes from noise files of its own, which the game builds in its legacy way.
    pub(super) fn has_nether_climate_noises(self) -> bool {
        self >= Self::V26_1
    }

    /// Whether a surface rule's `biome_is` may be one id or a tag, and not only a list.
    pub(super) fn takes_single_biome(self) -> bool {
        self.is_at_least(GameVersion::V26_2)
    }
}

/// Describes the format that has this type of density function, if only versions that are not read have it.
pub(super) fn format_of_unread_type(name: &str) -> Option<&'static str> {
    if TYPES_OF_1_18_2.contains(&name) {
        Some(FOR_1_18_2)
    } else if TYPES_OF_26_3.contains(&name) {
        Some(FOR_26_3)
    } else {
        None
    }
}
