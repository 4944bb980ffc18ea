//! The boards along a solution. They are made one at a time, so memory stays flat.

use crate::puzzle::{Board, Moves, Shape, Slide};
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
    pub slide: Slide,
}

impl PathStep {
    /// Whether the tile in `cell` of the board after the move is one that slid.
    pub fn has_slid_to(self, cell: usize, shape: Shape) -> bool {
        let next = |&cell: &usize| shape.neighbour(cell, self.slide.direction().opposite());
        std::iter::successors(Some(self.slide.to_cell()), next)
            .take(self.slide.count())
            .any(|slid| slid == cell)
    }
}

impl Path<'_> {
    pub fn move_count(&self) -> usize {
        self.moves.length(self.query.settings.options.metric)
    }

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
        for (number, (direction, count)) in (1..).zip(self.query.settings.options.metric.moves(self.moves)) {
            let step = board.make_slide(direction, count).map(|slide| PathStep { number, slide });
            visit(&board, step)?;
        }
        Ok(())
    }
}
