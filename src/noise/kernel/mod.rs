//! What the SIMD kernels of all kinds of noise share: their input, lattice interpolation and table look-ups.

mod lattice;
mod points;
mod table;

pub(super) use lattice::{FARTHEST_CELL, Row, RowKernel, blend_cube, fade, falloff};
pub use points::Points;
pub(super) use table::{GRADIENTS, Table, doubled_part, look_up, packed};
