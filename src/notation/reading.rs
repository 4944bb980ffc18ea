//! Tries each way to read a text, and takes the one that makes valid boards.

use super::characters::simplify;
use super::choice::{Failure, Reading, choose, is_ambiguous};
use super::cuts::cuts;
use super::grid::SizeLine;
use super::respell::respell;
use super::rows::grids;
use super::sections::{Division, Section, divisions};
use super::token::{Digits, Kind, Token};
use super::vocabulary::Breadth;
use super::{Context, Fault, Given, MAX_TEXT_BYTES, NotationError, Start, Subject, Vocabulary, comments};
use crate::puzzle::Shape;

/// A start, and the goal if the text has one.
type Boards = (Given, Option<Given>);

/// The only board in `text`. A goal may be a name.
pub(super) fn board(text: &str, context: Context, subject: Subject) -> Result<Given, NotationError> {
    let Context { size, blank } = context;
    let (board, _) = in_any_spelling(text, blank, |text, vocabulary| {
        read_text(text, size, 1, subject, vocabulary, |sections, size| {
            one_board(&sections[0].tokens, size, subject, vocabulary).map(|board| (board, None))
        })
    })?;
    // Two boards pass for one with twins, if either has its highest number for the blank.
    let plain = Vocabulary { breadth: Breadth::Plain, blank };
    if size.is_none() && board.has_twins() && puzzle(&simplify(text), None, plain).is_ok() {
        return Err(Fault::TooManyBoards { limit: 1 }.of(subject));
    }
    Ok(board)
}

/// The start in `text`, and its goal if it has one.
pub(super) fn boards(text: &str, context: Context) -> Result<(Start, Option<Given>), NotationError> {
    let Context { size, blank } = context;
    let read = |text: &str| in_any_spelling(text, blank, |text, vocabulary| puzzle(text, size, vocabulary));
    let (start, goal) = read(text).map_err(|error| {
        // Rows of stars were dropped as borders, which hides that they were meant as free cells.
        let has_stars = text.matches('*').nth(1).is_some() && read(&text.replace('*', "?")).is_ok();
        if has_stars { Fault::TwoBlanks("*".into(), "*".into()).of(Subject::Goal) } else { error }
    })?;
    Ok((start.into_start()?, goal))
}

/// Reads the simplified text as it stands, or else with the rarer ways to write a blank and to part cells.
fn in_any_spelling(
    text: &str,
    blank: Option<i32>,
    read: impl Fn(&str, Vocabulary) -> Reading<Boards>,
) -> Result<Boards, NotationError> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Fault::TooLong { limit: MAX_TEXT_BYTES }.into());
    }
    let text = simplify(text);
    let reading = in_any_vocabulary(&text, blank, &read).or_else(|failure| {
        if is_ambiguous(&failure) {
            return Err(failure);
        }
        // A program's list may count its tiles from 0. In typed rows, a 0 beside a -1 is as likely a slip.
        if blank.is_none() && text.contains("-1") && text.contains(['[', '{', '(']) {
            let boards = in_any_vocabulary(&text, Some(-1), &read).ok();
            return boards.filter(|(first, _)| first.counts_from_zero()).ok_or(failure);
        }
        let Some(respelt) = respell(&text) else { return Err(failure) };
        in_any_vocabulary(&respelt, blank, &read)
            .map_err(|other| if other.flaws < failure.flaws { other } else { failure })
    });
    reading.map_err(|failure| failure.error)
}

/// Reads the text in the narrowest vocabulary that will do.
fn in_any_vocabulary(
    text: &str,
    blank: Option<i32>,
    read: impl Fn(&str, Vocabulary) -> Reading<Boards>,
) -> Reading<Boards> {
    let mut reading = read(text, Vocabulary { breadth: Breadth::Plain, blank });
    for breadth in [Breadth::Lists, Breadth::Patterns, Breadth::PatternNames] {
        reading = reading.or_else(|failure| {
            let vocabulary = Vocabulary { breadth, blank };
            let knows_more_words = vocabulary.adds_a_word_to(text);
            let is_needless = match breadth {
                Breadth::Lists => text.lines().nth(3).is_none(),
                Breadth::PatternNames => !knows_more_words,
                Breadth::Plain | Breadth::Patterns => false,
            };
            if is_ambiguous(&failure) || is_needless {
                return Err(failure);
            }
            read(text, vocabulary).map_err(|wider| failure.or_closer(wider, knows_more_words))
        });
    }
    reading
}

fn puzzle(text: &str, size: Option<Shape>, vocabulary: Vocabulary) -> Reading<Boards> {
    read_text(text, size, 2, Subject::Board, vocabulary, |sections, size| match sections {
        [first, second] if first.role.is_some() && first.role == second.role => {
            Err(Failure::new(Fault::SameTitles, Subject::Board, 0))
        }
        [first, second] if first.role == Some(Subject::Goal) || second.role == Some(Subject::Start) => {
            two_boards(&second.tokens, &first.tokens, size, vocabulary)
        }
        [first, second] => two_boards(&first.tokens, &second.tokens, size, vocabulary),
        _ => one_or_two_boards(&sections[0], size, vocabulary),
    })
}

