//! Solves a batch on this machine's threads.
//!
//! A worker takes a whole block, since a 3x3 is solved in less time than threads take to share it. At a board
//! that needs a real search, it first hands the rest of the block back, so that no board waits behind it.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;

use anyhow::Context;
use parking_lot::{Condvar, Mutex};

use super::file::{BatchRow, Block, RowFormat};
use super::lines::{Label, Lines};
use super::reorder::ReorderBuffer;
use crate::solver::Solver;

/// As much as the main thread has, where the other commands search.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct Workers {
    solver: Solver,
    format: RowFormat,
    reorder: Arc<ReorderBuffer>,
    /// Blocks, by the index of their first row that nobody has taken.
    queue: Mutex<BTreeMap<u64, Arc<Block>>>,
    has_work: Condvar,
}

impl Workers {
    /// Starts one for each of the solver's threads. They end with the process.
    pub fn start(
        solver: Solver,
        format: RowFormat,
        reorder: Arc<ReorderBuffer>,
    ) -> anyhow::Result<Arc<Self>> {
        let threads = solver.resources().cores.total();
        let workers =
            Arc::new(Self { solver, format, reorder, queue: Mutex::default(), has_work: Condvar::new() });
        for _ in 0..threads {
            let workers = Arc::clone(&workers);
            (thread::Builder::new().stack_size(STACK_BYTES).spawn(move || workers.work()))
                .with_context(|| format!("cannot start {threads} threads; lower --threads"))?;
        }
        Ok(workers)
    }

    pub fn push(&self, block: Arc<Block>) {
        self.offer(block.indices().start, block);
    }

    fn offer(&self, first: u64, block: Arc<Block>) {
        self.queue.lock().insert(first, block);
        self.has_work.notify_one();
    }

    fn take(&self) -> (u64, Arc<Block>) {
        let mut queue = self.queue.lock();
        loop {
            if let Some(earliest) = queue.pop_first() {
                return earliest;
            }
            self.has_work.wait(&mut queue);
        }
    }

    fn work(&self) {
        loop {
            let (first, block) = self.take();
            let mut lines = Lines::starting_at(first);
            let mut end = block.indices().end;
            while lines.indices.end < end {
                let index = lines.indices.end;
                let answer = AssertUnwindSafe(|| self.answer(&block, index, &mut end, &mut lines));
                if catch_unwind(answer).is_err() {
                    let label = Label { line: block.line(index), id: "" };
                    lines.push_failure(
                        label,
                        "tilepath failed on this board, which is a bug; please report it",
                    );
                }
            }
            self.reorder.write(lines);
        }
    }

    /// Adds the line for the row at `index`. If that takes a search, it gives up the rows from there to `end`.
    fn answer(&self, block: &Arc<Block>, index: u64, end: &mut u64, lines: &mut Lines) {
        if block.is_done(index) {
            return lines.pass_over();
        }
        let BatchRow { line, id, query } = self.format.row(block, index);
        let label = Label { line, id: &id };
        let query = match &query {
            Ok(query) => query,
            Err(fault) => return lines.push_bad_row(label, fault),
        };
        let (puzzle, options) = (&query.puzzle, &query.settings.options);
        let solution = self.solver.solve_at_once(puzzle, options).unwrap_or_else(|| {
            if std::mem::replace(end, index + 1) > index + 1 {
                self.offer(index + 1, Arc::clone(block));
            }
            self.reorder.write(lines.take());
            self.solver.solve(puzzle, options)
        });
        lines.push_solution(label, query, &solution);
    }
}
