//! `tilepath tables`: builds, lists, verifies and removes table files.

use std::time::Instant;

use anyhow::Context;
use indicatif::DecimalBytes;

use super::exit::{Exit, bad_input};
use super::flags::{MetricName, SolverFlags};
use super::input::{BlankFlag, read_goal_of_tables};
use super::output::{Output, note};
use super::progress::Progress;
use crate::budget::Cores;
use crate::puzzle::{Board, Goal, Metric, Shape};
use crate::solver::TableStore;
use crate::store::{Folder, LoadError, LockError};
use crate::table::{TableId, TableSet, Tier};

const EXAMPLES: &str = "\
Examples:
  tilepath tables build 4x4                 for every goal with its blank in a corner
  tilepath tables build 4x4 --goal snail
  tilepath tables build 5x5 --tier huge     for every goal, and the fastest proofs
  tilepath tables build 4x4 --metric multi
  tilepath tables list";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(subcommand)]
    action: TablesCommand,
}

#[derive(Debug, clap::Subcommand)]
enum TablesCommand {
    /// Build the large tables of a size, and the small ones
    Build {
        #[command(flatten)]
        target: SizeArgs,
        /// A goal name or board; only its blank's cell matters [default: standard]
        #[arg(long, allow_hyphen_values = true)]
        goal: Option<String>,
        #[command(flatten)]
        blank: BlankFlag,
        /// `huge` adds up to 4 GB of tables, in up to five minutes. In the single-tile metric they serve every goal
        #[arg(long, ignore_case = true, default_value = "large")]
        tier: TierName,
    },
    /// List the table files
    List(SolverFlags),
    /// Check every byte of a size's table files
    Verify(SizeArgs),
    /// Delete a size's table files, of every tier and goal
    Remove(SizeArgs),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum TierName {
    Large,
    Huge,
}

#[derive(Debug, clap::Args)]
struct SizeArgs {
    /// WIDTHxHEIGHT, up to 25 cells
    size: Shape,
    /// The tables of this metric [default: single to build, and otherwise both]
    #[arg(long, value_name = "TILES", ignore_case = true)]
    metric: Option<MetricName>,
    #[command(flatten)]
    solver: SolverFlags,
}

impl SizeArgs {
    fn ids(&self) -> anyhow::Result<impl Iterator<Item = TableId>> {
        TableId::for_goal(&Goal::Standard.board(self.size), Tier::Large, self.metric()).map_err(bad_input)?;
        let metrics =
            Metric::ALL.into_iter().filter(|&metric| self.metric.is_none() || metric == self.metric());
        Ok(metrics.flat_map(|metric| TableId::all_in_metric(self.size, metric)))
    }

