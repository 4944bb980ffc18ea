//! Lets a client finish sending a request that has been refused.
//!
//! Leaving a request unread resets its socket, or in HTTP/2 its stream. A client that is still sending would report
//! that in place of the reason.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use http::Request;
use http_body::{Body as _, Frame, SizeHint};
use http_body_util::BodyExt;
use tonic::Status;
use tonic::body::Body;

const LONGEST_LINGER: Duration = Duration::from_secs(30);

pub(super) fn after_refusal(request: Request<Body>) -> Request<Body> {
    request.map(|body| Body::new(Lingering(body)))
}

/// What is left of it when it is dropped is read and thrown away.
struct Lingering(Body);

impl Drop for Lingering {
    fn drop(&mut self) {
        if !self.0.is_end_stream() {
            let mut rest = std::mem::take(&mut self.0);
            let discard = async move { while let Some(Ok(_)) = rest.frame().await {} };
            tokio::spawn(async { tokio::time::timeout(LONGEST_LINGER, discard).await });
        }
    }
}

impl http_body::Body for Lingering {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        Pin::new(&mut self.0).poll_frame(context)
    }

    fn is_end_stream(&self) -> bool {
        self.0.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.0.size_hint()
    }
}
