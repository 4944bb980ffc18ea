//! `Solve` and `SolvePath`.

use std::sync::Arc;

use tonic::Status;

use super::Messages;
use super::search::step_count;
use crate::grpc::call::Call;
use crate::grpc::codec::Encoded;
use crate::grpc::convert::{PathSteps, read_query, write_solution};
use crate::grpc::proto;

pub(super) async fn solve(
    call: Arc<Call>,
    request: proto::SolveRequest,
) -> Result<proto::SolveResponse, Status> {
    let query = read_query(request.start, request.goal, request.options, call.clock.max_time_limit)?;
    Ok(write_solution(&query, &call.solve(&query).await?))
}

/// The worker is free before the first step is sent, so a slow reader holds only the moves.
pub(super) async fn solve_path(
    call: Arc<Call>,
    request: proto::SolvePathRequest,
) -> Result<Messages<Encoded>, Status> {
    let query = read_query(request.start, request.goal, request.options, call.clock.max_time_limit)?;
    let solution = call.solve(&query).await?;
    let held = call.service.memory.hold_if_large(step_count(&solution))?;
    let steps = PathSteps::new(&query, solution, request.omit_boards).map(move |step| {
        let _held_while_streaming = &held;
        Ok(step)
    });
    // Unlike tokio's, this stream never yields, so a short path is encoded as one frame.
    Ok(Box::pin(futures_util::stream::iter(steps)))
}
