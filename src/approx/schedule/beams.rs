//! Runs the beam searches of one problem, on this thread and on idle cores.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use super::attempt::Attempt;
use super::best::{Best, Reporter};
use super::ladder::Ladder;
use crate::approx::Check;
use crate::approx::score::model::Model;
use crate::approx::score::{Score, model_of};
use crate::budget::{Budget, Crew, Helper, Limit};
use crate::puzzle::{Metric, Problem};

/// A narrower search is not worth a thread.
const WIDTH_WORTH_A_THREAD: usize = 200;

/// The problem as seen from one of its ends.
#[derive(Debug)]
struct Side {
    problem: Problem,
    /// Made at first need.
    score: Mutex<Option<Arc<Score>>>,
}

/// The searches of one problem under the learned score.
#[derive(Debug)]
pub(super) struct Beams {
    model: &'static Model,
    /// Forward, then backward.
    ends: [Side; 2],
    ladder: Mutex<Ladder>,
    expanded: AtomicU64,
    /// Set once a search has seen every board that could lead to a shorter solution.
    is_settled: AtomicBool,
}

impl Beams {
    /// `None` if no weights serve the problem's shape.
    pub fn new(problem: &Problem, metric: Metric) -> Option<Self> {
        Some(Self {
            model: model_of(problem, metric)?,
            ends: [problem.clone(), problem.reversed()]
                .map(|problem| Side { problem, score: Mutex::default() }),
            ladder: Mutex::new(Ladder::new(problem, metric)),
            expanded: AtomicU64::new(0),
            is_settled: AtomicBool::new(false),
        })
    }

    pub fn expanded(&self) -> u64 {
        self.expanded.load(Relaxed)
    }

    /// The width of a search that would take all the time left, once its score has been laid out.
    pub fn affordable_width(&self, budget: Budget, best: usize) -> usize {
        let Side { problem, score } = &self.ends[0];
        let setup =
            if score.lock().is_some() { Duration::ZERO } else { Score::expected_setup(problem.shape()) };
        let time = budget.remaining().map(|time| time.saturating_sub(setup));
        self.ladder.lock().affordable_width(time, best)
    }

    /// Searches until a limit is met, or no beam can find a shorter solution.
    pub fn run(&self, budget: Budget, reporter: &mut Reporter) -> Result<(), Limit> {
        let best = reporter.best;
        let end =
            budget.cores().with_crew(|crew| self.supervise(crew, budget, best, &mut reporter.check(budget)));
        reporter.poll();
        end
    }

    fn supervise<'a>(
        &'a self,
        crew: &Crew<'a, '_>,
        budget: Budget<'a>,
        best: &'a Best,
        check: Check,
    ) -> Result<(), Limit> {
        let mut is_first = true;
        while !self.is_settled.load(Relaxed) {
            check()?;
            let quick = self.ladder.lock().quick(budget, best.length());
            if let Some(attempt) = quick {
                self.try_once(attempt, best, budget, check)?;
                continue;
            }
            let is_worth_threads = self.affordable_width(budget, best.length()) >= WIDTH_WORTH_A_THREAD;
            // Helpers wait for this lock, and so plan for the whole crew.
            let mut ladder = self.ladder.lock();
            while is_worth_threads && crew.recruit(move |helper| _ = self.help(budget, best, &helper)) {}
            let may_split = std::mem::take(&mut is_first) && crew.size() == 1;
            let attempt = ladder.full(budget, best.length(), crew.size(), may_split).ok_or(Limit::Memory)?;
            drop(ladder);
            self.try_once(attempt, best, budget, check)?;
        }
        Ok(())
    }

    fn help(&self, budget: Budget, best: &Best, helper: &Helper) -> Result<(), Limit> {
        let mut check = || {
            if helper.is_recalled() || helper.is_dismissed() { Err(Limit::Stopped) } else { budget.check() }
        };
        while !self.is_settled.load(Relaxed) {
            check()?;
            let attempt = self
                .ladder
                .lock()
                .full(budget, best.length(), helper.crew_size(), false)
                .ok_or(Limit::Memory)?;
            self.try_once(attempt, best, budget, &mut check)?;
        }
        Ok(())
    }

    fn try_once(&self, attempt: Attempt, best: &Best, budget: Budget, check: Check) -> Result<(), Limit> {
        let Side { problem, score } = &self.ends[usize::from(attempt.backward)];
        let score = match &mut *score.lock() {
            Some(score) => Arc::clone(score),
            empty => {
                Arc::clone(empty.insert(Arc::new(Score::new(self.model, problem.layout(), budget, check)?)))
            }
        };
        let report = attempt.run(&score, problem, best.length(), budget, check);
        self.ladder.lock().record(report.expanded, report.elapsed);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::approx::construct;
    use crate::approx::construct::tests::uniform;
    use crate::budget::Resources;
    use crate::puzzle::{Random, Shape};

    #[test]
    fn borrowed_cores_come_back_when_other_work_arrives() {
        let problem = uniform(&mut Random::new(6), Shape::new(5, 5).unwrap(), 0);
        let (beams, best) = (
            Beams::new(&problem, Metric::SingleTile).unwrap(),
            Best::new(&construct(&problem), Metric::SingleTile),
        );
        let resources = Resources::new(2, 1 << 22).ticking(Duration::from_micros(100));
        let (cores, budget) = (&resources.cores, Budget::new(&resources, None, None));
        let (_own_core, mut checks) = (cores.occupy(), 0..100_000);
        let mut until_borrowed = || match cores.idle() {
            0 => Err(Limit::Stopped),
            _ => checks.next().map(drop).ok_or(Limit::Time),
        };
        assert_eq!(
            cores.with_crew(|crew| beams.supervise(crew, budget, &best, &mut until_borrowed)),
            Err(Limit::Stopped)
        );

        // The helper's work is done on this thread, where nothing can dismiss it meanwhile.
        let (sender, helpers) = std::sync::mpsc::channel();
        cores.with_crew(|crew| {
            assert!(crew.recruit(move |helper| sender.send(helper).unwrap()));
            let helper = helpers.recv().unwrap();
            let help = || beams.help(budget.at_most(Duration::from_millis(10)), &best, &helper);
            assert_eq!(help(), Err(Limit::Time));
            let _other_work = cores.occupy();
            assert_eq!(help(), Err(Limit::Stopped));
        });
        assert_eq!(cores.idle(), 1);
    }
}
