//! Solutions and moves as messages.

use super::{Query, write_board};
use crate::grpc::proto;
use crate::puzzle::{Convention, Direction, Slide};
use crate::solver::{Outcome, Solution, Stats};

impl Query {
    /// The whole answer.
    pub fn response(&self, solution: &Solution) -> proto::SolveResponse {
        let moves = solution.moves().map(|moves| moves.letters(self.convention)).unwrap_or_default();
        proto::SolveResponse { moves, ..self.summary(solution) }
    }

    /// The answer without its moves.
    pub fn summary(&self, solution: &Solution) -> proto::SolveResponse {
        proto::SolveResponse {
            outcome: write_outcome(solution.outcome()).into(),
            move_count: write_move_count(solution.outcome(), solution.move_count()),
            moves: String::new(),
            lower_bound: solution.lower_bound().map(write_count),
            explanation: solution.explanation().unwrap_or_default(),
            start: Some(write_board(self.puzzle.start())),
            goal: Some(write_board(self.puzzle.goal())),
            stats: Some(write_stats(solution.stats())),
        }
    }
}

pub(super) fn write_outcome(outcome: Outcome) -> proto::Outcome {
    match outcome {
        Outcome::Optimal => proto::Outcome::Optimal,
        Outcome::Feasible => proto::Outcome::Feasible,
        Outcome::Unsolvable => proto::Outcome::Unsolvable,
        Outcome::LimitReached => proto::Outcome::LimitReached,
    }
}

pub(super) fn write_move_count(outcome: Outcome, count: Option<usize>) -> Option<i32> {
    if outcome == Outcome::Unsolvable { Some(-1) } else { count.map(write_count) }
}

pub(crate) fn write_count(count: usize) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
}

fn write_stats(stats: &Stats) -> proto::SearchStats {
    proto::SearchStats {
        algorithm: stats.algorithm().into(),
        heuristic: stats.heuristic().into(),
        nodes_expanded: stats.nodes_expanded().try_into().unwrap_or(i64::MAX),
        elapsed: Some(stats.elapsed().into()),
    }
}

pub(super) fn write_move(slide: Slide, convention: Convention) -> proto::Move {
    let direction = match convention.convert(slide.direction()) {
        Direction::Up => proto::Direction::Up,
        Direction::Down => proto::Direction::Down,
        Direction::Left => proto::Direction::Left,
        Direction::Right => proto::Direction::Right,
    };
    proto::Move {
        direction: direction.into(),
        tile: slide.tile().into(),
        from_cell: Some(slide.from_cell() as i32),
        to_cell: Some(slide.to_cell() as i32),
    }
}
