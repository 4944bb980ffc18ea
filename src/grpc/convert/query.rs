//! The three fields with which every request about a puzzle begins.

use std::time::Duration;

use humantime::format_duration;

use super::board::{write_target_tiles, write_tiles};
use super::solution::{read_count, read_solution};
use super::style::{StyleFields, ignored_metric};
use super::{Unary, board_fields, read_enum, write_enum, write_solution};
use crate::grpc::proto;
use crate::heuristic::NamedHeuristic;
use crate::request::{FieldError, Query, Settings};
use crate::solver::{Algorithm, Solution};

const ALGORITHMS: [(Algorithm, proto::Algorithm); 3] = [
    (Algorithm::AStar, proto::Algorithm::AStar),
    (Algorithm::IdaStar, proto::Algorithm::IdaStar),
    (Algorithm::Bfs, proto::Algorithm::Bfs),
];
const HEURISTICS: [(Option<NamedHeuristic>, proto::Heuristic); 4] = [
    (Some(NamedHeuristic::MisplacedTiles), proto::Heuristic::MisplacedTiles),
    (Some(NamedHeuristic::Manhattan), proto::Heuristic::Manhattan),
    (Some(NamedHeuristic::LinearConflict), proto::Heuristic::LinearConflict),
    (Some(NamedHeuristic::PatternTables), proto::Heuristic::PatternTables),
];

pub(crate) fn read_query(
    start: Option<proto::Board>,
    goal: Option<proto::Board>,
    options: Option<proto::SolveOptions>,
    max_time_limit: Duration,
) -> Result<Query, FieldError> {
    let puzzle = board_fields(start.as_ref()).puzzle(board_fields(goal.as_ref()))?;
    read_settings(options, Settings::default(), max_time_limit)?.query(puzzle)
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
            options: Some(write_options(self, max_time_limit)),
        }
    }

    fn write_response(&self, solution: &Solution) -> Self::Response {
        write_solution(self, solution)
    }

    fn read_response(&self, response: Self::Response) -> Option<Solution> {
        read_solution(self, response)
    }

    fn ignored_option(&self, response: &Self::Response) -> Option<&'static str> {
        let metric = self.settings.options.metric;
        let known = self.puzzle.known_solution().zip(read_count(response.move_count));
        let is_longer = known.is_some_and(|(known, length)| length > known.length(metric));
        let is_uncounted = self.settings.options.is_textbook()
            && response.outcome() != proto::Outcome::Unsolvable
            && response.stats.as_ref().is_some_and(|stats| stats.nodes_generated.is_none());
        ignored_metric(metric, response.metric)
            .or(is_uncounted.then_some("the heuristic or weight"))
            .or(is_longer.then_some("a known solution"))
    }
}

/// `settings`, but for what the field `options` gives.
pub(crate) fn read_settings(
    message: Option<proto::SolveOptions>,
    mut settings: Settings,
    max_time_limit: Duration,
) -> Result<Settings, FieldError> {
    let Some(message) = message else { return Ok(settings) };
    apply_options(message, &mut settings, max_time_limit).map_err(|error| error.within("options"))?;
    Ok(settings)
}

fn apply_options(
    message: proto::SolveOptions,
    settings: &mut Settings,
    max_time_limit: Duration,
) -> Result<(), FieldError> {
    let proto::SolveOptions {
        time_limit,
        algorithm,
        require_optimal,
        move_convention,
        metric,
        move_format,
        known_solution,
        heuristic,
        weight,
    } = message;
    *settings = std::mem::take(settings).knowing(&known_solution);
    let (style, options) = (settings.style(), &mut settings.options);
    read_enum("algorithm", algorithm, &ALGORITHMS, proto::Algorithm::as_str_name, &mut options.algorithm)?;
    read_enum("heuristic", heuristic, &HEURISTICS, proto::Heuristic::as_str_name, &mut options.heuristic)?;
    options.weight = weight.or(options.weight);
    let style = StyleFields { move_convention, metric, move_format }.read(style)?;
    (options.metric, settings.convention, settings.format) = (style.metric, style.convention, style.format);
    options.time_limit = read_time_limit(time_limit, max_time_limit)?.or(options.time_limit);
    options.require_optimal |= require_optimal;
    Ok(())
}

fn write_options(Query { puzzle, settings }: &Query, max: Option<Duration>) -> proto::SolveOptions {
    let StyleFields { move_convention, metric, move_format } = StyleFields::write(settings.style());
    proto::SolveOptions {
        time_limit: write_time_limit(settings.options.time_limit, max),
        algorithm: write_enum(settings.options.algorithm, &ALGORITHMS),
        require_optimal: settings.options.require_optimal,
        move_convention,
        metric,
        move_format,
        known_solution: puzzle
            .known_solution()
            .map_or_else(String::new, |known| known.letters(settings.convention)),
        heuristic: write_enum(settings.options.heuristic, &HEURISTICS),
        weight: settings.options.weight,
    }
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
