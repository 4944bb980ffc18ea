//! Where the work is done: in this process, or on a server. Both give the library's answers, so a command prints
//! the same either way.

use super::client::{Remote, ServerFlags, Unary};
use super::exit::bad_input;
use super::flags::SolverFlags;
use super::watch::Watch;
use crate::request::{Operation, Query};
use crate::solver::{Outcome, Solution, Solver};

pub(super) enum Backend {
    /// This starts no runtime.
    Local(Solver),
    Remote(Box<Remote>),
}

impl Backend {
    pub fn ask<O: Unary>(&self, operation: &O) -> anyhow::Result<O::Answer> {
        match self {
            Self::Local(solver) => operation.run(solver, operation.options()).map_err(bad_input),
            Self::Remote(remote) => remote.ask(operation),
        }
    }

    /// Shows each step of the search on `watch`. After Ctrl-C, the answer is the best so far.
    pub fn solve_watched(&self, query: &Query, watch: &Watch) -> anyhow::Result<Solution> {
        match self {
            Self::Local(solver) => {
                let options = query.options().clone().stop_handle(watch.stop_handle());
                Ok(solver.solve_with_progress(&query.puzzle, &options, |best| watch.show(best)))
            }
            Self::Remote(remote) => remote.solve_watched(query, watch),
        }
    }

    /// Looks for a short solution, if Ctrl-C has left the search for a proof with none.
    pub fn best_if_interrupted(&self, query: &Query, solution: Solution, watch: &Watch) -> Solution {
        if solution.outcome() == Outcome::LimitReached
            && watch.was_interrupted()
            && let Ok(found) = self.ask(&query.last_look())
        {
            return found.in_place_of(&solution);
        }
        solution
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct BackendFlags {
    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    server: ServerFlags,
}

impl BackendFlags {
    pub fn open(&self) -> anyhow::Result<Backend> {
        Ok(match self.server.server()? {
            Some(server) => Backend::Remote(Box::new(Remote::new(server)?)),
            None => Backend::Local(self.solver.builder().build()),
        })
    }
}
