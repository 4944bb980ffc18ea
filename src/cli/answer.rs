//! What the commands share in printing a response.

use serde::Serialize;

use super::exit::Exit;
use super::output::{ClosedPipe, Output, note};
use crate::grpc::proto;

/// Prints an answer whose status is `exit`. That stands even if the reader has left.
pub(super) fn print(
    exit: Exit,
    write: impl FnOnce(&mut Output) -> anyhow::Result<()>,
) -> anyhow::Result<Exit> {
    let mut output = Output::new();
    match write(&mut output).and_then(|()| output.flush()) {
        Err(error) if !error.is::<ClosedPipe>() => Err(error),
        _ => Ok(exit),
    }
}

/// Prints `response` as one line of proto JSON.
pub(super) fn write_json(output: &mut Output, response: &impl Serialize) -> anyhow::Result<()> {
    writeln!(output, "{}", serde_json::to_string(response)?)
}

/// Puts a response's sentence for people, if it has one, on standard error.
pub(super) fn explain(explanation: &str) {
    if !explanation.is_empty() {
        note(explanation);
    }
}

pub(super) fn exit_for(outcome: proto::Outcome) -> Exit {
    match outcome {
        proto::Outcome::Optimal | proto::Outcome::Feasible | proto::Outcome::Unsolvable => Exit::Success,
        proto::Outcome::LimitReached => Exit::LimitReached,
        proto::Outcome::Unspecified => Exit::Failure,
    }
}
