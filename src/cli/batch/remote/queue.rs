//! The boards that wait for a stream. Each is in this queue or on exactly one stream, and so is answered once.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::cli::batch::file::Block;
use crate::cli::batch::sheet::Question;
use crate::grpc::proto::SolveBatchRequest;

/// One board to send.
#[derive(Debug)]
pub(super) struct PendingRow {
    pub index: u64,
    pub block: Arc<Block>,
    pub question: Question<'static>,
    pub request: SolveBatchRequest,
    /// When a server first said that it was too busy for this board.
    pub first_refused: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<PendingRows>,
    changed: Notify,
}

#[derive(Default)]
struct PendingRows {
    /// By index, so that a board that is sent again goes first and frees the lines that wait for it.
    rows: BTreeMap<u64, PendingRow>,
    is_closed: bool,
    /// The first loss of a stream since any stream's last answer or heartbeat.
    outage_began: Option<Instant>,
    /// The outages that a heartbeat has ended since the last answer. They add up, or a server that crashes on
    /// one board would be sent it for ever.
    earlier_outages: Duration,
    /// The open streams on which something has come.
    heard_streams: usize,
}

impl Queue {
    pub fn extend(&self, rows: impl IntoIterator<Item = PendingRow>) {
        self.state.lock().rows.extend(rows.into_iter().map(|row| (row.index, row)));
        self.changed.notify_waiters();
    }

    pub fn try_take(&self) -> Option<PendingRow> {
        self.state.lock().rows.pop_first().map(|(_, row)| row)
    }

    /// Waits until there is a row to take. Returns `false` once the queue is closed.
    pub async fn has_rows(&self) -> bool {
        loop {
            let changed = pin!(self.changed.notified());
            if !self.state.lock().rows.is_empty() {
                return true;
            }
            if self.state.lock().is_closed {
                return false;
            }
            changed.await;
        }
    }

    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.changed.notify_waiters();
    }

    pub fn note_stream_heard(&self) {
        self.state.lock().heard_streams += 1;
    }

    pub fn note_heard_stream_ended(&self) {
        self.state.lock().heard_streams -= 1;
    }

    /// Whether rows wait, with no stream that could take them.
    pub fn is_stranded(&self) -> bool {
        let state = self.state.lock();
        !state.rows.is_empty() && state.heard_streams == 0
    }

    pub fn note_answer(&self) {
        let mut state = self.state.lock();
        (state.outage_began, state.earlier_outages) = (None, Duration::ZERO);
    }

    pub fn note_heartbeat(&self) {
        let mut state = self.state.lock();
        if let Some(began) = state.outage_began.take() {
            state.earlier_outages += began.elapsed();
        }
    }

    /// Notes the loss of a stream, and returns how long the server has been out of reach since the last answer.
    pub fn note_loss(&self) -> Duration {
        let mut state = self.state.lock();
        state.outage_began.get_or_insert_with(Instant::now).elapsed() + state.earlier_outages
    }
}
