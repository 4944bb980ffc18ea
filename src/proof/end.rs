use crate::puzzle::{Direction, Instance, Metric, Puzzle, Symmetry};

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

    /// What a search from this end solves. `None` if the puzzle is unsolvable, or has no such end.
    pub fn instance(self, puzzle: &Puzzle, metric: Metric) -> Option<Instance> {
        let (instance, _) = Instance::normalise(puzzle, metric)?;
        if self == Self::Start { Some(instance) } else { self.turn(&instance) }
    }

    /// What a search from this end solves in place of `instance`, if that is another. It is in normal form too. A
    /// pattern has many goals, so it is only searched from its start.
    pub fn turn(self, instance: &Instance) -> Option<Instance> {
        let problem = instance.numbered().filter(|_| self == Self::Goal)?;
        Some(instance.with_problem(problem.reversed().turned(Self::symmetry(instance))))
    }

    /// Turns a solution that was found from this end into one of `instance`.
    pub fn turn_back(self, instance: &Instance, moves: &mut [Direction]) {
        if self == Self::Goal {
            Self::symmetry(instance).inverse().turn_moves(moves);
            moves.reverse();
            moves.iter_mut().for_each(|direction| *direction = direction.opposite());
        }
    }

    fn symmetry(instance: &Instance) -> Symmetry {
        Symmetry::canonical(instance.shape(), instance.blank())
    }
}
