//! Shares the time between the methods that shorten an answer.

mod attempt;
mod beams;
mod best;
mod handover;
mod ladder;
mod splices;
mod tail;
#[cfg(test)]
mod tests;

use std::time::Duration;

use beams::Beams;
use best::{Best, Reporter};
use splices::Splices;

use super::beam::longest_slide;
use super::flow::Flow;
use super::shorten;
use super::smooth::is_smooth;
use super::splice::Regime;
use crate::budget::{Budget, Limit};
use crate::puzzle::{Direction, Metric, Problem};

/// Up to this many cells, the learned beam has its first answer within a few milliseconds.
const QUICK_CELLS: usize = 64;
/// On a larger smooth board the flow starts better, and the learned beam gets the end of its path.
const MAX_SMOOTH_CELLS: usize = 324;
/// Above this many cells, the end of a path is too small a part of it to be worth any time.
const MAX_CELLS_FOR_TAIL: usize = 2500;
/// With less time than this for each unit of Manhattan distance, the flow needs all of it.
const FLOW_TIME_PER_DISTANCE: Duration = Duration::from_micros(6);
/// Before splicing, the other methods get one such part of the time. Their answer is the one to beat.
const PARTS_BEFORE_SPLICING: u32 = 16;
/// Without a deadline, the work goes in rounds. The first is this long, and each later one twice the last.
const FIRST_ROUND: Duration = Duration::from_millis(250);

/// Looks for ever shorter solutions of one problem. It remembers what it has tried from one run to the next.
#[derive(Debug)]
pub(crate) struct Improver {
    problem: Problem,
    metric: Metric,
    /// The methods are made at first need, since most boards are proven before that.
    beams: Option<Beams>,
    flow: Option<Flow>,
    splices: Option<Splices>,
    /// For a lightly scrambled board in the multi-tile metric.
    single_tile: Option<Box<Self>>,
    expanded_in_tails: u64,
    name: &'static str,
}

impl Improver {
    pub fn new(problem: &Problem, metric: Metric) -> Self {
        Self {
            problem: problem.clone(),
            metric,
            beams: None,
            flow: None,
            splices: None,
            single_tile: None,
            expanded_in_tails: 0,
            name: "beam search",
        }
    }

    /// Passes each solution that is shorter in the metric than `best`, and than the last, to `on_shorter`, on
    /// this thread. Returns when the budget ends, or sooner if no method can do better.
    pub fn run(&mut self, budget: Budget, best: &[Direction], on_shorter: &mut dyn FnMut(Vec<Direction>)) {
        if budget.check().is_err() || !may_shorten(&self.problem, best, self.metric) {
            return;
        }
        let best = Best::new(best, self.metric);
        let reporter = &mut Reporter::new(&best, on_shorter);
        self.run_splices(budget.remaining().map_or(budget.at_most(FIRST_ROUND), |_| budget), reporter);
        if budget.check().is_err() || self.run_learned_beams(budget, reporter) {
            return;
        }
        if budget.remaining().is_some() {
            return self.run_flow(budget, reporter);
        }
        for round in std::iter::successors(Some(FIRST_ROUND), |round| round.checked_mul(2)) {
            let budget = budget.at_most(round);
            self.run_splices(budget, reporter);
            self.run_flow(budget, reporter);
            if budget.check() != Err(Limit::Time) {
                return;
            }
        }
    }

    /// For a budget with a deadline. It leaves time only if the other methods are the better bet.
    fn run_splices(&mut self, budget: Budget, reporter: &mut Reporter) {
        let time = budget.remaining().unwrap_or_default();
        self.splices =
            self.splices.take().or_else(|| Splices::new(&self.problem, self.metric, &Regime::SPARSE, budget));
        if !self.splices.as_ref().is_some_and(|splices| splices.is_affordable(budget)) {
            return;
        }
        if self.nodes_expanded() == 0 {
            let opening = budget.at_most(time / PARTS_BEFORE_SPLICING);
            if !self.run_learned_beams(opening, reporter) {
                self.run_flow(opening, reporter);
            }
        }
        let before = reporter.best.length();
        self.splices.iter_mut().for_each(|splices| splices.run(&self.problem, budget, reporter));
        if reporter.best.length() < before {
            self.name = "path splicing";
        }
    }

