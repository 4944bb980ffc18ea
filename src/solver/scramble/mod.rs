//! Random boards: uniform over all that can reach the goal, or at an exact distance from it.
//!
//! No choice here depends on the clock or on which tables are loaded, so a seed always gives the same boards.

mod climb;
mod moves;
mod reach;

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use climb::Climber;
use moves::{MoveFinder, most_boards_with_moves};

use super::{Options, Recipe, Solver};
use crate::budget::StopHandle;
use crate::puzzle::{Board, Instance, Metric, Moves, Puzzle, Random, Shape, Symmetry, Target, Tiles};
use crate::table::Level;

/// Which boards [`Solver::scramble`] makes.
#[derive(Clone, Debug)]
#[must_use]
pub struct ScrambleOptions {
    pub(crate) seed: Option<u64>,
    pub(crate) distance: Option<usize>,
    pub(crate) count: usize,
    pub(crate) with_moves: bool,
    /// The time limit and the stop handle, which only proving a distance needs.
    pub(crate) search: Options,
}

impl ScrambleOptions {
    pub(crate) const MAX_COUNT: usize = 10_000;
    pub(crate) const MAX_CELLS: usize = 250_000;

    /// One board from a new seed, uniform over all that can reach the goal.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many boards: at most 10,000, and 250,000 cells in all.
    pub fn count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    /// The same seed gives the same uniform boards on every platform and in every release. Without one, a new
    /// seed below 2^53 is picked, which any JSON reader keeps exact.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Makes boards whose shortest solution is proven to have exactly this many moves.
    pub fn distance(self, distance: usize) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// The metric of the distance.
    pub fn metric(self, metric: Metric) -> Self {
        Self { search: self.search.metric(metric), ..self }
    }

    /// Also finds [moves](Scrambles::moves) from the goal to each board. They are proven fewest for a board at a
    /// distance, and otherwise as few as up to 100 ms of search finds. The time limit covers them too.
    pub fn with_moves(self, with_moves: bool) -> Self {
        Self { with_moves, ..self }
    }

    /// The longest that proving distances may take, as in [`Options::time_limit`]. Zero asks for the first
    /// board, which may take the default time.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { search: self.search.time_limit(limit), ..self }
    }

    /// Lets `handle` end the proving of distances early.
    pub fn stop_handle(self, handle: StopHandle) -> Self {
        Self { search: self.search.stop_handle(handle), ..self }
    }
}

impl Default for ScrambleOptions {
    fn default() -> Self {
        Self { seed: None, distance: None, count: 1, with_moves: false, search: Options::new() }
    }
}

/// Random solvable boards, from [`Solver::scramble`].
#[derive(Clone, Debug)]
pub struct Scrambles {
    pub(crate) boards: Vec<Board>,
    pub(crate) moves: Vec<Moves>,
    pub(crate) seed: u64,
    pub(crate) complete: bool,
}

impl Scrambles {
    /// The boards, which may repeat.
    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    /// For each board, the moves that lead to it from the goal. Empty unless they were
    /// [asked for](ScrambleOptions::with_moves).
    pub fn moves(&self) -> &[Moves] {
        &self.moves
    }

    /// The seed that was used.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// False if a limit came first, so that there are fewer boards than were asked for.
    pub fn is_complete(&self) -> bool {
        self.complete
    }
}

/// Why the boards asked for cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScrambleError {
    /// The count is more than one call makes.
    #[non_exhaustive]
    #[error(
        "{count} boards are too many: a call makes at most {} boards and {} cells; ask for at most {} of {shape}",
        ScrambleOptions::MAX_COUNT,
        ScrambleOptions::MAX_CELLS,
        most_boards(*shape)
    )]
    Count {
        /// How many boards were asked for.
        count: usize,
        /// Their size.
        shape: Shape,
    },
    /// No board is that far from the goal.
    #[non_exhaustive]
    #[error("no {shape} board is {distance} moves from this goal; none is more than {farthest} away")]
    Distance {
        /// The distance that was asked for.
        distance: usize,
        /// No board is farther than this.
        farthest: usize,
        /// The size of the boards.
        shape: Shape,
    },
    /// The moves of so many uniform boards are more than one call makes.
    #[non_exhaustive]
    #[error("the moves of {count} boards are too many; ask for at most {} of {shape}", most_boards_with_moves(*shape))]
    CountWithMoves {
        /// How many boards were asked for.
        count: usize,
        /// Their size.
        shape: Shape,
    },
    /// Moves were asked for, but the goal is not one board from which they could start.
    #[error(
        "a goal with free cells is no one board for the moves to start from; give a whole goal, or ask for no moves"
    )]
    MovesFromFreeCells,
}

fn most_boards(shape: Shape) -> usize {
    ScrambleOptions::MAX_COUNT.min(ScrambleOptions::MAX_CELLS / shape.cells())
}

