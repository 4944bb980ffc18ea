//! The RPCs of `SolverService`, and of the health service.

mod batch;
mod games;
mod health;
mod info;
mod progress;
mod search;
mod solve;

use std::pin::Pin;
use std::sync::Arc;

use tokio_stream::Stream;
use tonic::{Request, Response, Status, Streaming};

pub(super) use health::HealthHandlers;

use super::call::Call;
use super::codec::Encoded;
use super::proto::{self, solver_service_server::SolverService};
use crate::service::Refusal;

type Reply<T> = Result<Response<T>, Status>;
type Messages<T> = Pin<Box<dyn Stream<Item = Result<T, Status>> + Send>>;

/// It has no state: each request carries its [`Call`].
#[derive(Debug)]
pub(super) struct Handlers;

/// Gives a handler its call and its message.
async fn handle<In, Out>(
    request: Request<In>,
    handler: impl AsyncFnOnce(Arc<Call>, In) -> Result<Out, Status>,
) -> Reply<Out> {
    let (_, mut extensions, message) = request.into_parts();
    let call = extensions.remove::<Arc<Call>>().ok_or(Refusal::Panicked)?;
    handler(call, message).await.map(Response::new)
}

#[tonic::async_trait]
impl SolverService for Handlers {
    type SolvePathStream = Messages<Encoded>;
    type SolveProgressStream = Messages<proto::SolveProgressResponse>;
    type SolveBatchStream = Messages<proto::SolveBatchResponse>;

    async fn solve(&self, request: Request<proto::SolveRequest>) -> Reply<proto::SolveResponse> {
        handle(request, solve::solve).await
    }

    async fn solve_path(&self, request: Request<proto::SolvePathRequest>) -> Reply<Self::SolvePathStream> {
        handle(request, solve::solve_path).await
    }

    async fn solve_progress(
        &self,
        request: Request<proto::SolveProgressRequest>,
    ) -> Reply<Self::SolveProgressStream> {
        handle(request, progress::solve_progress).await
    }

    async fn solve_batch(
        &self,
        request: Request<Streaming<proto::SolveBatchRequest>>,
    ) -> Reply<Self::SolveBatchStream> {
        let (name, on) = proto::HEARTBEAT;
        let has_heartbeat = request.metadata().get(name).is_some_and(|value| value == on);
        handle(request, move |call, requests| batch::solve_batch(call, requests, has_heartbeat)).await
    }

    async fn hint(&self, request: Request<proto::HintRequest>) -> Reply<proto::HintResponse> {
        handle(request, games::hint).await
    }

    async fn verify(&self, request: Request<proto::VerifyRequest>) -> Reply<proto::VerifyResponse> {
        handle(request, games::verify).await
    }

    async fn list_solutions(
        &self,
        request: Request<proto::ListSolutionsRequest>,
    ) -> Reply<proto::ListSolutionsResponse> {
        handle(request, games::list_solutions).await
    }

    async fn scramble(&self, request: Request<proto::ScrambleRequest>) -> Reply<proto::ScrambleResponse> {
        handle(request, games::scramble).await
    }

    async fn get_server_info(
        &self,
        request: Request<proto::GetServerInfoRequest>,
    ) -> Reply<proto::GetServerInfoResponse> {
        handle(request, info::get_server_info).await
    }
}
