//! Rows that have been cut from the input, for any thread to read.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::records::RawRow;
use super::row::{BatchRow, RowFormat};

/// Rows as they were cut, not yet read.
#[derive(Debug, Default)]
pub(super) struct Rows {
    pub text: Vec<u8>,
    /// With the line of each.
    rows: Vec<(u64, Extent)>,
}

/// Where a row is in the text, or why it was not kept.
type Extent = Result<Range<usize>, Box<str>>;

impl Rows {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Takes them all, and keeps room for as many again.
    pub fn take(&mut self) -> Self {
        let next =
            Self { text: Vec::with_capacity(self.text.len()), rows: Vec::with_capacity(self.rows.len()) };
        std::mem::replace(self, next)
    }

    pub fn push(&mut self, line: u64, text: Result<&[u8], &str>) {
        let range = text.map(|text| {
            self.text.extend_from_slice(text);
            self.text.len() - text.len()..self.text.len()
        });
        self.rows.push((line, range.map_err(Box::from)));
    }

    pub fn push_record(&mut self, record: &RawRow<'_>) {
        self.push(record.line, record.text.ok_or("the row is longer than 1 MiB; give one board a row"));
    }

    /// Forgets the titles at the top.
    pub fn drop_leading(&mut self, is_title: impl Fn(&[u8]) -> bool) {
        let texts = self.rows.iter().map(|(_, range)| range.clone().map(|range| &self.text[range]));
        let titles = texts.take_while(|text| text.as_ref().is_ok_and(|text| is_title(text))).count();
        self.rows.drain(..titles);
    }

    /// The line and the text of each row that was kept.
    pub fn kept(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.rows.iter().filter_map(|(line, range)| Some((*line, &self.text[range.clone().ok()?])))
    }
}

/// Consecutive rows of one file.
#[derive(Debug)]
pub(in crate::cli) struct Block {
    rows: Rows,
    format: Arc<RowFormat>,
    pub first_index: u64,
    /// The file's name, if a line alone would not say where a row is.
    pub file: Option<Arc<str>>,
    /// The id of a row that has none.
    pub default_id: Option<Arc<str>>,
    /// The indices, in order, of the rows that an earlier run has answered.
    pub(super) done: Vec<u64>,
}

impl Block {
    pub(super) fn new(rows: Rows, format: Arc<RowFormat>, first_index: u64) -> Self {
        Self { rows, format, first_index, file: None, default_id: None, done: Vec::new() }
    }

    /// One bad row, in place of a file that cannot be read.
    pub fn of_fault(fault: &str) -> Self {
        let mut rows = Rows::default();
        rows.push(0, Err(fault));
        Self::new(rows, Arc::default(), 0)
    }

    /// The places of its rows among all the rows, from 0.
    pub fn indices(&self) -> Range<u64> {
        self.first_index..self.first_index + self.rows.len() as u64
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.rows.text.len() + size_of_val(self.rows.rows.as_slice())
    }

    #[inline]
    pub fn row(&self, index: u64) -> BatchRow<'_> {
        let mut row = match &self.rows.rows[(index - self.first_index) as usize].1 {
            Ok(range) => self.format.read(&self.rows.text[range.clone()]),
            Err(fault) => BatchRow::bare(Err(fault.to_string())),
        };
        if let Some(id) = self.default_id.as_deref().filter(|_| row.id.trim().is_empty()) {
            row.id = id.into();
        }
        row
    }

    /// Where the row at `index` begins.
    pub fn place(&self, index: u64) -> Place {
        let line = self.rows.rows[(index - self.first_index) as usize].0;
        Place { file: self.file.clone(), first_line: line, last_line: line }
    }

    pub fn is_done(&self, index: u64) -> bool {
        self.done.binary_search(&index).is_ok()
    }

    /// Whether it is two rows that are also one start and its goal.
    pub fn may_be_one_puzzle(&self) -> bool {
        let texts: Vec<_> = self.rows.kept().map(|(_, text)| text).collect();
        texts.len() == 2
            && self.format.separator().is_none()
            && self.format.read(&texts.join(&b'\n')).query.is_ok()
    }
}

/// Lines of the input. Line 0 stands for the whole of a file.
#[derive(Clone, Debug, Default)]
pub(in crate::cli) struct Place {
    pub file: Option<Arc<str>>,
    pub first_line: u64,
    pub last_line: u64,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.first_line, self.last_line, &self.file) {
            (0, 0, Some(file)) => return f.write_str(file),
            (first, last, _) if first == last => write!(f, "line {first}")?,
            (first, last, _) => write!(f, "lines {first} to {last}")?,
        }
        self.file.iter().try_for_each(|file| write!(f, " of {file}"))
    }
}
