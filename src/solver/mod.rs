//! The one door to the searches: [`Solver`], its options and its answers.

mod builder;
mod cache;
mod clash;
mod driver;
#[cfg(test)]
mod game_tests;
mod hint;
mod listing;
mod options;
mod parts;
mod policy;
mod recipe;
mod scramble;
mod solution;
mod tables;
mod verify;

use std::io;
use std::sync::Arc;
use std::time::Instant;

pub use builder::SolverBuilder;
use cache::TableCache;
pub(crate) use cache::TableStore;
pub(crate) use clash::Clash;
use driver::{Driver, Found};
pub use hint::Hint;
pub use listing::Listing;
pub use options::{Algorithm, Options};
pub(crate) use parts::UnitSearch;
use recipe::Recipe;
pub use scramble::{ScrambleError, ScrambleOptions, Scrambles};
pub use solution::{Outcome, Solution, Stats};
pub(crate) use verify::{Judgement, judge};
pub use verify::{Verdict, Verification, VerifyOptions};

use crate::budget::{Budget, Limit, Resources};
use crate::proof::End;
use crate::puzzle::{Board, Instance, Layout, Metric, Puzzle, Shape, Symmetry};
use crate::table::{TableId, Tier};

/// A set of tables in memory.
#[derive(Clone, Debug)]
pub(crate) struct TableInfo {
    pub shape: Shape,
    pub description: String,
    pub bytes: usize,
}

/// Solves puzzles. Keep one and share it: clones share their tables, threads and memory.
#[derive(Clone, Debug)]
pub struct Solver {
    resources: Arc<Resources>,
    cache: Arc<TableCache>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver that uses every core, and keeps its tables in memory.
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// Sets up a solver.
    pub fn builder() -> SolverBuilder {
        SolverBuilder::default()
    }

    /// Solves `puzzle` on the calling thread, and on idle ones if it is hard.
    pub fn solve(&self, puzzle: &Puzzle, options: &Options) -> Solution {
        self.run(puzzle, options, options.now(), None)
    }

    /// Like [`solve`](Self::solve), and reports each shorter solution or higher bound on the calling thread.
    ///
    /// A report is the answer if the search ended then, so its outcome is [`Outcome::LimitReached`] while there
    /// is only a bound. The search waits for `report` to return. An easy board may be solved with no report.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tilepath::{Goal, Options, Puzzle, Shape, Solver, StopHandle};
    ///
    /// let puzzle = Puzzle::with_goal(Goal::BlankFirst.board(Shape::new(9, 9)?), Goal::Standard);
    /// let stop = StopHandle::new();
    /// let options = Options::new().time_limit(Duration::MAX).stop_handle(stop.clone());
    ///
    /// // Stop at the first solution.
    /// let mut first = None;
    /// let solution = Solver::new().solve_with_progress(&puzzle, &options, |best| {
    ///     if let Some(length) = best.move_count() {
    ///         first.get_or_insert(length);
    ///         stop.stop();
    ///     }
    /// });
    /// assert!(solution.move_count().unwrap() <= first.unwrap());
    /// # Ok::<(), tilepath::BoardError>(())
    /// ```
    pub fn solve_with_progress(
        &self,
        puzzle: &Puzzle,
        options: &Options,
        mut report: impl FnMut(&Solution),
    ) -> Solution {
        self.run(puzzle, options, options.now(), Some(&mut report))
    }

    /// The answer, if it takes only microseconds and no waiting, so that an async thread may ask.
    pub(crate) fn solve_at_once(&self, puzzle: &Puzzle, options: &Options) -> Option<Solution> {
        let has_table = options.algorithm != Algorithm::Bfs
            && !options.is_textbook()
            && self.cache.tiny(Layout::of_goal(puzzle.goal()), options.metric).is_some();
        (puzzle.is_plain() && (has_table || !puzzle.is_solvable())).then(|| self.solve(puzzle, options))
    }

