//! The best next moves.

use std::time::Instant;

use super::{Options, Outcome, Solution, Solver};
use crate::puzzle::{Direction, Problem, Puzzle, Slide};

/// The first moves of shortest solutions.
#[derive(Clone, Debug)]
pub(crate) struct Hint {
    /// Each move of the blank, in alphabetical order, with the tile that it slides.
    pub best_moves: Vec<(Direction, Slide)>,
    /// Whether these are all and only the first moves of shortest solutions. A solved or unsolvable puzzle has
    /// none, and that is complete.
    pub complete: bool,
    pub solution: Solution,
}

impl Solver {
    /// Solves `puzzle`, and tries its other first moves in the time that is left. A solution that is not
    /// proven shortest gives only its own first move.
    pub(crate) fn hint(&self, puzzle: &Puzzle, options: &Options) -> Hint {
        let budget = self.budget(options, puzzle.shape(), Instant::now());
        let solution = self.solve(puzzle, options);
        let mut complete = matches!(solution.outcome(), Outcome::Optimal | Outcome::Unsolvable);
        let mut best_moves = Vec::new();
        let first = solution.moves().and_then(|moves| Some((*moves.first()?, moves.len())));
        if let Some(((first, length), (problem, back))) = first.zip(Problem::normalise(puzzle)) {
            let (_core, is_optimal) = (self.resources.cores.occupy(), complete);
            for (direction, _) in puzzle.shape().neighbours(puzzle.start().blank()) {
                let mut is_as_good = || {
                    let next = problem.after(&[back.inverse().direction(direction)]);
                    let distance = self.distance_within(&next, length - 1..=length + 1, budget);
                    complete &= distance.is_ok();
                    distance == Ok(length - 1)
                };
                if direction == first || (is_optimal && is_as_good()) {
                    best_moves
                        .extend(puzzle.start().clone().make_move(direction).map(|slide| (direction, slide)));
                }
            }
        }
        Hint { best_moves, complete, solution }
    }
}
