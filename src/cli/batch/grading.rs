//! An attempt's verdict, and how it compares with the best solution.

use super::file::unprotect;
use crate::request::Query;
use crate::solver::{Judgement, Outcome, Solution};

/// Plays a row's moves, or says why they cannot be read.
pub(super) fn judge_row(query: &Query, moves: Option<&str>) -> Result<Judgement, String> {
    let moves = moves.ok_or("there are no `moves`; give the attempt under that key")?;
    query.judge(unprotect(moves.trim())).map_err(|error| error.to_string())
}

/// What a search found of a puzzle's shortest solution.
#[derive(Clone, Copy, Debug)]
pub(super) struct Best {
    pub outcome: Outcome,
    pub length: Option<usize>,
    lower_bound: Option<usize>,
}

impl Best {
    pub fn of(solution: &Solution) -> Self {
        Self {
            outcome: solution.outcome(),
            length: solution.move_count(),
            lower_bound: solution.lower_bound(),
        }
    }

    /// The same, knowing of a solution of this `length` too.
    pub fn beside(self, length: Option<usize>) -> Self {
        match length {
            Some(_) if length == self.lower_bound => Self { outcome: Outcome::Optimal, length, ..self },
            Some(_) if length < self.length => Self { length, ..self },
            _ => self,
        }
    }
}
