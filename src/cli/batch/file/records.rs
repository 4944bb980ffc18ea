//! Cuts a stream into records: lines, but for the line breaks inside a table's quotes.
//!
//! A CSV library would not do here. A record must be bounded, one stray quote must not swallow the rows
//! after it, and the caller must know whether the next record can be had without waiting.

use std::io::{self, Read};

use memchr::{memchr2, memchr3};

use super::fields;

/// The longest row of boards: room for two of the largest boards, however they are padded.
pub(super) const MAX_RECORD_BYTES: usize = 1 << 20;
/// The most line breaks inside the quotes of one record.
const MAX_RECORD_LINES: u64 = 1000;
const READ_BYTES: usize = 64 << 10;

pub(super) struct RawRow<'a> {
    /// The line that the record begins on, from 1.
    pub line: u64,
    /// `None` if it is longer than the most that is kept.
    pub text: Option<&'a [u8]>,
}

pub(super) struct Records<R> {
    input: R,
    max_bytes: usize,
    /// `buffer[start..end]` has been read and not yet cut.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    input_ended: bool,
    line: u64,
    leftover: Leftover,
}

/// What may remain of the last record.
#[derive(Clone, Copy, PartialEq)]
enum Leftover {
    Nothing,
    LineFeed,
    RestOfLine,
}

/// Where a record ends.
enum RecordEnd {
    At { length: usize, inner_lines: u64 },
    NotYet,
}

impl<R: Read> Records<R> {
    pub fn new(input: R, max_bytes: usize) -> Self {
        let leftover = Leftover::Nothing;
        Self { input, max_bytes, buffer: Vec::new(), start: 0, end: 0, input_ended: false, line: 1, leftover }
    }

    /// Waits for more input. Once that has ended, and its last record could be taken, this is false.
    pub fn fill(&mut self) -> io::Result<bool> {
        if self.input_ended {
            return Ok(false);
        }
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        self.buffer.resize(self.end + READ_BYTES, 0);
        let count = loop {
            match self.input.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.end += count;
        self.input_ended = count == 0;
        Ok(true)
    }

    /// What has been read and not yet cut, and whether that is the rest of the input.
    pub fn pending(&self) -> (&[u8], bool) {
        (&self.buffer[self.start..self.end], self.input_ended)
    }

    pub fn drop_pending(&mut self) {
        (self.buffer, self.start, self.end) = (Vec::new(), 0, 0);
    }

    /// The next record, if all of it has been read. Quotes count only in a table, which has a `separator`.
    pub fn take(&mut self, separator: Option<u8>) -> Option<RawRow<'_>> {
        self.drop_leftover();
        let pending = &self.buffer[self.start..self.end];
        if pending.is_empty() {
            return None;
        }
        let line = self.line;
        let window = &pending[..pending.len().min(self.max_bytes + 1)];
        let is_full = window.len() > self.max_bytes;
        let (length, inner_lines) = match find_end(window, separator, is_full || self.input_ended) {
            RecordEnd::At { length, inner_lines } => (length, inner_lines),
            RecordEnd::NotYet => return None,
        };
        self.line += 1 + inner_lines;
        self.start += window.len().min(length + 1);
        self.leftover = match window.get(length) {
            Some(b'\r') => Leftover::LineFeed,
            None if is_full => Leftover::RestOfLine,
            _ => Leftover::Nothing,
        };
        Some(RawRow { line, text: (length <= self.max_bytes).then(|| &window[..length]) })
    }

    fn drop_leftover(&mut self) {
        while self.leftover != Leftover::Nothing && self.start < self.end {
            let pending = &self.buffer[self.start..self.end];
            let (skipped, leftover) = if self.leftover == Leftover::LineFeed {
                (usize::from(pending[0] == b'\n'), Leftover::Nothing)
            } else {
                match memchr2(b'\r', b'\n', pending) {
                    Some(end) if pending[end] == b'\r' => (end + 1, Leftover::LineFeed),
                    Some(end) => (end + 1, Leftover::Nothing),
                    None => (pending.len(), Leftover::RestOfLine),
                }
            };
            self.start += skipped;
            self.leftover = leftover;
        }
    }
}

/// Finds the end of the record that begins `text`. `is_all` says that no more text will join it.
fn find_end(text: &[u8], separator: Option<u8>, is_all: bool) -> RecordEnd {
    let (mut length, mut inner_lines) = (0, 0);
    loop {
        match memchr3(b'\n', b'\r', b'"', &text[length..]) {
            Some(offset) => length += offset,
            None if is_all => return RecordEnd::At { length: text.len(), inner_lines },
            None => return RecordEnd::NotYet,
        }
        if text[length] != b'"' {
            return RecordEnd::At { length, inner_lines };
        }
        let before = &text[..length];
        length += 1;
        let Some(separator) = separator.filter(|&separator| begins_field(before, separator)) else {
            continue;
        };
        let inside = &text[length..];
        let closed = fields::quoted_length(inside);
        let breaks = count_line_breaks(&inside[..closed.unwrap_or(inside.len())]);
        // A quote that encloses no field is text.
        match closed {
            _ if inner_lines + breaks > MAX_RECORD_LINES => {}
            Some(closed) if fields::ends_field(&inside[closed + 1..], separator) => {
                length += closed + 1;
                inner_lines += breaks;
            }
            None if !is_all => return RecordEnd::NotYet,
            _ => {}
        }
    }
}

fn begins_field(before: &[u8], separator: u8) -> bool {
    before.iter().rfind(|&&byte| byte != b' ' || byte == separator).is_none_or(|&byte| byte == separator)
}

fn count_line_breaks(text: &[u8]) -> u64 {
    let ends_line = |&index: &usize| text[index] == b'\n' || text.get(index + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', text).filter(ends_line).take(MAX_RECORD_LINES as usize + 1).count()
        as u64
}
