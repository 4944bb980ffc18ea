//! Reads an attempt at a given board, which may be written as its moves or as the boards on its way.

use super::moves::{MAX_MOVE_TEXT_BYTES, read_moves};
use super::sections::MAX_TOKENS;
use super::{Fault, Line, NotationError, WrittenMoves};
use crate::puzzle::Board;

/// The first board must end within this many lines, so that a long list of tiles is not read twice.
const FIRST_LINES: usize = 1000;

pub(crate) fn read_attempt(text: &str, start: &Board) -> Result<WrittenMoves, NotationError> {
    match read_moves(text, start.shape()) {
        Ok(moves @ WrittenMoves::Directions(_)) => Ok(moves),
        moves if text.len() > MAX_MOVE_TEXT_BYTES => moves,
        moves => boards(text, start).unwrap_or(moves),
    }
}

/// `None` unless the text begins with the start, is the board after one move, or is two whole boards or more. No tile is numbered as the blank
/// is, so a list of the tiles moved is neither.
fn boards(text: &str, start: &Board) -> Option<Result<WrittenMoves, NotationError>> {
    let (shape, count) = (start.shape(), start.shape().cells());
    let is_board = |cells: &[u16]| cells.len() == count && Board::with_twins(shape, cells).is_ok();
    let mut cells: Vec<u16> = Vec::new();
    // A search for one character at a time is many times as fast, and a list of tiles may be megabytes.
    let lines = text.split('\n').flat_map(|line| line.split('\r'));
    for (index, line) in lines.enumerate() {
        let line = (line.len() <= MAX_TOKENS && (index < FIRST_LINES || cells.len() >= count))
            .then(|| Line::read(line))?;
        // A number alone counts the steps.
        if line.items > 1 || line.cells.len() >= shape.width() {
            let tile = |cell: Option<u32>| match cell {
                // As in a start, the highest number may stand for the blank.
                Some(number) if number as usize == count => 0,
                _ => cell.and_then(|tile| tile.try_into().ok()).unwrap_or(u16::MAX),
            };
            let was_short = cells.len() < count;
            cells.extend(line.cells.into_iter().map(tile));
            if was_short && cells.get(..count).is_some_and(|first| !is_board(first)) {
                return None;
            }
        }
    }
    let later = cells.strip_prefix(start.tiles());
    // One board alone could be a list of tiles that ends in a full stop.
    let is_one_step =
        cells.len() == count && cells.iter().zip(start.tiles()).filter(|(a, b)| a != b).count() == 2;
    match (later, cells.chunks(count).position(|board| !is_board(board))) {
        (Some(later), None) => Some(Ok(WrittenMoves::Boards(later.to_vec()))),
        (Some(_), Some(index)) => Some(Err(Fault::NotABoardOfAttempt { number: index + 1, shape }.into())),
        (None, None) if cells.len() > count || is_one_step => Some(Ok(WrittenMoves::Boards(cells))),
        (None, _) => None,
    }
}
