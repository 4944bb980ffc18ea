//! Files whose puzzles are spread over several lines: grids, titled pairs, and lists under a count.
//!
//! This only finds where each puzzle ends. Its lines are then one row, which is read like any other.

use std::collections::HashSet;

use super::header::TableHeader;
use super::records::{MAX_RECORD_BYTES, Records};
use super::row::RowFormat;
use super::{MAX_TITLE_LINES, fields, json, refuse_other_formats};
use crate::notation::{self, Line};
use crate::request::text::decode;

/// One line that is no comment, rule or empty row.
struct FileLine {
    number: u64,
    text: String,
    follows_a_gap: bool,
    seems: Line,
}

fn lines<'a>(bytes: &'a [u8], format: &'a RowFormat) -> impl Iterator<Item = FileLine> + 'a {
    let mut records = Records::new(bytes, MAX_RECORD_BYTES);
    std::iter::from_fn(move || {
        let mut follows_a_gap = false;
        loop {
            let Some(record) = records.take(None) else {
                records.fill().ok().filter(|&has_more| has_more)?;
                continue;
            };
            let text = decode(record.text.unwrap_or(b"a line that is longer than 1 MiB"));
            if !format.is_filler(&record) {
                return Some(FileLine {
                    number: record.line,
                    seems: Line::read(&text),
                    text: text.into(),
                    follows_a_gap,
                });
            }
            follows_a_gap |= !text.contains(['-', '=', '#']);
        }
    })
}

impl FileLine {
    /// The number that is all of this line, unless that is a row of a grid such as `123` above `456`.
    fn count(&self, next: &Self) -> Option<usize> {
        let digits = fields::trim(&self.text).trim_matches([',', ';', '"']);
        let is_row = next.seems.items == 1 && next.seems.cells.len() == digits.len() && digits.len() > 1;
        digits.parse().ok().filter(|_| digits.len() < 8 && !is_row)
    }

    /// Whether this is the size of a board that begins with `next`.
    fn is_size_of(&self, next: &Self) -> bool {
        let width = next.seems.cells.len();
        self.seems.size.is_some_and(|size| {
            [size.width(), size.height(), size.cells()].contains(&width)
                && (self.seems.items == 1 || width > 2)
        })
    }
}

/// The first lines of a file, which show how it is laid out.
pub(super) struct Head<'a> {
    lines: Vec<FileLine>,
    format: &'a RowFormat,
}

impl<'a> Head<'a> {
    /// `bytes` are whole lines.
    pub fn read(bytes: &[u8], format: &'a RowFormat) -> Self {
        Self { lines: lines(bytes, format).take(MAX_TITLE_LINES + 1).collect(), format }
    }

    pub fn is_full(&self) -> bool {
        self.lines.len() > MAX_TITLE_LINES
    }

    /// Whether it has a header or JSON, or is no text. `Start` alone may also be the title of a grid.
    pub fn is_of_another_format(&self) -> bool {
        let has_quotes = || self.lines.iter().any(|line| line.text.starts_with('"'));
        let is_header = |header: TableHeader| header.columns.len() > 1 || (header.is_certain && has_quotes());
        let mut texts = self.lines.iter().map(|line| line.text.as_bytes());
        texts.clone().take(1).any(|text| refuse_other_formats(text).is_err())
            || texts.any(|text| json::is_object(text) || TableHeader::read(text).is_some_and(is_header))
    }

    /// Whether a line is surely a row of its own. `1 2 3 4` is likelier the top of a grid.
    pub fn has_a_row(&self) -> bool {
        let may_be_top = |line: &Line| line.items == 4 && !line.cells.contains(&Some(0));
        self.lines
            .iter()
            .any(|line| !may_be_top(&line.seems) && self.format.is_plainly_a_row(line.text.as_bytes()))
    }

    pub fn is_spread(&self) -> bool {
        let has_grid = self.lines.windows(2).any(|pair| {
            let (above, below) = (&pair[0].seems, &pair[1].seems);
            above.cells.len() == below.cells.len()
                && !below.has_title
                && below.cells.iter().any(Option::is_some)
                && below.cells.iter().flatten().all(|&cell| !above.cells.contains(&Some(cell)))
                && !self.is_row(&pair[1])
        });
        let mut with_cells = self.lines.iter().skip_while(|line| line.seems.cells.is_empty());
        let has_number = with_cells.next().zip(with_cells.next()).is_some_and(|(first, next)| {
            (first.count(next).is_some() || first.seems.size.is_some()) && !self.is_row(first)
        });
        let is_header =
            |line: &FileLine| TableHeader::read(line.text.as_bytes()).is_some_and(|it| it.is_certain);
        let Some(header) = self.lines.iter().position(is_header) else {
            return has_grid || has_number || self.has_goals();
        };
        // Above a list that is headed `start`, any title may stand.
        let below = &self.lines[header + 1..];
        has_grid
            || (self.has_goals()
                && (below.len() == 1 || below.iter().any(|line| line.seems.names_the_goal())))
    }

