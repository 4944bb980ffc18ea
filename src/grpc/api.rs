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
use tonic_health::server::HealthReporter;
use tower::Service as _;
use tracing::Instrument;

use super::call::{Call, Delivery, Dialect, OpenCall, Peer, Rpc, Translation, supervise};
use super::handlers::{Handlers, HealthHandlers};
use super::proto::solver_service_server::SolverServiceServer;
use super::schema;
use crate::service::{Refusal, Service, Tokens};

/// All the gRPC services together. A request must carry its [`Delivery`].
#[derive(Clone, Debug)]
pub(super) struct Api {
    service: Arc<Service>,
    tokens: Option<Arc<Tokens>>,
    routes: Routes,
}

impl Api {
    pub fn new(
        service: Arc<Service>,
        tokens: Option<Arc<Tokens>>,
        health: HealthReporter,
    ) -> anyhow::Result<Self> {
        let reflection = || {
            let builder = tonic_reflection::server::Builder::configure().include_reflection_service(false);
            schema::FILES
                .into_iter()
                .fold(builder, |builder, files| builder.register_encoded_file_descriptor_set(files))
        };
        // `RequestBody` limits a message's size, with an error that names the flag.
        let routes = Routes::new(SolverServiceServer::new(Handlers).max_decoding_message_size(usize::MAX))
            .add_service(HealthServer::new(HealthHandlers::new(health)))
            .add_service(reflection().build_v1()?)
            .add_service(reflection().build_v1alpha()?);
        Ok(Self { service, tokens, routes: routes.prepare() })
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

    /// `dialect` is an error if the call's own protocol finds fault with it. It is then counted and logged as refused.
    pub async fn answer(
        mut self,
        mut request: Request<Body>,
        dialect: Result<Dialect, Status>,
    ) -> Response<Body> {
        let Some(delivery) = request.extensions_mut().remove::<Arc<Delivery>>() else {
            return Status::from(Refusal::Panicked).into_http();
        };
        let call = Call::new(Arc::clone(&self.service), request.uri().path(), request.headers());
        let admitted = self.admit(call.rpc, &delivery.peer, request.headers());
        let open = OpenCall::new(Arc::clone(&call), delivery);
        let dialect = admitted.map_err(Status::from).and(dialect);
        let translation = match dialect.and_then(|dialect| Translation::new(dialect, &mut request)) {
            Ok(translation) => translation,
            Err(status) => return finish(status.into_http(), open),
        };

        request.extensions_mut().insert(Arc::clone(&call));
        let request = request.map(|body| translation.request(body, Arc::clone(&call)));
        let handled = async {
            let response = tokio::select! {
                biased;
                Ok(response) = self.routes.call(request) => translation.response(response),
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
        let (head, body) = response.into_parts();
        return supervise(body, open).map_or_else(refuse, |body| Response::from_parts(head, body));
    };
    if tonic::Code::from_bytes(code.as_bytes()) == tonic::Code::Unavailable {
        // gRPC clients read this as UNAVAILABLE too, and a proxy can see that it may try another replica.
        *response.status_mut() = StatusCode::SERVICE_UNAVAILABLE;
    }
    open.finish(response.headers());
    response
}
