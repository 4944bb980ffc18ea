//! The `Board` message.

use crate::grpc::proto;
use crate::puzzle::Board;
use crate::request::BoardFields;

pub(crate) fn board_fields(message: Option<&proto::Board>) -> BoardFields<'_> {
    message.map_or_else(BoardFields::default, |&proto::Board { ref text, width, height, ref tiles }| {
        BoardFields { text, width, height, tiles }
    })
}

/// Fills all four fields, for a response.
pub(super) fn write_board(board: &Board) -> proto::Board {
    proto::Board { text: board.text(), ..write_tiles(board) }
}

/// The tiles alone, which leave the server no text to read.
pub(super) fn write_tiles(board: &Board) -> proto::Board {
    proto::Board {
        text: String::new(),
        width: board.shape().width() as i32,
        height: board.shape().height() as i32,
        tiles: board.tiles().iter().map(|&tile| tile.into()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Random, Shape};

    #[test]
    fn a_written_board_can_be_sent_back() {
        let mut random = Random::new(1);
        for (width, height) in [(1, 2), (2, 1), (1, 9), (9, 1), (3, 3), (4, 4), (5, 2), (100, 100)] {
            let board = random.arrangement(Shape::new(width, height).unwrap());
            let message = write_board(&board);
            let puzzle = board_fields(Some(&message)).puzzle(board_fields(Some(&message))).unwrap();
            assert_eq!([puzzle.start(), puzzle.goal()], [&board, &board]);
        }
    }
}
