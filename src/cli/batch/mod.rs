//! `tilepath batch`: one thread cuts the file into blocks, others solve them, and a buffer restores their order.
//! `tilepath grade` runs the same way.

mod feed;
mod file;
#[cfg(any(test, feature = "internals"))]
pub(super) mod fuzz;
mod grading;
mod lines;
mod local;
mod remote;
mod reorder;
mod run;
mod searches;
mod sheet;
mod summary;

use std::path::PathBuf;

pub(super) use lines::Report;
pub(super) use run::BatchFlags;

use super::exit::Exit;

const EXAMPLES: &str = "\
Each file is one of:
  a table (TSV or CSV) whose header has `start`, and perhaps `id`, `goal`, `width`, `height` and `known_solution`
  JSON Lines of requests, such as {\"id\":\"a\",\"start\":{\"text\":\"123.46758\"}}
  one board a line, perhaps after an index; or grids; either perhaps under a count

The answers are TSV in input order: id outcome move_count lower_bound nodes seconds moves error.
--threads is how many boards are solved at once, and --time-limit is for each.
Ctrl-C or SIGTERM writes the rows that are finished, and --skip-done goes on from there.

Examples:
  tilepath batch boards.csv > answers.tsv
  tilepath batch boards.csv --skip-done answers.tsv > rest.tsv
  tilepath batch boards/*.txt --heuristic manhattan --stats
  tilepath scramble --size 5x5 --count 100 | tilepath batch --time-limit 100ms
  tilepath batch boards.csv --metric multi --move-format compact
  tilepath batch boards.tsv --server https://solver.example.com --token-file token.txt";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Pass over the rows that have a final answer in this earlier output. May be repeated
    #[arg(long, value_name = "EARLIER.tsv", value_hint = clap::ValueHint::FilePath)]
    skip_done: Vec<PathBuf>,

    /// Add the columns algorithm, heuristic, generated and peak
    #[arg(long)]
    stats: bool,

    #[command(flatten)]
    batch: BatchFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    args.batch.run(if args.stats { Report::AnswersWithStats } else { Report::Answers }, &args.skip_done)
}
