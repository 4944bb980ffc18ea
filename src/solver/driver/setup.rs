//! How a problem is searched: from which end, with which tables, and by which algorithm.

use std::borrow::Cow;
use std::sync::Arc;

use crate::heuristic::{AnyHeuristic, NamedHeuristic};
use crate::proof::{End, Proof};
use crate::puzzle::{Direction, Form, Instance, Symmetry};
use crate::search::{self, Search, Textbook, Weight};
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
    pub options: &'a Options,
    pub end: End,
    /// Takes the instance's moves to the caller's.
    pub back: Symmetry,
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
    pub fn new(
        cache: &'a Arc<TableCache>,
        options: &'a Options,
        instance: &'a Instance,
        end: End,
        back: Symmetry,
    ) -> Self {
        let instance = end.turn(instance).map_or(Cow::Borrowed(instance), Cow::Owned);
        let is_one_search = options.algorithm == Algorithm::Bfs || options.is_textbook();
        let numberings = if is_one_search { Vec::new() } else { few_numberings(&instance) };
        let tables = Tables::new(cache, numberings.first().unwrap_or(&instance), options);
        Self { cache, options, end, back, instance, numberings, tables }
    }

    /// Whether the caller asked for tables that have not come yet.
    pub fn awaits_tables(&self) -> bool {
        self.options.names_tables() && self.tables.tier().is_none()
    }

    /// The setup from the other end of `instance`, if it has one and tables as good are at hand for it.
    pub fn reversed(&self, instance: &'a Instance) -> Option<Self> {
        let other = instance
            .numbered()
            .map(|_| Self::new(self.cache, self.options, instance, self.end.other(), self.back))?;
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
        // So that the counts are those of the board as the caller wrote it.
        let order = || Direction::ALL.map(|direction| self.back.inverse().direction(direction));
        let search = |heuristic: &AnyHeuristic, instance| match self.algorithm() {
            Algorithm::Bfs => search::breadth_first(instance, order()),
            // This one never runs, and it claims no bound that the tables might not give.
            _ if self.awaits_tables() => search::breadth_first(instance, order()),
            algorithm if self.options.is_textbook() => {
                let (deepens, weight) = (algorithm == Algorithm::IdaStar, self.options.tolerance());
                Textbook { deepens, heuristic: self.options.heuristic, weight, order: order() }
                    .search(heuristic, instance)
            }
            Algorithm::AStar => search::a_star(heuristic, instance),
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
        match self.options.named_algorithm() {
            Algorithm::Auto if suits_a_star() => Algorithm::AStar,
            Algorithm::Auto => Algorithm::IdaStar,
            named => named,
        }
    }

    pub fn algorithm_name(&self) -> &'static str {
        match (self.algorithm(), self.options.tolerance() == Weight::ONE) {
            (Algorithm::Bfs, _) => "breadth-first search",
            (Algorithm::AStar, true) => "A*",
            (Algorithm::AStar, false) => "weighted A*",
            (Algorithm::IdaStar | Algorithm::Auto, true) => "IDA*",
            (Algorithm::IdaStar | Algorithm::Auto, false) => "weighted IDA*",
        }
    }

    pub fn heuristic_name(&self) -> &'static str {
        if self.options.algorithm == Algorithm::Bfs || self.awaits_tables() {
            return "none";
        }
        let own_name = self.options.heuristic.and_then(NamedHeuristic::own_name);
        own_name.unwrap_or_else(|| self.tables.heuristic().name())
    }
}
