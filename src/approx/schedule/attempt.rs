//! One beam search from start to goal, with a width that follows the clock.

use std::time::Duration;

use super::best::{Best, Reporter};
use super::splices::Splices;
use crate::approx::beam::{Beam, Expansion};
use crate::approx::flow::Flow;
use crate::approx::score::Score;
use crate::approx::splice::Regime;
use crate::approx::{Check, construct};
use crate::budget::{Budget, Limit};
use crate::puzzle::{Direction, Metric, Problem};

/// Narrower beams lose their way too often to be worth their time.
pub(super) const MIN_WIDTH: usize = 16;
/// A search aims to end when this much of the budget's time has gone.
const SAFE_SHARE: f64 = 0.96;
/// A beam that is to go its own way is thinned when it is this wide.
const THINNING_WIDTH: usize = 64;

/// What one search is to do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attempt {
    pub metric: Metric,
    /// Whether it goes from the goal to the start.
    pub backward: bool,
    /// The width that should take `time`.
    pub width: usize,
    pub max_width: usize,
    pub time: Duration,
    /// Makes it differ from an earlier search of about its width.
    pub seed: Option<u32>,
}

/// How a search went.
#[derive(Debug, Default)]
pub(super) struct AttemptReport {
    /// A solution of the problem that was searched, though perhaps no shorter than the last.
    pub moves: Option<Vec<Direction>>,
    pub expanded: u64,
    pub elapsed: Duration,
    /// Whether it looked at every board, so that no beam can do better.
    pub was_exhaustive: bool,
}

/// A generous guess at the moves that a beam needs for a board of this Manhattan distance.
pub(super) fn expected_moves(problem: &Problem, metric: Metric, distance: usize) -> usize {
    let shape = problem.shape();
    let narrow_side = shape.width().min(shape.height());
    // Tiles get in each other's way more on thin boards.
    match metric {
        Metric::SingleTile => {
            // On a large board, the blank goes far for the last tiles.
            let gleaning = distance.min(shape.cells().saturating_sub(100));
            distance * 13 / 10 + distance * 8 / narrow_side.pow(2) + shape.cells() / 2 + gleaning
        }
        Metric::MultiTile => {
            (2.3 * (distance as f64).powf(0.75)) as usize
                + distance / 12
                + 6 * shape.cells() / narrow_side.pow(2)
        }
    }
}

impl Attempt {
    /// Searches for fewer moves than `shorter_than`. If `check` ends it, there may still be a solution.
    pub fn run(
        &self,
        score: &Score,
        problem: &Problem,
        shorter_than: usize,
        budget: Budget,
        check: Check,
    ) -> AttemptReport {
        let mut report = AttemptReport::default();
        let Ok(mut beam) = Beam::new(score, problem, self.metric, shorter_than, self.max_width, budget)
        else {
            return report;
        };
        // Laying out the score may have used some of the time, and a search that is late gains nothing.
        let time = budget.remaining().map_or(self.time, |left| self.time.min(left.mul_f64(SAFE_SHARE)));
        let started = budget.now();
        let (mut seed, mut width) = (self.seed, self.width);
        let mut search = || -> Result<Expansion, Limit> {
            loop {
                if let Some(seed) = seed.take_if(|_| beam.width() >= THINNING_WIDTH) {
                    beam.thin(seed);
                }
                report.expanded += beam.width() as u64;
                match beam.expand(check)? {
                    Expansion::Open => {}
                    end => return Ok(end),
                }
                if has_left_a_pocket(&beam, problem) {
                    return Ok(Expansion::Stalled);
                }
                // The first levels are too small to show the pace.
                if report.expanded >= 4 * self.width as u64 {
                    let levels = expected_moves(problem, self.metric, beam.distance_left())
                        .min(shorter_than - beam.depth());
                    width = self.paced_width(time, budget.now() - started, report.expanded, levels);
                }
                beam.keep(width, check)?;
            }
        };
        let end = search();
        report.elapsed = budget.now() - started;
        report.was_exhaustive =
            matches!(end, Ok(Expansion::Solved(_) | Expansion::Exhausted)) && !beam.has_dropped_boards();
        report.moves = match end {
            Ok(Expansion::Solved(moves)) => Some(moves),
            // A makeshift ending cannot beat what another beam found.
            _ if shorter_than <= expected_moves(problem, self.metric, problem.manhattan()) => None,
            _ => {
                let mut moves = beam.path_so_far();
                moves.extend(finish(&problem.after(&moves), self.metric, budget.at_most(time / 16)));
                Some(moves)
            }
        };
        report
    }

    /// The width at which `levels` more levels take what is left of `time`.
    fn paced_width(&self, time: Duration, elapsed: Duration, expanded: u64, levels: usize) -> usize {
        let boards_left = expanded as f64 * time.saturating_sub(elapsed).div_duration_f64(elapsed);
        ((boards_left / levels as f64) as usize).max(MIN_WIDTH).max(self.width / 16)
    }
}

/// Solves what a beam has left, by a method that cannot lose its way. Mostly that is a few loops of tiles near their homes.
fn finish(rest: &Problem, metric: Metric, budget: Budget) -> Vec<Direction> {
    let (best, mut ignore) = (Best::new(&construct(rest), metric), drop);
    let reporter = &mut Reporter::new(&best, &mut ignore);
    let splices = Splices::new(rest, metric, &Regime::SPARSE, budget);
    if let Some(mut flow) = Flow::new(rest, metric).filter(|_| !rest.is_solved()) {
        // A draft may fail, so the flow still gets a little time.
        let time = budget.remaining().unwrap_or_default() / if splices.is_some() { 8 } else { 1 };
        flow.run(budget.at_most(time), &mut |passage| reporter.offer(passage.moves));
    }
    splices.into_iter().for_each(|mut splices| splices.run(rest, budget.alone(), reporter));
    best.moves()
}

/// On a large board a narrow beam may finish all but a few tiles that are far from the blank, and then
/// take hundreds of moves to find them. Splicing goes straight there.
fn has_left_a_pocket(beam: &Beam, problem: &Problem) -> bool {
    let cells = problem.shape().cells();
    cells > 64 && beam.distance_left() < cells / 2 && beam.idle_levels() > 50
}
