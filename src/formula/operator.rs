//! The infix operators. Each stands for a built-in function of two arguments.

use super::builtins::Builtin;
use super::builtins::table::{ADD, AT_LEAST, AT_MOST, DIVIDE, GREATER, LESS, MOD, MUL, SUBTRACT};

/// An infix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// How tightly an expression binds, as in the grammar.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Precedence {
    Comparison,
    Sum,
    Product,
    Signed,
    Atom,
}

impl Operator {
    pub const ALL: [Self; 9] =
        [Self::Add, Self::Sub, Self::Mul, Self::Div, Self::Mod, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    /// How a formula writes it.
    pub fn text(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Mod => "%",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }

    /// What the editor calls it.
    #[cfg(feature = "app")]
    pub fn label(self) -> String {
        format!("a {} b", self.text().replace('*', "×").replace('/', "÷"))
    }

    pub fn function(self) -> &'static Builtin {
        match self {
            Self::Add => &ADD,
            Self::Sub => &SUBTRACT,
            Self::Mul => &MUL,
            Self::Div => &DIVIDE,
            Self::Mod => &MOD,
            Self::Less => &LESS,
            Self::AtMost => &AT_MOST,
            Self::Greater => &GREATER,
            Self::AtLeast => &AT_LEAST,
        }
    }

    /// The operator that a formula has for `builtin`, if it has one.
    pub fn of(builtin: &Builtin) -> Option<Self> {
        Self::ALL.into_iter().find(|operator| operator.function() == builtin)
    }

    pub(super) fn precedence(self) -> Precedence {
        match self {
            Self::Add | Self::Sub => Precedence::Sum,
            Self::Mul | Self::Div | Self::Mod => Precedence::Product,
            Self::Less | Self::AtMost | Self::Greater | Self::AtLeast => Precedence::Comparison,
        }
    }
}

impl Precedence {
    /// The least that an operator of this precedence takes on its left without brackets. Comparisons do not chain.
    pub fn of_left_operand(self) -> Self {
        if self == Self::Comparison { Self::Sum } else { self }
    }

    /// The least that it takes on its right.
    pub fn tighter(self) -> Self {
        match self {
            Self::Comparison => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product => Self::Signed,
            Self::Signed | Self::Atom => Self::Atom,
        }
    }
}
