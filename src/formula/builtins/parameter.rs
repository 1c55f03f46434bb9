//! The typed parameters of built-in functions, in formulas and in the game's JSON.

use std::ops::RangeInclusive;

use super::game::FieldType;
use super::slider::{SliderHint, SliderRange};

/// One parameter of a built-in function.
#[derive(Debug)]
pub struct Parameter {
    /// What help and messages call it.
    pub name: &'static str,
    /// What a formula may give for it.
    pub kind: ParameterType,
    /// An argument that works.
    pub example: &'static str,
    /// Whether it takes the existing formula when the editor wraps one in a call.
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "only the editor reads it"))]
    pub is_subject: bool,
    /// Its key in the game's JSON.
    pub(crate) key: &'static str,
    /// What the game takes there.
    pub(crate) field: FieldType,
    /// How a number that a pack has there is offered for editing.
    pub(crate) slider: SliderHint,
}

/// What a formula may give as an argument.
#[derive(Clone, Debug, PartialEq)]
pub enum ParameterType {
    /// Any formula.
    Value,
    /// A formula that does not depend on y.
    FlatValue,
    /// A formula that is the same everywhere, within this range if there is one.
    Constant(Option<RangeInclusive<f64>>),
    /// A constant that is a whole number in this range.
    Whole(RangeInclusive<f64>),
    /// The name of a noise.
    Noise,
    /// One of these words.
    Word(&'static [&'static str]),
    /// A list of formulas.
    Values,
    /// A list of `[location, value, derivative]`.
    Points,
}

impl Parameter {
    const fn new(name: &'static str, kind: ParameterType, field: FieldType) -> Self {
        Self { name, kind, example: "1", is_subject: false, key: name, field, slider: SliderHint::DEFAULT }
    }

    pub(super) const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    pub(super) const fn subject(self) -> Self {
        Self { is_subject: true, ..self }
    }

    /// For a parameter that the game's JSON calls something else.
    pub(super) const fn key(self, key: &'static str) -> Self {
        Self { key, ..self }
    }

    /// For a parameter where the game takes less than a formula does.
    pub(super) const fn field(self, field: FieldType) -> Self {
        Self { field, ..self }
    }

    /// For a parameter whose key would be a poor label for its slider.
    pub(super) const fn label(self, label: &'static str) -> Self {
        Self { slider: SliderHint { label: Some(label), ..self.slider }, ..self }
    }

    /// Says what a larger value does, and which values are worth trying.
    pub(super) const fn slider(self, help: &'static str, range: SliderRange) -> Self {
        Self { slider: SliderHint { help, range, ..self.slider }, ..self }
    }
}

pub(super) const fn value(name: &'static str) -> Parameter {
    Parameter::new(name, ParameterType::Value, FieldType::Function)
}

pub(super) const fn flat_value(name: &'static str) -> Parameter {
    Parameter::new(name, ParameterType::FlatValue, FieldType::Function)
}

pub(super) const fn constant(name: &'static str) -> Parameter {
    Parameter::new(name, ParameterType::Constant(None), FieldType::Number)
}

pub(super) const fn constant_in(name: &'static str, range: RangeInclusive<f64>) -> Parameter {
    Parameter::new(name, ParameterType::Constant(Some(range)), FieldType::Number)
}

pub(super) const fn whole_in(name: &'static str, range: RangeInclusive<f64>) -> Parameter {
    Parameter::new(name, ParameterType::Whole(range), FieldType::Number)
}

pub(super) const fn noise() -> Parameter {
    Parameter::new("noise", ParameterType::Noise, FieldType::Noise)
}

pub(super) const fn word(name: &'static str, choices: &'static [&'static str]) -> Parameter {
    Parameter::new(name, ParameterType::Word(choices), FieldType::Word)
}

pub(super) const fn values(name: &'static str) -> Parameter {
    Parameter::new(name, ParameterType::Values, FieldType::Functions).example("[0, 1]")
}

pub(super) const fn points() -> Parameter {
    Parameter::new("points", ParameterType::Points, FieldType::Points).example("[[-1, -1, 1], [0, 0, 1], [1, 1, 1]]")
}
