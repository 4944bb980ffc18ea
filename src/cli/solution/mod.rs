//! Prints a solution: its length, and whatever more the flags ask for.

mod animation;
mod path;

use std::time::Duration;

use super::answer::{exit_for, explain, print, write_json};
use super::exit::Exit;
use super::flags::parse_duration;
use crate::request::{Query, reported_length};
use crate::solver::{Outcome, Solution};
use animation::Screen;
use path::Path;

#[derive(Debug, clap::Args)]
pub(super) struct SolutionFlags {
    /// Also print the moves, on one line, in the --move-format
    #[arg(long)]
    pub moves: bool,

    /// Also print every board from the start to the goal, one a line
    #[arg(long)]
    pub path: bool,

    /// Also play the solution on the terminal
    #[arg(long)]
    pub animate: bool,

    /// How long --animate shows each board [default: 250ms, or less for a long solution]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "animate")]
    delay: Option<Duration>,

    /// Print the whole SolveResponse as JSON instead
    #[arg(long)]
    pub json: bool,
}

impl SolutionFlags {
    /// Refuses what could not be shown, so call this before the search.
    pub fn check(&self, query: &Query) -> anyhow::Result<()> {
        if self.animate && !self.json { Screen::new(query.puzzle.shape()).check_room() } else { Ok(()) }
    }

    pub fn print(&self, query: &Query, solution: &Solution) -> anyhow::Result<Exit> {
        // After Ctrl-C, there may be an unproven solution where a proof was asked for.
        let lacks_proof =
            solution.outcome() == Outcome::Feasible && !solution.satisfies(&query.settings.options);
        let exit = if lacks_proof { Exit::LimitReached } else { exit_for(solution.outcome()) };
        print(exit, |output| {
            if self.json {
                write_json(output, query, solution)?;
            } else if let Some(length) = reported_length(solution.outcome(), solution.move_count()) {
                writeln!(output, "{length}")?;
            }
            output.flush()?;
            explain(solution.explanation(), &query.puzzle);
            let Some(moves) = solution.moves().filter(|_| !self.json) else { return Ok(()) };
            if self.moves {
                writeln!(output, "{}", query.move_text(moves))?;
            }
            if self.path {
                Path { query, moves }.for_each_board(|board, _| writeln!(output, "{board}"))?;
            }
            if self.animate {
                Screen::new(query.puzzle.shape()).play(&Path { query, moves }, self.delay, output)?;
            }
            Ok(())
        })
    }
}
