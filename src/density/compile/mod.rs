//! Compiles a graph into a [`Program`]: a flat list of instructions over registers. Start at `compiler`.
//!
//! The compiler decides four things for each node: whether it varies with y (if not, it is computed once for a column),
//! whether it needs `f64`, how much of its detail a far tile can show, and which register holds it.

mod compiler;
mod conditioning;
mod detail;
mod emitter;
mod precision;
mod program;
mod registers;
mod shared_noise;

pub use compiler::Interpolation;
pub use program::Program;
pub(super) use program::{Instruction, Opcode, SharedNoise, Trilinear};
