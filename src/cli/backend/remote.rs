//! A server, called one request at a time.

use tokio::runtime::Runtime;
use tonic::{Response, Status};

use super::Backend;
use crate::cli::client::{Client, Server, request};
use crate::cli::watch::Watch;
use crate::grpc::convert::Query;
use crate::grpc::proto;

pub(super) struct Remote {
    server: Server,
    client: Client,
    runtime: Runtime,
}

impl Remote {
    pub fn new(server: Server) -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let client = runtime.block_on(async { server.client() });
        Ok(Self { server, client, runtime })
    }

    fn call<T>(
        &self,
        call: impl AsyncFnOnce(&mut Client) -> Result<Response<T>, Status>,
    ) -> anyhow::Result<T> {
        let response = self.runtime.block_on(call(&mut self.client.clone()));
        response.map(Response::into_inner).map_err(|status| self.server.explain(&status))
    }

    fn request(&self, query: &Query) -> anyhow::Result<proto::SolveRequest> {
        let mut max_time_limit = None;
        if request::is_unlimited(query) {
            let info =
                self.call(async |client| client.get_server_info(proto::GetServerInfoRequest {}).await)?;
            max_time_limit = request::max_time_limit(&info);
        }
        Ok(request::for_query(query, max_time_limit))
    }
}

impl Backend for Remote {
    fn solve(&self, query: &Query) -> anyhow::Result<proto::SolveResponse> {
        let request = self.request(query)?;
        self.call(async |client| client.solve(request).await)
    }

    fn solve_watched(&self, query: &Query, watch: &Watch) -> anyhow::Result<proto::SolveResponse> {
        let proto::SolveRequest { start, goal, options } = self.request(query)?;
        // Ctrl-C may make any message the last, so each needs its moves.
        let request = proto::SolveProgressRequest { start, goal, options, omit_moves: false };
        let mut best = None;
        let follow = async {
            let mut stream = self.client.clone().solve_progress(request).await?.into_inner();
            while let Some(message) = stream.message().await? {
                if let Some(best) = &message.best {
                    let count = |count: Option<i32>| usize::try_from(count?).ok();
                    watch.show(count(best.move_count), count(best.lower_bound));
                }
                best = message.best;
                if message.done {
                    return Ok(());
                }
            }
            Err(Status::unavailable("the stream ended before its last message"))
        };
        let ended = self.runtime.block_on(async {
            tokio::select! {
                ended = follow => ended,
                () = watch.interrupted() => Ok(()),
            }
        });
        ended.map_err(|status| self.server.explain(&status))?;
        Ok(best.unwrap_or_else(|| proto::SolveResponse {
            outcome: proto::Outcome::LimitReached.into(),
            explanation: "Stopped before the server had an answer.".into(),
            ..proto::SolveResponse::default()
        }))
    }

    fn hint(&self, query: &Query) -> anyhow::Result<proto::HintResponse> {
        let proto::SolveRequest { start, goal, options } = self.request(query)?;
        self.call(async |client| client.hint(proto::HintRequest { start, goal, options }).await)
    }

    fn verify(&self, query: &Query, moves: String, compare: bool) -> anyhow::Result<proto::VerifyResponse> {
        let proto::SolveRequest { start, goal, options } = self.request(query)?;
        self.call(async |client| {
            client.verify(proto::VerifyRequest { start, goal, options, moves, compare }).await
        })
    }

    fn list_solutions(&self, query: &Query, limit: i32) -> anyhow::Result<proto::ListSolutionsResponse> {
        let proto::SolveRequest { start, goal, options } = self.request(query)?;
        let request = proto::ListSolutionsRequest { start, goal, options, limit };
        self.call(async |client| client.list_solutions(request).await)
    }

    fn scramble(&self, request: proto::ScrambleRequest) -> anyhow::Result<proto::ScrambleResponse> {
        self.call(async |client| client.scramble(request).await)
    }
}
