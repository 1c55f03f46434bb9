//! The recipes built into the program.

use toml_edit::{DocumentMut, Item};

use super::Document;
use super::document::assign;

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
        let varied = preset.base.and_then(|base| vary(base, preset.text));
        Self::new(preset.name, varied.as_deref().unwrap_or(preset.text))
    }
}

macro_rules! text {
    ($($path:literal),*) => {
        include_str!(concat!("../../assets/presets/", $($path,)* ".toml"))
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

/// The text of Minecraft 1.8's world.
pub(super) const CLASSIC: &str = text!("classic");

/// `base` with the keys of `changes`, and with their opening comment, if they have one, in place of its own.
/// `None` if either is faulty.
pub(super) fn vary(base: &str, changes: &str) -> Option<String> {
    let split = |text: &str| text.split_inclusive('\n').take_while(|line| line.starts_with('#')).map(str::len).sum();
    let ((old_comment, base), (comment, changes)) = (base.split_at(split(base)), changes.split_at(split(changes)));
    let mut tree: DocumentMut = base.parse().ok()?;
    assign_all(tree.as_item_mut(), &[], changes.parse::<DocumentMut>().ok()?.as_item())?;
    Some(format!("{}{tree}", if comment.is_empty() { old_comment } else { comment }))
}

fn assign_all(root: &mut Item, key: &[&str], changes: &Item) -> Option<()> {
    match changes.as_table() {
        Some(table) => table.iter().try_for_each(|(name, item)| assign_all(root, &[key, &[name]].concat(), item)),
        None => assign(root, key, changes.as_value()?.clone()).ok(),
    }
}
