//! The command line: one file a command, and beside them what the commands share.

// Shared by the commands.
mod answer;
mod backend;
mod client;
mod exit;
mod flags;
mod input;
mod output;
mod progress;
mod solution;
mod source;
mod warnings;
mod watch;

// The commands.
mod batch;
mod completions;
mod grade;
mod health;
mod hint;
mod prove;
mod scramble;
mod serve;
mod solutions;
mod solve;
mod tables;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[cfg(any(test, feature = "internals"))]
pub(crate) use batch::fuzz::read_batch_rows;
use exit::Exit;

const EXAMPLES: &str = "\
Examples:
  tilepath solve 12345678. 123.46758            the fewest moves from one board to another
  tilepath scramble --size 4x4 | tilepath solve --moves
  tilepath batch boards.csv > answers.tsv
  tilepath serve                                the gRPC service, on 127.0.0.1:50051

Exit status:
  0  an answer, -1 (unsolvable) included
  1  a failure
  2  bad input, or a bad row in a batch
  3  a limit was reached, or a proof or a batch was stopped
  4  the moves given to `verify` do not solve the puzzle";

/// Solves sliding-tile puzzles of any size, to any goal.
#[derive(Debug, Parser)]
#[command(name = "tilepath", version, after_help = EXAMPLES, max_term_width = 110)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Find the fewest moves from a start to a goal
    Solve(solve::Args),
    /// Prove a hard board in a folder that survives a restart, and that many machines can share
    Prove(prove::Args),
    /// Solve a file of boards on all threads
    Batch(batch::Args),
    /// List the best next moves
    Hint(hint::Args),
    /// Check an attempt at a puzzle
    Verify(verify::Args),
    /// Check a file of attempts, and compare each with the best solution
    Grade(grade::Args),
    /// Count and list the shortest solutions
    Solutions(solutions::Args),
    /// Make random solvable boards
    Scramble(scramble::Args),
    /// Build, list, verify or remove table files
    Tables(tables::Args),
    /// Run the gRPC service
    Serve(Box<serve::Args>),
    /// Check that a server is ready
    Health(health::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Solve(args) => solve::run(&args),
            Self::Prove(args) => prove::run(&args),
            Self::Batch(args) => batch::run(&args),
            Self::Hint(args) => hint::run(&args),
            Self::Verify(args) => verify::run(&args),
            Self::Grade(args) => grade::run(&args),
            Self::Solutions(args) => solutions::run(&args),
            Self::Scramble(args) => scramble::run(&args),
            Self::Tables(args) => tables::run(&args),
            Self::Serve(args) => serve::run(*args),
            Self::Health(args) => health::run(&args),
            Self::Completions(args) => completions::run(&args),
        }
    }

    /// Whether the command sets up its own logging.
    fn keeps_a_log(&self) -> bool {
        matches!(self, Self::Serve(_))
    }
}

/// Runs the `tilepath` command with this process's arguments.
pub fn run() -> ExitCode {
    crate::sys::spare_address_space();
    let command = CommandLine::parse_from(std::env::args_os().map(input::shield_board)).command;
    if !command.keeps_a_log() {
        warnings::show_on_standard_error();
    }
    command.run().unwrap_or_else(|error| exit::report(&error)).into()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_are_consistent() {
        super::CommandLine::command().debug_assert();
    }
}
