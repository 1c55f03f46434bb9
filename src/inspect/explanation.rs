//! How the density of one block comes about: its formula as a tree of values, with the branch that won each choice.

use std::collections::BTreeSet;

use crate::density::{NodeId, SampleContext};
use crate::formula::builtins::table::{
    CLAMP, IF, INTERPOLATED, INTERVAL_SELECT, MAX, MIN, RANGE_CHOICE, SPLINE, TABLE,
};
use crate::formula::{Builtin, ExprKind, Formula};
use crate::recipe::{NamedFormula, Recipe};
use crate::terrain::BlockPos;

/// Beyond this many terms none is opened, unless it is asked for.
const USUAL_TERMS: usize = 150;
/// Beyond this many, none is opened at all.
const MAX_TERMS: usize = 2000;
/// Stands for an operand in the summary of an expression.
const ELLIPSIS: &str = "…";

/// The functions that choose among their last arguments, each with the index of the first of those.
static CHOICES: [(&Builtin, usize); 8] =
    [(&MIN, 0), (&MAX, 0), (&CLAMP, 0), (&IF, 1), (&TABLE, 1), (&SPLINE, 1), (&INTERVAL_SELECT, 2), (&RANGE_CHOICE, 3)];

/// What a term means for the one above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It is an ordinary operand.
    Counts,
    /// It is the branch that a `min`, a `max` or a choice took, or a point of a spline that the input is next to.
    Won,
    /// It is another branch, and has no part in the result.
    Lost,
}

/// One expression of a formula, with its value at the block.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Identifies it in its tree: which operand to take at each step from the root.
    pub route: Vec<usize>,
    /// How many terms lie above it.
    pub depth: usize,
    /// The name of the function that it stands for, if it is a name.
    pub name: Option<String>,
    /// Its outermost operation, with `…` for the operands that are neither numbers nor names.
    pub summary: String,
    /// For a point of a spline, where it is.
    pub location: Option<f64>,
    /// The value that decides the block. Within `interpolated`, it is the exact value at the block.
    pub value: f64,
    /// What it means for the term above it.
    pub outcome: Outcome,
    /// Whether its operands follow it. `None` if it has none.
    pub is_open: Option<bool>,
    /// The function in whose formula it is written. For a named function, that function itself.
    pub function: String,
    /// Which child to take at each step from the root of that formula.
    pub path: Vec<usize>,
}

/// The density at one block, from the top down.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// Each term comes before its operands.
    pub terms: Vec<Term>,
}

/// An operand that has yet to become a term.
struct Operand<'a> {
    function: &'a str,
    formula: &'a Formula,
    /// The index of its expression in `formula`.
    expr: usize,
    path: Vec<usize>,
    route: Vec<usize>,
    location: Option<f64>,
    value: f64,
    outcome: Outcome,
    is_only_operand: bool,
    is_within_interpolated: bool,
}

struct Explainer<'a> {
    recipe: &'a Recipe,
    /// A copy to which expressions are added. Most are in its graph already.
    scratch: Recipe,
    position: [f64; 3],
}

impl Term {
    /// Its name and its summary, on one line.
    pub fn label(&self) -> String {
        let location = self.location.map_or(String::new(), |at| format!("at {}: ", at as f32));
        let label = match &self.name {
            Some(name) => format!("{location}{name} = {}", self.summary),
            None => format!("{location}{}", self.summary),
        };
        label.replace("minecraft:", "")
    }
}

