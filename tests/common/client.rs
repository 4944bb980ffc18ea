//! A gRPC client as users would generate it. It keeps no timer of its own, so every status is the server's.

use std::time::{Duration, Instant};

use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use tonic::{Request, Status, Streaming};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::common::{PATIENCE, Server};

/// The generated messages and client.
#[allow(clippy::all, missing_docs, reason = "generated code")]
pub mod pb {
    tonic::include_proto!("tilepath.v1");
}

/// One HTTP/2 connection, opened at its first call. Clones share it.
pub type Connection = hyper_util::client::legacy::Client<HttpConnector, tonic::body::Body>;
/// The client of `SolverService`.
pub type Client = pb::solver_service_client::SolverServiceClient<Connection>;

/// Each stream buffers little, so one that is not read soon stalls, and it stalls no other.
pub fn connection() -> Connection {
    let mut connector = HttpConnector::new();
    connector.set_nodelay(true);
    hyper_util::client::legacy::Client::builder(TokioExecutor::new())
        .http2_only(true)
        .http2_initial_stream_window_size(64 << 10)
        .http2_initial_connection_window_size(1 << 30)
        .build(connector)
}

/// A client with a connection of its own.
pub fn connect(server: &Server) -> Client {
    Client::with_origin(connection(), server.url().parse().unwrap()).max_decoding_message_size(usize::MAX)
}

/// A client of the health service, with a connection of its own.
pub fn health_client(server: &Server) -> HealthClient<Connection> {
    HealthClient::with_origin(connection(), server.url().parse().unwrap())
}

/// The whole server's health.
pub async fn health(client: &mut HealthClient<Connection>) -> ServingStatus {
    client.check(HealthCheckRequest::default()).await.unwrap().into_inner().status()
}

/// A board given as text.
pub fn text(text: &str) -> Option<pb::Board> {
    Some(pb::Board { text: text.into(), ..Default::default() })
}

/// A request to solve `start` with the default goal and options.
pub fn solving(start: pb::Board) -> pb::SolveRequest {
    pb::SolveRequest { start: Some(start), ..Default::default() }
}

/// A request with both boards as text.
pub fn between(start: &str, goal: &str) -> pb::SolveRequest {
    pb::SolveRequest { start: text(start), goal: text(goal), options: None }
}

impl pb::SolveRequest {
    /// With this time limit.
    pub fn within(mut self, limit: Duration) -> Self {
        self.options.get_or_insert_default().time_limit = Some(limit.try_into().unwrap());
        self
    }

    /// With `require_optimal`.
    pub fn proven(mut self) -> Self {
        self.options.get_or_insert_default().require_optimal = true;
        self
    }

    /// For `SolvePath`.
    pub fn path(self) -> pb::SolvePathRequest {
        pb::SolvePathRequest { start: self.start, goal: self.goal, options: self.options, omit_boards: false }
    }

    /// For `SolveProgress`.
    pub fn progress(self) -> pb::SolveProgressRequest {
        pb::SolveProgressRequest {
            start: self.start,
            goal: self.goal,
            options: self.options,
            omit_moves: false,
        }
    }

    /// For `SolveBatch`.
    pub fn item(self, id: impl ToString) -> pb::SolveBatchRequest {
        pb::SolveBatchRequest {
            start: self.start,
            goal: self.goal,
            options: self.options,
            id: id.to_string(),
        }
    }
}

/// `message` with a gRPC deadline.
pub fn with_deadline<T>(message: T, timeout: Duration) -> Request<T> {
    let mut request = Request::new(message);
    request.set_timeout(timeout);
    request
}

/// All the messages of a stream, or the status that cut it.
pub async fn read_all<T>(mut stream: Streaming<T>) -> Result<Vec<T>, Status> {
    let mut messages = Vec::new();
    while let Some(message) = stream.message().await? {
        messages.push(message);
    }
    Ok(messages)
}

/// Waits until `holds`, and fails if that never comes.
pub async fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "waited in vain until {what}");
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
}
