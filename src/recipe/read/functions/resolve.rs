//! Builds named functions in topological order, by a depth-first search that also finds cycles.
//!
//! The search keeps a stack of its own, since a chain of functions may be of any length.

use std::collections::HashMap;

use super::builder::Functions;
use super::definitions::{Definition, DerivedFunction, Origin};
use crate::datapack::{FileKind, MAX_DEPTH};
use crate::formula::{Callable, Formula, FormulaError, Span, by_name_or_id};
use crate::recipe::model::NamedFormula;
use crate::recipe::toml::field::Field;

/// The most functions of a cycle that a message lists.
const LONGEST_CYCLE_SHOWN: usize = 20;

impl Functions<'_> {
    /// Builds `fields`, which are the entries of `[functions]`, and `derived`, and every function of the packs.
    /// `constants` are the entries of `[constants]`.
    pub fn define_all(&mut self, fields: &[Field], derived: &[DerivedFunction], constants: &[Field]) {
        let mut definitions = self.own_definitions(fields, derived);
        definitions.extend(self.pack_definitions(constants));
        for formula in definitions.iter().flat_map(|definition| &definition.formula) {
            if !self.count_terms(formula) {
                return;
            }
        }

        self.define_mod_values(&definitions);
        let is_used = Resolver::new(self, &definitions).build_all();
        self.report_unknown_types(&definitions, &is_used);
        for (mut definition, is_used) in definitions.into_iter().zip(is_used) {
            if !definition.is_derived && definition.signature.is_none() {
                self.add_named_formula(definition, is_used);
            } else if let Origin::Pack(_) = definition.origin {
                self.record_pack_usage(&mut definition);
            }
        }
        self.add_faults_of_unused_noises();
    }

    fn add_named_formula(&mut self, mut definition: Definition, is_used: bool) {
        if is_used {
            self.record_pack_usage(&mut definition);
        }
        if let Some(formula) = definition.formula {
            self.formulas.push(NamedFormula {
                name: definition.name.into(),
                inlined: formula.inlined(&self.scope).unwrap_or_else(|_| Formula::clone(&formula)),
                formula: formula.into_owned(),
                is_own: matches!(definition.origin, Origin::Recipe(_)),
                is_in_pack: self.packs.is_some_and(|packs| packs.function_name(definition.name).is_some()),
                is_used,
            });
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unvisited,
    /// On the path of the search.
    InProgress,
    /// `depth` is how deep its JSON nests, references included.
    Built {
        depth: usize,
    },
    Faulty,
}

/// A function on the path of the search.
struct Visit<'d> {
    index: usize,
    /// The names in its formula that have yet to be checked, the next one last.
    references: Vec<(&'d str, &'d Span)>,
    /// As for [`State::Built`], over the references that have been checked.
    depth: usize,
    /// Whether those references all have values.
    can_be_built: bool,
}

struct Resolver<'d, 'a> {
    functions: &'d mut Functions<'a>,
    definitions: &'d [Definition<'d>],
    /// Into `definitions`, by name.
    indices: HashMap<&'d str, usize>,
    /// One for each of `definitions`.
    states: Vec<State>,
    /// Whether the world uses the functions that are now being built. If not, their faults do not stop it opening.
    is_used: bool,
}

