//! Where the tools are docked, as plain data. It is what is stored between runs, and it allows less than a tree of
//! `egui_tiles` does: every tool has a tab, and the landscape has none, so no tool can cover it.

use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

use super::Tool;

/// What a leaf of the tree holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    Landscape,
    Tool(Tool),
}

/// A closed tool keeps its place, and opens there again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    Landscape,
    Tabs { tools: Vec<Tool>, active: Option<Tool> },
    Split { is_vertical: bool, parts: Vec<Part> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Its size, relative to the other parts. `egui_tiles` gives a new part a share of 1.
    share: f32,
    layout: Layout,
}

impl Default for Layout {
    fn default() -> Self {
        let tabs = |tools: &[Tool]| Self::Tabs { tools: tools.to_vec(), active: tools.first().copied() };
        let below = tabs(&[Tool::Variations, Tool::Editor, Tool::Gallery]);
        let middle = Self::split(true, [(0.95, Self::Landscape), (1.05, below)]);
        let right = tabs(&[Tool::Presets, Tool::Inspector, Tool::Map]);
        Self::split(false, [(0.7, tabs(&Tool::PANEL)), (1.38, middle), (0.92, right)])
    }
}

impl Layout {
    fn split<const N: usize>(is_vertical: bool, parts: [(f32, Self); N]) -> Self {
        Self::Split { is_vertical, parts: parts.map(|(share, layout)| Part { share, layout }).into() }
    }

    /// Whether it has the landscape and each tool once, and gives every part some room.
    pub fn is_valid(&self) -> bool {
        let [mut own, mut expected] = [self, &Self::default()].map(Self::contents);
        own.sort();
        expected.sort();
        own == expected
    }

    /// It leaves out the parts that have no room.
    fn contents(&self) -> Vec<Content> {
        match self {
            Self::Landscape => vec![Content::Landscape],
            Self::Tabs { tools, .. } => tools.iter().copied().map(Content::Tool).collect(),
            Self::Split { parts, .. } => {
                let has_room = |part: &&Part| (1e-3..1e3).contains(&part.share);
                parts.iter().filter(has_room).flat_map(|part| part.layout.contents()).collect()
            }
        }
    }

    pub fn to_tree(&self, open: &[Tool]) -> Tree<Content> {
        let mut tiles = Tiles::default();
        let root = self.insert(&mut tiles, open);
        Tree::new("workspace", root, tiles)
    }

    fn insert(&self, tiles: &mut Tiles<Content>, open: &[Tool]) -> TileId {
        match self {
            Self::Landscape => tiles.insert_pane(Content::Landscape),
            Self::Tabs { tools, active } => {
                let mut tabs = Tabs::default();
                for &tool in tools {
                    let id = tiles.insert_pane(Content::Tool(tool));
                    tiles.set_visible(id, Tool::PANEL.contains(&tool) || open.contains(&tool));
                    tabs.add_child(id);
                    if *active == Some(tool) {
                        tabs.set_active(id);
                    }
                }
                tiles.insert_container(tabs)
            }
            Self::Split { is_vertical, parts } => {
                let direction = if *is_vertical { LinearDir::Vertical } else { LinearDir::Horizontal };
                let mut split = Linear::new(direction, Vec::new());
                for Part { share, layout } in parts {
                    let id = layout.insert(tiles, open);
                    split.add_child(id);
                    split.shares.set_share(id, *share);
                }
                tiles.insert_container(split)
            }
        }
    }

    /// The layout that is nearest to `tree`. `dropped` is the tool that the user has just moved, if any.
    pub fn of(tree: &Tree<Content>, dropped: Option<Tool>) -> Self {
        tree.root().and_then(|root| Self::of_tile(&tree.tiles, root, dropped)).unwrap_or_default()
    }

    /// `None` if the tile is empty.
    fn of_tile(tiles: &Tiles<Content>, id: TileId, dropped: Option<Tool>) -> Option<Self> {
        match tiles.get(id)? {
            Tile::Pane(Content::Landscape) => Some(Self::Landscape),
            Tile::Pane(Content::Tool(tool)) => Some(Self::Tabs { tools: vec![*tool], active: Some(*tool) }),
            Tile::Container(Container::Tabs(tabs)) => Self::of_tabs(tiles, tabs, dropped),
            Tile::Container(Container::Linear(split)) => {
                let part =
                    |&id: &TileId| Some(Part { share: split.shares[id], layout: Self::of_tile(tiles, id, dropped)? });
                let mut parts: Vec<_> = split.children.iter().filter_map(part).collect();
                if parts.len() < 2 {
                    return parts.pop().map(|part| part.layout);
                }
                let mean = parts.iter().map(|part| part.share).sum::<f32>() / parts.len() as f32;
                for part in &mut parts {
                    part.share /= mean;
                }
                Some(Self::Split { is_vertical: split.dir == LinearDir::Vertical, parts })
            }
            // No drop makes a grid.
            Tile::Container(Container::Grid(_)) => None,
        }
    }

    fn of_tabs(tiles: &Tiles<Content>, tabs: &Tabs, dropped: Option<Tool>) -> Option<Self> {
        let mut tools = Vec::new();
        let mut active = None;
        // A drop may leave one tab that is not a tool.
        let mut stray = None;
        for &id in &tabs.children {
            let Some(child) = Self::of_tile(tiles, id, dropped) else { continue };
            let contents = child.contents();
            let own_tools = contents.iter().filter_map(|content| match content {
                Content::Tool(tool) => Some(*tool),
                Content::Landscape => None,
            });
            let has_dropped = own_tools.clone().any(|tool| Some(tool) == dropped);
            let is_split_by_drop = has_dropped && matches!(child, Self::Split { .. });
            if is_split_by_drop || matches!(child, Self::Tabs { .. }) {
                tools.extend(own_tools.filter(|tool| !is_split_by_drop || Some(*tool) != dropped));
                active = if tabs.is_active(id) { tools.last().copied() } else { active };
            }
            if !matches!(child, Self::Tabs { .. }) {
                stray = Some((child, is_split_by_drop));
            }
        }
        let group = (!tools.is_empty()).then_some(Self::Tabs { tools, active });
        match (stray, group) {
            // The tool was dropped beside one tab's contents, and goes beside the whole group.
            (Some((Self::Split { is_vertical, mut parts }, true)), Some(group)) => {
                let is_dropped = |part: &Part| part.layout.contents().first().copied() == dropped.map(Content::Tool);
                parts.iter_mut().find(|part| !is_dropped(part))?.layout = group;
                Some(Self::Split { is_vertical, parts })
            }
            // It was dropped on top of the landscape, or of several groups.
            (Some((covered, _)), Some(group)) => Some(Self::split(false, [(1.2, covered), (0.8, group)])),
            (stray, group) => group.or(stray.map(|(layout, _)| layout)),
        }
    }
}
