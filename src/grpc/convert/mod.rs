//! Between proto messages and the values of `request`, both ways: the server reads requests and writes
//! responses, and the command line's client does the reverse.

mod board;
mod games;
mod path;
mod query;
mod scramble;
mod solution;

use std::time::Duration;

pub(crate) use board::board_fields;
pub(crate) use path::PathSteps;
pub(crate) use query::{read_duration, read_query, read_settings};
pub(crate) use solution::{read_solution, write_count, write_report, write_solution, write_summary};

use crate::request::{FieldError, Operation};

/// An operation as a unary RPC of `SolverService`.
pub(crate) trait Unary: Operation + Sized {
    const METHOD: &str;
    type Request: prost::Message + 'static;
    type Response: prost::Message + Default + serde::Serialize + 'static;

    /// Refuses a time limit above the server's `max_time_limit`.
    fn read_request(request: Self::Request, max_time_limit: Duration) -> Result<Self, FieldError>;

    /// A request cannot ask for no time limit, so that becomes the server's `max_time_limit`.
    fn write_request(&self, max_time_limit: Option<Duration>) -> Self::Request;

    fn write_response(&self, answer: &Self::Answer) -> Self::Response;

    /// `None` if the response is malformed, or has a value from a later release.
    fn read_response(&self, response: Self::Response) -> Option<Self::Answer>;
}

/// The number of a proto enum's value, by a table of pairs. One that the table lacks is left out, as 0.
fn write_enum<Ours: PartialEq, Proto: Copy + Into<i32>>(value: Ours, values: &[(Ours, Proto)]) -> i32 {
    values.iter().find(|(ours, _)| *ours == value).map_or(0, |&(_, proto)| proto.into())
}

fn from_number<Ours: Copy, Proto: Copy + Into<i32>>(number: i32, values: &[(Ours, Proto)]) -> Option<Ours> {
    values.iter().find(|&&(_, proto)| proto.into() == number).map(|&(ours, _)| ours)
}
