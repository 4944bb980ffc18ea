//! The calls for games, reduced to what a benchmark checks.

use crate::solver::{Listing, ScrambleOptions, Verdict};
use crate::{Board, Convention, Options, Puzzle, Solver};

/// The number of best first moves, if all were found.
pub fn hint(solver: &Solver, puzzle: &Puzzle) -> Option<usize> {
    let hint = solver.hint(puzzle, &Options::new());
    hint.complete.then_some(hint.best_moves.len())
}

/// Whether `moves` solve the puzzle.
pub fn verify(solver: &Solver, puzzle: &Puzzle, moves: &str, compare: bool) -> bool {
    let verification = solver.verify(puzzle, moves, Convention::Blank, compare.then(Options::new).as_ref());
    verification.is_ok_and(|verification| verification.verdict == Verdict::Solved)
}

/// Lists the usual number of shortest solutions. Returns how many exist, if all were counted.
pub fn list_solutions(solver: &Solver, puzzle: &Puzzle) -> Option<u64> {
    solver.list_solutions(puzzle, &Options::new(), Convention::Blank, Listing::DEFAULT_LIMIT).total
}

/// One board, if it was made within the default time limit.
pub fn scramble(solver: &Solver, goal: &Board, distance: Option<usize>, seed: u64) -> Option<Board> {
    let options = ScrambleOptions { seed: Some(seed), distance, ..ScrambleOptions::default() };
    solver.scramble(goal, &options).ok()?.boards.pop()
}
