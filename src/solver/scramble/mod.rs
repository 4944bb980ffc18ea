//! Random boards: uniform over all that can reach the goal, by a walk, or in a range of distances from it.
//!
//! No choice here depends on the clock or on which tables are loaded, so a request with a seed always gives the same boards.

mod climb;
mod effort;
mod moves;
mod options;
mod reach;
mod spread;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use climb::Climber;
use moves::MoveFinder;
use options::Draw;
pub use options::{ScrambleError, ScrambleOptions};

use super::{Options, Recipe, Solver};
use crate::budget::Budget;
use crate::puzzle::{Board, Direction, Instance, Moves, Puzzle, Random, Symmetry, Target, Tiles};
use crate::table::Level;

/// Distinct boards have run out after this many repeats in a row, and so many more for each board that was found.
const REPEATS: (usize, usize) = (1000, 32);

/// A board, and perhaps the steps by which it was made from the goal.
type Scramble = (Board, Option<Vec<Direction>>);

/// Random solvable boards, from [`Solver::scramble`].
#[derive(Clone, Debug)]
pub struct Scrambles {
    pub(crate) boards: Vec<Board>,
    pub(crate) moves: Vec<Moves>,
    pub(crate) seed: u64,
    pub(crate) complete: bool,
}

impl Scrambles {
    /// The boards, which may repeat unless they are [distinct](ScrambleOptions::distinct).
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
    /// If the options contradict each other or ask for too much, or the distance is known not to exist.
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
        let (draw, shape, started) = (options.check(target)?, target.shape(), options.search.now());
        let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 11);
        // Zero asks for first answers, for which there is the default time.
        let time_limit = options.search.time_limit.filter(|limit| !limit.is_zero());
        let time = Options { time_limit, ..Options::new() }.time_limit_for(shape);
        // Solving a board takes no longer than proving its distance did.
        let share = if options.with_moves && time != Duration::MAX { time / 2 } else { time };
        let search = options.search.clone().time_limit(share).for_distances(shape, target.is_plain());
        let (budget, mut random) = (self.budget(&search, shape, started), Random::new(seed));
        let call = Call { solver: self, target, options, search: &search, started, budget };
        let mut scrambles = match &draw {
            Draw::Uniform => call.collect(options.count, || Some((random.solvable_for(target), None))),
            &Draw::Walk(length) => call.collect(options.count, || {
                let end = random.matching_board(target);
                let (board, steps) = random.walk_in(search.metric, &end, length);
                Some((board, Some(steps)))
            }),
            Draw::Level(range) => call.levels(range, &mut random),
        }?;
        let mut moves = Vec::new();
        if options.with_moves {
            moves = MoveFinder { call, draw, time }.moves_to(&mut scrambles);
            scrambles.truncate(moves.len());
        }
        let boards = Vec::from_iter(scrambles.into_iter().map(|(board, _)| board));
        Ok(Scrambles { complete: boards.len() == options.count, boards, moves, seed })
    }
}

/// What all the boards of one call share.
#[derive(Clone, Copy)]
struct Call<'a> {
    solver: &'a Solver,
    target: &'a Target,
    options: &'a ScrambleOptions,
    /// For proving distances.
    search: &'a Options,
    started: Instant,
    budget: Budget<'a>,
}

impl Call<'_> {
    /// `count` boards, or fewer if a limit comes first. Then `draw` gives none.
    fn collect(
        self,
        count: usize,
        mut draw: impl FnMut() -> Option<Scramble>,
    ) -> Result<Vec<Scramble>, ScrambleError> {
        let (mut scrambles, mut seen, mut repeats) = (Vec::new(), HashSet::new(), 0);
        while scrambles.len() < count && (repeats == 0 || self.budget.check().is_ok()) {
            let Some((board, steps)) = draw() else { break };
            if !self.options.distinct || seen.insert(board.clone()) {
                scrambles.push((board, steps.filter(|_| self.options.with_moves)));
                repeats = 0;
            } else if repeats < REPEATS.0 + REPEATS.1 * seen.len() {
                repeats += 1;
            } else {
                return Err(ScrambleError::TooFew { found: seen.len() });
            }
        }
        Ok(scrambles)
    }

    fn levels(
        self,
        range: &RangeInclusive<usize>,
        random: &mut Random,
    ) -> Result<Vec<Scramble>, ScrambleError> {
        let Self { solver, target, options, .. } = self;
        let (goal, shape, mut farthest) =
            (target.board(), target.shape(), reach::upper_bound(target, self.search.metric));
        let recipes = Recipe::all_for(&self.instance(goal));
        if let Some(recipe) = recipes.first().filter(|recipe| recipe.is_quick()) {
            solver.cache.fetch(recipe);
            if solver.cache.wait_for(recipe, self.budget).is_err() {
                return Ok(Vec::new());
            }
            // There may have been no memory for the table.
            if let Some(resident) = solver.cache.resident(&recipes) {
                let heuristic = resident.heuristic(recipe.id().map(|id| id.layout()));
                let level = heuristic
                    .tables()
                    .filter(|_| target.is_plain())
                    .and_then(|tables| Level::new(tables, range));
                if let Some(level) = level.filter(|level| level.boards() > 0) {
                    let draw =
                        || Some((board_with(goal, &level.homes(random.below(level.boards()))?)?, None));
                    return self.collect(options.count, draw);
                }
                farthest = heuristic.farthest().unwrap_or(farthest);
            }
        }
        let least = *range.start();
        if least > farthest {
            return Err(ScrambleError::Distance { distance: least, farthest, shape });
        }
        let ample = reach::ample(least);
        let most = options.distance.or(options.max_distance).unwrap_or(ample).min(farthest);
        // A longer walk would mix the board no better, or be more than a call makes.
        let most = most.min(ample.max(reach::mixing(shape).min(options.longest_walk(shape))));
        let _core = solver.resources.cores.occupy();
        let mut climber = Climber::new(self, random);
        let count = if self.wants_first_answers() { options.count.min(1) } else { options.count };
        self.collect(count, || climber.board_in(least, most).ok())
    }

    fn wants_first_answers(self) -> bool {
        self.options.search.time_limit == Some(Duration::ZERO)
    }

    fn puzzle(self, board: &Board) -> Puzzle {
        Puzzle::with_target(board.clone(), self.target.clone()).expect("a scramble keeps the tiles")
    }

    fn instance(self, board: &Board) -> Instance {
        Instance::normalise(&self.puzzle(board), self.search.metric).expect("a scramble can be undone").0
    }
}

/// The board whose normal form for `goal` has these homes.
fn board_with(goal: &Board, homes: &[u16]) -> Option<Board> {
    let forward = Symmetry::canonical(goal.shape(), goal.blank());
    let original = |cell: usize| forward.inverse().cell(forward.shape(goal.shape()), cell);
    let tile_at = |cell| goal.tiles()[original(homes[forward.cell(goal.shape(), cell)].into())];
    Board::new(goal.shape(), &(0..homes.len()).map(tile_at).collect::<Tiles>()).ok()
}
