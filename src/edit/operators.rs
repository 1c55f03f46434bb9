//! The binary operators as the editor presents them.

use crate::density::BinaryOp;

pub(super) struct Operator {
    pub op: BinaryOp,
    pub label: &'static str,
    /// A use of it, with operands that change nothing.
    pub example: &'static str,
    pub help: &'static str,
}

pub(super) static OPERATORS: [Operator; 4] = [
    Operator { op: BinaryOp::Add, label: "a + b", example: "0 + 0", help: "The sum" },
    Operator { op: BinaryOp::Sub, label: "a - b", example: "0 - 0", help: "The difference" },
    Operator { op: BinaryOp::Mul, label: "a × b", example: "1 * 1", help: "The product" },
    Operator { op: BinaryOp::Div, label: "a ÷ b", example: "1 / 1", help: "The quotient" },
];
