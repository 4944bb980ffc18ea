//! The answers of earlier runs, and which rows they settle.
//!
//! An id only finds a row's candidates. The row is done if one of them holds for its puzzle: the moves are played,
//! or the puzzle is indeed unsolvable. So a repeated id, a line cut short or an edited file never passes over a
//! row that has no answer. At worst a row is solved again.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::io::Read;

use super::header::plain_name;
use super::records::Records;
use super::{BatchRow, Block, FileError, fields, refuse_other_formats, spreadsheet};
use crate::cli::output::printable;
use crate::notation::{Replay, WrittenMoves};
use crate::puzzle::Metric;
use crate::request::{Query, outcome_name, text};
use crate::solver::Outcome;

/// Room for a solution of the largest board.
const MAX_LINE_BYTES: usize = 16 << 20;

/// The final answers that no row has yet claimed, by id, in the order of their files.
#[derive(Default)]
pub(in crate::cli) struct DoneRows(HashMap<String, VecDeque<Answer>>);

enum Answer {
    Solved { moves: WrittenMoves, move_count: Option<usize>, is_optimal: bool },
    Unsolvable,
}

impl DoneRows {
    /// Takes in one run's output, or that of several runs one after another.
    pub fn read(&mut self, input: impl Read) -> Result<(), FileError> {
        let (mut records, mut columns, mut is_empty) =
            (Records::new(text::stream(input), MAX_LINE_BYTES), None::<Columns>, true);
        while records.fill()? {
            while let Some(record) = records.take(columns.as_ref().map(|columns| columns.separator)) {
                let line = record.text.unwrap_or_default();
                if is_empty && !line.trim_ascii().is_empty() {
                    refuse_other_formats(line).or_else(|fault| match fault {
                        FileError::JsonDocument { .. } => Ok(()),
                        fault => Err(fault),
                    })?;
                    is_empty = false;
                }
                match columns.as_ref().and_then(|columns| columns.answer(line)) {
                    Some((id, answer)) => self.0.entry(id).or_default().push_back(answer),
                    None => columns = Columns::of_header(line).or(columns),
                }
            }
        }
        if columns.is_some() || is_empty { Ok(()) } else { Err(FileError::NotAnswers) }
    }

    pub fn count(&self) -> u64 {
        self.0.values().map(|answers| answers.len() as u64).sum()
    }

    /// Marks the rows of `block` that are done. Each answer serves one row.
    pub fn mark(&mut self, block: &mut Block) {
        if !self.0.is_empty() {
            block.done = block.indices().filter(|&index| self.claim(index, block.row(index))).collect();
        }
    }

    fn claim(&mut self, index: u64, BatchRow { id, query, .. }: BatchRow<'_>) -> bool {
        let key = if id.trim().is_empty() { index.to_string() } else { key(&printable(id.trim())) };
        let (Some(answers), Ok(query)) = (self.0.get_mut(&key), query) else { return false };
        let place = answers.iter().position(|answer| answer.settles(&query));
        place.and_then(|place| answers.remove(place)).is_some()
    }
}

/// What is left of an id in any spreadsheet, which may drop its guard or rewrite it as a number.
fn key(id: &str) -> String {
    let id = spreadsheet::unprotect(fields::trim(id)).trim_start_matches('\'');
    spreadsheet::whole_number(id).map_or_else(|| id.to_owned(), |number| number.to_string())
}

impl Answer {
    fn settles(&self, Query { puzzle, settings }: &Query) -> bool {
        let Self::Solved { moves, move_count, is_optimal } = self else { return !puzzle.is_solvable() };
        let metric = settings.options.metric;
        let Ok(Replay { steps, end, obstacle: None, .. }) =
            moves.play(puzzle.start(), settings.convention, metric)
        else {
            return false;
        };
        let counts_in = |metric: Metric| *move_count == Some(metric.length(&steps));
        let is_in_other_metric = !counts_in(metric) && Metric::ALL.into_iter().any(counts_in);
        (*is_optimal || settings.options.accepts_feasible() || settings.options.weight > Some(1.0))
            && puzzle.target().matches(&end)
            && !is_in_other_metric
    }
}

/// Where a line has the cells that are read.
struct Columns {
    separator: u8,
    id: usize,
    outcome: usize,
    moves: usize,
    move_count: Option<usize>,
}

impl Columns {
    fn of_header(line: &[u8]) -> Option<Self> {
        fields::SEPARATORS.into_iter().find_map(|separator| {
            let names: Vec<_> = fields::split(line, separator).map(|cell| plain_name(&cell)).collect();
            let place = |wanted| names.iter().position(|name| name == wanted);
            let (id, outcome, moves) = (place("id")?, place("outcome")?, place("moves")?);
            Some(Self { separator, id, outcome, moves, move_count: place("move_count") })
        })
    }

    /// The key of the line's id, and its answer if that is final.
    fn answer(&self, line: &[u8]) -> Option<(String, Answer)> {
        let cells: Vec<Cow<'_, str>> = fields::split(line, self.separator).collect();
        let cell = |place: usize| cells.get(place).map_or("", |cell| fields::trim(cell));
        let outcome = plain_name(cell(self.outcome));
        let is = |wanted| outcome == outcome_name(wanted);
        let answer = if is(Outcome::Optimal) || is(Outcome::Feasible) {
            let move_count = self.move_count.and_then(|place| spreadsheet::whole_number(cell(place)));
            Answer::Solved {
                moves: cell(self.moves).parse().ok()?,
                move_count,
                is_optimal: is(Outcome::Optimal),
            }
        } else if is(Outcome::Unsolvable)
            // A line that is cut before the end of its -1 is no answer.
            && self.move_count.is_none_or(|place| cell(place).contains(char::is_numeric))
        {
            Answer::Unsolvable
        } else {
            return None;
        };
        Some((key(cell(self.id)), answer))
    }
}
