//! Builds a recipe's graph from its parameters, its formulas and the functions of its packs, in the
//! order in which they need each other.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::limits::MAX_TERMS;
use crate::datapack::{File, FileKind, Function, MAX_DEPTH, PackFault, Stack};
use crate::density::{Axis, Graph, NodeId};
use crate::formula::{Formula, Scope, Span, by_name_or_id};
use crate::noise::Seeding;
use crate::recipe::fault::Fault;
use crate::recipe::minecraft::read::constants::apply_constants;
use crate::recipe::minecraft::read::source::LoadedPacks;
use crate::recipe::model::{NamedFormula, Slider};
use crate::recipe::toml::diagnostics::{Diagnostics, MAX_FAULTS};
use crate::recipe::toml::field::Field;

const COORDINATES: [(&str, Axis); 3] = [("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)];

pub(crate) struct Functions<'a> {
    pub graph: Graph,
    pub scope: Scope,
    /// The recipe's own, and those of its packs.
    pub formulas: Vec<NamedFormula>,
    /// For the numbers of the pack functions that the world uses.
    pub sliders: Vec<Slider>,
    /// The names of the noises that those functions use.
    pub used_noises: HashSet<String>,
    /// The files of those functions and noises.
    pub used_files: Vec<Arc<File>>,
    pub unused_faults: Vec<Fault>,
    /// The names that may not be defined again. `sea_level` is not among them.
    taken: HashSet<String>,
    pub diagnostics: &'a Diagnostics<'a>,
    packs: Option<&'a LoadedPacks>,
    /// Whether the game's data has been asked for, which is worth saying only once.
    wants_game: bool,
    /// The size of the formulas so far.
    terms: usize,
}

/// A function that a table other than `[functions]` stands for.
pub(crate) struct Derived<'a> {
    pub name: String,
    /// What is blamed for its faults.
    pub field: Field<'a>,
    /// Its formula, unless that is the field's.
    pub formula: Option<Formula>,
}

/// A named function, waiting for its turn.
struct Definition<'a> {
    name: &'a str,
    origin: Origin<'a>,
    /// `None` if it is faulty.
    formula: Option<Cow<'a, Formula>>,
    sliders: Vec<Slider>,
}

enum Origin<'a> {
    Recipe(&'a Field<'a>),
    Pack(&'a Function),
    FaultyFile(&'a PackFault),
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    Open,
    /// With how deep its JSON nests, references included.
    Built(usize),
    Faulty,
}

/// A function on the path of the walk.
struct Visit<'a> {
    index: usize,
    references: Vec<(&'a str, &'a Span)>,
    depth: usize,
    is_sound: bool,
}

impl<'a> Functions<'a> {
    pub fn new(
        sea_level: f64,
        seeding: Seeding,
        diagnostics: &'a Diagnostics<'a>,
        packs: Option<&'a LoadedPacks>,
    ) -> Self {
        let (mut graph, mut scope) = (Graph::default(), Scope { seeding, ..Scope::default() });
        scope.values.extend(COORDINATES.map(|(name, axis)| (name.into(), graph.coordinate(axis))));
        let taken = scope.values.keys().cloned().collect();
        scope.values.insert("sea_level".into(), graph.constant(sea_level));
        let (formulas, sliders, used_noises, used_files, unused_faults) = Default::default();
        Self {
            graph,
            scope,
            formulas,
            sliders,
            used_noises,
            used_files,
            unused_faults,
            taken,
            diagnostics,
            packs,
            wants_game: false,
            terms: 0,
        }
    }

    pub fn define_param(&mut self, field: &Field, value: f64) {
        self.declare(field, self.full_name(field.name), value);
    }

    fn declare(&mut self, field: &Field, name: &str, value: f64) {
        if !self.taken.insert(name.into()) {
            field.fail_name(format!("`{name}` is already a coordinate, a parameter or a function"));
        }
        self.scope.values.insert(name.into(), self.graph.constant(value));
    }

