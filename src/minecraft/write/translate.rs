//! Restates formulas as terms, and keeps what their names stand for.

use std::collections::HashMap;

use super::terms::{Form, Place, Term, Terms};
use crate::density::formula::{Builtin, Formula, Kind, Part, Scope, by_name_or_id};
use crate::density::{Axis, Graph};
use crate::minecraft::Stack;

/// Turns formulas into the JSON of the version of the game that a stack is for.
pub struct Translator<'a> {
    pub(super) stack: &'a Stack,
    pub(super) terms: Terms,
    /// The names of the functions so far, which is what a [`Place`] counts.
    pub(super) functions: Vec<String>,
    values: HashMap<String, Term>,
    /// By name: the id, or why the game has no such noise.
    noises: HashMap<String, Result<String, String>>,
}

impl<'a> Translator<'a> {
    /// One that knows the stack's noises by their ids.
    pub fn new(stack: &'a Stack) -> Self {
        let terms = Terms { entries: Vec::new(), format: stack.format, place: Place::default() };
        let noises = stack.noises.keys().map(|id| (id.clone(), Ok(id.clone()))).collect();
        Self { stack, terms, functions: vec![String::new()], values: HashMap::new(), noises }
    }

    /// Gives a noise its id, or else the reason why the game cannot have it.
    pub fn define_noise(&mut self, name: &str, id: Result<String, String>) {
        self.noises.insert(name.into(), id);
    }

    /// Makes `name` stand for a number.
    pub fn define_number(&mut self, name: &str, value: f64) -> Term {
        let term = self.terms.number(value);
        self.values.insert(name.into(), term);
        term
    }

    /// Makes `id` stand for the file of that id.
    pub fn define_file(&mut self, id: &str) {
        self.values.insert(id.into(), self.terms.push(Form::Text(id.into()), &[]));
    }

    /// Makes `names` stand for `body`, which was just translated. If it is used, it gets a file with a new id.
    pub fn define_function<'n>(&mut self, names: impl Iterator<Item = &'n str>, body: Term) {
        let is_short = matches!(self.terms.entries[body.0].form, Form::Number(_) | Form::Text(_) | Form::Named);
        let term = if is_short { body } else { self.terms.push(Form::Named, &[body]) };
        self.values.extend(names.map(|name| (name.into(), term)));
    }

    /// Whether a formula may use `name` by now.
    pub fn knows(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// Whether two terms give the same JSON.
    pub fn are_same(&self, a: Term, b: Term) -> bool {
        self.digest(a) == self.digest(b)
    }

    /// Equal for terms that give the same JSON, also if they are another translator's.
    pub fn digest(&self, term: Term) -> u64 {
        self.terms.entries[term.0].digest
    }

    /// The formula of the function called `name`. It must be free of faults, and its names defined.
    pub fn translate(&mut self, name: &str, formula: &Formula) -> Term {
        self.terms.place.function = self.functions.len();
        self.functions.push(name.into());
        let (parts, mut terms) = (formula.parts(), Vec::<Term>::new());
        for part in parts {
            self.terms.place.span = part.span.clone();
            let term = match &part.kind {
                Kind::Number(value) => self.terms.number(*value),
                Kind::Name(name) => self.value(name),
                Kind::Text(text) => self.terms.push(Form::Text(text.clone()), &[]),
                Kind::List(items) => {
                    self.terms.push(Form::List, &Vec::from_iter(items.iter().map(|&item| terms[item])))
                }
                Kind::Negate(a) => self.terms.negate(terms[*a]),
                Kind::Binary(op, a, b) => self.terms.binary(*op, terms[*a], terms[*b]),
                Kind::Call { name, name_span, arguments } => {
                    self.terms.place.span = name_span.clone();
                    self.call(name, &Vec::from_iter(arguments.iter().map(|&index| (&parts[index], terms[index]))))
                }
            };
            terms.push(term);
        }
        let whole = terms[parts.len() - 1];
        self.terms.entries[whole.0].is_whole = true;
        whole
    }

    fn value(&mut self, name: &str) -> Term {
        match (name, by_name_or_id(name, |name| self.values.get(name))) {
            ("x", _) => self.terms.coordinate(Axis::X),
            ("y", _) => self.terms.coordinate(Axis::Y),
            ("z", _) => self.terms.coordinate(Axis::Z),
            (_, Some(&term)) => term,
            (_, None) => self.terms.lacking(format!("`{name}` is not a function that a pack can hold"), &[]),
        }
    }

    fn noise(&mut self, name: &str) -> Term {
        match by_name_or_id(name, |name| self.noises.get(name)) {
            Some(Ok(id)) => self.terms.push(Form::Text(id.clone()), &[]),
            Some(Err(why)) => self.terms.lacking(why, &[]),
            None => self.terms.lacking(format!("no pack has the noise `{name}`"), &[]),
        }
    }

    fn call(&mut self, name: &str, arguments: &[(&Part, Term)]) -> Term {
        let mut terms: Vec<_> = arguments.iter().map(|&(_, term)| term).collect();
        if self.noises.contains_key(name) {
            let noise = self.noise(name);
            return self.terms.sample(noise, &terms);
        }
        let fields = Builtin::named(name).map_or(&[][..], |builtin| builtin.fields);
        for ((&field, (part, _)), term) in fields.iter().zip(arguments).zip(&mut terms) {
            match (field, &part.kind) {
                ("noise", Kind::Name(word) | Kind::Text(word)) => *term = self.noise(word),
                ("rarity_value_mapper", Kind::Name(word)) => *term = self.terms.push(Form::Text(word.clone()), &[]),
                _ => {}
            }
        }
        // Beside old chunks and structures, the game gives other values to `blend_density` and to calls with no
        // arguments. The value of an octave stack depends on the seed, even at a fixed place.
        let is_plain = !terms.is_empty() && !["blend_density", "octave_stack", "flat_octave_stack"].contains(&name);
        let values: Option<Vec<_>> = terms.iter().map(|&term| self.terms.value(term)).collect();
        match values.filter(|_| is_plain).and_then(|values| constant(name, &values)) {
            Some(value) => self.terms.number(value),
            None => self.terms.call(name, &terms),
        }
    }
}

/// The value of a built-in function of these numbers, if it is the same everywhere.
fn constant(name: &str, values: &[f64]) -> Option<f64> {
    let call = Kind::Call { name: name.into(), name_span: 0..0, arguments: (1..=values.len()).collect() };
    let kinds = [call].into_iter().chain(values.iter().map(|&value| Kind::Number(value)));
    let (formula, mut graph) =
        (Formula::from_outline(kinds.map(|kind| Part { kind, span: 0..0 }).collect()), Graph::default());
    let node = formula.lower(&mut graph, &Scope::default()).ok()?;
    graph.as_constant(node)
}
