//! Solutions and moves as messages.

use std::time::Duration;

use super::board::{write_board, write_target};
use super::style::{read_letters, write_metric};
use super::{from_number, read_duration, write_enum};
use crate::grpc::proto;
use crate::puzzle::{Board, Convention, Direction, Slide};
use crate::request::{Query, reported_length, with_advice};
use crate::search::Census;
use crate::solver::{Outcome, Solution, Stats};

pub(super) const OUTCOMES: [(Outcome, proto::Outcome); 4] = [
    (Outcome::Optimal, proto::Outcome::Optimal),
    (Outcome::Feasible, proto::Outcome::Feasible),
    (Outcome::Unsolvable, proto::Outcome::Unsolvable),
    (Outcome::LimitReached, proto::Outcome::LimitReached),
];
pub(super) const DIRECTIONS: [(Direction, proto::Direction); 4] = [
    (Direction::Up, proto::Direction::Up),
    (Direction::Down, proto::Direction::Down),
    (Direction::Left, proto::Direction::Left),
    (Direction::Right, proto::Direction::Right),
];

pub(crate) fn write_solution(query: &Query, solution: &Solution) -> proto::SolveResponse {
    let explanation = with_advice(solution.explanation(), &query.puzzle).unwrap_or_default();
    proto::SolveResponse { explanation, ..write_batch_item(query, solution) }
}

/// The answer without advice, which would cost as much as solving a small board.
pub(crate) fn write_batch_item(query: &Query, solution: &Solution) -> proto::SolveResponse {
    let moves = solution.moves().map(|moves| query.move_text(moves)).unwrap_or_default();
    proto::SolveResponse { moves, ..write_summary(query, solution) }
}

/// The answer without its moves.
pub(crate) fn write_summary(query: &Query, solution: &Solution) -> proto::SolveResponse {
    let stats = solution.stats();
    proto::SolveResponse {
        outcome: write_enum(solution.outcome(), &OUTCOMES),
        move_count: reported_length(solution.outcome(), solution.move_count()),
        moves: String::new(),
        lower_bound: solution.lower_bound().map(write_count),
        explanation: solution.explanation().unwrap_or_default(),
        start: Some(write_board(query.puzzle.start())),
        goal: Some(write_target(query.puzzle.target())),
        stats: Some(proto::SearchStats {
            algorithm: stats.algorithm().into(),
            heuristic: stats.heuristic().into(),
            nodes_expanded: write_nodes(stats.nodes_expanded()),
            elapsed: Some(stats.elapsed().into()),
            nodes_generated: stats.nodes_generated().map(write_nodes),
            peak_nodes: stats.peak_nodes().map(write_nodes),
        }),
        end: open_end(query, solution).as_ref().map(write_board),
        metric: write_metric(query.settings.options.metric),
    }
}

/// The board that the solution reaches, if the goal does not say.
fn open_end(query: &Query, solution: &Solution) -> Option<Board> {
    let moves = solution.moves().filter(|_| query.puzzle.target().has_free_cells())?;
    let mut end = query.puzzle.start().clone();
    end.play(moves).ok().map(|()| end)
}

/// A message of `SolveProgress` before the last, around `best`, which is `solution` as written.
pub(crate) fn write_report(best: proto::SolveResponse, solution: &Solution) -> proto::SolveProgressResponse {
    const LONGEST_DURATION: Duration = Duration::from_secs(315_576_000_000);
    let (share_done, left) = solution.stats().progress.unzip();
    let time_left = left.map(|left| left.min(LONGEST_DURATION).into());
    proto::SolveProgressResponse { best: Some(best), done: false, share_done, time_left }
}

pub(super) fn read_solution(query: &Query, response: proto::SolveResponse) -> Option<Solution> {
    let (style, bound) = (query.settings.style(), read_count(response.lower_bound));
    let moves = read_letters(response.moves, style, query.puzzle.start())?;
    let (lower_bound, moves) = match from_number(response.outcome, &OUTCOMES)? {
        Outcome::Optimal => (Some(moves.length(style.metric)), Some(moves)),
        Outcome::Feasible => (bound.or(Some(0)), Some(moves)),
        Outcome::Unsolvable => (None, None),
        Outcome::LimitReached => (bound.or(Some(0)), None),
    };
    let stats = response.stats.unwrap_or_default();
    let read_nodes = |nodes: Option<i64>| u64::try_from(nodes?).ok();
    let stats = Stats {
        progress: None,
        census: read_nodes(stats.nodes_generated)
            .zip(read_nodes(stats.peak_nodes))
            .map(|(generated, peak)| Census { generated, peak }),
        algorithm: stats.algorithm.into(),
        heuristic: stats.heuristic.into(),
        nodes_expanded: stats.nodes_expanded.try_into().ok()?,
        elapsed: stats.elapsed.and_then(read_duration).unwrap_or_default(),
    };
    let explanation = Some(response.explanation).filter(|sentence| !sentence.is_empty());
    Some(Solution::from_server(style.metric, moves, lower_bound, explanation, stats))
}

pub(crate) fn write_count(count: usize) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
}

fn write_nodes(nodes: u64) -> i64 {
    nodes.try_into().unwrap_or(i64::MAX)
}

pub(super) fn read_count(count: Option<i32>) -> Option<usize> {
    count?.try_into().ok()
}

pub(super) fn write_move(slide: Slide, convention: Convention) -> proto::Move {
    proto::Move {
        direction: write_enum(convention.convert(slide.direction()), &DIRECTIONS),
        tile: slide.tile().into(),
        from_cell: Some(slide.from_cell() as i32),
        to_cell: Some(slide.to_cell() as i32),
        count: slide.count() as i32,
    }
}
