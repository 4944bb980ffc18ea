//! Reads one row into a puzzle.

use std::borrow::Cow;

use super::defaults::Defaults;
use super::header::{Column, TableHeader};
use super::margin::Margin;
use super::records::RawRow;
use super::{FileError, fields, json, spreadsheet};
use crate::notation::{self, Context};
use crate::puzzle::Goal;
use crate::request::Query;
use crate::request::text::decode;

#[derive(Debug)]
pub(in crate::cli) struct BatchRow<'a> {
    /// Empty if the row has none.
    pub id: Cow<'a, str>,
    /// What to solve, or what is wrong with the row.
    pub query: Result<Query, String>,
    /// The attempt to grade.
    pub moves: Option<Cow<'a, str>>,
}

impl BatchRow<'_> {
    pub(super) fn bare(query: Result<Query, String>) -> Self {
        Self { id: "".into(), query, moves: None }
    }
}

/// How to read the rows of one file.
#[derive(Clone, Debug, Default)]
pub(super) struct RowFormat {
    /// Without one, each row is a puzzle or a JSON request.
    header: Option<TableHeader>,
    header_line: u64,
    start_index: usize,
    margin: Option<Margin>,
    defaults: Defaults,
}

impl RowFormat {
    pub fn new(defaults: Defaults) -> Self {
        Self { defaults, ..Self::default() }
    }

    pub fn set_header(&mut self, header: TableHeader, line: u64) {
        (self.header_line, self.start_index) = (line, header.start_index());
        self.header = Some(header);
    }