    fn has_goals(&self) -> bool {
        self.lines.iter().any(|line| line.seems.names_the_goal() && !self.is_row(line))
    }

    fn is_row(&self, line: &FileLine) -> bool {
        self.format.read(line.text.as_bytes()).query.is_ok()
    }

    /// The whole of the file, `bytes`, as one row, if it holds one board or one titled pair.
    pub fn only_puzzle(&self, bytes: &[u8]) -> Option<Piece> {
        let (text, context) = (decode(bytes), self.format.context());
        let shape = match self.has_goals() {
            true => notation::read_puzzle(&text, context, None).map(|puzzle| puzzle.shape()),
            false => notation::read_board(&text, context).map(|board| board.shape()),
        };
        let has_size = context.size.is_some() || self.lines.iter().any(|line| line.seems.items > 1);
        // Nothing shows where a board of one number a line ends, so such a file is never cut.
        let is_list = self
            .lines
            .windows(2)
            .skip(1)
            .any(|pair| pair.iter().all(|line| line.seems.cells.len() == 1 && !line.seems.has_title));
        let text = match shape {
            Ok(shape) if shape.width() == 1 && is_list && !has_size => {
                Err("one number a line does not show the board's size; give --size".into())
            }
            Ok(_) => Ok(text.into()),
            Err(error) => is_list.then(|| Err(error.to_string()))?,
        };
        Some(Piece { line: self.lines.first()?.number, text })
    }

    /// The rows of the whole file, `bytes`.
    pub fn cut(&self, bytes: &[u8]) -> Vec<Piece> {
        let at = self.lines.iter().position(|line| !line.seems.cells.is_empty()).unwrap_or(0);
        let count = match &self.lines[at..] {
            [first, next, ..] if !self.is_row(first) => first.count(next).map(|count| (first.number, count)),
            _ => None,
        };
        let uncounted =
            lines(bytes, self.format).filter(|line| count.is_none_or(|(number, _)| line.number != number));
        let mut boards = boards(uncounted, self.has_goals());
        for index in 1..boards.len() {
            boards[index].is_cut_short = boards[index].lacks_rows_of(&boards[index - 1]);
        }
        if self.has_goals() {
            boards.iter_mut().for_each(|board| board.is_puzzle = self.holds_two_boards(&board.text));
        }
        let titled = match titled_puzzles(&boards) {
            Ok(titled) => titled,
            Err(fault) => return vec![fault],
        };
        // Above a board that lacks the size line of the others, the number is that line.
        let count =
            count.filter(|_| !matches!(&boards[..], [first, .., last] if last.has_size && !first.has_size));
        let is_titled = titled.is_some();
        let per_row = if count.is_some_and(|(_, count)| 2 * count == boards.len()) { 2 } else { 1 };
        let rows = titled.unwrap_or_else(|| boards.chunks(per_row).collect());
        let is_size = |count| is_titled && count == boards[0].width;
        let miscount =
            count.filter(|&(_, count)| count != rows.len() && !is_size(count)).map(|(line, count)| {
                let remedy = "give the number of puzzles, each a start or a start and its goal";
                Piece {
                    line,
                    text: Err(format!("the count is {count}, but {} boards follow; {remedy}", boards.len())),
                }
            });
        miscount.into_iter().chain(rows.iter().map(|boards| self.piece(boards, is_titled))).collect()
    }

    fn holds_two_boards(&self, text: &str) -> bool {
        let context = self.format.context();
        notation::read_start(text, context).is_err() && notation::read_puzzle(text, context, None).is_ok()
    }

    fn piece(&self, boards: &[BoardLines], needs_goal: bool) -> Piece {
        if let Some(&BoardLines { line, width, rows, .. }) = boards.iter().find(|board| board.is_cut_short) {
            let fault = "this grid has fewer rows than the one before it; give the rest, or";
            return Piece {
                line,
                text: Err(format!("{fault} put its size, {width}x{rows}, on a line above it")),
            };
        }
        let text: String = boards.iter().map(|board| &board.text[..]).collect();
        let text = match boards {
            [lone] if lone.is_goal && self.format.read(text.as_bytes()).query.is_err() => Err(
                "this goal belongs to no one start; give every start its own goal, or remove it and give --goal",
            ),
            [lone] if needs_goal && !lone.is_goal && !lone.is_puzzle => Err(
                "this start has no goal, though others have one; give it its own, such as `Goal: standard`",
            ),
            _ => Ok(text),
        };
        Piece { line: boards[0].line, text: text.map_err(String::from) }
    }
}

