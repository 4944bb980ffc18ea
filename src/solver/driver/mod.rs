//! Does what the policy says, for one instance. Every call that searches goes through here.

mod actions;
mod setup;
mod tasks;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use setup::Setup;
pub(super) use setup::few_numberings;

use super::policy::{Action, CallState, Last, Prospect, choose};
use super::{Algorithm, Options, Solver, Stats};
use crate::approx::Shortener;
use crate::budget::{Budget, Limit, Reservation};
use crate::proof::{End, Forecast, Proof, Unit};
use crate::puzzle::{Direction, Instance, Metric, Puzzle, Symmetry};
use crate::search::Count;

/// Up to this many cells, a proof is quicker than any help from the beam search.
const MAX_CELLS_UNHELPED: usize = 12;

const KNOWN: &str = "the known solution";

/// A solution, and the name of what found it.
pub(super) type Found = (Vec<Direction>, &'static str);
/// Hears of each shorter solution and higher bound, and now and then of a long proof's progress.
pub(super) type Observer<'l> = &'l mut dyn FnMut(&Driver);

pub(super) struct Driver<'a> {
    instance: &'a Instance,
    budget: Budget<'a>,
    started: Instant,
    state: CallState,
    task: Task,
    setup: Setup<'a>,
    proof: Proof,
    /// The proof's nodes when it took its tables, and when its iteration began.
    first_nodes: [u64; 2],
    shortener: Option<Box<Shortener>>,
    best: Option<Found>,
    /// The length of the caller's own solution. That may be far too long, so the policy hears of it only once shortened.
    known_length: Option<usize>,
    /// That solution as far as it has been shortened, for as long as that may pay.
    known: Option<Vec<Direction>>,
    /// For `best`, which is never longer than the first answer.
    answer_memory: Option<Reservation>,
}

/// What the searching is for.
enum Task {
    /// The length of a shortest solution. One outside the range need not be known exactly.
    Length(RangeInclusive<usize>),
    /// The solutions of a length that is already proven.
    Count(Box<dyn Count>),
    /// These units, until one of them gives a solution.
    Units(Vec<Unit>),
}

impl<'a> Driver<'a> {
    /// The time limit counts from `started`.
    #[inline]
    pub fn new(solver: &'a Solver, instance: &'a Instance, options: &'a Options, started: Instant) -> Self {
        Self::from_end(End::Start, Symmetry::IDENTITY, solver, instance, options, started)
    }

    /// `back` takes the instance's moves to the caller's.
    #[inline]
    pub fn from_end(
        end: End,
        back: Symmetry,
        solver: &'a Solver,
        instance: &'a Instance,
        options: &'a Options,
        started: Instant,
    ) -> Self {
        let (setup, shape) = (Setup::new(&solver.cache, options, instance, end, back), instance.shape());
        let (heuristic, proof) = (setup.tables.heuristic(), setup.proof());
        let is_helped = options.named_algorithm() == Algorithm::Auto && shape.cells() > MAX_CELLS_UNHELPED;
        // The table of a pattern may be of a board so large that reading it takes more than a moment.
        let is_exact = heuristic.is_exact() && instance.numbered().is_some();
        let state = CallState {
            prospect: (options.accepts_feasible() && !is_exact)
                .then(|| Prospect::of(instance, proof.lower_bound())),
            forecast: Forecast::new(proof.lower_bound(), proof.length_step()),
            may_shorten: is_helped,
            may_sample: is_helped,
            has_tables: setup.tables.tier().is_some(),
            needs_tables: setup.awaits_tables(),
            is_exact,
            upgrade: setup.tables.upgrade(),
            ..CallState::new(options.time_limit_for(shape), proof.lower_bound())
        };
        let (budget, task) = (solver.budget(options, shape, started), Task::Length(0..=usize::MAX));
        Self {
            instance,
            budget,
            started,
            state,
            task,
            setup,
            proof,
            first_nodes: [0; 2],
            shortener: None,
            best: None,
            known_length: None,
            known: None,
            answer_memory: None,
        }
    }

    /// Starts from the known solution of `puzzle`, if it has one.
    #[inline]
    pub fn know(&mut self, puzzle: &Puzzle) {
        if let Some(known) = puzzle.known_solution() {
            let mut moves = known.to_vec();
            self.setup.back.inverse().turn_moves(&mut moves);
            self.answer_memory = Some(self.budget.memory().overdraw(2 * moves.len()));
            self.known = Some(moves.clone());
            (self.known_length, self.best) = (Some(known.length(self.metric())), Some((moves, KNOWN)));
        }
    }

    /// Works until the task is done, or a limit is met.
    #[inline]
    pub fn run(&mut self, observer: Observer) -> Result<(), Limit> {
        self.run_until(Duration::MAX, observer)
    }

    /// The same, but it returns after the first action that ends past `pause`, and can then be run again.
    fn run_until(&mut self, pause: Duration, observer: Observer) -> Result<(), Limit> {
        let mut heard = (0, None);
        while !self.is_done() {
            let news = (self.lower_bound(), self.state.progress().map(|_| self.state.now.as_secs()));
            if std::mem::replace(&mut heard, news) != news {
                observer(self);
            }
            match choose(&self.state) {
                Action::Begin { stage, until } => {
                    (self.state.stage, self.state.last) = (Some((stage, until)), Last::Progress);
                    continue;
                }
                Action::Search { bound, until } => self.search(bound, until.min(pause)),
                Action::Shorten { until } => self.shorten(until, observer),
                Action::Sample { bound, width, until } => self.sample(bound, width, until),
                Action::Tailor { bound, until } => self.tailor(bound, until),
                Action::Fetch => self.fetch(),
                Action::Wait { until } => self.wait(until.min(pause)),
                Action::HandOver => break,
                Action::Finish => return Err(self.state.limit_met()),
            }
            if self.state.now >= pause {
                break;
            }
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        match &self.task {
            Task::Length(range) => {
                let bound = self.lower_bound().max(*range.start());
                self.state
                    .best
                    .or(self.known_length)
                    .is_some_and(|best| best <= self.setup.options.tolerance().times(bound))
                    || bound >= *range.end()
            }
            Task::Count(count) => count.graph().is_complete(),
            Task::Units(units) => units.is_empty() || self.best.is_some(),
        }
    }

    /// The time since the start, without the pauses.
    fn elapsed(&self) -> Duration {
        self.budget.now() - self.started
    }

    pub fn is_exact(&self) -> bool {
        self.state.is_exact
    }

    pub fn metric(&self) -> Metric {
        self.instance.metric
    }

    pub fn heuristic_name(&self) -> &'static str {
        self.setup.heuristic_name()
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
        let beam_nodes = self.shortener.as_ref().map_or(0, |shortener| shortener.nodes_expanded());
        Stats {
            algorithm: self.setup.algorithm_name().into(),
            heuristic: self.setup.heuristic_name().into(),
            nodes_expanded: self.proof.nodes().total() + beam_nodes,
            census: self.proof.nodes().census().filter(|_| self.state.shortened_at.is_none()),
            elapsed: self.state.now.saturating_sub(self.state.waited),
            progress: self.state.progress(),
        }
    }
}
