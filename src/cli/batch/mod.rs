//! `tilepath batch`: one thread cuts the file into blocks, others solve them, and a buffer restores their order.

mod file;
#[cfg(any(test, feature = "internals"))]
pub(super) mod fuzz;
mod lines;
mod local;
mod remote;
mod reorder;
mod summary;

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use anyhow::Context;

use super::client::ServerFlags;
use super::exit::{Exit, bad_input};
use super::flags::{SearchFlags, SolverFlags};
use super::input::BoardFlags;
use super::output::note;
use super::progress::Progress;
use super::source::{Gauge, Source};
use super::watch::Watch;
use crate::puzzle::Goal;
use file::{Block, Defaults, DoneRows, FileError, Reader, RowFormat};
use local::Workers;
use remote::{Connection, StreamFlags};
use reorder::{Ending, ReorderBuffer};

/// How far the reader may run ahead of the first unanswered row, in bytes of input for each thread.
const READ_AHEAD: usize = 512 << 10;

const EXAMPLES: &str = "\
The file is one of:
  a table (TSV or CSV) whose header has `start`, and perhaps `id`, `goal`, `width`, `height` and `known_solution`
  JSON Lines of requests, such as {\"id\":\"a\",\"start\":{\"text\":\"123.46758\"}}
  one board a line

The answers are TSV in input order: id outcome move_count lower_bound nodes seconds moves error.
--threads is how many boards are solved at once, and --time-limit is for each.
Ctrl-C or SIGTERM writes the rows that are finished, and --skip-done goes on from there.

Examples:
  tilepath batch boards.csv > answers.tsv
  tilepath batch boards.csv --skip-done answers.tsv > rest.tsv
  tilepath scramble --size 5x5 --count 100 | tilepath batch --time-limit 100ms
  tilepath batch boards.csv --metric multi --move-format compact
  tilepath batch boards.tsv --server https://solver.example.com --token-file token.txt";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The boards [default: standard input]
    #[arg(value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// Pass over the rows that have a final answer in this earlier output. May be repeated
    #[arg(long, value_name = "EARLIER.tsv", value_hint = clap::ValueHint::FilePath)]
    skip_done: Vec<PathBuf>,

    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    server: ServerFlags,
    #[command(flatten)]
    streams: StreamFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    // A misspelt name would spoil every row.
    if let Some(name) =
        args.board.goal.as_ref().filter(|goal| !goal.contains(|c: char| c.is_numeric() || c == '?'))
    {
        name.parse::<Goal>().map_err(|error| bad_input(format!("--goal: {error}")))?;
    }
    let settings = args.search.settings()?;
    let done = read_done(&args.skip_done)?;
    let earlier_answers = (!args.skip_done.is_empty()).then(|| done.count());
    let connect = |server| Connection::open(server, &args.streams, &settings);
    let connection = args.server.server()?.map(connect).transpose()?;
    let source = Source::open(args.file.as_deref())?;
    let (name, gauge) = (source.name.clone(), Arc::clone(&source.gauge));
    let defaults = Defaults { size: args.board.size, goal: args.board.goal.clone(), settings };
    let reader = Reader::open(source, defaults).map_err(|error| unusable(&name, error))?;
    let format = reader.format().clone();
    let has_warned = warn_of_ignored_goal(args, &format);

    let ending = if let Some(connection) = connection {
        let reorder = Arc::new(ReorderBuffer::new(READ_AHEAD)?);
        let streams =
            connection.start(&args.streams, args.solver.threads, format.clone(), Arc::clone(&reorder));
        let ending = feed_and_wait(reader, done, &reorder, &gauge, streams.sender())?;
        if ending.unanswered.is_none() {
            streams.close();
        }
        ending
    } else {
        let solver = args.solver.builder().long_lived().build();
        let reorder =
            Arc::new(ReorderBuffer::new(READ_AHEAD.saturating_mul(solver.resources().cores.total()))?);
        let workers = Workers::start(solver, format.clone(), Arc::clone(&reorder))?;
        feed_and_wait(reader, done, &reorder, &gauge, move |block| workers.push(block))?
    };
    if !has_warned {
        // The keys of JSON Lines are known only once the rows are read.
        warn_of_ignored_goal(args, &format);
    }
    Ok(summary::sum_up(&name, &ending, earlier_answers))
}

fn read_done(paths: &[PathBuf]) -> anyhow::Result<DoneRows> {
    let mut done = DoneRows::default();
    for path in paths {
        let read = File::open(path).map_err(FileError::Io).and_then(|file| done.read(file));
        read.map_err(|error| unusable(&format!("--skip-done {}", path.display()), error))?;
    }
    Ok(done)
}

fn unusable(name: &str, error: FileError) -> anyhow::Error {
    match error {
        FileError::Io(error) => bad_input(format!("cannot read {name}: {error}")),
        fault => bad_input(format!("{name}: {fault}")),
    }
}

/// Whether there was anything to warn of.
fn warn_of_ignored_goal(args: &Args, format: &RowFormat) -> bool {
    let Some(name) = format.goal_lookalike().filter(|_| args.board.goal.is_none()) else { return false };
    let name = name.escape_debug().to_string();
    note(format_args!("warning: `{name:.40}` is ignored; name it `goal` if it holds the goals"));
    true
}

fn feed_and_wait(
    mut reader: Reader<impl Read + Send + 'static>,
    mut done: DoneRows,
    reorder: &Arc<ReorderBuffer>,
    gauge: &Gauge,
    solve: impl Fn(Arc<Block>) + Send + 'static,
) -> anyhow::Result<Ending> {
    let watch = Watch::for_signals();
    // Nobody joins this thread: when the output is closed, it may be waiting for input that never comes.
    let feed = {
        let reorder = Arc::clone(reorder);
        move || loop {
            match reader.next_block() {
                Ok(Some(mut block)) => {
                    done.mark(&mut block, reader.format());
                    let block = Arc::new(block);
                    reorder.admit(&block);
                    solve(block);
                }
                end => return reorder.end_input(end.map(drop).context("cannot read the rest of the boards")),
            }
        }
    };
    thread::Builder::new().spawn(feed).context("cannot start a thread")?;

    let mut progress = None;
    reorder.wait(&watch, |count| {
        // Boards that are typed in would fight with a bar for the terminal's last line.
        if gauge.is_typed {
            return;
        }
        let total = gauge.expected_rows(count.read);
        let progress = progress
            .get_or_insert_with(|| if total.is_some() { Progress::bar("") } else { Progress::spinner("") });
        progress.set_message(format!("{} boards", count.answered));
        progress.set_share(total.map_or(0.0, |total| count.answered as f64 / total));
    })
}
