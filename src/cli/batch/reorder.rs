//! Puts answers back in input order, and holds the reader back so that memory stays flat.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, IsTerminal};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::file::Block;
use super::lines::{HEADER, Lines, Totals};
use crate::cli::output::{self, Output};
use crate::cli::progress;

/// The longest that a written line waits in the buffer.
const TICK: Duration = Duration::from_millis(50);
/// More errors than this are only in the `error` column.
const ERRORS_SHOWN: u64 = 20;

/// The reader admits blocks to it, and the solvers write their lines.
pub(super) struct ReorderBuffer {
    state: Mutex<State>,
    has_room: Condvar,
    is_over: Condvar,
    /// How many bytes of input may be unanswered. While one board is slow, other threads work this far ahead.
    capacity: usize,
}

struct State {
    output: Output,
    shares_the_terminal: bool,
    count: RowCounts,
    /// Lines that wait for earlier ones, by their first index.
    early: BTreeMap<u64, Lines>,
    /// The end index and the bytes of each block that is not fully written.
    open_blocks: VecDeque<(u64, usize)>,
    open_bytes: usize,
    totals: Totals,
    errors_shown: u64,
    /// How the input ended, once it has.
    input_end: Option<anyhow::Result<()>>,
    failure: Option<anyhow::Error>,
}

/// How far the batch is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RowCounts {
    pub read: u64,
    pub answered: u64,
    pub written: u64,
}

impl ReorderBuffer {
    pub fn new(capacity: usize) -> anyhow::Result<Self> {
        let mut output = Output::new();
        output.write_bytes(HEADER.as_bytes())?;
        output.flush()?;
        let state = State {
            output,
            shares_the_terminal: io::stdout().is_terminal(),
            count: RowCounts::default(),
            early: BTreeMap::new(),
            open_blocks: VecDeque::new(),
            open_bytes: 0,
            totals: Totals::default(),
            errors_shown: 0,
            input_end: None,
            failure: None,
        };
        Ok(Self { state: Mutex::new(state), has_room: Condvar::new(), is_over: Condvar::new(), capacity })
    }

    /// Waits until there is room for `block`, each of whose rows must then be written once.
    pub fn admit(&self, block: &Block) {
        let mut state = self.state.lock();
        self.has_room.wait_while(&mut state, |state| state.open_bytes >= self.capacity);
        state.count.read = block.indices().end;
        state.open_blocks.push_back((block.indices().end, block.bytes()));
        state.open_bytes += block.bytes();
    }

    /// Writes `lines` as soon as all the earlier ones are written.
    pub fn write(&self, lines: Lines) {
        if lines.indices.is_empty() {
            return;
        }
        let mut state = self.state.lock();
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

    /// Waits for the last line, and meanwhile calls `report` many times a second.
    pub fn wait(&self, mut report: impl FnMut(RowCounts)) -> anyhow::Result<(RowCounts, Totals)> {
        let mut state = self.state.lock();
        while !state.is_over() {
            state.output.flush()?;
            report(state.count);
            self.is_over.wait_for(&mut state, TICK);
        }
        let flushed = state.output.flush();
        state.failure.take().map_or(flushed, Err)?;
        state.input_end.take().transpose()?;
        Ok((state.count, state.totals))
    }
}

impl State {
    fn is_over(&self) -> bool {
        self.failure.is_some() || (self.input_end.is_some() && self.count.written == self.count.read)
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
        while let Some(&(_, bytes)) = self.open_blocks.front().filter(|(end, _)| *end <= self.count.written) {
            self.open_bytes -= bytes;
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
