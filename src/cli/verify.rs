//! `tilepath verify`

use std::path::{Path, PathBuf};

use super::answer::{exit_for, explain, print, write_json};
use super::backend::BackendFlags;
use super::exit::{Exit, bad_input};
use super::flags::SearchFlags;
use super::input::{self, PuzzleArgs, USUAL_NUMBERS};
use super::output::{Output, note};
use crate::notation::MAX_MOVE_TEXT_BYTES;
use crate::request::{VerifyQuery, reported_length, verdict_name};
use crate::solver::{Outcome, Solution, Verdict, Verification};

const EXAMPLES: &str = "\
It prints `solved`, `not-solved` or `illegal-move`, then one figure a line. Unless the moves solve the \
puzzle, it exits with 4 and says why on standard error.

Examples:
  tilepath verify 123.46758 --moves RDR
  tilepath verify 123.46758 --moves 'left up left' --convention tile
  tilepath verify 123.46758 --moves '4 5 8' --compare
  tilepath verify .12453786 --moves '2 6' --metric multi
  tilepath verify --file board.txt --moves-file attempt.txt";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// The attempt: letters (R2U), words (right up), arrows, the numbers of the tiles moved, or the boards on the way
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
    let query = args.search.query(&args.puzzle)?;
    let moves = match &args.moves_file {
        Some(path) => input::read_text(path, MAX_MOVE_TEXT_BYTES, |_| false)?,
        None => args.moves.clone().unwrap_or_default(),
    };
    let query = VerifyQuery { query, moves, compare: args.compare };
    let check = args.backend.open()?.ask(&query)?;
    let (exit, fault) = match check.verdict() {
        Verdict::Solved => (check.best().map_or(Exit::Success, |best| exit_for(best.outcome())), None),
        _ => (Exit::NotSolved, Some(check.explanation())),
    };
    print(exit, |output| match args.json {
        true => write_json(output, &query, &check),
        false => write_text(output, &check),
    })?;
    fault.into_iter().for_each(note);
    if args.puzzle.names_the_blank() && query.query.judge(&query.moves).is_ok_and(|it| it.fails_with_numbers)
    {
        note(format_args!("Note that {USUAL_NUMBERS}."));
    }
    // For an unsolvable puzzle, the fault already includes the comparison's sentence.
    let news =
        check.best().filter(|best| best.outcome() != Outcome::Unsolvable).and_then(Solution::explanation);
    if fault.is_some() || args.compare {
        explain(news, &query.query.puzzle);
    }
    Ok(exit)
}

fn write_text(output: &mut Output, check: &Verification) -> anyhow::Result<()> {
    writeln!(output, "{}\nmove_count {}", verdict_name(check.verdict()), check.move_count())?;
    if let Some(number) = check.illegal_move() {
        writeln!(output, "illegal_move {number}")?;
    }
    if let Some(best) = check.best().and_then(|best| reported_length(best.outcome(), best.move_count())) {
        writeln!(output, "best {best}")?;
    }
    if let Some(excess) = check.excess_moves() {
        writeln!(output, "excess_moves {excess}")?;
    }
    if check.verdict() != Verdict::Solved {
        writeln!(output, "end {}", check.end())?;
    }
    Ok(())
}
