//! Sees a reply to its end.
//!
//! hyper stops polling a body whose reader has stalled, so a body cannot keep its own timers. A short reply
//! needs none, and is handed over whole. Any other is fed to hyper by a task, which keeps the deadline and
//! the stall timer, accounts for the memory, and whose panic ends the stream with `INTERNAL`.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::HeaderMap;
use http_body::{Body as _, Frame};
use http_body_util::{BodyExt, StreamBody};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tonic::Status;
use tonic::body::Body;

use super::{Call, OpenCall, PREFIX_BYTES, Peer, Prefix, RECEIVE_WINDOW_BYTES};
use crate::grpc::codec::FRAME_BYTES;
use crate::service::{Held, Refusal};

/// How much of a reply HTTP/2 holds for a reader that is not ready.
pub(in crate::grpc) const SEND_BUFFER_BYTES: usize = 64 << 10;

/// Longer frames are sent in pieces. A step of the largest board is shorter, so a path is cut only between
/// messages, where every client can read the status.
const PIECE_BYTES: usize = 128 << 10;

/// The task, the channel, hyper and HTTP/2 each hold one frame.
const FRAMES_IN_FLIGHT: usize = 4;

/// The body to give hyper in place of `body`. A refusal here can still go in the headers, where clients retry it.
pub(in crate::grpc) fn supervise(mut body: Body, open: OpenCall) -> Result<Body, Refusal> {
    let mut ready_frame = || match Pin::new(&mut body).poll_frame(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(frame) => Some(Chunk::of(frame)),
        Poll::Pending => None,
    };
    let first = ready_frame();
    let is_short = matches!(&first, Some(Chunk::Data(data)) if data.len() < FRAME_BYTES);
    let second = if is_short { ready_frame() } else { None };
    match (first, second) {
        (Some(Chunk::Data(data)), Some(Chunk::End(trailers))) => {
            open.finish(&trailers);
            let frames = last_message_apart(data).map(Frame::data).chain([Frame::trailers(trailers)]);
            Ok(Body::new(StreamBody::new(stream::iter(frames.map(Ok::<_, Status>)))))
        }
        (first, second) => {
            let (sender, parts) = mpsc::channel(1);
            let first_bytes = if let Some(Chunk::Data(data)) = &first { data.len() } else { 0 };
            let mut feeder = Feeder { body, early: [first, second], sender, held: None, held_bytes: 0 };
            if let Err(refusal) = feeder.hold_memory(&open.call, first_bytes) {
                open.finish(&trailers(refusal));
                return Err(refusal);
            }
            tokio::spawn(feeder.run(open));
            Ok(fed(parts))
        }
    }
}

/// Cuts a run of whole messages before the last. After a GOAWAY, grpc-js closes its connection as soon as it has
/// taken a stream's final frame, and a slow reader then gets only the first message in that frame.
fn last_message_apart(mut messages: Bytes) -> impl Iterator<Item = Bytes> {
    let (mut last, mut next) = (0, 0_usize);
    while let Some(Prefix { length, .. }) = messages.get(next..).and_then(Prefix::of) {
        last = next;
        next = (next + PREFIX_BYTES).saturating_add(length);
    }
    [messages.split_to(last), messages].into_iter().filter(|part| !part.is_empty())
}

enum Chunk {
    Data(Bytes),
    End(HeaderMap),
}

impl Chunk {
    fn of(frame: Option<Result<Frame<Bytes>, Status>>) -> Self {
        match frame.map(|frame| frame.map(Frame::into_data)) {
            Some(Ok(Ok(data))) => Self::Data(data),
            Some(Ok(Err(frame))) => Self::End(frame.into_trailers().unwrap_or_default()),
            Some(Err(status)) => Self::End(trailers(status)),
            None => Self::End(trailers(Refusal::Panicked)),
        }
    }
}

fn trailers(status: impl Into<Status>) -> HeaderMap {
    let mut trailers = HeaderMap::new();
    // This fails only for a message that cannot be a header, and messages are percent-encoded.
    let _ = status.into().add_header(&mut trailers);
    trailers
}

struct Feeder {
    body: Body,
    /// What was read from `body` before the task began.
    early: [Option<Chunk>; 2],
    sender: mpsc::Sender<Chunk>,
    held: Option<Held>,
    held_bytes: usize,
}

impl Feeder {
    async fn run(mut self, open: OpenCall) {
        let (call, reader) = (&open.call, self.sender.clone());
        let trailers = tokio::select! {
            biased;
            () = reader.closed() => return,
            () = call.past_deadline() => trailers(Refusal::PastDeadline),
            fed = self.feed(call) => fed.unwrap_or_else(trailers),
            () = call.service.lifecycle.stopping(), if call.rpc.is_standard() => trailers(Refusal::Stopping),
        };
        let (peer, patience) = (Arc::clone(&open.delivery.peer), call.service.limits.stall_timeout);
        open.finish(&trailers);
        self.body = Body::empty();

        // The buffers stay full, and their memory held, until the reader reads or leaves.
        let sent = async { drop(reader.send(Chunk::End(trailers)).await) };
        retire_unless_done(&peer, patience, sent).await;
        retire_unless_done(&peer, patience, reader.closed()).await;
    }