/// Reads up to `limit` boards, with as many `#` marks for blanks as will do.
fn read_text(
    text: &str,
    size: Option<Shape>,
    limit: usize,
    subject: Subject,
    vocabulary: Vocabulary,
    read: impl Fn(&[Section], Option<Shape>) -> Reading<Boards>,
) -> Reading<Boards> {
    let marks = comments::possible_blanks(text, vocabulary);
    let read_with = |blanks: &[usize], digits| {
        let divisions = divisions(comments::lines_without_comments(text, blanks), digits, vocabulary, limit);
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
    for (tries, &digits) in vocabulary.possible_digits(text).iter().enumerate() {
        for count in (0..=limit.min(marks.len())).rev() {
            let readings =
                comments::choices(&marks, count).into_iter().map(|blanks| read_with(&blanks, digits));
            match choose(readings, describe) {
                Ok(boards) if digits == Digits::Decimal || boards.0.shape().cells() == 16 => {
                    return Ok(boards);
                }
                // Where hex is a last resort, a letter is more likely a typo.
                Err(_) if digits == Digits::Hex && tries > 0 => {}
                Err(failure) if is_ambiguous(&failure) => return Err(failure),
                Err(failure) if closest.as_ref().is_none_or(|best| failure.flaws <= best.flaws) => {
                    closest = Some(failure);
                }
                _ => {}
            }
        }
    }
    Err(closest.unwrap_or_else(|| Failure::new(Fault::Empty, Subject::Board, usize::MAX)))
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

fn describe((start, goal): &Boards) -> String {
    let goal = goal.as_ref().map(|goal| format!(" with the goal {}", describe_board(goal)));
    describe_board(start) + &goal.unwrap_or_default()
}

fn describe_board(Given { target: board, .. }: &Given) -> String {
    let cut = if board.shape().cells() > 16 { "..." } else { "" };
    format!("the {} board \"{board:.40}{cut}\"", board.shape())
}

fn one_or_two_boards(section: &Section, size: Option<Shape>, vocabulary: Vocabulary) -> Reading<Boards> {
    /// From this size on, a whole board above as many free cells is a start and its goal.
    const TWO_3X3_BOARDS: usize = 18;
    let goal_first = section.role == Some(Subject::Goal);
    let alone = match one_board(&section.tokens, size, Subject::Start, vocabulary) {
        Ok(board) if goal_first => {
            Err(Failure::new(Fault::NoStart, Subject::Board, if board.has_twins() { 2 } else { 0 }))
        }
        Ok(board) if board.target.has_free_cells() => {
            // A start above its goal repeats a tile. Without that, this is a goal that was given as the start.
            if !board.has_twins() && board.shape().cells() < TWO_3X3_BOARDS {
                return Err(Failure::new(Fault::FreeCellInStart, Subject::Start, 0));
            }
            let free_cells = board.target.cells().filter(Option::is_none).count();
            Err(Failure::new(Fault::FreeCellInStart, Subject::Start, 2 * free_cells.min(2)))
        }
        // Either reading is a pattern, which is no start without a goal.
        Err(failure) if vocabulary.has_patterns() && is_ambiguous(&failure) => {
            Err(Failure { flaws: 4, ..failure })
        }
        reading => reading.and_then(|start| match start.refuse_twins() {
            Ok(()) => Ok((start, None)),
            Err(error) => Err(Failure { error: error.in_start(), flaws: 2 }),
        }),
    };
    let orders: &[bool] = if section.either_order { &[false, true] } else { &[goal_first] };
    let ways = cuts(&section.tokens, vocabulary)
        .into_iter()
        .flat_map(|cut| orders.iter().map(move |&order| (cut, order)));
    let pairs = ways.map(|(cut, goal_first)| {
        let (first, second) = section.tokens.split_at(cut);
        let (start, goal) = if goal_first { (second, first) } else { (first, second) };
        let pair = two_boards(start, goal, size, vocabulary);
        // Between equally flawed readings, one board is likelier than two.
        pair.map_err(|failure| Failure {
            flaws: failure.flaws + usize::from(!is_ambiguous(&failure)),
            ..failure
        })
    });
    choose(std::iter::once(alone).chain(pairs), describe).map_err(|failure| {
        let is_misplaced = !is_ambiguous(&failure) && are_side_by_side(&section.tokens, size, vocabulary);
        if is_misplaced { Failure::new(Fault::SideBySide, Subject::Board, 1) } else { failure }
    })
}

/// Whether the left halves of several lines make one board, and the right halves another.
fn are_side_by_side(tokens: &[Token], size: Option<Shape>, vocabulary: Vocabulary) -> bool {
    let (mut left, mut right, mut rows) = (Vec::new(), Vec::new(), 0);
    for line in tokens.split(|token| token.kind == Kind::LineEnd && token.text.is_empty()) {
        let cells: Vec<_> = line.iter().copied().filter(Token::is_content).collect();
        let (first, second) = cells.split_at(cells.len() / 2);
        left.extend(first.iter().copied().chain([Token::line_end(0)]));
        right.extend(second.iter().copied().chain([Token::line_end(0)]));
        rows += usize::from(!cells.is_empty());
    }
    rows > 1 && two_boards(&left, &right, size, vocabulary).is_ok()
}

/// A start, and a goal that can be made from its tiles.
fn two_boards(
    start: &[Token],
    goal: &[Token],
    size: Option<Shape>,
    vocabulary: Vocabulary,
) -> Reading<Boards> {
    let (start, goal) = boards_of_one_size(start, goal, size, vocabulary)?;
    let board = start.clone().into_start().map_err(NotationError::in_start);
    match board.and_then(|board| goal.clone().reached_from(board)) {
        Ok(_) => Ok((start, Some(goal))),
        Err(error) => Err(Failure { error, flaws: 0 }),
    }
}

fn boards_of_one_size(
    start: &[Token],
    goal: &[Token],
    size: Option<Shape>,
    vocabulary: Vocabulary,
) -> Reading<(Given, Given)> {
    let one_board = |tokens, size, subject| one_board(tokens, size, subject, vocabulary);
    let failure = match one_board(start, size, Subject::Start) {
        Ok(start) => {
            return one_board(goal, Some(start.shape()), Subject::Goal).map(|goal| (start, goal));
        }
        Err(failure) => failure,
    };
    // With twins, a first row such as `2 2` can also be a size line.
    let needs_size =
        failure.error.cells_without_size().is_some() || vocabulary.has_patterns() && is_ambiguous(&failure);
    match one_board(goal, size, Subject::Goal) {
        // Only the goal shows the size.
        Ok(goal) if needs_size => {
            one_board(start, Some(goal.shape()), Subject::Start).map(|start| (start, goal))
        }
        Ok(_) => Err(failure),
        Err(other) if matches!(other.error.fault(), Fault::SizeNeeded { .. } | Fault::NameAsStart) => {
            Err(Failure { flaws: failure.flaws + other.flaws.saturating_sub(2), ..failure })
        }
        Err(other) => Err(Failure { flaws: failure.flaws + other.flaws, ..failure }),
    }
}

/// A board, with or without a size line above it.
fn one_board(
    tokens: &[Token],
    size: Option<Shape>,
    subject: Subject,
    vocabulary: Vocabulary,
) -> Reading<Given> {
    let first = tokens.iter().position(Token::is_content).unwrap_or(0);
    let line_end = tokens[first..].iter().position(|token| token.kind == Kind::LineEnd);
    let (first_line, rest) = tokens.split_at(line_end.map_or(tokens.len(), |at| first + at));
    let size_line = SizeLine::read(first_line).filter(|_| rest.iter().any(Token::is_content));
    let below_size_line = size_line.map(|line| cells(rest, size, Some(&line), subject, vocabulary));
    choose(
        std::iter::once(cells(tokens, size, None, subject, vocabulary)).chain(below_size_line),
        describe_board,
    )
}

fn cells(
    tokens: &[Token],
    size: Option<Shape>,
    line: Option<&SizeLine>,
    subject: Subject,
    vocabulary: Vocabulary,
) -> Reading<Given> {
    let mut content = tokens.iter().filter(|token| token.is_content());
    if let (Some(&Token { kind: Kind::Name(goal), .. }), None) = (content.next(), content.next()) {
        let shape =
            size.filter(|&shape| subject == Subject::Goal && line.is_none_or(|line| line.matches(shape)));
        return shape
            .map(|shape| Given::named(goal, shape))
            .ok_or_else(|| Failure::new(Fault::NameAsStart, subject, 2));
    }
    let grids = grids(tokens, vocabulary).map_err(|fault| {
        let flaws = if fault == Fault::GapAsBlank { 1 } else { 4 };
        Failure::new(fault, subject, flaws)
    })?;
    let readings = grids.iter().map(|grid| {
        grid.target(size, line).map(|target| Given::numbered(target, grid.numbering.clone())).map_err(
            |fault| {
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
                    // However many there are, they are likely all meant as free cells.
                    Fault::TwoBlanks(..) if subject == Subject::Goal && vocabulary.has_patterns() => 1,
                    Fault::CellCount { found, shape } => grid.flaws().max(found.abs_diff(shape.cells())),
                    _ => grid.flaws().max(1),
                };
                Failure::new(
                    fault,
                    subject,
                    2 * (flaws + usize::from(subject == Subject::Start && grid.has_free_cells())),
                )
            },
        )
    });
    choose(readings, describe_board)
}
