//! `tilepath solutions`

use super::answer::{exit_for, explain, print, write_json};
use super::backend::BackendFlags;
use super::exit::Exit;
use super::flags::SearchFlags;
use super::input::PuzzleArgs;
use super::output::note;
use crate::grpc::proto::Outcome;

const EXAMPLES: &str = "\
It prints how many shortest solutions there are, or ? if time ran out first. The solutions follow, one a \
line, in alphabetical order.

Examples:
  tilepath solutions 13524678. 46758123.
  tilepath solutions 867254301 --limit 1";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// How many solutions to list, at most 10000
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(i32).range(1..))]
    limit: i32,

    /// Print the whole ListSolutionsResponse as JSON instead
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    backend: BackendFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    let query = args.search.settings().query(args.puzzle.read()?);
    let response = args.backend.open()?.list_solutions(&query, args.limit)?;
    let is_unsolvable = response.outcome() == Outcome::Unsolvable;
    let total = if is_unsolvable { Some(0) } else { response.total };
    let exit = print(total.map_or(Exit::LimitReached, |_| exit_for(response.outcome())), |output| {
        if args.json {
            return write_json(output, &response);
        }
        writeln!(output, "{}", total.map_or("?".into(), |total| total.to_string()))?;
        response.solutions.iter().try_for_each(|solution| writeln!(output, "{solution}"))
    })?;
    explain(&response.explanation);
    let listed = response.solutions.len();
    match total {
        None => note("A limit was reached before every shortest solution was counted; raise --time-limit."),
        Some(total) if total > listed as i64 => {
            note(format_args!("Listed {listed} of {total}; --limit sets how many."))
        }
        Some(_) => {}
    }
    Ok(exit)
}
