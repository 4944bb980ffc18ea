use super::{Board, BoardError, Direction, Goal, PatternProblem, Shape, Target, solvability};

/// A start and a goal of the same size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    start: Board,
    target: Target,
}

impl Puzzle {
    /// The puzzle of getting from `start` to `goal`. It need not be solvable.
    pub fn new(start: Board, goal: Board) -> Result<Self, BoardError> {
        Self::with_target(start, goal.into())
    }

    /// The puzzle of getting from `start` to any board that matches `target`, which must be made of its tiles.
    pub fn with_target(start: Board, target: Target) -> Result<Self, BoardError> {
        if start.shape() == target.shape() {
            Ok(Self { target: target.with_tiles_of(&start)?, start })
        } else {
            Err(BoardError::SizesDiffer { start: start.shape(), goal: target.shape() })
        }
    }

    /// The puzzle of getting from `start` to a named goal. If the start has twins and so lacks a tile of that goal,
    /// it is unsolvable.
    pub fn with_goal(start: Board, goal: Goal) -> Self {
        Self { target: goal.target(start.shape()), start }
    }

    /// The board to start from.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The board to reach. If the [target](Self::target) has free cells, it is just one board that matches.
    pub fn goal(&self) -> &Board {
        self.target.board()
    }

    /// What to reach, with its free cells.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Whether the tiles are distinct, and the goal is one board.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.target.is_plain() && !self.start.has_twins()
    }

    /// Why the target cannot be made of the start's tiles. Only a named goal is not checked for that at once.
    pub(super) fn lacking_tile(&self) -> Option<BoardError> {
        self.target.clone().with_tiles_of(&self.start).err()
    }

    /// The size of both boards.
    pub fn shape(&self) -> Shape {
        self.start.shape()
    }

    /// Whether any sequence of moves reaches the goal. Decided without search, in linear time.
    pub fn is_solvable(&self) -> bool {
        match self.is_plain() {
            true => solvability::can_reach(&self.start, self.goal()),
            false => PatternProblem::normalise(self).is_some(),
        }
    }

    /// Whether `moves` are all legal and end at the goal.
    pub(crate) fn is_solved_by(&self, moves: &[Direction]) -> bool {
        let mut board = self.start.clone();
        board.play(moves).is_ok() && self.target.matches(&board)
    }

    /// For an unsolvable puzzle: why, and which named goal the start can reach.
    pub(crate) fn explain_unsolvable(&self) -> String {
        solvability::explain(self)
    }
}
