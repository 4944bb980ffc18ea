//! Tries each way to read a text, and takes the one that makes valid boards.

use super::characters::simplify;
use super::grid::SizeLine;
use super::rows::grids;
use super::sections::{Division, Section, divisions};
use super::token::{Digits, Kind, Token};
use super::{Fault, MAX_TEXT_BYTES, NotationError, Subject, comments};
use crate::puzzle::{Board, Shape};

/// A start, and the goal if the text has one.
type Boards = (Board, Option<Board>);

/// A reading that failed. The one with the fewest flaws is most likely what the writer meant.
#[derive(Debug)]
struct Failure {
    error: NotationError,
    flaws: usize,
}

type Reading<T> = Result<T, Failure>;

impl Failure {
    fn new(fault: Fault, subject: Subject, flaws: usize) -> Self {
        Self { error: fault.of(subject), flaws }
    }
}

/// The only board in `text`. A goal may be a name.
pub(super) fn board(text: &str, size: Option<Shape>, subject: Subject) -> Result<Board, NotationError> {
    let read =
        |sections: &[Section], size| one_board(&sections[0].tokens, size, subject).map(|board| (board, None));
    read_text(text, size, 1, subject, read).map(|(board, _)| board)
}

/// The start in `text`, and its goal if it has one.
pub(super) fn boards(text: &str, size: Option<Shape>) -> Result<Boards, NotationError> {
    read_text(text, size, 2, Subject::Board, |sections, size| match sections {
        [first, second] if first.role.is_some() && first.role == second.role => {
            Err(Failure::new(Fault::SameTitles, Subject::Board, 0))
        }
        [first, second] if first.role == Some(Subject::Goal) || second.role == Some(Subject::Start) => {
            two_boards(&second.tokens, &first.tokens, size)
        }
        [first, second] => two_boards(&first.tokens, &second.tokens, size),
        _ => one_or_two_boards(&sections[0], size),
    })
}

/// Reads up to `limit` boards, with as many `#` marks for blanks as will do.
fn read_text(
    text: &str,
    size: Option<Shape>,
    limit: usize,
    subject: Subject,
    read: impl Fn(&[Section], Option<Shape>) -> Reading<Boards>,
) -> Result<Boards, NotationError> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Fault::TooLong { limit: MAX_TEXT_BYTES }.into());
    }
    let text = simplify(text);
    let marks = comments::possible_blanks(&text);
    let read_with = |blanks: &[usize], digits| {
        let divisions = divisions(comments::lines_without_comments(&text, blanks), digits, limit);
        let divisions = divisions.map_err(|fault| Failure::new(fault, subject, 2 + 4 * blanks.len()))?;
        let readings = divisions.iter().map(|division| {
            let tokens = division.sections.iter().flat_map(|section| &section.tokens);
            if tokens.filter(|token| token.text.contains('#')).count() < blanks.len() {
                // The mark only turned its line into a title.
                return Err(Failure::new(Fault::Empty, subject, usize::MAX));
            }
            at_stated_size(division, size, subject, |size| read(&division.sections, size))
        });
        choose(readings, describe)
    };
    let mut closest: Option<Failure> = None;
    for &digits in possible_digits(&text) {
        for count in (0..=limit.min(marks.len())).rev() {
            let readings =
                comments::choices(&marks, count).into_iter().map(|blanks| read_with(&blanks, digits));
            match choose(readings, describe) {
                Ok(boards) if digits == Digits::Decimal || boards.0.shape().cells() == 16 => {
                    return Ok(boards);
                }
                Err(failure) if is_ambiguous(&failure) => return Err(failure.error),
                Err(failure) if closest.as_ref().is_none_or(|best| failure.flaws <= best.flaws) => {
                    closest = Some(failure);
                }
                _ => {}
            }
        }
    }
    Err(closest.map_or_else(|| Fault::Empty.into(), |failure| failure.error))
}

/// Reads a division at the size that was `given`, or else at the one that it states.
fn at_stated_size(
    division: &Division,
    given: Option<Shape>,
    subject: Subject,
    read: impl Fn(Option<Shape>) -> Reading<Boards>,
) -> Reading<Boards> {
    let cells = || {
        read(None).map_or_else(
            |failure| failure.error.cells_without_size(),
            |(start, _)| Some(start.shape().cells()),
        )
    };
    let boards = match given.or_else(|| division.size.shape(cells)) {
        // Rows show a size of their own, which may be a title's the other way round.
        Some(shape) if given.is_none() => {
            read(Some(shape)).or_else(|failure| read(None).map_err(|_| failure))
        }
        size => read(size),
    }?;
    let found = boards.0.shape();
    if division.size.allows(found) {
        Ok(boards)
    } else {
        Err(Failure::new(Fault::StatedSize { stated: division.size.describe(), found }, subject, 1))
    }
}

