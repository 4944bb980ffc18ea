//! Flags that several commands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;

use super::exit::bad_input;
use super::input::{PuzzleArgs, read_text};
use crate::heuristic::NamedHeuristic;
use crate::notation::{MAX_MOVE_TEXT_BYTES, MoveFormat, MoveStyle};
use crate::puzzle::{Convention, Metric};
use crate::request::{FieldError, Query, Settings};
use crate::solver::{Algorithm, Options, Solver, SolverBuilder};

/// How the solver in this process is set up.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct SolverFlags {
    /// How many threads to use [default: all]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    pub threads: Option<NonZeroUsize>,

    /// The folder of table files [default: the user's cache folder]
    #[arg(long, value_name = "DIR", env = "TILEPATH_TABLE_DIR", value_hint = clap::ValueHint::DirPath)]
    pub table_dir: Option<PathBuf>,
}

impl SolverFlags {
    pub fn builder(&self) -> SolverBuilder {
        let builder = Solver::builder().table_dir_or_default(self.table_dir.clone());
        match self.threads {
            Some(threads) => builder.threads(threads.get()),
            None => builder,
        }
    }
}

/// How to search.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Searching")]
pub(super) struct SearchFlags {
    /// The longest that a search may take, such as 250ms or 2m; 0 takes the first answer found [default: 10s
    /// up to 16 cells or with a heuristic or weight, else 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    pub time_limit: Option<Duration>,

    /// Run this search and no other [default: the best for the board]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    algorithm: Option<AlgorithmName>,

    /// Run this heuristic from the first node to the last, with A* unless another search is named. Node counts
    /// are then the same on every run [default: the best at hand]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    heuristic: Option<HeuristicName>,

    /// Weighted A* or IDA*: count the heuristic W times, for a solution at most W times as long as the shortest
    #[arg(long, value_name = "W", value_parser = parse_weight, allow_hyphen_values = true)]
    weight: Option<f64>,

    /// Accept only a solution that is proven shortest. Without --time-limit there is then no limit, or a
    /// server's maximum
    #[arg(long)]
    optimal: bool,

    /// A solution that you have, in any notation of moves. The answer is never longer
    #[arg(long, value_name = "MOVES", conflicts_with = "known_file", allow_hyphen_values = true)]
    known: Option<String>,

    /// Read such a solution from this file
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    known_file: Option<PathBuf>,

    #[command(flatten)]
    pub style: StyleFlags,
}

/// How moves are counted and written.
#[derive(Debug, clap::Args)]
pub(super) struct StyleFlags {
    /// Whether a move slides one tile, or any number of one row or column [default: single]
    #[arg(long, value_name = "TILES", ignore_case = true)]
    pub metric: Option<MetricName>,

    /// Write moves as DDDLU, as D3LU, or as the numbers of the tiles to touch
    #[arg(long, value_name = "FORMAT", ignore_case = true, default_value = "letters")]
    move_format: FormatName,

