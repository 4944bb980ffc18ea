//! The boards that wait for a stream. Each is in this queue or on exactly one stream, and so is answered once.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use crate::cli::batch::lines::{Label, Lines};
use crate::grpc::proto::SolveBatchRequest;

/// One board to send.
#[derive(Debug)]
pub(super) struct Job {
    pub index: u64,
    pub line: u64,
    pub id: String,
    pub request: SolveBatchRequest,
    /// When a server first said that it was too busy for this board.
    pub first_refused: Option<Instant>,
}

impl Job {
    /// The job's line of the sheet, as `push` writes it.
    pub fn answer(&self, push: impl FnOnce(&mut Lines, Label<'_>)) -> Lines {
        let mut lines = Lines::starting_at(self.index);
        push(&mut lines, Label { line: self.line, id: &self.id });
        lines
    }
}

#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<State>,
    changed: Notify,
}

#[derive(Default)]
struct State {
    /// By index, so that a board that is sent again goes first and frees the lines that wait for it.
    jobs: BTreeMap<u64, Job>,
    is_closed: bool,
    /// The first loss of a stream since any stream's last answer.
    outage_began: Option<Instant>,
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn extend(&self, jobs: impl IntoIterator<Item = Job>) {
        self.lock().jobs.extend(jobs.into_iter().map(|job| (job.index, job)));
        self.changed.notify_waiters();
    }

    pub fn try_take(&self) -> Option<Job> {
        self.lock().jobs.pop_first().map(|(_, job)| job)
    }

    /// The next job, or `None` once the queue is closed. Cancelling this loses no job.
    pub async fn take(&self) -> Option<Job> {
        loop {
            let changed = pin!(self.changed.notified());
            if let Some(job) = self.try_take() {
                return Some(job);
            }
            if self.lock().is_closed {
                return None;
            }
            changed.await;
        }
    }

    pub fn close(&self) {
        self.lock().is_closed = true;
        self.changed.notify_waiters();
    }

    pub fn note_answer(&self) {
        self.lock().outage_began = None;
    }

    /// Notes the loss of a stream, and returns how long the outage has lasted.
    pub fn note_loss(&self) -> Duration {
        self.lock().outage_began.get_or_insert_with(Instant::now).elapsed()
    }
}
