//! The one question that every search answers.

use super::paths::Backlog;
use crate::budget::{Budget, Limit};
use crate::puzzle::{Direction, Lengths};

/// A solution within the bound, `None` once it is certain that there is none, or the limit that paused the search.
pub(crate) type Ending = Result<Option<Vec<Direction>>, Limit>;

/// The moves to the root of a subtree, and the slack there, on which its size mostly depends.
pub(crate) type Subtree = (Vec<Direction>, usize);

/// A search of one problem. It can be paused and run again, and loses nothing by that.
pub(crate) trait Search: Send {
    /// A lower bound that takes no search.
    fn estimate(&self) -> usize;

    /// The lengths that its solutions can have.
    fn lengths(&self) -> Lengths;

    /// Looks for a solution of at most `bound` moves that begins with a path of `backlog`.
    ///
    /// A best-first search always covers the whole tree. It leaves the backlog alone, and its bound must not fall.
    fn run(&mut self, bound: usize, backlog: &mut Backlog, quota: Quota, nodes: &mut NodeCount) -> Ending;

    /// Estimates the nodes of a run with this bound, from a sample that is `width` nodes wide. `None` if this
    /// search cannot tell, or `budget` ends first.
    fn tree_size(&self, _bound: usize, _width: usize, _budget: Budget) -> Option<f64> {
        None
    }

    /// A new search that is quicker on the tree of `bound`, and always the same one. `None` if this search has
    /// no choice to make, or `budget` ends first.
    fn tailored(&self, _bound: usize, _budget: Budget) -> Option<Box<dyn Search>> {
        None
    }

    /// Cuts the tree of `bound` into about `count` subtrees, if this search can.
    fn split(&self, _bound: usize, _count: usize) -> Vec<Subtree> {
        vec![(Vec::new(), 0)]
    }

    /// Puts back what it has taken from the backlog and not yet searched.
    fn set_aside(&mut self, _backlog: &mut Backlog) {}

    /// Drops it, and returns only once its memory can be reserved again.
    fn free(self: Box<Self>) {}
}

/// How long a search may run before it pauses. It always does a little work first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quota<'a> {
    pub budget: Budget<'a>,
    /// For the calling thread. Using them up counts as running out of time.
    pub nodes: u64,
}

impl Quota<'_> {
    pub(super) fn check(&self, expanded: u64) -> Result<(), Limit> {
        if expanded < self.nodes { self.budget.check() } else { Err(Limit::Time) }
    }
}

impl<'a> From<Budget<'a>> for Quota<'a> {
    fn from(budget: Budget<'a>) -> Self {
        Self { budget, nodes: u64::MAX }
    }
}

/// Expanded nodes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NodeCount {
    /// For an iteration that finds nothing, this does not depend on threads or pauses.
    pub in_tree: u64,
    /// Spent on [leads](super::leads), ahead of the tree.
    pub on_leads: u64,
    census: Census,
    /// Whether a search has run that is too fast to take a census.
    pub(super) is_partial: bool,
}

/// What a search made and held, besides what it expanded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    pub generated: u64,
    pub peak: u64,
}

impl NodeCount {
    pub fn total(self) -> u64 {
        self.in_tree + self.on_leads
    }

    pub fn census(self) -> Option<Census> {
        (!self.is_partial).then_some(self.census)
    }

    /// Notes some more children, and how many boards are `held` now.
    #[inline(always)]
    pub(super) fn count(&mut self, generated: u64, held: u64) {
        self.census =
            Census { generated: self.census.generated + generated, peak: self.census.peak.max(held) };
    }
}
