//! Rows that have been cut from the input, for any thread to read.

use std::ops::Range;

use super::records::RawRow;

/// Consecutive rows, not yet read.
#[derive(Debug, Default)]
pub(in crate::cli) struct Block {
    first_index: u64,
    pub(super) text: Vec<u8>,
    /// Each row's line, and its place in `text` unless it was too long to keep.
    rows: Vec<(u64, Option<Range<usize>>)>,
    /// The indices, in order, of a header with other columns than the file's, and of the rows under it.
    pub(super) under_other_header: Vec<u64>,
    /// The indices, in order, of the rows that an earlier run has answered.
    pub(super) done: Vec<u64>,
}

impl Block {
    /// The places of its rows among all the rows of the file, from 0.
    pub fn indices(&self) -> Range<u64> {
        self.first_index..self.first_index + self.rows.len() as u64
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(self.rows.as_slice())
    }

    /// The line that the row at `index` begins on.
    pub fn line(&self, index: u64) -> u64 {
        self.record(index).line
    }

    pub fn is_done(&self, index: u64) -> bool {
        self.done.binary_search(&index).is_ok()
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    /// Takes its rows, and goes on after them.
    pub(super) fn take(&mut self) -> Self {
        let (text, rows) = (Vec::with_capacity(self.text.len()), Vec::with_capacity(self.rows.len()));
        let next = Self { first_index: self.indices().end, text, rows, ..Self::default() };
        std::mem::replace(self, next)
    }

    pub(super) fn push(&mut self, record: &RawRow<'_>) {
        let place = record.text.map(|text| {
            self.text.extend_from_slice(text);
            self.text.len() - text.len()..self.text.len()
        });
        self.rows.push((record.line, place));
    }

    pub(super) fn is_under_other_header(&self, index: u64) -> bool {
        self.under_other_header.binary_search(&index).is_ok()
    }

    pub(super) fn record(&self, index: u64) -> RawRow<'_> {
        let (line, place) = &self.rows[(index - self.first_index) as usize];
        RawRow { line: *line, text: place.clone().map(|place| &self.text[place]) }
    }
}
