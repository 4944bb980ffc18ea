//! One call, from its headers to its trailers.

mod clock;
mod delivery;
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

pub(super) use delivery::Delivery;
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
use crate::service::{CallLabels, Held, Phase, Service};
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

    /// Reports a call that lost its stream or its connection before the end of its reply.
    fn report_cut_off(&self, peer: &Peer) {
        if self.service.lifecycle.phase() == Phase::Stopped {
            self.report(peer, Code::Unavailable, Some("the call was cut off by the end of --drain"));
        } else {
            self.report(peer, Code::Cancelled, None);
        }
    }

    /// Puts the call in the metrics and the log.
    fn report(&self, peer: &Peer, code: Code, error: Option<&str>) {
        let outcome = self.outcome.get().copied();
        let labels =
            CallLabels { rpc: self.rpc.name(), code: code_name(code), outcome: outcome.unwrap_or("none") };
        let elapsed = self.clock.arrival.elapsed();
        self.service.metrics.count_call(labels, elapsed);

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
                    traceparent = self.traceparent.as_deref(),
                    error,
                    "call finished"
                )
            };
        }
        // A line costs as much as a call that is answered in place, so those are left to the metrics.
        if code != Code::Ok || self.traceparent.is_some() || self.used_a_worker.load(Relaxed) {
            log!(info);
        } else {
            log!(debug);
        }
    }
}

/// Counts a call as open on its connection. Dropping it reports the call, or leaves one that is `OK` to its
/// [`Delivery`].
#[derive(Debug)]
pub(super) struct OpenCall {
    pub call: Arc<Call>,
    pub delivery: Arc<Delivery>,
    code: Option<Code>,
    error: Option<Status>,
}

impl OpenCall {
    pub fn new(call: Arc<Call>, delivery: Arc<Delivery>) -> Self {
        delivery.peer.open_call();
        if call.rpc.streams_replies() {
            delivery.note_stream();
        }
        Self { call, delivery, code: None, error: None }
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
        let (call, peer) = (&self.call, &self.delivery.peer);
        peer.close_call();
        match self.code {
            Some(Code::Ok) => self.delivery.report_when_sent(Arc::clone(call)),
            None if std::thread::panicking() => call.report(peer, Code::Internal, None),
            None => call.report_cut_off(peer),
            Some(code) => call.report(peer, code, self.error.as_ref().map(Status::message)),
        }
    }
}
