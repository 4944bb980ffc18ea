//! A board as it was given, and whether it can be a start, or the goal of one.

use super::numbering::Numbering;
use super::{Fault, NotationError, Subject};
use crate::puzzle::{Board, BoardError, Goal, Puzzle, Shape, Target};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Given {
    pub target: Target,
    /// Only a goal that is written out shows that a repeated tile is meant.
    is_named: bool,
    numbering: Option<Box<Numbering>>,
}

/// A board with no free cell, which may have twins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Start {
    pub board: Board,
    numbering: Option<Box<Numbering>>,
}

impl From<Board> for Start {
    fn from(board: Board) -> Self {
        Self { board, numbering: None }
    }
}

impl Start {
    /// The number that stood for its blank, which then does in its goal too.
    pub fn blank(&self) -> Option<i32> {
        self.numbering.as_ref().map(|numbering| numbering.blank)
    }

    /// Takes a repeated tile for a typo.
    pub fn refuse_twins(&self) -> Result<(), NotationError> {
        refuse_twins(&self.board, self.numbering.as_deref())
    }
}

impl Given {
    pub fn written(target: Target) -> Self {
        Self::numbered(target, None)
    }

    pub(super) fn numbered(target: Target, numbering: Option<Numbering>) -> Self {
        Self { target, is_named: false, numbering: numbering.map(Box::new) }
    }

    pub fn named(goal: Goal, shape: Shape) -> Self {
        Self { target: goal.target(shape), is_named: true, numbering: None }
    }

    pub(super) fn shape(&self) -> Shape {
        self.target.shape()
    }

    pub(super) fn has_twins(&self) -> bool {
        self.target.board().has_twins()
    }

    pub(super) fn counts_from_zero(&self) -> bool {
        self.numbering.as_ref().is_some_and(|numbering| numbering.counts_from_zero())
    }

    /// Takes a repeated tile for a typo.
    pub(super) fn refuse_twins(&self) -> Result<(), NotationError> {
        refuse_twins(self.target.board(), self.numbering.as_deref())
    }

    pub(super) fn into_start(self) -> Result<Start, NotationError> {
        match self.target.has_free_cells() {
            true => Err(Fault::FreeCellInStart.into()),
            false => Ok(Start { board: self.target.board().clone(), numbering: self.numbering }),
        }
    }

    /// This goal, where there is no start to say which tiles its numbers stand for.
    pub fn alone(self) -> Result<Target, NotationError> {
        match self.numbering.is_some() && self.target.has_free_cells() {
            true => Err(Fault::OrderWithoutStart.of(Subject::Goal)),
            false => Ok(self.target),
        }
    }

    /// This goal with the tiles that its numbers stand for in `start`.
    pub(super) fn numbered_as(self, start: &Start) -> Result<Self, NotationError> {
        let Some(own) = &self.numbering else { return Ok(self) };
        let Some(shared) = start.numbering.as_ref().filter(|theirs| theirs.blank == own.blank) else {
            return self.alone().map(Self::written);
        };
        let tile_in_start = |tile: u16| match own.number(tile.into()) {
            Some(number) => shared.tile(number).map(|tile| tile as u16).ok_or(Fault::NotInStart(number)),
            None => Ok(tile),
        };
        let cells: Result<Vec<_>, _> =
            self.target.cells().map(|cell| cell.map(tile_in_start).transpose()).collect();
        let target = cells.and_then(|cells| Target::new(self.shape(), &cells).map_err(Fault::Invalid));
        Ok(Self {
            target: target.map_err(|fault| fault.of(Subject::Goal))?,
            numbering: Some(shared.clone()),
            ..self
        })
    }

    /// The puzzle of reaching this goal from `start`.
    pub fn reached_from(mut self, start: Start) -> Result<Puzzle, NotationError> {
        if self.numbering.is_some() {
            self = self.numbered_as(&start)?;
        }
        let (board, goal) = (&start.board, self.target.board());
        if board.has_twins() && (self.is_named || self.target.is_plain() && lacks_one_tile(board)) {
            start.refuse_twins().map_err(NotationError::in_start)?;
        }
        if self.has_twins() && !self.target.has_free_cells() && !board.has_twins() && lacks_one_tile(goal) {
            self.refuse_twins().map_err(NotationError::in_goal)?;
        }
        Puzzle::with_target(start.board, self.target).map_err(|mut error| {
            if let (BoardError::TileLacking { tile, .. }, Some(numbering)) = (&mut error, self.numbering) {
                *tile = numbering
                    .number((*tile).into())
                    .and_then(|number| number.try_into().ok())
                    .unwrap_or(*tile);
            }
            Fault::Invalid(error).of(Subject::Goal)
        })
    }
}

fn refuse_twins(board: &Board, numbering: Option<&Numbering>) -> Result<(), NotationError> {
    match board.has_twins().then(|| Board::new(board.shape(), board.tiles())) {
        Some(Err(BoardError::Repeated { repeated, .. })) => {
            let missing = missing_tiles(board).last().unwrap_or(0);
            Err(Fault::repeated(repeated.into(), missing, numbering).into())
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
