//! Decides when splicing is worth its time, and runs its drafts on this thread and on idle cores.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::best::{Best, Reporter};
use crate::approx::Check;
use crate::approx::splice::{Regime, Splicing};
use crate::budget::{Budget, Helper, Limit};
use crate::puzzle::{Direction, Metric, Problem};

/// Where the strays are this many hundredths of a step from home on average, the other methods do as well. On a
/// board with short sides, the learned beam does so sooner.
const BREAK_EVEN_DISTANCE: usize = 400;
/// A draft does not fetch a tile that is over this many times as far from home as the average stray.
const OUTLIER_FACTOR: usize = 8;
/// The least time for a draft, for each unit of size.
const LEAST_TIME: Duration = Duration::from_micros(10);
/// Beyond this much, another draft gains more than a slower one.
const MOST_TIME: Duration = Duration::from_micros(600);
/// A quick draft takes at most one such part of the time left.
const QUICK_PARTS: u32 = 8;
/// The best solution, wherever it came from, gets the last such part of the time.
const POLISH_PARTS: u32 = 10;
const LEAST_TIME_PER_MOVE: Duration = Duration::from_micros(1);
const MAX_HELPERS: usize = 7;

#[derive(Debug)]
pub(super) struct Splices {
    /// About the sum of the tiles' squared distances. The time that a draft needs is proportional to it.
    size: u32,
    regime: &'static Regime,
    /// The length of the solution that a quick draft gave.
    quick_length: Option<usize>,
    /// How many drafts have begun. Each is seeded with its number.
    drafts: AtomicU64,
    expanded: AtomicU64,
}

impl Splices {
    /// `None` unless the tiles are near their homes, and slide one at a time, and `budget` has time for a draft.
    pub fn new(problem: &Problem, metric: Metric, regime: &'static Regime, budget: Budget) -> Option<Self> {
        let cells = problem.shape().cells();
        let tiles = problem.homes().iter().enumerate().filter(|&(cell, _)| cell != problem.blank());
        let steps =
            tiles.map(|(cell, &home)| problem.shape().distance(cell, home.into())).filter(|&steps| steps > 0);
        let farthest = steps.clone().max().unwrap_or(0);
        let (strays, distance, squares) = steps.fold((0, 0, 0), |(strays, sum, squares), steps| {
            (strays + 1, sum + steps, squares + steps * steps)
        });
        let side = problem.shape().width().max(problem.shape().height());
        let is_sparse = 100 * distance <= BREAK_EVEN_DISTANCE.min(2 * side * side / 3) * strays;
        let has_outlier = farthest * strays > OUTLIER_FACTOR * (distance + strays);
        let splices = Self {
            size: (squares + cells / 16 + 50) as u32,
            regime,
            quick_length: None,
            drafts: AtomicU64::new(0),
            expanded: AtomicU64::new(0),
        };
        let suits = is_sparse && !has_outlier && Splicing::serves(problem, metric);
        (suits && !problem.is_solved() && splices.is_affordable(budget)).then_some(splices)
    }

    /// The greatest size whose draft fits into `time`, beside the other methods' opening and the polishing.
    pub fn affordable_size(time: Duration) -> usize {
        (time * 4 / 5).div_duration_f32(LEAST_TIME) as usize
    }

    pub fn expanded(&self) -> u64 {
        self.expanded.load(Relaxed)
    }

    pub fn is_affordable(&self, budget: Budget) -> bool {
        self.size as usize <= Self::affordable_size(budget.remaining().unwrap_or_default())
    }

    /// For a budget with a deadline. Returns early if a quick draft is far longer than the best solution.
    pub fn run(&mut self, problem: &Problem, budget: Budget, reporter: &mut Reporter) {
        let (best, left) = (reporter.best, || budget.remaining().unwrap_or_default());
        let quick = 2 * LEAST_TIME * self.size;
        if self.quick_length.is_none() && quick <= left() / QUICK_PARTS {
            self.quick_length = self.draft(problem, &[], quick, (budget, best), &mut reporter.check(budget));
        }
        let is_outdone = self.quick_length.is_some_and(|length| length > best.length() + best.length() / 3);
        let (this, drafting) = (&*self, budget.at_most(left() - left() / POLISH_PARTS));
        if !is_outdone {
            budget.cores().with_crew(|crew| {
                let help = move |helper: Helper| {
                    let is_wanted = || !helper.is_recalled() && !helper.is_dismissed();
                    let mut check = || if !is_wanted() { Err(Limit::Stopped) } else { drafting.check() };
                    this.draft_on(problem, drafting, best, &mut check);
                };
                (0..MAX_HELPERS).all(|_| crew.recruit(help));
                this.draft_on(problem, drafting, best, &mut reporter.check(budget));
            });
        }
        let time = if is_outdone { left() / POLISH_PARTS } else { left() };
        if time > LEAST_TIME_PER_MOVE * best.length() as u32 {
            self.draft(problem, &best.moves(), time, (budget, best), &mut reporter.check(budget));
        }
        reporter.poll();
    }

    /// Shares the budget's time between as few drafts as can use it.
    fn draft_on(&self, problem: &Problem, budget: Budget, best: &Best, check: Check) {
        let count = budget.remaining().unwrap_or_default().div_duration_f32(MOST_TIME * self.size) as u32;
        let (mut drafts_left, least) = (count.saturating_add(1), LEAST_TIME * self.size);
        while drafts_left > 0 {
            let time = budget.remaining().unwrap_or_default() / drafts_left;
            if check().is_err() || time < least {
                return;
            }
            // A draft that is late must still end in time.
            let length = self.draft(problem, &[], time - least.min(time / 2), (budget, best), check);
            // Scattered strays take longer than their size tells.
            drafts_left = if length.is_some() { drafts_left - 1 } else { drafts_left / 2 };
        }
    }

    /// Gives the length of its shortest solution.
    fn draft(
        &self,
        problem: &Problem,
        start: &[Direction],
        time: Duration,
        (budget, best): (Budget, &Best),
        check: Check,
    ) -> Option<usize> {
        let (seed, mut length) = (self.drafts.fetch_add(1, Relaxed), None);
        let splicing =
            Splicing { problem, start, time, longest: 2 * best.length() + 100, regime: self.regime, seed };
        let expanded = splicing.run(budget, check, &mut |moves| {
            length = Some(moves.len());
            best.offer(moves);
        });
        self.expanded.fetch_add(expanded.unwrap_or(0), Relaxed);
        length
    }
}
