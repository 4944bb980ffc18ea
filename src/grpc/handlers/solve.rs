//! `Solve` and `SolvePath`.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use tonic::Status;

use super::Messages;
use crate::grpc::call::Call;
use crate::grpc::codec::Encoded;
use crate::grpc::convert::PathSteps;
use crate::grpc::proto;

pub(super) async fn solve(
    call: Arc<Call>,
    request: proto::SolveRequest,
) -> Result<proto::SolveResponse, Status> {
    let query = call.read(&request)?;
    Ok(query.response(&call.solve(&query).await?))
}

/// The worker is free before the first step is sent, so a slow reader holds only the moves.
pub(super) async fn solve_path(
    call: Arc<Call>,
    request: proto::SolvePathRequest,
) -> Result<Messages<Encoded>, Status> {
    let query = call.read(&request)?;
    let solution = call.solve(&query).await?;
    let held = call.service.memory.hold_if_large(solution.move_count().unwrap_or(0))?;
    let steps = PathSteps::new(&query, solution, request.omit_boards).map(move |step| {
        let _held_while_streaming = &held;
        Ok(step)
    });
    Ok(Box::pin(Ready(steps)))
}

/// An iterator as a stream that never yields, so that a short path is encoded as one frame.
struct Ready<I>(I);

impl<I: Iterator + Unpin> tokio_stream::Stream for Ready<I> {
    type Item = I::Item;

    fn poll_next(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<I::Item>> {
        Poll::Ready(self.0.next())
    }
}