    fn stack(&self) -> Option<&'a Stack> {
        self.packs.map(|packs| &*packs.stack)
    }

    /// The name that an entry of the recipe defines: its own, or the id of the function that it replaces.
    fn full_name<'n>(&self, name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        self.name_in_pack(name).unwrap_or(name)
    }

    fn name_in_pack(&self, name: &str) -> Option<&'a str> {
        let LoadedPacks { stack, settings } = self.packs?;
        let routed = |name: &str| settings.router.iter().map(|&(field, _)| field).find(|&field| field == name);
        let in_pack = |name: &str| routed(name).or(stack.functions.get_key_value(name).map(|(id, _)| &**id));
        by_name_or_id(name, in_pack)
    }

    /// Whether `density` stands for the packs' `final_density`, as it does unless the recipe defines it.
    fn borrows_density(&self) -> bool {
        self.packs.is_some() && !self.taken.contains("density")
    }

    /// Defines every entry of `[functions]` and every function of the packs. `constants` change the latter.
    pub fn define_all(&mut self, fields: &'a [Field<'a>], derived: &'a [Derived<'a>], constants: &[Field]) {
        let mut definitions = Vec::new();
        for field in fields {
            // Until a function is built, and for good if it is faulty, its name stands for a number.
            let name = self.full_name(field.name);
            self.declare(field, name, 1.0);
            let formula = parse(field).map(Cow::Owned);
            definitions.push(Definition { name, origin: Origin::Recipe(field), formula, sliders: Vec::new() });
        }
        for Derived { name, field, formula } in derived {
            self.declare(field, name, 1.0);
            let formula = formula.clone().or_else(|| parse(field));
            let (origin, formula) = (Origin::Recipe(field), formula.map(Cow::Owned));
            definitions.push(Definition { name, origin, formula, sliders: Vec::new() });
        }
        let mut constants: HashMap<_, _> = constants.iter().map(|table| (self.full_name(table.name), table)).collect();
        let mut define = |name: &'a str, function: Result<&'a Function, &'a PackFault>| {
            let changes = constants.remove(name);
            let (formula, sliders) = function.ok().map(|function| apply_constants(name, function, changes)).unzip();
            let origin = function.map_or_else(Origin::FaultyFile, Origin::Pack);
            (!self.taken.contains(name)).then(|| Definition {
                name,
                origin,
                formula,
                sliders: sliders.unwrap_or_default(),
            })
        };
        let router = self.packs.iter().flat_map(|packs| &packs.settings.router);
        definitions.extend(router.filter_map(|(name, function)| define(name, Ok(function))));
        let roots = definitions.len();
        let files = self.packs.iter().flat_map(|packs| &packs.stack.functions);
        definitions.extend(files.filter_map(|(id, function)| define(id, function.as_ref())));
        // With packs, the constants of a function that they lack are set aside.
        for table in constants.values().filter(|_| self.packs.is_none()) {
            table.fail_name("only a world with a `[source]` has pack functions to change");
        }
        if !definitions.iter().flat_map(|definition| &definition.formula).all(|formula| self.admits(formula)) {
            return;
        }

        let mut indices: HashMap<_, _> =
            definitions.iter().zip(0..).map(|(entry, index)| (entry.name, index)).collect();
        indices
            .extend(indices.get("final_density").filter(|_| self.borrows_density()).map(|&index| ("density", index)));
        let mut states = vec![State::Waiting; definitions.len()];
        (0..roots).for_each(|root| self.define_from(root, &definitions, &indices, &mut states, true));
        let is_used: Vec<_> = states.iter().map(|&state| state != State::Waiting).collect();
        (roots..definitions.len())
            .for_each(|other| self.define_from(other, &definitions, &indices, &mut states, false));

        let mut definitions: Vec<_> = definitions.into_iter().zip(is_used).collect();
        definitions.drain(fields.len()..fields.len() + derived.len());
        for (mut definition, is_used) in definitions {
            if is_used {
                self.record_use(&mut definition);
            }
            let (name, is_own) = (definition.name.into(), matches!(definition.origin, Origin::Recipe(_)));
            let is_in_pack = self.name_in_pack(definition.name).is_some();
            let named = |formula| NamedFormula { name, formula, is_own, is_in_pack, is_used };
            self.formulas.extend(definition.formula.map(Cow::into_owned).map(named));
        }
        let noises = self.stack().into_iter().flat_map(|stack| &stack.noises);
        for fault in noises.filter_map(|(_, noise)| noise.as_ref().err()) {
            self.fail_in_pack(fault, false);
        }
    }

    /// Whether there is room for `formula` too. The first that finds none is reported.
    fn admits(&mut self, formula: &Formula) -> bool {
        let had_room = self.terms <= MAX_TERMS;
        self.terms += formula.terms();
        if had_room && self.terms > MAX_TERMS {
            self.diagnostics.add(
                "",
                None,
                format!("the formulas of a world may have at most {MAX_TERMS} terms in all"),
            );
        }
        self.terms <= MAX_TERMS
    }

    /// Whether no more faults would be listed. Describing one takes time.
    fn has_enough_faults(&self, is_used: bool) -> bool {
        MAX_FAULTS <= self.diagnostics.len() + if is_used { 0 } else { self.unused_faults.len() }
    }

    /// A depth-first walk on a stack of its own: chains of functions may be of any length.
    fn define_from(
        &mut self,
        first: usize,
        all: &[Definition],
        indices: &HashMap<&str, usize>,
        states: &mut [State],
        is_used: bool,
    ) {
        let visit = |index: usize, scope: &Scope| {
            let mut references =
                all[index].formula.as_ref().map(|formula| formula.references(scope)).unwrap_or_default();
            references.reverse();
            Visit { index, references, depth: 0, is_sound: true }
        };
        let mut path = Vec::from_iter((states[first] == State::Waiting).then(|| visit(first, &self.scope)));
        while let Some(mut here) = path.pop().filter(|_| self.diagnostics.len() < MAX_FAULTS) {
            let definition = &all[here.index];
            states[here.index] = State::Open;
            let Some(&(name, span)) = here.references.last() else {
                let node = here.is_sound.then(|| self.build_named(definition, is_used)).flatten();
                states[here.index] = node.map_or(State::Faulty, |_| State::Built(here.depth));
                continue;
            };
            let fault = match (
                by_name_or_id(name, |name| indices.get(name)).map(|&needed| (needed, states[needed])),
                &definition.origin,
            ) {
                (Some((needed, State::Waiting)), _) => {
                    path.extend([here, visit(needed, &self.scope)]);
                    continue;
                }
                (Some((needed, State::Open)), _) => {
                    let steps = path.iter().chain([&here]).map(|step| step.index);
                    let circle = steps.skip_while(|&step| step != needed).take(20).map(|step| all[step].name);
                    Some(format!(
                        "`{name}` depends on itself: {}",
                        circle.chain([name]).collect::<Vec<_>>().join(" → ")
                    ))
                }
                (Some((needed, State::Faulty)), _) => {
                    // Only the recipe's own functions have stand-ins.
                    here.is_sound &= matches!(all[needed].origin, Origin::Recipe(_));
                    None
                }
                (Some((_, State::Built(depth))), Origin::Pack(function)) => {
                    here.depth = here.depth.max(function.depth(span) + 1 + depth);
                    (here.depth > MAX_DEPTH)
                        .then(|| format!("with its references, it nests more than {MAX_DEPTH} deep"))
                }
                (None, Origin::Pack(_)) if !self.scope.values.contains_key(name) => {
                    here.is_sound = false;
                    self.missing(FileKind::Function, name, is_used)
                }
                _ => None,
            };
            if let Some(message) = fault {
                here.is_sound = false;
                self.fail(definition, span, message, is_used);
            }
            here.references.pop();
            path.push(here);
        }
    }

    /// What to say about a reference that leads nowhere, if anything.
    fn missing(&mut self, kind: FileKind, id: &str, is_used: bool) -> Option<String> {
        let stack = self.stack()?;
        let is_news = !stack.needs_game_for(id) || (is_used && !std::mem::replace(&mut self.wants_game, true));
        let message = || [vec![stack.missing(kind, id)], stack.notes_on_patches()].concat().join("; ");
        (is_news && !self.has_enough_faults(is_used)).then(message)
    }

    fn build_named(&mut self, definition: &Definition, is_used: bool) -> Option<NodeId> {
        if let Origin::FaultyFile(fault) = definition.origin {
            self.fail_in_pack(fault, is_used);
        }
        let formula = definition.formula.as_ref()?;
        let mut noises = formula.noises(&self.scope).into_iter();
        if let Some(stack) = self.stack()
            && let Some((id, span)) = noises.find(|(id, _)| id.contains(':') && !self.scope.noises.contains_key(*id))
        {
            match stack.noises.get(id) {
                Some(Err(fault)) => self.fail_in_pack(fault, is_used),
                _ => self
                    .missing(FileKind::Noise, id, is_used)
                    .map(|message| self.fail(definition, span, message, is_used))?,
            }
            return None;
        }
        let lowered = formula.lower(&mut self.graph, &self.scope);
        let node = lowered.map_err(|error| self.fail(definition, &error.span, error.message, is_used)).ok()?;
        self.scope.values.insert(definition.name.into(), node);
        if self.borrows_density() && definition.name == "final_density" {
            self.scope.values.insert("density".into(), node);
        }
        Some(node)
    }

    fn record_use(&mut self, definition: &mut Definition) {
        let Some(stack) = self.stack() else { return };
        if let Origin::Pack(function) = definition.origin {
            self.used_files.push(Arc::clone(&function.file));
        }
        for (name, _) in definition.formula.iter().flat_map(|formula| formula.noises(&self.scope)) {
            if let Some((id, _)) = by_name_or_id(name, |id| stack.noises.get_key_value(id)) {
                self.used_noises.insert(id.clone());
                self.used_files.extend(stack.file(FileKind::Noise, id).cloned());
            }
        }
        self.sliders.append(&mut definition.sliders);
    }

    fn fail(&mut self, definition: &Definition, span: &Span, message: String, is_used: bool) {
        match definition.origin {
            _ if self.has_enough_faults(is_used) => {}
            Origin::Recipe(field) => _ = field.fail_within::<()>(span, message),
            Origin::Pack(function) => self.fail_in_pack(&function.fault(span, message), is_used),
            Origin::FaultyFile(fault) => self.fail_in_pack(fault, is_used),
        }
    }

    fn fail_in_pack(&mut self, fault: &PackFault, is_used: bool) {
        if is_used {
            self.diagnostics.push(fault.clone().into());
        } else if self.unused_faults.len() < MAX_FAULTS {
            let fault = fault.clone().into();
            self.unused_faults.extend((!self.unused_faults.contains(&fault)).then_some(fault));
        }
    }

    /// The node for a field that holds a formula or a number.
    pub fn lower(&mut self, field: &Field) -> Option<NodeId> {
        let formula = parse(field).filter(|formula| self.admits(formula) && !self.has_enough_faults(true))?;
        let lowered = formula.lower(&mut self.graph, &self.scope);
        lowered.map_or_else(|error| field.fail_within(&error.span, error.message), Some)
    }
}

fn parse(field: &Field) -> Option<Formula> {
    let Some(text) = field.as_formula() else { return field.number().map(Formula::of_number) };
    Formula::parse(text).map_or_else(|error| field.fail_within(&error.span, error.message), Some)
}
