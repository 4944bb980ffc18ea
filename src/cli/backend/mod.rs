//! Where the work is done: in this process, or on a server. Both answer with the service's messages, so a
//! command prints the same either way.

mod local;
mod remote;

use super::client::ServerFlags;
use super::flags::SolverFlags;
use super::watch::Watch;
use crate::grpc::convert::Query;
use crate::grpc::proto;

pub(super) trait Backend {
    fn solve(&self, query: &Query) -> anyhow::Result<proto::SolveResponse>;

    /// Shows each step of the search on `watch`. After Ctrl-C, the answer is the best so far.
    fn solve_watched(&self, query: &Query, watch: &Watch) -> anyhow::Result<proto::SolveResponse>;

    fn hint(&self, query: &Query) -> anyhow::Result<proto::HintResponse>;

    fn verify(&self, query: &Query, moves: String, compare: bool) -> anyhow::Result<proto::VerifyResponse>;

    fn list_solutions(&self, query: &Query, limit: i32) -> anyhow::Result<proto::ListSolutionsResponse>;

    fn scramble(&self, request: proto::ScrambleRequest) -> anyhow::Result<proto::ScrambleResponse>;
}

#[derive(Debug, clap::Args)]
pub(super) struct BackendFlags {
    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    server: ServerFlags,
}

impl BackendFlags {
    pub fn open(&self) -> anyhow::Result<Box<dyn Backend>> {
        Ok(match self.server.server()? {
            Some(server) => Box::new(remote::Remote::new(server)?),
            None => Box::new(local::Local(self.solver.builder().build())),
        })
    }
}
