//! One entry of the table of built-in functions.

use std::fmt;

use super::call::{ArgumentError, Call};
use super::game::{GameType, Rewrite};
use super::parameter::{Parameter, ParameterType};
use crate::density::{BinaryOp, Cache, NodeId, UnaryOp};

/// A function that every formula can call. Those that Minecraft has keep its names and its order of fields.
pub struct Builtin {
    /// What a formula calls it.
    pub name: &'static str,
    /// Its value, in one line.
    #[cfg_attr(not(feature = "app"), allow(dead_code, reason = "only the editor reads it"))]
    pub help: &'static str,
    /// What it takes.
    pub parameters: &'static [Parameter],
    pub(crate) definition: Definition,
    /// Present if the game has a type of density function with this name.
    pub(crate) game_type: Option<GameType>,
    /// How a pack can hold a call that the game's type cannot.
    pub(crate) rewrite: Option<Rewrite>,
    /// Whether its value depends on the seed or on nearby structures, even if every argument is a number.
    pub(crate) depends_on_world: bool,
    /// How many terms a call counts as, towards the limit on the size of a world's formulas.
    pub(crate) terms: usize,
}

/// The value of a built-in function.
#[derive(Clone, Copy)]
pub(crate) enum Definition {
    /// Its one argument.
    Identity,
    Unary(UnaryOp),
    Binary(BinaryOp),
    Cache(Cache),
    /// The text of a formula over its parameters, which must all be plain values.
    /// Packs are given that formula too.
    Formula(&'static str),
    /// Whatever nodes this adds to the graph.
    Custom(fn(&mut Call) -> Result<NodeId, ArgumentError>),
}

impl Builtin {
    /// Which of its arguments names a noise, if one does.
    pub fn noise_parameter(&self) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.kind == ParameterType::Noise)
    }

    /// The names of its parameters, in order.
    pub fn parameter_names(&self) -> Vec<&'static str> {
        self.parameters.iter().map(|parameter| parameter.name).collect()
    }

    /// Its name with those of its parameters, as in `clamp(input, min, max)`.
    #[cfg(feature = "app")]
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.parameter_names().join(", "))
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
