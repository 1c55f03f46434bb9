//! Reads what biomes and dimension types say about colours: tints, the sky and the fog.

use std::array::from_fn;

use super::tints::{ColourMap, ColourMaps, Tint};
use super::{Rgb, unpack_colour};
use crate::datapack::biomes::{BiomeId, GameBiome};
use crate::datapack::ids::{FileKind, without_namespace};
use crate::datapack::json::{Node, PackFault, PackResult, Value};
use crate::datapack::read::{Settings, Stack};
use crate::noise::temperature::biome_info_noise;
use crate::suggest;

/// A style's index has 8 bits.
const MAX_STYLES: usize = 256;
/// The names of [`BiomeStyle::air`] in `effects`, and in `attributes` after `minecraft:visual/`.
const AIR_KEYS: [&str; 3] = ["sky_color", "fog_color", "water_fog_color"];
const SWAMP_GRASS: [u32; 2] = [0x6A7039, 0x4C763C];

/// What a world has overhead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sky {
    /// A sun, clouds, and stars at night.
    #[default]
    Overworld,
    /// Only fog.
    Nether,
    /// Stars at any hour.
    End,
}

impl Sky {
    pub const NAMES: [(&str, Self); 3] = [("overworld", Self::Overworld), ("nether", Self::Nether), ("end", Self::End)];

    /// [`BiomeStyle::air`], where no file gives it.
    fn usual_air(self) -> [Rgb; 3] {
        match self {
            Self::Overworld => [0x78A7FF, 0xC0D8FF, 0x050533],
            Self::Nether => [0x000000, 0x330808, 0x050533],
            Self::End => [0x000000, 0x181318, 0x050533],
        }
        .map(unpack_colour)
    }
}

/// All the colours of a biome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BiomeColours {
    /// In the order of [`Tint::ALL`].
    pub tints: [Rgb; 3],
    pub sky: Rgb,
    pub fog: Rgb,
    pub water_fog: Rgb,
}

impl BiomeColours {
    /// Those of plains beneath `sky`.
    pub fn usual(sky: Sky) -> Self {
        let [sky, fog, water_fog] = sky.usual_air();
        Self { tints: Tint::ALL.map(Tint::in_plains), sky, fog, water_fog }
    }
}

/// What a biome's file says of its colours. Many biomes have the same.
#[derive(Clone, Copy, Debug, PartialEq)]
struct BiomeStyle {
    place_in_colour_maps: [u8; 2],
    /// In place of the colour map's.
    grass: Option<Rgb>,
    foliage: Option<Rgb>,
    has_dark_grass: bool,
    water: Rgb,
    /// The sky, the fog, and the fog under water.
    air: [Rgb; 3],
}

/// The styles of a world's biomes. Index 0 has no biome's, but that of plains in the world's dimension.
#[derive(Clone, Debug)]
pub(crate) struct BiomeStyles {
    pub sky: Sky,
    styles: Vec<BiomeStyle>,
    /// For each biome, the index of its style, and of that in the cooler patches that a swamp has.
    pub indices: Vec<[u8; 2]>,
    pub faults: Vec<PackFault>,
}

impl BiomeStyles {
    /// A biome whose colours are faulty has those of plains.
    pub fn read(stack: &Stack, settings: &Settings, biomes: &[GameBiome]) -> Self {
        let mut faults = Vec::new();
        let file = settings.dimension_type.as_ref().and_then(|kind| stack.file(FileKind::DimensionType, &kind.id));
        let dimension_type = file.and_then(|file| file.root().ok());
        let sky = sky_of(dimension_type, settings);
        let mut air = sky.usual_air();
        if let Some(attributes) = dimension_type.and_then(|root| root.get("attributes")) {
            let unset = [[0; 3], [0; 3], air[2]];
            air = with_attributes(unset, attributes).map_err(|fault| faults.push(fault)).unwrap_or(air);
        }
        let plains = BiomeStyle::of_plains(air);
        let mut all = Self { sky, styles: vec![plains], indices: Vec::new(), faults };
        for biome in biomes {
            let read = biome.file.as_ref().map(|file| BiomeStyle::read(file.root()?, plains)).transpose();
            let styles = read.map_err(|fault| all.faults.push(fault)).ok().flatten().unwrap_or([plains; 2]);
            let indices = styles.map(|style| all.intern(style));
            all.indices.push(indices);
        }
        all
    }