    pub fn find_margin<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        self.margin = Margin::find(lines, &self.defaults);
    }

    /// Checks the header, if there is one, once it is known to be the file's.
    pub fn settle_header(&mut self) -> Result<(), FileError> {
        let Some(header) = &mut self.header else { return Ok(()) };
        match (self.defaults.needs_moves, header.has(Column::Moves)) {
            (true, false) => return Err(FileError::NoMovesColumn),
            (false, true) => {
                header.ignore(Column::Moves);
                self.defaults.ignore_moves();
            }
            (true, true) => header.name_by_author(),
            (false, false) => {}
        }
        header.goal_lookalike().inspect(|name| self.defaults.ignore_goal(name));
        if header.names.iter().any(|name| name == "blank") {
            self.defaults.ignore_blank();
        }
        header.repeated_column().map_or(Ok(()), |column| {
            Err(FileError::RepeatedColumn { line: self.header_line, column: column.name() })
        })
    }

    pub fn separator(&self) -> Option<u8> {
        self.header.as_ref().map(|header| header.separator)
    }

    pub fn context(&self) -> Context {
        self.defaults.context
    }

    pub fn needs_moves(&self) -> bool {
        self.defaults.needs_moves
    }

    pub fn read<'a>(&self, text: &'a [u8]) -> BatchRow<'a> {
        match &self.header {
            Some(header) => self.read_table_row(header, text),
            None if json::is_object(text) => json::read(fields::trim(&decode(text)), &self.defaults),
            None => {
                let line = decode(text);
                match self.margin.and_then(|margin| margin.split(&line)) {
                    Some((index, board)) => {
                        BatchRow { id: index.to_owned().into(), ..BatchRow::bare(self.read_line(board)) }
                    }
                    None => BatchRow::bare(self.read_line(&line)),
                }
            }
        }
    }

    fn read_line(&self, line: &str) -> Result<Query, String> {
        let Defaults { context, goal, .. } = &self.defaults;
        let line = spreadsheet::unprotect(line);
        let puzzle = notation::read_puzzle(line, *context, goal.as_deref()).or_else(|error| {
            let has_own_goal = goal.is_some() && notation::read_board(line, *context).is_err();
            if !has_own_goal {
                return Err(error);
            }
            let is_a_start = || notation::read_start(line, *context).is_ok();
            notation::read_puzzle(line, *context, None).map_err(|own| if is_a_start() { error } else { own })
        });
        match puzzle {
            Ok(puzzle) => self.defaults.query(puzzle, ""),
            Err(error) => {
                Err(spreadsheet::explain_damage("start", line.trim()).unwrap_or_else(|| error.to_string()))
            }
        }
    }

    fn read_table_row<'a>(&self, header: &TableHeader, text: &'a [u8]) -> BatchRow<'a> {
        let mut cells: [Cow<'a, str>; Column::ALL.len()] = Default::default();
        let mut has_surplus = false;
        for (index, cell) in fields::split(text, header.separator).enumerate() {
            match header.columns.get(index) {
                Some(Some(column)) => cells[*column as usize] = cell,
                Some(None) => {}
                None => has_surplus |= !fields::trim(&cell).is_empty(),
            }
        }
        let [id, rest @ .., moves] = cells;
        let query = if has_surplus {
            Err(format!(
                "the row has more cells than the header's {}; put quotes around a cell that holds {:?}",
                header.columns.len(),
                char::from(header.separator),
            ))
        } else {
            self.read_cells(rest.each_ref().map(|cell| spreadsheet::unprotect(fields::trim(cell))))
        };
        BatchRow { id, query, moves: Some(moves) }
    }

    fn read_cells(&self, [start, goal, width, height, known]: [&str; 5]) -> Result<Query, String> {
        if start.is_empty() {
            return Err("the start is empty; give a board".into());
        }
        let size = self.defaults.size_for(width, height)?;
        let goal = if goal.is_empty() { self.defaults.goal.as_deref().unwrap_or_default() } else { goal };
        let puzzle = notation::read_pair(start, self.context().sized(size), goal).map_err(|error| {
            let (field, cell) = if error.is_in_start() { ("start", start) } else { ("goal", goal) };
            spreadsheet::explain_damage(field, cell).unwrap_or_else(|| error.to_string())
        })?;
        self.defaults.query(puzzle, known)
    }

    /// Whether `line` can be neither a title nor a header, so that no header is still to come.
    pub fn is_plainly_a_row(&self, line: &[u8]) -> bool {
        if self.header.is_some() {
            return self.read(line).query.is_ok();
        }
        let text = decode(line);
        // `Top row` is a goal's name only where it was read as one.
        let is_bare =
            |query: Query| query.puzzle.target().has_free_cells() || !has_prose(&text, &Goal::WHOLE);
        json::is_object(line) || (!has_prose(&text, &Goal::ALL) && self.read_line(&text).is_ok_and(is_bare))
    }

    /// Whether `line`, above a numbered list, is its title or headings. In a plain list it could be a mistyped row.
    pub fn is_title(&self, line: &[u8]) -> bool {
        let text = decode(line);
        let tiles = self.context().size.map_or(Margin::FEWEST_CELLS, |size| size.cells()) - 1;
        self.margin.is_some()
            && fields::trim(&text).trim_start_matches('"').starts_with(char::is_alphabetic)
            && has_prose(&text, &Goal::ALL)
            && text.matches(char::is_numeric).count() < tiles
    }

    /// The header that `record` is, below this table's own, and whether it has the same columns.
    pub fn later_header(&self, record: &RawRow<'_>) -> Option<(TableHeader, bool)> {
        let (own, text) = (self.header.as_ref()?, record.text?);
        if text == own.text {
            return Some((own.clone(), true));
        }
        let begins_start =
            |at: usize| text.get(at..at + 5).is_some_and(|word| word.eq_ignore_ascii_case(b"start"));
        // Nearly every row ends here, and this runs on the one thread that reads.
        memchr::memchr2_iter(b's', b'S', text).find(|&at| begins_start(at))?;
        let start = fields::split(text, own.separator).nth(self.start_index).unwrap_or_default();
        // An id or a note may be the word "start" too.
        if start.matches(char::is_numeric).count() > 1 {
            return None;
        }
        let header = TableHeader::read(text).filter(|header| header.is_certain)?;
        let is_same = own.has_columns_of(&header, self.needs_moves());
        Some((header, is_same))
    }

    /// Whether `record` holds no board and was not meant to: an empty row, a rule or a comment.
    pub fn is_filler(&self, record: &RawRow<'_>) -> bool {
        let Some(text) = record.text else { return false };
        // Nearly every row ends here, and this runs on the one thread that reads.
        let is_last_a_digit = text.last().is_some_and(u8::is_ascii_digit);
        if text
            .first()
            .is_some_and(|&first| first.is_ascii_digit() || (is_last_a_digit && first.is_ascii_alphabetic()))
        {
            return false;
        }
        let line = decode(text);
        let line = fields::trim(&line);
        if !line.contains(char::is_alphanumeric) {
            let is_empty = fields::trim(&line.replace([',', ';', '|', '"', '\x1a'], "")).is_empty();
            return is_empty
                || line.starts_with('#')
                || ["---", "===", "```"].iter().any(|rule| line.contains(rule));
        }
        if !["#", "//", "```"].iter().any(|mark| line.starts_with(mark)) || self.begins_with_a_cell(text) {
            return false;
        }
        let start = match self.separator() {
            Some(separator) => fields::split(text, separator).nth(self.start_index).unwrap_or_default(),
            None => line.into(),
        };
        let is_no_board = has_prose(&start, &Goal::WHOLE) || !start.contains(char::is_numeric);
        is_no_board && self.read(text).query.is_err()
    }

    /// Whether what looks like a comment is a row: it begins with a spreadsheet's error, or with an id such as
    /// `#2` and reaches the start's column.
    fn begins_with_a_cell(&self, text: &[u8]) -> bool {
        let has_id = self.separator().is_some_and(|separator| {
            let mut cells = fields::split(text, separator);
            let first = cells.next().unwrap_or_default();
            let is_sentence = fields::trim(&first).contains(' ') && has_prose(&first, &Goal::WHOLE);
            first.contains(char::is_alphanumeric)
                && !is_sentence
                && cells.nth(self.start_index.saturating_sub(1)).is_some()
        });
        has_id || notation::spreadsheet_error(fields::trim(&decode(text))).is_some()
    }
}

/// Whether `text` has a word that is neither a cell nor part of the name of one of `goals`.
fn has_prose(text: &str, goals: &[Goal]) -> bool {
    let board_words = || goals.iter().flat_map(|goal| goal.name().split('-')).chain(["null", "none"]);
    text.split(|c: char| !c.is_alphabetic()).any(|word| {
        word.len() > 2
            && !word.chars().all(|c| c.is_ascii_hexdigit() || c == 'x')
            && !board_words().any(|known| known.eq_ignore_ascii_case(word))
    })
}
