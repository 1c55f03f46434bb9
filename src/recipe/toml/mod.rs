//! TOML, as the readers and the editors of recipes need it.

pub(super) mod diagnostics;
pub(super) mod field;
pub(super) mod text;
pub(super) mod tree;
mod values;
