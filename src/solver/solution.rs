use std::borrow::Cow;
use std::time::Duration;

use super::{Clash, Options};
use crate::budget::Limit;
use crate::puzzle::{Metric, Moves, Puzzle};
use crate::search::Census;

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

/// What a search did. The values may change between calls and releases, unless a
/// [heuristic is named](super::Options::heuristic).
#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub(crate) algorithm: Cow<'static, str>,
    pub(crate) heuristic: Cow<'static, str>,
    pub(crate) nodes_expanded: u64,
    pub(crate) census: Option<Census>,
    pub(crate) elapsed: Duration,
    /// During a long proof, the share that is done and the time that it still needs.
    pub(crate) progress: Option<(f64, Duration)>,
}

impl Stats {
    /// The algorithm that ran.
    pub fn algorithm(&self) -> &str {
        &self.algorithm
    }

    /// The heuristic behind the lower bound.
    pub fn heuristic(&self) -> &str {
        &self.heuristic
    }

    /// How many boards had their moves tried.
    pub fn nodes_expanded(&self) -> u64 {
        self.nodes_expanded
    }

    /// How many boards those moves made. The fastest searches do not count them; any with a named heuristic does.
    pub fn nodes_generated(&self) -> Option<u64> {
        self.census.map(|census| census.generated)
    }

    /// The most boards that the search held at once. It is counted with [`nodes_generated`](Self::nodes_generated).
    pub fn peak_nodes(&self) -> Option<u64> {
        self.census.map(|census| census.peak)
    }

    /// The time spent solving, without any wait for a table to be loaded or built.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

/// The answer to a puzzle. Read [`outcome`](Self::outcome) first.
#[derive(Clone, Debug)]
pub struct Solution {
    /// With their length in the metric.
    moves: Option<(Moves, usize)>,
    /// `None` if the puzzle is unsolvable.
    lower_bound: Option<usize>,
    explanation: Option<String>,
    stats: Stats,
}

impl Solution {
    /// The only way for moves to leave the solver.
    ///
    /// # Panics
    /// If the moves do not replay to the goal, or are fewer than the bound. Either is a bug in a search,
    /// and no answer is better than a wrong one.
    pub(crate) fn solved(
        puzzle: &Puzzle,
        metric: Metric,
        moves: Moves,
        lower_bound: usize,
        stats: Stats,
    ) -> Self {
        assert!(puzzle.is_solved_by(&moves), "{} returned moves that miss the goal", stats.algorithm);
        let length = moves.length(metric);
        assert!(lower_bound <= length, "{} overestimated", stats.heuristic);
        let explanation = explain_gap(length, lower_bound);
        Self { moves: Some((moves, length)), lower_bound: Some(lower_bound), explanation, stats }
    }

    pub(super) fn unsolvable(puzzle: &Puzzle, elapsed: Duration) -> Self {
        let stats = Stats {
            algorithm: "solvability check".into(),
            heuristic: "none".into(),
            elapsed,
            ..Stats::default()
        };
        Self { moves: None, lower_bound: None, explanation: Some(puzzle.explain_unsolvable()), stats }
    }

    pub(crate) fn limit_reached(lower_bound: usize, limit: Limit, stats: Stats) -> Self {
        let cause = what_befell(limit);
        let needed = if lower_bound == 1 { "move is needed" } else { "moves are needed" };
        let explanation = format!(
            "The puzzle is solvable, but the search {cause} before it had the answer that was asked for; \
             at least {lower_bound} {needed}."
        );
        Self { moves: None, lower_bound: Some(lower_bound), explanation: Some(explanation), stats }
    }

    pub(super) fn refused(clash: Clash) -> Self {
        let explanation = format!("Nothing was searched, because of the {}: {clash}.", clash.option());
        Self { moves: None, lower_bound: Some(0), explanation: Some(explanation), stats: Stats::default() }
    }

    /// A server's answer, which its own solver has checked.
    pub(crate) fn from_server(
        metric: Metric,
        moves: Option<Moves>,
        lower_bound: Option<usize>,
        explanation: Option<String>,
        stats: Stats,
    ) -> Self {
        let moves = moves.map(|moves| (moves.length(metric), moves)).map(|(length, moves)| (moves, length));
        Self { moves, lower_bound, explanation, stats }
    }

    /// This solution as the answer of a `stopped` search of the same puzzle, whose bound may be higher.
    pub(crate) fn in_place_of(self, stopped: &Self) -> Self {
        let lower_bound = self.lower_bound.max(stopped.lower_bound);
        let Some((length, bound)) = self.move_count().zip(lower_bound) else { return self };
        let explanation = explain_gap(length, bound).map(|gap| format!("Stopped. {gap}"));
        Self { lower_bound, explanation, ..self }
    }

    /// What kind of answer this is. It is optimal exactly when its length equals its proven bound.
    pub fn outcome(&self) -> Outcome {
        match (self.move_count(), self.lower_bound) {
            (_, None) => Outcome::Unsolvable,
            (None, Some(_)) => Outcome::LimitReached,
            (length, bound) if length == bound => Outcome::Optimal,
            _ => Outcome::Feasible,
        }
    }

    /// Whether it has a solution of the kind that `options` ask for.
    pub(crate) fn satisfies(&self, options: &Options) -> bool {
        self.move_count().zip(self.lower_bound).is_some_and(|(length, bound)| options.accepts(length, bound))
    }

    /// The steps of the blank from start to goal, if a solution was found. There is one for each tile that slides.
    pub fn moves(&self) -> Option<&Moves> {
        self.moves.as_ref().map(|(moves, _)| moves)
    }

    /// The number of moves in the metric that was asked for, if a solution was found.
    pub fn move_count(&self) -> Option<usize> {
        self.moves.as_ref().map(|&(_, length)| length)
    }

    /// No solution is shorter than this. It is always proven, and absent only for an unsolvable puzzle.
    pub fn lower_bound(&self) -> Option<usize> {
        self.lower_bound
    }

    /// A sentence for people, whenever the outcome is not optimal. Its wording may change.
    pub fn explanation(&self) -> Option<String> {
        self.explanation.clone()
    }

    /// What the search did.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}

/// The words that follow "the search".
pub(super) fn what_befell(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "ran out of time",
        Limit::Memory => "ran out of memory",
        Limit::Stopped => "was stopped",
    }
}

fn explain_gap(length: usize, bound: usize) -> Option<String> {
    (length > bound).then(|| {
        format!("This solution of {length} moves is not proven shortest; at least {bound} are needed.")
    })
}
