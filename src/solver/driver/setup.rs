//! How a problem is searched: from which end, with which tables, and by which algorithm.

use std::borrow::Cow;
use std::sync::Arc;

use crate::proof::End;
use crate::puzzle::Problem;
use crate::search::{self, Search};
use crate::solver::cache::TableCache;
use crate::solver::tables::Tables;
use crate::solver::{Algorithm, Options};
use crate::table::TableId;

pub(super) struct Setup<'a> {
    cache: &'a Arc<TableCache>,
    options: &'a Options,
    pub end: End,
    /// As that end sees it.
    problem: Cow<'a, Problem>,
    pub tables: Tables<'a>,
}

impl<'a> Setup<'a> {
    #[inline]
    pub fn new(cache: &'a Arc<TableCache>, options: &'a Options, problem: &'a Problem, end: End) -> Self {
        let problem = end.turn(problem).map_or(Cow::Borrowed(problem), Cow::Owned);
        let limit = options.time_limit_for(problem.shape());
        let tables =
            Tables::new((options.algorithm != Algorithm::Bfs).then_some(cache), problem.layout(), limit);
        Self { cache, options, end, problem, tables }
    }

    /// The setup from the other end of `problem`, if tables as good are at hand for it.
    pub fn reversed(&self, problem: &'a Problem) -> Option<Self> {
        let other = Self::new(self.cache, self.options, problem, self.end.other());
        (other.tables.tier() >= self.tables.tier()).then_some(other)
    }

    pub fn search(&self) -> Box<dyn Search> {
        let heuristic = self.tables.heuristic();
        match self.algorithm() {
            Algorithm::AStar => search::a_star(heuristic, &self.problem),
            Algorithm::Bfs => search::breadth_first(&self.problem),
            Algorithm::IdaStar | Algorithm::Auto => {
                search::ida_star(heuristic, heuristic.pruning(), &self.problem)
            }
        }
    }

    pub fn algorithm(&self) -> Algorithm {
        let suits_a_star =
            self.tables.heuristic().is_exact() || self.problem.shape().cells() <= TableId::MAX_TINY_CELLS;
        match self.options.algorithm {
            Algorithm::Auto if suits_a_star => Algorithm::AStar,
            Algorithm::Auto => Algorithm::IdaStar,
            named => named,
        }
    }

    pub fn algorithm_name(&self) -> &'static str {
        match self.algorithm() {
            Algorithm::AStar => "A*",
            Algorithm::Bfs => "breadth-first search",
            Algorithm::IdaStar | Algorithm::Auto => "IDA*",
        }
    }

    pub fn heuristic_name(&self) -> &'static str {
        if self.options.algorithm == Algorithm::Bfs { "none" } else { self.tables.heuristic().name() }
    }
}
