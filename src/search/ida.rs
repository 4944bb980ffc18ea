//! The iterations of IDA* (Korf, 1985). Each follows the leads of the one before, and then searches its tree.

use std::cell::OnceCell;
use std::sync::Arc;

use super::frame::{Place, Rules, Scope};
use super::interface::{Ending, NodeCount, Quota, Search, Subtree};
use super::leads::Leads;
use super::legal::LegalMoves;
use super::paths::Backlog;
use super::stack::Stack;
use super::{sample, split, team};
use crate::budget::Budget;
use crate::heuristic::{AnyHeuristic, Cells, Heuristic, WithHeuristic};
use crate::puzzle::{Instance, Lengths, Problem};
use crate::table::Pruning;

const MIN_LEADS: usize = 16;
/// With less slack at its root, a tree is searched sooner than all of a catalog's partitions are placed.
const WIDE_ROOT_SLACK: u32 = 10;
/// The sample by which partitions are chosen. One four times as large would save only 3% more nodes.
const TAILORING_WIDTH: usize = 256;
const TAILORING_PATHS: usize = 1024;

pub(crate) fn ida_star(heuristic: &AnyHeuristic, pruning: Pruning, instance: &Instance) -> Box<dyn Search> {
    struct Start<'a>(Pruning, &'a Instance);

    impl WithHeuristic for Start<'_> {
        type Output = Box<dyn Search>;

        fn run<H: Heuristic>(self, heuristic: &Arc<H>) -> Self::Output {
            Box::new(IdaStar::new(Arc::clone(heuristic), self.0, self.1))
        }
    }
    heuristic.run(Start(pruning, instance))
}

/// A search that needs no table, of any instance.
pub(crate) fn by_crossings(instance: &Instance) -> Box<dyn Search> {
    let heuristic = AnyHeuristic::Crossings(instance.colouring(), instance.metric);
    ida_star(&heuristic, heuristic.pruning(), instance)
}

/// What the trees of all bounds have in common.
struct Space<H: Heuristic> {
    heuristic: Arc<H>,
    pruning: Pruning,
    legal: LegalMoves,
    root: Place<H::Node>,
    /// The root with all of a catalog's partitions, made at first need.
    wide: Option<(Problem, OnceCell<Place<H::Node>>)>,
}

impl<H: Heuristic> Space<H> {
    fn rules(&self, bound: usize) -> Rules<'_, H> {
        let (Self { heuristic, pruning, legal, root, wide }, bound) = (self, bound as u32);
        let wide = wide
            .as_ref()
            .zip(heuristic.catalog())
            .filter(|_| bound >= root.estimate::<H>() + WIDE_ROOT_SLACK);
        let root = wide.map_or(root, |((problem, root), catalog)| {
            root.get_or_init(|| Place::at(Scope::Wide(catalog.wide_root(problem))))
        });
        Rules { heuristic, pruning, legal, root, bound }
    }
}

struct IdaStar<H: Heuristic> {
    space: Space<H>,
    /// Of each node.
    heap_bytes: usize,
    lengths: Lengths,
    stack: Stack<H>,
    /// While the stack holds leads, the nodes spent on them. They get as many as the last iteration took.
    on_leads: Option<u64>,
    /// The nodes in the trees of the last iteration and of this one.
    previous_nodes: u64,
    nodes: u64,
}

impl<H: Heuristic> IdaStar<H> {
    fn new(heuristic: Arc<H>, pruning: Pruning, instance: &Instance) -> Self {
        let (legal, root) = (LegalMoves::new(instance.shape(), H::METRIC), heuristic.root(instance));
        let (heap_bytes, root) = (H::cells(&root).heap_bytes(), Place::at(Scope::Focused(root)));
        let wide =
            heuristic.catalog().and(instance.numbered()).map(|problem| (problem.clone(), OnceCell::new()));
        Self {
            space: Space { heuristic, pruning, legal, root, wide },
            heap_bytes,
            lengths: instance.lengths(),
            stack: Stack::new(Leads::none()),
            on_leads: Some(0),
            previous_nodes: 0,
            nodes: 0,
        }
    }
}

impl<H: Heuristic> Search for IdaStar<H> {
    fn estimate(&self) -> usize {
        self.space.root.estimate::<H>() as usize
    }

    fn lengths(&self) -> Lengths {
        self.lengths
    }

    fn run(&mut self, bound: usize, backlog: &mut Backlog, quota: Quota, nodes: &mut NodeCount) -> Ending {
        let (rules, stack) = (self.space.rules(bound), &mut self.stack);
        nodes.is_partial = true;
        if let Some(spent) = &mut self.on_leads {
            let first = *spent;
            while !stack.is_empty() && *spent < self.previous_nodes {
                let (slice, before) = (rules.legal.clock_stride().min(self.previous_nodes - *spent), *spent);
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
            (stack.leads, self.on_leads) = (Leads::up_to(count, self.heap_bytes), None);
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

    fn tree_size(&self, bound: usize, width: usize, budget: Budget) -> Option<f64> {
        sample::tree_size(&self.space.rules(bound), width, budget).ok()
    }

    fn tailored(&self, bound: usize, budget: Budget) -> Option<Box<dyn Search>> {
        let Space { heuristic, pruning, wide: Some((problem, _)), .. } = &self.space else { return None };
        let paths =
            sample::typical_paths(&self.space.rules(bound), TAILORING_WIDTH, TAILORING_PATHS, budget).ok()?;
        let tailored = heuristic.tailored(problem, &paths, budget)?;
        let search = Self::new(Arc::new(tailored), pruning.clone(), &problem.clone().into());
        // Only large trees are tailored to, so its first iteration keeps all the leads that it may.
        Some(Box::new(Self { previous_nodes: u32::MAX.into(), ..search }))
    }

    fn split(&self, bound: usize, count: usize) -> Vec<Subtree> {
        split::split(&self.space.rules(bound), count)
    }

    fn set_aside(&mut self, backlog: &mut Backlog) {
        // Leads repeat parts of the tree, so nothing is lost with them.
        if self.on_leads.is_some() { self.stack.clear() } else { self.stack.give_all(backlog) }
    }
}
