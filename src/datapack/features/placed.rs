//! Follows each placed feature of a biome through its modifiers and selectors, to the trees that it ends in.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::trees::read_tree;
use super::{BiomeFeatures, Floors, MAX_COUNT, NoiseCount, Planting};
use crate::datapack::biomes::GameBiome;
use crate::datapack::findings::MAX_FINDINGS;
use crate::datapack::ids::{FileKind, without_namespace};
use crate::datapack::json::{Node, PackResult};
use crate::datapack::providers::{mean_integer, weighted_items};
use crate::datapack::read::{SetOf, Stack, block_of_state};

/// How many features one placed feature may lead to, and through how many selectors.
const MAX_VISITS: usize = 4096;
const MAX_DEPTH: usize = 32;
/// The most ways to a tree in one biome.
const MAX_PLANTINGS: usize = 4096;
/// The tags of the blocks on which saplings survive, newest first.
const SOIL_TAGS: [&str; 2] = ["minecraft:supports_vegetation", "minecraft:dirt"];
/// The soil where the game's tags are not at hand.
const USUAL_SOIL: [&str; 5] = ["grass_block", "dirt", "coarse_dirt", "podzol", "mycelium"];

/// What one placed feature adds to a biome.
#[derive(Clone, Default)]
struct Outcome {
    plantings: Vec<Planting>,
    freezes: bool,
}

struct Reader<'a> {
    stack: &'a Stack,
    features: BiomeFeatures,
    hasher: DefaultHasher,
    /// The index of the soil among the grounds, once it is known.
    soil: Option<usize>,
    /// Of the placed feature that is being followed.
    outcome: Outcome,
    visits: usize,
}

impl Stack {
    pub(crate) fn biome_features(&self, biomes: &[GameBiome]) -> BiomeFeatures {
        let mut reader = Reader {
            stack: self,
            features: BiomeFeatures::default(),
            hasher: DefaultHasher::new(),
            soil: None,
            outcome: Outcome::default(),
            visits: 0,
        };
        let mut known = HashMap::new();
        let mut faults = Vec::new();
        for biome in biomes {
            let mut all = Outcome::default();
            let list = biome.file.as_ref().and_then(|file| file.root().ok()?.get("features"));
            let steps = list.map_or(Ok(Vec::new()), Node::items).map_err(|fault| faults.push(fault));
            let members =
                steps.into_iter().flatten().flat_map(|step| self.members(step, FileKind::PlacedFeature, &mut faults));
            for node in Vec::from_iter(members.flatten()) {
                let outcome = known
                    .entry(node.identity())
                    .or_insert_with(|| reader.follow(node).map_err(|fault| faults.push(fault)).unwrap_or_default());
                if all.plantings.len() + outcome.plantings.len() > MAX_PLANTINGS {
                    faults.push(node.fault(format!("a biome's features may lead to at most {MAX_PLANTINGS} trees")));
                    break;
                }
                node.source().hash(&mut reader.hasher);
                all.plantings.extend_from_slice(&outcome.plantings);
                all.freezes |= outcome.freezes;
            }
            faults.truncate(MAX_FINDINGS);
            all.plantings.len().hash(&mut reader.hasher);
            reader.features.plantings.push(all.plantings);
            reader.features.freezes.push(all.freezes);
        }
        let Reader { features, mut hasher, .. } = reader;
        (&features.trees, &features.grounds, &features.freezes).hash(&mut hasher);
        BiomeFeatures { faults, digest: hasher.finish(), ..features }
    }
}

/// The name of a type of the game. A mod's matches nothing.
fn type_of(node: Node) -> PackResult<String> {
    Ok(without_namespace(&node.require("type")?.id()?).to_owned())
}

