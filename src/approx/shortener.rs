//! The first answer and shorter ones, for an instance of either form.

use super::pattern::{self, PatternImprover};
use super::{Improver, construct, shorten};
use crate::budget::Budget;
use crate::puzzle::{Direction, Form, Instance};

/// A solution, in time about proportional to its length. On a single row or column and on 2x2 it is the shortest.
pub(crate) fn first_answer(instance: &Instance) -> Vec<Direction> {
    match &instance.form {
        Form::Numbered(problem) => construct(problem),
        Form::Pattern(pattern) => pattern::first_answer(pattern),
    }
}

/// A solution that follows the solution `moves`, and is no longer.
pub(crate) fn shorten_solution(instance: &Instance, moves: &[Direction], budget: Budget) -> Vec<Direction> {
    match &instance.form {
        Form::Numbered(problem) => shorten(problem, moves, instance.metric, budget),
        Form::Pattern(pattern) => {
            let cut = |moves| pattern::cut_where_met(pattern, moves);
            cut(shorten(&pattern.numbering(), &cut(moves.to_vec()), instance.metric, budget))
        }
    }
}

/// Looks for ever shorter solutions of one instance. It remembers what it has tried from one run to the next.
#[derive(Debug)]
pub(crate) struct Shortener(Method);

#[derive(Debug)]
enum Method {
    Numbered(Box<Improver>),
    Pattern(Box<PatternImprover>),
}

impl Shortener {
    pub fn new(instance: &Instance) -> Self {
        Self(match &instance.form {
            Form::Numbered(problem) => Method::Numbered(Improver::new(problem, instance.metric).into()),
            Form::Pattern(pattern) => Method::Pattern(PatternImprover::new(pattern, instance.metric).into()),
        })
    }

    /// Passes each solution that is shorter in the instance's metric than `best`, and than the last, to `on_shorter`,
    /// on this thread. Returns when the budget ends, or sooner if no method can do better.
    pub fn run(&mut self, budget: Budget, best: &[Direction], on_shorter: &mut dyn FnMut(Vec<Direction>)) {
        match &mut self.0 {
            Method::Numbered(improver) => improver.run(budget, best, on_shorter),
            Method::Pattern(improver) => improver.run(budget, best, on_shorter),
        }
    }

    /// How many boards all runs have expanded.
    pub fn nodes_expanded(&self) -> u64 {
        match &self.0 {
            Method::Numbered(improver) => improver.nodes_expanded(),
            Method::Pattern(improver) => improver.nodes_expanded(),
        }
    }

    /// The method that did most for the best solution, for the statistics.
    pub fn name(&self) -> &'static str {
        match &self.0 {
            Method::Numbered(improver) => improver.name(),
            Method::Pattern(improver) => improver.name(),
        }
    }
}
