//! The three fields with which every request about a puzzle begins.

use std::time::Duration;

use humantime::format_duration;

use super::board::{write_target_tiles, write_tiles};
use super::{Unary, board_fields, from_number, read_solution, write_enum, write_solution};
use crate::grpc::proto;
use crate::puzzle::Convention;
use crate::request::{FieldError, Query, Settings};
use crate::solver::{Algorithm, Solution};

const ALGORITHMS: [(Algorithm, proto::Algorithm); 3] = [
    (Algorithm::AStar, proto::Algorithm::AStar),
    (Algorithm::IdaStar, proto::Algorithm::IdaStar),
    (Algorithm::Bfs, proto::Algorithm::Bfs),
];
const CONVENTIONS: [(Convention, proto::MoveConvention); 2] =
    [(Convention::Blank, proto::MoveConvention::Blank), (Convention::Tile, proto::MoveConvention::Tile)];

pub(crate) fn read_query(
    start: Option<proto::Board>,
    goal: Option<proto::Board>,
    options: Option<proto::SolveOptions>,
    max_time_limit: Duration,
) -> Result<Query, FieldError> {
    let puzzle = board_fields(start.as_ref()).puzzle(board_fields(goal.as_ref()))?;
    Ok(Query { puzzle, settings: read_settings(options, Settings::default(), max_time_limit)? })
}

impl Unary for Query {
    const METHOD: &str = "Solve";
    type Request = proto::SolveRequest;
    type Response = proto::SolveResponse;

    fn read_request(request: Self::Request, max_time_limit: Duration) -> Result<Self, FieldError> {
        read_query(request.start, request.goal, request.options, max_time_limit)
    }

    fn write_request(&self, max_time_limit: Option<Duration>) -> Self::Request {
        proto::SolveRequest {
            start: Some(write_tiles(self.puzzle.start())),
            goal: Some(write_target_tiles(self.puzzle.target())),
            options: Some(write_settings(&self.settings, max_time_limit)),
        }
    }

    fn write_response(&self, solution: &Solution) -> Self::Response {
        write_solution(self, solution)
    }

    fn read_response(&self, response: Self::Response) -> Option<Solution> {
        read_solution(response, self.settings.convention)
    }
}

/// `settings`, but for what the field `options` gives.
pub(crate) fn read_settings(
    message: Option<proto::SolveOptions>,
    mut settings: Settings,
    max_time_limit: Duration,
) -> Result<Settings, FieldError> {
    let Some(message) = message else { return Ok(settings) };
    let Settings { options, convention } = &mut settings;
    read_enum(
        "algorithm",
        message.algorithm,
        &ALGORITHMS,
        proto::Algorithm::as_str_name,
        &mut options.algorithm,
    )?;
    read_enum(
        "move_convention",
        message.move_convention,
        &CONVENTIONS,
        proto::MoveConvention::as_str_name,
        convention,
    )?;
    let time_limit =
        read_time_limit(message.time_limit, max_time_limit).map_err(|error| error.within("options"))?;
    options.time_limit = time_limit.or(options.time_limit);
    options.require_optimal |= message.require_optimal;
    Ok(settings)
}

fn write_settings(Settings { options, convention }: &Settings, max: Option<Duration>) -> proto::SolveOptions {
    proto::SolveOptions {
        time_limit: write_time_limit(options.time_limit, max),
        algorithm: write_enum(options.algorithm, &ALGORITHMS),
        require_optimal: options.require_optimal,
        move_convention: write_enum(*convention, &CONVENTIONS),
    }
}

/// Sets `setting` from an enum field of `SolveOptions`, unless that is left out.
fn read_enum<Ours: Copy, Proto: Copy + Into<i32>>(
    field: &str,
    number: i32,
    values: &[(Ours, Proto)],
    name: fn(&Proto) -> &'static str,
    setting: &mut Ours,
) -> Result<(), FieldError> {
    if let Some(value) = from_number(number, values) {
        *setting = value;
    } else if number != 0 {
        let mut names: Vec<_> = values.iter().map(|(_, value)| name(value)).collect();
        let last = names.pop().unwrap_or_default();
        let fault = format!("{number} is unknown; use {} or {last}, or leave it out", names.join(", "));
        return Err(FieldError::new(field, fault).within("options"));
    }
    Ok(())
}

pub(super) fn read_time_limit(
    limit: Option<proto::Duration>,
    max: Duration,
) -> Result<Option<Duration>, FieldError> {
    let fault = match limit.map(read_duration) {
        Some(None) => "it is negative or malformed; give zero or more".to_owned(),
        Some(Some(limit)) if limit > max => format!(
            "{} is above this server's maximum of {} (--max-time-limit); ask for less",
            format_duration(limit),
            format_duration(max)
        ),
        limit => return Ok(limit.flatten()),
    };
    Err(FieldError::new("time_limit", fault))
}

pub(super) fn write_time_limit(limit: Option<Duration>, max: Option<Duration>) -> Option<proto::Duration> {
    if limit == Some(Duration::MAX) { max } else { limit }.map(Into::into)
}

/// `None` if it is negative or malformed.
pub(crate) fn read_duration(duration: proto::Duration) -> Option<Duration> {
    duration.try_into().ok().filter(|_| duration.nanos < 1_000_000_000)
}
