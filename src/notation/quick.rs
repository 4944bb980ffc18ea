//! One pass over clean text. Whatever this declines, valid or not, goes to the full parser.

use super::MAX_TEXT_BYTES;
use crate::puzzle::{Board, Shape, Tiles};

/// A board of nine characters, or of numbers apart by single spaces and slashes.
pub(super) fn board(text: &str, size: Option<Shape>) -> Option<Board> {
    if text.len() > MAX_TEXT_BYTES {
        return None;
    }
    let board = nine_characters(text.as_bytes()).or_else(|| numbers(text.as_bytes(), size))?;
    size.is_none_or(|size| size == board.shape()).then_some(board)
}

/// A clean start, and perhaps a clean goal on a second line.
pub(super) fn boards(text: &str, size: Option<Shape>) -> Option<(Board, Option<Board>)> {
    let mut lines = (text.len() <= MAX_TEXT_BYTES).then(|| text.lines())?;
    let start = board(lines.next()?, size)?;
    let goal = match lines.next() {
        // Two short lines can also be a size line and its board.
        Some(line) if start.shape().cells() > 3 => Some(board(line, Some(start.shape()))?),
        Some(_) => return None,
        None => None,
    };
    lines.next().is_none().then_some((start, goal))
}

fn nine_characters(text: &[u8]) -> Option<Board> {
    let text: [u8; 9] = text.try_into().ok()?;
    let tiles = text.map(|byte| if byte == b'.' { 0 } else { byte.wrapping_sub(b'0').into() });
    Board::new(Shape::new(3, 3).ok()?, &tiles).ok()
}

fn numbers(text: &[u8], size: Option<Shape>) -> Option<Board> {
    let mut tiles = Tiles::new();
    let (mut number, mut digits) = (0, 0);
    let (mut width, mut row_start) = (None, 0);
    for &byte in text {
        match byte {
            b'0'..=b'9' if digits < 4 => {
                (number, digits) = (10 * number + u16::from(byte - b'0'), digits + 1)
            }
            b' ' | b'/' if digits > 0 => {
                tiles.push(number);
                (number, digits) = (0, 0);
                if byte == b'/' {
                    let length = tiles.len() - std::mem::replace(&mut row_start, tiles.len());
                    if *width.get_or_insert(length) != length {
                        return None;
                    }
                }
            }
            _ => return None,
        }
    }
    if digits > 0 {
        tiles.push(number);
    }
    let shape = match (width, size) {
        (Some(width), _) if tiles.len() - row_start > width => return None,
        (Some(width), _) => Shape::new(width, tiles.len() / width).ok()?,
        (None, Some(size)) => size,
        (None, None) => Shape::new(tiles.len().isqrt(), tiles.len().isqrt()).ok()?,
    };
    Board::new(shape, &tiles).ok()
}
