//! The `Board` message. Errors name the field within it.

use super::FieldError;
use crate::grpc::proto;
use crate::notation::{self, NotationError};
use crate::puzzle::{Board, BoardError, Goal, Shape, Tiles};

/// Fills all four fields.
pub(crate) fn write_board(board: &Board) -> proto::Board {
    proto::Board {
        text: board.text(),
        width: board.shape().width() as i32,
        height: board.shape().height() as i32,
        tiles: board.tiles().iter().map(|&tile| tile.into()).collect(),
    }
}

pub(super) fn is_left_out(message: &proto::Board) -> bool {
    message.tiles.is_empty() && message.text.trim().is_empty()
}

/// Reads a board that shows its own size.
pub(super) fn read_board(message: &proto::Board) -> Result<Board, FieldError> {
    let sides = Sides::read(message.width, message.height)?;
    if message.text.trim().is_empty() {
        return read_tiles(&message.tiles, sides.shape_of(message.tiles.len())?);
    }
    let shape = match sides.shape()? {
        None if sides.is_partial() && !message.tiles.is_empty() => Some(sides.shape_of(message.tiles.len())?),
        None if sides.is_partial() => sides.shape_of_text(&message.text)?,
        shape => shape,
    };
    let board = notation::read_board(&message.text, shape).map_err(|error| FieldError::new("text", error))?;
    sides.check(board.shape(), "the text")?;
    check_tiles(board, &message.tiles)
}

/// Reads a start and its goal. Either may take its size from the other. Errors name the board too.
pub(super) fn read_pair(
    start: &proto::Board,
    goal: Option<&proto::Board>,
) -> Result<(Board, Board), FieldError> {
    let sized_by_goal = || {
        let goal = goal.filter(|_| (start.width, start.height) == (0, 0))?;
        let stated = Sides::read(goal.width, goal.height).and_then(Sides::shape).ok()?;
        let shape = stated.or_else(|| Some(read_board(goal).ok()?.shape()))?;
        let (width, height) = (shape.width() as i32, shape.height() as i32);
        read_board(&proto::Board { width, height, ..start.clone() }).ok()
    };
    let start = read_board(start).or_else(|error| sized_by_goal().ok_or_else(|| error.within("start")))?;
    let goal = read_goal_with(goal, start.shape(), |error| error).map_err(|error| error.within("goal"))?;
    Ok((start, goal))
}

/// Reads a goal for boards of `shape`, where there is no start.
pub(super) fn read_goal(message: Option<&proto::Board>, shape: Shape) -> Result<Board, FieldError> {
    read_goal_with(message, shape, NotationError::without_start)
}

fn read_goal_with(
    message: Option<&proto::Board>,
    shape: Shape,
    reword: fn(NotationError) -> NotationError,
) -> Result<Board, FieldError> {
    let Some(message) = message else { return Ok(Goal::Standard.board(shape)) };
    Sides::read(message.width, message.height)?.check(shape, "the puzzle")?;
    if is_left_out(message) {
        Ok(Goal::Standard.board(shape))
    } else if message.text.trim().is_empty() {
        read_tiles(&message.tiles, shape)
    } else {
        let goal = notation::read_goal(&message.text, shape)
            .map_err(|error| FieldError::new("text", reword(error)))?;
        check_tiles(goal, &message.tiles)
    }
}

fn read_tiles(numbers: &[i32], shape: Shape) -> Result<Board, FieldError> {
    if numbers.len() != shape.cells() {
        return Err(FieldError::new("tiles", BoardError::CellCount { shape, found: numbers.len() }));
    }
    let read = |&number: &i32| {
        u16::try_from(number).map_err(|_| {
            let highest = shape.cells() - 1;
            FieldError::new(
                "tiles",
                format!("{number} is not a tile; use 1 to {highest}, and 0 for the blank"),
            )
        })
    };
    let tiles = numbers.iter().map(read).collect::<Result<Tiles, _>>()?;
    Board::new(shape, &tiles).map_err(|error| FieldError::new("tiles", error))
}

fn check_tiles(board: Board, numbers: &[i32]) -> Result<Board, FieldError> {
    if numbers.is_empty() || board.tiles().iter().map(|&tile| i32::from(tile)).eq(numbers.iter().copied()) {
        Ok(board)
    } else {
        Err(FieldError::new("tiles", "these are not the tiles that `text` shows; give only one of the two"))
    }
}

/// The fields `width` and `height`, either of which may be left out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sides {
    width: Option<usize>,
    height: Option<usize>,
}

impl Sides {
    pub fn read(width: i32, height: i32) -> Result<Self, FieldError> {
        let side = |field, value: i32| match usize::try_from(value) {
            Ok(0) => Ok(None),
            Ok(side @ 1..=Shape::MAX_SIDE) => Ok(Some(side)),
            _ => {
                Err(FieldError::new(field, format!("{value} is out of range; use 1 to {}", Shape::MAX_SIDE)))
            }
        };
        Ok(Self { width: side("width", width)?, height: side("height", height)? })
    }

    fn is_partial(self) -> bool {
        self.width.is_some() != self.height.is_some()
    }

