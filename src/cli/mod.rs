//! The command line: one file a command.

use std::process::ExitCode;

/// Runs the `tilepath` command with this process's arguments.
pub fn run() -> ExitCode {
    ExitCode::FAILURE
}