impl Solver {
    /// Boards that can reach `goal`, each drawn independently of the others.
    ///
    /// ```
    /// use tilepath::{Goal, Options, Puzzle, ScrambleOptions, Shape, Solver};
    ///
    /// let (solver, goal) = (Solver::new(), Goal::Standard.board(Shape::new(3, 3)?));
    /// let levels = solver.scramble(&goal, &ScrambleOptions::new().distance(20).count(5).seed(7))?;
    ///
    /// assert_eq!(levels.boards().len(), 5);
    /// for start in levels.boards() {
    ///     let puzzle = Puzzle::new(start.clone(), goal.clone())?;
    ///     assert_eq!(solver.solve(&puzzle, &Options::new()).move_count(), Some(20));
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the count is too high, or the distance is known not to exist.
    pub fn scramble(&self, goal: &Board, options: &ScrambleOptions) -> Result<Scrambles, ScrambleError> {
        self.scramble_for(&goal.clone().into(), options)
    }

    /// Like [`scramble`](Self::scramble), for a goal that may have free cells. The tiles that it does not show are
    /// the lowest numbers that it does not use.
    pub fn scramble_for(
        &self,
        target: &Target,
        options: &ScrambleOptions,
    ) -> Result<Scrambles, ScrambleError> {
        let (shape, count) = (target.shape(), options.count);
        if count > most_boards(shape) {
            return Err(ScrambleError::Count { count, shape });
        }
        if options.with_moves {
            let finder = MoveFinder::new(target, options)?;
            let mut scrambles = self.scramble_for(target, &finder.options_for_boards().with_moves(false))?;
            scrambles.moves = finder.moves_to(self, &scrambles.boards);
            scrambles.boards.truncate(scrambles.moves.len());
            return Ok(Scrambles { complete: scrambles.boards.len() == count, ..scrambles });
        }
        let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 11);
        let mut random = Random::new(seed);
        let boards = match options.distance {
            None => (0..count).map(|_| random.solvable_for(target)).collect(),
            Some(distance) => self.boards_at(target, distance, options, &mut random)?,
        };
        Ok(Scrambles { complete: boards.len() == count, boards, moves: Vec::new(), seed })
    }

    fn boards_at(
        &self,
        target: &Target,
        distance: usize,
        options: &ScrambleOptions,
        random: &mut Random,
    ) -> Result<Vec<Board>, ScrambleError> {
        let (goal, shape, metric) = (target.board(), target.shape(), options.search.metric);
        let too_far = |farthest| Err(ScrambleError::Distance { distance, farthest, shape });
        // Zero asks for the first answer: one board, for which there is the default time.
        let is_first_answer = options.search.time_limit == Some(Duration::ZERO);
        let (mut search, started) = (options.search.clone(), options.search.now());
        search.time_limit = search.time_limit.filter(|_| !is_first_answer);
        let search = search.for_distances(shape, target.is_plain());
        let mut farthest = reach::upper_bound(target, metric);
        let solved = Puzzle::with_target(goal.clone(), target.clone())
            .ok()
            .and_then(|it| Instance::normalise(&it, metric));
        let recipes = solved.as_ref().map(|(solved, _)| Recipe::all_for(solved)).unwrap_or_default();
        if let Some(recipe) = recipes.first().filter(|recipe| recipe.is_quick()) {
            self.cache.fetch(recipe);
            if self.cache.wait_for(recipe, self.budget(&search, shape, started)).is_err() {
                return Ok(Vec::new());
            }
            // There may have been no memory for the table.
            if let Some(resident) = self.cache.resident(&recipes) {
                let heuristic = resident.heuristic(recipe.id().map(|id| id.layout()));
                let level = heuristic
                    .tables()
                    .filter(|_| target.is_plain())
                    .and_then(|tables| Level::new(tables, distance));
                if let Some(level) = level.filter(|level| level.boards() > 0) {
                    let mut draw = || board_with(goal, &level.homes(random.below(level.boards()))?);
                    return Ok((0..options.count).map_while(|_| draw()).collect());
                }
                farthest = heuristic.farthest().unwrap_or(farthest);
            }
        }
        if distance > farthest {
            return too_far(farthest);
        }
        let _core = self.resources.cores.occupy();
        let mut climber = Climber::new(self, target, random, &search, started);
        let count = if is_first_answer { options.count.min(1) } else { options.count };
        Ok((0..count).map_while(|_| climber.board_at(distance).ok()).collect())
    }
}

/// The board whose normal form for `goal` has these homes.
fn board_with(goal: &Board, homes: &[u16]) -> Option<Board> {
    let forward = Symmetry::canonical(goal.shape(), goal.blank());
    let original = |cell: usize| forward.inverse().cell(forward.shape(goal.shape()), cell);
    let tile_at = |cell| goal.tiles()[original(homes[forward.cell(goal.shape(), cell)].into())];
    Board::new(goal.shape(), &(0..homes.len()).map(tile_at).collect::<Tiles>()).ok()
}
