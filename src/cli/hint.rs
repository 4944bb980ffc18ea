//! `tilepath hint`

use super::answer::{describe_move, exit_for, explain, print, write_json};
use super::backend::BackendFlags;
use super::exit::Exit;
use super::flags::SearchFlags;
use super::input::PuzzleArgs;
use super::output::note;
use crate::request::{HintQuery, reported_length};
use crate::solver::Outcome;

const EXAMPLES: &str = "\
It prints each first move of a shortest solution on a line: its letter, and the tile to touch. With \
--metric multi, the number of tiles that slide follows. It prints -1 if the goal cannot be reached.

Examples:
  tilepath hint 123.46758
  tilepath hint .12453786 --metric multi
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
    let query = HintQuery(args.search.query(&args.puzzle)?);
    let hint = args.backend.open()?.ask(&query)?;
    let solution = hint.solution();
    let exit =
        print(exit_for(solution.outcome()), |output| match reported_length(solution.outcome(), None) {
            _ if args.json => write_json(output, &query, &hint),
            Some(unsolvable) => writeln!(output, "{unsolvable}"),
            None => hint
                .best_moves()
                .iter()
                .try_for_each(|&best| writeln!(output, "{}", describe_move(best, &query.0.settings))),
        })?;
    explain(solution.explanation(), &query.0.puzzle);
    match solution.outcome() {
        Outcome::Optimal if solution.move_count() == Some(0) => note("The start is already the goal."),
        Outcome::Optimal if !hint.is_complete() => note("Time ran out; other moves may be as good."),
        Outcome::Feasible if query.0.puzzle.known_solution().is_none() => note(
            "Fresh hints for such a board can circle; give the rest of the plan in --json as --known next time.",
        ),
        _ => {}
    }
    Ok(exit)
}
