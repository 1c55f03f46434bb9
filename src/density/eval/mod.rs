//! A SIMD interpreter for programs, which skips what interval arithmetic rules out. Start at [`Evaluator`].

mod arithmetic;
mod blend;
mod bounds;
mod evaluator;
mod memo;
mod registers;
mod saved_columns;
mod trilinear;

pub use evaluator::Evaluator;
pub(crate) use memo::NoiseMemo;
pub use registers::MAX_ROWS;
pub(crate) use saved_columns::SavedColumns;
