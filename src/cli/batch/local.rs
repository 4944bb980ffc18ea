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

use super::file::Block;
use super::lines::{Fault, Label, Lines};
use super::sheet::Sheet;
use crate::solver::Solver;

/// As much as the main thread has, where the other commands search.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct Workers {
    solver: Solver,
    sheet: Arc<Sheet>,
    /// Blocks, by the index of their first row that nobody has taken.
    queue: Mutex<BTreeMap<u64, Arc<Block>>>,
    has_work: Condvar,
}

impl Workers {
    /// Starts one for each of the solver's threads. They end with the process.
    pub fn start(solver: Solver, sheet: Arc<Sheet>) -> anyhow::Result<Arc<Self>> {
        let threads = solver.resources().cores.total();
        let workers = Arc::new(Self { solver, sheet, queue: Mutex::default(), has_work: Condvar::new() });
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
            let mut lines = self.sheet.lines_from(first);
            let mut end = block.indices().end;
            while lines.indices.end < end {
                if let Err(fault) = surviving(|| self.answer(&block, &mut end, &mut lines)) {
                    lines.push_fault(Label { block: &block, id: "" }, &fault);
                }
            }
            self.sheet.reorder.write(lines);
        }
    }

    /// Deals with the next row of `lines`. If that takes a search, it gives up the rows from there to `end`.
    fn answer(&self, block: &Arc<Block>, end: &mut u64, lines: &mut Lines) {
        let index = lines.indices.end;
        let Some(question) = &self.sheet.read(block, lines) else { return };
        let (puzzle, options) = (&question.query.puzzle, &question.query.settings.options);
        if let Some(solution) = &self.solver.solve_at_once(puzzle, options) {
            return self.sheet.answer(block, question, Ok(solution), lines);
        }
        if self.sheet.must_search(block, question, lines) {
            if std::mem::replace(end, index + 1) > index + 1 {
                self.offer(index + 1, Arc::clone(block));
            }
            self.sheet.reorder.write(lines.take());
            let result = surviving(|| self.solver.solve(puzzle, options));
            self.sheet.conclude(block, question, result.as_ref(), lines);
        }
    }
}

/// A bug that one board meets costs no other its answer.
fn surviving<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| Fault::Failure("tilepath failed on this board, which is a bug; please report it".into()))
}
