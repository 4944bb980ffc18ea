//! An attempt's verdict, and how it compares with the best solution.

use super::file::unprotect;
use crate::puzzle::Convention;
use crate::request::Query;
use crate::solver::{Outcome, Solution, Verdict, judge};

/// What became of a row's moves.
#[derive(Debug)]
pub(super) struct Attempt {
    pub verdict: Verdict,
    pub move_count: usize,
    pub illegal_move: Option<usize>,
    pub solves_in_other_convention: bool,
}

impl Attempt {
    /// Fails with why the moves cannot be read.
    pub fn judge(Query { puzzle, settings }: &Query, moves: Option<&str>) -> Result<Self, String> {
        let moves = unprotect(moves.ok_or("there are no `moves`; give the attempt under that key")?.trim());
        let check =
            |convention| judge(puzzle, moves, convention, settings.options.metric).map(|(check, _)| check);
        let own = check(settings.convention).map_err(|error| error.to_string())?;
        let other =
            if settings.convention == Convention::Tile { Convention::Blank } else { Convention::Tile };
        Ok(Self {
            verdict: own.verdict(),
            move_count: own.move_count(),
            illegal_move: own.illegal_move(),
            solves_in_other_convention: own.verdict() != Verdict::Solved
                && check(other).is_ok_and(|check| check.verdict() == Verdict::Solved),
        })
    }

    /// Its length, if it is a solution.
    pub fn solving_length(&self) -> Option<usize> {
        (self.verdict == Verdict::Solved).then_some(self.move_count)
    }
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