fn possible_digits(text: &str) -> &'static [Digits] {
    let has = |letter: u8| text.bytes().any(|byte| byte.to_ascii_lowercase() == letter);
    if text.len() <= 2048 && (b'a'..=b'f').all(has) {
        &[Digits::Hex, Digits::Decimal]
    } else {
        &[Digits::Decimal]
    }
}

/// The one result that all valid readings agree on, or else the closest failure.
fn choose<T: PartialEq>(
    readings: impl Iterator<Item = Reading<T>>,
    describe: fn(&T) -> String,
) -> Reading<T> {
    let mut best = Err(Failure::new(Fault::Empty, Subject::Board, usize::MAX));
    for reading in readings {
        match (&best, &reading) {
            (_, Err(failure)) if is_ambiguous(failure) => return reading,
            (Ok(first), Ok(second)) if first != second => {
                return Err(Failure::new(
                    Fault::Ambiguous(describe(first), describe(second)),
                    Subject::Board,
                    0,
                ));
            }
            (Err(_), Ok(_)) => best = reading,
            (Err(closest), Err(failure)) if failure.flaws < closest.flaws => best = reading,
            _ => {}
        }
    }
    best
}

fn is_ambiguous(failure: &Failure) -> bool {
    failure.flaws == 0 && matches!(failure.error.fault(), Fault::Ambiguous(..))
}

fn describe((start, goal): &Boards) -> String {
    let goal = goal.as_ref().map(|goal| format!(" with the goal {}", describe_board(goal)));
    describe_board(start) + &goal.unwrap_or_default()
}

fn describe_board(board: &Board) -> String {
    let cut = if board.shape().cells() > 16 { "..." } else { "" };
    format!("the {} board \"{board:.40}{cut}\"", board.shape())
}

fn one_or_two_boards(section: &Section, size: Option<Shape>) -> Reading<Boards> {
    let goal_first = section.role == Some(Subject::Goal);
    let alone = match one_board(&section.tokens, size, Subject::Start) {
        Ok(_) if goal_first => Err(Failure::new(Fault::NoStart, Subject::Board, 0)),
        reading => reading.map(|start| (start, None)),
    };
    let orders: &[bool] = if section.either_order { &[false, true] } else { &[goal_first] };
    let ways =
        cuts(&section.tokens).into_iter().flat_map(|cut| orders.iter().map(move |&order| (cut, order)));
    let pairs = ways.map(|(cut, goal_first)| {
        let (first, second) = section.tokens.split_at(cut);
        let pair = if goal_first { two_boards(second, first, size) } else { two_boards(first, second, size) };
        // Between equally flawed readings, one board is likelier than two.
        pair.map_err(|failure| Failure {
            flaws: failure.flaws + usize::from(!is_ambiguous(&failure)),
            ..failure
        })
    });
    choose(std::iter::once(alone).chain(pairs), describe).map_err(|failure| {
        let is_misplaced = !is_ambiguous(&failure) && are_side_by_side(&section.tokens, size);
        if is_misplaced { Failure::new(Fault::SideBySide, Subject::Board, 1) } else { failure }
    })
}

/// Whether the left halves of several lines make one board, and the right halves another.
fn are_side_by_side(tokens: &[Token], size: Option<Shape>) -> bool {
    let (mut left, mut right, mut rows) = (Vec::new(), Vec::new(), 0);
    for line in tokens.split(|token| token.kind == Kind::LineEnd && token.text.is_empty()) {
        let cells: Vec<_> = line.iter().copied().filter(Token::is_content).collect();
        let (first, second) = cells.split_at(cells.len() / 2);
        left.extend(first.iter().copied().chain([Token::line_end(0)]));
        right.extend(second.iter().copied().chain([Token::line_end(0)]));
        rows += usize::from(!cells.is_empty());
    }
    rows > 1 && two_boards(&left, &right, size).is_ok()
}