    async fn feed(&mut self, call: &Call) -> Result<HeaderMap, Refusal> {
        loop {
            let part = match self.early.iter_mut().find_map(Option::take) {
                Some(part) => part,
                None => Chunk::of(self.body.frame().await),
            };
            let data = match part {
                Chunk::Data(data) => data,
                Chunk::End(trailers) => return Ok(trailers),
            };
            self.hold_memory(call, data.len())?;
            let is_long = data.len() > PIECE_BYTES;
            for part in last_message_apart(data) {
                for piece in part.chunks(PIECE_BYTES) {
                    // A slice in a stalled buffer would keep all of a long frame alive.
                    self.send(call, if is_long { Bytes::copy_from_slice(piece) } else { part.clone() })
                        .await?;
                }
            }
        }
    }

    async fn send(&mut self, call: &Call, piece: Bytes) -> Result<(), Refusal> {
        let patience = call.service.limits.stall_timeout;
        match timeout(patience, self.sender.send(Chunk::Data(piece))).await {
            Ok(Ok(())) => Ok(()),
            // The reader has left, which `run` sees next.
            Ok(Err(_)) => std::future::pending().await,
            Err(_) => Err(Refusal::ReaderStalled(patience)),
        }
    }

    /// Holds enough for buffers that are full of frames of `frame_bytes`.
    fn hold_memory(&mut self, call: &Call, frame_bytes: usize) -> Result<(), Refusal> {
        let requests = if call.rpc.streams_requests() { RECEIVE_WINDOW_BYTES } else { 0 };
        let pieces = FRAMES_IN_FLIGHT * frame_bytes.clamp(2 * FRAME_BYTES, PIECE_BYTES);
        let source = if frame_bytes > PIECE_BYTES { frame_bytes } else { 0 };
        let bytes = (requests + SEND_BUFFER_BYTES + pieces + source).next_multiple_of(SEND_BUFFER_BYTES);
        if bytes > self.held_bytes && !call.rpc.is_standard() {
            self.held = None;
            self.held = Some(call.service.memory.hold(bytes)?);
            self.held_bytes = bytes;
        }
        Ok(())
    }
}

/// Waits for the reader. hyper offers no way to reset one stream from here, so a long wait closes the connection.
async fn retire_unless_done(peer: &Peer, patience: Duration, read: impl Future<Output = ()>) {
    let mut read = pin!(read);
    if timeout(patience, &mut read).await.is_err() {
        peer.retire();
        read.await;
    }
}

/// The parts that a [`Feeder`] sends. The channel is closed as soon as the trailers are taken.
fn fed(parts: mpsc::Receiver<Chunk>) -> Body {
    let frames = stream::unfold(Some(parts), |parts| async {
        let mut parts = parts?;
        Some(match parts.recv().await {
            Some(Chunk::Data(piece)) => (Frame::data(piece), Some(parts)),
            Some(Chunk::End(trailers)) => (Frame::trailers(trailers), None),
            None => (Frame::trailers(trailers(Refusal::Panicked)), None),
        })
    });
    Body::new(StreamBody::new(frames.fuse().map(Ok::<_, Status>)))
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};

    use super::*;
    use crate::grpc::call::Delivery;
    use crate::service::{Limits, Service};
    use crate::solver::Solver;

    #[tokio::test]
    async fn a_stream_that_panics_or_just_stops_ends_with_internal() {
        let defaults = Limits::augment_args(clap::Command::new("serve")).get_matches_from(["serve"]);
        let service = Service::new(Solver::new(), Limits::from_arg_matches(&defaults).unwrap());
        for frames in [3, 10] {
            let call =
                Call::new(Arc::clone(&service), "/tilepath.v1.SolverService/SolvePath", &HeaderMap::new());
            let peer = Arc::new(Peer::new(([127, 0, 0, 1], 1).into(), false, None));
            let open = OpenCall::new(call, Delivery::new(peer));
            let producer = tokio_stream::iter(0..frames).map(|frame| {
                assert!(frame < 5, "a bug in a producer");
                Ok::<_, Status>(Frame::data(Bytes::from("step")))
            });
            let reply =
                supervise(Body::new(StreamBody::new(producer)), open).unwrap().collect().await.unwrap();
            let status = Status::from_header_map(reply.trailers().unwrap()).unwrap();
            assert_eq!((status.code(), reply.to_bytes().len()), (tonic::Code::Internal, 4 * frames.min(5)));
        }
        assert!(service.report_metrics().contains(r#"{rpc="SolvePath",code="INTERNAL",outcome="none"} 2"#));
    }
}
