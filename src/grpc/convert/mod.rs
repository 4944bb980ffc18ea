//! Between proto messages and the values of `request`, both ways: the server reads requests and writes
//! responses, and the command line's client does the reverse.

mod board;
mod games;
mod path;
mod query;
mod scramble;
mod solution;
mod style;

use std::time::Duration;

pub(crate) use board::board_fields;
pub(crate) use path::PathSteps;
pub(crate) use query::{read_duration, read_query, read_settings};
pub(crate) use solution::{write_batch_item, write_count, write_report, write_solution, write_summary};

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

    /// An option that the server passed over, as one of an earlier release does with a field that it does not know.
    fn ignored_option(&self, response: &Self::Response) -> Option<&'static str>;

    /// The answer in a response, if it is one to this question.
    fn read_answer(&self, response: Self::Response) -> Result<Self::Answer, ResponseError> {
        match self.ignored_option(&response) {
            Some(option) => Err(ResponseError::Ignored(option)),
            None => self.read_response(response).ok_or(ResponseError::Unreadable),
        }
    }
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum ResponseError {
    #[error("the server's answer is malformed, or is from a later release")]
    Unreadable,
    #[error("the server is of an earlier release, and ignored {0}; upgrade it, or leave out --server")]
    Ignored(&'static str),
}

/// The number of a proto enum's value, by a table of pairs. One that the table lacks is left out, as 0.
fn write_enum<Ours: PartialEq, Proto: Copy + Into<i32>>(value: Ours, values: &[(Ours, Proto)]) -> i32 {
    values.iter().find(|(ours, _)| *ours == value).map_or(0, |&(_, proto)| proto.into())
}

/// Sets `setting` from an enum field, unless that is left out.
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
        return Err(FieldError::new(field, fault));
    }
    Ok(())
}

fn from_number<Ours: Copy, Proto: Copy + Into<i32>>(number: i32, values: &[(Ours, Proto)]) -> Option<Ours> {
    values.iter().find(|&&(_, proto)| proto.into() == number).map(|&(ours, _)| ours)
}
