//! One of the game's biomes, and its temperature at a block.

use std::sync::Arc;

use crate::datapack::json::{File, PackResult};
use crate::noise::temperature::{is_thawed, snow_line_noise};

/// The temperature of the warm patches of a frozen biome.
const THAWED: f32 = 0.2;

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
    const FREEZING: f32 = 0.15;
    /// The temperature falls with height from this many blocks above the sea, give or take the noise.
    const MILD_HEIGHT: i32 = 17;
    const NOISE_BLOCKS: f32 = 8.0;

    /// A mild biome with no file.
    pub(in crate::datapack) fn missing(id: String) -> Self {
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

    /// Whether it may freeze anywhere at or below `y`.
    pub fn may_freeze(&self, y: i32, sea_level: i32) -> bool {
        let base = if self.is_frozen { self.temperature.min(THAWED) } else { self.temperature };
        Self::cooled(base, Self::NOISE_BLOCKS, y.max(sea_level + Self::MILD_HEIGHT + 1), sea_level) < Self::FREEZING
    }

    /// Whether water freezes at a block.
    #[inline]
    pub fn freezes_at(&self, position: [i32; 3], sea_level: i32) -> bool {
        // The noises are slow, and matter only near the snow line.
        let is_sure = !self.is_frozen
            && Self::cooled(self.temperature, -Self::NOISE_BLOCKS, position[1], sea_level) < Self::FREEZING;
        is_sure || self.may_freeze(position[1], sea_level) && self.temperature_at(position, sea_level) < Self::FREEZING
    }

    pub fn temperature_at(&self, [x, y, z]: [i32; 3], sea_level: i32) -> f32 {
        let base = if self.is_frozen && is_thawed(x, z) { THAWED } else { self.temperature };
        let is_high = y > sea_level + Self::MILD_HEIGHT;
        if is_high { Self::cooled(base, snow_line_noise(x, z), y, sea_level) } else { base }
    }

    #[inline]
    fn cooled(base: f32, noise: f32, y: i32, sea_level: i32) -> f32 {
        let mild = sea_level + Self::MILD_HEIGHT;
        if y <= mild { base } else { base - (noise + y as f32 - mild as f32) * 0.05 / 40.0 }
    }
}
