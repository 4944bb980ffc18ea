//! The cells of a board or a goal, as the fields `text` and `tiles` hold them.

use super::FieldError;
use crate::notation::{self, NotationError};
use crate::puzzle::{Board, BoardError, Shape, Target, Tiles};

/// In `tiles`, a cell of a goal whose content does not matter. It is not -1, which many programs use for the blank.
const FREE_CELL: i32 = -2;

/// A board, or a goal that is written out. Either may have twins.
pub(crate) trait Cells: Sized {
    fn from_text(text: &str, size: Option<Shape>) -> Result<Self, NotationError>;

    fn from_tiles(numbers: &[i32], shape: Shape) -> Result<Self, FieldError>;

    fn shape(&self) -> Shape;

    /// What `tiles` holds.
    fn numbers(&self) -> impl Iterator<Item = i32>;

    /// Refuses `numbers` that were given beside the text, and differ from it.
    fn check_tiles(&self, numbers: &[i32]) -> Result<(), FieldError> {
        if numbers.is_empty() || self.numbers().eq(numbers.iter().copied()) {
            return Ok(());
        }
        Err(in_tiles("these are not the tiles that `text` shows; give only one of the two"))
    }
}

impl Cells for Board {
    fn from_text(text: &str, size: Option<Shape>) -> Result<Self, NotationError> {
        notation::read_board_with_twins(text, size)
    }

    fn from_tiles(numbers: &[i32], shape: Shape) -> Result<Self, FieldError> {
        check_count(numbers, shape)?;
        let tiles = numbers.iter().map(|&number| read_tile(number, shape)).collect::<Result<Tiles, _>>()?;
        // With no blank, a repeated tile is likely the blank mistyped.
        let make = if tiles.contains(&0) { Self::with_twins } else { Self::new };
        make(shape, &tiles).map_err(in_tiles)
    }

    fn shape(&self) -> Shape {
        self.shape()
    }

    fn numbers(&self) -> impl Iterator<Item = i32> {
        self.tiles().iter().map(|&tile| tile.into())
    }
}

impl Cells for Target {
    fn from_text(text: &str, size: Option<Shape>) -> Result<Self, NotationError> {
        size.map_or_else(|| text.parse(), |shape| notation::read_lone_goal(text, shape))
    }

    fn from_tiles(numbers: &[i32], shape: Shape) -> Result<Self, FieldError> {
        check_count(numbers, shape)?;
        let blanks = numbers.iter().filter(|&&number| matches!(number, 0 | -1)).count();
        if blanks > 1 {
            return Err(in_tiles(format!(
                "there are {blanks} blanks; give one, as 0, and {FREE_CELL} for each cell whose content does not matter"
            )));
        }
        if !numbers.contains(&FREE_CELL) {
            return Board::from_tiles(numbers, shape).map(Self::from);
        }
        let cell = |&number: &i32| (number != FREE_CELL).then(|| read_tile(number, shape)).transpose();
        Self::new(shape, &numbers.iter().map(cell).collect::<Result<Vec<_>, _>>()?).map_err(in_tiles)
    }

    fn shape(&self) -> Shape {
        self.shape()
    }

    fn numbers(&self) -> impl Iterator<Item = i32> {
        self.cells().map(|cell| cell.map_or(FREE_CELL, i32::from))
    }
}

fn check_count(numbers: &[i32], shape: Shape) -> Result<(), FieldError> {
    match numbers.len() {
        found if found == shape.cells() => Ok(()),
        found => Err(in_tiles(BoardError::CellCount { shape, found })),
    }
}

fn read_tile(number: i32, shape: Shape) -> Result<u16, FieldError> {
    u16::try_from(number).map_err(|_| {
        let fault =
            if number == FREE_CELL { "a free cell, which only a goal may have" } else { "not a tile" };
        in_tiles(format!("{number} is {fault}; use 1 to {}, and 0 for the blank", shape.cells() - 1))
    })
}

fn in_tiles(fault: impl std::fmt::Display) -> FieldError {
    FieldError::new("tiles", fault)
}
