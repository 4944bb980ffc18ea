//! How typical of its distance a board can be, and still be proven in its share of the time.
//!
//! Work is counted in doublings of a microsecond. The constants fit the mean times of seeded boards from 5x5 to 30x30.

use std::time::Duration;

use super::ScrambleOptions;
use crate::puzzle::{Metric, Target};
use crate::solver::Options;
use crate::table::TableId;

/// Up to 16 cells, any board this near is quick to prove.
const EASY_ON_SMALL_BOARDS: usize = 62;
/// Each board gets one part of the time in so many for each board, and so many more. A few take far longer than the mean.
const PARTS: (usize, usize) = (8, 40);
const MOST_TIME_A_BOARD: Duration = Duration::from_millis(150);
/// With this much time in all, the small tables are sure to come.
const TIME_FOR_TABLES: Duration = Duration::from_secs(3);
/// A slide counts as so many steps.
const STEPS_A_SLIDE: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Up to this distance any board can be proven.
    pub easy_distance: usize,
    /// Beyond it, how far a board's distance may be above the bound that takes no search.
    pub gap: usize,
}

impl Effort {
    pub fn of(goal: &Target, options: &ScrambleOptions, distance: usize) -> Self {
        let (shape, metric) = (goal.shape(), options.search.metric);
        if shape.is_small() || shape.is_line() {
            return Self { easy_distance: if shape.is_line() { 0 } else { EASY_ON_SMALL_BOARDS }, gap: 0 };
        }
        let time = Options { time_limit: options.time_asked, ..Options::new() }.time_limit_for(shape);
        let share = MOST_TIME_A_BOARD.min(time / (PARTS.0 * options.count + PARTS.1) as u32);
        let work = share.as_micros().max(1).ilog2() as usize;
        // Each 12 steps of distance double the work, and each 10 of gap double it 7 times.
        let gap = |work: usize, steps: usize| work.saturating_sub(steps / 12) * 10 / 7;
        if !goal.is_plain() || metric == Metric::MultiTile {
            // A node of their search reads the whole board.
            let work = work.saturating_sub((shape.cells() / 8).ilog2() as usize);
            let steps = if metric == Metric::MultiTile { STEPS_A_SLIDE } else { 1 };
            return Self { easy_distance: 0, gap: gap(work, distance * steps) / steps };
        }
        let head_start = if shape.cells() <= TableId::MAX_CELLS && time >= TIME_FOR_TABLES { 7 } else { 4 };
        // Near the Manhattan distance of a uniform board, it is hard enough to get there at all.
        let is_crowded = distance >= shape.cells() * (shape.width() + shape.height()) * 3 / 10;
        Self {
            // Each 12 steps double the work on a typical board 5 times.
            easy_distance: if is_crowded { 0 } else { (work + head_start) * 12 / 5 },
            gap: if is_crowded { 0 } else { gap(work, distance) },
        }
    }
}
