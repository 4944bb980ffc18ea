//! A* (Hart, Nilsson and Raphael, 1968), with a bucketed open list.
//!
//! The heuristic need only be admissible: a board that is reached again by a shorter path is reopened.

use super::tree::{NodeId, Tree};
use super::{LegalMoves, Proof, clock_stride};
use crate::budget::{Budget, Limit};
use crate::heuristic::{Cells, Guide, Guided, Heuristic};
use crate::puzzle::{Direction, Problem};
use crate::sys::with_best_instructions;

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

struct Search<'a, H: Heuristic> {
    heuristic: &'a H,
    budget: Budget<'a>,
    tree: Tree<Visit<H::Node>>,
    open: OpenList,
}

impl<H: Heuristic> Search<'_, H> {
    /// Adds a child of node `id` for each direction that has a bit in `onward`.
    #[inline(always)]
    fn expand(&mut self, id: NodeId, onward: u8) -> Result<(), Limit> {
        // Not a loop, so that each is compiled for its own direction.
        self.try_move(id, onward, Direction::Down)?;
        self.try_move(id, onward, Direction::Left)?;
        self.try_move(id, onward, Direction::Right)?;
        self.try_move(id, onward, Direction::Up)
    }

    #[inline(always)]
    fn try_move(&mut self, id: NodeId, onward: u8, direction: Direction) -> Result<(), Limit> {
        if onward >> direction.index() & 1 == 1 {
            let parent = &self.tree.get(id).node;
            let (node, depth) = (self.heuristic.child(&parent.node, direction), parent.depth + 1);
            let top = self.open.top(depth + H::estimate(&node));
            *top = self.tree.push(Visit { node, depth, below: *top }, id, direction, &self.budget)?;
        }
        Ok(())
    }
}

impl Guided for AStar<'_> {
    type Output = Result<Vec<Direction>, Limit>;

    fn run<H: Heuristic>(self, heuristic: &H) -> Self::Output {
        let Self { problem, budget, proof, on_bound } = self;
        let (legal, mut meter) =
            (LegalMoves::new(problem.shape()), budget.meter(clock_stride(problem.shape())));
        let root = heuristic.root(problem);
        let open = OpenList { base_cost: H::estimate(&root), lowest: 0, tops: vec![0, END] };
        let heap_bytes = H::cells(&root).heap_bytes();
        let tree = Tree::new(Visit { node: root, depth: 0, below: END }, heap_bytes);
        let mut search = Search { heuristic, budget, tree, open };

        let result = with_best_instructions(
            #[inline(always)]
            || loop {
                let Search { tree, open, .. } = &mut search;
                let lowest = open.lowest;
                let id = open.pop(|id| tree.get(id).node.below);
                if open.lowest > lowest {
                    on_bound(proof.with(open.lowest_cost(), meter.work()));
                }
                let branch = tree.get(id);
                if H::estimate(&branch.node.node) == 0 {
                    return Ok(tree.path(id, branch.node.depth as usize));
                }
                let onward = legal.onward_bits(H::blank(&branch.node.node), branch.direction);
                // Duplicates are found here and not on generation, as most generated nodes are never taken.
                if meter.work() < UNINDEXED
                    || tree.index(id, |visit| H::cells(&visit.node), |new, known| new.depth < known.depth)
                {
                    meter.tick(1)?;
                    search.expand(id, onward)?;
                }
            },
        );
        *proof = proof.with(search.open.lowest_cost(), meter.work());
        result
    }
}
