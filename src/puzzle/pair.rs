use super::{Board, BoardError, Direction, Goal, Shape, solvability};

/// A start and a goal of the same size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    start: Board,
    goal: Board,
}

impl Puzzle {
    /// The puzzle of getting from `start` to `goal`. It need not be solvable.
    pub fn new(start: Board, goal: Board) -> Result<Self, BoardError> {
        if start.shape() == goal.shape() {
            Ok(Self { start, goal })
        } else {
            Err(BoardError::SizesDiffer { start: start.shape(), goal: goal.shape() })
        }
    }

    /// The puzzle of getting from `start` to a named goal.
    pub fn with_goal(start: Board, goal: Goal) -> Self {
        Self { goal: goal.board(start.shape()), start }
    }

    /// The board to start from.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The board to reach.
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// The size of both boards.
    pub fn shape(&self) -> Shape {
        self.start.shape()
    }

    /// Whether any sequence of moves reaches the goal. Decided without search, in linear time.
    pub fn is_solvable(&self) -> bool {
        solvability::can_reach(&self.start, &self.goal)
    }

    /// Whether `moves` are all legal and end at the goal.
    pub(crate) fn is_solved_by(&self, moves: &[Direction]) -> bool {
        let mut board = self.start.clone();
        board.play(moves).is_ok() && board == self.goal
    }

    /// For an unsolvable puzzle: why, and which named goal the start can reach.
    pub(crate) fn explain_unsolvable(&self) -> String {
        solvability::explain(&self.start)
    }
}
