//! `SolveProgress`.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio::time::{Instant, Sleep, sleep};
use tokio_stream::Stream;
use tonic::Status;
use tracing::Instrument;

use super::Messages;
use super::search::{step_count, turn_result};
use crate::grpc::call::Call;
use crate::grpc::convert::{read_query, write_report, write_solution, write_summary};
use crate::grpc::proto;
use crate::request::Query;
use crate::service::{Held, Job, Refusal, Turn};
use crate::solver::Solution;

/// This keeps a stream to 20 messages a second, though its last message is sent without waiting.
const MESSAGE_INTERVAL: Duration = Duration::from_millis(55);

/// How soon a message follows a report, when none was sent lately.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// The newest report that has not been sent.
type Latest = Mutex<Option<Solution>>;

pub(super) async fn solve_progress(
    call: Arc<Call>,
    request: proto::SolveProgressRequest,
) -> Result<Messages<proto::SolveProgressResponse>, Status> {
    let query = read_query(request.start, request.goal, request.options, call.clock.max_time_limit)?;
    if let Some(solution) = call.solve_in_place(&query) {
        return Ok(Box::pin(tokio_stream::once(Ok(last_message(&call, &query, &solution)))));
    }
    let admitted = Arc::new(Notify::new());
    let job = Job { admitted: Some(Arc::clone(&admitted)), ..call.job_for(&query) };
    // A task of its own, so that the search goes on whether or not the caller reads.
    let (mut task, latest) = (JoinSet::new(), Arc::default());
    task.spawn(
        search(Arc::clone(&call), job, query.clone(), Arc::clone(&latest)).instrument(call.span.clone()),
    );
    // Returning sends the headers, after which no client would retry a refusal.
    tokio::select! {
        biased;
        () = admitted.notified() => {}
        Some(ended) = task.join_next() => {
            let (solution, _) = ended.map_err(|_| Refusal::Panicked)??;
            return Ok(Box::pin(tokio_stream::once(Ok(last_message(&call, &query, &solution)))));
        }
    }
    let next_look = Box::pin(sleep(POLL_INTERVAL));
    Ok(Box::pin(ProgressStream { call, query, omit_moves: request.omit_moves, task, latest, next_look }))
}

async fn search(
    call: Arc<Call>,
    job: Job,
    query: Query,
    latest: Arc<Latest>,
) -> Result<(Solution, Option<Held>), Refusal> {
    let style = query.settings.style();
    let searched = call.run(job, move |service, options, turn| {
        // A full turn starts afresh. If the try had reported too, the bound would seem to fall.
        let report = |solution: &Solution| {
            if turn == Turn::Full {
                *latest.lock() = Some(solution.clone());
            }
        };
        turn_result(service, service.solver.solve_with_progress(&query.puzzle, options, report))
    });
    let solution = searched.await?;
    let steps = step_count(&solution);
    let held = call.service.memory.hold_if_large(steps + style.most_bytes(steps))?;
    Ok((solution, held))
}

fn last_message(call: &Call, query: &Query, solution: &Solution) -> proto::SolveProgressResponse {
    call.set_outcome(solution.outcome());
    proto::SolveProgressResponse {
        best: Some(write_solution(query, solution)),
        done: true,
        ..Default::default()
    }
}

struct ProgressStream {
    call: Arc<Call>,
    query: Query,
    omit_moves: bool,
    /// Empty once the last message is sent. Dropping it stops the search.
    task: JoinSet<Result<(Solution, Option<Held>), Refusal>>,
    latest: Arc<Latest>,
    next_look: Pin<Box<Sleep>>,
}

impl Stream for ProgressStream {
    type Item = Result<proto::SolveProgressResponse, Status>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        if let Poll::Ready(ended) = self.task.poll_join_next(context) {
            return Poll::Ready(ended.map(|ended| {
                let (solution, _) = ended.map_err(|_| Refusal::Panicked)??;
                Ok(last_message(&self.call, &self.query, &solution))
            }));
        }
        loop {
            ready!(self.next_look.as_mut().poll(context));
            let latest = self.latest.lock().take();
            let pause = if latest.is_some() { MESSAGE_INTERVAL } else { POLL_INTERVAL };
            self.next_look.as_mut().reset(Instant::now() + pause);
            if let Some(solution) = latest {
                let write = if self.omit_moves { write_summary } else { write_solution };
                return Poll::Ready(Some(Ok(write_report(write(&self.query, &solution), &solution))));
            }
        }
    }
}
