//! The generators of the `noise` crate that a recipe can name.

/// A generator of the `noise` crate, named after its type there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LibraryKind {
    /// Gradient noise on a square or cubic lattice.
    Perlin,
    /// Gradient noise on a simplectic lattice.
    OpenSimplex,
    /// A smoother successor to `OpenSimplex`.
    SuperSimplex,
    /// Random values on a lattice, blended between the corners of each cell.
    Value,
    /// A Voronoi diagram with one random value for each region.
    Worley,
}
