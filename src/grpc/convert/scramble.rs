use std::time::Duration;

use super::board::{self, Sides};
use super::query::read_time_limit;
use super::{FieldError, write_board};
use crate::grpc::proto;
use crate::puzzle::{Board, Goal};
use crate::solver::{ScrambleError, ScrambleOptions, Solver};

/// A `ScrambleRequest` whose fields are each valid.
#[derive(Clone, Debug)]
pub(crate) struct ScrambleQuery {
    pub goal: Board,
    pub options: ScrambleOptions,
}

impl ScrambleQuery {
    /// `max_time_limit` is a server's; with no server, give `Duration::MAX`.
    pub fn read(request: &proto::ScrambleRequest, max_time_limit: Duration) -> Result<Self, FieldError> {
        let natural = |field, value: i32| {
            usize::try_from(value)
                .map_err(|_| FieldError::new(field, format!("{value} is negative; give 0 or more")))
        };
        let options = ScrambleOptions {
            // Every seed is as good as another, so a negative one just names other bits.
            seed: request.seed.map(i64::cast_unsigned),
            distance: request.distance.map(|distance| natural("distance", distance)).transpose()?,
            count: natural("count", request.count)?.max(1),
            search: read_time_limit(request.time_limit, max_time_limit)?,
        };
        Ok(Self { goal: read_goal(request)?, options })
    }

    pub fn answer(&self, solver: &Solver) -> Result<proto::ScrambleResponse, FieldError> {
        let scrambles = solver.scramble(&self.goal, &self.options).map_err(|error| match error {
            ScrambleError::Count { .. } => FieldError::new("count", error),
            ScrambleError::Distance { .. } => FieldError::new("distance", error),
        })?;
        Ok(proto::ScrambleResponse {
            boards: scrambles.boards.iter().map(write_board).collect(),
            seed: Some(scrambles.seed.cast_signed()),
            complete: Some(scrambles.complete),
        })
    }
}

/// The size comes from the request's sides, or else from the goal.
fn read_goal(request: &proto::ScrambleRequest) -> Result<Board, FieldError> {
    let (sides, goal) = (Sides::read(request.width, request.height)?, request.goal.as_ref());
    let in_goal = |error: FieldError| error.within("goal");
    let goal_shape =
        goal.map(|goal| Sides::read(goal.width, goal.height)?.shape()).transpose().map_err(in_goal)?;
    let is_a_board = |goal: &&proto::Board| !board::is_left_out(goal) && goal.text.parse::<Goal>().is_err();
    let goal = match (sides.shape()?.or(goal_shape.flatten()), goal.filter(is_a_board)) {
        (Some(shape), _) => board::read_goal(goal, shape).map_err(in_goal)?,
        (None, Some(goal)) => board::read_board(goal).map_err(in_goal)?,
        (None, None) => {
            let field = if request.width == 0 { "width" } else { "height" };
            return Err(FieldError::new(
                field,
                "there is no size; give `width` and `height`, or a board as `goal`",
            ));
        }
    };
    sides.check(goal.shape(), "the goal")?;
    Ok(goal)
}