    /// Says whether the learned score served, given the shape, the time and the memory.
    fn run_learned_beams(&mut self, budget: Budget, reporter: &mut Reporter) -> bool {
        let cells = self.problem.shape().cells();
        if cells > MAX_SMOOTH_CELLS && self.metric == Metric::SingleTile && is_smooth(&self.problem) {
            return false;
        }
        self.beams = self.beams.take().or_else(|| Beams::new(&self.problem, self.metric));
        let is_affordable = |beams: &&Beams| {
            beams.affordable_width(budget, reporter.best.length()) >= break_even_width(cells, self.metric)
        };
        let Some(beams) = self.beams.as_ref().filter(is_affordable) else { return false };
        let before = reporter.best.length();
        if cells > QUICK_CELLS && self.flow.is_none() {
            // So that an early stop, or a beam that loses its way, still leaves a good answer.
            let nanos = if self.metric == Metric::MultiTile { 60 } else { 20 };
            let time = Duration::from_nanos(nanos * (cells * self.problem.manhattan()) as u64);
            self.flow = Flow::new(&self.problem, self.metric);
            self.flow.iter_mut().for_each(|flow| {
                flow.run(budget.at_most(time), &mut |passage| reporter.offer(passage.moves))
            });
        }
        let ending = beams.run(budget, reporter);
        if reporter.best.length() < before {
            self.name = "beam search with a learned score";
        }
        ending != Err(Limit::Memory)
    }

    /// For a budget with a deadline.
    fn run_flow(&mut self, budget: Budget, reporter: &mut Reporter) {
        let mut cells = self.problem.shape().cells();
        if self.metric == Metric::MultiTile && self.problem.manhattan() <= cells {
            self.run_single_tile(budget.at_most(budget.remaining().unwrap_or_default() / 2), reporter);
            // No more cells than these need to be solved.
            cells = self.problem.manhattan();
        }
        let time = budget.remaining().unwrap_or_default();
        let has_tail = cells <= MAX_CELLS_FOR_TAIL;
        let has_time_to_spare = time > FLOW_TIME_PER_DISTANCE * self.problem.manhattan() as u32;
        let tail_share = if has_tail && has_time_to_spare { tail::share(cells, self.metric) } else { 0.0 };
        let before = reporter.best.length();
        self.flow = self.flow.take().or_else(|| Flow::new(&self.problem, self.metric));
        if let Some(flow) = &mut self.flow {
            let (spliced_share, mut widest) = (handover::share(flow, self.metric, time), None);
            flow.hand_over(spliced_share.is_some());
            flow.run(
                budget.at_most(time.mul_f64(1.0 - spliced_share.unwrap_or(tail_share))),
                &mut |passage| {
                    widest = spliced_share.map(|_| passage.clone());
                    reporter.offer(passage.moves);
                },
            );
            if let Some(passage) = widest {
                self.expanded_in_tails += handover::splice(&self.problem, &passage, budget, reporter);
            }
        }
        if has_tail && budget.check().is_ok() {
            self.expanded_in_tails += tail::improve(&self.problem, budget, reporter);
        }
        if reporter.best.length() < before {
            self.name = "beam search";
        } else if self.nodes_expanded() == 0 {
            self.name = "path shortening";
        }
        if budget.check().is_ok() {
            reporter.offer(shorten(&self.problem, &reporter.best.moves(), self.metric, budget));
        }
    }

    /// A short walk of single tiles is often best undone as it was made.
    fn run_single_tile(&mut self, budget: Budget, reporter: &mut Reporter) {
        let improver =
            self.single_tile.get_or_insert_with(|| Box::new(Self::new(&self.problem, Metric::SingleTile)));
        improver.run(budget, &reporter.best.moves(), &mut |steps| reporter.offer(steps));
    }

    /// How many boards all runs have expanded.
    pub fn nodes_expanded(&self) -> u64 {
        self.beams.as_ref().map_or(0, Beams::expanded)
            + self.flow.as_ref().map_or(0, Flow::nodes_expanded)
            + self.splices.as_ref().map_or(0, Splices::expanded)
            + self.single_tile.as_deref().map_or(0, Self::nodes_expanded)
            + self.expanded_in_tails
    }

    /// The method that did most for the best solution, for the statistics.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// Whether `steps` make more moves than the Manhattan distance demands.
fn may_shorten(problem: &Problem, steps: &[Direction], metric: Metric) -> bool {
    metric.length(steps) > problem.manhattan().div_ceil(longest_slide(problem.shape(), metric))
}

/// The width from which the learned beam beats a flow that has the same time.
fn break_even_width(cells: usize, metric: Metric) -> usize {
    match (metric, cells) {
        // These boards are far larger than those that the weights were trained on.
        (Metric::MultiTile, 211..) => 2 * cells,
        (Metric::MultiTile, _) | (_, 442..) => (2 * cells / 5).max(attempt::MIN_WIDTH),
        (Metric::SingleTile, _) => (2 * cells / 5).clamp(attempt::MIN_WIDTH, 48),
    }
}
