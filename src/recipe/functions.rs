//! Builds a recipe's graph from its parameters and formulas, in the order in which they need each other.

use std::collections::{HashMap, HashSet};

use super::fields::Field;
use crate::density::formula::{Formula, Scope};
use crate::density::{Axis, Graph, NodeId};

const COORDINATES: [(&str, Axis); 3] = [("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)];

pub(super) struct Functions {
    pub graph: Graph,
    pub scope: Scope,
    /// The names that may not be defined again. `sea_level` is not among them.
    taken: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    Open,
    Done,
}

impl Functions {
    pub fn new(sea_level: f64) -> Self {
        let (mut graph, mut scope) = (Graph::default(), Scope::default());
        scope.values.extend(COORDINATES.map(|(name, axis)| (name.into(), graph.coordinate(axis))));
        let taken = scope.values.keys().cloned().collect();
        scope.values.insert("sea_level".into(), graph.constant(sea_level));
        Self { graph, scope, taken }
    }

    pub fn define_param(&mut self, field: &Field, value: f64) {
        if !self.taken.insert(field.name.into()) {
            field.fail_name(format!("`{}` is already a coordinate or a parameter", field.name));
        }
        self.scope.values.insert(field.name.into(), self.graph.constant(value));
    }

    /// Defines every entry of `[functions]`, each after those that it refers to.
    pub fn define_all(&mut self, fields: &[Field]) {
        // Until a function is built, and for good if it is faulty, its name stands for a number.
        fields.iter().for_each(|field| self.define_param(field, 1.0));
        let formulas: Vec<_> = fields.iter().map(parse).collect();
        let indices: HashMap<_, _> = fields.iter().enumerate().map(|(index, field)| (field.name, index)).collect();
        let references = |index: usize| formulas[index].iter().flat_map(Formula::references);
        let mut states = vec![State::Waiting; fields.len()];

        for first in 0..fields.len() {
            // A depth-first walk on a stack of its own: chains of functions may be of any length.
            let mut path = Vec::new();
            if states[first] == State::Waiting {
                path.push((first, references(first)));
            }
            while let Some((index, remaining)) = path.last_mut() {
                let index = *index;
                states[index] = State::Open;
                let Some((name, span)) = remaining.next() else {
                    if let Some(node) = formulas[index].as_ref().and_then(|formula| self.build(&fields[index], formula))
                    {
                        self.scope.values.insert(fields[index].name.into(), node);
                    }
                    states[index] = State::Done;
                    path.pop();
                    continue;
                };
                match indices.get(name).map(|&needed| (needed, states[needed])) {
                    Some((needed, State::Waiting)) => path.push((needed, references(needed))),
                    Some((needed, State::Open)) => {
                        let circle = path.iter().map(|step| step.0).skip_while(|&step| step != needed).take(20);
                        let names: Vec<_> = circle.map(|step| fields[step].name).chain([name]).collect();
                        fields[index]
                            .fail_within::<()>(span, format!("`{name}` depends on itself: {}", names.join(" → ")));
                    }
                    _ => {}
                }
            }
        }
    }

    /// The node for a field that holds a formula or a number.
    pub fn lower(&mut self, field: &Field) -> Option<NodeId> {
        self.build(field, &parse(field)?)
    }

    fn build(&mut self, field: &Field, formula: &Formula) -> Option<NodeId> {
        formula
            .lower(&mut self.graph, &self.scope)
            .map_or_else(|error| field.fail_within(&error.span, error.message), Some)
    }
}

fn parse(field: &Field) -> Option<Formula> {
    let parsed = match field.as_str() {
        Some(text) => Formula::parse(text),
        None => Formula::parse(&field.number()?.to_string()),
    };
    parsed.map_or_else(|error| field.fail_within(&error.span, error.message), Some)
}
