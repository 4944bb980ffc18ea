//! How typical of its distance a board can be, and still be proven in its share of the time.
//!
//! Work is counted in doublings of a microsecond. The constants fit the mean times of seeded boards from 5x5 to 30x30.
//! They only make a first guess: an attempt that uses up its nodes gives way to an easier one.

use std::time::Duration;

use super::ScrambleOptions;
use crate::puzzle::{Metric, Target};
use crate::solver::Options;
use crate::table::TableId;

/// Up to 16 cells, any board this near is quick to prove.
const EASY_ON_SMALL_BOARDS: usize = 62;
/// Each attempt gets one part of the time in so many for each board, and so many more.
const PARTS: (usize, usize) = (10, 30);
const MOST_TIME_AN_ATTEMPT: Duration = Duration::from_millis(150);
/// With this much time in all, the small tables are sure to come. They are too weak on a narrower board.
const TIME_FOR_TABLES: Duration = Duration::from_secs(3);
const SIDE_FOR_TABLES: usize = 4;
/// A slide counts as so many steps.
const STEPS_A_SLIDE: usize = 3;

/// One way to make a board.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How far its distance may be above the bound that takes no search. With `None`, it is as typical as any.
    pub gap: Option<usize>,
    /// The most that its proofs may take, with no tables. With `None` they have the tables, and all the time.
    pub nodes: Option<u64>,
}

/// The attempts at a board from `least` to `most` moves away, from the most typical to the one that needs least proof.
pub(super) fn attempts(goal: &Target, options: &ScrambleOptions, least: usize, most: usize) -> Vec<Effort> {
    let (shape, metric) = (goal.shape(), options.search.metric);
    let (typical, easiest) = (Effort { gap: None, nodes: None }, Effort { gap: Some(0), nodes: None });
    // Near the Manhattan distance of a uniform board, it is hard enough to get there at all.
    let is_crowded = least >= shape.cells() * (shape.width() + shape.height()) * 3 / 10;
    if shape.is_small() && !shape.is_line() && most <= EASY_ON_SMALL_BOARDS {
        return vec![typical];
    } else if shape.is_small() || shape.is_line() || is_crowded {
        return vec![easiest];
    }
    let time = Options { time_limit: options.time_asked, ..Options::new() }.time_limit_for(shape);
    let micros =
        MOST_TIME_AN_ATTEMPT.min(time / (PARTS.0 * options.count + PARTS.1) as u32).as_micros() as usize;
    let (work, is_plain) = (micros.max(1).ilog2() as usize, goal.is_plain() && metric == Metric::SingleTile);
    // Each 12 steps double the work on a typical board 5 times.
    let is_easy = |head_start: usize| is_plain && most <= (work + head_start) * 12 / 5;
    let has_tables =
        shape.cells() <= TableId::MAX_CELLS && shape.width().min(shape.height()) >= SIDE_FOR_TABLES;
    if has_tables && time >= TIME_FOR_TABLES && is_easy(7) {
        return vec![typical];
    }
    // A node copies its board, and with line crossings also reads it for every move.
    let nanos_a_node = 80 + if is_plain { shape.cells() / 4 } else { 6 * shape.cells() };
    let nodes = Some((micros * 1000 / nanos_a_node) as u64);
    // Each 12 steps of distance double the work, and each 10 of gap double it 7 times.
    let steps = if metric == Metric::MultiTile { STEPS_A_SLIDE } else { 1 };
    let widest = work.saturating_sub(least * steps / 12) * 10 / 7 / steps;
    let gaps = std::iter::successors(Some(widest), |gap| Some(gap / 2)).take_while(|&gap| gap * steps > 1);
    let gaps = is_easy(4).then_some(None).into_iter().chain(gaps.map(Some));
    gaps.map(|gap| Effort { gap, nodes }).chain([easiest]).collect()
}
