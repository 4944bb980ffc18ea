//! Between proto messages and the solver's values. Nothing here needs a runtime or a socket, so the command
//! line uses it too, and prints the same with and without a server.

mod board;
mod error;
mod games;
mod path;
mod query;
mod scramble;
mod solution;

pub(crate) use board::write_board;
pub(crate) use error::FieldError;
pub(crate) use games::read_listing_limit;
pub(crate) use path::PathSteps;
pub(crate) use query::{PuzzleRequest, Query};
pub(crate) use scramble::ScrambleQuery;
pub(crate) use solution::write_count;
