//! Reads batch files: tables as spreadsheets save them, JSON Lines of requests, or plain lists of boards.
//!
//! A [`Reader`] only cuts its input into [`Block`]s, which is quick. Their rows are then read on any thread.
//! Nothing here touches more than the `Read` that it is given.

mod block;
mod defaults;
mod done;
mod fields;
mod header;
mod json;
mod layout;
mod margin;
mod records;
mod row;
mod spread;
mod spreadsheet;
#[cfg(test)]
mod tests;
mod warnings;

use std::io::{self, Read};
use std::sync::Arc;

use block::Rows;
pub(super) use block::{Block, Place};
pub(super) use defaults::Defaults;
pub(super) use done::DoneRows;
pub(super) use layout::Arrival;
use layout::{cut_whole, find_format};
use records::{MAX_RECORD_BYTES, Records};
pub(super) use row::BatchRow;
use row::RowFormat;
use spread::Piece;
pub(super) use spreadsheet::unprotect;
pub(super) use warnings::{Topic, Warnings};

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
    #[error(
        "this JSON is not one request a line; if it holds only requests, `jq -c '{filter}'` gives JSON Lines"
    )]
    JsonDocument { filter: &'static str },
    #[error("a file with a count or with grids may be at most 16 MiB; give one board a line, with no count")]
    TooLong,
    #[error(
        "there are no attempts; give a table whose header has `start` and `moves`, or JSON Lines with those keys"
    )]
    NoMovesColumn,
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
    format: Arc<RowFormat>,
    /// The rows that have been cut and not yet handed out.
    rows: Rows,
    /// Those that follow them, in a file that was cut whole.
    pieces: Option<std::vec::IntoIter<Piece>>,
    next_index: u64,
    /// Whether the last header has other columns than the file's.
    has_other_header: bool,
}

impl<R: Read> Reader<R> {
    /// Reads as far as it must to tell the format.
    pub fn open(input: R, defaults: Defaults, arrival: Arrival) -> Result<Self, FileError> {
        let (mut records, mut format) =
            (Records::new(text::stream(input), MAX_RECORD_BYTES), RowFormat::new(defaults));
        let pieces = cut_whole(&mut records, &format, arrival)?;
        let mut rows = Rows::default();
        if let Some(pieces) = &pieces {
            records.drop_pending();
            let texts = || pieces.iter().filter_map(|piece| piece.text.as_deref().ok()).take(MAX_TITLE_LINES);
            if texts().all(|text| format.read(text.as_bytes()).query.is_err()) {
                format.find_margin(texts());
            }
        } else {
            rows = find_format(&mut records, &mut format)?;
            format.settle_header()?;
        }
        let has_boards = pieces.is_some() || rows.len() > 0;
        let may_have_moves =
            format.separator().is_some() || rows.kept().any(|(_, text)| json::is_object(text));
        if format.needs_moves() && has_boards && !may_have_moves {
            return Err(FileError::NoMovesColumn);
        }
        let pieces = pieces.map(Vec::into_iter);
        Ok(Self { records, format: format.into(), rows, pieces, next_index: 0, has_other_header: false })
    }

    /// Whether its puzzles are spread over several lines.
    pub fn is_spread(&self) -> bool {
        self.pieces.is_some()
    }

    /// Whether it is known that every row has been given.
    pub fn has_ended(&self) -> bool {
        self.records.pending() == (&[], true) && self.pieces.as_ref().is_none_or(|pieces| pieces.len() == 0)
    }

    /// Whether it has given no row.
    pub fn is_empty(&self) -> bool {
        self.next_index == 0
    }

    /// The next rows. It waits for input only while it has none, so a slow pipe is answered row by row.
    pub fn next_block(&mut self) -> io::Result<Option<Block>> {
        for Piece { line, text } in self.pieces.iter_mut().flatten().take(BLOCK_ROWS) {
            self.rows.push(line, text.as_ref().map(String::as_bytes).map_err(String::as_str));
        }
        while self.rows.len() < BLOCK_ROWS {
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
                    let fault = "a later header changes the columns; give each table as a file of its own";
                    self.rows.push(record.line, Err(fault));
                } else {
                    self.rows.push_record(&record);
                }
            } else if self.rows.len() > 0 {
                break;
            } else if !self.records.fill()? {
                return Ok(None);
            }
        }
        let block = Block::new(self.rows.take(), Arc::clone(&self.format), self.next_index);
        self.next_index = block.indices().end;
        Ok(Some(block))
    }
}

fn refuse_other_formats(first_line: &[u8]) -> Result<(), FileError> {
    let unspaced: Vec<u8> =
        first_line.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(4).collect();
    match unspaced[..] {
        [b'P', b'K', 3, 4] | [0xd0, 0xcf, 0x11, 0xe0] | [0x1f, 0x8b, ..] => Err(FileError::Workbook),
        [0, ..] | [_, 0, ..] => Err(FileError::NotText),
        [b'{'] => Err(FileError::JsonDocument { filter: "." }),
        [b'['] | [b'[', b'{'] | [b'[', b'{', b'"', _] => Err(FileError::JsonDocument { filter: ".[]" }),
        _ => Ok(()),
    }
}
