//! Short solutions of puzzles with twins or free cells.
//!
//! A beam on the colours themselves races the methods for distinct tiles, which are given the cheapest numberings.

mod assignment;
mod beam;
mod cut;
mod entrant;
mod pace;
mod pass;
mod passes;
mod pull;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;
mod tuning;

use std::time::Duration;

pub(super) use cut::cut_where_met;
use entrant::{Entrant, entrants};

use super::construct::construct_pattern;
use crate::budget::{Budget, Limit};
use crate::puzzle::{Direction, Metric, PatternProblem};

/// Without a deadline, the work goes in rounds. The first is this long, and each later one twice the last.
const FIRST_ROUND: Duration = Duration::from_millis(250);
/// The heats of a race: how many of the leaders run in each, and in one part in how many of the time left.
const HEATS: [(usize, u32); 2] = [(usize::MAX, 5), (2, 3)];
/// An entrant that is more than one such part behind the leader runs in no later heat.
const CONTENDER_MARGIN: usize = 20;

/// A solution, in time about proportional to its length. On a single row or column and on 2x2 it is the shortest.
pub(super) fn first_answer(pattern: &PatternProblem) -> Vec<Direction> {
    cut_where_met(pattern, construct_pattern(pattern))
}

/// Looks for ever shorter solutions of one pattern. It remembers what it has tried from one run to the next.
#[derive(Debug)]
pub(super) struct PatternImprover {
    pattern: PatternProblem,
    metric: Metric,
    /// The leader first. They are made at first need, since most boards are proven before that.
    entrants: Vec<Entrant>,
    least_time_to_race: Duration,
    /// The length to beat.
    shortest: usize,
    name: &'static str,
}

impl PatternImprover {
    pub fn new(pattern: &PatternProblem, metric: Metric) -> Self {
        let (pattern, least_time_to_race) = (pattern.clone(), Duration::ZERO);
        Self { pattern, metric, entrants: Vec::new(), least_time_to_race, shortest: 0, name: "beam search" }
    }

    pub fn run(&mut self, budget: Budget, best: &[Direction], on_shorter: &mut dyn FnMut(Vec<Direction>)) {
        self.shortest = self.metric.length(best);
        if budget.check().is_err() || best.is_empty() {
            return;
        }
        let shape = self.pattern.shape();
        if shape.is_line() || shape.cells() == 4 || self.pattern.is_solved() {
            let moves = first_answer(&self.pattern);
            if self.metric.length(&moves) < self.shortest {
                on_shorter(moves);
            }
            return;
        }
        if budget.remaining().is_some() {
            return self.race(budget, on_shorter);
        }
        for round in std::iter::successors(Some(FIRST_ROUND), |round| round.checked_mul(2)) {
            let (budget, expanded) = (budget.at_most(round), self.nodes_expanded());
            self.race(budget, on_shorter);
            if budget.is_stopped()
                || (budget.check() != Err(Limit::Time) && self.nodes_expanded() == expanded)
            {
                return;
            }
        }
    }

    /// Tries all entrants briefly, and gives the rest of the time to the best. The budget has a deadline.
    fn race(&mut self, budget: Budget, on_shorter: &mut dyn FnMut(Vec<Direction>)) {
        if self.entrants.is_empty() {
            let Ok(made) = entrants(&self.pattern, self.metric, budget) else { return };
            (self.entrants, self.least_time_to_race) = made;
        }
        let has_heats = budget.remaining().is_some_and(|time| time >= self.least_time_to_race);
        for (places, parts) in HEATS.into_iter().filter(|_| has_heats) {
            let leader = self.entrants[0].length;
            let is_contender =
                |it: &&Entrant| places == usize::MAX || it.length - leader <= leader / CONTENDER_MARGIN;
            let runners = self.entrants.iter().take(places).take_while(is_contender).count();
            if runners == 1 {
                break;
            }
            let time = budget.remaining().unwrap_or_default() / parts / runners as u32;
            (0..runners).for_each(|index| self.run_entrant(index, budget.at_most(time), on_shorter));
            self.entrants.sort_by_key(|entrant| entrant.length);
        }
        // The others have what the leader cannot use.
        (0..self.entrants.len()).for_each(|index| self.run_entrant(index, budget, on_shorter));
    }

    fn run_entrant(&mut self, index: usize, budget: Budget, on_shorter: &mut dyn FnMut(Vec<Direction>)) {
        if budget.check().is_err() {
            return;
        }
        let (entrant, before) = (&mut self.entrants[index], self.shortest);
        let mut own = entrant.length;
        entrant.run(&self.pattern, budget, &mut |moves| {
            let moves = cut_where_met(&self.pattern, moves);
            let length = self.metric.length(&moves);
            own = own.min(length);
            if length < self.shortest {
                self.shortest = length;
                on_shorter(moves);
            }
        });
        entrant.length = own;
        if self.shortest < before {
            self.name = entrant.name();
        }
    }

    pub fn nodes_expanded(&self) -> u64 {
        self.entrants.iter().map(Entrant::nodes_expanded).sum()
    }

    pub fn name(&self) -> &'static str {
        self.name
    }
}
