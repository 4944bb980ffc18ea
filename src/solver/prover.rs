//! Runs the exact searches on one problem, with better tables as they come to pay.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Algorithm;
use super::cache::{Resident, TableCache, Upgrade};
use super::forecast::Forecast;
use crate::budget::{Budget, Limit};
use crate::heuristic::Guide;
use crate::puzzle::{Direction, Problem};
use crate::search::{IdaStar, Iteration, Proof, a_star, breadth_first};
use crate::table::{TableId, Tier};

/// A shortest solution, or `None` if the caller declined to go on.
pub(super) type Proved = Result<Option<Vec<Direction>>, Limit>;

/// What a caller sees before each iteration of IDA*, to decide whether it should run.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub proof: Proof,
    pub algorithm: &'static str,
    pub heuristic: &'static str,
    forecast: Forecast,
    known_length: Option<usize>,
    /// How long better tables would take to fetch, and roughly how many times faster they would search.
    upgrade: Option<(Duration, u32)>,
}

impl Outlook {
    pub fn next_iteration(&self) -> Duration {
        self.forecast.iteration(self.proof.lower_bound)
    }

    /// Whether the next iteration will take over `long`, and has that much of `budget`, with the tables at hand.
    pub fn is_long(&self, long: Duration, budget: Budget) -> bool {
        let next = self.next_iteration();
        next > long && budget.remaining().is_none_or(|remaining| remaining > long) && !self.is_outgrown()
    }

    /// Whether better tables are clearly sooner fetched than the proof finished without them.
    fn is_outgrown(&self) -> bool {
        // The next iteration may be the last, and end early.
        let without =
            self.known_length.map_or(self.next_iteration() / 3, |length| self.forecast.proof_of(length));
        self.upgrade.is_some_and(|(cost, _)| without > cost)
    }

    /// The time to show that nothing is shorter than `length`.
    pub fn proof_of(&self, length: usize) -> Duration {
        let now = self.forecast.proof_of(length);
        self.upgrade.map_or(now, |(cost, speed_up)| now.min((now / speed_up).saturating_add(cost)))
    }
}

pub(super) struct Prover<'a> {
    problem: &'a Problem,
    algorithm: Algorithm,
    cache: &'a Arc<TableCache>,
    tables: Option<Cow<'a, Arc<Resident>>>,
    upgrade: Option<Upgrade>,
    forecast: Forecast,
    pub proof: Proof,
    /// The length of a solution that is already known.
    pub known_length: Option<usize>,
    /// The time spent waiting for tables.
    pub waited: Duration,
}

impl<'a> Prover<'a> {
    #[inline]
    pub fn new(problem: &'a Problem, algorithm: Algorithm, cache: &'a Arc<TableCache>) -> Self {
        let tables = cache.tiny(problem.layout()).filter(|_| algorithm != Algorithm::Bfs).map(Cow::Borrowed);
        let (forecast, proof) = Default::default();
        Self {
            problem,
            algorithm,
            cache,
            tables,
            upgrade: None,
            forecast,
            proof,
            known_length: None,
            waited: Duration::ZERO,
        }
    }

    /// The search that runs with the tables at hand.
    #[inline]
    fn chosen(&self) -> Algorithm {
        let suits_a_star =
            || self.problem.shape().cells() <= TableId::MAX_TINY_CELLS || self.guide().is_exact();
        match self.algorithm {
            Algorithm::Auto if suits_a_star() => Algorithm::AStar,
            Algorithm::Auto => Algorithm::IdaStar,
            named => named,
        }
    }

