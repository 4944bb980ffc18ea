//! Iterative-deepening A* (Korf, 1985).

use super::depth_first::{Rules, Trail};
use super::leads::Leads;
use super::parallel::{Worker, search_tree};
use super::{LegalMoves, Proof, clock_stride};
use crate::budget::{Budget, Limit};
use crate::heuristic::{Cells, Guide, Guided, Heuristic};
use crate::puzzle::{Direction, Problem};
use crate::table::Pruning;

const MIN_LEADS: usize = 16;

/// The iteration that is about to begin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Iteration {
    /// It finds a solution of `proof.lower_bound` moves, or shows that there is none.
    pub proof: Proof,
    /// The nodes of the iteration before, if this search ran one.
    pub previous_nodes: Option<u64>,
}

/// One run of IDA*. It starts from the bound in `proof`, so a run that was cut short can be taken up again.
pub(crate) struct IdaStar<'a> {
    pub problem: &'a Problem,
    pub pruning: &'a Pruning,
    pub budget: Budget<'a>,
    pub proof: &'a mut Proof,
    /// Asked before each iteration.
    pub go_on: &'a mut dyn FnMut(Iteration) -> bool,
}

impl IdaStar<'_> {
    /// A shortest solution, or `None` if `go_on` declined first.
    pub fn solve(self, guide: Guide) -> Result<Option<Vec<Direction>>, Limit> {
        guide.run(self)
    }

    /// The whole path of which `trail` knows the start.
    fn retrace<H: Heuristic>(
        &mut self,
        mut rules: Rules<H>,
        mut node: H::Node,
        mut trail: Trail,
    ) -> Result<Vec<Direction>, Limit> {
        let (length, slice) = (rules.bound, clock_stride(self.problem.shape()));
        let mut moves = Vec::with_capacity(length as usize);
        loop {
            for direction in trail.first_moves() {
                node = rules.heuristic.child(&node, direction);
                moves.push(direction);
            }
            if H::estimate(&node) == 0 {
                return Ok(moves);
            }
            rules.bound = length - moves.len() as u32;
            trail = search_tree(&rules, node.clone(), self.budget, slice, &mut self.proof.nodes_expanded)?
                .expect("a solution was just found through this board");
        }
    }
}

impl Guided for IdaStar<'_> {
    type Output = Result<Option<Vec<Direction>>, Limit>;

    fn run<H: Heuristic>(mut self, heuristic: &H) -> Self::Output {
        let (legal, slice) = (LegalMoves::new(self.problem.shape()), clock_stride(self.problem.shape()));
        let root = heuristic.root(self.problem);
        if H::estimate(&root) == 0 {
            return Ok(Some(Vec::new()));
        }
        *self.proof = self.proof.with(H::estimate(&root), 0);
        let (mut previous_nodes, mut leads) = (None, Leads::none());
        while (self.go_on)(Iteration { proof: *self.proof, previous_nodes }) {
            let rules = Rules {
                heuristic,
                pruning: self.pruning,
                legal: &legal,
                bound: self.proof.lower_bound as u32,
            };
            let (mut worker, previous) =
                (Worker::new(&rules, self.budget, slice), previous_nodes.unwrap_or(0));
            let mut ending = worker.follow(leads, previous);
            let followed = worker.expanded;
            if matches!(ending, Ok(None)) {
                worker.leads = Leads::up_to(MIN_LEADS + previous as usize / 4, H::cells(&root).heap_bytes());
                ending = worker.search(root.clone());
            }
            self.proof.nodes_expanded += worker.expanded;
            (previous_nodes, leads) = (Some(worker.expanded - followed), worker.leads);
            if let Some(trail) = ending? {
                return self.retrace(rules, root, trail).map(Some);
            }
            // All solutions have the same parity.
            self.proof.lower_bound += 2;
        }
        Ok(None)
    }
}
