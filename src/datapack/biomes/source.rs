//! Reads a dimension's biome source: which biomes it has, and how it lays them out.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use super::biome::{BiomeId, GameBiome};
use super::built_in::{self, NamedBox};
use super::climate::{AXES, ClimateBox, Entry, quantised};
use super::list::ParameterList;
use crate::datapack::carvers::Carvers;
use crate::datapack::features::BiomeFeatures;
use crate::datapack::findings::MAX_FINDINGS;
use crate::datapack::ids::{FileKind, OVERWORLD};
use crate::datapack::json::{Node, PackFault, PackResult, Value};
use crate::datapack::read::{Choice, SetOf, Settings, Stack};
use crate::suggest;

/// The most biomes of one source.
const MAX_BIOMES: usize = 4096;
/// The keys of an entry's `parameters`, in the order of the axes.
pub(crate) const PARAMETERS: [&str; AXES] =
    ["temperature", "humidity", "continentalness", "erosion", "depth", "weirdness", "offset"];
/// In the order of [`Layout::end_biome`].
const END_BIOMES: [&str; 5] = ["the_end", "end_highlands", "end_midlands", "small_end_islands", "end_barrens"];

/// The biomes of one dimension.
#[derive(Debug)]
pub(crate) struct BiomeSource {
    /// Indexed by [`BiomeId`]. There is at least one.
    pub biomes: Vec<GameBiome>,
    pub layout: Layout,
    pub carvers: Carvers,
    pub features: BiomeFeatures,
    /// Of the biomes that are missing or faulty.
    pub faults: Vec<PackFault>,
    /// Equal for sources that give the same biomes, with the same files.
    pub digest: u64,
}

#[derive(Debug)]
pub(crate) enum Layout {
    /// The biomes in turn, in squares of 2^`shift` cells. With one biome, that is everywhere.
    Checkerboard { shift: u32 },
    /// By the router's `erosion`, at the middle of each chunk.
    End,
    /// By climate.
    MultiNoise(Box<ParameterList>),
}

/// The file and the place of a source's generator, or else its usual dimension and 0.
type SourceKey = (String, usize);

/// Each source of a stack that has been read.
#[derive(Debug, Default)]
pub(crate) struct BiomeSourceCache(Mutex<HashMap<SourceKey, PackResult<Arc<BiomeSource>>>>);

impl Layout {
    /// The biome of a chunk of the End, given the `erosion` at its middle.
    pub fn end_biome([x, z]: [i32; 2], erosion: f64) -> BiomeId {
        BiomeId(match erosion {
            _ if i64::from(x).pow(2) + i64::from(z).pow(2) <= 4096 => 0,
            _ if erosion > 0.25 => 1,
            _ if erosion >= -0.0625 => 2,
            _ if erosion < -0.21875 => 3,
            _ => 4,
        })
    }
}

impl BiomeSource {
    pub fn find(&self, id: &str) -> Option<BiomeId> {
        (0..).zip(&self.biomes).find(|(_, biome)| biome.id == id).map(|(index, _)| BiomeId(index))
    }
}

impl Stack {
    /// The biomes of the dimension that `settings` belong to. Settings that were opened by themselves take those of a
    /// dimension that has them, or else of the overworld.
    pub(crate) fn biome_source(&self, settings: &Settings) -> PackResult<Arc<BiomeSource>> {
        let of_dimension =
            |id: &str| self.settings(Choice::Dimension(id)).ok().filter(|other| other.dimension.is_some());
        let host = if settings.dimension.is_none() && settings.generator.is_none() {
            let mut dimensions = self.dimension_ids().into_iter().filter_map(|id| of_dimension(&id));
            dimensions
                .find(|other| Arc::ptr_eq(&other.files[0], &settings.files[0]))
                .or_else(|| of_dimension(OVERWORLD))
        } else {
            None
        };
        let Settings { generator, dimension, .. } = host.as_ref().unwrap_or(settings);
        let dimension = dimension.as_deref().unwrap_or(OVERWORLD);
        let key = generator.as_ref().map_or((dimension.into(), 0), |(file, index)| (file.origin.clone(), *index));
        let mut cache = self.biome_sources.0.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || {
            let mut reader =
                Reader { stack: self, ids: Vec::new(), indices: HashMap::new(), hasher: DefaultHasher::new() };
            let (layout, node) = match generator {
                Some((file, index)) => {
                    let node = file.root()?.at(*index).require("biome_source")?;
                    (reader.layout(node)?, Some(node))
                }
                None => (reader.usual_layout(dimension)?, None),
            };
            Ok(Arc::new(reader.finish(layout, node)))
        };
        cache.entry(key).or_insert_with(read).clone()
    }
}

/// The biomes that a source has named so far.
struct Reader<'a> {
    stack: &'a Stack,
    /// Each with its first place in a file, if it has one.
    ids: Vec<(String, Option<Node<'a>>)>,
    indices: HashMap<String, BiomeId>,
    hasher: DefaultHasher,
}

impl<'a> Reader<'a> {
    fn layout(&mut self, source: Node<'a>) -> PackResult<Layout> {
        let kind = source.require_among("type", &[])?;
        match kind.game_type()?.as_str() {
            "fixed" => self.checkerboard(source.require("biome")?, 0),
            "checkerboard" => {
                let scale = source.get("scale").map_or(Ok(2), |field| field.integer(0..=62))?;
                self.checkerboard(source.require("biomes")?, (scale as u32 + 2) % 32)
            }
            "the_end" => self.usual_layout("minecraft:the_end"),
            "multi_noise" => match source.get("preset").filter(|_| source.get("biomes").is_none()) {
                Some(preset) => self.preset(preset),
                None => self.own_list(source.require("biomes")?),
            },
            other => {
                Err(kind.fault(suggest::unknown("type", other, ["fixed", "checkerboard", "the_end", "multi_noise"])))
            }
        }
    }

