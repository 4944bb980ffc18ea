//! `Scramble`.

use std::time::Duration;

use super::board::{write_board, write_target_tiles};
use super::query::{read_time_limit, write_time_limit};
use super::{Unary, board_fields, write_count};
use crate::grpc::proto;
use crate::request::{FieldError, ScrambleQuery};
use crate::solver::Scrambles;

impl Unary for ScrambleQuery {
    const METHOD: &str = "Scramble";
    type Request = proto::ScrambleRequest;
    type Response = proto::ScrambleResponse;

    fn read_request(request: Self::Request, max_time_limit: Duration) -> Result<Self, FieldError> {
        let time_limit = read_time_limit(request.time_limit, max_time_limit)?;
        let goal = board_fields(request.goal.as_ref()).lone_goal(request.width, request.height)?;
        Self::new(goal, request.count, request.distance, request.seed, time_limit)
    }

    fn write_request(&self, max_time_limit: Option<Duration>) -> Self::Request {
        proto::ScrambleRequest {
            goal: Some(write_target_tiles(&self.goal)),
            seed: self.options.seed.map(u64::cast_signed),
            distance: self.options.distance.map(write_count),
            count: write_count(self.options.count),
            time_limit: write_time_limit(self.options.search.time_limit, max_time_limit),
            ..Default::default()
        }
    }

    fn write_response(&self, scrambles: &Scrambles) -> Self::Response {
        proto::ScrambleResponse {
            boards: scrambles.boards.iter().map(write_board).collect(),
            seed: Some(scrambles.seed.cast_signed()),
            complete: Some(scrambles.complete),
        }
    }

    fn read_response(&self, response: Self::Response) -> Option<Scrambles> {
        let boards = response.boards.iter().map(|board| board_fields(Some(board)).board().ok());
        let (seed, complete) = (response.seed?.cast_unsigned(), response.complete());
        Some(Scrambles { boards: boards.collect::<Option<_>>()?, seed, complete })
    }
}
