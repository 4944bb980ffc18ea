//! A board as it was given, and whether it can be a start, or the goal of one.

use super::{Fault, NotationError, Subject};
use crate::puzzle::{Board, BoardError, Goal, Puzzle, Shape, Target};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Given {
    pub target: Target,
    /// Only a goal that is written out shows that a repeated tile is meant.
    is_named: bool,
}

impl Given {
    pub fn written(target: Target) -> Self {
        Self { target, is_named: false }
    }

    pub fn named(goal: Goal, shape: Shape) -> Self {
        Self { target: goal.target(shape), is_named: true }
    }

    pub(super) fn shape(&self) -> Shape {
        self.target.shape()
    }

    pub(super) fn has_twins(&self) -> bool {
        self.target.board().has_twins()
    }

    pub(super) fn into_board(self) -> Result<Board, NotationError> {
        match self.target.has_free_cells() {
            true => Err(Fault::FreeCellInStart.into()),
            false => Ok(self.target.board().clone()),
        }
    }

    /// The puzzle of reaching this goal from `start`.
    pub fn reached_from(self, start: Board) -> Result<Puzzle, NotationError> {
        if start.has_twins() && (self.is_named || self.target.is_plain() && lacks_one_tile(&start)) {
            refuse_twins(&start).map_err(NotationError::in_start)?;
        }
        let goal = self.target.board();
        if self.has_twins() && !self.target.has_free_cells() && !start.has_twins() && lacks_one_tile(goal) {
            refuse_twins(goal).map_err(NotationError::in_goal)?;
        }
        Puzzle::with_target(start, self.target).map_err(|error| Fault::Invalid(error).of(Subject::Goal))
    }
}

/// Takes a repeated tile for a typo.
pub(crate) fn refuse_twins(board: &Board) -> Result<(), NotationError> {
    match board.has_twins().then(|| Board::new(board.shape(), board.tiles())) {
        Some(Err(BoardError::Repeated { repeated, .. })) => {
            let missing = missing_tiles(board).last().unwrap_or(0);
            Err(Fault::Repeated { tile: repeated.into(), missing }.into())
        }
        _ => Ok(()),
    }
}

/// Beside a board of distinct tiles, one that lacks a single tile is more likely mistyped than one with twins.
fn lacks_one_tile(board: &Board) -> bool {
    missing_tiles(board).count() == 1
}

fn missing_tiles(board: &Board) -> impl Iterator<Item = u32> {
    let mut present = vec![false; board.tiles().len()];
    board.tiles().iter().for_each(|&tile| present[usize::from(tile)] = true);
    (0..).zip(present).filter_map(|(tile, is_present)| (!is_present).then_some(tile))
}
