//! Exit statuses, and the one place where an error becomes a line and a status.

use std::fmt::Display;
use std::process::ExitCode;

use super::output::{self, ClosedPipe};

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    Success = 0,
    Failure = 1,
    BadInput = 2,
    LimitReached = 3,
    NotSolved = 4,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// An error that the user mends by changing the input or the flags.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BadInput(String);

/// An error that exits with [`Exit::BadInput`]. Any other exits with [`Exit::Failure`].
pub(super) fn bad_input(fault: impl Display) -> anyhow::Error {
    BadInput(fault.to_string()).into()
}

/// Prints `error` with its causes as one line.
pub(super) fn report(error: &anyhow::Error) -> Exit {
    // The reader, such as `head`, has all that it wanted.
    if error.is::<ClosedPipe>() {
        return Exit::Success;
    }
    output::note(format_args!("error: {error:#}"));
    if error.is::<BadInput>() { Exit::BadInput } else { Exit::Failure }
}
