//! Shares the time between the methods that shorten an answer.

mod attempt;
mod beams;
mod best;
mod ladder;

use beams::Beams;
use best::{Best, Reporter};

use crate::budget::Budget;
use crate::puzzle::{Direction, Problem};

/// Looks for ever shorter solutions of one problem. It remembers what it has tried from one run to the next.
#[derive(Debug)]
pub(crate) struct Improver {
    problem: Problem,
    beams: Option<Beams>,
}

impl Improver {
    pub fn new(problem: &Problem) -> Self {
        Self { problem: problem.clone(), beams: None }
    }

    /// Passes each solution that is shorter than `best`, and than the last, to `on_shorter`, on this thread.
    /// Returns when the budget ends, or sooner if no method can do better.
    pub fn run(&mut self, budget: Budget, best: &[Direction], on_shorter: &mut dyn FnMut(Vec<Direction>)) {
        if budget.check().is_err() || best.len() <= self.problem.manhattan() {
            return;
        }
        let best = Best::new(best);
        self.beams = self.beams.take().or_else(|| Beams::new(&self.problem));
        if let Some(beams) = &self.beams {
            let _ = beams.run(budget, &mut Reporter::new(&best, on_shorter));
        }
    }

    /// How many boards all runs have expanded.
    pub fn nodes_expanded(&self) -> u64 {
        self.beams.as_ref().map_or(0, Beams::expanded)
    }

    /// What has run, for the statistics.
    pub fn name(&self) -> &'static str {
        "beam search"
    }
}
