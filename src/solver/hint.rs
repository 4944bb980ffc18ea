//! The best next moves.

use super::driver::Driver;
use super::{Options, Outcome, Solution, Solver};
use crate::puzzle::{Direction, Instance, Puzzle, Slide};

/// The best next moves, from [`Solver::hint`].
#[derive(Clone, Debug)]
pub struct Hint {
    pub(crate) best_moves: Vec<Slide>,
    pub(crate) complete: bool,
    pub(crate) solution: Solution,
}

impl Hint {
    /// First moves of shortest solutions, in the alphabetical order of their directions and then by the tiles that they slide. If the solution is not
    /// proven shortest, there is only its first move.
    pub fn best_moves(&self) -> &[Slide] {
        &self.best_moves
    }

    /// Whether these are all and only the first moves of shortest solutions. A solved or unsolvable puzzle has
    /// none, and that is complete.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The answer behind the hint. If it is not proven shortest, fresh hints could circle. So give what is left of
    /// it as the next puzzle's [known solution](Puzzle::with_known_solution), and each hint brings the goal nearer.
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
        let (started, metric) = (options.now(), options.metric);
        let solution = self.solve(puzzle, options);
        let mut complete = matches!(solution.outcome(), Outcome::Optimal | Outcome::Unsolvable);
        let mut best_moves = Vec::new();
        let first = solution.moves().and_then(|moves| metric.moves(moves).next()).zip(solution.move_count());
        if let Some(((first, length), (instance, back))) = first.zip(Instance::normalise(puzzle, metric)) {
            let (_core, is_optimal) = (self.resources.cores.occupy(), complete);
            let proving = options.for_distances(puzzle.shape(), puzzle.is_plain());
            let slides = Direction::ALL.into_iter().flat_map(|direction| {
                (1..=metric.reach())
                    .map_while(move |count| puzzle.start().clone().make_slide(direction, count))
            });
            for slide in slides {
                let mut is_as_good = || {
                    let next =
                        instance.after(&vec![back.inverse().direction(slide.direction()); slide.count()]);
                    let range = length - 1..=length - 1 + next.lengths().step();
                    let distance = Driver::new(self, &next, &proving, started).distance_within(range);
                    complete &= distance.is_ok();
                    distance == Ok(length - 1)
                };
                if (slide.direction(), slide.count()) == first || (is_optimal && is_as_good()) {
                    best_moves.push(slide);
                }
            }
        }
        Hint { best_moves, complete, solution }
    }
}
