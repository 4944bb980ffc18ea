//! `SolveBatch`. Requests are read only as answers are taken, so memory is flat in their number.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Sleep, sleep, timeout};
use tokio_stream::Stream;
use tonic::{Status, Streaming};
use tracing::Instrument;

use super::Messages;
use super::search::{is_final, step_count};
use crate::grpc::call::Call;
use crate::grpc::convert::{read_query, write_batch_item};
use crate::grpc::proto::{self, solve_batch_response::Answer};
use crate::request::{Query, outcome_name};
use crate::service::{Held, Refusal};
use crate::solver::Solution;

/// Enough that a thread which finishes an item finds the next one waiting.
const ITEMS_PER_THREAD: usize = 2;
/// Behind a proxy, which answers pings itself, only heartbeats tell a long search from a frozen server.
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

pub(super) async fn solve_batch(
    call: Arc<Call>,
    requests: Streaming<proto::SolveBatchRequest>,
    has_heartbeat: bool,
) -> Result<Messages<proto::SolveBatchResponse>, Status> {
    let lifecycle = Arc::clone(&call.service.lifecycle);
    let stopping = Box::pin(async move { lifecycle.stopping().await });
    let input = Some(Input { requests, stopping, idle: None });
    let answers = BatchStream { call, input, next_index: 0, searches: JoinSet::new(), failure: None };
    if !has_heartbeat {
        return Ok(Box::pin(answers));
    }
    Ok(Box::pin(futures_util::stream::unfold(answers, |mut answers| async {
        let heartbeat = |_| Some(Ok(proto::SolveBatchResponse::default()));
        Some((
            timeout(HEARTBEAT_INTERVAL, tokio_stream::StreamExt::next(&mut answers))
                .await
                .unwrap_or_else(heartbeat)?,
            answers,
        ))
    })))
}

struct BatchStream {
    call: Arc<Call>,
    /// `None` once no more will be read.
    input: Option<Input>,
    next_index: i64,
    /// Dropping it stops them.
    searches: JoinSet<Result<(proto::SolveBatchResponse, Option<Held>), Refusal>>,
    /// How the stream ends, once the items that were taken have their answers.
    failure: Option<Status>,
}

struct Input {
    requests: Streaming<proto::SolveBatchRequest>,
    stopping: Pin<Box<dyn Future<Output = ()> + Send>>,
    /// Runs while there is no item in hand, since an open batch holds memory.
    idle: Option<Pin<Box<Sleep>>>,
}

impl BatchStream {
    fn poll_request(&mut self, context: &mut Context<'_>) -> Poll<Option<proto::SolveBatchRequest>> {
        let Some(input) = &mut self.input else { return Poll::Ready(None) };
        let next = match input.stopping.as_mut().poll(context) {
            Poll::Ready(()) => Some(Err(Refusal::Stopping.into())),
            Poll::Pending => match Pin::new(&mut input.requests).poll_next(context) {
                Poll::Ready(next) => next,
                Poll::Pending if self.searches.is_empty() => {
                    let patience = self.call.service.limits.idle_timeout;
                    ready!(
                        input.idle.get_or_insert_with(|| Box::pin(sleep(patience))).as_mut().poll(context)
                    );
                    Some(Err(Refusal::BatchIdle(patience).into()))
                }
                Poll::Pending => return Poll::Pending,
            },
        };
        input.idle = None;
        match next {
            Some(Ok(request)) => return Poll::Ready(Some(request)),
            Some(Err(status)) => self.failure = Some(status),
            None => {}
        }
        self.input = None;
        Poll::Ready(None)
    }

    /// Answers an item in place, or starts its search.
    fn take(&mut self, request: proto::SolveBatchRequest) -> Option<proto::SolveBatchResponse> {
        let query = read_query(request.start, request.goal, request.options, self.call.clock.max_time_limit);
        let item = ItemLabel { index: self.next_index, id: request.id };
        self.next_index += 1;
        let query = match query {
            Ok(query) => query,
            Err(error) => return Some(item.failed(&self.call, &error.into())),
        };
        if let Some(solution) = self.call.solve_in_place(&query) {
            return Some(item.solved(&self.call, &query, &solution));
        }
        self.searches.spawn(item.search(Arc::clone(&self.call), query).instrument(self.call.span.clone()));
        None
    }
}

impl Stream for BatchStream {
    type Item = Result<proto::SolveBatchResponse, Status>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        loop {
            if let Poll::Ready(Some(searched)) = self.searches.poll_join_next(context) {
                match searched.unwrap_or(Err(Refusal::Panicked)) {
                    Ok((response, _)) => return Poll::Ready(Some(Ok(response))),
                    Err(refusal) => self.failure = Some(refusal.into()),
                }
                continue;
            }
            if self.searches.len() >= ITEMS_PER_THREAD * self.call.service.threads() {
                return Poll::Pending;
            }
            match ready!(self.poll_request(context)).map(|request| self.take(request)) {
                Some(Some(response)) => return Poll::Ready(Some(Ok(response))),
                Some(None) => {}
                None if self.searches.is_empty() => return Poll::Ready(self.failure.take().map(Err)),
                None => return Poll::Pending,
            }
        }
    }
}

struct ItemLabel {
    index: i64,
    id: String,
}

impl ItemLabel {
    /// An item that a stopping server never started, or may have cut short, gets no answer, so that the caller
    /// sends it elsewhere.
    async fn search(
        self,
        call: Arc<Call>,
        query: Query,
    ) -> Result<(proto::SolveBatchResponse, Option<Held>), Refusal> {
        let searched = call.solve_on_worker(&query).await.and_then(|solution| {
            if call.service.lifecycle.is_stopping() && !is_final(solution.outcome()) {
                return Err(Refusal::Stopping);
            }
            let bytes = self.id.len() + query.settings.style().most_bytes(step_count(&solution));
            Ok((solution, call.service.memory.hold_if_large(bytes)?))
        });
        match searched {
            Ok((solution, held)) => Ok((self.solved(&call, &query, &solution), held)),
            Err(Refusal::Stopping) => Err(Refusal::Stopping),
            Err(refusal) => Ok((self.failed(&call, &refusal.into()), None)),
        }
    }

    fn solved(self, call: &Call, query: &Query, solution: &Solution) -> proto::SolveBatchResponse {
        call.service.metrics.count_batch_item(outcome_name(solution.outcome()));
        self.answer(Answer::Result(write_batch_item(query, solution)))
    }

    fn failed(self, call: &Call, status: &Status) -> proto::SolveBatchResponse {
        call.service.metrics.count_batch_item("error");
        self.answer(Answer::Error(proto::BatchError {
            code: status.code().into(),
            message: status.message().into(),
        }))
    }

    fn answer(self, answer: Answer) -> proto::SolveBatchResponse {
        proto::SolveBatchResponse { index: Some(self.index), id: self.id, answer: Some(answer) }
    }
}