impl Explanation {
    /// At first the terms that decide the result are open, as far as named functions that are ordinary operands. Those
    /// whose routes are in `toggled` are the other way round.
    pub fn new(recipe: &Recipe, block: BlockPos, toggled: &BTreeSet<Vec<usize>>) -> Self {
        let position = [block.x as f64, block.y.into(), block.z as f64];
        let mut explainer = Explainer { recipe, scratch: recipe.clone(), position };
        let density = Formula::parse("density").expect("a name is a formula");
        let mut waiting = vec![Operand {
            function: "density",
            formula: &density,
            expr: 0,
            path: Vec::new(),
            route: Vec::new(),
            location: None,
            value: explainer.values(&[recipe.density], false)[0],
            outcome: Outcome::Counts,
            is_only_operand: true,
            is_within_interpolated: false,
        }];
        let mut terms = Vec::new();
        while let Some(mut operand) = waiting.pop() {
            let name = operand.enter_function(recipe);
            let kind = &operand.formula.exprs()[operand.expr].kind;
            let is_decisive = match operand.outcome {
                Outcome::Lost => false,
                Outcome::Won => operand.location.is_none(),
                Outcome::Counts => name.is_none() || operand.is_only_operand,
            };
            let count = terms.len() + waiting.len();
            let opens_at_first = is_decisive && count < USUAL_TERMS && explainer.builtin(kind) != Some(&SPLINE);
            let is_open = opens_at_first != toggled.contains(&operand.route) && count < MAX_TERMS;
            let parts = explainer.parts(&operand);
            terms.push(Term {
                depth: operand.route.len(),
                route: operand.route.clone(),
                name,
                summary: summary(operand.formula, operand.expr),
                location: operand.location,
                value: operand.value,
                outcome: operand.outcome,
                is_open: (!parts.is_empty()).then_some(is_open),
                function: operand.function.into(),
                path: operand.path.clone(),
            });
            if is_open {
                waiting.extend(explainer.operands(&operand, parts).into_iter().rev());
            }
        }
        Self { terms }
    }
}

impl<'a> Operand<'a> {
    /// If it is the name of a function, moves to that function's formula, and returns the name.
    fn enter_function(&mut self, recipe: &'a Recipe) -> Option<String> {
        let named = function_named(recipe, &self.formula.exprs()[self.expr].kind)?;
        self.function = &named.name;
        self.formula = &named.formula;
        self.expr = named.formula.exprs().len() - 1;
        self.path.clear();
        Some(named.name.clone())
    }
}

/// An expression that is shown beneath another.
struct Part {
    expr: usize,
    /// From the other to it.
    path: Vec<usize>,
    /// For a point of a spline, the expression that says where it is.
    location: Option<usize>,
    /// Whether it is one of those that the other chooses among.
    is_branch: bool,
}

