//! Shares one call's time between proving a shortest solution and improving a short one.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::prover::{Outlook, Prover};
use super::{Algorithm, Options, Solution, Stats};
use crate::approx::{Improver, construct};
use crate::budget::{Budget, Limit};
use crate::puzzle::{Direction, Problem, Puzzle, Symmetry};
use crate::search::Proof;

/// An iteration that will take longer is worth a try at finding its solution by other means first.
const LONG_ITERATION: Duration = Duration::from_millis(40);
/// Above this Manhattan distance a proof is out of reach, unless the board is only lightly scrambled.
const HOPELESS_DISTANCE: usize = 150;
/// A board is lightly scrambled if its Manhattan distance is at most this, and at most its number of cells.
const LIGHT_DISTANCE: usize = 1000;

/// What an answer still needs after the search: it is turned back, and replayed.
const REPLAY_TIME_PER_MOVE: Duration = Duration::from_nanos(3);

pub(super) type Report<'a> = Option<&'a mut dyn FnMut(&Solution)>;

/// The best solution so far, and the way from the normal form back to the caller.
pub(super) struct Answers<'a, 'r> {
    puzzle: &'a Puzzle,
    back: Symmetry,
    started: Instant,
    report: Report<'r>,
    reported_bound: usize,
    /// The moves, and the name of what found them.
    best: Option<(Vec<Direction>, &'static str)>,
    /// The work of the improver.
    nodes_expanded: u64,
}

impl<'a, 'r> Answers<'a, 'r> {
    pub fn new(puzzle: &'a Puzzle, back: Symmetry, started: Instant, report: Report<'r>) -> Self {
        Self { puzzle, back, started, report, reported_bound: 0, best: None, nodes_expanded: 0 }
    }

    fn length(&self) -> Option<usize> {
        self.best.as_ref().map(|(moves, _)| moves.len())
    }

    fn solution(
        &self,
        best: Option<(Vec<Direction>, &'static str)>,
        proof: Proof,
        mut stats: Stats,
        limit: Limit,
    ) -> Solution {
        stats.nodes_expanded = proof.nodes_expanded + self.nodes_expanded;
        let Some((mut moves, algorithm)) = best else {
            return Solution::limit_reached(proof.lower_bound, limit, stats);
        };
        self.back.turn_moves(&mut moves);
        Solution::solved(self.puzzle, moves.into(), proof.lower_bound, Stats { algorithm, ..stats })
    }

    fn report(&mut self, outlook: Outlook, with_moves: bool) {
        self.reported_bound = outlook.proof.lower_bound;
        if let Some(report) = self.report.take() {
            let (algorithm, heuristic) = (outlook.algorithm, outlook.heuristic);
            let stats = Stats { algorithm, heuristic, nodes_expanded: 0, elapsed: self.started.elapsed() };
            let best = self.best.as_ref().filter(|_| with_moves).cloned();
            report(&self.solution(best, outlook.proof, stats, Limit::Time));
            self.report = Some(report);
        }
    }
}

pub(super) struct Plan<'a, 'r> {
    problem: &'a Problem,
    options: &'a Options,
    budget: Budget<'a>,
    prover: Prover<'a>,
    improver: Option<Box<Improver>>,
    answers: Answers<'a, 'r>,
}

impl<'a, 'r> Plan<'a, 'r> {
    #[inline]
    pub fn new(
        problem: &'a Problem,
        options: &'a Options,
        budget: Budget<'a>,
        prover: Prover<'a>,
        answers: Answers<'a, 'r>,
    ) -> Self {
        Self { problem, options, budget, prover, improver: None, answers }
    }

    pub fn run(mut self) -> Solution {
        let ending = if self.options.accepts_feasible() && !self.prover.guide().is_exact() {
            self.prove_or_improve()
        } else {
            self.prove(self.budget, false)
        };
        let (algorithm, heuristic) = (self.prover.algorithm_name(), self.prover.heuristic_name());
        let is_accepted = self.options.accepts_feasible() || self.is_optimal();
        let best = self.answers.best.take().filter(|_| is_accepted);
        let elapsed = self.answers.started.elapsed().saturating_sub(self.prover.waited);
        let stats = Stats { algorithm, heuristic, nodes_expanded: 0, elapsed };
        self.answers.solution(best, self.prover.proof, stats, ending.err().unwrap_or(Limit::Time))
    }

    fn is_optimal(&self) -> bool {
        self.answers.length() == Some(self.prover.proof.lower_bound)
    }

    fn remaining(&self) -> Duration {
        // Without a deadline: longer than anyone waits, and short enough to calculate with.
        self.budget.remaining().unwrap_or(Duration::from_secs(1 << 30))
    }

    /// `percent` of the time that is left, and at most `cap_millis`.
    fn share(&self, percent: u32, cap_millis: u64) -> Budget<'a> {
        self.budget.at_most((self.remaining() / 100 * percent).min(Duration::from_millis(cap_millis)))
    }

