//! The boards along a solution. They are made one at a time, so memory stays flat.

use crate::puzzle::{Board, Moves};
use crate::request::Query;

pub(super) struct Path<'a> {
    pub query: &'a Query,
    pub moves: &'a Moves,
}

/// The move that led to a board.
#[derive(Clone, Copy)]
pub(super) struct PathStep {
    /// From 1.
    pub number: usize,
    pub letter: char,
    pub tile: u16,
}

impl Path<'_> {
    /// Visits the start, which has no step, and then the board after each move.
    pub fn for_each_board(
        &self,
        mut visit: impl FnMut(&Board, Option<PathStep>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        // A server's moves have not been checked in this process.
        anyhow::ensure!(
            self.query.puzzle.is_solved_by(self.moves),
            "the moves in the answer do not lead to the goal"
        );
        let mut board = self.query.puzzle.start().clone();
        visit(&board, None)?;
        for (index, &direction) in self.moves.iter().enumerate() {
            let letter = self.query.settings.convention.convert(direction).letter();
            let step = board.slide(direction).map(|tile| PathStep { number: index + 1, letter, tile });
            visit(&board, step)?;
        }
        Ok(())
    }
}
