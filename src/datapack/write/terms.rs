//! The writer's intermediate form: an arena of terms in the game's own types, with constant folding.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Index, IndexMut};

use crate::datapack::limits::LARGEST;
use crate::datapack::types::{FunctionType, Meaning};
use crate::datapack::version::Format;
use crate::density::{Axis, BinaryOp, Cell};
use crate::formula::builtins::table::{ADD, DIVIDE, INVERT, MAX, MIN, MUL, RANGE_CHOICE, SUBTRACT};
use crate::formula::{Builtin, Span};

/// The index of a term in [`Terms`]. A term's children always come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TermId(pub(super) usize);

#[derive(Debug, Hash)]
pub(super) enum TermKind {
    /// The bits of an `f64`.
    Number(u64),
    /// An id or a word.
    Text(String),
    List,
    /// An object of this type, with a term for each field.
    Typed(&'static FunctionType),
    /// The coordinate, then the location, value and derivative of each point.
    Spline,
    /// A named function: its only child gets a file of its own.
    Named,
    /// Something that the game lacks, and why.
    Lacking(String),
}

/// A JSON value that is yet to be written.
pub(super) struct Term {
    pub kind: TermKind,
    pub children: Vec<TermId>,
    pub place: Place,
    /// Equal for terms that give the same JSON, however it is split into files.
    pub digest: u64,
    /// How its value can differ from that of the formula, as a note on its function.
    pub caveat: Option<&'static str>,
    /// Whether it is the root of its function.
    pub is_whole: bool,
    /// Present if it is an affine function of one coordinate.
    pub affine: Option<Affine>,
}

/// A part of the formula of one function, by that function's index.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub function: usize,
    pub span: Span,
}

/// A term as `coordinate × scale + shift`, which is the form in which a noise can take it.
#[derive(Clone, Copy)]
pub(super) struct Affine {
    pub axis: Axis,
    pub scale: f64,
    pub shift: Option<TermId>,
    pub is_rounded: bool,
}

pub(super) struct Terms {
    pub all: Vec<Term>,
    pub format: Format,
    /// The mods whose types the packs use already, and which may therefore be written.
    pub mods: BTreeSet<&'static str>,
    /// The cell of an `interpolated` that gives none, from 26.3.
    pub cell: Cell,
    /// Where the terms that are added come from.
    pub place: Place,
}

impl Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.all[id.0]
    }
}

impl IndexMut<TermId> for Terms {
    fn index_mut(&mut self, id: TermId) -> &mut Term {
        &mut self.all[id.0]
    }
}

impl Terms {
    pub fn push(&mut self, kind: TermKind, children: &[TermId]) -> TermId {
        let mut hasher = DefaultHasher::new();
        kind.hash(&mut hasher);
        for &child in children {
            self[child].digest.hash(&mut hasher);
        }
        let (digest, affine) = match (&kind, children) {
            (TermKind::Named, &[body]) => (self[body].digest, self.affine(body)),
            _ => (hasher.finish(), None),
        };
        let place = self.place.clone();
        let is_whole = matches!(kind, TermKind::Named);
        self.all.push(Term { kind, children: children.into(), place, digest, caveat: None, is_whole, affine });
        TermId(self.all.len() - 1)
    }

    pub fn number(&mut self, value: f64) -> TermId {
        self.push(TermKind::Number((value + 0.0).to_bits()), &[])
    }

    pub fn word(&mut self, word: &str) -> TermId {
        self.push(TermKind::Text(word.into()), &[])
    }