/// The index of `item` in `list`, to which it is added if it is new.
fn intern<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl<'a> Reader<'a> {
    fn follow(&mut self, placed: Node<'a>) -> PackResult<Outcome> {
        (self.outcome, self.visits) = (Outcome::default(), 0);
        self.placed(placed, &[], 1.0)?;
        Ok(std::mem::take(&mut self.outcome))
    }

    /// `outer` is the placed features that have led here, and `share` the chance that their selectors choose this one.
    fn placed(&mut self, placed: Node<'a>, outer: &[Node<'a>], share: f64) -> PackResult<()> {
        self.visits += 1;
        if self.visits > MAX_VISITS || outer.len() > MAX_DEPTH {
            return Err(placed.fault(format!(
                "a feature holds itself, or leads to more than {MAX_VISITS} others, or nests more than {MAX_DEPTH} deep"
            )));
        }
        let kind = if self.stack.format.is_from_26_3() { FileKind::Feature } else { FileKind::ConfiguredFeature };
        let Some(placed) = self.stack.in_place_or_file(placed, FileKind::PlacedFeature)? else { return Ok(()) };
        let Some(feature) = self.stack.in_place_or_file(placed.require("feature")?, kind)? else { return Ok(()) };
        (placed.source(), feature.source()).hash(&mut self.hasher);
        let chain = [outer, &[placed]].concat();
        let config = feature.get("config").unwrap_or(feature);
        let name = type_of(feature)?;
        for (choice, chance) in self.choices(&name, config)? {
            self.placed(choice, &chain, share * chance)?;
        }
        self.outcome.freezes |= name == "freeze_top_layer";
        if let Some(tree) = read_tree(&name, config)? {
            let mut planting =
                Planting { tree: intern(&mut self.features.trees, tree), tries: share, ..Planting::default() };
            for placed in chain {
                for modifier in placed.require("placement")?.items()? {
                    self.modify(modifier, &mut planting)?;
                }
            }
            if let Some(base) = config.get("valid_base_block") {
                planting
                    .grounds
                    .push(intern(&mut self.features.grounds, vec![block_of_state(base, self.stack.format)?]));
            }
            if planting.grounds.is_empty() && name != "tree" {
                planting.grounds.push(self.soil()?);
            }
            if planting.floors.is_some() && planting.tries > 0.0 {
                self.outcome.plantings.push(planting);
            }
        }
        Ok(())
    }

    /// The placed features among which a selector chooses, each with its chance. Other features have none.
    fn choices(&self, name: &str, config: Node<'a>) -> PackResult<Vec<(Node<'a>, f64)>> {
        let mut choices = Vec::new();
        match name {
            "random_selector" => {
                let mut rest = 1.0;
                for item in config.require("features")?.items()? {
                    let chance = item.require("chance")?.number_in(&(0.0..=1.0))?;
                    choices.push((item.require("feature")?, rest * chance));
                    rest *= 1.0 - chance;
                }
                choices.push((config.require("default")?, rest));
            }
            "simple_random_selector" => {
                let mut faults = Vec::new();
                let members = self.stack.members(config.require("features")?, FileKind::PlacedFeature, &mut faults);
                if let Some(fault) = faults.into_iter().next() {
                    return Err(fault);
                }
                let chance = 1.0 / members.len() as f64;
                choices.extend(members.into_iter().flatten().map(|placed| (placed, chance)));
            }
            "random_boolean_selector" => {
                choices.extend([(config.require("feature_true")?, 0.5), (config.require("feature_false")?, 0.5)]);
            }
            "weighted_random_selector" => {
                let items = weighted_items(config.require("features")?)?;
                let total: f64 = items.iter().map(|(_, weight)| f64::from(*weight)).sum();
                choices.extend(items.into_iter().map(|(placed, weight)| (placed, f64::from(weight) / total)));
            }
            _ => {}
        }
        Ok(choices)
    }

    /// Modifiers that change neither the number of trees nor their ground are passed over.
    fn modify(&mut self, modifier: Node, planting: &mut Planting) -> PackResult<()> {
        let number = |key| modifier.require(key)?.number();
        let count = || Ok(mean_integer(modifier.require("count")?)?.max(0.0));
        match type_of(modifier)?.as_str() {
            "count" => planting.tries *= count()?,
            "count_on_every_layer" => {
                (planting.tries, planting.floors) = (planting.tries * count()?, Some(Floors::Every))
            }
            "rarity_filter" => planting.tries /= number("chance")?.max(1.0),
            "noise_threshold_count" => planting.noise_counts.push(NoiseCount::Threshold {
                level: number("noise_level")?,
                below: number("below_noise")?.max(0.0),
                above: number("above_noise")?.max(0.0),
            }),
            "noise_based_count" => planting.noise_counts.push(NoiseCount::Proportional {
                wavelength: number("noise_factor")?.abs().max(1e-3),
                offset: modifier.get("noise_offset").map_or(Ok(0.0), Node::number)?,
                ratio: number("noise_to_count_ratio")?,
            }),
            "heightmap" => planting.floors = planting.floors.or(Some(Floors::Highest)),
            "surface_water_depth_filter" => planting.max_water_depth = Some(number("max_water_depth")? as u32),
            "block_predicate_filter" => self.require_ground(modifier.require("predicate")?, planting)?,
            _ => {}
        }
        planting.tries = planting.tries.min(MAX_COUNT);
        Ok(())
    }

    fn require_ground(&mut self, predicate: Node, planting: &mut Planting) -> PackResult<()> {
        let offset = predicate.get("offset").map(Node::items).transpose()?.unwrap_or_default();
        let is_below = offset.iter().map(|number| number.number().ok()).eq([0.0, -1.0, 0.0].map(Some));
        let blocks = match type_of(predicate)?.as_str() {
            "all_of" => {
                let parts = predicate.require("predicates")?.items()?;
                return parts.into_iter().try_for_each(|part| self.require_ground(part, planting));
            }
            "would_survive" => {
                planting.grounds.push(self.soil()?);
                return Ok(());
            }
            "matching_blocks" if is_below => self.stack.set(predicate.require("blocks")?, SetOf::Blocks)?,
            "matching_block_tag" if is_below => {
                let Some(blocks) = self.stack.required_tag(predicate.require("tag")?, SetOf::Blocks)? else {
                    return Ok(());
                };
                blocks
            }
            _ => return Ok(()),
        };
        planting.grounds.push(intern(&mut self.features.grounds, blocks));
        Ok(())
    }

    fn soil(&mut self) -> PackResult<usize> {
        if let Some(index) = self.soil {
            return Ok(index);
        }
        let tagged = SOIL_TAGS.iter().find_map(|tag| self.stack.tag(tag, SetOf::Blocks).transpose()).transpose()?;
        let blocks = tagged.unwrap_or_else(|| USUAL_SOIL.map(|name| format!("minecraft:{name}")).into());
        Ok(*self.soil.insert(intern(&mut self.features.grounds, blocks)))
    }
}
