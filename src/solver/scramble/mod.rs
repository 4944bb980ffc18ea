//! Random boards: uniform over all that can reach the goal, or at an exact distance from it.
//!
//! No choice here depends on the clock or on which tables are loaded, so a seed always gives the same boards.

mod climb;
mod reach;

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use climb::Climber;

use super::{Options, Solver};

use crate::puzzle::{Board, Layout, Random, Shape, Symmetry, Tiles};
use crate::table::{Level, TableId, Tier};

/// Which boards to make.
#[derive(Clone, Debug)]
pub(crate) struct ScrambleOptions {
    /// Without one, a new seed below 2^53 is picked, which any JSON reader keeps exact.
    pub seed: Option<u64>,
    /// The length of each board's shortest solution.
    pub distance: Option<usize>,
    pub count: usize,
    /// The time limit and the stop handle, which only proving a distance needs.
    pub search: Options,
}

impl ScrambleOptions {
    pub const MAX_COUNT: usize = 10_000;
    pub const MAX_CELLS: usize = 250_000;
}

impl Default for ScrambleOptions {
    fn default() -> Self {
        Self { seed: None, distance: None, count: 1, search: Options::new() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Scrambles {
    pub boards: Vec<Board>,
    pub seed: u64,
    /// Whether there are as many boards as were asked for.
    pub complete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ScrambleError {
    #[error(
        "{count} boards are too many: a call makes at most {} boards and {} cells; ask for at most {} of {shape}",
        ScrambleOptions::MAX_COUNT,
        ScrambleOptions::MAX_CELLS,
        most_boards(*shape)
    )]
    Count { count: usize, shape: Shape },
    #[error("no {shape} board is {distance} moves from this goal; none is more than {farthest} away")]
    Distance { distance: usize, farthest: usize, shape: Shape },
}

fn most_boards(shape: Shape) -> usize {
    ScrambleOptions::MAX_COUNT.min(ScrambleOptions::MAX_CELLS / shape.cells())
}

impl Solver {
    /// Boards that can reach `goal`, each drawn independently of the others.
    pub(crate) fn scramble(
        &self,
        goal: &Board,
        options: &ScrambleOptions,
    ) -> Result<Scrambles, ScrambleError> {
        let (shape, count) = (goal.shape(), options.count);
        if count > most_boards(shape) {
            return Err(ScrambleError::Count { count, shape });
        }
        let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 11);
        let mut random = Random::new(seed);
        let boards = match options.distance {
            None => (0..count).map(|_| random.solvable_board(goal)).collect(),
            Some(distance) => self.boards_at(goal, distance, options, &mut random)?,
        };
        Ok(Scrambles { complete: boards.len() == count, boards, seed })
    }

    fn boards_at(
        &self,
        goal: &Board,
        distance: usize,
        options: &ScrambleOptions,
        random: &mut Random,
    ) -> Result<Vec<Board>, ScrambleError> {
        let (shape, layout) = (goal.shape(), Layout::of_goal(goal));
        let too_far = |farthest| Err(ScrambleError::Distance { distance, farthest, shape });
        // Zero asks for the first answer: one board, for which there is the default time.
        let is_first_answer = options.search.time_limit == Some(Duration::ZERO);
        let mut search = options.search.clone();
        search.time_limit = search.time_limit.filter(|_| !is_first_answer);
        let budget = self.budget(&search, shape, Instant::now());
        if let Some(id) = TableId::new(layout, Tier::Small).filter(|id| id.is_tiny()) {
            if self.cache.tiny(layout).is_none() && self.cache.wait_for(id, budget).is_err() {
                return Ok(Vec::new());
            }
            let tables = self.cache.tiny(layout).map(|resident| resident.guide.tables());
            match tables.and_then(|tables| Level::new(tables, distance)) {
                Some(level) if level.boards() == 0 => return too_far(level.farthest()),
                Some(level) => {
                    let mut draw = || board_with(goal, &level.homes(random.below(level.boards()))?);
                    return Ok((0..options.count).map_while(|_| draw()).collect());
                }
                // There was no memory for the table.
                None => {}
            }
        }
        if distance > reach::upper_bound(goal) {
            return too_far(reach::upper_bound(goal));
        }
        let _core = self.resources.cores.occupy();
        let mut climber = Climber::new(self, goal, random, budget);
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
