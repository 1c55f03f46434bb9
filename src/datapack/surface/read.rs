//! Reads a tree of surface rules into a list of steps. It keeps a stack of its own, since ids let rules nest without end.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Condition, Step, SurfaceRules, Threshold};
use crate::datapack::biomes::BiomeSource;
use crate::datapack::findings::MAX_FINDINGS;
use crate::datapack::ids::FileKind;
use crate::datapack::json::{File, Node, PackResult, Value};
use crate::datapack::providers::{Anchor, WorldHeights, offset};
use crate::datapack::read::{SetOf, Settings, Stack, block_of_state};

/// The most rules and conditions, where one in a file of its own counts each time that it is used.
const MAX_RULES: usize = 100_000;

enum Task<'a> {
    /// With how much of [`Reader::path`] leads to it.
    Rule(Node<'a>, usize),
    /// Ends the [`Step::If`] with this index.
    Close(usize),
}

struct Reader<'a> {
    stack: &'a Stack,
    biomes: &'a BiomeSource,
    heights: &'a WorldHeights,
    rules: SurfaceRules,
    tasks: Vec<Task<'a>>,
    /// The files that ids have led to on the way to the present rule, outermost first.
    path: Vec<&'a Arc<File>>,
    visits: usize,
}

impl Stack {
    /// The rule of `settings`, in a world with these heights.
    pub(crate) fn surface_rules(
        &self,
        settings: &Settings,
        biomes: &BiomeSource,
        heights: &WorldHeights,
    ) -> SurfaceRules {
        let key = if self.format.is_from_26_3() { "material_rule" } else { "surface_rule" };
        let root = settings.files[0].root().ok().and_then(|root| root.at(settings.index).get(key));
        let tasks = Vec::from_iter(root.map(|rule| Task::Rule(rule, 0)));
        let mut reader =
            Reader { stack: self, biomes, heights, rules: SurfaceRules::default(), tasks, path: Vec::new(), visits: 0 };
        while let Some(task) = reader.tasks.pop() {
            match task {
                Task::Rule(..) if reader.visits > MAX_RULES => {}
                Task::Rule(rule, depth) => {
                    reader.path.truncate(depth);
                    if let Err(fault) = reader.rule(rule) {
                        reader.rules.faults.push(fault);
                        reader.rules.faults.truncate(MAX_FINDINGS);
                    }
                }
                Task::Close(index) => {
                    let count = reader.rules.steps.len();
                    if let Step::If { end, .. } = &mut reader.rules.steps[index] {
                        *end = count;
                    }
                }
            }
        }
        reader.rules
    }
}

/// The index of `id` in `ids`, to which it is added if it is new.
fn intern(ids: &mut Vec<String>, id: String) -> usize {
    ids.iter().position(|known| *known == id).unwrap_or_else(|| {
        ids.push(id);
        ids.len() - 1
    })
}

