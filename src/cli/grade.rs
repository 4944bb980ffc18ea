//! `tilepath grade`

use super::batch::{BatchFlags, Report};
use super::exit::Exit;

const EXAMPLES: &str = "\
It reads a table or JSON Lines as `batch` does, with each attempt in a `moves` column or key. It writes TSV in \
input order: id verdict move_count best excess_moves illegal_move error. The verdict is `solved`, `not-solved`, \
`illegal-move`, or `error` for what cannot be read. A wrong or unreadable attempt is a result, and the exit status \
is still 0.

Examples:
  tilepath grade attempts.csv > grades.tsv
  tilepath grade attempts.csv --goal blank-first --convention tile
  tilepath grade attempts.jsonl --server localhost:50051";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    args.batch.run(Report::Grades, &[])
}