    fn run(
        &self,
        puzzle: &Puzzle,
        options: &Options,
        started: Instant,
        mut report: Option<&mut dyn FnMut(&Solution)>,
    ) -> Solution {
        let Some((instance, back)) = Instance::normalise(puzzle, options.metric) else {
            return Solution::unsolvable(puzzle, options.now() - started);
        };
        if let Err(clash) = options.check_for(puzzle) {
            return Solution::refused(clash);
        }
        let solution = |driver: &Driver, best: Option<Found>, limit| {
            let is_answer =
                |(moves, _): &Found| options.accepts(options.metric.length(moves), driver.lower_bound());
            solution_of(puzzle, back, driver, best.filter(is_answer), limit)
        };
        let mut driver = Driver::from_end(End::Start, back, self, &instance, options, started);
        driver.know(puzzle);
        // A lookup in an exact table is over before a helper could be recalled.
        let _core = (!driver.is_exact()).then(|| self.resources.cores.occupy());
        let ending = driver.run(&mut |driver| {
            if let Some(report) = &mut report {
                report(&solution(driver, driver.best().cloned(), Limit::Time));
            }
        });
        let best = driver.take_best();
        solution(&driver, best, ending.err().unwrap_or(Limit::Time))
    }

    fn budget<'a>(&'a self, options: &'a Options, shape: Shape, started: Instant) -> Budget<'a> {
        Budget::new(
            &self.resources,
            started.checked_add(options.time_limit_for(shape)),
            options.stop.as_ref(),
        )
    }

    /// Builds the three 3x3 tables now (milliseconds), so that every 3x3 is solved at once.
    pub(crate) fn warm_up(&self) {
        let ids = Shape::new(3, 3).into_iter().flat_map(TableId::all_of);
        for id in ids.filter(|id| id.tier() == Tier::Small) {
            // Without them, 3x3 is only slower.
            let _ = self.cache.preload(id, &|_| {});
        }
    }

    /// Loads the large tables for boards with this goal, or builds them, which can take minutes. They also serve
    /// every goal whose blank is in a cell like this one's by symmetry. If the table folder has huge tables for the
    /// size, it loads those instead.
    ///
    /// # Errors
    /// If there is no memory for them, or the size has no tables: a single row or column, or over 25 cells.
    pub fn load_large_tables(&self, goal: &Board) -> io::Result<()> {
        self.load_large_tables_in(Metric::SingleTile, goal)
    }

    /// Like [`load_large_tables`](Self::load_large_tables), for the tables of `metric`.
    pub fn load_large_tables_in(&self, metric: Metric, goal: &Board) -> io::Result<()> {
        self.preload(goal, metric, &|_| {})
    }

    /// [`load_large_tables`](Self::load_large_tables); `progress` gets the share built, 0 to 1.
    pub(crate) fn preload(
        &self,
        goal: &Board,
        metric: Metric,
        progress: &(dyn Fn(f64) + Sync),
    ) -> io::Result<()> {
        let id = TableId::for_goal(goal, Tier::Large, metric)
            .map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
        let huge =
            TableId::in_metric(id.layout(), Tier::Huge, metric).filter(|&huge| self.cache.is_stored(huge));
        if huge.is_some_and(|huge| self.cache.fetch_now(&huge.into())) {
            Ok(())
        } else {
            self.cache.preload(id, progress)
        }
    }

    pub(crate) fn tables_in_use(&self) -> Vec<TableInfo> {
        let info = |resident: Arc<cache::Resident>| {
            let description = match resident.recipe {
                Recipe::Set(id) => {
                    format!("{id}: {}", resident.heuristic(Some(id.layout())).tables()?.header().contents)
                }
                Recipe::OnDemand(ref id) => id.to_string(),
            };
            Some(TableInfo { shape: resident.recipe.shape(), description, bytes: resident.bytes })
        };
        self.cache.residents().into_iter().filter_map(info).collect()
    }

    pub(crate) fn resources(&self) -> &Resources {
        &self.resources
    }
}

/// `best` as an answer to `puzzle`, with the driver's bound. Without it, `limit` is why there is none.
fn solution_of(
    puzzle: &Puzzle,
    back: Symmetry,
    driver: &Driver,
    best: Option<Found>,
    limit: Limit,
) -> Solution {
    let (bound, stats) = (driver.lower_bound(), driver.stats());
    let Some((mut moves, algorithm)) = best else { return Solution::limit_reached(bound, limit, stats) };
    back.turn_moves(&mut moves);
    Solution::solved(
        puzzle,
        driver.metric(),
        moves.into(),
        bound,
        Stats { algorithm: algorithm.into(), ..stats },
    )
}