impl Explainer<'_> {
    /// The built-in function that an expression calls.
    fn builtin(&self, kind: &ExprKind) -> Option<&'static Builtin> {
        let scope = self.recipe.scope();
        match kind {
            ExprKind::Builtin { builtin, .. } => Some(builtin),
            ExprKind::Call { name, .. } if !scope.noises.contains_key(name) && !scope.callables.contains_key(name) => {
                Builtin::named(name)
            }
            _ => None,
        }
    }

    /// Its operands and the items of its lists, less the numbers that are no branches and the names of noises.
    fn parts(&self, operand: &Operand) -> Vec<Part> {
        let exprs = operand.formula.exprs();
        let kind = &exprs[operand.expr].kind;
        // A function that is only another's name has that one beneath it.
        if function_named(self.recipe, kind).is_some() {
            return vec![Part { expr: operand.expr, path: Vec::new(), location: None, is_branch: false }];
        }
        let builtin = self.builtin(kind);
        let is = |other: &Builtin| builtin == Some(other);
        let first_branch = CHOICES.iter().find(|(choice, _)| is(choice)).map_or(usize::MAX, |(_, first)| *first);
        let mut parts = Vec::new();
        for (step, expr) in kind.children().into_iter().enumerate() {
            let is_branch = step >= first_branch;
            match &exprs[expr].kind {
                _ if builtin.and_then(Builtin::noise_parameter) == Some(step) => {}
                ExprKind::Text(_) => {}
                ExprKind::List(items) => parts.extend(items.iter().enumerate().map(|(index, &item)| {
                    match (&exprs[item].kind, is(&SPLINE)) {
                        (ExprKind::List(point), true) if point.len() == 3 => {
                            Part { expr: point[1], path: vec![step, index, 1], location: Some(point[0]), is_branch }
                        }
                        _ => Part { expr: item, path: vec![step, index], location: None, is_branch },
                    }
                })),
                _ => parts.push(Part { expr, path: vec![step], location: None, is_branch }),
            }
        }
        parts.retain(|part| part.is_branch || !is_number(operand.formula, part.expr));
        parts.truncate(MAX_TERMS);
        parts
    }

    fn operands<'a>(&mut self, parent: &Operand<'a>, parts: Vec<Part>) -> Vec<Operand<'a>> {
        let formula = parent.formula;
        let kind = &formula.exprs()[parent.expr].kind;
        let builtin = self.builtin(kind);
        let is_within_interpolated = parent.is_within_interpolated || builtin == Some(&INTERPOLATED);
        let mut values_of = |exprs: Vec<usize>| self.values_of(formula, &exprs, is_within_interpolated);
        let values = values_of(parts.iter().map(|part| part.expr).collect());
        let locations = values_of(parts.iter().filter_map(|part| part.location).collect());
        let branches: Vec<_> =
            parts.iter().zip(&values).filter(|(part, _)| part.is_branch).map(|(_, &value)| value).collect();
        let arguments = kind.children();
        let winners = match builtin {
            Some(builtin) if *builtin == IF => only(usize::from(values_of(vec![arguments[0]])[0] <= 0.0)),
            Some(builtin) if *builtin == RANGE_CHOICE => {
                let limits = values_of(arguments[..3].into());
                only(usize::from(!(limits[1]..limits[2]).contains(&limits[0])))
            }
            Some(builtin) if *builtin == SPLINE => {
                let input = values_of(vec![arguments[0]])[0];
                let next = locations.partition_point(|&location| location as f32 <= input as f32);
                next.saturating_sub(1)..next + 1
            }
            _ => {
                let miss = |index: &usize| (branches[*index] - parent.value).abs();
                only((0..branches.len()).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or_default())
            }
        };
        let first_branch = parts.len() - branches.len();
        let is_only_operand = parts.len() == 1;
        let operand = |(index, (part, value)): (usize, (Part, f64))| Operand {
            expr: part.expr,
            path: [&parent.path[..], &part.path].concat(),
            route: [&parent.route[..], &[index]].concat(),
            location: part.location.and_then(|_| locations.get(index - first_branch).copied()),
            value,
            outcome: match part.is_branch {
                false => Outcome::Counts,
                true if winners.contains(&(index - first_branch)) => Outcome::Won,
                true => Outcome::Lost,
            },
            is_only_operand,
            is_within_interpolated,
            ..*parent
        };
        parts.into_iter().zip(values).enumerate().map(operand).collect()
    }

    /// NaN for an expression that has no value by itself.
    fn values_of(&mut self, formula: &Formula, exprs: &[usize], is_exact: bool) -> Vec<f64> {
        let scratch = &mut self.scratch;
        let node = |&expr: &usize| {
            scratch.lower(&formula.part(expr, |_| None)).unwrap_or_else(|_| scratch.graph.constant(f64::NAN))
        };
        let nodes: Vec<_> = exprs.iter().map(node).collect();
        self.values(&nodes, is_exact)
    }

    fn values(&self, nodes: &[NodeId], is_exact: bool) -> Vec<f64> {
        let Recipe { graph, cell, .. } = &self.scratch;
        if is_exact || nodes.is_empty() {
            return nodes.iter().map(|&node| graph.sample(node, self.position)).collect();
        }
        let outputs: Vec<_> = nodes.iter().map(|&node| (node, SampleContext::Block)).collect();
        let (in_chunk, copies) = graph.resolve_markers(&outputs, cell.width);
        copies.into_iter().map(|copy| in_chunk.sample_block(copy, self.position, *cell)).collect()
    }
}

