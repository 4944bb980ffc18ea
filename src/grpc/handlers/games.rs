//! `Hint`, `Verify`, `ListSolutions` and `Scramble`.

use std::sync::Arc;

use prost::Message;
use tonic::Status;

use super::search::{count_nodes, is_final, outcome_name};
use crate::grpc::call::Call;
use crate::grpc::convert::{FieldError, Query, ScrambleQuery, read_listing_limit};
use crate::grpc::proto;
use crate::service::{Attempt, Job};
use crate::solver::{Outcome, Solution};

/// A response or a fault in the request, and the outcome for the metrics.
type Answer<T> = Result<(T, Option<Outcome>), FieldError>;

pub(super) async fn hint(
    call: Arc<Call>,
    request: proto::HintRequest,
) -> Result<proto::HintResponse, Status> {
    let query = call.read(&request)?;
    let answer = call.run(call.job_for(&query), move |service, options, _| {
        let hint = service.solver.hint(&query.puzzle, options);
        count_nodes(service, &hint.solution);
        attempt(Ok((query.hint_response(&hint), Some(hint.solution.outcome()))), hint.complete)
    });
    reply(&call, answer.await?)
}

pub(super) async fn verify(
    call: Arc<Call>,
    request: proto::VerifyRequest,
) -> Result<proto::VerifyResponse, Status> {
    let query = call.read(&request)?;
    let proto::VerifyRequest { moves, compare, .. } = request;
    let job = call.job_for(&query);
    let job = Job { effort: moves.len() / 1000 + if compare { job.effort } else { 0 }, ..job };
    let answer = call.run(job, move |service, options, _| {
        let query = Query { options: options.clone(), ..query.clone() };
        let verification = query.verify(&service.solver, &moves, compare);
        let best = verification.as_ref().ok().and_then(|verification| verification.best.as_ref());
        let outcome = best.inspect(|best| count_nodes(service, best)).map(Solution::outcome);
        let answer = verification.map(|verification| (query.verify_response(&verification), outcome));
        attempt(answer, outcome.is_none_or(is_final))
    });
    reply(&call, answer.await?)
}

pub(super) async fn list_solutions(
    call: Arc<Call>,
    mut request: proto::ListSolutionsRequest,
) -> Result<proto::ListSolutionsResponse, Status> {
    // It needs a proof, and so has a proof's default time limit.
    request.options.get_or_insert_default().require_optimal = true;
    let (query, limit) = (call.read(&request)?, read_listing_limit(request.limit)?);
    let answer = call.run(call.job_for(&query), move |service, options, _| {
        let listing = service.solver.list_solutions(&query.puzzle, options, query.convention, limit);
        count_nodes(service, &listing.proof);
        attempt(Ok((query.listing_response(&listing), Some(listing.outcome))), listing.total.is_some())
    });
    reply(&call, answer.await?)
}

pub(super) async fn scramble(
    call: Arc<Call>,
    request: proto::ScrambleRequest,
) -> Result<proto::ScrambleResponse, Status> {
    let query = ScrambleQuery::read(&request, call.service.limits.max_time_limit)?;
    let (shape, options) = (query.goal.shape(), &query.options);
    let effort = options.count.saturating_mul(options.distance.unwrap_or(shape.cells() / 100));
    let job = Job { yields_after: None, ..call.job(&options.search, shape, effort) };
    let answer = call.run(job, move |service, options, _| {
        let mut query = query.clone();
        query.options.search = options.clone();
        let response = query.answer(&service.solver);
        let is_complete = response.as_ref().is_ok_and(|response| response.complete());
        attempt(response.map(|response| (response, None)), is_complete)
    });
    reply(&call, answer.await?)
}

fn attempt<T: Message>(answer: Answer<T>, is_final: bool) -> Attempt<Answer<T>> {
    let bytes = answer.as_ref().map_or(0, |(response, _)| response.encoded_len());
    Attempt { is_final: is_final || answer.is_err(), bytes, answer }
}

fn reply<T>(call: &Call, answer: Answer<T>) -> Result<T, Status> {
    let (response, outcome) = answer?;
    if let Some(outcome) = outcome {
        call.set_outcome(outcome_name(outcome));
    }
    Ok(response)
}
