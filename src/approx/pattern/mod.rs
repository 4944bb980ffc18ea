//! Short solutions of puzzles with twins or free cells.

mod cut;

use cut::cut_where_met;

use super::{Improver, construct};
use crate::budget::Budget;
use crate::puzzle::{Direction, Metric, PatternProblem};

/// A solution, in time about proportional to its length. On a single row or column and on 2x2 it is the shortest.
pub(super) fn first_answer(pattern: &PatternProblem) -> Vec<Direction> {
    cut_where_met(pattern, construct(&pattern.numbering()))
}

/// Looks for ever shorter solutions of one pattern. It remembers what it has tried from one run to the next.
#[derive(Debug)]
pub(super) struct PatternImprover {
    pattern: PatternProblem,
    metric: Metric,
    improver: Improver,
    whole: Vec<Direction>,
}

impl PatternImprover {
    pub fn new(pattern: &PatternProblem, metric: Metric) -> Self {
        let numbering = pattern.numbering();
        Self {
            pattern: pattern.clone(),
            metric,
            improver: Improver::new(&numbering, metric),
            whole: construct(&numbering),
        }
    }

    pub fn run(&mut self, budget: Budget, best: &[Direction], on_shorter: &mut dyn FnMut(Vec<Direction>)) {
        let mut least = self.metric.length(best);
        self.improver.run(budget, &self.whole.clone(), &mut |moves| {
            self.whole.clone_from(&moves);
            let moves = cut_where_met(&self.pattern, moves);
            if self.metric.length(&moves) < least {
                least = self.metric.length(&moves);
                on_shorter(moves);
            }
        });
    }

    pub fn nodes_expanded(&self) -> u64 {
        self.improver.nodes_expanded()
    }

    pub fn name(&self) -> &'static str {
        self.improver.name()
    }
}
