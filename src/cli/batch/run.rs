//! Runs a batch from its flags to its exit status.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use anyhow::Context;

use super::feed::{Feed, read_done};
use super::file::{Block, Defaults, Warnings};
use super::lines::Report;
use super::local::Workers;
use super::remote::{Connection, StreamFlags};
use super::reorder::Ending;
use super::sheet::Sheet;
use super::summary::sum_up;
use crate::cli::client::ServerFlags;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::flags::{SearchFlags, SolverFlags};
use crate::cli::input::BoardFlags;
use crate::cli::output::note;
use crate::cli::progress::Progress;
use crate::cli::watch::Watch;
use crate::puzzle::Goal;

/// How far the reader may run ahead of the first unanswered row, in bytes of input for each thread.
const READ_AHEAD: usize = 512 << 10;

/// What `batch` and `grade` share.
#[derive(Debug, clap::Args)]
pub(in crate::cli) struct BatchFlags {
    /// The files to read [default: standard input]
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    files: Vec<PathBuf>,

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

impl BatchFlags {
    /// Writes a line for each row that has no final answer in the `earlier` outputs.
    pub fn run(&self, report: Report, earlier: &[PathBuf]) -> anyhow::Result<Exit> {
        let (defaults, done) = (self.defaults(report)?, read_done(earlier)?);
        let earlier_answers = (!earlier.is_empty()).then(|| done.count());
        let connect = |server| Connection::open(server, &self.streams, &defaults.settings);
        let connection = self.server.server()?.map(connect).transpose()?;
        let warnings = Arc::clone(&defaults.warnings);
        let feed = Feed::open(&self.files, defaults, done)?;
        let name = feed.name.clone();

        let ending = if let Some(connection) = connection {
            let sheet = Sheet::new(report, READ_AHEAD)?;
            let streams = connection.start(&self.streams, self.solver.threads, Arc::clone(&sheet));
            let ending = feed_and_wait(feed, &sheet, &warnings, streams.sender())?;
            if ending.unanswered.is_none() {
                streams.close();
            }
            ending
        } else {
            let solver = self.solver.builder().long_lived().build();
            let sheet = Sheet::new(report, READ_AHEAD.saturating_mul(solver.resources().cores.total()))?;
            let workers = Workers::start(solver, Arc::clone(&sheet))?;
            feed_and_wait(feed, &sheet, &warnings, move |block| workers.push(block))?
        };
        Ok(sum_up(&name, report, &ending, earlier_answers, self.board.context().blank.is_some()))
    }

    fn defaults(&self, report: Report) -> anyhow::Result<Defaults> {
        let goal = self.board.goal.clone();
        // A misspelt name would spoil every row.
        if let Some(name) = goal.as_ref().filter(|goal| !goal.contains(|c: char| c.is_numeric() || c == '?'))
        {
            name.parse::<Goal>().map_err(|error| bad_input(format!("--goal: {error}")))?;
        }
        let (context, settings) = (self.board.context(), self.search.settings()?);
        Ok(Defaults {
            context,
            goal,
            settings,
            needs_moves: report == Report::Grades,
            warnings: Arc::default(),
        })
    }
}

fn feed_and_wait(
    mut feed: Feed,
    sheet: &Arc<Sheet>,
    warnings: &Warnings,
    solve: impl Fn(Arc<Block>) + Send + 'static,
) -> anyhow::Result<Ending> {
    let mut said = Vec::new();
    let mut warn = || {
        for warning in warnings.raised() {
            if !said.contains(&warning) {
                note(format_args!("warning: {warning}"));
                said.push(warning);
            }
        }
    };
    warn();
    let (watch, gauge) = (Watch::for_signals(), Arc::clone(&feed.gauge));
    // Nobody joins this thread: when the output is closed, it may be waiting for input that never comes.
    let read = {
        let sheet = Arc::clone(sheet);
        move || loop {
            match feed.next_block() {
                Ok(Some(block)) => {
                    let block = Arc::new(block);
                    sheet.reorder.admit(&block);
                    solve(block);
                }
                end => return sheet.reorder.end_input(end.map(drop)),
            }
        }
    };
    thread::Builder::new().spawn(read).context("cannot start a thread")?;

    let mut progress = None;
    let ending = sheet.reorder.wait(&watch, |count| {
        warn();
        // Boards that are typed in would fight with a bar for the terminal's last line.
        if gauge.is_typed {
            return;
        }
        let total = gauge.expected_rows(count.read);
        let progress = progress
            .get_or_insert_with(|| if total.is_some() { Progress::bar("") } else { Progress::spinner("") });
        progress.set_message(format!("{} boards", count.answered));
        progress.set_share(total.map_or(0.0, |total| count.answered as f64 / total));
    });
    ending.inspect(|_| warn())
}
