//! The recipes built into the program.

/// A built-in recipe.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    /// What to give as `WORLD`.
    pub name: &'static str,
    /// The TOML.
    pub text: &'static str,
}

macro_rules! presets {
    ($($name:literal),*) => {
        &[$(Preset { name: $name, text: include_str!(concat!("../../assets/presets/", $name, ".toml")) }),*]
    };
}

/// Every preset. The first is the default world.
pub const PRESETS: &[Preset] = presets!["highlands", "density"];
