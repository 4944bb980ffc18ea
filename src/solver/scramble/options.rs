//! Which boards to make, and why some cannot be.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::budget::StopHandle;
use crate::puzzle::{Metric, Shape, Target};
use crate::solver::Options;
#[cfg(doc)]
use crate::solver::{Scrambles, Solver};

/// About how many steps the walks or the moves of all boards may have together.
const MAX_STEPS: usize = 5_000_000;

/// How boards are drawn.
#[derive(Clone, Debug)]
pub(super) enum Draw {
    Uniform,
    Walk(usize),
    Level(RangeInclusive<usize>),
}

/// Which boards [`Solver::scramble`] makes.
#[derive(Clone, Debug)]
#[must_use]
pub struct ScrambleOptions {
    pub(crate) seed: Option<u64>,
    pub(crate) distance: Option<usize>,
    pub(crate) min_distance: Option<usize>,
    pub(crate) max_distance: Option<usize>,
    pub(crate) walk: Option<usize>,
    pub(crate) distinct: bool,
    pub(crate) count: usize,
    pub(crate) with_moves: bool,
    /// The caller's own time limit, which decides how hard a board may be. A server may leave `search` less.
    pub(crate) time_asked: Option<Duration>,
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

    /// Makes boards whose shortest solution is proven to have at least this many moves.
    pub fn min_distance(self, distance: usize) -> Self {
        Self { min_distance: Some(distance), ..self }
    }

    /// Makes boards whose shortest solution is proven to have at most this many moves.
    pub fn max_distance(self, distance: usize) -> Self {
        Self { max_distance: Some(distance), ..self }
    }

    /// Makes each board by this many random moves from the goal, none of which undoes the last.
    pub fn walk(self, length: usize) -> Self {
        Self { walk: Some(length), ..self }
    }

    /// Gives no board twice.
    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    /// The metric of distances and walks.
    pub fn metric(self, metric: Metric) -> Self {
        Self { search: self.search.metric(metric), ..self }
    }

    /// Also finds [moves](Scrambles::moves) from the goal to each board. They are proven fewest for a board at a
    /// distance, the walk itself for a walk, and otherwise as few as up to 100 ms of search finds. The time limit covers them too.
    pub fn with_moves(self, with_moves: bool) -> Self {
        Self { with_moves, ..self }
    }

    /// The longest that proving distances may take, as in [`Options::time_limit`]. Zero asks for the first
    /// board, which may take the default time. With more time, large boards at a distance are more typical of it.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { search: self.search.time_limit(limit), time_asked: Some(limit), ..self }
    }

    /// Lets `handle` end the proving of distances early.
    pub fn stop_handle(self, handle: StopHandle) -> Self {
        Self { search: self.search.stop_handle(handle), ..self }
    }

    pub(super) fn longest_walk(&self, shape: Shape) -> usize {
        let tiles_a_move = self.search.metric.reach().min(shape.width().max(shape.height()) - 1);
        MAX_STEPS / self.count.max(1) / tiles_a_move
    }

    pub(super) fn check(&self, goal: &Target) -> Result<Draw, ScrambleError> {
        let (shape, count) = (goal.shape(), self.count);
        let range = self
            .min_distance
            .or(self.max_distance)
            .map(|_| (self.min_distance.unwrap_or(0), self.max_distance.unwrap_or(usize::MAX)));
        let longest = self.longest_walk(shape);
        match (self.distance, range, self.walk) {
            _ if count > most_boards(shape) => Err(ScrambleError::Count { count, shape }),
            _ if self.with_moves && goal.has_free_cells() => Err(ScrambleError::MovesFromFreeCells),
            (None, None, None) if self.with_moves && count > most_boards_with_moves(shape) => {
                Err(ScrambleError::CountWithMoves { count, shape })
            }
            (None, None, None) => Ok(Draw::Uniform),
            (Some(distance), None, None) => Ok(Draw::Level(distance..=distance)),
            (None, Some((least, most)), None) if least > most => {
                Err(ScrambleError::EmptyRange { least, most })
            }
            (None, Some((least, most)), None) => Ok(Draw::Level(least..=most)),
            (None, None, Some(length)) if length > longest => {
                Err(ScrambleError::LongWalk { length, longest })
            }
            (None, None, Some(length)) => Ok(Draw::Walk(length)),
            _ => Err(ScrambleError::SeveralKinds),
        }
    }
}

impl Default for ScrambleOptions {
    fn default() -> Self {
        Self {
            seed: None,
            distance: None,
            min_distance: None,
            max_distance: None,
            walk: None,
            distinct: false,
            count: 1,
            with_moves: false,
            time_asked: None,
            search: Options::new(),
        }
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
    /// More than one way to make the boards was asked for.
    #[error("a distance, a range of distances and a walk each make boards their own way; give only one")]
    SeveralKinds,
    /// The least distance is above the greatest.
    #[non_exhaustive]
    #[error("no distance is at least {least} and at most {most}; give the smaller as the minimum")]
    EmptyRange {
        /// The least distance that was asked for.
        least: usize,
        /// The greatest.
        most: usize,
    },
    /// The walks are longer than one call makes.
    #[non_exhaustive]
    #[error("a walk of {length} moves is too long for so many boards; ask for at most {longest}")]
    LongWalk {
        /// The length that was asked for.
        length: usize,
        /// The longest for this count, size and metric.
        longest: usize,
    },
    /// Distinct boards were asked for, and there seem to be fewer than the count.
    #[non_exhaustive]
    #[error("only {found} different boards of this kind were found; ask for no more, or allow repeats")]
    TooFew {
        /// How many there were.
        found: usize,
    },
}

fn most_boards_with_moves(shape: Shape) -> usize {
    MAX_STEPS / super::reach::mixing(shape)
}

fn most_boards(shape: Shape) -> usize {
    ScrambleOptions::MAX_COUNT.min(ScrambleOptions::MAX_CELLS / shape.cells())
}
