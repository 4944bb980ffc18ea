use std::sync::Arc;

use super::{Board, BoardError, Direction, Goal, Metric, Moves, PatternProblem, Shape, Target, solvability};

/// A start and a goal of the same size, and perhaps a known solution.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    start: Board,
    target: Target,
    known: Option<Arc<Moves>>,
}

impl Puzzle {
    /// The puzzle of getting from `start` to `goal`. It need not be solvable.
    pub fn new(start: Board, goal: Board) -> Result<Self, BoardError> {
        Self::with_target(start, goal.into())
    }

    /// The puzzle of getting from `start` to any board that matches `target`, which must be made of its tiles.
    pub fn with_target(start: Board, target: Target) -> Result<Self, BoardError> {
        if start.shape() == target.shape() {
            Ok(Self { target: target.with_tiles_of(&start)?, start, known: None })
        } else {
            Err(BoardError::SizesDiffer { start: start.shape(), goal: target.shape() })
        }
    }

    /// The puzzle of getting from `start` to a named goal. If the start has twins and so lacks a tile of that goal,
    /// it is unsolvable.
    pub fn with_goal(start: Board, goal: Goal) -> Self {
        Self { target: goal.target(start.shape()), start, known: None }
    }

    /// The same puzzle, with a solution that the caller has. No answer is longer: it is the first answer, the start of
    /// shortening, and the length at which a proof ends.
    ///
    /// ```
    /// use tilepath::Puzzle;
    ///
    /// let puzzle: Puzzle = "123.46758".parse()?;
    /// assert!(puzzle.clone().with_known_solution("UDRDR".parse()?).is_ok());
    /// assert!(puzzle.with_known_solution("RD".parse()?).is_err());
    /// # Ok::<(), tilepath::NotationError>(())
    /// ```
    ///
    /// # Errors
    /// Unless the moves are all legal, and end at the goal.
    pub fn with_known_solution(self, moves: Moves) -> Result<Self, BoardError> {
        match self.is_solved_by(&moves) {
            true => Ok(Self { known: Some(moves.into()), ..self }),
            false => Err(BoardError::NotASolution),
        }
    }

    /// Keeps the shorter of its known solution and `moves`, if they are one.
    pub(crate) fn knowing(self, moves: Vec<Direction>, metric: Metric) -> Self {
        let is_shorter =
            self.known_solution().is_none_or(|known| metric.length(&moves) < known.length(metric));
        if is_shorter && self.is_solved_by(&moves) {
            Self { known: Some(Arc::new(moves.into())), ..self }
        } else {
            self
        }
    }

    /// The solution that it was [given](Self::with_known_solution).
    pub fn known_solution(&self) -> Option<&Moves> {
        self.known.as_deref()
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
