//! The graph and the symbol table of a recipe while it is being read.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use crate::datapack::{File, WORLD_BOTTOM, WORLD_TOP};
use crate::density::{Axis, Graph, NodeId, Semantics};
use crate::formula::{Callable, Formula, Scope, Signature};
use crate::noise::Seeding;
use crate::recipe::fault::Fault;
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::model::{BIOME_FUNCTION, NamedFormula, Slider};
use crate::recipe::read::limits::MAX_TERMS;
use crate::recipe::read::linked_files::LinkedFiles;
use crate::recipe::read::tables::extent::Extent;
use crate::recipe::toml::diagnostics::Diagnostics;
use crate::recipe::toml::field::Field;

/// The value of a name until its function is built, and for good if that is faulty. With it, the formulas that use a
/// faulty function are not blamed too.
pub(super) const PLACEHOLDER: f64 = 1.0;

/// The functions that have been read so far. The reader of each table adds its formulas here.
pub(crate) struct Functions<'a> {
    pub graph: Graph,
    pub scope: Scope,
    /// The recipe's own, and those of its packs.
    pub formulas: Vec<NamedFormula>,
    pub pack_usage: PackUsage,
    pub diagnostics: &'a Diagnostics<'a>,
    pub files: LinkedFiles<'a>,
    pub(super) packs: Option<&'a LoadedPacks>,
    /// The names that may not be defined again. `sea_level` is not among them.
    pub(super) declared: HashSet<String>,
    /// The size of the formulas so far.
    terms: usize,
}

/// What the world uses of its packs.
#[derive(Default)]
pub(crate) struct PackUsage {
    /// For the numbers in the functions that it uses.
    pub sliders: Vec<Slider>,
    /// The ids of the noises that those functions use.
    pub noises: HashSet<String>,
    /// The files of those functions and noises.
    pub files: Vec<Arc<File>>,
    /// The settings of Tectonic and the stand-ins that any function reads, by their names in formulas.
    pub mod_names: BTreeSet<String>,
    /// The faults of the other functions and noises.
    pub unused_faults: Vec<Fault>,
    /// The faults of the biomes, rules and features that the world is shown without.
    pub tolerated_faults: Vec<Fault>,
    /// Why the world does not have the game's surface.
    pub cover_note: Option<&'static str>,
    /// Whether a fault has asked for the game's data, which is worth saying only once.
    pub(super) has_asked_for_game: bool,
}

impl<'a> Functions<'a> {
    /// Starts with the coordinates and `sea_level`.
    pub fn new(
        extent: &Extent,
        seeding: Seeding,
        diagnostics: &'a Diagnostics<'a>,
        packs: Option<&'a LoadedPacks>,
        files: LinkedFiles<'a>,
    ) -> Self {
        let mut graph = Graph::new(match packs {
            None => Semantics::Plain,
            Some(packs) if packs.stack.format.is_from_26_3() => Semantics::GameF32,
            Some(_) => Semantics::GameF64,
        });
        let mut scope = Scope { seeding, refuses_unsorted_splines: packs.is_none(), ..Scope::default() };
        for (name, axis) in Axis::NAMED {
            scope.values.insert(name.into(), graph.coordinate(axis));
        }
        let declared = scope.values.keys().cloned().collect();
        scope.values.insert("sea_level".into(), graph.constant(extent.sea_level.into()));
        if packs.is_some_and(|packs| packs.stack.format.has_anchors_in_gradients()) {
            for (name, y) in [(WORLD_BOTTOM, extent.min_y), (WORLD_TOP, extent.ceiling() - 1)] {
                scope.values.insert(name.into(), graph.constant(y.into()));
            }
        }
        Self {
            graph,
            scope,
            formulas: Vec::new(),
            pack_usage: PackUsage::default(),
            diagnostics,
            files,
            packs,
            declared,
            terms: 0,
        }
    }

    /// The node of the coordinate, parameter or function with exactly this name.
    pub fn node(&self, name: &str) -> Option<NodeId> {
        self.scope.values.get(name).copied()
    }

    pub fn define_param(&mut self, field: &Field, value: f64) {
        self.declare(field, self.full_name(field.name), value);
    }

    /// Adds the formula or the number in `field` to the graph.
    pub fn lower(&mut self, field: &Field) -> Option<NodeId> {
        let formula = parse_formula(field)?;
        if !self.count_terms(&formula) || self.diagnostics.is_full() {
            return None;
        }
        match formula.lower(&mut self.graph, &self.scope) {
            Ok(node) => Some(node),
            Err(error) => field.fail_within(&error.span, error.message),
        }
    }

    /// Makes `name` stand for a number. It is a fault of `field` if the name is taken.
    pub(super) fn declare(&mut self, field: &Field, name: &str, value: f64) {
        self.claim(field, name);
        self.scope.values.insert(name.into(), self.graph.constant(value));
    }

    /// [`Self::declare`], for a function with arguments.
    pub(super) fn declare_callable(&mut self, field: &Field, signature: &Signature) {
        let Signature { name, parameters } = signature;
        self.claim(field, name);
        if self.scope.noises.contains_key(name) {
            field.fail_name(format!("`{name}` is already a noise"));
        } else if ["density", "sea_level", BIOME_FUNCTION].contains(&name.as_str()) {
            field.fail_name(format!("the world reads `{name}` itself, so it takes no arguments; write `{name} = …`"));
        } else if let Some(repeated) = signature.repeated_parameter() {
            field.fail_name(format!("two of its arguments are called `{repeated}`"));
        }
        self.scope.callables.insert(name.clone(), Callable::placeholder(parameters.clone(), PLACEHOLDER));
    }

    fn claim(&mut self, field: &Field, name: &str) {
        if !self.declared.insert(name.into()) {
            field.fail_name(format!("`{name}` is already a coordinate, a parameter or a function"));
        }
    }

    /// The name that an entry of the recipe defines: its own, or the id of the pack function that it replaces.
    pub(super) fn full_name<'n>(&self, name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        self.packs.and_then(|packs| packs.function_name(name)).unwrap_or(name)
    }

    /// Adds `formula` to the count of terms, and returns whether that is within the limit. Passing the limit is
    /// a fault.
    pub(super) fn count_terms(&mut self, formula: &Formula) -> bool {
        let had_room = self.terms <= MAX_TERMS;
        self.terms += formula.terms();
        let has_room = self.terms <= MAX_TERMS;
        if had_room && !has_room {
            self.diagnostics.add("", format!("the formulas of a world may have at most {MAX_TERMS} terms in all"));
        }
        has_room
    }
}

/// Parses a field that holds a formula or a number.
pub(super) fn parse_formula(field: &Field) -> Option<Formula> {
    let Some(text) = field.as_formula() else { return field.number().map(Formula::of_number) };
    match Formula::parse(text) {
        Ok(formula) => Some(formula),
        Err(error) => field.fail_within(&error.span, error.message),
    }
}
