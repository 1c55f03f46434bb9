//! What the forms know of `[[surface]]`, `[biomes]`, `[fluids]` and `[scatter]`: their keys, and a control for each.

use std::ops::RangeInclusive;

/// A table of the recipe whose entries all have the same keys.
pub struct TableSchema {
    pub table: &'static str,
    /// Of its section of the panel.
    pub title: &'static str,
    pub noun: &'static str,
    /// What a new entry is called. `None` for a list, whose entries have no names.
    pub new_name: Option<&'static str>,
    /// What the order of the entries means, if anything.
    pub order: Option<&'static str>,
    pub settings: &'static [Setting],
}

/// One key of an entry.
pub struct Setting {
    pub key: &'static str,
    pub help: &'static str,
    pub control: Control,
    /// The TOML value that it gets when it is added. `$x`, `$y` and `$z` stand for the place in the middle of the view.
    pub initial: &'static str,
    pub presence: Presence,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Required,
    /// A new entry has it, but it can be removed.
    Usual,
    Optional,
}

pub enum Control {
    /// A solid block.
    Block,
    Choice(&'static [&'static str]),
    /// A y, or a formula.
    Height,
    /// A number in about this range, or a formula.
    Amount(RangeInclusive<f64>),
    Number(RangeInclusive<f64>),
    Whole(RangeInclusive<f64>),
    Formula,
    Switch,
    Colour,
    /// A list of some of the recipe's biomes.
    Biomes,
    /// A table of how many there are of each kind of tree.
    Trees,
    /// A table of amounts with names of the user's choice.
    Values,
    /// One model, or a list.
    Models,
    /// A number of degrees that is a multiple of 90.
    QuarterTurn,
    /// A list of `[x, z]`.
    Places,
}

impl Setting {
    const fn new(key: &'static str, control: Control, initial: &'static str, help: &'static str) -> Self {
        Self { key, help, control, initial, presence: Presence::Optional }
    }

    const fn with(self, presence: Presence) -> Self {
        Self { presence, ..self }
    }
}

use Control::{Amount, Biomes, Block, Formula, Height, Whole};
use Presence::{Required, Usual};

const UNDER: Setting = Setting::new("under", Block, r#""dirt""#, "The block beneath the top one");
const DEPTH: Setting = Setting::new("depth", Whole(0.0..=16.0), "3", "How many blocks there are beneath the top one");
const ABOVE: Setting = Setting::new("above", Height, "$y", "Only where the ground is above this y");
const BELOW: Setting = Setting::new("below", Height, "$y", "Only where the ground is below this y");
const STEEPER_THAN: Setting =
    Setting::new("steeper_than", Amount(0.0..=4.0), "1", "Only on steeper ground. A slope is rise over run: 1 is 45°");
const FLATTER_THAN: Setting =
    Setting::new("flatter_than", Amount(0.0..=4.0), "1", "Only on flatter ground. A slope is rise over run: 1 is 45°");
const WHEN: Setting = Setting::new(
    "when",
    Formula,
    r#""80 - length(x - $x, z - $z)""#,
    "Only where this formula is above 0. It can use the recipe's functions, parameters and noises",
);
const BIOMES: Setting = Setting::new("biomes", Biomes, "[]", "Only in these biomes");

pub const SURFACE: TableSchema = TableSchema {
    table: "surface",
    title: "Surface rules",
    noun: "surface rule",
    new_name: None,
    order: Some("A column takes the first rule that fits it"),
    settings: &[
        Setting::new("top", Block, r#""gravel""#, "The topmost block").with(Required),
        UNDER,
        DEPTH,
        ABOVE,
        BELOW,
        STEEPER_THAN,
        FLATTER_THAN,
        WHEN.with(Usual),
        BIOMES,
        Setting::new("trees", Control::Switch, "true", "Whether trees grow on this soil"),
    ],
};

pub const BIOME: TableSchema = TableSchema {
    table: "biomes",
    title: "Biomes",
    noun: "biome",
    new_name: Some("biome"),
    order: Some("A column is in the first biome that fits it, or else in the last"),
    settings: &[
        Setting { initial: r#""250 - length(x - $x, z - $z)""#, ..WHEN }.with(Usual),
        Setting::new("top", Block, r#""podzol""#, "The topmost block, where no surface rule fits").with(Usual),
        UNDER.with(Usual),
        DEPTH,
        ABOVE,
        BELOW,
        STEEPER_THAN,
        FLATTER_THAN,
        Setting::new("trees", Control::Trees, "{ spruce = 3 }", "How many stand in a chunk of full forest").with(Usual),
        Setting::new("colour", Control::Colour, r##""#808080""##, "Its colour on the map's biome layer"),
        Setting::new("values", Control::Values, "{}", "Each becomes a function, biome_NAME, that can shape the land"),
        Setting::new("blend", Control::Number(0.0..=1.0), "0.1", "Larger changes the values more gradually at borders"),
    ],
};

pub const FLUIDS: TableSchema = TableSchema {
    table: "fluids",
    title: "Lakes and lava",
    noun: "lake",
    new_name: Some("lake"),
    order: Some("Where two overlap, the first wins"),
    settings: &[
        Setting::new("block", Control::Choice(&["water", "lava"]), r#""water""#, "What it is made of").with(Usual),
        Setting::new("level", Height, "$y", "It fills the open space below this y, down to the ground").with(Required),
        WHEN.with(Usual),
    ],
};

pub const SCATTER: TableSchema = TableSchema {
    table: "scatter",
    title: "Objects",
    noun: "object",
    new_name: Some("object"),
    order: None,
    settings: &[
        Setting::new(
            "model",
            Control::Models,
            r#""builtin:palm.vox""#,
            "With several, each object takes one at random",
        )
        .with(Required),
        Setting::new("per_chunk", Amount(0.0..=20.0), "0.5", "How many stand on 16×16 blocks").with(Usual),
        Setting::new("at", Control::Places, "[[$x, $z]]", "One stands at each of these places"),
        Setting::new("turn", Control::QuarterTurn, "0", "Clockwise from above. Without it, each turns at random"),
        Setting::new("sink", Whole(0.0..=8.0), "1", "How many of the model's layers are below the surface"),
        Setting::new("underwater", Control::Switch, "true", "Whether they are also scattered under water and lava"),
        ABOVE,
        BELOW,
        STEEPER_THAN,
        FLATTER_THAN,
        WHEN,
        BIOMES,
    ],
};

/// In the order of their sections.
pub const TABLES: [&TableSchema; 4] = [&SURFACE, &BIOME, &FLUIDS, &SCATTER];
