//! How answers are spelt in output, metrics and logs.

use crate::solver::{Outcome, Verdict};

pub(crate) fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Optimal => "optimal",
        Outcome::Feasible => "feasible",
        Outcome::Unsolvable => "unsolvable",
        Outcome::LimitReached => "limit-reached",
    }
}

pub(crate) fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Solved => "solved",
        Verdict::NotSolved => "not-solved",
        Verdict::IllegalMove => "illegal-move",
    }
}

/// A length as callers get it: -1 when the puzzle is unsolvable, and none when a limit was reached.
pub(crate) fn reported_length(outcome: Outcome, move_count: Option<usize>) -> Option<i32> {
    if outcome == Outcome::Unsolvable { Some(-1) } else { move_count?.try_into().ok() }
}
