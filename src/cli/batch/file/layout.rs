//! Tells from its first lines how a file is laid out.

use std::io::Read;

use super::block::Rows;
use super::header::{TableHeader, separator_of_names};
use super::records::{MAX_RECORD_BYTES, Records};
use super::row::RowFormat;
use super::spread::{Head, Piece};
use super::{FileError, MAX_TITLE_LINES, refuse_other_formats};

/// A file whose puzzles are spread over several lines is held in memory, and so may be no longer than this.
const MAX_SPREAD_BYTES: usize = 16 << 20;

/// How much of the input may be read before its first row is given.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::cli) enum Arrival {
    /// No more than has come, as the writer may be waiting for an answer.
    Live,
    Whole,
    /// As for `Whole`. One board under a title is then all of the file, and not a bad row and a good one.
    AmongOthers,
}

/// All the rows, if the first lines show that a line is not a row. Otherwise it cuts nothing.
pub(super) fn cut_whole(
    records: &mut Records<impl Read>,
    format: &RowFormat,
    arrival: Arrival,
) -> Result<Option<Vec<Piece>>, FileError> {
    let head = loop {
        records.fill()?;
        let (bytes, has_ended) = records.pending();
        let first = &bytes[..bytes.len().min(MAX_RECORD_BYTES)];
        let is_cut = first.len() < bytes.len();
        let whole_lines = memchr::memrchr2(b'\n', b'\r', first).unwrap_or(0);
        let head = Head::read(if has_ended && !is_cut { first } else { &first[..whole_lines] }, format);
        let is_plain = || head.is_of_another_format() || (head.has_a_row() && !head.is_spread());
        if has_ended || is_cut || head.is_full() || (arrival == Arrival::Live && is_plain()) {
            break head;
        }
    };
    if head.is_of_another_format() {
        return Ok(None);
    }
    if !head.is_spread() {
        let (bytes, has_ended) = records.pending();
        let only_puzzle = (arrival == Arrival::AmongOthers && has_ended).then(|| head.only_puzzle(bytes));
        return Ok(only_puzzle.flatten().map(|puzzle| vec![puzzle]));
    }
    while records.fill()? {
        if records.pending().0.len() > MAX_SPREAD_BYTES {
            return Err(FileError::TooLong);
        }
    }
    let (bytes, _) = records.pending();
    Ok(Some(head.only_puzzle(bytes).map_or_else(|| head.cut(bytes), |puzzle| vec![puzzle])))
}

/// Gives `format` its header or its margin, and returns the rows that were cut on the way.
pub(super) fn find_format(
    records: &mut Records<impl Read>,
    format: &mut RowFormat,
) -> Result<Rows, FileError> {
    let mut rows = Rows::default();
    // Until a header shows that they were titles, lines are kept as rows.
    while rows.len() <= MAX_TITLE_LINES && rows.text.len() <= MAX_RECORD_BYTES {
        let Some(record) = records.take(format.separator()) else {
            if records.fill()? {
                continue;
            }
            break;
        };
        let text = record.text.unwrap_or_default();
        if rows.len() == 0 {
            refuse_other_formats(text)?;
        }
        if format.is_plainly_a_row(text) {
            rows.push_record(&record);
            return Ok(rows);
        }
        match TableHeader::read(text) {
            Some(header) if header.is_certain => {
                format.set_header(header, record.line);
                return find_first_row(records, format);
            }
            _ if format.is_filler(&record) => {}
            // It stands unless a header with `start` comes before a row that it can read.
            Some(header) if header.columns.len() > 1 => {
                format.set_header(header, record.line);
                rows = Rows::default();
            }
            // `Board` alone is a title, above lines that may have a goal too.
            Some(_) if rows.len() == 0 => {}
            _ => rows.push_record(&record),
        }
    }
    if format.separator().is_none() && rows.kept().all(|(_, text)| format.read(text).query.is_err()) {
        if !has_named_columns(&rows) {
            format.find_margin(rows.kept().filter_map(|(_, text)| str::from_utf8(text).ok()));
            rows.drop_leading(|text| format.is_title(text));
        }
        // One message serves better than an error for every row.
        if let Some((line, _)) = rows.kept().find(|(_, text)| separator_of_names(text).is_some()) {
            return Err(FileError::NoStartColumn { line });
        }
    }
    Ok(rows)
}

/// Whether a line of names has its separator in a row below it. Otherwise it may be a title with a comma.
fn has_named_columns(rows: &Rows) -> bool {
    rows.kept().any(|(line, names)| {
        separator_of_names(names)
            .is_some_and(|separator| rows.kept().any(|(below, row)| below > line && row.contains(&separator)))
    })
}

/// A title may look like a header, so the last one above the first row counts.
fn find_first_row(records: &mut Records<impl Read>, format: &mut RowFormat) -> Result<Rows, FileError> {
    let mut rows = Rows::default();
    while rows.len() == 0 {
        match records.take(format.separator()) {
            Some(record) if format.is_filler(&record) => {}
            Some(record) => match format.later_header(&record) {
                Some((header, _)) => format.set_header(header, record.line),
                None => rows.push_record(&record),
            },
            None => {
                if !records.fill()? {
                    break;
                }
            }
        }
    }
    Ok(rows)
}
