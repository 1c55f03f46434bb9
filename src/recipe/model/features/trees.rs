//! The kinds of tree, and how many of each grow somewhere.

/// A kind of tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tree {
    /// Oak logs and oak leaves.
    Oak,
    /// Birch logs and birch leaves.
    Birch,
    /// Spruce logs and spruce leaves.
    Spruce,
    /// Oak logs and jungle leaves.
    Jungle,
    /// Oak logs and acacia leaves.
    Acacia,
    /// Spruce logs and cherry leaves.
    Cherry,
    /// Oak logs and maple leaves.
    Maple,
    /// Cactus blocks, with no leaves.
    Cactus,
}

impl Tree {
    /// Every kind.
    pub const ALL: [Self; 8] =
        [Self::Oak, Self::Birch, Self::Spruce, Self::Jungle, Self::Acacia, Self::Cherry, Self::Maple, Self::Cactus];
    pub(crate) const NAMES: [&str; Self::ALL.len()] =
        ["oak", "birch", "spruce", "jungle", "acacia", "cherry", "maple", "cactus"];

    /// The names of the blocks of its trunk and its crown.
    pub(crate) fn blocks(self) -> [&'static str; 2] {
        match self {
            Self::Oak => ["oak_log", "oak_leaves"],
            Self::Birch => ["birch_log", "birch_leaves"],
            Self::Spruce => ["spruce_log", "spruce_leaves"],
            Self::Jungle => ["oak_log", "jungle_leaves"],
            Self::Acacia => ["oak_log", "acacia_leaves"],
            Self::Cherry => ["spruce_log", "cherry_leaves"],
            Self::Maple => ["oak_log", "maple_leaves"],
            Self::Cactus => ["cactus", "cactus"],
        }
    }
}

/// For each of [`Tree::ALL`], how many stand in a chunk of full forest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TreeMix(pub [f64; Tree::ALL.len()]);

impl TreeMix {
    /// The most trees in a chunk.
    pub const FULL: f64 = 16.0;
    /// For a world that names no trees.
    pub(crate) const MIXED: Self = Self([4.0, 1.5, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0]);

    /// The kinds that it has.
    pub(crate) fn kinds(self) -> impl Iterator<Item = (Tree, f64)> {
        Tree::ALL.into_iter().zip(self.0).filter(|&(_, count)| count > 0.0)
    }
}
