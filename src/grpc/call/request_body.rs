//! Watches a request's bytes on their way to the decoder: the size of each message, its memory, and a caller
//! that stops halfway.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use http_body::Frame;
use tokio::time::Sleep;
use tonic::Status;
use tonic::body::Body;

use super::Call;
use crate::service::Refusal;

/// How much of a request HTTP/2 takes in before the server reads it.
pub(in crate::grpc) const RECEIVE_WINDOW_BYTES: usize = 256 << 10;

pub(in crate::grpc) struct RequestBody {
    inner: Body,
    call: Arc<Call>,
    framing: Framing,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl RequestBody {
    pub fn new(inner: Body, call: Arc<Call>) -> Self {
        Self { inner, call, framing: Framing::default(), stalled: None }
    }

    fn admit(&mut self, data: &[u8]) -> Result<(), Refusal> {
        let size = self.framing.advance(data);
        let service = &self.call.service;
        let limit = service.limits.max_message_size;
        if size > limit {
            return Err(Refusal::MessageTooLarge { size, limit });
        }
        // A message is in memory twice: as bytes, and decoded.
        if let Some(held) = service.memory.hold_if_large(2 * size)? {
            *self.call.request_memory.lock() = Some(held);
        }
        Ok(())
    }

    fn poll_stalled(&mut self, context: &mut Context<'_>) -> Poll<Refusal> {
        if self.call.rpc.streams_requests() && self.framing.is_between_messages() {
            return Poll::Pending;
        }
        let patience = self.call.service.limits.stall_timeout;
        let timer = self.stalled.get_or_insert_with(|| Box::pin(tokio::time::sleep(patience)));
        timer.as_mut().poll(context).map(|()| Refusal::SenderStalled(patience))
    }
}

impl http_body::Body for RequestBody {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let Poll::Ready(frame) = Pin::new(&mut self.inner).poll_frame(context) else {
            return Poll::Ready(Some(Err(ready!(self.poll_stalled(context)).into())));
        };
        self.stalled = None;
        Poll::Ready(frame.map(|frame| {
            let frame = frame?;
            self.admit(frame.data_ref().map_or(&[], |data| data))?;
            Ok(frame)
        }))
    }

    fn is_end_stream(&self) -> bool {
        self.inner.is_end_stream()
    }
}

/// Follows gRPC's framing: a flag byte and a length of four, then the message.
#[derive(Debug, Default)]
struct Framing {
    prefix_bytes_seen: u8,
    length: u32,
    message_bytes_left: usize,
}

impl Framing {
    /// Passes over `data`, and returns the size of the largest message that it announces.
    fn advance(&mut self, mut data: &[u8]) -> usize {
        let mut largest = 0;
        loop {
            let skipped = self.message_bytes_left.min(data.len());
            self.message_bytes_left -= skipped;
            let Some((&byte, rest)) = data[skipped..].split_first() else { return largest };
            data = rest;
            // The flag byte is shifted out by the four that follow it.
            self.length = self.length << 8 | u32::from(byte);
            self.prefix_bytes_seen = (self.prefix_bytes_seen + 1) % 5;
            if self.prefix_bytes_seen == 0 {
                self.message_bytes_left = self.length as usize;
                largest = largest.max(self.message_bytes_left);
            }
        }
    }

    fn is_between_messages(&self) -> bool {
        self.prefix_bytes_seen == 0 && self.message_bytes_left == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_found_however_the_bytes_are_cut() {
        let message = |size: u32| [&[1], &size.to_be_bytes()[..], &vec![0xff; size as usize]].concat();
        let stream = [message(3), message(0), message(300), message(7)].concat();
        for cut in 1..=stream.len() {
            let mut framing = Framing::default();
            assert_eq!(stream.chunks(cut).map(|data| framing.advance(data)).max(), Some(300));
            assert!(framing.is_between_messages());
        }
    }
}
