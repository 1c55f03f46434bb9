//! Where a board's nodes go: the result at the top right, and each input in the column to the left of
//! its user. A node's place depends only on those before it, so opening one never moves it.

use std::cmp::Reverse;
use std::iter::repeat;
use std::ops::Range;

use super::{Content, Node, NodeGraph};

/// Of every node, in points.
pub const NODE_WIDTH: f32 = 138.0;
/// Of a node's title, and of each of its inputs.
pub const ROW_HEIGHT: f32 = 22.0;
/// Of the picture under the inputs.
pub const PREVIEW_HEIGHT: f32 = 44.0;
const COLUMN_PITCH: f32 = NODE_WIDTH + 28.0;
/// Below each node, its own margins included.
const GAP: f32 = 24.0;

impl Node {
    /// The nodes that feed it.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().filter_map(|input| if let Content::Wire(from) = input.content { Some(from) } else { None })
    }

    /// The y below it at which another node may start.
    pub fn bottom(&self) -> f32 {
        self.place[1] + ROW_HEIGHT * (1 + self.inputs.len().max(1)) as f32 + PREVIEW_HEIGHT + GAP
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        (self.place[0] - other.place[0]).abs() < NODE_WIDTH
            && self.place[1] < other.bottom()
            && other.place[1] < self.bottom()
    }
}

impl NodeGraph {
    /// Places the nodes. A tree whose nodes were all on the board `before` stays as it was there. A new
    /// loose tree starts at `pointer`, or as near below it as there is room.
    pub fn arrange(&mut self, before: &Self, pointer: Option<[f32; 2]>) {
        let old_places = self.old_places(before);
        let ends = self.starts.iter().skip(1).copied().chain([self.nodes.len()]);
        let trees: Vec<_> = self.starts.iter().zip(ends).map(|(&start, end)| start..end).collect();
        let mut must_make_room = false;
        for tree in trees {
            let kept: Option<Vec<_>> = old_places[tree.clone()].iter().copied().collect();
            let anchor = old_places[tree.start].or(pointer.filter(|_| tree.start > 0));
            match &kept {
                Some(places) => self.nodes[tree.clone()].iter_mut().zip(places).for_each(|(node, &at)| node.place = at),
                None => self.lay_out(tree.clone(), anchor.unwrap_or_default()),
            }
            must_make_room |= kept.is_none();
            let (earlier, own) = self.nodes[..tree.end].split_at_mut(tree.start);
            while must_make_room && let Some(drop) = depth_of_overlap(earlier, own) {
                own.iter_mut().for_each(|node| node.place[1] += drop + 1.0);
            }
        }
    }

    /// An edit changes the text of the nodes above it and the addresses of those below it, but never both.
    /// The largest branches are matched first and whole, so that equal twigs are not mixed up.
    fn old_places(&self, before: &Self) -> Vec<Option<[f32; 2]>> {
        let (mut places, mut is_claimed) = (vec![None; self.nodes.len()], vec![false; before.nodes.len()]);
        let mut order: Vec<_> = (0..self.nodes.len()).collect();
        order.sort_by_key(|&index| Reverse(self.nodes[index].text.len()));
        for (by_text, &index) in [true, false].into_iter().flat_map(|by_text| repeat(by_text).zip(&order)) {
            let node = &self.nodes[index];
            let is_twin = |&(old_index, old): &(usize, &Node)| {
                let is_same = if by_text { old.text == node.text } else { old.address == node.address };
                !is_claimed[old_index] && is_same && old.title == node.title && old.inputs.len() == node.inputs.len()
            };
            let twin =
                before.nodes.iter().enumerate().filter(is_twin).min_by_key(|(_, old)| old.address != node.address);
            let mut pairs = Vec::from_iter(twin.map(|(old, _)| (index, old)));
            while let Some((new, old)) = pairs.pop() {
                if places[new].is_none() && !std::mem::replace(&mut is_claimed[old], true) {
                    places[new] = Some(before.nodes[old].place);
                    pairs.extend(self.nodes[new].sources().zip(before.nodes[old].sources()).filter(|_| by_text));
                }
            }
        }
        places
    }

    fn lay_out(&mut self, tree: Range<usize>, [right, top]: [f32; 2]) {
        // For each node, its column and the top of its user.
        let mut seats = vec![None; self.nodes.len()];
        let mut column_ends = vec![top; tree.len()];
        for index in tree {
            let (node, (column, highest)) = (&mut self.nodes[index], seats[index].unwrap_or((0, top)));
            node.place = [right - column as f32 * COLUMN_PITCH, column_ends[column].max(highest)];
            column_ends[column] = node.bottom();
            for from in node.sources() {
                seats[from].get_or_insert((column + 1, node.place[1]));
            }
        }
    }
}

/// How far `own` must move down to clear a node that it overlaps.
fn depth_of_overlap(earlier: &[Node], own: &[Node]) -> Option<f32> {
    own.iter()
        .find_map(|node| earlier.iter().find(|other| other.overlaps(node)).map(|other| other.bottom() - node.place[1]))
}
