//! The best next moves.

use super::driver::Driver;
use super::{Algorithm, Options, Outcome, Solution, Solver};
use crate::puzzle::{Problem, Puzzle, Slide};

/// The best next moves, from [`Solver::hint`].
#[derive(Clone, Debug)]
pub struct Hint {
    pub(crate) best_moves: Vec<Slide>,
    pub(crate) complete: bool,
    pub(crate) solution: Solution,
}

impl Hint {
    /// First moves of shortest solutions, in the alphabetical order of their directions. If the solution is not
    /// proven shortest, there is only its first move.
    pub fn best_moves(&self) -> &[Slide] {
        &self.best_moves
    }

    /// Whether these are all and only the first moves of shortest solutions. A solved or unsolvable puzzle has
    /// none, and that is complete.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The answer behind the hint. If it is not proven shortest, follow its moves, as fresh hints could circle.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }
}

impl Solver {
    /// Solves `puzzle`, and tries its other first moves in the time that is left.
    ///
    /// ```
    /// use tilepath::{Direction, Options, Solver};
    ///
    /// let hint = Solver::new().hint(&"123.46758".parse()?, &Options::new());
    /// let best: Vec<_> = hint.best_moves().iter().map(|slide| (slide.direction(), slide.tile())).collect();
    ///
    /// assert_eq!(best, [(Direction::Right, 4)]);
    /// assert!(hint.is_complete());
    /// assert_eq!(hint.solution().move_count(), Some(3));
    /// # Ok::<(), tilepath::NotationError>(())
    /// ```
    pub fn hint(&self, puzzle: &Puzzle, options: &Options) -> Hint {
        let (started, proving) = (options.now(), options.clone().algorithm(Algorithm::IdaStar));
        let solution = self.solve(puzzle, options);
        let mut complete = matches!(solution.outcome(), Outcome::Optimal | Outcome::Unsolvable);
        let mut best_moves = Vec::new();
        let first = solution.moves().and_then(|moves| Some((*moves.first()?, moves.len())));
        if let Some(((first, length), (problem, back))) = first.zip(Problem::normalise(puzzle)) {
            let (_core, is_optimal) = (self.resources.cores.occupy(), complete);
            for (direction, _) in puzzle.shape().neighbours(puzzle.start().blank()) {
                let mut is_as_good = || {
                    let next = problem.after(&[back.inverse().direction(direction)]);
                    let distance =
                        Driver::new(self, &next, &proving, started).distance_within(length - 1..=length + 1);
                    complete &= distance.is_ok();
                    distance == Ok(length - 1)
                };
                if direction == first || (is_optimal && is_as_good()) {
                    best_moves.extend(puzzle.start().clone().make_move(direction));
                }
            }
        }
        Hint { best_moves, complete, solution }
    }
}
