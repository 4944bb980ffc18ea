//! `Scramble`.

use std::time::Duration;

use super::board::{write_board, write_target_tiles};
use super::query::{read_time_limit, write_time_limit};
use super::style::{StyleFields, ignored_metric, read_letters, write_metric};
use super::{Unary, board_fields, write_count};
use crate::grpc::proto;
use crate::notation::MoveStyle;
use crate::request::{FieldError, ScrambleFields, ScrambleQuery};
use crate::solver::{ScrambleOptions, Scrambles};

impl Unary for ScrambleQuery {
    const METHOD: &str = "Scramble";
    type Request = proto::ScrambleRequest;
    type Response = proto::ScrambleResponse;

    fn read_request(request: Self::Request, max_time_limit: Duration) -> Result<Self, FieldError> {
        let time_limit = read_time_limit(request.time_limit, max_time_limit)?;
        let goal = board_fields(request.goal.as_ref()).lone_goal(request.width, request.height)?;
        let proto::ScrambleRequest { move_convention, metric, move_format, with_moves, .. } = request;
        let style = StyleFields { move_convention, metric, move_format }.read(MoveStyle::default())?;
        let fields = ScrambleFields {
            count: request.count,
            seed: request.seed,
            distance: request.distance,
            min_distance: request.min_distance,
            max_distance: request.max_distance,
            walk: request.walk,
            distinct: request.distinct,
            with_moves,
            time_limit,
        };
        fields.query(goal, style)
    }

    fn write_request(&self, max_time_limit: Option<Duration>) -> Self::Request {
        let StyleFields { move_convention, metric, move_format } = StyleFields::write(self.style);
        proto::ScrambleRequest {
            goal: Some(write_target_tiles(&self.goal)),
            seed: self.options.seed.map(u64::cast_signed),
            distance: self.options.distance.map(write_count),
            min_distance: self.options.min_distance.map(write_count),
            max_distance: self.options.max_distance.map(write_count),
            walk: self.options.walk.map(write_count),
            distinct: self.options.distinct,
            count: write_count(self.options.count),
            time_limit: write_time_limit(self.options.search.time_limit, max_time_limit),
            metric,
            with_moves: self.options.with_moves,
            move_format,
            move_convention,
            ..Default::default()
        }
    }

    fn write_response(&self, scrambles: &Scrambles) -> Self::Response {
        proto::ScrambleResponse {
            boards: scrambles.boards.iter().map(write_board).collect(),
            seed: Some(scrambles.seed.cast_signed()),
            complete: Some(scrambles.complete),
            moves: scrambles.moves.iter().map(|moves| self.move_text(moves)).collect(),
            metric: write_metric(self.style.metric),
            constrained: is_constrained(&self.options),
        }
    }

    fn read_response(&self, response: Self::Response) -> Option<Scrambles> {
        let boards = response.boards.iter().map(|board| board_fields(Some(board)).board().ok());
        let (seed, complete) = (response.seed?.cast_unsigned(), response.complete());
        let moves =
            response.moves.into_iter().map(|moves| read_letters(moves, self.style, self.goal.board()));
        Some(Scrambles {
            boards: boards.collect::<Option<_>>()?,
            moves: moves.collect::<Option<_>>()?,
            seed,
            complete,
        })
    }

    fn ignored_option(&self, response: &Self::Response) -> Option<&'static str> {
        let lacks_moves = self.options.with_moves && response.moves.len() != response.boards.len();
        ignored_metric(self.style.metric, response.metric)
            .or(lacks_moves.then_some("--moves"))
            .or((is_constrained(&self.options) && !response.constrained)
                .then_some("a range, --walk or --distinct"))
    }
}

fn is_constrained(options: &ScrambleOptions) -> bool {
    options.distinct || options.min_distance.or(options.max_distance).or(options.walk).is_some()
}
