use std::time::{Duration, Instant};

use super::policy::{TIME_TO_PROVE, TIME_TO_SHORTEN};
use crate::budget::StopHandle;
use crate::puzzle::{Metric, Shape};

/// Which search runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// The best plan for the board: A* on small ones, IDA* above, and a short solution when no proof is
    /// in reach.
    #[default]
    Auto,
    /// A*. It keeps every board it sees, so memory limits it on hard boards.
    AStar,
    /// Iterative-deepening A*.
    IdaStar,
    /// Breadth-first search, the classic solution.
    Bfs,
}

/// How to solve one puzzle.
///
/// ```
/// use std::time::Duration;
///
/// let options = tilepath::Options::new().time_limit(Duration::from_millis(250)).require_optimal(true);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    /// `None` is the default for the board's size; `Duration::MAX` is no limit.
    pub(crate) time_limit: Option<Duration>,
    pub(crate) algorithm: Algorithm,
    pub(crate) metric: Metric,
    pub(crate) require_optimal: bool,
    pub(crate) stop: Option<StopHandle>,
}

impl Options {
    /// The automatic algorithm, within the default time limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// The longest the search may take. Zero asks for the first answer found, and `Duration::MAX` sets
    /// no limit. The default is 10 s up to 16 cells or when a proof is required, and 1 s otherwise.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Runs this algorithm and no other.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// What counts as one move, in lengths, bounds and "shortest".
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// Accepts only a solution that is proven shortest.
    pub fn require_optimal(self, require_optimal: bool) -> Self {
        Self { require_optimal, ..self }
    }

    /// Lets `handle` end the search early.
    pub fn stop_handle(self, handle: StopHandle) -> Self {
        Self { stop: Some(handle), ..self }
    }

    /// The limit that applies to a board of `shape`.
    pub(crate) fn time_limit_for(&self, shape: Shape) -> Duration {
        self.time_limit.unwrap_or(if shape.is_small() || self.require_optimal {
            TIME_TO_PROVE
        } else {
            TIME_TO_SHORTEN
        })
    }

    /// The clock that the time limit counts on. It stands still while the search is paused.
    #[inline]
    pub(super) fn now(&self) -> Instant {
        self.stop.as_ref().map_or_else(Instant::now, |stop| stop.pause().now())
    }

    /// The same limits, for a search of `shape` whose only use is a proof, and which wants no path.
    pub(super) fn for_distances(&self, shape: Shape, is_plain: bool) -> Self {
        // Only A* sees the paths that twins make meet.
        let algorithm = if is_plain { Algorithm::IdaStar } else { Algorithm::Auto };
        self.clone().time_limit(self.time_limit_for(shape)).algorithm(algorithm).require_optimal(true)
    }

    /// Whether a solution that is not proven shortest is an answer.
    pub(crate) fn accepts_feasible(&self) -> bool {
        self.algorithm == Algorithm::Auto && !self.require_optimal
    }
}
