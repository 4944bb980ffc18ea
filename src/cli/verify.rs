//! `tilepath verify`

use std::path::{Path, PathBuf};

use super::answer::{explain, print, write_json};
use super::backend::BackendFlags;
use super::exit::{Exit, bad_input};
use super::flags::SearchFlags;
use super::input::{self, PuzzleArgs};
use super::output::Output;
use crate::grpc::proto::{Outcome, Verdict, VerifyResponse};
use crate::notation::MAX_MOVE_TEXT_BYTES;

const EXAMPLES: &str = "\
It prints `solved`, `not-solved` or `illegal-move`, then one figure a line. Unless the moves solve the \
puzzle, it exits with 4 and says why on standard error.

Examples:
  tilepath verify 123.46758 --moves RDR
  tilepath verify 123.46758 --moves 'left up left' --convention tile
  tilepath verify 123.46758 --moves '4 5 8' --compare
  tilepath verify --file board.txt --moves-file attempt.txt";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// The attempt: letters (R2U), words (right up), arrows, or the numbers of the tiles moved
    #[arg(
        long,
        required_unless_present = "moves_file",
        conflicts_with = "moves_file",
        allow_hyphen_values = true
    )]
    moves: Option<String>,

    /// Read the attempt from this file, or from standard input for -
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    moves_file: Option<PathBuf>,

    /// Also solve the puzzle, and say how much longer the attempt is
    #[arg(long)]
    compare: bool,

    /// Print the whole VerifyResponse as JSON instead
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    backend: BackendFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    if args.moves_file.as_deref() == Some(Path::new("-")) && args.puzzle.takes_standard_input() {
        return Err(bad_input(
            "the puzzle and the moves cannot both come from standard input; give START or --file",
        ));
    }
    let query = args.search.settings().query(args.puzzle.read()?);
    let moves = match &args.moves_file {
        Some(path) => input::read_text(path, MAX_MOVE_TEXT_BYTES, |_| false)?,
        None => args.moves.clone().unwrap_or_default(),
    };
    let response = args.backend.open()?.verify(&query, moves, args.compare)?;
    let exit = match (response.verdict(), response.best.as_ref().map(|best| best.outcome())) {
        (Verdict::Solved, Some(Outcome::LimitReached)) => Exit::LimitReached,
        (Verdict::Solved, _) => Exit::Success,
        _ => Exit::NotSolved,
    };
    let exit =
        print(
            exit,
            |output| if args.json { write_json(output, &response) } else { write_text(output, &response) },
        )?;
    let said = if response.verdict() == Verdict::Solved { "" } else { &response.explanation };
    explain(said);
    if let Some(best) = response.best.as_ref().filter(|best| !said.contains(&best.explanation)) {
        explain(&best.explanation);
    }
    Ok(exit)
}

fn write_text(output: &mut Output, response: &VerifyResponse) -> anyhow::Result<()> {
    let verdict = match response.verdict() {
        Verdict::Solved => "solved",
        Verdict::NotSolved | Verdict::Unspecified => "not-solved",
        Verdict::IllegalMove => "illegal-move",
    };
    writeln!(output, "{verdict}")?;
    let figures = [
        ("move_count", response.move_count),
        ("illegal_move", response.illegal_move),
        ("best", response.best.as_ref().and_then(|best| best.move_count)),
        ("excess_moves", response.excess_moves),
    ];
    for (name, figure) in figures {
        if let Some(figure) = figure {
            writeln!(output, "{name} {figure}")?;
        }
    }
    match response.end.as_ref().filter(|_| response.verdict() != Verdict::Solved) {
        Some(end) => writeln!(output, "end {}", end.text),
        None => Ok(()),
    }
}
