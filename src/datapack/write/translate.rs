//! Restates formulas as terms, and keeps what their names stand for.

use std::collections::{BTreeSet, HashMap};

use super::terms::{Place, TermId, TermKind, Terms};
use crate::datapack::ids::FileKind;
use crate::datapack::read::Stack;
use crate::datapack::types::FunctionType;
use crate::datapack::version::Format;
use crate::density::{Axis, BinaryOp, Cell};
use crate::formula::builtins::table::BEARDIFIER;
use crate::formula::{Builtin, Expr, ExprKind, Formula, ParameterType, by_name_or_id};

/// Turns formulas into the JSON of one version of the game.
pub struct Translator<'a> {
    pub(super) stack: &'a Stack,
    pub(super) terms: Terms,
    /// The names of the functions translated so far, indexed by [`Place::function`].
    pub(super) functions: Vec<String>,
    values: HashMap<String, TermId>,
    /// By name: the id, or why the game has no such noise.
    noises: HashMap<String, Result<String, String>>,
}

impl<'a> Translator<'a> {
    /// A translator that knows the stack's noises by their ids. `cell` is that of an `interpolated` that gives none.
    pub fn new(stack: &'a Stack, format: Format, cell: Cell) -> Self {
        let texts = || FileKind::FOLDERS.into_iter().flat_map(|(kind, _)| stack.all(kind)).map(|(_, file)| &file.text);
        let mut mods: BTreeSet<_> =
            FunctionType::all().filter(|row| !row.is_of_game()).map(FunctionType::namespace).collect();
        mods.retain(|namespace| {
            let start_of_id = format!("\"{namespace}:");
            texts().any(|text| text.contains(&start_of_id))
        });
        let terms = Terms { all: Vec::new(), format, mods, cell, place: Place::default() };
        let noises = stack.noises.keys().map(|id| (id.clone(), Ok(id.clone()))).collect();
        Self { stack, terms, functions: vec![String::new()], values: HashMap::new(), noises }
    }

    /// Gives a noise its id, or else the reason why the game cannot have it.
    pub fn define_noise(&mut self, name: &str, id: Result<String, String>) {
        self.noises.insert(name.into(), id);
    }

    /// Makes `name` stand for a number.
    pub fn define_number(&mut self, name: &str, value: f64) -> TermId {
        let term = self.terms.number(value);
        self.values.insert(name.into(), term);
        term
    }

    /// Makes `id` stand for the file of that id.
    pub fn define_file(&mut self, id: &str) {
        self.values.insert(id.into(), self.terms.word(id));
    }

    /// Makes `names` stand for `body`, which was just translated. If it is used, it gets a file with a new id.
    pub fn define_function<'n>(&mut self, names: impl Iterator<Item = &'n str>, body: TermId) {
        let is_short = matches!(self.terms[body].kind, TermKind::Number(_) | TermKind::Text(_) | TermKind::Named);
        let term = if is_short { body } else { self.terms.push(TermKind::Named, &[body]) };
        for name in names {
            self.values.insert(name.into(), term);
        }
    }

    /// Whether a formula may use `name` by now.
    pub fn knows(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// Whether two terms give the same JSON.
    pub fn are_same(&self, a: TermId, b: TermId) -> bool {
        self.digest(a) == self.digest(b)
    }

    /// Equal for terms that give the same JSON, also if they are another translator's.
    pub fn digest(&self, term: TermId) -> u64 {
        self.terms[term].digest
    }

    /// The formula of the function called `name`. It must be free of faults, and its names defined.
    pub fn translate(&mut self, name: &str, formula: &Formula) -> TermId {
        self.translate_each(name, formula)[formula.exprs().len() - 1]
    }

    /// `density` plus `beardifier`, by which structures shape the ground.
    pub fn plus_beardifier(&mut self, density: TermId) -> TermId {
        let beardifier = self.terms.typed(&BEARDIFIER, &[]);
        self.terms.binary(BinaryOp::Add, density, beardifier)
    }

    /// [`Self::translate`], giving the term of every expression.
    pub(super) fn translate_each(&mut self, name: &str, formula: &Formula) -> Vec<TermId> {
        self.terms.place.function = self.functions.len();
        self.functions.push(name.into());
        let exprs = formula.exprs();
        let mut terms: Vec<TermId> = Vec::new();
        for expr in exprs {
            self.terms.place.span = expr.span.clone();
            let with_terms =
                |indices: &[usize]| -> Vec<_> { indices.iter().map(|&index| (&exprs[index], terms[index])).collect() };
            let term = match &expr.kind {
                ExprKind::Name(name) => self.value(name),
                ExprKind::Call { name, name_span, arguments } => {
                    self.terms.place.span = name_span.clone();
                    self.call(name, &with_terms(arguments))
                }
                ExprKind::Builtin { builtin, arguments } => self.call_builtin(builtin, &with_terms(arguments)),
                kind => self.terms.operation(kind, &terms),
            };
            terms.push(term);
        }
        let root = terms[exprs.len() - 1];
        self.terms[root].is_whole = true;
        terms
    }

    fn value(&mut self, name: &str) -> TermId {
        match (name, by_name_or_id(name, |name| self.values.get(name))) {
            ("x", _) => self.terms.coordinate(Axis::X),
            ("y", _) => self.terms.coordinate(Axis::Y),
            ("z", _) => self.terms.coordinate(Axis::Z),
            (_, Some(&term)) => term,
            (_, None) => self.terms.lacking(format!("`{name}` is not a function that a pack can hold"), &[]),
        }
    }

    fn noise(&mut self, name: &str) -> TermId {
        match by_name_or_id(name, |name| self.noises.get(name)) {
            Some(Ok(id)) => self.terms.push(TermKind::Text(id.clone()), &[]),
            Some(Err(why)) => self.terms.lacking(why, &[]),
            None => self.terms.lacking(format!("no pack has the noise `{name}`"), &[]),
        }
    }

    /// A noise hides a built-in function of the same name.
    fn call(&mut self, name: &str, arguments: &[(&Expr, TermId)]) -> TermId {
        if !self.noises.contains_key(name)
            && let Some(builtin) = Builtin::named(name)
        {
            return self.call_builtin(builtin, arguments);
        }
        let noise = self.noise(name);
        let coordinates: Vec<_> = arguments.iter().map(|&(_, term)| term).collect();
        self.terms.sample(noise, &coordinates)
    }

    fn call_builtin(&mut self, builtin: &'static Builtin, arguments: &[(&Expr, TermId)]) -> TermId {
        let mut terms = Vec::new();
        for (parameter, &(expr, term)) in builtin.parameters_in_turn().zip(arguments) {
            terms.push(match (&parameter.kind, &expr.kind) {
                (ParameterType::Noise, ExprKind::Name(word) | ExprKind::Text(word)) => self.noise(word),
                (ParameterType::Word(_), ExprKind::Name(word)) => self.terms.push(TermKind::Text(word.clone()), &[]),
                _ => term,
            });
        }
        self.terms.call(builtin, &terms)
    }
}