    fn metric(&self) -> Metric {
        self.metric.map(Metric::from).unwrap_or_default()
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    let mut out = Output::new();
    let exit = match &args.action {
        TablesCommand::Build { target, goal, blank, tier } => {
            let (goal, context) = (goal.as_deref().unwrap_or_default(), blank.context(Some(target.size)));
            build(target, read_goal_of_tables("--goal", goal, context)?, *tier, &mut out)
        }
        TablesCommand::List(solver) => list(&folder(solver)?, &mut out),
        TablesCommand::Verify(target) => verify(target, &mut out),
        TablesCommand::Remove(target) => remove(target, &mut out),
    };
    out.flush().and(exit)
}

fn folder(flags: &SolverFlags) -> anyhow::Result<Folder> {
    Folder::given_or_default(flags.table_dir.clone())
        .context("there is no cache folder for this user; give --table-dir")
}

fn build(target: &SizeArgs, goal: Board, tier: TierName, out: &mut Output) -> anyhow::Result<Exit> {
    let folder = folder(&target.solver)?;
    let cores = Cores::new(target.solver.builder().build().resources().cores.total());
    let _core = cores.occupy();
    let layout = TableId::for_goal(&goal, Tier::Large, target.metric()).map_err(bad_input)?.layout();
    let best = if tier == TierName::Huge { Tier::Huge } else { Tier::Large };
    if TableId::in_metric(layout, best, target.metric()).is_none() {
        note(format_args!("{} needs no huge tables, as its large one is exact", target.size));
    }
    let ids = Tier::ALL
        .into_iter()
        .filter(|&tier| tier <= best && tier != Tier::Extra)
        .filter_map(|tier| TableId::in_metric(layout, tier, target.metric()));
    for id in ids.filter(|id| id.is_stored()) {
        let (started, path) = (Instant::now(), folder.path(id));
        let cannot_write = || format!("cannot write {}", path.display());
        let progress = Progress::bar(id.to_string());
        // The lock comes first, so that a folder that cannot be written fails at once. Tables that are already
        // there need none.
        let lock = folder.lock(id);
        if folder.load(id).is_some() {
            writeln!(out, "{}: already built", path.display())?;
            continue;
        }
        let writer = match lock {
            Err(stalled @ LockError::Stalled(_)) => {
                note(format_args!("warning: building the {id} without waiting: {stalled}"));
                folder.unlocked(id)
            }
            lock => lock.with_context(cannot_write)?,
        };
        let tables = TableSet::build(id, &cores, &|share| progress.set_share(share))
            .with_context(|| format!("cannot build the {id}"))?;
        writer.write(&tables).with_context(cannot_write)?;
        let (bytes, seconds) = (DecimalBytes(tables.image().len() as u64), started.elapsed().as_secs_f64());
        writeln!(out, "{}: built {}, {bytes}, in {seconds:.1} s", path.display(), tables.header().contents)?;
    }
    Ok(Exit::Success)
}

fn list(folder: &Folder, out: &mut Output) -> anyhow::Result<Exit> {
    let sides = (2..=TableId::MAX_CELLS)
        .flat_map(|width| (width..=TableId::MAX_CELLS / width).map(move |height| (width, height)));
    let ids = sides.filter_map(|(width, height)| Shape::new(width, height).ok()).flat_map(|shape| {
        Metric::ALL.into_iter().flat_map(move |metric| TableId::all_in_metric(shape, metric))
    });
    let stored: Vec<_> = ids.filter_map(|id| Some((id, folder.stored_bytes(id)?))).collect();
    if stored.is_empty() {
        note(format_args!("no tables in {}", folder.dir().display()));
        return Ok(Exit::Success);
    }
    writeln!(out, "size\tblank\ttier\tbytes\tcontents\tfile")?;
    for (id, bytes) in stored {
        let metric = if id.metric() == Metric::MultiTile { "multi-tile: " } else { "" };
        let contents = folder
            .read_header(id)
            .map_or_else(|error| format!("unusable: {error}"), |header| header.contents.to_string());
        let (layout, path) = (id.layout(), folder.path(id));
        writeln!(
            out,
            "{}\t{}\t{}\t{bytes}\t{metric}{contents}\t{}",
            layout.shape,
            layout.blank_home,
            id.tier(),
            path.display()
        )?;
    }
    Ok(Exit::Success)
}

fn verify(target: &SizeArgs, out: &mut Output) -> anyhow::Result<Exit> {
    let (folder, mut exit) = (folder(&target.solver)?, None);
    for id in target.ids()? {
        let path = folder.path(id);
        match folder.read(id) {
            Err(LoadError::Missing) => continue,
            Err(error) => {
                writeln!(out, "{}: damaged: {error}", path.display())?;
                exit = Some(Exit::Failure);
            }
            Ok(tables) => {
                writeln!(out, "{}: ok", path.display())?;
                if let Some(counts) = tables.histogram() {
                    let counts: Vec<String> = counts.iter().map(u64::to_string).collect();
                    writeln!(out, "  boards by distance: {}", counts.join(" "))?;
                }
                exit.get_or_insert(Exit::Success);
            }
        }
    }
    let (size, dir) = (target.size, folder.dir().display());
    let flag = if target.metric() == Metric::MultiTile { " --metric multi" } else { "" };
    exit.with_context(|| {
        format!("there are no {size} tables in {dir}; `tilepath tables build {size}{flag}` makes them")
    })
}

fn remove(target: &SizeArgs, out: &mut Output) -> anyhow::Result<Exit> {
    let (folder, mut removed_any) = (folder(&target.solver)?, false);
    for id in target.ids()?.filter(|&id| folder.has_trace_of(id)) {
        let path = folder.path(id);
        if folder
            .lock(id)
            .and_then(|writer| Ok(writer.remove()?))
            .with_context(|| format!("cannot remove {}", path.display()))?
        {
            writeln!(out, "{}: removed", path.display())?;
            removed_any = true;
        }
    }
    if !removed_any {
        note(format_args!("no {} tables in {}", target.size, folder.dir().display()));
    }
    Ok(Exit::Success)
}
