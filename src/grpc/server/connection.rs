//! One connection, from its first byte until it is idle or the server stops.

use std::net::SocketAddr;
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
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tonic::body::Body;

use super::Listener;
use crate::grpc::call::{Peer, RECEIVE_WINDOW_BYTES, SEND_BUFFER_BYTES};
use crate::grpc::web::Web;
use crate::service::Service;

/// How many connections past the limit are kept, and for how long, to be told of it. More are just closed.
const MAX_SURPLUS: usize = 64;
const SURPLUS_TIME: Duration = Duration::from_secs(1);

/// How long a connection that was asked to close is kept after its last call, for its buffers to empty.
const CLOSING_TIME: Duration = Duration::from_secs(1);

/// Pings find a peer that vanished while a stream was open.
const PING_INTERVAL: Duration = Duration::from_secs(60);

/// Batches that wait for a thread each fill a stream's window, and must not fill the connection's.
const CONNECTION_WINDOW_BYTES: usize = 64 * RECEIVE_WINDOW_BYTES;

pub(super) struct Connections {
    service: Arc<Service>,
    tls: Option<TlsAcceptor>,
    http: auto::Builder<TokioExecutor>,
    front: Web,
}

impl Connections {
    pub fn new(service: Arc<Service>, tls: Option<TlsAcceptor>, front: Web) -> Arc<Self> {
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
        Arc::new(Self { service, tls, http, front })
    }

    /// Gives a clone of `open` to each connection that a stopping server should wait for.
    pub async fn accept_all(self: Arc<Self>, listener: Listener, open: mpsc::Sender<()>) {
        let regular = Arc::new(Semaphore::new(self.service.limits.max_connections as usize));
        let surplus = Arc::new(Semaphore::new(MAX_SURPLUS));
        let mut open = Some(open);
        loop {
            // A stopping server still accepts, so that probes hear NOT_SERVING and callers UNAVAILABLE.
            let (socket, address) = tokio::select! {
                biased;
                () = self.service.lifecycle.stopping(), if open.is_some() => {
                    open = None;
                    continue;
                }
                accepted = listener.accept() => accepted,
            };
            let room = Arc::clone(&regular).try_acquire_owned();
            let is_surplus = room.is_err();
            let Ok(room) = room.or_else(|_| Arc::clone(&surplus).try_acquire_owned()) else { continue };
            let (this, open) = (Arc::clone(&self), open.clone());
            tokio::spawn(async move {
                let _held = (room, open);
                this.service.metrics.connections.inc();
                if is_surplus {
                    let _ = timeout(SURPLUS_TIME, this.serve(socket, address, true)).await;
                } else {
                    this.serve(socket, address, false).await;
                }
                this.service.metrics.connections.dec();
            });
        }
    }

    async fn serve(&self, socket: TcpStream, address: SocketAddr, is_surplus: bool) {
        let peer = Arc::new(Peer::new(address, is_surplus));
        let Some(tls) = &self.tls else { return Box::pin(self.speak_http(socket, peer)).await };
        let handshake = tokio::select! {
            handshake = Box::pin(tls.accept(socket)) => handshake,
            () = self.time_to_close(&peer) => return,
        };
        match handshake {
            Ok(stream) => Box::pin(self.speak_http(stream, peer)).await,
            // A probe that only opens the port ends like this.
            Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {}
            Err(error) => tracing::info!(peer = %address, error = error.to_string(), "TLS handshake failed"),
        }
    }

    async fn speak_http(
        &self,
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        peer: Arc<Peer>,
    ) {
        let answer = hyper::service::service_fn(|mut request: Request<Incoming>| {
            request.extensions_mut().insert(Arc::clone(&peer));
            self.front.answer(request.map(Body::new)).never_error()
        });
        let mut connection = pin!(self.http.serve_connection(TokioIo::new(stream), answer));
        let served = tokio::select! {
            served = &mut connection => served,
            () = self.time_to_close(&peer) => {
                connection.as_mut().graceful_shutdown();
                let unresponsive = async {
                    sleep(CLOSING_TIME).await;
                    peer.idle_for(CLOSING_TIME).await;
                };
                tokio::select! {
                    served = connection => served,
                    () = unresponsive => Ok(()),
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
            () = self.service.lifecycle.stopping(), if !is_latecomer => {}
        }
    }
}
