//! `tilepath hint`

use super::answer::{exit_for, explain, print, write_json};
use super::backend::BackendFlags;
use super::exit::Exit;
use super::flags::SearchFlags;
use super::input::PuzzleArgs;
use super::output::note;
use crate::grpc::proto::{Direction, Outcome};

const EXAMPLES: &str = "\
It prints each first move of a shortest solution on a line: its letter, and the tile to touch. It prints \
-1 if the goal cannot be reached.

Examples:
  tilepath hint 123.46758
  tilepath hint 283104765 snail --convention tile --json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// Print the whole HintResponse as JSON instead
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    backend: BackendFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    let query = args.search.settings().query(args.puzzle.read()?);
    let response = args.backend.open()?.hint(&query)?;
    let solution = response.solution.clone().unwrap_or_default();
    let exit = print(exit_for(solution.outcome()), |output| match solution.outcome() {
        _ if args.json => write_json(output, &response),
        Outcome::Unsolvable => writeln!(output, "-1"),
        _ => response
            .best_moves
            .iter()
            .try_for_each(|best| writeln!(output, "{} {}", letter(best.direction()), best.tile)),
    })?;
    explain(&solution.explanation);
    match solution.outcome() {
        Outcome::Optimal if solution.move_count == Some(0) => note("The start is already the goal."),
        Outcome::Optimal if !response.complete() => note("Time ran out; other moves may be as good."),
        Outcome::Feasible => {
            note("Hints for such a board can circle; follow one `tilepath solve --moves` instead.")
        }
        _ => {}
    }
    Ok(exit)
}

fn letter(direction: Direction) -> char {
    match direction {
        Direction::Up => 'U',
        Direction::Down => 'D',
        Direction::Left => 'L',
        Direction::Right => 'R',
        Direction::Unspecified => '?',
    }
}
