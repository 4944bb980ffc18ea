//! What can be wrong with text, and how each fault is worded.

use std::fmt;

use super::moves::MAX_MOVES;
use super::numbering::Numbering;
use crate::puzzle::{BoardError, Shape};

/// How to give a start whose repeated tiles are meant. It follows the remedy for a typo.
pub(crate) const FOR_TWINS: &str = "or for twins write out a goal that has the same tiles";
const FOR_FREE_CELLS: &str = "write ? for each cell whose content does not matter";
const BLANK_OPTION: &str = "(--blank, or a request's `blank`)";
const GOAL_NAMES: &str = "standard, blank-first, snail, top-row, left-column or fringe";

/// Why text is not a board, a size, a goal or a list of moves.
///
/// The message is one line that names the fault and the remedy. It quotes only a few characters of the
/// text, escaped, so it is safe to log. Its wording may change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct NotationError {
    subject: Subject,
    fault: Box<Fault>,
}

impl NotationError {
    /// The same fault, said of "the start" and not of "the board".
    pub(super) fn in_start(self) -> Self {
        Self { subject: Subject::Start, ..self }
    }

    pub(super) fn in_goal(self) -> Self {
        Self { subject: Subject::Goal, ..self }
    }

    pub(crate) fn is_in_start(&self) -> bool {
        self.subject == Subject::Start
    }

    pub(crate) fn is_in_goal(&self) -> bool {
        self.subject == Subject::Goal
    }

    pub(crate) fn is_of_several_boards(&self) -> bool {
        matches!(*self.fault, Fault::TooManyBoards { .. })
    }

    /// The same fault, for a goal whose size was given and is not a start's.
    pub(crate) fn without_start(self) -> Self {
        match *self.fault {
            Fault::WrongShape { .. } => Self { subject: Subject::Board, ..self },
            _ => self,
        }
    }

    /// How many cells the board has, if the fault is that nothing shows its size.
    pub(crate) fn cells_without_size(&self) -> Option<usize> {
        match *self.fault {
            Fault::SizeNeeded { cells } => Some(cells),
            _ => None,
        }
    }

    /// How many cells the board has, if the fault is that they are too few or too many.
    pub(crate) fn cells_that_misfit(&self) -> Option<usize> {
        match *self.fault {
            Fault::CellCount { found, .. } => Some(found),
            _ => None,
        }
    }

    pub(super) fn fault(&self) -> &Fault {
        &self.fault
    }
}

impl From<Fault> for NotationError {
    fn from(fault: Fault) -> Self {
        fault.of(Subject::Board)
    }
}

/// Which board a message speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Board,
    Start,
    Goal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    TooLong { limit: usize },
    Empty,
    NotACell(Echo),
    TitleWithoutBoard(Echo),
    LabelWithoutBoard(Echo),
    ListOfPlaces(Echo),
    GapAsBlank,
    SideBySide,
    UnclosedBracket,
    OutsideBrackets(Echo),
    TooManyCells,
    TooManyBoards { limit: usize },
    LongRun(Echo),
    RowLength { row: usize, found: usize, expected: usize },
    SizeNeeded { cells: usize },
    CellCount { found: usize, shape: Shape },
    WrongShape { found: Shape, expected: Shape },
    SizeLine { line: Echo, found: String },
    StatedSize { stated: String, found: Shape },
    TwoSizes(String, String),
    TwoBlanks(Echo, Echo),
    NoBlank,
    NoNamedBlank(i32),
    NotInStart(u32),
    OrderWithoutStart,
    FreeCellInStart,
    Repeated { tile: u32, missing: Option<u32> },
    TooHigh { tile: Echo, missing: Option<u32>, shape: Shape, may_be_blank: bool },
    Invalid(BoardError),
    Ambiguous(String, String),
    NameAsStart,
    NoStart,
    SameTitles,
    TwoGoals,
    NotASize(Echo),
    NotAGoal(Echo),
    NotAMove { text: Echo, after: usize },
    ZeroCount { after: usize },
    MixedMoves,
    TilesWithoutBoard,
    NotABoardOfAttempt { number: usize, shape: Shape },
    ArrowsBetweenMoves,
    TooManyMoves,
}

impl Fault {
    /// Where numbers only give an order, the tile is named as it was written, and none is known to be missing.
    pub fn repeated(tile: u32, missing: u32, numbering: Option<&Numbering>) -> Self {
        match numbering.and_then(|numbering| numbering.number(tile)) {
            Some(tile) => Self::Repeated { tile, missing: None },
            None => Self::Repeated { tile, missing: Some(missing) },
        }
    }

    pub fn of(self, subject: Subject) -> NotationError {
        NotationError { subject, fault: Box::new(self) }
    }
}

/// The first few characters of some input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Echo(String);

impl From<&str> for Echo {
    fn from(text: &str) -> Self {
        const SHOWN: usize = 24;
        let mut rest = text.chars();
        let mut shown: String = rest.by_ref().take(SHOWN).flat_map(char::escape_debug).collect();
        if rest.next().is_some() {
            shown.push_str("...");
        }
        Self(shown)
    }
}

