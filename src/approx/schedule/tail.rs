//! Solves the end of a long path again. The blank finishes in a small part of the board, which is
//! a puzzle small enough for the learned score.

use super::beams::Beams;
use super::best::Reporter;
use crate::approx::score::model::MAX_SIDE;
use crate::approx::shorten::crop;
use crate::budget::Budget;
use crate::puzzle::{Direction, Metric, Problem};

/// The sizes of the part that are tried, in cells. A larger one gains more, but needs more time.
const AREAS: [usize; 9] = [576, 400, 289, 196, 144, 100, 64, 42, 25];
/// The learned beam gains most on the last moves, so a tail has at most this many for each cell.
const MOVES_PER_CELL: usize = 9;
/// The time should allow a beam this wide.
const WIDTH: usize = 150;

/// The share of the time that the tail of a board of `cells` is worth.
pub(super) fn share(cells: usize, metric: Metric) -> f64 {
    match metric {
        Metric::SingleTile => (640.0 / cells as f64).powi(2).min(0.7),
        Metric::MultiTile => (100.0 / cells as f64).min(0.25),
    }
}

/// Offers shorter forms of the best path until the budget ends. Gives the number of boards expanded.
pub(super) fn improve(problem: &Problem, budget: Budget, reporter: &mut Reporter) -> u64 {
    let (path, metric) = (reporter.best.moves(), reporter.best.metric());
    let affordable = |area| {
        let (start, blank) = longest_tail(problem, &path, area, metric);
        let (head, tail) = path.split_at(start);
        let part = (!tail.is_empty()).then(|| crop(problem.shape(), blank, tail))?;
        let beams = (super::may_shorten(&part, tail, metric) && !part.is_solved())
            .then(|| Beams::new(&part, metric))??;
        (beams.affordable_width(budget, metric.length(tail)) >= WIDTH).then_some((beams, head, tail))
    };
    let Some((beams, head, tail)) = AREAS.into_iter().find_map(affordable) else { return 0 };
    reporter.after(head, tail, |reporter| _ = beams.run(budget, reporter));
    beams.expanded()
}

/// The first move of `path` from which the blank stays within `area` cells, and the blank's cell before it.
fn longest_tail(problem: &Problem, path: &[Direction], area: usize, metric: Metric) -> (usize, usize) {
    let (shape, mut blank) = (problem.shape(), problem.layout().blank_home);
    let (mut first, mut last) = (shape.row_and_column(blank), shape.row_and_column(blank));
    let (max_side, max_moves) = match metric {
        Metric::SingleTile => (MAX_SIDE, MOVES_PER_CELL * area.min(shape.cells())),
        // On longer sides a beam of slides must be far wider to beat the flow.
        Metric::MultiTile => (14, usize::MAX),
    };
    for (index, direction) in path.iter().enumerate().rev() {
        let before = shape.step(blank, direction.opposite());
        let (row, column) = shape.row_and_column(before);
        (first, last) = ((first.0.min(row), first.1.min(column)), (last.0.max(row), last.1.max(column)));
        let (height, width) = (last.0 - first.0 + 1, last.1 - first.1 + 1);
        if height.max(width) > max_side || height * width > area || path.len() - index > max_moves {
            return (index + 1, blank);
        }
        blank = before;
    }
    (0, blank)
}
