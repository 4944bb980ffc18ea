use std::time::{Duration, Instant};

use super::policy::{TIME_TO_PROVE, TIME_TO_SHORTEN};
use crate::budget::StopHandle;
use crate::heuristic::NamedHeuristic;
use crate::puzzle::{Metric, Shape};
use crate::search::Weight;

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
    pub(crate) heuristic: Option<NamedHeuristic>,
    /// As given, which may be out of range.
    pub(crate) weight: Option<f64>,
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
    /// no limit. The default is 10 s up to 16 cells or with a proof, a heuristic or a weight asked for, and 1 s
    /// otherwise.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Runs this algorithm and no other.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Runs this heuristic from the first node to the last, with A* unless an algorithm is named. The moves and
    /// the [counts](super::Stats) are then the same on every run and any number of threads.
    ///
    /// ```
    /// use tilepath::{NamedHeuristic, Options, Solver};
    ///
    /// let options = Options::new().heuristic(NamedHeuristic::Manhattan);
    /// let solution = Solver::new().solve(&"123.46758".parse()?, &options);
    ///
    /// assert_eq!((solution.stats().nodes_expanded(), solution.stats().nodes_generated()), (3, Some(8)));
    /// # Ok::<(), tilepath::NotationError>(())
    /// ```
    ///
    /// If it cannot serve the puzzle, the metric or the algorithm, the outcome is
    /// [`LimitReached`](super::Outcome::LimitReached), and the explanation says why.
    pub fn heuristic(self, heuristic: NamedHeuristic) -> Self {
        Self { heuristic: Some(heuristic), ..self }
    }

    /// Weighted A* or IDA*: the heuristic counts this many times, from 1 to 1,000,000. A solution is then at most that
    /// many times as long as the shortest. With no [heuristic](Self::heuristic) named, the best that needs no table runs.
    ///
    /// A weight that cannot work is answered as such a heuristic is.
    pub fn weight(self, weight: f64) -> Self {
        Self { weight: Some(weight), ..self }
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
        self.time_limit.unwrap_or(if shape.is_small() || self.require_optimal || self.is_textbook() {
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
        self.automatic(shape).algorithm(algorithm).require_optimal(true)
    }

    /// The same limits for a board of `shape`, with the choice of search left to the solver.
    pub(crate) fn automatic(&self, shape: Shape) -> Self {
        let time_limit = Some(self.time_limit_for(shape));
        Self { time_limit, algorithm: Algorithm::Auto, heuristic: None, weight: None, ..self.clone() }
    }

    /// Whether the search must be the one whose counts are defined.
    #[inline]
    pub(crate) fn is_textbook(&self) -> bool {
        self.heuristic.is_some() || self.weight.is_some()
    }

    #[inline]
    pub(super) fn names_tables(&self) -> bool {
        self.heuristic == Some(NamedHeuristic::PatternTables)
    }

    /// The algorithm that is named, or that a heuristic or a weight implies.
    #[inline]
    pub(crate) fn named_algorithm(&self) -> Algorithm {
        if self.algorithm == Algorithm::Auto && self.is_textbook() {
            Algorithm::AStar
        } else {
            self.algorithm
        }
    }

    /// How many times its proven bound the answer of a named algorithm may be.
    #[inline]
    pub(super) fn tolerance(&self) -> Weight {
        self.weight.and_then(Weight::new).unwrap_or(Weight::ONE)
    }

    /// Whether any solution is an answer, however long.
    pub(crate) fn accepts_feasible(&self) -> bool {
        self.named_algorithm() == Algorithm::Auto && !self.require_optimal
    }

    /// Whether a solution of `length` is an answer, if none is shorter than `bound`.
    pub(crate) fn accepts(&self, length: usize, bound: usize) -> bool {
        self.accepts_feasible() || length <= self.tolerance().times(bound)
    }
}
