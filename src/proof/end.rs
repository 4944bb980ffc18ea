use crate::puzzle::{Direction, Problem, Puzzle, Symmetry};

/// Where a search starts. The trees of the two ends can differ in size a hundredfold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Start,
    Goal,
}

impl End {
    pub fn other(self) -> Self {
        if self == Self::Start { Self::Goal } else { Self::Start }
    }

    /// What a search from this end solves. `None` if the puzzle is unsolvable.
    pub fn problem(self, puzzle: &Puzzle) -> Option<Problem> {
        let (problem, _) = Problem::normalise(puzzle)?;
        Some(self.turn(&problem).unwrap_or(problem))
    }

    /// What a search from this end solves in place of `problem`, if that is another. It is in normal form too.
    pub fn turn(self, problem: &Problem) -> Option<Problem> {
        (self == Self::Goal).then(|| problem.reversed().turned(Self::symmetry(problem)))
    }

    /// Turns a solution that was found from this end into one of `problem`.
    pub fn turn_back(self, problem: &Problem, moves: &mut [Direction]) {
        if self == Self::Goal {
            Self::symmetry(problem).inverse().turn_moves(moves);
            moves.reverse();
            moves.iter_mut().for_each(|direction| *direction = direction.opposite());
        }
    }

    fn symmetry(problem: &Problem) -> Symmetry {
        Symmetry::canonical(problem.shape(), problem.blank())
    }
}
