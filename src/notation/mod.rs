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
//! | `rows`, `numbering`, `grid` | the tokens of one board | its cells, then the board |
//! | `reading`, `cuts`, `choice` | every way to divide the text | the one valid puzzle, or the likeliest fault |
//! | `given` | a start and a goal | their puzzle, if its twins are meant |
//!
//! Text that those steps refuse goes through them again with a wider `vocabulary`: lists, twins, `?`, more names.
//! If that fails too, they get what `respell` makes of it. Each step is linear and tries a bounded number of ways, so
//! the whole is linear too.

mod attempt;
mod characters;
mod choice;
mod comments;
mod cuts;
mod error;
mod given;
mod grid;
mod line;
mod moves;
mod numbering;
mod print;
mod quick;
mod reading;
mod replay;
mod respell;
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

pub(crate) use attempt::read_attempt;
use error::Fault;
pub use error::NotationError;
pub(crate) use error::{FOR_TWINS, Subject};
pub(crate) use given::{Given, Start};
pub(crate) use line::Line;
pub(crate) use moves::{MAX_MOVE_TEXT_BYTES, WrittenMoves};
pub(crate) use replay::{Obstacle, Replay};
pub(crate) use style::{MoveFormat, MoveStyle};
use vocabulary::Vocabulary;
#[cfg(feature = "service")]
pub(crate) use {roles::board_named, roles::names_the_goal, token::spreadsheet_error};

use crate::puzzle::{Board, Goal, Puzzle, Shape, Target};

/// The longest text that is read as boards. Two drawn 100x100 tables fit.
pub(crate) const MAX_TEXT_BYTES: usize = 1 << 20;

/// What is said of a board apart from its text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Context {
    /// The board must have this size, and then needs no row breaks.
    pub size: Option<Shape>,
    /// The number that stands for the blank. The others then only give the tiles' order.
    pub blank: Option<i32>,
}

impl Context {
    pub fn of_goal(start: &Start) -> Self {
        Self { size: Some(start.board.shape()), blank: start.blank() }
    }

    pub fn sized(self, size: Option<Shape>) -> Self {
        Self { size, ..self }
    }
}

impl From<Option<Shape>> for Context {
    fn from(size: Option<Shape>) -> Self {
        Self { size, blank: None }
    }
}

/// Reads one board of distinct tiles.
pub(crate) fn read_board(text: &str, context: impl Into<Context>) -> Result<Board, NotationError> {
    let start = read_start(text, context.into())?;
    start.refuse_twins().map(|()| start.board)
}

/// Like [`read_board`], but tiles may repeat.
pub(crate) fn read_start(text: &str, context: Context) -> Result<Start, NotationError> {
    quick::board(text, context)
        .map_or_else(|| reading::board(text, context, Subject::Board)?.into_start(), Ok)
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

fn size_shown(goal: Option<&str>, context: Context) -> Option<Shape> {
    Some(read_goal(goal?, context.sized(None)).ok()?.shape())
}

/// Reads a start and its goal from a text each. Empty text is the standard goal. Whatever a puzzle's start and
/// target print reads back as that puzzle.
pub(crate) fn read_pair(
    start: &str,
    context: impl Into<Context>,
    goal: &str,
) -> Result<Puzzle, NotationError> {
    let context = context.into();
    let read = |size| read_start(start, context.sized(size));
    let start = sized_by_goal(context.size, || size_shown(Some(goal), context), read);
    let start = start.map_err(NotationError::in_start)?;
    read_goal(goal, Context::of_goal(&start))?.reached_from(start)
}

/// Reads a board that may have twins and free cells. Given a size, it also reads a goal's name, and empty text as
/// the standard goal.
pub(crate) fn read_goal(text: &str, context: Context) -> Result<Given, NotationError> {
    let named = || {
        let is_empty = text.trim_ascii().is_empty();
        let goal = if is_empty { Goal::Standard } else { token::goal_name(text, Vocabulary::WIDEST)? };
        Some(Given::named(goal, context.size?))
    };
    let goal = if text.is_empty() { named() } else { quick::goal(text, context).or_else(named) };
    goal.map_or_else(|| reading::board(text, context, Subject::Goal), Ok)
}

/// Like [`read_goal`], where there is no start.
pub(crate) fn read_lone_goal(text: &str, context: impl Into<Context>) -> Result<Target, NotationError> {
    read_goal(text, context.into()).map_err(NotationError::without_start)?.alone()
}

/// Reads a start and perhaps its goal from one text. `goal` is a goal that was given apart from the text.
pub(crate) fn read_puzzle(
    text: &str,
    context: impl Into<Context>,
    goal: Option<&str>,
) -> Result<Puzzle, NotationError> {
    let context = context.into();
    let Some(goal) = goal else { return read_whole_text(text, context, None) };
    if let Some(start) = quick::board(text, context)
        && let Some(goal) = quick::goal(goal, Context::of_goal(&start))
    {
        return goal.reached_from(start);
    }
    // With no goal in the text, twins were taken for a typo.
    read_whole_text(text, context, Some(goal)).or_else(|error| {
        let has_twins =
            |size| read_start(text, context.sized(size)).is_ok_and(|start| start.board.has_twins());
        if has_twins(context.size) || has_twins(size_shown(Some(goal), context)) {
            read_pair(text, context, goal)
        } else {
            Err(error)
        }
    })
}

fn read_whole_text(text: &str, context: Context, goal: Option<&str>) -> Result<Puzzle, NotationError> {
    let read = |size| {
        let context = context.sized(size);
        quick::boards(text, context).map_or_else(|| reading::boards(text, context), Ok)
    };
    let (start, goal_in_text) = sized_by_goal(context.size, || size_shown(goal, context), read)?;
    let goal_apart = goal.map(|goal| read_goal(goal, Context::of_goal(&start))).transpose()?;
    let goal = match (goal_in_text, goal_apart) {
        (Some(first), Some(second)) => {
            let (first, second) = (first.numbered_as(&start)?, second.numbered_as(&start)?);
            if first.target == second.target { first } else { return Err(Fault::TwoGoals.into()) }
        }
        (Some(goal), None) | (None, Some(goal)) => goal,
        (None, None) => Given::named(Goal::Standard, start.board.shape()),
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

    /// Like [`parse`](Self::parse), where the number `blank` stands for the blank in the start and in a written goal.
    /// The other numbers only give the tiles' order, so they may count from 0. The puzzle has the usual numbers.
    ///
    /// ```
    /// let puzzle = tilepath::Puzzle::parse_with_blank("[0, 1, 2, 3, 8, 4, 6, 7, 5]", "standard", 8)?;
    /// assert_eq!(puzzle.start().to_string(), "1234.5786");
    /// # Ok::<(), tilepath::NotationError>(())
    /// ```
    pub fn parse_with_blank(start: &str, goal: &str, blank: i32) -> Result<Self, NotationError> {
        read_pair(start, Context { size: None, blank: Some(blank) }, goal)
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
        read_lone_goal(text, None)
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
        let goal = token::goal_name(characters::simplify(text).trim(), Vocabulary::WIDEST);
        Ok(goal.ok_or_else(|| Fault::NotAGoal(text.into()))?)
    }
}
