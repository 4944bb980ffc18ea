//! Runs the beam searches of one problem, on this thread and on idle cores.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::attempt::Attempt;
use super::best::{Best, Reporter};
use super::ladder::Ladder;
use crate::approx::Check;
use crate::approx::score::model::Model;
use crate::approx::score::{Score, model_for};
use crate::budget::{Budget, CoreLoan, Limit};
use crate::puzzle::Problem;

/// A narrower search is not worth a thread.
const WIDTH_WORTH_A_THREAD: usize = 200;

/// The problem as seen from one of its ends.
#[derive(Debug)]
struct End {
    problem: Problem,
    /// Made at first need.
    score: Mutex<Option<Arc<Score>>>,
}

/// The searches of one problem under the learned score.
#[derive(Debug)]
pub(super) struct Beams {
    model: &'static Model,
    /// Forward, then backward.
    ends: [End; 2],
    ladder: Mutex<Ladder>,
    expanded: AtomicU64,
    /// Set once a search has seen every board that could lead to a shorter solution.
    is_settled: AtomicBool,
}

/// What the threads of one run share.
struct Crew<'a> {
    budget: Budget<'a>,
    best: &'a Best,
    helpers: AtomicUsize,
    is_over: AtomicBool,
}

/// Sends the helpers home when the leading thread is done, even by a panic.
struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Beams {
    /// `None` if no weights serve the problem's shape.
    pub fn new(problem: &Problem) -> Option<Self> {
        Some(Self {
            model: model_for(problem.shape())?,
            ends: [problem.clone(), problem.reversed()]
                .map(|problem| End { problem, score: Mutex::default() }),
            ladder: Mutex::new(Ladder::new(problem)),
            expanded: AtomicU64::new(0),
            is_settled: AtomicBool::new(false),
        })
    }

    pub fn expanded(&self) -> u64 {
        self.expanded.load(Relaxed)
    }

    /// The width of a search that would take all the time left, once its score has been laid out.
    pub fn affordable_width(&self, budget: Budget, best: usize) -> usize {
        let End { problem, score } = &self.ends[0];
        let setup =
            if lock(score).is_some() { Duration::ZERO } else { Score::expected_setup(problem.shape()) };
        let time = budget.remaining().map(|time| time.saturating_sub(setup));
        lock(&self.ladder).affordable_width(time, best)
    }

    /// Searches until a limit is met, or no beam can find a shorter solution.
    pub fn run(&self, budget: Budget, reporter: &mut Reporter) -> Result<(), Limit> {
        let crew = Crew {
            budget,
            best: reporter.best,
            helpers: AtomicUsize::new(0),
            is_over: AtomicBool::new(false),
        };
        let end = thread::scope(|scope| {
            let _dismissal = Dismissal(&crew.is_over);
            self.lead(&crew, scope, &mut || {
                reporter.poll();
                budget.check()
            })
        });
        reporter.poll();
        end
    }

    fn lead<'a>(
        &'a self,
        crew: &'a Crew,
        scope: &'a thread::Scope<'a, '_>,
        check: Check,
    ) -> Result<(), Limit> {
        let (budget, best, mut is_first) = (crew.budget, crew.best, true);
        while !self.is_settled.load(Relaxed) {
            check()?;
            let quick = lock(&self.ladder).quick(budget, best.length());
            if let Some(attempt) = quick {
                self.try_once(attempt, best, budget, check)?;
                continue;
            }
            let is_worth_threads = self.affordable_width(budget, best.length()) >= WIDTH_WORTH_A_THREAD;
            let loans: Vec<_> =
                std::iter::from_fn(|| is_worth_threads.then(|| budget.cores().borrow())?).collect();
            let threads = 1 + crew.helpers.load(Relaxed) + loans.len();
            let may_split = std::mem::take(&mut is_first) && threads == 1;
            let attempt =
                lock(&self.ladder).full(budget, best.length(), threads, may_split).ok_or(Limit::Memory)?;
            for loan in loans {
                // If the system has no thread to give, the loan is dropped and the search goes on.
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    crew.helpers.fetch_add(1, Relaxed);
                    let _ = self.help(crew, &loan, threads);
                    crew.helpers.fetch_sub(1, Relaxed);
                });
            }
            self.try_once(attempt, best, budget, check)?;
        }
        Ok(())
    }

    fn help(&self, crew: &Crew, loan: &CoreLoan, threads: usize) -> Result<(), Limit> {
        let Crew { budget, best, ref is_over, .. } = *crew;
        let mut check =
            || if loan.is_recalled() || is_over.load(Relaxed) { Err(Limit::Stopped) } else { budget.check() };
        while !self.is_settled.load(Relaxed) {
            check()?;
            let attempt =
                lock(&self.ladder).full(budget, best.length(), threads, false).ok_or(Limit::Memory)?;
            self.try_once(attempt, best, budget, &mut check)?;
        }
        Ok(())
    }

    fn try_once(&self, attempt: Attempt, best: &Best, budget: Budget, check: Check) -> Result<(), Limit> {
        let End { problem, score } = &self.ends[usize::from(attempt.backward)];
        let score = match &mut *lock(score) {
            Some(score) => Arc::clone(score),
            empty => {
                Arc::clone(empty.insert(Arc::new(Score::new(self.model, problem.layout(), budget, check)?)))
            }
        };
        let report = attempt.run(&score, problem, best.length(), budget, check);
        lock(&self.ladder).record(report.expanded, report.elapsed);
        self.expanded.fetch_add(report.expanded, Relaxed);
        self.is_settled.fetch_or(report.was_exhaustive, Relaxed);
        if let Some(mut moves) = report.moves {
            if attempt.backward {
                moves.reverse();
                moves.iter_mut().for_each(|direction| *direction = direction.opposite());
            }
            best.offer(moves);
        }
        Ok(())
    }
}
