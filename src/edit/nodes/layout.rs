//! Layered tree layout: the result is at the top right, and each input is in the column to the left of its user.
//! A node's position depends only on the nodes before it, so opening a node never moves it.

use std::cmp::Reverse;
use std::ops::Range;

use super::graph::{Content, Node, NodeGraph};

/// The width of every node, in points.
pub const NODE_WIDTH: f32 = 138.0;
/// The height of a node's title, and of each of its inputs.
pub const ROW_HEIGHT: f32 = 22.0;
/// The height of the picture under the inputs.
pub const PREVIEW_HEIGHT: f32 = 44.0;
const COLUMN_PITCH: f32 = NODE_WIDTH + 28.0;
/// The space below each node, its own margins included.
const GAP: f32 = 24.0;

/// What identifies a node from one version of a graph to the next.
#[derive(Clone, Copy, PartialEq)]
enum MatchBy {
    Text,
    Address,
}

impl Node {
    /// The nodes that feed it.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().filter_map(|input| if let Content::Wire(from) = input.content { Some(from) } else { None })
    }

    /// The y below it at which another node may start.
    pub fn bottom(&self) -> f32 {
        self.position[1] + ROW_HEIGHT * (1 + self.inputs.len().max(1)) as f32 + PREVIEW_HEIGHT + GAP
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (self.position[0] - other.position[0]).abs() < NODE_WIDTH
            && self.position[1] < other.bottom()
            && other.position[1] < self.bottom()
    }
}

impl NodeGraph {
    /// Places the nodes. A tree whose nodes were all in the graph `before` stays as it was there. A new
    /// loose tree starts at `pointer`, or as near below it as there is room.
    pub fn arrange(&mut self, before: &Self, pointer: Option<[f32; 2]>) {
        let old_positions = self.old_positions(before);
        let ends = self.starts.iter().skip(1).copied().chain([self.nodes.len()]);
        let trees: Vec<_> = self.starts.iter().zip(ends).map(|(&start, end)| start..end).collect();
        let mut must_make_room = false;
        for tree in trees {
            let kept: Option<Vec<_>> = old_positions[tree.clone()].iter().copied().collect();
            let anchor = old_positions[tree.start].or(pointer.filter(|_| tree.start > 0));
            match &kept {
                Some(positions) => {
                    for (node, &position) in self.nodes[tree.clone()].iter_mut().zip(positions) {
                        node.position = position;
                    }
                }
                None => self.lay_out(tree.clone(), anchor.unwrap_or_default()),
            }
            must_make_room |= kept.is_none();
            let (earlier, own) = self.nodes[..tree.end].split_at_mut(tree.start);
            while must_make_room && let Some(drop) = depth_of_overlap(earlier, own) {
                for node in own.iter_mut() {
                    node.position[1] += drop + 1.0;
                }
            }
        }
    }

    /// For each node, the position of the same node in the graph `before`, if it was there.
    ///
    /// An edit changes the text of the nodes above it and the addresses of those below it, but never both, so nodes
    /// are matched by text and then by address. Large subtrees are matched first and whole, so that equal leaves in
    /// different subtrees are not mixed up.
    fn old_positions(&self, before: &Self) -> Vec<Option<[f32; 2]>> {
        let mut positions = vec![None; self.nodes.len()];
        let mut is_matched = vec![false; before.nodes.len()];
        let mut order: Vec<_> = (0..self.nodes.len()).collect();
        order.sort_by_key(|&index| Reverse(self.nodes[index].text.len()));
        for key in [MatchBy::Text, MatchBy::Address] {
            for &index in &order {
                let Some(old_index) = before.find_match(&self.nodes[index], key, &is_matched) else { continue };
                let mut pairs = vec![(index, old_index)];
                while let Some((new, old)) = pairs.pop() {
                    if positions[new].is_some() || is_matched[old] {
                        continue;
                    }
                    is_matched[old] = true;
                    positions[new] = Some(before.nodes[old].position);
                    if key == MatchBy::Text {
                        pairs.extend(self.nodes[new].sources().zip(before.nodes[old].sources()));
                    }
                }
            }
        }
        positions
    }

    /// The index of an unmatched node that is the same as `node`. One at the same address is preferred.
    fn find_match(&self, node: &Node, key: MatchBy, is_matched: &[bool]) -> Option<usize> {
        let is_same = |old: &Node| {
            let has_key = match key {
                MatchBy::Text => old.text == node.text,
                MatchBy::Address => old.address == node.address,
            };
            has_key && old.title == node.title && old.inputs.len() == node.inputs.len()
        };
        let candidates = (0..self.nodes.len()).filter(|&index| !is_matched[index] && is_same(&self.nodes[index]));
        candidates.min_by_key(|&index| self.nodes[index].address != node.address)
    }

    fn lay_out(&mut self, tree: Range<usize>, [right, top]: [f32; 2]) {
        // For each node, its column and the top of its user.
        let mut slots = vec![None; self.nodes.len()];
        let mut column_ends = vec![top; tree.len()];
        for index in tree {
            let node = &mut self.nodes[index];
            let (column, highest) = slots[index].unwrap_or((0, top));
            node.position = [right - column as f32 * COLUMN_PITCH, column_ends[column].max(highest)];
            column_ends[column] = node.bottom();
            for from in node.sources() {
                slots[from].get_or_insert((column + 1, node.position[1]));
            }
        }
    }
}

/// How far `own` must move down to clear a node that it overlaps.
fn depth_of_overlap(earlier: &[Node], own: &[Node]) -> Option<f32> {
    own.iter().find_map(|node| {
        earlier.iter().find(|other| other.overlaps(node)).map(|other| other.bottom() - node.position[1])
    })
}
