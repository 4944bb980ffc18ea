//! Does what the policy says, for one problem. Every call that searches goes through here.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::policy::{Action, CallState, Last, Prospect, choose};
use super::tables::Tables;
use super::{Algorithm, Options, Solver, Stats};
use crate::approx::{Improver, construct};
use crate::budget::{Budget, Limit};
use crate::heuristic::AnyHeuristic;
use crate::proof::{Forecast, Proof, Step};
use crate::puzzle::{Direction, Problem};
use crate::search::{self, Count, Search};
use crate::table::TableId;

/// Up to this many cells, a proof is quicker than any help from the beam search.
const MAX_CELLS_UNHELPED: usize = 12;

/// A solution, and the name of what found it.
pub(super) type Found = (Vec<Direction>, &'static str);
/// Hears of each shorter solution and higher bound.
pub(super) type Listener<'l> = &'l mut dyn FnMut(&Driver);

pub(super) struct Driver<'a> {
    problem: &'a Problem,
    algorithm: Algorithm,
    budget: Budget<'a>,
    started: Instant,
    state: CallState,
    tables: Tables<'a>,
    /// A length outside this range need not be known exactly.
    wanted: RangeInclusive<usize>,
    proof: Proof,
    /// The proof's nodes when its iteration began, and the time that it has taken since.
    iteration: (u64, Duration),
    improver: Option<Box<Improver>>,
    best: Option<Found>,
    /// In place of the proof, a count of the solutions of a proven length.
    count: Option<Box<dyn Count>>,
}

impl<'a> Driver<'a> {
    /// The time limit counts from `started`.
    #[inline]
    pub fn new(solver: &'a Solver, problem: &'a Problem, options: &'a Options, started: Instant) -> Self {
        let (algorithm, shape) = (options.algorithm, problem.shape());
        let tables = Tables::new((algorithm != Algorithm::Bfs).then_some(&solver.cache), problem.layout());
        let (heuristic, proof) =
            (tables.heuristic(), Proof::new(search(algorithm, tables.heuristic(), problem)));
        let state = CallState {
            prospect: (options.accepts_feasible() && !heuristic.is_exact()).then(|| Prospect::of(problem)),
            may_shorten: algorithm == Algorithm::Auto && shape.cells() > MAX_CELLS_UNHELPED,
            has_tables: heuristic.tables().is_some(),
            upgrade: tables.upgrade(),
            ..CallState::new(options.time_limit_for(shape), proof.lower_bound())
        };
        Self {
            problem,
            algorithm,
            budget: solver.budget(options, shape, started),
            started,
            state,
            tables,
            wanted: 0..=usize::MAX,
            proof,
            iteration: Default::default(),
            improver: None,
            best: None,
            count: None,
        }
    }

    /// The length of a shortest solution, clamped to `range`, whose ends have the parity of that length. It skips
    /// the iterations below the range, and the one at its upper end.
    pub fn distance_within(mut self, range: RangeInclusive<usize>) -> Result<usize, Limit> {
        (self.wanted, self.state.now) = (range, self.started.elapsed());
        self.run(&mut |_| {})?;
        Ok(self.proof.lower_bound().clamp(*self.wanted.start(), *self.wanted.end()))
    }

    /// Counts the solutions of the proven `length`. That takes several times the search of the proof, so better
    /// tables may pay here that did not there.
    pub fn count(mut self, length: usize, order: [Direction; 4]) -> (Box<dyn Count>, Result<(), Limit>) {
        self.count = Some(search::count(self.tables.heuristic(), self.problem, length, order));
        (self.state.may_shorten, self.state.now) = (false, self.started.elapsed());
        let ending = self.run(&mut |_| {});
        (self.count.take().expect("the count has begun"), ending)
    }

    /// Works until the answer is whole, or a limit is met.
    #[inline]
    pub fn run(&mut self, listener: Listener) -> Result<(), Limit> {
        let mut heard_bound = 0;
        while !self.is_done() {
            if std::mem::replace(&mut heard_bound, self.lower_bound()) < self.lower_bound() {
                listener(self);
            }
            match choose(&self.state) {
                Action::Begin { stage, until } => {
                    (self.state.stage, self.state.last) = (Some((stage, until)), Last::Progress);
                }
                Action::Search { until } => self.search(until),
                Action::Shorten { until } => self.shorten(until, listener),
                Action::Fetch => {
                    self.tables.fetch();
                    self.take_best_tables();
                }
                Action::Wait { until } => self.wait(until),
                Action::Finish => {
                    return Err(if let Last::Paused(limit) = self.state.last { limit } else { Limit::Time });
                }
            }
        }
        Ok(())
    }

    pub fn is_exact(&self) -> bool {
        self.tables.heuristic().is_exact()
    }

    pub fn lower_bound(&self) -> usize {
        self.proof.lower_bound()
    }

    pub fn best(&self) -> Option<&Found> {
        self.best.as_ref()
    }

    pub fn take_best(&mut self) -> Option<Found> {
        self.best.take()
    }

    pub fn stats(&self) -> Stats {
        let heuristic = self.tables.heuristic();
        Stats {
            algorithm: self.algorithm_name().into(),
            heuristic: if self.algorithm == Algorithm::Bfs { "none" } else { heuristic.name() }.into(),
            nodes_expanded: self.proof.nodes().total()
                + self.improver.as_ref().map_or(0, |it| it.nodes_expanded()),
            elapsed: self.state.now.saturating_sub(self.state.waited),
        }
    }

