//! `Hint`, `Verify` and `ListSolutions`.

use std::time::Duration;

use super::board::write_board;
use super::solution::{DIRECTIONS, OUTCOMES, read_count, write_move};
use super::style::{ignored_metric, read_letters, write_metric};
use super::{Unary, board_fields, from_number, read_query, write_count, write_enum};
use crate::grpc::proto;
use crate::request::{FieldError, HintQuery, ListingQuery, Query, VerifyQuery, reported_length, with_advice};
use crate::solver::{Hint, Listing, Verdict, Verification};

const VERDICTS: [(Verdict, proto::Verdict); 3] = [
    (Verdict::Solved, proto::Verdict::Solved),
    (Verdict::NotSolved, proto::Verdict::NotSolved),
    (Verdict::IllegalMove, proto::Verdict::IllegalMove),
];

impl Unary for HintQuery {
    const METHOD: &str = "Hint";
    type Request = proto::HintRequest;
    type Response = proto::HintResponse;

    fn read_request(request: Self::Request, max_time_limit: Duration) -> Result<Self, FieldError> {
        read_query(request.start, request.goal, request.options, max_time_limit).map(Self)
    }

    fn write_request(&self, max_time_limit: Option<Duration>) -> Self::Request {
        let proto::SolveRequest { start, goal, options } = self.0.write_request(max_time_limit);
        proto::HintRequest { start, goal, options }
    }

    fn write_response(&self, hint: &Hint) -> Self::Response {
        let write = |&slide| write_move(slide, self.0.settings.convention);
        proto::HintResponse {
            best_moves: hint.best_moves.iter().map(write).collect(),
            complete: Some(hint.complete),
            solution: Some(self.0.write_response(&hint.solution)),
        }
    }

    fn read_response(&self, response: Self::Response) -> Option<Hint> {
        let Query { puzzle, settings } = &self.0;
        let read = |best: &proto::Move| {
            let direction = settings.convention.convert(from_number(best.direction, &DIRECTIONS)?);
            // A server of an earlier release gives no count.
            puzzle.start().clone().make_slide(direction, read_count(Some(best.count))?.max(1))
        };
        Some(Hint {
            best_moves: response.best_moves.iter().map(read).collect::<Option<_>>()?,
            complete: response.complete(),
            solution: self.0.read_response(response.solution?)?,
        })
    }

    fn ignored_option(&self, response: &Self::Response) -> Option<&'static str> {
        self.0.ignored_option(response.solution.as_ref()?)
    }
}

impl Unary for VerifyQuery {
    const METHOD: &str = "Verify";
    type Request = proto::VerifyRequest;
    type Response = proto::VerifyResponse;

    fn read_request(request: Self::Request, max_time_limit: Duration) -> Result<Self, FieldError> {
        let query = read_query(request.start, request.goal, request.options, max_time_limit)?;
        Ok(Self { query, moves: request.moves, compare: request.compare })
    }

    fn write_request(&self, max_time_limit: Option<Duration>) -> Self::Request {
        let proto::SolveRequest { start, goal, options } = self.query.write_request(max_time_limit);
        proto::VerifyRequest { start, goal, options, moves: self.moves.clone(), compare: self.compare }
    }

    fn write_response(&self, verification: &Verification) -> Self::Response {
        proto::VerifyResponse {
            verdict: write_enum(verification.verdict, &VERDICTS),
            move_count: Some(write_count(verification.move_count)),
            illegal_move: verification.illegal_move.map(write_count),
            end: Some(write_board(&verification.end)),
            explanation: verification.explanation.clone(),
            best: verification.best().map(|best| self.query.write_response(best)),
            excess_moves: verification.excess_moves.map(write_count),
            metric: write_metric(self.query.settings.options.metric),
        }
    }

    fn read_response(&self, response: Self::Response) -> Option<Verification> {
        Some(Verification {
            verdict: from_number(response.verdict, &VERDICTS)?,
            move_count: read_count(response.move_count)?,
            illegal_move: read_count(response.illegal_move),
            end: board_fields(response.end.as_ref()).board().ok()?,
            explanation: response.explanation,
            best: if self.compare { Some(self.query.read_response(response.best?)?) } else { None },
            excess_moves: read_count(response.excess_moves),
        })
    }

    fn ignored_option(&self, response: &Self::Response) -> Option<&'static str> {
        ignored_metric(self.query.settings.options.metric, response.metric)
            .or_else(|| self.query.ignored_option(response.best.as_ref()?))
    }
}

impl Unary for ListingQuery {
    const METHOD: &str = "ListSolutions";
    type Request = proto::ListSolutionsRequest;
    type Response = proto::ListSolutionsResponse;

    fn read_request(request: Self::Request, max_time_limit: Duration) -> Result<Self, FieldError> {
        Self::new(read_query(request.start, request.goal, request.options, max_time_limit)?, request.limit)
    }

    fn write_request(&self, max_time_limit: Option<Duration>) -> Self::Request {
        let proto::SolveRequest { start, goal, options } = self.query.write_request(max_time_limit);
        proto::ListSolutionsRequest { start, goal, options, limit: write_count(self.limit) }
    }

    fn write_response(&self, listing: &Listing) -> Self::Response {
        proto::ListSolutionsResponse {
            outcome: write_enum(listing.outcome, &OUTCOMES),
            move_count: reported_length(listing.outcome, listing.move_count),
            total: listing.total.and_then(|total| total.try_into().ok()),
            solutions: listing.solutions.iter().map(|moves| self.query.move_text(moves)).collect(),
            explanation: with_advice(listing.explanation(), &self.query.puzzle).unwrap_or_default(),
            complete: Some(listing.complete),
            metric: write_metric(self.query.settings.options.metric),
        }
    }

    fn read_response(&self, response: Self::Response) -> Option<Listing> {
        let proto::ListSolutionsResponse {
            outcome, move_count, total, solutions, explanation, complete, ..
        } = response;
        let moves = solutions.first().cloned().unwrap_or_default();
        let proof = proto::SolveResponse { outcome, moves, ..Default::default() };
        let read = |letters| read_letters(letters, self.query.settings.style(), self.query.puzzle.start());
        Some(Listing {
            outcome: from_number(outcome, &OUTCOMES)?,
            move_count: read_count(move_count),
            total: total.and_then(|total| total.try_into().ok()),
            // A server of an earlier release does not say.
            complete: complete.unwrap_or(total.is_some() || solutions.len() == self.limit),
            explanation: Some(explanation).filter(|sentence| !sentence.is_empty()),
            solutions: solutions.into_iter().map(read).collect::<Option<_>>()?,
            proof: self.query.read_response(proof)?,
        })
    }

    fn ignored_option(&self, response: &Self::Response) -> Option<&'static str> {
        ignored_metric(self.query.settings.options.metric, response.metric)
    }
}
