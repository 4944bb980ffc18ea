//! The metrics port: plain HTTP, with no TLS and no token, so that any scraper or probe can reach it.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{HeaderValue, Response, StatusCode};
use http_body_util::Full;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::task::{AbortHandle, spawn};

use super::Listener;
use crate::service::{Phase, Service};

const MAX_CONNECTIONS: usize = 64;
const CONNECTION_TIME: Duration = Duration::from_secs(10);
const MAX_REQUEST_BYTES: usize = 16 << 10;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

pub(super) async fn serve(listener: Listener, service: Arc<Service>) {
    let mut connections = VecDeque::<AbortHandle>::new();
    loop {
        let (socket, _) = listener.accept().await;
        // The oldest makes way, so silent sockets cannot keep a probe out.
        connections.retain(|connection| !connection.is_finished());
        if connections.len() >= MAX_CONNECTIONS {
            connections.drain(..1).for_each(|oldest| oldest.abort());
        }
        let service = Arc::clone(&service);
        let answer = service_fn(move |request| {
            std::future::ready(Ok::<_, Infallible>(page(&service, request.uri().path())))
        });
        let connection = http1::Builder::new()
            .keep_alive(false)
            .max_buf_size(MAX_REQUEST_BYTES)
            .serve_connection(TokioIo::new(socket), answer);
        connections.push_back(spawn(tokio::time::timeout(CONNECTION_TIME, connection)).abort_handle());
    }
}

fn page(service: &Service, path: &str) -> Response<Full<Bytes>> {
    let (status, content_type, text) = match (path, service.lifecycle.phase()) {
        ("/metrics", _) => (StatusCode::OK, OPEN_METRICS, service.report_metrics()),
        ("/healthz", Phase::Serving) => (StatusCode::OK, PLAIN_TEXT, "SERVING\n".into()),
        ("/healthz", _) => (StatusCode::SERVICE_UNAVAILABLE, PLAIN_TEXT, "NOT_SERVING\n".into()),
        _ => (StatusCode::NOT_FOUND, PLAIN_TEXT, "this port serves /metrics and /healthz\n".into()),
    };
    let mut response = Response::new(Full::from(text));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
