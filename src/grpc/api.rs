//! What every call passes on its way to a handler: the token check, the limits and the deadline.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use http::header::AUTHORIZATION;
use http::{HeaderMap, Request, Response, StatusCode};
use tonic::Status;
use tonic::body::Body;
use tonic::service::Routes;
use tonic_health::pb::health_server::HealthServer;
use tonic_health::server::{HealthReporter, HealthService};
use tower::Service as _;
use tracing::Instrument;

use super::call::{Call, OpenCall, Peer, RequestBody, Rpc, supervise};
use super::handlers::Handlers;
use super::proto::{self, solver_service_server::SolverServiceServer};
use crate::service::{Refusal, Service, Tokens};

/// Health needs no token, so it takes no more than a service's name.
const MAX_HEALTH_REQUEST_BYTES: usize = 1024;

/// All the gRPC services together. A request must carry its [`Peer`].
#[derive(Clone, Debug)]
pub(super) struct Api {
    service: Arc<Service>,
    tokens: Option<Arc<Tokens>>,
    routes: Routes,
}

impl Api {
    pub fn new(
        service: Arc<Service>,
        tokens: Option<Tokens>,
        health: HealthReporter,
    ) -> anyhow::Result<Self> {
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(proto::DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
                .include_reflection_service(false)
                .register_encoded_file_descriptor_set(tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET)
                .register_encoded_file_descriptor_set(tonic_reflection::pb::v1alpha::FILE_DESCRIPTOR_SET)
                // With these, grpcurl can print the details of an error.
                .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
        };
        let health = HealthServer::new(HealthService::from_health_reporter(health));
        // `RequestBody` limits a message's size, with an error that names the flag.
        let routes = Routes::new(SolverServiceServer::new(Handlers).max_decoding_message_size(usize::MAX))
            .add_service(health.max_decoding_message_size(MAX_HEALTH_REQUEST_BYTES))
            .add_service(reflection().build_v1()?)
            .add_service(reflection().build_v1alpha()?);
        Ok(Self { service, tokens: tokens.map(Arc::new), routes: routes.prepare() })
    }

    fn admit(&self, rpc: Rpc, peer: &Peer, headers: &HeaderMap) -> Result<(), Refusal> {
        let limits = &self.service.limits;
        let lacks_token = |tokens: &Arc<Tokens>| {
            !headers.get(AUTHORIZATION).is_some_and(|header| tokens.admit(header.as_bytes()))
        };
        if rpc == Rpc::Health {
            // A full server is still alive, and its probe must see that.
            Ok(())
        } else if self.tokens.as_ref().is_some_and(lacks_token) {
            Err(Refusal::BadToken)
        } else if self.service.lifecycle.is_stopping() {
            Err(Refusal::Stopping)
        } else if peer.is_surplus {
            Err(Refusal::TooManyConnections(limits.max_connections))
        } else if peer.open_calls() >= limits.max_streams {
            Err(Refusal::TooManyStreams(limits.max_streams))
        } else {
            Ok(())
        }
    }

    pub async fn answer(mut self, mut request: Request<Body>) -> Response<Body> {
        let Some(peer) = request.extensions_mut().remove::<Arc<Peer>>() else {
            return Status::from(Refusal::Panicked).into_http();
        };
        let call = Call::new(Arc::clone(&self.service), request.uri().path(), request.headers());
        let admitted = self.admit(call.rpc, &peer, request.headers());
        let open = OpenCall::new(Arc::clone(&call), peer);
        if let Err(refusal) = admitted {
            return finish(refuse(refusal), open);
        }

        request.extensions_mut().insert(Arc::clone(&call));
        let request = request.map(|body| RequestBody::new(body, Arc::clone(&call)));
        let handled = async {
            let response = tokio::select! {
                biased;
                Ok(response) = self.routes.call(request) => response,
                () = call.past_deadline() => refuse(Refusal::PastDeadline),
            };
            finish(response, open)
        };
        let guarded = AssertUnwindSafe(handled.instrument(call.span.clone())).catch_unwind();
        guarded.await.unwrap_or_else(|_| refuse(Refusal::Panicked))
    }
}

fn refuse(refusal: Refusal) -> Response<Body> {
    Status::from(refusal).into_http()
}

fn finish(mut response: Response<Body>, open: OpenCall) -> Response<Body> {
    let Some(code) = response.headers().get(Status::GRPC_STATUS) else {
        return response.map(|body| supervise(body, open));
    };
    if tonic::Code::from_bytes(code.as_bytes()) == tonic::Code::Unavailable {
        // gRPC clients read this as UNAVAILABLE too, and a proxy can see that it may try another replica.
        *response.status_mut() = StatusCode::SERVICE_UNAVAILABLE;
    }
    open.finish(response.headers());
    response
}
