//! Up to 26.2, `interpolated` and `flat_cache` meant different things in different places. From 26.3 a function means
//! the same everywhere, so one that is used in several contexts needs a copy for each.

use std::collections::{HashMap, HashSet, VecDeque};

use super::OwnFiles;
use crate::datapack::ids::FileKind;
use crate::datapack::json::PackFault;
use crate::datapack::read::{Function, Settings, Stack};
use crate::density::Cell;
use crate::formula::builtins::table::{CACHE, FIND_TOP_SURFACE, FLAT_CACHE, INTERPOLATED, SLICE};
use crate::formula::{Builtin, ExprKind, Formula, FormulaBuilder};

/// At the blocks of a world with cells of this size. `None` anywhere else, such as at corners or in an aquifer, where
/// `interpolated` passed its argument through.
pub(super) type Context = Option<Cell>;

pub(super) struct Markers<'a> {
    stack: &'a Stack,
    namespace: String,
    /// The functions whose meaning depends on their context.
    sensitive: HashSet<&'a str>,
    /// For each of those, the context in which it keeps its id.
    primary: HashMap<&'a str, Context>,
    /// The id of each copy for another context.
    copies: HashMap<(&'a str, Context), String>,
    /// The functions that have yet to be written, by their old ids. A copy has its context.
    waiting: VecDeque<(&'a str, Option<Context>)>,
}

impl<'a> Markers<'a> {
    pub fn new(stack: &'a Stack, own: &OwnFiles<'a>, namespace: &str) -> Self {
        let mut markers = Self {
            stack,
            namespace: namespace.into(),
            sensitive: sensitive_functions(stack),
            primary: HashMap::new(),
            copies: HashMap::new(),
            waiting: own.keys().filter(|(kind, _)| *kind == FileKind::Function).map(|&(_, id)| (id, None)).collect(),
        };
        // The newer game's own files have been converted in the same way.
        for (id, function) in functions(stack).filter(|(id, _)| !own.contains_key(&(FileKind::Function, *id))) {
            let interpolates = function.formula.exprs().iter().any(|expr| is_call(&expr.kind, &INTERPOLATED));
            markers.primary.insert(id, interpolates.then_some(Settings::USUAL_CELL));
        }
        let of_game = stack.all(FileKind::Settings).filter(|(id, _)| !own.contains_key(&(FileKind::Settings, *id)));
        for settings in of_game.filter_map(|(_, file)| Settings::read(file.root().ok()?, stack.format).ok()) {
            markers.claim_for_game(&settings);
        }
        markers
    }

    /// The game's own files refer to a pack's functions by their ids, so those must keep the game's contexts.
    fn claim_for_game(&mut self, settings: &Settings) {
        let mut seen = HashSet::new();
        for (field, function) in &settings.router {
            let mut waiting = vec![(&function.formula, (*field == "final_density").then_some(settings.cell))];
            while let Some((formula, context)) = waiting.pop() {
                for (name, context) in references(formula, context) {
                    if let Some((id, Ok(function))) = self.stack.functions.get_key_value(name)
                        && seen.insert(id)
                    {
                        self.primary.entry(id).or_insert(context);
                        waiting.push((&function.formula, context));
                    }
                }
            }
        }
    }

    /// The next function to write: its new id, its old form and its context. Those whose context is known come first,
    /// since they decide that of the functions which they use.
    pub fn next_function(&mut self) -> Option<(String, Result<&'a Function, &'a PackFault>, Context)> {
        let is_known = |(id, copy): &(&str, Option<Context>)| {
            copy.is_some() || self.primary.contains_key(id) || !self.sensitive.contains(id)
        };
        let (id, copy) = self.waiting.swap_remove_front(self.waiting.iter().position(is_known).unwrap_or(0))?;
        let (new_id, context) = match copy {
            Some(context) => (self.copies[&(id, context)].clone(), context),
            None => (id.into(), *self.primary.entry(id).or_insert(Some(Settings::USUAL_CELL))),
        };
        Some((new_id, self.stack.functions[id].as_ref(), context))
    }

    /// `formula`, with what its markers meant in `context` spelled out.
    pub fn restated(&mut self, formula: &Formula, context: Context) -> Formula {
        let mut builder = FormulaBuilder::default();
        let mut copies: Vec<usize> = Vec::new();
        for (expr, context) in formula.exprs().iter().zip(contexts(formula, context)) {
            builder.span = expr.span.clone();
            let first_argument = || copies[expr.kind.children()[0]];
            copies.push(match (&expr.kind, context) {
                (ExprKind::Name(id), _) => builder.name(&self.id_in(id, context)),
                (kind, None) if is_call(kind, &INTERPOLATED) => builder.call(&CACHE, &[first_argument()]),
                (kind, Some(cell)) if is_call(kind, &INTERPOLATED) => {
                    let [width, height] = [cell.width, cell.height].map(|blocks| builder.number(blocks.into()));
                    builder.call(&INTERPOLATED, &[first_argument(), width, height])
                }
                // Rounding x and z down to quarts changes nothing at the corners of cells.
                (kind, None) if is_call(kind, &FLAT_CACHE) => {
                    let arguments = [builder.push(ExprKind::Text("y".into())), builder.number(0.0), first_argument()];
                    let slice = builder.call(&SLICE, &arguments);
                    builder.call(&CACHE, &[slice])
                }
                (kind, _) => builder.push(kind.renumbered(&copies)),
            });
        }
        builder.finish(copies[copies.len() - 1])
    }

    /// The id of the function that means what `id` did in `context`.
    fn id_in(&mut self, id: &str, context: Context) -> String {
        let Some(&id) = self.sensitive.get(id) else { return id.into() };
        if *self.primary.entry(id).or_insert(context) == context {
            return id.into();
        }
        let copy = self.copies.entry((id, context)).or_insert_with(|| {
            self.waiting.push_back((id, Some(context)));
            let folder =
                context.map_or("at_points".into(), |Cell { width, height }| format!("at_blocks_{width}x{height}"));
            format!("{}:{folder}/{}", self.namespace, id.replace(':', "/"))
        });
        copy.clone()
    }
}

fn functions(stack: &Stack) -> impl Iterator<Item = (&str, &Function)> {
    stack.functions.iter().filter_map(|(id, function)| Some((id.as_str(), function.as_ref().ok()?)))
}

fn is_call(kind: &ExprKind, wanted: &Builtin) -> bool {
    matches!(kind, ExprKind::Builtin { builtin, .. } if *builtin == wanted)
}

fn is_marker(kind: &ExprKind) -> bool {
    is_call(kind, &INTERPOLATED) || is_call(kind, &FLAT_CACHE)
}

/// The context of each expression, given that of the whole formula.
fn contexts(formula: &Formula, whole: Context) -> Vec<Context> {
    let mut contexts = vec![whole; formula.exprs().len()];
    for (index, expr) in formula.exprs().iter().enumerate().rev() {
        let leaves_blocks = is_marker(&expr.kind) || is_call(&expr.kind, &FIND_TOP_SURFACE);
        for child in expr.kind.children() {
            contexts[child] = contexts[index].filter(|_| !leaves_blocks);
        }
    }
    contexts
}

/// The names in a formula, each with its context.
fn references(formula: &Formula, whole: Context) -> impl Iterator<Item = (&str, Context)> {
    formula.exprs().iter().zip(contexts(formula, whole)).filter_map(|(expr, context)| match &expr.kind {
        ExprKind::Name(name) => Some((name.as_str(), context)),
        _ => None,
    })
}

/// The functions that have a marker, or that use such a function outside their own markers.
fn sensitive_functions(stack: &Stack) -> HashSet<&str> {
    let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut waiting = Vec::new();
    for (id, function) in functions(stack) {
        if function.formula.exprs().iter().any(|expr| is_marker(&expr.kind)) {
            waiting.push(id);
        }
        for (name, _) in
            references(&function.formula, Some(Settings::USUAL_CELL)).filter(|(_, context)| context.is_some())
        {
            users.entry(name).or_default().push(id);
        }
    }
    let mut sensitive = HashSet::new();
    while let Some(id) = waiting.pop() {
        sensitive.insert(id);
        waiting.extend(users.remove(id).into_iter().flatten());
    }
    sensitive
}
