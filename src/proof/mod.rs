//! A proof as a value: the bound that it has shown, and the work that is left for the next.
//!
//! Nothing else raises a bound, and it does so only from a heuristic or from a search that covered a whole tree.

mod end;
mod forecast;
mod ledger;
mod plan;
#[cfg(test)]
mod tests;

pub(crate) use end::End;
pub(crate) use forecast::Forecast;
pub(crate) use ledger::{Flaw, Ledger, Part, Record};
pub(crate) use plan::Plan;

use crate::budget::{Budget, Limit};
use crate::puzzle::{Direction, Random};
use crate::search::{Backlog, Ending, NodeCount, Quota, Search};

/// How a step of a proof ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// A solution within the step's bound. It is shortest if that was the lower bound.
    Solved(Vec<Direction>),
    Raised,
    Paused(Limit),
}

/// A part of a proof: the search for a solution of at most `bound` moves that begins with `moves`.
///
/// Every search keeps the first of the shortest solutions, by their steps and then by the alphabet. So units may be searched in any order,
/// with any tables, and one of them finds a solution if there is any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    pub moves: Vec<Direction>,
    pub bound: usize,
}

pub(crate) struct Proof {
    search: Box<dyn Search>,
    lower_bound: usize,
    /// The length of the shortest solution that it has found.
    found: usize,
    iteration: Option<Iteration>,
    nodes: NodeCount,
}

/// A search for a solution of at most `bound` moves. What is left of it is in `backlog`, or held by the search.
struct Iteration {
    bound: usize,
    backlog: Backlog,
}

impl Proof {
    pub fn new(search: Box<dyn Search>) -> Self {
        let (lower_bound, nodes) = (search.lengths().at_least(search.estimate()), NodeCount::default());
        Self { search, lower_bound, found: usize::MAX, iteration: None, nodes }
    }

    /// No solution is shorter.
    pub fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    /// How far apart the lengths of solutions lie.
    pub fn length_step(&self) -> usize {
        self.search.lengths().step()
    }

    pub fn nodes(&self) -> NodeCount {
        self.nodes
    }

    /// Goes on with another search of the same problem, such as one with better tables. Returns the old one.
    pub fn switch(&mut self, search: Box<dyn Search>) -> Box<dyn Search> {
        self.set_aside();
        self.lower_bound = self.lower_bound.max(search.lengths().at_least(search.estimate()));
        std::mem::replace(&mut self.search, search)
    }

    /// Goes on with the search of a new proof from the other end. What was searched of the iteration is lost.
    pub fn turn_to(&mut self, other: Self) {
        self.switch(other.search);
        self.iteration = None;
    }

    /// Looks for a solution of at most `bound` moves, and shorter than any that it has found. A bound above the
    /// lower one skips the iterations between.
    ///
    /// # Panics
    /// If no length is left between the bounds.
    pub fn step(&mut self, bound: usize, quota: Quota) -> Step {
        assert!(self.lower_bound <= bound && self.lower_bound < self.found, "nothing is left to prove");
        let bound = bound.min(self.found - self.length_step());
        // What was searched under a higher bound needs no second search under a lower one.
        if self.iteration.as_ref().is_some_and(|iteration| iteration.bound < bound) {
            self.set_aside();
            self.iteration = None;
        }
        let iteration = self.iteration.get_or_insert(Iteration { bound, backlog: Backlog::whole_tree() });
        iteration.bound = bound;
        match self.search.run(bound, &mut iteration.backlog, quota, &mut self.nodes) {
            Ok(Some(moves)) => {
                self.found = self.search.lengths().metric().length(&moves);
                Step::Solved(moves)
            }
            Ok(None) => {
                (self.lower_bound, self.iteration) = (bound + self.length_step(), None);
                Step::Raised
            }
            Err(limit) => Step::Paused(limit),
        }
    }

    /// Estimates the nodes of the iteration with this bound, from a sample that is `width` nodes wide.
    pub fn tree_size(&self, bound: usize, width: usize, budget: Budget) -> Option<f64> {
        self.search.tree_size(bound, width, budget)
    }

    /// The iteration with this bound as about `count` units, in random order. They share `nodes` by their slack.
    pub fn split(&self, bound: usize, count: usize, nodes: f64) -> Vec<(Vec<Direction>, u64)> {
        let (mut subtrees, mut random) = (self.search.split(bound, count), Random::new(1));
        if subtrees.is_empty() {
            // The tree is already exhausted, but only a unit that is searched can show that.
            subtrees.push((Vec::new(), 0));
        }
        (1..subtrees.len()).for_each(|last| subtrees.swap(last, random.below(last + 1)));
        let widest = subtrees.iter().map(|&(_, slack)| slack).max().unwrap_or(0);
        let step = self.length_step();
        let weight = |slack| Forecast::usual_growth(step).powf(-(((widest - slack) / step) as f64));
        let scale = nodes / subtrees.iter().map(|&(_, slack)| weight(slack)).sum::<f64>();
        subtrees.into_iter().map(|(moves, slack)| (moves, (scale * weight(slack)).ceil() as u64)).collect()
    }

    /// Searches the last of `units`, and puts what is left of it in its place. That shows nothing about the bound.
    pub fn search_last(&mut self, units: &mut Vec<Unit>, quota: Quota) -> Ending {
        let Some(Unit { moves, bound }) = units.pop() else { return Ok(None) };
        self.set_aside();
        let mut backlog = Backlog::below(&moves);
        let ending = self.search.run(bound, &mut backlog, quota, &mut self.nodes);
        self.search.set_aside(&mut backlog);
        let first = units.len();
        units.extend(std::iter::from_fn(|| Some(Unit { moves: backlog.pop()?, bound })));
        // The deepest stay last, so that the units stay few.
        units[first..].reverse();
        // Units may each end too soon for the search to look at the clock.
        ending.and_then(|solution| {
            solution.map_or_else(|| quota.budget.check().map(|()| None), |it| Ok(Some(it)))
        })
    }

    fn set_aside(&mut self) {
        match &mut self.iteration {
            Some(iteration) => self.search.set_aside(&mut iteration.backlog),
            None => self.search.set_aside(&mut Backlog::default()),
        }
    }
}
