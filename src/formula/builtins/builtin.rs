//! One entry of the table of built-in functions.

use std::fmt;

use super::call::{ArgumentError, Call};
use super::game::Rewrite;
use super::parameter::{Parameter, ParameterType};
use crate::density::{BinaryOp, Cache, NodeId, Transcendental, UnaryOp};

/// A function that every formula can call. Those that Minecraft has keep its names and its order of fields.
pub struct Builtin {
    /// What a formula calls it.
    pub name: &'static str,
    /// Its value, in one line.
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "only the editor reads it"))]
    pub help: &'static str,
    /// What it takes.
    pub parameters: &'static [Parameter],
    pub(crate) arity: Arity,
    pub(crate) definition: Definition,
    /// Takes the place of `definition` in a graph of single precision, where the game defines it otherwise.
    pub(crate) in_single_precision: Option<Lower>,
    /// How a pack can hold a call that the game's type cannot.
    pub(crate) rewrite: Option<Rewrite>,
    /// Whether its value depends on the seed or on nearby structures, even if every argument is a number.
    pub(crate) depends_on_world: bool,
    /// How many terms a call counts as, towards the limit on the size of a world's formulas.
    pub(crate) terms: usize,
}

/// How many arguments a built-in function takes.
#[derive(Clone, Copy)]
pub(crate) enum Arity {
    /// One for each parameter.
    Fixed,
    /// Those, and any number more like the last.
    Repeating,
    /// Either just those, or these as well.
    Optional(&'static [Parameter]),
}

/// The value of a built-in function.
#[derive(Clone, Copy)]
pub(crate) enum Definition {
    /// Its one argument.
    Identity,
    Unary(UnaryOp),
    /// More than two arguments are joined from the left.
    Binary(BinaryOp),
    Transcendental(Transcendental),
    Cache(Cache),
    /// The text of a formula over the position and its parameters, which must all be plain values.
    /// Packs are given that formula too.
    Formula(&'static str),
    /// Whatever nodes this adds to the graph.
    Custom(Lower),
}

/// Adds the value of a call to its graph.
pub(crate) type Lower = fn(&mut Call) -> Result<NodeId, ArgumentError>;

impl Builtin {
    pub(crate) fn takes(&self, arguments: usize) -> bool {
        let required = self.parameters.len();
        match self.arity {
            Arity::Fixed => arguments == required,
            Arity::Repeating => arguments >= required,
            Arity::Optional(more) => arguments == required || arguments == required + more.len(),
        }
    }

    /// The parameter of each argument in turn. It may be endless.
    pub(crate) fn parameters_in_turn(&self) -> impl Iterator<Item = &'static Parameter> {
        let (optional, repeated) = match self.arity {
            Arity::Fixed => (&[][..], None),
            Arity::Repeating => (&[][..], self.parameters.last()),
            Arity::Optional(more) => (more, None),
        };
        self.parameters.iter().chain(optional).chain(repeated.into_iter().cycle())
    }

    /// What it takes, for a message.
    pub(crate) fn describe_arguments(&self) -> String {
        let list = |count| {
            let names: Vec<_> = self.parameters_in_turn().take(count).map(|parameter| parameter.name).collect();
            format!("{count} ({})", names.join(", "))
        };
        let required = self.parameters.len();
        match self.arity {
            Arity::Fixed => list(required),
            Arity::Repeating => format!("{required} or more"),
            Arity::Optional(more) => format!("{} or {}", list(required), list(required + more.len())),
        }
    }

    /// Which of its arguments names a noise, if one does.
    pub fn noise_parameter(&self) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.kind == ParameterType::Noise)
    }

    /// Its name with those of its parameters, as in `clamp(input, min, max)`.
    #[cfg(feature = "app")]
    pub fn signature(&self) -> String {
        let names: Vec<_> = self.parameters.iter().map(|parameter| parameter.name).collect();
        format!("{}({})", self.name, names.join(", "))
    }

    /// A call that works. If it takes a noise, it is given the text `noise`.
    #[cfg(any(feature = "app", test))]
    pub fn example(&self, noise: &str) -> String {
        let argument = |parameter: &Parameter| match parameter.kind {
            ParameterType::Noise => noise,
            _ => parameter.example,
        };
        let arguments: Vec<_> = self.parameters.iter().map(argument).collect();
        format!("{}({})", self.name, arguments.join(", "))
    }
}

impl PartialEq for Builtin {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::hash::Hash for Builtin {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Builtin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