    fn usual_layout(&mut self, dimension: &str) -> PackResult<Layout> {
        match dimension {
            "minecraft:the_end" => {
                END_BIOMES.iter().try_for_each(|name| self.intern(format!("minecraft:{name}"), None).map(drop))?;
                Ok(Layout::End)
            }
            "minecraft:the_nether" => self.built_in_list(built_in::nether()),
            _ => self.built_in_list(built_in::overworld(self.stack.format)),
        }
    }

    fn checkerboard(&mut self, set: Node<'a>, shift: u32) -> PackResult<Layout> {
        for id in self.stack.set(set, SetOf::Files(FileKind::Biome))? {
            self.intern(id, Some(set))?;
        }
        shift.hash(&mut self.hasher);
        if self.ids.is_empty() {
            Err(set.fault("expected at least one biome"))
        } else {
            Ok(Layout::Checkerboard { shift })
        }
    }

    /// `preset` names a built-in list, or a file that does.
    fn preset(&mut self, mut preset: Node<'a>) -> PackResult<Layout> {
        if let Some(file) = self.stack.file(FileKind::ParameterList, &preset.id()?) {
            preset = file.root()?.require("preset")?;
        }
        match preset.id()?.as_str() {
            OVERWORLD => self.usual_layout(OVERWORLD),
            "minecraft:nether" => self.usual_layout("minecraft:the_nether"),
            other => Err(preset.fault(self.stack.missing(FileKind::ParameterList, other))),
        }
    }

    fn built_in_list(&mut self, boxes: Vec<NamedBox>) -> PackResult<Layout> {
        let entry = |(bounds, name)| Ok(Entry { bounds, biome: self.intern(format!("minecraft:{name}"), None)? });
        let entries = boxes.into_iter().map(entry).collect::<PackResult<_>>()?;
        Ok(self.multi_noise(entries))
    }

    fn own_list(&mut self, list: Node<'a>) -> PackResult<Layout> {
        let mut entries = Vec::new();
        for item in list.items()? {
            let (biome, parameters) = (item.require("biome")?, item.require("parameters")?);
            let mut ranges = [[0; 2]; AXES];
            for (range, key) in ranges.iter_mut().zip(PARAMETERS) {
                *range = climate_range(parameters.require(key)?)?.map(|end| quantised(end as f32));
            }
            entries
                .push(Entry { bounds: ClimateBox::of_ranges(ranges), biome: self.intern(biome.id()?, Some(biome))? });
        }
        if entries.is_empty() { Err(list.fault("expected at least one biome")) } else { Ok(self.multi_noise(entries)) }
    }

    fn multi_noise(&mut self, entries: Vec<Entry>) -> Layout {
        entries.hash(&mut self.hasher);
        Layout::MultiNoise(Box::new(ParameterList::new(entries, self.stack.format.biome_tree_branching())))
    }

    fn intern(&mut self, id: String, place: Option<Node<'a>>) -> PackResult<BiomeId> {
        if let Some(&known) = self.indices.get(&id) {
            return Ok(known);
        }
        if let Some(place) = place.filter(|_| self.ids.len() == MAX_BIOMES) {
            return Err(place.fault(format!("a dimension may have at most {MAX_BIOMES} biomes")));
        }
        let biome = BiomeId(self.ids.len() as u16);
        self.indices.insert(id.clone(), biome);
        self.ids.push((id, place));
        Ok(biome)
    }

    /// `source` is where a biome that has no place of its own is blamed.
    fn finish(mut self, layout: Layout, source: Option<Node>) -> BiomeSource {
        let mut faults = Vec::new();
        let mut biomes = Vec::new();
        for (id, place) in self.ids {
            let file = self.stack.file(FileKind::Biome, &id);
            (&id, file.map(|file| &file.text)).hash(&mut self.hasher);
            match (file.map(|file| GameBiome::read(&id, file)), place.or(source)) {
                (Some(Ok(biome)), _) => {
                    biomes.push(biome);
                    continue;
                }
                (Some(Err(fault)), _) => faults.push(fault),
                (None, Some(place)) if faults.len() < MAX_FINDINGS && !self.stack.needs_game_for(&id) => {
                    faults.push(place.fault(self.stack.missing(FileKind::Biome, &id)))
                }
                (None, _) => {}
            }
            biomes.push(GameBiome::missing(id));
        }
        let (carvers, features) = (self.stack.carvers(&biomes), self.stack.biome_features(&biomes));
        BiomeSource { biomes, layout, carvers, features, faults, digest: self.hasher.finish() }
    }
}

/// Spelled `n`, `[min, max]` or `{"min": min, "max": max}`.
pub(crate) fn climate_range(node: Node) -> PackResult<[f64; 2]> {
    let [min, max] = match node.value() {
        Value::Object(_) => [node.require("min")?, node.require("max")?],
        Value::List(_) => node.items()?.try_into().map_err(|_| node.fault("expected [min, max]"))?,
        _ => [node; 2],
    };
    let lowest = min.number_in(&(-2.0..=2.0))?;
    Ok([lowest, max.number_in(&(lowest..=2.0))?])
}
