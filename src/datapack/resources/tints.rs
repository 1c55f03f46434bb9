//! Which blocks take their colour from the biome, and the colour maps that give it by the biome's climate.

use glam::Vec3;

use super::bitmap::Bitmap;
use super::files::ResourceFiles;
use super::{Rgb, unpack_colour};
use crate::datapack::json::{PackFault, PackResult};

const COLOUR_MAP_SIDE: usize = 256;

/// One of a biome's colours, by which some blocks are multiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tint {
    Grass,
    Foliage,
    Water,
}

impl Tint {
    pub const ALL: [Self; 3] = [Self::Grass, Self::Foliage, Self::Water];

    /// A mod chooses its tints in its code, so its blocks go by their names.
    pub fn of_block(id: &str) -> Option<Self> {
        match id.split_once(':')? {
            (_, name) if name.ends_with("grass_block") => Some(Self::Grass),
            ("minecraft", "short_grass" | "grass" | "tall_grass" | "fern" | "large_fern" | "bush" | "sugar_cane") => {
                Some(Self::Grass)
            }
            (
                "minecraft",
                "oak_leaves" | "jungle_leaves" | "acacia_leaves" | "dark_oak_leaves" | "mangrove_leaves" | "vine",
            ) => Some(Self::Foliage),
            ("minecraft", "water" | "bubble_column") => Some(Self::Water),
            ("minecraft", _) => None,
            (_, name) => name.ends_with("_leaves").then_some(Self::Foliage),
        }
    }

    /// Its value in the game's plains.
    pub const fn in_plains(self) -> Rgb {
        unpack_colour([0x91BD59, 0x77AB2F, 0x3F76E4][self as usize])
    }
}

/// The tint of a block that has the same one in every biome.
pub(super) fn fixed_tint(id: &str) -> Option<Rgb> {
    let colour = match id.strip_prefix("minecraft:")? {
        "spruce_leaves" => 0x619961,
        "birch_leaves" => 0x80A755,
        "lily_pad" => 0x208030,
        "leaf_litter" => 0xA36D46,
        _ => return None,
    };
    Some(unpack_colour(colour))
}

/// The colours of grass and of foliage, by temperature and downfall.
#[derive(Debug)]
pub(crate) struct ColourMaps {
    pub(super) grass: ColourMap,
    pub(super) foliage: ColourMap,
}

#[derive(Debug)]
pub(super) enum ColourMap {
    Picture(Bitmap),
    /// Stands in for a picture, by blending the colours of three climates: hot and wet, hot and dry, and cold.
    Corners([u32; 3]),
}

impl ColourMaps {
    pub(super) fn read(files: &mut ResourceFiles) -> Self {
        let mut read = |name, corners| {
            let picture = read_picture(files, name).map_err(|fault| files.faults.push(fault));
            picture.ok().flatten().map_or(ColourMap::Corners(corners), ColourMap::Picture)
        };
        Self {
            grass: read("grass", [0x4ECB38, 0xBFB755, 0x80B497]),
            foliage: read("foliage", [0x22BD06, 0xAEA42A, 0x60A17B]),
        }
    }
}

fn read_picture(files: &mut ResourceFiles, name: &str) -> PackResult<Option<Bitmap>> {
    let Some((picture, path)) = files.picture(&format!("colormap/{name}"))? else { return Ok(None) };
    let Bitmap { width, height, .. } = picture;
    if [width, height] != [COLOUR_MAP_SIDE; 2] {
        let message =
            format!("it is {width}×{height} pixels, but a colour map must be {COLOUR_MAP_SIDE}×{COLOUR_MAP_SIDE}");
        return Err(PackFault::plain(path.display(), message));
    }
    Ok(Some(picture))
}

impl ColourMap {
    /// The column and the row of a climate.
    pub fn place(temperature: f32, downfall: f32) -> [u8; 2] {
        let [temperature, downfall] = [temperature, downfall].map(|value| f64::from(value.clamp(0.0, 1.0)));
        [temperature, downfall * temperature].map(|value| ((1.0 - value) * 255.0) as u8)
    }

    pub fn colour(&self, [column, row]: [u8; 2]) -> Rgb {
        match self {
            Self::Picture(picture) => {
                let [red, green, blue, _] = picture.pixels[usize::from(row) * COLOUR_MAP_SIDE + usize::from(column)];
                [red, green, blue]
            }
            Self::Corners(corners) => {
                let [wet, dry, cold] = corners.map(|colour| Vec3::from(unpack_colour(colour).map(f32::from)));
                let [coldness, dryness] = [column, row].map(|pixels| f32::from(pixels) / 255.0);
                let colour = wet * (1.0 - dryness) + dry * (dryness - coldness) + cold * coldness;
                colour.to_array().map(|channel| channel.round() as u8)
            }
        }
    }
}