    /// Whether U, D, L and R say where the blank goes, or the tile
    #[arg(long, value_name = "WHOSE", ignore_case = true, default_value = "blank")]
    convention: ConventionName,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum AlgorithmName {
    #[value(aliases = ["astar", "a_star", "a*"])]
    AStar,
    #[value(aliases = ["idastar", "ida_star", "ida*"])]
    IdaStar,
    Bfs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum HeuristicName {
    #[value(aliases = ["misplaced-tiles", "misplaced_tiles", "hamming"])]
    Misplaced,
    #[value(aliases = ["manhattan-distance", "manhattan_distance"])]
    Manhattan,
    #[value(aliases = ["linear_conflict", "linear-conflicts"])]
    LinearConflict,
    #[value(aliases = ["pattern-tables", "pattern_tables", "pdb"])]
    Tables,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ConventionName {
    Blank,
    Tile,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum MetricName {
    #[value(aliases = ["single-tile", "stm"])]
    Single,
    #[value(aliases = ["multi-tile", "mtm"])]
    Multi,
}

impl From<MetricName> for Metric {
    fn from(name: MetricName) -> Self {
        match name {
            MetricName::Single => Self::SingleTile,
            MetricName::Multi => Self::MultiTile,
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FormatName {
    Letters,
    Compact,
    Tiles,
}

impl StyleFlags {
    pub fn style(&self) -> MoveStyle {
        let format = match self.move_format {
            FormatName::Letters => MoveFormat::Letters,
            FormatName::Compact => MoveFormat::Compact,
            FormatName::Tiles => MoveFormat::Tiles,
        };
        let convention = match self.convention {
            ConventionName::Blank => Convention::Blank,
            ConventionName::Tile => Convention::Tile,
        };
        MoveStyle { format, convention, metric: self.metric.map(Metric::from).unwrap_or_default() }
    }
}

impl SearchFlags {
    pub fn query(&self, puzzle: &PuzzleArgs) -> anyhow::Result<Query> {
        if self.known_file.as_deref() == Some(Path::new("-")) && puzzle.takes_standard_input() {
            return Err(bad_input(
                "the puzzle and its solution cannot both come from standard input; give START or --file",
            ));
        }
        let settings = self.settings()?;
        let puzzle = puzzle.read(settings.style())?;
        settings.query(puzzle).map_err(refuse_flag)
    }

    pub fn settings(&self) -> anyhow::Result<Settings> {
        self.settings_with(self.optimal)
    }

    /// The settings as if --optimal were given.
    pub fn proof_settings(&self) -> anyhow::Result<Settings> {
        self.settings_with(true)
    }

    fn settings_with(&self, optimal: bool) -> anyhow::Result<Settings> {
        let known = match &self.known_file {
            Some(path) => read_text(path, MAX_MOVE_TEXT_BYTES, |_| false)?,
            None => self.known.clone().unwrap_or_default(),
        };
        let algorithm = match self.algorithm {
            None => Algorithm::Auto,
            Some(AlgorithmName::AStar) => Algorithm::AStar,
            Some(AlgorithmName::IdaStar) => Algorithm::IdaStar,
            Some(AlgorithmName::Bfs) => Algorithm::Bfs,
        };
        let time_limit = self.time_limit.or(optimal.then_some(Duration::MAX));
        let heuristic = self.heuristic.map(|name| match name {
            HeuristicName::Misplaced => NamedHeuristic::MisplacedTiles,
            HeuristicName::Manhattan => NamedHeuristic::Manhattan,
            HeuristicName::LinearConflict => NamedHeuristic::LinearConflict,
            HeuristicName::Tables => NamedHeuristic::PatternTables,
        });
        let MoveStyle { format, convention, metric } = self.style.style();
        let options =
            Options { time_limit, algorithm, heuristic, weight: self.weight, metric, ..Options::new() }
                .require_optimal(optimal);
        options.check().map_err(|clash| refuse_flag(clash.into()))?;
        Ok(Settings { options, convention, format, known_solution: None }.knowing(&known))
    }
}

/// A fault in a request, under the name of the flag that set the field: `options.move_format` is `--move-format`.
pub(super) fn refuse_flag(FieldError { field, description }: FieldError) -> anyhow::Error {
    let flag = match field.trim_start_matches("options.") {
        "known_solution" => "known",
        name => &name.replace('_', "-"),
    };
    bad_input(format_args!("--{flag}: {description}"))
}

fn parse_threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "give a whole number, 1 or more")
}

fn parse_weight(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().map_err(|_| "give a number that is 1 or more, such as 2 or 1.5")
}

/// Reads `250ms`, `1.5s`, `2m` and the like, or a bare `0`.
pub(super) fn parse_duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text.trim())
        .map_err(|_| "give zero or more with a unit, such as 250ms, 1.5s or 2m".into())
}
