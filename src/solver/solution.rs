use std::time::Duration;

use crate::budget::Limit;
use crate::puzzle::{Moves, Puzzle};

/// What kind of answer a [`Solution`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// A solution, proven shortest.
    Optimal,
    /// A solution, not proven shortest.
    Feasible,
    /// No sequence of moves reaches the goal.
    Unsolvable,
    /// No answer of the kind asked for was found within time or memory.
    LimitReached,
}

/// What a search did. The values may change between calls and releases.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub(crate) algorithm: &'static str,
    pub(crate) heuristic: &'static str,
    pub(crate) nodes_expanded: u64,
    pub(crate) elapsed: Duration,
}

impl Stats {
    /// The algorithm that ran.
    pub fn algorithm(&self) -> &str {
        self.algorithm
    }

    /// The heuristic behind the lower bound.
    pub fn heuristic(&self) -> &str {
        self.heuristic
    }

    /// How many boards had their moves tried.
    pub fn nodes_expanded(&self) -> u64 {
        self.nodes_expanded
    }

    /// The time spent solving, without any wait for a table to be loaded or built.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

/// The answer to a puzzle. Read [`outcome`](Self::outcome) first.
#[derive(Clone, Debug)]
pub struct Solution {
    answer: Answer,
    stats: Stats,
}

#[derive(Clone, Debug)]
enum Answer {
    Solved { moves: Moves, lower_bound: usize },
    Unsolvable { explanation: String },
    LimitReached { lower_bound: usize, limit: Limit },
}

impl Solution {
    /// The only way for moves to leave the solver.
    ///
    /// # Panics
    /// If the moves do not replay to the goal, or are fewer than the bound. Either is a bug in a search,
    /// and no answer is better than a wrong one.
    pub(super) fn solved(puzzle: &Puzzle, moves: Moves, lower_bound: usize, stats: Stats) -> Self {
        assert!(puzzle.is_solved_by(&moves), "{} returned moves that miss the goal", stats.algorithm);
        assert!(lower_bound <= moves.len(), "{} overestimated", stats.heuristic);
        Self { answer: Answer::Solved { moves, lower_bound }, stats }
    }

    pub(super) fn unsolvable(puzzle: &Puzzle, elapsed: Duration) -> Self {
        let stats = Stats { algorithm: "solvability check", heuristic: "none", nodes_expanded: 0, elapsed };
        Self { answer: Answer::Unsolvable { explanation: puzzle.explain_unsolvable() }, stats }
    }

    pub(super) fn limit_reached(lower_bound: usize, limit: Limit, stats: Stats) -> Self {
        Self { answer: Answer::LimitReached { lower_bound, limit }, stats }
    }

    /// What kind of answer this is. It is optimal exactly when its length equals its proven bound.
    pub fn outcome(&self) -> Outcome {
        match &self.answer {
            Answer::Solved { moves, lower_bound } if moves.len() == *lower_bound => Outcome::Optimal,
            Answer::Solved { .. } => Outcome::Feasible,
            Answer::Unsolvable { .. } => Outcome::Unsolvable,
            Answer::LimitReached { .. } => Outcome::LimitReached,
        }
    }

    /// The moves from start to goal, if a solution was found.
    pub fn moves(&self) -> Option<&Moves> {
        match &self.answer {
            Answer::Solved { moves, .. } => Some(moves),
            _ => None,
        }
    }

    /// The number of moves, if a solution was found.
    pub fn move_count(&self) -> Option<usize> {
        self.moves().map(|moves| moves.len())
    }

    /// No solution is shorter than this. It is always proven, and absent only for an unsolvable puzzle.
    pub fn lower_bound(&self) -> Option<usize> {
        match self.answer {
            Answer::Solved { lower_bound, .. } | Answer::LimitReached { lower_bound, .. } => {
                Some(lower_bound)
            }
            Answer::Unsolvable { .. } => None,
        }
    }

    /// A sentence for people, whenever the outcome is not optimal. Its wording may change.
    pub fn explanation(&self) -> Option<String> {
        match &self.answer {
            Answer::Solved { moves, lower_bound } => (moves.len() > *lower_bound).then(|| {
                format!(
                    "This solution of {} moves is not proven shortest; at least {lower_bound} are needed.",
                    moves.len()
                )
            }),
            Answer::Unsolvable { explanation } => Some(explanation.clone()),
            Answer::LimitReached { lower_bound, limit } => {
                let cause = match limit {
                    Limit::Time => "ran out of time",
                    Limit::Memory => "ran out of memory",
                    Limit::Stopped => "was stopped",
                };
                Some(format!(
                    "The puzzle is solvable, but the search {cause} before it proved a shortest solution; \
                     at least {lower_bound} moves are needed."
                ))
            }
        }
    }

    /// What the search did.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}
