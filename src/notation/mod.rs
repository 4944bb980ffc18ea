//! Text to boards and moves, and back.
//!
//! Text as this crate prints it is read in one pass by `quick`. Any other goes through these steps:
//!
//! | module | from | to |
//! |---|---|---|
//! | `characters` | what keyboards and editors produce | plain punctuation and digits |
//! | `comments` | text with `#` | each way to tell blanks from comments |
//! | `token` | a line | cells, separators and words |
//! | `sections` | lines | the tokens under each title |
//! | `roles`, `stated` | the words of titles | which board each names, and the size that they state |
//! | `rows`, `grid` | the tokens of one board | its cells, then the board |
//! | `reading`, `cuts`, `choice` | every way to divide the text | the one valid puzzle, or the likeliest fault |
//! | `given` | a start and a goal | their puzzle, if its twins are meant |
//!
//! Text that those steps refuse goes through them again with a wider `vocabulary`: twins, `?` and more names.
//! Each step is linear and tries a bounded number of ways, so the whole is linear too.

mod characters;
mod choice;
mod comments;
mod cuts;
mod error;
mod given;
mod grid;
mod moves;
mod print;
mod quick;
mod reading;
mod replay;
mod roles;
mod rows;
mod sections;
mod stated;
mod style;
#[cfg(test)]
mod tests;
mod token;
mod vocabulary;

use std::str::FromStr;

pub(crate) use error::FOR_TWINS;
pub use error::NotationError;
use error::{Fault, Subject};
pub(crate) use given::{Given, refuse_twins};
pub(crate) use moves::{MAX_MOVE_TEXT_BYTES, WrittenMoves, read_moves};
pub(crate) use replay::{Obstacle, Replay};
pub(crate) use style::{MoveFormat, MoveStyle};
use vocabulary::Vocabulary;
#[cfg(feature = "service")]
pub(crate) use {roles::names_the_goal, token::spreadsheet_error};

use crate::puzzle::{Board, Goal, Puzzle, Shape, Target};

/// The longest text that is read as boards. Two drawn 100x100 tables fit.
pub(crate) const MAX_TEXT_BYTES: usize = 1 << 20;

/// Reads one board of distinct tiles. With `size`, the board must have that size, and needs no row breaks.
pub(crate) fn read_board(text: &str, size: Option<Shape>) -> Result<Board, NotationError> {
    let board = read_board_with_twins(text, size)?;
    refuse_twins(&board).map(|()| board)
}

/// Like [`read_board`], but tiles may repeat.
pub(crate) fn read_board_with_twins(text: &str, size: Option<Shape>) -> Result<Board, NotationError> {
    quick::board(text, size).map_or_else(|| reading::board(text, size, Subject::Board)?.into_board(), Ok)
}

/// Reads a start with `read`, at the `size` given. If that fails for want of one, it takes the size of its goal.
pub(crate) fn sized_by_goal<T>(
    size: Option<Shape>,
    goal_size: impl FnOnce() -> Option<Shape>,
    read: impl Fn(Option<Shape>) -> Result<T, NotationError>,
) -> Result<T, NotationError> {
    read(size).or_else(|error| {
        let Some(size) = size.is_none().then(goal_size).flatten() else { return Err(error) };
        read(Some(size)).map_err(|other| if error.cells_without_size().is_some() { other } else { error })
    })
}

fn size_shown(goal: Option<&str>) -> Option<Shape> {
    Some(goal?.parse::<Target>().ok()?.shape())
}

/// Reads a start and its goal from a text each. Empty text is the standard goal. Whatever a puzzle's start and
/// target print reads back as that puzzle.
pub(crate) fn read_pair(start: &str, size: Option<Shape>, goal: &str) -> Result<Puzzle, NotationError> {
    let start = sized_by_goal(size, || size_shown(Some(goal)), |size| read_board_with_twins(start, size));
    let start = start.map_err(NotationError::in_start)?;
    read_given_goal(goal, start.shape())?.reached_from(start)
}

/// Reads a goal's name, or a board that may have twins and free cells, for a start of `shape`. Empty text is the
/// standard goal.
pub(crate) fn read_given_goal(text: &str, shape: Shape) -> Result<Given, NotationError> {
    if text.trim_ascii().is_empty() {
        return Ok(Given::named(Goal::Standard, shape));
    }
    let named = || Some(Given::named(token::goal_name(text, Vocabulary::PatternNames)?, shape));
    let goal = quick::goal(text, Some(shape)).or_else(named);
    goal.map_or_else(|| reading::board(text, Some(shape), Subject::Goal), Ok)
}

/// Like [`read_given_goal`], for the target alone.
pub(crate) fn read_goal(text: &str, shape: Shape) -> Result<Target, NotationError> {
    read_given_goal(text, shape).map(|goal| goal.target)
}