    /// Always leaves a solution.
    fn prove_or_improve(&mut self) -> Result<(), Limit> {
        // A first try at a proof. Up to 16 cells it nearly always succeeds; above, it catches the easy boards.
        let (cells, distance) = (self.problem.shape().cells(), self.problem.manhattan());
        let (is_small, is_light) = (cells <= 16, distance <= cells.min(LIGHT_DISTANCE));
        let is_hopeless = !is_small && !is_light && distance > HOPELESS_DISTANCE;
        let first_try = match (is_small, is_hopeless) {
            (true, _) => self.share(60, 2000),
            (false, false) => self.share(3, 50),
            (false, true) => self.share(1, 2),
        };
        if self.prove(first_try, false).is_ok() {
            return Ok(());
        }
        // A short solution tells how far the proof has to go. Others who wait can spare it this moment.
        self.improve(self.share(if is_small { 100 } else { 5 }, if is_hopeless { 0 } else { 30 }));

        if let Some((remaining, length)) = self.budget.remaining().zip(self.answers.length()) {
            self.budget = self.budget.at_most(remaining.saturating_sub(REPLAY_TIME_PER_MOVE * length as u32));
        }
        let polishing = self.budget.for_polishing();
        // On a light board the other methods can be far off, so their length says little about the proof.
        if is_light && self.prove(polishing.at_most(self.remaining() / 3), false).is_ok() {
            return Ok(());
        }
        // On a small board the beam has found by now nearly all that it will.
        if !is_small {
            self.improve_unless_provable(polishing)?;
        }
        // Whatever time is left may still raise the bound.
        polishing.check()?;
        if is_hopeless { Ok(()) } else { self.prove(polishing, false) }
    }

    fn improve_unless_provable(&mut self, polishing: Budget) -> Result<(), Limit> {
        for may_prove_later in [true, false] {
            if self.is_within_reach(0) {
                let _ = self.prove(polishing.at_most(self.remaining() / 4 * 3), true);
            }
            polishing.check()?;
            // If a slightly shorter solution would bring the proof within reach, keep time for it.
            let keep_time = may_prove_later && self.is_within_reach(4);
            self.improve(if keep_time { polishing.at_most(self.remaining() / 5) } else { polishing });
            if !keep_time {
                break;
            }
        }
        Ok(())
    }

    /// Whether a solution `shorter_by` so many moves than the best could be proven in the time that is left.
    fn is_within_reach(&self, shorter_by: usize) -> bool {
        let proof_time = |length: usize| self.prover.outlook().proof_of(length.saturating_sub(shorter_by));
        self.answers.length().is_some_and(|length| proof_time(length) < self.remaining())
    }

    /// Proves until the best solution is optimal or `budget` ends, or, if it `may_give_up`, until it clearly will.
    fn prove(&mut self, budget: Budget, may_give_up: bool) -> Result<(), Limit> {
        let may_improve = self.options.algorithm == Algorithm::Auto && self.problem.shape().cells() > 12;
        let (accepts_feasible, mut improved_for) = (self.options.accepts_feasible(), 0);
        while !self.is_optimal() {
            self.prover.known_length = self.answers.length();
            let (answers, mut gave_up) = (&mut self.answers, false);
            let proved = self.prover.prove(budget, &mut |outlook| {
                let (bound, length) = (outlook.proof.lower_bound, answers.length());
                if bound > answers.reported_bound && length != Some(bound) {
                    answers.report(outlook, accepts_feasible);
                }
                let is_too_far =
                    |(length, remaining): (usize, Duration)| outlook.proof_of(length) / 3 > remaining;
                gave_up = may_give_up && length.zip(budget.remaining()).is_some_and(is_too_far);
                let improve_first =
                    may_improve && bound > improved_for && outlook.is_long(LONG_ITERATION, budget);
                length != Some(bound) && !gave_up && !improve_first
            })?;
            if let Some(moves) = proved {
                self.prover.proof.lower_bound = moves.len();
                self.answers.best = Some((moves, self.prover.algorithm_name()));
            } else if gave_up {
                return Err(Limit::Time);
            } else if !self.is_optimal() {
                // The last iteration is the longest, and a solution of its length makes it needless.
                improved_for = self.prover.proof.lower_bound;
                let iteration = self.prover.outlook().next_iteration().min(self.remaining());
                self.improve(budget.at_most(iteration / 16));
            }
        }
        Ok(())
    }

    /// Finds a first solution whatever the budget, and then shorter ones within it.
    fn improve(&mut self, budget: Budget) {
        let (outlook, accepts_feasible) = (self.prover.outlook(), self.options.accepts_feasible());
        let answers = &mut self.answers;
        let keep = |answers: &mut Answers, moves, name| {
            answers.best = Some((moves, name));
            if accepts_feasible {
                answers.report(outlook, true);
            }
        };
        if answers.best.is_none() {
            keep(answers, construct(self.problem), "row by row");
        }
        let Some((best, _)) =
            answers.best.as_ref().filter(|(moves, _)| moves.len() > outlook.proof.lower_bound)
        else {
            return;
        };
        if budget.check().is_err() {
            return;
        }
        let (best, improver) =
            (best.clone(), self.improver.get_or_insert_with(|| Box::new(Improver::new(self.problem))));
        let meets_bound = AtomicBool::new(false);
        improver.run(budget.until(&meets_bound), &best, &mut |moves| {
            meets_bound.store(moves.len() == outlook.proof.lower_bound, Relaxed);
            keep(answers, moves, "heuristic search");
        });
        answers.nodes_expanded = improver.nodes_expanded();
        if let Some((_, name)) = answers.best.as_mut().filter(|(moves, _)| moves.len() < best.len()) {
            *name = improver.name();
        }
    }
}
