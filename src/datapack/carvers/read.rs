//! Reads the carvers that biomes list, in the formats from before and after 26.3.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Canyon, Carver, Carvers, Cave, Cut, Shape};
use crate::datapack::biomes::GameBiome;
use crate::datapack::findings::MAX_FINDINGS;
use crate::datapack::ids::FileKind;
use crate::datapack::json::{Node, PackFault, PackResult};
use crate::datapack::providers::{Anchor, FloatProvider, HeightProvider, IntProvider};
use crate::datapack::read::{SetOf, Stack};
use crate::suggest;

const MAX_CARVERS_OF_BIOME: usize = 256;
/// The most caves and canyons that may start in a chunk, on average. The game's overworld has 0.4.
const MAX_STARTS_PER_CHUNK: f64 = 16.0;
/// Of a thickness, or of a factor of a radius.
const MAX_SIZE: f64 = 64.0;
const MAX_LENGTH_FACTOR: f64 = 8.0;
const MAX_CLUSTERS: i64 = 256;
/// The Nether's tunnels are full of lava up to this many blocks above the world's floor.
const NETHER_LAVA_HEIGHT: i32 = 31;

impl Stack {
    pub(crate) fn carvers(&self, biomes: &[GameBiome]) -> Carvers {
        let kind = if self.format.is_from_26_3() { FileKind::Carver } else { FileKind::ConfiguredCarver };
        let mut carvers = Carvers::default();
        let mut hasher = DefaultHasher::new();
        let mut known = HashMap::new();
        for biome in biomes {
            let mut list = Vec::new();
            if let Some(set) = set_of(biome) {
                for node in self.members(set, kind, &mut carvers.faults).into_iter().take(MAX_CARVERS_OF_BIOME + 1) {
                    list.push(node.and_then(|node| {
                        *known.entry(node.identity()).or_insert_with(|| match self.carver(node) {
                            Ok(carver) => {
                                (node.source(), &carver.cut).hash(&mut hasher);
                                carvers.all.push(carver);
                                Some(carvers.all.len() - 1)
                            }
                            Err(fault) => carvers.skip(fault),
                        })
                    }));
                }
                if let Some(message) = carvers.excess(&list) {
                    carvers.skip::<()>(set.fault(message));
                    list.clear();
                }
            }
            carvers.by_biome.push(list);
        }
        carvers.by_biome.hash(&mut hasher);
        Carvers { digest: hasher.finish(), ..carvers }
    }

    fn carver(&self, node: Node) -> PackResult<Carver> {
        let is_new = self.format.is_from_26_3();
        let kind = node.require_among("type", &[])?;
        let config = if is_new { node } else { node.require("config")? };
        let name = kind.game_type()?;
        let is_nether = name == "nether_cave" && !is_new;
        let shape = match name.as_str() {
            "canyon" => Shape::Canyon(read_canyon(config, is_new)?),
            _ if name == "cave" || is_nether => Shape::Cave(read_cave(config, is_new, is_nether)?),
            other => return Err(kind.fault(suggest::unknown("type of carver", other, ["cave", "canyon"]))),
        };
        let cut = if is_new {
            let blocks = self.tag("minecraft:uncarvable", SetOf::Blocks)?;
            let blocks = blocks.unwrap_or_else(|| vec!["minecraft:bedrock".into()]);
            Cut { blocks, is_exclusion: true, lava_level: None, is_dry: false }
        } else {
            let lava_level = Anchor::read(config.require("lava_level")?)?;
            Cut {
                blocks: self.set(config.require("replaceable")?, SetOf::Blocks)?,
                is_exclusion: false,
                lava_level: Some(if is_nether { Anchor::AboveBottom(NETHER_LAVA_HEIGHT) } else { lava_level }),
                is_dry: is_nether,
            }
        };
        let probability = config.require("probability")?.number_in(&(0.0..=1.0))? as f32;
        Ok(Carver { probability, y: HeightProvider::read(config.require("y")?)?, shape, cut })
    }
}

