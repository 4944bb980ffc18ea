//! One call, from its headers to its trailers.

mod clock;
mod headers;
mod peer;
mod prefix;
mod request_body;
mod response_body;
mod rpc;
mod translation;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use http::HeaderMap;
use parking_lot::Mutex;
use tonic::{Code, Status};
use tracing::Span;

pub(super) use headers::GRPC_TIMEOUT;
pub(super) use peer::Peer;
pub(super) use prefix::{PREFIX_BYTES, Prefix};
pub(super) use request_body::RECEIVE_WINDOW_BYTES;
pub(super) use response_body::{SEND_BUFFER_BYTES, supervise};
pub(super) use rpc::Rpc;
pub(super) use translation::{Dialect, Format, GRPC_ACCEPT_ENCODING, GRPC_ENCODING, Translation};

use clock::CallClock;

use super::status::code_name;
use crate::request::outcome_name;
use crate::service::{CallLabels, Held, Service};
use crate::solver::Outcome;

/// What is known of a call. Handlers find it in the request's extensions.
#[derive(Debug)]
pub(super) struct Call {
    pub service: Arc<Service>,
    pub rpc: Rpc,
    pub clock: CallClock,
    /// Carries `traceparent` to whatever the solver logs.
    pub span: Span,
    traceparent: Option<String>,
    outcome: OnceLock<&'static str>,
    used_a_worker: AtomicBool,
    /// The size of its largest request message so far, and the memory for that.
    request_memory: Mutex<(usize, Option<Held>)>,
}

impl Call {
    pub fn new(service: Arc<Service>, path: &str, headers: &HeaderMap) -> Arc<Self> {
        let traceparent = headers::traceparent(headers);
        let (timeout, max_time_limit) = (headers::timeout(headers), service.limits.max_time_limit);
        Arc::new(Self {
            service,
            rpc: Rpc::of_path(path),
            clock: CallClock { arrival: Instant::now(), timeout, max_time_limit },
            span: traceparent
                .map_or_else(Span::none, |traceparent| tracing::error_span!("call", traceparent)),
            traceparent: traceparent.map(str::to_owned),
            outcome: OnceLock::new(),
            used_a_worker: AtomicBool::new(false),
            request_memory: Mutex::default(),
        })
    }

    /// Waits until the call must end with `DEADLINE_EXCEEDED`.
    pub async fn past_deadline(&self) {
        let Some(deadline) = self.clock.deadline() else { return std::future::pending().await };
        tokio::time::sleep_until(deadline.into()).await;
    }

    /// Sets the `outcome` of its metrics and its log line.
    pub fn set_outcome(&self, outcome: Outcome) {
        self.outcome.get_or_init(|| outcome_name(outcome));
    }

    pub fn note_worker(&self) {
        self.used_a_worker.store(true, Relaxed);
    }
}

/// Counts a call as open on its connection. Dropping it puts the call in the metrics and the log.
#[derive(Debug)]
pub(super) struct OpenCall {
    pub call: Arc<Call>,
    pub peer: Arc<Peer>,
    code: Option<Code>,
    error: Option<Status>,
}

impl OpenCall {
    pub fn new(call: Arc<Call>, peer: Arc<Peer>) -> Self {
        peer.open_call();
        Self { call, peer, code: None, error: None }
    }

    /// Ends the call with the status in `trailers`.
    pub fn finish(mut self, trailers: &HeaderMap) {
        self.code = Some(
            trailers.get(Status::GRPC_STATUS).map_or(Code::Unknown, |code| Code::from_bytes(code.as_bytes())),
        );
        if self.code != Some(Code::Ok) {
            self.error = Status::from_header_map(trailers);
        }
    }
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        let Self { call, peer, .. } = self;
        let unfinished = || if std::thread::panicking() { Code::Internal } else { Code::Cancelled };
        let code = self.code.unwrap_or_else(unfinished);
        let now = Instant::now();
        peer.close_call(now);

        let outcome = call.outcome.get().copied();
        let labels =
            CallLabels { rpc: call.rpc.name(), code: code_name(code), outcome: outcome.unwrap_or("none") };
        let elapsed = now - call.clock.arrival;
        call.service.metrics.count_call(labels, elapsed);

        macro_rules! log {
            ($level:ident) => {
                // Text goes in fields, which are quoted and escaped, so a caller cannot forge a line.
                tracing::$level!(
                    parent: None,
                    rpc = labels.rpc,
                    code = labels.code,
                    outcome,
                    seconds = elapsed.as_secs_f64(),
                    peer = %peer.address,
                    traceparent = call.traceparent.as_deref(),
                    error = self.error.as_ref().map(Status::message),
                    "call finished"
                )
            };
        }
        // A line costs as much as a call that is answered in place, so those are left to the metrics.
        if code != Code::Ok || call.traceparent.is_some() || call.used_a_worker.load(Relaxed) {
            log!(info);
        } else {
            log!(debug);
        }
    }
}
