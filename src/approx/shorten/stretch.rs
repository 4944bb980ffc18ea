//! A part of a path, as a small puzzle of its own.

use crate::puzzle::{Direction, Layout, Problem, Shape};

/// Linear conflict is much faster on boards of at most this many cells.
const FAST_CELLS: usize = 64;

/// The problem that `moves` solve from the cell `blank`, cropped to about the cells that they visit.
/// Any of its solutions can take their place, whatever the tiles are.
pub(in crate::approx) fn crop(shape: Shape, blank: usize, moves: &[Direction]) -> Problem {
    let mut at = shape.row_and_column(blank);
    let (mut first, mut last) = (at, at);
    for direction in moves {
        let (rows, columns) = direction.offset();
        at = (at.0.wrapping_add_signed(rows), at.1.wrapping_add_signed(columns));
        (first, last) = ((first.0.min(at.0), first.1.min(at.1)), (last.0.max(at.0), last.1.max(at.1)));
    }
    // A shorter way may swing a little wider.
    let wide_first = (first.0.saturating_sub(1), first.1.saturating_sub(1));
    let wide_last = ((last.0 + 1).min(shape.height() - 1), (last.1 + 1).min(shape.width() - 1));
    if (wide_last.0 - wide_first.0 + 1) * (wide_last.1 - wide_first.1 + 1) <= FAST_CELLS {
        (first, last) = (wide_first, wide_last);
    }
    let cropped = Shape::new(last.1 - first.1 + 1, last.0 - first.0 + 1)
        .expect("a move or a margin adds a second cell, and both stay on the board");
    let blank_home = (at.0 - first.0) * cropped.width() + at.1 - first.1;
    let mut problem = Problem::solved(Layout { shape: cropped, blank_home });
    moves.iter().rev().for_each(|direction| problem.slide(direction.opposite()));
    problem
}