    /// The type that stands for a call of `builtin` with this many arguments, if one is at hand.
    pub fn type_for(&self, builtin: &'static Builtin, arguments: usize) -> Option<&'static FunctionType> {
        FunctionType::for_meaning(Meaning::Call(builtin), arguments, self.format, &self.mods)
    }

    /// Whether the game itself has a type for `builtin`.
    pub fn game_has(&self, builtin: &'static Builtin) -> bool {
        self.type_for(builtin, builtin.parameters.len()).is_some_and(FunctionType::is_of_game)
    }

    /// Says that there is no type for `builtin`, and in which versions there is.
    pub fn why_lacking(&self, builtin: &'static Builtin) -> String {
        let mut rows = FunctionType::all().filter(|row| row.is_of_game() && row.builtin() == Some(builtin));
        rows.find_map(|row| row.why_absent(self.format))
            .unwrap_or_else(|| format!("the game has no `{}`", builtin.name))
    }

    pub fn typed(&mut self, builtin: &'static Builtin, fields: &[TermId]) -> TermId {
        match self.type_for(builtin, fields.len()) {
            Some(row) => self.push(TermKind::Typed(row), fields),
            None => self.lacking(self.why_lacking(builtin), fields),
        }
    }

    pub fn lacking(&mut self, why: impl Into<String>, children: &[TermId]) -> TermId {
        self.push(TermKind::Lacking(why.into()), children)
    }

    pub fn value(&self, term: TermId) -> Option<f64> {
        if let TermKind::Number(bits) = self[term].kind { Some(f64::from_bits(bits)) } else { None }
    }

    /// The value, if the game would take it in a field that holds only a number.
    pub fn limited(&self, term: TermId) -> Option<f64> {
        self.value(term).filter(|value| value.abs() <= LARGEST)
    }

    pub fn affine(&self, term: TermId) -> Option<Affine> {
        self[term].affine
    }

    /// Returns `term`, having given it a [`Term::caveat`].
    pub fn inexact(&mut self, term: TermId, caveat: &'static str) -> TermId {
        self[term].caveat.get_or_insert(caveat);
        term
    }

    /// Returns `term`, having marked it as rounded if `is_rounded`.
    pub fn rounded(&mut self, term: TermId, is_rounded: bool) -> TermId {
        let caveat =
            "the game must multiply where the formula divides, or work in another order, so the last digit can differ";
        if is_rounded { self.inexact(term, caveat) } else { term }
    }

    pub fn binary(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        if let Some((a, b)) = self.value(a).zip(self.value(b)) {
            return self.number(op.apply(a, b));
        }
        match op {
            BinaryOp::Add => self.add(a, b),
            BinaryOp::Sub => {
                let negative = self.negate(b);
                let sum = self.add(a, negative);
                self.shortened(sum, &SUBTRACT, [a, b])
            }
            BinaryOp::Mul => self.multiply(a, b),
            BinaryOp::Div => self.divide(a, b),
            BinaryOp::Min => self.typed(&MIN, &[a, b]),
            BinaryOp::Max => self.typed(&MAX, &[a, b]),
        }
    }

    /// `builtin` of `operands` if the game has a type for that, and otherwise `longer`, which has the same value.
    fn shortened(&mut self, longer: TermId, builtin: &'static Builtin, operands: [TermId; 2]) -> TermId {
        if !self.game_has(builtin) {
            return longer;
        }
        let term = self.typed(builtin, &operands);
        self[term].affine = self.affine(longer);
        term
    }

    pub fn negate(&mut self, a: TermId) -> TermId {
        let minus_one = self.number(-1.0);
        self.binary(BinaryOp::Mul, minus_one, a)
    }

    fn add(&mut self, a: TermId, b: TermId) -> TermId {
        // If both have a coordinate, keep x or z as the axis: y can be part of a shift, and they cannot.
        let affines = [(a, b), (b, a)].into_iter().filter_map(|(moved, by)| Some((self.affine(moved)?, by)));
        let affine =
            affines.min_by_key(|(affine, _)| affine.axis == Axis::Y).map(|(affine, by)| self.shifted(affine, by));
        let sum = self.typed(&ADD, &[a, b]);
        self[sum].affine = affine;
        sum
    }

    fn shifted(&mut self, affine: Affine, by: TermId) -> Affine {
        match affine.shift {
            None => Affine { shift: Some(by), ..affine },
            Some(shift) => {
                Affine { shift: Some(self.plain(&ADD, BinaryOp::Add, shift, by)), is_rounded: true, ..affine }
            }
        }
    }

    fn multiply(&mut self, a: TermId, b: TermId) -> TermId {
        let scaled =
            [(a, b), (b, a)].into_iter().find_map(|(scaled, by)| Some((self.affine(scaled)?, by, self.value(by)?)));
        let affine = scaled.map(|(affine, by, factor)| Affine {
            axis: affine.axis,
            scale: affine.scale * factor,
            shift: affine.shift.map(|shift| self.plain(&MUL, BinaryOp::Mul, shift, by)),
            is_rounded: affine.is_rounded
                || !(is_power_of_two(factor) || (affine.scale == 1.0 && affine.shift.is_none())),
        });
        let product = self.typed(&MUL, &[a, b]);
        self[product].affine = affine;
        product
    }

    /// A sum or a product within a shift, which has no [`Affine`] of its own.
    fn plain(&mut self, builtin: &'static Builtin, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        match self.value(a).zip(self.value(b)) {
            Some((a, b)) => self.number(op.apply(a, b)),
            None => self.typed(builtin, &[a, b]),
        }
    }

    fn divide(&mut self, a: TermId, b: TermId) -> TermId {
        let inverse = match self.value(b) {
            Some(divisor) => self.number(1.0 / divisor),
            None if self.game_has(&INVERT) => self.typed(&INVERT, &[b]),
            None => self.lacking("before 1.21.9 the game cannot divide by anything but a number", &[b]),
        };
        if self.value(a) == Some(1.0) {
            return inverse;
        }
        let quotient = self.multiply(a, inverse);
        let is_rounded = !self.value(b).is_some_and(is_power_of_two);
        if let Some(affine) = &mut self[quotient].affine {
            affine.is_rounded |= is_rounded;
        }
        let quotient = self.rounded(quotient, is_rounded);
        self.shortened(quotient, &DIVIDE, [a, b])
    }

    /// `below` where `input` is less than `limit`, and elsewhere `otherwise`.
    pub fn if_below(&mut self, input: TermId, limit: TermId, below: TermId, otherwise: TermId) -> TermId {
        let (input, limit) = match self.limited(limit) {
            Some(value) if value > -LARGEST => (input, limit),
            _ => (self.binary(BinaryOp::Sub, input, limit), self.number(0.0)),
        };
        // A range of the game cannot be open at its lower end.
        let lowest = self.number(-LARGEST);
        let raised = self.binary(BinaryOp::Max, input, lowest);
        self.typed(&RANGE_CHOICE, &[raised, lowest, limit, below, otherwise])
    }
}

fn is_power_of_two(value: f64) -> bool {
    value.is_normal() && value.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1
}
