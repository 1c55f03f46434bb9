//! The order in which the game works through a chunk up to 26.2, for the densities whose values depend on it.
//!
//! The game asks a function either for a *whole* batch of positions, or *singly*. A batch is one column of cell corners,
//! or the blocks of one cell. Its caches remember answers without checking that the position is the same, so these show
//! the order:
//!
//! | Marker | When asked | Gives |
//! |---|---|---|
//! | `cache_once` | Singly, in a cell, before it is asked for the whole cell | Its first answer in that cell |
//! | `cache_2d` | Singly | Its last answer, if that was for the same x and z |
//! | `interpolated` | Singly, at a corner | Its value at the last block so far |
//! | `cache_all_in_cell` | At a corner | Its value at the lowest corner of the last cell so far |
//!
//! Only the nodes from such a marker up to the density become the *steps* of a [`Plan`], which a [`Simulator`] interprets
//! in the game's order and in `f64`. All else that they read are *leaves*, which the SIMD evaluator computes in bulk. An
//! `interpolated` that needs `f64` is a step too, since the ordinary lattice is `f32`.

mod form;
mod interpreter;
mod plan;
mod simulator;

pub(crate) use plan::Plan;
pub(crate) use simulator::{Region, Schedule, Simulator};