    /// Whether the colours of the biome at `root` can be read.
    pub fn check(root: Node) -> PackResult<()> {
        BiomeStyle::read(root, BiomeStyle::of_plains(Sky::Overworld.usual_air())).map(drop)
    }

    /// Once there is no more room, a style is given the one that is nearest in climate.
    fn intern(&mut self, style: BiomeStyle) -> u8 {
        if self.styles.len() < MAX_STYLES && !self.styles[1..].contains(&style) {
            self.styles.push(style);
        }
        let distance = |other: &BiomeStyle| {
            let [a, b] = [style, *other].map(|style| style.place_in_colour_maps.map(i32::from));
            (style != *other, (a[0] - b[0]).abs() + (a[1] - b[1]).abs())
        };
        (1..self.styles.len()).min_by_key(|&index| distance(&self.styles[index])).unwrap_or(0) as u8
    }

    /// The index of the style that `biome` has at this x and z.
    pub fn index_at(&self, biome: BiomeId, [x, z]: [i32; 2]) -> u8 {
        let [usual, cool] = self.indices[biome.index()];
        let is_cool = usual != cool && biome_info_noise(f64::from(x) * 0.0225, f64::from(z) * 0.0225) < -0.1;
        if is_cool { cool } else { usual }
    }

    /// The colours of each style.
    pub fn colours(&self, maps: &ColourMaps) -> Vec<BiomeColours> {
        self.styles.iter().map(|style| style.colours(maps)).collect()
    }
}

impl BiomeStyle {
    fn of_plains(air: [Rgb; 3]) -> Self {
        let [grass, foliage, water] = Tint::ALL.map(Tint::in_plains);
        let (grass, foliage) = (Some(grass), Some(foliage));
        Self { place_in_colour_maps: [0; 2], grass, foliage, has_dark_grass: false, water, air }
    }

    /// The two styles of [`BiomeStyles::indices`]. `plains` has what the biome leaves out.
    fn read(root: Node, plains: Self) -> PackResult<[Self; 2]> {
        let effect = |key| root.get("effects").and_then(|effects| effects.get(key));
        let colour = |key| effect(key).map(|node| read_colour(node).map(|(colour, _)| colour)).transpose();
        let number = |key| root.get(key).map_or(Ok(0.5), Node::number).map(|number| number as f32);
        let mut air = plains.air;
        for (value, key) in air.iter_mut().zip(AIR_KEYS) {
            *value = colour(key)?.unwrap_or(*value);
        }
        let style = Self {
            place_in_colour_maps: ColourMap::place(number("temperature")?, number("downfall")?),
            grass: colour("grass_color")?,
            foliage: colour("foliage_color")?,
            has_dark_grass: false,
            water: colour("water_color")?.unwrap_or(plains.water),
            air: root.get("attributes").map_or(Ok(air), |attributes| with_attributes(air, attributes))?,
        };
        let Some(modifier) = effect("grass_color_modifier") else { return Ok([style; 2]) };
        match modifier.text()? {
            "none" => Ok([style; 2]),
            "dark_forest" => Ok([Self { has_dark_grass: true, ..style }; 2]),
            "swamp" => Ok(SWAMP_GRASS.map(|grass| Self { grass: Some(unpack_colour(grass)), ..style })),
            other => Err(modifier.fault(suggest::unknown("modifier", other, ["none", "dark_forest", "swamp"]))),
        }
    }

