//! `tilepath solutions`

use super::answer::{explain, print, write_json};
use super::backend::BackendFlags;
use super::exit::Exit;
use super::flags::{SearchFlags, refuse_flag};
use super::input::PuzzleArgs;
use super::output::note;
use crate::request::ListingQuery;

const EXAMPLES: &str = "\
It prints how many shortest solutions there are, or ? if time ran out first. The solutions follow, one a \
line, in the alphabetical order of their letters.

Examples:
  tilepath solutions 13524678. 46758123.
  tilepath solutions 867254301 --limit 1
  tilepath solutions 704562381 --metric multi --move-format tiles";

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
    let query = ListingQuery::new(args.search.query(&args.puzzle)?, args.limit).map_err(refuse_flag)?;
    let listing = args.backend.open()?.ask(&query)?;
    let (total, listed) = (listing.total(), listing.solutions().len());
    let exit = print(if total.is_some() { Exit::Success } else { Exit::LimitReached }, |output| {
        if args.json {
            return write_json(output, &query, &listing);
        }
        writeln!(output, "{}", total.map_or("?".into(), |total| total.to_string()))?;
        listing.solutions().iter().try_for_each(|moves| writeln!(output, "{}", query.query.move_text(moves)))
    })?;
    explain(listing.explanation(), &query.query.puzzle);
    match total {
        None => note("Not all were counted; a longer --time-limit may help."),
        Some(total) if total > listed as u64 => {
            note(format_args!("Listed {listed} of {total}; --limit sets how many."))
        }
        Some(_) => {}
    }
    Ok(exit)
}
