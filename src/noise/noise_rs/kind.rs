//! The generators of the `noise` crate that a recipe can name.

/// A generator of the `noise` crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named after the crate's type")]
pub enum LibraryKind {
    Perlin,
    OpenSimplex,
    SuperSimplex,
    Value,
    Worley,
}
