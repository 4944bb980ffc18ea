//! Reads batch files: tables as spreadsheets save them, JSON Lines of requests, or one board a line.
//!
//! A [`Reader`] only cuts its input into [`Block`]s, which is quick. A [`RowFormat`] then reads their rows, on
//! any thread. Nothing here touches more than the `Read` that it is given.

mod block;
mod defaults;
mod done;
mod fields;
mod header;
mod json;
mod records;
mod row;
mod spreadsheet;
#[cfg(test)]
mod tests;

use std::io::{self, Read};

pub(super) use block::Block;
pub(super) use defaults::Defaults;
pub(super) use done::DoneRows;
use header::TableHeader;
use records::{MAX_RECORD_BYTES, Records};
pub(super) use row::{BatchRow, RowFormat};

use crate::request::text;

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
    #[error(
        "it has no header with `id`, `outcome` and `moves`; give the output of an earlier `tilepath batch`"
    )]
    NotAnswers,
}

pub(super) struct Reader<R> {
    records: Records<text::Stream<R>>,
    format: RowFormat,
    /// The rows that have been cut and not yet handed out.
    block: Block,
    /// Whether the last header has other columns than the file's.
    has_other_header: bool,
}

impl<R: Read> Reader<R> {
    /// Reads as far as it must to tell the format: to the first row.
    pub fn open(input: R, defaults: Defaults) -> Result<Self, FileError> {
        let (records, format) =
            (Records::new(text::stream(input), MAX_RECORD_BYTES), RowFormat::new(defaults));
        let mut reader = Self { records, format, block: Block::default(), has_other_header: false };
        reader.find_format()?;
        Ok(reader)
    }

    fn find_format(&mut self) -> Result<(), FileError> {
        // Until a header shows that they were titles, lines are kept as rows.
        while self.block.len() <= MAX_TITLE_LINES && self.block.text.len() <= MAX_RECORD_BYTES {
            let Some(record) = self.records.take(None) else {
                if self.records.fill()? {
                    continue;
                }
                break;
            };
            let text = record.text.unwrap_or_default();
            if self.block.len() == 0 {
                refuse_other_formats(text)?;
            }
            if self.format.is_plainly_a_row(text) {
                self.block.push(&record);
                return Ok(());
            }
            if let Some(header) = TableHeader::read(text) {
                self.block = Block::default();
                self.format.set_header(checked(header, record.line)?);
                return self.find_first_row();
            }
            if !self.format.is_filler(&record) {
                self.block.push(&record);
            }
        }
        self.refuse_a_table_without_start()
    }

    /// A title may look like a header, so the last one above the first row counts.
    fn find_first_row(&mut self) -> Result<(), FileError> {
        while self.block.len() == 0 {
            match self.records.take(self.format.separator()) {
                Some(record) if self.format.is_filler(&record) => {}
                Some(record) => match self.format.later_header(&record) {
                    Some((header, _)) => self.format.set_header(checked(header, record.line)?),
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
        if self.block.indices().any(|index| self.format.row(&self.block, index).query.is_ok()) {
            return Ok(());
        }
        let mut records = self.block.indices().map(|index| self.block.record(index));
        match records.find(|record| record.text.is_some_and(header::lacks_only_start)) {
            Some(header) => Err(FileError::NoStartColumn { line: header.line }),
            None => Ok(()),
        }
    }

    pub fn format(&self) -> &RowFormat {
        &self.format
    }

    /// The next rows. It waits for input only while it has none, so a slow pipe is answered row by row.
    pub fn next_block(&mut self) -> io::Result<Option<Block>> {
        while self.block.len() < BLOCK_ROWS {
            if let Some(record) = self.records.take(self.format.separator()) {
                if self.format.is_filler(&record) {
                    continue;
                }
                if let Some((_, is_same)) = self.format.later_header(&record) {
                    self.has_other_header = !is_same;
                    if is_same {
                        continue;
                    }
                }
                if self.has_other_header {
                    self.block.under_other_header.push(self.block.indices().end);
                }
                self.block.push(&record);
            } else if self.block.len() > 0 {
                break;
            } else if !self.records.fill()? {
                return Ok(None);
            }
        }
        Ok(Some(self.block.take()))
    }
}

fn checked(header: TableHeader, line: u64) -> Result<TableHeader, FileError> {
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