    pub fn algorithm_name(&self) -> &'static str {
        match self.chosen() {
            Algorithm::AStar => "A*",
            Algorithm::Bfs => "breadth-first search",
            Algorithm::IdaStar | Algorithm::Auto => "IDA*",
        }
    }

    pub fn heuristic_name(&self) -> &'static str {
        if self.algorithm == Algorithm::Bfs { "none" } else { self.guide().name() }
    }

    /// The heuristic of the last search.
    pub fn guide(&self) -> Guide<'_> {
        Self::guide_of(self.tables.as_deref(), self.problem)
    }

    fn guide_of<'t>(tables: Option<&'t Arc<Resident>>, problem: &Problem) -> Guide<'t> {
        tables.map_or(Guide::LinearConflict(problem.layout()), |tables| Guide::Tables(&tables.guide))
    }

    pub fn outlook(&self) -> Outlook {
        let speed_up = |upgrade: Upgrade| match (&self.tables, upgrade.id.tier()) {
            (None, Tier::Small) => 300,
            (None, Tier::Large) => 10_000,
            (Some(_), _) => 30,
        };
        let upgrade = self.upgrade.map(|upgrade| (upgrade.cost, speed_up(upgrade)));
        Outlook {
            proof: self.proof,
            algorithm: self.algorithm_name(),
            heuristic: self.heuristic_name(),
            forecast: self.forecast,
            known_length: self.known_length,
            upgrade,
        }
    }

    /// Searches until `budget` ends or `go_on` declines. It can be called again, and keeps its bound.
    pub fn prove(&mut self, budget: Budget, go_on: &mut dyn FnMut(Outlook) -> bool) -> Proved {
        if self.algorithm == Algorithm::Bfs {
            return self.search(budget, &mut |_| false, go_on);
        }
        // Tables on their way may be held up behind others, so searching and waiting take ever longer turns.
        let mut turn = 1;
        loop {
            self.take_best_tables();
            let Some(upgrade) = self.upgrade else { return self.search(budget, &mut |_| false, go_on) };
            let (time, patience) = (upgrade.time_without(turn), upgrade.cost.saturating_mul(turn));
            let has_waited = turn > 1 && upgrade.is_fetching;
            turn = u32::saturating_mul(turn, 2);

            // Tables that could not arrive in time are only paid toward, for the sake of later calls.
            let in_reach = has_waited || budget.remaining().is_none_or(|remaining| upgrade.cost < remaining);
            let (started, mut outgrown) = (Instant::now(), false);
            let mut is_outgrown = |outlook: Outlook| {
                outgrown = in_reach && outlook.is_outgrown();
                outgrown
            };

            let result =
                self.search(if in_reach { budget.at_most(time) } else { budget }, &mut is_outgrown, go_on);
            self.cache.pay(upgrade, started.elapsed());
            if !in_reach || (result.is_ok() && !outgrown) {
                return result;
            }
            budget.check()?;
            let started = Instant::now();
            self.cache.wait_for(upgrade.id, budget.at_most(patience.saturating_mul(2))).ok();
            self.waited += started.elapsed();
            budget.check()?;
        }
    }

    #[inline]
    fn take_best_tables(&mut self) {
        let layout = self.problem.layout();
        if self.guide().is_exact() || layout.shape.cells() > TableId::MAX_CELLS {
            return;
        }
        let held = self.tables.as_ref().map(|tables| tables.id());
        if let Some(better) = self.cache.resident(layout).filter(|resident| Some(resident.id()) > held) {
            (self.tables, self.forecast) = (Some(Cow::Owned(better)), Forecast::default());
        }
        self.upgrade = self.cache.upgrade(layout, self.tables.as_deref().map(Arc::as_ref));
    }

    fn search(
        &mut self,
        budget: Budget,
        is_outgrown: &mut dyn FnMut(Outlook) -> bool,
        go_on: &mut dyn FnMut(Outlook) -> bool,
    ) -> Proved {
        let guide = Self::guide_of(self.tables.as_deref(), self.problem);
        let (algorithm, mut outlook) = (self.chosen(), self.outlook());
        if algorithm != Algorithm::IdaStar {
            // These two cannot be taken up again, so they only report.
            let on_bound = &mut |proof| _ = go_on(Outlook { proof, ..outlook });
            let Self { problem, proof, .. } = self;
            return match algorithm {
                Algorithm::Bfs => breadth_first(problem, budget, proof, on_bound),
                _ => a_star(guide, problem, budget, proof, on_bound),
            }
            .map(Some);
        }
        let go_on = &mut |iteration: Iteration| {
            outlook.forecast.observe(iteration);
            outlook.proof = iteration.proof;
            go_on(outlook) && !is_outgrown(outlook)
        };
        let search = IdaStar {
            problem: self.problem,
            pruning: guide.pruning(),
            budget,
            proof: &mut self.proof,
            go_on,
        };
        let result = search.solve(guide);
        self.forecast = outlook.forecast;
        result
    }
}
