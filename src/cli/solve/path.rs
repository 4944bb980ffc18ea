//! The boards along a solution. They are made from its letters one at a time, so memory stays flat.

use anyhow::Context;

use crate::grpc::convert::Query;
use crate::puzzle::{Board, Direction};

pub(super) struct Path<'a> {
    query: &'a Query,
    /// Moves of the blank, which lead to the goal.
    moves: Vec<Direction>,
}

/// The move that led to a board.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// From 1.
    pub number: usize,
    pub letter: char,
    pub tile: u16,
}

impl<'a> Path<'a> {
    pub fn new(query: &'a Query, letters: &str) -> anyhow::Result<Self> {
        let read = |letter| {
            Direction::ALL.into_iter().find(|&blank| query.convention.convert(blank).letter() == letter)
        };
        let moves = (letters.chars().map(read).collect::<Option<Vec<_>>>())
            .filter(|moves| query.puzzle.is_solved_by(moves))
            .context("the moves in the answer do not lead to the goal")?;
        Ok(Self { query, moves })
    }

    pub fn move_count(&self) -> usize {
        self.moves.len()
    }

    /// Visits the start, which has no step, and then the board after each move.
    pub fn for_each_board(
        &self,
        mut visit: impl FnMut(&Board, Option<Step>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut board = self.query.puzzle.start().clone();
        visit(&board, None)?;
        for (index, &direction) in self.moves.iter().enumerate() {
            let letter = self.query.convention.convert(direction).letter();
            let step = board.slide(direction).map(|tile| Step { number: index + 1, letter, tile });
            visit(&board, step)?;
        }
        Ok(())
    }
}
