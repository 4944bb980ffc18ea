//! Solves the end of a long path again. The blank finishes in a small part of the board, which is
//! a puzzle small enough for the learned score.

use super::beams::Beams;
use super::best::{Best, Reporter};
use crate::approx::shorten::crop;
use crate::budget::Budget;
use crate::puzzle::{Direction, Problem};

/// The sizes of the part that are tried, in cells. A larger one gains more, but needs more time.
const AREAS: [usize; 6] = [196, 144, 100, 64, 42, 25];
/// With the margin that cropping may add, this is the longest side that the learned score serves.
const MAX_SIDE: usize = 14;
/// The time should allow a beam this wide.
const WIDTH: usize = 150;

/// Offers shorter forms of the best path until the budget ends. Gives the number of boards expanded.
pub(super) fn improve(problem: &Problem, budget: Budget, reporter: &mut Reporter) -> u64 {
    let (path, metric) = (reporter.best.moves(), reporter.best.metric());
    let affordable = |area| {
        let (start, blank) = longest_tail(problem, &path, area);
        let (head, tail) = path.split_at(start);
        let part = (!tail.is_empty()).then(|| crop(problem.shape(), blank, tail))?;
        let beams = (super::may_shorten(&part, tail, metric) && !part.is_solved())
            .then(|| Beams::new(&part, metric))??;
        (beams.affordable_width(budget, metric.length(tail)) >= WIDTH).then_some((beams, head, tail))
    };
    let Some((beams, head, tail)) = AREAS.into_iter().find_map(affordable) else { return 0 };
    let mut on_shorter = |tail: Vec<Direction>| reporter.offer([head, &tail].concat());
    let _ = beams.run(budget, &mut Reporter::new(&Best::new(tail, metric), &mut on_shorter));
    beams.expanded()
}

/// The first move of `path` from which the blank stays within `area` cells, and the blank's cell before it.
fn longest_tail(problem: &Problem, path: &[Direction], area: usize) -> (usize, usize) {
    let (shape, mut blank) = (problem.shape(), problem.layout().blank_home);
    let (mut first, mut last) = (shape.row_and_column(blank), shape.row_and_column(blank));
    for (index, direction) in path.iter().enumerate().rev() {
        let before = shape.step(blank, direction.opposite());
        let (row, column) = shape.row_and_column(before);
        (first, last) = ((first.0.min(row), first.1.min(column)), (last.0.max(row), last.1.max(column)));
        let (height, width) = (last.0 - first.0 + 1, last.1 - first.1 + 1);
        if height.max(width) > MAX_SIDE || height * width > area {
            return (index + 1, blank);
        }
        blank = before;
    }
    (0, blank)
}
