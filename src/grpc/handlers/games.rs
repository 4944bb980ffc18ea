//! `Hint`, `Verify`, `ListSolutions` and `Scramble`.

use std::sync::Arc;

use prost::Message;
use tonic::Status;

use super::search::{count_nodes, is_final};
use crate::grpc::call::Call;
use crate::grpc::convert::Unary;
use crate::grpc::proto;
use crate::request::{HintQuery, ListingQuery, Operation, ScrambleQuery, VerifyQuery};
use crate::service::{Job, TurnResult};
use crate::solver::Solution;

/// A job's effort is counted in moves of its solution. Checking this many bytes counts as one move.
const ATTEMPT_BYTES_PER_EFFORT: usize = 1000;
/// Scrambling this many cells counts as one move too.
const CELLS_PER_EFFORT: usize = 100;

pub(super) async fn hint(
    call: Arc<Call>,
    request: proto::HintRequest,
) -> Result<proto::HintResponse, Status> {
    let hint = HintQuery::read_request(request, call.clock.max_time_limit)?;
    answer(&call, call.job_for(&hint.0), hint, |hint| (Some(&hint.solution), hint.complete)).await
}

pub(super) async fn verify(
    call: Arc<Call>,
    request: proto::VerifyRequest,
) -> Result<proto::VerifyResponse, Status> {
    let verify = VerifyQuery::read_request(request, call.clock.max_time_limit)?;
    let job = call.job_for(&verify.query);
    let effort = verify.moves.len() / ATTEMPT_BYTES_PER_EFFORT + if verify.compare { job.effort } else { 0 };
    answer(&call, Job { effort, ..job }, verify, |check| {
        (check.best(), check.best().map(Solution::outcome).is_none_or(is_final))
    })
    .await
}

pub(super) async fn list_solutions(
    call: Arc<Call>,
    request: proto::ListSolutionsRequest,
) -> Result<proto::ListSolutionsResponse, Status> {
    let list = ListingQuery::read_request(request, call.clock.max_time_limit)?;
    answer(&call, call.job_for(&list.query), list, |list| (Some(&list.proof), list.total.is_some())).await
}

pub(super) async fn scramble(
    call: Arc<Call>,
    request: proto::ScrambleRequest,
) -> Result<proto::ScrambleResponse, Status> {
    let scramble = ScrambleQuery::read_request(request, call.clock.max_time_limit)?;
    let (shape, options) = (scramble.goal.shape(), &scramble.options);
    let uniform = if options.with_moves { shape.cells() } else { shape.cells() / CELLS_PER_EFFORT };
    let length = options.distance.or(options.min_distance.max(options.max_distance)).or(options.walk);
    let effort = options.count.saturating_mul(length.unwrap_or(uniform));
    let job = Job { yields_after: None, ..call.clock.job(call.rpc, scramble.options(), shape, effort) };
    answer(&call, job, scramble, |scrambles| (None, scrambles.complete)).await
}

/// Gives the search behind an answer, for the metrics, and says whether the answer is final.
type Review<Answer> = fn(&Answer) -> (Option<&Solution>, bool);

/// Runs `operation` on a worker, which also writes the response, as that may be long.
async fn answer<O: Unary + Send + Sync + 'static>(
    call: &Call,
    job: Job,
    operation: O,
    review: Review<O::Answer>,
) -> Result<O::Response, Status> {
    let answered = call.run(job, move |service, options, _| match operation.run(&service.solver, options) {
        Ok(answer) => {
            let ((search, is_final), response) = (review(&answer), operation.write_response(&answer));
            let outcome = search.inspect(|search| count_nodes(service, search)).map(Solution::outcome);
            TurnResult { is_final, bytes: response.encoded_len(), answer: Ok((response, outcome)) }
        }
        Err(error) => TurnResult { is_final: true, bytes: 0, answer: Err(error) },
    });
    let (response, outcome) = answered.await??;
    outcome.inspect(|&outcome| call.set_outcome(outcome));
    Ok(response)
}
