//! Quadtree residency: compares the selected tiles with the loaded ones, to find what to draw, to request and to keep.
//!
//! A tile is drawn until everything that replaces it is loaded. So refining never opens a hole, and no two drawn
//! tiles overlap.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::selection::{Selection, TOP_LEVEL};
use super::style::TileRequest;
use crate::mesh::{Group, TileMesh};
use crate::terrain::TileKey;

/// A finished tile, and the request that it answers.
#[derive(Clone)]
pub(super) struct LoadedTile {
    pub request: TileRequest,
    pub mesh: Arc<TileMesh>,
}

impl LoadedTile {
    /// Whether the edges of two neighbours match, so that they need no skirts. Height fields match only roughly, and not
    /// even that if one has overhangs.
    pub fn joins(&self, other: &Self) -> bool {
        let kind = |tile: &Self| (tile.request.has_interior, tile.request.remains, tile.mesh.sheet.is_some());
        let has_overhangs = |tile: &Self| tile.mesh.sheet.is_some() && tile.mesh.range(Group::Water).start > 0;
        kind(self) == kind(other) && !has_overhangs(self) && !has_overhangs(other)
    }
}

pub(super) type LoadedTiles = HashMap<TileKey, LoadedTile>;

#[derive(Default)]
pub(super) struct Residency {
    pub drawn: Vec<TileKey>,
    /// Selected tiles that are not loaded as requested, and coarser placeholders for areas that have nothing yet.
    pub missing: Vec<TileKey>,
    /// The loaded tiles that are still of use.
    pub kept: LoadedTiles,
    /// The size of the kept tiles that are selected, which leaves out those that only wait to be replaced.
    pub selected_bytes: usize,
    /// Whether `drawn` covers the whole view distance.
    pub is_complete: bool,
}

/// How much of a quadtree node the drawn tiles cover.
#[derive(Clone, Copy)]
struct Coverage {
    any: bool,
    all: bool,
}

/// A depth-first traversal of the quadtree.
struct Traversal<'a> {
    selection: &'a Selection,
    loaded: &'a LoadedTiles,
    /// The nodes that have a loaded tile somewhere beneath them.
    ancestors: HashSet<TileKey>,
    residency: Residency,
}

impl Residency {
    pub fn new(selection: &Selection, loaded: &LoadedTiles) -> Self {
        let mut ancestors = HashSet::default();
        for mut key in loaded.keys().copied() {
            while key.level < TOP_LEVEL && ancestors.insert(key.parent()) {
                key = key.parent();
            }
        }
        let residency = Self { kept: LoadedTiles::with_capacity(loaded.len()), ..Self::default() };
        let mut traversal = Traversal { selection, loaded, ancestors, residency };
        let is_complete = traversal.visit_all(selection.top_tiles(), true).all;
        Self { is_complete, ..traversal.residency }
    }
}

impl Traversal<'_> {
    fn visit_all(&mut self, keys: impl IntoIterator<Item = TileKey>, is_selected: bool) -> Coverage {
        let mut total = Coverage { any: false, all: true };
        for key in keys.into_iter().filter(|&key| self.selection.reaches(key)) {
            let part = self.visit(key, is_selected);
            total.any |= part.any;
            total.all &= part.all;
        }
        total
    }

    /// `is_selected` says whether the selection goes down as far as `key`.
    fn visit(&mut self, key: TileKey, is_selected: bool) -> Coverage {
        let splits = is_selected && self.selection.splits(key);
        let is_leaf = is_selected && !splits;
        let tile = self.loaded.get(&key);
        let drawn_before = self.residency.drawn.len();
        let children = if splits || (tile.is_none() && self.ancestors.contains(&key)) {
            self.visit_all(key.children(), splits)
        } else {
            Coverage { any: false, all: false }
        };

        match tile {
            Some(_) if children.all => children,
            Some(tile) => {
                // It is drawn in place of any children that are ready.
                self.residency.drawn.truncate(drawn_before);
                self.residency.drawn.push(key);
                self.residency.kept.insert(key, tile.clone());
                if is_selected {
                    self.residency.selected_bytes += tile.mesh.bytes();
                }
                if is_leaf && Some(tile.request) != self.selection.request(key) {
                    self.residency.missing.push(key);
                }
                Coverage { any: true, all: true }
            }
            None => {
                let is_placeholder = splits && !children.any && self.selection.is_usable_placeholder(key);
                if is_leaf || is_placeholder {
                    self.residency.missing.push(key);
                }
                children
            }
        }
    }
}