/// Before 1.21.2 the set lies in an object, under `air`.
fn set_of(biome: &GameBiome) -> Option<Node<'_>> {
    let carvers = biome.file.as_ref()?.root().ok()?.get("carvers")?;
    let is_set = carvers.items().is_ok() || carvers.text().is_ok() || carvers.get("type").is_some();
    if is_set { Some(carvers) } else { carvers.get("air") }
}

impl Carvers {
    /// Records the fault of something that is left out.
    fn skip<T>(&mut self, fault: PackFault) -> Option<T> {
        self.faults.push(fault);
        self.faults.truncate(MAX_FINDINGS);
        None
    }

    /// Says which limit a biome's list is past, if any.
    fn excess(&self, list: &[Option<usize>]) -> Option<String> {
        let starts = |carver: &Carver| match &carver.shape {
            Shape::Cave(cave) => f64::from(carver.probability) * cave.clusters.mean(),
            Shape::Canyon(_) => carver.probability.into(),
        };
        if list.len() > MAX_CARVERS_OF_BIOME {
            return Some(format!("a biome may have at most {MAX_CARVERS_OF_BIOME} carvers"));
        }
        let starts: f64 = list.iter().flatten().map(|&index| starts(&self.all[index])).sum();
        (starts > MAX_STARTS_PER_CHUNK).then(|| {
            format!("these carvers start {starts:.0} caves in each chunk, and the limit is {MAX_STARTS_PER_CHUNK}")
        })
    }
}

fn size(node: Node, key: &str) -> PackResult<FloatProvider> {
    FloatProvider::read(node.require(key)?, MAX_SIZE)
}

/// The old types are the new one with some values fixed.
fn read_cave(config: Node, is_new: bool, is_nether: bool) -> PackResult<Cave> {
    let scale = if is_nether { 2.0 } else { 1.0 };
    let cave = Cave {
        clusters: IntProvider { min: 0, max: if is_nether { 9 } else { 14 }, draws: 3 },
        width_factor: size(config, "horizontal_radius_multiplier")?,
        height_factor: size(config, "vertical_radius_multiplier")?,
        start_height_factor: FloatProvider::Constant(if is_nether { 5.0 } else { 1.0 }),
        room_height_factor: size(config, if is_new { "room_vertical_radius_multiplier" } else { "yScale" })?,
        floor_level: FloatProvider::read(config.require("floor_level")?, 1.0)?,
        thickness: FloatProvider::Trapezoid { min: 0.0, max: 3.0 * scale, plateau: scale },
        has_thick_tunnels: !is_nether,
    };
    if !is_new {
        return Ok(cave);
    }
    let start_height = config.get("start_vertical_radius_multiplier").map(|node| FloatProvider::read(node, MAX_SIZE));
    Ok(Cave {
        clusters: IntProvider::read(config.require("count")?, 0..=MAX_CLUSTERS)?,
        start_height_factor: start_height.unwrap_or(Ok(cave.start_height_factor))?,
        thickness: size(config, "thickness")?,
        has_thick_tunnels: config.get("weird_thickness_bias").map_or(Ok(false), Node::flag)?,
        ..cave
    })
}

fn read_canyon(config: Node, is_new: bool) -> PackResult<Canyon> {
    let shape = config.require("shape")?;
    let factor = |key| Ok(shape.require(key)?.number_in(&(-MAX_SIZE..=MAX_SIZE))? as f32);
    Ok(Canyon {
        pitch: FloatProvider::read(config.require("vertical_rotation")?, f32::MAX.into())?,
        height_factor: if is_new { size(shape, "y_scale")? } else { size(config, "yScale")? },
        thickness: size(shape, "thickness")?,
        length_factor: FloatProvider::read(shape.require("distance_factor")?, MAX_LENGTH_FACTOR)?,
        width_factor: size(shape, "horizontal_radius_factor")?,
        smoothness: shape.require("width_smoothness")?.integer(1..=i32::MAX.into())? as u32,
        end_height: factor("vertical_radius_default_factor")?,
        middle_height: factor("vertical_radius_center_factor")?,
    })
}
