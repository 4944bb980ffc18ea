//! A* (Hart, Nilsson and Raphael, 1968), with a bucketed open list.
//!
//! The heuristic need only be admissible: a board that is reached again by a shorter path is reopened.

use std::sync::Arc;

use super::interface::{Ending, NodeCount, Quota, Search};
use super::legal::{LegalMoves, directions};
use super::paths::Backlog;
use super::tree::{NodeId, Tree};
use crate::heuristic::{AnyHeuristic, Cells, Heuristic, WithHeuristic};
use crate::puzzle::{Direction, Instance, Lengths, Metric, Shape};
use crate::sys::with_best_instructions;

pub(crate) fn a_star(heuristic: &AnyHeuristic, instance: &Instance) -> Box<dyn Search> {
    struct Start<'a>(&'a Instance);

    impl WithHeuristic for Start<'_> {
        type Output = Box<dyn Search>;

        fn run<H: Heuristic>(self, heuristic: &Arc<H>) -> Self::Output {
            let root = heuristic.root(self.0);
            let heap_bytes = H::cells(&root).heap_bytes();
            let lengths = self.0.lengths();
            let base_cost = lengths.at_least(H::estimate(&root) as usize) as u32;
            Box::new(AStar {
                heuristic: Arc::clone(heuristic),
                shape: self.0.shape(),
                legal: LegalMoves::new(self.0.shape(), H::METRIC),
                open: OpenList { base_cost, lengths, lowest: 0, tops: vec![0, END] },
                tree: Tree::new(Visit { node: root, depth: 0, below: END }, heap_bytes),
                expanded: 0,
                checked: 0,
            })
        }
    }
    heuristic.run(Start(instance))
}

struct Visit<N> {
    node: N,
    depth: u32,
    /// The next node in the same bucket of the open list.
    below: NodeId,
}

const END: NodeId = NodeId::MAX;
/// So few nodes are sooner expanded twice than indexed, and with an exact table there are hardly more.
const UNINDEXED: u64 = 64;

/// A stack for each total cost, linked through the nodes. Last in, first out breaks ties toward the goal.
struct OpenList {
    /// The cost of the first bucket. There is one for each length that a solution can have.
    base_cost: u32,
    lengths: Lengths,
    lowest: usize,
    tops: Vec<NodeId>,
}

impl OpenList {
    /// The top of the bucket for `cost`. No solution is cheaper than the lowest bucket, so it takes those too.
    #[inline(always)]
    fn top(&mut self, cost: u32) -> &mut NodeId {
        let bucket =
            (cost.saturating_sub(self.base_cost) as usize >> (self.lengths.step() - 1)).max(self.lowest);
        if bucket >= self.tops.len() {
            self.tops.resize(bucket + 1, END);
        }
        &mut self.tops[bucket]
    }

    /// Takes the cheapest node, unless it costs more than `bound`.
    #[inline(always)]
    fn pop(&mut self, bound: usize, below: impl Fn(NodeId) -> NodeId) -> Option<NodeId> {
        // The problem is solvable, so the list is never empty before the goal is found.
        while self.tops[self.lowest] == END {
            self.lowest += 1;
        }
        let top = &mut self.tops[self.lowest];
        (self.base_cost as usize + self.lengths.step() * self.lowest <= bound)
            .then(|| std::mem::replace(top, below(*top)))
    }
}

struct AStar<H: Heuristic> {
    heuristic: Arc<H>,
    shape: Shape,
    legal: LegalMoves,
    tree: Tree<Visit<H::Node>>,
    open: OpenList,
    expanded: u64,
    /// Its nodes at the last look at the clock. A run may end sooner than the next is due.
    checked: u64,
}

impl<H: Heuristic> AStar<H> {
    /// With an exact table the search is all arithmetic, and worth compiling several times. Others wait for memory.
    const IS_HOT: bool = H::BATCH == 1;

    #[inline(always)]
    fn search(&mut self, bound: usize, quota: Quota) -> Ending {
        let (first, stride) = (self.expanded, self.legal.best_first_stride(self.shape, H::METRIC));
        loop {
            if self.expanded > first
                && self.expanded >= (self.checked + stride).min(first.saturating_add(quota.nodes))
            {
                self.checked = self.expanded;
                quota.check(self.expanded - first)?;
            }
            let tree = &mut self.tree;
            tree.make_room(H::METRIC.most_moves(self.shape), &quota.budget)?;
            let Some(id) = self.open.pop(bound, |id| tree.get(id).node.below) else { return Ok(None) };
            let branch = tree.get(id);
            if H::estimate(&branch.node.node) == 0 {
                return Ok(Some(tree.path(id, branch.node.depth as usize)));
            }
            let onward = self.legal.onward(H::blank(&branch.node.node), branch.direction, H::METRIC);
            // Duplicates are found here and not on generation, as most generated nodes are never taken.
            if self.expanded < UNINDEXED
                || tree.index(id, |visit| H::cells(&visit.node), |new, known| new.depth < known.depth)
            {
                self.expanded += 1;
                if Self::IS_HOT {
                    // Not a loop, so that each is compiled for its own direction.
                    self.try_move(id, onward, Direction::Down);
                    self.try_move(id, onward, Direction::Left);
                    self.try_move(id, onward, Direction::Right);
                    self.try_move(id, onward, Direction::Up);
                } else {
                    directions(onward).for_each(|direction| self.try_move(id, onward, direction));
                }
            }
        }
    }

    /// Adds the children of node `id` toward `direction`, if that has a bit in `onward`.
    #[inline(always)]
    fn try_move(&mut self, id: NodeId, onward: u8, direction: Direction) {
        let (mut from, mut count, mut is_legal) = (id, 1, onward >> direction.index() & 1 == 1);
        while is_legal {
            let depth = self.tree.get(id).node.depth + 1;
            let node = self.heuristic.child(&self.tree.get(from).node.node, direction);
            is_legal = H::METRIC == Metric::MultiTile && self.legal.allows(H::blank(&node), direction);
            let top = self.open.top(depth + H::estimate(&node));
            *top = self.tree.push(Visit { node, depth, below: *top }, id, (direction, count));
            (from, count) = (*top, count + 1);
        }
    }
}

impl<H: Heuristic> Search for AStar<H> {
    fn estimate(&self) -> usize {
        self.open.base_cost as usize
    }

    fn lengths(&self) -> Lengths {
        self.open.lengths
    }

    fn run(&mut self, bound: usize, _: &mut Backlog, quota: Quota, nodes: &mut NodeCount) -> Ending {
        let before = (self.expanded, self.tree.len());
        let ending = if Self::IS_HOT {
            with_best_instructions(
                #[inline(always)]
                || self.search(bound, quota),
            )
        } else {
            self.search(bound, quota)
        };
        nodes.in_tree += self.expanded - before.0;
        nodes.count((self.tree.len() - before.1).into(), self.tree.len().into());
        ending
    }

    fn free(self: Box<Self>) {
        self.tree.free();
    }
}