impl<'d, 'a> Resolver<'d, 'a> {
    fn new(functions: &'d mut Functions<'a>, definitions: &'d [Definition<'d>]) -> Self {
        let mut indices: HashMap<_, _> =
            definitions.iter().enumerate().map(|(index, definition)| (definition.called(), index)).collect();
        if functions.density_is_alias()
            && let Some(&index) = indices.get("final_density")
        {
            indices.insert("density", index);
        }
        Self { functions, definitions, indices, states: vec![State::Unvisited; definitions.len()], is_used: true }
    }

    /// Builds the roots and what they need, and then the rest. Returns whether the world uses each definition.
    fn build_all(mut self) -> Vec<bool> {
        let (roots, others): (Vec<_>, Vec<_>) =
            (0..self.definitions.len()).partition(|&index| self.definitions[index].is_root);
        for index in roots {
            self.build_with_dependencies(index);
        }
        let is_used = self.states.iter().map(|&state| state != State::Unvisited).collect();
        self.is_used = false;
        for index in others {
            self.build_with_dependencies(index);
        }
        is_used
    }

    fn build_with_dependencies(&mut self, first: usize) {
        if self.states[first] != State::Unvisited {
            return;
        }
        let mut path = vec![self.start_visit(first)];
        while let Some(mut visit) = path.pop() {
            if self.functions.diagnostics.is_full() {
                return;
            }
            self.states[visit.index] = State::InProgress;
            let Some(&(name, span)) = visit.references.last() else {
                let is_built = visit.can_be_built && self.build(visit.index).is_some();
                self.states[visit.index] = if is_built { State::Built { depth: visit.depth } } else { State::Faulty };
                continue;
            };
            let target = by_name_or_id(name, |name| self.indices.get(name).copied());
            if let Some(target) = target
                && self.states[target] == State::Unvisited
            {
                // The reference is checked once its target has been built.
                path.push(visit);
                path.push(self.start_visit(target));
                continue;
            }
            if let Err(message) = self.check_reference(&path, &mut visit, name, span, target) {
                visit.can_be_built = false;
                self.fail(visit.index, span, message);
            }
            visit.references.pop();
            path.push(visit);
        }
    }

    fn start_visit(&self, index: usize) -> Visit<'d> {
        let mut references = match &self.definitions[index].formula {
            Some(formula) => formula.references(&self.functions.scope),
            None => Vec::new(),
        };
        if let Some(signature) = &self.definitions[index].signature {
            let is_parameter = |name: &str| signature.parameters.iter().any(|own| own == name);
            references.retain(|(name, _)| !is_parameter(name) || self.functions.scope.callables.contains_key(*name));
        }
        references.reverse();
        Visit { index, references, depth: 0, can_be_built: true }
    }

    /// Checks the reference of `visit` to `name`, which is the definition at `target` if there is one.
    /// `path` has the functions that lead to `visit`.
    fn check_reference(
        &mut self,
        path: &[Visit],
        visit: &mut Visit,
        name: &str,
        span: &Span,
        target: Option<usize>,
    ) -> Result<(), String> {
        let origin = &self.definitions[visit.index].origin;
        let Some(target) = target else {
            // In the recipe's own formulas, lowering reports an unknown name.
            if matches!(origin, Origin::Pack(_)) && self.functions.node(name).is_none() {
                visit.can_be_built = false;
                if let Some(message) = self.functions.missing_file_message(FileKind::Function, name, self.is_used) {
                    return Err(message);
                }
            }
            return Ok(());
        };
        match (self.states[target], origin) {
            (State::InProgress, _) => {
                let steps = path.iter().map(|step| step.index).chain([visit.index]);
                let cycle = steps.skip_while(|&step| step != target).take(LONGEST_CYCLE_SHOWN);
                let names: Vec<_> = cycle.map(|step| self.definitions[step].called()).chain([name]).collect();
                return Err(format!("`{name}` depends on itself: {}", names.join(" → ")));
            }
            (State::Faulty, _) => {
                // Only the recipe's own functions have placeholders.
                visit.can_be_built &= matches!(self.definitions[target].origin, Origin::Recipe(_));
            }
            (State::Built { depth }, Origin::Pack(function)) => {
                visit.depth = visit.depth.max(function.depth(span) + 1 + depth);
                if visit.depth > MAX_DEPTH {
                    return Err(format!("with its references, it nests more than {MAX_DEPTH} deep"));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds a function whose references have all been built to the graph, and gives its name that value.
    fn build(&mut self, index: usize) -> Option<()> {
        let definition = &self.definitions[index];
        if let Origin::FaultyFile(fault) = definition.origin {
            self.functions.add_pack_fault(fault, self.is_used);
        }
        let formula = definition.formula.as_ref()?;
        self.check_pack_noises(index, formula)?;
        self.define(definition, formula).map_err(|error| self.fail(index, &error.span, error.message)).ok()
    }

    fn define(&mut self, definition: &Definition, formula: &Formula) -> Result<(), FormulaError> {
        let is_density = self.functions.density_is_alias() && definition.name == "final_density";
        let Functions { graph, scope, .. } = self.functions;
        if let Some(signature) = &definition.signature {
            let callable = Callable::new(&signature.parameters, formula, graph, scope)?;
            scope.callables.insert(signature.name.clone(), callable);
            return Ok(());
        }
        let node = formula.lower(graph, scope)?;
        scope.values.insert(definition.name.into(), node);
        if is_density {
            scope.values.insert("density".into(), node);
        }
        Ok(())
    }

    /// `None` if `formula` calls a noise by its id, and the packs lack that noise or its file is faulty.
    fn check_pack_noises(&mut self, index: usize, formula: &Formula) -> Option<()> {
        let Some(packs) = self.functions.packs else { return Some(()) };
        let scope = &self.functions.scope;
        let mut noises = formula.noises(scope).into_iter();
        let Some((id, span)) = noises.find(|(id, _)| id.contains(':') && !scope.noises.contains_key(*id)) else {
            return Some(());
        };
        if let Some(Err(fault)) = packs.stack.noises.get(id) {
            self.functions.add_pack_fault(fault, self.is_used);
        } else if let Some(message) = self.functions.missing_file_message(FileKind::Noise, id, self.is_used) {
            self.fail(index, span, message);
        }
        None
    }

    /// Records a fault at `span` of the definition at `index`.
    fn fail(&mut self, index: usize, span: &Span, message: String) {
        if self.functions.has_enough_faults(self.is_used) {
            return;
        }
        match self.definitions[index].origin {
            Origin::Recipe(field) => {
                field.fail_within::<()>(span, message);
            }
            Origin::Pack(function) => self.functions.add_pack_fault(&function.fault(span, message), self.is_used),
            Origin::FaultyFile(fault) => self.functions.add_pack_fault(fault, self.is_used),
        }
    }
}
