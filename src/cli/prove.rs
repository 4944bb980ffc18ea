//! `tilepath prove`

use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Map, Value};

use super::answer::print;
use super::backend::Backend;
use super::exit::{Exit, bad_input};
use super::flags::{SearchFlags, SolverFlags, refuse_flag};
use super::input::PuzzleArgs;
use super::output::note;
use super::progress::roughly;
use super::solution::SolutionFlags;
use super::watch::Watch;
use crate::budget::Limit;
use crate::proof::{Ledger, Part};
use crate::request::{ProofRun, Query, Settings};
use crate::solver::{Algorithm, Solution};
use crate::store::{ProofError, ProofFolder};

const EXAMPLES: &str = "\
It prints what `solve --optimal` prints. Ctrl-C, SIGTERM or --time-limit end it with status 3, and the \
same command goes on from there. Parts may run on any machines that share the folder.

Examples:
  tilepath prove --file board.txt --dir proof --moves
  tilepath scramble --size 5x5 | tilepath prove - --dir proof --plan-only
  tilepath prove --dir proof --part 0/8
  tilepath prove --dir proof --status
  tilepath prove --dir proof";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, mut_args = reword)]
pub(super) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// The folder that holds the plan and the work done
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    dir: PathBuf,

    /// Stop after the plan, and print the best length, the bound and the core-hours left
    #[arg(long)]
    plan_only: bool,

    /// Search only share I, from 0, of N, and print no answer
    #[arg(long, value_name = "I/N", value_parser = parse_part)]
    part: Option<Part>,

    /// Print how far the proof or the part is, and search nothing
    #[arg(long)]
    status: bool,

    #[arg(long, hide = true)]
    server: Option<String>,
    #[command(flatten)]
    shown: SolutionFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    solver: SolverFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    prove(args).map_err(|error| match error.downcast_ref() {
        Some(ProofError::Plan(..)) => bad_input(error),
        _ => error,
    })
}

fn prove(args: &Args) -> anyhow::Result<Exit> {
    let mut settings = args.search.proof_settings()?;
    args.check(&settings)?;
    let (folder, dir) = (ProofFolder::open(&args.dir)?, args.dir.display());
    let kept = folder.as_ref().map(|folder| folder.ledger().puzzle().clone());
    if let Some(folder) = folder.as_ref().filter(|_| args.search.style.metric.is_none()) {
        settings.options.metric = folder.ledger().plan().metric;
    }
    let (puzzle, started) = (args.puzzle.read_if_given(settings.style())?, Instant::now());
    let Some(puzzle) = puzzle.filter(|_| kept.is_some() || !args.status).or(kept) else {
        return Err(bad_input(format!(
            "there is no proof in {dir}; begin one with `tilepath prove START --dir {dir}`, where START may be - \
             for standard input"
        )));
    };
    let query = settings.query(puzzle).map_err(refuse_flag)?;
    args.shown.check(&query)?;

    let (solver, watch) = (args.solver.builder().build(), Watch::start(&query));
    let options = query.settings.options.clone().stop_handle(watch.stop_handle());
    let mut folder = match folder {
        Some(folder) => folder,
        None => match solver.plan_proof(&query.puzzle, &options, |best| watch.show(best)) {
            Ok(plan) => ProofFolder::create(&args.dir, &query.puzzle, &plan)?,
            Err(mut solution) => {
                if let Some(bound) = solution.lower_bound() {
                    note("No plan was made in time, so nothing is kept.");
                    if args.part.is_some() {
                        return Ok(Exit::LimitReached);
                    } else if !watch.stop_handle().is_stopped() {
                        solution = Solution::limit_reached(bound, Limit::Time, solution.stats().clone());
                    }
                }
                let solution = Backend::Local(solver).best_if_interrupted(&query, solution, &watch);
                drop(watch);
                return args.shown.print(&query, &solution);
            }
        },
    };
    let kept = folder.ledger().puzzle();
    if (kept.start(), kept.target()) != (query.puzzle.start(), query.puzzle.target()) {
        let (start, goal) = (kept.start(), kept.target());
        return Err(bad_input(format!(
            "{dir} holds the proof of another puzzle, {start} to {goal}; give another --dir"
        )));
    }

    if folder.ledger().plan().metric != options.metric {
        return Err(bad_input(format!(
            "{dir} holds a proof in the other metric; leave out --metric, or give another --dir"
        )));
    }

    if let Some(known) = query.puzzle.known_solution().filter(|_| !args.status) {
        ProofRun::record(&mut folder, known)?;
    }
    let run =
        ProofRun { solver: &solver, options: &options, started, part: args.part.unwrap_or(Part::WHOLE) };
    if args.status || args.plan_only {
        drop(watch);
        return print_status(&run, folder.ledger(), &args.shown, &query);
    }
    let limit = run.search(&mut folder, |best| watch.show(best))?;
    drop(watch);
    let (tally, what) = (folder.ledger().tally(run.part), args.part.map(|part| format!("Part {part}")));
    if limit.is_some() {
        let (what, percent) = (what.as_deref().unwrap_or("The proof"), (100.0 * tally.share_done).floor());
        let left = roughly(run.time_for(tally.core_seconds_left));
        let best = options.metric.length(folder.ledger().best());
        note(format_args!(
            "{what} is {percent}% done, with about {left} left. The work is kept in {dir}, with a solution of {best} moves."
        ));
    }
    let Some(part) = what else {
        let solution = run.answer(folder.ledger(), limit);
        return args.shown.print(&query, &solution);
    };
    if limit.is_some() {
        return Ok(Exit::LimitReached);
    }
    note(format_args!("{part} is done, with {} nodes.", tally.nodes));
    Ok(Exit::Success)
}