    /// The size, if both sides are given.
    pub fn shape(self) -> Result<Option<Shape>, FieldError> {
        let shape = self.width.zip(self.height).map(|(width, height)| Shape::new(width, height));
        shape.transpose().map_err(|error| FieldError::new("width", error))
    }

    /// The size of a board of `cells` cells. With neither side given, it is square.
    fn shape_of(self, cells: usize) -> Result<Shape, FieldError> {
        if let Some(shape) = self.shape()? {
            return Ok(shape);
        }
        let known = self.width.or(self.height).unwrap_or(cells.isqrt()).max(1);
        let other = cells / known;
        if known * other != cells || (!self.is_partial() && known != other) {
            let shape =
                if self.is_partial() { format!("rectangle with a side of {known}") } else { "square".into() };
            return Err(FieldError::new(
                "tiles",
                format!("{cells} cells make no {shape}; give `width` and `height`"),
            ));
        }
        let (width, height) = if self.width.is_some() { (known, other) } else { (other, known) };
        Shape::new(width, height).map_err(|error| FieldError::new("tiles", error))
    }

    /// The size that one side gives to `text`, unless the text shows another or is no board.
    fn shape_of_text(self, text: &str) -> Result<Option<Shape>, FieldError> {
        match notation::read_board(text, None) {
            Ok(board) => {
                let shape = self.shape_of(board.shape().cells()).ok();
                Ok(shape.filter(|&shape| notation::read_board(text, Some(shape)).is_ok()))
            }
            Err(error) => {
                let field = if self.width.is_some() { "width" } else { "height" };
                let shape = error.cells_without_size().map(|cells| self.shape_of(cells));
                shape.transpose().map_err(|error| FieldError::new(field, error.description))
            }
        }
    }

    /// Refuses a side that differs from `shape`, which is the size of `source`.
    pub fn check(self, shape: Shape, source: &str) -> Result<(), FieldError> {
        let sides = [("width", self.width, shape.width()), ("height", self.height, shape.height())];
        for (field, given, real) in sides {
            if let Some(given) = given.filter(|&given| given != real) {
                let fault = format!("it is {given}, but {source} is {shape}; correct it or leave it out");
                return Err(FieldError::new(field, fault));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Random;

    fn message(text: &str, width: i32, height: i32, tiles: &[i32]) -> proto::Board {
        proto::Board { text: text.into(), width, height, tiles: tiles.into() }
    }

    #[test]
    fn the_size_comes_from_whatever_shows_it() {
        let tiles = [1, 2, 3, 4, 5, 0];
        for message in [
            message("", 3, 2, &tiles),
            message("", 3, 0, &tiles),
            message("", 0, 2, &tiles),
            message("123450", 3, 2, &[]),
            message("123450", 3, 0, &tiles),
            message("123450", 3, 0, &[]),
            message("123450", 0, 2, &[]),
            message("1 2 3/4 5 0", 0, 2, &[]),
            message("1 2 3/4 5 0", 0, 0, &tiles),
        ] {
            assert_eq!(
                read_board(&message),
                Ok(Goal::Standard.board(Shape::new(3, 2).unwrap())),
                "{message:?}"
            );
        }
    }

    #[test]
    fn a_flat_start_takes_the_size_of_its_goal() {
        for start in [message("412503", 0, 0, &[]), message("", 0, 0, &[4, 1, 2, 5, 0, 3])] {
            for goal in [message("1 2 3/4 5 0", 0, 0, &[]), message("standard", 3, 2, &[])] {
                assert_eq!(read_pair(&start, Some(&goal)).unwrap().0.to_string(), "4 1 2/5 0 3");
            }
        }
    }

    #[test]
    fn a_fault_names_its_field() {
        for (message, field) in [
            (message("", 0, 0, &[1, 2, 3, 4, 5, 0]), "tiles"),
            (message("", 4, 0, &[1, 2, 3, 4, 5, 0]), "tiles"),
            (message("", 0, 0, &[0]), "tiles"),
            (message("", 2, 2, &[1, 2, 3, -1]), "tiles"),
            (message("", 2, 2, &[1, 2, 3, 65_536]), "tiles"),
            (message("", 2, 2, &[1, 2, 2, 0]), "tiles"),
            (message("1 2/3 0", 0, 0, &[1, 2, 0, 3]), "tiles"),
            (message("1 2/3 0", -2, 2, &[]), "width"),
            (message("1 2/3 0", 0, 3, &[]), "height"),
            (message("1 2/3 0", 2, i32::MAX, &[]), "height"),
            (message("123450", 4, 0, &[]), "width"),
            (message("1 2/3 0", 4, 0, &[]), "width"),
            (message("1 2/2 0", 0, 0, &[]), "text"),
        ] {
            assert_eq!(read_board(&message).unwrap_err().field, field, "{message:?}");
        }
    }

    #[test]
    fn a_written_board_can_be_sent_back() {
        let mut random = Random::new(1);
        for (width, height) in [(1, 2), (2, 1), (1, 9), (9, 1), (3, 3), (4, 4), (5, 2), (100, 100)] {
            let board = random.arrangement(Shape::new(width, height).unwrap());
            assert_eq!(read_board(&write_board(&board)).as_ref(), Ok(&board));
            assert_eq!(read_goal(Some(&write_board(&board)), board.shape()), Ok(board));
        }
    }
}
