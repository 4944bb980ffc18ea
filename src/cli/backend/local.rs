//! The solver in this process. It starts no runtime.

use super::Backend;
use crate::cli::watch::Watch;
use crate::grpc::convert::Query;
use crate::grpc::proto;
use crate::solver::{Solution, Solver};

pub(super) struct Local(pub Solver);

impl Backend for Local {
    fn solve(&self, query: &Query) -> anyhow::Result<proto::SolveResponse> {
        Ok(query.response(&self.0.solve(&query.puzzle, &query.options)))
    }

    fn solve_watched(&self, query: &Query, watch: &Watch) -> anyhow::Result<proto::SolveResponse> {
        let options = query.options.clone().stop_handle(watch.stop_handle());
        let mut show = |best: &Solution| watch.show(best.move_count(), best.lower_bound());
        Ok(query.response(&self.0.solve_with_progress(&query.puzzle, &options, &mut show)))
    }
}
