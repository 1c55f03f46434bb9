//! Builds a recipe's graph from its parameters, its formulas and the functions of its packs.

pub(crate) mod builder;
pub(crate) mod definitions;
mod mod_values;
mod pack_functions;
mod resolve;
#[cfg(test)]
mod tests;
