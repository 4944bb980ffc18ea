//! The three fields with which every request about a puzzle begins.

use std::time::Duration;

use humantime::format_duration;

use super::{FieldError, board};
use crate::grpc::proto;
use crate::puzzle::{Convention, Puzzle};
use crate::solver::{Algorithm, Options};

/// A request that begins with `start`, `goal` and `options`.
pub(crate) trait PuzzleRequest {
    fn fields(&self) -> (Option<&proto::Board>, Option<&proto::Board>, Option<&proto::SolveOptions>);
}

macro_rules! puzzle_requests {
    ($($request:ident),*) => {$(
        impl PuzzleRequest for proto::$request {
            fn fields(&self) -> (Option<&proto::Board>, Option<&proto::Board>, Option<&proto::SolveOptions>) {
                (self.start.as_ref(), self.goal.as_ref(), self.options.as_ref())
            }
        }
    )*};
}

puzzle_requests!(SolveRequest, SolvePathRequest, SolveProgressRequest, SolveBatchRequest);
puzzle_requests!(HintRequest, VerifyRequest, ListSolutionsRequest);

/// A valid puzzle, how to solve it, and how to write its moves.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub puzzle: Puzzle,
    pub options: Options,
    pub convention: Convention,
}

impl Query {
    /// Reads a request. `max_time_limit` is a server's; with no server, give `Duration::MAX`.
    pub fn read(request: &impl PuzzleRequest, max_time_limit: Duration) -> Result<Self, FieldError> {
        let (start, goal, options) = request.fields();
        let start = start.filter(|start| !board::is_left_out(start)).ok_or_else(|| {
            FieldError::new("start", "there is no board; give `text`, such as \"123.46758\", or `tiles`")
        })?;
        let (start, goal) = board::read_pair(start, goal)?;
        let puzzle = Puzzle::new(start, goal).map_err(|error| FieldError::new("goal", error))?;

        let (options, convention) = read_options(options.copied().unwrap_or_default(), max_time_limit)
            .map_err(|error| error.within("options"))?;
        let time_limit = options.time_limit_for(puzzle.shape()).min(max_time_limit);
        Ok(Self { puzzle, options: options.time_limit(time_limit), convention })
    }
}

fn read_options(
    message: proto::SolveOptions,
    max_time_limit: Duration,
) -> Result<(Options, Convention), FieldError> {
    let unknown = |field, value: i32, known| {
        FieldError::new(field, format!("{value} is unknown; use {known}, or leave it out"))
    };
    let algorithm = match proto::Algorithm::try_from(message.algorithm) {
        Ok(proto::Algorithm::Unspecified) => Algorithm::Auto,
        Ok(proto::Algorithm::AStar) => Algorithm::AStar,
        Ok(proto::Algorithm::IdaStar) => Algorithm::IdaStar,
        Ok(proto::Algorithm::Bfs) => Algorithm::Bfs,
        Err(_) => {
            let known = "ALGORITHM_A_STAR, ALGORITHM_IDA_STAR or ALGORITHM_BFS";
            return Err(unknown("algorithm", message.algorithm, known));
        }
    };
    let convention = match proto::MoveConvention::try_from(message.move_convention) {
        Ok(proto::MoveConvention::Unspecified | proto::MoveConvention::Blank) => Convention::Blank,
        Ok(proto::MoveConvention::Tile) => Convention::Tile,
        Err(_) => {
            let known = "MOVE_CONVENTION_BLANK or MOVE_CONVENTION_TILE";
            return Err(unknown("move_convention", message.move_convention, known));
        }
    };
    let options = read_time_limit(message.time_limit, max_time_limit)?;
    Ok((options.algorithm(algorithm).require_optimal(message.require_optimal), convention))
}

/// Default options but for the time limit, if one is given.
pub(super) fn read_time_limit(limit: Option<proto::Duration>, max: Duration) -> Result<Options, FieldError> {
    let fault = match limit.map(proto::Duration::to_std) {
        None => return Ok(Options::new()),
        Some(Some(limit)) if limit <= max => return Ok(Options::new().time_limit(limit)),
        Some(Some(limit)) => format!(
            "{} is above this server's maximum of {} (--max-time-limit); ask for less",
            format_duration(limit),
            format_duration(max)
        ),
        Some(None) => "it is negative or malformed; give zero or more".to_owned(),
    };
    Err(FieldError::new("time_limit", fault))
}