impl Args {
    fn check(&self, settings: &Settings) -> anyhow::Result<()> {
        let SolutionFlags { moves, path, animate, json, .. } = self.shown;
        let (reports, is_part) = (self.status || self.plan_only, self.part.is_some());
        let refusals = [
            (self.server.is_some(), "a proof runs where its folder is; use --part in place of --server"),
            (
                settings.options.named_algorithm() != Algorithm::Auto,
                "a proof's units are always searched by IDA* with tables; leave out --algorithm, --heuristic and --weight",
            ),
            (self.status && self.plan_only, "--status never plans; leave out --status or --plan-only"),
            (
                self.plan_only && is_part,
                "one plan serves any number of parts; leave out --part or --plan-only",
            ),
            (
                self.status && self.search.time_limit.is_some(),
                "--status never searches; leave out --time-limit",
            ),
            (
                reports && (path || animate),
                "--status and --plan-only print no boards; use --moves for the best solution so far",
            ),
            (
                is_part && !reports && (moves || path || animate || json),
                "a part prints no answer; ask for it afterwards, without --part",
            ),
        ];
        refusals.iter().find(|(applies, _)| *applies).map_or(Ok(()), |(_, reason)| Err(bad_input(reason)))
    }
}

fn print_status(
    run: &ProofRun,
    ledger: &Ledger,
    shown: &SolutionFlags,
    query: &Query,
) -> anyhow::Result<Exit> {
    let (best, tally) = (run.best(ledger), ledger.tally(run.part));
    let time_left = run.time_for(tally.core_seconds_left);
    let hours = |seconds: f64| Value::from((seconds / 3600.0 * 1e6).ceil() / 1e6);
    let mut fields: Vec<(&str, Value)> = vec![
        ("best", best.move_count().into()),
        ("lower_bound", best.lower_bound().into()),
        ("proven", (best.move_count() == best.lower_bound()).into()),
        ("units", tally.units.into()),
        ("units_done", tally.units_done.into()),
        ("share_done", ((tally.share_done * 1e4).floor() / 1e4).into()),
        ("nodes", tally.nodes.into()),
        ("core_hours_done", hours(tally.core_seconds)),
        ("core_hours_left", hours(tally.core_seconds_left)),
        (
            "time_left",
            if shown.json { format!("{:.3}s", time_left.as_secs_f64()) } else { roughly(time_left) }.into(),
        ),
    ];
    let moves = best.moves().filter(|_| shown.moves || shown.json);
    fields.extend(moves.map(|moves| ("moves", query.move_text(moves).into())));
    print(Exit::Success, |output| {
        if shown.json {
            let camel = |(name, value)| (heck::AsLowerCamelCase(name).to_string(), value);
            return writeln!(output, "{}", Value::Object(Map::from_iter(fields.into_iter().map(camel))));
        }
        fields.iter().try_for_each(|(name, value)| match value {
            Value::String(text) => writeln!(output, "{name} {text}"),
            Value::Number(number) if number.is_f64() => {
                writeln!(output, "{name} {}", number.as_f64().unwrap_or(0.0))
            }
            value => writeln!(output, "{name} {value}"),
        })
    })
}

/// Fits the help of the shared flags to a proof.
fn reword(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "start" => arg.help("The board to start from, or - for standard input [default: the one in DIR]"),
        "time_limit" => arg.help("Stop after this long, such as 90s or 2h [default: no limit]"),
        "metric" => {
            arg.help("Whether a move slides one tile, or any number [default: that in DIR, or single]")
        }
        "algorithm" | "heuristic" | "weight" | "optimal" => arg.hide(true),
        _ => arg,
    }
}

fn parse_part(text: &str) -> Result<Part, &'static str> {
    let read =
        |(index, count): (&str, &str)| Part::new(index.trim().parse().ok()?, count.trim().parse().ok()?);
    text.split_once('/').and_then(read).ok_or("give I/N with I from 0 to N - 1, such as 0/8")
}
