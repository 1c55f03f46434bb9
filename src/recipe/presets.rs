//! The recipes built into the program.

/// A built-in recipe.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    /// What to give as `WORLD`.
    pub name: &'static str,
    /// The TOML.
    pub text: &'static str,
}

impl Preset {
    /// One line on what the world is. Unlike checking the preset, this never needs the game's data.
    pub fn description(&self) -> String {
        let tree = toml_edit::Document::parse(self.text).ok();
        tree.and_then(|tree| tree.get("description")?.as_str().map(String::from)).unwrap_or_default()
    }
}

macro_rules! presets {
    ($($name:literal),*) => {
        &[$(Preset { name: $name, text: include_str!(concat!("../../assets/presets/", $name, ".toml")) }),*]
    };
}

/// Every preset. The first is the default world.
pub const PRESETS: &[Preset] = presets![
    "highlands",
    "density",
    "heightmap",
    "layers",
    "bands",
    "end",
    "canyons",
    "sky-islands",
    "fjords",
    "minecraft"
];
