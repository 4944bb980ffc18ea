//! Leaves out the solved rim of a board, which is most of a large one that was only lightly scrambled.

use crate::puzzle::{Board, Problem, Puzzle, Shape};

/// Room for tiles to pass each other at the edge of the disorder.
const MARGIN: usize = 2;

/// The rectangle around the blank, its home and all misplaced tiles. Its solutions solve `problem` too.
pub(super) fn disordered_part(problem: &Problem) -> Problem {
    let (shape, homes) = (problem.shape(), problem.homes());
    let misplaced = (0..shape.cells()).filter(|&cell| usize::from(homes[cell]) != cell);
    let blank = shape.row_and_column(problem.blank());
    let ((top, left), (bottom, right)) = misplaced.fold((blank, blank), |(first, last), cell| {
        let (row, column) = shape.row_and_column(cell);
        ((first.0.min(row), first.1.min(column)), (last.0.max(row), last.1.max(column)))
    });
    let rows = top.saturating_sub(MARGIN)..shape.height().min(bottom + MARGIN + 1);
    let columns = left.saturating_sub(MARGIN)..shape.width().min(right + MARGIN + 1);
    let Some(part) = Shape::new(columns.len(), rows.len()).ok().filter(|&part| part != shape) else {
        return problem.clone();
    };

    // Tiles are numbered by their homes in the part, with the blank's number and 0 exchanged.
    let cell_in_part = |cell: usize| {
        let (row, column) = shape.row_and_column(cell);
        ((row - rows.start) * part.width() + column - columns.start) as u16
    };
    let blank_home = cell_in_part(problem.layout().blank_home);
    let tile = |home: u16| {
        if home == blank_home {
            0
        } else if home == 0 {
            blank_home
        } else {
            home
        }
    };
    let cells = rows.clone().flat_map(|row| columns.clone().map(move |column| row * shape.width() + column));
    let start: Vec<u16> = cells.map(|cell| tile(cell_in_part(homes[cell].into()))).collect();
    let goal: Vec<u16> = (0..part.cells() as u16).map(tile).collect();
    let puzzle = || Puzzle::new(Board::new(part, &start).ok()?, Board::new(part, &goal).ok()?).ok();
    puzzle().as_ref().and_then(Problem::renumber).expect("the rim changes neither the tiles nor their parity")
}
