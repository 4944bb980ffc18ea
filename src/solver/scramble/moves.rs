//! The moves that lead from the goal to each scramble: its solution, backward.

use std::time::{Duration, Instant};

use super::{ScrambleError, ScrambleOptions};
use crate::puzzle::{Board, Moves, Puzzle, Shape, Target};
use crate::solver::{Options, Solver};

/// The longest that the moves of one uniform board are shortened.
const TIME_A_BOARD: Duration = Duration::from_millis(100);
/// About how many steps the moves of all uniform boards may have together.
const MAX_STEPS: usize = 5_000_000;

/// A uniform board's solution has about a step for each cell, times the width and the height together.
pub(super) fn most_boards_with_moves(shape: Shape) -> usize {
    MAX_STEPS / (shape.cells() * (shape.width() + shape.height()))
}

/// Finds the moves in the time that making the boards has left.
pub(super) struct MoveFinder<'a> {
    options: &'a ScrambleOptions,
    goal: &'a Board,
    started: Instant,
    /// For the boards and their moves together.
    time: Duration,
}

impl<'a> MoveFinder<'a> {
    pub fn new(target: &'a Target, options: &'a ScrambleOptions) -> Result<Self, ScrambleError> {
        let (shape, count, search) = (target.shape(), options.count, &options.search);
        if target.has_free_cells() {
            return Err(ScrambleError::MovesFromFreeCells);
        }
        if options.distance.is_none() && count > most_boards_with_moves(shape) {
            return Err(ScrambleError::CountWithMoves { count, shape });
        }
        // Zero asks for first answers, for which there is the default time.
        let time_limit = search.time_limit.filter(|limit| !limit.is_zero());
        let time = Options { time_limit, ..Options::new() }.time_limit_for(shape);
        Ok(Self { options, goal: target.board(), started: search.now(), time })
    }

    /// How to make the boards. Solving one takes no longer than proving its distance did, so each gets half the time.
    pub fn options_for_boards(&self) -> ScrambleOptions {
        let options = self.options.clone();
        if self.wants_first_answers() { options } else { options.time_limit(self.time / 2) }
    }

    /// The moves to as many of the first `boards` as there is time for.
    pub fn moves_to(&self, solver: &Solver, boards: &[Board]) -> Vec<Moves> {
        let moves_to = |(index, board): (usize, &Board)| {
            let search = &self.options.search;
            let left = self.time.saturating_sub(search.now() - self.started);
            if index > 0 && (left.is_zero() || search.stop.as_ref().is_some_and(|stop| stop.is_stopped())) {
                return None;
            }
            let puzzle = Puzzle::new(board.clone(), self.goal.clone()).ok()?;
            let solution = solver.solve(&puzzle, &self.search_for_one(left, boards.len() - index));
            Some(Moves::from(Vec::from_iter(solution.moves()?.iter().rev().map(|step| step.opposite()))))
        };
        boards.iter().enumerate().map_while(moves_to).collect()
    }

    fn search_for_one(&self, time_left: Duration, boards_left: usize) -> Options {
        let search = self.options.search.clone();
        match self.options.distance {
            Some(_) => search.require_optimal(true).time_limit(time_left),
            None if self.wants_first_answers() => search,
            // Half of its share, as a search may run a little over.
            None => search.time_limit(TIME_A_BOARD.min(time_left / 2 / boards_left as u32)),
        }
    }

    fn wants_first_answers(&self) -> bool {
        self.options.search.time_limit == Some(Duration::ZERO)
    }
}
