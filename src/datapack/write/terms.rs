//! Density functions in the game's own types, and the arithmetic that is made of them.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::datapack::function::LARGEST;
use crate::datapack::meta::Format;
use crate::density::{Axis, BinaryOp};
use crate::formula::builtins::table::{ADD, INVERT, MAX, MIN, MUL, RANGE_CHOICE, Y_CLAMPED_GRADIENT};
use crate::formula::{Builtin, Span};

/// A gradient over this height, up and down, is y exactly: its length is a power of two, and no
/// world of the game reaches so far.
const HEIGHT_OF_Y: f64 = 2048.0;

/// An entry of [`Terms`]. Those within it always come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TermId(pub(super) usize);

#[derive(Debug, Hash)]
pub(super) enum Form {
    /// The bits of an `f64`.
    Number(u64),
    /// An id or a word.
    Text(String),
    List,
    /// An object of this type, with a term for each field.
    Typed(&'static Builtin),
    /// The coordinate, then the location, value and derivative of each point.
    Spline,
    /// Its one term, which gets a file of its own.
    Named,
    /// Something that the game lacks, and why.
    Lacking(String),
}

pub(super) struct Entry {
    pub form: Form,
    pub within: Vec<TermId>,
    pub place: Place,
    /// Equal for terms that give the same JSON, however it is split into files.
    pub digest: u64,
    /// Whether its last digit can differ from that of the formula.
    pub is_rounded: bool,
    /// Whether it is all of its function.
    pub is_whole: bool,
    pub line: Option<Line>,
}

/// A part of the formula of one function, by that function's index.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub function: usize,
    pub span: Span,
}

/// A term as `coordinate × scale + shift`, which is the form in which a noise can take it.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub axis: Axis,
    pub scale: f64,
    pub shift: Option<TermId>,
    pub is_rounded: bool,
}

pub(super) struct Terms {
    pub entries: Vec<Entry>,
    pub format: Format,
    /// Where the terms that are added come from.
    pub place: Place,
}

impl Terms {
    pub fn push(&mut self, form: Form, within: &[TermId]) -> TermId {
        let mut hasher = DefaultHasher::new();
        form.hash(&mut hasher);
        within.iter().for_each(|term| self.entries[term.0].digest.hash(&mut hasher));
        let (digest, line) = match (&form, within) {
            (Form::Named, [body]) => (self.entries[body.0].digest, self.line(*body)),
            _ => (hasher.finish(), None),
        };
        let (place, is_whole) = (self.place.clone(), matches!(form, Form::Named));
        self.entries.push(Entry { form, within: within.into(), place, digest, is_rounded: false, is_whole, line });
        TermId(self.entries.len() - 1)
    }

    pub fn number(&mut self, value: f64) -> TermId {
        self.push(Form::Number((value + 0.0).to_bits()), &[])
    }

    pub fn typed(&mut self, builtin: &'static Builtin, fields: &[TermId]) -> TermId {
        self.push(Form::Typed(builtin), fields)
    }

    pub fn lacking(&mut self, why: impl Into<String>, within: &[TermId]) -> TermId {
        self.push(Form::Lacking(why.into()), within)
    }

    pub fn value(&self, term: TermId) -> Option<f64> {
        if let Form::Number(bits) = self.entries[term.0].form { Some(f64::from_bits(bits)) } else { None }
    }

    /// The value, if the game would take it in a field that holds only a number.
    pub fn limited(&self, term: TermId) -> Option<f64> {
        self.value(term).filter(|value| value.abs() <= LARGEST)
    }

    pub fn line(&self, term: TermId) -> Option<Line> {
        self.entries[term.0].line
    }

    pub fn rounded(&mut self, term: TermId, is_rounded: bool) -> TermId {
        self.entries[term.0].is_rounded |= is_rounded;
        term
    }

    pub fn coordinate(&mut self, axis: Axis) -> TermId {
        let unknown = |name| format!("the game knows `{name}` only as a noise's own coordinate, scaled and moved");
        let term = match axis {
            Axis::X => self.lacking(unknown("x"), &[]),
            Axis::Z => self.lacking(unknown("z"), &[]),
            Axis::Y => {
                let [low, high] = [-HEIGHT_OF_Y, HEIGHT_OF_Y].map(|y| self.number(y));
                self.typed(&Y_CLAMPED_GRADIENT, &[low, high, low, high])
            }
        };
        self.entries[term.0].line = Some(Line { axis, scale: 1.0, shift: None, is_rounded: false });
        term
    }

    pub fn binary(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        if let Some((a, b)) = self.value(a).zip(self.value(b)) {
            return self.number(op.apply(a, b));
        }
        match op {
            BinaryOp::Add => self.add(a, b),
            BinaryOp::Sub => {
                let negative = self.negate(b);
                self.add(a, negative)
            }
            BinaryOp::Mul => self.multiply(a, b),
            BinaryOp::Div => self.divide(a, b),
            BinaryOp::Min => self.typed(&MIN, &[a, b]),
            BinaryOp::Max => self.typed(&MAX, &[a, b]),
        }
    }

    pub fn negate(&mut self, a: TermId) -> TermId {
        let minus_one = self.number(-1.0);
        self.binary(BinaryOp::Mul, minus_one, a)
    }

    fn add(&mut self, a: TermId, b: TermId) -> TermId {
        // y can be part of a shift, which x and z cannot.
        let lines = [(a, b), (b, a)].into_iter().filter_map(|(moved, by)| Some((self.line(moved)?, by)));
        let line = lines.min_by_key(|(line, _)| line.axis == Axis::Y).map(|(line, by)| Line {
            shift: Some(line.shift.map_or(by, |shift| self.plain(&ADD, BinaryOp::Add, shift, by))),
            is_rounded: line.is_rounded || line.shift.is_some(),
            ..line
        });
        let sum = self.typed(&ADD, &[a, b]);
        self.entries[sum.0].line = line;
        sum
    }

    fn multiply(&mut self, a: TermId, b: TermId) -> TermId {
        let scaled =
            [(a, b), (b, a)].into_iter().find_map(|(scaled, by)| Some((self.line(scaled)?, by, self.value(by)?)));
        let line = scaled.map(|(line, by, factor)| Line {
            axis: line.axis,
            scale: line.scale * factor,
            shift: line.shift.map(|shift| self.plain(&MUL, BinaryOp::Mul, shift, by)),
            is_rounded: line.is_rounded || !(is_power_of_two(factor) || (line.scale == 1.0 && line.shift.is_none())),
        });
        let product = self.typed(&MUL, &[a, b]);
        self.entries[product.0].line = line;
        product
    }

    /// A sum or a product within a shift, which has no [`Line`] of its own.
    fn plain(&mut self, builtin: &'static Builtin, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        match self.value(a).zip(self.value(b)) {
            Some((a, b)) => self.number(op.apply(a, b)),
            None => self.typed(builtin, &[a, b]),
        }
    }

    fn divide(&mut self, a: TermId, b: TermId) -> TermId {
        let inverse = match self.value(b) {
            Some(divisor) => self.number(1.0 / divisor),
            None if self.format.has_type(&INVERT) => self.typed(&INVERT, &[b]),
            None => self.lacking("before 1.21.9 the game cannot divide by anything but a number", &[b]),
        };
        if self.value(a) == Some(1.0) {
            return inverse;
        }
        let (quotient, is_rounded) = (self.multiply(a, inverse), !self.value(b).is_some_and(is_power_of_two));
        self.entries[quotient.0].line.iter_mut().for_each(|line| line.is_rounded |= is_rounded);
        self.rounded(quotient, is_rounded)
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
