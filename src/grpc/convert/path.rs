//! The messages of `SolvePath`. A path has up to millions, so they are written straight to bytes: as generated
//! structs, each took several allocations and three passes to measure.

use prost::Message;

use super::solution::{write_move, write_summary};
use crate::grpc::codec::Encoded;
use crate::grpc::proto;
use crate::puzzle::{Board, Convention, Metric};
use crate::request::Query;
use crate::solver::Solution;

/// Encoded `SolvePathResponse`s. Each board is made when it is asked for, so memory is a byte a move.
#[derive(Debug)]
pub(crate) struct PathSteps {
    /// Until step 0 has taken it.
    summary: Option<Box<proto::SolveResponse>>,
    solution: Solution,
    board: Board,
    moves_made: usize,
    tiles_slid: usize,
    metric: Metric,
    convention: Convention,
    omit_boards: bool,
}

impl PathSteps {
    pub fn new(query: &Query, solution: Solution, omit_boards: bool) -> Self {
        let (summary, board) =
            (Some(Box::new(write_summary(query, &solution))), query.puzzle.start().clone());
        let (metric, convention) = (query.settings.options.metric, query.settings.convention);
        Self { summary, solution, board, moves_made: 0, tiles_slid: 0, metric, convention, omit_boards }
    }
}

impl Iterator for PathSteps {
    type Item = Encoded;

    fn next(&mut self) -> Option<Encoded> {
        let summary = self.summary.take();
        let mut last_move = None;
        if summary.is_none() {
            let (direction, count) =
                self.metric.moves(self.solution.moves()?.get(self.tiles_slid..)?).next()?;
            last_move = Some(write_move(self.board.make_slide(direction, count)?, self.convention));
            self.moves_made += 1;
            self.tiles_slid += count;
        }
        let board = Some(&self.board).filter(|_| !self.omit_boards);
        let mut step = Fields(Vec::with_capacity(48 + board.map_or(0, |board| 7 * board.tiles().len())));
        step.number(1, self.moves_made);
        if let Some(board) = board {
            step.nested(2, |fields| fields.board(board));
        }
        if let Some(last_move) = last_move {
            step.nested(3, |fields| last_move.encode_raw(&mut fields.0));
        }
        if let Some(summary) = summary {
            step.nested(4, |fields| fields.0.extend(Encoded::of(&*summary).0));
        }
        Some(Encoded(step.0))
    }
}

/// Protobuf's wire format, for fields numbered below 16.
struct Fields(Vec<u8>);

impl Fields {
    fn board(&mut self, board: &Board) {
        self.nested(1, |text| board.append_text(&mut text.0));
        self.number(2, board.shape().width());
        self.number(3, board.shape().height());
        self.nested(4, |tiles| board.tiles().iter().for_each(|&tile| tiles.varint(tile.into())));
    }

    fn number(&mut self, field: u8, value: usize) {
        self.0.push(field << 3);
        self.varint(value);
    }

    fn nested(&mut self, field: u8, write: impl FnOnce(&mut Self)) {
        self.0.extend([field << 3 | 2, 0]);
        let start = self.0.len();
        write(self);
        match self.0.len() - start {
            length @ ..0x80 => self.0[start - 1] = length as u8,
            length => {
                let mut prefix = Self(Vec::new());
                prefix.varint(length);
                self.0.splice(start - 1..start, prefix.0);
            }
        }
    }

    #[inline]
    fn varint(&mut self, mut value: usize) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::grpc::convert::board::write_board;
    use crate::puzzle::{Goal, Puzzle, Random, Shape};
    use crate::request::Settings;
    use crate::solver::{Options, Solver};

    #[test]
    fn steps_have_the_bytes_that_the_generated_code_gives() {
        for (width, height, omit_boards) in
            [(3, 3, false), (1, 4, false), (6, 5, false), (90, 70, false), (9, 9, true)]
        {
            let goal = Goal::Standard.board(Shape::new(width, height).unwrap());
            let puzzle = Puzzle::new(Random::new(1).solvable_board(&goal), goal).unwrap();
            let options = Options::new().time_limit(Duration::ZERO);
            let query = Settings { options, convention: Convention::Tile, ..Settings::default() }
                .query(puzzle)
                .unwrap();
            let solution = Solver::new().solve(&query.puzzle, &query.settings.options);
            let (mut board, mut summary) =
                (query.puzzle.start().clone(), Some(write_summary(&query, &solution)));
            let moves = [None].into_iter().chain(solution.moves().unwrap().iter().copied().map(Some));
            let mut steps = PathSteps::new(&query, solution.clone(), omit_boards);
            for (step, direction) in (0..200).zip(moves) {
                let r#move = direction.map(|to| write_move(board.make_move(to).unwrap(), Convention::Tile));
                let board = (!omit_boards).then(|| write_board(&board));
                let expected =
                    proto::SolvePathResponse { step: Some(step), board, r#move, summary: summary.take() };
                assert!(steps.next().unwrap().0 == expected.encode_to_vec(), "{width}x{height}, step {step}");
            }
            // The rest of the largest board's path would be gigabytes.
            steps.omit_boards = true;
            assert_eq!(
                steps.count(),
                (1 + solution.move_count().unwrap()).saturating_sub(200),
                "{width}x{height}"
            );
        }
    }
}
