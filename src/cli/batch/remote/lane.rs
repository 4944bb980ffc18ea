//! One connection, which keeps a `SolveBatch` stream fed and opens another when that is lost.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{self, UnboundedSender};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Code, Status};

use super::Shared;
use super::queue::Job;
use crate::cli::batch::lines::solving_time;
use crate::cli::client::Client;
use crate::grpc::proto::solve_batch_response::Answer;
use crate::grpc::proto::{BatchError, SolveBatchRequest, SolveBatchResponse};

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// Long searches answer seldom, so time alone does not show that a server is gone.
const FEWEST_TRIES: u32 = 4;

/// How many boards a stream may have unanswered. Quick boards need many, to hide the round trip. Slow ones
/// must be few, or they would wait on one replica while another is idle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    least: usize,
    most: usize,
    size: usize,
}

impl Window {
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

pub(super) struct Lane {
    shared: Arc<Shared>,
    window: Window,
    /// The jobs on the open stream, by their place in it.
    unanswered: HashMap<i64, Job>,
    sent: i64,
    /// Streams lost since this lane's last answer.
    losses: u32,
}

impl Lane {
    pub fn new(shared: Arc<Shared>, window: Window) -> Self {
        Self { shared, window, unanswered: HashMap::new(), sent: 0, losses: 0 }
    }

    pub async fn run(mut self) {
        let shared = Arc::clone(&self.shared);
        let mut client = shared.server.client();
        while let Some(first) = shared.queue.take().await {
            let Err(status) = self.stream(&mut client, first).await else { return };
            // Servers and proxies close idle streams.
            if self.unanswered.is_empty() {
                continue;
            }
            self.losses += 1;
            let is_gone = shared.queue.note_loss() >= shared.retry_for && self.losses >= FEWEST_TRIES;
            if is_gone || !may_pass(status.code()) {
                let error = shared.server.explain(&status);
                return shared.sheet.fail(error.context("the batch is unfinished"));
            }
            shared.queue.extend(self.unanswered.drain().map(|(_, job)| job));
            tokio::time::sleep(LONGEST_PAUSE.min(FIRST_PAUSE * (1 << self.losses.min(10)))).await;
        }
    }

    /// Runs one stream until it is lost, or the batch is over.
    async fn stream(&mut self, client: &mut Client, first: Job) -> Result<(), Status> {
        let (requests, receiver) = mpsc::unbounded_channel();
        self.sent = 0;
        self.send(&requests, first);
        // A proxy may hold the response's headers back until the first answer.
        self.fill_window(&requests);
        let mut responses = client.solve_batch(UnboundedReceiverStream::new(receiver)).await?.into_inner();
        loop {
            tokio::select! {
                biased;
                response = responses.message() => {
                    self.receive(response?.ok_or_else(|| Status::unavailable("the stream ended early"))?)?;
                }
                job = self.shared.queue.take(), if self.unanswered.len() < self.window.size => {
                    let Some(job) = job else { break };
                    self.send(&requests, job);
                    self.fill_window(&requests);
                }
            }
        }
        // Ending in good order keeps a cancelled call out of the server's log.
        drop(requests);
        responses.message().await.map(drop)
    }

    fn fill_window(&mut self, requests: &UnboundedSender<SolveBatchRequest>) {
        while self.unanswered.len() < self.window.size
            && let Some(job) = self.shared.queue.try_take()
        {
            self.send(requests, job);
        }
    }

    fn send(&mut self, requests: &UnboundedSender<SolveBatchRequest>, job: Job) {
        // If the stream is gone, its responses will say why.
        drop(requests.send(job.request.clone()));
        self.unanswered.insert(self.sent, job);
        self.sent += 1;
    }

    fn receive(&mut self, response: SolveBatchResponse) -> Result<(), Status> {
        let (answer, job) = (response.answer)
            .and_then(|answer| Some((answer, self.unanswered.remove(&response.index?)?)))
            .ok_or_else(|| Status::failed_precondition("it sent a response that answers no request"))?;
        match answer {
            Answer::Result(result) => {
                self.losses = 0;
                self.shared.queue.note_answer();
                self.window.adapt(solving_time(&result));
                self.shared.sheet.write(job.answer(|lines, label| lines.push_response(label, &result)));
            }
            Answer::Error(error) => self.receive_error(job, &error),
        }
        Ok(())
    }

    fn receive_error(&self, mut job: Job, BatchError { code, message }: &BatchError) {
        let refused_for = job.first_refused.get_or_insert_with(Instant::now).elapsed();
        let lines = match Code::from(*code) {
            Code::Unavailable | Code::ResourceExhausted if refused_for < self.shared.retry_for => {
                let shared = Arc::clone(&self.shared);
                tokio::spawn(async move {
                    tokio::time::sleep(refused_for.clamp(FIRST_PAUSE, LONGEST_PAUSE)).await;
                    shared.queue.extend([job]);
                });
                return;
            }
            Code::InvalidArgument => job.answer(|lines, label| lines.push_bad_row(label, message)),
            _ => job.answer(|lines, label| lines.push_failure(label, message)),
        };
        self.shared.sheet.write(lines);
    }
}

/// Whether another stream may fare better. A broken connection comes under many codes.
fn may_pass(code: Code) -> bool {
    use Code::{FailedPrecondition, InvalidArgument, PermissionDenied, Unauthenticated, Unimplemented};
    !matches!(code, FailedPrecondition | InvalidArgument | PermissionDenied | Unauthenticated | Unimplemented)
}