impl<'a> Reader<'a> {
    /// `node`, or if that is an id, the file that it leads to.
    fn resolved(&mut self, mut node: Node<'a>, kind: FileKind) -> PackResult<Node<'a>> {
        loop {
            self.visits += 1;
            if self.visits > MAX_RULES {
                return Err(node.fault(format!("there are more than {MAX_RULES} rules and conditions")));
            }
            let Value::Text(_) = node.value() else { return Ok(node) };
            let id = node.id()?;
            let file = self.stack.file(kind, &id).ok_or_else(|| node.fault(self.stack.missing(kind, &id)))?;
            if self.path.iter().any(|outer| Arc::ptr_eq(outer, file)) {
                return Err(node.fault(format!("the {} `{id}` holds itself", kind.noun())));
            }
            self.path.push(file);
            node = file.root()?;
        }
    }

    fn rule(&mut self, rule: Node<'a>) -> PackResult<()> {
        let rule = self.resolved(rule, FileKind::MaterialRule)?;
        let depth = self.path.len();
        let kind = rule.require_among("type", &[])?;
        let step = match kind.game_type()?.as_str() {
            "sequence" => {
                let items = rule.require("sequence")?.items()?;
                self.tasks.extend(items.into_iter().rev().map(|item| Task::Rule(item, depth)));
                return Ok(());
            }
            "condition" => {
                let (condition, is_negated) = self.condition(rule.require("if_true")?)?;
                self.tasks.extend([Task::Close(self.rules.steps.len()), Task::Rule(rule.require("then_run")?, depth)]);
                Step::If { condition, is_negated, end: 0 }
            }
            "block" => Step::Block(intern(
                &mut self.rules.blocks,
                block_of_state(rule.require("result_state")?, self.stack.format)?,
            )),
            "bandlands" => Step::Bands,
            "ore_vein" => Step::Vein,
            other => return Err(kind.fault(format!("unknown type of rule `{other}`"))),
        };
        self.rules.steps.push(step);
        self.rules.places.push((Arc::clone(rule.file), rule.index));
        Ok(())
    }

    /// The condition within any number of `not`, and whether that number is odd.
    fn condition(&mut self, mut node: Node<'a>) -> PackResult<(Condition, bool)> {
        let mut is_negated = false;
        loop {
            node = self.resolved(node, FileKind::MaterialCondition)?;
            let kind = node.require_among("type", &[])?;
            match kind.game_type()?.as_str() {
                "not" => (node, is_negated) = (node.require("invert")?, !is_negated),
                name => return Ok((self.plain_condition(node, name)?, is_negated)),
            }
        }
    }

    fn plain_condition(&mut self, node: Node, name: &str) -> PackResult<Condition> {
        let height = |key| Anchor::read(node.require(key)?).map(|anchor| anchor.y(self.heights));
        let threshold = |offset| {
            let soil_depths = node.require("surface_depth_multiplier")?.integer(-20..=20)? as i32;
            Ok(Threshold { offset, soil_depths, adds_stone_depth: node.require("add_stone_depth")?.flag()? })
        };
        Ok(match name {
            "biome" => {
                let ids = self.stack.set(node.require("biome_is")?, SetOf::Files(FileKind::Biome))?;
                let ids: HashSet<_> = ids.into_iter().collect();
                Condition::Biome(self.biomes.biomes.iter().map(|biome| ids.contains(&biome.id)).collect())
            }
            "y_above" => Condition::YAbove(threshold(height("anchor")?)?),
            "water" => Condition::Water(threshold(offset(node.require("offset")?)?)?),
            "stone_depth" => Condition::StoneDepth {
                is_ceiling: node.require("surface_type")?.text()? == "ceiling",
                offset: offset(node.require("offset")?)?,
                adds_soil_depth: node.require("add_surface_depth")?.flag()?,
                secondary_range: offset(node.require("secondary_depth_range")?)?,
            },
            "above_preliminary_surface" => Condition::AbovePreliminarySurface,
            "hole" => Condition::Hole,
            "steep" => Condition::Steep,
            "temperature" => Condition::Freezing,
            "noise_threshold" => {
                let field = node.require("noise")?;
                let id = field.id()?;
                if !self.stack.noises.contains_key(&id) {
                    return Err(field.fault(self.stack.missing(FileKind::Noise, &id)));
                }
                Condition::Noise {
                    range: [node.require("min_threshold")?.number()?, node.require("max_threshold")?.number()?]
                        .map(f64::to_bits),
                    is_3d: node.get("is_3d").map_or(Ok(false), Node::flag)?,
                    noise: intern(&mut self.rules.noises, id),
                }
            }
            "vertical_gradient" => Condition::Gradient {
                heights: height("true_at_and_below")?..height("false_at_and_above")?,
                random: intern(&mut self.rules.random_names, node.require("random_name")?.id()?),
            },
            other => return Err(node.fault(format!("unknown type of condition `{other}`"))),
        })
    }
}