/// The places where a second board may begin. The two have equally many cells, so either they are written
/// alike and meet near the middle, or one of them is a single line or word.
fn cuts(tokens: &[Token]) -> Vec<usize> {
    // For each word and each line but the first, the place before it.
    let (mut words, mut lines) = (Vec::new(), Vec::new());
    let mut previous = None;
    for index in (0..tokens.len()).filter(|&index| tokens[index].is_content()) {
        if let Some(previous) = previous.replace(index) {
            let between = &tokens[previous + 1..index];
            let line_end = between.iter().rposition(|token| token.kind == Kind::LineEnd);
            let opening = between.iter().position(|token| token.kind == Kind::Open);
            let cut = opening.or(line_end.map(|at| at + 1)).map_or(index, |at| previous + 1 + at);
            words.push(cut);
            lines.extend(line_end.map(|_| cut));
        }
    }
    let near = |places: &[usize], ends: usize| {
        let is_near = |&index: &usize| {
            index < ends || index + ends >= places.len() || (2 * index + 1).abs_diff(places.len()) <= 2
        };
        (0..places.len()).filter(is_near).map(|index| places[index]).collect::<Vec<_>>()
    };
    let mut cuts = near(&lines, 2);
    // Boards that meet inside a line are both on that line, below any size line.
    if lines.len() <= 1 {
        cuts.extend(near(&words, 1));
    } else if tokens
        .iter()
        .rfind(|token| token.is_content())
        .is_some_and(|last| matches!(last.kind, Kind::Name(_)))
    {
        cuts.extend(words.last());
    }
    let mut seen = std::collections::HashSet::new();
    cuts.retain(|&cut| seen.insert(cut));
    cuts
}

fn two_boards(start: &[Token], goal: &[Token], size: Option<Shape>) -> Reading<Boards> {
    let failure = match one_board(start, size, Subject::Start) {
        Ok(start) => {
            return one_board(goal, Some(start.shape()), Subject::Goal).map(|goal| (start, Some(goal)));
        }
        Err(failure) => failure,
    };
    match one_board(goal, size, Subject::Goal) {
        // Only the goal shows the size.
        Ok(goal) if matches!(failure.error.fault(), Fault::SizeNeeded { .. }) => {
            one_board(start, Some(goal.shape()), Subject::Start).map(|start| (start, Some(goal)))
        }
        Ok(_) => Err(failure),
        Err(other) if matches!(other.error.fault(), Fault::SizeNeeded { .. } | Fault::NameAsStart) => {
            Err(Failure { flaws: failure.flaws + other.flaws.saturating_sub(2), ..failure })
        }
        Err(other) => Err(Failure { flaws: failure.flaws + other.flaws, ..failure }),
    }
}

/// A board, with or without a size line above it.
fn one_board(tokens: &[Token], size: Option<Shape>, subject: Subject) -> Reading<Board> {
    let first = tokens.iter().position(Token::is_content).unwrap_or(0);
    let line_end = tokens[first..].iter().position(|token| token.kind == Kind::LineEnd);
    let (first_line, rest) = tokens.split_at(line_end.map_or(tokens.len(), |at| first + at));
    let size_line = SizeLine::read(first_line).filter(|_| rest.iter().any(Token::is_content));
    let below_size_line = size_line.map(|line| cells(rest, size, Some(&line), subject));
    choose(std::iter::once(cells(tokens, size, None, subject)).chain(below_size_line), describe_board)
}

fn cells(tokens: &[Token], size: Option<Shape>, line: Option<&SizeLine>, subject: Subject) -> Reading<Board> {
    let mut content = tokens.iter().filter(|token| token.is_content());
    if let (Some(&Token { kind: Kind::Name(goal), .. }), None) = (content.next(), content.next()) {
        let shape =
            size.filter(|&shape| subject == Subject::Goal && line.is_none_or(|line| line.matches(shape)));
        return shape
            .map(|shape| goal.board(shape))
            .ok_or_else(|| Failure::new(Fault::NameAsStart, subject, 2));
    }
    let grids = grids(tokens).map_err(|fault| {
        let flaws = if fault == Fault::GapAsBlank { 1 } else { 4 };
        Failure::new(fault, subject, flaws)
    })?;
    let readings = grids.iter().map(|grid| {
        grid.board(size, line).map_err(|fault| {
            match (grid.boards_run_together(), subject) {
                (Some(3..), Subject::Start) => {
                    return Failure::new(Fault::TooManyBoards { limit: 2 }, subject, 1);
                }
                (Some(_), Subject::Board) => {
                    return Failure::new(Fault::TooManyBoards { limit: 1 }, subject, 1);
                }
                _ => {}
            }
            let flaws = match fault {
                Fault::Ambiguous(..) if grid.flaws() == 0 => 0,
                Fault::CellCount { found, shape } => grid.flaws().max(found.abs_diff(shape.cells())),
                _ => grid.flaws().max(1),
            };
            Failure::new(fault, subject, 2 * flaws)
        })
    });
    choose(readings, describe_board)
}
