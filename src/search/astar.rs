//! A* (Hart, Nilsson and Raphael, 1968), with a bucketed open list.
//!
//! The heuristic need only be admissible: a board that is reached again by a shorter path is reopened.

use std::sync::Arc;

use super::interface::{Ending, NodeCount, Quota, Search};
use super::legal::LegalMoves;
use super::paths::Backlog;
use super::tree::{NodeId, Tree};
use crate::heuristic::{AnyHeuristic, Cells, Heuristic, WithHeuristic};
use crate::puzzle::{Direction, Problem};
use crate::sys::with_best_instructions;

pub(crate) fn a_star(heuristic: &AnyHeuristic, problem: &Problem) -> Box<dyn Search> {
    struct Start<'a>(&'a Problem);

    impl WithHeuristic for Start<'_> {
        type Output = Box<dyn Search>;

        fn run<H: Heuristic>(self, heuristic: &Arc<H>) -> Self::Output {
            let root = heuristic.root(self.0);
            let heap_bytes = H::cells(&root).heap_bytes();
            Box::new(AStar {
                heuristic: Arc::clone(heuristic),
                legal: LegalMoves::new(self.0.shape()),
                open: OpenList { base_cost: H::estimate(&root), lowest: 0, tops: vec![0, END] },
                tree: Tree::new(Visit { node: root, depth: 0, below: END }, heap_bytes),
                expanded: 0,
            })
        }
    }
    heuristic.run(Start(problem))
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
    /// The cost of the first bucket. Costs keep their parity, so buckets are 2 apart.
    base_cost: u32,
    lowest: usize,
    tops: Vec<NodeId>,
}

impl OpenList {
    /// The top of the bucket for `cost`. No solution is cheaper than the lowest bucket, so it takes those too.
    #[inline(always)]
    fn top(&mut self, cost: u32) -> &mut NodeId {
        let bucket = (cost.saturating_sub(self.base_cost) as usize / 2).max(self.lowest);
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
        (self.base_cost as usize + 2 * self.lowest <= bound).then(|| std::mem::replace(top, below(*top)))
    }
}

struct AStar<H: Heuristic> {
    heuristic: Arc<H>,
    legal: LegalMoves,
    tree: Tree<Visit<H::Node>>,
    open: OpenList,
    expanded: u64,
}

impl<H: Heuristic> AStar<H> {
    #[inline(always)]
    fn search(&mut self, bound: usize, quota: Quota) -> Ending {
        let (first, stride) = (self.expanded, self.legal.clock_stride().min(quota.nodes));
        let mut next_check = first + stride;
        loop {
            if self.expanded >= next_check {
                quota.check(self.expanded - first)?;
                next_check += stride;
            }
            let tree = &mut self.tree;
            tree.make_room(&quota.budget)?;
            let Some(id) = self.open.pop(bound, |id| tree.get(id).node.below) else { return Ok(None) };
            let branch = tree.get(id);
            if H::estimate(&branch.node.node) == 0 {
                return Ok(Some(tree.path(id, branch.node.depth as usize)));
            }
            let onward = self.legal.onward(H::blank(&branch.node.node), branch.direction);
            // Duplicates are found here and not on generation, as most generated nodes are never taken.
            if self.expanded < UNINDEXED
                || tree.index(id, |visit| H::cells(&visit.node), |new, known| new.depth < known.depth)
            {
                self.expanded += 1;
                // Not a loop, so that each is compiled for its own direction.
                self.try_move(id, onward, Direction::Down);
                self.try_move(id, onward, Direction::Left);
                self.try_move(id, onward, Direction::Right);
                self.try_move(id, onward, Direction::Up);
            }
        }
    }

    /// Adds a child of node `id`, if `direction` has a bit in `onward`.
    #[inline(always)]
    fn try_move(&mut self, id: NodeId, onward: u8, direction: Direction) {
        if onward >> direction.index() & 1 == 1 {
            let parent = &self.tree.get(id).node;
            let (node, depth) = (self.heuristic.child(&parent.node, direction), parent.depth + 1);
            let top = self.open.top(depth + H::estimate(&node));
            *top = self.tree.push(Visit { node, depth, below: *top }, id, direction);
        }
    }
}

impl<H: Heuristic> Search for AStar<H> {
    fn estimate(&self) -> usize {
        self.open.base_cost as usize
    }

    fn run(&mut self, bound: usize, _: &mut Backlog, quota: Quota, nodes: &mut NodeCount) -> Ending {
        let before = self.expanded;
        let ending = with_best_instructions(
            #[inline(always)]
            || self.search(bound, quota),
        );
        nodes.in_tree += self.expanded - before;
        ending
    }

    fn free(self: Box<Self>) {
        self.tree.free();
    }
}
