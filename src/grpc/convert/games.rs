//! `Hint`, `Verify` and `ListSolutions`.

use super::solution::{write_move, write_move_count, write_outcome};
use super::{FieldError, Query, write_board, write_count};
use crate::grpc::proto;
use crate::solver::{Hint, Listing, Solver, Verdict, Verification, VerifyOptions};

impl Query {
    pub fn hint_response(&self, hint: &Hint) -> proto::HintResponse {
        let write = |&slide| write_move(slide, self.convention);
        proto::HintResponse {
            best_moves: hint.best_moves.iter().map(write).collect(),
            complete: Some(hint.complete),
            solution: Some(self.response(&hint.solution)),
        }
    }

    /// Reads and plays the field `moves`.
    pub fn verify(&self, solver: &Solver, moves: &str, compare: bool) -> Result<Verification, FieldError> {
        let options = VerifyOptions::new().convention(self.convention).compare(compare);
        let verification = solver.verify(&self.puzzle, moves, &options.solve_options(self.options.clone()));
        verification.map_err(|error| FieldError::new("moves", error))
    }

    pub fn verify_response(&self, verification: &Verification) -> proto::VerifyResponse {
        let verdict = match verification.verdict {
            Verdict::Solved => proto::Verdict::Solved,
            Verdict::NotSolved => proto::Verdict::NotSolved,
            Verdict::IllegalMove => proto::Verdict::IllegalMove,
        };
        proto::VerifyResponse {
            verdict: verdict.into(),
            move_count: Some(write_count(verification.move_count)),
            illegal_move: verification.illegal_move.map(write_count),
            end: Some(write_board(&verification.end)),
            explanation: verification.explanation.clone(),
            best: verification.best.as_ref().map(|best| self.response(best)),
            excess_moves: verification.excess_moves.map(write_count),
        }
    }

    pub fn listing_response(&self, listing: &Listing) -> proto::ListSolutionsResponse {
        proto::ListSolutionsResponse {
            outcome: write_outcome(listing.outcome).into(),
            move_count: write_move_count(listing.outcome, listing.move_count),
            total: listing.total.and_then(|total| total.try_into().ok()),
            solutions: listing.solutions.iter().map(|moves| moves.letters(self.convention)).collect(),
            explanation: listing.proof.explanation().unwrap_or_default(),
        }
    }
}

/// The field `limit` of `ListSolutions`.
pub(crate) fn read_listing_limit(limit: i32) -> Result<usize, FieldError> {
    match usize::try_from(limit) {
        Ok(0) => Ok(Listing::DEFAULT_LIMIT),
        Ok(limit @ ..=Listing::MAX_LIMIT) => Ok(limit),
        _ => {
            Err(FieldError::new("limit", format!("{limit} is out of range; use 1 to {}", Listing::MAX_LIMIT)))
        }
    }
}
