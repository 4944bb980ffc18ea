//! The solver in this process. It starts no runtime.

use std::time::Duration;

use super::Backend;
use crate::cli::exit::bad_input;
use crate::cli::watch::Watch;
use crate::grpc::convert::{Query, ScrambleQuery, read_listing_limit};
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

    fn hint(&self, query: &Query) -> anyhow::Result<proto::HintResponse> {
        Ok(query.hint_response(&self.0.hint(&query.puzzle, &query.options)))
    }

    fn verify(&self, query: &Query, moves: String, compare: bool) -> anyhow::Result<proto::VerifyResponse> {
        Ok(query.verify_response(&query.verify(&self.0, &moves, compare).map_err(bad_input)?))
    }

    fn list_solutions(&self, query: &Query, limit: i32) -> anyhow::Result<proto::ListSolutionsResponse> {
        let limit = read_listing_limit(limit).map_err(bad_input)?;
        Ok(query.listing_response(&self.0.list_solutions(
            &query.puzzle,
            &query.options,
            query.convention,
            limit,
        )))
    }

    fn scramble(&self, request: proto::ScrambleRequest) -> anyhow::Result<proto::ScrambleResponse> {
        ScrambleQuery::read(&request, Duration::MAX)
            .and_then(|query| query.answer(&self.0))
            .map_err(bad_input)
    }
}
