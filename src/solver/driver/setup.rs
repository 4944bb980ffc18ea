//! How a problem is searched: from which end, with which tables, and by which algorithm.

use std::borrow::Cow;
use std::sync::Arc;

use crate::heuristic::AnyHeuristic;
use crate::proof::{End, Proof};
use crate::puzzle::{Form, Instance};
use crate::search::{self, Search};
use crate::solver::cache::TableCache;
use crate::solver::tables::Tables;
use crate::solver::{Algorithm, Options};
use crate::table::{OnDemandId, TableId};

/// With more numberings than this, the tables of the pattern itself do better.
const MAX_NUMBERINGS: usize = 144;
/// Twins make many paths meet, which only A* sees. It serves where it can hold the boards that it will come to.
const MAX_BOARDS_FOR_A_STAR: f64 = 1e10;

pub(super) struct Setup<'a> {
    cache: &'a Arc<TableCache>,
    options: &'a Options,
    pub end: End,
    /// As that end sees it.
    instance: Cow<'a, Instance>,
    /// If there are any, these are searched in its place, and the tables are theirs.
    numberings: Vec<Instance>,
    pub tables: Tables<'a>,
}

/// All the numberings of a pattern, if it is best searched as those, and otherwise none.
pub(in crate::solver) fn few_numberings(instance: &Instance) -> Vec<Instance> {
    let Form::Pattern(pattern) = &instance.form else { return Vec::new() };
    let numberings = (pattern.colouring().boards() > OnDemandId::MAX_ENTRIES as f64)
        .then(|| pattern.numberings(MAX_NUMBERINGS));
    numberings.into_iter().flatten().flatten().map(|problem| instance.with_problem(problem)).collect()
}

impl<'a> Setup<'a> {
    #[inline]
    pub fn new(cache: &'a Arc<TableCache>, options: &'a Options, instance: &'a Instance, end: End) -> Self {
        let instance = end.turn(instance).map_or(Cow::Borrowed(instance), Cow::Owned);
        let (limit, is_informed) =
            (options.time_limit_for(instance.shape()), options.algorithm != Algorithm::Bfs);
        let numberings = if is_informed { few_numberings(&instance) } else { Vec::new() };
        let tables =
            Tables::new(is_informed.then_some(cache), numberings.first().unwrap_or(&instance), limit);
        Self { cache, options, end, instance, numberings, tables }
    }

    /// The setup from the other end of `instance`, if it has one and tables as good are at hand for it.
    pub fn reversed(&self, instance: &'a Instance) -> Option<Self> {
        let other =
            instance.numbered().map(|_| Self::new(self.cache, self.options, instance, self.end.other()))?;
        (other.tables.tier() >= self.tables.tier()).then_some(other)
    }

    pub fn proof(&self) -> Proof {
        let is_large =
            self.instance.shape().cells() > TableId::MAX_CELLS && self.options.algorithm != Algorithm::Bfs;
        if !is_large || !matches!(self.tables.heuristic(), AnyHeuristic::LinearConflict(_)) {
            return Proof::new(self.search());
        }
        // Linear conflict is the quicker to search with, but it does not count the blank's journey.
        let mut proof = Proof::new(search::by_crossings(&self.instance));
        proof.switch(self.search());
        proof
    }

    pub fn search(&self) -> Box<dyn Search> {
        let search = |heuristic: &AnyHeuristic, instance| match self.algorithm() {
            Algorithm::AStar => search::a_star(heuristic, instance),
            Algorithm::Bfs => search::breadth_first(instance),
            Algorithm::IdaStar | Algorithm::Auto => {
                search::ida_star(heuristic, heuristic.pruning(), instance)
            }
        };
        if self.numberings.is_empty() {
            return search(self.tables.heuristic(), &self.instance);
        }
        let whole =
            search(&AnyHeuristic::Crossings(self.instance.colouring(), self.instance.metric), &self.instance);
        let each = self.numberings.iter().map(|numbering| search(self.tables.heuristic(), numbering));
        search::every_numbering(&self.instance, whole, each.collect())
    }

    pub fn algorithm(&self) -> Algorithm {
        let suits_a_star = || match &self.instance.form {
            _ if self.tables.heuristic().is_exact() => true,
            Form::Numbered(problem) => problem.shape().cells() <= TableId::MAX_TINY_CELLS,
            Form::Pattern(pattern) => {
                self.numberings.is_empty() && pattern.colouring().boards() <= MAX_BOARDS_FOR_A_STAR
            }
        };
        match self.options.algorithm {
            Algorithm::Auto if suits_a_star() => Algorithm::AStar,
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
