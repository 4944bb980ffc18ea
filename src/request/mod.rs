//! A caller's question, checked, and how each kind is answered. The server and the command line share all of
//! this, and it knows no protocol. Answers are the library's own types.

mod advice;
mod board;
mod cells;
mod error;
mod games;
mod names;
mod prove;
mod query;
mod scramble;
mod sides;
pub(crate) mod text;

pub(crate) use advice::{Survey, with_advice};
pub(crate) use board::BoardFields;
pub(crate) use cells::goal_numbers;
pub(crate) use error::FieldError;
pub(crate) use games::{HintQuery, ListingQuery, VerifyQuery};
pub(crate) use names::{outcome_name, reported_length, verdict_name};
pub(crate) use prove::ProofRun;
pub(crate) use query::{Query, Settings};
pub(crate) use scramble::{ScrambleFields, ScrambleQuery};

use crate::solver::{Options, Solver};

/// A question that a solver can answer.
pub(crate) trait Operation {
    type Answer;

    /// How the caller wants it searched.
    fn options(&self) -> &Options;

    /// Answers it under `options`: the caller's, perhaps with less time or a stop handle.
    fn run(&self, solver: &Solver, options: &Options) -> Result<Self::Answer, FieldError>;
}
