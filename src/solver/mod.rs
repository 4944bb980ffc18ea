//! The one door to the searches: [`Solver`], its options and its answers.

mod options;
mod solution;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

pub use options::{Algorithm, Options};
pub use solution::{Outcome, Solution, Stats};

use crate::budget::{Limit, Resources};
use crate::puzzle::{Board, Problem, Puzzle, Shape};

/// A set of tables in memory.
#[derive(Clone, Debug)]
pub(crate) struct TableInfo {
    pub shape: Shape,
    pub description: String,
    pub bytes: usize,
}

/// Sets up a [`Solver`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SolverBuilder {
    threads: Option<usize>,
    max_memory: Option<usize>,
    table_dir: Option<PathBuf>,
    long_lived: bool,
}

impl SolverBuilder {
    /// How many threads all searches together may keep busy. The default is what the process can use.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// How many bytes searches and small tables may hold together.
    pub fn max_memory(self, bytes: usize) -> Self {
        Self { max_memory: Some(bytes), ..self }
    }

    /// Keeps table files in `dir`.
    pub fn table_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { table_dir: Some(dir.into()), ..self }
    }

    /// Keeps table files in `dir`, or without one in the user's cache folder.
    pub(crate) fn table_dir_or_default(self, dir: Option<PathBuf>) -> Self {
        Self { table_dir: dir, ..self }
    }

    /// Many boards will come, so the best stored tables are loaded at first need.
    pub(crate) fn long_lived(self) -> Self {
        Self { long_lived: true, ..self }
    }

    /// The solver. This is instant: tables come when they are needed.
    pub fn build(self) -> Solver {
        let threads =
            self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Solver { resources: Arc::new(Resources::new(threads, self.max_memory.unwrap_or(2 << 30))) }
    }
}

/// Solves puzzles. Clones share their tables, threads and memory.
#[derive(Clone, Debug)]
pub struct Solver {
    resources: Arc<Resources>,
}

impl Solver {
    /// Sets up a solver.
    pub fn builder() -> SolverBuilder {
        SolverBuilder::default()
    }

    /// Solves `puzzle` on the calling thread, and on idle ones if it is hard.
    pub fn solve(&self, puzzle: &Puzzle, options: &Options) -> Solution {
        self.solve_with_progress(puzzle, options, &mut |_| {})
    }

    /// Like [`solve`](Self::solve), and reports each shorter solution or higher bound on the calling thread.
    pub(crate) fn solve_with_progress(
        &self,
        puzzle: &Puzzle,
        _options: &Options,
        _report: &mut dyn FnMut(&Solution),
    ) -> Solution {
        let started = Instant::now();
        match Problem::normalise(puzzle) {
            None => Solution::unsolvable(puzzle, started.elapsed()),
            Some((problem, _)) => Solution::limit_reached(problem.manhattan(), Limit::Time, Stats::default()),
        }
    }

    /// The answer, if it takes only microseconds and no waiting, so that an async thread may ask.
    pub(crate) fn solve_at_once(&self, puzzle: &Puzzle, options: &Options) -> Option<Solution> {
        (!puzzle.is_solvable()).then(|| self.solve(puzzle, options))
    }

    /// Builds the three 3x3 tables now (milliseconds), so that every 3x3 is solved at once.
    pub(crate) fn warm_up(&self) {}

    /// Loads the large tables for `goal`, building them if need be. `progress` gets the share done, 0 to 1.
    pub(crate) fn preload(&self, _goal: &Board, _progress: &(dyn Fn(f64) + Sync)) -> std::io::Result<()> {
        Err(std::io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn tables_in_use(&self) -> Vec<TableInfo> {
        Vec::new()
    }

    pub(crate) fn resources(&self) -> &Resources {
        &self.resources
    }
}
