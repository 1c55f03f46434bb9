//! One of the game's biomes, and its temperature at a block.

use std::sync::Arc;

use crate::datapack::json::{File, PackResult};
use crate::noise::temperature::{is_thawed, snow_line_noise};

/// A biome's index in its [`BiomeSource`](super::BiomeSource).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BiomeId(pub u16);

impl BiomeId {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct GameBiome {
    pub id: String,
    /// `None` if no pack has it, or if it is faulty.
    pub file: Option<Arc<File>>,
    pub temperature: f32,
    /// Whether patches of it are warmer, as in the frozen oceans.
    pub is_frozen: bool,
}

impl GameBiome {
    /// Below this temperature, water freezes and rain falls as snow.
    pub const FREEZING: f32 = 0.15;

    /// A mild biome with no file.
    pub(super) fn missing(id: String) -> Self {
        Self { id, file: None, temperature: 0.5, is_frozen: false }
    }

    pub(super) fn read(id: &str, file: &Arc<File>) -> PackResult<Self> {
        let root = file.root()?;
        let modifier = root.get("temperature_modifier").map(|field| field.text()).transpose()?;
        Ok(Self {
            id: id.into(),
            file: Some(Arc::clone(file)),
            temperature: root.require("temperature")?.number()? as f32,
            is_frozen: modifier == Some("frozen"),
        })
    }

    /// It falls with height from 17 blocks above `sea_level`.
    pub fn temperature_at(&self, [x, y, z]: [i32; 3], sea_level: i32) -> f32 {
        let base = if self.is_frozen && is_thawed(x, z) { 0.2 } else { self.temperature };
        let snow_line = sea_level + 17;
        if y <= snow_line {
            return base;
        }
        base - (snow_line_noise(x, z) + y as f32 - snow_line as f32) * 0.05 / 40.0
    }
}
