//! One connection, which keeps a `SolveBatch` stream fed and opens another when that is lost.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{self, UnboundedSender};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::metadata::MetadataValue;
use tonic::{Code, Request, Status};

use super::RemoteBatch;
use super::queue::PendingRow;
use crate::cli::batch::lines::Fault;
use crate::cli::client::{Link, Silence};
use crate::grpc::convert::Unary;
use crate::grpc::proto::solve_batch_response::Answer;
use crate::grpc::proto::{BatchError, HEARTBEAT, SolveBatchRequest, SolveBatchResponse};

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// Another replica may be well, so a server counts as gone only after this many lost streams.
const FEWEST_TRIES: u32 = 4;
/// The same for streams that went silent, each of which takes seconds.
const FEWEST_SILENT_TRIES: u32 = 2;

/// How many boards a stream may have unanswered. Quick boards need many, to hide the round trip. Slow ones
/// must be few, or they would wait on one replica while another is idle.
#[derive(Clone, Copy, Debug)]
pub(super) struct SendWindow {
    least: usize,
    most: usize,
    size: usize,
}

impl SendWindow {
    /// About how much solving a stream should have in hand.
    const WORK: Duration = Duration::from_millis(50);

    pub fn between(least: usize, most: usize) -> Self {
        Self { least, most: most.max(least), size: least }
    }

    fn adapt(&mut self, solving_time: Duration) {
        let is_quick = solving_time < Self::WORK / self.size as u32;
        self.size = if is_quick { self.size + 1 } else { self.size / 2 }.clamp(self.least, self.most);
    }
}

pub(super) struct StreamTask {
    shared: Arc<RemoteBatch>,
    window: SendWindow,
    /// The rows on the open stream, by their place in it.
    unanswered: HashMap<i64, PendingRow>,
    sent: i64,
    /// Whether anything has come on the open stream.
    is_heard: bool,
    /// Streams lost since this connection's last answer.
    losses: u32,
}

impl StreamTask {
    pub fn new(shared: Arc<RemoteBatch>, window: SendWindow) -> Self {
        Self { shared, window, unanswered: HashMap::new(), sent: 0, is_heard: false, losses: 0 }
    }

    pub async fn run(mut self) {
        let shared = Arc::clone(&self.shared);
        let mut link = shared.server.link();
        while shared.queue.has_rows().await {
            let Err(status) = link.unless_silent(shared.patience, self.stream(&link)).await else {
                return;
            };
            let mut fewest_tries = FEWEST_TRIES;
            if Silence::ended(&status) {
                (link, fewest_tries) = (shared.server.link(), FEWEST_SILENT_TRIES);
                shared.has_met_silence.store(true, Relaxed);
            }
            if std::mem::take(&mut self.is_heard) {
                shared.queue.note_heard_stream_ended();
                // Servers and proxies close idle streams.
                if self.unanswered.is_empty() {
                    continue;
                }
            }
            self.losses += 1;
            let holds_up_boards = !self.unanswered.is_empty() || shared.queue.is_stranded();
            let is_gone = holds_up_boards
                && shared.queue.note_loss() >= shared.retry_for
                && self.losses >= fewest_tries;
            if is_gone || !is_worth_retrying(status.code()) {
                let error = shared.server.explain(&status);
                return shared.sheet.reorder.fail(error.context("the batch is unfinished"));
            }
            shared.queue.extend(self.unanswered.drain().map(|(_, row)| row));
            tokio::time::sleep(LONGEST_PAUSE.min(FIRST_PAUSE * (1 << self.losses.min(10)))).await;
        }
    }

    /// Runs one stream until it is lost, or the batch is over.
    async fn stream(&mut self, link: &Link) -> Result<(), Status> {
        let (requests, receiver) = mpsc::unbounded_channel();
        self.sent = 0;
        let is_trusted = !self.shared.has_met_silence.load(Relaxed);
        if is_trusted {
            // A proxy may hold the response's headers back until the first answer.
            self.fill_window(&requests);
        }
        let mut request = Request::new(UnboundedReceiverStream::new(receiver));
        request.metadata_mut().insert(HEARTBEAT.0, MetadataValue::from_static(HEARTBEAT.1));
        let mut responses = link.client().solve_batch(request).await?.into_inner();
        loop {
            let has_room = (is_trusted || self.is_heard) && self.unanswered.len() < self.window.size;
            tokio::select! {
                biased;
                response = responses.message() => {
                    self.receive(response?.ok_or_else(|| Status::unavailable("the stream ended early"))?)?;
                }
                has_rows = self.shared.queue.has_rows(), if has_room => {
                    if !has_rows {
                        break;
                    }
                    self.fill_window(&requests);
                }
            }
        }
        // Ending in good order keeps a cancelled call out of the server's log.
        drop(requests);
        while responses.message().await?.is_some() {}
        Ok(())
    }

    fn fill_window(&mut self, requests: &UnboundedSender<SolveBatchRequest>) {
        while self.unanswered.len() < self.window.size
            && let Some(row) = self.shared.queue.try_take()
        {
            // If the stream is gone, its responses will say why.
            drop(requests.send(row.request.clone()));
            self.unanswered.insert(self.sent, row);
            self.sent += 1;
        }
    }

    fn receive(&mut self, response: SolveBatchResponse) -> Result<(), Status> {
        if !std::mem::replace(&mut self.is_heard, true) {
            self.shared.queue.note_stream_heard();
        }
        if response.index.is_none() && response.answer.is_none() {
            // An idle stream's replica is well, but says nothing of the boards that others keep losing.
            if !self.unanswered.is_empty() {
                self.shared.queue.note_heartbeat();
            }
            return Ok(());
        }
        let (answer, row) = (response.answer)
            .and_then(|answer| Some((answer, self.unanswered.remove(&response.index?)?)))
            .ok_or_else(|| Status::failed_precondition("it sent a response that answers no request"))?;
        match answer {
            Answer::Result(result) => {
                self.losses = 0;
                self.shared.queue.note_answer();
                let result = row.question.query.read_answer(result);
                result.iter().for_each(|solution| self.window.adapt(solution.stats().elapsed()));
                self.shared.conclude(&row, result.map_err(|error| Fault::Failure(error.to_string())));
            }
            Answer::Error(error) => self.receive_error(row, &error),
        }
        Ok(())
    }

    fn receive_error(&self, mut row: PendingRow, BatchError { code, message }: &BatchError) {
        let refused_for = row.first_refused.get_or_insert_with(Instant::now).elapsed();
        let fault = match Code::from(*code) {
            Code::Unavailable | Code::ResourceExhausted if refused_for < self.shared.retry_for => {
                let shared = Arc::clone(&self.shared);
                tokio::spawn(async move {
                    tokio::time::sleep(refused_for.clamp(FIRST_PAUSE, LONGEST_PAUSE)).await;
                    shared.queue.extend([row]);
                });
                return;
            }
            Code::InvalidArgument => Fault::BadRow(message.clone()),
            _ => Fault::Failure(message.clone()),
        };
        self.shared.conclude(&row, Err(fault));
    }
}

/// Whether another stream may fare better. A broken connection comes under many codes.
fn is_worth_retrying(code: Code) -> bool {
    use Code::{FailedPrecondition, InvalidArgument, PermissionDenied, Unauthenticated, Unimplemented};
    !matches!(code, FailedPrecondition | InvalidArgument | PermissionDenied | Unauthenticated | Unimplemented)
}
