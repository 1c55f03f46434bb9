//! What a palette has besides plain colours: the tints of biomes, the textures of blocks, and the sky.

use std::array::from_fn;
use std::sync::Arc;

use super::pattern::Pattern;
use super::{BlockId, Palette, linear_colour};
use crate::datapack::resources::{BiomeColours, BlockTextures, Rgb, Sky, Tint};

/// How one kind of block looks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Appearance {
    /// The tint that it follows, and the value of that tint at which it has just its own colour.
    pub tint: Option<(Tint, Rgb)>,
    pub textures: Option<Arc<BlockTextures>>,
    /// Whether the recipe gives its colour, which then counts for more than textures.
    pub is_recoloured: bool,
}

/// The colours of a world's biomes, and its sky.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scenery {
    pub sky: Sky,
    /// The *styles* that a [`TintBlend`] mixes. There are at most 256, and the first tints nothing.
    pub styles: Vec<BiomeColours>,
    /// In a world whose biomes are a recipe's, the soils that blend. Style n + 1 has the colour of soil n.
    pub soils: Vec<BlockId>,
}

impl Scenery {
    pub fn plain(sky: Sky) -> Self {
        Self { sky, styles: vec![BiomeColours::usual(sky)], soils: Vec::new() }
    }
}

/// A mix of two of a world's [`Scenery::styles`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TintBlend {
    pub styles: [u8; 2],
    /// That of the second, from 0 to 1.
    pub share: f32,
}

impl TintBlend {
    /// As the shaders take it: 8 bits for each style, and 4 for the share.
    #[cfg(feature = "bevy")]
    pub fn to_bits(self) -> u32 {
        u32::from_le_bytes([self.styles[0], self.styles[1], (self.share * 15.0).round() as u8, 0])
    }
}

impl Palette {
    /// One of the colours of the biomes that `blend` mixes, in sRGB from 0 to 255.
    pub(crate) fn biome_colour(&self, blend: TintBlend, which: impl Fn(&BiomeColours) -> Rgb) -> [f32; 3] {
        let styles = &self.scenery.styles;
        let [first, second] = blend.styles.map(|style| which(styles.get(usize::from(style)).unwrap_or(&styles[0])));
        from_fn(|channel| f32::from(first[channel]) * (1.0 - blend.share) + f32::from(second[channel]) * blend.share)
    }

    /// The colour of a block where the biomes are `blend`.
    pub(crate) fn tinted(&self, id: BlockId, blend: TintBlend) -> Rgb {
        let colour = self[id].colour;
        let tint = self.appearances[usize::from(id.0)].tint.filter(|_| blend.styles[0] != 0);
        let Some((tint, neutral)) = tint else { return colour };
        let tint = self.biome_colour(blend, |colours| colours.tints[tint as usize]);
        let ratio = |channel: usize| f32::from(colour[channel].max(1)) / f32::from(neutral[channel].max(1));
        from_fn(|channel| (ratio(channel) * tint[channel]).round() as u8)
    }

    /// Whether the block's colour varies in exports. A recipe's own soils are exported in their own colours.
    pub(crate) fn is_tinted_in_exports(&self, id: BlockId) -> bool {
        let Scenery { styles, soils, .. } = &self.scenery;
        self.appearances[usize::from(id.0)].tint.is_some() && styles.len() > 1 && soils.is_empty()
    }

    /// [`Self::tinted`], if [`Self::is_tinted_in_exports`].
    pub(crate) fn exported_colour(&self, id: BlockId, blend: TintBlend) -> Rgb {
        if self.is_tinted_in_exports(id) { self.tinted(id, blend) } else { self[id].colour }
    }

    /// [`Self::linear_rgba`] of [`Self::exported_colour`].
    pub(crate) fn exported_rgba(&self, id: BlockId, blend: TintBlend) -> [f32; 4] {
        let [red, green, blue] = linear_colour(self.exported_colour(id, blend));
        [red, green, blue, self[id].opacity]
    }

    /// Makes the colours of the grassy ones among `soils`, the top blocks of a recipe's biomes, blend where they meet.
    pub(crate) fn blend_soils(&mut self, soils: impl Iterator<Item = BlockId>) {
        let mut soils = Vec::from_iter(soils);
        // Tiles outlast a change of colour, so the choice must not depend on one.
        soils.retain(|&soil| matches!(Pattern::of_name(&self[soil].name), None | Some(Pattern::Grass)));
        soils.sort();
        soils.dedup();
        soils.truncate(u8::MAX.into());
        if soils.len() < 2 {
            return;
        }
        for &soil in &soils {
            let colour = self[soil].colour;
            self.appearances[usize::from(soil.0)].tint = Some((Tint::Grass, colour));
            self.scenery.styles.push(BiomeColours { tints: [colour; 3], ..self.scenery.styles[0] });
        }
        self.scenery.soils = soils;
    }

    /// The blocks that may take textures from packs, each with its id in the game.
    pub(crate) fn textured_ids(&self) -> (Vec<BlockId>, Vec<String>) {
        let blocks = (0..=u16::MAX).map(BlockId).zip(self.blocks.iter().zip(&self.appearances));
        let own = blocks.filter(|(id, (_, look))| !look.is_recoloured && ![BlockId::AIR, BlockId::WATER].contains(id));
        let game_id = |name: &str| match name {
            "grass" | "snow" => format!("minecraft:{name}_block"),
            _ if name.contains(':') => name.into(),
            _ => format!("minecraft:{name}"),
        };
        own.map(|(id, (block, _))| (id, game_id(&block.name))).unzip()
    }

    /// The block takes their mean as its colour.
    pub(crate) fn set_textures(&mut self, id: BlockId, textures: Arc<BlockTextures>) {
        self.blocks[usize::from(id.0)].colour = textures.colour;
        let appearance = &mut self.appearances[usize::from(id.0)];
        appearance.tint = appearance.tint.filter(|_| textures.is_tinted);
        appearance.textures = Some(textures);
    }
}

impl Appearance {
    /// For a block that has just been added.
    pub(super) fn of(name: &str) -> Self {
        Self { tint: Tint::of_block(name).map(|tint| (tint, tint.in_plains())), ..Self::default() }
    }
}
