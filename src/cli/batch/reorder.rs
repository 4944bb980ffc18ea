//! Puts answers back in input order, and holds the reader back so that memory stays flat.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::file::{Block, Place};
use super::lines::{Lines, Totals};
use crate::cli::output::{self, Output};
use crate::cli::progress;
use crate::cli::watch::Watch;

/// The longest that a written line waits in the buffer.
const TICK: Duration = Duration::from_millis(50);
/// More errors than this are only in the `error` column.
const ERRORS_SHOWN: u64 = 20;

/// The reader admits blocks to it, and the solvers write their lines.
pub(super) struct ReorderBuffer {
    state: Mutex<Writer>,
    has_room: Condvar,
    is_over: Condvar,
    /// How many bytes of input may be unanswered. While one board is slow, other threads work this far ahead.
    capacity: usize,
}

struct Writer {
    output: Output,
    shares_the_terminal: bool,
    count: RowCounts,
    /// Lines that wait for earlier ones, by their first index.
    early: BTreeMap<u64, Lines>,
    /// The blocks that are not fully written.
    open_blocks: VecDeque<Arc<Block>>,
    open_bytes: usize,
    /// That of the last row that was admitted.
    last_place: Place,
    totals: Totals,
    errors_shown: u64,
    /// How the input ended, once it has.
    input_end: Option<anyhow::Result<()>>,
    failure: Option<anyhow::Error>,
    /// Once the batch is summed up, no line may be added.
    is_closed: bool,
}

/// How a batch ended.
pub(super) struct Ending {
    pub count: RowCounts,
    pub totals: Totals,
    /// Set if a signal ended it.
    pub unanswered: Option<Unanswered>,
}

/// The rows that have no answer, by their lines in the input.
pub(super) struct Unanswered {
    /// Each run of them, among the rows that were read.
    pub lines: Vec<Place>,
    /// The line of the last row that was read, or 0, if more may follow it.
    pub unread_after: Option<Place>,
}

/// How far the batch is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RowCounts {
    pub read: u64,
    pub answered: u64,
    pub written: u64,
}

impl ReorderBuffer {
    pub fn new(header: String, capacity: usize) -> anyhow::Result<Self> {
        let mut output = Output::new();
        output.write_bytes(header.as_bytes())?;
        output.flush()?;
        let state = Writer {
            output,
            shares_the_terminal: io::stdout().is_terminal(),
            count: RowCounts::default(),
            early: BTreeMap::new(),
            open_blocks: VecDeque::new(),
            open_bytes: 0,
            last_place: Place::default(),
            totals: Totals::default(),
            errors_shown: 0,
            input_end: None,
            failure: None,
            is_closed: false,
        };
        Ok(Self { state: Mutex::new(state), has_room: Condvar::new(), is_over: Condvar::new(), capacity })
    }

    /// Waits until there is room for `block`, each of whose rows must then be written once.
    pub fn admit(&self, block: &Arc<Block>) {
        let mut state = self.state.lock();
        self.has_room.wait_while(&mut state, |state| state.open_bytes >= self.capacity);
        state.count.read = block.indices().end;
        state.open_blocks.push_back(Arc::clone(block));
        state.last_place = block.place(block.indices().end - 1);
        state.open_bytes += block.bytes();
    }

    /// Writes `lines` as soon as all the earlier ones are written.
    pub fn write(&self, lines: Lines) {
        if lines.indices.is_empty() {
            return;
        }
        let mut state = self.state.lock();
        if state.is_closed {
            return;
        }
        let bytes_before = state.open_bytes;
        state.count.answered += lines.indices.end - lines.indices.start;
        state.early.insert(lines.indices.start, lines);
        if let Err(error) = state.write_in_order() {
            state.failure.get_or_insert(error);
        }
        // Waking the reader for several blocks at once takes less from the solvers.
        let low_water = self.capacity / 4 * 3;
        if state.open_bytes < low_water && bytes_before >= low_water {
            self.has_room.notify_one();
        }
        if state.is_over() {
            self.is_over.notify_one();
        }
    }

    /// Says that no more blocks will come. The rows that came are still answered.
    pub fn end_input(&self, end: anyhow::Result<()>) {
        self.state.lock().input_end = Some(end);
        self.is_over.notify_one();
    }

    /// Ends the batch now.
    pub fn fail(&self, error: anyhow::Error) {
        self.state.lock().failure.get_or_insert(error);
        self.is_over.notify_one();
    }

    /// Waits for the last line, or for a signal, and meanwhile calls `report` many times a second.
    pub fn wait(&self, watch: &Watch, mut report: impl FnMut(RowCounts)) -> anyhow::Result<Ending> {
        let mut state = self.state.lock();
        while !state.is_over() && !watch.was_interrupted() {
            state.output.flush()?;
            report(state.count);
            self.is_over.wait_for(&mut state, TICK);
        }
        state.is_closed = true;
        let unanswered = (!state.is_over()).then(|| state.write_around_gaps()).transpose()?;
        let flushed = state.output.flush();
        state.failure.take().map_or(flushed, Err)?;
        state.input_end.take().transpose()?;
        Ok(Ending { count: state.count, totals: state.totals, unanswered })
    }
}

impl Writer {
    fn is_over(&self) -> bool {
        self.failure.is_some() || (self.input_end.is_some() && self.count.written == self.count.read)
    }

    /// Writes every line that waits for an earlier one.
    fn write_around_gaps(&mut self) -> anyhow::Result<Unanswered> {
        let mut lines = Vec::new();
        while self.count.written < self.count.read {
            let end = self.early.first_key_value().map_or(self.count.read, |(&index, _)| index);
            // A solver may not have come to the rows that an earlier run has answered.
            let mut is_in_run = false;
            for block in &self.open_blocks {
                for index in block.indices().start.max(self.count.written)..block.indices().end.min(end) {
                    let (place, is_to_do) = (block.place(index), !block.is_done(index));
                    if is_to_do {
                        let run = lines.pop_if(|run: &mut Place| is_in_run && run.file == place.file);
                        lines.push(Place {
                            first_line: run.map_or(place.first_line, |run| run.first_line),
                            ..place
                        });
                    }
                    is_in_run = is_to_do;
                    self.totals.passed_over += u64::from(!is_to_do);
                    self.count.answered += u64::from(!is_to_do);
                }
            }
            self.count.written = end;
            self.write_in_order()?;
        }
        Ok(Unanswered { lines, unread_after: self.input_end.is_none().then(|| self.last_place.clone()) })
    }

    fn write_in_order(&mut self) -> anyhow::Result<()> {
        while let Some(lines) = self.early.remove(&self.count.written) {
            if self.shares_the_terminal {
                progress::above_bars(|| {
                    self.output.write_bytes(&lines.text).and_then(|()| self.output.flush())
                })?;
            } else {
                self.output.write_bytes(&lines.text)?;
                self.show_errors(&lines.errors);
            }
            self.count.written = lines.indices.end;
            self.totals.add(lines.totals);
        }
        while let Some(block) = self.open_blocks.front().filter(|it| it.indices().end <= self.count.written) {
            self.open_bytes -= block.bytes();
            self.open_blocks.pop_front();
        }
        // A program that feeds us one board at a time may be waiting for this answer.
        if self.open_blocks.is_empty() { self.output.flush() } else { Ok(()) }
    }

    fn show_errors(&mut self, errors: &[String]) {
        for error in errors.iter().take((ERRORS_SHOWN - self.errors_shown) as usize) {
            output::note(format_args!("error: {error}"));
            self.errors_shown += 1;
        }
    }
}
