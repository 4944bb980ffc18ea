//! The cells of a board or a goal, as the fields `text` and `tiles` hold them.

use super::FieldError;
use crate::notation::{self, Context, Given, NotationError, Start};
use crate::puzzle::{Board, BoardError, Shape, Target, Tiles};

/// In `tiles`, a cell of a goal whose content does not matter. It is not -1, which many programs use for the blank.
const FREE_CELL: i32 = -2;

/// What `tiles` holds for a goal.
pub(crate) fn goal_numbers(target: &Target) -> Vec<i32> {
    target.cells().map(|cell| cell.map_or(FREE_CELL, i32::from)).collect()
}

/// A start, or a goal that is written out. Either may have twins.
pub(super) trait Cells: Sized {
    fn from_text(text: &str, context: Context) -> Result<Self, NotationError>;

    /// Reads `numbers` in which 0 is the blank.
    fn from_usual_tiles(numbers: &[i32], shape: Shape) -> Result<Self, FieldError>;

    fn shape(&self) -> Shape;

    fn has_cells_of(&self, other: &Self) -> bool;

    fn from_tiles(numbers: &[i32], shape: Shape, blank: Option<i32>) -> Result<Self, FieldError> {
        if numbers.len() != shape.cells() {
            return Err(in_tiles(BoardError::CellCount { shape, found: numbers.len() }));
        }
        if blank.is_none() {
            return Self::from_usual_tiles(numbers, shape);
        }
        // Numbers that only give an order have one reader, which is that of text.
        let is_cell = |&number: &i32| number >= 0 || number == FREE_CELL || Some(number) == blank;
        if let Some(number) = numbers.iter().find(|number| !is_cell(number)) {
            return Err(in_tiles(format!("{number} is not a tile; only the blank's number may be below 0")));
        }
        let is_free = |number| number == FREE_CELL && blank != Some(FREE_CELL);
        let cells =
            numbers.iter().map(|&number| if is_free(number) { "?".into() } else { number.to_string() });
        let text = Vec::from_iter(cells).join(" ");
        Self::from_text(&text, Context { size: Some(shape), blank }).map_err(in_tiles)
    }

    /// Refuses `numbers` that were given beside the text, and differ from it.
    fn check_tiles(&self, numbers: &[i32], blank: Option<i32>) -> Result<(), FieldError> {
        if numbers.is_empty()
            || Self::from_tiles(numbers, self.shape(), blank).is_ok_and(|it| it.has_cells_of(self))
        {
            return Ok(());
        }
        Err(in_tiles("these are not the tiles that `text` shows; give only one of the two"))
    }
}

impl Cells for Start {
    fn from_text(text: &str, context: Context) -> Result<Self, NotationError> {
        notation::read_start(text, context)
    }

    fn from_usual_tiles(numbers: &[i32], shape: Shape) -> Result<Self, FieldError> {
        let tiles = numbers.iter().map(|&number| read_tile(number, shape)).collect::<Result<Tiles, _>>()?;
        // With no blank, a repeated tile is likely the blank mistyped.
        let make = if tiles.contains(&0) { Board::with_twins } else { Board::new };
        make(shape, &tiles).map(Self::from).map_err(in_tiles)
    }

    fn shape(&self) -> Shape {
        self.board.shape()
    }

    fn has_cells_of(&self, other: &Self) -> bool {
        self.board == other.board
    }
}

impl Cells for Given {
    fn from_text(text: &str, context: Context) -> Result<Self, NotationError> {
        notation::read_goal(text, context).map_err(NotationError::without_start)
    }

    fn from_usual_tiles(numbers: &[i32], shape: Shape) -> Result<Self, FieldError> {
        let blanks = numbers.iter().filter(|&&number| matches!(number, 0 | -1)).count();
        if blanks > 1 {
            return Err(in_tiles(format!(
                "there are {blanks} blanks; give one, as 0, and {FREE_CELL} for each cell whose content does not matter"
            )));
        }
        if !numbers.contains(&FREE_CELL) {
            return Start::from_usual_tiles(numbers, shape).map(|start| Self::written(start.board.into()));
        }
        let cell = |&number: &i32| (number != FREE_CELL).then(|| read_tile(number, shape)).transpose();
        let cells = numbers.iter().map(cell).collect::<Result<Vec<_>, _>>()?;
        Target::new(shape, &cells).map(Self::written).map_err(in_tiles)
    }

    fn shape(&self) -> Shape {
        self.target.shape()
    }

    fn has_cells_of(&self, other: &Self) -> bool {
        self.target == other.target
    }
}

fn read_tile(number: i32, shape: Shape) -> Result<u16, FieldError> {
    u16::try_from(number).map_err(|_| {
        let (fault, or_named) = match number {
            FREE_CELL => ("a free cell, which only a goal may have", ""),
            _ => ("not a tile", ", or give the blank's number as `blank`"),
        };
        in_tiles(format!(
            "{number} is {fault}; use 1 to {}, and 0 for the blank{or_named}",
            shape.cells() - 1
        ))
    })
}

fn in_tiles(fault: impl std::fmt::Display) -> FieldError {
    FieldError::new("tiles", fault)
}
