//! Reads what a material rule says of bare terrain: its veins, and the block that is left if no other rule applies.

use std::collections::HashSet;
use std::sync::Arc;

use super::stack::Stack;
use super::worldgen::{Function, Settings, VeinRule, block_of_state};
use crate::datapack::ids::FileKind;
use crate::datapack::json::{Node, PackResult, Value};
use crate::datapack::version::Format;

/// The most veins of one material rule.
const MAX_VEINS: usize = 64;

impl Stack {
    /// Walks the material rule of `settings` through ids and sequences, but into no condition, up to its first block.
    pub(super) fn read_material_rule(&self, settings: &mut Settings) -> PackResult<()> {
        if !self.format.is_from_26_3() {
            return Ok(());
        }
        let file = Arc::clone(&settings.files[0]);
        let mut waiting = Vec::from_iter(file.root()?.at(settings.index).get("material_rule"));
        // A rule that comes up again gives nothing new, and may be a cycle.
        let mut seen = HashSet::new();
        while let Some(rule) = waiting.pop() {
            if let Value::Text(_) = rule.value() {
                let id = rule.id()?;
                match self.file(FileKind::MaterialRule, &id) {
                    Some(file) if seen.insert(id.clone()) => {
                        settings.files.push(Arc::clone(file));
                        waiting.push(file.root()?);
                    }
                    Some(_) => {}
                    None => return Err(rule.fault(self.missing(FileKind::MaterialRule, &id))),
                }
                continue;
            }
            match rule.require_among("type", &[])?.id()?.as_str() {
                "minecraft:sequence" => waiting.extend(rule.require("sequence")?.items()?.into_iter().rev()),
                "minecraft:ore_vein" if settings.veins.len() == MAX_VEINS => {
                    return Err(rule.fault(format!("a material rule may have at most {MAX_VEINS} veins")));
                }
                "minecraft:ore_vein" => {
                    settings.veins.push(VeinRule::read(rule, settings.veins.len() + 1, self.format)?)
                }
                "minecraft:block" => {
                    if !self.format.has_default_block() {
                        settings.block = block_of_state(rule.require("result_state")?, self.format)?;
                    }
                    break;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl VeinRule {
    /// `number` tells it from the other veins of its rule.
    pub(crate) fn read(rule: Node, number: usize, format: Format) -> PackResult<Self> {
        let function = |key| Ok((format!("veins.{number}.{key}"), Function::read(rule.require(key)?, format)?));
        let block = |key| block_of_state(rule.require(key)?, format);
        Ok(Self {
            functions: [function("density")?, function("richness")?, function("filler_gap")?],
            blocks: [block("filler_block")?, block("ore_block")?, block("raw_ore_block")?],
            raw_chance: rule.require("raw_ore_chance")?.number_in(&(0.0..=1.0))? as f32,
        })
    }
}
