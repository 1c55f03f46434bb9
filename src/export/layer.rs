//! The values that can be exported for each sample of an area.

use std::fmt;

/// What a `.npy`, `.png` or `.r16` holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Layer {
    /// The y of the highest solid block, or the y just below the world if there is none.
    #[default]
    Height,
    /// The y of the bare ground with its fraction, before any feature. NaN where there is none.
    Ground,
    /// The y of the highest block of water above that ground. NaN where it is dry.
    Water,
    /// That ground's rise over run, in its steepest direction.
    Slope,
    /// The function `river_flow`, which `[rivers]` defines.
    Flow,
    /// An index into [`Recipe::all_biomes`](crate::recipe::Recipe::all_biomes).
    Biome,
    /// The function with this name.
    Function(String),
}

impl Layer {
    /// Every layer that is not a function.
    pub const BUILT_IN: [Self; 6] = [Self::Height, Self::Ground, Self::Water, Self::Slope, Self::Flow, Self::Biome];

    /// The built-in layer with this name, or else a function. A name in backticks is always a function's.
    pub fn named(name: &str) -> Self {
        let built_in = Self::BUILT_IN.into_iter().find(|layer| layer.name() == name);
        built_in.unwrap_or_else(|| Self::Function(name.trim_matches('`').into()))
    }

    fn name(&self) -> &str {
        match self {
            Self::Height => "height",
            Self::Ground => "ground",
            Self::Water => "water",
            Self::Slope => "slope",
            Self::Flow => "flow",
            Self::Biome => "biome",
            Self::Function(name) => name,
        }
    }
}

/// The text that [`Layer::named`] reads.
impl fmt::Display for Layer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = self.name();
        let quote = if Self::named(name) == *self { "" } else { "`" };
        write!(formatter, "{quote}{name}{quote}")
    }
}
