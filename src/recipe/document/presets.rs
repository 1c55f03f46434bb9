//! The recipes built into the program.

use super::Document;
use super::merge::merge_text;

/// A built-in recipe.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    /// What to give as `WORLD`.
    pub name: &'static str,
    /// The TOML: all of it, or only what differs from `base`.
    text: &'static str,
    base: Option<&'static str>,
}

impl Preset {
    /// One line on what the world is. Unlike checking the preset, this never needs the game's data.
    pub fn description(&self) -> String {
        let tree = toml_edit::Document::parse(self.text).ok();
        tree.and_then(|tree| tree.get("description")?.as_str().map(String::from)).unwrap_or_default()
    }
}

impl From<&Preset> for Document {
    fn from(preset: &Preset) -> Self {
        let merged = preset.base.and_then(|base| merge_text(base, preset.text));
        Self::new(preset.name, merged.as_deref().unwrap_or(preset.text))
    }
}

macro_rules! text {
    ($($path:literal),*) => {
        include_str!(concat!("../../../assets/presets/", $($path,)* ".toml"))
    };
}

macro_rules! presets {
    ($($name:literal $(from $base:literal)?),* $(,)?) => {
        &[$(presets!(@one $name $($base)?)),*]
    };
    (@one $name:literal) => {
        Preset { name: $name, text: text!($name), base: None }
    };
    (@one $name:literal $base:literal) => {
        Preset { name: $name, text: text!($base, "/", $name), base: Some(text!($base)) }
    };
}

/// Every preset. The first is the default world.
pub const PRESETS: &[Preset] = presets![
    "highlands",
    "island",
    "density",
    "heightmap",
    "hash",
    "layers",
    "bands",
    "end",
    "canyons",
    "sky-islands",
    "fjords",
    "karst",
    "classic",
    "far-lands" from "classic",
    "water-world" from "classic",
    "isle-land" from "classic",
    "cavers-delight" from "classic",
    "mountain-madness" from "classic",
    "drought" from "classic",
    "caves-of-chaos" from "classic",
    "good-luck" from "classic",
    "minecraft",
];

/// Short, commented recipes to start a world of one's own from.
#[cfg(feature = "app")]
pub(crate) const STARTERS: &[Preset] = &[
    Preset { name: "flat", text: include_str!("../../../assets/starters/flat.toml"), base: None },
    Preset { name: "hills", text: include_str!("../../../assets/starters/hills.toml"), base: None },
    Preset { name: "one island", text: include_str!("../../../assets/starters/one-island.toml"), base: None },
    Preset { name: "overhangs", text: include_str!("../../../assets/starters/overhangs.toml"), base: None },
];

/// The text of Minecraft 1.8's world.
pub(crate) const CLASSIC: &str = text!("classic");
