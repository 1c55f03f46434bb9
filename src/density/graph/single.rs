//! Graphs that compute in single precision, as Minecraft does from 26.3.
//!
//! In such a graph every node is an `f32`, except the *positional* ones: the coordinates, and what only scales, moves or
//! floors one. Those stay `f64`, since they become the coordinates of noises, or stand for the game's integers.

use super::dag::Graph;
use super::node::{Node, NodeId};
use super::ops::{BinaryOp, Op, UnaryOp};

/// What a single-precision graph needs to know of a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    is_positional: bool,
    /// Whether it may be infinite or NaN, other than by overflow.
    may_be_singular: bool,
}

impl Graph {
    /// The traits of a node whose inputs are in the graph.
    pub(super) fn traits_of(&self, Node { op, inputs }: &Node) -> Traits {
        let is_positional = |index: usize| self.traits[inputs[index].0].is_positional;
        let constant = |index: usize| self.as_constant(inputs[index]);
        let is_singular_itself = match op {
            Op::Constant(bits) => !f64::from_bits(*bits).is_finite(),
            Op::Binary(BinaryOp::Div) => constant(1).is_none_or(|divisor| divisor == 0.0),
            Op::Unary(UnaryOp::Sqrt) | Op::Transcendental(_) => true,
            _ => false,
        };
        Traits {
            is_positional: match op {
                Op::Coordinate(_) => true,
                Op::Unary(UnaryOp::Floor) => is_positional(0),
                Op::Binary(BinaryOp::Add | BinaryOp::Sub) => is_positional(0) || is_positional(1),
                Op::Binary(BinaryOp::Mul) if constant(0).is_some() => is_positional(1),
                Op::Binary(BinaryOp::Mul | BinaryOp::Div) => is_positional(0) && constant(1).is_some(),
                _ => false,
            },
            may_be_singular: is_singular_itself || inputs.iter().any(|input| self.traits[input.0].may_be_singular),
        }
    }

    /// Whether the node must be rounded to an `f32`, as must its inputs other than coordinates.
    pub(crate) fn rounds(&self, id: NodeId) -> bool {
        self.is_single_precision() && !self.traits[id.0].is_positional
    }

    /// An operator of a formula. In single precision it treats NaN and infinity as the game does when it fills a chunk.
    pub(crate) fn operator(&mut self, op: BinaryOp, a: NodeId, b: NodeId) -> NodeId {
        if !self.is_single_precision() {
            return self.skipping_binary(op, a, b);
        }
        let [is_a_constant, is_b_constant] = [a, b].map(|operand| self.as_constant(operand).is_some());
        let may_be_singular = self.traits[b.0].may_be_singular;
        match op {
            BinaryOp::Div if is_b_constant && !is_a_constant && self.rounds(a) => {
                let one = self.constant(1.0);
                let reciprocal = self.binary(BinaryOp::Div, one, b);
                self.binary(BinaryOp::Mul, a, reciprocal)
            }
            // 0 × ∞ is NaN, and so is b − b.
            BinaryOp::Mul if may_be_singular => {
                let zero_or_nan = self.binary(BinaryOp::Sub, b, b);
                let product = self.binary(op, a, b);
                self.if_zero(a, zero_or_nan, product)
            }
            // A NaN on the right is ignored.
            BinaryOp::Min | BinaryOp::Max if may_be_singular && !is_a_constant => {
                let neutral = self.constant(if op == BinaryOp::Min { f32::MAX } else { f32::MIN }.into());
                let [low, high] = if op == BinaryOp::Min { [b, neutral] } else { [neutral, b] };
                let number = self.add(Op::IfBelow, &[low, high, b, neutral]);
                self.binary(op, a, number)
            }
            _ => self.binary(op, a, b),
        }
    }

    /// `zero` where `value` is 0 as an `f32`, and elsewhere `otherwise`.
    pub(crate) fn if_zero(&mut self, value: NodeId, zero: NodeId, otherwise: NodeId) -> NodeId {
        let magnitude = self.unary(UnaryOp::Abs, value);
        let smallest = self.constant(f32::from_bits(1).into());
        self.add(Op::IfBelow, &[magnitude, smallest, zero, otherwise])
    }
}

impl Op {
    /// [`Self::apply`] in single precision. Coordinates keep all their digits.
    pub(super) fn apply_rounded(&self, position: [f64; 3], inputs: &[f64]) -> f64 {
        let rounded = |value: f64| f64::from(value as f32);
        match (self, inputs) {
            // It may be the scale of a coordinate. Any other reader rounds it.
            (Self::Constant(_), _) => self.apply(position, inputs),
            (Self::Unary(op), &[a]) => op.apply(a as f32).into(),
            (Self::Binary(op), &[a, b]) => op.apply(a as f32, b as f32).into(),
            (Self::Noise(noise), &[x, z]) => noise.sample_f32(x, None, z).into(),
            (Self::Noise(noise), &[x, y, z]) => noise.sample_f32(x, Some(y), z).into(),
            (Self::IfBelow | Self::Transcendental(_), _) => {
                rounded(self.apply(position, &Vec::from_iter(inputs.iter().copied().map(rounded))))
            }
            _ => rounded(self.apply(position, inputs)),
        }
    }
}
