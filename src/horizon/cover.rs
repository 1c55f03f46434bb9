//! Compares the tiles that are wanted with those at hand: what to draw, to make and to keep.
//!
//! A tile is drawn until all that replaces it is ready, so refining never opens a hole, and no two
//! drawn tiles overlap.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::selection::{Selection, TOP_LEVEL};
use super::style::Order;
use crate::mesh::TileMesh;
use crate::terrain::TileKey;

/// A tile at hand, and the order that it was made to.
#[derive(Clone)]
pub(super) struct Made {
    pub order: Order,
    pub mesh: Arc<TileMesh>,
}

pub(super) type Tiles = HashMap<TileKey, Made>;

#[derive(Default)]
pub(super) struct Cover {
    pub drawn: Vec<TileKey>,
    /// Wanted but not at hand as ordered, with the coarser tiles to show meanwhile where there is nothing.
    pub missing: Vec<TileKey>,
    /// At hand, and still of use.
    pub kept: Tiles,
    /// The size of those that are wanted for themselves, not as leftovers.
    pub wanted_bytes: usize,
    /// Whether `drawn` fills the horizon.
    pub is_whole: bool,
}

/// What the tiles at hand make of a square.
#[derive(Clone, Copy)]
struct Coverage {
    any: bool,
    all: bool,
}

struct Walk<'a> {
    selection: &'a Selection,
    tiles: &'a Tiles,
    /// The squares that hold a finer tile.
    branches: HashSet<TileKey>,
    cover: Cover,
}

impl Cover {
    pub fn new(selection: &Selection, tiles: &Tiles) -> Self {
        let mut branches = HashSet::default();
        for mut key in tiles.keys().copied() {
            while key.level < TOP_LEVEL && branches.insert(key.parent()) {
                key = key.parent();
            }
        }
        let mut walk = Walk {
            selection,
            tiles,
            branches,
            cover: Self { kept: Tiles::with_capacity_and_hasher(tiles.len(), Default::default()), ..Self::default() },
        };
        let is_whole = walk.visit_all(selection.tops(), true).all;
        Self { is_whole, ..walk.cover }
    }
}

impl Walk<'_> {
    fn visit_all(&mut self, keys: impl IntoIterator<Item = TileKey>, is_wanted: bool) -> Coverage {
        let mut total = Coverage { any: false, all: true };
        for key in keys.into_iter().filter(|&key| self.selection.reaches(key)) {
            let part = self.visit(key, is_wanted);
            total = Coverage { any: total.any | part.any, all: total.all & part.all };
        }
        total
    }

    /// `is_wanted` says whether the selection goes down as far as `key`.
    fn visit(&mut self, key: TileKey, is_wanted: bool) -> Coverage {
        let (splits, made) = (is_wanted && self.selection.splits(key), self.tiles.get(&key));
        let first_drawn = self.cover.drawn.len();
        let finer = match splits || (made.is_none() && self.branches.contains(&key)) {
            true => self.visit_all(key.children(), splits),
            false => Coverage { any: false, all: false },
        };
        match made {
            Some(made) if !finer.all => {
                self.cover.drawn.truncate(first_drawn);
                self.cover.drawn.push(key);
                self.cover.kept.insert(key, made.clone());
                self.cover.wanted_bytes += if is_wanted { made.mesh.bytes() } else { 0 };
                if is_wanted && !splits && made.order != self.selection.order(key) {
                    self.cover.missing.push(key);
                }
                return Coverage { any: true, all: true };
            }
            None if is_wanted && (!splits || (!finer.any && key.level <= self.selection.root_level)) => {
                self.cover.missing.push(key);
            }
            _ => {}
        }
        finer
    }
}
