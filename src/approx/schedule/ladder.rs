//! Chooses each beam search: a few quick ones of growing width, then the widest that the time allows.

use std::time::Duration;

use super::attempt::{Attempt, MIN_WIDTH, expected_moves};
use crate::approx::beam::{ancestry_bytes, bytes_per_board};
use crate::budget::Budget;
use crate::puzzle::{Metric, Problem, Shape};

const FIRST_WIDTH: usize = 48;
/// Each quick search is this many times wider than the last.
const GROWTH: usize = 12;
/// A quick search takes at most one part in this many of the time left.
const QUICK_SHARE: usize = 12;
/// Two searches, one from each end, beat one of twice the width, if together they are this wide.
const WIDTH_WORTH_SPLITTING: usize = 1000;
/// Freeing a larger beam would overrun a deadline. More time goes to more searches.
const MAX_BEAM_BYTES: usize = 64 << 20;

/// What the searches of one problem have been so far.
#[derive(Debug)]
pub(super) struct Ladder {
    shape: Shape,
    metric: Metric,
    expected_moves: usize,
    /// Measured by the last search, once there is one.
    seconds_per_board: f64,
    /// The widest search forward, and backward.
    widest: [usize; 2],
    /// How many searches there have been beside the quick ones.
    full_searches: u32,
}

impl Ladder {
    pub fn new(problem: &Problem, metric: Metric) -> Self {
        let shape = problem.shape();
        let nanos = 30 + 3 * shape.cells();
        let nanos = match metric {
            Metric::SingleTile => nanos.min(130 + 3 * shape.cells() / 2),
            Metric::MultiTile => nanos * (shape.width() + shape.height()) / 6,
        };
        Self {
            shape,
            metric,
            expected_moves: expected_moves(problem, metric, problem.manhattan()),
            seconds_per_board: nanos as f64 * 1e-9,
            widest: [0; 2],
            full_searches: 0,
        }
    }

    pub fn record(&mut self, expanded: u64, elapsed: Duration) {
        // Small searches are mostly overhead.
        if expanded >= 2000 {
            self.seconds_per_board = elapsed.as_secs_f64() / expanded as f64;
        }
    }

    /// The width of a search that would take `time`.
    pub fn affordable_width(&self, time: Option<Duration>, best: usize) -> usize {
        time.map_or(usize::MAX, |time| (time.as_secs_f64() / self.seconds_per_width(best)) as usize)
    }

    /// The next quick search, while those are worth their time.
    pub fn quick(&mut self, budget: Budget, best: usize) -> Option<Attempt> {
        let width = FIRST_WIDTH.max(GROWTH * self.widest[0]);
        let is_quick = width <= self.affordable_width(budget.remaining(), best) / QUICK_SHARE;
        (is_quick && width <= self.max_width(budget, 1) / 4)
            .then(|| self.attempt(false, width, 2 * width, best))
    }

    /// A search that takes the time left or, if it `may_split` that, perhaps half. `threads` searches share
    /// the memory. `None` if that is too short.
    pub fn full(&mut self, budget: Budget, best: usize, threads: usize, may_split: bool) -> Option<Attempt> {
        let max_width = Some(self.max_width(budget, threads)).filter(|&width| width >= MIN_WIDTH)?;
        let affordable = self.affordable_width(budget.remaining(), best);
        let backward = self.full_searches % 2 == 1;
        let splits = may_split && affordable >= WIDTH_WORTH_SPLITTING;
        let width = (affordable >> u32::from(splits)).clamp(MIN_WIDTH, max_width);
        self.full_searches = self.full_searches.wrapping_add(1);
        Some(self.attempt(backward, width, max_width.min(4 * width), best))
    }

    fn attempt(&mut self, backward: bool, width: usize, max_width: usize, best: usize) -> Attempt {
        let widest = &mut self.widest[usize::from(backward)];
        let seed = (width < 2 * *widest).then(|| self.full_searches.wrapping_mul(0x9e37_79b9));
        *widest = width.max(*widest);
        let time = Duration::from_secs_f64(width as f64 * self.seconds_per_width(best));
        Attempt { metric: self.metric, backward, width, max_width, time, seed }
    }

    fn seconds_per_width(&self, best: usize) -> f64 {
        self.seconds_per_board * best.min(self.expected_moves) as f64
    }

    /// Leaves half of the free memory to others.
    fn max_width(&self, budget: Budget, threads: usize) -> usize {
        let (share, bytes) =
            (budget.memory().available() / 2 / threads, bytes_per_board(self.shape, self.metric));
        let ancestry = self.expected_moves * ancestry_bytes(self.shape, self.metric);
        // The ancestry of slides outgrows the boards, and may take twice the limit.
        let freed = if self.metric == Metric::MultiTile { bytes.max(ancestry / 4) } else { bytes };
        (share / (bytes + ancestry)).min(MAX_BEAM_BYTES / freed)
    }
}
