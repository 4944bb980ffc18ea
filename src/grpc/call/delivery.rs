//! Follows a reply from hyper to the socket.
//!
//! hyper takes a reply long before a slow reader has room for it, and does not say what became of it. So each
//! piece carries its [`Delivery`], and tells by what is left of it when it is dropped.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};
use http::Response;
use http::header::CONTENT_LENGTH;
use http_body::{Body as _, Frame, SizeHint};
use tonic::body::Body;
use tonic::{Code, Status};

use super::{Call, Peer};
use crate::grpc::codec::FRAME_BYTES;

/// The reply to one request, in any protocol. The request carries this in its extensions.
#[derive(Debug)]
pub(in crate::grpc) struct Delivery {
    pub peer: Arc<Peer>,
    /// The pieces that are not yet written, and one more until the body has ended.
    unsent: AtomicUsize,
    is_stream: AtomicBool,
    /// A call that is `OK` if all of its reply leaves.
    answered: OnceLock<Arc<Call>>,
}

impl Delivery {
    pub fn new(peer: Arc<Peer>) -> Arc<Self> {
        peer.open_reply();
        Arc::new(Self { peer, unsent: 1.into(), is_stream: false.into(), answered: OnceLock::new() })
    }

    /// What to give hyper in place of `response`.
    pub fn follow(self: Arc<Self>, response: Response<Body>) -> Response<FollowedBody> {
        let bytes_left =
            response.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
        let mut response = response.map(|body| FollowedBody { body, bytes_left, delivery: Some(self) });
        if response.body().is_end_stream() {
            response.body_mut().end();
        }
        response
    }

    pub(super) fn note_stream(&self) {
        self.is_stream.store(true, Relaxed);
    }

    pub(super) fn report_when_sent(&self, call: Arc<Call>) {
        self.answered.get_or_init(|| call);
    }
}

impl Drop for Delivery {
    fn drop(&mut self) {
        self.peer.close_reply();
        match (self.answered.get(), *self.unsent.get_mut()) {
            (None, _) => {}
            (Some(call), 0) => call.report(&self.peer, Code::Ok, None),
            (Some(call), _) => call.report_cut_off(&self.peer),
        }
    }
}

pub(in crate::grpc) struct FollowedBody {
    body: Body,
    /// Of a stated length. HTTP/1 does not ask for more after that.
    bytes_left: Option<usize>,
    /// Let go at the body's end, so that a gRPC call is counted before its caller has the trailers.
    delivery: Option<Arc<Delivery>>,
}

impl FollowedBody {
    fn piece(&mut self, bytes: Bytes) -> Piece {
        self.bytes_left = self.bytes_left.map(|left| left.saturating_sub(bytes.len()));
        if let Some(delivery) = &self.delivery {
            delivery.unsent.fetch_add(1, Relaxed);
        }
        Piece { is_long: bytes.len() >= FRAME_BYTES, bytes, delivery: self.delivery.clone() }
    }

    fn end(&mut self) {
        if let Some(delivery) = self.delivery.take() {
            delivery.unsent.fetch_sub(1, Relaxed);
        }
    }
}

impl http_body::Body for FollowedBody {
    type Data = Piece;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Piece>, Status>>> {
        let frame = ready!(Pin::new(&mut self.body).poll_frame(context)).transpose()?;
        let frame = frame.map(|frame| frame.map_data(|bytes| self.piece(bytes)));
        if frame.as_ref().is_none_or(Frame::is_trailers) || self.is_end_stream() {
            self.end();
        }
        Poll::Ready(frame.map(Ok))
    }

    fn is_end_stream(&self) -> bool {
        self.bytes_left == Some(0) || self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

pub(in crate::grpc) struct Piece {
    bytes: Bytes,
    is_long: bool,
    delivery: Option<Arc<Delivery>>,
}

impl Buf for Piece {
    fn remaining(&self) -> usize {
        self.bytes.len()
    }

    fn chunk(&self) -> &[u8] {
        &self.bytes
    }

    fn advance(&mut self, count: usize) {
        self.bytes.advance(count);
    }
}

impl Drop for Piece {
    fn drop(&mut self) {
        let Some(delivery) = self.delivery.as_ref().filter(|_| self.bytes.is_empty()) else { return };
        delivery.unsent.fetch_sub(1, Relaxed);
        if self.is_long || delivery.is_stream.load(Relaxed) {
            delivery.peer.note_slow_reading();
        }
    }
}
