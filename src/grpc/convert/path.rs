use super::solution::write_move;
use super::{Query, write_board, write_count};
use crate::grpc::proto;
use crate::puzzle::{Board, Convention};
use crate::solver::Solution;

/// The messages of `SolvePath`. Each board is made when it is asked for, so memory is a byte a move.
#[derive(Debug)]
pub(crate) struct PathSteps {
    /// Until step 0 has taken it.
    summary: Option<Box<proto::SolveResponse>>,
    solution: Solution,
    board: Board,
    moves_made: usize,
    convention: Convention,
    omit_boards: bool,
}

impl PathSteps {
    pub fn new(query: &Query, solution: Solution, omit_boards: bool) -> Self {
        let (summary, board) = (Some(Box::new(query.summary(&solution))), query.puzzle.start().clone());
        Self { summary, solution, board, moves_made: 0, convention: query.convention, omit_boards }
    }
}

impl Iterator for PathSteps {
    type Item = proto::SolvePathResponse;

    fn next(&mut self) -> Option<Self::Item> {
        let summary = self.summary.take();
        let mut last_move = None;
        if summary.is_none() {
            let direction = *self.solution.moves()?.get(self.moves_made)?;
            last_move = Some(write_move(direction, self.board.make_move(direction)?, self.convention));
            self.moves_made += 1;
        }
        let board = (!self.omit_boards).then(|| write_board(&self.board));
        Some(proto::SolvePathResponse {
            step: Some(write_count(self.moves_made)),
            board,
            r#move: last_move,
            summary,
        })
    }
}
