//! A board that is given as fields: its text or its tiles, and perhaps its sides.

use super::FieldError;
use crate::notation::{self, NotationError};
use crate::puzzle::{Board, BoardError, Goal, Puzzle, Shape, Target, Tiles};

/// In `tiles`, a cell of a goal whose content does not matter. -1 is what many programs call the blank.
pub(crate) const FREE_CELL: i32 = -2;

type ReadGoal = fn(&str, Shape) -> Result<Target, NotationError>;

/// An empty or zero field is left out. The default is a board that was not given.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BoardFields<'a> {
    pub text: &'a str,
    pub width: i32,
    pub height: i32,
    pub tiles: &'a [i32],
}

impl BoardFields<'_> {
    /// Reads this start and its goal. Either may take its size from the other.
    pub fn puzzle(self, goal: Self) -> Result<Puzzle, FieldError> {
        if self.is_left_out() {
            let fault = "there is no board; give `text`, such as \"123.46758\", or `tiles`";
            return Err(FieldError::new("start", fault));
        }
        let goal_size = || goal.stated_size().ok()?.or_else(|| Some(goal.board().ok()?.shape()));
        let start = self.read(goal_size).map_err(|error| error.within("start"))?;
        let goal = goal.goal(start.shape(), notation::read_goal).map_err(|error| error.within("goal"))?;
        Puzzle::with_target(start, goal).map_err(|error| FieldError::new("goal", error))
    }

    /// Reads a goal that has no start. Its size comes from the request's `width` and `height`, or from itself.
    pub fn lone_goal(self, width: i32, height: i32) -> Result<Target, FieldError> {
        let (sides, in_goal) = (Sides::read(width, height)?, |error: FieldError| error.within("goal"));
        let own_size = self.stated_size().map_err(in_goal)?;
        let goal = match sides.shape()?.or(own_size) {
            Some(shape) => self.goal(shape, notation::read_lone_goal).map_err(in_goal)?,
            None if self.is_left_out() || self.text.parse::<Goal>().is_ok() => {
                let fault = "there is no size; give `width` and `height`, or a board as `goal`";
                return Err(FieldError::new(if width == 0 { "width" } else { "height" }, fault));
            }
            None => self.board().map_err(in_goal)?.into(),
        };
        sides.check(goal.shape(), "the goal")?;
        Ok(goal)
    }

    /// Reads a board that shows its own size.
    pub fn board(self) -> Result<Board, FieldError> {
        self.read(|| None)
    }

    fn is_left_out(self) -> bool {
        self.tiles.is_empty() && self.text.trim().is_empty()
    }

    fn stated_size(self) -> Result<Option<Shape>, FieldError> {
        Sides::read(self.width, self.height)?.shape()
    }

    /// `goal_size` is the last resort, for a board with neither side given.
    fn read(self, goal_size: impl Fn() -> Option<Shape>) -> Result<Board, FieldError> {
        let Self { text, width, height, tiles } = self;
        let sides = Sides::read(width, height)?;
        let goal_size = || ((width, height) == (0, 0)).then(&goal_size).flatten();
        if text.trim().is_empty() {
            let fitting = || goal_size().filter(|size| size.cells() == tiles.len());
            return read_tiles(tiles, sides.shape_of(tiles.len()).or_else(|error| fitting().ok_or(error))?);
        }
        let size = match sides.shape()? {
            None if sides.is_partial() && !tiles.is_empty() => Some(sides.shape_of(tiles.len())?),
            None if sides.is_partial() => sides.shape_of_text(text)?,
            size => size,
        };
        let board = notation::sized_by_goal(size, goal_size, |size| notation::read_board(text, size));
        let board = board.map_err(|error| FieldError::new("text", error))?;
        sides.check(board.shape(), "the text")?;
        check_tiles(board, tiles)
    }

    fn goal(self, shape: Shape, read: ReadGoal) -> Result<Target, FieldError> {
        Sides::read(self.width, self.height)?.check(shape, "the puzzle")?;
        if self.text.trim().is_empty() && !self.tiles.is_empty() {
            return read_tiles(self.tiles, shape).map(Target::from);
        }
        let goal = read(if self.is_left_out() { "" } else { self.text }, shape);
        let goal = goal.map_err(|error| FieldError::new("text", error))?;
        check_tiles(goal.board().clone(), self.tiles).map(|_| goal)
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
struct Sides {
    width: Option<usize>,
    height: Option<usize>,
}

impl Sides {
    fn read(width: i32, height: i32) -> Result<Self, FieldError> {
        let side = |field, value: i32| match usize::try_from(value) {
            Ok(0) => Ok(None),
            Ok(side @ 1..=Shape::MAX_SIDE) => Ok(Some(side)),
            _ => Err(FieldError::out_of_range(field, value, Shape::MAX_SIDE)),
        };
        Ok(Self { width: side("width", width)?, height: side("height", height)? })
    }

    fn is_partial(self) -> bool {
        self.width.is_some() != self.height.is_some()
    }

    /// The size, if both sides are given.
    fn shape(self) -> Result<Option<Shape>, FieldError> {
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
    fn check(self, shape: Shape, source: &str) -> Result<(), FieldError> {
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

    fn fields<'a>(text: &'a str, width: i32, height: i32, tiles: &'a [i32]) -> BoardFields<'a> {
        BoardFields { text, width, height, tiles }
    }

    #[test]
    fn the_size_comes_from_whatever_shows_it() {
        let tiles = [1, 2, 3, 4, 5, 0];
        for given in [
            fields("", 3, 2, &tiles),
            fields("", 3, 0, &tiles),
            fields("", 0, 2, &tiles),
            fields("123450", 3, 2, &[]),
            fields("123450", 3, 0, &tiles),
            fields("123450", 3, 0, &[]),
            fields("123450", 0, 2, &[]),
            fields("1 2 3/4 5 0", 0, 2, &[]),
            fields("1 2 3/4 5 0", 0, 0, &tiles),
        ] {
            assert_eq!(given.board(), Ok(Goal::Standard.board(Shape::new(3, 2).unwrap())), "{given:?}");
        }
    }

    #[test]
    fn a_flat_start_takes_the_size_of_its_goal() {
        for start in [fields("412503", 0, 0, &[]), fields("", 0, 0, &[4, 1, 2, 5, 0, 3])] {
            for goal in [fields("1 2 3/4 5 0", 0, 0, &[]), fields("standard", 3, 2, &[])] {
                assert_eq!(start.puzzle(goal).unwrap().start().to_string(), "4 1 2/5 0 3");
            }
        }
    }

    #[test]
    fn a_fault_names_its_field() {
        for (given, field) in [
            (fields("", 0, 0, &[1, 2, 3, 4, 5, 0]), "tiles"),
            (fields("", 4, 0, &[1, 2, 3, 4, 5, 0]), "tiles"),
            (fields("", 0, 0, &[0]), "tiles"),
            (fields("", 2, 2, &[1, 2, 3, -1]), "tiles"),
            (fields("", 2, 2, &[1, 2, 3, 65_536]), "tiles"),
            (fields("", 2, 2, &[1, 2, 2, 0]), "tiles"),
            (fields("1 2/3 0", 0, 0, &[1, 2, 0, 3]), "tiles"),
            (fields("1 2/3 0", -2, 2, &[]), "width"),
            (fields("1 2/3 0", 0, 3, &[]), "height"),
            (fields("1 2/3 0", 2, i32::MAX, &[]), "height"),
            (fields("123450", 4, 0, &[]), "width"),
            (fields("1 2/3 0", 4, 0, &[]), "width"),
            (fields("1 2/2 0", 0, 0, &[]), "text"),
        ] {
            assert_eq!(given.board().unwrap_err().field, field, "{given:?}");
        }
    }
}
