//! A server, called one request at a time.

use std::time::Duration;

use tokio::runtime::Runtime;
use tonic::{Request, Status};

use super::{Link, RemoteServer};
use crate::cli::watch::Watch;
use crate::grpc::convert::{ResponseError, Unary, read_duration};
use crate::grpc::proto::{self, solver_service_server::SERVICE_NAME};
use crate::request::Query;
use crate::solver::Solution;

/// How long a server may be silent beyond the time limit of its search.
const PATIENCE: Duration = Duration::from_secs(10);
/// The longest of the default time limits.
const DEFAULT_LIMIT: Duration = Duration::from_secs(10);

pub(in crate::cli) struct Remote {
    server: RemoteServer,
    link: Link,
    runtime: Runtime,
}

impl Remote {
    pub fn new(server: RemoteServer) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let link = runtime.block_on(async { server.link() });
        Ok(Self { server, link, runtime })
    }

    pub fn ask<O: Unary>(&self, operation: &O) -> anyhow::Result<O::Answer> {
        let (request, limit) = self.request(operation)?;
        let path = format!("/{SERVICE_NAME}/{}", O::METHOD).parse()?;
        let response = self.wait(limit, async {
            let mut grpc = tonic::client::Grpc::new(self.link.clone()).max_decoding_message_size(usize::MAX);
            grpc.ready().await.map_err(|error| Status::from_error(error.into()))?;
            grpc.unary(Request::new(request), path, tonic_prost::ProstCodec::default()).await
        })?;
        Ok(operation.read_answer(response.into_inner())?)
    }

    pub fn solve_watched(&self, query: &Query, watch: &Watch) -> anyhow::Result<Solution> {
        let (proto::SolveRequest { start, goal, options }, limit) = self.request(query)?;
        // Ctrl-C may make any message the last, so each needs its moves.
        let request = proto::SolveProgressRequest { start, goal, options, omit_moves: false };
        let explanation = Some("Stopped before the server had an answer.".into());
        let mut best = Ok(Solution::from_server(
            query.settings.options.metric,
            None,
            Some(0),
            explanation,
            Default::default(),
        ));
        let follow = async {
            let mut stream = self.link.client().solve_progress(request).await?.into_inner();
            while let Some(message) = stream.message().await? {
                best = message.best.ok_or(ResponseError::Unreadable).and_then(|best| query.read_answer(best));
                let estimate = message.share_done.zip(message.time_left.and_then(read_duration));
                best.iter().for_each(|best| watch.show_with(best, estimate));
                if message.done || matches!(best, Err(ResponseError::Ignored(_))) {
                    return Ok(());
                }
            }
            Err(Status::unavailable("the stream ended before its last message"))
        };
        self.wait(limit, async {
            tokio::select! {
                ended = follow => ended,
                () = watch.interrupted() => Ok(()),
            }
        })?;
        Ok(best?)
    }

    /// The request, and the longest that its search can take. The server is asked for its maximum only if the
    /// operation has no time limit.
    fn request<O: Unary>(&self, operation: &O) -> anyhow::Result<(O::Request, Duration)> {
        let (mut max_time_limit, limit) = (None, operation.options().time_limit);
        if limit == Some(Duration::MAX) {
            let mut client = self.link.client();
            let info = self.wait(Duration::ZERO, client.get_server_info(proto::GetServerInfoRequest {}))?;
            max_time_limit = info.into_inner().max_time_limit.and_then(read_duration);
        }
        // Under a limit of zero, a scramble's first board may still take the default time.
        let limit = max_time_limit.or(limit).filter(|limit| !limit.is_zero()).unwrap_or(DEFAULT_LIMIT);
        Ok((operation.write_request(max_time_limit), limit))
    }

    /// Waits for a `call` whose search may take as long as `limit`.
    fn wait<T>(&self, limit: Duration, call: impl Future<Output = Result<T, Status>>) -> anyhow::Result<T> {
        let call = self.link.unless_silent(limit.saturating_add(PATIENCE), call);
        self.runtime.block_on(call).map_err(|status| self.server.explain(&status))
    }
}
