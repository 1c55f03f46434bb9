//! Air, water or ground, as a camera or a ray sees a block.

/// What a camera is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// Open space.
    Air,
    /// Water.
    Water,
    /// A solid block, or lava.
    Ground,
}
