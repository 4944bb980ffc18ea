//! A puzzle to solve, with which most other questions begin too.

use std::sync::Arc;
use std::time::Duration;

use super::{FieldError, Operation};
use crate::notation::{MoveFormat, MoveStyle, NotationError};
use crate::puzzle::{Board, Convention, Moves, Puzzle};
use crate::solver::{Clash, Judgement, Options, Solution, Solver, Verdict, judge};

/// How long to look for a short solution, when a search that was only after a proof is stopped.
const LAST_LOOK: Duration = Duration::from_millis(100);

/// How to search, and how to write moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub options: Options,
    pub convention: Convention,
    pub format: MoveFormat,
    /// As written. A query has it in its puzzle instead.
    pub known_solution: Option<Arc<str>>,
}

impl Settings {
    #[inline]
    pub fn query(mut self, mut puzzle: Puzzle) -> Result<Query, FieldError> {
        check_format(self.style(), puzzle.start()).map_err(|error| error.within("options"))?;
        self.options.check_for(&puzzle)?;
        if let Some(text) = self.known_solution.take() {
            puzzle = self.with_known_solution(puzzle, &text).map_err(|error| error.within("options"))?;
        }
        Ok(Query { puzzle, settings: self })
    }

    /// The same settings with this known solution, unless it is empty.
    pub fn knowing(self, text: &str) -> Self {
        if text.trim().is_empty() { self } else { Self { known_solution: Some(text.into()), ..self } }
    }

    fn with_known_solution(&self, puzzle: Puzzle, text: &str) -> Result<Puzzle, FieldError> {
        let refuse = |fault| FieldError::new("known_solution", fault);
        match self.judge(&puzzle, text) {
            Ok(Judgement { check, steps, .. }) if check.verdict() == Verdict::Solved => {
                Ok(puzzle.knowing(steps, self.options.metric))
            }
            Ok(Judgement { check, .. }) => {
                Err(refuse(format!("these moves do not solve the puzzle. {}", check.explanation())))
            }
            Err(error) => Err(refuse(error.to_string())),
        }
    }

    fn judge(&self, puzzle: &Puzzle, moves: &str) -> Result<Judgement, NotationError> {
        judge(puzzle, moves, self.convention, self.options.metric)
    }

    pub fn style(&self) -> MoveStyle {
        MoveStyle { format: self.format, convention: self.convention, metric: self.options.metric }
    }
}

impl From<Clash> for FieldError {
    fn from(clash: Clash) -> Self {
        Self::new(clash.option(), clash).within("options")
    }
}

/// Refuses a style in which moves from `start` could not be read back.
#[inline]
pub(super) fn check_format(style: MoveStyle, start: &Board) -> Result<(), FieldError> {
    let fault = "the board has twins, so a tile's number does not say which to touch; use letters or compact";
    if style.suits(start) { Ok(()) } else { Err(FieldError::new("move_format", fault)) }
}

#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub puzzle: Puzzle,
    pub settings: Settings,
}

impl Query {
    /// The same question, for a caller who has stopped waiting: any solution will do, and soon.
    pub fn last_look(&self) -> Self {
        let options = self.options().automatic(self.puzzle.shape()).require_optimal(false);
        let settings = Settings { options: options.time_limit(LAST_LOOK), ..self.settings.clone() };
        Self { puzzle: self.puzzle.clone(), settings }
    }

    /// Plays an attempt in the caller's convention and metric.
    pub fn judge(&self, moves: &str) -> Result<Judgement, NotationError> {
        self.settings.judge(&self.puzzle, moves)
    }

    /// Moves from the start, as the caller wants them written.
    pub fn move_text(&self, moves: &Moves) -> String {
        self.settings.style().text(self.puzzle.start(), moves)
    }
}

impl Operation for Query {
    type Answer = Solution;

    fn options(&self) -> &Options {
        &self.settings.options
    }

    fn run(&self, solver: &Solver, options: &Options) -> Result<Solution, FieldError> {
        Ok(solver.solve(&self.puzzle, options))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{Algorithm, Outcome};

    #[test]
    fn a_last_look_keeps_the_callers_settings_and_the_stopped_searchs_bound() {
        let options = Options::new().algorithm(Algorithm::Bfs).require_optimal(true);
        let query = Settings { options, convention: Convention::Tile, ..Settings::default() }
            .query("1230".parse().unwrap())
            .unwrap()
            .last_look();
        assert!(query.options().accepts_feasible() && query.settings.convention == Convention::Tile);
        assert_eq!(query.options().time_limit, Some(LAST_LOOK));

        let answer = |moves: Option<&str>, bound| {
            Solution::from_server(
                Default::default(),
                moves.map(|moves| moves.parse().unwrap()),
                Some(bound),
                None,
                Default::default(),
            )
        };
        for (proven, bound, outcome) in
            [(1, 3, Outcome::Feasible), (5, 5, Outcome::Feasible), (7, 7, Outcome::Optimal)]
        {
            let best = answer(Some("R7"), 3).in_place_of(&answer(None, proven));
            assert_eq!((best.lower_bound(), best.outcome()), (Some(bound), outcome));
            assert_eq!(best.explanation().is_some(), outcome == Outcome::Feasible);
        }
    }
}
