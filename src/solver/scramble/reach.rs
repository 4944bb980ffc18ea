//! How far from a goal a board can be, for sizes that have no table of every board.

use crate::puzzle::{Layout, Metric, Shape, Target};

/// By shorter and longer side, the most moves that any board needs when the goal's blank is in a corner.
/// These are the published results of complete searches, but for 5x5, which is a published upper bound.
const FARTHEST_FROM_A_CORNER: [((usize, usize), usize); 7] =
    [((3, 4), 53), ((2, 6), 80), ((2, 7), 108), ((3, 5), 84), ((4, 4), 80), ((2, 8), 140), ((5, 5), 205)];

/// The upper end of a range that has none: far enough above `least` that the way there needs no proof.
pub(super) fn ample(least: usize) -> usize {
    4 * least + 20
}

/// About the length of a uniform board's solution: a step for each cell, times the width and the height together.
pub(super) fn mixing(shape: Shape) -> usize {
    shape.cells() * (shape.width() + shape.height())
}

/// No board needs more moves than this to reach `goal`.
pub(super) fn upper_bound(goal: &Target, metric: Metric) -> usize {
    // In normal form the board is no wider than tall, and cell 0 is the corner nearest the blank.
    let Layout { shape, blank_home } = Layout::of_goal(goal.board());
    let sides = (shape.width(), shape.height());
    match FARTHEST_FROM_A_CORNER.iter().find(|&&(known, _)| known == sides && goal.is_plain()) {
        _ if goal.cells().all(|cell| cell.is_none()) => 0,
        _ if shape.is_line() && metric == Metric::MultiTile => 1,
        _ if shape.is_line() => {
            shape.cells() - 1 - if goal.is_free(goal.board().blank()) { 0 } else { blank_home }
        }
        // Norskog and Davidson, 2010. Elsewhere, no board needs more slides than steps.
        Some(&((4, 4), _)) if metric == Metric::MultiTile => 43 + blank_home.min(2),
        // Complete searches of 4x4 found 80 for the other cells too.
        Some(&((4, 4), farthest)) => farthest,
        Some(&(_, farthest)) => farthest + shape.distance(blank_home, 0),
        // Placing tiles one by one takes at most 6 moves a step to fetch and bring each, and a few to turn
        // the last of a row in. This is well above that.
        None => 10 * shape.cells() * (sides.0 + sides.1),
    }
}
