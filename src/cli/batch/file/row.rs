//! Reads one row into a puzzle.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::block::Block;
use super::defaults::Defaults;
use super::header::{Column, TableHeader};
use super::records::{MAX_RECORD_BYTES, RawRow};
use super::{fields, json, spreadsheet};
use crate::notation;
use crate::puzzle::Goal;
use crate::request::Query;
use crate::request::text::decode;

#[derive(Debug)]
pub(in crate::cli) struct BatchRow<'a> {
    pub line: u64,
    /// Empty if the row has none.
    pub id: Cow<'a, str>,
    /// What to solve, or what is wrong with the row.
    pub query: Result<Query, String>,
}

/// How to read the rows of one file.
#[derive(Clone, Debug)]
pub(in crate::cli) struct RowFormat {
    /// Without one, each line is a board or a JSON request.
    header: Option<TableHeader>,
    start_index: usize,
    defaults: Defaults,
    /// RemoteBatch by the clones, as any of them may read the JSON line that has it.
    goal_lookalike: Arc<OnceLock<String>>,
}

impl RowFormat {
    pub(super) fn new(defaults: Defaults) -> Self {
        Self { header: None, start_index: 0, defaults, goal_lookalike: Arc::default() }
    }

    pub(super) fn set_header(&mut self, header: TableHeader) {
        self.start_index = header.start_index();
        self.header = Some(header);
    }

    pub(super) fn separator(&self) -> Option<u8> {
        self.header.as_ref().map(|header| header.separator)
    }

    /// An ignored column, or a key of the rows read so far, that may have been meant as the goal.
    pub fn goal_lookalike(&self) -> Option<&str> {
        match &self.header {
            Some(header) => header.goal_lookalike.as_deref(),
            None => self.goal_lookalike.get().map(String::as_str),
        }
    }

    /// The row of `block` that has this `index` in the file.
    pub fn row<'a>(&self, block: &'a Block, index: u64) -> BatchRow<'a> {
        let RawRow { line, text } = block.record(index);
        let (id, query) = match text {
            _ if block.is_under_other_header(index) => (
                "".into(),
                Err("a later header changes the columns; give each table as a file of its own".into()),
            ),
            Some(text) => self.read(text),
            None => (
                "".into(),
                Err(format!("the row is longer than {MAX_RECORD_BYTES} bytes; give one board a row")),
            ),
        };
        BatchRow { line, id, query }
    }

    fn read<'a>(&self, text: &'a [u8]) -> (Cow<'a, str>, Result<Query, String>) {
        match &self.header {
            Some(header) => self.read_table_row(header, text),
            None if json::is_object(text) => {
                let (id, query) =
                    json::read(fields::trim(&decode(text)), &self.defaults, &self.goal_lookalike);
                (id.into(), query)
            }
            None => ("".into(), self.read_line(&decode(text))),
        }
    }

    fn read_line(&self, line: &str) -> Result<Query, String> {
        let Defaults { size, goal, .. } = &self.defaults;
        let line = spreadsheet::unprotect(line);
        let puzzle = notation::read_puzzle(line, *size, goal.as_deref()).or_else(|error| {
            let has_own_goal = goal.is_some() && notation::read_board(line, *size).is_err();
            if !has_own_goal {
                return Err(error);
            }
            let is_a_start = || notation::read_board_with_twins(line, *size).is_ok();
            notation::read_puzzle(line, *size, None).map_err(|own| if is_a_start() { error } else { own })
        });
        match puzzle {
            Ok(puzzle) => self.defaults.query(puzzle, ""),
            Err(error) => {
                Err(spreadsheet::explain_damage("start", line.trim()).unwrap_or_else(|| error.to_string()))
            }
        }
    }

    fn read_table_row<'a>(
        &self,
        header: &TableHeader,
        text: &'a [u8],
    ) -> (Cow<'a, str>, Result<Query, String>) {
        let mut cells: [Cow<'a, str>; Column::ALL.len()] = Default::default();
        let mut has_surplus = false;
        for (index, cell) in fields::split(text, header.separator).enumerate() {
            match header.columns.get(index) {
                Some(Some(column)) => cells[*column as usize] = cell,
                Some(None) => {}
                None => has_surplus |= !fields::trim(&cell).is_empty(),
            }
        }
        let [id, rest @ ..] = cells;
        let query = if has_surplus {
            Err(format!(
                "the row has more cells than the header's {}; put quotes around a cell that holds {:?}",
                header.columns.len(),
                char::from(header.separator),
            ))
        } else {
            self.read_cells(rest.each_ref().map(|cell| spreadsheet::unprotect(fields::trim(cell))))
        };
        (id, query)
    }

    fn read_cells(&self, [start, goal, width, height, known]: [&str; 5]) -> Result<Query, String> {
        if start.is_empty() {
            return Err("the start is empty; give a board".into());
        }
        let size = self.defaults.size_for(width, height)?;
        let goal = if goal.is_empty() { self.defaults.goal.as_deref().unwrap_or_default() } else { goal };
        let puzzle = notation::read_pair(start, size, goal).map_err(|error| {
            let (field, cell) = if error.is_in_start() { ("start", start) } else { ("goal", goal) };
            spreadsheet::explain_damage(field, cell).unwrap_or_else(|| error.to_string())
        })?;
        self.defaults.query(puzzle, known)
    }

    /// Whether `line` can be neither a title nor a header, so that the file has none.
    pub(super) fn is_plainly_a_row(&self, line: &[u8]) -> bool {
        let text = decode(line);
        // `Top row` is a goal's name only where it was read as one.
        let is_bare =
            |query: Query| query.puzzle.target().has_free_cells() || !has_prose(&text, &Goal::WHOLE);
        json::is_object(line) || (!has_prose(&text, &Goal::ALL) && self.read_line(&text).is_ok_and(is_bare))
    }

    /// The header that `record` is, below this table's own, and whether it has the same columns.
    pub(super) fn later_header(&self, record: &RawRow<'_>) -> Option<(TableHeader, bool)> {
        let (own, text) = (self.header.as_ref()?, record.text?);
        let begins_start =
            |at: usize| text.get(at..at + 5).is_some_and(|word| word.eq_ignore_ascii_case(b"start"));
        // Nearly every row ends here, and this runs on the one thread that reads.
        memchr::memchr2_iter(b's', b'S', text).find(|&at| begins_start(at))?;
        let start = fields::split(text, own.separator).nth(self.start_index).unwrap_or_default();
        // An id or a note may be the word "start" too.
        if start.matches(char::is_numeric).count() > 1 {
            return None;
        }
        let header = TableHeader::read(text)?;
        let is_same = own.has_columns_of(&header);
        Some((header, is_same))
    }

    /// Whether `record` holds no board and was not meant to: an empty row, a rule or a comment.
    pub(super) fn is_filler(&self, record: &RawRow<'_>) -> bool {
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
        is_no_board && self.read(text).1.is_err()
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
