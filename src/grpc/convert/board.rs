//! The `Board` message.

use crate::grpc::proto;
use crate::puzzle::{Board, Shape, Target};
use crate::request::{BoardFields, goal_numbers};

pub(crate) fn board_fields(message: Option<&proto::Board>) -> BoardFields<'_> {
    message.map_or_else(
        BoardFields::default,
        |&proto::Board { ref text, width, height, ref tiles, blank }| BoardFields {
            text,
            width,
            height,
            tiles,
            blank,
        },
    )
}

/// Fills all four fields, for a response.
pub(super) fn write_board(board: &Board) -> proto::Board {
    proto::Board { text: board.text(), ..write_tiles(board) }
}

/// The tiles alone, which leave the server no text to read.
pub(super) fn write_tiles(board: &Board) -> proto::Board {
    write_cells(board.shape(), board.tiles().iter().map(|&tile| tile.into()).collect())
}

/// Like [`write_board`], with free cells.
pub(super) fn write_target(target: &Target) -> proto::Board {
    proto::Board { text: target.text(), ..write_target_tiles(target) }
}

/// Like [`write_tiles`], with free cells.
pub(super) fn write_target_tiles(target: &Target) -> proto::Board {
    write_cells(target.shape(), goal_numbers(target))
}

fn write_cells(shape: Shape, tiles: Vec<i32>) -> proto::Board {
    proto::Board { width: shape.width() as i32, height: shape.height() as i32, tiles, ..Default::default() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Random;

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
