//! A* (Hart, Nilsson and Raphael, 1968), with a bucketed open list.
//!
//! The heuristic need only be admissible: a board that is reached again by a shorter path is reopened.

use smallvec::{SmallVec, smallvec};

use super::tree::{NodeId, Tree};
use super::{LegalMoves, Proof, clock_stride};
use crate::budget::{Budget, Limit};
use crate::heuristic::{Cells, Guide, Guided, Heuristic};
use crate::puzzle::{Direction, Problem};

/// A shortest solution. `on_bound` hears of each higher bound on the way.
pub(crate) fn a_star(
    guide: Guide,
    problem: &Problem,
    budget: Budget,
    proof: &mut Proof,
    on_bound: &mut dyn FnMut(Proof),
) -> Result<Vec<Direction>, Limit> {
    guide.run(AStar { problem, budget, proof, on_bound })
}

struct AStar<'a> {
    problem: &'a Problem,
    budget: Budget<'a>,
    proof: &'a mut Proof,
    on_bound: &'a mut dyn FnMut(Proof),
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
    tops: SmallVec<[NodeId; 16]>,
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

    #[inline(always)]
    fn pop(&mut self, below: impl Fn(NodeId) -> NodeId) -> NodeId {
        // The problem is solvable, so the list is never empty before the goal is found.
        while self.tops[self.lowest] == END {
            self.lowest += 1;
        }
        let top = &mut self.tops[self.lowest];
        std::mem::replace(top, below(*top))
    }

    fn lowest_cost(&self) -> u32 {
        self.base_cost + 2 * self.lowest as u32
    }
}

impl Guided for AStar<'_> {
    type Output = Result<Vec<Direction>, Limit>;

    fn run<H: Heuristic>(self, heuristic: &H) -> Self::Output {
        let legal = LegalMoves::new(self.problem.shape());
        let mut meter = self.budget.meter(clock_stride(self.problem.shape()));
        let root = heuristic.root(self.problem);
        let mut open = OpenList { base_cost: H::estimate(&root), lowest: 0, tops: smallvec![0, END] };
        let heap_bytes = H::cells(&root).heap_bytes();
        let mut tree = Tree::new(Visit { node: root, depth: 0, below: END }, heap_bytes);

        let mut search = || loop {
            let lowest = open.lowest;
            let id = open.pop(|id| tree.get(id).node.below);
            if open.lowest > lowest {
                (self.on_bound)(self.proof.with(open.lowest_cost(), meter.work()));
            }
            let branch = tree.get(id);
            let (blank, depth, last) = (H::blank(&branch.node.node), branch.node.depth, branch.direction);
            if H::estimate(&branch.node.node) == 0 {
                return Ok(tree.path(id, depth as usize));
            }
            // Duplicates are found here and not on generation, as most generated nodes are never taken.
            if meter.work() >= UNINDEXED
                && !tree.index(id, |visit| H::cells(&visit.node), |new, known| new.depth < known.depth)
            {
                continue;
            }
            meter.tick(1)?;
            for direction in legal.onward(blank, last) {
                let node = heuristic.child(&tree.get(id).node.node, direction);
                let top = open.top(depth + 1 + H::estimate(&node));
                *top =
                    tree.push(Visit { node, depth: depth + 1, below: *top }, id, direction, &self.budget)?;
            }
        };
        let result = search();
        *self.proof = self.proof.with(open.lowest_cost(), meter.work());
        result
    }
}
