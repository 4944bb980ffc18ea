//! One connection, from its first byte until it is idle or old, or the server stops.

use std::hash::{BuildHasher, RandomState};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use http::Request;
use hyper::body::Incoming;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tonic::body::Body;

use super::linger::Lingering;
use super::{Credentials, Listener};
use crate::grpc::call::{Delivery, Peer, RECEIVE_WINDOW_BYTES, SEND_BUFFER_BYTES};
use crate::grpc::tls_faults::in_plain_words;
use crate::grpc::web::Web;
use crate::service::Service;

/// How many connections past the limit are kept, and for how long, to be told of it. More are just closed.
const MAX_SURPLUS: usize = 64;
const SURPLUS_TIME: Duration = Duration::from_secs(1);

/// How long a connection that was asked to close is kept when it has nothing left to read.
const CLOSING_TIME: Duration = Duration::from_secs(1);

/// How far a connection's age may be from `--max-connection-age`, so that clients do not all reconnect at once.
const AGE_JITTER: f64 = 0.1;

/// Pings find a peer that vanished while a stream was open.
const PING_INTERVAL: Duration = Duration::from_secs(60);

/// Batches that wait for a thread each fill a stream's window, and must not fill the connection's.
const CONNECTION_WINDOW_BYTES: usize = 64 * RECEIVE_WINDOW_BYTES;

pub(super) struct Connections {
    service: Arc<Service>,
    credentials: Arc<Credentials>,
    http: auto::Builder<TokioExecutor>,
    front: Web,
}

impl Connections {
    pub fn new(service: Arc<Service>, credentials: Arc<Credentials>, front: Web) -> Arc<Self> {
        // At HTTP/2's limit a client just waits. That limit is set above ours, so the client gets our error.
        let streams = 2 * service.limits.max_streams + 16;
        let mut http = auto::Builder::new(TokioExecutor::new());
        http.http1().max_buf_size(SEND_BUFFER_BYTES);
        http.http2()
            .timer(TokioTimer::new())
            .keep_alive_interval(PING_INTERVAL)
            .keep_alive_timeout(PING_INTERVAL)
            .max_concurrent_streams(streams)
            // A caller may cancel all its calls at once.
            .max_pending_accept_reset_streams(streams as usize)
            .initial_stream_window_size(RECEIVE_WINDOW_BYTES as u32)
            .initial_connection_window_size(CONNECTION_WINDOW_BYTES as u32)
            .max_send_buf_size(SEND_BUFFER_BYTES);
        Arc::new(Self { service, credentials, http, front })
    }

    /// Gives a clone of `open` to each connection that a stopping server should wait for. Dropping this
    /// future cuts every connection.
    pub async fn accept_all(self: Arc<Self>, listener: Listener, open: mpsc::Sender<()>) {
        let regular = Arc::new(Semaphore::new(self.service.limits.max_connections as usize));
        let surplus = Arc::new(Semaphore::new(MAX_SURPLUS));
        let (mut open, mut tasks) = (Some(open), JoinSet::new());
        loop {
            // A stopping server still accepts, so that probes hear NOT_SERVING and callers UNAVAILABLE.
            let (socket, address) = tokio::select! {
                biased;
                () = self.service.lifecycle.stopping(), if open.is_some() => {
                    open = None;
                    continue;
                }
                Some(_) = tasks.join_next() => continue,
                accepted = listener.accept() => accepted,
            };
            let room = Arc::clone(&regular).try_acquire_owned();
            let is_surplus = room.is_err();
            let Ok(room) = room.or_else(|_| Arc::clone(&surplus).try_acquire_owned()) else { continue };
            let (this, peer) = (Arc::clone(&self), Arc::new(Peer::new(address, is_surplus, open.clone())));
            tasks.spawn(async move {
                let _room = room;
                this.service.metrics.connections.inc();
                if is_surplus {
                    let _ = timeout(SURPLUS_TIME, this.serve(socket, peer)).await;
                } else {
                    this.serve(socket, peer).await;
                }
                this.service.metrics.connections.dec();
            });
        }
    }

    async fn serve(&self, socket: TcpStream, peer: Arc<Peer>) {
        let Some(tls) = self.credentials.tls() else { return Box::pin(self.speak_http(socket, peer)).await };
        let handshake = tokio::select! {
            handshake = Box::pin(tls.accept(socket)) => handshake,
            () = self.time_to_close(&peer) => return,
        };
        match handshake {
            Ok(stream) => Box::pin(self.speak_http(stream, peer)).await,
            // A probe that only opens the port ends like this.
            Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {}
            Err(error) => {
                tracing::info!(peer = %peer.address, error = in_plain_words(&error.to_string()), "TLS handshake failed");
            }
        }
    }

    async fn speak_http(
        &self,
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        peer: Arc<Peer>,
    ) {
        let answer = hyper::service::service_fn(|mut request: Request<Incoming>| {
            peer.version.get_or_init(|| request.version());
            let delivery = Delivery::new(Arc::clone(&peer));
            request.extensions_mut().insert(Arc::clone(&delivery));
            let response = self.front.answer(request.map(Body::new));
            response.map(|response| delivery.follow(response)).never_error()
        });
        let stream = Lingering { stream, peer: Arc::clone(&peer) };
        let mut connection = pin!(self.http.serve_connection(TokioIo::new(stream), answer));
        let served = tokio::select! {
            served = &mut connection => served,
            () = self.time_to_close(&peer) => {
                connection.as_mut().graceful_shutdown();
                tokio::select! {
                    served = connection => served,
                    () = self.unresponsive(&peer) => Ok(()),
                }
            }
        };
        if let Err(error) = served {
            tracing::debug!(peer = %peer.address, error = error.to_string(), "connection failed");
        }
    }

    async fn time_to_close(&self, peer: &Peer) {
        // A connection that is opened during a stop stays, so that its calls can be answered UNAVAILABLE.
        let is_latecomer = self.service.lifecycle.is_stopping();
        tokio::select! {
            () = peer.idle_for(self.service.limits.idle_timeout) => {}
            () = peer.retired() => {}
            () = self.grown_old(peer) => {}
            () = self.service.lifecycle.stopping(), if !is_latecomer => {}
        }
    }

    async fn grown_old(&self, peer: &Peer) {
        let Some(age) = self.service.limits.max_connection_age else { return std::future::pending().await };
        let age = jittered(age);
        sleep(age).await;
        // Before its first request, a connection can only be closed abruptly.
        while peer.version.get().is_none() {
            sleep(age).await;
        }
    }

    /// Waits until a peer that was asked to close has had the time to read all that it was sent.
    async fn unresponsive(&self, peer: &Peer) {
        sleep(CLOSING_TIME).await;
        while peer.idle_time() < CLOSING_TIME || peer.may_be_reading(self.service.limits.stall_timeout) {
            sleep(CLOSING_TIME / 4).await;
        }
    }
}

fn jittered(age: Duration) -> Duration {
    // Each of these states has keys of its own.
    let random = RandomState::new().hash_one(()) as f64 / u64::MAX as f64;
    age.mul_f64(1.0 + AGE_JITTER * (2.0 * random - 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ages_spread_over_a_tenth_either_way() {
        let mut ages: Vec<_> = (0..1000).map(|_| jittered(Duration::from_secs(100)).as_secs()).collect();
        ages.sort_unstable();
        assert!(matches!(ages[..], [90..=91, .., 108..=110]), "{ages:?}");
    }
}