/// The function that an expression names. The game has a `minecraft:y`, but `y` is still the coordinate.
fn function_named<'a>(recipe: &'a Recipe, kind: &ExprKind) -> Option<&'a NamedFormula> {
    let ExprKind::Name(name) = kind else { return None };
    recipe.named_formula(name).ok().filter(|named| recipe.function(&named.name) == recipe.function(name) && name != "y")
}

fn only(index: usize) -> std::ops::Range<usize> {
    index..index + 1
}

fn is_number(formula: &Formula, expr: usize) -> bool {
    let exprs = formula.exprs();
    let unsigned = if let ExprKind::Negate(inner) = exprs[expr].kind { inner } else { expr };
    matches!(exprs[unsigned].kind, ExprKind::Number(_))
}

fn summary(formula: &Formula, root: usize) -> String {
    let is_spelled_out = |expr: usize| {
        expr == root
            || is_number(formula, expr)
            || matches!(formula.exprs()[expr].kind, ExprKind::Name(_) | ExprKind::Text(_))
    };
    let text = formula.part(root, |expr| (!is_spelled_out(expr)).then(|| ELLIPSIS.into())).to_string();
    text.replace('`', "")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terrain::tests::{preset, small_world};

    fn lines(density: &str, toggled: &[&[usize]]) -> Vec<String> {
        let world = small_world("", density, "wall = 'if(x - 3, 7, z)'\nalias = 'wall'");
        let toggled = toggled.iter().map(|route| route.to_vec()).collect();
        let terms = Explanation::new(world.recipe(), BlockPos { x: 5, y: 10, z: 2 }, &toggled).terms;
        let line =
            |term: &Term| format!("{}{} {:?} {}", " ".repeat(term.depth), term.label(), term.outcome, term.value);
        terms.iter().map(line).collect()
    }

    #[test]
    fn the_tree_opens_along_the_branches_that_win() {
        let density = "max(4 - y, alias, -1)";
        let expected = [
            "density = max(…, alias, -1) Counts 7",
            " 4 - y Lost -6",
            " alias = wall Won 7",
            "  wall = if(…, 7, z) Counts 7",
            "   x - 3 Counts 2",
            "    x Counts 5",
            "   7 Won 7",
            "   z Lost 2",
            " -1 Lost -1",
        ];
        assert_eq!(lines(density, &[]), expected);
        assert_eq!(lines(density, &[&[0], &[1]])[1..4], [" 4 - y Lost -6", "  y Counts 10", " alias = wall Won 7"]);
    }

    #[test]
    fn a_choice_between_equal_values_marks_the_branch_that_was_taken() {
        assert_eq!(lines("range_choice(y, 0, 10, 2, z)", &[])[2..], [" 2 Lost 2", " z Won 2"]);
        let spline = lines("spline(x, [[0, 1, 0], [4, 1, 0], [6, 1, 0], [9, 1, 0]])", &[&[]]);
        assert_eq!(spline[2..], [" at 0: 1 Lost 1", " at 4: 1 Won 1", " at 6: 1 Won 1", " at 9: 1 Lost 1"]);
    }

    #[test]
    fn interpolation_shows_as_the_difference_between_a_term_and_its_operand() {
        let world = small_world("cell = [4, 4]", "interpolated(x * x)", "");
        let terms = Explanation::new(world.recipe(), BlockPos { x: 2, y: 0, z: 0 }, &BTreeSet::new()).terms;
        assert_eq!([terms[0].value, terms[1].value], [8.0, 4.0]);
        assert_eq!((terms[1].function.as_str(), &terms[1].path[..]), ("density", &[0][..]));
    }

    #[test]
    fn every_term_of_a_preset_has_a_value() {
        for name in ["highlands", "island", "classic"] {
            let terms =
                Explanation::new(preset(name).recipe(), BlockPos { x: 9, y: 70, z: -4 }, &BTreeSet::new()).terms;
            assert!(terms.len() > 2 && terms.iter().all(|term| !term.value.is_nan()), "{terms:#?}");
        }
    }
}