    fn algorithm_name(&self) -> &'static str {
        match chosen(self.algorithm, self.tables.heuristic(), self.problem) {
            Algorithm::AStar => "A*",
            Algorithm::Bfs => "breadth-first search",
            Algorithm::IdaStar | Algorithm::Auto => "IDA*",
        }
    }

    /// The bound of the next iteration.
    fn aim(&self) -> usize {
        self.lower_bound().max(*self.wanted.start())
    }

    fn is_done(&self) -> bool {
        match &self.count {
            Some(count) => count.graph().is_complete(),
            None => {
                self.state.best.is_some_and(|best| best <= self.aim()) || self.aim() >= *self.wanted.end()
            }
        }
    }

    fn budget_until(&self, until: Duration) -> Budget<'a> {
        let budget = self.budget.ending(self.started.checked_add(until));
        let is_optional = self.state.stage.is_some_and(|(stage, _)| stage.is_optional(self.state.prospect));
        if is_optional { budget.for_polishing() } else { budget }
    }

    /// Notes how an action ended, and returns the time that it took.
    fn after(&mut self, ending: Result<(), Limit>) -> Duration {
        let before = std::mem::replace(&mut self.state.now, self.started.elapsed());
        self.state.last = ending.map_or_else(Last::Paused, |()| Last::Progress);
        self.state.is_hurried = self.budget.for_polishing().is_stopped();
        self.state.now.saturating_sub(before)
    }

    fn search(&mut self, until: Duration) {
        let (budget, bound) = (self.budget_until(until), self.aim());
        let ending = match &mut self.count {
            Some(count) => count.run(budget),
            None => match self.proof.step(bound, budget.into()) {
                Step::Solved(moves) => {
                    self.keep((moves, self.algorithm_name()));
                    Ok(())
                }
                Step::Raised => Ok(()),
                Step::Paused(limit) => Err(limit),
            },
        };
        let time = self.after(ending);
        self.tables.count_search(time);
        self.state.searched += time;
        self.iteration.1 += time;
        if self.lower_bound() > bound {
            let nodes = self.proof.nodes().in_tree;
            let (first_node, time) = std::mem::replace(&mut self.iteration, (nodes, Duration::ZERO));
            self.state.forecast.record(bound, nodes - first_node, time);
        }
        (self.state.lower_bound, self.state.upgrade) = (self.lower_bound(), self.tables.upgrade());
        if ending.is_err() {
            self.take_best_tables();
        }
    }

    fn wait(&mut self, until: Duration) {
        let time = self.after(self.tables.wait(self.budget_until(until)));
        self.state.waited += time;
        self.take_best_tables();
    }

    fn take_best_tables(&mut self) {
        if self.tables.refresh() {
            match &mut self.count {
                Some(count) => {
                    let (length, order) = (count.graph().length, count.graph().order);
                    *count = search::count(self.tables.heuristic(), self.problem, length, order);
                }
                None => self.proof.switch(search(self.algorithm, self.tables.heuristic(), self.problem)),
            }
            self.iteration = (self.proof.nodes().in_tree, Duration::ZERO);
            (self.state.forecast, self.state.lower_bound) = (Forecast::new(self.aim()), self.lower_bound());
            (self.state.has_tables, self.state.searched) = (true, Duration::ZERO);
        }
        self.state.upgrade = self.tables.upgrade();
    }

    fn keep(&mut self, found: Found) {
        (self.state.best, self.best) = (Some(found.0.len()), Some(found));
    }

    fn shorten(&mut self, until: Duration, listener: Listener) {
        let (budget, bound) = (self.budget_until(until), self.lower_bound());
        let mut offer = |driver: &mut Self, found| {
            driver.keep(found);
            if driver.state.prospect.is_some() {
                driver.state.now = driver.started.elapsed();
                listener(driver);
            }
        };
        if self.best.is_none() {
            offer(self, (construct(self.problem), "row by row"));
        }
        let to_beat = self.best.as_ref().filter(|(moves, _)| moves.len() > bound && budget.check().is_ok());
        if let Some((to_beat, _)) = to_beat.cloned() {
            let mut improver = self.improver.take().unwrap_or_else(|| Box::new(Improver::new(self.problem)));
            let meets_bound = AtomicBool::new(false);
            improver.run(budget.until(&meets_bound), &to_beat, &mut |moves| {
                meets_bound.store(moves.len() == bound, Relaxed);
                offer(self, (moves, "heuristic search"));
            });
            if let Some((_, name)) = self.best.as_mut().filter(|(moves, _)| moves.len() < to_beat.len()) {
                *name = improver.name();
            }
            self.improver = Some(improver);
        }
        self.after(budget.check().and(Err(Limit::Time)));
        self.state.shortened_at = Some(bound);
        self.take_best_tables();
    }
}

/// The search that runs with the tables at hand.
fn chosen(algorithm: Algorithm, heuristic: &AnyHeuristic, problem: &Problem) -> Algorithm {
    match algorithm {
        Algorithm::Auto if heuristic.is_exact() || problem.shape().cells() <= TableId::MAX_TINY_CELLS => {
            Algorithm::AStar
        }
        Algorithm::Auto => Algorithm::IdaStar,
        named => named,
    }
}

fn search(algorithm: Algorithm, heuristic: &AnyHeuristic, problem: &Problem) -> Box<dyn Search> {
    match chosen(algorithm, heuristic, problem) {
        Algorithm::AStar => search::a_star(heuristic, problem),
        Algorithm::Bfs => search::breadth_first(problem),
        Algorithm::IdaStar | Algorithm::Auto => search::ida_star(heuristic, heuristic.pruning(), problem),
    }
}
