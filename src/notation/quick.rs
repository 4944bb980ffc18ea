//! One pass over clean text. Whatever this declines, valid or not, goes to the full parser.

use super::{Context, Given, MAX_TEXT_BYTES, Start};
use crate::puzzle::{Board, Shape, Target, Tiles};

/// Stands for `?`. It is too high for any board.
const FREE: u16 = u16::MAX;

/// A board of nine characters, or of numbers apart by single spaces and slashes. It may have twins.
pub(super) fn board(text: &str, context: Context) -> Option<Start> {
    read(text, context, |shape, tiles| Board::with_twins(shape, tiles).ok()).map(Start::from)
}

/// Like [`board`], and it may have free cells.
pub(super) fn goal(text: &str, context: Context) -> Option<Given> {
    let target = read(text, context, |shape, tiles| match Board::with_twins(shape, tiles) {
        Ok(board) => Some(board.into()),
        Err(_) if tiles.contains(&FREE) => {
            let cells: Vec<_> = tiles.iter().map(|&tile| (tile != FREE).then_some(tile)).collect();
            Target::new(shape, &cells).ok()
        }
        Err(_) => None,
    });
    target.map(Given::written)
}

/// A clean start, and perhaps a clean goal on a second line.
pub(super) fn boards(text: &str, context: Context) -> Option<(Start, Option<Given>)> {
    let mut lines = (text.len() <= MAX_TEXT_BYTES).then(|| text.lines())?;
    let first_line = lines.next()?;
    let start = board(first_line, context)?;
    let goal = match lines.next() {
        // Two short lines can also be a size line and its board.
        Some(line) if start.board.shape().cells() > 3 || first_line.contains('/') => {
            Some(goal(line, Context::of_goal(&start))?)
        }
        Some(_) => return None,
        // Its halves may be a start and a goal.
        None if start.board.has_twins() => return None,
        None => None,
    };
    lines.next().is_none().then_some((start, goal))
}

fn read<T>(text: &str, context: Context, make: impl Fn(Shape, &[u16]) -> Option<T>) -> Option<T> {
    let Context { size, blank } = context;
    let text = (text.len() <= MAX_TEXT_BYTES && blank.is_none()).then_some(text.as_bytes())?;
    let make = |shape, tiles: &[u16]| size.is_none_or(|size| size == shape).then(|| make(shape, tiles))?;
    let of_nine = nine_characters(text).and_then(|tiles| make(Shape::new(3, 3).ok()?, &tiles));
    of_nine.or_else(|| numbers(text, size).and_then(|(shape, tiles)| make(shape, &tiles)))
}

fn nine_characters(text: &[u8]) -> Option<[u16; 9]> {
    let tile = |byte: u8| match byte {
        b'.' => 0,
        b'?' => FREE,
        _ => byte.wrapping_sub(b'0').into(),
    };
    Some(<[u8; 9]>::try_from(text).ok()?.map(tile))
}

fn numbers(text: &[u8], size: Option<Shape>) -> Option<(Shape, Tiles)> {
    let mut tiles = Tiles::new();
    let (mut number, mut digits) = (0, 0);
    let (mut width, mut row_start) = (None, 0);
    for &byte in text {
        match byte {
            b'0'..=b'9' if digits < 4 => {
                (number, digits) = (10 * number + u16::from(byte - b'0'), digits + 1)
            }
            // No digit may follow.
            b'?' if digits == 0 => (number, digits) = (FREE, 4),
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
    Some((shape, tiles))
}
