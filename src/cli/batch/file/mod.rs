//! Reads batch files: tables as spreadsheets save them, JSON Lines of requests, or one board a line.
//!
//! A [`Reader`] only cuts its input into [`Block`]s, which is quick. A [`Layout`] then reads their rows, on
//! any thread. Nothing here touches more than the `Read` that it is given.

mod fields;
mod header;
mod json;
mod records;
mod row;
mod spreadsheet;
#[cfg(test)]
mod tests;

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use header::Header;
use records::{MAX_RECORD_BYTES, Record, Records};
pub(super) use row::{Defaults, Layout, Row};

/// How many lines may stand above a header.
const MAX_TITLE_LINES: usize = 100;
/// Enough that handing a block over costs nothing beside solving its rows.
const BLOCK_ROWS: usize = 512;

/// Why no row of a file can be read.
#[derive(Debug, thiserror::Error)]
pub(super) enum FileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is a workbook or an archive, not text; save the sheet as CSV or TSV")]
    Workbook,
    #[error("this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")]
    NotText,
    #[error("this JSON is not one request a line; `jq -c '.[]'` turns an array into JSON Lines")]
    JsonDocument,
    #[error("line {line}: the header has no `start` column; give that name to the column of boards")]
    NoStartColumn { line: u64 },
    #[error("line {line}: the header has two `{column}` columns; rename or remove one")]
    RepeatedColumn { line: u64, column: &'static str },
}

/// Consecutive rows, not yet read.
#[derive(Debug, Default)]
pub(super) struct Block {
    first_index: u64,
    text: Vec<u8>,
    /// Each row's line, and its place in `text` unless it was too long to keep.
    rows: Vec<(u64, Option<Range<usize>>)>,
    /// The indices, in order, of a header with other columns than the file's, and of the rows under it.
    under_other_header: Vec<u64>,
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

    fn push(&mut self, record: &Record<'_>) {
        let place = record.text.map(|text| {
            self.text.extend_from_slice(text);
            self.text.len() - text.len()..self.text.len()
        });
        self.rows.push((record.line, place));
    }

    fn is_under_other_header(&self, index: u64) -> bool {
        self.under_other_header.binary_search(&index).is_ok()
    }

    fn record(&self, index: u64) -> Record<'_> {
        let (line, place) = &self.rows[(index - self.first_index) as usize];
        Record { line: *line, text: place.clone().map(|place| &self.text[place]) }
    }
}

pub(super) struct Reader<R> {
    records: Records<DecodeReaderBytes<R, Vec<u8>>>,
    layout: Layout,
    /// The rows that have been cut and not yet handed out.
    block: Block,
    /// Whether the last header has other columns than the file's.
    has_other_header: bool,
}

impl<R: Read> Reader<R> {
    /// Reads as far as it must to tell the format: to the first row.
    pub fn open(input: R, defaults: Defaults) -> Result<Self, FileError> {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        let layout = Layout::new(defaults);
        let mut reader =
            Self { records: Records::new(decoded), layout, block: Block::default(), has_other_header: false };
        reader.find_format()?;
        Ok(reader)
    }

    fn find_format(&mut self) -> Result<(), FileError> {
        // Until a header shows that they were titles, lines are kept as rows.
        while self.block.rows.len() <= MAX_TITLE_LINES && self.block.text.len() <= MAX_RECORD_BYTES {
            let Some(record) = self.records.take(None) else {
                if self.records.fill()? {
                    continue;
                }
                break;
            };
            let text = record.text.unwrap_or_default();
            if self.block.rows.is_empty() {
                refuse_other_formats(text)?;
            }
            if self.layout.is_plainly_a_row(text) {
                self.block.push(&record);
                return Ok(());
            }
            if let Some(header) = Header::read(text) {
                self.block = Block::default();
                self.layout.set_header(checked(header, record.line)?);
                return self.find_first_row();
            }
            if !self.layout.is_filler(&record) {
                self.block.push(&record);
            }
        }
        self.refuse_a_table_without_start()
    }

    /// A title may look like a header, so the last one above the first row counts.
    fn find_first_row(&mut self) -> Result<(), FileError> {
        while self.block.rows.is_empty() {
            match self.records.take(self.layout.separator()) {
                Some(record) if self.layout.is_filler(&record) => {}
                Some(record) => match self.layout.later_header(&record) {
                    Some((header, _)) => self.layout.set_header(checked(header, record.line)?),
                    None => self.block.push(&record),
                },
                None => {
                    if !self.records.fill()? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// One message serves better than an error for every row.
    fn refuse_a_table_without_start(&self) -> Result<(), FileError> {
        if self.block.indices().any(|index| self.layout.row(&self.block, index).query.is_ok()) {
            return Ok(());
        }
        let mut records = self.block.indices().map(|index| self.block.record(index));
        match records.find(|record| record.text.is_some_and(header::lacks_only_start)) {
            Some(header) => Err(FileError::NoStartColumn { line: header.line }),
            None => Ok(()),
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The next rows. It waits for input only while it has none, so a slow pipe is answered row by row.
    pub fn next_block(&mut self) -> io::Result<Option<Block>> {
        while self.block.rows.len() < BLOCK_ROWS {
            if let Some(record) = self.records.take(self.layout.separator()) {
                if self.layout.is_filler(&record) {
                    continue;
                }
                if let Some((_, is_same)) = self.layout.later_header(&record) {
                    self.has_other_header = !is_same;
                    if is_same {
                        continue;
                    }
                }
                if self.has_other_header {
                    self.block.under_other_header.push(self.block.indices().end);
                }
                self.block.push(&record);
            } else if !self.block.rows.is_empty() {
                break;
            } else if !self.records.fill()? {
                return Ok(None);
            }
        }
        let next = Block {
            first_index: self.block.indices().end,
            text: Vec::with_capacity(self.block.text.len()),
            rows: Vec::with_capacity(self.block.rows.len()),
            under_other_header: Vec::new(),
        };
        Ok(Some(std::mem::replace(&mut self.block, next)))
    }
}

fn checked(header: Header, line: u64) -> Result<Header, FileError> {
    match header.repeated_column() {
        Some(column) => Err(FileError::RepeatedColumn { line, column: column.name() }),
        None => Ok(header),
    }
}

fn refuse_other_formats(first_line: &[u8]) -> Result<(), FileError> {
    let unspaced: Vec<u8> =
        first_line.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(4).collect();
    match unspaced[..] {
        [b'P', b'K', 3, 4] | [0xd0, 0xcf, 0x11, 0xe0] | [0x1f, 0x8b, ..] => Err(FileError::Workbook),
        [0, ..] | [_, 0, ..] => Err(FileError::NotText),
        [b'[' | b'{'] | [b'[', b'{'] | [b'[', b'{', b'"', _] => Err(FileError::JsonDocument),
        _ => Ok(()),
    }
}
