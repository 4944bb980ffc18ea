//! The iterations of IDA* (Korf, 1985). Each follows the leads of the one before, and then searches its tree.

use std::sync::Arc;

use super::frame::Rules;
use super::interface::{Ending, NodeCount, Quota, Search};
use super::leads::Leads;
use super::legal::LegalMoves;
use super::paths::Backlog;
use super::stack::Stack;
use super::team;
use crate::heuristic::{AnyHeuristic, Cells, Heuristic, WithHeuristic};
use crate::puzzle::Problem;
use crate::table::Pruning;

const MIN_LEADS: usize = 16;

pub(crate) fn ida_star(heuristic: &AnyHeuristic, pruning: Pruning, problem: &Problem) -> Box<dyn Search> {
    struct Start<'a>(Pruning, &'a Problem);

    impl WithHeuristic for Start<'_> {
        type Output = Box<dyn Search>;

        fn run<H: Heuristic>(self, heuristic: &Arc<H>) -> Self::Output {
            let Self(pruning, problem) = self;
            Box::new(IdaStar {
                heuristic: Arc::clone(heuristic),
                pruning,
                legal: LegalMoves::new(problem.shape()),
                root: heuristic.root(problem),
                stack: Stack::new(Leads::none()),
                on_leads: Some(0),
                previous_nodes: 0,
                nodes: 0,
            })
        }
    }
    heuristic.run(Start(pruning, problem))
}

struct IdaStar<H: Heuristic> {
    heuristic: Arc<H>,
    pruning: Pruning,
    legal: LegalMoves,
    root: H::Node,
    stack: Stack<H>,
    /// While the stack holds leads, the nodes spent on them. They get as many as the last iteration took.
    on_leads: Option<u64>,
    /// The nodes in the trees of the last iteration and of this one.
    previous_nodes: u64,
    nodes: u64,
}

impl<H: Heuristic> Search for IdaStar<H> {
    fn estimate(&self) -> usize {
        H::estimate(&self.root) as usize
    }

    fn run(&mut self, bound: usize, backlog: &mut Backlog, quota: Quota, nodes: &mut NodeCount) -> Ending {
        let Self { heuristic, pruning, legal, root, stack, .. } = self;
        let rules = Rules { heuristic: &**heuristic, pruning, legal, root, bound: bound as u32 };
        if let Some(spent) = &mut self.on_leads {
            let first = *spent;
            while !stack.is_empty() && *spent < self.previous_nodes {
                let (slice, before) = (legal.clock_stride().min(self.previous_nodes - *spent), *spent);
                let ending = stack.expand(&rules, slice, quota.budget, spent);
                nodes.on_leads += *spent - before;
                if ending != Ok(None) {
                    return ending;
                } else if !stack.is_empty() {
                    quota.check(*spent - first)?;
                }
            }
            stack.clear();
            let count = MIN_LEADS + self.previous_nodes as usize / 4;
            (stack.leads, self.on_leads) = (Leads::up_to(count, H::cells(root).heap_bytes()), None);
        }
        let before = self.nodes;
        let ending = team::search(&rules, stack, backlog, quota, &mut self.nodes);
        nodes.in_tree += self.nodes - before;
        if ending == Ok(None) {
            stack.push_leads();
            (self.on_leads, self.previous_nodes) = (Some(0), std::mem::take(&mut self.nodes));
        }
        ending
    }

    fn set_aside(&mut self, backlog: &mut Backlog) {
        // Leads repeat parts of the tree, so nothing is lost with them.
        if self.on_leads.is_some() { self.stack.clear() } else { self.stack.give_all(backlog) }
    }
}
