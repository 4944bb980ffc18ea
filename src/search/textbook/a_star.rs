//! A* with a closed list. A board that a shorter path reaches is opened again.

use std::collections::BTreeMap;

use super::StateSpace;
use crate::heuristic::{Cells, Heuristic};
use crate::puzzle::Lengths;
use crate::search::interface::{Ending, NodeCount, Quota, Search};
use crate::search::paths::Backlog;
use crate::search::tree::{NodeId, Tree};

struct Visit<N> {
    node: N,
    depth: u32,
    /// The next open node of the same cost.
    below: Option<NodeId>,
}

pub(super) struct BestFirst<H: Heuristic> {
    space: StateSpace<H>,
    tree: Tree<Visit<H::Node>>,
    /// The newest open node of each cost. Costs are never negative, so their bits sort as they do.
    open: BTreeMap<u64, NodeId>,
}

impl<H: Heuristic> BestFirst<H> {
    pub fn new(space: StateSpace<H>) -> Self {
        let root = Visit { node: space.root.clone(), depth: 0, below: None };
        let mut tree = Tree::new(root, H::cells(&space.root).heap_bytes());
        tree.index(0, Self::board, |_, _| false);
        Self { open: BTreeMap::from([(space.cost(0, &space.root).to_bits(), 0)]), space, tree }
    }

    fn board(visit: &Visit<H::Node>) -> &H::Cells {
        H::cells(&visit.node)
    }

    /// Takes the cheapest open node, unless it costs more than `most`.
    fn pop(&mut self, most: f64) -> Option<NodeId> {
        let mut cheapest = self.open.first_entry().filter(|entry| *entry.key() <= most.to_bits())?;
        Some(match self.tree.get(*cheapest.get()).node.below {
            Some(below) => cheapest.insert(below),
            None => cheapest.remove(),
        })
    }

    /// Returns how many children it made.
    fn expand(&mut self, id: NodeId) -> u64 {
        let Self { space, tree, open } = self;
        let (branch, mut generated) = (tree.get(id), 0);
        let (parent, depth) = (branch.node.node.clone(), branch.node.depth + 1);
        space.for_each_child(&parent, branch.direction, |node, slide| {
            generated += 1;
            let cost = space.cost(depth, &node).to_bits();
            let child = tree.push(Visit { node, depth, below: open.get(&cost).copied() }, id, slide);
            if tree.index(child, Self::board, |new, known| new.depth < known.depth) {
                open.insert(cost, child);
            } else {
                tree.pop();
            }
        });
        generated
    }
}

impl<H: Heuristic> Search for BestFirst<H> {
    fn estimate(&self) -> usize {
        H::estimate(&self.space.root) as usize
    }

    fn lengths(&self) -> Lengths {
        self.space.lengths
    }

    fn run(&mut self, bound: usize, _: &mut Backlog, quota: Quota, nodes: &mut NodeCount) -> Ending {
        let (most, first, stride) = (self.space.weight.most_cost(bound), nodes.in_tree, self.space.stride());
        nodes.count(0, self.tree.len().into());
        loop {
            self.tree.make_room(H::METRIC.most_moves(self.space.shape), &quota.budget)?;
            let Some(id) = self.pop(most) else { return Ok(None) };
            let Visit { ref node, depth, .. } = self.tree.get(id).node;
            if H::estimate(node) == 0 {
                return Ok(Some(self.tree.path(id, depth as usize)));
            }
            // Unless a shorter path has reached its board since, it is the one in the index.
            if self.tree.index(id, Self::board, |this, known| this.depth == known.depth) {
                let generated = self.expand(id);
                nodes.count(generated, self.tree.len().into());
                nodes.in_tree += 1;
                if nodes.in_tree.is_multiple_of(stride) {
                    quota.check(nodes.in_tree - first)?;
                }
            }
        }
    }

    fn free(self: Box<Self>) {
        self.tree.free();
    }
}
