//! Watches a request's bytes on their way to the decoder: the size of each message, its memory, and a caller
//! that stops halfway.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use http_body::{Body as _, Frame};
use tokio::time::Sleep;
use tonic::Status;
use tonic::body::Body;

use super::{Call, Rpc};
use crate::service::Refusal;

/// How much of a request HTTP/2 takes in before the server reads it.
pub(in crate::grpc) const RECEIVE_WINDOW_BYTES: usize = 256 << 10;

/// Health needs no token, so it takes no more than a service's name.
const MAX_HEALTH_REQUEST_BYTES: usize = 1024;

impl Call {
    /// Checks that a request message may have `size` bytes, and holds memory for them until the call ends.
    pub(super) fn make_room(&self, size: usize) -> Result<(), Status> {
        let limit = self.service.limits.max_message_size;
        if size > limit {
            return Err(Refusal::MessageTooLarge { size, limit }.into());
        }
        if self.rpc == Rpc::Health && size > MAX_HEALTH_REQUEST_BYTES {
            return Err(Status::out_of_range(format!(
                "a health request has at most {MAX_HEALTH_REQUEST_BYTES} bytes"
            )));
        }
        let (largest, held) = &mut *self.request_memory.lock();
        if size > *largest {
            *held = None;
            // A message is in memory twice: as bytes, and decoded.
            (*largest, *held) = (size, self.service.memory.hold_if_large(2 * size)?);
        }
        Ok(())
    }
}

pub(in crate::grpc) struct RequestBody {
    inner: Body,
    call: Arc<Call>,
    /// `None` if the whole body is one message.
    framing: Option<Framing>,
    received: usize,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl RequestBody {
    pub(super) fn new(inner: Body, call: Arc<Call>, is_framed: bool) -> Self {
        Self { inner, call, framing: is_framed.then(Framing::default), received: 0, stalled: None }
    }

    fn admit(&mut self, data: &[u8]) -> Result<(), Status> {
        self.received = self.received.saturating_add(data.len());
        let size = match &mut self.framing {
            Some(framing) => framing.advance(data),
            None => {
                self.received.saturating_add(self.inner.size_hint().lower().try_into().unwrap_or(usize::MAX))
            }
        };
        self.call.make_room(size)
    }

    fn poll_stalled(&mut self, context: &mut Context<'_>) -> Poll<Refusal> {
        if self.call.rpc.streams_requests() && self.framing.as_ref().is_some_and(Framing::is_between_messages)
        {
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
