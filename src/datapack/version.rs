//! What differs between versions of the game, apart from the [types](super::types) of density function.

/// The major and minor number of a data pack format, which stands for a version of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Format {
    pub major: u32,
    pub minor: u32,
}

/// What to tell the author of a file in a format that is not read.
pub(super) const FOR_1_18_2: &str = "the format of Minecraft 1.18.2, and Farlands reads 1.19 and later";
const FOR_SNAPSHOT: &str = "the format of Minecraft 26.3's snapshots, which mixes the old format with the new. \
                            Farlands reads 26.2 and 26.3 themselves";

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
    pub(super) const V1_21_9: Self = Self { major: 88, minor: 0 };
    const V26_1: Self = Self { major: 101, minor: 0 };
    pub(super) const V26_2: Self = Self { major: 107, minor: 0 };
    pub const V26_3: Self = Self { major: 121, minor: 0 };
    const V26_4_SNAPSHOT_1: Self = Self { major: 122, minor: 0 };
    pub(super) const V26_4_SNAPSHOT_5: Self = Self { major: 125, minor: 0 };
    pub(super) const V26_4_SNAPSHOT_6: Self = Self { major: 125, minor: 1 };
    /// The newest format of which anything is known. Later ones are read like it.
    pub const V26_4: Self = Self { major: 128, minor: 1 };
    /// The format that is taken if there is no game, and no pack that needs a later one.
    pub const WITHOUT_GAME: Self = Self { major: 107, minor: 1 };

    /// The first version of the game that has this format.
    pub fn version(self) -> &'static str {
        #[rustfmt::skip]
        const VERSIONS: [(u32, &str); 17] = [
            (10, "1.19"), (12, "1.19.4"), (15, "1.20"), (18, "1.20.2"), (26, "1.20.3"), (41, "1.20.5"), (48, "1.21"),
            (57, "1.21.2"), (61, "1.21.4"), (71, "1.21.5"), (80, "1.21.6"), (81, "1.21.7"), (88, "1.21.9"),
            (94, "1.21.11"), (101, "26.1"), (107, "26.2"), (121, "26.3"),
        ];
        VERSIONS.iter().find(|(major, _)| self.major <= *major).map_or("26.4", |(_, version)| version)
    }

    /// Describes this format for a message, if it is not one that is read.
    pub(super) fn refusal(self) -> Option<&'static str> {
        if self < Self::V1_19 {
            Some(FOR_1_18_2)
        } else if (Self::V26_2.major + 1..Self::V26_3.major).contains(&self.major) {
            Some(FOR_SNAPSHOT)
        } else {
            None
        }
    }

    /// Whether this is the format that came with 26.3, in which nearly every terrain file changed: values are `f32`,
    /// functions are pure, each `interpolated` has its cell size, and veins are material rules.
    pub fn is_from_26_3(self) -> bool {
        self >= Self::V26_3
    }

    /// What to say of `what`, in a file that is written for the other side of 26.3.
    pub(super) fn mismatch(self, what: &str) -> String {
        let version = self.version();
        if self.is_from_26_3() {
            format!(
                "{what} is the format of Minecraft 26.2 or earlier, which {version} refuses. Give an older game with \
                 --game; `farlands pack` can then convert the pack, with --format {version}"
            )
        } else {
            format!(
                "{what} is the format of Minecraft 26.3 or later, which {version} refuses. Give a newer game with --game"
            )
        }
    }

    /// What the user should know about how well this format is known.
    pub(super) fn caveat(self) -> Option<&'static str> {
        let note = "Minecraft 26.4 and later are read by a description of the first pre-release of 26.4, \
                    which has not been compared with the game";
        (self >= Self::V26_4_SNAPSHOT_1).then_some(note)
    }

    /// Whether noise settings have a `default_block`. Later, the material rule gives every block.
    pub fn has_default_block(self) -> bool {
        self < Self::V26_4_SNAPSHOT_1
    }

    /// Whether the ends of a `gradient` along y may be relative to the world's ends or to its sea.
    pub fn has_anchors_in_gradients(self) -> bool {
        self >= Self::V26_4_SNAPSHOT_6
    }

    /// Whether the game takes an id as the `input` of a `clamp`.
    pub(super) fn takes_id_in_clamp(self) -> bool {
        self >= Self::V26_2
    }

    /// Whether tags of blocks are in `tags/block`, and not in `tags/blocks`.
    pub(super) fn has_singular_tag_folders(self) -> bool {
        self.major >= 48
    }

    /// Whether heights that a biome's temperature depends on follow the sea level. Before, they took it to be 63.
    pub fn has_temperature_by_sea_level(self) -> bool {
        self.major >= 57
    }

    /// How many children a node of the game's search tree of biomes has.
    pub(super) fn biome_tree_branching(self) -> usize {
        if self.major <= Self::V1_19.major { 10 } else { 6 }
    }

    /// Whether `steep` sees every pillar, and not only those of the columns that came before.
    pub fn raises_pillars_first(self) -> bool {
        self >= Self::V26_4_SNAPSHOT_1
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
    pub fn has_nether_climate_noises(self) -> bool {
        self >= Self::V26_1
    }

    /// Whether a surface rule's `biome_is` may be one id or a tag, and not only a list.
    pub(super) fn takes_single_biome(self) -> bool {
        self >= Self::V26_2
    }
}