/// Each start with its goal, or alone if it has none. The first board shows which of the two leads. `None` unless titles
/// pair the boards: one goal among several starts may be meant for them all.
fn titled_puzzles(boards: &[BoardLines]) -> Result<Option<Vec<&[BoardLines]>>, Piece> {
    let halves: Vec<_> = boards.iter().filter(|board| !board.is_puzzle).collect();
    let [first, .., last] = halves[..] else { return Ok(None) };
    // A wrong guess at which end lacks its partner would give every start another's goal.
    if first.is_goal == last.is_goal && halves.windows(2).all(|two| two[0].is_goal != two[1].is_goal) {
        let (this, partner) = if first.is_goal { ("goal", "start") } else { ("start", "goal") };
        let fault = format!("this {this}, or the one on line {}, has no {partner}; give it one", last.line);
        return Err(Piece { line: first.line, text: Err(fault) });
    }
    let is_pair = |one: &BoardLines, other: &BoardLines| {
        !one.is_puzzle && !other.is_puzzle && one.is_goal == first.is_goal && other.is_goal != first.is_goal
    };
    let puzzles: Vec<_> = boards.chunk_by(is_pair).collect();
    let pairs = puzzles.iter().filter(|puzzle| puzzle.len() == 2).count();
    Ok((pairs > 1 || 2 * pairs == halves.len()).then_some(puzzles))
}

/// The lines of one row, or what is wrong with them.
pub(super) struct Piece {
    pub line: u64,
    pub text: Result<String, String>,
}

/// One board, with the titles and the size line above it.
#[derive(Default)]
struct BoardLines {
    line: u64,
    text: String,
    width: usize,
    rows: usize,
    /// Whether an empty line stands between its rows.
    is_spaced: bool,
    is_cut_short: bool,
    is_goal: bool,
    /// Whether it is a start and its goal on one line, among titled boards.
    is_puzzle: bool,
    has_size: bool,
    /// Whether a title above it names it as the start or the goal.
    is_named: bool,
}

impl BoardLines {
    /// Whether it would be a smaller board only by chance, as when a file is cut short.
    fn lacks_rows_of(&self, before: &Self) -> bool {
        !self.has_size && self.width == before.width && self.rows != self.width && self.rows < before.rows
    }
}

/// A board ends where its tiles begin to come again, or at an empty line once it has them all. In a file that `has_goals`, a named one may have twins.
fn boards(lines: impl Iterator<Item = FileLine>, has_goals: bool) -> Vec<BoardLines> {
    let (mut boards, mut seen, mut lines) = (Vec::<BoardLines>::new(), HashSet::new(), lines.peekable());
    while let Some(line) = lines.next() {
        let is_above_title =
            |next: &FileLine| boards.is_empty() && line.seems.size.is_some() && next.seems.has_title;
        let is_size = lines.peek().is_some_and(|next| line.is_size_of(next) || is_above_title(next));
        let Line { cells, has_title, .. } = &line.seems;
        let repeats = cells.iter().flatten().filter(|&cell| seen.contains(cell)).count();
        let ends = |board: &BoardLines| {
            // One repeated tile, or one cell too few or too many, is a typo.
            let may_be_twins =
                has_goals && board.is_named && !(cells.contains(&Some(0)) && seen.contains(&0));
            let comes_again = 2 * repeats > cells.len() && !may_be_twins;
            let differs = !cells.is_empty() && board.width.abs_diff(cells.len()) > 1;
            let is_whole =
                || board.rows > 1 && (0..(board.width * board.rows) as u32).all(|tile| seen.contains(&tile));
            let is_apart = line.follows_a_gap && (repeats > 0 || (!board.is_spaced && is_whole()));
            board.width > 0 && (*has_title || is_size || comes_again || differs || is_apart)
        };
        if boards.last().is_none_or(ends) {
            boards.push(BoardLines { line: line.number, ..BoardLines::default() });
            seen.clear();
        }
        let Some(board) = boards.last_mut() else { continue };
        board.text.extend([&line.text, "\n"]);
        board.is_goal |= line.seems.names_the_goal();
        board.is_named |= line.seems.names_a_board() && cells.is_empty();
        board.has_size |= is_size;
        if !is_size && !cells.is_empty() {
            (board.is_spaced, board.rows) =
                (board.is_spaced || (line.follows_a_gap && board.rows > 0), board.rows + 1);
            board.width = if board.width == 0 { cells.len() } else { board.width };
            seen.extend(cells.iter().flatten().copied());
        }
    }
    boards
}