impl fmt::Display for Echo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for NotationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let it = match self.subject {
            Subject::Board => "the board",
            Subject::Start => "the start",
            Subject::Goal => "the goal",
        };
        let is_goal = self.subject == Subject::Goal;
        let or_name =
            if is_goal { format!(", with ? for a free cell, or name {GOAL_NAMES}") } else { String::new() };
        let one_blank =
            if is_goal { format!("give one blank, and {FOR_FREE_CELLS}") } else { "give one blank".into() };
        let and_no = |missing: &Option<u32>| {
            missing.map(|tile| format!(" and no {}", tile_name(tile))).unwrap_or_default()
        };
        // A goal that is too small may have left its free cells out, or drawn them as a border.
        let or_free = |found: usize, shape: &Shape| match is_goal && found + 1 < shape.cells() {
            true => format!(", and {FOR_FREE_CELLS}"),
            false => String::new(),
        };
        let (fault, remedy): (String, &str) = match &*self.fault {
            Fault::TooLong { limit } => (format!("the text is over the limit of {limit} bytes"), "send less"),
            Fault::Empty => ("no board was given".into(), "write one such as 123.46758 or 1 2 3/4 5 0"),
            Fault::NotACell(word) => (
                format!("{it} has \"{word}\", which is not a cell"),
                &format!("write tiles as numbers and the blank as _{or_name}"),
            ),
            Fault::TitleWithoutBoard(title) => (
                format!("\"{title}\" is not a board or a goal name, and no board follows it"),
                &format!("write a board such as 123.46758 or, for a goal, {GOAL_NAMES}"),
            ),
            Fault::LabelWithoutBoard(title) => (
                format!("\"{title}\" names the start or the goal, but gives no board or goal name"),
                &format!("write a board such as 123.46758 or, for a goal, {GOAL_NAMES}"),
            ),
            Fault::ListOfPlaces(title) => (
                format!("under \"{title}\", the numbers may be each tile's cell or each cell's tile"),
                "list the tile of each cell in reading order, under the title Start or Goal",
            ),
            Fault::GapAsBlank => (
                format!("{it} has eight tiles and no blank, with a space or a comma among them"),
                "write the blank as _, and end any row with /",
            ),
            Fault::SideBySide => ("two boards stand side by side".into(), "write the goal below the start"),
            Fault::UnclosedBracket => ("a bracket is never closed".into(), "check that the text is complete"),
            Fault::OutsideBrackets(cell) => {
                (format!("{it} has {cell} outside the brackets of its rows"), "put every row in brackets")
            }
            Fault::TooManyCells => ("the text has too many cells".into(), "a board is at most 100x100"),
            Fault::TooManyBoards { limit: 1 } => (format!("{it} holds more than one board"), "give only one"),
            Fault::TooManyBoards { .. } => {
                ("the text holds more than two boards".into(), "give one start and at most one goal")
            }
            Fault::LongRun(run) => (
                format!(
                    "{it} has \"{run}\", but one character a cell serves only up to 10 cells, or 16 in hex"
                ),
                "put spaces between the numbers",
            ),
            Fault::RowLength { row, found, expected } => (
                format!("in {it}, row {row} has {}, not {expected}", cells(*found)),
                "give every row the same length, and write the blank as _",
            ),
            Fault::SizeNeeded { cells: count } => match sizes(*count) {
                Some(sizes) => (
                    format!("{it} has {} and no row breaks, so the size is needed: {sizes}", cells(*count)),
                    "give the size, or end each row with /",
                ),
                None => (
                    format!("{it} has {count} cells, and no size up to 100x100 has that many"),
                    "give every cell once, the blank included",
                ),
            },
            Fault::CellCount { found, shape } => (
                format!(
                    "{it} is {}: it has {found}, and {shape} needs {}",
                    excess(*found, *shape),
                    shape.cells()
                ),
                &format!("give every cell once, the blank included{}", or_free(*found, shape)),
            ),
            Fault::WrongShape { found, expected } if is_goal => (
                format!("the start is {expected} and the goal {found}"),
                &format!("give both the same size{}", or_free(found.cells(), expected)),
            ),
            Fault::WrongShape { found, expected } => (
                format!("{it} is {found}, but the size given is {expected}"),
                &format!("give the size as {found}, width first, or correct the board"),
            ),
            Fault::SizeLine { line, found } => {
                (format!("the size line says {line}, but {it} {found}"), "correct the size line or the board")
            }
            Fault::StatedSize { stated, found } => {
                (format!("the text says {stated}, but {it} is {found}"), "correct the size or the board")
            }
            Fault::TwoSizes(first, second) => {
                (format!("the text says both {first} and {second}"), "give one size")
            }
            Fault::TwoBlanks(first, second) if first == second => {
                (format!("{it} has the blank ({first}) twice"), &one_blank)
            }
            Fault::TwoBlanks(first, second) => (
                format!("in {it}, both {first} and {second} are blanks"),
                match [&first.0[..], &second.0[..]] {
                    ["0", "-1"] | ["-1", "0"] => {
                        &format!("{one_blank}, or if tiles count from 0, name -1 as the blank {BLANK_OPTION}")
                    }
                    _ => &one_blank,
                },
            ),
            Fault::NoNamedBlank(blank) => (
                format!("{it} has no {blank}, which was named as the blank"),
                "name the number that does stand for the blank",
            ),
            Fault::NotInStart(number) => (
                format!("{it} has {number}, and the start does not"),
                "write the goal with the start's numbers",
            ),
            Fault::OrderWithoutStart => (
                format!("{it} has free cells, so the order of its numbers does not say which tiles they are"),
                "count its tiles from 1, and name no number as its blank",
            ),
            Fault::NoBlank => (format!("{it} has twins and no blank"), "write the blank as _"),
            Fault::FreeCellInStart => (
                format!("{it} has a free cell (?), which only a goal may have"),
                "give every tile, and write the blank as _",
            ),
            Fault::Repeated { tile, missing } => (
                format!("{it} has {tile} twice{}", and_no(missing)),
                if is_goal || *missing == Some(0) {
                    "give each tile once"
                } else {
                    &format!("give each tile once, {FOR_TWINS}")
                },
            ),
            Fault::TooHigh { tile, missing, shape, may_be_blank } => (
                format!(
                    "{it} has {tile}, which is too high for {shape}{}",
                    missing.map(|missing| format!(", and no {}", tile_name(missing))).unwrap_or_default()
                ),
                &format!(
                    "use 1 to {} and one blank{}",
                    shape.cells() - 1,
                    if *may_be_blank {
                        format!(", or name the blank's number {BLANK_OPTION}")
                    } else {
                        String::new()
                    }
                ),
            ),
            Fault::Invalid(error) => return error.fmt(f),
            Fault::Ambiguous(first, second) => (
                format!("the text can be read as {first} or as {second}"),
                "write only the start and then any goal, each on one line, with / after each row",
            ),
            Fault::NameAsStart if is_goal => (
                "the goal is a name, and no size for it is clear".into(),
                "give one size, or write the goal out",
            ),
            Fault::NameAsStart => (format!("{it} is a goal's name"), "write out its tiles, before any goal"),
            Fault::NoStart => ("the only board is titled as the goal".into(), "give a start too"),
            Fault::SameTitles => {
                ("both boards are titled as the start, or both as the goal".into(), "give one of each")
            }
            Fault::TwoGoals => {
                ("the text holds a goal, and a different one was given apart from it".into(), "give only one")
            }
            Fault::NotASize(text) => (format!("\"{text}\" is not a size"), "write WIDTHxHEIGHT, such as 4x3"),
            Fault::NotAGoal(text) => {
                (format!("\"{text}\" is not a goal's name"), &format!("use {GOAL_NAMES}"))
            }
            Fault::NotAMove { text, after } => (
                format!("move {} is \"{text}\", which is not a move", after + 1),
                "use U, D, L and R, words such as up, arrows, or the numbers of the tiles moved",
            ),
            Fault::ZeroCount { after } => {
                (format!("move {after} has a count of 0"), "count from 1, as in R2U")
            }
            Fault::MixedMoves => (
                "the moves mix directions and tile numbers".into(),
                "use one or the other, and write a count straight after its direction, as in R2U",
            ),
            Fault::TilesWithoutBoard => {
                ("tile numbers are moves only on a given board".into(), "write directions, as in R2U")
            }
            Fault::NotABoardOfAttempt { number, shape } => (
                format!("the moves are written as boards, and board {number} is not a whole {shape} board"),
                "give every cell of each board, the blank included",
            ),
            Fault::ArrowsBetweenMoves => (
                "the arrows can be read as moves to the right or as separators".into(),
                "write all the moves as letters with spaces or commas between, or all as arrows",
            ),
            Fault::TooManyMoves => (format!("there are more than {MAX_MOVES} moves"), "send fewer"),
        };
        write!(f, "{fault}; {remedy}")
    }
}

fn cells(count: usize) -> String {
    if count == 1 { "1 cell".into() } else { format!("{count} cells") }
}

fn excess(found: usize, shape: Shape) -> String {
    let side = if found < shape.cells() { "short" } else { "too long" };
    match found.abs_diff(shape.cells()) {
        1 => format!("a cell {side}"),
        count => format!("{count} cells {side}"),
    }
}

fn tile_name(tile: u32) -> String {
    if tile == 0 { "blank".into() } else { tile.to_string() }
}

/// The likeliest sizes with `count` cells, the squarest first.
fn sizes(count: usize) -> Option<String> {
    let wide = (1..=count.isqrt()).rev().filter(|&height| count.is_multiple_of(height));
    let shapes = wide.filter_map(|height| Shape::new(count / height, height).ok()).take(3);
    let mut names: Vec<_> =
        shapes.flat_map(|shape| [shape, shape.transposed()]).map(|s| s.to_string()).collect();
    let last = names.pop()?;
    Some(format!("{} or {last}", names.join(", ")))
}
