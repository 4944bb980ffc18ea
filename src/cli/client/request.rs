//! The solver's values as the fields of a request.

use std::time::Duration;

use crate::grpc::convert::Query;
use crate::grpc::proto;
use crate::puzzle::{Board, Convention};
use crate::solver::Algorithm;

/// The fields that every request about a puzzle begins with. No time limit becomes `max_time_limit`.
pub(in crate::cli) fn for_query(query: &Query, max_time_limit: Option<Duration>) -> proto::SolveRequest {
    let time_limit = if is_unlimited(query) { max_time_limit } else { query.options.time_limit };
    let algorithm = match query.options.algorithm {
        Algorithm::Auto => proto::Algorithm::Unspecified,
        Algorithm::AStar => proto::Algorithm::AStar,
        Algorithm::IdaStar => proto::Algorithm::IdaStar,
        Algorithm::Bfs => proto::Algorithm::Bfs,
    };
    let convention = match query.convention {
        Convention::Blank => proto::MoveConvention::Unspecified,
        Convention::Tile => proto::MoveConvention::Tile,
    };
    proto::SolveRequest {
        start: Some(board(query.puzzle.start())),
        goal: Some(board(query.puzzle.goal())),
        options: Some(proto::SolveOptions {
            time_limit: time_limit.map(Into::into),
            algorithm: algorithm.into(),
            require_optimal: query.options.require_optimal,
            move_convention: convention.into(),
        }),
    }
}

pub(in crate::cli) fn is_unlimited(query: &Query) -> bool {
    query.options.time_limit == Some(Duration::MAX)
}

pub(in crate::cli) fn max_time_limit(info: &proto::GetServerInfoResponse) -> Option<Duration> {
    info.max_time_limit?.to_std()
}

/// The tiles alone, which leave the server no text to read.
fn board(board: &Board) -> proto::Board {
    proto::Board {
        text: String::new(),
        width: board.shape().width() as i32,
        height: board.shape().height() as i32,
        tiles: board.tiles().iter().map(|&tile| tile.into()).collect(),
    }
}
