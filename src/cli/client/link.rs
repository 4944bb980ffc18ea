//! One connection, whose calls carry the token, and which knows when the server has gone silent.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::future::BoxFuture;
use http::header::AUTHORIZATION;
use http::{HeaderValue, Request, Response};
use http_body_util::BodyExt;
use tonic::Status;
use tonic::body::Body;
use tonic::transport::{Channel, Error};

use crate::grpc::proto::solver_service_client::SolverServiceClient;

/// Silence is counted in these, so that time in which this process was itself held up does not count.
const TICK: Duration = Duration::from_millis(250);

/// The server neither answers nor closes the connection.
#[derive(Debug, thiserror::Error)]
#[error("nothing came for {}", humantime::format_duration(*.0))]
pub(in crate::cli) struct Silence(Duration);

impl Silence {
    pub fn ended(status: &Status) -> bool {
        std::error::Error::source(status).is_some_and(|source| source.is::<Self>())
    }
}

#[derive(Clone)]
pub(in crate::cli) struct Link {
    channel: Channel,
    bearer: Option<HeaderValue>,
    /// Whether any part of a reply has come since the last tick.
    has_news: Arc<AtomicBool>,
    /// Whether the server has ever answered, on any link.
    has_answered: Arc<AtomicBool>,
}

impl Link {
    pub(super) fn new(channel: Channel, bearer: Option<HeaderValue>, has_answered: Arc<AtomicBool>) -> Self {
        Self { channel, bearer, has_news: Arc::default(), has_answered }
    }

    pub fn client(&self) -> SolverServiceClient<Self> {
        // The solution of a very large board passes gRPC's default of 4 MiB.
        SolverServiceClient::new(self.clone()).max_decoding_message_size(usize::MAX)
    }

    /// Runs a `call` on this link, until no part of its reply has come for as long as `patience`. Pings cannot do
    /// this job, since a proxy answers them for a server that is frozen.
    pub async fn unless_silent<T>(
        &self,
        patience: Duration,
        call: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        let silence = async {
            let mut silence = Duration::ZERO;
            while silence < patience {
                tokio::time::sleep(TICK).await;
                silence = if self.has_news.swap(false, Relaxed) { Duration::ZERO } else { silence + TICK };
            }
            Status::from_error(Box::new(Silence(silence)))
        };
        tokio::select! {
            biased;
            ended = call => ended,
            status = silence => Err(status),
        }
    }
}

impl tower::Service<Request<Body>> for Link {
    type Response = Response<Body>;
    type Error = Error;
    type Future = BoxFuture<'static, Result<Response<Body>, Error>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.channel.poll_ready(context)
    }

    fn call(&mut self, mut request: Request<Body>) -> Self::Future {
        request.headers_mut().extend(self.bearer.clone().map(|bearer| (AUTHORIZATION, bearer)));
        let (response, has_news) = (self.channel.call(request), Arc::clone(&self.has_news));
        let has_answered = Arc::clone(&self.has_answered);
        let note = move |frame| {
            has_news.store(true, Relaxed);
            frame
        };
        Box::pin(async move {
            let response = response.await?;
            has_answered.store(true, Relaxed);
            Ok(response.map(|body| Body::new(body.map_frame(note))))
        })
    }
}