    fn colours(&self, maps: &ColourMaps) -> BiomeColours {
        let mut grass = self.grass.unwrap_or_else(|| maps.grass.colour(self.place_in_colour_maps));
        if self.has_dark_grass {
            grass = from_fn(|channel| grass[channel] / 2 + unpack_colour(0x28340A)[channel] / 2);
        }
        let foliage = self.foliage.unwrap_or_else(|| maps.foliage.colour(self.place_in_colour_maps));
        let [sky, fog, water_fog] = self.air;
        BiomeColours { tints: [grass, foliage, self.water], sky, fog, water_fog }
    }
}

/// With no dimension type to go by, the rock tells.
fn sky_of(dimension_type: Option<Node>, settings: &Settings) -> Sky {
    let name = match dimension_type {
        Some(root) => root.get("skybox").or(root.get("effects")).and_then(|node| node.text().ok()).unwrap_or_default(),
        None => &settings.block,
    };
    match without_namespace(name) {
        "none" | "the_nether" | "netherrack" => Sky::Nether,
        "end" | "the_end" | "end_stone" => Sky::End,
        _ => Sky::Overworld,
    }
}

fn with_attributes(mut air: [Rgb; 3], attributes: Node) -> PackResult<[Rgb; 3]> {
    for attribute in attributes.entries() {
        let key = without_namespace(attribute.key()).strip_prefix("visual/");
        if let Some(index) = AIR_KEYS.iter().position(|&known| Some(known) == key) {
            air[index] = modified(air[index], attribute)?;
        }
    }
    Ok(air)
}

/// `colour` after an attribute, which is another colour or a modifier.
fn modified(colour: Rgb, attribute: Node) -> PackResult<Rgb> {
    const MODIFIERS: [&str; 6] = ["override", "add", "subtract", "multiply", "alpha_blend", "blend_to_gray"];
    let Some(modifier) = attribute.get("modifier") else { return Ok(read_colour(attribute)?.0) };
    let argument = attribute.require("argument")?;
    let old = colour.map(f64::from);
    let (other, alpha) = if modifier.text()? == "blend_to_gray" {
        let grey = (0.3 * old[0] + 0.59 * old[1] + 0.11 * old[2]) * argument.require("brightness")?.number()?;
        ([grey; 3], argument.require("factor")?.number()?)
    } else {
        read_colour(argument).map(|(colour, alpha)| (colour.map(f64::from), f64::from(alpha) / 255.0))?
    };
    let combine: fn(f64, f64, f64) -> f64 = match modifier.text()? {
        "override" => |_, other, _| other,
        "add" => |old, other, _| old + other,
        "subtract" => |old, other, _| old - other,
        "multiply" => |old, other, _| old * other / 255.0,
        "alpha_blend" | "blend_to_gray" => |old, other, alpha| old + (other - old) * alpha,
        other => return Err(modifier.fault(suggest::unknown("modifier", other, MODIFIERS))),
    };
    Ok(from_fn(|channel| combine(old[channel], other[channel], alpha) as u8))
}

/// A colour and its alpha, from a number, from hexadecimal text, or from a list of numbers from 0 to 1.
fn read_colour(node: Node) -> PackResult<(Rgb, u8)> {
    let of_list = || {
        let numbers = node.items().ok()?.into_iter().map(|item| Some((item.number().ok()? * 255.0) as u8));
        match numbers.collect::<Option<Vec<_>>>()?[..] {
            [red, green, blue] => Some([u8::MAX, red, green, blue]),
            [red, green, blue, alpha] => Some([alpha, red, green, blue]),
            _ => None,
        }
    };
    let of_text = |text: &str| {
        let digits = text.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 8))?;
        let opaque = if digits.len() == 6 { 0xFF00_0000 } else { 0 };
        Some((u32::from_str_radix(digits, 16).ok()? | opaque).to_be_bytes())
    };
    let bytes = match node.value() {
        // The game's integers are signed, and it reads only their bits.
        Value::Number(number) => Some((*number as i64 as u32).to_be_bytes()),
        Value::Text(text) => of_text(text),
        _ => of_list(),
    };
    let [alpha, red, green, blue] = bytes.ok_or_else(|| node.expected("a colour such as \"#78a7ff\""))?;
    Ok(([red, green, blue], alpha))
}
