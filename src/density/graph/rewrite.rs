//! Substitution: copies of a function in which some nodes are replaced.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::dag::Graph;
use super::node::NodeId;
use super::ops::{Cell, Op};

/// The copy of each node that has been copied.
pub(super) type Copies = HashMap<NodeId, NodeId>;

impl Graph {
    /// `function` with `position` in place of x, y and z, unless that makes too many copies.
    pub(crate) fn at(&mut self, function: NodeId, position: [NodeId; 3]) -> Option<NodeId> {
        let parts = self.parts_to_copy(function)?;
        let copies = self.substitute(&parts, |graph, id, _| match graph.node(id).op {
            Op::Coordinate(axis) => Some(position[axis as usize]),
            _ => None,
        });
        Some(copies[&function])
    }

    /// `function` and all that it reads at its own position, inputs first, unless that makes too many copies.
    pub(super) fn parts_to_copy(&mut self, function: NodeId) -> Option<Vec<NodeId>> {
        let mut waiting = BTreeSet::from([function]);
        let mut parts = Vec::new();
        while let Some(id) = waiting.pop_last() {
            waiting.extend(self.node(id).operands());
            parts.push(id);
            self.count_copies(1)?;
        }
        parts.reverse();
        Some(parts)
    }

    /// Moves the interpolations that `outputs` read at each block onto one lattice, which tiles sample quickest.
    /// Returns the new outputs and that lattice's cell. `default` is the cell of [`Op::Interpolated`].
    ///
    /// The lattice's cell divides all of theirs, so what is trilinear across those is trilinear across it too.
    pub(crate) fn on_one_lattice(&mut self, outputs: &[NodeId], default: Cell) -> (Vec<NodeId>, Cell) {
        let parts = self.reachable(outputs, |op| *op == Op::Interpolated);
        let mut cells = HashMap::default();
        for &id in &parts {
            let node = self.node(id).clone();
            match node.op {
                Op::Interpolated => cells.insert(id, default),
                Op::Trilinear(cell) if *node.inputs == self.at_own_position(node.inputs[0]) => {
                    // What does not vary with y fits cells of any height.
                    let height = if self.varies_y(id) { cell.height } else { 0 };
                    cells.insert(id, Cell { height, ..cell })
                }
                _ => None,
            };
        }
        let divisor = |side: fn(&Cell) -> u32| {
            Cell::SIZES
                .into_iter()
                .rfind(|&size| cells.values().all(|cell| side(cell).is_multiple_of(size)))
                .unwrap_or(1)
        };
        if cells.keys().all(|&id| self.as_interpolated(id).is_some()) {
            return (outputs.to_vec(), default);
        }
        let lattice = Cell { width: divisor(|cell| cell.width), height: divisor(|cell| cell.height) };
        let copies = self.substitute(&parts, |graph, id, _| {
            let cell = *cells.get(&id)?;
            let mut value = graph.node(id).inputs[0];
            if cell.width != lattice.width || ![0, lattice.height].contains(&cell.height) {
                let inputs = graph.at_own_position(value);
                value = graph.add(Op::Trilinear(Cell { height: cell.height.max(1), ..cell }), &inputs);
            }
            Some(graph.interpolated(value))
        });
        (outputs.iter().map(|output| copies[output]).collect(), lattice)
    }

    /// Copies `parts`, which are listed inputs first, and returns the copy of each. `replacement` gives a node to stand
    /// for a part, if it has one, and may use the copies so far. Subfunctions are not copied.
    pub(super) fn substitute(
        &mut self,
        parts: &[NodeId],
        replacement: impl Fn(&mut Self, NodeId, &Copies) -> Option<NodeId>,
    ) -> Copies {
        let mut copies = Copies::default();
        for &id in parts {
            let copy = replacement(self, id, &copies).unwrap_or_else(|| {
                let node = self.node(id);
                let operands = node.operands().iter().map(|operand| copies[operand]);
                let inputs: Vec<_> = node.subfunctions().iter().copied().chain(operands).collect();
                self.add(node.op.clone(), &inputs)
            });
            if let Some(profiler) = &mut self.profiler {
                profiler.add_copy(id, copy);
            }
            self.require(copy, self.needs(id));
            copies.insert(id, copy);
        }
        copies
    }
}