/// Like [`read_goal`], where `shape` was given and is not a start's.
pub(crate) fn read_lone_goal(text: &str, shape: Shape) -> Result<Target, NotationError> {
    read_goal(text, shape).map_err(NotationError::without_start)
}

/// Reads a start and perhaps its goal from one text. `goal` is a goal that was given apart from the text.
pub(crate) fn read_puzzle(
    text: &str,
    size: Option<Shape>,
    goal: Option<&str>,
) -> Result<Puzzle, NotationError> {
    let Some(goal) = goal else { return read_whole_text(text, size, None) };
    if let Some(start) = quick::board(text, size)
        && let Some(goal) = quick::goal(goal, Some(start.shape()))
    {
        return goal.reached_from(start);
    }
    // With no goal in the text, twins were taken for a typo.
    read_whole_text(text, size, Some(goal)).or_else(|error| {
        let has_twins = |size| read_board_with_twins(text, size).is_ok_and(|start| start.has_twins());
        if has_twins(size) || has_twins(size_shown(Some(goal))) {
            read_pair(text, size, goal)
        } else {
            Err(error)
        }
    })
}

fn read_whole_text(text: &str, size: Option<Shape>, goal: Option<&str>) -> Result<Puzzle, NotationError> {
    let read = |size| quick::boards(text, size).map_or_else(|| reading::boards(text, size), Ok);
    let (start, goal_in_text) = sized_by_goal(size, || size_shown(goal), read)?;
    let goal_apart = goal.map(|goal| read_given_goal(goal, start.shape())).transpose()?;
    let goal = match (goal_in_text, goal_apart) {
        (Some(first), Some(second)) if first.target != second.target => return Err(Fault::TwoGoals.into()),
        (first, second) => first.or(second).unwrap_or_else(|| Given::named(Goal::Standard, start.shape())),
    };
    goal.reached_from(start)
}

impl Puzzle {
    /// Reads a start, and a goal that is a board or a name. Either may take its size from the other. A goal that
    /// is written out may have `?` for free cells, and lets the start repeat tiles.
    ///
    /// ```
    /// use tilepath::Puzzle;
    ///
    /// let puzzle = Puzzle::parse("[[4, 1, 2], [5, 0, 3]]", "blank-first")?;
    /// assert_eq!(puzzle.goal().to_string(), "0 1 2/3 4 5");
    ///
    /// let puzzle = Puzzle::parse("1 1 2/2 0 3/3 1 2", "1 1 1/? ? ?/? ? ?")?;
    /// assert_eq!(puzzle.target().to_string(), "111??????");
    ///
    /// let error = Puzzle::parse("12345677.", "standard").unwrap_err();
    /// assert!(error.to_string().starts_with("the start has 7 twice and no 8; give each tile once"));
    /// # Ok::<(), tilepath::NotationError>(())
    /// ```
    pub fn parse(start: &str, goal: &str) -> Result<Self, NotationError> {
        read_pair(start, None, goal)
    }
}

/// Reads a start and then perhaps a goal, as `tilepath solve` reads its standard input.
///
/// ```
/// let puzzle: tilepath::Puzzle = "12345678.\n123.46758".parse()?;
/// assert_eq!(puzzle.goal().blank(), 3);
/// # Ok::<(), tilepath::NotationError>(())
/// ```
impl FromStr for Puzzle {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        read_puzzle(text, None, None)
    }
}

/// Reads a board as people write it: `123.46758`, rows in lines or with slashes, nested lists, tables.
/// A repeated tile is refused as a typo; [`Puzzle::parse`] reads a start with twins.
///
/// ```
/// let board: tilepath::Board = "1 2 3\n_ 4 6\n7 5 8".parse()?;
/// assert_eq!(board.to_string(), "123.46758");
/// # Ok::<(), tilepath::NotationError>(())
/// ```
impl FromStr for Board {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        read_board(text, None)
    }
}

/// Reads a goal that is written out as a board is, where tiles may repeat and `?` is a free cell.
///
/// ```
/// let target: tilepath::Target = "1 2 3\n? ? ?".parse()?;
/// assert_eq!(target.to_string(), "1 2 3/? ? ?");
/// # Ok::<(), tilepath::NotationError>(())
/// ```
impl FromStr for Target {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        Ok(quick::goal(text, None).map_or_else(|| reading::board(text, None, Subject::Goal), Ok)?.target)
    }
}

/// Reads `WIDTHxHEIGHT`, or one number for a square.
impl FromStr for Shape {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let (width, height) =
            token::sides(&characters::simplify(text)).ok_or_else(|| Fault::NotASize(text.into()))?;
        Ok(Self::new(width, height).map_err(Fault::Invalid)?)
    }
}

/// Reads a goal's [name](Goal::name), in any letter case.
impl FromStr for Goal {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let goal = token::goal_name(characters::simplify(text).trim(), Vocabulary::PatternNames);
        Ok(goal.ok_or_else(|| Fault::NotAGoal(text.into()))?)
    }
}
